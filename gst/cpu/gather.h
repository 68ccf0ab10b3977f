/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads of images at positions that differ from lane to lane. */

#pragma once

#include "render/plan.h"

/* Does `op` (FETCH, STRETCH or SAMPLE) for each channel whose result is
 * not NULL. With at[1] NULL, every lane reads `row`, which is within the image.
 * The results need room for a whole number of PFX_LANES. */
void pfx_gather (PfxOp op, const PfxImage *image, bool repeats,
    const float *const at[2], gint row, float *const results[4], gint n);

/* The same for LOOKUP. */
void pfx_lookup (const PfxImage *cube, const float *const at[3],
    float *const results[4], gint n);
