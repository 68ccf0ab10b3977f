/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which kind of shader is faster on this GPU. */

#pragma once

#include <gst/gl/gl.h>

/* On any thread. Measured once for each context, unless POSTFX_GL_SHADERS names
 * the kind. */
bool pfx_gl_context_prefers_compute (GstGLContext *context);
