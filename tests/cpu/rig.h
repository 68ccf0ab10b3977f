/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plan of one stage, made by hand, over images of seeded noise. */

#pragma once

#include "cpu/backend.h"
#include "cpu/job.h"

typedef struct {
  PfxPlan *plan;
  PfxGraph *graph;
  PfxExecutor *executor;
  PfxFrame frame;
  PfxStage stage; /* one pixel to a block; the test fills in the samples */
  PfxNode *x, *y;
  PfxImage *input, *output, *texture;
  GString *log; /* the kernels, once it has run */
} Rig;

enum {
  RIG_TEXTURE_IMAGE = 2
};

/* Four channels of `size` bytes, in planes of their own or interleaved. */
PfxLayout rig_layout (
    gint width, gint height, guint size, guint depth, bool planar);

/* Floats are in 0..1. Rows are exactly as long as they must be. */
Rig *rig_new (GRand *random, const PfxLayout *frame, const PfxLayout *texture);
void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

PfxNode *rig_channel (Rig *rig, guint image, guint channel);
/* The sample under the pixel. */
PfxNode *rig_scan (Rig *rig, guint image, guint channel);

/* Can be called again with new inputs; fails if they break a guard. */
bool rig_run (Rig *rig, const double *inputs, guint n_inputs);

double rig_sample (const PfxImage *image, guint channel, gint x, gint y);
