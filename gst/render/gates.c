/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds where a stage has little to do: outside a logo, above the water. */

#include "graph/simplify.h"
#include "render/builder.h"

/* The last ones in a stage are tried, as they stand over the most work. */
constexpr gint MAX_CANDIDATES = 6;

static bool
is_slow (const PfxNode *node, gpointer data)
{
  return !pfx_is_live (node);
}

guint
pfx_count_live (const PfxBlock *block)
{
  g_autoptr (GPtrArray) order = pfx_graph_order (
      PFX_BLOCK_NODES (block), PFX_BLOCK_SIZE, is_slow, nullptr);
  guint count = 0;

  for (guint i = 0; i < order->len; i++)
    count += pfx_is_live (order->pdata[i]);
  return count;
}

/* Without its settled factors, whose animation must not move the gate. */
static PfxNode *
bare (PfxNode *weight)
{
  while (weight->op == PFX_OP_MUL && pfx_is_settled (weight->args[1]))
    weight = weight->args[0];
  return weight;
}

static bool
can_gate (const PfxNode *weight)
{
  return pfx_rate (weight) == PFX_RATE_ROW ||
      pfx_rate (weight) == PFX_RATE_STATIC;
}

/* Sets the stage's gate to one weight, in every pixel, being other than
 * `shut`. */
static void
try_gate (PfxGraph *graph, const GArray *weights, const PfxNode *in_pattern,
    double shut, PfxStage *stage)
{
  g_autoptr (GPtrArray) from = g_ptr_array_new ();
  g_autoptr (GPtrArray) to = g_ptr_array_new ();

  stage->gate = pfx_const (graph, PFX_BOOL, false);
  for (guint i = 0; i < weights->len; i++) {
    const PfxWeight *weight = &g_array_index (weights, PfxWeight, i);
    PfxNode *node = bare (weight->node);

    if (weight->in_pattern != in_pattern || !can_gate (node))
      continue;
    PfxNode *value = pfx_const (graph, node->type, shut);
    PfxNode *is_shut = node->type == PFX_FLOAT ? pfx_op (graph, EQ, node, value)
        : shut != 0                            ? node
                                               : pfx_op (graph, NOT, node);

    stage->gate = pfx_op (graph, OR, stage->gate, pfx_op (graph, NOT, is_shut));
    g_ptr_array_add (from, node);
    g_ptr_array_add (to, value);
  }
  stage->shortcut = stage->block;
  pfx_graph_substitute (graph, PFX_BLOCK_NODES (&stage->shortcut),
      PFX_BLOCK_SIZE, (PfxNode **) from->pdata, (PfxNode **) to->pdata,
      from->len);
}

void
pfx_find_gate (PfxGraph *graph, const GArray *weights, PfxStage *stage)
{
  g_autoptr (GHashTable) tried = g_hash_table_new (nullptr, nullptr);
  guint least = pfx_count_live (&stage->block);

  for (guint i = weights->len;
      i-- > 0 && g_hash_table_size (tried) < MAX_CANDIDATES;) {
    const PfxWeight *weight = &g_array_index (weights, PfxWeight, i);
    PfxNode *node = bare (weight->node);

    if (!can_gate (node) ||
        !g_hash_table_add (tried, (gpointer) weight->in_pattern))
      continue;
    for (guint shut = 0; shut < (node->type == PFX_BOOL ? 2 : 1); shut++) {
      PfxStage trial = *stage;

      try_gate (graph, weights, weight->in_pattern, shut, &trial);
      guint count = pfx_count_live (&trial.shortcut);
      if (count < least && can_gate (trial.gate) &&
          pfx_decide (graph, trial.gate) == PFX_SOMETIMES) {
        least = count;
        *stage = trial;
      }
    }
  }
  if (stage->gate)
    pfx_simplify (graph, &stage->gate, 1);
}
