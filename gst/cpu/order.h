/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An order for code in which few values are alive at a time. */

#pragma once

#include "cpu/code.h"

/* Scalars and loads have no operands, and are fetched when first needed. */
static inline gboolean
pfx_is_source (const PfxInstruction *instruction)
{
  return instruction->args[0] == PFX_NONE;
}

/* The values that some store needs, sources aside. Fills `n_users`, by value.
 */
GArray *pfx_code_order (const PfxCode *code, guint *n_users);
