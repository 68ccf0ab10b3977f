/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each float is followed in two linear forms. The near one keeps the sums that
 * the shader shares; the far one multiplies everything out, which is where a
 * trip from YUV to RGB and back cancels. The cheaper is built. */

#include "graph/simplify.h"
#include "graph/form.h"

#include <math.h>

/* Longer sums are cut, which keeps the time linear in the graph's size. */
constexpr gint MAX_NEAR_TERMS = 24;
constexpr gint MAX_FAR_TERMS = 400;
/* After this many terms in all, a huge graph gets only short sums. */
constexpr gint TERM_BUDGET = 400'000;
constexpr gint FEW_TERMS = 4;

typedef struct {
  guint uses;
  bool needs_node; /* some use is not linear */
  const PfxForm *near, *far;
  double inherited; /* this use's share of the cost of near's atoms */
  PfxNode *node;
} Value;

typedef struct {
  PfxGraph *graph;
  PfxAlgebra *algebra;
  GHashTable *values;
} Simplifier;

static Value *
value_of (Simplifier *s, PfxNode *node)
{
  return g_hash_table_lookup (s->values, node);
}

/* Operations for each pixel. */
static double
form_cost (const PfxForm *form)
{
  PfxNode *factor = nullptr;
  double cost = 0;

  for (guint i = 0; i < form->n_terms; i++) {
    const PfxTerm *term = &form->terms[i];
    bool live_atom = term->atom && pfx_is_live (term->atom);

    if (live_atom)
      cost += pfx_rate (term->atom) == PFX_RATE_CHROMA ? 0.25 : 1;
    if (term->factor != factor &&
        pfx_is_live (&(PfxNode){ .deps = term->factor->deps |
                (term->atom ? term->atom->deps : 0) })) {
      cost++;
      factor = term->factor;
    }
  }
  return cost;
}

static bool
has_factors (const PfxForm *form)
{
  return form->n_terms > 0 && form->terms[form->n_terms - 1].factor;
}

static bool
has_live_factors (const PfxForm *form)
{
  for (guint i = 0; i < form->n_terms; i++)
    if (form->terms[i].factor && pfx_is_live (form->terms[i].factor))
      return true;
  return false;
}

/* Makes the near form the cheaper of the two, and returns its cost. */
static double
choose (Simplifier *s, Value *value)
{
  double near = form_cost (value->near) + value->inherited;
  double far = form_cost (value->far);

  if (far > near - 0.01)
    return near;
  value->near = pfx_form_collect (s->algebra, value->far);
  value->inherited = far - form_cost (value->near);
  return far;
}

static PfxNode *
node_of (Simplifier *s, Value *value)
{
  if (!value->node) {
    choose (s, value);
    value->node = pfx_form_build (s->algebra, value->near);
  }
  return value->node;
}

static PfxNode *
unscaled_node_of (Simplifier *s, Value *value, PfxNode **gain)
{
  choose (s, value);
  return pfx_form_build_unscaled (s->algebra, value->near, gain);
}

static void
set_atom (Simplifier *s, Value *value, PfxNode *atom, PfxNode *gain)
{
  value->near = pfx_form_of (s->algebra, atom);
  if (gain)
    value->near = pfx_form_scale (s->algebra, value->near, gain);
  else
    value->node = atom;
  value->far = value->near;
}

static void
set_scaled (Simplifier *s, Value *value, const Value *operand, PfxNode *gain)
{
  value->near = pfx_form_scale (s->algebra, operand->near, gain);
  value->far = operand->far == operand->near
      ? value->near
      : pfx_form_scale (s->algebra, operand->far, gain);
  value->inherited = operand->inherited;
}

static void
set_sum (Simplifier *s, Value *value, const Value *a, const Value *b)
{
  value->near = pfx_form_add (s->algebra, a->near, b->near);
  value->far = a->far == a->near && b->far == b->near
      ? value->near
      : pfx_form_add (s->algebra, a->far, b->far);
  value->inherited = a->inherited + b->inherited;
}

