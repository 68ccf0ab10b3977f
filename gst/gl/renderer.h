/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Renders scenes in a GL context. One thread at a time may use a renderer. */

#pragma once

#include "gl/backend.h"

typedef struct PfxGlRenderer PfxGlRenderer;

PfxGlRenderer *pfx_gl_renderer_new (GstGLContext *context, bool computes);
void pfx_gl_renderer_free (PfxGlRenderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxGlRenderer, pfx_gl_renderer_free)

const PfxGlDevice *pfx_gl_renderer_get_device (const PfxGlRenderer *renderer);

/* As pfx_parts_prepare (), on any thread. No work is done in place. */
PfxWork pfx_gl_renderer_prepare (PfxGlRenderer *renderer, const PfxScene *scene,
    GString *log, guint *culprit, GError **error);
/* `log`, or NULL, gets the text of each new shader. */
[[nodiscard]] bool pfx_gl_renderer_run (PfxGlRenderer *renderer,
    const PfxGlTextures *source, const PfxGlTextures *destination, GString *log,
    GError **error);

/* Forgets earlier frames, on any thread. */
void pfx_gl_renderer_reset (PfxGlRenderer *renderer);
