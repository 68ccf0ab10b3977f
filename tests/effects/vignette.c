/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "formula.h"

typedef struct {
  const char *element;
  double x, y, size, softness;
  double stretch, power; /* of the shape */
  double color[3], amount;
} Vignette;

static double
find_shade (const Vignette *shape, double u, double v)
{
  double radius =
      pow (pow (fabs (u - shape->x) * shape->stretch, shape->power) +
              pow (fabs (v - shape->y), shape->power),
          1 / shape->power);
  double t = test_saturate ((radius - shape->size) / shape->softness);

  return t * t * (3 - 2 * t) * shape->amount;
}

static void
fade (double rgb[3], double u, double v, gconstpointer data)
{
  const Vignette *shape = data;

  for (guint c = 0; c < 3; c++)
    rgb[c] += (shape->color[c] - rgb[c]) * find_shade (shape, u, v);
}

static const Vignette cases[] = {
  { "postfxvignette", 0.5, 0.5, 0.25, 0.8, 1, 2, {}, 1 },
  { "postfxvignette center-x=0.2 center-y=0.3 size=0.1 softness=0.4 "
    "roundness=1 color=0xff3300 amount=0.7",
      0.2, 0.3, 0.1, 0.4, 16 / 9.0, 2, { 1, 0.2, 0 }, 0.7 },
  { "postfxvignette roundness=-1 size=0.3 softness=0.2 color=0xffffff", 0.5,
      0.5, 0.3, 0.2, 1, 8, { 1, 1, 1 }, 1 },
};

static void
test_it_follows_the_formula (void)
{
  static const char *const formats[][2] = { { "I420", "bt709" },
    { "BGRx", "sRGB" }, { "P010_10LE", "bt601" } };

  for (guint f = 0; f < G_N_ELEMENTS (formats); f++) {
    g_autoptr (TestFrame) input =
        test_frame_new_random (formats[f][0], formats[f][1]);

    for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
      test_assert_formula (input, cases[i].element, fade, &cases[i]);
  }
}

static void
test_the_middle_is_untouched (void)
{
  g_autoptr (TestFrame) input = test_frame_new_random ("Y444", "bt709");
  g_autoptr (TestFrame) output = test_apply (input, "postfxvignette");

  for (gint y = 0; y < 54; y++)
    for (gint x = 0; x < 96; x++)
      if (find_shade (cases, (x + 0.5) / 96, (y + 0.5) / 54) == 0)
        for (guint c = 0; c < 3; c++)
          g_assert_cmpuint (test_frame_get (output, c, x, y), ==,
              test_frame_get (input, c, x, y));
}

/* Rounded without dither, a block inside a band would be off by nearly 0.5. */
static void
test_a_flat_sky_has_no_bands (void)
{
  enum {
    SIDE = 512,
    BLOCK = 16
  };
  static const double sky[3] = { 116, 160, 110 }, black[3] = { 16, 128, 128 };
  g_autoptr (TestFrame) input =
      test_frame_new ("I420", SIDE, SIDE, "colorimetry=bt709");

  test_frame_fill (input, 116, 160, 110, 0);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxvignette amount=0.2");
  for (guint c = 0; c < 3; c++) {
    double errors[SIDE / BLOCK][SIDE / BLOCK] = {}, worst = 0;

    for (gint y = 0; y < SIDE; y++)
      for (gint x = 0; x < SIDE; x++)
        errors[y / BLOCK][x / BLOCK] += test_frame_get (output, c, x, y) -
            sky[c] +
            0.2 * (sky[c] - black[c]) *
                find_shade (cases, (x + 0.5) / SIDE, (y + 0.5) / SIDE);
    for (gint y = 0; y < SIDE / BLOCK; y++)
      for (gint x = 0; x < SIDE / BLOCK; x++)
        worst = MAX (worst, fabs (errors[y][x]) / (BLOCK * BLOCK));
    g_assert_cmpfloat (worst, <, 0.15);
  }
}

/* 203 nits is 58% of PQ and 75% of HLG. BT.709's red at that level is
 * (127.4, 14.0, 3.3) nits in BT.2020. */
static void
test_colours_and_textures_suit_hdr (void)
{
  static const struct {
    const char *caps;
    guint color, luma;
  } colours[] = { { "colorimetry=bt2100-pq", 0xffffff, 573 },
    { "colorimetry=bt2100-hlg", 0xffffff, 721 },
    { "colorimetry=bt2100-pq", 0xff0000, 392 } };

  for (guint i = 0; i < G_N_ELEMENTS (colours); i++) {
    g_autoptr (TestFrame) input =
        test_frame_new ("I420_10LE", 64, 36, colours[i].caps);
    g_autoptr (TestFrame) texture = test_frame_new_flat (colours[i].color);
    g_autoptr (TestFrame) blended = test_apply (input,
        "postfx blend-texture=%s", test_frame_save_png (texture, "flat.png"));
    g_autoptr (TestFrame) faded = test_apply (input,
        "postfxvignette center-x=-1 softness=0 color=%u", colours[i].color);

    g_assert_cmpfloat_with_epsilon (
        (double) test_frame_get (faded, 0, 0, 0), colours[i].luma, 1.5);
    g_assert_cmpuint (test_frame_distance (faded, blended), <=, 1);
  }
}

/* Each step changes the range of the cached shade, and so its scale. */
static void
test_animation_equals_fresh_settings (void)
{
  g_autoptr (TestFrame) input = test_frame_new ("I420", 96, 54, nullptr);
  g_autoptr (TestChain) chain = test_chain_new ("postfxvignette name=v");

  test_frame_fill_random (input, 1);
  for (gint step = 0; step < 12; step++) {
    g_object_set (test_chain_get (chain, "v"), "size", step / 16.0, nullptr);

    g_autoptr (TestFrame) output = test_chain_push (chain, input, 0);
    g_autoptr (TestFrame) fresh =
        test_apply (input, "postfxvignette size=%f", step / 16.0);
    g_assert_cmpuint (test_frame_distance (output, fresh), ==, 0);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func (
      "/vignette/it-follows-the-formula", test_it_follows_the_formula);
  g_test_add_func (
      "/vignette/the-middle-is-untouched", test_the_middle_is_untouched);
  g_test_add_func (
      "/vignette/a-flat-sky-has-no-bands", test_a_flat_sky_has_no_bands);
  g_test_add_func ("/vignette/colours-and-textures-suit-hdr",
      test_colours_and_textures_suit_hdr);
  g_test_add_func ("/vignette/animation-equals-fresh-settings",
      test_animation_equals_fresh_settings);
  return test_run ();
}
