/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Only the loads are scalar. Addresses are found first, for a batch that stays
 * in the first cache; then each word is loaded once, for all the channels in
 * it. */

#include "cpu/gather.h"
#include "cpu/vector.h"

#include <math.h>

constexpr gint BATCH = 256;
/* The next rows of a stage mostly read the next rows of an image, in an order
 * that the processor cannot foresee. */
constexpr gint ROWS_AHEAD = 6;

/* Along one axis: byte offsets of two samples, and the second one's weight. */
typedef struct {
  guint32 first[BATCH],
      second[BATCH]; /* only repeating reads need the second */
  float weight[BATCH];
} Neighbours;

typedef struct {
  gint count; /* of samples */
  gint pixels; /* that positions count in */
  guint32 step;
} Axis;

PFX_INLINE void
locate_repeating (
    Neighbours *restrict out, const float *restrict at, Axis axis, gint n)
{
  float size = (float) axis.pixels;
  gint shift = axis.pixels != axis.count;

  for (gint i = 0; i < n; i++) {
    float whole = floorf (at[i]);
    gint cell = (gint) pfx_clamp_up_to (
        whole - size * floorf ((whole + 0.5f) * (1 / size)), size - 1);
    gint next = cell == axis.pixels - 1 ? 0 : cell + 1;

    out->first[i] = (cell >> shift) * axis.step;
    out->second[i] = (next >> shift) * axis.step;
    out->weight[i] = pfx_clamp_up_to (at[i] - whole, 1);
  }
}

/* The second sample is the next one, even at the far edge. */
PFX_INLINE void
locate_clamped (Neighbours *restrict out, const float *restrict at, Axis axis,
    gint shift, gint n)
{
  gint last_pair = MAX (axis.count - 2, 0);

  for (gint i = 0; i < n; i++) {
    float position = pfx_clamp_up_to (at[i], (float) axis.pixels - 1);
    gint cell = MIN ((gint) position >> shift, last_pair);
    float weight = position - (float) ((cell << shift) + shift);

    out->first[i] = cell * axis.step;
    out->weight[i] = shift ? pfx_clamp_up_to (weight, 1) : weight;
  }
}

PFX_INLINE void
locate (Neighbours *restrict out, const float *restrict at, Axis axis,
    bool repeats, bool filters, gint n)
{
  if (repeats) {
    locate_repeating (out, at, axis, n);
  } else if (!filters) {
    for (gint i = 0; i < n; i++)
      out->first[i] =
          (gint) pfx_clamp_up_to (at[i], (float) axis.count - 1) * axis.step;
  } else if (axis.pixels == axis.count) {
    locate_clamped (out, at, axis, 0, n);
  } else {
    locate_clamped (out, at, axis, 1, n);
  }
  for (gint i = n; i % PFX_LANES != 0; i++) {
    out->first[i] = out->second[i] = 0;
    out->weight[i] = 0;
  }
}

/* The channels that lie in one word. */
typedef struct {
  Axis axes[2];
  bool as_before; /* the same axes as the word before */
  const guint8 *corners[4]; /* top left, top right, bottom left, bottom right */
  gssize ahead; /* bytes from a corner to what later rows will read */
  guint size;
  bool paired;
  guint n_channels;
  guint shifts[4];
  guint32 mask; /* 0 for a float */
  float *results[4];
} Word;

typedef struct {
  gint start, n;
  Neighbours x, y;
  guint32 sums[4][BATCH];
  const guint32 *offsets[4]; /* by corner */
} Batch;

PFX_INLINE guint32
load_word (const guint8 *at, guint size)
{
  guint32 word;
  guint16 half;

  if (size == 1)
    return *at;
  if (size == 2) {
    memcpy (&half, at, sizeof half);
    return half;
  }
  memcpy (&word, at, sizeof word);
  return word;
}

/* GCC takes the lanes that it has yet to fill for uninitialised ones. */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

PFX_INLINE void
load_words (PfxWords *words, const guint8 *base, const guint32 *at, guint size)
{
  *words = (PfxWords){ load_word (base + at[0], size),
    load_word (base + at[1], size), load_word (base + at[2], size),
    load_word (base + at[3], size), load_word (base + at[4], size),
    load_word (base + at[5], size), load_word (base + at[6], size),
    load_word (base + at[7], size) };
}

