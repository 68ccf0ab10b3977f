/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Files for the readers' tests. */

#pragma once

#include "assets/readers.h"
#include "assets/texture.h"

/* These paths last until the test ends. A length of -1 means a string. */
const char *scratch_path (const char *name);
const char *scratch_file (const char *name, const void *data, gssize length);

/* A path under POSTFX_TEST_DATA; or NULL, and the test is marked as skipped. */
const char *real_path (const char *name);

/* Rows of `samples` codes a pixel, of 8 or 16 bits in the machine's order. */
const char *scratch_png (const char *name, gint width, gint height,
    guint samples, guint bits, const void *pixels);

PfxImage *load_texture (const char *path);
PfxLut *load_lut (const char *path, PfxLutLayout layout);

/* The error must begin with the path and hold the cause. */
void assert_blames (const GError *error, const char *path, const char *cause);
void assert_texture_refused (const char *path, const char *cause);

/* A pixel as 0xRRGGBBAA. */
guint32 rgba_at (const PfxImage *image, gint x, gint y);

const float *table_entry (const PfxLutTable *table, gint r, gint g, gint b);

/* Feeds a reader seeded mutations of a valid file; some must pass, some not. */
void mutate (const void *valid, gsize length, bool (*accepts) (FILE *file));
