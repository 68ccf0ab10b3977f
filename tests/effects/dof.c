/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxdof: its discs, its edges, and how it reads depth. */

#include "shapes.h"

constexpr gint SIDE = 360;

/* The path of a depth map with one square in it. */
static const char *
square_depth (guint inside, guint outside, gint left, gint side)
{
  g_autoptr (TestFrame) depth = gray_frame (SIDE, SIDE, outside);

  paint (depth, left, left, side, side, 0x010101 * inside);
  return test_frame_save_png (depth, "depth.png");
}

static void
test_square_in_focus_has_no_halo (void)
{
  static const double apertures[] = { 0.005, 0.015, 0.045, 0.1 };

  for (gint i = 0; i < 8; i++) {
    g_autoptr (TestFrame) input = gray_frame (SIDE, SIDE, 0);
    guint depth = i < 4 ? 0 : 128;

    paint (input, 120 + i, 120 + i, 101, 101, 0xffffff);
    g_autoptr (TestFrame) output = test_apply (input,
        "postfxdof depth-texture=%s focus=%f aperture=%f highlights=1",
        square_depth (depth, 255, 120 + i, 101), depth / 255.0,
        apertures[i % 4]);
    g_assert_cmpuint (test_frame_distance (input, output), <=, 2);
  }
}

static void
test_foreground_spreads_over_what_is_sharp (void)
{
  g_autoptr (TestFrame) input = gray_frame (SIDE, SIDE, 0);

  paint (input, 120, 120, 120, 120, 0xc8c8c8);
  g_autoptr (TestFrame) output = test_apply (input,
      "postfxdof depth-texture=%s focus=1 aperture=0.05 highlights=0",
      square_depth (0, 255, 120, 120));

  /* The share of a disc of 18 pixels that lies beyond a straight edge. */
  for (gint x = 90; x < 150; x++) {
    double t = CLAMP ((120 - (x + 0.5)) / 18, -1, 1);
    double covered = (acos (t) - t * sqrt (1 - t * t)) / G_PI;

    g_assert_cmpfloat_with_epsilon (red_at (output, x, 180), 200 * covered, 4);
  }
}

static void
test_highlights_are_discs_sized_by_depth (void)
{
  static const struct {
    guint depth;
    double radius;
  } cases[] = { { 255, 36 }, { 0, 36 }, { 191, 18 }, { 64, 18 } };
  g_autoptr (TestFrame) input = gray_frame (SIDE, SIDE, 0);

  paint (input, 176, 176, 8, 8, 0xffffff);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxdof depth-texture=%s aperture=0.1",
            square_depth (0, cases[i].depth, 0, 0));
    gint middle = red_at (output, 180, 180);

    g_assert_cmpint (middle, >, 30);
    for (gint y = 0; y < SIDE; y++)
      for (gint x = 0; x < SIDE; x++) {
        double beyond = hypot (x - 179.5, y - 179.5) - cases[i].radius;

        /* The spot's size and two texels are the rim. */
        if (fabs (beyond) > 15)
          g_assert_cmpfloat_with_epsilon (
              red_at (output, x, y), beyond < 0 ? middle : 0, 0.05 * middle);
      }
  }
}

/* A disc's standard deviation is half its radius. The spot's size and the soft
 * rim add to that, most of all in the rows of a field. */
static void
test_discs_are_round_on_the_screen (void)
{
  static const char *const caps[] = { "", ",interlace-mode=interleaved",
    ",pixel-aspect-ratio=(fraction)3/2" };

  for (guint i = 0; i < G_N_ELEMENTS (caps); i++) {
    g_autoptr (TestFrame) input =
        deep_frame (200, 720, caps[i], (GstVideoRectangle){ 94, 94, 12, 12 });
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxdof focus=0 aperture=0.05 highlights=0");
    Spot spot = measure_spot (output, 0, 1);

    g_assert_cmpfloat_with_epsilon (spot.sum, 144, 3);
    g_assert_cmpfloat_with_epsilon (spot.down, 18 + 1.25, 1.25);
    g_assert_cmpfloat_with_epsilon (
        spot.across, (i == 2 ? 12 : 18) + 1.25, 1.25);
  }
}

static void
test_tilt_shift_keeps_a_band_sharp (void)
{
  g_autoptr (TestFrame) input = gray_frame (SIDE, SIDE, 0);

  for (gint x = 0; x < SIDE; x += 2)
    paint (input, x, 0, 1, SIDE, 0xc8c8c8);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxdof focus=0.25 highlights=0");

  for (gint x = 100; x < 110; x++) {
    for (gint y = 255; y < 285; y++)
      g_assert_cmpint (red_at (output, x, y), ==, red_at (input, x, y));
    g_assert_cmpfloat_with_epsilon (red_at (output, x, 90), 100, 3);
  }
}

static void
test_depth_is_decoded_and_holes_are_filled (void)
{
  static const struct {
    const char *settings;
    gint around, hole;
  } cases[] = {
    { "", 102, 0 },
    { "depth-invert=true", 153, 255 },
    { "depth-holes=fill", 102, 102 },
    { "depth-near=0.2 depth-far=0.45", 204, 204 },
    { "depth-near=0.2 depth-far=0.45 depth-invert=true", 51, 51 },
    { "depth-near=0.2 depth-far=0.45 depth-holes=none", 204, 0 },
  };
  g_autoptr (TestFrame) input = gray_frame (200, 150, 9);
  const char *path = square_depth (0, 102, 165, 30);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxdof show-depth=true depth-texture=%s %s",
            path, cases[i].settings);

    g_assert_cmpfloat_with_epsilon (
        red_at (output, 9, 9), cases[i].around, 1.5);
    for (gint x = 0; x < 200 && cases[i].hole == cases[i].around; x++)
      g_assert_cmpfloat_with_epsilon (
          red_at (output, x, 75), cases[i].hole, 1.5);
    g_assert_cmpfloat_with_epsilon (
        red_at (output, 100, 75), cases[i].hole, 1.5);
  }
}

