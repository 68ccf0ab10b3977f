/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The instructions that a kernel is made of. Each works on arrays of lanes. */

#pragma once

#include <glib.h>

/* On NEON, ORC 0.4.33 refines an estimate, and misses the last bits. */
#if defined(__arm__) || defined(__aarch64__)
#define PFX_DIVF_OPCODE nullptr
#else
#define PFX_DIVF_OPCODE "divf"
#endif

/* Name, ORC opcode (NULL if it runs only as C), result type, operand type,
 * arity, and the value of a and b. A condition is all ones or all zeros. */
/* clang-format off */
#define PFX_ARITHMETIC(I) \
  I (ADDF,   "addf",   float, float, 2, a + b) \
  I (SUBF,   "subf",   float, float, 2, a - b) \
  I (MULF,   "mulf",   float, float, 2, a * b) \
  I (DIVF,   PFX_DIVF_OPCODE, float, float, 2, a / b) \
  I (MINF,   "minf",   float, float, 2, a < b ? a : b) \
  I (MAXF,   "maxf",   float, float, 2, a > b ? a : b) \
  I (LTF,    "cmpltf", gint32, float, 2, -(a < b)) \
  I (LEF,    "cmplef", gint32, float, 2, -(a <= b)) \
  I (EQF,    "cmpeqf", gint32, float, 2, -(a == b)) \
  I (FLOORF, nullptr,     float, float, 1, floorf (a)) \
  I (FRACF,  nullptr,     float, float, 1, a - floorf (a)) \
  I (SQRTF,  nullptr,     float, float, 1, pfx_sqrtf (a)) \
  I (EXP2F,  nullptr,     float, float, 1, pfx_exp2f (a)) \
  I (LOG2F,  nullptr,     float, float, 1, pfx_log2f (a, -INFINITY)) \
  I (LOGMULF, nullptr,    float, float, 2, pfx_log2f (a, -1e30f) * b) \
  I (SINF,   nullptr,     float, float, 1, pfx_sinf (a, 0)) \
  I (COSF,   nullptr,     float, float, 1, pfx_sinf (a, 0.5f)) \
  I (ATAN2F, nullptr,     float, float, 2, pfx_atan2f (a, b)) \
  I (FTOI,   nullptr,     gint32, float, 1, \
      (gint32) pfx_clampf (isnan (a) ? 0 : a, -0x1p31f, 0x1.fffffep30f)) \
  I (ITOF,   "convlf", float, gint32, 1, (float) a) \
  I (UTOF,   nullptr,     float, guint32, 1, (float) a) \
  I (ADDL,   "addl",   guint32, guint32, 2, a + b) \
  I (SUBL,   "subl",   guint32, guint32, 2, a - b) \
  I (MULL,   "mulll",  guint32, guint32, 2, a * b) \
  I (DIVSL,  nullptr,     guint32, gint32, 2, b ? (gint64) a / b : 0) \
  I (DIVUL,  nullptr,     guint32, guint32, 2, b ? a / b : 0) \
  I (ANDL,   "andl",   guint32, guint32, 2, a & b) \
  I (ORL,    "orl",    guint32, guint32, 2, a | b) \
  I (XORL,   "xorl",   guint32, guint32, 2, a ^ b) \
  I (MINSL,  "minsl",  gint32, gint32, 2, MIN (a, b)) \
  I (MAXSL,  "maxsl",  gint32, gint32, 2, MAX (a, b)) \
  I (GTL,    "cmpgtsl", gint32, gint32, 2, -(a > b)) \
  I (EQL,    "cmpeql", gint32, gint32, 2, -(a == b)) \
  I (ADDW,   "addw",   guint16, guint16, 2, a + b) \
  I (SUBW,   "subw",   guint16, guint16, 2, a - b) \
  I (ADDUSW, "addusw", guint16, guint16, 2, pfx_add_saturated (a, b)) \
  I (SUBUSW, "subusw", guint16, guint16, 2, MAX (a, b) - b) \
  I (AVGUW,  "avguw",  guint16, guint16, 2, (a + b + 1) >> 1) \
  I (MULLW,  "mullw",  guint16, guint16, 2, (guint32) a * b) \
  I (MULHUW, "mulhuw", guint16, guint16, 2, (guint32) a * b >> 16) \
  I (MINUW,  "minuw",  guint16, guint16, 2, MIN (a, b)) \
  I (MINSW,  "minsw",  gint16, gint16, 2, MIN (a, b)) \
  I (MAXSW,  "maxsw",  gint16, gint16, 2, MAX (a, b)) \
  I (ANDW,   "andw",   guint16, guint16, 2, a & b) \
  I (ORW,    "orw",    guint16, guint16, 2, a | b) \
  I (BTOW,   "convubw", guint16, guint8, 1, a) \
  I (WTOL,   "convuwl", guint32, guint16, 1, a) \
  I (LOWW,   "select0lw", guint16, guint32, 1, a) \
  I (LOWB,   "select0wb", guint8, guint16, 1, a) \
  I (HIGHB,  "select1wb", guint8, guint16, 1, a >> 8) \
  I (PACKB,  "convsuswb", guint8, gint16, 1, CLAMP (a, 0, 255)) \
  I (MERGEB, "mergebw", guint16, guint8, 2, a | b << 8) \
  /* ORC shifts only by constants. */ \
  I (SHLL,   "shll",   guint32, guint32, 2, a << (b & 31)) \
  I (SHRSL,  "shrsl",  gint32, gint32, 2, a >> (b & 31)) \
  I (SHRUL,  "shrul",  guint32, guint32, 2, a >> (b & 31)) \
  I (SHLW,   "shlw",   guint16, guint16, 2, a << (b & 15)) \
  I (SHRSW,  "shrsw",  gint16, gint16, 2, a >> (b & 15)) \
  I (SHRUW,  "shruw",  guint16, guint16, 2, a >> (b & 15))
