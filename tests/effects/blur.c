/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxblur against a plain convolution. */

#include "shapes.h"

static void
convolve (TestPicture *picture, gint axis, double sigma)
{
  gint length = axis ? picture->height : picture->width;
  gint step = axis ? picture->width : 1, reach = (gint) (5 * sigma) + 1;
  gint count = picture->width * picture->height;
  g_autofree double *bell = g_new0 (double, reach + 1);
  double (*from)[4] = g_memdup2 (picture->pixels, count * sizeof *from);

  for (gint k = 0; k <= reach; k++)
    bell[k] = exp (-k * k / (2 * sigma * sigma));
  for (gint i = 0; i < count; i++) {
    gint at = i / step % length;
    double sum[3] = {}, total = 0;

    for (gint k = MAX (-reach, -at); k <= MIN (reach, length - 1 - at); k++) {
      for (guint c = 0; c < 3; c++)
        sum[c] += bell[abs (k)] * from[i + k * step][c];
      total += bell[abs (k)];
    }
    for (guint c = 0; c < 3; c++)
      picture->pixels[i][c] = sum[c] / total;
  }
  g_free (from);
}

static TestPicture *
gaussian (const TestFrame *frame, double sigma)
{
  TestPicture *picture = test_picture_decode (frame);

  convolve (picture, 0, sigma * frame->info.par_d / frame->info.par_n);
  convolve (picture, 1, sigma);
  return picture;
}

static TestFrame *
blur (const TestFrame *frame, double sigma)
{
  return test_apply (
      frame, "postfxblur radius=%.9f", sigma / frame->info.height);
}

/* Hard edges at full contrast, and stripes that would alias. */
static TestFrame *
harsh_frame (gint width, gint height)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  TestFrame *frame = gray_frame (width, height, 0);

  for (guint i = 0; i < 40; i++) {
    gint x = g_rand_int_range (random, 0, width);
    gint y = g_rand_int_range (random, 0, height);
    gint side = g_rand_int_range (random, 1, height / 2);

    paint (frame, x, y, side, side, i % 2 ? 0xff00ff : 0x00ff00);
  }
  for (gint x = 0; x < width / 3; x++) {
    paint (frame, x, 0, 1, height / 3, x % 9 < 4 ? 0xffffff : 0);
    paint (frame, x, height / 3, 1, height / 3, x % 5 < 2 ? 0xffffff : 0);
  }
  return frame;
}

static void
test_small_radii_are_exact (void)
{
  static const char *const formats[] = { "RGBx", "I420", "YUY2", "I420_10LE" };
  static const double sigmas[] = { 0.3, 0.8, 2, 3.99 };

  for (guint i = 0; i < 16; i++) {
    g_autoptr (TestFrame) input = test_frame_new (formats[i / 4], 97, 65,
        i % 3 ? nullptr : "pixel-aspect-ratio=(fraction)4/3");

    test_frame_fill_random (input, i);
    g_autoptr (TestFrame) output = blur (input, sigmas[i % 4]);
    g_autoptr (TestPicture) wanted = gaussian (input, sigmas[i % 4]);
    test_assert_accurate (output, wanted, formats[i / 4]);
  }
}

static void
test_every_radius_is_within_the_bound (void)
{
  static const double sigmas[] = { 4, 6, 7.9, 8, 12, 16, 25, 32, 70, 270 };

  for (gint odd = 0; odd < 2; odd++)
    for (guint i = 0; i < G_N_ELEMENTS (sigmas); i++) {
      g_autoptr (TestFrame) input = harsh_frame (320 + odd, 270 + odd);
      g_autoptr (TestFrame) output = blur (input, sigmas[i]);
      g_autoptr (TestPicture) exact = gaussian (input, sigmas[i]);
      g_autoptr (TestFrame) wanted = test_picture_encode (exact, input->caps);
      gint margin = (gint) sigmas[i];

      g_assert_cmpuint (test_frame_distance (output, wanted), <=, 8);
      for (gint y = margin; y < 270 - margin; y++)
        for (gint x = margin; x < 320 - margin; x++)
          g_assert_cmpint (
              abs (red_at (output, x, y) - red_at (wanted, x, y)), <=, 4);
    }
}

