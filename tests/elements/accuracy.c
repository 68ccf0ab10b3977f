/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The postfx element against its formulas, worked in doubles. */

#include "support/chain.h"
#include "support/reference.h"
#include "support/scratch.h"

#include <math.h>

constexpr gint WIDTH = 133;
constexpr gint HEIGHT = 67;

static const char *const modes[] = { "alpha", "add", "subtract", "multiply",
  "screen", "overlay", "soft-light", "hard-light", "darken", "lighten",
  "color-dodge", "color-burn", "difference", "exclusion" };

typedef struct {
  double luminosity;
  const char *weights;
  guint multiply, add;
  const char *mode; /* NULL for no texture */
  double amount;
} Look;

static const Look main_look = { 0.6, "rec601", 0xffffff, 0x1a0d00, "alpha", 1 };

static double
hard_light (double b, double s)
{
  return s <= 0.5 ? b * 2 * s : b + (2 * s - 1) - b * (2 * s - 1);
}

static double
soft_light (double b, double s)
{
  if (s <= 0.5)
    return b - (1 - 2 * s) * b * (1 - b);
  return b +
      (2 * s - 1) * ((b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt (b)) - b);
}

static double
blend (const char *mode, double b, double s)
{
  const double results[G_N_ELEMENTS (modes)] = { s, b + s, b - s, b * s,
    b + s - b * s, hard_light (s, b), soft_light (b, s), hard_light (b, s),
    fmin (b, s), fmax (b, s), b / (1 - s), 1 - (1 - b) / s, fabs (b - s),
    b + s - 2 * b * s };
  guint i = 0;

  while (!g_str_equal (modes[i], mode))
    i++;
  return CLAMP (results[i], 0, 1);
}

static void
apply_to_pixel (const Look *look, double c[4], const double texel[4])
{
  double gray = c[1];

  if (g_str_equal (look->weights, "rec601"))
    gray = 0.299 * c[0] + 0.587 * c[1] + 0.114 * c[2];
  else if (g_str_equal (look->weights, "rec709"))
    gray = 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2];

  for (guint i = 0; i < 3; i++) {
    guint shift = 16 - 8 * i;

    c[i] += (gray - c[i]) * look->luminosity;
    c[i] *= (look->multiply >> shift & 0xff) / 255.0;
    if (look->add)
      c[i] = fmin (fmax (c[i] + (look->add >> shift & 0xff) / 255.0, 0), 1);
    if (look->mode)
      c[i] +=
          (blend (look->mode, c[i], texel[i]) - c[i]) * texel[3] * look->amount;
  }
}

/* Dodge and burn jump at black and white, so its colours stop short of those.
 */
static TestFrame *
make_texture (gint width, gint height)
{
  TestFrame *texture = test_frame_new ("RGBA", width, height, nullptr);

  test_frame_fill_random (texture, 7);
  for (gsize i = 0; i < texture->info.size; i++)
    if (i % 4 != 3)
      texture->data[i] = CLAMP (texture->data[i], 1, 254);
  return texture;
}

/* Applies the looks to `picture`, and returns the chain that does the same. */
static char *
apply_looks (const Look *looks, guint count, TestPicture *picture)
{
  g_autoptr (TestFrame) texture =
      make_texture (picture->width, picture->height);
  g_autoptr (TestPicture) texels = test_picture_decode (texture);
  GString *chain = g_string_new (nullptr);

  for (const Look *look = looks; look < looks + count; look++) {
    for (gint i = 0; i < picture->width * picture->height; i++)
      apply_to_pixel (look, picture->pixels[i], texels->pixels[i]);
    g_string_append_printf (chain,
        "%spostfx luminosity-amount=%g luminosity-weights=%s "
        "multiply-color=0x%06x add-color=0x%06x",
        look > looks ? " ! " : "", look->luminosity, look->weights,
        look->multiply, look->add);
    if (look->mode)
      g_string_append_printf (chain,
          " blend-mode=%s blend-amount=%g blend-texture=%s", look->mode,
          look->amount, test_frame_save_png (texture, "texture.png"));
  }
  return g_string_free (chain, false);
}

