/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A block in 16-bit lanes, twice as many to a vector as floats. What they
 * cannot do is done in floats and converted. The code follows the current
 * values, and is made again when they change; its shape seldom does. */

#include "cpu/fixed.h"
#include "cpu/lowering.h"

#include <math.h>

/* In output codes. Under 1, a result is at most one code from the rounded
 * truth. */
#define MAX_ERROR 0.95
#define MAX_DEPTH 10
/* Longer formulas gather too much error to be worth trying. */
#define MAX_NODES 3000

typedef enum {
  UNNEEDED,
  FIXED,
  CONVERTED /* computed in floats */
} Way;

typedef struct {
  PfxLowering lowering;
  PfxFixedUnit unit;
  PfxFixed *numbers; /* by place */
  const guint8 *ways;
} Fixer;

static PfxFixed *
number_of (Fixer *f, const PfxNode *node)
{
  return &f->numbers[pfx_outline_place (f->lowering.outline, node)];
}

static gboolean
is_direct_scan (const PfxLowering *lowering, const PfxNode *node)
{
  return node->op == PFX_OP_SCAN &&
      !pfx_outline_imports (lowering->outline, node);
}

/* The store saturates anyway. */
static const PfxNode *
without_store_clamp (
    const PfxOutline *outline, const PfxNode *node, guint depth)
{
  while ((node->op == PFX_OP_MIN || node->op == PFX_OP_MAX) &&
      !pfx_outline_is_leaf (outline, node) &&
      node->args[1]->op == PFX_OP_CONST &&
      node->args[1]->range.lo ==
          (node->op == PFX_OP_MIN ? (1 << depth) - 1 : 0))
    node = node->args[0];
  return node;
}

static Way
find_way (const PfxLowering *lowering, const PfxNode *node, const guint8 *ways)
{
  const PfxOutline *outline = lowering->outline;
  gboolean any_fixed = FALSE, any_converted = FALSE;

  if (node->type != PFX_FLOAT || node->op == PFX_OP_CHANNEL)
    return CONVERTED;
  if (is_direct_scan (lowering, node))
    return pfx_channel_read_by (lowering, node)->size <= 2 ? FIXED : CONVERTED;
  if (pfx_outline_is_leaf (outline, node))
    return FIXED;

  for (guint i = 0; i < pfx_ops[node->op].arity; i++) {
    gboolean converted =
        ways[pfx_outline_place (outline, node->args[i])] == CONVERTED;

    any_converted |= converted;
    any_fixed |= !converted && pfx_is_live (node->args[i]);
  }
  switch (node->op) {
    case PFX_OP_ADD:
    case PFX_OP_SUB:
    case PFX_OP_MUL:
    case PFX_OP_SQUARE:
    case PFX_OP_ABS:
    case PFX_OP_MIN:
    case PFX_OP_MAX:
      /* Floats go on until they meet 16-bit work: their range may yet narrow.
       */
      return any_converted && !any_fixed ? CONVERTED : FIXED;
    default:
      return CONVERTED;
  }
}

/* Leaves a way only for the nodes that are needed in 16 bits. */
static void
find_ways (const PfxLowering *lowering, guint8 *ways)
{
  const PfxOutline *outline = lowering->outline;
  const PfxLayout *layout =
      &pfx_plan_image (outline->task.plan, outline->task.stage->image)->layout;
  g_autofree guint8 *needed = g_malloc0 (outline->order->len);

  for (guint i = 0; i < outline->order->len; i++)
    ways[i] = find_way (lowering, outline->order->pdata[i], ways);
  for (guint i = 0; i < PFX_BLOCK_SIZE; i++) {
    const PfxNode *root = PFX_BLOCK_NODES (outline->task.block)[i];

    if (!root)
      continue;
    guint place = pfx_outline_place (outline, root);
    if (ways[place] == CONVERTED)
      needed[place] = TRUE;
    else if (!is_direct_scan (lowering, root))
      needed[pfx_outline_place (outline,
          without_store_clamp (outline, root, layout->channels[i / 4].depth))] =
          TRUE;
  }
  for (guint i = outline->order->len; i-- > 0;) {
    const PfxNode *node = outline->order->pdata[i];

    if (!needed[i])
      ways[i] = UNNEEDED;
    if (ways[i] == FIXED && !pfx_outline_is_leaf (outline, node))
      for (guint j = 0; j < pfx_ops[node->op].arity; j++)
        needed[pfx_outline_place (outline, node->args[j])] = TRUE;
  }
}

