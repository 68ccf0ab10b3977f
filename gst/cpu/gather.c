/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Only the loads are scalar. Addresses before them and filtering after them are
 * loops of their own, over a batch that stays in the first cache. */

#include "cpu/gather.h"
#include "cpu/vector.h"

#include <math.h>

#define BATCH 128

/* Along one axis: byte offsets of two samples, and the second one's weight. */
typedef struct {
  guint32 first[BATCH], second[BATCH];
  float weight[BATCH];
} Neighbours;

typedef struct {
  gint count; /* of samples */
  gint pixels; /* that positions count in */
  guint32 step;
  gboolean repeats;
} Axis;

/* While it clamps, and has two samples, the second always follows the first. */
PFX_INLINE void
locate (Neighbours *restrict out, const float *restrict at, Axis axis, gint n)
{
  float size = (float) axis.pixels;
  gint last = axis.count - 1, shift = axis.pixels != axis.count;

  if (axis.repeats) {
    for (gint i = 0; i < n; i++) {
      float whole = floorf (at[i]);
      gint cell = (gint) pfx_clampf (
          whole - size * floorf ((whole + 0.5f) * (1 / size)), 0, size - 1);
      gint next = cell == axis.pixels - 1 ? 0 : cell + 1;

      out->first[i] = (cell >> shift) * axis.step;
      out->second[i] = (next >> shift) * axis.step;
      out->weight[i] = pfx_clampf (at[i] - whole, 0, 1);
    }
    return;
  }

  gint last_pair = MAX (last - 1, 0);
  guint32 to_second = last > 0 ? axis.step : 0;
  for (gint i = 0; i < n; i++) {
    float position = pfx_clampf (at[i], 0, size - 1);
    gint cell = MIN ((gint) position >> shift, last_pair);
    float weight = position - (float) ((cell << shift) + shift);

    out->first[i] = cell * axis.step;
    out->second[i] = cell * axis.step + to_second;
    out->weight[i] = pfx_clampf (weight, 0, 1);
  }
}

PFX_INLINE void
locate_whole (
    Neighbours *restrict out, const float *restrict at, Axis axis, gint n)
{
  if (axis.repeats) {
    locate (out, at, axis, n);
    return;
  }
  for (gint i = 0; i < n; i++)
    out->first[i] =
        (gint) pfx_clampf (at[i], 0, (float) axis.count - 1) * axis.step;
}

PFX_INLINE void
load_sized (guint32 *restrict words, const guint8 *base,
    const guint32 *restrict offsets, gsize size, gint n)
{
#pragma GCC unroll 8
  for (gint i = 0; i < n; i++) {
    guint32 word = 0;
    guint16 half;

    if (size == 2) {
      memcpy (&half, base + offsets[i], 2);
      word = half;
    } else if (size == 1) {
      word = base[offsets[i]];
    } else {
      memcpy (&word, base + offsets[i], 4);
    }
    words[i] = word;
  }
}

/* Vectorised, these loads would only be taken apart and put together again. */
#ifndef __clang__
__attribute__ ((optimize ("no-tree-vectorize")))
#endif
static void
load (guint32 *words, const guint8 *base, const guint32 *offsets, guint size,
    gint n)
{
  if (size == 4)
    load_sized (words, base, offsets, 4, n);
  else if (size == 2)
    load_sized (words, base, offsets, 2, n);
  else
    load_sized (words, base, offsets, 1, n);
}

PFX_INLINE void
load_corner (guint32 *restrict words, const guint8 *base, const guint32 *x,
    const guint32 *y, guint size, gint n)
{
  guint32 offsets[BATCH];

  for (gint i = 0; y && i < n; i++)
    offsets[i] = x[i] + y[i];
  load (words, base, y ? offsets : x, size, n);
}

/* Where a channel lies in a loaded word. */
typedef struct {
  guint32 shift, mask;
  gboolean is_float;
} Field;

PFX_INLINE float
extract (guint32 word, guint32 shift, Field field)
{
  return field.is_float ? pfx_bits_float (word)
                        : (float) (gint32) (word >> shift & field.mask);
}

