/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/chain.h"
#include "support/scratch.h"

#include <math.h>
#include <string.h>

#define STILL \
  "postfxwater wave-height=0 caustic-power=0 diffuse-color=0xffffff " \
  "specular-color=0"
#define MIRROR STILL " refract-bias=-1"

/* The camera's vanishing line is this far above the horizon. */
constexpr double SHORE = 0.0625;
constexpr gint WIDTH = 160;
constexpr gint HEIGHT = 120;
constexpr double THIRTY_DAYS = 30 * 86400.0;

static void
paint (
    TestFrame *frame, gint left, gint top, gint right, gint bottom, guint rgb)
{
  for (gint y = top; y < bottom; y++)
    for (gint x = left; x < right; x++)
      for (guint c = 0; c < 3; c++)
        test_frame_set (frame, c, x, y, rgb >> (16 - 8 * c) & 0xff);
}

/* One colour in the top half and another in the bottom half. */
static TestFrame *
halves (gint width, gint height, guint above, guint below)
{
  TestFrame *frame = test_frame_new ("RGBA", width, height, nullptr);

  test_frame_fill (frame, 0, 0, 0, 255);
  paint (frame, 0, 0, width, height / 2, above);
  paint (frame, 0, height / 2, width, height, below);
  return frame;
}

static const char *
save_halves (const char *name, guint above, guint below)
{
  g_autoptr (TestFrame) frame = halves (WIDTH, HEIGHT, above, below);

  return test_frame_save_png (frame, name);
}

/* Smooth, and different everywhere. */
static TestFrame *
landscape (gint width, gint height)
{
  TestFrame *frame = halves (width, height, 0, 0);

  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < width; x++)
      for (guint c = 0; c < 3; c++)
        test_frame_set (frame, c, x, y,
            (guint) (128 +
                100 * sin (9.0 * (x + 0.5) / width + c) *
                    cos (14.0 * (y + 0.5) / height)));
  return frame;
}

/* The mean difference in green, over rows `top` to `bottom`. */
static double
change (const TestFrame *a, const TestFrame *b, gint top, gint bottom)
{
  double sum = 0;

  for (gint y = top; y < bottom; y++)
    for (gint x = 0; x < a->info.width; x++)
      sum += fabs (
          (double) test_frame_get (a, 1, x, y) - test_frame_get (b, 1, x, y));
  return sum / (bottom - top) / a->info.width;
}

static void
assert_rgb (const TestFrame *frame, gint x, gint y, guint rgb)
{
  for (guint c = 0; c < 3; c++)
    g_assert_cmpfloat_with_epsilon ((double) test_frame_get (frame, c, x, y),
        rgb >> (16 - 8 * c) & 0xff, 1.5);
}

/* Unity's waves, as 0.5 + value / 2: the offset in the left pixel and the
 * normal in the right one. */
static void
check_gerstner (const char *point, double seconds, const double wanted[2][3])
{
  g_autofree char *body = g_strdup_printf (
      "Gerstner waves = { 1, 1, 1, 1, 0.3, 0.35, 0.25, 0.25,"
      "  1.3, 1.35, 1.25, 1.25, 0.3, 0.85, 0.1, 0.5, 0.85, 0.25, 0.9, 0.5,"
      "  float4 (1.2, 1.375, 1.1, 1.5) * _Time.y };"
      "float2 p = float2 (%s);"
      "float3 offset = GerstnerOffset (waves, p);"
      "float3 normal = TiltToNormal (GerstnerTilt (waves, p + offset.xz));"
      "c.rgb = 0.5 + 0.5 * (i.uv.x < 0.5 ? offset : normal);",
      point);
  g_autoptr (TestChain) chain = test_chain_new ("postfxshader location=%s",
      test_write_shader (
          "gerstner.shader", "", "", "\n#include \"Waves.cginc\"\n", body));
  g_autoptr (TestFrame) in = test_frame_new ("ARGB64", 2, 1, nullptr);
  g_autoptr (TestFrame) out = test_chain_push (chain, in, seconds);

  for (gint x = 0; x < 2; x++)
    for (guint c = 0; c < 3; c++)
      g_assert_cmpfloat_with_epsilon (
          test_frame_get (out, c, x, 0) / 32767.5 - 1, wanted[x][c], 1e-4);
}

