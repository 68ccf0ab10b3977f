/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Graph nodes in 32-bit lanes, which can do anything. */

#include "cpu/lowering.h"
#include "cpu/vector.h"

#include <math.h>

constexpr guint SIGN_BIT = 0x80000000u;

/* The operations that are one instruction, plus one. */
static const guint8 direct[PFX_N_OPS] = {
#define AS(op, opcode) [PFX_OP_##op] = (PFX_##opcode + 1)
  AS (ADD, ADDF), AS (SUB, SUBF), AS (MUL, MULF), AS (DIV, DIVF),
  AS (MIN, MINF), AS (MAX, MAXF), AS (FLOOR, FLOORF), AS (FRAC, FRACF),
  AS (SQRT, SQRTF), AS (EXP2, EXP2F), AS (LOG2, LOG2F), AS (SIN, SINF),
  AS (COS, COSF), AS (ATAN2, ATAN2F), AS (LT, LTF), AS (LE, LEF), AS (EQ, EQF),
  AS (IEQ, EQL), AS (AND, ANDL), AS (OR, ORL), AS (IADD, ADDL), AS (ISUB, SUBL),
  AS (IMUL, MULL), AS (IDIV, DIVSL), AS (UDIV, DIVUL), AS (IAND, ANDL),
  AS (IOR, ORL), AS (IXOR, XORL), AS (SHL, SHLL), AS (SHR, SHRSL),
  AS (USHR, SHRUL), AS (FTOI, FTOI), AS (ITOF, ITOF)
#undef AS
};

static gint
with_constant (PfxCode *code, PfxOpcode op, gint value, guint32 bits)
{
  return pfx_emit (code, op, value, pfx_emit_constant (code, 4, bits));
}

/* An integer sample, as an integer. */
static gint
scan_code (PfxLowering *lowering, const PfxNode *scan)
{
  PfxCode *code = lowering->code;
  guint depth = pfx_channel_read_by (lowering, scan)->depth, shift;
  gint value = pfx_lower_scan (lowering, scan, 4, &shift);
  guint size = pfx_code_at (code, value)->size;

  if (size == 1)
    value = pfx_emit (code, PFX_BTOW, value, PFX_NONE);
  if (size <= 2)
    value = pfx_emit (code, PFX_WTOL, value, PFX_NONE);
  value = pfx_emit_shift (code, PFX_SHRUL, value, shift);
  if (shift + depth < 8 * size)
    value = with_constant (code, PFX_ANDL, value, (1u << depth) - 1);
  return value;
}

static bool
is_code_scan (const PfxLowering *lowering, const PfxNode *node)
{
  return node->op == PFX_OP_SCAN &&
      !pfx_outline_imports (lowering->outline, node) &&
      pfx_channel_read_by (lowering, node)->size != sizeof (float);
}

gint
pfx_float_of (PfxLowering *lowering, const PfxNode *node)
{
  gint *value = &lowering->floats[pfx_outline_place (lowering->outline, node)];
  guint shift;

  if (*value != PFX_NONE)
    return *value;
  if (is_code_scan (lowering, node) &&
      pfx_scan_has_float_row (lowering->outline, node))
    *value =
        pfx_emit_load (lowering->code, pfx_float_row_access (lowering, node));
  else if (is_code_scan (lowering, node) &&
      pfx_is_in_wide_pixel (pfx_channel_read_by (lowering, node)) &&
      PFX_SCAN_STRIDE (node) == 1)
    *value = pfx_lower_wide_scan (lowering, node);
  else if (is_code_scan (lowering, node))
    *value = pfx_emit (
        lowering->code, PFX_ITOF, scan_code (lowering, node), PFX_NONE);
  else if (node->op == PFX_OP_SCAN &&
      !pfx_outline_imports (lowering->outline, node))
    *value = pfx_lower_scan (lowering, node, 4, &shift);
  else
    *value = pfx_lower_import (lowering, node, 4);
  return *value;
}

static bool
is_zero (const PfxNode *node)
{
  return node->op == PFX_OP_CONST && node->range.lo == 0;
}

/* The condition of a row without which all its lanes read one place, or NULL.
 */
