/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "files.h"

#include <locale.h>
#include <math.h>
#include <string.h>

#define SEVEN_ROWS "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n"
#define IDENTITY SEVEN_ROWS "1 1 1\n"

static PfxLut *
parse (const char *text)
{
  return load_lut (scratch_file ("look.CUBE", text, -1), PFX_LUT_AUTO);
}

static double
position (const PfxLutTable *table, guint channel, double input)
{
  double share = (input - table->min[channel]) /
      (table->max[channel] - table->min[channel]);

  return (table->image->layout.width - 1) * CLAMP (share, 0, 1);
}

/* The curves, then a tetrahedral walk through the cube. */
static void
apply (const PfxLut *lut, double colour[3])
{
  for (guint c = 0; lut->curves.image && c < 3; c++) {
    double at = position (&lut->curves, c, colour[c]);
    double low = table_entry (&lut->curves, (gint) at, 0, 0)[c];
    double high = table_entry (&lut->curves, (gint) ceil (at), 0, 0)[c];

    colour[c] = low + (high - low) * (at - floor (at));
  }
  if (!lut->cube.image)
    return;

  gint at[3];
  double left[3], previous = 1;
  for (guint c = 0; c < 3; c++) {
    left[c] = position (&lut->cube, c, colour[c]);
    at[c] = MIN ((gint) left[c], lut->cube.image->layout.width - 2);
    left[c] -= at[c];
    colour[c] = 0;
  }
  for (guint step = 0; step < 4; step++) {
    guint axis =
        left[0] >= MAX (left[1], left[2]) ? 0 : 1 + (left[2] > left[1]);
    double next = MAX (left[axis], 0);

    for (guint c = 0; c < 3; c++)
      colour[c] +=
          (previous - next) * table_entry (&lut->cube, at[0], at[1], at[2])[c];
    previous = next;
    left[axis] = -1;
    at[axis]++;
  }
}

static void
assert_maps (const PfxLut *lut, const double from[3], const double to[3],
    double tolerance)
{
  double colour[3] = { from[0], from[1], from[2] };

  apply (lut, colour);
  for (guint c = 0; c < 3; c++)
    g_assert_cmpfloat_with_epsilon (colour[c], to[c], tolerance);
}

static void
test_keywords (void)
{
  static const struct {
    const char *text;
    double from[3], to[3];
  } cases[] = {
    { "LUT_3D_SIZE 2\n" IDENTITY, { .1, .7, .4 }, { .1, .7, .4 } },
    { "DOMAIN_MAX 2 2 2\nLUT_3D_SIZE 2\n" IDENTITY, { 1, 1, 1 },
        { .5, .5, .5 } },
    { "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n" IDENTITY, { 1, 1, 1 },
        { .5, .5, .5 } },
    { "LUT_1D_SIZE 2\nDOMAIN_MIN -1 0 .5\n0 0 0\n1 1 1\n", { 0, .5, .5 },
        { .5, .5, 0 } },
    { "LUT_1D_SIZE 2\n-0.05 0 0\n1 1.10 1\n", { 0, 1, 1 }, { -.05, 1.1, 1 } },
    /* The shaper's rows come first, whichever size does. */
    { "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\nLUT_1D_SIZE 2\n"
      "LUT_1D_INPUT_RANGE 0 2\n0 0 0\n4 2 1\n" IDENTITY,
        { 1, 1, 1 }, { .5, .25, .125 } },
    { "LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\n" IDENTITY, { 0, 1, 1 },
        { 64 / 1023., 940 / 1023., 940 / 1023. } },
    { "LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n" IDENTITY,
        { 0, .3, 1 }, { 0, .3, 1 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (PfxLut) lut = parse (cases[i].text);

    assert_maps (lut, cases[i].from, cases[i].to, 1e-6);
  }
}

static void
assert_spellings_agree (void)
{
  static const float expected[] = { 0, .5F, -.25F, 0, 1, 12.5F, .1F, 0 };
  static const char *const texts[] = {
    "LUT_1D_SIZE 2\n0 0.5 -0.25\n1 12.5 0.1\n",
    "LUT_1D_SIZE 2\r0 0.5 -0.25\r1 12.5 0.1\r",
    ("\xef\xbb\xbfTITLE My look, caf\xe9\r\n\r\n\tlut_1d_size\t2 # two\r\n"
     "0e0\t5E-1\t-.25\r\n# 1 2 3\r\n  +1. 1.25e+1 0.100000000000000000001"),
  };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (PfxLut) lut = parse (texts[i]);

    g_assert_null (lut->cube.image);
    g_assert_cmpmem (lut->curves.image->data[0], lut->curves.image->stride[0],
        expected, sizeof expected);
  }
}

static void
test_locale_does_not_matter (void)
{
  if (!setlocale (LC_ALL, "de_DE.UTF-8")) {
    g_test_skip ("de_DE.UTF-8 is not installed");
    return;
  }
  assert_spellings_agree ();
  setlocale (LC_ALL, "C");
}

static void
assert_refused (const char *text, const char *cause)
{
  const char *path = scratch_file ("bad.cube", text, -1);
  g_autoptr (GError) error = nullptr;

  g_assert_null (pfx_lut_load (path, PFX_LUT_AUTO, &error));
  assert_blames (error, path, cause);
}

static void
test_faults_have_a_line (void)
{
  g_autofree char *endless = g_strnfill (100000, '#');

  assert_refused ("", ":1:1: the file is empty");
  assert_refused (
      "LUT_3D_SIZE 2\n" SEVEN_ROWS, ":8:1: the table ends after 7 of its 8");
  assert_refused (
      "LUT_3D_SIZE 2\n" IDENTITY "1 1 1\n", ":10:1: the table has more");
  assert_refused ("LUT_3D_SIZE 1\n", ":1:1: LUT_3D_SIZE is 1;");
  assert_refused ("#\r\nLUT_3D_SIZE 100000\n", ":2:1: LUT_3D_SIZE is 100000;");
  assert_refused ("LUT_1D_SIZE 2.5\n", ":1:1: LUT_1D_SIZE is 2.5;");
  assert_refused ("LUT_1D_SIZE 2\nNaN 0 0\n", ":2:1: \"NaN\" is not a finite");
  assert_refused (
      "LUT_1D_SIZE 2\n0 0 1e99\n", ":2:5: \"1e99\" is not a finite");
  assert_refused ("LUT_1D_SIZE 2\n0,5 0 0\n", ":2:1: \"0,5\" is not a number");
  assert_refused (
      "LUT_1D_SIZE 2\n0 0\n0 0 0\n", ":2:1: a row takes 3 numbers, not 2");
  assert_refused ("0 0 0\n", ":1:1: a row comes before");
  assert_refused (
      "LUT_4D_SIZE 2\n", ":1:1: \"LUT_4D_SIZE\" is not a .cube keyword");
  assert_refused (
      "LUT_1D_SIZE 2\nLUT_1D_SIZE 3\n", ":2:1: LUT_1D_SIZE was already");
  assert_refused ("LUT_3D_SIZE 2\n" IDENTITY "DOMAIN_MAX 2 2 2",
      ":10:1: DOMAIN_MAX must come");
  assert_refused (
      "LUT_3D_SIZE 2\nDOMAIN_MIN 0 1 0\n" IDENTITY, ":2:1: the input range");
  assert_refused (endless, ":1:1: the line is longer");
}

/* Shifting the text puts each byte of a row, CR and LF too, at a piece's end.
 */
static void
test_large_files_keep_their_lines (void)
{
  for (gint shift = 1; shift <= 16; shift++) {
    g_autoptr (GString) text = g_string_new (nullptr);

    g_string_printf (text, "LUT_1D_SIZE %*d\r\n", shift + 5, PFX_LUT_MAX_CURVE);
    for (gint i = 0; i < PFX_LUT_MAX_CURVE; i++)
      g_string_append_printf (text, "%05d 0.25 -1\r\n", i);

    g_autoptr (PfxLut) lut = parse (text->str);
    for (gint i = 0; i < PFX_LUT_MAX_CURVE; i++)
      g_assert_cmpfloat (table_entry (&lut->curves, i, 0, 0)[0], ==, i);
    assert_refused (g_string_append (text, "?")->str, ":65538:1: ");
  }
}

static bool
accepts (FILE *file)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxLut) lut = pfx_cube_read (file, &error);

  g_assert_true ((lut == nullptr) == (error != nullptr));
  return lut != nullptr;
}

