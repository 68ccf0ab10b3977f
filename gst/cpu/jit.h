/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ORC programs, compiled once for the whole process. */

#pragma once

#include "cpu/code.h"

#include <orc/orc.h>

/* ORC crashes past 64 temporaries: one for each result, load and scalar. */
constexpr gint PFX_MAX_RECIPE = 62;

typedef struct PfxJit PfxJit;

/* The ORC target's name, or NULL if the system refuses generated code. */
const char *pfx_jit_target (void);

/* A recipe is code whose LOAD, STORE and PARAMETER number ORC's sources,
 * destinations and parameters from 0, in order. Returns NULL if ORC cannot
 * compile it, as when it runs out of registers. */
PfxJit *pfx_jit_acquire (const PfxInstruction *recipe, guint length);
void pfx_jit_release (PfxJit *jit);

void pfx_jit_run (const PfxJit *jit, OrcExecutor *executor);
