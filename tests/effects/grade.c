/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxgrade, and through it the transfer functions of Color.cginc. */

#include "formula.h"

typedef struct {
  double brightness, saturation, contrast;
  bool clamps;
} Balance;

static void
balance (double rgb[3], double u, double v, gconstpointer data)
{
  const Balance *b = data;
  double luma = test_luma (rgb);

  for (guint c = 0; c < 3; c++) {
    rgb[c] = b->brightness * (luma + (rgb[c] - luma) * b->saturation);
    rgb[c] = 0.5 + (rgb[c] - 0.5) * b->contrast;
    if (b->clamps)
      rgb[c] = test_saturate (rgb[c]);
  }
}

/* Random YUV is mostly out of gamut, so a clamp too many shows as well. */
static void
test_it_clamps_only_when_it_can_overshoot (void)
{
  static const Balance cases[] = { { 1, 1.2, 1.2, true }, { 1.5, 1, 1, true },
    { 0.7, 2, 3, true }, { 1, 0.9, 0.9, false }, { 1, 0, 1, false },
    { 0.5, 1, 1, false }, { 1.1, 1.1, 0.5, false } };
  static const char *const formats[] = { "I420", "Y444_10LE" };

  for (guint i = 0; i < G_N_ELEMENTS (cases) * 2; i++) {
    const Balance *b = &cases[i / 2];
    g_autoptr (TestFrame) input =
        test_frame_new_random (formats[i % 2], "bt709");
    g_autofree char *element =
        g_strdup_printf ("postfxgrade brightness=%g saturation=%g contrast=%g",
            b->brightness, b->saturation, b->contrast);

    test_assert_formula (input, element, balance, b);
  }
}

static guint
graded_luma (guint luma, double contrast)
{
  g_autoptr (TestFrame) input =
      test_frame_new ("Y444_10LE", 16, 8, "colorimetry=bt709");

  test_frame_fill (input, luma, 512, 512, 0);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxgrade contrast=%g", contrast);
  return test_frame_get (output, 0, 3, 3);
}

static void
test_super_whites_do_not_jump (void)
{
  guint last = 1000;

  for (gint step = -1; step <= 12; step++) {
    guint now = graded_luma (1000, 1 + 0.004 * step);

    g_assert_cmpint (abs ((gint) now - (gint) last), <=, 8);
    g_assert_cmpuint (graded_luma (940, 1 + 0.004 * step), <=, 940);
    last = now;
  }
  g_assert_cmpuint (last, ==, 940);
}

static void
test_known_colours (void)
{
  static const struct {
    const char *settings;
    guint from, to;
  } cases[] = {
    /* A stop is a factor of 2^(1 / 2.4) = 1.3348 on the signal. */
    { "exposure=1", 0x3c64c8, 0x5085ff },
    { "exposure=-2.4", 0x3c64c8, 0x1e3264 },
    { "lift=0.2", 0x0064ff, 0x3383ff },
    { "gain=0.6", 0x0064ff, 0x003c99 },
    { "gamma=2", 0x0040ff, 0x0080ff },
    { "lift=0.2 gamma=2 gain=0.8", 0x0040ff, 0x3380cc },
    { "lift-color=0x202020 gamma-color=0xffffff gain-color=0", 0x3c64c8,
        0x3c64c8 },
    /* Red less its luma is (0.787, -0.213, -0.213). */
    { "gain-color=0xff0000", 0x646464, 0xb34f4f },
    { "lift-color=0xff0000", 0x000000, 0x640000 },
    { "gamma-color=0xff0000", 0x404040, 0x723333 },
    /* Half a turn reflects a colour in its luma, here 110. */
    { "hue=180", 0x936464, 0x497878 },
    /* A quarter: Cb = -5.39 and Cr = 23.5 become -23.5 and -5.39. */
    { "hue=90", 0x936464, 0x667542 },
    { "contrast=3 amount=0.5", 0x0080c8, 0x0080e4 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) input = test_frame_new_flat (cases[i].from);
    g_autoptr (TestFrame) wanted = test_frame_new_flat (cases[i].to);
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxgrade %s", cases[i].settings);

    if (test_frame_distance (output, wanted) > 1)
      g_test_fail_printf (
          "%s gave %06x", cases[i].settings, test_frame_get_rgb (output, 0, 0));
  }
}

