/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxbloom: how much light it adds, and where. */

#include "shapes.h"

static double
excess (double light, double threshold, double knee)
{
  double at = pow (threshold, 2.4), width = at * knee;

  if (fabs (light - at) < width)
    return (light - at + width) * (light - at + width) / (4 * width);
  return MAX (light - at, 0);
}

/* On a flat picture the blur changes nothing, which leaves the formula. */
static void
test_flat_colours_follow_the_formula (void)
{
  static const struct {
    double threshold, knee, intensity;
    guint tint;
    double bound; /* in codes; the approximate power is worst in the dark */
  } cases[] = { { 0.8, 0.5, 1.5, 0xffffff, 2 }, { 0.5, 0, 0.5, 0xffffff, 2 },
    { 0.6, 1, 2, 0x4080ff, 2 }, { 0, 0.5, 1, 0xffffff, 4 } };
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestChain) chain = test_chain_new (
        "postfxbloom threshold=%f knee=%f intensity=%f color=%u",
        cases[i].threshold, cases[i].knee, cases[i].intensity, cases[i].tint);

    for (guint n = 0; n < 300; n++) {
      guint rgb =
          g_rand_int_range (random, 1, 1 << 24) & (n % 2 ? 0x7f7f7f : ~0u);
      guint result = test_chain_push_rgb (chain, rgb, 0);
      double light[3], most = 0;

      for (guint c = 0; c < 3; c++) {
        light[c] = pow ((rgb >> 8 * c & 255) / 255.0, 2.4);
        most = MAX (most, light[c]);
      }
      for (guint c = 0; c < 3; c++) {
        double gain = excess (most, cases[i].threshold, cases[i].knee) / most *
            cases[i].intensity *
            pow ((cases[i].tint >> 8 * c & 255) / 255.0, 2.4);
        double wanted = 255 * pow (MIN (light[c] * (1 + gain), 1), 1 / 2.4);

        g_assert_cmpfloat_with_epsilon (
            result >> 8 * c & 255, wanted, cases[i].bound);
      }
    }
  }
}

/* 406 nits gain 203 more over a threshold of 203, which is 0.5146 ^ 2.4 of
 * 1000. */
static void
test_pq_glows_in_nits (void)
{
  g_autoptr (TestFrame) input =
      test_frame_new ("I420_10LE", 32, 16, "colorimetry=bt2100-pq");

  test_frame_fill (input, 637, 512, 512, 0);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxbloom threshold=0.5146 knee=0 intensity=1");
  g_assert_cmpfloat_with_epsilon (red_at (output, 9, 9), 675.5, 2);
}

static void
test_dim_pictures_are_left_alone (void)
{
  g_autoptr (TestFrame) input = gray_frame (200, 120, 0);

  paint (input, 50, 30, 90, 50, 0x9080a0);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxbloom threshold=0.7 knee=0.1");
  g_assert_cmpuint (test_frame_distance (input, output), ==, 0);
}

static TestFrame *
glow_of (const char *caps, gint left, gint top, gint side, double radius)
{
  g_autoptr (TestFrame) input = deep_frame (
      1000, 1000, caps, (GstVideoRectangle){ left, top, side, side });

  return test_apply (
      input, "postfxbloom threshold=0 intensity=10 radius=%f", radius);
}

static void
test_glow_keeps_its_light_and_follows_the_radius (void)
{
  double last = 0;

  for (gint thousandths = 20; thousandths <= 40; thousandths *= 2) {
    g_autoptr (TestFrame) output =
        glow_of ("", 499, 499, 2, thousandths / 1000.0);
    Spot spot = measure_spot (output, 0, 2.4);

    /* The source's own 4, and 85 to 100% of ten times that. */
    g_assert_cmpfloat_with_epsilon (spot.sum, 4 + 37, 3);
    g_assert_cmpfloat_with_epsilon (spot.across / spot.down, 1, 0.01);
    if (last > 0)
      g_assert_cmpfloat_with_epsilon (spot.across / last, 2, 0.15);
    last = spot.across;
  }
}

/* Only with subsampled chroma is a shared glow read once for its pixels. */
static void
test_large_frames_agree_across_formats (void)
{
  static const char *const formats[] = { "Y444", "I420", "YUY2" };
  g_autoptr (TestFrame) first = nullptr;

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (TestFrame) input =
        test_frame_new (formats[i], 202, 720, nullptr);

    test_frame_fill (input, 20, 128, 128, 0);
    for (gint k = 0; k < 9 * 9; k++)
      test_frame_set (input, 0, 97 + k % 9, 355 + k / 9, 235);
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxbloom intensity=20 radius=0.01");

    g_assert_cmpint (
        red_at (output, 90, 360) - red_at (output, 80, 360), >, 30);
    for (gint k = 0; first && k < 202 * 720; k++)
      g_assert_cmpint (abs (red_at (output, k % 202, k / 202) -
                           red_at (first, k % 202, k / 202)),
          <=, 1);
    if (!first)
      first = g_steal_pointer (&output);
  }
}

static void
test_glow_is_round_on_the_screen (void)
{
  g_autoptr (TestFrame) wide =
      glow_of (",pixel-aspect-ratio=(fraction)2/1", 498, 498, 4, 0.01);
  g_autoptr (TestFrame) fields =
      glow_of (",interlace-mode=interleaved", 498, 498, 4, 0.01);
  Spot in_wide = measure_spot (wide, 0, 2.4);
  Spot in_fields = measure_spot (fields, 0, 2.4);

  g_assert_cmpfloat_with_epsilon (in_wide.down / in_wide.across, 2, 0.1);
  g_assert_cmpfloat_with_epsilon (in_fields.down / in_fields.across, 1, 0.05);
}

/* The glow follows in steps of up to 4 pixels, so it is measured on both sides.
 */
static void
test_moving_highlight_does_not_flicker (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxbloom intensity=10");
  gint first[100];

  for (gint step = 0; step < 32; step++) {
    gint x = 180 + step, y = 500 + step / 2;
    g_autoptr (TestFrame) input = gray_frame (400, 1080, 30);

    paint (input, x - 1, y - 1, 3, 3, 0xffffff);
    g_autoptr (TestFrame) output = test_chain_push (chain, input, step / 25.0);
    for (gint away = 2; away < 100; away++) {
      gint sides = red_at (output, x - away, y) + red_at (output, x + away, y);

      if (step == 0)
        first[away] = sides;
      g_assert_cmpfloat_with_epsilon (sides / 2.0, first[away] / 2.0, 3.1);
    }
  }
  g_assert_cmpint (first[5] / 2, >, 50);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/bloom/flat-colours-follow-the-formula",
      test_flat_colours_follow_the_formula);
  g_test_add_func ("/bloom/pq-glows-in-nits", test_pq_glows_in_nits);
  g_test_add_func (
      "/bloom/dim-pictures-are-left-alone", test_dim_pictures_are_left_alone);
  g_test_add_func ("/bloom/glow-keeps-its-light-and-follows-the-radius",
      test_glow_keeps_its_light_and_follows_the_radius);
  g_test_add_func (
      "/bloom/glow-is-round-on-the-screen", test_glow_is_round_on_the_screen);
  g_test_add_func ("/bloom/moving-highlight-does-not-flicker",
      test_moving_highlight_does_not_flicker);
  g_test_add_func ("/bloom/large-frames-agree-across-formats",
      test_large_frames_agree_across_formats);
  return test_run ();
}