static void
test_gerstner_waves_give_the_check_values (void)
{
  check_gerstner ("0, 0", 0,
      (const double[2][3]){
          { 0.5375, 0, 0.6925 }, { -0.2178, 0.9395, -0.2643 } });
  check_gerstner ("1, 2", 0.5,
      (const double[2][3]){
          { -0.4631, 0.3663, -0.6536 }, { 0.1085, 0.9702, 0.2165 } });
}

static void
check_mirror (const char *format, gint height, gint horizon, const char *level)
{
  g_autoptr (TestFrame) in = test_frame_new (format, 64, height, nullptr);

  test_frame_fill_random (in, 1);
  g_autoptr (TestFrame) out = test_apply (in, MIRROR " level=%s", level);
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (&in->info); c++)
    for (gint y = 0; y < height; y++)
      for (gint x = 0; x < 64; x++) {
        gint row = y < horizon || c == 3 ? y : 2 * horizon - 1 - y;

        g_assert_cmpuint (
            test_frame_get (out, c, x, y), ==, test_frame_get (in, c, x, row));
      }
}

static void
test_still_water_is_a_plain_mirror (void)
{
  check_mirror ("RGBA", 90, 45, "0.5");
  check_mirror ("I420", 120, 72, "0.6");
  check_mirror ("I420", 1080, 648, "0.6");
  check_mirror ("P010_10LE", 120, 90, "0.75");
}

static void
test_the_frame_keeps_its_bytes_above_the_horizon (void)
{
  for (const char *const *format = test_formats; *format; format++) {
    g_autoptr (TestFrame) in = test_frame_new (*format, 32, 800, nullptr);

    test_frame_fill_random (in, 2);
    g_autoptr (TestFrame) out = test_apply (in, "postfxwater");
    for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (&in->info); c++)
      for (gint y = 0; y < 480; y++)
        for (gint x = 0; x < 32; x++)
          g_assert_cmpuint (
              test_frame_get (out, c, x, y), ==, test_frame_get (in, c, x, y));
    g_assert_cmpuint (test_frame_distance (in, out), >, 0);
  }
}

/* The cosine between the view and the normal of still water at level=0.5. */
static double
facing (gint x, gint y)
{
  double right = (x + 0.5 - WIDTH / 2.0) / HEIGHT;
  double down = (y + 0.5) / HEIGHT - 0.5 + SHORE;

  return down / sqrt (right * right + down * down + 1);
}

/* With a black sky, and a white bed and water, each pixel is the weight. */
static void
check_fresnel (const char *properties, double bias, double power)
{
  g_autoptr (TestFrame) in = halves (WIDTH, HEIGHT, 0x000000, 0xffffff);
  g_autoptr (TestFrame) out =
      test_apply (in, STILL " level=0.5 water-color=0xffffff %s", properties);

  for (gint y = HEIGHT / 2; y < HEIGHT; y++)
    for (gint x = 0; x < WIDTH; x++) {
      double weight = bias + pow (facing (x, y), power);

      g_assert_cmpfloat_with_epsilon ((double) test_frame_get (out, 1, x, y),
          255 * CLAMP (weight, 0, 1), 1);
    }
}

static void
test_the_fresnel_weight_follows_its_formula (void)
{
  check_fresnel ("", 0, 1);
  check_fresnel ("refract-bias=0.2 refract-power=2", 0.2, 2);
  check_fresnel ("refract-bias=-0.4 refract-power=0.5", -0.4, 0.5);
  check_fresnel ("refract-bias=0.7 refract-power=1.3", 0.7, 1.3);
}

