/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One reader for each kind of file. Each starts at the file's beginning. */

#pragma once

#include "assets/file.h"
#include "assets/lut.h"
#include "assets/png-file.h"

/* These errors give the cause alone. */
PfxImage *pfx_dds_read (FILE *file, GError **error);
PfxImage *pfx_pixbuf_read (FILE *file, GError **error);
PfxLut *pfx_lut_from_image (
    const PfxImage *image, PfxLutLayout layout, GError **error);

/* An error begins with "LINE:COLUMN: ". */
PfxLut *pfx_cube_read (FILE *file, GError **error);

/* A LUT without tables. */
PfxLut *pfx_lut_new (void);

/* Gives a table zeroed entries over the domain 0..1; `size` counts them along
 * each of its 1 or 3 dimensions. */
[[nodiscard]] bool pfx_lut_table_init (
    PfxLutTable *table, gint size, guint dimensions, GError **error);