/* The sample goes to the top of the lane, which leaves the most bits below it.
 */
static PfxFixed
scan_number (Fixer *f, const PfxNode *scan)
{
  PfxCode *code = f->lowering.code;
  guint depth = pfx_channel_read_by (&f->lowering, scan)->depth, shift;
  gint value = pfx_lower_scan (&f->lowering, scan, 2, &shift);
  guint free_bits = 16 - depth, top = ((1u << depth) - 1) << free_bits;

  if (pfx_code_at (code, value)->size == 1)
    value = pfx_emit (code, PFX_MERGEB, pfx_emit_constant (code, 1, 0), value);
  else if (shift == 0)
    value = pfx_emit_shift (code, PFX_SHLW, value, free_bits);
  else
    value = pfx_emit (code, PFX_ANDW, value, pfx_emit_constant (code, 2, top));
  return pfx_fixed_lanes (
      value, top, (PfxScale){ 0, ldexp (1, -(gint) free_bits) }, 0);
}

static PfxFixed
quantised (gint value, PfxRange range)
{
  PfxScale scale = pfx_scale_of (range);

  return pfx_fixed_lanes (value, G_MAXUINT16, scale, 0.6 * fabs (scale.unit));
}

/* max (a, b) is b + max (a - b, 0). */
static PfxFixed
bound (Fixer *f, PfxFixed *a, const PfxFixed *b, gboolean upper)
{
  if (b->n_terms == 0 && b->error == 0)
    return pfx_fixed_clamp (&f->unit, a, upper ? -INFINITY : b->offset,
        upper ? b->offset : INFINITY);

  PfxFixed difference = *b;
  pfx_fixed_scale (&difference, -1);
  pfx_fixed_add (&f->unit, &difference, *a);
  PfxFixed result = pfx_fixed_clamp (
      &f->unit, &difference, upper ? -INFINITY : 0, upper ? 0 : INFINITY);
  pfx_fixed_add (&f->unit, &result, *b);
  return result;
}

static PfxFixed
operate (Fixer *f, const PfxNode *node)
{
  PfxFixed *a = number_of (f, node->args[0]);
  PfxFixed *b = node->args[1] ? number_of (f, node->args[1]) : a;
  PfxFixed result = *a, other = *b;

  switch (node->op) {
    case PFX_OP_SUB:
      pfx_fixed_scale (&other, -1);
      G_GNUC_FALLTHROUGH;
    case PFX_OP_ADD:
      pfx_fixed_add (&f->unit, &result, other);
      return result;
    case PFX_OP_ABS:
      pfx_fixed_sum (&f->unit, a);
      other = *a;
      pfx_fixed_scale (&other, -1);
      return bound (f, a, &other, FALSE);
    case PFX_OP_MIN:
    case PFX_OP_MAX:
      pfx_fixed_sum (&f->unit, b);
      return bound (f, a, b, node->op == PFX_OP_MIN);
    default:
      return pfx_fixed_multiply (&f->unit, a, b);
  }
}

static gboolean
is_usable (PfxRange range)
{
  return !range.maybe_nan && range.lo > -1e9 && range.hi < 1e9;
}

