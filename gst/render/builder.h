/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the parts of the planner share while they build one plan.
 *
 * Each pass becomes a picture: a pattern of nodes over a symbolic position,
 * whose TEXTURE nodes read other pictures (passes.c). A stage draws a picture
 * by putting real positions into its pattern (stages.c). A read at that same
 * position takes in the other picture's pattern, which is fusion; any other
 * read has the other picture stored by a stage of its own (sampling.c). */

#pragma once

#include "graph/affine.h"
#include "lang/lower.h"
#include "render/planner.h"

#define PFX_MAX_PLAN_NODES 2000000
#define PFX_MAX_PICTURES 1024
/* Targets hold what half floats can. */
constexpr double PFX_TARGET_LIMIT = 65504.0;
/* A few such numbers can be multiplied without overflowing a float. */
constexpr double PFX_FINITE = 1e12;

/* One axis of a picture: texel = uv * scale + offset. */
typedef struct {
  gint size;
  double scale, offset;
} PfxAxis;

typedef struct {
  PfxAxis axes[2];
  bool frame_shaped;
} PfxGrid;

typedef enum {
  PFX_ALPHA_IGNORED, /* channels are filtered apart */
  PFX_ALPHA_STRAIGHT, /* filters premultiply first */
  PFX_ALPHA_PREMULTIPLIED
} PfxAlphaMode;

typedef struct PfxPicture PfxPicture;
struct PfxPicture {
  guint id, layer;
  PfxGrid grid;
  PfxNode *pattern[4]; /* NULL for an image that is given */
  PfxNode *handles[4]; /* what TEXTURE nodes read */

  const PfxPass *pass; /* that names it as a target, or NULL */
  bool is_texture, like_frame, must_store;
  bool is_gathered; /* some read wanders from row to row */
  PfxAlphaMode alpha;
  guint n_readers;
  PfxPicture *history; /* of a persistent target */
  PfxPicture *reduces; /* the larger picture that it is made from */
  gint reduction[2];

  /* Once it is in an image. */
  bool stored;
  guint image;
  PfxLayout layout;
  PfxNode *channels[4]; /* a CHANNEL, a uniform, or NULL */
  PfxNode *unrolled[2][4]; /* CHANNELs, by stride less one */
  double low, high; /* what the ends of the code range stand for */
};

/* What a graph input stands for. */
typedef struct {
  guint layer;
  gint property; /* or -1 */
  guint which; /* the component, or the PfxFact */
} PfxInput;

typedef struct {
  const PfxScene *scene;
  PfxField field;
  PfxPlan *plan;
  PfxGraph *graph;
  GArray *inputs; /* PfxInput, by index */
  GPtrArray *pictures;
  PfxNode *uv[2]; /* of patterns */
  GHashTable *coordinates; /* for pfx_affine_split () */
  bool dithers; /* a layer that changes the picture asked for it */
  GError *error;
  guint culprit;
} PfxBuilder;

/* One pixel of each block of a stage. */
typedef struct {
  const PfxGrid *grid;
  const PfxPicture *reduces; /* if the stage makes a smaller copy */
  PfxNode *position[2], *uv[2];
  gint block[2], phase[2];
  GHashTable *reads; /* a read's first TEXTURE node to its four results */
  GArray *weights; /* PfxWeight */
  PfxNode *wanted; /* false in rows that have no use for the read; or NULL */
} PfxPlace;

/* A slow weight or condition that can switch live work off. */
typedef struct {
  const PfxNode *in_pattern;
  PfxNode *node;
} PfxWeight;

/* builder.c */
/* Appends to `inputs` what the plan's inputs stand for. */
PfxPlan *pfx_build_plan (const PfxScene *scene, PfxField field, GArray *inputs,
    guint *culprit, GError **error);
guint pfx_builder_add_image (PfxBuilder *b, PfxPlanImage image);
void pfx_builder_fail (PfxBuilder *b, guint layer, const char *cause);

/* pictures.c */
PfxGrid pfx_grid_of_table (gint width, gint height);
PfxGrid pfx_grid_of_frame (const PfxBuilder *b);
PfxGrid pfx_grid_reduce (PfxGrid grid, const gint factors[2]);
bool pfx_grid_equal (const PfxGrid *a, const PfxGrid *b);
PfxLayout pfx_field_layout (const PfxLayout *layout, PfxField field);
PfxPicture *pfx_picture_new (PfxBuilder *b, guint layer, PfxGrid grid);
void pfx_picture_set_image (
    PfxBuilder *b, PfxPicture *picture, guint image, PfxDeps deps);
void pfx_picture_set_pattern (
    PfxBuilder *b, PfxPicture *picture, PfxNode *const rgba[4]);
PfxPicture *pfx_picture_of_handle (const PfxBuilder *b, const PfxNode *handle);
/* Reads within a pattern. */
void pfx_picture_read (PfxBuilder *b, const PfxPicture *picture,
    PfxSampling how, PfxNode *const at[3], PfxNode *rgba[4]);
void pfx_pictures_mark_stored (PfxBuilder *b, PfxPicture *root);
PfxLayout pfx_picture_storage (const PfxBuilder *b, const PfxPicture *picture);

/* passes.c */
PfxPicture *pfx_build_layers (PfxBuilder *b, PfxPicture *input);

/* tables.c */
void pfx_read_lut (PfxBuilder *b, guint layer, guint property, PfxSampling how,
    PfxNode *const at[3], PfxNode *rgba[4]);

/* sampling.c */
void pfx_sample (PfxBuilder *b, PfxPlace *place, PfxPicture *picture,
    PfxSampling how, PfxNode *const at[3], PfxNode *rgba[4]);

/* unroll.c */
/* A faster equal of a SCAN of channel `c`, or NULL. */
PfxNode *pfx_scan_unrolled (
    PfxBuilder *b, PfxPicture *picture, guint c, const PfxNode *scan);

/* stages.c */
void pfx_picture_draw (
    PfxBuilder *b, PfxPlace *place, PfxPicture *picture, PfxNode *rgba[4]);
void pfx_picture_store (PfxBuilder *b, PfxPicture *picture);
void pfx_build_output (PfxBuilder *b, PfxPicture *picture);

/* sharing.c */
void pfx_share_reads (PfxBuilder *b, PfxBlock *block);

/* dither.c */
/* Adds to the codes of a block; only `where` that bool holds, unless it is
 * NULL. */
void pfx_dither (
    PfxGraph *graph, const PfxStage *stage, PfxNode *where, PfxBlock *block);

/* gates.c */
/* Finds the weight that saves most in `block`, which is not yet simplified. */
void pfx_find_gate (PfxGraph *graph, const GArray *weights, PfxStage *stage);
guint pfx_count_live (const PfxBlock *block);

/* prune.c */
void pfx_plan_prune (PfxPlan *plan);
