/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "assets/image.h"

#include <stdatomic.h>
#include <string.h>

PfxImage *
pfx_image_wrap (const PfxLayout *layout, gpointer owner, GDestroyNotify release)
{
  static _Atomic guint64 last_serial;
  PfxImage *image = g_atomic_rc_box_new0 (PfxImage);

  image->layout = *layout;
  image->nominal_width = layout->width;
  image->nominal_height = layout->height;
  image->serial = atomic_fetch_add (&last_serial, 1) + 1;
  image->owner = owner;
  image->release = release;
  return image;
}

PfxImage *
pfx_image_ref (PfxImage *image)
{
  return g_atomic_rc_box_acquire (image);
}

static void
image_clear (gpointer data)
{
  PfxImage *image = data;

  if (image->release)
    image->release (image->owner);
}

void
pfx_image_unref (PfxImage *image)
{
  g_atomic_rc_box_release_full (image, image_clear);
}

bool
pfx_layout_equal (const PfxLayout *a, const PfxLayout *b)
{
  return a->width == b->width && a->height == b->height &&
      a->model == b->model &&
      memcmp (a->channels, b->channels, sizeof a->channels) == 0 &&
      a->has_alpha == b->has_alpha && a->limited_range == b->limited_range &&
      a->kr == b->kr && a->kb == b->kb && a->transfer == b->transfer;
}