static gboolean
lower_node (Fixer *f, guint place, Way way)
{
  PfxLowering *lowering = &f->lowering;
  const PfxNode *node = lowering->outline->order->pdata[place];
  PfxRange range = lowering->ranges[node->id];
  PfxFixed *number = &f->numbers[place];
  guint uses = lowering->outline->uses[place];

  if (!is_usable (range))
    return FALSE;
  lowering->code->narrow = way == FIXED;
  if (pfx_is_settled (node))
    *number = pfx_fixed_constant (range.lo);
  else if (way == CONVERTED)
    *number = quantised (pfx_quantised_float_of (lowering, node), range);
  else if (is_direct_scan (lowering, node))
    *number = scan_number (f, node);
  else if (pfx_outline_is_leaf (lowering->outline, node))
    *number = quantised (pfx_lower_import (lowering, node, 2), range);
  else
    *number = operate (f, node);

  number->lo = range.lo;
  number->hi = range.hi;
  if (uses > 1) {
    pfx_fixed_sum (&f->unit, number);
    number->terms[0].sharing = uses;
  }
  return isfinite (number->error);
}

static gint
pack_sample (Fixer *f, const PfxField *field)
{
  PfxLowering *lowering = &f->lowering;
  PfxCode *code = lowering->code;
  const PfxChannel *channel = field->channel;
  const PfxNode *node = field->node;
  PfxFixed number;

  if (is_direct_scan (lowering, node) &&
      pfx_channel_read_by (lowering, node)->size <= 2) {
    if (channel->size == 1 && pfx_channel_read_by (lowering, node)->size == 1) {
      guint shift;
      gint word = pfx_lower_scan (lowering, node, 2, &shift);

      return pfx_code_at (code, word)->size == 1
          ? word
          : pfx_emit (code, shift ? PFX_HIGHB : PFX_LOWB, word, PFX_NONE);
    }
    number = scan_number (f, node);
  } else {
    if (f->ways[pfx_outline_place (lowering->outline, node)] != CONVERTED)
      node = without_store_clamp (lowering->outline, node, channel->depth);
    number = *number_of (f, node);
  }

  gint value = pfx_fixed_round (&f->unit, number, channel->depth);
  return pfx_emit_shift (code, PFX_SHLW, value, channel->shift);
}

static gint
pack_word (gpointer data, const PfxField *fields, guint n_fields, gint size)
{
  Fixer *f = data;
  gint low = pack_sample (f, &fields[0]);

  if (n_fields == 1)
    return low;
  return pfx_emit (
      f->lowering.code, PFX_MERGEB, low, pack_sample (f, &fields[1]));
}

static PfxCode *
attempt (const PfxOutline *outline, gboolean careful)
{
  guint size = outline->order->len;
  g_autofree PfxFixed *numbers = g_new (PfxFixed, size);
  g_autofree guint8 *ways = g_malloc (size), *marks = g_malloc (size);
  Fixer f = { .numbers = numbers, .ways = ways };
  gboolean sound = TRUE;

  pfx_lowering_init (&f.lowering, outline);
  f.unit = (PfxFixedUnit){ f.lowering.code, careful };
  find_ways (&f.lowering, ways);
  for (guint i = 0; i < size; i++)
    marks[i] = ways[i] == CONVERTED;
  pfx_lower_floats (&f.lowering, marks);

  for (guint i = 0; i < size && sound; i++)
    sound = ways[i] == UNNEEDED || lower_node (&f, i, ways[i]);
  f.lowering.code->narrow = TRUE;
  if (sound)
    pfx_lower_stores (&f.lowering, 2, pack_word, &f);

  PfxCode *code = sound ? g_steal_pointer (&f.lowering.code) : NULL;
  pfx_lowering_clear (&f.lowering);
  return code;
}

gboolean
pfx_may_lower_to_fixed (const PfxOutline *outline)
{
  const PfxTask *task = &outline->task;
  guint depth =
      pfx_plan_image (task->plan, task->stage->image)->layout.channels[0].depth;

  return task->block && depth > 0 && depth <= MAX_DEPTH &&
      outline->order->len <= MAX_NODES;
}

PfxCode *
pfx_lower_to_fixed (const PfxOutline *outline, guint to_beat)
{
  for (gboolean careful = FALSE; careful <= TRUE; careful++) {
    g_autoptr (PfxCode) code = attempt (outline, careful);

    if (!code || pfx_code_cost (code) >= to_beat)
      break;
    if (code->error <= MAX_ERROR)
      return g_steal_pointer (&code);
  }
  return NULL;
}
