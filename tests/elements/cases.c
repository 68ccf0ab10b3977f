/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Faults that video filters are known for, each with its right value. */

#include "support/chain.h"
#include "support/reference.h"
#include "support/scratch.h"

#include <locale.h>
#include <math.h>

#define assert_code(frame, component, wanted) \
  g_assert_cmpfloat_with_epsilon ( \
      (double) test_frame_get (frame, component, 3, 2), wanted, 1.5)

static const char *
flat_texture (const char *name, guint r, guint g, guint b, guint a)
{
  g_autoptr (TestFrame) texture = test_frame_new ("RGBA", 4, 4, nullptr);

  test_frame_fill (texture, r, g, b, a);
  return test_frame_save_png (texture, name);
}

static TestFrame *
flat_frame (const char *format, const char *caps, guint c0, guint c1, guint c2)
{
  TestFrame *frame = test_frame_new (format, 32, 16, caps);

  test_frame_fill (frame, c0, c1, c2, 255);
  return frame;
}

static void
test_texture_follows_the_matrix (void)
{
  const char *red = flat_texture ("red.png", 255, 0, 0, 255);
  g_autoptr (TestFrame) hd =
      flat_frame ("I420", "colorimetry=bt709", 99, 128, 128);
  g_autoptr (TestFrame) sd =
      flat_frame ("I420", "colorimetry=bt601", 99, 128, 128);
  g_autoptr (TestChain) chain = test_chain_new ("postfx blend-texture=%s", red);
  g_autoptr (TestFrame) hd_red = test_chain_push (chain, hd, 0);
  g_autoptr (TestFrame) sd_red = test_chain_push (chain, sd, 0);

  assert_code (hd_red, 0, 63);
  assert_code (sd_red, 0, 81);
}

static void
test_black_follows_the_range (void)
{
  g_autoptr (TestFrame) full =
      flat_frame ("Y42B", "colorimetry=(string)1:4:0:0", 200, 90, 150);
  g_autoptr (TestFrame) limited = flat_frame ("Y42B", nullptr, 200, 90, 150);
  g_autoptr (TestFrame) full_black =
      test_apply (full, "postfx multiply-color=0");
  g_autoptr (TestFrame) black = test_apply (limited, "postfx multiply-color=0");
  g_autoptr (TestFrame) no_matrix =
      flat_frame ("I420", "colorimetry=(string)1:0:0:0", 200, 90, 150);
  g_autoptr (TestFrame) also_full =
      test_apply (no_matrix, "postfx multiply-color=0");

  assert_code (full_black, 0, 0);
  assert_code (also_full, 0, 0);
  assert_code (black, 0, 16);
}

static void
test_white_plus_red_is_white (void)
{
  g_autoptr (TestFrame) white = flat_frame ("I420", nullptr, 235, 128, 128);
  g_autoptr (TestFrame) output =
      test_apply (white, "postfx add-color=0xff0000");

  g_assert_cmpuint (test_frame_distance (white, output), <=, 1);
}

static void
test_blends_agree_across_formats (void)
{
  static const char *const formats[] = { "RGBx", "I420", "YUY2" };
  static const struct {
    const char *mode;
    double rgb[3];
  } blends[] = { { "multiply", { 71, 71, 24 } },
    { "screen", { 209, 219, 166 } } };
  const char *texture = flat_texture ("green.png", 100, 200, 150, 255);
  g_autoptr (TestFrame) rgb = flat_frame ("RGBx", nullptr, 180, 90, 40);
  g_autoptr (TestPicture) picture = test_picture_decode (rgb);

  for (guint i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (blends); i++) {
    g_autoptr (TestFrame) like = flat_frame (formats[i / 2], nullptr, 0, 0, 0);
    g_autoptr (TestFrame) input = test_picture_encode (picture, like->caps);
    g_autoptr (TestFrame) output = test_apply (input,
        "postfx blend-texture=%s blend-mode=%s", texture, blends[i % 2].mode);
    g_autoptr (TestPicture) result = test_picture_decode (output);

    for (guint c = 0; c < 3; c++)
      g_assert_cmpfloat_with_epsilon (result->pixels[40][c] * 255,
          blends[i % 2].rgb[c], i < 2 ? 1.01 : 3.01);
  }
}

