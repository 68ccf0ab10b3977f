/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cubes stored as pictures: Hald, tiles and strips. */

#include "assets/readers.h"

#include <math.h>

typedef struct {
  const PfxImage *image;
  gint size;
  bool is_hald; /* else one tile for each blue, in reading order */
  bool green_runs_up;
} Picture;

static void
read_entry (const Picture *picture, const gint at[3], float colour[3])
{
  gint n = picture->size, width = picture->image->layout.width;
  gint r = at[0], b = at[2];
  gint g = picture->green_runs_up ? n - 1 - at[1] : at[1];
  gint index = r + n * (g + n * b), columns = width / n;
  gint x = picture->is_hald ? index % width : n * (b % columns) + r;
  gint y = picture->is_hald ? index / width : n * (b / columns) + g;

  for (guint c = 0; c < 3; c++)
    colour[c] = pfx_packed_sample (picture->image, x, y, c);
}

/* The squared steps from each entry to the next in green and in blue, at a few
 * reds. Reading a cube in the wrong layout shuffles just those two axes. */
static double
roughness (const Picture *picture)
{
  gint n = picture->size;
  double sum = 0;

  for (gint i = 0; i < 4 * n * n; i++) {
    for (guint axis = 1; axis < 3; axis++) {
      gint at[3] = { i % 4 * (n - 1) / 3, i / 4 % n, i / 4 / n };
      float here[3], next[3];

      read_entry (picture, at, here);
      at[axis] = MIN (at[axis] + 1, n - 1);
      read_entry (picture, at, next);
      for (guint c = 0; c < 3; c++)
        sum += (next[c] - here[c]) * (next[c] - here[c]);
    }
  }
  return sum;
}

/* Green runs down in ReShade's strips and up in Unity's. In any look, a
 * negative too, more green moves the luma the way more red and blue do. */
static bool
green_opposes_the_rest (const Picture *picture)
{
  double with_green = 0, with_the_rest = 0;

  for (guint corner = 0; corner < 8; corner++) {
    gint at[3];
    float colour[3];

    for (guint axis = 0; axis < 3; axis++)
      at[axis] = corner >> axis & 1 ? picture->size - 1 : 0;
    read_entry (picture, at, colour);
    double luma = 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2];
    with_green += at[1] ? luma : -luma;
    with_the_rest += (at[0] ? luma : -luma) + (at[2] ? luma : -luma);
  }
  return with_green * with_the_rest < -0.01;
}

static bool
fits (const Picture *picture, PfxLutLayout layout)
{
  gint width = picture->image->layout.width;
  gint height = picture->image->layout.height;
  gint n = picture->size;

  if (n < 2 || n > PFX_LUT_MAX_CUBE || n * n * n != width * height ||
      width % n || height % n)
    return false;
  if (layout == PFX_LUT_HALD)
    return width == height;
  return layout != PFX_LUT_STRIP || MIN (width, height) == n;
}

/* A Hald picture always has the size of a square of tiles, so the smoother
 * reading wins, if it is clearly so. */
static bool
tell_hald_from_tiles (Picture *picture, GError **error)
{
  picture->is_hald = false;
  double as_tiles = roughness (picture);
  picture->is_hald = true;
  double as_hald = roughness (picture);

  picture->is_hald = as_hald < as_tiles;
  if (2 * MIN (as_hald, as_tiles) <= MAX (as_hald, as_tiles))
    return true;
  g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID,
      "cannot tell whether this image is a Hald or a tile LUT; set layout to "
      "hald or tiles");
  return false;
}

PfxLut *
pfx_lut_from_image (const PfxImage *image, PfxLutLayout layout, GError **error)
{
  static const char *const needs[] = {
    [PFX_LUT_AUTO] = "a LUT, which has NxNxN pixels: 512x512 or 1024x32, say",
    [PFX_LUT_HALD] = "a Hald LUT, which is a square such as 512x512",
    [PFX_LUT_TILES] = "a tile LUT, which has N tiles of NxN: 512x512, say",
    [PFX_LUT_STRIP] = "a strip LUT, which is N tiles in a line: 1024x32, say",
  };
  gint width = image->layout.width, height = image->layout.height;
  gint n = (gint) lround (cbrt (width * height));
  Picture picture = { image, n, layout == PFX_LUT_HALD, false };

  if (!fits (&picture, layout)) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID,
        "a %dx%d image is not %s (up to %d points an axis)", width, height,
        needs[layout], PFX_LUT_MAX_CUBE);
    return nullptr;
  }
  if (layout == PFX_LUT_AUTO && fits (&picture, PFX_LUT_HALD) &&
      !tell_hald_from_tiles (&picture, error))
    return nullptr;
  if (layout != PFX_LUT_TILES && fits (&picture, PFX_LUT_STRIP))
    picture.green_runs_up = green_opposes_the_rest (&picture);

  g_autoptr (PfxLut) lut = pfx_lut_new ();
  if (!pfx_lut_table_init (&lut->cube, n, 3, error))
    return nullptr;

  float *entry = (float *) lut->cube.image->data[0];
  for (gint b = 0; b < n; b++)
    for (gint g = 0; g < n; g++)
      for (gint r = 0; r < n; r++, entry += 4)
        read_entry (&picture, (gint[]){ r, g, b }, entry);
  return g_steal_pointer (&lut);
}
