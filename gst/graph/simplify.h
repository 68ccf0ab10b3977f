/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Algebraic simplification. */

#pragma once

#include "graph/graph.h"

/* Replaces each root, NULL aside, by an equal node that is cheaper for each
 * pixel. */
void pfx_simplify (PfxGraph *graph, PfxNode **roots, guint n_roots);

/* Writes `node` as slope * position + rest, where `position` is an X or Y node
 * and `slope` is settled. Fails if the rest would vary along that axis. */
gboolean pfx_split_affine (PfxGraph *graph, PfxNode *node, PfxNode *position,
    PfxNode **slope, PfxNode **rest);

/* A node that differs from `node` by whole periods, taken from its uniform
 * part in double precision: floats could not hold a month of time. */
PfxNode *pfx_reduce_periodic (PfxGraph *graph, PfxNode *node, double period);
