/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "graph/form.h"

#include <math.h>

/* So many samples of one channel are summed apart, for others to use too. */
constexpr gint FEWEST_FILTERED = 6;

struct PfxAlgebra {
  PfxGraph *graph;
  GPtrArray *forms;
  gsize size;
  GHashTable *built; /* node to the form that it was built from */
  GHashTable *probes; /* settled node to double */
  GHashTable *filters; /* the first sample of such a sum to its latest node */
};

PfxAlgebra *
pfx_algebra_new (PfxGraph *graph)
{
  PfxAlgebra *algebra = g_new0 (PfxAlgebra, 1);

  algebra->graph = graph;
  algebra->forms = g_ptr_array_new_with_free_func (g_free);
  algebra->built = g_hash_table_new (nullptr, nullptr);
  algebra->filters = g_hash_table_new (nullptr, nullptr);
  algebra->probes = g_hash_table_new_full (nullptr, nullptr, nullptr, g_free);
  return algebra;
}

void
pfx_algebra_free (PfxAlgebra *algebra)
{
  g_ptr_array_unref (algebra->forms);
  g_hash_table_unref (algebra->built);
  g_hash_table_unref (algebra->probes);
  g_hash_table_unref (algebra->filters);
  g_free (algebra);
}

gsize
pfx_algebra_size (const PfxAlgebra *algebra)
{
  return algebra->size;
}

static PfxForm *
form_new (PfxAlgebra *algebra, PfxNode *constant, guint capacity)
{
  PfxForm *form = g_malloc (sizeof *form + capacity * sizeof (PfxTerm));

  form->constant = constant ? constant : pfx_float (algebra->graph, 0);
  form->n_terms = 0;
  algebra->size += capacity;
  g_ptr_array_add (algebra->forms, form);
  return form;
}

static const PfxForm *
form_of_term (PfxAlgebra *algebra, PfxTerm term)
{
  PfxForm *form = form_new (algebra, nullptr, 1);

  form->terms[form->n_terms++] = term;
  return form;
}

const PfxForm *
pfx_form_of (PfxAlgebra *algebra, PfxNode *atom)
{
  if (pfx_is_settled (atom))
    return form_new (algebra, atom, 0);
  return form_of_term (
      algebra, (PfxTerm){ pfx_float (algebra->graph, 1), nullptr, atom });
}

static guint64
term_key (const PfxTerm *term)
{
  return (guint64) (term->factor ? term->factor->id + 1 : 0) << 32 |
      (term->atom ? term->atom->id + 1 : 0);
}

/* Exactly zero where the two cancel. */
static PfxNode *
add_settled (PfxGraph *graph, PfxNode *a, PfxNode *b)
{
  PfxNode *zero = pfx_float (graph, 0);

  if (a != zero && b != zero &&
      pfx_alike (graph, a, pfx_affine (graph, b, -1, 0)))
    return zero;
  return pfx_op (graph, ADD, a, b);
}

const PfxForm *
pfx_form_add (PfxAlgebra *algebra, const PfxForm *a, const PfxForm *b)
{
  PfxGraph *graph = algebra->graph;
  PfxNode *zero = pfx_float (graph, 0);
  PfxForm *sum = form_new (algebra,
      add_settled (graph, a->constant, b->constant), a->n_terms + b->n_terms);

  for (guint i = 0, j = 0; i < a->n_terms || j < b->n_terms;) {
    guint64 left = i < a->n_terms ? term_key (&a->terms[i]) : G_MAXUINT64;
    guint64 right = j < b->n_terms ? term_key (&b->terms[j]) : G_MAXUINT64;
    PfxTerm term = left <= right ? a->terms[i++] : b->terms[j++];

    if (left == right)
      term.coefficient =
          add_settled (graph, term.coefficient, b->terms[j++].coefficient);
    if (term.coefficient != zero)
      sum->terms[sum->n_terms++] = term;
  }
  return sum;
}

const PfxForm *
pfx_form_scale (PfxAlgebra *algebra, const PfxForm *form, PfxNode *gain)
{
  PfxGraph *graph = algebra->graph;

  if (gain == pfx_float (graph, 1))
    return form;

  PfxForm *scaled = form_new (
      algebra, pfx_op (graph, MUL, form->constant, gain), form->n_terms);
  if (form->n_terms > 0 && pfx_equals (graph, gain, 0))
    return scaled;
  for (guint i = 0; i < form->n_terms; i++) {
    PfxTerm term = form->terms[i];
    term.coefficient = pfx_op (graph, MUL, term.coefficient, gain);
    scaled->terms[scaled->n_terms++] = term;
  }
  return scaled;
}

