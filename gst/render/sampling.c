/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a read of a picture into the cheapest kind of read of an image. */

#include "render/builder.h"
#include "render/color.h"

#include <math.h>

/* The widest footprints that are filtered in one step. Rows are cheaper to
 * skip through than columns. */
static const gint max_footprint[2] = { 4, 8 };
constexpr gint MAX_TAPS = 9;
constexpr gint MAX_STRIDE = 16;
constexpr gint MAX_LEVELS = 14;

/* One coordinate of a read, in texels. */
typedef struct {
  PfxNode *position;
  PfxNode *at;
  PfxNode *slope, *rest; /* at = slope * position + rest, or NULL */
  PfxNode *footprint; /* texels to a pixel, if more than one; else NULL */
} Coordinate;

/* Tap k is at stride * position + first + k. */
typedef struct {
  PfxNode *position, *first;
  gint stride;
  guint n;
  PfxNode *weights[MAX_TAPS];
} Taps;

static bool
holds (PfxGraph *graph, PfxNode *condition)
{
  return pfx_decide (graph, condition) == PFX_ALWAYS;
}

static PfxNode *
nearest (PfxGraph *graph, PfxNode *node)
{
  return pfx_op (graph, FLOOR, pfx_affine (graph, node, 1, 0.5));
}

/* Takes the rounding errors out of a uniform, so whole offsets are whole. */
static PfxNode *
snap (PfxGraph *graph, PfxNode *node)
{
  if (!pfx_is_uniform (node))
    return node;
  return pfx_affine (
      graph, nearest (graph, pfx_affine (graph, node, 0x1p16, 0)), 0x1p-16, 0);
}

static void
set_rest (PfxGraph *graph, Coordinate *coordinate, PfxNode *rest)
{
  coordinate->rest = snap (graph, rest);
  coordinate->at = pfx_op (graph, ADD,
      pfx_op (graph, MUL, coordinate->position, coordinate->slope),
      coordinate->rest);
}

static Coordinate
locate (PfxBuilder *b, const PfxPlace *place, const PfxPicture *picture,
    PfxSampling how, guint axis, PfxNode *uv)
{
  PfxGraph *graph = b->graph;
  const PfxAxis *own = &picture->grid.axes[axis];
  Coordinate c = { place->position[axis],
    pfx_affine (graph, uv, own->scale, own->offset) };
  PfxAffine affine = pfx_affine_split (graph, b->coordinates, c.at);

  /* Floats could not hold a month of scrolling. */
  if (how & PFX_SAMPLING_REPEAT && affine.uniform->deps & PFX_ON_TIME) {
    affine.uniform = pfx_affine (graph,
        pfx_op (graph, FRAC,
            pfx_affine (graph, affine.uniform, 1.0 / own->size, 0)),
        own->size, 0);
    c.at = pfx_affine_join (graph, &affine, -1);
  }
  if (affine.other->deps & c.position->deps)
    return c;
  c.slope = affine.slopes[axis];
  set_rest (graph, &c, pfx_affine_join (graph, &affine, (gint) axis));

  /* A field's pixels are no taller than the frame's. */
  bool skips_rows = axis == 1 && b->field != PFX_WHOLE_FRAME &&
      place->grid->frame_shaped && !picture->grid.frame_shaped;
  PfxNode *footprint = snap (graph,
      pfx_affine (graph, pfx_op (graph, ABS, c.slope),
          (skips_rows ? 0.5 : 1.0) / place->block[axis], 0));
  PfxNode *grid_ratio = snap (
      graph, pfx_float (graph, own->scale / place->grid->axes[axis].scale));

  /* As in Unity, only a texture is filtered more when a shader shrinks it. */
  if (!(how & PFX_SAMPLING_POINT) &&
      (picture->is_texture || pfx_alike (graph, footprint, grid_ratio)) &&
      holds (graph, pfx_op (graph, LT, pfx_float (graph, 1), footprint)))
    c.footprint = footprint;
  return c;
}

static bool
is_whole (PfxGraph *graph, PfxNode *settled)
{
  return pfx_alike (graph, settled, nearest (graph, settled));
}

/* The stride of a coordinate that steps through whole texels; else 0. */
static gint
whole_stride (PfxGraph *graph, const Coordinate *c)
{
  if (!c->slope || !is_whole (graph, c->slope))
    return 0;

  double stride = pfx_peek (graph, nearest (graph, c->slope));
  return stride > 0 && stride <= MAX_STRIDE ? (gint) stride : 0;
}

