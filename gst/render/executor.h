/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs plans on a back end, and decides how long their targets live. */

#pragma once

#include "render/plan.h"

/* A job is what a back end makes of one stage. `data` is the executor's. */
typedef struct {
  bool works_in_place; /* a stage can read the image that it fills */
  /* Gives memory to an image that has a layout, with its owner and release. */
  void (*allocate) (PfxImage *image, bool zeroed, gpointer data);

  gpointer (*job_new) (const PfxPlan *plan, const PfxStage *stage);
  void (*job_free) (gpointer job);
  /* If not NULL, sees every job of a frame before the first one runs. */
  void (*job_warm) (gpointer job, const PfxPlan *plan, gpointer data);
  /* Forgets what the stage's image holds. */
  void (*job_rest) (gpointer job);
  /* `images` are the plan's, and a serial changes with the pixels. Returns
   * false if the stage's image already held the result. */
  bool (*job_run) (gpointer job, const PfxPlan *plan, const PfxImage *images,
      bool in_place, gpointer data);
} PfxBackend;

typedef struct PfxExecutor PfxExecutor;

PfxExecutor *pfx_executor_new (const PfxBackend *backend, gpointer data);
/* Free its plans first. */
void pfx_executor_free (PfxExecutor *executor);

/* Only the current plan, which may be NULL, keeps pixels in memory. */
void pfx_executor_switch (PfxExecutor *executor, PfxPlan *plan);
void pfx_executor_run (
    PfxExecutor *executor, const PfxImage *source, const PfxImage *destination);
