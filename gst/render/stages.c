/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws pictures into images. */

#include "graph/simplify.h"
#include "render/builder.h"
#include "render/color.h"

#include <math.h>

/* What 16-bit codes stand for between fused effects: all that YUV decodes to,
 * and some room. */
constexpr double WIDE_LOW = -1.5;
constexpr double WIDE_HIGH = 2.5;

typedef struct {
  PfxBuilder *b;
  PfxPlace *place;
  PfxPicture *picture;
} Drawing;

static PfxNode *
resolve_read (Drawing *d, PfxNode *node, PfxNode *const *args)
{
  PfxBuilder *b = d->b;
  PfxPicture *source = pfx_picture_of_handle (b, args[0]);
  guint first = 0;

  /* The four components of a read are resolved together. */
  while (pfx_is_uniform (source->handles[first]))
    first++;
  PfxNode *key = pfx_node (b->graph, PFX_OP_TEXTURE, node->index,
      (PfxNode *[]){ source->handles[first], args[1], args[2], args[3] });
  PfxNode **rgba = g_hash_table_lookup (d->place->reads, key);

  if (pfx_graph_size (b->graph) > PFX_MAX_PLAN_NODES)
    pfx_builder_fail (b, d->picture->layer,
        "the plan needs more than " G_STRINGIFY (PFX_MAX_PLAN_NODES) " nodes");
  if (b->error)
    return pfx_float (b->graph, 0);
  if (!rgba) {
    rgba = g_new (PfxNode *, 4);
    pfx_sample (b, d->place, source, node->index, args + 1, rgba);
    g_hash_table_insert (d->place->reads, key, rgba);
  }
  return rgba[args[0]->index % 4];
}

static PfxNode *
draw_node (PfxNode *node, PfxNode *const *args, gpointer data)
{
  Drawing *d = data;

  if (node == d->b->uv[0] || node == d->b->uv[1])
    return d->place->uv[node == d->b->uv[1]];
  if (node->op == PFX_OP_TEXTURE)
    return resolve_read (d, node, args);
  if (node->op == PFX_OP_LERP || node->op == PFX_OP_SELECT) {
    PfxWeight weight = { node, args[node->op == PFX_OP_LERP ? 2 : 0] };
    g_array_append_val (d->place->weights, weight);
  }
  return nullptr;
}

void
pfx_picture_draw (
    PfxBuilder *b, PfxPlace *place, PfxPicture *picture, PfxNode *rgba[4])
{
  Drawing drawing = { b, place, picture };

  if (!picture->pattern[0]) {
    pfx_sample (b, place, picture, PFX_SAMPLING_DEFAULT,
        (PfxNode *[]){ place->uv[0], place->uv[1], pfx_float (b->graph, 0) },
        rgba);
    return;
  }
  memcpy (rgba, picture->pattern, sizeof picture->pattern);
  pfx_graph_rewrite (b->graph, rgba, 4, draw_node, &drawing);
}

/* Pairs of pixels read subsampled chroma without repeating it. */
static bool
may_want_pairs (const PfxBuilder *b, const PfxGrid *grid)
{
  PfxGrid frame = pfx_grid_of_frame (b);

  return pfx_grid_equal (grid, &frame) && b->scene->input.channels[1].x_shift;
}

static bool
reads_subsampled_chroma (const PfxBlock *block)
{
  g_autoptr (GPtrArray) order = pfx_graph_order (
      PFX_BLOCK_NODES (block), PFX_BLOCK_SIZE, nullptr, nullptr);

  for (guint i = 0; i < order->len; i++)
    if (pfx_rate (order->pdata[i]) == PFX_RATE_CHROMA)
      return true;
  return false;
}

static PfxStage
stage_new (const PfxLayout *layout, bool in_pairs)
{
  PfxStage stage = { .block_width =
                         in_pairs ? 2 : 1 << layout->channels[1].x_shift,
    .block_height = 1 << layout->channels[1].y_shift };

  stage.columns = (layout->width - 1) / stage.block_width + 1;
  stage.rows = (layout->height - 1) / stage.block_height + 1;
  return stage;
}