static void
check_sized (const Look *looks, guint count, const char *format, gint width,
    gint height, const char *more_caps)
{
  g_autoptr (TestFrame) input =
      test_frame_new (format, width, height, more_caps);
  g_autoptr (TestPicture) wanted = nullptr;
  g_autoptr (TestFrame) output = nullptr;
  g_autofree char *chain = nullptr;

  test_frame_fill_random (input, 1);
  wanted = test_picture_decode (input);
  chain = apply_looks (looks, count, wanted);
  output = test_apply (input, "%s", chain);
  g_assert_true (gst_caps_is_equal (input->caps, output->caps));
  test_assert_accurate (output, wanted, chain);
}

static void
check (const Look *look, const char *format, const char *more_caps)
{
  check_sized (look, 1, format, WIDTH, HEIGHT, more_caps);
}

/* Everything else here rests on how the tests read a frame. */
static void
test_samples_lie_where_gstreamer_has_them (void)
{
  for (const char *const *name = test_formats; *name; name++) {
    g_autoptr (TestFrame) frame = test_frame_new (*name, 8, 4, nullptr);
    const GstVideoFormatInfo *format = frame->info.finfo;
    gpointer planes[GST_VIDEO_MAX_PLANES];
    guint16 row[8 * 4];

    test_frame_fill_random (frame, 3);
    for (guint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
      planes[i] = frame->data + frame->info.offset[i];
    format->unpack_func (format, 0, row, planes, frame->info.stride, 0, 3, 8);
    for (guint c = 0; c < format->n_components; c++) {
      guint at = 5 * 4 + (c + 1) % 4;
      guint code = format->depth[c] == 8 ? ((guint8 *) row)[at]
                                         : row[at] >> (16 - format->depth[c]);

      g_assert_cmpuint (test_frame_get (frame, c, 5, 3), ==, code);
    }
  }
}

static void
test_every_format (void)
{
  static const Look looks[] = {
    { 0.6, "rec601", 0xffffff, 0, nullptr, 1 },
    { 1, "rec709", 0xff8040, 0, nullptr, 1 },
    { 0.3, "green", 0xc0e0ff, 0x204010, nullptr, 1 },
    { 0, "rec601", 0xffffff, 0, "alpha", 0.7 },
  };

  for (const char *const *format = test_formats; *format; format++) {
    check (&main_look, *format, nullptr);
    for (guint i = 0; i < G_N_ELEMENTS (looks); i++)
      check (&looks[i], *format, nullptr);
  }
}

static void
test_every_matrix_and_range (void)
{
  static const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020 };
  static const Look gray = { 0.6, "rec709", 0xffffff, 0, nullptr, 1 };

  for (const char *const *format = test_formats; *format; format++) {
    bool is_rgb = GST_VIDEO_FORMAT_INFO_IS_RGB (
        gst_video_format_get_info (gst_video_format_from_string (*format)));

    for (guint i = 0; i < (is_rgb ? 1 : G_N_ELEMENTS (matrices)); i++) {
      for (gint range = GST_VIDEO_COLOR_RANGE_0_255;
          range <= GST_VIDEO_COLOR_RANGE_16_235; range++) {
        g_autofree char *caps =
            g_strdup_printf ("colorimetry=(string)%d:%d:5:1", range,
                is_rgb ? GST_VIDEO_COLOR_MATRIX_RGB : matrices[i]);

        check (&main_look, *format, caps);
        check (&gray, *format, caps);
      }
    }
  }
}

static void
test_every_blend_mode (void)
{
  static const char *const formats[] = { "I420", "YUY2", "BGRA", "P010_10LE",
    "RGBA64_LE" };

  for (guint i = 0; i < G_N_ELEMENTS (modes); i++)
    for (guint j = 0; j < G_N_ELEMENTS (formats); j++)
      check (&(Look){ 0, "rec601", 0xffffff, 0, modes[i], j % 2 ? 1 : 0.8 },
          formats[j], nullptr);
}

