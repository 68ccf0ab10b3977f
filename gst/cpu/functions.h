/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Functions without branches or tables, so that loops over them
 * vectorise. Each transcendental is a polynomial through Chebyshev nodes, on a
 * reduced argument. Their speed is that of their longest chain of operations.
 */

#pragma once

#include "cpu/vector.h"
#include "graph/ops.h"

#include <math.h>

/* In this form the compiler keeps to 16-bit lanes. */
PFX_INLINE guint16
pfx_add_saturated (guint16 a, guint16 b)
{
  guint16 room = G_MAXUINT16 - b;

  return MIN (a, room) + b;
}

PFX_INLINE float
pfx_sqrtf (float x)
{
  return sqrtf (x < 0 && x > PFX_ALMOST_ZERO ? 0 : x);
}

/* Infinity and numbers too big to round become `limit`; NaN does too. */
PFX_INLINE float
pfx_limitf (float x, float limit)
{
  gint32 size = (gint32) (pfx_float_bits (x) & G_MAXINT32),
         most = (gint32) pfx_float_bits (limit);

  return pfx_bits_float (
      MIN (size, most) | (pfx_float_bits (x) & ~(guint32) G_MAXINT32));
}

PFX_INLINE float
pfx_keep_nan (float result, float x)
{
  return pfx_bits_float (pfx_float_bits (result) | -(guint32) (isnan (x) != 0));
}

/* Zero below -126.5, and at most 2^127. */
PFX_INLINE float
pfx_exp2f (float x)
{
  float bounded = pfx_limitf (x, 127), rounded = bounded + PFX_ROUNDER;
  float f = bounded - (rounded - PFX_ROUNDER), f2 = f * f;
  float low = 0.693147181f * f + 1, middle = 0.0555038101f * f + 0.24022349f;
  float high = 0.00133813025f * f + 0.00966636852f;

  return ((high * f2 + middle) * f2 + low) *
      pfx_keep_nan (pfx_bits_float ((pfx_float_bits (rounded) + 127) << 23), x);
}

/* At zero it is `floor`. */
PFX_INLINE float
pfx_log2f (float x, float floor)
{
  guint32 root_half = 0x3f3504f3, moved = pfx_float_bits (x) - root_half;
  float mantissa = pfx_bits_float ((moved & 0x7fffff) + root_half);
  float s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
  float at_edge = x > PFX_ALMOST_ZERO ? floor : NAN;
  float whole = x > 0 ? (float) ((gint32) moved >> 23) : at_edge;

  return ((0.59576567f * s2 + 0.961588813f) * s2 + 2.88539042f) * s + whole;
}

/* The sine of x + turn * pi, where turn is 0 or a half. */
PFX_INLINE float
pfx_sinf (float x, float turn)
{
  float rounded = (x * 0.318309886f + turn) + PFX_ROUNDER;
  float k = (rounded - PFX_ROUNDER) - turn;
  /* Pi in three parts, whose multiples are exact. */
  float r = ((x - k * 3.140625f) - k * 9.67502594e-4f) - k * 1.50995799e-7f;

  r = pfx_limitf (r, 1.575f);
  float r2 = r * r, r4 = r2 * r2;
  float low = 0.00833324068f * r2 - 0.166666659f,
        high = 2.63412212e-06f * r2 - 0.000198225432f;
  float sine = (high * r4 + low) * (r2 * r) + r;

  return pfx_keep_nan (
      pfx_bits_float (pfx_float_bits (sine) ^ pfx_float_bits (rounded) << 31),
      x);
}

PFX_INLINE float
pfx_atan2f (float y, float x)
{
  float ax = fabsf (x), ay = fabsf (y);
  float small = ax < ay ? ax : ay, large = ax < ay ? ay : ax;
  bool folds = small > 0.41421356f * large;
  float over = folds ? small + large : large;
  float t = (folds ? small - large : small) / (over > 0 ? over : 1);
  float t2 = t * t, series = 1 / 13.0f;

  series = series * t2 - 1 / 11.0f;
  series = series * t2 + 1 / 9.0f;
  series = series * t2 - 1 / 7.0f;
  series = series * t2 + 1 / 5.0f;
  series = series * t2 - 1 / 3.0f;
  float angle = series * t2 * t + t + (folds ? (float) G_PI_4 : 0);
  angle = ax < ay ? (float) G_PI_2 - angle : angle;
  return copysignf (x < 0 ? (float) G_PI - angle : angle, y);
}
