/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads of images at positions that differ from lane to lane. */

#pragma once

#include "render/plan.h"

/* Does `op` (FETCH, STRETCH, SAMPLE or LOOKUP) for each channel whose result is
 * not NULL. With at[1] NULL, every lane reads `row`. */
void pfx_gather (PfxOp op, const PfxImage *image, gboolean repeats,
    const float *const at[3], gint row, float *const results[4], gint n);