static const PfxNode *
spread_condition (const PfxLowering *lowering, const PfxNode *read)
{
  const PfxNode *x = read->args[1], *y = read->args[2];

  if (read->op != PFX_OP_SAMPLE || x->op != PFX_OP_SELECT ||
      y->op != PFX_OP_SELECT || x->args[0] != y->args[0] ||
      !is_zero (x->args[2]) || !is_zero (y->args[2]) ||
      lowering->outline->task.rate == PFX_RATE_ROW)
    return nullptr;
  return pfx_rate (x->args[0]) == PFX_RATE_ROW ? x->args[0] : nullptr;
}

static gint
lower_gather (PfxLowering *lowering, const PfxNode *read)
{
  PfxCode *code = lowering->code;
  guint mask =
      GPOINTER_TO_UINT (g_hash_table_lookup (lowering->outline->gathers, read));
  guint n_args = pfx_ops[read->op].arity - 1;
  PfxAccess access = { PFX_ACCESS_IMAGE, (gint) read->args[0]->index / 4,
    .repeats = (read->index & PFX_READ_REPEATS) != 0, .x_parameter = PFX_NONE,
    .y_parameter = PFX_NONE, .channel = read->op };
  gint at[3], parts[4];

  for (guint i = 0; i < n_args; i++)
    at[i] = pfx_float_of (lowering, read->args[i + 1]);
  if (spread_condition (lowering, read))
    at[n_args++] =
        pfx_lower_import (lowering, spread_condition (lowering, read), 4);

  gint gather = pfx_emit_instruction (
      code, PFX_GATHER, 4, pfx_code_add_access (code, access), at, n_args);
  for (guint c = 0; c < 4; c++)
    parts[c] = mask >> c & 1
        ? pfx_emit_instruction (code, PFX_PART, 4, c, &gather, 1)
        : PFX_NONE;
  return parts[read->args[0]->index % 4];
}

/* Whatever the values. */
static bool
never_negative (const PfxNode *node)
{
  return !(node->deps & PFX_ON_VALUES) && node->range.lo >= 0 &&
      !node->range.maybe_nan;
}

static gint
lower_select (PfxLowering *lowering, const PfxNode *node)
{
  PfxCode *code = lowering->code;
  gint mask = pfx_float_of (lowering, node->args[0]);
  gint a = pfx_float_of (lowering, node->args[1]);
  gint b = pfx_float_of (lowering, node->args[2]);

  if (is_zero (node->args[2]))
    return pfx_emit (code, PFX_ANDL, mask, a);
  gint difference =
      is_zero (node->args[1]) ? b : pfx_emit (code, PFX_XORL, a, b);
  return pfx_emit (
      code, PFX_XORL, pfx_emit (code, PFX_ANDL, difference, mask), b);
}

static gint
lower_operation (PfxLowering *lowering, const PfxNode *node)
{
  PfxCode *code = lowering->code;

  if (node->op == PFX_OP_X || node->op == PFX_OP_Y)
    return pfx_emit_instruction (code, PFX_COUNT, 4, 0, nullptr, 0);
  if (pfx_op_reads_image (node->op))
    return lower_gather (lowering, node);
  if (node->op == PFX_OP_SELECT)
    return lower_select (lowering, node);

  gint a = pfx_float_of (lowering, node->args[0]);
  gint b = node->args[1] ? pfx_float_of (lowering, node->args[1]) : PFX_NONE;
  /* ORC does not take a shift's count modulo 32. */
  if (node->op >= PFX_OP_SHL && node->op <= PFX_OP_USHR &&
      node->args[1]->op == PFX_OP_CONST)
    return pfx_emit_shift (
        code, direct[node->op] - 1, a, pfx_code_at (code, b)->imm % 32);

  switch (node->op) {
    case PFX_OP_SQUARE:
      return pfx_emit (code, PFX_MULF, a, a);
    case PFX_OP_MIN:
    case PFX_OP_MAX:
      /* Floats order as integers do unless both are negative, and ORC's integer
       * rules are the shorter. */
      if (never_negative (node->args[1]) && !node->args[0]->range.maybe_nan)
        return pfx_emit (
            code, node->op == PFX_OP_MIN ? PFX_MINSL : PFX_MAXSL, a, b);
      return pfx_emit (code, direct[node->op] - 1, a, b);
    case PFX_OP_POW:
      return pfx_emit (
          code, PFX_EXP2F, pfx_emit (code, PFX_LOGMULF, a, b), PFX_NONE);
    case PFX_OP_ABS:
      return with_constant (code, PFX_ANDL, a, ~SIGN_BIT);
    case PFX_OP_NUMBER:
      return pfx_emit (code, PFX_EQF, a, a);
    case PFX_OP_DENAN:
      return pfx_emit (code, PFX_ANDL, pfx_emit (code, PFX_EQF, a, a), a);
    case PFX_OP_NOT:
      return with_constant (code, PFX_XORL, a, G_MAXUINT32);
    case PFX_OP_ILT:
      return pfx_emit (code, PFX_GTL, b, a);
    case PFX_OP_ULT:
      return pfx_emit (code, PFX_GTL,
          with_constant (code, PFX_XORL, b, SIGN_BIT),
          with_constant (code, PFX_XORL, a, SIGN_BIT));
    case PFX_OP_UTOF:
      return pfx_emit (code,
          never_negative (node->args[0]) ? PFX_ITOF : PFX_UTOF, a, PFX_NONE);
    case PFX_OP_AS_INT:
    case PFX_OP_AS_FLOAT:
      return a;
    default:
      g_assert (direct[node->op]);
      return pfx_emit (code, direct[node->op] - 1, a, b);
  }
}