/* b is the better factor: the slower, or the shorter. */
static void
set_product (Simplifier *s, Value *value, Value *a, Value *b)
{
  PfxGraph *graph = s->graph;
  PfxNode *a_gain, *b_gain;

  if (a->near->n_terms == 0 || b->near->n_terms == 0) {
    if (b->near->n_terms == 0)
      set_scaled (s, value, a, b->near->constant);
    else
      set_scaled (s, value, b, a->near->constant);
    return;
  }

  PfxNode *left = unscaled_node_of (s, a, &a_gain);
  PfxNode *right = unscaled_node_of (s, b, &b_gain);
  PfxNode *product = pfx_op (graph, MUL, left, right);
  set_atom (s, value, product, pfx_op (graph, MUL, a_gain, b_gain));

  /* A factor would need multiplying into those that are there, which is only
   * free if neither is live. */
  bool distributes = a->far->n_terms > 1 &&
      (pfx_is_live (right)
              ? a != b && !has_factors (a->far)
              : !pfx_is_settled (right) && !has_live_factors (a->far));
  if (pfx_is_live (product) && distributes) {
    value->far = pfx_form_scale (
        s->algebra, pfx_form_distribute (s->algebra, a->far, right), b_gain);
    value->inherited =
        1 + a->inherited + (a->near->n_terms > 1 ? form_cost (a->near) : 0);
  }
}

/* Takes whole periods out of a form that time would otherwise swamp. */
static const PfxForm *
without_periods (
    Simplifier *s, const PfxForm *form, double period, PfxNode **periods)
{
  PfxGraph *graph = s->graph;
  PfxAlgebra *algebra = s->algebra;
  const PfxForm *uniform =
      pfx_form_part (algebra, form, PFX_RATE_SETTLED, PFX_RATE_FRAME);

  *periods = pfx_float (graph, 0);
  if (uniform->n_terms == 0 || uniform->n_terms == form->n_terms)
    return form;

  PfxNode *turns =
      pfx_affine (graph, pfx_form_build (algebra, uniform), 1 / period, 0);
  *periods = pfx_op (graph, FLOOR, turns);
  return pfx_form_add (algebra,
      pfx_form_part (algebra, form, PFX_RATE_ROW, PFX_RATE_PIXEL),
      pfx_form_of (
          algebra, pfx_affine (graph, pfx_op (graph, FRAC, turns), period, 0)));
}

static void
set_periodic (Simplifier *s, Value *value, PfxOp op, Value *operand)
{
  double period = op == PFX_OP_SIN || op == PFX_OP_COS ? 2 * G_PI : 1;
  PfxNode *periods;

  choose (s, operand);
  const PfxForm *phase = without_periods (s, operand->near, period, &periods);
  PfxNode *args[PFX_MAX_ARITY] = { pfx_form_build (s->algebra, phase) };
  PfxNode *result = pfx_node (s->graph, op, 0, args);

  if (op == PFX_OP_FLOOR)
    result = pfx_op (s->graph, ADD, result, periods);
  set_atom (s, value, result, nullptr);
}

static bool
is_better_factor (const PfxNode *node, const Value *value, const PfxNode *other,
    const Value *other_value)
{
  if (pfx_is_live (node) != pfx_is_live (other))
    return !pfx_is_live (node);
  if (value->uses != other_value->uses)
    return value->uses > other_value->uses;
  return value->far->n_terms < other_value->far->n_terms;
}

static void
simplify_node (Simplifier *s, PfxNode *node, Value *value)
{
  PfxGraph *graph = s->graph;
  PfxNode *args[PFX_MAX_ARITY] = {};

  if (pfx_is_uniform (node) || pfx_ops[node->op].arity == 0) {
    set_atom (s, value, node, nullptr);
    return;
  }

  Value *a = value_of (s, node->args[0]), *b = value_of (s, node->args[1]);
  Value negated = {};
  switch (node->op) {
    case PFX_OP_ADD:
      set_sum (s, value, a, b);
      break;
    case PFX_OP_SUB:
      set_scaled (s, &negated, b, pfx_float (graph, -1));
      set_sum (s, value, a, &negated);
      break;
    case PFX_OP_MUL:
      if (is_better_factor (node->args[0], a, node->args[1], b))
        set_product (s, value, b, a);
      else
        set_product (s, value, a, b);
      break;
    case PFX_OP_SQUARE:
      set_product (s, value, a, a);
      break;
    case PFX_OP_SIN:
    case PFX_OP_COS:
    case PFX_OP_FRAC:
    case PFX_OP_FLOOR:
      set_periodic (s, value, node->op, a);
      break;
    default:
      for (guint i = 0; i < pfx_ops[node->op].arity; i++)
        args[i] = node_of (s, value_of (s, node->args[i]));
      set_atom (
          s, value, pfx_node (graph, node->op, node->index, args), nullptr);
  }
}

