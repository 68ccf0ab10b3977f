/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One reader for each kind of file. Each starts at the file's beginning. */

#pragma once

#include "assets/file.h"
#include "assets/lut.h"

/* These errors give the cause alone. */
PfxImage *pfx_png_read (FILE *file, GError **error);
PfxImage *pfx_dds_read (FILE *file, GError **error);
PfxImage *pfx_pixbuf_read (FILE *file, const char *path, GError **error);

/* Fills an empty LUT. An error begins with "LINE: ". */
gboolean pfx_cube_read (FILE *file, PfxLut *lut, GError **error);

/* Gives a table zeroed entries over the domain 0..1; `size` counts them along
 * each of its 1 or 3 dimensions. */
gboolean pfx_lut_table_init (
    PfxLutTable *table, gint size, guint dimensions, GError **error);

/* Fills a cube from a picture of one. */
gboolean pfx_lut_table_from_image (PfxLutTable *cube, const PfxImage *image,
    PfxLutLayout layout, GError **error);
