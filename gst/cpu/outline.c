/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides which nodes a task computes, and which it leaves to slower jobs. */

#include "cpu/lowering.h"

/* Reading a cache costs about this many operations. */
constexpr gint CACHE_COST = 4;
/* For each pixel of the frame, and for each lane. */
constexpr gint MAX_CACHES_PER_PIXEL = 8;
constexpr gint MAX_CACHES = 32;
constexpr gint MAX_OPEN_TERMS = 3;

/* What it costs to compute a static node, and how many caches it takes instead
 * if its last steps stay outside them. */
typedef struct {
  guint cost, caches;
  bool open;
} Static;

static guint
own_cost (const PfxPlan *plan, const PfxNode *node)
{
  if (node->op == PFX_OP_SCAN) {
    guint index = node->args[0]->index;
    const PfxChannel *channel =
        &pfx_plan_image (plan, index / 4)->layout.channels[index % 4];

    bool lies_apart = channel->step != channel->size ||
        (channel->size == sizeof (float) && PFX_SCAN_STRIDE (node) > 1);

    return lies_apart ? CACHE_COST + 1 : 1;
  }
  if (pfx_op_reads_image (node->op) ||
      (node->op >= PFX_OP_FLOOR && node->op <= PFX_OP_ATAN2))
    return CACHE_COST + 1;
  return 1;
}

/* A property that scales or shifts static terms stays outside their cache, so
 * that animating it does not refill the cache. */
static Static
weigh_static (const PfxPlan *plan, const PfxNode *node, GHashTable *statics)
{
  Static result = { own_cost (plan, node), 0, false };

  for (guint i = 0; i < pfx_ops[node->op].arity; i++) {
    const Static *operand = g_hash_table_lookup (statics, node->args[i]);

    result.open |=
        node->args[i]->deps == PFX_ON_VALUES || (operand && operand->open);
    if (operand) {
      result.cost = MIN (result.cost + operand->cost, 1000);
      result.caches += operand->caches;
    }
  }
  if (result.caches > MAX_OPEN_TERMS ||
      (node->op != PFX_OP_ADD && node->op != PFX_OP_SUB &&
          node->op != PFX_OP_MUL))
    result.open = false;
  if (!result.open)
    result.caches = 1;
  return result;
}

static bool
is_below_static (const PfxNode *node, gpointer data)
{
  return pfx_rate (node) < PFX_RATE_STATIC;
}

static void
choose_cached (PfxOutline *outline)
{
  g_autoptr (GPtrArray) order =
      pfx_graph_order ((PfxNode **) outline->roots->pdata, outline->roots->len,
          is_below_static, nullptr);
  g_autoptr (GHashTable) statics =
      g_hash_table_new_full (nullptr, nullptr, nullptr, g_free);

  for (guint i = 0; i < order->len; i++) {
    PfxNode *node = order->pdata[i];

    if (pfx_rate (node) != PFX_RATE_STATIC)
      continue;
    Static weight = weigh_static (outline->task.plan, node, statics);
    g_hash_table_insert (statics, node, g_memdup2 (&weight, sizeof weight));
    if (!weight.open && weight.cost > CACHE_COST)
      g_hash_table_add (outline->cached, node);
  }
}

bool
pfx_outline_imports (const PfxOutline *outline, const PfxNode *node)
{
  PfxRate rate = pfx_rate (node);

  if (rate == PFX_RATE_STATIC)
    return g_hash_table_contains (outline->cached, node);
  return rate < PFX_RATE_STATIC && rate != outline->task.rate;
}

bool
pfx_outline_is_leaf (const PfxOutline *outline, const PfxNode *node)
{
  return node->op == PFX_OP_SCAN || node->op == PFX_OP_CHANNEL ||
      pfx_outline_imports (outline, node) ||
      (node->op == PFX_OP_STRETCH &&
          pfx_rate (node->args[1]) == PFX_RATE_COLUMN);
}

static bool
is_leaf (const PfxNode *node, gpointer outline)
{
  return pfx_outline_is_leaf (outline, node);
}

static gint
most_caches (const PfxTask *task)
{
  const PfxLayout *frame =
      &pfx_plan_image (task->plan, PFX_INPUT_IMAGE)->layout;
  gint across = (frame->width - 1) / task->stage->columns + 1;
  gint down = (frame->height - 1) / task->stage->rows + 1;

  return MIN (across * down, MAX_CACHES / MAX_CACHES_PER_PIXEL) *
      MAX_CACHES_PER_PIXEL;
}