static void
test_a_fresnel_map_replaces_the_formula (void)
{
  g_autoptr (TestFrame) ramp = halves (256, 2, 0, 0);

  for (gint x = 0; x < 256; x++)
    paint (ramp, x, 0, x + 1, 2, x * 0x010101);
  g_autofree char *properties = g_strdup_printf (
      "refract-bias=-1 fresnel-map=%s", test_frame_save_png (ramp, "ramp.png"));
  check_fresnel (properties, 0, 1);
}

static void
test_the_sky_takes_over_where_the_picture_runs_out (void)
{
  g_autoptr (TestFrame) in = halves (WIDTH, HEIGHT, 0xff0000, 0x00ff00);
  g_autoptr (TestFrame) low =
      test_apply (in, MIRROR " level=0.25 sky-color=0xff");
  g_autoptr (TestFrame) flood =
      test_apply (in, MIRROR " level=0 sky-color=0xff");

  assert_rgb (low, 9, 59, 0xff0000);
  assert_rgb (low, 9, 74, 0x84007b);
  assert_rgb (low, 9, 90, 0x0000ff);
  assert_rgb (flood, 9, 0, 0x0000ff);
  assert_rgb (flood, 9, HEIGHT - 1, 0x0000ff);
}

static void
test_textures_replace_the_reflection_and_the_bed (void)
{
  const char *path = save_halves ("halves.png", 0x2040c0, 0xe08020);
  g_autoptr (TestFrame) in = landscape (WIDTH, HEIGHT);
  g_autoptr (TestFrame) lake =
      test_apply (in, MIRROR " reflection-texture=%s", path);
  g_autoptr (TestFrame) flood =
      test_apply (in, MIRROR " level=0 reflection-texture=%s", path);
  g_autoptr (TestFrame) bed = test_apply (in,
      STILL
      " level=0 refract-bias=1 water-color=0xe08020 refraction-texture=%s",
      path);

  assert_rgb (lake, 9, 83, 0xe08020);
  assert_rgb (lake, 9, 84, 0x2040c0);
  assert_rgb (flood, 9, 0, 0xe08020);
  assert_rgb (flood, 9, HEIGHT - 1, 0x2040c0);
  assert_rgb (bed, 9, HEIGHT - 1, 0xe08020);
  g_assert_cmpuint (test_frame_get (bed, 2, 9, 50), >, 0x40);
}

static void
test_a_stream_can_be_reflected (void)
{
  GstElement *pipeline = test_pipeline_new (
      "postfxtexture name=t slot=reflection-texture "
      "! postfxwater refract-bias=-1 specular-color=0 wave-height=0 "
      "! appsink name=out sync=false "
      "videotestsrc num-buffers=2 pattern=red "
      "! video/x-raw,format=RGBA,width=64,height=40 ! t.sink "
      "videotestsrc num-buffers=2 pattern=blue "
      "! video/x-raw,format=BGRx,width=200,height=90 ! t.texture");
  GstClockTime pts;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (gint i = 0; i < 2; i++) {
    g_autoptr (TestFrame) out = test_pipeline_pull (pipeline, &pts);

    assert_rgb (out, 9, 23, 0xff0000);
    assert_rgb (out, 9, 24, 0x0000ff);
  }
  test_pipeline_finish (pipeline);
  gst_object_unref (pipeline);
}

/* The object's depth is 0.2, which the water has at row 90. */
static void
check_object (guint object, guint background, const char *properties)
{
  g_autoptr (TestFrame) in = halves (WIDTH, HEIGHT, 0x0000ff, 0x00ff00);
  g_autoptr (TestFrame) depth = halves (WIDTH, HEIGHT, background, background);

  paint (in, 40, 70, 60, 90, 0xff0000);
  paint (in, 40, 90, 60, HEIGHT, 0xffffff);
  paint (depth, 40, 70, 60, HEIGHT, object);
  g_autoptr (TestFrame) out =
      test_apply (in, MIRROR " level=0.5 depth-texture=%s %s",
          test_frame_save_png (depth, "depth.png"), properties);

  for (gint y = HEIGHT / 2; y < HEIGHT; y++) {
    assert_rgb (out, 50, y, y >= 70 && y < 110 ? 0xff0000 : 0x0000ff);
    assert_rgb (out, 39, y, 0x0000ff);
  }
}