/* Fills the stage's block with R'G'B'A for each pixel. */
static void
draw_block (
    PfxBuilder *b, PfxPicture *picture, PfxStage *stage, GArray *weights)
{
  for (gint row = 0; row < stage->block_height; row++)
    for (gint column = 0; column < stage->block_width; column++) {
      g_autoptr (GHashTable) reads =
          g_hash_table_new_full (nullptr, nullptr, nullptr, g_free);
      PfxPlace place = { &picture->grid, picture->reduces,
        { pfx_position (b->graph, PFX_OP_X, stage->columns),
            pfx_position (b->graph, PFX_OP_Y, stage->rows) },
        .block = { stage->block_width, stage->block_height },
        .phase = { column, row }, reads, weights };
      PfxNode *rgba[4];

      for (guint i = 0; i < 2; i++) {
        const PfxAxis *axis = &picture->grid.axes[i];

        place.uv[i] = pfx_affine (b->graph, place.position[i],
            place.block[i] / axis->scale,
            (place.phase[i] - axis->offset) / axis->scale);
      }
      pfx_picture_draw (b, &place, picture, rgba);
      for (guint c = 0; c < 4; c++)
        stage->block.samples[c][row][column] = rgba[c];
    }
}

/* The mean of two neighbours; the first alone where an odd size has no second.
 */
static PfxNode *
average (
    PfxGraph *graph, PfxNode *first, PfxNode *second, PfxOp axis, gint size)
{
  PfxNode *exists =
      pfx_op (graph, LT, pfx_position (graph, axis, (size + 1) / 2),
          pfx_float (graph, (size - 1) / 2.0));

  if (size % 2 == 0)
    return pfx_affine (graph, pfx_op (graph, ADD, first, second), 0.5, 0);
  return pfx_op (graph, ADD, first,
      pfx_op (graph, MUL, pfx_op (graph, SUB, second, first),
          pfx_op (graph, SELECT, exists, pfx_float (graph, 0.5),
              pfx_float (graph, 0))));
}

static void
encode_block (PfxGraph *graph, const PfxLayout *layout, double low, double high,
    PfxBlock *block)
{
  for (guint pixel = 0; pixel < 4; pixel++) {
    PfxNode **samples = PFX_BLOCK_NODES (block) + pixel, *values[4];

    if (!samples[0])
      continue;
    for (gsize c = 0; c < 4; c++)
      values[c] = pfx_affine (
          graph, samples[4 * c], 1 / (high - low), -low / (high - low));
    pfx_color_encode (graph, layout, values);
    for (gsize c = 0; c < 4; c++)
      samples[4 * c] = layout->channels[c].size ? values[c] : nullptr;
  }

  for (guint c = 0; c < 4; c++) {
    PfxNode *(*samples)[2] = block->samples[c];

    for (guint row = 0; row < 2 && layout->channels[c].x_shift; row++)
      if (samples[row][0])
        samples[row][0] = average (graph, samples[row][0],
            g_steal_pointer (&samples[row][1]), PFX_OP_X, layout->width);
    if (layout->channels[c].y_shift)
      samples[0][0] = average (graph, samples[0][0],
          g_steal_pointer (&samples[1][0]), PFX_OP_Y, layout->height);
  }
}

/* Simplifies, and keeps each sample to what its channel can hold. */
static void
finish_block (
    PfxGraph *graph, const PfxLayout *layout, bool persistent, PfxBlock *block)
{
  PfxBlock raw = *block;

  pfx_simplify (graph, PFX_BLOCK_NODES (block), PFX_BLOCK_SIZE);
  for (guint i = 0; i < PFX_BLOCK_SIZE; i++) {
    const PfxChannel *channel = &layout->channels[i / 4];
    PfxNode **sample = &PFX_BLOCK_NODES (block)[i];
    double top = ldexp (1, channel->depth) - 1;

    if (!*sample)
      continue;
    if (channel->size == sizeof (float)) {
      /* Simplifying can lose track of a range. */
      if (persistent ||
          !pfx_within (graph, *sample, -10 * PFX_FINITE, 10 * PFX_FINITE))
        *sample = pfx_clamp (graph, pfx_op (graph, DENAN, *sample),
            -PFX_TARGET_LIMIT, PFX_TARGET_LIMIT);
    } else if (!pfx_within (graph, *sample, -0.25, top + 0.25) &&
        !pfx_within (graph, PFX_BLOCK_NODES (&raw)[i], -0.25, top + 0.25)) {
      *sample = pfx_op (graph, DENAN, *sample);
      if (!pfx_within (graph, *sample, -0.25, INFINITY))
        *sample = pfx_op (graph, MAX, *sample, pfx_float (graph, 0));
      if (!pfx_within (graph, *sample, -INFINITY, top + 0.25))
        *sample = pfx_op (graph, MIN, *sample, pfx_float (graph, top));
    }
  }
}