/* A box as wide as the footprint; one texel wide, that is linear filtering. */
static Taps
find_taps (PfxGraph *graph, const Coordinate *c, PfxSampling how)
{
  Taps taps = { c->position, .stride = whole_stride (graph, c), .n = 1,
    .weights = { pfx_float (graph, 1) } };
  PfxNode *centre = taps.stride ? c->rest : c->at;
  PfxNode *width = c->footprint ? c->footprint : pfx_float (graph, 1);

  if (how & PFX_SAMPLING_POINT) {
    taps.first = nearest (graph, centre);
    return taps;
  }

  PfxNode *start =
      pfx_op (graph, ADD, centre, pfx_affine (graph, width, -0.5, 0.5));
  PfxNode *before = pfx_op (graph, FRAC, start);
  PfxNode *end = pfx_op (graph, ADD, before, width);
  double n = 1 -
      pfx_peek (graph, pfx_op (graph, FLOOR, pfx_affine (graph, width, -1, 0)));

  taps.first = pfx_op (graph, FLOOR, start);
  taps.n = (guint) MIN (n, MAX_TAPS);
  for (guint k = 0; k < taps.n; k++) {
    PfxNode *covered = k == 0
        ? pfx_affine (graph, before, -1, 1)
        : pfx_clamp (graph, pfx_affine (graph, end, 1, -(double) k), 0, 1);

    taps.weights[k] =
        !c->footprint && k == 1 ? before : pfx_op (graph, DIV, covered, width);
  }
  while (taps.n > 1 && pfx_equals (graph, taps.weights[taps.n - 1], 0))
    taps.n--;
  return taps;
}

/* Tap k in a channel that is subsampled by `shift`, as a stride and an offset.
 */
static PfxNode *
tap_offset (
    PfxGraph *graph, const Taps *taps, guint k, guint shift, gint *stride)
{
  PfxNode *offset = pfx_affine (graph, taps->first, 1, k);

  *stride = taps->stride;
  if (shift == 0)
    return offset;
  if (*stride % 2 != 0) {
    offset = pfx_op (
        graph, ADD, pfx_affine (graph, taps->position, *stride, 0), offset);
    *stride = 0;
  }
  *stride /= 2;
  return pfx_op (graph, FLOOR, pfx_affine (graph, offset, 0.5, 0));
}

static PfxNode *
tap_index (PfxGraph *graph, const Taps *taps, guint k, guint shift)
{
  gint stride;
  PfxNode *offset = tap_offset (graph, taps, k, shift, &stride);

  return pfx_op (
      graph, ADD, pfx_affine (graph, taps->position, stride, 0), offset);
}

static bool
is_same_along_row (const PfxNode *node)
{
  return pfx_rate (node) <= PFX_RATE_ROW;
}

static PfxNode *
read_node (PfxGraph *graph, PfxOp op, guint flags, PfxNode *channel, PfxNode *x,
    PfxNode *y)
{
  return pfx_node (
      graph, op, flags, (PfxNode *[PFX_MAX_ARITY]){ channel, x, y });
}

static PfxNode *
read_tap (PfxBuilder *b, PfxPicture *picture, guint c, guint flags,
    const Taps taps[2], guint column, guint row)
{
  PfxGraph *graph = b->graph;
  const PfxChannel *channel = &picture->layout.channels[c];
  PfxNode *source = picture->channels[c];

  if (!source || pfx_is_uniform (source))
    return source;

  gint stride;
  PfxNode *y = tap_index (graph, &taps[1], row, channel->y_shift);
  PfxNode *offset =
      tap_offset (graph, &taps[0], column, channel->x_shift, &stride);
  if (stride > 0 && is_same_along_row (offset) && is_same_along_row (y)) {
    PfxNode *scan = pfx_node (graph, PFX_OP_SCAN, flags | stride << 1,
        (PfxNode *[]){ source, taps[0].position, offset, y });
    PfxNode *unrolled = scan->op == PFX_OP_SCAN
        ? pfx_scan_unrolled (b, picture, c, scan)
        : nullptr;

    return unrolled ? unrolled : scan;
  }

  PfxNode *x = tap_index (graph, &taps[0], column, channel->x_shift);
  bool cacheable = is_same_along_row (y) && pfx_rate (x) == PFX_RATE_COLUMN;
  return read_node (
      graph, cacheable ? PFX_OP_STRETCH : PFX_OP_FETCH, flags, source, x, y);
}

