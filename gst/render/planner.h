/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives each frame its plan, from a cache unless the scene has a new shape. */

#pragma once

#include "render/plan.h"
#include "render/scene.h"

typedef enum {
  PFX_WHOLE_FRAME = -1,
  PFX_TOP_FIELD, /* rows 0, 2, 4... */
  PFX_BOTTOM_FIELD
} PfxField;

typedef struct PfxPlanner PfxPlanner;

/* The plans of a field have input and output images of half the height. */
PfxPlanner *pfx_planner_new (PfxField field);
void pfx_planner_free (PfxPlanner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxPlanner, pfx_planner_free)

/* Call once for each frame. The plan lives at least until the next call. */
PfxPlan *pfx_planner_prepare (
    PfxPlanner *planner, const PfxScene *scene, guint *culprit, GError **error);

/* Forgets earlier frames. */
void pfx_planner_reset (PfxPlanner *planner);
