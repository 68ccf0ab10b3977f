/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/code.h"
#include "cpu/vector.h"

PfxScale
pfx_scale_of (PfxRange range)
{
  /* A code of 0 for a value of 0 makes products cheap. */
  if (range.lo >= -1e-6 * range.hi)
    return (PfxScale){ 0, MAX (range.hi, 1e-20) / G_MAXUINT16 };
  if (range.hi <= -1e-6 * range.lo)
    return (PfxScale){ 0, range.lo / G_MAXUINT16 };
  return (PfxScale){ range.lo, (range.hi - range.lo) / G_MAXUINT16 };
}

guint32
pfx_number_bits (PfxType type, double value)
{
  if (type == PFX_FLOAT)
    return pfx_float_bits ((float) value);
  return (guint32) (gint32) (type == PFX_BOOL ? -value : value);
}

PfxAccess
pfx_table_access (PfxTableKind table, gint hoist, gint size)
{
  return (PfxAccess){ PFX_ACCESS_TABLE, .size = size, .pitch = size,
    .x_parameter = PFX_NONE, .y_parameter = PFX_NONE, .table = table,
    .hoist = hoist };
}

PfxCode *
pfx_code_new (void)
{
  PfxCode *code = g_new0 (PfxCode, 1);

  code->instructions =
      g_array_sized_new (false, false, sizeof (PfxInstruction), 256);
  code->parameters = g_array_new (false, false, sizeof (PfxParameter));
  code->accesses = g_array_new (false, false, sizeof (PfxAccess));
  code->taps = g_array_new (false, false, sizeof (PfxTap));
  code->copies = g_array_new (false, false, sizeof (PfxCopy));
  for (guint i = 0; i < PFX_N_TABLES; i++)
    code->hoists[i] = g_array_new (false, false, sizeof (PfxHoist));
  return code;
}

void
pfx_code_free (PfxCode *code)
{
  g_array_unref (code->instructions);
  g_array_unref (code->parameters);
  g_array_unref (code->accesses);
  g_array_unref (code->taps);
  g_array_unref (code->copies);
  for (guint i = 0; i < PFX_N_TABLES; i++)
    g_array_unref (code->hoists[i]);
  g_free (code->index);
  g_free (code);
}

/* The place in the open-addressed index, which holds values plus one. */
static gint *
index_place (const PfxCode *code, const PfxInstruction *wanted)
{
  guint32 hash = wanted->op + wanted->imm * 61;

  for (guint i = 0; i < G_N_ELEMENTS (wanted->args); i++)
    hash = (hash + wanted->args[i]) * 0x9e3779b1;
  for (hash ^= hash >> 15;; hash++) {
    gint *place = &code->index[hash & (code->index_size - 1)];

    if (*place == 0 ||
        memcmp (pfx_code_at (code, *place - 1), wanted, sizeof *wanted) == 0)
      return place;
  }
}

static void
grow_index (PfxCode *code)
{
  g_free (code->index);
  code->index_size = MAX (512, 4 * code->index_size);
  code->index = g_new0 (gint, code->index_size);
  for (gint value = 0; value < (gint) code->instructions->len; value++)
    *index_place (code, pfx_code_at (code, value)) = value + 1;
}

gint
pfx_emit_instruction (PfxCode *code, PfxOpcode op, guint size, guint32 imm,
    const gint *args, guint n_args)
{
  PfxInstruction instruction = { op, size,
    code->narrow && op < PFX_N_ARITHMETIC, imm };

  for (guint i = 0; i < G_N_ELEMENTS (instruction.args); i++)
    instruction.args[i] = i < n_args ? args[i] : PFX_NONE;
  if (2 * code->instructions->len >= code->index_size)
    grow_index (code);

  gint *place = index_place (code, &instruction);
  if (*place == 0) {
    g_array_append_val (code->instructions, instruction);
    *place = (gint) code->instructions->len;
  }
  return *place - 1;
}

gint
pfx_emit (PfxCode *code, PfxOpcode op, gint a, gint b)
{
  return pfx_emit_instruction (code, op, pfx_arithmetic[op].size, 0,
      (gint[]){ a, b }, pfx_arithmetic[op].arity);
}

gint
pfx_emit_constant (PfxCode *code, guint size, guint32 bits)
{
  return pfx_emit_instruction (code, PFX_CONSTANT, size, bits, nullptr, 0);
}

gint
pfx_emit_shift (PfxCode *code, PfxOpcode op, gint value, guint bits)
{
  if (bits == 0)
    return value;
  return pfx_emit (
      code, op, value, pfx_emit_constant (code, pfx_arithmetic[op].size, bits));
}

