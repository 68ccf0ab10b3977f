/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame is one picture or two fields, each with its own plans and history. */

#pragma once

#include "render/executor.h"
#include "render/planner.h"

constexpr gint PFX_N_PARTS = 3;

typedef enum {
  PFX_WORK_FAILED,
  PFX_WORK_NONE, /* the frame stays as it is; do not call run */
  PFX_WORK_IN_PLACE, /* the destination may be the source */
  PFX_WORK_APART /* the destination must be other memory */
} PfxWork;

typedef struct {
  PfxField field;
  PfxPlanner *planner;
  PfxExecutor *executor;
  PfxPlan *plan; /* NULL if this frame does not have the part */
} PfxPart;

void pfx_parts_init (
    PfxPart parts[PFX_N_PARTS], const PfxBackend *backend, gpointer data);
void pfx_parts_clear (PfxPart parts[PFX_N_PARTS]);
/* Forgets earlier frames. */
void pfx_parts_reset (PfxPart parts[PFX_N_PARTS]);

/* Gives each part its plan, and switches its executor to it. `log`, or NULL,
 * gets the text of each new plan. */
PfxWork pfx_parts_prepare (PfxPart parts[PFX_N_PARTS], const PfxScene *scene,
    GString *log, guint *culprit, GError **error);
