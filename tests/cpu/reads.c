/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every kind of read, of every kind of image, against what plan.h says it
 * means. */

#include "rig.h"

#include <math.h>

static PfxLayout
random_layout (GRand *random)
{
  /* Size, depth, shift, plane, offset, step, and the subsampling. */
  static const PfxChannel formats[][4] = {
    { { 1, 8, 0, 0, 0, 1 }, { 1, 8, 0, 1, 0, 1, 1, 1 },
        { 1, 8, 0, 2, 0, 1, 1, 1 } },
    { { 1, 8, 0, 0, 0, 1 }, { 1, 8, 0, 1, 1, 2, 1, 1 },
        { 1, 8, 0, 1, 0, 2, 1, 1 } },
    { { 1, 8, 0, 0, 1, 2 }, { 1, 8, 0, 0, 0, 4, 1, 0 },
        { 1, 8, 0, 0, 2, 4, 1, 0 } },
    { { 2, 10, 6, 0, 0, 2 }, { 2, 10, 6, 1, 0, 4, 1, 1 },
        { 2, 10, 6, 1, 2, 4, 1, 1 } },
    { { 1, 8, 0, 0, 2, 3 }, { 1, 8, 0, 0, 1, 3 }, { 1, 8, 0, 0, 0, 3 } },
    { { 1, 8, 0, 0, 1, 4 }, { 1, 8, 0, 0, 2, 4 }, { 1, 8, 0, 0, 3, 4 },
        { 1, 8, 0, 0, 0, 4 } },
    { { 2, 16, 0, 0, 0, 6 }, { 2, 16, 0, 0, 2, 6 }, { 2, 16, 0, 0, 4, 6 } },
    { { 2, 16, 0, 0, 2, 8 }, { 2, 16, 0, 0, 4, 8 }, { 2, 16, 0, 0, 6, 8 },
        { 2, 16, 0, 0, 0, 8 } },
    { { 4, 0, 0, 0, 0, 4 }, { 4, 0, 0, 1, 0, 4 }, { 4, 0, 0, 2, 0, 4 } },
  };
  PfxLayout layout = { g_rand_int_range (random, 1, 24),
    g_rand_int_range (random, 1, 7) };

  memcpy (layout.channels,
      formats[g_rand_int_range (random, 0, G_N_ELEMENTS (formats))],
      sizeof layout.channels);
  /* Only whole macropixels can repeat. */
  if (layout.channels[1].step == 4 && layout.channels[1].x_shift &&
      layout.channels[0].size == 1)
    layout.width += layout.width % 2;
  return layout;
}

static gint
place (double position, gint count, bool repeats)
{
  return (gint) (repeats ? position - count * floor (position / count)
                         : CLAMP (position, 0, count - 1));
}

static double
wanted_read (const PfxImage *image, guint c, bool in_pixels, bool repeats,
    double x, double y)
{
  const PfxLayout *layout = &image->layout;
  const PfxChannel *channel = &layout->channels[c];
  double sum = 0;

  for (guint corner = 0; corner < 4; corner++) {
    double at_x = floor (x) + (corner & 1), at_y = floor (y) + (corner >> 1);
    gint column = in_pixels
        ? place (at_x, layout->width, repeats) >> channel->x_shift
        : place (at_x, pfx_channel_width (layout, c), repeats);
    gint row = in_pixels
        ? place (at_y, layout->height, repeats) >> channel->y_shift
        : place (at_y, pfx_channel_height (layout, c), repeats);

    sum += (1 - fabs (at_x - x)) * (1 - fabs (at_y - y)) *
        rig_sample (image, c, column, row);
  }
  return sum;
}

static PfxNode *
whole (Rig *rig, PfxNode *node)
{
  return pfx_op (rig->graph, FLOOR, node);
}

/* Stores the position in channels 0 and 1, and two channels of the read after
 * them. */
