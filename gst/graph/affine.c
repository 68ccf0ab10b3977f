/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "graph/affine.h"

#include <math.h>

/* Far above the rounding errors of a coordinate in doubles. */
constexpr double SLACK = 1e-9;

GHashTable *
pfx_affine_memo_new (void)
{
  return g_hash_table_new_full (nullptr, nullptr, nullptr, g_free);
}

static bool
is_linear (const PfxNode *node)
{
  if (pfx_is_uniform (node))
    return false;
  return node->op == PFX_OP_ADD || node->op == PFX_OP_SUB ||
      (node->op == PFX_OP_MUL && pfx_is_settled (node->args[1])) ||
      (node->op == PFX_OP_LERP && pfx_is_settled (node->args[2]));
}

static bool
is_leaf (const PfxNode *node, gpointer memo)
{
  return !is_linear (node) || g_hash_table_contains (memo, node);
}

static PfxAffine
split_leaf (PfxGraph *graph, PfxNode *node)
{
  PfxNode *zero = pfx_float (graph, 0);
  PfxAffine leaf = { { nullptr, nullptr }, { zero, zero }, zero, zero };

  if (node->op == PFX_OP_X || node->op == PFX_OP_Y) {
    leaf.positions[node->op == PFX_OP_Y] = node;
    leaf.slopes[node->op == PFX_OP_Y] = pfx_float (graph, 1);
  } else {
    *(pfx_is_uniform (node) ? &leaf.uniform : &leaf.other) = node;
  }
  return leaf;
}

static PfxNode *
apply (PfxGraph *graph, const PfxNode *node, PfxNode *a, PfxNode *b)
{
  return pfx_node (graph, node->op, 0,
      (PfxNode *[PFX_MAX_ARITY]){
          a, node->op == PFX_OP_MUL ? node->args[1] : b, node->args[2] });
}

/* A linear operation works on each part by itself. */
static PfxAffine
split_linear (PfxGraph *graph, GHashTable *memo, const PfxNode *node)
{
  const PfxAffine *a = g_hash_table_lookup (memo, node->args[0]);
  const PfxAffine *b = g_hash_table_lookup (memo, node->args[1]);
  PfxAffine result = { .uniform = apply (graph, node, a->uniform, b->uniform),
    .other = apply (graph, node, a->other, b->other) };

  for (guint i = 0; i < 2; i++) {
    result.positions[i] = a->positions[i] ? a->positions[i] : b->positions[i];
    result.slopes[i] = apply (graph, node, a->slopes[i], b->slopes[i]);
  }
  return result;
}

PfxAffine
pfx_affine_split (PfxGraph *graph, GHashTable *memo, PfxNode *node)
{
  g_autoptr (GPtrArray) order = pfx_graph_order (&node, 1, is_leaf, memo);

  for (guint i = 0; i < order->len; i++) {
    PfxNode *part = order->pdata[i];

    if (g_hash_table_contains (memo, part))
      continue;
    PfxAffine split = is_linear (part) ? split_linear (graph, memo, part)
                                       : split_leaf (graph, part);
    g_hash_table_insert (memo, part, g_memdup2 (&split, sizeof split));
  }
  return *(const PfxAffine *) g_hash_table_lookup (memo, node);
}

PfxNode *
pfx_affine_join (PfxGraph *graph, const PfxAffine *affine, gint without_axis)
{
  PfxNode *sum = affine->uniform;

  for (gint axis = 1; axis >= 0; axis--)
    if (affine->positions[axis] && axis != without_axis)
      sum = pfx_op (graph, ADD, sum,
          pfx_op (graph, MUL, affine->positions[axis], affine->slopes[axis]));
  return pfx_op (graph, ADD, sum, affine->other);
}

PfxNode *
pfx_affine_floor (PfxGraph *graph, GHashTable *memo, PfxNode *node)
{
  if (pfx_rate (node) != PFX_RATE_ROW && pfx_rate (node) != PFX_RATE_COLUMN)
    return nullptr;

  PfxAffine affine = pfx_affine_split (graph, memo, node);
  if (affine.other != pfx_float (graph, 0) || affine.uniform->deps)
    return nullptr;
  for (guint axis = 0; axis < 2; axis++) {
    double slope = affine.slopes[axis]->range.lo;

    if (affine.slopes[axis]->deps || !(fabs (slope - round (slope)) < SLACK))
      return nullptr;
    affine.slopes[axis] = pfx_float (graph, round (slope));
  }
  affine.uniform = pfx_float (graph, floor (affine.uniform->range.lo + SLACK));
  return pfx_affine_join (graph, &affine, -1);
}
