/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A stage on the CPU: its kernel, and the slower jobs that fill tables for it.
 * Each runs again only when something that it reads has changed. */

#pragma once

#include "cpu/crew.h"

typedef struct {
  const PfxPlan *plan;
  const PfxImage *images; /* a serial changes with the pixels */
  PfxCrew *crew;
  GString *log; /* gets a line for each new kernel, or NULL */
} PfxFrame;

typedef struct PfxStageJob PfxStageJob;

PfxStageJob *pfx_stage_job_new (const PfxPlan *plan, const PfxStage *stage);
void pfx_stage_job_free (PfxStageJob *job);

/* Returns false if the image already held the result. */
bool pfx_stage_job_run (PfxStageJob *job, const PfxFrame *frame, bool in_place);

/* Frees the tables and forgets what the image holds, but keeps the kernels. */
void pfx_stage_job_rest (PfxStageJob *job);
