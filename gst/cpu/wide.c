/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixels of 64 bits. Lanes j and j + 4 travel together, as shuffles within the
 * halves of a vector are cheap. Arrays of floats have room for a whole last
 * vector. */

#include "cpu/instructions.h"
#include "cpu/vector.h"

constexpr gint PIXEL = 8;
constexpr gint VECTOR_BYTES = PFX_LANES * PIXEL;

typedef float Pair
    __attribute__ ((vector_size (2 * PIXEL), aligned (1), may_alias));

PFX_INLINE void
unpack (float *const results[4], const guint8 *pixels, gint at)
{
  const Pair *pairs = (const Pair *) pixels;
  PfxFloats a =
      __builtin_shufflevector (pairs[0], pairs[2], 0, 1, 2, 3, 4, 5, 6, 7);
  PfxFloats b =
      __builtin_shufflevector (pairs[1], pairs[3], 0, 1, 2, 3, 4, 5, 6, 7);
  PfxWords words[2] = { (PfxWords) __builtin_shufflevector (
                            a, b, 0, 2, 8, 10, 4, 6, 12, 14),
    (PfxWords) __builtin_shufflevector (a, b, 1, 3, 9, 11, 5, 7, 13, 15) };

#pragma GCC unroll 4
  for (guint c = 0; c < 4; c++)
    *(PfxFloats *) (results[c] + at) = __builtin_convertvector (
        (PfxInts) (words[c / 2] >> c % 2 * 16 & 0xffff), PfxFloats);
}

PFX_VECTORISED void
pfx_unpack (float *const results[4], const guint8 *pixels, gint n)
{
  float *const own[4] = { results[0], results[1], results[2], results[3] };
  guint8 tail[VECTOR_BYTES] = {};
  gint i = 0;

  for (; i + PFX_LANES <= n; i += PFX_LANES, pixels += VECTOR_BYTES)
    unpack (own, pixels, i);
  if (i < n)
    unpack (own, memcpy (tail, pixels, (gsize) (n - i) * PIXEL), i);
}

PFX_INLINE void
pack (guint8 *pixels, const float *const floats[4], gsize at)
{
  Pair *pairs = (Pair *) pixels;
  guint32 words[2][PFX_LANES];

  for (gsize w = 0; w < 2; w++) {
    /* Unrolled, this would not be vectorised. */
#pragma GCC unroll 1
    for (gsize i = 0; i < PFX_LANES; i++)
      words[w][i] = pfx_nearest_code (floats[2 * w][at + i]) |
          pfx_nearest_code (floats[2 * w + 1][at + i]) << 16;
  }

  PfxFloats low = *(PfxFloats *) words[0], high = *(PfxFloats *) words[1];
  PfxFloats a = __builtin_shufflevector (low, high, 0, 8, 1, 9, 4, 12, 5, 13);
  PfxFloats b = __builtin_shufflevector (low, high, 2, 10, 3, 11, 6, 14, 7, 15);
  pairs[0] = __builtin_shufflevector (a, a, 0, 1, 2, 3);
  pairs[1] = __builtin_shufflevector (b, b, 0, 1, 2, 3);
  pairs[2] = __builtin_shufflevector (a, a, 4, 5, 6, 7);
  pairs[3] = __builtin_shufflevector (b, b, 4, 5, 6, 7);
}

PFX_VECTORISED void
pfx_pack (guint8 *pixels, void *const floats[4], gint n)
{
  const float *const own[4] = { floats[0], floats[1], floats[2], floats[3] };
  guint8 tail[VECTOR_BYTES];
  gint i = 0;

  for (; i + PFX_LANES <= n; i += PFX_LANES, pixels += VECTOR_BYTES) {
    /* In place, the next strip begins by waiting for these. */
    __builtin_prefetch (pixels + (gsize) n * PIXEL, 0, 2);
    pack (pixels, own, i);
  }
  if (i < n) {
    pack (tail, own, i);
    memcpy (pixels, tail, (gsize) (n - i) * PIXEL);
  }
}