static GPtrArray *
find_order (PfxOutline *outline)
{
  GPtrArray *order = pfx_graph_order ((PfxNode **) outline->roots->pdata,
      outline->roots->len, is_leaf, outline);
  gint n_cached = 0;

  for (guint i = 0; i < order->len; i++)
    n_cached += g_hash_table_contains (outline->cached, order->pdata[i]);
  if (n_cached <= most_caches (&outline->task))
    return order;
  g_ptr_array_unref (order);
  g_hash_table_remove_all (outline->cached);
  return find_order (outline);
}

/* Reads are the same gather if they differ only in their channel. */
static guint
gather_hash (gconstpointer key)
{
  const PfxNode *read = key;

  return read->args[1]->id * 31 + read->args[2]->id;
}

static gboolean
same_gather (gconstpointer first, gconstpointer second)
{
  const PfxNode *a = first, *b = second;

  return a->op == b->op && a->index == b->index &&
      a->args[0]->index / 4 == b->args[0]->index / 4 &&
      a->args[1] == b->args[1] && a->args[2] == b->args[2] &&
      a->args[3] == b->args[3];
}

static bool
reads_another_block (const PfxNode *node)
{
  gint stride, offset;

  if (node->op != PFX_OP_SCAN || node->args[2]->op != PFX_OP_CONST)
    return false;
  return node->args[2]->range.lo < 0 ||
      node->args[2]->range.lo >= PFX_SCAN_STRIDE (node) ||
      (pfx_is_plain_row (node->args[3], &stride, &offset) &&
          (offset < 0 || offset >= stride));
}

static void
count_uses (PfxOutline *outline)
{
  outline->uses = g_new0 (guint, outline->order->len);
  for (guint i = 0; i < outline->order->len; i++) {
    PfxNode *node = outline->order->pdata[i];

    g_hash_table_insert (outline->places, node, GUINT_TO_POINTER (i));
    if (reads_another_block (node))
      g_hash_table_add (
          outline->surveyed, GUINT_TO_POINTER (node->args[0]->index / 4));
    if (pfx_outline_is_leaf (outline, node))
      continue;
    for (guint j = 0; j < pfx_ops[node->op].arity; j++)
      outline->uses[pfx_outline_place (outline, node->args[j])]++;
    if (pfx_op_reads_image (node->op)) {
      guint mask =
          GPOINTER_TO_UINT (g_hash_table_lookup (outline->gathers, node));

      g_hash_table_insert (outline->gathers, node,
          GUINT_TO_POINTER (mask | 1u << node->args[0]->index % 4));
    }
  }
  for (guint i = 0; i < outline->roots->len; i++)
    outline->uses[pfx_outline_place (outline, outline->roots->pdata[i])]++;
}

PfxOutline *
pfx_outline_new (const PfxTask *task)
{
  PfxOutline *outline = g_new0 (PfxOutline, 1);

  outline->task = *task;
  outline->roots = g_ptr_array_new ();
  outline->cached = g_hash_table_new (nullptr, nullptr);
  outline->places = g_hash_table_new (nullptr, nullptr);
  outline->surveyed = g_hash_table_new (nullptr, nullptr);
  outline->gathers = g_hash_table_new (gather_hash, same_gather);

  for (guint i = 0; task->block && i < PFX_BLOCK_SIZE; i++)
    if (PFX_BLOCK_NODES (task->block)[i])
      g_ptr_array_add (outline->roots, PFX_BLOCK_NODES (task->block)[i]);
  for (guint i = 0; i < task->n_hoists; i++)
    g_ptr_array_add (outline->roots, (gpointer) task->hoists[i].node);
  if (task->gate)
    g_ptr_array_add (outline->roots, (gpointer) task->gate);

  if (task->rate == PFX_RATE_PIXEL)
    choose_cached (outline);
  outline->order = find_order (outline);
  count_uses (outline);
  pfx_outline_count_taps (outline);
  return outline;
}

void
pfx_outline_free (PfxOutline *outline)
{
  g_ptr_array_unref (outline->roots);
  g_hash_table_unref (outline->cached);
  g_ptr_array_unref (outline->order);
  g_hash_table_unref (outline->places);
  g_hash_table_unref (outline->surveyed);
  g_hash_table_unref (outline->gathers);
  g_free (outline->uses);
  g_free (outline->taps);
  g_free (outline);
}

void
pfx_lowering_init (PfxLowering *lowering, const PfxOutline *outline)
{
  *lowering = (PfxLowering){ outline, outline->task.plan->evaluation->ranges,
    pfx_code_new (), g_new (gint, outline->order->len) };
  for (guint i = 0; i < outline->order->len; i++)
    lowering->floats[i] = PFX_NONE;
}

void
pfx_lowering_clear (PfxLowering *lowering)
{
  g_clear_pointer (&lowering->code, pfx_code_free);
  g_clear_pointer (&lowering->floats, g_free);
}
