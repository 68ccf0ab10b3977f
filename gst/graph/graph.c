/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Building nodes, and the guards that building leaves. */

#include "graph/graph.h"

#include <math.h>
#include <string.h>

/* Far above the rounding errors of doubles, far below those of floats. */
constexpr double ALIKE_TOLERANCE = 1e-10;

struct PfxGraph {
  GHashTable *nodes;
  GPtrArray *by_id;
  GArray *guards;
  GHashTable *guarded; /* pairs of ids */
};

static guint64
bits_of (double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

static guint
node_hash (gconstpointer key)
{
  const PfxNode *node = key;
  guint64 hash = node->op + ((guint64) node->index << 8);

  for (guint i = 0; i < PFX_MAX_ARITY && node->args[i]; i++)
    hash = hash * 0x9e3779b97f4a7c15 + node->args[i]->id;
  if (node->op == PFX_OP_CONST)
    hash ^= bits_of (node->range.lo) ^ bits_of (node->range.lo) >> 32;
  return (guint) (hash * 0x9e3779b97f4a7c15 >> 32);
}

static gboolean
node_equal (gconstpointer first, gconstpointer second)
{
  const PfxNode *a = first, *b = second;

  return a->op == b->op && a->type == b->type && a->index == b->index &&
      memcmp (a->args, b->args, sizeof a->args) == 0 &&
      (a->op != PFX_OP_CONST || bits_of (a->range.lo) == bits_of (b->range.lo));
}

PfxGraph *
pfx_graph_new (void)
{
  PfxGraph *graph = g_new (PfxGraph, 1);

  graph->nodes = g_hash_table_new (node_hash, node_equal);
  graph->by_id = g_ptr_array_new_with_free_func (g_free);
  graph->guards = g_array_new (false, false, sizeof (PfxGuard));
  graph->guarded =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, nullptr);
  return graph;
}

void
pfx_graph_free (PfxGraph *graph)
{
  g_hash_table_unref (graph->nodes);
  g_ptr_array_unref (graph->by_id);
  g_array_unref (graph->guards);
  g_hash_table_unref (graph->guarded);
  g_free (graph);
}

guint
pfx_graph_size (const PfxGraph *graph)
{
  return graph->by_id->len;
}

PfxNode *
pfx_graph_node (const PfxGraph *graph, guint id)
{
  return graph->by_id->pdata[id];
}

static PfxNode *
intern (PfxGraph *graph, PfxNode wanted)
{
  PfxNode *node = g_hash_table_lookup (graph->nodes, &wanted);

  if (!node) {
    wanted.id = pfx_graph_size (graph);
    node = g_memdup2 (&wanted, sizeof wanted);
    g_hash_table_add (graph->nodes, node);
    g_ptr_array_add (graph->by_id, node);
  }
  return node;
}

PfxNode *
pfx_const (PfxGraph *graph, PfxType type, double value)
{
  /* Adding zero turns -0 into 0. */
  return intern (graph,
      (PfxNode){ .op = PFX_OP_CONST,
          .type = type,
          .range = pfx_range_point (value + 0.0) });
}

PfxNode *
pfx_float (PfxGraph *graph, double value)
{
  return pfx_const (graph, PFX_FLOAT, value);
}

static PfxNode *
leaf (PfxGraph *graph, PfxOp op, guint index, PfxDeps deps, PfxRange range)
{
  return intern (graph,
      (PfxNode){ .op = op, .index = index, .deps = deps, .range = range });
}

PfxNode *
pfx_value_input (PfxGraph *graph, guint index, double current)
{
  return leaf (
      graph, PFX_OP_INPUT, index, PFX_ON_VALUES, pfx_range_point (current));
}

PfxNode *
pfx_time_input (PfxGraph *graph, guint index, double lo, double hi)
{
  return leaf (
      graph, PFX_OP_INPUT, index, PFX_ON_TIME, (PfxRange){ lo, hi, false });
}

PfxNode *
pfx_position (PfxGraph *graph, PfxOp axis, guint count)
{
  return leaf (graph, axis, count,
      axis == PFX_OP_X ? PFX_ON_COLUMN : PFX_ON_ROW,
      (PfxRange){ 0, MAX (count, 2) - 1, false });
}

