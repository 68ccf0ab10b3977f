/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the file readers share. */

#pragma once

#include "assets/image.h"

#include <stdio.h>

#define PFX_ASSET_ERROR (pfx_asset_error_quark ())
GQuark pfx_asset_error_quark (void);

typedef enum {
  PFX_ASSET_ERROR_INVALID,
  PFX_ASSET_ERROR_UNSUPPORTED,
  PFX_ASSET_ERROR_TOO_LARGE
} PfxAssetError;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FILE, fclose)

/* Opens regular files only: a FIFO would block, and a device never ends. The
 * error is a G_FILE_ERROR that names the file. */
FILE *pfx_file_open (const char *path, GError **error);

/* Whether the file begins with these bytes. It is left at its start. */
bool pfx_file_starts_with (FILE *file, const char *magic);

/* Puts "PATH: " before an error's message. */
void pfx_file_blame (const char *path, GError **error);

/* The layout of one plane of 1 to 4 samples a pixel, of `size` bytes each:
 * gray, gray and alpha, RGB or RGBA. */
PfxLayout pfx_layout_packed (
    gint width, gint height, guint samples, guint size);

/* Refuses a side over PFX_MAX_SIDE. */
[[nodiscard]] bool pfx_check_size (guint width, guint height, GError **error);

/* A one-plane image of zeros. Its pages cost nothing until they are written,
 * so a file that only claims to be large stays cheap. */
PfxImage *pfx_image_new_packed (const PfxLayout *layout, GError **error);

static inline guint8 *
pfx_packed_row (const PfxImage *image, gint y)
{
  return image->data[0] + y * image->stride[0];
}

/* One sample of a packed image of codes, in 0..1. */
float pfx_packed_sample (const PfxImage *image, gint x, gint y, guint channel);
