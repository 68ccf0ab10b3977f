/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A straight list of instructions, each of which defines one value. A lane is
 * one block of a stage. Values are indices into the list. */

#pragma once

#include "cpu/instructions.h"
#include "render/plan.h"

constexpr gint PFX_NONE = -1;

typedef struct {
  PfxOpcode op;
  guint8 size; /* bytes of a lane */
  bool narrow; /* belongs with the 16-bit work */
  guint32 imm;
  gint args[4];
} PfxInstruction;

static_assert (sizeof (PfxInstruction) == 24, "padding would not compare");

#define PFX_FOR_OPERANDS(operand, instruction) \
  for (const gint *(operand) = (instruction)->args; \
      (operand) < (instruction)->args + 4 && *(operand) != PFX_NONE; \
      (operand)++)

/* value = zero + unit * code, in 16 bits. */
typedef struct {
  double zero, unit;
} PfxScale;

PfxScale pfx_scale_of (PfxRange range);

/* A uniform as a lane holds it. */
guint32 pfx_number_bits (PfxType type, double value);

/* A node that a slower job computes, into a column of a table. */
typedef struct {
  const PfxNode *node;
  gint size; /* 4 as it is; or as a code, modulo the size */
  PfxScale scale; /* of the code; if zero, that of the node's range */
} PfxHoist;

typedef enum {
  PFX_TABLE_ROWS,
  PFX_TABLE_COLUMNS,
  PFX_TABLE_STATICS,
  PFX_TABLE_OWN /* the one that the code fills */
} PfxTableKind;

constexpr gint PFX_N_TABLES = PFX_TABLE_OWN;

/* A number for every lane of one row. */
typedef struct {
  const PfxNode *node; /* uniform or hoisted by rows; NULL for `bits` */
  gint hoist; /* or PFX_NONE */
  gint size; /* as for a hoist */
  guint32 bits;
} PfxParameter;

typedef enum {
  PFX_ACCESS_PLANE, /* part of a row of an image */
  PFX_ACCESS_TABLE,
  PFX_ACCESS_STRETCHED, /* a row of a channel, resampled and cached */
  PFX_ACCESS_PICKED, /* every so many words of a row, cached for their
                        neighbours */
  PFX_ACCESS_IMAGE /* all of it, for a gather */
} PfxAccessKind;

constexpr gint PFX_MAX_SLIDE = 32;

/* Where a load or store finds its lanes. All ints, so that it compares. */
typedef struct {
  gint kind;
  gint image, plane, repeats;
  gint size, pitch; /* bytes of a lane, and from one lane to the next */
  gint byte; /* of lane 0 in its row */
  gint x_parameter, x_step; /* moves `byte` by a number of samples */
  gint y_parameter, y_stride, y_offset; /* the row: one or the other */
  gint code_size, shift,
      depth; /* of the codes, if a picked row makes floats of them */
  gint slide; /* lanes into a picked row */
  gint table, hoist; /* also the positions of a stretched row */
  gint channel; /* the id of a stretched CHANNEL; or the PfxOp of a gather */
} PfxAccess;

PfxAccess pfx_table_access (PfxTableKind table, gint hoist, gint size);

constexpr gint PFX_MAX_FACTORS = 3;

/* A row of floats, times some parameters. A FILTER's last has no access. */
typedef struct {
  gint access, negative, n_factors;
  gint factors[PFX_MAX_FACTORS];
} PfxTap;

/* A plane that stays as it is in the input. */
typedef struct {
  gint plane, pitch, block_rows;
} PfxCopy;

typedef struct {
  GArray *instructions, *parameters, *accesses, *taps, *copies;
  GArray *hoists[PFX_N_TABLES];
  bool narrow; /* of the instructions that are emitted next */
  bool uses_ranges; /* so other values need other code */
  double error; /* of 16-bit lanes, in output codes; 0 for floats */

  /*< private >*/
  gint *index;
  guint index_size;
} PfxCode;

PfxCode *pfx_code_new (void);
void pfx_code_free (PfxCode *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxCode, pfx_code_free)

static inline const PfxInstruction *
pfx_code_at (const PfxCode *code, gint value)
{
  return &g_array_index (code->instructions, PfxInstruction, value);
}

static inline const PfxAccess *
pfx_code_access (const PfxCode *code, guint index)
{
  return &g_array_index (code->accesses, PfxAccess, index);
}

static inline bool
pfx_is_scalar (const PfxInstruction *instruction)
{
  return instruction->op == PFX_CONSTANT || instruction->op == PFX_PARAMETER;
}

static inline bool
pfx_is_store (const PfxInstruction *instruction)
{
  return instruction->op >= PFX_STORE && instruction->op <= PFX_PACK;
}

/* Its lanes come from access imm. */
static inline bool
pfx_is_load (const PfxInstruction *instruction)
{
  return instruction->op >= PFX_LOAD && instruction->op <= PFX_UNPACK;
}

/* All of these return the existing entry if there is an equal one. */
gint pfx_emit_instruction (PfxCode *code, PfxOpcode op, guint size, guint32 imm,
    const gint *args, guint n_args);
gint pfx_emit (PfxCode *code, PfxOpcode op, gint a, gint b);
gint pfx_emit_constant (PfxCode *code, guint size, guint32 bits);
/* A constant that is not part of the code's shape. */
gint pfx_emit_number (PfxCode *code, guint size, guint32 bits);
gint pfx_emit_shift (PfxCode *code, PfxOpcode op, gint value, guint bits);
gint pfx_emit_load (PfxCode *code, PfxAccess access);
gint pfx_code_add_access (PfxCode *code, PfxAccess access);
gint pfx_code_add_hoist (PfxCode *code, PfxTableKind table, PfxHoist hoist);
gint pfx_code_add_parameter (PfxCode *code, const PfxNode *node, gint size);

/* Equal for all code that one kernel can run. */
GBytes *pfx_code_shape (const PfxCode *code);

/* Roughly, vector operations for eight lanes. */
guint pfx_code_cost (const PfxCode *code);
/* The bytes that one lane moves to and from images and caches. */
guint pfx_code_traffic (const PfxCode *code);
