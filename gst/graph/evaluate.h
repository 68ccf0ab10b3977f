/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A finished graph under new values: its guards, ranges and uniforms. */

#pragma once

#include "graph/graph.h"

typedef struct {
  /* By node id. Ranges hold at any time; values are those of uniform nodes. */
  PfxRange *ranges;
  double *values;
  guint64 revision; /* changes with the ranges */

  /*< private >*/
  const PfxGraph *graph;
  GPtrArray *on_values, *on_time;
  double *inputs;
  guint n_inputs;
  bool *moved; /* by node id: the last new values changed its range */
  bool holds;
} PfxEvaluation;

/* Follows the guards and the roots, of which NULL ones are skipped. The graph
 * must not grow afterwards. */
PfxEvaluation *pfx_evaluation_new (const PfxGraph *graph, PfxNode *const *roots,
    guint n_roots, guint n_inputs);
void pfx_evaluation_free (PfxEvaluation *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxEvaluation, pfx_evaluation_free)

/* Both take all the inputs, by index. Returns whether the guards hold. */
bool pfx_evaluation_set_values (PfxEvaluation *self, const double *inputs);
void pfx_evaluation_set_time (PfxEvaluation *self, const double *inputs);
