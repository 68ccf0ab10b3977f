/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "assets/texture.h"

#include "assets/readers.h"

static bool
is_opaque (const PfxImage *image)
{
  const PfxChannel *alpha = &image->layout.channels[PFX_ALPHA];

  for (gint y = 0; y < image->layout.height; y++) {
    const guint8 *sample = pfx_packed_row (image, y) + alpha->offset;
    guint8 common_bits = 0xff;

    for (gint x = 0; x < image->layout.width; x++, sample += alpha->step)
      common_bits &= sample[0] & sample[alpha->size - 1];
    if (common_bits != 0xff)
      return false;
  }
  return true;
}

static PfxImage *
read_image (FILE *file, GError **error)
{
  if (ungetc (fgetc (file), file) == EOF) {
    g_set_error (
        error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID, "the file is empty");
    return nullptr;
  }
  if (pfx_file_starts_with (file, "\x89PNG"))
    return pfx_png_read (file, error);
  if (pfx_file_starts_with (file, "DDS "))
    return pfx_dds_read (file, error);
  return pfx_pixbuf_read (file, error);
}

PfxImage *
pfx_texture_load (const char *path, GError **error)
{
  g_autoptr (FILE) file = pfx_file_open (path, error);
  if (!file)
    return nullptr;

  PfxImage *image = read_image (file, error);
  if (!image)
    pfx_file_blame (path, error);
  else if (image->layout.has_alpha && is_opaque (image))
    image->layout.has_alpha = false;
  return image;
}
