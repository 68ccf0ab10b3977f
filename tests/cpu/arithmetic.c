/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Random formulas, simplified and compiled, against their plain evaluation. */

#include "cpu/jit.h"
#include "formula.h"
#include "graph/simplify.h"
#include "rig.h"

#include <math.h>

enum {
  N_INPUTS = 3,
  N_LEAVES = 10
};

typedef struct {
  FormulaKind kind;
  guint size, depth, longest;
  double tolerance;
} Trial;

static double
code_top (const Trial *trial)
{
  return MAX ((1 << trial->depth) - 1, 1);
}

/* What turns a column, a row and a sample into leaves. */
static void
leaf_gains (const Trial *trial, const Rig *rig, double gains[3])
{
  bool whole = trial->kind == FORMULA_INTEGER;

  gains[0] = whole ? 1 : 1.0 / rig->stage.columns;
  gains[1] = whole ? 1 : 1.0 / rig->stage.rows;
  gains[2] = whole ? 1024 : 1 / code_top (trial);
}

static void
build (
    const Trial *trial, Rig *rig, const GArray *formula, const double *inputs)
{
  PfxGraph *graph = rig->graph;
  double gains[3];

  leaf_gains (trial, rig, gains);
  PfxNode *leaves[N_LEAVES] = { pfx_value_input (graph, 0, inputs[0]),
    pfx_value_input (graph, 1, inputs[1]),
    pfx_time_input (graph, 2, 0, trial->kind == FORMULA_INTEGER ? 1000 : 1),
    pfx_affine (graph, rig->x, gains[0], 0),
    pfx_affine (graph, rig->y, gains[1], 0),
    pfx_affine (graph, rig_scan (rig, RIG_TEXTURE_IMAGE, 0), gains[2], 0) };
  for (guint c = 0; c < 4; c++)
    leaves[6 + c] =
        pfx_affine (graph, rig_scan (rig, PFX_INPUT_IMAGE, c), gains[2], 0);

  g_autofree PfxNode **nodes = formula_build (formula, graph, leaves);
  PfxNode *roots[4];
  for (guint c = 0; c < 4; c++)
    roots[c] =
        pfx_affine (graph, nodes[formula->len - 4 + c], code_top (trial), 0);
  pfx_simplify (graph, roots, 4);
  for (guint c = 0; c < 4; c++)
    rig->stage.block.samples[c][0][0] = trial->depth
        ? pfx_clamp (graph, roots[c], 0, code_top (trial))
        : roots[c];
}

/* Returns the mean error. */
static double
compare (const Trial *trial, const Rig *rig, const GArray *formula,
    const double *inputs)
{
  double gains[3], sum = 0;

  leaf_gains (trial, rig, gains);
  for (gint y = 0; y < rig->stage.rows; y++)
    for (gint x = 0; x < rig->stage.columns; x++) {
      double leaves[N_LEAVES] = { inputs[0], inputs[1], inputs[2], x * gains[0],
        y * gains[1], rig_sample (rig->texture, 0, x, y) * gains[2] };

      for (guint c = 0; c < 4; c++)
        leaves[6 + c] = rig_sample (rig->input, c, x, y) * gains[2];
      g_autofree double *results = formula_evaluate (formula, leaves);
      for (guint c = 0; c < 4; c++) {
        double wanted = results[formula->len - 4 + c] * code_top (trial);
        double error = rig_sample (rig->output, c, x, y) -
            (trial->depth ? round (wanted) : wanted);

        g_assert_cmpfloat (fabs (error), <=, trial->tolerance);
        sum += error;
      }
    }
  return sum / (4.0 * rig->stage.rows * rig->stage.columns);
}

static void
test_formulas (gconstpointer data)
{
  const Trial *trial = data;
  guint n_seeds = g_test_thorough () ? 3000 : 60, narrow = 0, split = 0,
        runs = 0;
  double bias = 0;

  for (guint seed = 0; seed < n_seeds; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    g_autoptr (GArray) formula = formula_new (random, trial->kind, N_LEAVES,
        g_rand_int_range (random, 4, (gint) trial->longest));
    PfxLayout layout = rig_layout (g_rand_int_range (random, 1, 90), 3,
        trial->size, trial->depth, trial->size == 4 || g_rand_boolean (random));
    g_autoptr (Rig) rig = rig_new (random, &layout, &layout);

    g_test_message ("seed %u", seed);
    for (guint round = 0; round < 3; round++) {
      double inputs[N_INPUTS];

      for (guint i = 0; i < N_INPUTS; i++)
        inputs[i] = g_rand_double (random) *
            (trial->kind == FORMULA_INTEGER ? 1000 : 1);
      if (round == 0)
        build (trial, rig, formula, inputs);
      if (rig_run (rig, inputs, N_INPUTS)) {
        bias += compare (trial, rig, formula, inputs);
        runs++;
      }
    }
    narrow += strstr (rig->log->str, "16-bit") != nullptr;
    split += g_regex_match_simple ("\\) .*\\) .*\\)", rig->log->str, 0, 0);
  }

  g_assert_cmpuint (runs, >, n_seeds);
  g_assert_cmpfloat (fabs (bias / runs), <, 0.02);
  if (trial->depth && trial->kind == FORMULA_PIECEWISE)
    g_assert_cmpuint (narrow, >, n_seeds / 4);
  if (pfx_jit_target ())
    g_assert_cmpuint (split, >, n_seeds / 10);
}