static gint
by_key (gconstpointer a, gconstpointer b)
{
  return (term_key (a) > term_key (b)) - (term_key (a) < term_key (b));
}

const PfxForm *
pfx_form_distribute (PfxAlgebra *algebra, const PfxForm *form, PfxNode *factor)
{
  PfxGraph *graph = algebra->graph;
  PfxForm *product = form_new (algebra, nullptr, form->n_terms + 1);

  if (form->constant != pfx_float (graph, 0))
    product->terms[product->n_terms++] =
        (PfxTerm){ form->constant, factor, nullptr };
  for (guint i = 0; i < form->n_terms; i++) {
    PfxTerm term = form->terms[i];
    term.factor =
        term.factor ? pfx_op (graph, MUL, term.factor, factor) : factor;
    product->terms[product->n_terms++] = term;
  }
  qsort (product->terms, product->n_terms, sizeof (PfxTerm), by_key);
  return product;
}

const PfxForm *
pfx_form_part (
    PfxAlgebra *algebra, const PfxForm *form, PfxRate slowest, PfxRate fastest)
{
  PfxForm *part = form_new (algebra,
      slowest == PFX_RATE_SETTLED ? form->constant : nullptr, form->n_terms);

  for (guint i = 0; i < form->n_terms; i++) {
    PfxRate rate = pfx_rate (form->terms[i].atom);
    if (rate >= slowest && rate <= fastest)
      part->terms[part->n_terms++] = form->terms[i];
  }
  return part;
}

static bool
is_probed (const PfxNode *node, gpointer probes)
{
  return g_hash_table_contains (probes, node);
}

static double
probed (PfxAlgebra *algebra, const PfxNode *node)
{
  return *(double *) g_hash_table_lookup (algebra->probes, node);
}

/* The value of a settled node with the inputs set at random. Nodes that are in
 * proportion there are so by their formula, and stay so under animation. */
static double
probe (PfxAlgebra *algebra, PfxNode *root)
{
  if (!root->deps)
    return root->range.lo;
  if (is_probed (root, algebra->probes))
    return probed (algebra, root);

  g_autoptr (GPtrArray) order =
      pfx_graph_order (&root, 1, is_probed, algebra->probes);
  for (guint i = 0; i < order->len; i++) {
    PfxNode *node = order->pdata[i];
    double args[PFX_MAX_ARITY] = {}, value = node->range.lo;

    if (is_probed (node, algebra->probes))
      continue;
    for (guint j = 0; j < pfx_ops[node->op].arity; j++)
      args[j] = probed (algebra, node->args[j]);
    if (node->op == PFX_OP_INPUT)
      value = 0.6 + 0.3 * sin (node->index + 1);
    else if (node->op != PFX_OP_CONST)
      value = pfx_op_value (node->op, args);
    g_hash_table_insert (
        algebra->probes, node, g_memdup2 (&value, sizeof value));
  }
  return probed (algebra, root);
}

/* Terms with one gain between them. */
typedef struct {
  PfxNode *gain;
  PfxNode *added, *subtracted; /* or NULL */
} Group;

static PfxNode *
accumulate (PfxGraph *graph, PfxNode *sum, PfxNode *node)
{
  return sum ? pfx_op (graph, ADD, sum, node) : node;
}

/* Live terms share a gain to save multiplications, so only equal coefficients
 * do. Static terms share one to keep it out of their cache, in any ratio. */
static bool
join_group (PfxAlgebra *algebra, Group *group, const PfxTerm *term)
{
  PfxGraph *graph = algebra->graph;
  double ratio =
      probe (algebra, term->coefficient) / probe (algebra, group->gain);

  if (fabs (fabs (ratio) - 1) < 1e-10)
    ratio = copysign (1, ratio);
  else if (pfx_rate (term->atom) != PFX_RATE_STATIC || !isnormal (ratio))
    return false;
  if (!pfx_alike (
          graph, term->coefficient, pfx_affine (graph, group->gain, ratio, 0)))
    return false;

  PfxNode **side = ratio > 0 ? &group->added : &group->subtracted;
  *side = accumulate (
      graph, *side, pfx_affine (graph, term->atom, fabs (ratio), 0));
  return true;
}

