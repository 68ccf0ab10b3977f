/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A block in 16-bit lanes, twice as many to a vector as floats. What they
 * cannot do is done in floats and converted. The code follows the current
 * values, and is made again when they change; its shape seldom does. */

#include "cpu/fixed.h"
#include "cpu/lowering.h"

#include <math.h>

/* In output codes. Under 1, a result is at most one code from the rounded
 * truth. */
constexpr double MAX_ERROR = 0.95;
constexpr gint MAX_DEPTH = 10;
/* Longer formulas gather too much error to be worth trying. */
constexpr gint MAX_NODES = 3000;
/* Moving a byte for each lane takes as long as this much code. */
constexpr gint COST_OF_A_BYTE = 4;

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
  double *reaches; /* the span of the widest sum that a node is added into */
} Fixer;

static PfxFixed *
number_of (Fixer *f, const PfxNode *node)
{
  return &f->numbers[pfx_outline_place (f->lowering.outline, node)];
}

static bool
is_direct_scan (const PfxLowering *lowering, const PfxNode *node)
{
  return node->op == PFX_OP_SCAN &&
      !pfx_outline_imports (lowering->outline, node);
}

/* The MAX under a MIN with which it makes one clamp, or NULL. */
static const PfxNode *
clamp_floor (const PfxOutline *outline, const PfxNode *node)
{
  const PfxNode *inner = node->args[0];

  if (node->op != PFX_OP_MIN || !pfx_is_settled (node->args[1]) ||
      inner->op != PFX_OP_MAX || !pfx_is_settled (inner->args[1]) ||
      pfx_outline_is_leaf (outline, inner) ||
      outline->uses[pfx_outline_place (outline, inner)] > 1)
    return nullptr;
  return inner;
}