static void
build_read (Rig *rig, GRand *random, PfxOp op, bool repeats, guint first)
{
  PfxGraph *graph = rig->graph;
  guint stride = g_rand_int_range (random, 1, 5);
  PfxNode *x = pfx_affine (graph, rig_scan (rig, PFX_INPUT_IMAGE, 0), 60, -20);
  PfxNode *y = pfx_affine (graph, rig_scan (rig, PFX_INPUT_IMAGE, 1), 20, -7);
  PfxNode *offset = g_rand_boolean (random)
      ? pfx_float (graph, g_rand_int_range (random, -30, 10))
      : pfx_affine (graph, rig->y, 7, -20);

  if (op == PFX_OP_SCAN || op == PFX_OP_STRETCH)
    y = whole (
        rig, pfx_affine (graph, rig->y, g_rand_boolean (random) ? 2 : 0.7, -2));
  if (op == PFX_OP_SCAN)
    x = pfx_op (graph, ADD, pfx_affine (graph, rig->x, stride, 0), offset);
  if (op == PFX_OP_STRETCH && g_rand_boolean (random))
    x = pfx_affine (graph, rig->x, 0.7, -5);
  if (op == PFX_OP_FETCH) {
    x = whole (rig, x);
    y = whole (rig, y);
  }

  rig->stage.block.samples[0][0][0] = x;
  rig->stage.block.samples[1][0][0] = y;
  for (guint i = 0; i < 2; i++) {
    PfxNode *channel = rig_channel (rig, RIG_TEXTURE_IMAGE, first + i);

    rig->stage.block.samples[2 + i][0][0] = op == PFX_OP_SCAN
        ? pfx_node (graph, op, repeats | stride << 1,
              (PfxNode *[]){ channel, rig->x, offset, y })
        : pfx_node (
              graph, op, repeats, (PfxNode *[]){ channel, x, y, nullptr });
  }
}

static void
test_read (gconstpointer data)
{
  PfxOp op = GPOINTER_TO_INT (data);

  for (guint seed = 0; seed < 250; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    PfxLayout frame =
        rig_layout (g_rand_int_range (random, 1, 150), 6, 4, 0, true);
    PfxLayout texture = random_layout (random);
    g_autoptr (Rig) rig = rig_new (random, &frame, &texture);
    bool repeats = g_rand_boolean (random);
    guint first = g_rand_int_range (random, 0, 2);

    g_test_message ("seed %u", seed);
    build_read (rig, random, op, repeats, first);
    rig_run (rig, nullptr, 0);
    for (gint i = 0; i < 2 * frame.width * frame.height; i++) {
      gint x = i / 2 % frame.width, y = i / 2 / frame.width;

      g_assert_cmpfloat_with_epsilon (rig_sample (rig->output, 2 + i % 2, x, y),
          wanted_read (rig->texture, first + i % 2, op == PFX_OP_SAMPLE,
              repeats, rig_sample (rig->output, 0, x, y),
              rig_sample (rig->output, 1, x, y)),
          1e-5 * (1 << texture.channels[0].depth));
    }
  }
}