PFX_INLINE double
load_long (const guint8 *at)
{
  double bits;

  memcpy (&bits, at, sizeof bits);
  return bits;
}

/* Two neighbours come in one load. */
PFX_INLINE void
load_pairs (PfxWords pair[2], const guint8 *base, const guint32 *at, guint size)
{
  typedef double Longs __attribute__ ((vector_size (32)));

  if (size < 4) {
    load_words (&pair[0], base, at, 2 * size);
    pair[1] = pair[0] >> 8 * size;
    return;
  }

  PfxFloats a =
      (PfxFloats) (Longs){ load_long (base + at[0]), load_long (base + at[1]),
        load_long (base + at[4]), load_long (base + at[5]) };
  PfxFloats b =
      (PfxFloats) (Longs){ load_long (base + at[2]), load_long (base + at[3]),
        load_long (base + at[6]), load_long (base + at[7]) };
  pair[0] =
      (PfxWords) __builtin_shufflevector (a, b, 0, 2, 8, 10, 4, 6, 12, 14);
  pair[1] =
      (PfxWords) __builtin_shufflevector (a, b, 1, 3, 9, 11, 5, 7, 13, 15);
}

PFX_INLINE void
blend (const Word *word, const Batch *b, guint n_corners, guint size,
    bool paired, bool is_float)
{
  /* Copies, which no store can be thought to change. */
  const guint8 *corners[4] = { word->corners[0], word->corners[1],
    word->corners[2], word->corners[3] };
  const guint32 *offsets[4] = { b->offsets[0], b->offsets[1], b->offsets[2],
    b->offsets[3] };
  guint n_channels = is_float || size == 1 ? 1 : word->n_channels;
  guint32 mask = word->mask;
  gssize ahead = word->ahead;

  for (gint i = 0, n = b->n, start = b->start; i < n; i += PFX_LANES) {
    PfxWords words[4];

    if (n_corners == 4)
      __builtin_prefetch (corners[0] + offsets[0][i] + ahead, 0, 2);
#pragma GCC unroll 4
    for (guint k = 0; k < n_corners; k += paired ? 2 : 1) {
      if (paired)
        load_pairs (&words[k], corners[k], offsets[0] + i, size);
      else
        load_words (&words[k], corners[k], offsets[k] + i, size);
    }
    for (guint c = 0; c < n_channels; c++) {
      guint shift = size == 1 ? 0 : word->shifts[c];
      PfxFloats v[4];

#pragma GCC unroll 4
      for (guint k = 0; k < n_corners; k++)
        v[k] = is_float ? (PfxFloats) words[k]
                        : __builtin_convertvector (
                              (PfxInts) (words[k] >> shift & mask), PfxFloats);
#pragma GCC unroll 4
      for (guint k = 0; k + 1 < n_corners; k += 2)
        v[k] += (v[k + 1] - v[k]) * *(const PfxFloats *) &b->x.weight[i];
      if (n_corners == 4)
        v[0] += (v[2] - v[0]) * *(const PfxFloats *) &b->y.weight[i];
      *(PfxFloats *) (word->results[c] + start + i) = v[0];
    }
  }
}

PFX_INLINE void
blend_sized (const Word *word, const Batch *b, guint n_corners, bool paired)
{
  if (word->size == 1)
    blend (word, b, n_corners, 1, paired, false);
  else if (word->size == 2)
    blend (word, b, n_corners, 2, paired, false);
  else if (word->mask)
    blend (word, b, n_corners, 4, paired, false);
  else
    blend (word, b, n_corners, 4, paired, true);
}

/* The branches give the compiler constants. */
PFX_VECTORISED static void
blend_word (const Word *word, const Batch *b, PfxOp op)
{
  if (op == PFX_OP_FETCH)
    blend_sized (word, b, 1, false);
  else if (op == PFX_OP_STRETCH && word->paired)
    blend_sized (word, b, 2, true);
  else if (op == PFX_OP_STRETCH)
    blend_sized (word, b, 2, false);
  else if (word->paired)
    blend_sized (word, b, 4, true);
  else
    blend_sized (word, b, 4, false);
}

