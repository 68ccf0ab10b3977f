/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A row of a plane as if it went on for ever, clamped or repeated. */

#pragma once

#include "assets/image.h"

typedef struct {
  gint bytes; /* of a row, to the end of its last sample */
  gint whole_bytes; /* before the first sample that is outside the picture */
  gint rows;
} PfxExtent;

PfxExtent pfx_plane_extent (const PfxLayout *layout, guint plane);

/* Copies `length` bytes of the endless row, from byte `start`. */
void pfx_extend_row (guint8 *to, const guint8 *row, const PfxLayout *layout,
    guint plane, gboolean repeats, gint start, gint length);