static void
test_a_near_object_stands_out_and_is_reflected (void)
{
  check_object (0x333333, 0xffffff, "");
  check_object (0xcccccc, 0x000000, "depth-invert=true");
  check_object (0x333333, 0x000000, "depth-near=0.1 depth-far=0.6");
}

static void
test_level_normal_maps_replace_the_ripples (void)
{
  g_autoptr (TestFrame) map = halves (1024, 1024, 0x8080ff, 0x8080ff);

  /* Level lies between two codes. */
  for (gint y = 0; y < 1024; y += 2)
    paint (map, 0, y, 1024, y + 1, 0x7f7fff);
  const char *level = test_frame_save_png (map, "level.png");
  g_autoptr (TestFrame) in = landscape (WIDTH, HEIGHT);
  g_autoptr (TestFrame) rippled =
      test_apply (in, "postfxwater caustic-power=0");
  g_autoptr (TestFrame) smooth =
      test_apply (in, "postfxwater caustic-power=0 ripple-height=0");
  g_autoptr (TestFrame) mapped = test_apply (in,
      "postfxwater caustic-power=0 wave-map1=%s wave-map2=%s bump-map=%s",
      level, level, level);

  g_assert_cmpuint (test_frame_distance (mapped, smooth), <=, 1);
  g_assert_cmpuint (test_frame_distance (rippled, smooth), >, 8);
}

/* One BC5 block, whose x and y are both `code`. */
static const char *
save_bc5 (const char *name, guint8 code)
{
  guint32 words[36] = { [1] = 124, 0x1007, 4, 4, [19] = 32, 4, [27] = 0x1000 };

  words[32] = words[34] = code * 0x101u;
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    words[i] = GUINT32_TO_LE (words[i]);
  memcpy (&words[0], (char[]){ 'D', 'D', 'S', ' ' }, 4);
  memcpy (&words[21], (char[]){ 'A', 'T', 'I', '2' }, 4);
  return test_write_bytes (name, (const char *) words, sizeof words);
}

static void
test_a_bc5_map_tilts_the_water_as_an_rgb_one_does (void)
{
  static const char *const maps[] = { "wave-map1", "wave-map2", "bump-map" };
  const char *level = save_bc5 ("level.dds", 0x80);
  const char *bc5 = save_bc5 ("tilted.dds", 0xc0);
  const char *rgb = save_halves ("tilted.png", 0xc0c0da, 0xc0c0da);
  g_autoptr (TestFrame) in = landscape (WIDTH, HEIGHT);

  for (guint i = 0; i < G_N_ELEMENTS (maps); i++) {
    g_autoptr (TestFrame) a =
        test_apply (in, "postfxwater %s=%s", maps[i], bc5);
    g_autoptr (TestFrame) b =
        test_apply (in, "postfxwater %s=%s", maps[i], rgb);
    g_autoptr (TestFrame) c =
        test_apply (in, "postfxwater %s=%s", maps[i], level);

    g_assert_cmpuint (test_frame_distance (a, b), <=, 1);
    g_assert_cmpuint (test_frame_distance (a, c), >, 8);
  }
}

