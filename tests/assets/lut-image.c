/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "files.h"

#include <math.h>

typedef enum {
  HALD,
  TILES,
  TILES_GREEN_UP
} Order;

typedef void (*Look) (double colour[3]);

static void
identity (double colour[3])
{
}

static void
negative (double colour[3])
{
  for (guint c = 0; c < 3; c++)
    colour[c] = 1 - colour[c];
}

static void
posterize (double colour[3])
{
  for (guint c = 0; c < 3; c++)
    colour[c] = round (colour[c] * 3) / 3;
}

static void
monochrome (double colour[3])
{
  colour[0] = colour[1] = colour[2] =
      0.2126 * colour[0] + 0.7152 * colour[1] + 0.0722 * colour[2];
}

static void
noise (double colour[3])
{
  for (guint c = 0; c < 3; c++)
    colour[c] = g_test_rand_double ();
}

static void
look_at (Look look, gint n, gint index, double colour[3])
{
  for (guint c = 0; c < 3; c++, index /= n)
    colour[c] = index % n / (n - 1.0);
  look (colour);
}

static const char *
draw (Look look, Order order, gint n, gint width)
{
  g_autofree guint16 *pixels = g_new0 (guint16, 3 * n * n * n);

  for (gint i = 0; i < n * n * n; i++) {
    gint r = i % n, g = i / n % n, b = i / n / n, columns = width / n;
    gint y = b / columns * n + (order == TILES_GREEN_UP ? n - 1 - g : g);
    gint at = order == HALD ? i : y * width + b % columns * n + r;
    double colour[3];

    look_at (look, n, i, colour);
    for (guint c = 0; c < 3; c++)
      pixels[3 * at + c] = lround (colour[c] * G_MAXUINT16);
  }
  return scratch_png ("look.PNG", width, n * n * n / width, 3, 16, pixels);
}

static void
assert_reads_as (
    const char *path, PfxLutLayout layout, Look look, gint n, double tolerance)
{
  g_autoptr (PfxLut) lut = load_lut (path, layout);

  g_assert_null (lut->curves.image);
  g_assert_cmpint (lut->cube.image->layout.width, ==, n);
  for (gint i = 0; i < n * n * n; i++) {
    const float *entry = table_entry (&lut->cube, i % n, i / n % n, i / n / n);
    double colour[3];

    look_at (look, n, i, colour);
    for (guint c = 0; c < 3; c++)
      g_assert_cmpfloat_with_epsilon (entry[c], colour[c], tolerance);
  }
}

static void
test_layouts (void)
{
  static const Look looks[] = { identity, negative, posterize, monochrome };
  static const struct {
    PfxLutLayout layout;
    Order order;
    gint n, width;
  } cases[] = {
    { PFX_LUT_HALD, HALD, 16, 64 },
    { PFX_LUT_TILES, TILES, 16, 64 },
    { PFX_LUT_TILES, TILES, 32, 256 },
    { PFX_LUT_STRIP, TILES, 17, 17 * 17 },
    { PFX_LUT_STRIP, TILES, 16, 16 },
    { PFX_LUT_STRIP, TILES_GREEN_UP, 16, 256 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    for (guint j = 0; j < G_N_ELEMENTS (looks); j++) {
      const char *path =
          draw (looks[j], cases[i].order, cases[i].n, cases[i].width);

      assert_reads_as (path, cases[i].layout, looks[j], cases[i].n, 1e-5);
      assert_reads_as (path, PFX_LUT_AUTO, looks[j], cases[i].n, 1e-5);
    }
  }
}

static void
test_one_size_two_layouts (void)
{
  assert_reads_as (
      draw (identity, HALD, 64, 512), PFX_LUT_AUTO, identity, 64, 1e-5);
  assert_reads_as (
      draw (identity, TILES, 64, 512), PFX_LUT_AUTO, identity, 64, 1e-5);
}

static void
assert_refused (const char *path, PfxLutLayout layout, const char *cause)
{
  g_autoptr (GError) error = nullptr;

  g_assert_null (pfx_lut_load (path, layout, &error));
  assert_blames (error, path, cause);
}

static void
test_doubt_and_misfits_are_errors (void)
{
  static const guint8 gray[35] = {};
  const char *square = draw (noise, HALD, 16, 64);
  g_autoptr (PfxLut) told = load_lut (square, PFX_LUT_HALD);

  assert_refused (square, PFX_LUT_AUTO, "set layout to hald or tiles");
  assert_refused (square, PFX_LUT_STRIP, "64x64 image is not a strip");
  assert_refused (draw (identity, TILES, 4, 16), PFX_LUT_HALD, "not a Hald");
  assert_refused (scratch_png ("photo.png", 7, 5, 1, 8, gray), PFX_LUT_AUTO,
      "7x5 image is not a LUT");
}

static void
test_real_files (void)
{
  static const struct {
    const char *name;
    PfxLutLayout layout;
  } looks[] = {
    { "luts/hald6_look.png", PFX_LUT_HALD },
    { "luts/obs_teal_orange.png", PFX_LUT_TILES },
  };

  if (!real_path ("."))
    return;
  assert_reads_as (real_path ("luts/hald4_identity.png"), PFX_LUT_AUTO,
      identity, 16, 1 / 255.);
  assert_reads_as (real_path ("luts/obs_identity.png"), PFX_LUT_AUTO, identity,
      64, 1 / 255.);
  for (guint i = 0; i < G_N_ELEMENTS (looks); i++) {
    const char *path = real_path (looks[i].name);
    g_autoptr (PfxLut) guessed = load_lut (path, PFX_LUT_AUTO);
    g_autoptr (PfxLut) told = load_lut (path, looks[i].layout);
    const PfxImage *cube = told->cube.image;
    gsize size = cube->stride[0] * cube->layout.height;

    g_assert_cmpmem (guessed->cube.image->data[0], size, cube->data[0], size);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_func ("/lut-image/layouts", test_layouts);
  g_test_add_func (
      "/lut-image/one-size-two-layouts", test_one_size_two_layouts);
  g_test_add_func ("/lut-image/doubt-and-misfits-are-errors",
      test_doubt_and_misfits_are_errors);
  g_test_add_func ("/lut-image/real-files", test_real_files);
  return g_test_run ();
}