static void
test_jit_is_used (void)
{
  g_test_message (
      "ORC target: %s", pfx_jit_target () ? pfx_jit_target () : "none");
  g_assert_cmpint (
      pfx_jit_target () == nullptr, ==, g_getenv ("ORC_CODE") != nullptr);
}

typedef struct {
  PfxOp op;
  double lo, hi; /* of the first operand */
  double absolute, relative;
} Accuracy;

static void
test_function_accuracy (void)
{
  static const Accuracy bounds[] = { { PFX_OP_SIN, -1e4, 1e4, 1e-6, 0 },
    { PFX_OP_COS, -1e4, 1e4, 1e-6, 0 }, { PFX_OP_EXP2, -100, 100, 0, 1e-6 },
    { PFX_OP_LOG2, 1e-9, 4, 1e-9, 1e-6 }, { PFX_OP_POW, 0, 2, 1e-12, 5e-6 },
    { PFX_OP_ATAN2, -2, 2, 1e-6, 0 }, { PFX_OP_SQRT, 0, 100, 0, 2e-7 } };

  for (guint i = 0; i < G_N_ELEMENTS (bounds); i++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (i);
    PfxLayout layout = rig_layout (5000, 2, 4, 0, true);
    g_autoptr (Rig) rig = rig_new (random, &layout, &layout);
    PfxNode *(*samples)[2][2] = rig->stage.block.samples;
    PfxNode *args[PFX_MAX_ARITY] = {
      pfx_affine (rig->graph, rig_scan (rig, 0, 0), bounds[i].hi - bounds[i].lo,
          bounds[i].lo),
      pfx_affine (rig->graph, rig_scan (rig, 0, 1), 5,
          bounds[i].op == PFX_OP_POW ? 0.1 : -2)
    };

    samples[0][0][0] = args[0];
    samples[1][0][0] = args[1];
    samples[2][0][0] = pfx_node (rig->graph, bounds[i].op, 0, args);
    rig_run (rig, nullptr, 0);
    for (gint x = 0; x < layout.width; x++) {
      double wanted = pfx_op_value (bounds[i].op,
          (double[PFX_MAX_ARITY]){ rig_sample (rig->output, 0, x, 0),
              rig_sample (rig->output, 1, x, 0) });

      g_assert_cmpfloat (fabs (rig_sample (rig->output, 2, x, 0) - wanted), <=,
          bounds[i].absolute + bounds[i].relative * fabs (wanted));
    }
  }
}

int
main (int argc, char **argv)
{
  static const Trial smooth = { FORMULA_SMOOTH, 4, 0, 300, 1e-4 };
  static const Trial integer = { FORMULA_INTEGER, 4, 0, 200, 0 };
  static const Trial bytes = { FORMULA_PIECEWISE, 1, 8, 40, 1 };
  static const Trial words = { FORMULA_PIECEWISE, 2, 10, 30, 1 };
  static const Trial mixed = { FORMULA_SMOOTH, 1, 8, 60, 1 };

  g_test_init (&argc, &argv, nullptr);
  g_test_add_func ("/arithmetic/jit-is-used-unless-refused", test_jit_is_used);
  g_test_add_data_func ("/arithmetic/floats", &smooth, test_formulas);
  g_test_add_data_func ("/arithmetic/integers", &integer, test_formulas);
  g_test_add_data_func ("/arithmetic/8-bit-codes", &bytes, test_formulas);
  g_test_add_data_func ("/arithmetic/10-bit-codes", &words, test_formulas);
  g_test_add_data_func ("/arithmetic/mixed-lanes", &mixed, test_formulas);
  g_test_add_func ("/arithmetic/function-accuracy", test_function_accuracy);
  return g_test_run ();
}