static void
test_hidden_colour_does_not_bleed (void)
{
  g_autoptr (TestFrame) disc = test_frame_new ("RGBA", 40, 40, nullptr);
  g_autoptr (TestFrame) white = test_frame_new ("RGBx", 96, 96, nullptr);

  test_frame_fill (white, 255, 255, 255, 0);
  for (gint y = 0; y < 40; y++) {
    for (gint x = 0; x < 40; x++) {
      double alpha = (17 - hypot (x - 19.5, y - 19.5)) / 3;

      for (guint c = 0; c < 4 && alpha > 0; c++)
        test_frame_set (
            disc, c, x, y, c < 3 ? 255 : ceil (MIN (alpha, 1) * 255));
    }
  }
  for (guint i = 0; i < 2; i++) {
    g_autoptr (TestFrame) output = test_apply (white,
        "postfx blend-texture=%s blend-fit=native blend-scale=%s",
        test_frame_save_png (disc, "disc.png"), i ? "1.7" : "0.3");

    g_assert_cmpuint (test_frame_distance (white, output), <=, 1);
  }
}

static void
test_shrunk_texture_is_averaged (void)
{
  g_autoptr (TestFrame) lines = test_frame_new ("RGBA", 320, 160, nullptr);
  g_autoptr (TestFrame) gray = flat_frame ("RGBx", nullptr, 51, 51, 51);
  g_autoptr (TestFrame) black = flat_frame ("RGBx", nullptr, 0, 0, 0);
  g_autoptr (TestFrame) output = nullptr;

  test_frame_fill (lines, 0, 0, 0, 255);
  for (gint y = 0; y < 160; y++)
    for (gint x = 2; x < 320; x += 5)
      for (guint c = 0; c < 3; c++)
        test_frame_set (lines, c, x, y, 255);
  output = test_apply (black, "postfx blend-texture=%s",
      test_frame_save_png (lines, "lines.png"));
  g_assert_cmpuint (test_frame_distance (gray, output), <=, 1);
}

static void
test_half_white_over_gray (void)
{
  g_autoptr (TestFrame) gray = flat_frame ("RGBx", nullptr, 40, 40, 40);
  g_autoptr (TestFrame) output = test_apply (gray, "postfx blend-texture=%s",
      flat_texture ("half.png", 255, 255, 255, 128));

  assert_code (output, 1, 148);
}

static void
test_alpha_is_kept (void)
{
  static const char *const formats[] = { "RGBA", "AYUV", "A420", "ARGB64" };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (TestFrame) input = test_frame_new (formats[i], 256, 6, nullptr);
    g_autoptr (TestFrame) output = nullptr;

    test_frame_fill_random (input, i);
    output = test_apply (input,
        "postfx luminosity-amount=0.5 add-color=0x80402010 blend-texture=%s",
        flat_texture ("half.png", 255, 255, 255, 128));
    for (gint y = 0; y < 6; y++)
      for (gint x = 0; x < 256; x++)
        g_assert_cmpuint (test_frame_get (output, 3, x, y), ==,
            test_frame_get (input, 3, x, y));
  }
}

static void
test_uncovered_pixels_keep_their_bytes (void)
{
  const char *logo = flat_texture ("red.png", 255, 0, 0, 255);

  for (const char *const *format = test_formats; *format; format++) {
    g_autoptr (TestFrame) input = test_frame_new (*format, 64, 48, nullptr);
    g_autoptr (TestFrame) output = nullptr;

    test_frame_fill_random (input, 5);
    output = test_apply (input,
        "postfx blend-texture=%s blend-mode=screen blend-scale=0.25", logo);
    g_assert_cmpuint (test_frame_distance (input, output), >, 0);
    for (guint c = 0; c < input->info.finfo->n_components; c++)
      for (gint y = 18; y < 30; y++)
        for (gint x = 24; x < 40; x++)
          test_frame_set (output, c, x, y, test_frame_get (input, c, x, y));
    g_test_message ("%s", *format);
    g_assert_cmpuint (test_frame_distance (input, output), ==, 0);
  }
}

