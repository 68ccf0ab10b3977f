/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Colour look-up tables. */

#pragma once

#include "assets/image.h"

constexpr gint PFX_LUT_MAX_CUBE = 256;
constexpr gint PFX_LUT_MAX_CURVE = 65536;

/* How an image file holds a cube. */
typedef enum {
  PFX_LUT_AUTO,
  PFX_LUT_HALD,
  PFX_LUT_TILES,
  PFX_LUT_STRIP
} PfxLutLayout;

typedef struct {
  PfxImage *image; /* RGBx floats, 16 bytes a texel; NULL if absent */
  double min[3], max[3]; /* the inputs at the first and last entries */
} PfxLutTable;

/* A colour goes through the curves, then the cube. Counted; never changes. */
typedef struct {
  PfxLutTable curves; /* N x 1 */
  PfxLutTable cube; /* N x N * N: red along a row, row = green + N * blue */
} PfxLut;

/* An error names the file, the line if it has lines, and the cause. */
PfxLut *pfx_lut_load (const char *path, PfxLutLayout layout, GError **error);
PfxLut *pfx_lut_ref (PfxLut *lut);
void pfx_lut_unref (PfxLut *lut);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxLut, pfx_lut_unref)
