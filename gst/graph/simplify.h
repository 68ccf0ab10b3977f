/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Algebraic simplification. */

#pragma once

#include "graph/graph.h"

/* Replaces each root, NULL aside, by an equal node that is cheaper for each
 * pixel. */
void pfx_simplify (PfxGraph *graph, PfxNode **roots, guint n_roots);
