/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "formula.h"
#include "graph/evaluate.h"
#include "graph/simplify.h"

#include <math.h>

/* Leaves of every rate: two values, a time, a row, a column, a static and three
 * live. */
enum {
  N_INPUTS = 3,
  N_LEAVES = 9
};

static void
make_leaves (
    PfxGraph *graph, const double *values, double top, PfxNode **leaves)
{
  static const PfxDeps deps[] = { PFX_ON_COLUMN, PFX_ON_COLUMN | PFX_ON_VIDEO,
    PFX_ON_COLUMN | PFX_ON_VIDEO | PFX_ON_DETAIL,
    PFX_ON_COLUMN | PFX_ON_VIDEO | PFX_ON_DETAIL };

  leaves[0] = pfx_value_input (graph, 0, values[0]);
  leaves[1] = pfx_value_input (graph, 1, values[1]);
  leaves[2] = pfx_time_input (graph, 2, 0, top);
  leaves[3] = pfx_position (graph, PFX_OP_Y, (guint) top + 1);
  leaves[4] = pfx_position (graph, PFX_OP_X, (guint) top + 1);
  for (guint i = 0; i < G_N_ELEMENTS (deps); i++)
    leaves[5 + i] =
        pfx_channel (graph, i, deps[i], (PfxRange){ 0, top, false });
}

/* Also checks that every node lies in its range. */
static double
evaluate (PfxNode *root, PfxNode *const *leaves, const double *values,
    const PfxRange *ranges)
{
  g_autoptr (GPtrArray) order = pfx_graph_order (&root, 1, nullptr, nullptr);
  g_autofree double *results = g_new0 (double, root->id + 1);

  for (guint i = 0; i < order->len; i++) {
    const PfxNode *node = order->pdata[i];
    double args[PFX_MAX_ARITY] = {}, *result = &results[node->id];

    for (guint j = 0; j < pfx_ops[node->op].arity; j++)
      args[j] = results[node->args[j]->id];
    *result = node->op == PFX_OP_CONST ? node->range.lo
                                       : pfx_op_value (node->op, args);
    for (guint j = 0; j < N_LEAVES; j++)
      if (node == leaves[j])
        *result = values[j];
    g_assert_cmpfloat (*result, >=, ranges[node->id].lo - 1e-9);
    g_assert_cmpfloat (*result, <=, ranges[node->id].hi + 1e-9);
  }
  return results[root->id];
}

static double
random_leaf (GRand *random, double top)
{
  if (g_rand_int_range (random, 0, 4) == 0)
    return g_rand_boolean (random) ? top : 0;
  return top > 1 ? floor (top * g_rand_double (random))
                 : g_rand_double (random);
}

static void
test_keeps_value (gconstpointer data)
{
  FormulaKind kind = GPOINTER_TO_INT (data);
  double top = kind == FORMULA_INTEGER ? 1000 : 1;
  guint reused = 0, refused = 0;

  for (guint seed = 0; seed < 300; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GArray) formula =
        formula_new (random, kind, N_LEAVES, 4 + seed % 60);
    g_autoptr (PfxGraph) graph = pfx_graph_new ();
    double values[N_LEAVES] = { random_leaf (random, top),
      random_leaf (random, top) };
    PfxNode *leaves[N_LEAVES];

    make_leaves (graph, values, top, leaves);
    g_autofree PfxNode **nodes = formula_build (formula, graph, leaves);
    PfxNode **roots = nodes + formula->len - 4;
    pfx_simplify (graph, roots, 4);
    g_autoptr (PfxEvaluation) evaluation =
        pfx_evaluation_new (graph, roots, 4, N_INPUTS);

    for (guint trial = 0; trial < 12; trial++) {
      for (guint i = trial < 4 ? 2 : 0; i < N_LEAVES; i++)
        values[i] = random_leaf (random, top);
      if (!pfx_evaluation_set_values (evaluation, values)) {
        g_assert_cmpuint (trial, >=, 4);
        refused++;
        continue;
      }
      reused += trial >= 4;

      g_autofree double *wanted = formula_evaluate (formula, values);
      for (guint i = 0; i < 4; i++)
        g_assert_cmpfloat_with_epsilon (
            evaluate (roots[i], leaves, values, evaluation->ranges),
            wanted[formula->len - 4 + i], 1e-8);
    }
  }
  g_assert_cmpuint (reused, >, 100);
  g_assert_cmpuint (refused, >, 100);
}

static void
test_inverse_maps_cancel (void)
{
  g_autoptr (PfxGraph) graph = pfx_graph_new ();
  PfxNode *leaves[N_LEAVES];

  make_leaves (graph, (double[]){ 0.3, 0.7 }, 1, leaves);
  PfxNode *a = leaves[7], *b = leaves[8], *gain = leaves[0];
  PfxNode *sum = pfx_op (graph, MUL, pfx_op (graph, ADD, a, b), gain);
  PfxNode *difference = pfx_op (graph, MUL, pfx_op (graph, SUB, a, b), gain);
  PfxNode *back = pfx_op (graph, DIV,
      pfx_affine (graph, pfx_op (graph, ADD, sum, difference), 0.5, 0), gain);

  pfx_simplify (graph, &back, 1);
  g_assert_true (back == a);
}

static void
test_time_is_reduced_in_double (void)
{
  g_autoptr (PfxGraph) graph = pfx_graph_new ();
  PfxNode *x = pfx_position (graph, PFX_OP_X, 2);
  PfxNode *wave = pfx_op (
      graph, SIN, pfx_op (graph, ADD, x, pfx_time_input (graph, 0, 0, 1e9)));

  pfx_simplify (graph, &wave, 1);
  g_assert_cmpint (wave->op, ==, PFX_OP_SIN);
  g_assert_cmpfloat (wave->args[0]->range.hi, <, 8);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_data_func ("/simplify/keeps-piecewise-values",
      GINT_TO_POINTER (FORMULA_PIECEWISE), test_keeps_value);
  g_test_add_data_func ("/simplify/keeps-smooth-values",
      GINT_TO_POINTER (FORMULA_SMOOTH), test_keeps_value);
  g_test_add_data_func ("/simplify/keeps-integer-values",
      GINT_TO_POINTER (FORMULA_INTEGER), test_keeps_value);
  g_test_add_func ("/simplify/inverse-maps-cancel", test_inverse_maps_cancel);
  g_test_add_func (
      "/simplify/time-is-reduced-in-double", test_time_is_reduced_in_double);
  return g_test_run ();
}