/* Adds the terms of one rate to `sum`, which may be NULL. */
static PfxNode *
build_rate (
    PfxAlgebra *algebra, const PfxForm *form, PfxRate rate, PfxNode *sum)
{
  PfxGraph *graph = algebra->graph;
  g_autofree Group *groups = g_new (Group, form->n_terms + 1);
  guint n_groups = 0;

  if (rate == PFX_RATE_STATIC)
    groups[n_groups++] = (Group){ pfx_float (graph, 1), nullptr, nullptr };
  for (guint i = 0; i < form->n_terms; i++) {
    const PfxTerm *term = &form->terms[i];
    guint g = 0;

    if (pfx_rate (term->atom) != rate)
      continue;
    while (g < n_groups && !join_group (algebra, &groups[g], term))
      g++;
    if (g == n_groups)
      groups[n_groups++] = (Group){ term->coefficient, term->atom, nullptr };
  }

  for (guint g = 0; g < n_groups; g++) {
    PfxNode *gain = groups[g].gain, *terms = groups[g].added;

    if (terms && groups[g].subtracted) {
      terms = pfx_op (graph, SUB, terms, groups[g].subtracted);
    } else if (groups[g].subtracted) {
      terms = groups[g].subtracted;
      gain = pfx_float (graph, -1);
    }
    if (terms && sum && !gain->deps && pfx_equals (graph, gain, -1))
      sum = pfx_op (graph, SUB, sum, terms);
    else if (terms)
      sum = accumulate (graph, sum, pfx_op (graph, MUL, terms, gain));
  }
  return sum;
}

/* What `known` has to be multiplied by to give `form`, or 0 if nothing will do.
 */
static double
find_ratio (PfxAlgebra *algebra, const PfxForm *form, const PfxForm *known)
{
  PfxGraph *graph = algebra->graph;
  double ratio = probe (algebra, form->terms[0].coefficient) /
      probe (algebra, known->terms[0].coefficient);

  if (form->n_terms != known->n_terms || !isnormal (ratio))
    return 0;
  for (guint i = 0; i < form->n_terms; i++)
    if (form->terms[i].atom != known->terms[i].atom ||
        !pfx_alike (graph, form->terms[i].coefficient,
            pfx_affine (graph, known->terms[i].coefficient, ratio, 0)))
      return 0;
  return ratio;
}

static const PfxForm *
as_one_term (PfxAlgebra *algebra, const PfxForm *filter)
{
  PfxNode *first = filter->terms[0].atom;
  PfxNode *sum = g_hash_table_lookup (algebra->filters, first);
  double ratio = sum
      ? find_ratio (algebra, filter, g_hash_table_lookup (algebra->built, sum))
      : 0;

  if (ratio == 0) {
    ratio = 1;
    sum = build_rate (algebra, filter, pfx_rate (first), nullptr);
    g_hash_table_insert (algebra->built, sum, (gpointer) filter);
    g_hash_table_insert (algebra->filters, first, sum);
  }
  return form_of_term (
      algebra, (PfxTerm){ pfx_float (algebra->graph, ratio), nullptr, sum });
}

static bool
scans_alike (const PfxNode *a, const PfxNode *b)
{
  return a->op == PFX_OP_SCAN && b->op == PFX_OP_SCAN &&
      a->args[0] == b->args[0] && pfx_is_live (a) &&
      pfx_rate (a) == pfx_rate (b);
}

/* Multiplied out, red, green and blue would each filter Y, U and V again. */
static const PfxForm *
with_filters_apart (PfxAlgebra *algebra, const PfxForm *form)
{
  for (guint first = 0; first + FEWEST_FILTERED <= form->n_terms; first++) {
    const PfxNode *sample = form->terms[first].atom;
    guint n = 0;

    for (guint i = first; i < form->n_terms; i++)
      n += scans_alike (sample, form->terms[i].atom);
    if (n < FEWEST_FILTERED)
      continue;

    PfxForm *filter = form_new (algebra, nullptr, n);
    PfxForm *rest = form_new (algebra, form->constant, form->n_terms - n);
    for (guint i = 0; i < form->n_terms; i++) {
      PfxForm *side = scans_alike (sample, form->terms[i].atom) ? filter : rest;
      side->terms[side->n_terms++] = form->terms[i];
    }
    return pfx_form_add (algebra, with_filters_apart (algebra, rest),
        as_one_term (algebra, filter));
  }
  return form;
}

