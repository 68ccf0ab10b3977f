/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compiling, in two steps. A GstGLShader would wait for each result, and so
 * keep a driver from working on several programs at once. */

#pragma once

#include "gl/device.h"

/* `text` is the kind of shader that the device uses. */
GLuint pfx_gl_program_begin (const PfxGlDevice *device, const char *text);
[[nodiscard]] bool pfx_gl_program_await (
    const PfxGlDevice *device, GLuint program, GError **error);
void pfx_gl_program_delete (const PfxGlDevice *device, GLuint program);