static bool
only_copies (const PfxBlock *block)
{
  for (guint i = 0; i < PFX_BLOCK_SIZE; i++) {
    const PfxNode *sample = PFX_BLOCK_NODES (block)[i];

    if (sample && sample->op != PFX_OP_SCAN && !pfx_is_uniform (sample))
      return false;
  }
  return true;
}

static void
finish_stage (PfxBuilder *b, PfxStage *stage, const GArray *weights,
    const PfxLayout *layout, const PfxPicture *picture)
{
  PfxGraph *graph = b->graph;
  bool persistent = picture && picture->history;
  double low = picture ? picture->low : 0, high = picture ? picture->high : 1;
  PfxNode *touched = nullptr;

  pfx_find_gate (graph, weights, stage);
  pfx_share_reads (b, &stage->block);
  if (stage->gate) {
    pfx_share_reads (b, &stage->shortcut);
    encode_block (graph, layout, low, high, &stage->shortcut);
    PfxBlock plain = stage->shortcut;
    finish_block (graph, layout, persistent, &stage->shortcut);

    /* What no effect touches keeps its bytes, and so gets no dither. */
    if (only_copies (&stage->shortcut)) {
      touched = stage->gate;
    } else if (stage->dithered) {
      stage->shortcut = plain;
      pfx_dither (graph, stage, nullptr, &stage->shortcut);
      finish_block (graph, layout, persistent, &stage->shortcut);
    }
  }

  encode_block (graph, layout, low, high, &stage->block);
  if (stage->dithered)
    pfx_dither (graph, stage, touched, &stage->block);
  finish_block (graph, layout, persistent, &stage->block);
  if (stage->gate &&
      4 * pfx_count_live (&stage->shortcut) >=
          3 * pfx_count_live (&stage->block)) {
    stage->gate = nullptr;
    stage->shortcut = (PfxBlock){};
  }
}

static bool
block_within (PfxGraph *graph, const PfxBlock *block, double low, double high)
{
  for (guint i = 0; i < PFX_BLOCK_SIZE; i++)
    if (PFX_BLOCK_NODES (block)[i] &&
        !pfx_within (graph, PFX_BLOCK_NODES (block)[i], low, high))
      return false;
  return true;
}

/* Between fused effects, 16 bits carry a frame with half the traffic. */
static void
narrow_storage (PfxBuilder *b, PfxPicture *picture, const PfxBlock *block)
{
  if (picture->pass || picture->reduces)
    return;
  if (!block_within (b->graph, block, 0, 1)) {
    if (b->scene->output.channels[0].depth > 10 ||
        !block_within (b->graph, block, WIDE_LOW, WIDE_HIGH))
      return;
    picture->low = WIDE_LOW;
    picture->high = WIDE_HIGH;
  }
  /* A gather then loads four channels as two words. */
  bool in_pairs = picture->is_gathered && b->scene->input.has_alpha;
  for (guint c = 0; c < 4; c++)
    picture->layout.channels[c] = in_pairs
        ? (PfxChannel){ 2, 16, .plane = c & 2, .offset = 2 * (c & 1),
            .step = 4 }
        : (PfxChannel){ 2, 16, .plane = c, .step = 2 };
}