/* Millimetres from a depth camera: 2000 to 2255 are within one 8-bit step. */
static void
test_stream_keeps_sixteen_bits (void)
{
  g_autoptr (TestFrame) depth = test_frame_new ("GRAY16_LE", 256, 16, nullptr);
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc ! video/x-raw,format=RGBA,width=256,height=16 ! "
      "postfxtexture name=t slot=depth-texture ! postfxdof show-depth=true "
      "depth-near=%.9f depth-far=%.9f ! appsink name=out sync=false "
      "max-buffers=1 appsrc name=depth format=time ! t.texture",
      2000 / 65535.0, 2255 / 65535.0);
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "depth");
  GstFlowReturn flow;

  for (gint i = 0; i < 256 * 16; i++)
    test_frame_set (depth, 0, i % 256, i / 256, 2000 + i % 256);
  g_autoptr (GstBuffer) buffer = test_frame_to_buffer (depth, 0);
  g_object_set (source, "caps", depth->caps, nullptr);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_signal_emit_by_name (source, "push-buffer", buffer, &flow);
  g_signal_emit_by_name (source, "end-of-stream", &flow);

  g_autoptr (TestFrame) output = test_pipeline_pull (pipeline, nullptr);
  for (gint x = 0; x < 256; x++)
    g_assert_cmpfloat_with_epsilon (red_at (output, x, 8), x, 1.5);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

/* Its millimetres span 12 steps of 8 bits. */
static void
test_png_keeps_sixteen_bits (void)
{
  const char *folder = g_getenv ("POSTFX_TEST_DATA");
  bool seen[256] = { false };
  guint levels = 0;

  if (!folder) {
    g_test_skip ("POSTFX_TEST_DATA is not set");
    return;
  }
  g_autoptr (TestFrame) input = gray_frame (741, 500, 0);
  g_autoptr (TestFrame) output = test_apply (input,
      "postfxdof show-depth=true depth-near=0.0322 depth-far=0.0766 "
      "depth-texture=\"%s/depth/motorcycle_depth_mm16.png\"",
      folder);

  for (gint i = 0; i < 741 * 500; i++)
    seen[red_at (output, i % 741, i / 741)] = true;
  for (guint i = 0; i < 256; i++)
    levels += seen[i];
  g_assert_cmpuint (levels, >, 240);
}

static void
test_moving_highlight_keeps_its_brightness (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxdof focus=0");
  double first = 0;

  for (gint step = 0; step < 8; step++) {
    g_autoptr (TestFrame) input = deep_frame (
        128, 1080, "", (GstVideoRectangle){ 60 + step, 100 + step / 2, 3, 3 });
    g_autoptr (TestFrame) output = test_chain_push (chain, input, step / 25.0);
    double sum = measure_spot (output, 0, 1).sum;

    first = step ? first : sum;
    g_assert_cmpfloat (sum, >, 50);
    g_assert_cmpfloat_with_epsilon (sum / first, 1, 0.02);
  }
}

static void
test_flat_stays_flat_over_any_depth (void)
{
  g_autoptr (TestFrame) depth = test_frame_new ("RGBA", 23, 17, nullptr);
  g_autoptr (TestFrame) input = test_frame_new ("I420", 321, 241, nullptr);

  test_frame_fill_random (depth, 1);
  test_frame_fill (input, 240, 30, 220, 0);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxdof aperture=0.06 depth-texture=%s",
          test_frame_save_png (depth, "noise.png"));
  g_assert_cmpuint (test_frame_distance (input, output), <=, 1);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func (
      "/dof/square-in-focus-has-no-halo", test_square_in_focus_has_no_halo);
  g_test_add_func ("/dof/foreground-spreads-over-what-is-sharp",
      test_foreground_spreads_over_what_is_sharp);
  g_test_add_func ("/dof/highlights-are-discs-sized-by-depth",
      test_highlights_are_discs_sized_by_depth);
  g_test_add_func (
      "/dof/discs-are-round-on-the-screen", test_discs_are_round_on_the_screen);
  g_test_add_func (
      "/dof/tilt-shift-keeps-a-band-sharp", test_tilt_shift_keeps_a_band_sharp);
  g_test_add_func ("/dof/depth-is-decoded-and-holes-are-filled",
      test_depth_is_decoded_and_holes_are_filled);
  g_test_add_func (
      "/dof/stream-keeps-sixteen-bits", test_stream_keeps_sixteen_bits);
  g_test_add_func ("/dof/flat-stays-flat-over-any-depth",
      test_flat_stays_flat_over_any_depth);
  g_test_add_func ("/dof/png-keeps-sixteen-bits", test_png_keeps_sixteen_bits);
  g_test_add_func ("/dof/moving-highlight-keeps-its-brightness",
      test_moving_highlight_keeps_its_brightness);
  return test_run ();
}