PfxNode *
pfx_channel (PfxGraph *graph, guint index, PfxDeps deps, PfxRange range)
{
  /* No read counts as uniform: uniforms are computed without pixels. */
  return leaf (graph, PFX_OP_CHANNEL, index, deps | PFX_ON_ROW, range);
}

PfxNode *
pfx_computed_channel (PfxGraph *graph, guint index, PfxDeps deps,
    PfxNode *const *contents, guint n)
{
  PfxNode node = { .op = PFX_OP_CHANNEL,
    .index = index,
    .deps = deps | PFX_ON_ROW,
    .range = contents[0]->range };

  for (guint i = 0; i < n; i++) {
    node.args[i] = contents[i];
    node.deps |= contents[i]->deps & PFX_ON_VALUES;
    node.range = pfx_range_hull (node.range, contents[i]->range);
  }
  return intern (graph, node);
}

static double
outcome_of (const PfxRange *a, const PfxRange *b, PfxType type)
{
  if (b)
    return a->lo == b->lo ||
        fabs (a->lo - b->lo) <
        ALIKE_TOLERANCE * fmin (fabs (a->lo), fabs (b->lo));
  return type == PFX_BOOL ? a->lo + a->hi : a->lo;
}

static double
guard (PfxGraph *graph, PfxNode *a, PfxNode *b)
{
  PfxGuard entry = { a, b,
    outcome_of (&a->range, b ? &b->range : nullptr, a->type) };
  /* Multiplied, since g_int64_hash () may see only the low half. */
  guint64 key = a->id * G_GUINT64_CONSTANT (0x19e3779b9) + (b ? b->id + 1 : 0);

  if ((a->deps | (b ? b->deps : 0)) & PFX_ON_VALUES &&
      !g_hash_table_contains (graph->guarded, &key)) {
    g_hash_table_add (graph->guarded, g_memdup2 (&key, sizeof key));
    g_array_append_val (graph->guards, entry);
  }
  return entry.outcome;
}

const PfxGuard *
pfx_graph_guards (const PfxGraph *graph, guint *n_guards)
{
  *n_guards = graph->guards->len;
  return (const PfxGuard *) graph->guards->data;
}

bool
pfx_guard_holds (const PfxGuard *entry, const PfxRange *ranges)
{
  double outcome = outcome_of (&ranges[entry->a->id],
      entry->b ? &ranges[entry->b->id] : nullptr, entry->a->type);

  return outcome == entry->outcome ||
      (isnan (outcome) && isnan (entry->outcome));
}

PfxVerdict
pfx_decide (PfxGraph *graph, PfxNode *condition)
{
  return (PfxVerdict) guard (graph, condition, nullptr);
}

double
pfx_peek (PfxGraph *graph, PfxNode *node)
{
  g_assert (pfx_is_settled (node));
  guard (graph, node, nullptr);
  return node->range.lo;
}

bool
pfx_alike (PfxGraph *graph, PfxNode *a, PfxNode *b)
{
  return pfx_is_settled (a) && pfx_is_settled (b) &&
      (a == b || guard (graph, a, b) != 0);
}

bool
pfx_equals (PfxGraph *graph, PfxNode *node, double value)
{
  return pfx_is_settled (node) &&
      pfx_alike (graph, node, pfx_const (graph, node->type, value));
}

bool
pfx_within (PfxGraph *graph, PfxNode *node, double lo, double hi)
{
  PfxNode *args[PFX_MAX_ARITY] = { node, pfx_float (graph, lo),
    pfx_float (graph, hi) };

  return pfx_decide (graph, pfx_node (graph, PFX_OP_WITHIN, 0, args)) ==
      PFX_ALWAYS;
}

/* Whether `operand` is `value`. Arithmetic among uniforms is free, so only an
 * operation on pixels is worth a guard. */
static bool
is (PfxGraph *graph, const PfxNode *user, PfxNode *operand, double value)
{
  return (!operand->deps || !pfx_is_uniform (user)) &&
      pfx_equals (graph, operand, value);
}

/* Whatever the values: animation would cross a guard here, to save one
 * operation. */