static void
test_odd_path_loads (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfx blend-texture=\"%s\"",
      flat_texture ("a b:c,d!\303\251.png", 1, 2, 3, 255));

  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x010203);
}

static void
test_white_texture_is_paper_white_on_pq (void)
{
  g_autoptr (TestFrame) input =
      flat_frame ("I420_10LE", "colorimetry=bt2100-pq", 64, 512, 512);
  g_autoptr (TestFrame) output = test_apply (input, "postfx blend-texture=%s",
      flat_texture ("white.png", 255, 255, 255, 255));

  g_assert_cmpfloat_with_epsilon (
      (double) test_frame_get (output, 0, 3, 2), 573, 2.5);
}

static void
test_flat_stays_flat_at_odd_sizes (void)
{
  static const gint sizes[][2] = { { 321, 241 }, { 3, 3 }, { 1, 1 } };
  static const char *const formats[] = { "I420", "NV12", "YUY2", "RGB" };
  const char *texture = flat_texture ("half.png", 255, 0, 255, 128);

  for (guint i = 0; i < G_N_ELEMENTS (sizes) * G_N_ELEMENTS (formats); i++) {
    g_autoptr (TestFrame) flat = test_frame_new (
        formats[i % 4], sizes[i / 4][0], sizes[i / 4][1], nullptr);
    g_autoptr (TestFrame) output = nullptr;

    test_frame_fill (flat, 120, 90, 170, 0);
    output = test_apply (flat,
        "postfx luminosity-amount=0.4 add-color=0x102030 blend-texture=%s",
        texture);
    test_frame_fill (flat, test_frame_get (output, 0, 0, 0),
        test_frame_get (output, 1, 0, 0), test_frame_get (output, 2, 0, 0), 0);
    g_assert_cmpuint (test_frame_distance (flat, output), ==, 0);
  }
}

#define TINT_THEN_BLUR \
  "postfx multiply-color=0xc0ffe0 add-color=0x001000 ! postfxshader " \
  "code=\"c = (c + tex2D (_MainTex, uv + float2 (0, 0.0625))) / 2\""

/* In interlaced 4:2:0, chroma rows alternate between the fields as luma's do.
 */
static void
check_fields (const char *mode, GstVideoBufferFlags flags)
{
  static const guint colors[2][3] = { { 81, 90, 240 }, { 41, 240, 110 } };
  g_autoptr (TestFrame) input = flat_frame ("I420", mode, 0, 0, 0);
  g_autoptr (TestFrame) wanted = flat_frame ("I420", mode, 0, 0, 0);
  g_autoptr (TestChain) chain = test_chain_new (TINT_THEN_BLUR);
  g_autoptr (GstBuffer) result = nullptr;
  g_autoptr (TestFrame) output = nullptr;
  GstBuffer *buffer;

  for (guint field = 0; field < 2; field++) {
    const guint *color = colors[field];
    g_autoptr (TestFrame) flat =
        flat_frame ("I420", nullptr, color[0], color[1], color[2]);
    g_autoptr (TestFrame) alone = test_chain_push (chain, flat, 0);

    for (guint c = 0; c < 3; c++) {
      for (gint y = 0; y < 16; y++) {
        for (gint x = 0; x < 32 && (c ? y / 2 : y) % 2 == (gint) field; x++) {
          test_frame_set (input, c, x, y, color[c]);
          test_frame_set (wanted, c, x, y, test_frame_get (alone, c, 3, 2));
        }
      }
    }
  }
  buffer = test_frame_to_buffer (input, 0);
  GST_BUFFER_FLAG_SET (buffer, flags);
  result = test_chain_push_buffer (chain, input->caps, buffer);
  output = test_frame_from_buffer (input->caps, result);
  g_assert_cmpuint (test_frame_distance (output, wanted), <=, 1);
}