/* Where linear filtering of subsampled chroma gives what it would give if the
 * samples were repeated. */
static PfxNode *
chroma_position (PfxGraph *graph, PfxNode *x)
{
  PfxNode *half = pfx_affine (graph, x, 0.5, 0);

  return pfx_op (graph, ADD, pfx_op (graph, FLOOR, half),
      pfx_clamp (
          graph, pfx_affine (graph, pfx_op (graph, FRAC, half), 2, -1), 0, 1));
}

static PfxNode *
add_weighted (PfxGraph *graph, PfxNode *sum, PfxNode *value, PfxNode *weight)
{
  value = pfx_op (graph, MUL, value, weight);
  return sum ? pfx_op (graph, ADD, sum, value) : value;
}

/* LERP has the tighter range, and so keeps clamps away. */
static PfxNode *
combine (PfxGraph *graph, const Taps *taps, PfxNode *const *values)
{
  PfxNode *sum = nullptr;

  if (taps->n == 2)
    return pfx_op (graph, LERP, values[0], values[1], taps->weights[1]);
  for (guint k = 0; k < taps->n; k++)
    sum = add_weighted (graph, sum, values[k], taps->weights[k]);
  return sum;
}

static PfxNode *
filter_channel (PfxBuilder *b, PfxPicture *picture, guint c, PfxSampling how,
    const Coordinate at[2])
{
  PfxGraph *graph = b->graph;
  const PfxChannel *channel = &picture->layout.channels[c];
  PfxNode *source = picture->channels[c], *rows[MAX_TAPS], *columns[MAX_TAPS];
  guint flags = how & PFX_SAMPLING_REPEAT ? PFX_READ_REPEATS : 0;

  if (!source || pfx_is_uniform (source))
    return source;

  Taps taps[2] = { find_taps (graph, &at[0], how),
    find_taps (graph, &at[1], how) };
  bool linear = !(how & PFX_SAMPLING_POINT) && !at[0].footprint;
  bool by_rows = is_same_along_row (at[1].at);
  bool scans = by_rows && taps[0].stride && is_same_along_row (at[0].rest);
  bool stretches = by_rows && !scans && linear &&
      (pfx_rate (at[0].at) == PFX_RATE_COLUMN || taps[1].n == 1);

  if (linear && !at[1].footprint && !scans && !stretches)
    return read_node (graph, PFX_OP_SAMPLE, flags, source, at[0].at, at[1].at);

  for (guint row = 0; row < taps[1].n; row++) {
    for (guint column = 0; column < taps[0].n && !stretches; column++)
      columns[column] = read_tap (b, picture, c, flags, taps, column, row);
    rows[row] = stretches
        ? read_node (graph, PFX_OP_STRETCH, flags, source,
              channel->x_shift ? chroma_position (graph, at[0].at) : at[0].at,
              tap_index (graph, &taps[1], row, channel->y_shift))
        : combine (graph, &taps[0], columns);
  }
  return combine (graph, &taps[1], rows);
}

static void
decode (PfxGraph *graph, const PfxPicture *picture, PfxNode *values[4])
{
  pfx_color_decode (graph, &picture->layout, values);
  for (guint c = 0; c < 4; c++)
    values[c] = pfx_affine (
        graph, values[c], picture->high - picture->low, picture->low);
}

/* Returns false if there was one texel, whose alpha it left straight. */
static bool
filter_premultiplied (PfxBuilder *b, PfxPicture *picture, PfxSampling how,
    const Coordinate at[2], PfxNode *rgba[4])
{
  PfxGraph *graph = b->graph;
  guint flags = how & PFX_SAMPLING_REPEAT ? PFX_READ_REPEATS : 0;
  Taps taps[2] = { find_taps (graph, &at[0], how),
    find_taps (graph, &at[1], how) };
  bool single = taps[0].n == 1 && taps[1].n == 1;
  PfxNode *rows[4][MAX_TAPS], *columns[4][MAX_TAPS];

  for (guint row = 0; row < taps[1].n; row++) {
    for (guint column = 0; column < taps[0].n; column++) {
      for (guint c = 0; c < 4; c++)
        rgba[c] = read_tap (b, picture, c, flags, taps, column, row);
      decode (graph, picture, rgba);
      for (guint c = 0; c < 4; c++)
        columns[c][column] = c == PFX_ALPHA || single
            ? rgba[c]
            : pfx_op (graph, MUL, rgba[c], rgba[PFX_ALPHA]);
    }
    for (guint c = 0; c < 4; c++)
      rows[c][row] = combine (graph, &taps[0], columns[c]);
  }
  for (guint c = 0; c < 4; c++)
    rgba[c] = combine (graph, &taps[1], rows[c]);
  return !single;
}

