/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "render/parts.h"

void
pfx_parts_init (
    PfxPart parts[PFX_N_PARTS], const PfxBackend *backend, gpointer data)
{
  for (gint i = 0; i < PFX_N_PARTS; i++) {
    PfxField field = (PfxField) (i + PFX_WHOLE_FRAME);

    parts[i] = (PfxPart){ field, pfx_planner_new (field),
      pfx_executor_new (backend, data) };
  }
}

void
pfx_parts_clear (PfxPart parts[PFX_N_PARTS])
{
  for (guint i = 0; i < PFX_N_PARTS; i++) {
    pfx_planner_free (parts[i].planner);
    pfx_executor_free (parts[i].executor);
  }
}

void
pfx_parts_reset (PfxPart parts[PFX_N_PARTS])
{
  for (guint i = 0; i < PFX_N_PARTS; i++)
    pfx_planner_reset (parts[i].planner);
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
pfx_parts_prepare (PfxPart parts[PFX_N_PARTS], const PfxScene *scene,
    GString *log, guint *culprit, GError **error)
{
  /* Each field needs a row of every channel. */
  bool by_fields = scene->interlaced && scene->input.height > 1;
  PfxWork work = PFX_WORK_NONE;

  for (PfxPart *part = parts; part < parts + PFX_N_PARTS; part++) {
    part->plan = nullptr;
    if (by_fields == (part->field != PFX_WHOLE_FRAME)) {
      part->plan = pfx_planner_prepare (part->planner, scene, culprit, error);
      if (!part->plan)
        return PFX_WORK_FAILED;
      work = MAX (work, work_of (part->plan));
    } else {
      pfx_planner_reset (part->planner);
    }
    if (part->plan && !part->plan->program && log) {
      g_autofree char *text = pfx_plan_print (part->plan);
      g_string_append (log, text);
    }
    pfx_executor_switch (part->executor, part->plan);
  }
  return work;
}
