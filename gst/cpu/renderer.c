/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/renderer.h"
#include "cpu/backend.h"
#include "cpu/edges.h"
#include "cpu/job.h"

#include <stdatomic.h>

struct PfxRenderer {
  PfxReport report;
  gpointer data;
  bool verbose;
  PfxFrame frame;
  PfxPart parts[PFX_N_PARTS];
};

PfxRenderer *
pfx_renderer_new (PfxReport report, gpointer data)
{
  PfxRenderer *renderer = g_new (PfxRenderer, 1);

  *renderer = (PfxRenderer){ report, data, false, { .crew = pfx_crew_new () } };
  pfx_parts_init (renderer->parts, &pfx_cpu_backend, &renderer->frame);
  return renderer;
}

void
pfx_renderer_free (PfxRenderer *renderer)
{
  pfx_parts_clear (renderer->parts);
  pfx_crew_free (renderer->frame.crew);
  g_free (renderer);
}

void
pfx_renderer_set_verbose (PfxRenderer *renderer, bool verbose)
{
  renderer->verbose = verbose && renderer->report;
}

void
pfx_renderer_reset (PfxRenderer *renderer)
{
  pfx_parts_reset (renderer->parts);
}

PfxWork
pfx_renderer_prepare (PfxRenderer *renderer, const PfxScene *scene,
    guint *culprit, GError **error)
{
  g_autoptr (GString) log =
      renderer->verbose ? g_string_new (nullptr) : nullptr;
  PfxWork work =
      pfx_parts_prepare (renderer->parts, scene, log, culprit, error);

  if (log && log->len > 0)
    renderer->report (false, log->str, renderer->data);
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

    pfx_copy_rows (to, from, plane, (PfxSpan){ 0, extent.rows },
        (PfxSpan){ 0, extent.bytes });
  }
}

static void
notice_refused_jit (const PfxRenderer *renderer)
{
  static _Atomic bool noticed;

  if (renderer->report && !pfx_jit_target () &&
      !atomic_exchange (&noticed, true))
    renderer->report (true,
        "ORC cannot generate code here, so the portable executor is used",
        renderer->data);
}

void
pfx_renderer_run (PfxRenderer *renderer, const PfxImage *source,
    const PfxImage *destination, guint n_threads)
{
  g_autoptr (GString) log =
      renderer->verbose ? g_string_new (nullptr) : nullptr;

  notice_refused_jit (renderer);
  renderer->frame.log = log;
  pfx_crew_set_size (renderer->frame.crew, n_threads);
  for (guint i = 0; i < PFX_N_PARTS; i++) {
    const PfxPart *part = &renderer->parts[i];

    if (!part->plan)
      continue;
    PfxImage from = part_of (source, part->field,
        &pfx_plan_image (part->plan, PFX_INPUT_IMAGE)->layout);
    PfxImage to = part_of (destination, part->field,
        &pfx_plan_image (part->plan, PFX_OUTPUT_IMAGE)->layout);

    if (part->plan->stages->len > 0)
      pfx_executor_run (part->executor, &from, &to);
    else
      copy_image (&from, &to);
  }
  if (log && log->len > 0)
    renderer->report (false, log->str, renderer->data);
}