static void
test_fields_never_mix (void)
{
  check_fields ("interlace-mode=interleaved", 0);
  check_fields ("interlace-mode=mixed", GST_VIDEO_BUFFER_FLAG_INTERLACED);
}

static void
test_single_fields_have_tall_pixels (void)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(format:Interlaced),format=RGBA,width=32,height=16,"
      "framerate=25/1,interlace-mode=alternate");
  g_autoptr (TestFrame) field = test_frame_new ("RGBA", 32, 8, nullptr);
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader code=\"c.rgb = float3 (_FrameAspect, "
                      "_ScreenParams.yx) / 255\"");
  GstBuffer *buffer = test_frame_to_buffer (field, 0);
  g_autoptr (GstBuffer) result = nullptr;
  g_autoptr (TestFrame) output = nullptr;

  GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  result = test_chain_push_buffer (chain, caps, buffer);
  output = test_frame_from_buffer (field->caps, result);
  g_assert_cmphex (test_frame_get_rgb (output, 31, 7), ==, 0x020820);
}

static void
test_texture_refits_to_new_caps (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfx blend-texture=%s blend-scale=0.5 blend-x=1 blend-y=1",
      flat_texture ("red.png", 255, 0, 0, 255));

  for (guint i = 0; i < 3; i++) {
    gint width = i == 1 ? 1280 : 320, height = i == 1 ? 720 : 240;
    g_autoptr (TestFrame) input =
        test_frame_new ("RGBx", width, height, nullptr);
    g_autoptr (TestFrame) output = test_chain_push (chain, input, i / 25.0);

    g_assert_cmphex (
        test_frame_get_rgb (output, width / 2, height / 2), ==, 0xff0000);
    g_assert_cmphex (
        test_frame_get_rgb (output, width - 1, height - 1), ==, 0xff0000);
    g_assert_cmphex (
        test_frame_get_rgb (output, width / 2 - 1, height / 2), ==, 0);
  }
}

static void
test_ten_bits_survive_a_stack (void)
{
  g_autoptr (TestFrame) ramp = test_frame_new ("I420_10LE", 877, 2, nullptr);
  g_autoptr (TestFrame) output = nullptr;
  guint levels = 1;

  test_frame_fill (ramp, 64, 512, 512, 0);
  for (gint x = 0; x < 877; x++)
    test_frame_set (ramp, 0, x, 0, 64 + x);
  output = test_apply (ramp,
      "postfxshader code=\"c.rgb *= 0.25\" ! postfxshader code=\"c.rgb *= 4\"");
  for (gint x = 1; x < 877; x++)
    levels +=
        test_frame_get (output, 0, x, 0) > test_frame_get (output, 0, x - 1, 0);
  g_assert_cmpuint (levels, >, 800);
}

static void
test_wild_shaders_have_defined_results (void)
{
  static const struct {
    const char *code;
    guint rgb;
  } shaders[] = {
    { "c.rgb = float3 (1, -1, 0) / (c.r - c.g)", 0xff0000 },
    { "c.rgb = sqrt (-1 - c.rgb)", 0 },
    { "c = tex2D (_MainTex, uv * 1e9 - 5e8)", 0x404080 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (shaders); i++) {
    g_autoptr (TestChain) chain =
        test_chain_new ("postfxshader code=\"%s\"", shaders[i].code);

    g_assert_cmphex (
        test_chain_push_rgb (chain, 0x404080, 0), ==, shaders[i].rgb);
  }
}

static void
test_locale_changes_nothing (void)
{
  g_autoptr (TestChain) chain = nullptr;

  if (!setlocale (LC_ALL, "de_DE.UTF-8")) {
    g_test_skip ("the locale de_DE.UTF-8 is not installed");
    return;
  }
  chain = test_chain_new ("postfxstack location=%s",
      test_write ("half.stack",
          "postfxshader code='c.r *= 0.5' ! postfx luminosity-amount=0.5\n"
          "luminosity-weights=green ! postfx luminosity-weights=green\n"
          "keyframes='luminosity-amount: 0.5=0.25, 1.5=0.75'"));
  g_assert_cmphex (test_chain_push_rgb (chain, 0x800040, 1), ==, 0x100010);
  setlocale (LC_ALL, "C");
}

static void
test_frames_are_smooth_after_30_days (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader code=\"c.b = frac (t) * 60 / 255\"");

  for (guint i = 1; i < 60; i++)
    g_assert_cmphex (
        test_chain_push_rgb (chain, 0, 30 * 86400 + i / 60.0), ==, i);
}

