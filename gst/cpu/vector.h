/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For the loops that are written in C and left to the vectoriser. */

#pragma once

#include "graph/bits.h"

static_assert (G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* ThreadSanitizer is not yet running when the loader picks a clone. */
#if defined(HAVE_X86_CLONES) && !defined(__SANITIZE_THREAD__)
#define PFX_VECTORISED [[gnu::target_clones ("arch=x86-64-v3", "default")]]
#else
#define PFX_VECTORISED
#endif

/* NaN gives `lo`. */
PFX_INLINE float
pfx_clampf (float value, float lo, float hi)
{
  value = value > lo ? value : lo;
  return value < hi ? value : hi;
}

/* The same from 0, in two instructions: such floats order as their bits do. NaN
 * gives either end. */
PFX_INLINE float
pfx_clamp_up_to (float value, float hi)
{
  gint32 bits = (gint32) pfx_float_bits (value),
         top = (gint32) pfx_float_bits (hi);

  bits = MAX (bits, 0);
  return pfx_bits_float (MIN (bits, top));
}

constexpr gint PFX_LANES = 8;
typedef float PfxFloats
    __attribute__ ((vector_size (4 * PFX_LANES), aligned (4), may_alias));
typedef gint32 PfxInts
    __attribute__ ((vector_size (4 * PFX_LANES), aligned (4), may_alias));
typedef guint32 PfxWords
    __attribute__ ((vector_size (4 * PFX_LANES), aligned (4), may_alias));

/* Adding this leaves a float's nearest integer in the low bits of the sum. */
constexpr float PFX_ROUNDER = 12582912.0f;

/* Of 16 bits, saturated. */
PFX_INLINE guint32
pfx_nearest_code (float value)
{
  return pfx_float_bits (pfx_clamp_up_to (value, G_MAXUINT16) + PFX_ROUNDER) &
      0xffff;
}