static void
test_small_and_even_sizes (void)
{
  static const gint sizes[][2] = { { 1, 1 }, { 2, 2 }, { 3, 3 }, { 1, 9 },
    { 128, 32 } };

  for (const char *const *format = test_formats; *format; format++)
    for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
      check_sized (&main_look, 1, *format, sizes[i][0], sizes[i][1], nullptr);
}

static void
test_untagged_hd_is_bt709 (void)
{
  check_sized (&main_look, 1, "I420", 64, 720, nullptr);
}

static const Look stack[] = {
  { 0.2, "rec709", 0x604080, 0, nullptr, 1 },
  { 0, "rec601", 0xffffff, 0x905020, "screen", 0.5 },
  { 0.4, "green", 0xf0e0d0, 0x000810, nullptr, 1 },
};

static void
test_fused_run_is_the_composition (void)
{
  for (const char *const *format = test_formats; *format; format++)
    check_sized (stack, G_N_ELEMENTS (stack), *format, WIDTH, HEIGHT, nullptr);
}

/* Returns the result of the elements, kept apart by `identity`. */
static TestFrame *
check_unfused (const TestFrame *input)
{
  g_autoptr (GString) whole = g_string_new ("identity");
  g_autoptr (TestFrame) stored = nullptr;
  TestFrame *output;

  for (guint i = 0; i < G_N_ELEMENTS (stack); i++) {
    const TestFrame *before = stored ? stored : input;
    g_autoptr (TestPicture) wanted = test_picture_decode (before);
    g_autofree char *element = apply_looks (&stack[i], 1, wanted);
    TestFrame *after = test_apply (before, "%s", element);

    test_assert_accurate (after, wanted, element);
    g_string_append_printf (whole, " ! %s ! identity", element);
    g_clear_pointer (&stored, test_frame_free);
    stored = after;
  }
  output = test_apply (input, "%s", whole->str);
  g_assert_cmpuint (test_frame_distance (output, stored), ==, 0);
  return output;
}

static void
test_unfused_run_stores_each_step (void)
{
  g_autoptr (TestFrame) input = test_frame_new ("I420", WIDTH, HEIGHT, nullptr);

  test_frame_fill_random (input, 2);
  test_frame_free (check_unfused (input));
}

static void
test_fused_and_unfused_agree_at_16_bits (void)
{
  g_autoptr (TestFrame) input =
      test_frame_new ("RGBA64_LE", WIDTH, HEIGHT, nullptr);
  g_autoptr (TestPicture) unused = test_picture_decode (input);
  g_autofree char *chain = apply_looks (stack, G_N_ELEMENTS (stack), unused);
  g_autoptr (TestFrame) fused = nullptr;
  g_autoptr (TestFrame) unfused = nullptr;

  test_frame_fill_random (input, 2);
  fused = test_apply (input, "%s", chain);
  unfused = check_unfused (input);
  /* Half a code for each of the three stores. */
  g_assert_cmpuint (test_frame_distance (fused, unfused), <=, 2);
}

static void
test_threads_change_nothing (void)
{
  g_autoptr (TestFrame) input = test_frame_new ("NV12", 640, 361, nullptr);
  g_autoptr (TestPicture) unused = test_picture_decode (input);
  g_autofree char *chain = apply_looks (&main_look, 1, unused);
  g_autoptr (TestFrame) one = nullptr;

  test_frame_fill_random (input, 4);
  one = test_apply (input, "%s n-threads=1", chain);
  for (guint threads = 0; threads <= 7; threads += 2 + (threads > 0)) {
    g_autoptr (TestFrame) many =
        test_apply (input, "%s n-threads=%u", chain, threads);

    g_assert_cmpuint (test_frame_distance (one, many), ==, 0);
  }
}

/* The texture is 20 x 10: red on the left, green at the top right and blue
 * below that. The frame is 120 x 80. */