static void
test_animation_has_no_jump (void)
{
  g_autoptr (TestFrame) input = harsh_frame (640, 540);

  /* Where the method changes. */
  for (gint sigma = 4; sigma <= 64; sigma *= 2) {
    g_autoptr (TestFrame) below = blur (input, sigma - 0.001);
    g_autoptr (TestFrame) above = blur (input, sigma + 0.001);

    g_assert_cmpuint (test_frame_distance (below, above), <=, 4);
  }
}

static void
test_a_line_has_one_peak (void)
{
  g_autoptr (TestFrame) input =
      deep_frame (901, 256, "", (GstVideoRectangle){ 450, 0, 1, 256 });

  for (gint sigma = 1; sigma <= 81; sigma *= 3) {
    g_autoptr (TestFrame) output = blur (input, sigma);
    double peak = 1023 / (sqrt (2 * G_PI) * sigma);
    bool falling = false;

    for (gint x = 1; x < 901; x++) {
      gint rise = red_at (output, x, 99) - red_at (output, x - 1, 99);

      g_assert_false (falling && rise > 0);
      falling |= rise < 0;
      g_assert_cmpfloat_with_epsilon (red_at (output, x, 99),
          peak * exp (-0.5 * pow ((x - 450.0) / sigma, 2)), 1 + 0.02 * peak);
    }
  }
}

static void
test_flat_stays_flat (void)
{
  static const gint sizes[][2] = { { 321, 241 }, { 3, 3 }, { 1, 1 }, { 700, 2 },
    { 2, 700 } };
  static const double radii[] = { 0.004, 0.03, 0.2, 1 };

  for (guint i = 0; i < 5 * 4; i++) {
    g_autoptr (TestFrame) input =
        test_frame_new ("I420", sizes[i / 4][0], sizes[i / 4][1], nullptr);

    test_frame_fill (input, 240, 30, 220, 0);
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxblur radius=%f", radii[i % 4]);
    g_assert_cmpuint (test_frame_distance (input, output), ==, 0);
  }
}

static void
test_fields_keep_their_colours (void)
{
  g_autoptr (TestFrame) input =
      test_frame_new ("I420", 160, 144, "interlace-mode=interleaved");
  static const guint colours[2][3] = { { 81, 90, 240 }, { 41, 240, 110 } };

  for (gint i = 0; i < 160 * 144; i++)
    for (guint c = 0; c < 3; c++)
      test_frame_set (
          input, c, i % 160, i / 160, colours[i / 160 / (c ? 2 : 1) % 2][c]);
  g_autoptr (TestFrame) tinted =
      test_apply (input, "postfx multiply-color=0xffc080");
  for (gint sigma = 2; sigma <= 32; sigma *= 4) {
    g_autoptr (TestFrame) output = test_apply (input,
        "postfx multiply-color=0xffc080 ! postfxblur radius=%f", sigma / 144.0);

    g_assert_cmpuint (test_frame_distance (tinted, output), <=, 1);
  }
}

static void
test_fields_blur_as_far_as_frames (void)
{
  g_autoptr (TestFrame) input =
      test_frame_new ("RGBA", 200, 200, "interlace-mode=interleaved");

  test_frame_fill (input, 0, 0, 0, 255);
  paint (input, 60, 60, 80, 80, 0xffffff);
  for (gint sigma = 3; sigma <= 27; sigma *= 3) {
    g_autoptr (TestFrame) output = blur (input, sigma);
    g_autoptr (TestPicture) exact = gaussian (input, sigma);

    /* A field sees an edge half a row away from where it is. */
    for (gint y = 0; y < 200; y++)
      g_assert_cmpfloat_with_epsilon (red_at (output, 100, y),
          255 * test_picture_at (exact, 100, y)[0],
          3 + 0.5 * 255 / (sqrt (2 * G_PI) * sigma));
  }
}

