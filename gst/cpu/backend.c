/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/backend.h"
#include "cpu/edges.h"
#include "cpu/job.h"

/* Filters read a target's edges without copying them. */
constexpr gint MARGIN = 32;
constexpr gsize MARGIN_BYTES = MARGIN * sizeof (float);

static void
allocate (PfxImage *image, bool zeroed, gpointer data)
{
  const PfxLayout *layout = &image->layout;
  gsize offsets[PFX_MAX_PLANES], size = 0;

  for (guint plane = 0; plane < PFX_MAX_PLANES; plane++) {
    PfxExtent extent = pfx_plane_extent (layout, plane);

    /* An odd number of cache lines keeps a column's rows in different sets. */
    image->stride[plane] =
        (gssize) (PFX_ALIGN (extent.bytes + 2 * MARGIN_BYTES) | PFX_ALIGNMENT);
    offsets[plane] = size + MARGIN_BYTES;
    size += image->stride[plane] * extent.rows;
  }
  image->owner = pfx_alloc_pixels (size + MARGIN_BYTES, true);
  image->margin = MARGIN;
  if (zeroed)
    memset (image->owner, 0, size);
  image->release = g_aligned_free;
  for (guint plane = 0; plane < PFX_MAX_PLANES; plane++)
    image->data[plane] = (guint8 *) image->owner + offsets[plane];
}

static gpointer
job_new (const PfxPlan *plan, const PfxStage *stage)
{
  return pfx_stage_job_new (plan, stage);
}

static bool
job_run (gpointer job, const PfxPlan *plan, const PfxImage *images,
    bool in_place, gpointer data)
{
  PfxFrame *frame = data;

  frame->plan = plan;
  frame->images = images;
  return pfx_stage_job_run (job, frame, in_place);
}

const PfxBackend pfx_cpu_backend = {
  .works_in_place = true,
  .allocate = allocate,
  .job_new = job_new,
  .job_free = (GDestroyNotify) pfx_stage_job_free,
  .job_rest = (GDestroyNotify) pfx_stage_job_rest,
  .job_run = job_run,
};
