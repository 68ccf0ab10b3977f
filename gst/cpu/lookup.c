/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tetrahedral interpolation: a walk from a cell's low corner to its high one,
 * along the axes in the order of their fractions. */

#include "cpu/gather.h"
#include "cpu/vector.h"

constexpr gint BATCH = 128;

typedef float Texel __attribute__ ((vector_size (16), aligned (4), may_alias));

typedef struct {
  guint32 corners[3][BATCH]; /* the last is a fixed step from the first */
  float weights[4][BATCH];
} Walks;

PFX_INLINE void
plan_walks (Walks *restrict walks, const PfxImage *cube,
    const float *restrict red, const float *restrict green,
    const float *restrict blue, gint n)
{
  gint side = cube->layout.width;
  float last = (float) side - 1;
  gint r_step = sizeof (Texel), g_step = (gint) cube->stride[0],
       b_step = g_step * side;

  for (gint i = 0; i < n; i++) {
    float x = pfx_clamp_up_to (red[i], last),
          y = pfx_clamp_up_to (green[i], last);
    float z = pfx_clamp_up_to (blue[i], last);
    gint ri = MIN ((gint) x, side - 2), gi = MIN ((gint) y, side - 2);
    gint bi = MIN ((gint) z, side - 2);
    /* Fractions order as their bits do. */
    gint r = (gint) pfx_float_bits (x - (float) ri),
         g = (gint) pfx_float_bits (y - (float) gi);
    gint b = (gint) pfx_float_bits (z - (float) bi);
    gint rg_high = MAX (r, g), rg_low = MIN (r, g), rg_b = MIN (rg_high, b);
    gint rg_first = r > g ? r_step : g_step,
         rg_last = rg_first ^ r_step ^ g_step;
    gint origin = ri * r_step + gi * g_step + bi * b_step;
    float high = pfx_bits_float (MAX (rg_high, b)),
          low = pfx_bits_float (MIN (rg_low, b));
    float middle = pfx_bits_float (MAX (rg_low, rg_b));

    walks->corners[0][i] = origin;
    walks->corners[1][i] = origin + (b > rg_high ? b_step : rg_first);
    walks->corners[2][i] =
        origin + r_step + g_step + b_step - (b < rg_low ? b_step : rg_last);
    walks->weights[0][i] = 1 - high;
    walks->weights[1][i] = high - middle;
    walks->weights[2][i] = middle - low;
    walks->weights[3][i] = low;
  }
  for (gint i = n; i % PFX_LANES != 0; i++)
    for (guint k = 0; k < 4; k++) {
      walks->corners[k % 3][i] = 0;
      walks->weights[k][i] = 0;
    }
}

/* Lanes j and j + 4 share a vector, as shuffles within its halves are cheap. */
#define WEIGHED(base, corners, weights, j) \
  (__builtin_shufflevector (*(const Texel *) ((base) + (corners)[j]), \
       *(const Texel *) ((base) + (corners)[(j) + 4]), 0, 1, 2, 3, 4, 5, 6, \
       7) * \
      __builtin_shufflevector ( \
          weights, weights, j, j, j, j, (j) + 4, (j) + 4, (j) + 4, (j) + 4))

#define WALKED(j) \
  (WEIGHED (base, &walks->corners[0][i], w0, j) + \
      WEIGHED (base, &walks->corners[1][i], w1, j) + \
      (WEIGHED (base, &walks->corners[2][i], w2, j) + \
          WEIGHED (far, &walks->corners[0][i], w3, j)))

PFX_INLINE void
walk (const Walks *walks, const PfxImage *cube, float *const rgb[3], gint n)
{
  const guint8 *base = cube->data[0];
  const guint8 *far =
      base + sizeof (Texel) + cube->stride[0] * (1 + cube->layout.width);
  float *red = rgb[0], *green = rgb[1], *blue = rgb[2];

  for (gint i = 0; i < n; i += PFX_LANES) {
    PfxFloats w0 = *(const PfxFloats *) &walks->weights[0][i];
    PfxFloats w1 = *(const PfxFloats *) &walks->weights[1][i];
    PfxFloats w2 = *(const PfxFloats *) &walks->weights[2][i];
    PfxFloats w3 = *(const PfxFloats *) &walks->weights[3][i];
    PfxFloats a = WALKED (0), b = WALKED (1), c = WALKED (2), d = WALKED (3);
    PfxFloats ab_rg = __builtin_shufflevector (a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    PfxFloats cd_rg = __builtin_shufflevector (c, d, 0, 8, 1, 9, 4, 12, 5, 13);
    PfxFloats ab_b = __builtin_shufflevector (a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    PfxFloats cd_b = __builtin_shufflevector (c, d, 2, 10, 3, 11, 6, 14, 7, 15);

    *(PfxFloats *) &red[i] =
        __builtin_shufflevector (ab_rg, cd_rg, 0, 1, 8, 9, 4, 5, 12, 13);
    *(PfxFloats *) &green[i] =
        __builtin_shufflevector (ab_rg, cd_rg, 2, 3, 10, 11, 6, 7, 14, 15);
    *(PfxFloats *) &blue[i] =
        __builtin_shufflevector (ab_b, cd_b, 0, 1, 8, 9, 4, 5, 12, 13);
  }
}

PFX_VECTORISED void
pfx_lookup (const PfxImage *cube, const float *const at[3],
    float *const results[4], gint n)
{
  for (gint done = 0; done < n; done += BATCH) {
    float unwanted[BATCH], *rgb[3];
    Walks walks;

    for (guint c = 0; c < 3; c++)
      rgb[c] = results[c] ? results[c] + done : unwanted;
    plan_walks (&walks, cube, at[0] + done, at[1] + done, at[2] + done,
        MIN (BATCH, n - done));
    walk (&walks, cube, rgb, MIN (BATCH, n - done));
  }
}
