/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs plans, and holds the memory of their targets. */

#pragma once

#include "cpu/crew.h"

typedef struct PfxExecutor PfxExecutor;

PfxExecutor *pfx_executor_new (void);
/* Free its plans first. */
void pfx_executor_free (PfxExecutor *executor);

/* Only the current plan, which may be NULL, keeps pixels in memory. */
void pfx_executor_switch (PfxExecutor *executor, PfxPlan *plan);

/* `log`, or NULL, gets a line for each new kernel. */
void pfx_executor_run (PfxExecutor *executor, const PfxImage *source,
    const PfxImage *destination, PfxCrew *crew, GString *log);