static bool
never_exceeds (const PfxNode *a, const PfxNode *b)
{
  return !((a->deps | b->deps) & PFX_ON_VALUES) && !a->range.maybe_nan &&
      !b->range.maybe_nan && a->range.hi <= b->range.lo;
}

static PfxNode *
fold_select (PfxGraph *graph, const PfxNode *node)
{
  PfxNode *condition = node->args[0], *a = node->args[1], *b = node->args[2];

  if (a == b)
    return a;
  if (!condition->deps ||
      (pfx_is_settled (condition) && !pfx_is_uniform (node)))
    return pfx_decide (graph, condition) == PFX_ALWAYS ? a : b;
  if (condition->op == PFX_OP_NOT)
    return pfx_op (graph, SELECT, condition->args[0], b, a);
  if (a->op == PFX_OP_SELECT && a->args[0] == condition)
    return pfx_op (graph, SELECT, condition, a->args[1], b);
  if (b->op == PFX_OP_SELECT && b->args[0] == condition)
    return pfx_op (graph, SELECT, condition, a, b->args[2]);
  return nullptr;
}

static PfxNode *
fold_power (PfxGraph *graph, const PfxNode *node)
{
  PfxNode *base = node->args[0], *exponent = node->args[1];

  if (is (graph, node, exponent, 0))
    return pfx_float (graph, 1);
  if (is (graph, node, exponent, 0.5))
    return pfx_op (graph, SQRT, base);
  if (is (graph, node, exponent, 1))
    return base;

  /* As in Unity's compilers, a literal whole power takes a negative base. */
  double count = exponent->range.lo;
  if (exponent->deps || count != floor (count) || count < 2 || count > 16)
    return nullptr;
  PfxNode *even = pfx_op (graph, SQUARE,
      pfx_op (graph, POW, base, pfx_float (graph, floor (count / 2))));
  return fmod (count, 2) == 0 ? even : pfx_op (graph, MUL, even, base);
}

/* A simpler node with the same value, or NULL. The slower operand of a
 * commutative operation is the second. */
static PfxNode *
fold (PfxGraph *graph, const PfxNode *node)
{
  PfxNode *a = node->args[0], *b = node->args[1], *c = node->args[2];

  switch (node->op) {
    case PFX_OP_SUB:
      if (a == b)
        return pfx_float (graph, 0);
      [[fallthrough]];
    case PFX_OP_ADD:
    case PFX_OP_IADD:
    case PFX_OP_ISUB:
    case PFX_OP_IOR:
    case PFX_OP_IXOR:
    case PFX_OP_SHL:
    case PFX_OP_SHR:
    case PFX_OP_USHR:
      return is (graph, node, b, 0) ? a : nullptr;
    case PFX_OP_MUL:
      if (a == b)
        return pfx_op (graph, SQUARE, a);
      [[fallthrough]];
    case PFX_OP_IMUL:
      if (is (graph, node, b, 0))
        return pfx_const (graph, node->type, 0);
      return is (graph, node, b, 1) ? a : nullptr;
    case PFX_OP_DIV:
      if (!pfx_is_uniform (a) && !(b->deps & PFX_ON_COLUMN) &&
          (pfx_is_uniform (b) || a->deps & PFX_ON_COLUMN))
        return pfx_op (
            graph, MUL, a, pfx_op (graph, DIV, pfx_float (graph, 1), b));
      return is (graph, node, b, 1) ? a : nullptr;
    case PFX_OP_LERP:
      if (a == b || is (graph, node, c, 0))
        return a;
      return is (graph, node, c, 1) ? b : nullptr;
    case PFX_OP_ABS:
      return never_exceeds (pfx_float (graph, 0), a) ? a : nullptr;
    case PFX_OP_MIN:
    case PFX_OP_MAX:

      if (a == b || never_exceeds (a, b))
        return node->op == PFX_OP_MIN ? a : b;
      if (never_exceeds (b, a))
        return node->op == PFX_OP_MIN ? b : a;
      return nullptr;
    case PFX_OP_DENAN:
      if (pfx_is_uniform (a))
        return nullptr;
      return pfx_decide (graph, pfx_op (graph, NUMBER, a)) == PFX_ALWAYS
          ? a
          : nullptr;
    case PFX_OP_FLOOR:
      return a->op == PFX_OP_FLOOR || a->op == PFX_OP_ITOF ? a : nullptr;
    case PFX_OP_POW:
      return fold_power (graph, node);
    case PFX_OP_AND:
    case PFX_OP_OR:
      if (a == b)
        return a;
      if (b->deps && (!pfx_is_settled (b) || pfx_is_uniform (a)))
        return nullptr;
      return (pfx_peek (graph, b) != 0) == (node->op == PFX_OP_AND)
          ? a
          : pfx_const (graph, PFX_BOOL, node->op == PFX_OP_OR);
    case PFX_OP_NOT:
      return a->op == PFX_OP_NOT ? a->args[0] : nullptr;
    case PFX_OP_SELECT:
      return fold_select (graph, node);
    default:
      return nullptr;
  }
}