static void
test_every_number_and_colour_changes_the_picture (void)
{
  static const char *const settings[] = { "amount=0.5", "level=0.2",
    "wave-height=2", "wave-scale=2", "wave-speed=2", "resolution=half",
    "steepness-x=4", "amplitude-y=0.3", "frequency-z=1", "speed-w=4",
    "direction-ab-x=-1", "direction-cd-w=-1", "ripple-height=3", "distortion=0",
    "sky-color=0", "refract-bias=0.5", "refract-power=3",
    "water-color=0xffffff", "clarity=10", "caustic-power=4",
    "diffuse-color=0x808080", "specular-color=0xffffff", "shininess=5",
    "light-direction-x=-1", "seed=1" };
  g_autoptr (TestFrame) in = landscape (WIDTH, HEIGHT);
  g_autoptr (TestChain) plain = test_chain_new ("postfxwater level=0.3");
  g_autoptr (TestFrame) before = test_chain_push (plain, in, 1);

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++) {
    g_autoptr (TestChain) chain =
        test_chain_new ("postfxwater level=0.3 %s", settings[i]);
    g_autoptr (TestFrame) after = test_chain_push (chain, in, 1);

    if (test_frame_distance (before, after) < 4)
      g_test_fail_printf ("%s changes nothing", settings[i]);
  }
}

static void
test_a_frame_depends_only_on_its_timestamp (void)
{
  g_autoptr (TestFrame) in = landscape (WIDTH, HEIGHT);
  g_autoptr (TestChain) played = test_chain_new ("postfxwater");
  g_autoptr (TestChain) sought = test_chain_new ("postfxwater");
  g_autoptr (TestFrame) earlier = test_chain_push (played, in, 3);
  g_autoptr (TestFrame) a = test_chain_push (played, in, 4);
  g_autoptr (TestFrame) b = test_chain_push (sought, in, 4);

  g_assert_cmpuint (test_frame_distance (a, b), ==, 0);
  g_assert_cmpuint (test_frame_distance (a, earlier), >, 20);
}

/* Every step at 60 frames a second is about the size of those at the start. */
static void
test_motion_is_smooth_after_thirty_days (void)
{
  g_autoptr (TestFrame) in = landscape (320, 240);
  g_autoptr (TestChain) chain = test_chain_new ("postfxwater wave-map2=%s",
      save_halves ("ridge.png", 0x80a0ff, 0x8060ff));
  g_autoptr (TestFrame) first = test_chain_push (chain, in, 0);
  g_autoptr (TestFrame) second = test_chain_push (chain, in, 1 / 60.0);
  g_autoptr (TestFrame) last = test_chain_push (chain, in, THIRTY_DAYS);
  double usual = change (first, second, 144, 240);

  for (gint i = 1; i <= 20; i++) {
    TestFrame *next = test_chain_push (chain, in, THIRTY_DAYS + i / 60.0);

    g_assert_cmpfloat_with_epsilon (
        change (last, next, 144, 240), usual, usual / 2);
    test_frame_free (last);
    last = next;
  }
}

/* The sky is flat, so any dark or uneven row comes from the water. */
static void
test_the_horizon_has_no_seam_and_no_shimmer (void)
{
  static const char *const scans[] = { nullptr, "interlace-mode=interleaved" };

  for (guint i = 0; i < G_N_ELEMENTS (scans); i++) {
    g_autoptr (TestFrame) in = test_frame_new ("RGBA", 256, 1080, scans[i]);
    g_autoptr (TestChain) chain =
        test_chain_new ("postfxwater level=0.5 wave-scale=0.3 refract-bias=-1 "
                        "specular-color=0");

    paint (in, 0, 0, 256, 540, 0xc8c8c8);
    for (gint second = 0; second < 3; second++) {
      g_autoptr (TestFrame) out = test_chain_push (chain, in, second);

      for (gint y = 536; y < 548; y++)
        for (gint x = 0; x < 256; x++)
          assert_rgb (out, x, y, 0xc8c8c8);
    }
  }
}