static void
balance_gray (const char *settings, double light[3])
{
  g_autoptr (TestFrame) input = test_frame_new ("RGBA64_LE", 16, 8, nullptr);

  test_frame_fill (input, 32768, 32768, 32768, 65535);
  g_autoptr (TestFrame) output = test_apply (input, "postfxgrade %s", settings);
  for (guint c = 0; c < 3; c++)
    light[c] = pow (test_frame_get (output, c, 0, 0) / 32768.0, 2.4);
  g_assert_cmpfloat_with_epsilon (test_luma (light), 1, 0.002);
}

static void
test_white_balance_keeps_luminance (void)
{
  double light[3];

  /* A black body at 4000 K, 96 mireds under daylight, is 1 : 0.65 : 0.38. */
  balance_gray ("temperature=96", light);
  g_assert_cmpfloat_with_epsilon (light[1] / light[0], 0.65, 0.03);
  g_assert_cmpfloat_with_epsilon (light[2] / light[0], 0.38, 0.03);
  balance_gray ("temperature=-50", light);
  g_assert_true (light[2] > light[1] && light[1] > light[0]);
  balance_gray ("tint=50", light);
  g_assert_cmpfloat_with_epsilon (light[0], light[2], 0.002);
  g_assert_cmpfloat (light[0], >, 1.2 * light[1]);
}

static void
expose_pq (double rgb[3], double u, double v, gconstpointer data)
{
  for (guint c = 0; c < 3; c++)
    rgb[c] = test_nits_to_pq (
        exp2 (*(const double *) data) * test_pq_to_nits (rgb[c]));
}

static void
test_a_stop_doubles_pq_light (void)
{
  static const double stops[] = { 1, -10, 4, 10 };
  g_autoptr (TestFrame) input = test_frame_new_random ("RGBA64_LE", "1:1:14:7");

  for (guint i = 0; i < G_N_ELEMENTS (stops); i++) {
    g_autofree char *effect =
        g_strdup_printf ("postfxgrade exposure=%g", stops[i]);

    test_assert_formula (input, effect, expose_pq, &stops[i]);
  }
}

static void
test_a_stop_halves_hlg_light (void)
{
  g_autoptr (TestFrame) input = test_frame_new_random ("RGBA64_LE", "1:1:15:7");
  g_autoptr (TestFrame) output = test_apply (input, "postfxgrade exposure=-1");
  g_autoptr (TestPicture) before = test_picture_decode (input);
  g_autoptr (TestPicture) after = test_picture_decode (output);

  for (gint i = 0; i < before->width * before->height; i++) {
    test_hlg_to_nits (before->pixels[i]);
    test_hlg_to_nits (after->pixels[i]);
    for (guint c = 0; c < 3; c++)
      g_assert_cmpfloat_with_epsilon (after->pixels[i][c],
          before->pixels[i][c] / 2, 0.001 * before->pixels[i][c] + 0.001);
  }
}

static void
unchanged (double rgb[3], double u, double v, gconstpointer data)
{
}

static void
test_linear_light_has_an_inverse (void)
{
  static const char *const cases[][2] = { { "Y444_10LE", "bt709" },
    { "RGBA64_LE", "1:1:14:7" }, { "RGBA64_LE", "1:1:15:7" } };
  g_autofree char *element = g_strconcat ("postfxshader location=",
      test_write_shader ("trip.shader", "", "\"Clamp\" = \"Off\"",
          "#include \"Color.cginc\"", "c.rgb = FromLinear (ToLinear (c.rgb))"),
      nullptr);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) input =
        test_frame_new_random (cases[i][0], cases[i][1]);

    test_assert_formula (input, element, unchanged, nullptr);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/grade/it-clamps-only-when-it-can-overshoot",
      test_it_clamps_only_when_it_can_overshoot);
  g_test_add_func (
      "/grade/super-whites-do-not-jump", test_super_whites_do_not_jump);
  g_test_add_func ("/grade/known-colours", test_known_colours);
  g_test_add_func ("/grade/white-balance-keeps-luminance",
      test_white_balance_keeps_luminance);
  g_test_add_func (
      "/grade/a-stop-doubles-pq-light", test_a_stop_doubles_pq_light);
  g_test_add_func (
      "/grade/a-stop-halves-hlg-light", test_a_stop_halves_hlg_light);
  g_test_add_func (
      "/grade/linear-light-has-an-inverse", test_linear_light_has_an_inverse);
  return test_run ();
}
