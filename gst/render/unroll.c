/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A small tile that slides over the frame, as grain does, is laid out once in
 * rows as long as the stage's, with the samples of each stride together. A read
 * of it is then a pointer, wherever the tile has slid to. */

#include "render/builder.h"

/* Floats within this are kept in 16 bits, with an error under 1e-4. */
constexpr double NARROW_LIMIT = 4.0;
constexpr double NARROW_GAIN = G_MAXUINT16 / (2 * NARROW_LIMIT);
constexpr gint MAX_STRIDE = 2;

static bool
narrows (PfxBuilder *b, const PfxPicture *picture, guint c)
{
  return picture->layout.channels[c].size == sizeof (float) &&
      b->scene->output.channels[0].depth <= 10 &&
      pfx_within (b->graph, picture->channels[c], -NARROW_LIMIT, NARROW_LIMIT);
}

/* Row y * stride + k holds samples k, k + stride... of row y. */
static void
add_stage (PfxBuilder *b, PfxPicture *picture, gint stride, gint columns)
{
  PfxGraph *graph = b->graph;
  PfxLayout layout = { columns, picture->layout.height * stride };
  PfxStage stage = { b->plan->images->len, 1, 1, layout.width, layout.height };
  PfxNode *row = pfx_affine (
      graph, pfx_position (graph, PFX_OP_Y, stage.rows), 1.0 / stride, 0);
  PfxNode *x = pfx_affine (graph,
      pfx_op (graph, ADD, pfx_position (graph, PFX_OP_X, stage.columns),
          pfx_op (graph, FRAC, row)),
      stride, 0);

  for (guint c = 0; c < 4; c++) {
    PfxNode *source = picture->channels[c];
    PfxChannel *channel = &layout.channels[c];

    if (!source || pfx_is_uniform (source))
      continue;
    PfxNode *sample = pfx_node (graph, PFX_OP_FETCH, PFX_READ_REPEATS,
        (PfxNode *[]){ source, x, pfx_op (graph, FLOOR, row), nullptr });
    PfxChannel given = picture->layout.channels[c];
    if (narrows (b, picture, c)) {
      given = (PfxChannel){ 2, 16 };
      sample =
          pfx_affine (graph, sample, NARROW_GAIN, NARROW_LIMIT * NARROW_GAIN);
    }
    *channel =
        (PfxChannel){ given.size, given.depth, .plane = c, .step = given.size };
    stage.block.samples[c][0][0] = sample;
    picture->unrolled[stride - 1][c] =
        pfx_computed_channel (graph, 4 * stage.image + c, 0, &sample, 1);
  }
  pfx_builder_add_image (
      b, (PfxPlanImage){ PFX_ROLE_TARGET, layout, .layer = picture->layer });
  g_array_append_val (b->plan->stages, stage);
}

static PfxNode *
modulo (PfxGraph *graph, PfxNode *whole, gint period)
{
  PfxNode *turns = pfx_op (
      graph, FLOOR, pfx_affine (graph, whole, 1.0 / period, 0.5 / period));

  return pfx_op (graph, SUB, whole, pfx_affine (graph, turns, period, 0));
}

PfxNode *
pfx_scan_unrolled (
    PfxBuilder *b, PfxPicture *picture, guint c, const PfxNode *scan)
{
  PfxGraph *graph = b->graph;
  const PfxLayout *tile = &picture->layout;
  PfxNode *position = scan->args[1];
  gint stride = (gint) PFX_SCAN_STRIDE (scan),
       frame_width = b->scene->input.width;

  if (!(scan->index & PFX_READ_REPEATS) || scan->deps & PFX_ON_VIDEO ||
      !(scan->deps & PFX_ON_TIME) || stride > MAX_STRIDE ||
      tile->channels[1].x_shift ||
      (gint) position->index * stride > frame_width + 1 ||
      tile->width > frame_width / 2 || tile->height > b->scene->input.height ||
      frame_width + tile->width > PFX_MAX_SIDE ||
      tile->height * stride > PFX_MAX_SIDE)
    return nullptr;
  if (!picture->unrolled[stride - 1][c])
    add_stage (b, picture, stride, (frame_width + tile->width) / stride + 1);

  PfxNode *steps = pfx_affine (
      graph, modulo (graph, scan->args[2], tile->width), 1.0 / stride, 0);
  PfxNode *row = pfx_affine (graph,
      pfx_op (graph, ADD, modulo (graph, scan->args[3], tile->height),
          pfx_op (graph, FRAC, steps)),
      stride, 0);
  PfxNode *sample = pfx_node (graph, PFX_OP_SCAN, 1 << 1,
      (PfxNode *[]){ picture->unrolled[stride - 1][c], position,
          pfx_op (graph, FLOOR, steps), row });

  return narrows (b, picture, c)
      ? pfx_affine (graph, sample, 1 / NARROW_GAIN, -NARROW_LIMIT)
      : sample;
}
