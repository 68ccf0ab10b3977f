/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Between stored samples and R'G'B'A, as graph nodes. All work in place. */

#pragma once

#include "assets/image.h"
#include "graph/graph.h"

/* The codes from black to white. */
double pfx_code_span (const PfxLayout *layout);

/* Float samples are not quantised: luma is 0..1, and chroma is around 0. */
void pfx_color_decode (
    PfxGraph *graph, const PfxLayout *layout, PfxNode *values[4]);
void pfx_color_encode (
    PfxGraph *graph, const PfxLayout *layout, PfxNode *values[4]);

/* Changes transfer and primaries, with SDR white at 203 nits. */
void pfx_color_transfer (
    PfxGraph *graph, PfxTransfer from, PfxTransfer to, PfxNode *rgb[3]);