/* Equal entries come close together, so the search is short. Missing one that
 * is further back only costs a duplicate. */
constexpr gint LOOK_BACK = 256;
#define FOR_RECENT(i, array) \
  for (gint i = (gint) (array)->len - 1; \
      (i) >= 0 && (i) + LOOK_BACK >= (gint) (array)->len; (i)--)

static gint
add_parameter (PfxCode *code, PfxParameter wanted)
{
  FOR_RECENT (i, code->parameters) {
    const PfxParameter *known =
        &g_array_index (code->parameters, PfxParameter, i);

    if (known->node == wanted.node && known->size == wanted.size &&
        known->bits == wanted.bits)
      return i;
  }
  g_array_append_val (code->parameters, wanted);
  return (gint) code->parameters->len - 1;
}

gint
pfx_emit_number (PfxCode *code, guint size, guint32 bits)
{
  return pfx_emit_instruction (code, PFX_PARAMETER, size,
      add_parameter (
          code, (PfxParameter){ nullptr, PFX_NONE, (gint) size, bits }),
      nullptr, 0);
}

gint
pfx_code_add_parameter (PfxCode *code, const PfxNode *node, gint size)
{
  gint hoist = pfx_is_uniform (node)
      ? PFX_NONE
      : pfx_code_add_hoist (code, PFX_TABLE_ROWS, (PfxHoist){ node, size });

  return add_parameter (code, (PfxParameter){ node, hoist, size });
}

gint
pfx_code_add_hoist (PfxCode *code, PfxTableKind table, PfxHoist hoist)
{
  FOR_RECENT (i, code->hoists[table]) {
    const PfxHoist *known = &g_array_index (code->hoists[table], PfxHoist, i);

    if (known->node == hoist.node && known->size == hoist.size)
      return i;
  }
  g_array_append_val (code->hoists[table], hoist);
  return (gint) code->hoists[table]->len - 1;
}

gint
pfx_code_add_access (PfxCode *code, PfxAccess access)
{
  FOR_RECENT (i, code->accesses) {
    if (memcmp (pfx_code_access (code, i), &access, sizeof access) == 0)
      return i;
  }
  g_array_append_val (code->accesses, access);
  return (gint) code->accesses->len - 1;
}

gint
pfx_emit_load (PfxCode *code, PfxAccess access)
{
  return pfx_emit_instruction (code,
      access.pitch == access.size || access.kind == PFX_ACCESS_PICKED
          ? PFX_LOAD
          : PFX_PICK,
      access.size, pfx_code_add_access (code, access), nullptr, 0);
}

GBytes *
pfx_code_shape (const PfxCode *code)
{
  GByteArray *shape = g_byte_array_new ();

  g_byte_array_append (shape, (const guint8 *) code->instructions->data,
      code->instructions->len * sizeof (PfxInstruction));
  g_byte_array_append (shape, (const guint8 *) code->accesses->data,
      code->accesses->len * sizeof (PfxAccess));
  g_byte_array_append (shape, (const guint8 *) code->taps->data,
      code->taps->len * sizeof (PfxTap));
  return g_byte_array_free_to_bytes (shape);
}

guint
pfx_code_cost (const PfxCode *code)
{
  guint cost = code->copies->len + code->taps->len;

  for (gint value = 0; value < (gint) code->instructions->len; value++) {
    const PfxInstruction *instruction = pfx_code_at (code, value);
    guint weight = instruction->narrow || instruction->size < 4 ? 1 : 2;

    if (instruction->op == PFX_PART &&
        pfx_code_at (code, instruction->args[0])->op == PFX_GATHER)
      cost += 30;
    else if (instruction->op >= PFX_EXP2F && instruction->op <= PFX_ATAN2F)
      cost += 12;
    else if (instruction->op == PFX_LOWW)
      cost += 4; /* it ends a program */
    else if (!pfx_is_scalar (instruction))
      cost += weight;
  }
  return cost;
}

guint
pfx_code_traffic (const PfxCode *code)
{
  guint bytes = 0;

  for (guint i = 0; i < code->accesses->len; i++) {
    const PfxAccess *access = pfx_code_access (code, i);

    if (access->table == PFX_TABLE_OWN)
      bytes += access->pitch;
    else if (access->kind == PFX_ACCESS_PLANE ||
        access->table == PFX_TABLE_STATICS)
      bytes += access->size;
  }
  return bytes;
}
