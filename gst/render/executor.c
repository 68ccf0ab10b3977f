/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "render/executor.h"

typedef struct {
  PfxExecutor *executor;
  PfxPlan *plan;
  GPtrArray *jobs; /* by stage */
  PfxImage *images; /* a target's owner is its memory */
} Program;

/* A persistent target. */
typedef struct {
  guint64 slot;
  PfxImage latest, spare;
} History;

struct PfxExecutor {
  const PfxBackend *backend;
  gpointer data;
  Program *current;
  GArray *histories;
  guint64 serial;
};

static void
allocate (const PfxExecutor *executor, PfxImage *image, const PfxLayout *layout,
    bool zeroed)
{
  image->layout = *layout;
  executor->backend->allocate (image, zeroed, executor->data);
}

static void
release (PfxImage *image)
{
  if (image->owner)
    image->release (g_steal_pointer (&image->owner));
}

static void
history_clear (gpointer data)
{
  History *history = data;

  release (&history->latest);
  release (&history->spare);
}

static void
program_rest (Program *program)
{
  for (guint i = 0; i < program->jobs->len; i++)
    program->executor->backend->job_rest (program->jobs->pdata[i]);
  for (guint i = 0; i < program->plan->images->len; i++)
    if (pfx_plan_image (program->plan, i)->role == PFX_ROLE_TARGET)
      release (&program->images[i]);
}

static void
program_free (gpointer data)
{
  Program *program = data;

  if (program->executor->current == program)
    program->executor->current = nullptr;
  program_rest (program);
  g_ptr_array_unref (program->jobs);
  g_free (program->images);
  g_free (program);
}

static Program *
program_new (PfxExecutor *executor, PfxPlan *plan)
{
  Program *program = g_new (Program, 1);

  *program = (Program){ executor, plan,
    g_ptr_array_new_with_free_func (executor->backend->job_free),
    g_new0 (PfxImage, plan->images->len) };
  for (guint i = 0; i < plan->stages->len; i++)
    g_ptr_array_add (program->jobs,
        executor->backend->job_new (plan, pfx_plan_stage (plan, i)));
  return program;
}

PfxExecutor *
pfx_executor_new (const PfxBackend *backend, gpointer data)
{
  PfxExecutor *executor = g_new0 (PfxExecutor, 1);

  executor->backend = backend;
  executor->data = data;
  executor->histories = g_array_new (false, false, sizeof (History));
  g_array_set_clear_func (executor->histories, history_clear);
  return executor;
}

void
pfx_executor_free (PfxExecutor *executor)
{
  g_array_unref (executor->histories);
  g_free (executor);
}

static bool
names_slot (const PfxPlan *plan, guint64 slot)
{
  for (guint i = 0; plan && i < plan->images->len; i++)
    if (pfx_plan_image (plan, i)->slot == slot)
      return true;
  return false;
}

void
pfx_executor_switch (PfxExecutor *executor, PfxPlan *plan)
{
  if (plan && !plan->program) {
    plan->program = program_new (executor, plan);
    plan->free_program = program_free;
  }

  Program *program = plan ? plan->program : nullptr;
  if (executor->current && executor->current != program)
    program_rest (executor->current);
  executor->current = program;

  for (guint i = executor->histories->len; i-- > 0;)
    if (!names_slot (
            plan, g_array_index (executor->histories, History, i).slot))
      g_array_remove_index_fast (executor->histories, i);
}

static History *
find_history (PfxExecutor *executor, const PfxPlanImage *target)
{
  GArray *histories = executor->histories;
  History fresh = { target->slot };

  for (guint i = 0; i < histories->len; i++)
    if (g_array_index (histories, History, i).slot == target->slot)
      return &g_array_index (histories, History, i);
  allocate (executor, &fresh.latest, &target->layout, true);
  g_array_append_val (histories, fresh);
  return &g_array_index (histories, History, histories->len - 1);
}

static void
bind_history (PfxExecutor *executor, const PfxPlanImage *target, PfxImage *now,
    PfxImage *before)
{
  History *history = find_history (executor, target);

  *before = history->latest;
  if (!target->overwrites || !executor->backend->works_in_place) {
    if (!history->spare.owner)
      allocate (executor, &history->spare, &target->layout, false);
    history->latest = history->spare;
    history->spare = *before;
  }
  *now = history->latest;
  before->serial = ++executor->serial;
}

void
pfx_executor_run (
    PfxExecutor *executor, const PfxImage *source, const PfxImage *destination)
{
  Program *program = executor->current;
  const PfxPlan *plan = program->plan;
  PfxImage *images = program->images;

  images[PFX_INPUT_IMAGE] = *source;
  images[PFX_INPUT_IMAGE].serial = ++executor->serial;
  images[PFX_OUTPUT_IMAGE] = *destination;
  for (guint i = 0; i < plan->images->len; i++) {
    const PfxPlanImage *image = pfx_plan_image (plan, i);

    if (image->role == PFX_ROLE_TEXTURE)
      images[i] = *image->texture;
    else if (image->slot)
      bind_history (executor, image, &images[i], &images[image->twin]);
  }

  for (guint i = 0; executor->backend->job_warm && i < plan->stages->len; i++)
    executor->backend->job_warm (program->jobs->pdata[i], plan, executor->data);
  for (guint i = 0; i < plan->stages->len; i++) {
    guint index = pfx_plan_stage (plan, i)->image;
    const PfxPlanImage *target = pfx_plan_image (plan, index);
    bool in_place = index == PFX_OUTPUT_IMAGE
        ? source->data[0] == destination->data[0]
        : target->overwrites;

    if (target->role == PFX_ROLE_TARGET && !images[index].owner)
      allocate (executor, &images[index], &target->layout, false);
    if (executor->backend->job_run (program->jobs->pdata[i], plan, images,
            in_place && executor->backend->works_in_place, executor->data))
      images[index].serial = ++executor->serial;
  }
}
