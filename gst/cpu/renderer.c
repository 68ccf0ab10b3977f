/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame is one picture or two fields, each with its own plans and history. */

#include "cpu/renderer.h"
#include "cpu/edges.h"
#include "cpu/executor.h"
#include "render/planner.h"

#include <string.h>

#define N_PARTS 3

typedef struct {
  PfxPlanner *planner;
  PfxExecutor *executor;
  PfxPlan *plan; /* NULL if this frame does not have the part */
} Part;

struct PfxRenderer {
  PfxReport report;
  gpointer data;
  gboolean verbose;
  PfxCrew *crew;
  Part parts[N_PARTS];
};

static PfxField
field_of (guint part)
{
  return (PfxField) ((gint) part + PFX_WHOLE_FRAME);
}

PfxRenderer *
pfx_renderer_new (PfxReport report, gpointer data)
{
  PfxRenderer *renderer = g_new (PfxRenderer, 1);

  *renderer = (PfxRenderer){ report, data, FALSE, pfx_crew_new () };
  for (guint i = 0; i < N_PARTS; i++)
    renderer->parts[i] =
        (Part){ pfx_planner_new (field_of (i)), pfx_executor_new () };
  return renderer;
}

void
pfx_renderer_free (PfxRenderer *renderer)
{
  for (guint i = 0; i < N_PARTS; i++) {
    pfx_planner_free (renderer->parts[i].planner);
    pfx_executor_free (renderer->parts[i].executor);
  }
  pfx_crew_free (renderer->crew);
  g_free (renderer);
}

void
pfx_renderer_set_verbose (PfxRenderer *renderer, gboolean verbose)
{
  renderer->verbose = verbose && renderer->report;
}

void
pfx_renderer_reset (PfxRenderer *renderer)
{
  for (guint i = 0; i < N_PARTS; i++)
    pfx_planner_reset (renderer->parts[i].planner);
}

static PfxWork
work_of (const PfxPlan *plan)
{
  if (plan->stages->len == 0)
    return PFX_WORK_NONE;
  return pfx_plan_image (plan, PFX_OUTPUT_IMAGE)->overwrites ? PFX_WORK_IN_PLACE
                                                             : PFX_WORK_APART;
}

PfxWork
pfx_renderer_prepare (PfxRenderer *renderer, const PfxScene *scene,
    guint *culprit, GError **error)
{
  /* Each field needs a row of every channel. */
  gboolean by_fields = scene->interlaced && scene->input.height > 1;
  PfxWork work = PFX_WORK_NONE;

  for (guint i = 0; i < N_PARTS; i++) {
    Part *part = &renderer->parts[i];

    part->plan = NULL;
    if (by_fields == (field_of (i) != PFX_WHOLE_FRAME)) {
      part->plan = pfx_planner_prepare (part->planner, scene, culprit, error);
      if (!part->plan)
        return PFX_WORK_FAILED;
      work = MAX (work, work_of (part->plan));
    } else {
      pfx_planner_reset (part->planner);
    }
    if (part->plan && !part->plan->program && renderer->verbose) {
      g_autofree char *text = pfx_plan_print (part->plan);
      renderer->report (FALSE, text, renderer->data);
    }
    pfx_executor_switch (part->executor, part->plan);
  }
  return work;
}

static PfxImage
part_of (const PfxImage *frame, PfxField field, const PfxLayout *layout)
{
  PfxImage image = *frame;

  image.layout = *layout;
  for (guint i = 0; i < PFX_MAX_PLANES && field != PFX_WHOLE_FRAME; i++) {
    if (image.data[i])
      image.data[i] += field * image.stride[i];
    image.stride[i] *= 2;
  }
  return image;
}

static void
copy_image (const PfxImage *from, const PfxImage *to)
{
  for (guint plane = 0; plane < PFX_MAX_PLANES; plane++) {
    PfxExtent extent = pfx_plane_extent (&to->layout, plane);

    for (gint y = 0; y < extent.rows; y++)
      memmove (to->data[plane] + y * to->stride[plane],
          from->data[plane] + y * from->stride[plane], extent.bytes);
  }
}

static void
notice_refused_jit (const PfxRenderer *renderer)
{
  static gint noticed;

  if (renderer->report && !pfx_jit_target () &&
      g_atomic_int_compare_and_exchange (&noticed, FALSE, TRUE))
    renderer->report (TRUE,
        "ORC cannot generate code here, so the portable executor is used",
        renderer->data);
}

void
pfx_renderer_run (PfxRenderer *renderer, const PfxImage *source,
    const PfxImage *destination, guint n_threads)
{
  g_autoptr (GString) log = renderer->verbose ? g_string_new (NULL) : NULL;

  notice_refused_jit (renderer);
  pfx_crew_set_size (renderer->crew, n_threads);
  for (guint i = 0; i < N_PARTS; i++) {
    const Part *part = &renderer->parts[i];

    if (!part->plan)
      continue;
    PfxImage from = part_of (source, field_of (i),
        &pfx_plan_image (part->plan, PFX_INPUT_IMAGE)->layout);
    PfxImage to = part_of (destination, field_of (i),
        &pfx_plan_image (part->plan, PFX_OUTPUT_IMAGE)->layout);

    if (part->plan->stages->len > 0)
      pfx_executor_run (part->executor, &from, &to, renderer->crew, log);
    else
      copy_image (&from, &to);
  }
  if (log && log->len > 0)
    renderer->report (FALSE, log->str, renderer->data);
}