static void
test_wild_positions_stay_inside (void)
{
  static const PfxOp ops[] = { PFX_OP_FETCH, PFX_OP_STRETCH, PFX_OP_SAMPLE,
    PFX_OP_SCAN };

  for (guint seed = 0; seed < 100; seed++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (seed);
    PfxLayout frame = rig_layout (40, 6, 4, 0, true),
              texture = random_layout (random);
    g_autoptr (Rig) rig = rig_new (random, &frame, &texture);
    PfxGraph *graph = rig->graph;
    /* NaN, infinities and huge numbers of both signs. */
    PfxNode *row = pfx_op (graph, DIV, pfx_affine (graph, rig->y, 1e20, -2e20),
        pfx_op (graph, MAX, pfx_affine (graph, rig->y, 1, -3),
            pfx_float (graph, 0)));
    PfxNode *column = pfx_op (
        graph, MUL, row, pfx_affine (graph, rig_scan (rig, 0, 0), 2, -1));
    PfxNode *channel = rig_channel (rig, RIG_TEXTURE_IMAGE, seed % 3);

    for (guint i = 0; i < 4; i++)
      rig->stage.block.samples[i][0][0] = ops[i] == PFX_OP_SCAN
          ? pfx_node (graph, ops[i], seed % 2 | 2 << 1,
                (PfxNode *[]){ channel, rig->x, row, row })
          : pfx_node (graph, ops[i], seed % 2,
                (PfxNode *[]){ channel, column,
                    ops[i] == PFX_OP_STRETCH ? row : column, nullptr });
    rig_run (rig, nullptr, 0);
    for (gint i = 0; i < 4 * 40 * 6; i++) {
      double value = rig_sample (rig->output, i % 4, i / 4 % 40, i / 160);

      g_assert_true (value >= 0 && value <= channel->range.hi);
    }
  }
}

static double
wanted_lookup (const PfxImage *cube, guint c, const double at[3])
{
  gint side = cube->layout.width, cell[3];
  double fraction[3], before = 1, sum = 0;
  bool walked[3] = { false };

  for (guint i = 0; i < 3; i++) {
    cell[i] = (gint) CLAMP (floor (at[i]), 0, side - 2);
    fraction[i] = CLAMP (at[i] - cell[i], 0, 1);
  }
  for (guint step = 0; step < 3; step++) {
    gint axis = -1;

    for (gint i = 0; i < 3; i++)
      if (!walked[i] && (axis < 0 || fraction[i] > fraction[axis]))
        axis = i;
    sum += (before - fraction[axis]) *
        rig_sample (cube, c, cell[0], cell[1] + side * cell[2]);
    before = fraction[axis];
    walked[axis] = true;
    cell[axis]++;
  }
  return sum + before * rig_sample (cube, c, cell[0], cell[1] + side * cell[2]);
}

static void
test_lookup_is_tetrahedral (void)
{
  for (gint side = 2; side < 7; side++) {
    g_autoptr (GRand) random = g_rand_new_with_seed (side);
    PfxLayout frame = rig_layout (700, 1, 4, 0, true);
    PfxLayout cube = rig_layout (side, side * side, 4, 0, false);
    g_autoptr (Rig) rig = rig_new (random, &frame, &cube);
    PfxNode *at[3];

    for (guint c = 0; c < 3; c++)
      at[c] = pfx_affine (rig->graph, rig_scan (rig, 0, c), side, -0.5);
    for (guint c = 0; c < 3; c++)
      rig->stage.block.samples[c][0][0] = pfx_op (rig->graph, LOOKUP,
          rig_channel (rig, RIG_TEXTURE_IMAGE, c), at[0], at[1], at[2]);
    rig_run (rig, nullptr, 0);
    for (gint x = 0; x < frame.width; x++) {
      double position[3];

      for (guint c = 0; c < 3; c++)
        position[c] = rig_sample (rig->input, c, x, 0) * side - 0.5;
      for (guint c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon (rig_sample (rig->output, c, x, 0),
            wanted_lookup (rig->texture, c, position), 1e-5);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_data_func (
      "/reads/scan", GINT_TO_POINTER (PFX_OP_SCAN), test_read);
  g_test_add_data_func (
      "/reads/fetch", GINT_TO_POINTER (PFX_OP_FETCH), test_read);
  g_test_add_data_func (
      "/reads/stretch", GINT_TO_POINTER (PFX_OP_STRETCH), test_read);
  g_test_add_data_func (
      "/reads/sample", GINT_TO_POINTER (PFX_OP_SAMPLE), test_read);
  g_test_add_func ("/reads/lookup-is-tetrahedral", test_lookup_is_tetrahedral);
  g_test_add_func (
      "/reads/wild-positions-stay-inside", test_wild_positions_stay_inside);
  return g_test_run ();
}
