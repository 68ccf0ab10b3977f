/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxlut from file to frame. tests/assets has the readers' own tests. */

#include "formula.h"

#include <locale.h>

#define SIDE 5

/* Corner k of a cube of two points an axis: the identity. */
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"

static double
entry (const gint at[3], guint c)
{
  return -0.05 + 0.05 * ((at[0] * 7 + at[1] * 11 + at[2] * at[0] + 5 * c) % 24);
}

/* Steps from the cell's low corner along the axis of the largest fraction that
 * is left. */
static void
tetrahedral (double rgb[3], double u, double v, gconstpointer data)
{
  double fractions[3];
  gint at[3];

  for (guint c = 0; c < 3; c++) {
    double position = test_saturate (rgb[c]) * (SIDE - 1);

    at[c] = MIN ((gint) position, SIDE - 2);
    fractions[c] = position - at[c];
  }
  for (guint c = 0; c < 3; c++)
    rgb[c] = entry (at, c);
  for (guint step = 0; step < 3; step++) {
    guint axis = fractions[1] > fractions[0];
    gint from[3] = { at[0], at[1], at[2] };

    axis = fractions[2] > fractions[axis] ? 2 : axis;
    at[axis]++;
    for (guint c = 0; c < 3; c++)
      rgb[c] += fractions[axis] * (entry (at, c) - entry (from, c));
    fractions[axis] = -1;
  }
  for (guint c = 0; c < 3; c++)
    rgb[c] = test_saturate (rgb[c]);
}

static void
test_cubes_are_tetrahedral_and_saturate (void)
{
  static const char *const formats[][2] = { { "RGBx", "sRGB" },
    { "I420", "bt709" }, { "Y444_10LE", "bt2100-pq" } };
  g_autoptr (GString) text =
      g_string_new ("LUT_3D_SIZE " G_STRINGIFY (SIDE) "\n");

  for (gint i = 0; i < SIDE * SIDE * SIDE; i++) {
    gint at[3] = { i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE) };

    g_string_append_printf (
        text, "%.2f %.2f %.2f\n", entry (at, 0), entry (at, 1), entry (at, 2));
  }

  g_autofree char *element = g_strconcat (
      "postfxlut location=", test_write ("rough.cube", text->str), nullptr);
  for (guint f = 0; f < G_N_ELEMENTS (formats); f++) {
    g_autoptr (TestFrame) input =
        test_frame_new_random (formats[f][0], formats[f][1]);

    test_assert_formula (input, element, tetrahedral, nullptr);
  }
}

static void
assert_maps (const char *path, guint from, guint to)
{
  g_autoptr (TestFrame) input = test_frame_new_flat (from);
  g_autoptr (TestFrame) wanted = test_frame_new_flat (to);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxlut location=\"%s\"", path);

  if (test_frame_distance (output, wanted) > 1)
    g_test_fail_printf ("%s made %06x of %06x, not %06x", path,
        test_frame_get_rgb (output, 0, 0), from, to);
}

static void
test_both_dialects_give_a_range (void)
{
  assert_maps (
      test_write ("adobe.cube",
          "LUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 2 2 2\n" CORNERS),
      0xff8000, 0x804000);
  assert_maps (test_write ("resolve.cube",
                   "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n" CORNERS),
      0xff8000, 0x804000);
}

static void
test_a_shaper_feeds_the_cube (void)
{
  assert_maps (test_write ("shaper.cube",
                   "LUT_1D_SIZE 3\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n"
                   "0 0 2\n1.6 0.4 1\n2 2 0\n" CORNERS),
      0x4080ff, 0x663400);
}

static void
test_an_untidy_file_reads_the_same_in_any_locale (void)
{
  const char *path = test_write ("a, b: é!.CUBE",
      "\xef\xbb\xbfTITLE my look\r\nLUT_1D_SIZE\t2\r\n0\t5e-1\t0\r\n"
      "# the last row\r\n0.5\t1E0\t2.5e-1");

  assert_maps (path, 0xff00ff, 0x808040);
  if (!setlocale (LC_ALL, "de_DE.UTF-8")) {
    g_test_skip ("needs the locale de_DE.UTF-8");
    return;
  }
  assert_maps (path, 0xff00ff, 0x808040);
  g_assert_nonnull (setlocale (LC_ALL, "C"));
}

