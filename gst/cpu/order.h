/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Orders for code in which few values are alive at a time. No one heuristic
 * suits all code, so the scheduler tries several. */

#pragma once

#include "cpu/code.h"

typedef enum {
  PFX_ORDER_DEEPEST_FIRST = 1 << 0, /* else operands as they were emitted */
  PFX_ORDER_SHARED_FIRST = 1
      << 1, /* what many use comes before all its users */
  PFX_ORDER_EAGER = 1 << 2, /* a value's last user runs as soon as it can */
  PFX_ORDER_GROUPED = 1 << 3, /* looks further for work of the same kind */
  PFX_N_ORDERS = 1 << 4
} PfxOrdering;

/* One program holds only one kind. */
typedef enum {
  PFX_KIND_LOOP,
  PFX_KIND_WIDE,
  PFX_KIND_NARROW
} PfxKind;

PfxKind pfx_kind_of (const PfxCode *code, gint value);

/* Scalars and loads have no operands, and are fetched when first needed. */
static inline bool
pfx_is_source (const PfxInstruction *instruction)
{
  return instruction->args[0] == PFX_NONE;
}

/* The values that some store needs, sources aside. */
GArray *pfx_code_order (const PfxCode *code, PfxOrdering ordering);
