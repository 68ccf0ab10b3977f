/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where to cut ordered code into programs that ORC's limits allow. */

#pragma once

#include "cpu/code.h"

/* x86 has the fewest. */
constexpr gint PFX_VECTOR_REGISTERS = 16;

/* By value: the place in `order` of its last user, or 0. */
guint *pfx_find_last_uses (const PfxCode *code, const GArray *order);

/* For places `start` up to `end` of the order, sets `ends[place]` to the end of
 * the cheapest step that starts there. Returns the cost of all the steps from
 * `start`, in about the processor's operations for one vector of lanes. */
double pfx_find_cuts (const PfxCode *code, const GArray *order,
    const guint *last_uses, guint start, guint end, guint registers,
    guint *ends);