/* A smaller copy, or with factors of 1 a premultiplied one. */
static PfxPicture *
reduced (PfxBuilder *b, PfxPicture *source, const gint factors[2])
{
  PfxNode *rgba[4];

  for (guint i = source->id; i < b->pictures->len; i++) {
    PfxPicture *known = b->pictures->pdata[i];

    if (known->reduces == source && known->reduction[0] == factors[0] &&
        known->reduction[1] == factors[1])
      return known;
  }

  PfxPicture *picture = pfx_picture_new (
      b, source->layer, pfx_grid_reduce (source->grid, factors));
  picture->reduces = source;
  picture->reduction[0] = factors[0];
  picture->reduction[1] = factors[1];
  picture->is_texture = source->is_texture;
  picture->like_frame = source->layout.model == PFX_MODEL_YUV;
  picture->alpha = source->alpha ? PFX_ALPHA_PREMULTIPLIED : PFX_ALPHA_IGNORED;
  pfx_picture_read (b, source, PFX_SAMPLING_CLAMP,
      (PfxNode *[]){ b->uv[0], b->uv[1], nullptr }, rgba);
  pfx_picture_set_pattern (b, picture, rgba);
  return picture;
}

/* By how much to reduce first; 1 if the footprint can be filtered at once. */
static gint
reduction_for (PfxGraph *graph, const Coordinate *c, guint axis, gint size)
{
  gint most = max_footprint[axis];

  if (!c->footprint ||
      holds (graph, pfx_op (graph, LE, c->footprint, pfx_float (graph, 4))))
    return 1;

  /* Whole footprints divide exactly. Others keep two texels to hide in. */
  if (is_whole (graph, c->footprint)) {
    double footprint = pfx_peek (graph, nearest (graph, c->footprint));

    for (gint factor = most; factor > 1; factor--)
      if (fmod (footprint, factor) == 0)
        return MIN (factor, size);
  }
  PfxNode *factor = pfx_op (graph, FLOOR,
      pfx_clamp (graph, pfx_affine (graph, c->footprint, 0.5, 0), 2, most));
  return MIN ((gint) pfx_peek (graph, factor), size);
}

/* The stage's subsampled chroma needs one read of enlarged chroma, from the
 * middle of the block. */
static Coordinate
at_block_centre (
    PfxGraph *graph, const PfxPlace *place, Coordinate c, guint axis)
{
  if (place->block[axis] == 2 && c.slope && !c.slope->deps &&
      fabs (c.slope->range.lo) <= 1)
    set_rest (graph, &c,
        pfx_op (graph, ADD, c.rest,
            pfx_affine (graph, c.slope, (0.5 - place->phase[axis]) / 2, 0)));
  return c;
}