PfxNode *
pfx_form_build (PfxAlgebra *algebra, const PfxForm *form)
{
  PfxGraph *graph = algebra->graph;
  const PfxForm *grouped = with_filters_apart (algebra, form);
  PfxNode *sum = grouped->constant;
  guint rates = 0;

  for (guint i = 0; i < grouped->n_terms; i++)
    rates |= 1u << pfx_rate (grouped->terms[i].atom);
  if (rates && pfx_equals (graph, sum, 0))
    sum = nullptr;
  for (PfxRate rate = PFX_RATE_FRAME; rate <= PFX_RATE_PIXEL; rate++) {
    if (!(rates >> rate & 1))
      continue;
    /* What is summed apart can be hoisted apart. */
    bool apart = sum && !pfx_is_live (sum) && !pfx_is_uniform (sum) &&
        rate <= PFX_RATE_STATIC;
    apart |= rate == PFX_RATE_STATIC && sum && sum->deps;
    sum = apart
        ? accumulate (graph, sum, build_rate (algebra, grouped, rate, nullptr))
        : build_rate (algebra, grouped, rate, sum);
  }
  g_hash_table_insert (algebra->built, sum, (gpointer) form);
  return sum;
}

PfxNode *
pfx_form_build_unscaled (
    PfxAlgebra *algebra, const PfxForm *form, PfxNode **gain)
{
  if (form->n_terms == 1 && pfx_equals (algebra->graph, form->constant, 0)) {
    *gain = form->terms[0].coefficient;
    return form->terms[0].atom;
  }
  *gain = pfx_float (algebra->graph, 1);
  return pfx_form_build (algebra, form);
}

static const PfxForm *
unbuild (PfxAlgebra *algebra, PfxNode *node)
{
  const PfxForm *form = g_hash_table_lookup (algebra->built, node);

  return form ? form : pfx_form_of (algebra, node);
}

/* factor * operand, where the factor may yet grow. */
typedef struct {
  const PfxForm *factor;
  PfxNode *operand;
} Product;

/* Takes the terms under one factor, from `*next` on, without that factor. */
static PfxForm *
take_factored (PfxAlgebra *algebra, const PfxForm *form, guint *next)
{
  PfxNode *factor = form->terms[*next].factor;
  PfxForm *inner = form_new (algebra, nullptr, form->n_terms - *next);

  for (; *next < form->n_terms && form->terms[*next].factor == factor;
      ++*next) {
    PfxTerm term = form->terms[*next];

    term.factor = nullptr;
    if (term.atom)
      inner->terms[inner->n_terms++] = term;
    else
      inner->constant = term.coefficient;
  }
  return inner;
}

const PfxForm *
pfx_form_collect (PfxAlgebra *algebra, const PfxForm *form)
{
  PfxGraph *graph = algebra->graph;
  const PfxForm *sum = pfx_form_of (algebra, form->constant);
  g_autofree Product *products = g_new (Product, form->n_terms);
  guint n_products = 0;

  for (guint next = 0; next < form->n_terms;) {
    PfxNode *factor = form->terms[next].factor, *gain;
    PfxForm *inner = take_factored (algebra, form, &next);

    if (!factor) {
      sum = pfx_form_add (algebra, sum, inner);
      continue;
    }

    /* A static cache can take in whatever no property changes. */
    const PfxForm *outer = unbuild (algebra, factor);
    bool cached = pfx_rate (factor) == PFX_RATE_STATIC;
    if (!cached || !inner->constant->deps || inner->n_terms == 0) {
      sum = pfx_form_add (
          algebra, sum, pfx_form_scale (algebra, outer, inner->constant));
      inner->constant = pfx_float (graph, 0);
    }
    if (inner->n_terms == 0)
      continue;

    PfxNode *operand = pfx_form_build_unscaled (algebra, inner, &gain);
    guint p = 0;
    outer = pfx_form_scale (algebra, outer, gain);
    while (p < n_products && products[p].operand != operand)
      p++;
    if (p < n_products)
      outer = pfx_form_add (algebra, outer, products[p].factor);
    else
      n_products++;
    products[p] = (Product){ outer, operand };
  }

  for (guint p = 0; p < n_products; p++) {
    const PfxForm *factor = products[p].factor;
    const PfxForm *product = pfx_form_of (algebra, products[p].operand);
    PfxNode *built = pfx_form_build (algebra, factor);

    product = pfx_is_settled (built)
        ? pfx_form_scale (algebra, product, built)
        : pfx_form_of (
              algebra, pfx_op (graph, MUL, products[p].operand, built));
    sum = pfx_form_add (algebra, sum, product);
  }
  return sum;
}