/* clang-format on */

typedef enum : guint16 {
#define PFX_OPCODE(name, ...) PFX_##name,
  PFX_ARITHMETIC (PFX_OPCODE)
#undef PFX_OPCODE
  /* The others are the kernel runner's own. */
  PFX_CONSTANT, /* the same in every lane: imm */
  PFX_PARAMETER, /* the same in every lane: parameter imm */
  PFX_LOAD, /* the lanes of access imm, which lie side by side */
  PFX_PICK, /* the lanes of access imm, which lie apart */
  PFX_UNPACK, /* the four 16-bit codes of access imm, as PARTs in floats */
  PFX_FILTER, /* the weighted sum of the taps from imm on */
  PFX_COUNT, /* each lane's number, as a float */
  /* Reads image access imm; its results are the PARTs after it. A SAMPLE's
   * third operand, if any, is a scalar that is false when all lanes read one
   * place. */
  PFX_GATHER,
  PFX_PART, /* channel imm of a GATHER or an UNPACK */
  PFX_STORE, /* to access imm */
  PFX_WEAVE, /* to access imm, interleaving its operands */
  PFX_PACK, /* to access imm, four floats as saturated 16-bit codes */
  PFX_SPAN /* widens the row's span to the lanes that are set */
} PfxOpcode;

constexpr gint PFX_N_ARITHMETIC = PFX_CONSTANT;

/* With b NULL, the second operand is `scalar` in every lane. */
typedef void (*PfxLoop) (
    void *result, const void *a, const void *b, guint32 scalar, gint n);

typedef struct {
  const char *name, *orc;
  guint8 size, operand_size, arity;
  PfxLoop loop;
} PfxArithmetic;

extern const PfxArithmetic pfx_arithmetic[PFX_N_ARITHMETIC];

static inline bool
pfx_is_shift (PfxOpcode op)
{
  return op >= PFX_SHLL && op <= PFX_SHRUW;
}

void pfx_splat (void *result, guint32 value, gint size, gint n);
void pfx_pick (
    void *result, const guint8 *first, gint size, gint pitch, gint n);
void pfx_weave (
    guint8 *result, void *const *strands, gint n_strands, gint size, gint n);
/* Pixels of 64 bits would halve the lanes of an ORC program. */
void pfx_unpack (float *const results[4], const guint8 *pixels, gint n);
void pfx_pack (guint8 *pixels, void *const floats[4], gint n);
/* The `depth` bits from bit `shift` of each word, as a float. */
void pfx_widen (float *result, const void *words, gint size, guint shift,
    guint depth, gint n);
/* The result may be the first of the rows. */
void pfx_weigh (float *result, const float *const *rows, const float *weights,
    guint n_rows, gint n);
/* Each value as (value - zero) * gain, rounded into 16 bits. */
void pfx_quantise (
    guint16 *result, const float *values, float zero, float gain, gint n);
