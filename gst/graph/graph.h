/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A graph of scalar expressions, with equal expressions shared.
 *
 * A graph is built while the property values are known, and may specialise on
 * them. Each look at a value leaves a guard; the graph then serves any other
 * values for which every guard comes out the same. So never branch on a
 * node's range unless the node is a CONST: ask the functions that guard. */

#pragma once

#include "graph/ops.h"

/* What a node's value depends on. */
typedef enum {
  PFX_ON_NOTHING = 0,
  PFX_ON_VALUES = 1 << 0, /* properties and the seed */
  PFX_ON_TIME = 1 << 1,
  PFX_ON_ROW = 1 << 2,
  PFX_ON_COLUMN = 1 << 3,
  PFX_ON_VIDEO = 1 << 4, /* pixels that change with every frame */
  PFX_ON_DETAIL = 1 << 5 /* ... and not only their subsampled chroma */
} PfxDeps;

typedef struct PfxGraph PfxGraph;
typedef struct PfxNode PfxNode;

/* In the index of a STRETCH that all the pixels of a block share. */
constexpr guint PFX_READ_SHARED = 2u;

/* Read-only, and owned by its graph. */
struct PfxNode {
  PfxOp op;
  PfxType type;
  PfxDeps deps;
  guint id; /* dense, and greater than the ids of its operands */
  guint index; /* which input or channel; how a read wraps */
  PfxNode *args[PFX_MAX_ARITY];
  PfxRange range; /* at any time, with the values given when it was built */
};

PfxGraph *pfx_graph_new (void);
void pfx_graph_free (PfxGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxGraph, pfx_graph_free)

guint pfx_graph_size (const PfxGraph *graph);
PfxNode *pfx_graph_node (const PfxGraph *graph, guint id);

/* Leaves. Inputs are floats; X and Y are whole numbers under `count`. */
PfxNode *pfx_const (PfxGraph *graph, PfxType type, double value);
PfxNode *pfx_value_input (PfxGraph *graph, guint index, double current);
PfxNode *pfx_time_input (PfxGraph *graph, guint index, double lo, double hi);
PfxNode *pfx_position (PfxGraph *graph, PfxOp axis, guint count);
PfxNode *pfx_channel (
    PfxGraph *graph, guint index, PfxDeps deps, PfxRange range);
/* A channel that holds what the `n` (1 to 4) nodes compute. */
PfxNode *pfx_computed_channel (PfxGraph *graph, guint index, PfxDeps deps,
    PfxNode *const *contents, guint n);

/* Builds an operation on operands of the right types, folding constants and
 * identities. */
PfxNode *pfx_node (
    PfxGraph *graph, PfxOp op, guint index, PfxNode *const args[PFX_MAX_ARITY]);

/* pfx_op (graph, ADD, a, b) */
#define pfx_op(graph, name, ...) \
  pfx_node (graph, PFX_OP_##name, 0, (PfxNode *[PFX_MAX_ARITY]) { __VA_ARGS__ })

PfxNode *pfx_float (PfxGraph *graph, double value);
/* node * gain + offset */
PfxNode *pfx_affine (
    PfxGraph *graph, PfxNode *node, double gain, double offset);
PfxNode *pfx_clamp (PfxGraph *graph, PfxNode *node, double lo, double hi);
/* NaN becomes 0. */
PfxNode *pfx_saturate (PfxGraph *graph, PfxNode *node);

/* The same for the whole of one frame. */
static inline bool
pfx_is_uniform (const PfxNode *node)
{
  return (node->deps & ~(PFX_ON_VALUES | PFX_ON_TIME)) == 0;
}

/* The same until a property changes. */
static inline bool
pfx_is_settled (const PfxNode *node)
{
  return (node->deps & ~PFX_ON_VALUES) == 0;
}

/* How often a node has to be computed, from the rarest. */
typedef enum {
  PFX_RATE_SETTLED,
  PFX_RATE_FRAME,
  PFX_RATE_ROW,
  PFX_RATE_COLUMN,
  PFX_RATE_STATIC, /* for each pixel, but not for each frame */
  PFX_RATE_CHROMA,
  PFX_RATE_PIXEL
} PfxRate;

static inline PfxRate
pfx_rate (const PfxNode *node)
{
  if (pfx_is_uniform (node))
    return node->deps & PFX_ON_TIME ? PFX_RATE_FRAME : PFX_RATE_SETTLED;
  if (!(node->deps & PFX_ON_COLUMN))
    return PFX_RATE_ROW;
  if (!(node->deps & PFX_ON_ROW))
    return PFX_RATE_COLUMN;
  if (node->deps & PFX_ON_VIDEO)
    return node->deps & PFX_ON_DETAIL ? PFX_RATE_PIXEL : PFX_RATE_CHROMA;
  return node->deps & PFX_ON_TIME ? PFX_RATE_PIXEL : PFX_RATE_STATIC;
}

/* Has to be computed for each pixel of each frame. */
static inline bool
pfx_is_live (const PfxNode *node)
{
  return pfx_rate (node) > PFX_RATE_STATIC;
}

typedef enum {
  PFX_NEVER,
  PFX_SOMETIMES,
  PFX_ALWAYS
} PfxVerdict;

/* The functions that guard. */

/* Whether a bool holds, over all pixels and times. */
PfxVerdict pfx_decide (PfxGraph *graph, PfxNode *condition);
/* The value of a settled node. Every new value then costs a compilation, so
 * this is for counts and choices. */
double pfx_peek (PfxGraph *graph, PfxNode *node);
/* Whether both floats are settled, and equal but for rounding errors. */
bool pfx_alike (PfxGraph *graph, PfxNode *a, PfxNode *b);
bool pfx_equals (PfxGraph *graph, PfxNode *node, double value);
/* Whether a float is always a number from `lo` to `hi`. */
bool pfx_within (PfxGraph *graph, PfxNode *node, double lo, double hi);

typedef struct {
  PfxNode *a, *b; /* b only for pfx_alike () */
  double outcome;
} PfxGuard;

const PfxGuard *pfx_graph_guards (const PfxGraph *graph, guint *n_guards);
/* `ranges` is indexed by node id. */
bool pfx_guard_holds (const PfxGuard *entry, const PfxRange *ranges);

/* Walking. Graphs can be too deep for recursion, so use these. */

typedef bool (*PfxNodeTest) (const PfxNode *node, gpointer data);

/* The roots and all that they depend on, operands first. NULL roots are
 * skipped. The walk does not go below a node that `is_leaf`, which may be NULL,
 * accepts. */
GPtrArray *pfx_graph_order (
    PfxNode *const *roots, guint n_roots, PfxNodeTest is_leaf, gpointer data);

/* Gives the replacement of `node`, whose operands have become `args`, or NULL
 * to have the same operation on them. */
typedef PfxNode *(*PfxRewrite) (
    PfxNode *node, PfxNode *const *args, gpointer data);

/* Replaces each root by a copy that `rewrite` has seen node by node. */
void pfx_graph_rewrite (PfxGraph *graph, PfxNode **roots, guint n_roots,
    PfxRewrite rewrite, gpointer data);
/* Replaces each root by a copy with to[i] in the place of from[i]. */
void pfx_graph_substitute (PfxGraph *graph, PfxNode **roots, guint n_roots,
    PfxNode *const *from, PfxNode *const *to, guint n);