static void
test_a_bad_file_is_an_error_at_the_start (void)
{
  static const char *const cases[][2] = { { "", "*bad.cube*" },
    { "LUT_3D_SIZE 1\n0 0 0\n", "*bad.cube:1:*" },
    { "LUT_3D_SIZE 100000\n", "*bad.cube:1:*" },
    { "LUT_1D_SIZE 3\n0 0 0\n1 1 1\n", "*bad.cube:?:*" },
    { "LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "*bad.cube:3:*" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    test_expect_start_error (cases[i][1], "postfxlut location=%s",
        test_write ("bad.cube", cases[i][0]));
}

/* 64 points an axis in 512 x 512 pixels, which both layouts have. */
static const char *
write_identity (bool as_tiles)
{
  g_autoptr (TestFrame) image = test_frame_new ("RGBA", 512, 512, nullptr);

  for (gint i = 0; i < 512 * 512; i++) {
    gint at[4] = { i % 64, i / 64 % 64, i / 4096, 63 };
    gint x = as_tiles ? at[2] % 8 * 64 + at[0] : i % 512;
    gint y = as_tiles ? at[2] / 8 * 64 + at[1] : i / 512;

    for (guint c = 0; c < 4; c++)
      test_frame_set (image, c, x, y, lround (at[c] * 255 / 63.0));
  }
  return test_frame_save_png (image, "identity.png");
}

static void
test_each_layout_has_its_identity (void)
{
  static const char *const layouts[] = { "hald", "tiles", "auto" };
  g_autoptr (TestFrame) input = test_frame_new_random ("RGBx", "sRGB");

  for (guint made = 0; made < 2; made++) {
    const char *path = write_identity (made == 1);

    for (guint read = 0; read < 3; read++) {
      g_autoptr (TestFrame) output = test_apply (
          input, "postfxlut location=%s layout=%s", path, layouts[read]);

      g_assert_cmpint (
          test_frame_distance (input, output) <= 1, ==, read != 1 - made);
    }
  }
}

static void
test_auto_says_when_it_cannot_tell (void)
{
  g_autoptr (TestFrame) image = test_frame_new ("RGBA", 64, 64, nullptr);

  test_frame_fill_random (image, 3);
  test_expect_start_error ("*noise.png*layout*", "postfxlut location=%s",
      test_frame_save_png (image, "noise.png"));
}

static void
test_real_files_read_right (void)
{
  static const struct {
    const char *name;
    guint from, to;
  } cases[] = {
    { "adobe_1d_domain.cube", 0x4080c0, 0x4080c0 },
    { "adobe_3d_size2.cube", 0x4080c0, 0x4090c0 },
    { "derived_crlf.cube", 0x4080c0, 0x437abd },
    { "hald4_identity.png", 0x4080c0, 0x4080c0 },
    { "hald6_look.png", 0x4080c0, 0x3e80bf },
    { "nuke_3d_negative.cube", 0x4080c0, 0x437abd },
    { "obs_1d_identity.cube", 0x4080c0, 0x4080c0 },
    { "obs_identity.png", 0x4080c0, 0x4080c0 },
    { "obs_teal_orange.png", 0x4080c0, 0x577a9f },
    { "ocio_iridas_1d.cube", 0x4080c0, 0x8000ff },
    { "ocio_iridas_3d.cube", 0x4080c0, 0x4000ff },
    { "ocio_resolve_1d3d.cube", 0x4080c0, 0x5c666b },
    { "photon_33_look.cube", 0x4080c0, 0x1289f3 },
    { "resolve_1d_range.cube", 0x4080c0, 0x4080c0 },
    { "resolve_33_film.cube", 0x4080c0, 0x0079ff },
    { "resolve_shaper_3d.cube", 0x4080c0, 0xffffff },
    { "resolve_shaper_logc.cube", 0x4080c0, 0x0076f4 },
  };
  const char *data = g_getenv ("POSTFX_TEST_DATA");

  if (!data) {
    g_test_skip ("needs POSTFX_TEST_DATA");
    return;
  }
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path =
        g_build_filename (data, "luts", cases[i].name, nullptr);

    assert_maps (path, cases[i].from, cases[i].to);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/lut/cubes-are-tetrahedral-and-saturate",
      test_cubes_are_tetrahedral_and_saturate);
  g_test_add_func (
      "/lut/both-dialects-give-a-range", test_both_dialects_give_a_range);
  g_test_add_func (
      "/lut/a-shaper-feeds-the-cube", test_a_shaper_feeds_the_cube);
  g_test_add_func ("/lut/an-untidy-file-reads-the-same-in-any-locale",
      test_an_untidy_file_reads_the_same_in_any_locale);
  g_test_add_func ("/lut/a-bad-file-is-an-error-at-the-start",
      test_a_bad_file_is_an_error_at_the_start);
  g_test_add_func (
      "/lut/each-layout-has-its-identity", test_each_layout_has_its_identity);
  g_test_add_func (
      "/lut/auto-says-when-it-cannot-tell", test_auto_says_when_it_cannot_tell);
  g_test_add_func ("/lut/real-files-read-right", test_real_files_read_right);
  return test_run ();
}
