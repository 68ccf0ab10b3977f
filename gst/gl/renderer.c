/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/renderer.h"

struct PfxGlRenderer {
  PfxGlDevice device;
  PfxGlUploads *uploads;
  PfxGlFrame frame;
  PfxPart parts[PFX_N_PARTS];
  PfxLayout input, output;

  PfxPlan *copy; /* made on first need */
  PfxExecutor *copier;
};

PfxGlRenderer *
pfx_gl_renderer_new (GstGLContext *context, bool computes)
{
  PfxGlRenderer *renderer = g_new0 (PfxGlRenderer, 1);

  pfx_gl_device_init (&renderer->device, context, computes);
  renderer->uploads = pfx_gl_uploads_new (&renderer->device);
  renderer->frame = (PfxGlFrame){ &renderer->device, renderer->uploads };
  pfx_parts_init (renderer->parts, &pfx_gl_backend, &renderer->frame);
  renderer->copier = pfx_executor_new (&pfx_gl_backend, &renderer->frame);
  return renderer;
}

void
pfx_gl_renderer_free (PfxGlRenderer *renderer)
{
  g_clear_pointer (&renderer->copy, pfx_plan_free);
  pfx_executor_free (renderer->copier);
  pfx_parts_clear (renderer->parts);
  pfx_gl_uploads_free (renderer->uploads);
  pfx_gl_device_clear (&renderer->device);
  g_free (renderer);
}

const PfxGlDevice *
pfx_gl_renderer_get_device (const PfxGlRenderer *renderer)
{
  return &renderer->device;
}

void
pfx_gl_renderer_reset (PfxGlRenderer *renderer)
{
  pfx_parts_reset (renderer->parts);
}

PfxWork
pfx_gl_renderer_prepare (PfxGlRenderer *renderer, const PfxScene *scene,
    GString *log, guint *culprit, GError **error)
{
  if (!pfx_layout_equal (&scene->input, &renderer->input))
    g_clear_pointer (&renderer->copy, pfx_plan_free);
  renderer->input = scene->input;
  renderer->output = scene->output;
  return pfx_parts_prepare (renderer->parts, scene, log, culprit, error);
}

/* The planner would give no stage for this. */
static PfxPlan *
copy_plan_new (const PfxLayout *layout)
{
  PfxPlan *plan = g_new0 (PfxPlan, 1);
  PfxGraph *graph = plan->graph = pfx_graph_new ();
  PfxPlanImage images[] = { { PFX_ROLE_INPUT, *layout },
    { PFX_ROLE_OUTPUT, *layout } };
  PfxStage stage = { PFX_OUTPUT_IMAGE, 1, 1, layout->width, layout->height };

  for (guint c = 0; c < 4; c++)
    stage.block.samples[c][0][0] = pfx_op (graph, FETCH,
        pfx_channel (graph, c, PFX_ON_VIDEO, (PfxRange){ 0, G_MAXUINT16 }),
        pfx_position (graph, PFX_OP_X, layout->width),
        pfx_position (graph, PFX_OP_Y, layout->height));
  plan->images = g_array_new (false, false, sizeof (PfxPlanImage));
  plan->stages = g_array_new (false, false, sizeof (PfxStage));
  g_array_append_vals (plan->images, images, G_N_ELEMENTS (images));
  g_array_append_val (plan->stages, stage);
  return plan;
}

static void
upload_textures (PfxGlRenderer *renderer)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();

  for (guint i = 0; i < PFX_N_PARTS; i++) {
    const PfxPlan *plan = renderer->parts[i].plan;

    for (guint j = 0; plan && j < plan->images->len; j++)
      if (pfx_plan_image (plan, j)->role == PFX_ROLE_TEXTURE)
        g_ptr_array_add (wanted, (gpointer) pfx_plan_image (plan, j)->texture);
  }
  pfx_gl_uploads_update (renderer->uploads, wanted, &renderer->frame.error);
}

static void
run_parts (PfxGlRenderer *renderer, const PfxImage *from, const PfxImage *to)
{
  const PfxPart *end = renderer->parts + PFX_N_PARTS;

  /* A field that stays as it is comes first: the copy is of the whole frame. */
  for (const PfxPart *part = renderer->parts; part < end; part++) {
    if (!part->plan || part->plan->stages->len > 0)
      continue;
    if (!renderer->copy)
      renderer->copy = copy_plan_new (&from->layout);
    renderer->frame.field = PFX_WHOLE_FRAME;
    pfx_executor_switch (renderer->copier, renderer->copy);
    pfx_executor_run (renderer->copier, from, to);
  }
  for (const PfxPart *part = renderer->parts; part < end; part++) {
    renderer->frame.field = part->field;
    if (part->plan)
      pfx_executor_run (part->executor, from, to);
  }
}

bool
pfx_gl_renderer_run (PfxGlRenderer *renderer, const PfxGlTextures *source,
    const PfxGlTextures *destination, GString *log, GError **error)
{
  const PfxGlDevice *device = &renderer->device;
  PfxGlFrame *frame = &renderer->frame;
  PfxImage from = { renderer->input, .owner = (gpointer) source };
  PfxImage to = { renderer->output, .owner = (gpointer) destination };

  frame->log = log;
  upload_textures (renderer);
  run_parts (renderer, &from, &to);
  device->BindBufferBase (GL_UNIFORM_BUFFER, 0, 0);
  gst_gl_context_clear_shader (device->context);

  if (frame->error) {
    /* A history may have missed its frame, or have no memory. */
    pfx_gl_renderer_reset (renderer);
    g_propagate_error (error, g_steal_pointer (&frame->error));
    return false;
  }
  return true;
}
