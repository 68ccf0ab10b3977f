/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "graph/evaluate.h"

#include <math.h>

PfxEvaluation *
pfx_evaluation_new (
    const PfxGraph *graph, PfxNode *const *roots, guint n_roots, guint n_inputs)
{
  PfxEvaluation *self = g_new0 (PfxEvaluation, 1);
  guint size = pfx_graph_size (graph), n_guards;
  const PfxGuard *guards = pfx_graph_guards (graph, &n_guards);
  g_autofree bool *needed = g_new0 (bool, size);

  self->graph = graph;
  self->ranges = g_new (PfxRange, size);
  self->values = g_new (double, size);
  self->moved = g_new0 (bool, size);
  self->on_values = g_ptr_array_new ();
  self->on_time = g_ptr_array_new ();
  self->inputs = g_new0 (double, n_inputs);
  self->n_inputs = n_inputs;
  self->holds = true;
  self->revision = 1;

  for (guint i = 0; i < n_roots; i++)
    if (roots[i])
      needed[roots[i]->id] = true;
  for (guint i = 0; i < n_guards; i++) {
    needed[guards[i].a->id] = true;
    if (guards[i].b)
      needed[guards[i].b->id] = true;
  }
  for (guint id = size; id-- > 0;) {
    const PfxNode *node = pfx_graph_node (graph, id);
    for (guint i = 0; needed[id] && i < PFX_MAX_ARITY && node->args[i]; i++)
      needed[node->args[i]->id] = true;
  }

  for (guint id = 0; id < size; id++) {
    PfxNode *node = pfx_graph_node (graph, id);

    self->ranges[id] = node->range;
    self->values[id] = node->range.lo;
    if (needed[id] && node->deps & PFX_ON_VALUES)
      g_ptr_array_add (self->on_values, node);
    if (needed[id] && pfx_rate (node) == PFX_RATE_FRAME)
      g_ptr_array_add (self->on_time, node);
    if (node->op == PFX_OP_INPUT)
      self->inputs[node->index] = pfx_is_settled (node) ? node->range.lo : NAN;
  }
  return self;
}

void
pfx_evaluation_free (PfxEvaluation *self)
{
  g_free (self->ranges);
  g_free (self->values);
  g_free (self->moved);
  g_ptr_array_unref (self->on_values);
  g_ptr_array_unref (self->on_time);
  g_free (self->inputs);
  g_free (self);
}

static double
value_of (const PfxEvaluation *self, const PfxNode *node, const double *inputs)
{
  double args[PFX_MAX_ARITY] = {};

  if (node->op == PFX_OP_INPUT)
    return inputs[node->index];
  for (guint i = 0; i < PFX_MAX_ARITY && node->args[i]; i++)
    args[i] = self->values[node->args[i]->id];
  return pfx_op_value (node->op, args);
}

static PfxRange
range_of (const PfxEvaluation *self, const PfxNode *node)
{
  PfxRange args[PFX_MAX_ARITY] = {};
  guint n = 0;

  for (; n < PFX_MAX_ARITY && node->args[n]; n++)
    args[n] = self->ranges[node->args[n]->id];
  if (node->op != PFX_OP_CHANNEL)
    return pfx_op_range (node->op, args);
  for (guint i = 1; i < n; i++)
    args[0] = pfx_range_hull (args[0], args[i]);
  return args[0];
}

/* Returns whether the node's range changed. Most of a graph does not depend on
 * the one value that is animated. */
static bool
update (PfxEvaluation *self, const PfxNode *node, const double *inputs)
{
  PfxRange *range = &self->ranges[node->id], old = *range;
  bool is_stale = node->op == PFX_OP_INPUT;

  for (guint i = 0; i < PFX_MAX_ARITY && node->args[i]; i++)
    is_stale |= self->moved[node->args[i]->id];
  if (!is_stale)
    return false;
  if (!pfx_is_settled (node)) {
    *range = range_of (self, node);
  } else {
    self->values[node->id] = value_of (self, node, inputs);
    *range = pfx_range_point (self->values[node->id]);
  }
  return range->lo != old.lo || range->hi != old.hi ||
      signbit (range->lo) != signbit (old.lo) || range->maybe_nan ||
      old.maybe_nan;
}

bool
pfx_evaluation_set_values (PfxEvaluation *self, const double *inputs)
{
  bool changed = false;

  /* NaN marks the inputs of time. */
  for (guint i = 0; i < self->n_inputs; i++)
    if (!isnan (self->inputs[i]) && self->inputs[i] != inputs[i]) {
      self->inputs[i] = inputs[i];
      changed = true;
    }
  if (!changed)
    return self->holds;

  for (guint i = 0; i < self->on_values->len; i++) {
    const PfxNode *node = self->on_values->pdata[i];

    self->moved[node->id] = update (self, node, inputs);
  }
  self->revision++;

  guint n_guards;
  const PfxGuard *guards = pfx_graph_guards (self->graph, &n_guards);
  self->holds = true;
  for (guint i = 0; i < n_guards && self->holds; i++)
    self->holds = pfx_guard_holds (&guards[i], self->ranges);
  return self->holds;
}

void
pfx_evaluation_set_time (PfxEvaluation *self, const double *inputs)
{
  for (guint i = 0; i < self->on_time->len; i++) {
    const PfxNode *node = self->on_time->pdata[i];
    self->values[node->id] = value_of (self, node, inputs);
  }
}
