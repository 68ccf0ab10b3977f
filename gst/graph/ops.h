/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The operations of the graph. */

#pragma once

#include <glib.h>

/* Every number is held in a double: an int as its signed 32-bit value (uint
 * has the same bits and its own operations), a bool as 0 or 1. */
typedef enum {
  PFX_FLOAT,
  PFX_INT,
  PFX_BOOL
} PfxType;

/* The values that a node can take. */
typedef struct {
  double lo, hi;
  bool maybe_nan;
} PfxRange;

/* 1 - white is a hair under zero in floats, and its root must not be NaN. */
#define PFX_ALMOST_ZERO (-1e-5f)

/* Name, arity, result type, value of a, b and c (i and j are a and b as
 * ints, m and n as uints), range rule, and GLSL with $1 to $4 for operands.
 * SELECT has the type of its arms. */
/* clang-format off */
#define PFX_OPS(OP) \
  /* Leaves. */ \
  OP (CONST,   0, FLOAT, 0, given, nullptr) \
  OP (INPUT,   0, FLOAT, 0, given, nullptr) \
  OP (X,       0, FLOAT, 0, given, nullptr) \
  OP (Y,       0, FLOAT, 0, given, nullptr) \
  OP (CHANNEL, 0, FLOAT, 0, given, nullptr) \
  /* Floats. */ \
  OP (ADD,     2, FLOAT, a + b, corners, "$1 + $2") \
  OP (SUB,     2, FLOAT, a - b, corners, "$1 - $2") \
  OP (MUL,     2, FLOAT, a * b, corners, "$1 * $2") \
  OP (DIV,     2, FLOAT, a / b, quotient, "$1 / $2") \
  OP (SQUARE,  1, FLOAT, a * a, even, "$1 * $1") \
  OP (LERP,    3, FLOAT, (1 - c) * a + c * b, corners, "mix ($1, $2, $3)") \
  OP (ABS,     1, FLOAT, fabs (a), even, "abs ($1)") \
  OP (MIN,     2, FLOAT, a < b ? a : b, bound, "min ($1, $2)") \
  OP (MAX,     2, FLOAT, a > b ? a : b, bound, "max ($1, $2)") \
  OP (DENAN,   1, FLOAT, isnan (a) ? 0 : a, denan, "isnan ($1) ? 0.0 : $1") \
  OP (FLOOR,   1, FLOAT, floor (a), corners, "floor ($1)") \
  OP (FRAC,    1, FLOAT, a - floor (a), fraction, "fract ($1)") \
  OP (SQRT,    1, FLOAT, sqrt (a), positive, "sqrt ($1)") \
  OP (EXP2,    1, FLOAT, exp2 (a), corners, "exp2 ($1)") \
  OP (LOG2,    1, FLOAT, log2 (a), positive, "log2 ($1)") \
  OP (POW,     2, FLOAT, a < 0 ? NAN : pow (a, b), positive, "pow ($1, $2)") \
  OP (SIN,     1, FLOAT, sin (a), wave, "sin ($1)") \
  OP (COS,     1, FLOAT, cos (a), wave, "cos ($1)") \
  OP (ATAN2,   2, FLOAT, atan2 (a, b), angle, "atan ($1, $2)") \
  /* Conditions. */ \
  OP (LT,      2, BOOL, a < b, order, "$1 < $2") \
  OP (LE,      2, BOOL, a <= b, order, "$1 <= $2") \
  OP (EQ,      2, BOOL, a == b, equal, "$1 == $2") \
  OP (NUMBER,  1, BOOL, !isnan (a), number, "!isnan ($1)") \
  OP (WITHIN,  3, BOOL, b <= a && a <= c, within, "$2 <= $1 && $1 <= $3") \
  OP (ILT,     2, BOOL, a < b, order, "$1 < $2") \
  OP (ULT,     2, BOOL, m < n, natural, "uint ($1) < uint ($2)") \
  OP (IEQ,     2, BOOL, a == b, equal, "$1 == $2") \
  OP (AND,     2, BOOL, i & j, corners, "$1 && $2") \
  OP (OR,      2, BOOL, i | j, corners, "$1 || $2") \
  OP (NOT,     1, BOOL, !i, corners, "!$1") \
  OP (SELECT,  3, FLOAT, i ? b : c, choice, "$1 ? $2 : $3") \
  /* Integers wrap; division by zero gives 0; shifts use five bits. */ \
  OP (IADD,    2, INT, a + b, corners, "$1 + $2") \
  OP (ISUB,    2, INT, a - b, corners, "$1 - $2") \
  OP (IMUL,    2, INT, (double) m * n < 0x1p53 ? (double) m * n : m * n, \
      natural, "$1 * $2") \
  OP (IDIV,    2, INT, j ? trunc (a / b) : 0, quotient, \
      "$2 == 0 ? 0 : int (uint (abs ($1)) / uint (abs ($2))) * " \
      "(($1 < 0) != ($2 < 0) ? -1 : 1)") \
  OP (UDIV,    2, INT, n ? m / n : 0, share, \
      "$2 == 0 ? 0 : int (uint ($1) / uint ($2))") \
  OP (IAND,    2, INT, m & n, mask, "$1 & $2") \
  OP (IOR,     2, INT, m | n, any, "$1 | $2") \
  OP (IXOR,    2, INT, m ^ n, any, "$1 ^ $2") \
  OP (SHL,     2, INT, m << (n & 31), any, "$1 << ($2 & 31)") \
  OP (SHR,     2, INT, i >> (n & 31), shift, "$1 >> ($2 & 31)") \
  OP (USHR,    2, INT, m >> (n & 31), logical_shift, \
      "int (uint ($1) >> ($2 & 31))") \
  /* Conversions. FTOI truncates and saturates, with 0 for NaN. */ \
  OP (FTOI,    1, INT, isnan (a) ? 0 : trunc (CLAMP (a, -0x1p31, 0x7fffff80)), \
      saturating, \
      "isnan ($1) ? 0 : int (clamp ($1, -2147483648.0, 2147483520.0))") \
  OP (ITOF,    1, FLOAT, a, corners, "float ($1)") \
  OP (UTOF,    1, FLOAT, m, natural, "float (uint ($1))") \
  OP (AS_INT,  1, INT, (gint32) pfx_float_bits ((float) a), any, \
      "floatBitsToInt ($1)") \
  OP (AS_FLOAT, 1, FLOAT, pfx_bits_float (m), any, "intBitsToFloat ($1)") \
  /* Reads of a CHANNEL; see render/plan.h. Only the planner makes these. */ \
  OP (TEXTURE, 4, FLOAT, 0, first, "texture ($1, $2, $3, $4)") \
  OP (SCAN,    4, FLOAT, 0, first, "scan ($1, $2, $3, $4)") \
  OP (STRETCH, 3, FLOAT, 0, first, "stretch ($1, $2, $3)") \
  OP (FETCH,   3, FLOAT, 0, first, "fetch ($1, $2, $3)") \
  OP (SAMPLE,  3, FLOAT, 0, first, "sample ($1, $2, $3)") \
  OP (LOOKUP,  4, FLOAT, 0, first, "lookup ($1, $2, $3, $4)")
/* clang-format on */

typedef enum {
#define PFX_OP_ENUM(name, ...) PFX_OP_##name,
  PFX_OPS (PFX_OP_ENUM)
#undef PFX_OP_ENUM
  PFX_N_OPS
} PfxOp;

constexpr gint PFX_MAX_ARITY = 4;

typedef struct {
  const char *name;
  guint arity;
  PfxType type;
  const char *glsl;
} PfxOpInfo;

extern const PfxOpInfo pfx_ops[PFX_N_OPS];

double pfx_op_value (PfxOp op, const double args[PFX_MAX_ARITY]);
PfxRange pfx_op_range (PfxOp op, const PfxRange args[PFX_MAX_ARITY]);

static inline bool
pfx_op_reads_image (PfxOp op)
{
  return op >= PFX_OP_TEXTURE;
}

PfxRange pfx_range_point (double value);
PfxRange pfx_range_hull (PfxRange a, PfxRange b);
