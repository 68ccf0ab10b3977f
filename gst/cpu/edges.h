/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rows of a plane: their extent, and what lies beyond it. */

#pragma once

#include "assets/image.h"

/* From `start` up to `end`. */
typedef struct {
  gint start, end;
} PfxSpan;

typedef struct {
  gint bytes; /* of a row, to the end of its last sample */
  gint whole_bytes; /* before the first sample that is outside the picture */
  gint rows;
} PfxExtent;

PfxExtent pfx_plane_extent (const PfxLayout *layout, guint plane);

/* Copies `length` bytes of the endless row, from byte `start`. */
void pfx_extend_row (guint8 *to, const guint8 *row, const PfxLayout *layout,
    guint plane, bool repeats, gint start, gint length);

/* For a target. */
void pfx_fill_margins (const PfxImage *image, PfxSpan rows);

void pfx_copy_rows (const PfxImage *to, const PfxImage *from, guint plane,
    PfxSpan rows, PfxSpan bytes);
