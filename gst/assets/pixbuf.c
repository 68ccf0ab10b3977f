/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every format that gdk-pixbuf has a loader for. */

#include "assets/readers.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>

#define DRAWING_MIN_SIDE 2048.0
#define DRAWING_MAX_AREA (3840.0 * 2160.0)

typedef struct {
  gboolean is_drawing;
  gint width, height; /* the file's own */
  GError *refusal;
} Claim;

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
on_size (GdkPixbufLoader *loader, gint width, gint height, Claim *claim)
{
  GdkPixbufFormat *format = gdk_pixbuf_loader_get_format (loader);

  claim->width = width;
  claim->height = height;
  claim->is_drawing = format && gdk_pixbuf_format_is_scalable (format) &&
      width > 0 && height > 0;
  if (claim->is_drawing) {
    double scale = drawing_scale (width, height);

    gdk_pixbuf_loader_set_size (loader, (gint) MAX (round (width * scale), 1),
        (gint) MAX (round (height * scale), 1));
  } else if (!claim->refusal &&
      !pfx_check_size (width, height, &claim->refusal)) {
    gdk_pixbuf_loader_set_size (loader, 0, 0);
  }
}

/* Closes the loader, whatever happens. */
static gboolean
feed (GdkPixbufLoader *loader, FILE *file, const Claim *claim, GError **error)
{
  guint8 chunk[16384];
  gsize length;

  while (!claim->refusal && (length = fread (chunk, 1, sizeof chunk, file))) {
    if (!gdk_pixbuf_loader_write (loader, chunk, length, error))
      return FALSE;
  }
  return gdk_pixbuf_loader_close (loader, error);
}

PfxImage *
pfx_pixbuf_read (FILE *file, GError **error)
{
  Claim claim = { 0 };
  g_autoptr (GError) failure = NULL;
  g_autoptr (GdkPixbufLoader) loader = gdk_pixbuf_loader_new ();

  g_signal_connect (loader, "size-prepared", G_CALLBACK (on_size), &claim);
  gboolean fed = feed (loader, file, &claim, &failure);
  GdkPixbuf *stored = fed ? gdk_pixbuf_loader_get_pixbuf (loader) : NULL;
  if (claim.refusal) {
    g_propagate_error (error, claim.refusal);
    return NULL;
  }

  GdkPixbuf *pixbuf =
      stored ? gdk_pixbuf_apply_embedded_orientation (stored) : NULL;
  if (!pixbuf) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID, "%s",
        failure ? failure->message : "the file holds no picture");
    return NULL;
  }

  PfxLayout layout = pfx_layout_packed (gdk_pixbuf_get_width (pixbuf),
      gdk_pixbuf_get_height (pixbuf), gdk_pixbuf_get_n_channels (pixbuf), 1);
  PfxImage *image = pfx_image_wrap (&layout, pixbuf, g_object_unref);
  image->data[0] = (guint8 *) gdk_pixbuf_read_pixels (pixbuf);
  image->stride[0] = gdk_pixbuf_get_rowstride (pixbuf);
  if (claim.is_drawing) {
    image->nominal_width = claim.width;
    image->nominal_height = claim.height;
  }
  return image;
}