static bool
commutes (PfxOp op)
{
  switch (op) {
    case PFX_OP_ADD:
    case PFX_OP_MUL:
    case PFX_OP_MIN:
    case PFX_OP_MAX:
    case PFX_OP_EQ:
    case PFX_OP_IEQ:
    case PFX_OP_AND:
    case PFX_OP_OR:
    case PFX_OP_IADD:
    case PFX_OP_IMUL:
    case PFX_OP_IAND:
    case PFX_OP_IOR:
    case PFX_OP_IXOR:
      return true;
    default:
      return false;
  }
}

/* Such a read is the same for every row of a stage. */
static bool
reads_one_row (const PfxNode *read)
{
  PfxDeps deps = 0;

  for (guint i = 1; i < pfx_ops[read->op].arity; i++)
    deps |= read->args[i]->deps;
  return (deps & (PFX_ON_ROW | PFX_ON_COLUMN)) == PFX_ON_COLUMN;
}

PfxNode *
pfx_node (
    PfxGraph *graph, PfxOp op, guint index, PfxNode *const args[PFX_MAX_ARITY])
{
  PfxNode node = { .op = op, .type = pfx_ops[op].type, .index = index };
  PfxRange ranges[PFX_MAX_ARITY] = {};
  bool swap = commutes (op) &&
      (args[0]->deps != args[1]->deps ? args[0]->deps < args[1]->deps
                                      : args[0]->id < args[1]->id);

  for (guint i = 0; i < pfx_ops[op].arity; i++) {
    node.args[i] = args[swap ? 1 - i : i];
    node.deps |= node.args[i]->deps;
    ranges[i] = node.args[i]->range;
  }
  if (op == PFX_OP_SELECT)
    node.type = args[1]->type;
  if (pfx_op_reads_image (op) && op != PFX_OP_TEXTURE && reads_one_row (&node))
    node.deps &= ~PFX_ON_ROW;
  if (op == PFX_OP_STRETCH && index & PFX_READ_SHARED)
    node.deps &= ~PFX_ON_DETAIL;

  PfxNode *known = g_hash_table_lookup (graph->nodes, &node);
  if (known)
    return known;

  node.range = pfx_op_range (op, ranges);
  if (!node.deps ||
      (!(node.deps & PFX_ON_VALUES) && node.range.lo == node.range.hi &&
          !node.range.maybe_nan))
    return pfx_const (graph, node.type, node.range.lo);

  PfxNode *simpler = fold (graph, &node);
  return simpler ? simpler : intern (graph, node);
}

PfxNode *
pfx_affine (PfxGraph *graph, PfxNode *node, double gain, double offset)
{
  return pfx_op (graph, ADD, pfx_op (graph, MUL, node, pfx_float (graph, gain)),
      pfx_float (graph, offset));
}

PfxNode *
pfx_clamp (PfxGraph *graph, PfxNode *node, double lo, double hi)
{
  if (pfx_is_live (node) && pfx_within (graph, node, lo, hi))
    return node;
  return pfx_op (graph, MIN, pfx_op (graph, MAX, node, pfx_float (graph, lo)),
      pfx_float (graph, hi));
}

PfxNode *
pfx_saturate (PfxGraph *graph, PfxNode *node)
{
  return pfx_clamp (graph, pfx_op (graph, DENAN, node), 0, 1);
}
