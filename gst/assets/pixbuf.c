/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every format that gdk-pixbuf has a loader for. */

#include "assets/readers.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>

constexpr double DRAWING_MIN_SIDE = 2048.0;
constexpr double DRAWING_MAX_AREA = 3840.0 * 2160.0;

typedef struct {
  bool is_drawing;
  gint width, height; /* the file's own */
  gint rows; /* decoded so far */
  GError *refusal;
} Progress;

/* A whole multiple of its own size keeps a drawing's edges on pixels. */
static double
drawing_scale (double width, double height)
{
  double side = MAX (width, height);
  double most =
      MIN (sqrt (DRAWING_MAX_AREA / (width * height)), PFX_MAX_SIDE / side);

  return MIN (ceil (DRAWING_MIN_SIDE / side), most >= 1 ? floor (most) : most);
}

static void
on_size (GdkPixbufLoader *loader, gint width, gint height, Progress *progress)
{
  GdkPixbufFormat *format = gdk_pixbuf_loader_get_format (loader);

  progress->width = width;
  progress->height = height;
  progress->is_drawing = format && gdk_pixbuf_format_is_scalable (format) &&
      width > 0 && height > 0;
  if (progress->is_drawing) {
    double scale = drawing_scale (width, height);

    gdk_pixbuf_loader_set_size (loader, (gint) MAX (round (width * scale), 1),
        (gint) MAX (round (height * scale), 1));
  } else if (!progress->refusal &&
      !pfx_check_size (width, height, &progress->refusal)) {
    gdk_pixbuf_loader_set_size (loader, 0, 0);
  }
}

static void
on_rows (GdkPixbufLoader *loader, gint x, gint y, gint width, gint height,
    Progress *progress)
{
  progress->rows = MIN (progress->rows + height, progress->height);
}

/* Steps over the segments, where a thumbnail may have an end of its own. */
static bool
jpeg_reaches_its_end (FILE *file)
{
  enum {
    STUFFING = 0x00,
    FIRST_RESTART = 0xd0,
    START = 0xd8,
    END = 0xd9
  };

  for (int previous = 0, byte; (byte = getc (file)) != EOF; previous = byte) {
    if (previous != 0xff || byte == 0xff || byte == STUFFING ||
        (byte >= FIRST_RESTART && byte <= START))
      continue;
    if (byte == END)
      return true;

    guint16 length = 0;
    if (fread (&length, sizeof length, 1, file) == 1)
      fseek (file, MAX (GUINT16_FROM_BE (length), 2) - 2, SEEK_CUR);
  }
  return false;
}

static bool
riff_reaches_its_end (FILE *file)
{
  guint32 header[2];

  return fread (header, sizeof header, 1, file) == 1 &&
      fseek (file, (long) GUINT32_FROM_LE (header[1]) - 1, SEEK_CUR) == 0 &&
      getc (file) != EOF;
}

/* These loaders pass off the start of a picture as the whole of it. */
static bool
is_truncated (GdkPixbufLoader *loader, FILE *file, const Progress *progress)
{
  GdkPixbufFormat *format = gdk_pixbuf_loader_get_format (loader);
  g_autofree char *name =
      format ? gdk_pixbuf_format_get_name (format) : nullptr;

  if (fseek (file, 0, SEEK_SET) != 0)
    return true;
  if (g_strcmp0 (name, "jpeg") == 0)
    return !jpeg_reaches_its_end (file);
  if (g_strcmp0 (name, "webp") == 0)
    return !riff_reaches_its_end (file);
  if (g_strcmp0 (name, "bmp") == 0 || g_strcmp0 (name, "pnm") == 0)
    return progress->rows < progress->height;
  return false;
}

/* Closes the loader, whatever happens. */
static bool
feed (GdkPixbufLoader *loader, FILE *file, const Progress *progress,
    GError **error)
{
  guint8 chunk[16384];
  gsize length;

  while (
      !progress->refusal && (length = fread (chunk, 1, sizeof chunk, file))) {
    if (!gdk_pixbuf_loader_write (loader, chunk, length, error))
      return false;
  }
  return gdk_pixbuf_loader_close (loader, error);
}

PfxImage *
pfx_pixbuf_read (FILE *file, GError **error)
{
  Progress progress = {};
  g_autoptr (GError) failure = nullptr;
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new ();

  g_signal_connect (loader, "size-prepared", G_CALLBACK (on_size), &progress);
  g_signal_connect (loader, "area-updated", G_CALLBACK (on_rows), &progress);
  bool fed = feed (loader, file, &progress, &failure);
  GdkPixbuf *stored = fed ? gdk_pixbuf_loader_get_pixbuf (loader) : nullptr;
  if (progress.refusal) {
    g_propagate_error (error, progress.refusal);
    return nullptr;
  }
  if (is_truncated (loader, file, &progress)) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID,
        "the file is truncated");
    return nullptr;
  }

  GdkPixbuf *pixbuf =
      stored ? gdk_pixbuf_apply_embedded_orientation (stored) : nullptr;
  if (!pixbuf) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID, "%s",
        failure ? g_strchomp (failure->message) : "the file holds no picture");
    return nullptr;
  }

  PfxLayout layout = pfx_layout_packed (gdk_pixbuf_get_width (pixbuf),
      gdk_pixbuf_get_height (pixbuf), gdk_pixbuf_get_n_channels (pixbuf), 1);
  PfxImage *image = pfx_image_wrap (&layout, pixbuf, g_object_unref);
  image->data[0] = (guint8 *) gdk_pixbuf_read_pixels (pixbuf);
  image->stride[0] = gdk_pixbuf_get_rowstride (pixbuf);
  if (progress.is_drawing) {
    image->nominal_width = progress.width;
    image->nominal_height = progress.height;
  }
  return image;
}