/* Returns whether the result is premultiplied. */
static bool
filter (PfxBuilder *b, PfxPlace *place, PfxPicture *picture, PfxSampling how,
    PfxNode *const uv[2], PfxNode *rgba[4])
{
  PfxGraph *graph = b->graph;
  Coordinate at[2];
  gint factors[2];

  pfx_picture_store (b, picture);
  for (guint i = 0; i < 2; i++) {
    gint size = picture->grid.axes[i].size;

    at[i] = locate (b, place, picture, how, i, uv[i]);
    if (size == 1)
      at[i].footprint = nullptr;
    factors[i] =
        place->reduces == picture ? 1 : reduction_for (graph, &at[i], i, size);
  }

  /* Where every pixel of a row reads the first texel, a back end can do it
   * once. */
  for (guint i = 0; i < 2 && place->wanted && !at[0].footprint &&
      !at[1].footprint && !is_same_along_row (uv[1]);
      i++)
    at[i] = (Coordinate){ at[i].position,
      pfx_op (graph, SELECT, place->wanted, at[i].at, pfx_float (graph, 0)) };

  bool straight = picture->alpha == PFX_ALPHA_STRAIGHT;
  if (factors[0] > 1 || factors[1] > 1 ||
      (straight && !(how & PFX_SAMPLING_POINT) &&
          (pfx_is_live (uv[0]) || pfx_is_live (uv[1]))))
    return filter (b, place, reduced (b, picture, factors), how, uv, rgba);
  if (straight)
    return filter_premultiplied (b, picture, how, at, rgba);

  Coordinate centres[2] = { at_block_centre (graph, place, at[0], 0),
    at_block_centre (graph, place, at[1], 1) };
  for (guint c = 0; c < 4; c++) {
    bool chroma = picture->like_frame && !picture->is_texture &&
        picture->layout.model == PFX_MODEL_YUV && (c == 1 || c == 2);
    rgba[c] = filter_channel (b, picture, c, how, chroma ? centres : at);
  }
  decode (graph, picture, rgba);
  return picture->alpha == PFX_ALPHA_PREMULTIPLIED;
}

static void
premultiply (PfxGraph *graph, PfxNode *rgba[4])
{
  for (guint c = 0; c < 3; c++)
    rgba[c] = pfx_op (graph, MUL, rgba[c], rgba[PFX_ALPHA]);
}

/* Blends the two nearest of the halved copies. */
static void
filter_levels (PfxBuilder *b, PfxPlace *place, PfxPicture *picture,
    PfxSampling how, PfxNode *const at[3], PfxNode *rgba[4])
{
  PfxGraph *graph = b->graph;
  guint last = MIN (MAX_LEVELS,
      g_bit_storage (MAX (picture->layout.width, picture->layout.height)) - 1);
  PfxNode *level = pfx_clamp (graph, pfx_op (graph, DENAN, at[2]), 0, last);

  rgba[0] = rgba[1] = rgba[2] = rgba[3] = pfx_float (graph, 0);
  for (guint k = 0; k <= last; k++) {
    PfxNode *distance =
        pfx_op (graph, ABS, pfx_affine (graph, level, 1, -(double) k));
    PfxNode *weight =
        pfx_clamp (graph, pfx_affine (graph, distance, -1, 1), 0, 1);
    PfxNode *texel[4];

    if (k > 0)
      picture = reduced (b, picture, (gint[]){ 2, 2 });
    if (holds (graph, pfx_op (graph, LE, pfx_float (graph, 1), distance)))
      continue;
    if (pfx_rate (weight) == PFX_RATE_ROW)
      place->wanted = pfx_op (graph, LT, pfx_float (graph, 0), weight);
    if (!filter (b, place, picture, how, at, texel) && picture->alpha)
      premultiply (graph, texel);
    place->wanted = nullptr;
    for (guint c = 0; c < 4; c++)
      rgba[c] = add_weighted (graph, rgba[c], texel[c], weight);
  }
}

void
pfx_sample (PfxBuilder *b, PfxPlace *place, PfxPicture *picture,
    PfxSampling how, PfxNode *const at[3], PfxNode *rgba[4])
{
  PfxGraph *graph = b->graph;
  bool premultiplied = picture->alpha != PFX_ALPHA_IGNORED;

  if (!picture->stored && !picture->must_store && !picture->reduces) {
    pfx_picture_draw (b, place, picture, rgba);
    return;
  }
  if (pfx_equals (graph, at[2], 0))
    premultiplied = filter (b, place, picture, how, at, rgba);
  else
    filter_levels (b, place, picture, how, at, rgba);

  if (place->reduces == picture) {
    if (picture->alpha && !premultiplied)
      premultiply (graph, rgba);
  } else if (premultiplied) {
    PfxNode *alpha = pfx_saturate (graph, rgba[PFX_ALPHA]);
    PfxNode *inverse = pfx_op (graph, DIV, pfx_float (graph, 1),
        pfx_op (graph, MAX, alpha, pfx_float (graph, 1e-9)));

    for (guint c = 0; c < 3; c++)
      rgba[c] = pfx_saturate (graph, pfx_op (graph, MUL, rgba[c], inverse));
    rgba[PFX_ALPHA] = alpha;
  }
}