static void
test_every_fit (void)
{
  static const struct {
    const char *properties, *caps;
    gint x, y, width, height;
  } fits[] = {
    { "blend-fit=stretch", nullptr, 0, 0, 120, 80 },
    { "blend-fit=stretch blend-scale=0.5", nullptr, 30, 20, 60, 40 },
    { "blend-fit=contain", nullptr, 0, 10, 120, 60 },
    { "blend-fit=contain blend-y=1", nullptr, 0, 20, 120, 60 },
    { "blend-fit=contain blend-scale=0.25 blend-x=1 blend-y=0", nullptr, 90, 0,
        30, 15 },
    { "blend-fit=contain", "pixel-aspect-ratio=2/1", 20, 0, 80, 80 },
    { "blend-fit=cover", nullptr, -20, 0, 160, 80 },
    { "blend-fit=cover blend-x=0", nullptr, 0, 0, 160, 80 },
    { "blend-fit=native", nullptr, 50, 35, 20, 10 },
    { "blend-fit=native blend-scale=2 blend-x=0 blend-y=1", nullptr, 0, 60, 40,
        20 },
    { "blend-fit=tile blend-x=0 blend-y=0", nullptr, 0, 0, 20, 10 },
  };
  g_autoptr (TestFrame) texture = test_frame_new ("RGBA", 20, 10, nullptr);
  const char *path;

  test_frame_fill (texture, 0, 0, 0, 255);
  for (gint y = 0; y < 10; y++)
    for (gint x = 0; x < 20; x++)
      test_frame_set (texture, x < 10 ? 0 : 1 + (y >= 5), x, y, 255);
  path = test_frame_save_png (texture, "quarters.png");

  for (guint i = 0; i < G_N_ELEMENTS (fits); i++) {
    g_autoptr (TestFrame) input =
        test_frame_new ("RGBx", 120, 80, fits[i].caps);
    g_autoptr (TestFrame) output = nullptr;
    bool tiles = strstr (fits[i].properties, "tile") != nullptr;

    test_frame_fill_random (input, i);
    output = test_apply (
        input, "postfx blend-texture=%s %s", path, fits[i].properties);
    g_test_message ("%s", fits[i].properties);
    for (gint y = 0; y < 80; y++) {
      for (gint x = 0; x < 120; x++) {
        double u = (x + 0.5 - fits[i].x) / fits[i].width;
        double v = (y + 0.5 - fits[i].y) / fits[i].height;
        guint got = test_frame_get_rgb (output, x, y);

        u = tiles ? fmod (u, 1) : u;
        v = tiles ? fmod (v, 1) : v;
        if (u < 0 || u > 1 || v < 0 || v > 1)
          g_assert_cmphex (got, ==, test_frame_get_rgb (input, x, y));
        else if (u < 0.45)
          g_assert_cmphex (got, ==, 0xff0000);
        else if (u > 0.55 && fabs (v - 0.5) > 0.1)
          g_assert_cmphex (got, ==, v < 0.5 ? 0x00ff00 : 0x0000ff);
      }
    }
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/accuracy/samples-lie-where-gstreamer-has-them",
      test_samples_lie_where_gstreamer_has_them);
  g_test_add_func ("/accuracy/every-format", test_every_format);
  g_test_add_func (
      "/accuracy/every-matrix-and-range", test_every_matrix_and_range);
  g_test_add_func ("/accuracy/every-blend-mode", test_every_blend_mode);
  g_test_add_func ("/accuracy/every-fit", test_every_fit);
  g_test_add_func ("/accuracy/small-and-even-sizes", test_small_and_even_sizes);
  g_test_add_func ("/accuracy/untagged-hd-is-bt709", test_untagged_hd_is_bt709);
  g_test_add_func ("/accuracy/fused-run-is-the-composition",
      test_fused_run_is_the_composition);
  g_test_add_func ("/accuracy/unfused-run-stores-each-step",
      test_unfused_run_stores_each_step);
  g_test_add_func ("/accuracy/fused-and-unfused-agree-at-16-bits",
      test_fused_and_unfused_agree_at_16_bits);
  g_test_add_func (
      "/accuracy/threads-change-nothing", test_threads_change_nothing);
  return test_run ();
}