static void
test_the_lake_is_the_same_at_any_size (void)
{
  g_autoptr (TestFrame) small_in = landscape (640, 360);
  g_autoptr (TestFrame) large_in = landscape (1920, 1080);
  g_autoptr (TestFrame) small = test_apply (small_in, "postfxwater");
  g_autoptr (TestFrame) other = test_apply (small_in, "postfxwater seed=1");
  g_autoptr (TestFrame) large = test_apply (large_in, "postfxwater");
  g_autoptr (TestFrame) shrunk = halves (640, 360, 0, 0);

  for (gint y = 0; y < 360; y++)
    for (gint x = 0; x < 640; x++)
      test_frame_set (
          shrunk, 1, x, y, test_frame_get (large, 1, 3 * x + 1, 3 * y + 1));
  g_assert_cmpfloat (
      change (small, shrunk, 216, 360), <, change (small, other, 216, 360) / 3);
}

static void
test_the_presets_differ_and_replace_each_other (void)
{
  static const char *const names[] = { "calm", "choppy", "pool", "calm" };
  g_autoptr (TestFrame) in = landscape (WIDTH, HEIGHT);
  g_autoptr (TestChain) chain = test_chain_new ("postfxwater name=water");
  g_autoptr (GPtrArray) looks =
      g_ptr_array_new_with_free_func ((GDestroyNotify) test_frame_free);

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_assert_true (gst_preset_load_preset (
        GST_PRESET (test_chain_get (chain, "water")), names[i]));
    g_ptr_array_add (looks, test_chain_push (chain, in, 0));
    if (i > 0)
      g_assert_cmpfloat (
          change (looks->pdata[i - 1], looks->pdata[i], 72, HEIGHT), >, 5);
  }
  g_assert_cmpuint (
      test_frame_distance (looks->pdata[0], looks->pdata[3]), ==, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/water/gerstner-waves-give-the-check-values",
      test_gerstner_waves_give_the_check_values);
  g_test_add_func ("/water/still-water-is-a-plain-mirror",
      test_still_water_is_a_plain_mirror);
  g_test_add_func ("/water/the-frame-keeps-its-bytes-above-the-horizon",
      test_the_frame_keeps_its_bytes_above_the_horizon);
  g_test_add_func ("/water/the-fresnel-weight-follows-its-formula",
      test_the_fresnel_weight_follows_its_formula);
  g_test_add_func ("/water/a-fresnel-map-replaces-the-formula",
      test_a_fresnel_map_replaces_the_formula);
  g_test_add_func ("/water/the-sky-takes-over-where-the-picture-runs-out",
      test_the_sky_takes_over_where_the_picture_runs_out);
  g_test_add_func ("/water/textures-replace-the-reflection-and-the-bed",
      test_textures_replace_the_reflection_and_the_bed);
  g_test_add_func (
      "/water/a-stream-can-be-reflected", test_a_stream_can_be_reflected);
  g_test_add_func ("/water/a-near-object-stands-out-and-is-reflected",
      test_a_near_object_stands_out_and_is_reflected);
  g_test_add_func ("/water/level-normal-maps-replace-the-ripples",
      test_level_normal_maps_replace_the_ripples);
  g_test_add_func ("/water/a-bc5-map-tilts-the-water-as-an-rgb-one-does",
      test_a_bc5_map_tilts_the_water_as_an_rgb_one_does);
  g_test_add_func ("/water/every-number-and-colour-changes-the-picture",
      test_every_number_and_colour_changes_the_picture);
  g_test_add_func ("/water/a-frame-depends-only-on-its-timestamp",
      test_a_frame_depends_only_on_its_timestamp);
  g_test_add_func ("/water/motion-is-smooth-after-thirty-days",
      test_motion_is_smooth_after_thirty_days);
  g_test_add_func ("/water/the-horizon-has-no-seam-and-no-shimmer",
      test_the_horizon_has_no_seam_and_no_shimmer);
  g_test_add_func ("/water/the-lake-is-the-same-at-any-size",
      test_the_lake_is_the_same_at_any_size);
  g_test_add_func ("/water/the-presets-differ-and-replace-each-other",
      test_the_presets_differ_and_replace_each_other);
  return test_run ();
}
