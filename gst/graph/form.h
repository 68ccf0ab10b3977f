/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Linear forms: a constant plus a sum of coefficient * factor * atom.
 *
 * Coefficients and the constant are settled nodes. A factor is optional; under
 * a factor the atom is optional too. In this shape colour matrices multiply
 * out, and what cancels disappears. */

#pragma once

#include "graph/graph.h"

typedef struct {
  PfxNode *coefficient, *factor, *atom;
} PfxTerm;

/* Immutable, and owned by its algebra. */
typedef struct {
  PfxNode *constant;
  guint n_terms;
  PfxTerm terms[];
} PfxForm;

typedef struct PfxAlgebra PfxAlgebra;

PfxAlgebra *pfx_algebra_new (PfxGraph *graph);
void pfx_algebra_free (PfxAlgebra *algebra);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxAlgebra, pfx_algebra_free)

/* The terms of all its forms so far. */
gsize pfx_algebra_size (const PfxAlgebra *algebra);

const PfxForm *pfx_form_of (PfxAlgebra *algebra, PfxNode *atom);
const PfxForm *pfx_form_add (
    PfxAlgebra *algebra, const PfxForm *a, const PfxForm *b);
/* `gain` is settled. */
const PfxForm *pfx_form_scale (
    PfxAlgebra *algebra, const PfxForm *form, PfxNode *gain);
/* Puts `factor` on every term. */
const PfxForm *pfx_form_distribute (
    PfxAlgebra *algebra, const PfxForm *form, PfxNode *factor);

/* The terms whose rate is from `slowest` to `fastest`; the constant counts as
 * settled. The form has no factors. */
const PfxForm *pfx_form_part (
    PfxAlgebra *algebra, const PfxForm *form, PfxRate slowest, PfxRate fastest);

/* An equal form without factors, with as few products as will do. */
const PfxForm *pfx_form_collect (PfxAlgebra *algebra, const PfxForm *form);

/* Builds the nodes of a form that has no factors. Slow terms are summed first,
 * so that their sum can be hoisted or shared. */
PfxNode *pfx_form_build (PfxAlgebra *algebra, const PfxForm *form);
/* The same, less a settled `gain` that the caller is to apply. */
PfxNode *pfx_form_build_unscaled (
    PfxAlgebra *algebra, const PfxForm *form, PfxNode **gain);
