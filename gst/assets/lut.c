/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "assets/lut.h"

#include "assets/readers.h"
#include "assets/texture.h"

bool
pfx_lut_table_init (
    PfxLutTable *table, gint size, guint dimensions, GError **error)
{
  PfxLayout layout = pfx_layout_packed (
      size, dimensions == 3 ? size * size : 1, 4, sizeof (float));

  layout.has_alpha = false;
  *table = (PfxLutTable){
    .image = pfx_image_new_packed (&layout, error),
    .max = { 1, 1, 1 },
  };
  return table->image != nullptr;
}

static PfxLut *
load_cube (const char *path, GError **error)
{
  g_autoptr (FILE) file = pfx_file_open (path, error);
  if (!file)
    return nullptr;

  PfxLut *lut = pfx_cube_read (file, error);
  if (!lut) {
    g_autofree char *name = g_filename_display_name (path);
    g_prefix_error (error, "%s:", name);
  }
  return lut;
}

static PfxLut *
load_image (const char *path, PfxLutLayout layout, GError **error)
{
  g_autoptr (PfxImage) image = pfx_texture_load (path, error);
  if (!image)
    return nullptr;

  PfxLut *lut = pfx_lut_from_image (image, layout, error);
  if (!lut)
    pfx_file_blame (path, error);
  return lut;
}

static bool
names_an_image (const char *path)
{
  return g_regex_match_simple ("\\.(png|tiff?|bmp|tga|webp|jpe?g|p[np]m|dds)$",
      path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

PfxLut *
pfx_lut_load (const char *path, PfxLutLayout layout, GError **error)
{
  return names_an_image (path) ? load_image (path, layout, error)
                               : load_cube (path, error);
}

PfxLut *
pfx_lut_new (void)
{
  return g_atomic_rc_box_new0 (PfxLut);
}

PfxLut *
pfx_lut_ref (PfxLut *lut)
{
  return g_atomic_rc_box_acquire (lut);
}

static void
lut_clear (gpointer data)
{
  PfxLut *lut = data;

  g_clear_pointer (&lut->curves.image, pfx_image_unref);
  g_clear_pointer (&lut->cube.image, pfx_image_unref);
}

void
pfx_lut_unref (PfxLut *lut)
{
  g_atomic_rc_box_release_full (lut, lut_clear);
}