static void
test_masked_subject_has_no_halo (void)
{
  g_autoptr (TestFrame) input = gray_frame (320, 270, 40);
  g_autoptr (TestFrame) mask = gray_frame (320, 270, 255);

  paint (input, 101, 67, 90, 133, 0xffe0c0);
  paint (mask, 101, 67, 90, 133, 0);
  const char *path = test_frame_save_png (mask, "mask.png");
  for (gint sigma = 2; sigma <= 64; sigma *= 2) {
    g_autoptr (TestFrame) output = test_apply (
        input, "postfxblur radius=%f mask-texture=%s", sigma / 269.0, path);

    g_assert_cmpuint (test_frame_distance (input, output), <=, 1);
  }
}

static void
test_mask_mixes_sharp_and_blurred (void)
{
  g_autoptr (TestFrame) input = harsh_frame (96, 64);
  g_autoptr (TestFrame) mask = gray_frame (5, 3, 51);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxblur radius=0.03125 mask-texture=%s",
          test_frame_save_png (mask, "gray.png"));
  g_autoptr (TestPicture) sharp = test_picture_decode (input);
  g_autoptr (TestPicture) wanted = gaussian (input, 2);

  for (gint i = 0; i < 96 * 64; i++)
    for (guint c = 0; c < 3; c++)
      wanted->pixels[i][c] =
          0.2 * wanted->pixels[i][c] + 0.8 * sharp->pixels[i][c];
  test_assert_accurate (output, wanted, "a gray mask");
}

static void
test_hidden_colours_stay_hidden (void)
{
  g_autoptr (TestFrame) input = gray_frame (128, 128, 255);

  paint (input, 61, 0, 67, 128, 0);
  for (gint i = 0; i < 67 * 128; i++)
    test_frame_set (input, 3, 61 + i % 67, i / 67, 0);
  for (gint sigma = 2; sigma <= 32; sigma *= 4) {
    g_autoptr (TestFrame) output = blur (input, sigma);

    g_assert_cmphex (test_frame_get_rgb (output, 60, 64), ==, 0xffffff);
  }
}

static void
test_one_colour_stays_whatever_its_weights (void)
{
  g_autoptr (TestFrame) input = test_frame_new ("A420", 32, 32, nullptr);
  g_autoptr (TestFrame) opaque = test_frame_new ("I420", 32, 32, nullptr);
  g_autoptr (TestFrame) mask = gray_frame (32, 32, 30);

  test_frame_fill (input, 120, 100, 160, 3);
  test_frame_fill (opaque, 120, 100, 160, 0);
  for (gint i = 0; i < 15 * 15; i++)
    test_frame_set (input, 3, i % 15, i / 15, 255);
  paint (mask, 0, 0, 15, 15, 0xffffff);
  const char *path = test_frame_save_png (mask, "corner.png");
  for (gint tenths = 3; tenths <= 81; tenths *= 3) {
    g_autoptr (TestFrame) by_alpha = blur (input, tenths / 10.0);
    g_autoptr (TestFrame) by_mask = test_apply (
        opaque, "postfxblur radius=%f mask-texture=%s", tenths / 320.0, path);

    g_assert_cmpuint (test_frame_distance (input, by_alpha), ==, 0);
    g_assert_cmpuint (test_frame_distance (opaque, by_mask), ==, 0);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/blur/small-radii-are-exact", test_small_radii_are_exact);
  g_test_add_func ("/blur/every-radius-is-within-the-bound",
      test_every_radius_is_within_the_bound);
  g_test_add_func ("/blur/animation-has-no-jump", test_animation_has_no_jump);
  g_test_add_func ("/blur/a-line-has-one-peak", test_a_line_has_one_peak);
  g_test_add_func ("/blur/flat-stays-flat", test_flat_stays_flat);
  g_test_add_func (
      "/blur/fields-keep-their-colours", test_fields_keep_their_colours);
  g_test_add_func (
      "/blur/fields-blur-as-far-as-frames", test_fields_blur_as_far_as_frames);
  g_test_add_func (
      "/blur/masked-subject-has-no-halo", test_masked_subject_has_no_halo);
  g_test_add_func (
      "/blur/mask-mixes-sharp-and-blurred", test_mask_mixes_sharp_and_blurred);
  g_test_add_func (
      "/blur/hidden-colours-stay-hidden", test_hidden_colours_stay_hidden);
  g_test_add_func ("/blur/one-colour-stays-whatever-its-weights",
      test_one_colour_stays_whatever_its_weights);
  return test_run ();
}
