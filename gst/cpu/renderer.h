/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Renders scenes on the CPU. One thread at a time may use a renderer. */

#pragma once

#include "render/parts.h"

typedef struct PfxRenderer PfxRenderer;

/* Gets the text of each new plan and kernel (`notice` false), and once in a
 * process the notice that the JIT was refused. */
typedef void (*PfxReport) (bool notice, const char *text, gpointer data);

PfxRenderer *pfx_renderer_new (PfxReport report, gpointer data);
void pfx_renderer_free (PfxRenderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxRenderer, pfx_renderer_free)

/* Plans are put into words only while this is on. */
void pfx_renderer_set_verbose (PfxRenderer *renderer, bool verbose);

/* Call once a frame. It takes microseconds unless the scene has changed shape.
 * On failure, `culprit` is the index of the layer at fault. The scene's
 * textures must live until pfx_renderer_run () returns. */
PfxWork pfx_renderer_prepare (PfxRenderer *renderer, const PfxScene *scene,
    guint *culprit, GError **error);

/* `n_threads` 0 is automatic. */
void pfx_renderer_run (PfxRenderer *renderer, const PfxImage *source,
    const PfxImage *destination, guint n_threads);

/* Forgets earlier frames, as after a flush. New layouts do so too. */
void pfx_renderer_reset (PfxRenderer *renderer);
