/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PNG through libpng, because gdk-pixbuf cuts 16 bits to 8. */

#include "assets/png-file.h"

#include <errno.h>
#include <png.h>

static void
on_error (png_structp png, png_const_charp message)
{
  g_set_error (png_get_error_ptr (png), PFX_ASSET_ERROR,
      PFX_ASSET_ERROR_INVALID, "PNG: %s", message);
  png_longjmp (png, 1);
}

/* libpng warns of metadata that no texture uses. */
static void
on_warning (png_structp png, png_const_charp message)
{
}

static void
on_read (png_structp png, png_bytep data, size_t length)
{
  if (fread (data, 1, length, png_get_io_ptr (png)) != length)
    png_error (png, "the file is truncated");
}

/* libpng jumps out of here, so what must be freed belongs to the caller. */
static bool
decode (png_structp png, png_infop info, PfxImage **image, GError **error)
{
  if (setjmp (png_jmpbuf (png)))
    return false;

  png_set_user_limits (png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_keep_unknown_chunks (png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_read_info (png, info);
  guint width = png_get_image_width (png, info);
  guint height = png_get_image_height (png, info);
  if (!pfx_check_size (width, height, error))
    return false;

  png_set_expand (png);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap (png);
  gint passes = png_set_interlace_handling (png);
  png_read_update_info (png, info);

  PfxLayout layout = pfx_layout_packed ((gint) width, (gint) height,
      png_get_channels (png, info), png_get_bit_depth (png, info) / 8);
  *image = pfx_image_new_packed (&layout, error);
  if (!*image)
    return false;
  for (gint pass = 0; pass < passes; pass++)
    for (gint y = 0; y < layout.height; y++)
      png_read_row (png, pfx_packed_row (*image, y), nullptr);
  png_read_end (png, nullptr);
  return true;
}

PfxImage *
pfx_png_read (FILE *file, GError **error)
{
  g_autoptr (PfxImage) image = nullptr;
  png_structp png = png_create_read_struct (
      PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
  png_infop info = png_create_info_struct (png);

  if (!info) {
    png_destroy_read_struct (&png, nullptr, nullptr);
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_UNSUPPORTED,
        "libpng did not start");
    return nullptr;
  }
  png_set_read_fn (png, file, on_read);
  bool decoded = decode (png, info, &image, error);
  png_destroy_read_struct (&png, &info, nullptr);
  return decoded ? g_steal_pointer (&image) : nullptr;
}

static void
on_write (png_structp png, png_bytep data, size_t length)
{
  if (fwrite (data, 1, length, png_get_io_ptr (png)) != length)
    png_error (png, g_strerror (errno));
}

static bool
encode (png_structp png, png_infop info, const PfxImage *image, GBytes *profile)
{
  const PfxLayout *layout = &image->layout;

  if (setjmp (png_jmpbuf (png)))
    return false;

  png_set_IHDR (png, info, layout->width, layout->height,
      layout->channels[0].depth,
      (layout->model == PFX_MODEL_RGB ? PNG_COLOR_MASK_COLOR : 0) |
          (layout->has_alpha ? PNG_COLOR_MASK_ALPHA : 0),
      PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
  /* A profile that libpng dislikes is left out. */
  png_set_benign_errors (png, true);
  if (profile)
    png_set_iCCP (png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
        g_bytes_get_data (profile, nullptr), g_bytes_get_size (profile));
  png_write_info (png, info);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
    png_set_swap (png);
  if (!layout->has_alpha && layout->channels[PFX_ALPHA].size)
    png_set_filler (png, 0, PNG_FILLER_AFTER);
  for (gint y = 0; y < layout->height; y++)
    png_write_row (png, pfx_packed_row (image, y));
  png_write_end (png, nullptr);
  if (fflush (png_get_io_ptr (png)) != 0)
    png_error (png, g_strerror (errno));
  return true;
}

bool
pfx_png_save (
    const PfxImage *image, GBytes *profile, const char *path, GError **error)
{
  g_autoptr (FILE) file = fopen (path, "wbe");
  png_structp png = file ? png_create_write_struct (PNG_LIBPNG_VER_STRING,
                               error, on_error, on_warning)
                         : nullptr;
  png_infop info = png_create_info_struct (png);
  bool saved = false;

  if (info) {
    png_set_write_fn (png, file, on_write, nullptr);
    saved = encode (png, info, image, profile);
  } else {
    g_set_error_literal (
        error, G_FILE_ERROR, G_FILE_ERROR_FAILED, g_strerror (errno));
  }
  png_destroy_write_struct (&png, &info);
  return saved;
}