/* Whatever chroma is added to such a form costs a pixel nothing more. */
static bool
is_one_beside_chroma (const PfxForm *form)
{
  guint n_for_each_pixel = 0;

  for (guint i = 0; i < form->n_terms; i++)
    n_for_each_pixel += pfx_rate (form->terms[i].atom) == PFX_RATE_PIXEL;
  return n_for_each_pixel == 1;
}

/* Builds once what several uses, or a long sum, would otherwise repeat. Slow
 * terms cost nothing, and stay open to merge with others. */
static void
share (Simplifier *s, Value *value)
{
  PfxAlgebra *algebra = s->algebra;
  bool spent = pfx_algebra_size (algebra) > TERM_BUDGET;
  guint most_near = spent ? FEW_TERMS : MAX_NEAR_TERMS;
  bool is_long = value->near->n_terms > most_near;

  if (value->uses > 1 || is_long) {
    double cost = choose (s, value);
    const PfxForm *live =
        pfx_form_part (algebra, value->near, PFX_RATE_CHROMA, PFX_RATE_PIXEL);

    if (value->near->n_terms > most_near ||
        (live->n_terms > 1 && value->needs_node)) {
      value->near = pfx_form_of (algebra, node_of (s, value));
      value->inherited = value->needs_node ? 0 : cost;
    } else if (live->n_terms > 1 && !is_one_beside_chroma (live)) {
      value->near = pfx_form_add (algebra,
          pfx_form_of (algebra, pfx_form_build (algebra, live)),
          pfx_form_part (
              algebra, value->near, PFX_RATE_SETTLED, PFX_RATE_STATIC));
      value->inherited = cost;
    }
    value->inherited /= MAX (value->uses, 1);
  }
  if (value->far->n_terms > (spent ? FEW_TERMS : MAX_FAR_TERMS)) {
    value->far = value->near;
    value->inherited = 0;
  }
}

static bool
is_uniform (const PfxNode *node, gpointer data)
{
  return pfx_is_uniform (node);
}

static bool
uses_linearly (const PfxNode *user)
{
  return user->op == PFX_OP_ADD || user->op == PFX_OP_SUB ||
      (user->op == PFX_OP_MUL &&
          !(pfx_is_live (user->args[0]) && pfx_is_live (user->args[1])));
}

/* A slow weight becomes two factors; a live one needs one multiplication. */
static PfxNode *
expand_lerp (PfxNode *node, PfxNode *const *args, gpointer graph)
{
  PfxNode *a = args[0], *b = args[1], *weight = args[2];

  if (node->op != PFX_OP_LERP || pfx_is_uniform (node))
    return nullptr;
  if (pfx_is_live (weight) || (!pfx_is_live (node) && !pfx_is_uniform (weight)))
    return pfx_op (
        graph, ADD, a, pfx_op (graph, MUL, pfx_op (graph, SUB, b, a), weight));
  return pfx_op (graph, ADD,
      pfx_op (graph, MUL, a, pfx_affine (graph, weight, -1, 1)),
      pfx_op (graph, MUL, b, weight));
}

void
pfx_simplify (PfxGraph *graph, PfxNode **roots, guint n_roots)
{
  Simplifier s = { graph, pfx_algebra_new (graph),
    g_hash_table_new_full (nullptr, nullptr, nullptr, g_free) };

  pfx_graph_rewrite (graph, roots, n_roots, expand_lerp, graph);
  g_autoptr (GPtrArray) order =
      pfx_graph_order (roots, n_roots, is_uniform, nullptr);

  for (guint i = 0; i < order->len; i++) {
    PfxNode *node = order->pdata[i];

    g_hash_table_insert (s.values, node, g_new0 (Value, 1));
    for (guint j = 0; j < pfx_ops[node->op].arity && !pfx_is_uniform (node);
        j++) {
      Value *operand = value_of (&s, node->args[j]);
      operand->uses++;
      operand->needs_node |= !uses_linearly (node);
    }
  }
  for (guint i = 0; i < n_roots; i++)
    if (roots[i]) {
      value_of (&s, roots[i])->uses++;
      value_of (&s, roots[i])->needs_node = true;
    }
  for (guint i = 0; i < order->len; i++) {
    Value *value = value_of (&s, order->pdata[i]);

    simplify_node (&s, order->pdata[i], value);
    share (&s, value);
  }
  for (guint i = 0; i < n_roots; i++)
    if (roots[i])
      roots[i] = node_of (&s, value_of (&s, roots[i]));
  pfx_algebra_free (s.algebra);
  g_hash_table_unref (s.values);
}