/* Corners are top left, top right, bottom left, bottom right. */
PFX_INLINE void
blend (float *restrict out, const guint32 *const corners[4], Field field,
    guint32 right_shift, const float *restrict fx, const float *restrict fy,
    gint n)
{
  const guint32 *a = corners[0], *b = corners[1], *c = corners[2],
                *d = corners[3];

  for (gint i = 0; i < n; i++) {
    float value = extract (a[i], field.shift, field);

    if (fx)
      value += (extract (b[i], right_shift, field) - value) * fx[i];
    if (fy) {
      float lower = extract (c[i], field.shift, field);

      lower += (extract (d[i], right_shift, field) - lower) * fx[i];
      value += (lower - value) * fy[i];
    }
    out[i] = value;
  }
}

PFX_INLINE void
blend_for (PfxOp op, float *out, const guint32 *const corners[4], Field field,
    guint32 right_shift, const Neighbours *x, const Neighbours *y, gint n)
{
  if (op == PFX_OP_SAMPLE)
    blend (out, corners, field, right_shift, x->weight, y->weight, n);
  else if (op == PFX_OP_STRETCH)
    blend (out, corners, field, right_shift, x->weight, NULL, n);
  else
    blend (out, corners, field, right_shift, NULL, NULL, n);
}

/* A word holds a whole texel where it can, and so serves all its channels. */
static guint
word_size (const PfxLayout *layout, const PfxChannel *channel)
{
  gboolean mixed =
      layout->channels[1].x_shift && layout->channels[1].plane == 0;

  return !mixed && (channel->step == 2 || channel->step == 4) ? channel->step
                                                              : channel->size;
}

PFX_VECTORISED static void
filter_batch (PfxOp op, const PfxImage *image, gboolean repeats,
    const float *const at[3], gint row, float *const results[4], gint n)
{
  const PfxLayout *layout = &image->layout;
  Neighbours x, y;
  guint32 words[4][BATCH];
  Axis located[2] = { { 0 }, { 0 } };
  const guint8 *loaded = NULL;

  for (guint c = 0; c < 4; c++) {
    const PfxChannel *channel = &layout->channels[c];

    if (!results[c])
      continue;
    gint width = pfx_channel_width (layout, c);
    gint height = pfx_channel_height (layout, c);
    gboolean in_pixels = op == PFX_OP_SAMPLE;
    Axis across = { width, in_pixels ? layout->width : width, channel->step,
      repeats };
    Axis down = { height, in_pixels ? layout->height : height,
      image->stride[channel->plane], repeats };

    if (across.count != located[0].count || across.step != located[0].step) {
      if (op == PFX_OP_FETCH)
        locate_whole (&x, at[0], across, n);
      else
        locate (&x, at[0], across, n);
    }
    if (at[1] &&
        (down.count != located[1].count || down.step != located[1].step)) {
      if (op == PFX_OP_SAMPLE)
        locate (&y, at[1], down, n);
      else
        locate_whole (&y, at[1], down, n);
    }
    located[0] = across;
    located[1] = down;

    guint size = word_size (layout, channel);
    guint within = channel->offset % size;
    const guint8 *base = image->data[channel->plane] + channel->offset -
        within + (at[1] ? 0 : row * image->stride[channel->plane]);
    /* Two small neighbours come in one load. */
    gboolean paired = op != PFX_OP_FETCH && !repeats && width > 1 &&
        size == channel->step && size <= 2;
    const guint32 *corners[4] = { words[0], words[paired ? 0 : 1], words[2],
      words[paired ? 2 : 3] };
    guint n_corners = op == PFX_OP_SAMPLE ? 4 : op == PFX_OP_STRETCH ? 2 : 1;

    for (guint k = 0; k < n_corners && base != loaded; k += paired ? 2 : 1)
      load_corner (words[k], base, k & 1 ? x.second : x.first,
          !at[1]      ? NULL
              : k & 2 ? y.second
                      : y.first,
          paired ? 2 * size : size, n);
    loaded = base;

    guint32 shift = 8 * within + channel->shift;
    if (channel->size == sizeof (float))
      blend_for (
          op, results[c], corners, (Field){ .is_float = TRUE }, 0, &x, &y, n);
    else
      blend_for (op, results[c], corners,
          (Field){ shift, (1u << channel->depth) - 1, FALSE },
          paired ? shift + 8 * size : shift, &x, &y, n);
  }
}

