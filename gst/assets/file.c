/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "assets/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

GQuark
pfx_asset_error_quark (void)
{
  return g_quark_from_static_string ("pfx-asset-error-quark");
}

FILE *
pfx_file_open (const char *path, GError **error)
{
  struct stat status;
  FILE *file = nullptr;
  int fd = open (path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  bool opened = fd >= 0 && fstat (fd, &status) == 0;

  if (opened && S_ISDIR (status.st_mode)) {
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_ISDIR,
        "this is a directory, not a file");
  } else if (opened && !S_ISREG (status.st_mode)) {
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
        "this is a pipe or a device, not a regular file");
  } else {
    file = opened ? fdopen (fd, "rb") : nullptr;
    if (file)
      return file;
    int cause = errno;
    g_set_error_literal (error, G_FILE_ERROR, g_file_error_from_errno (cause),
        g_strerror (cause));
  }
  if (fd >= 0)
    close (fd);
  pfx_file_blame (path, error);
  return nullptr;
}

bool
pfx_file_starts_with (FILE *file, const char *magic)
{
  while (*magic && fgetc (file) == (guchar) *magic)
    magic++;
  return fseek (file, 0, SEEK_SET) == 0 && !*magic;
}

void
pfx_file_blame (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", name);
}

PfxLayout
pfx_layout_packed (gint width, gint height, guint samples, guint size)
{
  PfxLayout layout = {
    .width = width,
    .height = height,
    .model = samples < 3 ? PFX_MODEL_GRAY : PFX_MODEL_RGB,
    .has_alpha = samples % 2 == 0,
    .kr = 0.299,
    .kb = 0.114,
  };

  for (guint i = 0; i < samples; i++) {
    bool is_alpha = layout.has_alpha && i == samples - 1;

    layout.channels[is_alpha ? PFX_ALPHA : i] = (PfxChannel){
      .size = size,
      .depth = 8 * size,
      .offset = i * size,
      .step = samples * size,
    };
  }
  return layout;
}

bool
pfx_check_size (guint width, guint height, GError **error)
{
  if (width == 0 || height == 0) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID,
        "the image has no pixels (%ux%u)", width, height);
    return false;
  }
  if (width > PFX_MAX_SIDE || height > PFX_MAX_SIDE) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_TOO_LARGE,
        "the image is %ux%u; the limit is %d pixels a side", width, height,
        PFX_MAX_SIDE);
    return false;
  }
  return true;
}

PfxImage *
pfx_image_new_packed (const PfxLayout *layout, GError **error)
{
  gsize stride = (gsize) layout->width * layout->channels[0].step;
  guint8 *pixels = g_try_malloc0_n (layout->height, stride);

  if (!pixels) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_TOO_LARGE,
        "not enough memory for %dx%d pixels", layout->width, layout->height);
    return nullptr;
  }

  PfxImage *image = pfx_image_wrap (layout, pixels, g_free);
  image->data[0] = pixels;
  image->stride[0] = (gssize) stride;
  return image;
}

float
pfx_packed_sample (const PfxImage *image, gint x, gint y, guint channel)
{
  bool is_gray = image->layout.model == PFX_MODEL_GRAY && channel != PFX_ALPHA;
  const PfxChannel *where = &image->layout.channels[is_gray ? 0 : channel];
  const guint8 *sample =
      pfx_packed_row (image, y) + where->offset + (gsize) x * where->step;

  return where->size == 1 ? (float) *sample / G_MAXUINT8
                          : (float) *(const guint16 *) sample / G_MAXUINT16;
}