static Way
find_way (const PfxLowering *lowering, const PfxNode *node, const guint8 *ways)
{
  const PfxOutline *outline = lowering->outline;
  bool any_fixed = false, any_converted = false;

  if (node->type != PFX_FLOAT || node->op == PFX_OP_CHANNEL)
    return CONVERTED;
  if (is_direct_scan (lowering, node))
    return pfx_channel_read_by (lowering, node)->size <= 2 ? FIXED : CONVERTED;
  if (pfx_outline_is_leaf (outline, node))
    return FIXED;

  for (guint i = 0; i < pfx_ops[node->op].arity; i++) {
    bool converted =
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
  g_autofree bool *needed = g_new0 (bool, outline->order->len);

  for (guint i = 0; i < outline->order->len; i++)
    ways[i] = find_way (lowering, outline->order->pdata[i], ways);
  for (guint i = 0; i < PFX_BLOCK_SIZE; i++) {
    const PfxNode *root = PFX_BLOCK_NODES (outline->task.block)[i];

    if (!root)
      continue;
    guint place = pfx_outline_place (outline, root);
    if (ways[place] == CONVERTED)
      needed[place] = true;
    else if (!is_direct_scan (lowering, root))
      needed[pfx_outline_place (outline,
          pfx_without_store_clamp (
              outline, root, layout->channels[i / 4].depth))] = true;
  }
  for (guint i = outline->order->len; i-- > 0;) {
    const PfxNode *node = outline->order->pdata[i];

    if (!needed[i])
      ways[i] = UNNEEDED;
    if (ways[i] != FIXED || pfx_outline_is_leaf (outline, node))
      continue;
    if (clamp_floor (outline, node))
      node = node->args[0];
    for (guint j = 0; j < pfx_ops[node->op].arity; j++)
      needed[pfx_outline_place (outline, node->args[j])] = true;
  }
}

static void
find_reaches (Fixer *f)
{
  const PfxOutline *outline = f->lowering.outline;

  for (guint i = outline->order->len; i-- > 0;) {
    const PfxNode *node = outline->order->pdata[i];
    PfxRange range = f->lowering.ranges[node->id];
    double reach =
        MAX (range.hi - range.lo, outline->uses[i] == 1 ? f->reaches[i] : 0);

    if (f->ways[i] != FIXED ||
        (node->op != PFX_OP_ADD && node->op != PFX_OP_SUB) ||
        pfx_outline_is_leaf (outline, node))
      continue;
    for (guint j = 0; j < 2; j++) {
      double *operand = &f->reaches[pfx_outline_place (outline, node->args[j])];
      *operand = MAX (*operand, reach);
    }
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

/* Whether the node takes only 256 values, evenly spaced over its range. */
static bool
is_scaled_byte (const PfxLowering *lowering, const PfxNode *node)
{
  while ((node->op == PFX_OP_ADD || node->op == PFX_OP_SUB ||
             node->op == PFX_OP_MUL) &&
      (pfx_is_settled (node->args[0]) || pfx_is_settled (node->args[1])))
    node = node->args[pfx_is_settled (node->args[0])];
  return node->op == PFX_OP_SCAN &&
      pfx_channel_read_by (lowering, node)->depth == 8;
}

static PfxFixed
imported (Fixer *f, const PfxNode *node, guint uses)
{
  PfxCode *code = f->lowering.code;
  PfxRange range = f->lowering.ranges[node->id];

  if (!g_hash_table_contains (f->lowering.outline->cached, node))
    return quantised (pfx_lower_import (&f->lowering, node, 2), range);

  gint cache = pfx_code_add_hoist (
      code, PFX_TABLE_STATICS, (PfxHoist){ node, 2, pfx_scale_of (range) });
  double span = range.hi - range.lo;
  if (f->unit.lean && span > 0 && is_scaled_byte (&f->lowering, node))
    return pfx_fixed_lanes (
        pfx_fixed_cache_bytes (&f->unit, cache,
            (PfxScale){ range.lo, span / G_MAXUINT8 }, PFX_NONE),
        G_MAXUINT16, (PfxScale){ range.lo, span / G_MAXUINT16 }, 0);

  PfxFixed number = quantised (pfx_lower_import (&f->lowering, node, 2), range);
  if (uses == 1)
    number.terms[0].cache = cache;
  return number;
}

/* max (a, b) is b + max (a - b, 0). */
static PfxFixed
bound (Fixer *f, PfxFixed *a, PfxFixed *b, bool upper)
{
  pfx_fixed_pin (a);
  pfx_fixed_pin (b);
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
  const PfxNode *lower = clamp_floor (f->lowering.outline, node);

  if (lower) {
    double hi = f->lowering.ranges[node->args[1]->id].lo;

    return pfx_fixed_clamp (&f->unit, number_of (f, lower->args[0]),
        MIN (number_of (f, lower->args[1])->offset, hi), hi);
  }

  PfxFixed *a = number_of (f, node->args[0]);
  PfxFixed *b = node->args[1] ? number_of (f, node->args[1]) : a;
  PfxFixed result = *a, other = *b;

  switch (node->op) {
    case PFX_OP_SUB:
      pfx_fixed_scale (&other, -1);
      [[fallthrough]];
    case PFX_OP_ADD:
      pfx_fixed_add (&f->unit, &result, other);
      return result;
    case PFX_OP_ABS:
      pfx_fixed_sum (&f->unit, a);
      other = *a;
      pfx_fixed_scale (&other, -1);
      return bound (f, a, &other, false);
    case PFX_OP_MIN:
    case PFX_OP_MAX:
      pfx_fixed_sum (&f->unit, b);
      return bound (f, a, b, node->op == PFX_OP_MIN);
    default:
      if (node->op == PFX_OP_SQUARE || node->args[1]->op != PFX_OP_CONST) {
        pfx_fixed_pin (a);
        pfx_fixed_pin (b);
      }
      return pfx_fixed_multiply (&f->unit, a, b);
  }
}

static bool
is_usable (PfxRange range)
{
  return !range.maybe_nan && range.lo > -1e9 && range.hi < 1e9;
}

static bool
lower_node (Fixer *f, guint place, Way way)
{
  PfxLowering *lowering = &f->lowering;
  const PfxNode *node = lowering->outline->order->pdata[place];
  PfxRange range = lowering->ranges[node->id];
  PfxFixed *number = &f->numbers[place];
  guint uses = lowering->outline->uses[place];

  if (!is_usable (range))
    return false;
  lowering->code->narrow = way == FIXED;
  if (pfx_is_settled (node))
    *number = pfx_fixed_constant (range.lo);
  else if (way == CONVERTED)
    *number = quantised (
        pfx_hoisted_float_of (lowering, (PfxHoist){ node, 2 }), range);
  else if (is_direct_scan (lowering, node))
    *number = scan_number (f, node);
  else if (pfx_outline_is_leaf (lowering->outline, node))
    *number = imported (f, node, uses);
  else
    *number = operate (f, node);

  number->lo = range.lo;
  number->hi = range.hi;
  if (uses == 1)
    return isfinite (number->error);

  /* The pixels of a block scale shared chroma alike, and so share that work
   * too. */
  if (pfx_rate (node) != PFX_RATE_CHROMA)
    pfx_fixed_sum (&f->unit, number);
  pfx_fixed_pin (number);
  for (guint i = 0; i < number->n_terms; i++) {
    PfxFixedTerm *term = &number->terms[i];
    bool is_chroma = pfx_rate (node) == PFX_RATE_CHROMA;

    term->sharing = is_chroma ? G_MAXUINT : uses;
    term->reach = is_chroma || term->unit == 0
        ? 0
        : f->reaches[place] / fabs (term->unit);
  }
  return isfinite (number->error);
}

/* A sample in a word, from bit `shift` up; see pfx_fixed_round (). */
typedef struct {
  gint value, shift;
} Sample;

static Sample
lower_sample (Fixer *f, const PfxField *field)
{
  PfxLowering *lowering = &f->lowering;
  const PfxNode *node = field->node;
  bool is_code = is_direct_scan (lowering, node) &&
      pfx_channel_read_by (lowering, node)->size <= 2;
  Sample sample;

  if (is_code && pfx_channel_read_by (lowering, node)->depth == 8 &&
      field->channel->depth == 8) {
    guint shift;

    sample.value = pfx_lower_scan (lowering, node, 2, &shift);
    sample.shift = (gint) shift;
    return sample;
  }
  if (f->ways[pfx_outline_place (lowering->outline, node)] != CONVERTED)
    node = pfx_without_store_clamp (
        lowering->outline, node, field->channel->depth);
  sample.value = pfx_fixed_round (&f->unit,
      is_code ? scan_number (f, node) : *number_of (f, node),
      field->channel->depth, !(node->deps & PFX_ON_VALUES), &sample.shift);
  return sample;
}

static gint
byte_of (PfxCode *code, Sample sample)
{
  if (pfx_code_at (code, sample.value)->size == 1)
    return sample.value;
  return pfx_emit (code,
      sample.shift < 0   ? PFX_PACKB
          : sample.shift ? PFX_HIGHB
                         : PFX_LOWB,
      sample.value, PFX_NONE);
}

/* The sample alone, from bit `shift` up. */
static gint
move_sample (PfxCode *code, Sample sample, guint depth, gint shift)
{
  if (sample.shift > shift)
    return pfx_emit_shift (code, PFX_SHRUW, sample.value, sample.shift - shift);
  if (sample.shift < shift || (shift == 0 && depth > 8))
    return pfx_emit_shift (code, PFX_SHLW, sample.value, shift - sample.shift);
  return pfx_emit (code, PFX_ANDW, sample.value,
      pfx_emit_constant (code, 2, ((1u << depth) - 1) << shift));
}

static gint
pack_word (gpointer data, const PfxField *fields, guint n_fields, gint size)
{
  Fixer *f = data;
  PfxCode *code = f->lowering.code;
  Sample low = lower_sample (f, &fields[0]);

  if (size == 1)
    return byte_of (code, low);
  if (n_fields == 1)
    return move_sample (
        code, low, fields[0].channel->depth, fields[0].channel->shift);

  Sample high = lower_sample (f, &fields[1]);
  if (low.shift < 0 || high.shift < 0 ||
      pfx_code_at (code, low.value)->size == 1 ||
      pfx_code_at (code, high.value)->size == 1) {
    gint first = byte_of (code, low);
    return pfx_emit (code, PFX_MERGEB, first, byte_of (code, high));
  }
  gint first = move_sample (code, low, 8, 0);
  return pfx_emit (code, PFX_ORW, first, move_sample (code, high, 8, 8));
}

static PfxCode *
attempt (const PfxOutline *outline, PfxFixedUnit style)
{
  guint size = outline->order->len;
  g_autofree PfxFixed *numbers = g_new (PfxFixed, size);
  g_autofree guint8 *ways = g_malloc (size);
  g_autofree bool *marks = g_new (bool, size);
  g_autofree double *reaches = g_new0 (double, size);
  Fixer f = { .numbers = numbers, .ways = ways, .reaches = reaches };
  bool sound = true;

  pfx_lowering_init (&f.lowering, outline);
  f.unit = style;
  f.unit.code = f.lowering.code;
  find_ways (&f.lowering, ways);
  find_reaches (&f);
  for (guint i = 0; i < size; i++)
    marks[i] = ways[i] == CONVERTED;
  pfx_lower_floats (&f.lowering, marks);

  for (guint i = 0; i < size && sound; i++)
    sound = ways[i] == UNNEEDED || lower_node (&f, i, ways[i]);
  f.lowering.code->narrow = true;
  if (sound)
    pfx_lower_stores (&f.lowering, 2, pack_word, &f);

  PfxCode *code = sound ? g_steal_pointer (&f.lowering.code) : nullptr;
  pfx_lowering_clear (&f.lowering);
  return code;
}

bool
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
  g_autoptr (PfxCode) code = attempt (outline, (PfxFixedUnit){});

  if (!code || pfx_code_cost (code) >= to_beat)
    return nullptr;

  /* Lean caches would draw the very bands that a dither is there to hide. */
  bool dithered = outline->task.stage->dithered;
  double most = dithered ? MAX_ERROR / 2 : MAX_ERROR;
  bool inexact = !(code->error <= most);
  bool waits_for_memory = !dithered &&
      code->hoists[PFX_TABLE_STATICS]->len > 0 &&
      pfx_code_cost (code) < COST_OF_A_BYTE * pfx_code_traffic (code);
  if (inexact || waits_for_memory) {
    g_autoptr (PfxCode) other = attempt (
        outline, (PfxFixedUnit){ .careful = inexact, .lean = !inexact });

    if (other && other->error <= most && pfx_code_cost (other) < to_beat)
      return g_steal_pointer (&other);
  }
  return inexact ? nullptr : g_steal_pointer (&code);
}
