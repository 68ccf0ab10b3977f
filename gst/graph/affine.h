/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the part of a coordinate that is affine in the position. */

#pragma once

#include "graph/graph.h"

/* slopes[0] * X + slopes[1] * Y + uniform + other. Slopes are settled; a
 * position is NULL if its slope is the constant 0. */
typedef struct {
  PfxNode *positions[2], *slopes[2];
  PfxNode *uniform, *other;
} PfxAffine;

/* What has been found so far, so that a chain of coordinates is followed only
 * once. */
GHashTable *pfx_affine_memo_new (void);

PfxAffine pfx_affine_split (PfxGraph *graph, GHashTable *memo, PfxNode *node);

/* The sum of its parts; without the slope of one axis, unless that is -1. */
PfxNode *pfx_affine_join (
    PfxGraph *graph, const PfxAffine *affine, gint without_axis);

/* The floor of a node that steps by whole numbers from one position to the
 * next, as such a sum; else NULL. */
PfxNode *pfx_affine_floor (PfxGraph *graph, GHashTable *memo, PfxNode *node);
