/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From graph nodes to code. */

#pragma once

#include "cpu/code.h"

/* What a job computes: a stage's block, a table's hoists, or a gate's spans. */
typedef struct {
  const PfxPlan *plan;
  const PfxStage *stage;
  PfxRate rate; /* ROW, COLUMN, STATIC, or PIXEL if it runs for every frame */
  const PfxBlock *block;
  const PfxHoist *hoists;
  guint n_hoists;
  const PfxNode *gate;
} PfxTask;

/* What all the lowerings of one task share. */
typedef struct {
  PfxTask task;
  GPtrArray *roots;
  GHashTable *cached; /* static nodes that come from a table */
  GPtrArray *order; /* down to what is uniform, hoisted or a row of an image */
  GHashTable *places; /* node to its place in the order */
  guint *uses, *taps; /* by place */
  GHashTable
      *surveyed; /* indices of the images that are scanned beside the block */
  GHashTable *gathers; /* a read to the channels that are read with it */
} PfxOutline;

PfxOutline *pfx_outline_new (const PfxTask *task);
void pfx_outline_free (PfxOutline *outline);

static inline guint
pfx_outline_place (const PfxOutline *outline, const PfxNode *node)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (outline->places, node));
}

/* Whether the task takes the node as a parameter or from a table. */
bool pfx_outline_imports (const PfxOutline *outline, const PfxNode *node);
/* Whether the node's operands are of no concern to the task's arithmetic. */
bool pfx_outline_is_leaf (const PfxOutline *outline, const PfxNode *node);

typedef struct {
  const PfxOutline *outline;
  const PfxRange *ranges;
  PfxCode *code;
  gint *floats; /* by place: values in 32-bit lanes, or PFX_NONE */
} PfxLowering;

void pfx_lowering_init (PfxLowering *lowering, const PfxOutline *outline);
void pfx_lowering_clear (PfxLowering *lowering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfxLowering, pfx_lowering_clear)

/* lower-memory.c */

const PfxChannel *pfx_channel_read_by (
    const PfxLowering *lowering, const PfxNode *read);
/* A leaf other than a SCAN, as it is (size 4) or on its scale (size 2). */
gint pfx_lower_import (PfxLowering *lowering, const PfxNode *node, gint size);
/* A word of at most `most` bytes that holds the sample, from bit `*shift` up.
 */
gint pfx_lower_scan (
    PfxLowering *lowering, const PfxNode *scan, gint most, guint *shift);

/* Whether the channel is one of four in a pixel of 64 bits. */
static inline bool
pfx_is_in_wide_pixel (const PfxChannel *channel)
{
  return channel->step == 8;
}

/* A SCAN of such a channel, as a float. */
gint pfx_lower_wide_scan (PfxLowering *lowering, const PfxNode *scan);

/* Whether a SCAN's lanes lie side by side as floats, or are worth caching so.
 */
bool pfx_scan_has_float_row (const PfxOutline *outline, const PfxNode *scan);
PfxAccess pfx_float_row_access (PfxLowering *lowering, const PfxNode *scan);

/* A sample without the clamp to its codes, for a store that saturates. */
const PfxNode *pfx_without_store_clamp (
    const PfxOutline *outline, const PfxNode *node, guint depth);

/* A sample within a stored word. */
typedef struct {
  const PfxNode *node;
  const PfxChannel *channel;
  guint byte;
} PfxField;

typedef gint (*PfxPack) (
    gpointer data, const PfxField *fields, guint n_fields, gint size);

/* Stores the task's block, in words of at most `most` bytes from `pack`. The
 * four of a wide pixel may be floats. */
void pfx_lower_stores (
    PfxLowering *lowering, gint most, PfxPack pack, gpointer data);

/* lower-filter.c */

typedef struct {
  const PfxNode *node, *factors[PFX_MAX_FACTORS];
  guint n_factors;
  bool negative;
} PfxSummand;

void pfx_outline_count_taps (PfxOutline *outline);
/* The summands of a node that is worth a FILTER, or NULL. */
GArray *pfx_find_filter (const PfxOutline *outline, const PfxNode *root);
gint pfx_lower_filter (PfxLowering *lowering, const GArray *summands);

/* lower-float.c */

/* Lowers the nodes that are marked, by place, and all that they need. */
void pfx_lower_floats (PfxLowering *lowering, bool *marks);
gint pfx_float_of (PfxLowering *lowering, const PfxNode *node);
/* The same as a hoist holds it. */
gint pfx_hoisted_float_of (PfxLowering *lowering, PfxHoist hoist);
PfxCode *pfx_lower_to_float (const PfxOutline *outline);

/* lower-fixed.c */

/* Code for a block in 16-bit lanes; NULL if that would not be accurate, or
 * would cost `to_beat` or more. */
PfxCode *pfx_lower_to_fixed (const PfxOutline *outline, guint to_beat);
bool pfx_may_lower_to_fixed (const PfxOutline *outline);
