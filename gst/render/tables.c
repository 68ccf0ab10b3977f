/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads of colour look-up tables. */

#include "render/builder.h"

static PfxNode *
table_channel (PfxBuilder *b, PfxPlanImage wanted, guint channel)
{
  guint index = 0;

  for (; index < b->plan->images->len; index++) {
    const PfxPlanImage *image = pfx_plan_image (b->plan, index);

    if (image->role == PFX_ROLE_TEXTURE && image->layer == wanted.layer &&
        image->property == wanted.property && image->is_cube == wanted.is_cube)
      break;
  }
  if (index == b->plan->images->len)
    pfx_builder_add_image (b, wanted);
  return pfx_channel (b->graph, 4 * index + channel, 0,
      (PfxRange){ -PFX_TARGET_LIMIT, PFX_TARGET_LIMIT, false });
}

static void
apply_table (PfxBuilder *b, PfxPlanImage image, const PfxLutTable *table,
    PfxSampling how, PfxNode *rgb[3])
{
  PfxGraph *graph = b->graph;
  PfxNode *at[3];

  if (!table->image)
    return;
  image.layout = table->image->layout;
  for (guint c = 0; c < 3; c++) {
    double gain = (image.layout.width - 1) / (table->max[c] - table->min[c]);

    at[c] = how & PFX_SAMPLING_VOLUME
        ? pfx_affine (graph, rgb[c], image.layout.width, -0.5)
        : pfx_affine (graph, rgb[c], gain, -gain * table->min[c]);
  }
  for (guint c = 0; c < 3; c++) {
    PfxNode *channel = table_channel (b, image, c);

    rgb[c] = image.is_cube
        ? pfx_op (graph, LOOKUP, channel, at[0], at[1], at[2])
        : pfx_op (graph, STRETCH, channel, at[c], pfx_float (graph, 0));
  }
}

void
pfx_read_lut (PfxBuilder *b, guint layer, guint property, PfxSampling how,
    PfxNode *const at[3], PfxNode *rgba[4])
{
  const PfxLut *lut = b->scene->layers[layer].values[property].lut;
  PfxPlanImage image = { PFX_ROLE_TEXTURE, .layer = layer, .property = property,
    .name = b->scene->layers[layer].effect->properties[property].identifier };

  for (guint c = 0; c < 3; c++)
    rgba[c] = at[c];
  rgba[PFX_ALPHA] = pfx_float (b->graph, 1);
  if (!lut)
    return;
  apply_table (b, image, &lut->curves, how, rgba);
  image.is_cube = true;
  apply_table (
      b, image, &lut->cube, lut->curves.image ? PFX_SAMPLING_LUT : how, rgba);
}
