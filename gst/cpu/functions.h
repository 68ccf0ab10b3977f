/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transcendental functions without branches or tables, so that loops over them
 * vectorise. Each is a series on a reduced argument. */

#pragma once

#include "cpu/vector.h"
#include "graph/ops.h"

#include <math.h>

PFX_INLINE float
pfx_sqrtf (float x)
{
  return sqrtf (x < 0 && x > PFX_ALMOST_ZERO ? 0 : x);
}

PFX_INLINE float
pfx_exp2f (float x)
{
  float bounded = x < -127 ? -127 : x;
  bounded = bounded > 128 ? 128 : bounded;
  float rounded = bounded + PFX_ROUNDER;
  float f = bounded - (rounded - PFX_ROUNDER);
  float series = 1.5403530e-4f;

  series = series * f + 1.3333558e-3f;
  series = series * f + 9.6181291e-3f;
  series = series * f + 5.5504109e-2f;
  series = series * f + 2.4022651e-1f;
  series = series * f + 6.9314718e-1f;
  /* The exponents of -127 and 128 spell zero and infinity. */
  return (series * f + 1) *
      pfx_bits_float ((pfx_float_bits (rounded) + 127) << 23);
}

/* For x from 0 up, where 0 gives -127. */
PFX_INLINE float
pfx_log2f_positive (float x)
{
  guint32 root_half = 0x3f3504f3, moved = pfx_float_bits (x) - root_half;
  float mantissa = pfx_bits_float ((moved & 0x7fffff) + root_half);
  float s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
  float series = 0.41219858f;

  series = series * s2 + 0.57707802f;
  series = series * s2 + 0.96179669f;
  series = series * s2 + 2.88539008f;
  return series * s + (float) ((gint32) moved >> 23);
}

PFX_INLINE float
pfx_log2f (float x)
{
  float at_edge = x > PFX_ALMOST_ZERO ? -INFINITY : NAN;

  return x > 0 ? pfx_log2f_positive (x) : at_edge;
}

PFX_INLINE float
pfx_powf (float x, float y)
{
  float at_edge = x > PFX_ALMOST_ZERO ? -1e30f : NAN;

  return pfx_exp2f (y * (x > 0 ? pfx_log2f_positive (x) : at_edge));
}

/* The sine of x + turn * pi, where turn is 0 or a half. */
PFX_INLINE float
pfx_sinf (float x, float turn)
{
  float rounded = (x * 0.318309886f + turn) + PFX_ROUNDER;
  float k = (rounded - PFX_ROUNDER) - turn;
  /* Pi in three parts, whose multiples are exact. */
  float r = ((x - k * 3.140625f) - k * 9.67502594e-4f) - k * 1.50995799e-7f;

  r = r < -1.6f ? -1.6f : r;
  r = r > 1.6f ? 1.6f : r;
  float r2 = r * r, series = -2.5052108e-8f;
  series = series * r2 + 2.7557319e-6f;
  series = series * r2 - 1.9841270e-4f;
  series = series * r2 + 8.3333333e-3f;
  series = series * r2 - 1.6666667e-1f;
  return pfx_bits_float (
      pfx_float_bits (series * r2 * r + r) ^ pfx_float_bits (rounded) << 31);
}

PFX_INLINE float
pfx_atan2f (float y, float x)
{
  float ax = fabsf (x), ay = fabsf (y);
  float small = ax < ay ? ax : ay, large = ax < ay ? ay : ax;
  gboolean folds = small > 0.41421356f * large;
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
