/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded random formulas, kept as a plain list so that they can be evaluated
 * without any of the compiler's folding. */

#pragma once

#include "graph/graph.h"

typedef struct {
  PfxOp op; /* INPUT for a leaf */
  PfxType type;
  guint args[3]; /* of a leaf: its number */
  double constant;
} FormulaStep;

typedef enum {
  FORMULA_PIECEWISE, /* sums, products and clamps */
  FORMULA_SMOOTH, /* and every continuous function */
  FORMULA_INTEGER /* whole numbers, conditions and bits */
} FormulaKind;

/* Leaves are floats in 0..1; for FORMULA_INTEGER, whole numbers. Every step
 * depends on a few recent ones, so the last few depend on most. */
GArray *formula_new (
    GRand *random, FormulaKind kind, guint n_leaves, guint length);

/* Both give every step's result, which the caller frees. */
double *formula_evaluate (const GArray *formula, const double *leaves);
PfxNode **formula_build (
    const GArray *formula, PfxGraph *graph, PfxNode *const *leaves);
