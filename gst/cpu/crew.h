/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Spreads rows over threads. */

#pragma once

#include "cpu/run.h"

typedef struct PfxCrew PfxCrew;

PfxCrew *pfx_crew_new (void);
void pfx_crew_free (PfxCrew *crew);

/* The most threads for the following runs; 0 is one for each processor. */
void pfx_crew_set_size (PfxCrew *crew, guint n_threads);

/* With `spans`, by row, `inside` runs within them and `outside`, which may be
 * NULL, on the other lanes. */
void pfx_crew_run (PfxCrew *crew, const PfxRun *inside, const PfxRun *outside,
    const PfxSpan *spans);