/* What a read of the channel gives: a uniform or an equal channel if it can. */
static PfxNode *
stored_channel (
    PfxBuilder *b, const PfxPicture *picture, const PfxStage *stage, guint c)
{
  const PfxChannel *channel = &picture->layout.channels[c];
  PfxNode *contents[4];
  PfxDeps deps = 0;
  guint n = 0;

  for (guint i = 0; i < 4; i++) {
    contents[n] = stage->block.samples[c][i / 2][i % 2];
    if (contents[n])
      deps |= contents[n++]->deps;
  }
  if (!picture->history) {
    if (!(deps & (PFX_ON_ROW | PFX_ON_COLUMN)))
      return contents[0];
    for (guint other = 0; other < c; other++)
      if (memcmp (stage->block.samples[other], stage->block.samples[c],
              sizeof stage->block.samples[c]) == 0)
        return picture->channels[other];
  }

  if (deps & (PFX_ON_TIME | PFX_ON_VIDEO))
    deps = channel->x_shift ? PFX_ON_VIDEO : PFX_ON_VIDEO | PFX_ON_DETAIL;
  else
    deps = 0;
  if (channel->size == sizeof (float))
    return pfx_computed_channel (
        b->graph, 4 * stage->image + c, deps, contents, n);
  return pfx_channel (b->graph, 4 * stage->image + c, deps,
      (PfxRange){ 0, G_MAXUINT16, false });
}

void
pfx_picture_store (PfxBuilder *b, PfxPicture *picture)
{
  if (picture->stored)
    return;

  g_autoptr (GArray) weights = g_array_new (false, false, sizeof (PfxWeight));
  picture->layout = pfx_picture_storage (b, picture);
  bool in_pairs = !picture->layout.channels[1].x_shift &&
      may_want_pairs (b, &picture->grid);
  PfxStage stage = stage_new (&picture->layout, in_pairs);

  draw_block (b, picture, &stage, weights);
  /* Only drawing tells. Needless pairs are picked apart and woven again. */
  if (in_pairs && !reads_subsampled_chroma (&stage.block)) {
    stage = stage_new (&picture->layout, false);
    g_array_set_size (weights, 0);
    draw_block (b, picture, &stage, weights);
  }
  narrow_storage (b, picture, &stage.block);
  finish_stage (b, &stage, weights, &picture->layout, picture);

  stage.image = pfx_builder_add_image (b,
      (PfxPlanImage){ picture->history ? PFX_ROLE_PERSISTENT : PFX_ROLE_TARGET,
          picture->layout, picture->history ? picture->history->image : 0,
          .layer = picture->layer,
          .name = picture->pass ? picture->pass->target : nullptr });
  if (picture->history)
    pfx_plan_image (b->plan, picture->history->image)->twin = stage.image;
  for (guint c = 0; c < 4; c++)
    picture->channels[c] = stored_channel (b, picture, &stage, c);
  picture->image = stage.image;
  picture->stored = true;
  g_array_append_val (b->plan->stages, stage);
}

/* The x of RGBx keeps its bytes. */
static void
keep_padding (PfxBuilder *b, const PfxPicture *input, PfxStage *stage)
{
  PfxGraph *graph = b->graph;
  PfxNode *padding = pfx_node (graph, PFX_OP_SCAN, 1 << 1,
      (PfxNode *[]){ input->channels[PFX_ALPHA],
          pfx_position (graph, PFX_OP_X, stage->columns), pfx_float (graph, 0),
          pfx_position (graph, PFX_OP_Y, stage->rows) });

  stage->block.samples[PFX_ALPHA][0][0] = padding;
  if (stage->gate)
    stage->shortcut.samples[PFX_ALPHA][0][0] = padding;
}

void
pfx_build_output (PfxBuilder *b, PfxPicture *picture)
{
  const PfxPicture *input = b->pictures->pdata[0];
  PfxLayout layout = pfx_plan_image (b->plan, PFX_OUTPUT_IMAGE)->layout;
  g_autoptr (GArray) weights = g_array_new (false, false, sizeof (PfxWeight));
  PfxStage stage = stage_new (&layout, may_want_pairs (b, &picture->grid));

  for (guint i = 0; i < b->pictures->len; i++)
    if (((PfxPicture *) b->pictures->pdata[i])->history)
      pfx_picture_store (b, b->pictures->pdata[i]);

  stage.image = PFX_OUTPUT_IMAGE;
  stage.dithered = b->dithers && layout.channels[0].depth == 8;
  draw_block (b, picture, &stage, weights);
  finish_stage (b, &stage, weights, &layout, nullptr);
  if (!layout.has_alpha && input->channels[PFX_ALPHA] &&
      pfx_layout_equal (&layout, &input->layout))
    keep_padding (b, input, &stage);
  g_array_append_val (b->plan->stages, stage);
}
