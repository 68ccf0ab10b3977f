/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds weighted sums of many samples. ORC takes eight arrays to a program and
 * steps a pointer for each, so one FILTER for the whole sum is several times as
 * fast. */

#include "cpu/lowering.h"

constexpr gint FEWEST_TAPS = 6;
/* A shared sum this short is cheaper to repeat than to hand on. */
constexpr gint MOST_REPEATED_TAPS = 3;
constexpr gint MOST_COUNTED = 1000;

static bool
is_tap (const PfxOutline *outline, const PfxNode *node)
{
  return node->op == PFX_OP_SCAN && !pfx_outline_imports (outline, node) &&
      pfx_scan_has_float_row (outline, node);
}

static bool
is_linear (const PfxOutline *outline, const PfxNode *node)
{
  return !pfx_outline_is_leaf (outline, node) &&
      (node->op == PFX_OP_ADD || node->op == PFX_OP_SUB ||
          (node->op == PFX_OP_MUL && pfx_rate (node->args[1]) <= PFX_RATE_ROW));
}

/* The taps that a sum gains by taking in `node`. */
static guint
taps_within (const PfxOutline *outline, const PfxNode *node)
{
  guint place = pfx_outline_place (outline, node), taps = outline->taps[place];

  return outline->uses[place] == 1 || taps <= MOST_REPEATED_TAPS ? taps : 0;
}

void
pfx_outline_count_taps (PfxOutline *outline)
{
  outline->taps = g_new0 (guint, outline->order->len);
  for (guint i = 0; i < outline->order->len; i++) {
    const PfxNode *node = outline->order->pdata[i];

    if (is_linear (outline, node)) {
      guint taps = taps_within (outline, node->args[0]) +
          taps_within (outline, node->args[1]);
      outline->taps[i] = MIN (taps, MOST_COUNTED);
    } else {
      outline->taps[i] = is_tap (outline, node);
    }
  }
}

GArray *
pfx_find_filter (const PfxOutline *outline, const PfxNode *root)
{
  if (outline->taps[pfx_outline_place (outline, root)] < FEWEST_TAPS)
    return nullptr;

  GArray *summands = g_array_new (false, false, sizeof (PfxSummand));
  PfxSummand whole = { root };

  /* Sums are opened where they stand, until only their summands are left. */
  g_array_append_val (summands, whole);
  for (guint i = 0; i < summands->len;) {
    PfxSummand *summand = &g_array_index (summands, PfxSummand, i),
               second = *summand;
    const PfxNode *node = summand->node;

    if (!is_linear (outline, node) ||
        (node != root && taps_within (outline, node) == 0) ||
        (node->op == PFX_OP_MUL && summand->n_factors == PFX_MAX_FACTORS)) {
      i++;
      continue;
    }
    summand->node = node->args[0];
    if (node->op == PFX_OP_MUL) {
      summand->factors[summand->n_factors++] = node->args[1];
    } else {
      second.node = node->args[1];
      second.negative ^= node->op == PFX_OP_SUB;
      g_array_append_val (summands, second);
    }
  }

  /* Many factors can keep a sum shut. */
  for (guint i = 0; i < summands->len; i++)
    if (is_tap (outline, g_array_index (summands, PfxSummand, i).node))
      return summands;
  g_array_unref (summands);
  return nullptr;
}

gint
pfx_lower_filter (PfxLowering *lowering, const GArray *summands)
{
  PfxCode *code = lowering->code;
  guint first = code->taps->len;

  for (guint i = 0; i < summands->len; i++) {
    const PfxSummand *summand = &g_array_index (summands, PfxSummand, i);

    if (!is_tap (lowering->outline, summand->node))
      continue;
    PfxTap tap = { pfx_code_add_access (
                       code, pfx_float_row_access (lowering, summand->node)),
      summand->negative, (gint) summand->n_factors };
    for (guint j = 0; j < summand->n_factors; j++)
      tap.factors[j] = pfx_code_add_parameter (code, summand->factors[j], 4);
    g_array_append_val (code->taps, tap);
  }
  g_array_append_vals (code->taps, &(PfxTap){ PFX_NONE }, 1);

  gint sum = pfx_emit_instruction (code, PFX_FILTER, 4, first, nullptr, 0);
  for (guint i = 0; i < summands->len; i++) {
    const PfxSummand *summand = &g_array_index (summands, PfxSummand, i);

    if (is_tap (lowering->outline, summand->node))
      continue;
    gint value = pfx_float_of (lowering, summand->node);
    for (guint j = 0; j < summand->n_factors; j++)
      value = pfx_emit (
          code, PFX_MULF, value, pfx_float_of (lowering, summand->factors[j]));
    sum = pfx_emit (code, summand->negative ? PFX_SUBF : PFX_ADDF, sum, value);
  }
  return sum;
}