static void
mark_operands (const PfxOutline *outline, const PfxNode *node,
    const GArray *summands, bool *marks)
{
  for (guint i = 0; i < (summands ? summands->len : pfx_ops[node->op].arity);
      i++)
    marks[pfx_outline_place (outline,
        summands ? g_array_index (summands, PfxSummand, i).node
                 : node->args[i])] = true;
}

void
pfx_lower_floats (PfxLowering *lowering, bool *marks)
{
  const PfxOutline *outline = lowering->outline;
  g_autofree GArray **filters = g_new0 (GArray *, outline->order->len);

  for (guint i = outline->order->len; i-- > 0;) {
    const PfxNode *node = outline->order->pdata[i];

    marks[i] = marks[i] && !pfx_outline_is_leaf (outline, node);
    if (!marks[i])
      continue;
    filters[i] = pfx_find_filter (outline, node);
    mark_operands (outline, node, filters[i], marks);
  }
  for (guint i = 0; i < outline->order->len; i++) {
    g_autoptr (GArray) summands = filters[i];

    if (marks[i])
      lowering->floats[i] = summands
          ? pfx_lower_filter (lowering, summands)
          : lower_operation (lowering, outline->order->pdata[i]);
  }
}

static gint
number (PfxCode *code, double value)
{
  return pfx_emit_number (code, 4, pfx_float_bits ((float) value));
}

gint
pfx_hoisted_float_of (PfxLowering *lowering, PfxHoist hoist)
{
  PfxCode *code = lowering->code;
  gint value = pfx_float_of (lowering, hoist.node);

  if (hoist.size == 4)
    return value;
  if (hoist.scale.unit == 0) {
    hoist.scale = pfx_scale_of (lowering->ranges[hoist.node->id]);
    code->uses_ranges = true;
  }
  if (hoist.scale.zero != 0)
    value = pfx_emit (code, PFX_SUBF, value, number (code, hoist.scale.zero));
  value = pfx_emit (code, PFX_MULF, value, number (code, 1 / hoist.scale.unit));
  value = with_constant (code, PFX_ADDF, value, pfx_float_bits (PFX_ROUNDER));
  value = pfx_emit (code, PFX_LOWW, value, PFX_NONE);
  return hoist.size == 2 ? value : pfx_emit (code, PFX_LOWB, value, PFX_NONE);
}

/* A filter takes in its operands. */
static bool
is_lowered (const PfxLowering *lowering, const PfxNode *node)
{
  return lowering->floats[pfx_outline_place (lowering->outline, node)] !=
      PFX_NONE;
}

/* The node's nearest integer, under the bits of PFX_ROUNDER. A clamp to whole
 * numbers is done afterwards, so that a whole offset before it can join the
 * rounding. */