static void
test_mutations (void)
{
  static const char text[] =
      "TITLE \"a\"\r\nLUT_1D_SIZE 2\nLUT_3D_SIZE 2\n"
      "DOMAIN_MAX 1 2 3\n0 0.5 -1e-1 # b\n1 1 1\n" IDENTITY;

  mutate (text, strlen (text), accepts);
}

/* The expected colours come from a second reader, written apart from ours. */
static void
test_real_files (void)
{
  static const double from[3] = { 64 / 255., 128 / 255., 192 / 255. };
  static const struct {
    const char *name;
    double to[3];
  } cases[] = {
    { "luts/adobe_1d_domain.cube", { 0.251, 0.502, 0.753 } },
    { "luts/adobe_3d_size2.cube", { 0.251, 0.565, 0.753 } },
    { "luts/derived_crlf.cube", { 0.263, 0.479, 0.742 } },
    { "luts/nuke_3d_negative.cube", { 0.263, 0.479, 0.742 } },
    { "luts/obs_1d_identity.cube", { 0.251, 0.502, 0.753 } },
    { "luts/ocio_iridas_1d.cube", { 0.500, -2.000, 1.026 } },
    { "luts/ocio_iridas_3d.cube", { 0.251, 0.000, 1.506 } },
    { "luts/ocio_resolve_1d3d.cube", { 0.363, 0.400, 0.419 } },
    { "luts/photon_33_look.cube", { 0.072, 0.539, 0.952 } },
    { "luts/resolve_1d_range.cube", { 0.251, 0.502, 0.753 } },
    { "luts/resolve_33_film.cube", { 0.000, 0.474, 1.000 } },
    { "luts/resolve_shaper_3d.cube", { 1.032, 1.028, 1.032 } },
    { "luts/resolve_shaper_logc.cube", { 0.000, 0.462, 0.958 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases) && real_path ("."); i++) {
    g_autoptr (PfxLut) lut = load_lut (real_path (cases[i].name), PFX_LUT_AUTO);

    assert_maps (lut, from, cases[i].to, 0.001);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_func ("/cube/keywords", test_keywords);
  g_test_add_func ("/cube/spellings-agree", assert_spellings_agree);
  g_test_add_func ("/cube/locale-does-not-matter", test_locale_does_not_matter);
  g_test_add_func ("/cube/faults-have-a-line", test_faults_have_a_line);
  g_test_add_func (
      "/cube/large-files-keep-their-lines", test_large_files_keep_their_lines);
  g_test_add_func ("/cube/mutations", test_mutations);
  g_test_add_func ("/cube/real-files", test_real_files);
  return g_test_run ();
}