PFX_VECTORISED static void
locate_batch (Batch *b, const Word *word, PfxOp op, bool repeats,
    const float *const at[2])
{
  gint n = (b->n + PFX_LANES - 1) & -PFX_LANES;

  locate (&b->x, at[0] + b->start, word->axes[0], repeats, op != PFX_OP_FETCH,
      b->n);
  if (at[1])
    locate (&b->y, at[1] + b->start, word->axes[1], repeats,
        op == PFX_OP_SAMPLE, b->n);

  for (guint k = 0; k < 4; k++) {
    const guint32 *restrict x = k & 1 ? b->x.second : b->x.first;
    const guint32 *restrict y = k & 2 ? b->y.second : b->y.first;
    guint32 *restrict sums = b->sums[k];

    if (k > 0 &&
        (!repeats || op == PFX_OP_FETCH || (op == PFX_OP_STRETCH && k > 1))) {
      b->offsets[k] = b->offsets[0];
      continue;
    }
    for (gint i = 0; at[1] && i < n; i++)
      sums[i] = x[i] + y[i];
    b->offsets[k] = at[1] ? sums : x;
  }
}

/* A word holds as much of a texel as it can. */
static guint
word_size (const PfxLayout *layout, const PfxChannel *channel)
{
  bool mixed = layout->channels[1].x_shift && layout->channels[1].plane == 0;

  return !mixed && (channel->step == 2 || channel->step % 4 == 0)
      ? MIN (channel->step, 4)
      : channel->size;
}

/* The word of channel `first`. Takes the results of the channels in it. */
static void
describe_word (Word *word, PfxOp op, const PfxImage *image, bool repeats,
    gint row, guint first, float *results[4])
{
  const PfxLayout *layout = &image->layout;
  const PfxChannel *channel = &layout->channels[first];
  gint width = pfx_channel_width (layout, first),
       height = pfx_channel_height (layout, first);
  gssize stride = image->stride[channel->plane];
  guint size = word_size (layout, channel), byte = channel->offset & -size;
  const guint8 *base = image->data[channel->plane] + byte + row * stride;
  gssize right = repeats || width == 1 ? 0 : channel->step;
  gssize down = repeats || height == 1 ? 0 : stride;

  word->axes[0] = (Axis){ width, op == PFX_OP_SAMPLE ? layout->width : width,
    channel->step };
  word->axes[1] =
      (Axis){ height, op == PFX_OP_SAMPLE ? layout->height : height, stride };
  for (guint k = 0; k < 4; k++)
    word->corners[k] = base + (k & 1 ? right : 0) + (k & 2 ? down : 0);
  word->ahead = ROWS_AHEAD * stride;
  word->size = size;
  word->paired = right == size;
  word->mask = channel->size == sizeof (float) ? 0 : (1u << channel->depth) - 1;
  word->n_channels = 0;
  for (guint c = first; c < 4; c++) {
    const PfxChannel *other = &layout->channels[c];

    if (results[c] && other->plane == channel->plane &&
        (other->offset & -size) == byte) {
      word->shifts[word->n_channels] =
          8 * (other->offset - byte) + other->shift;
      word->results[word->n_channels++] = g_steal_pointer (&results[c]);
    }
  }
}

void
pfx_gather (PfxOp op, const PfxImage *image, bool repeats,
    const float *const at[2], gint row, float *const results[4], gint n)
{
  float *pending[4] = { results[0], results[1], results[2], results[3] };
  Word words[4];
  guint n_words = 0;
  Batch batch;

  for (guint c = 0; c < 4; c++) {
    Word *word = &words[n_words];

    if (!pending[c])
      continue;
    describe_word (word, op, image, repeats, row, c, pending);
    word->as_before = n_words++ > 0 &&
        memcmp (word->axes, word[-1].axes, sizeof word->axes) == 0;
  }
  for (batch.start = 0; batch.start < n; batch.start += BATCH) {
    batch.n = MIN (BATCH, n - batch.start);
    for (guint i = 0; i < n_words; i++) {
      if (!words[i].as_before)
        locate_batch (&batch, &words[i], op, repeats, at);
      blend_word (&words[i], &batch, op);
    }
  }
}