static gint
rounded (PfxLowering *lowering, const PfxNode *node)
{
  PfxCode *code = lowering->code;
  const PfxNode *operand = node->args[1];
  bool is_whole = (node->op == PFX_OP_ADD || node->op == PFX_OP_MIN ||
                      node->op == PFX_OP_MAX) &&
      !pfx_outline_is_leaf (lowering->outline, node) &&
      is_lowered (lowering, node->args[0]) && operand->op == PFX_OP_CONST &&
      fabs (operand->range.lo - round (operand->range.lo)) < 1e-6 &&
      fabs (operand->range.lo) <= G_MAXUINT16;
  guint32 rounder = pfx_float_bits (
      PFX_ROUNDER + (is_whole ? (float) round (operand->range.lo) : 0));

  if (!is_whole || node->op == PFX_OP_ADD)
    return with_constant (code, PFX_ADDF,
        pfx_float_of (lowering, is_whole ? node->args[0] : node), rounder);
  return with_constant (code, node->op == PFX_OP_MIN ? PFX_MINSL : PFX_MAXSL,
      rounded (lowering, node->args[0]), rounder);
}

/* Rounding leaves known bits above each code; they are taken off together. */
static gint
pack_word (gpointer data, const PfxField *fields, guint n_fields, gint size)
{
  PfxLowering *lowering = data;
  PfxCode *code = lowering->code;
  gint word = PFX_NONE;
  guint32 excess = 0;

  if (fields[0].channel->size == sizeof (float))
    return pfx_float_of (lowering, fields[0].node);

  for (guint i = 0; i < n_fields; i++) {
    guint shift = 8 * fields[i].byte + fields[i].channel->shift;
    gint field;

    if (is_code_scan (lowering, fields[i].node)) {
      field = scan_code (lowering, fields[i].node);
    } else {
      field = rounded (lowering, fields[i].node);
      excess += pfx_float_bits (PFX_ROUNDER) << shift;
    }
    field = pfx_emit_shift (code, PFX_SHLL, field, shift);
    word = i == 0 ? field : pfx_emit (code, PFX_ADDL, word, field);
  }
  if (size == 4)
    return excess ? with_constant (code, PFX_SUBL, word, excess) : word;
  word = pfx_emit (code, PFX_LOWW, word, PFX_NONE);
  return size == 2 ? word : pfx_emit (code, PFX_LOWB, word, PFX_NONE);
}

static gint
leave_as_float (
    gpointer data, const PfxField *fields, guint n_fields, gint size)
{
  PfxLowering *lowering = data;
  const PfxNode *unclamped = pfx_without_store_clamp (
      lowering->outline, fields[0].node, fields[0].channel->depth);

  return pfx_float_of (lowering, unclamped);
}

static void
store_block (PfxLowering *lowering)
{
  const PfxTask *task = &lowering->outline->task;

  if (pfx_is_in_wide_pixel (
          pfx_plan_image (task->plan, task->stage->image)->layout.channels))
    pfx_lower_stores (lowering, 2, leave_as_float, lowering);
  else
    pfx_lower_stores (lowering, 4, pack_word, lowering);
}

static void
store_hoist (PfxLowering *lowering, guint index)
{
  const PfxHoist *hoist = &lowering->outline->task.hoists[index];
  gint value = pfx_hoisted_float_of (lowering, *hoist);
  PfxAccess access =
      pfx_table_access (PFX_TABLE_OWN, (gint) index, hoist->size);

  pfx_emit_instruction (lowering->code, PFX_STORE, hoist->size,
      pfx_code_add_access (lowering->code, access), &value, 1);
}

PfxCode *
pfx_lower_to_float (const PfxOutline *outline)
{
  const PfxTask *task = &outline->task;
  g_auto (PfxLowering) lowering;
  g_autofree bool *marks = g_new0 (bool, outline->order->len);

  pfx_lowering_init (&lowering, outline);
  for (guint i = 0; i < outline->roots->len; i++)
    marks[pfx_outline_place (outline, outline->roots->pdata[i])] = true;
  pfx_lower_floats (&lowering, marks);
  if (task->block)
    store_block (&lowering);
  for (guint i = 0; i < task->n_hoists; i++)
    store_hoist (&lowering, i);
  if (task->gate)
    pfx_emit_instruction (lowering.code, PFX_SPAN, 4, 0,
        (gint[]){ pfx_float_of (&lowering, task->gate) }, 1);
  return g_steal_pointer (&lowering.code);
}
