/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

#include <string.h>

PfxLayout
rig_layout (gint width, gint height, guint size, guint depth, bool planar)
{
  PfxLayout layout = { width, height, .has_alpha = true };

  for (guint c = 0; c < 4; c++)
    layout.channels[c] = (PfxChannel){ size, depth, .plane = planar ? c : 0,
      .offset = planar ? 0 : c * size, .step = planar ? size : 4 * size };
  return layout;
}

static guint8 *
address (const PfxImage *image, guint c, gint x, gint y)
{
  const PfxChannel *channel = &image->layout.channels[c];

  return image->data[channel->plane] + y * image->stride[channel->plane] +
      channel->offset + (gsize) x * channel->step;
}

double
rig_sample (const PfxImage *image, guint c, gint x, gint y)
{
  const PfxChannel *channel = &image->layout.channels[c];
  guint16 code = 0;
  float value;

  if (channel->size == sizeof value) {
    memcpy (&value, address (image, c, x, y), sizeof value);
    return value;
  }
  memcpy (&code, address (image, c, x, y), channel->size);
  return code >> channel->shift;
}

static PfxImage *
noise (GRand *random, const PfxLayout *layout)
{
  GPtrArray *planes = g_ptr_array_new_with_free_func (g_free);
  PfxImage *image =
      pfx_image_wrap (layout, planes, (GDestroyNotify) g_ptr_array_unref);

  for (guint c = 0; c < 4; c++) {
    const PfxChannel *channel = &layout->channels[c];
    gssize *stride = &image->stride[channel->plane];

    *stride =
        MAX (*stride, (gssize) pfx_channel_width (layout, c) * channel->step);
  }
  for (guint c = 0; c < 4 && layout->channels[c].size; c++) {
    const PfxChannel *channel = &layout->channels[c];
    gint width = pfx_channel_width (layout, c),
         height = pfx_channel_height (layout, c);

    if (!image->data[channel->plane]) {
      image->data[channel->plane] =
          g_malloc0 (image->stride[channel->plane] * height);
      g_ptr_array_add (planes, image->data[channel->plane]);
    }
    for (gint i = 0; i < width * height; i++) {
      /* The ends of the range are where lanes overflow. */
      float value = (float) g_rand_double_range (random, -0.1, 1.1);
      value = CLAMP (value, 0, 1);
      guint16 code = (guint16) (value * (float) ((1 << channel->depth) - 1))
          << channel->shift;

      memcpy (address (image, c, i % width, i / width),
          channel->size == sizeof value ? (void *) &value : &code,
          channel->size);
    }
  }
  return image;
}

Rig *
rig_new (GRand *random, const PfxLayout *frame, const PfxLayout *texture)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->plan = g_new0 (PfxPlan, 1);
  rig->graph = rig->plan->graph = pfx_graph_new ();
  rig->stage =
      (PfxStage){ PFX_OUTPUT_IMAGE, 1, 1, frame->width, frame->height };
  rig->x = pfx_position (rig->graph, PFX_OP_X, frame->width);
  rig->y = pfx_position (rig->graph, PFX_OP_Y, frame->height);
  rig->input = noise (random, frame);
  rig->output = noise (random, frame);
  rig->texture = noise (random, texture);
  rig->log = g_string_new (nullptr);

  PfxPlanImage images[] = { { PFX_ROLE_INPUT, *frame },
    { PFX_ROLE_OUTPUT, *frame },
    { PFX_ROLE_TEXTURE, *texture, .texture = rig->texture } };
  rig->plan->images =
      g_array_append_vals (g_array_new (false, false, sizeof images[0]), images,
          G_N_ELEMENTS (images));
  rig->plan->stages = g_array_new (false, false, sizeof (PfxStage));
  return rig;
}

void
rig_free (Rig *rig)
{
  pfx_plan_free (rig->plan);
  g_clear_pointer (&rig->executor, pfx_executor_free);
  pfx_image_unref (rig->input);
  pfx_image_unref (rig->output);
  pfx_image_unref (rig->texture);
  g_string_free (rig->log, true);
  g_free (rig);
}

PfxNode *
rig_channel (Rig *rig, guint image, guint channel)
{
  guint depth =
      pfx_plan_image (rig->plan, image)->layout.channels[channel].depth;

  return pfx_channel (rig->graph, 4 * image + channel,
      image == PFX_INPUT_IMAGE ? PFX_ON_VIDEO | PFX_ON_DETAIL : 0,
      (PfxRange){ 0, MAX ((1 << depth) - 1, 1), false });
}

PfxNode *
rig_scan (Rig *rig, guint image, guint channel)
{
  return pfx_node (rig->graph, PFX_OP_SCAN, 1 << 1,
      (PfxNode *[]){ rig_channel (rig, image, channel), rig->x,
          pfx_float (rig->graph, 0), rig->y });
}

bool
rig_run (Rig *rig, const double *inputs, guint n_inputs)
{
  if (!rig->executor) {
    g_array_append_val (rig->plan->stages, rig->stage);
    rig->plan->evaluation = pfx_evaluation_new (rig->graph,
        PFX_BLOCK_NODES (&rig->stage.block), PFX_BLOCK_SIZE, n_inputs);
    rig->executor = pfx_executor_new (&pfx_cpu_backend, &rig->frame);
    pfx_executor_switch (rig->executor, rig->plan);
  }
  if (!pfx_evaluation_set_values (rig->plan->evaluation, inputs))
    return false;
  pfx_evaluation_set_time (rig->plan->evaluation, inputs);

  PfxCrew *crew = pfx_crew_new ();
  rig->frame = (PfxFrame){ .crew = crew, .log = rig->log };
  pfx_executor_run (rig->executor, rig->input, rig->output);
  pfx_crew_free (crew);
  return true;
}
