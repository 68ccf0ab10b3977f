/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a back end runs: stages that each fill one image from expressions.
 *
 * Expressions read and write an image's samples as they are stored: codes for
 * integers, less the shift. A CHANNEL's index is 4 * image + channel. Row 0 is
 * the top, and whole coordinates are the centres of samples:
 *
 *   SCAN (channel, X, offset, y)  the sample at stride * X + offset, y
 *   FETCH (channel, x, y)         the sample at x, y
 *   STRETCH (channel, x, y)       linear between samples of row y
 *   SAMPLE (channel, x, y)        bilinear
 *   LOOKUP (channel, r, g, b)     tetrahedral, in a cube laid out as in lut.h
 *
 * A SCAN's offset, and the y of a SCAN or STRETCH, never vary along a row.
 * SAMPLE counts in the image's pixels, over which a subsampled channel is
 * repeated; the others count in the channel's own samples. Any coordinate is
 * safe, even NaN: reads clamp to the edge, or repeat. */

#pragma once

#include "assets/image.h"
#include "graph/evaluate.h"

/* In the index of a read. */
constexpr guint PFX_READ_REPEATS = 1u;
#define PFX_SCAN_STRIDE(node) ((node)->index >> 1)

typedef enum {
  PFX_ROLE_INPUT, /* image 0 */
  PFX_ROLE_OUTPUT, /* image 1 */
  PFX_ROLE_TEXTURE,
  PFX_ROLE_TARGET,
  PFX_ROLE_PERSISTENT, /* a target that is kept for the next frame */
  PFX_ROLE_HISTORY /* what its `twin` held after the last frame */
} PfxRole;

enum {
  PFX_INPUT_IMAGE,
  PFX_OUTPUT_IMAGE
};

typedef struct {
  PfxRole role;
  /* A target's channels have a plane each, or share one in pairs. One that
   * nothing reads has no channels. */
  PfxLayout layout;
  guint twin; /* between a persistent target and its history, or 0 */
  bool overwrites; /* may be written over its source: input or history */

  /* For this frame. */
  const PfxImage *texture;
  /* Names a persistent target's memory, also across plans. A new slot's history
   * is all zero, and a slot that a frame does not name is never named again. */
  guint64 slot;

  /*< private >*/
  guint layer, property;
  bool is_cube;
  const char *name;
} PfxPlanImage;

/* What each block's samples become, by channel, row and column within the
 * block; NULL where the channel has no sample. Codes are within half a code of
 * their range, and are rounded to the nearest. */
typedef struct {
  PfxNode *samples[4][2][2];
} PfxBlock;

constexpr gint PFX_BLOCK_SIZE = 16;
#define PFX_BLOCK_NODES(block) (&(block)->samples[0][0][0])

/* Blocks may hang over the image's right and bottom edges. */
typedef struct {
  guint image;
  gint block_width, block_height; /* 1 or 2 pixels */
  gint columns, rows; /* of blocks: the counts of X and Y */
  PfxBlock block;
  bool dithered; /* by up to half a code, which leaves less for errors */
  /* A bool of row or static rate, or NULL. Where it is false, `shortcut` is a
   * cheaper way to the same samples. */
  PfxNode *gate;
  PfxBlock shortcut;
} PfxStage;

typedef struct {
  PfxGraph *graph;
  PfxEvaluation *evaluation; /* at this frame's values and time */
  GArray *images; /* PfxPlanImage */
  GArray *stages; /* PfxStage, in order; none if the frame stays as it is */

  /* What the back end has compiled from the plan. */
  gpointer program;
  GDestroyNotify free_program;
} PfxPlan;

void pfx_plan_free (PfxPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxPlan, pfx_plan_free)

static inline PfxPlanImage *
pfx_plan_image (const PfxPlan *plan, guint index)
{
  return &g_array_index (plan->images, PfxPlanImage, index);
}

static inline PfxStage *
pfx_plan_stage (const PfxPlan *plan, guint index)
{
  return &g_array_index (plan->stages, PfxStage, index);
}

/* Whether `node` is stride * Y + offset, in whole constants. */
bool pfx_is_plain_row (const PfxNode *node, gint *stride, gint *offset);

/* Whether `node` is the sample of `image` that lies where the stage stores this
 * sample of its own image. */
bool pfx_stage_reads_own_sample (const PfxPlan *plan, const PfxStage *stage,
    const PfxNode *node, guint image, guint channel, gint row, gint column);

char *pfx_plan_print (const PfxPlan *plan);
