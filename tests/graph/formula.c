/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "formula.h"

typedef struct {
  GRand *random;
  GArray *steps;
  GArray *pool; /* steps whose results are fit to be operands */
  guint n_leaves;
} Writer;

static guint
add (Writer *w, FormulaStep step)
{
  g_array_append_val (w->steps, step);
  return w->steps->len - 1;
}

static guint
constant (Writer *w, PfxType type, double value)
{
  return add (w, (FormulaStep){ PFX_OP_CONST, type, .constant = value });
}

#define OP(w, name, ...) \
  add (w, \
      (FormulaStep){ \
          PFX_OP_##name, pfx_ops[PFX_OP_##name].type, { __VA_ARGS__ } })

static guint
affine (Writer *w, guint x, double gain, double offset)
{
  guint product = OP (w, MUL, x, constant (w, PFX_FLOAT, gain));

  return OP (w, ADD, product, constant (w, PFX_FLOAT, offset));
}

static guint
pick (Writer *w)
{
  gint size = (gint) w->pool->len;
  gint index = g_rand_int_range (w->random, 0, 3) == 0
      ? g_rand_int_range (w->random, 0, (gint) w->n_leaves)
      : g_rand_int_range (w->random, MAX (size - 8, 0), size);

  return g_array_index (w->pool, guint, index);
}

/* Each keeps 0..1, and hardly magnifies an error. */
static guint
continuous_step (Writer *w, FormulaKind kind)
{
  guint a = pick (w), b = pick (w), c = pick (w);
  double k = g_rand_double (w->random);

  switch (g_rand_int_range (w->random, 0, kind == FORMULA_SMOOTH ? 19 : 10)) {
    case 0:
      return affine (w, a, -k, k);
    case 1:
      b = affine (w, b, 1 - k, 0);
      return OP (w, ADD, affine (w, a, k, 0), b);
    case 2:
      return affine (w, OP (w, SUB, a, b), 0.5, 0.5);
    case 3:
      return OP (w, MUL, a, b);
    case 4:
      return OP (w, LERP, a, b, c);
    case 5:
      a = affine (w, a, 1 + k / 2, -k / 4);
      a = OP (w, MAX, a, constant (w, PFX_FLOAT, 0));
      return OP (w, MIN, a, constant (w, PFX_FLOAT, 1));
    case 6:
      return OP (w, MIN, a, b);
    case 7:
      return OP (w, MAX, a, b);
    case 8:
      return OP (w, ABS, OP (w, SUB, a, b));
    case 9:
      a = affine (w, a, 1, -k);
      return affine (w, OP (w, MUL, a, affine (w, b, 1, -0.5)), 1, 0.5);
    case 10:
      return OP (w, DIV, a, affine (w, b, 1, 1));
    case 11:
      return OP (w, SQRT, affine (w, a, 0.8, 0.2));
    case 12:
      return OP (w, EXP2, affine (w, a, -1, 0));
    case 13:
      return OP (w, LOG2, affine (w, a, 1, 1));
    case 14:
      a = affine (w, a, 0.7, 0.3);
      return OP (w, POW, a, affine (w, b, 1, 0.3));
    case 15:
      return affine (w, OP (w, SIN, affine (w, a, 2, 40 * k)), 0.5, 0.5);
    case 16:
      return affine (
          w, OP (w, COS, affine (w, OP (w, ADD, a, b), 1, -9 * k)), 0.5, 0.5);
    case 17:
      a = affine (w, a, 1, 0.5);
      return affine (w, OP (w, ATAN2, a, affine (w, b, 2, -1)), 1 / G_PI, 0);
    default:
      return OP (w, SQUARE, a);
  }
}

static guint
condition (Writer *w)
{
  static const PfxOp tests[] = { PFX_OP_ILT, PFX_OP_ULT, PFX_OP_IEQ };
  guint a = pick (w), b = pick (w);

  return add (w,
      (FormulaStep){
          tests[g_rand_int_range (w->random, 0, 3)], PFX_BOOL, { a, b } });
}

static guint
integer_step (Writer *w)
{
  guint a = pick (w), b = pick (w);
  gint choice = g_rand_int_range (w->random, 0, 16);

  if (g_rand_int_range (w->random, 0, 3) == 0)
    b = constant (w, PFX_INT,
        (gint32) g_rand_int (w->random) >> g_rand_int_range (w->random, 0, 32));
  if (choice <= PFX_OP_USHR - PFX_OP_IADD)
    return add (w, (FormulaStep){ PFX_OP_IADD + choice, PFX_INT, { a, b } });
  if (choice < 13) {
    /* Through floats that hold it exactly. */
    a = OP (w, SHR, a, constant (w, PFX_INT, 14));
    a = affine (w, OP (w, ITOF, a), 0.25, 0);
    return OP (w, FTOI,
        choice == 11 ? OP (w, FLOOR, a) : affine (w, OP (w, FRAC, a), 4, 0));
  }

  guint test = condition (w), other = OP (w, NOT, condition (w));
  if (choice > 13)
    test = choice == 14 ? OP (w, AND, test, other) : OP (w, OR, test, other);
  return add (w, (FormulaStep){ PFX_OP_SELECT, PFX_INT, { test, a, b } });
}

GArray *
formula_new (GRand *random, FormulaKind kind, guint n_leaves, guint length)
{
  g_autoptr (GArray) pool = g_array_new (false, false, sizeof (guint));
  Writer w = { random, g_array_new (false, false, sizeof (FormulaStep)), pool,
    n_leaves };

  for (guint i = 0; i < n_leaves + length; i++) {
    guint step;

    if (i >= n_leaves) {
      step = kind == FORMULA_INTEGER ? integer_step (&w)
                                     : continuous_step (&w, kind);
    } else {
      step = add (&w, (FormulaStep){ PFX_OP_INPUT, PFX_FLOAT, { i } });
      if (kind == FORMULA_INTEGER)
        step = OP (&w, FTOI, step);
    }
    g_array_append_val (pool, step);
  }

  /* The last steps are the last results, as floats. */
  guint results[4];
  for (guint i = 0; i < 4; i++) {
    results[i] = g_array_index (pool, guint, pool->len - 1 - i);
    if (kind == FORMULA_INTEGER)
      results[i] = OP (&w, ITOF,
          OP (&w, USHR, results[i], constant (&w, PFX_INT, 8 + 4 * i)));
  }
  guint zero = constant (&w, PFX_FLOAT, 0);
  for (guint i = 0; i < 4; i++)
    OP (&w, ADD, results[i], zero);
  return w.steps;
}

double *
formula_evaluate (const GArray *formula, const double *leaves)
{
  double *results = g_new0 (double, formula->len);

  for (guint i = 0; i < formula->len; i++) {
    const FormulaStep *step = &g_array_index (formula, FormulaStep, i);
    double args[PFX_MAX_ARITY] = {};

    for (guint j = 0; j < pfx_ops[step->op].arity; j++)
      args[j] = results[step->args[j]];
    results[i] = step->op == PFX_OP_INPUT ? leaves[step->args[0]]
        : step->op == PFX_OP_CONST        ? step->constant
                                          : pfx_op_value (step->op, args);
  }
  return results;
}

PfxNode **
formula_build (const GArray *formula, PfxGraph *graph, PfxNode *const *leaves)
{
  PfxNode **nodes = g_new0 (PfxNode *, formula->len);

  for (guint i = 0; i < formula->len; i++) {
    const FormulaStep *step = &g_array_index (formula, FormulaStep, i);
    PfxNode *args[PFX_MAX_ARITY] = {};

    for (guint j = 0; j < pfx_ops[step->op].arity; j++)
      args[j] = nodes[step->args[j]];
    nodes[i] = step->op == PFX_OP_INPUT ? leaves[step->args[0]]
        : step->op == PFX_OP_CONST
        ? pfx_const (graph, step->type, step->constant)
        : pfx_node (graph, step->op, 0, args);
  }
  return nodes;
}