static void
test_every_element_has_the_common_properties (void)
{
  GList *features =
      gst_registry_get_feature_list_by_plugin (gst_registry_get (), "postfx");

  g_assert_nonnull (features);
  for (const GList *link = features; link; link = link->next) {
    g_autoptr (GstElement) element =
        gst_object_ref_sink (gst_element_factory_create (link->data, nullptr));
    gboolean enabled;
    guint n_threads;

    g_object_get (
        element, "enabled", &enabled, "n-threads", &n_threads, nullptr);
    g_assert_true (enabled);
    g_assert_cmpuint (n_threads, ==, 0);
    g_object_set (element, "enabled", false, "n-threads", 3, nullptr);
    g_object_get (
        element, "enabled", &enabled, "n-threads", &n_threads, nullptr);
    g_assert_false (enabled);
    g_assert_cmpuint (n_threads, ==, 3);
  }
  gst_plugin_feature_list_free (features);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func (
      "/cases/texture-follows-the-matrix", test_texture_follows_the_matrix);
  g_test_add_func (
      "/cases/black-follows-the-range", test_black_follows_the_range);
  g_test_add_func (
      "/cases/white-plus-red-is-white", test_white_plus_red_is_white);
  g_test_add_func (
      "/cases/blends-agree-across-formats", test_blends_agree_across_formats);
  g_test_add_func (
      "/cases/hidden-colour-does-not-bleed", test_hidden_colour_does_not_bleed);
  g_test_add_func (
      "/cases/shrunk-texture-is-averaged", test_shrunk_texture_is_averaged);
  g_test_add_func ("/cases/half-white-over-gray", test_half_white_over_gray);
  g_test_add_func ("/cases/alpha-is-kept", test_alpha_is_kept);
  g_test_add_func ("/cases/uncovered-pixels-keep-their-bytes",
      test_uncovered_pixels_keep_their_bytes);
  g_test_add_func ("/cases/odd-path-loads", test_odd_path_loads);
  g_test_add_func ("/cases/white-texture-is-paper-white-on-pq",
      test_white_texture_is_paper_white_on_pq);
  g_test_add_func (
      "/cases/flat-stays-flat-at-odd-sizes", test_flat_stays_flat_at_odd_sizes);
  g_test_add_func ("/cases/fields-never-mix", test_fields_never_mix);
  g_test_add_func ("/cases/single-fields-have-tall-pixels",
      test_single_fields_have_tall_pixels);
  g_test_add_func (
      "/cases/texture-refits-to-new-caps", test_texture_refits_to_new_caps);
  g_test_add_func (
      "/cases/ten-bits-survive-a-stack", test_ten_bits_survive_a_stack);
  g_test_add_func ("/cases/wild-shaders-have-defined-results",
      test_wild_shaders_have_defined_results);
  g_test_add_func (
      "/cases/locale-changes-nothing", test_locale_changes_nothing);
  g_test_add_func ("/cases/frames-are-smooth-after-30-days",
      test_frames_are_smooth_after_30_days);
  g_test_add_func ("/cases/every-element-has-the-common-properties",
      test_every_element_has_the_common_properties);
  return test_run ();
}
