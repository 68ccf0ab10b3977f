/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each instruction as a loop in C: the portable executor, and all that ORC has
 * no opcode for. */

#include "cpu/instructions.h"
#include "cpu/functions.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_LOOP(name, orc, Result, Operand, arity, value) \
  PFX_VECTORISED static void loop_##name (void *restrict result, \
      const void *restrict first, const void *restrict second, guint32 scalar, \
      gint n) \
  { \
    Result *out = result; \
    const Operand *as = first, *bs = second; \
    Operand b; \
\
    memcpy (&b, &scalar, sizeof b); \
    if (arity == 1 || !bs) { \
      for (gint i = 0; i < n; i++) { \
        Operand a = as[i]; \
        out[i] = (Result) (value); \
      } \
    } else { \
      for (gint i = 0; i < n; i++) { \
        Operand a = as[i]; \
        b = bs[i]; \
        out[i] = (Result) (value); \
      } \
    } \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

PFX_ARITHMETIC (DEFINE_LOOP)

const PfxArithmetic pfx_arithmetic[PFX_N_ARITHMETIC] = {
#define ROW(name, orc, Result, Operand, arity, value) \
  { #name, orc, sizeof (Result), sizeof (Operand), arity, loop_##name },
  PFX_ARITHMETIC (ROW)
#undef ROW
};

/* Gives the vectoriser constants for the shapes that pixel formats have. */
#define WITH_SHAPE(size, count, call) \
  do { \
    switch ((size) * 8 + (count)) { \
      case 1 * 8 + 3: \
        call (1, 3); \
        break; \
      case 2 * 8 + 2: \
        call (2, 2); \
        break; \
      case 2 * 8 + 3: \
        call (2, 3); \
        break; \
      case 2 * 8 + 4: \
        call (2, 4); \
        break; \
      case 4 * 8 + 2: \
        call (4, 2); \
        break; \
      case 4 * 8 + 4: \
        call (4, 4); \
        break; \
      default: \
        call (size, count); \
    } \
  } while (0)

PFX_INLINE void
splat (guint8 *restrict result, guint32 value, gsize size, gint n)
{
  for (gint i = 0; i < n; i++)
    memcpy (result + i * size, &value, size);
}

PFX_VECTORISED void
pfx_splat (void *result, guint32 value, gint size, gint n)
{
  if (size == 4)
    splat (result, value, 4, n);
  else if (size == 2)
    splat (result, value, 2, n);
  else
    splat (result, value, 1, n);
}

PFX_INLINE void
pick (guint8 *restrict result, const guint8 *restrict first, gsize size,
    gsize count, gint n)
{
  for (gint i = 0; i < n; i++) {
    if (size == 4)
      memcpy (result + i * size, first + i * size * count, 4);
    else if (size == 2)
      memcpy (result + i * size, first + i * size * count, 2);
    else
      result[i] = first[i * count];
  }
}

PFX_VECTORISED void
pfx_pick (void *result, const guint8 *first, gint size, gint pitch, gint n)
{
#define PICK(size, count) pick (result, first, size, count, n)
  if (pitch / size < 8)
    WITH_SHAPE (size, pitch / size, PICK);
  else
    PICK (size, pitch / size);
}

PFX_INLINE void
weave (guint8 *restrict result, const guint8 *restrict a,
    const guint8 *restrict b, const guint8 *restrict c,
    const guint8 *restrict d, gsize size, gsize count, gint n)
{
  for (gint i = 0; i < n; i++) {
    guint8 *lane = result + i * size * count;

    memcpy (lane, a + i * size, size);
    memcpy (lane + size, b + i * size, size);
    if (count > 2)
      memcpy (lane + 2 * size, c + i * size, size);
    if (count > 3)
      memcpy (lane + 3 * size, d + i * size, size);
  }
}

PFX_VECTORISED void
pfx_weave (
    guint8 *result, void *const *strands, gint n_strands, gint size, gint n)
{
#define WEAVE(size, count) \
  weave (result, strands[0], strands[1], strands[2], strands[3], size, count, n)
  WITH_SHAPE (size, n_strands, WEAVE);
}

PFX_VECTORISED void
pfx_quantise (guint16 *restrict result, const float *restrict values,
    float zero, float gain, gint n)
{
  for (gint i = 0; i < n; i++)
    result[i] = pfx_nearest_code ((values[i] - zero) * gain);
}

PFX_VECTORISED void
pfx_widen (float *restrict result, const void *restrict words, gint size,
    guint shift, guint depth, gint n)
{
  guint32 mask = (1u << depth) - 1;

  for (gint i = 0; size == 1 && i < n; i++)
    result[i] = ((const guint8 *) words)[i];
  for (gint i = 0; size == 2 && i < n; i++) {
    guint16 word;

    memcpy (&word, (const guint16 *) words + i, sizeof word);
    result[i] = (float) (gint32) (word >> shift & mask);
  }
  for (gint i = 0; size == 4 && i < n; i++) {
    guint32 word;

    memcpy (&word, (const guint32 *) words + i, sizeof word);
    result[i] = (float) (gint32) (word >> shift & mask);
  }
}

PFX_INLINE void
weigh (float *result, const float *const *rows, const float *weights,
    guint n_rows, gint at, gint n_vectors)
{
  PfxFloats sums[8] = {};

  for (guint k = 0; k < n_rows; k++) {
#pragma GCC unroll 8
    for (gint v = 0; v < n_vectors; v++)
      sums[v] += ((const PfxFloats *) (rows[k] + at))[v] * weights[k];
  }
#pragma GCC unroll 8
  for (gint v = 0; v < n_vectors; v++)
    ((PfxFloats *) (result + at))[v] = sums[v];
}

PFX_VECTORISED void
pfx_weigh (float *result, const float *const *rows, const float *weights,
    guint n_rows, gint n)
{
  gint i = 0;

  for (; i + 8 * PFX_LANES <= n; i += 8 * PFX_LANES)
    weigh (result, rows, weights, n_rows, i, 8);
  for (; i + PFX_LANES <= n; i += PFX_LANES)
    weigh (result, rows, weights, n_rows, i, 1);
  /* In a vector too, so that every lane is rounded alike. */
  for (; i < n; i++) {
    PfxFloats sum = {};

    for (guint k = 0; k < n_rows; k++)
      sum += (PfxFloats){ rows[k][i] } * weights[k];
    result[i] = sum[0];
  }
}