typedef float Texel __attribute__ ((vector_size (16), aligned (4)));

/* Walks from a cell's low corner to its high one, along the axes in the order
 * of their fractions. */
PFX_VECTORISED static void
lookup_batch (const PfxImage *cube, const float *const at[3],
    float *const results[4], gint n)
{
  const float *restrict red = at[0], *restrict green = at[1],
                        *restrict blue = at[2];
  gint side = cube->layout.width;
  float last = (float) side - 1;
  guint32 r_step = sizeof (Texel), g_step = cube->stride[0],
          b_step = g_step * side;
  guint32 across = r_step + g_step + b_step, corners[3][BATCH];
  float weights[4][BATCH];
  union {
    Texel texels[BATCH];
    float floats[BATCH][4];
  } sums;

  for (gint i = 0; i < n; i++) {
    float r = pfx_clampf (red[i], 0, last), g = pfx_clampf (green[i], 0, last);
    float b = pfx_clampf (blue[i], 0, last);
    gint ri = MIN ((gint) r, side - 2), gi = MIN ((gint) g, side - 2);
    gint bi = MIN ((gint) b, side - 2);

    r -= (float) ri;
    g -= (float) gi;
    b -= (float) bi;
    float rg_high = MAX (r, g), rg_low = MIN (r, g);
    float high = MAX (rg_high, b), low = MIN (rg_low, b);
    float middle = MAX (rg_low, MIN (rg_high, b));
    guint32 rg_first = r > g ? r_step : g_step;
    guint32 rg_last = r > g ? g_step : r_step;
    guint32 origin = ri * r_step + gi * g_step + bi * b_step;

    corners[0][i] = origin;
    corners[1][i] = origin + (b > rg_high ? b_step : rg_first);
    corners[2][i] = origin + across - (b < rg_low ? b_step : rg_last);
    weights[0][i] = 1 - high;
    weights[1][i] = high - middle;
    weights[2][i] = middle - low;
    weights[3][i] = low;
  }

  const guint8 *base = cube->data[0], *far = base + across;
  for (gint i = 0; i < n; i++)
    sums.texels[i] = *(const Texel *) (base + corners[0][i]) * weights[0][i] +
        *(const Texel *) (base + corners[1][i]) * weights[1][i] +
        *(const Texel *) (base + corners[2][i]) * weights[2][i] +
        *(const Texel *) (far + corners[0][i]) * weights[3][i];

  float unused[3][BATCH];
  float *restrict r = results[0] ? results[0] : unused[0];
  float *restrict g = results[1] ? results[1] : unused[1];
  float *restrict b = results[2] ? results[2] : unused[2];
#pragma GCC ivdep
  for (gint i = 0; i < n; i++) {
    r[i] = sums.floats[i][0];
    g[i] = sums.floats[i][1];
    b[i] = sums.floats[i][2];
  }
}

void
pfx_gather (PfxOp op, const PfxImage *image, gboolean repeats,
    const float *const at[3], gint row, float *const results[4], gint n)
{
  for (gint done = 0; done < n; done += BATCH) {
    const float *positions[3];
    float *parts[4];

    for (guint i = 0; i < 3; i++)
      positions[i] = at[i] ? at[i] + done : NULL;
    for (guint c = 0; c < 4; c++)
      parts[c] = results[c] ? results[c] + done : NULL;
    if (op == PFX_OP_LOOKUP)
      lookup_batch (image, positions, parts, MIN (BATCH, n - done));
    else
      filter_batch (
          op, image, repeats, positions, row, parts, MIN (BATCH, n - done));
  }
}
