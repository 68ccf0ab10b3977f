/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From layers to pictures: answers what a shader asks of its host. A pass is
 * lowered only once something samples it. */

#include "graph/simplify.h"
#include "render/builder.h"
#include "render/color.h"

#include <math.h>

/* Beyond the end of any GstClockTime. */
constexpr double MAX_SECONDS = 2e10;

typedef struct {
  PfxBuilder *b;
  guint index;
  const PfxLayer *layer;
  PfxTransfer transfer;
  PfxPicture *input;
  PfxPicture **passes, **histories; /* by pass */
  PfxPicture **textures; /* by property */
  GHashTable *clamped; /* picture to picture */
} Layer;

typedef struct {
  PfxPassHost host;
  Layer *layer;
  guint pass;
  bool sizing;
} Pass;

static PfxPicture *pass_picture (Layer *layer, guint index);

static guint
input_index (Layer *layer, gint property, guint which)
{
  GArray *inputs = layer->b->inputs;
  PfxInput input = { layer->index, property, which };

  for (guint i = 0; i < inputs->len; i++)
    if (memcmp (&g_array_index (inputs, PfxInput, i), &input, sizeof input) ==
        0)
      return i;
  g_array_append_val (inputs, input);
  return inputs->len - 1;
}

static PfxNode *
host_value (PfxPassHost *host, guint property, guint component)
{
  Layer *layer = ((Pass *) host)->layer;

  return pfx_value_input (host->graph,
      input_index (layer, (gint) property, component),
      layer->layer->values[property].numbers[component]);
}

static PfxNode *
host_fact (PfxPassHost *host, PfxFact fact)
{
  Layer *layer = ((Pass *) host)->layer;
  const PfxScene *scene = layer->b->scene;
  const PfxLayout *frame = &scene->input;

  switch (fact) {
    case PFX_FACT_WIDTH:
      return pfx_float (host->graph, frame->width);
    case PFX_FACT_HEIGHT:
      return pfx_float (host->graph, frame->height);
    case PFX_FACT_ASPECT:
      return pfx_float (
          host->graph, scene->pixel_aspect * frame->width / frame->height);
    case PFX_FACT_TRANSFER:
      return pfx_float (host->graph, layer->transfer);
    case PFX_FACT_HAS_ALPHA:
      return pfx_float (host->graph, frame->has_alpha);
    case PFX_FACT_CODE_STEP:
      return pfx_float (host->graph, 1 / pfx_code_span (&scene->output));
    case PFX_FACT_SEED:
    case PFX_FACT_PEAK:
      return pfx_value_input (host->graph, input_index (layer, -1, fact),
          fact == PFX_FACT_SEED ? layer->layer->seed : scene->peak_nits);
    default:
      return pfx_time_input (host->graph, input_index (layer, -1, fact),
          fact == PFX_FACT_TIME ? -MAX_SECONDS : 0,
          fact == PFX_FACT_HAS_HISTORY ? 1 : MAX_SECONDS);
  }
}

static void
read_own_position (PfxBuilder *b, const PfxPicture *picture, PfxNode *rgba[4])
{
  pfx_picture_read (b, picture, PFX_SAMPLING_DEFAULT,
      (PfxNode *[]){ b->uv[0], b->uv[1], nullptr }, rgba);
}

/* A frame-sized picture of `rgba`; `source` itself if that is all it is. */
static PfxPicture *
derive (Layer *layer, PfxPicture *source, PfxNode *const rgba[4])
{
  PfxBuilder *b = layer->b;
  PfxNode *changes[4];
  bool same = true;

  read_own_position (b, source, changes);
  for (guint c = 0; c < 4; c++)
    changes[c] = pfx_op (b->graph, SUB, rgba[c], changes[c]);
  pfx_simplify (b->graph, changes, 4);
  for (guint c = 0; c < 4; c++)
    same = same && pfx_equals (b->graph, changes[c], 0);
  if (same)
    return source;

  PfxPicture *picture =
      pfx_picture_new (b, layer->index, pfx_grid_of_frame (b));
  pfx_picture_set_pattern (b, picture, rgba);
  return picture;
}

static PfxPicture *
clamped (Layer *layer, PfxPicture *source)
{
  PfxPicture *picture = g_hash_table_lookup (layer->clamped, source);
  PfxNode *rgba[4];

  if (!layer->layer->effect->clamps)
    return source;
  if (!picture) {
    read_own_position (layer->b, source, rgba);
    for (guint c = 0; c < 4; c++)
      rgba[c] = pfx_saturate (layer->b->graph, rgba[c]);
    picture = derive (layer, source, rgba);
    g_hash_table_insert (layer->clamped, source, picture);
  }
  return picture;
}

/* The last pass before `end` that writes `target`, or -1. The `pass` property
 * picks among those that draw the picture. */
static gint
last_writer (const Layer *layer, const char *target, guint end)
{
  const PfxPass *passes = layer->layer->effect->passes;
  gint picked = layer->layer->pass;

  for (gint i = (gint) end - 1; i >= 0; i--)
    if (g_strcmp0 (passes[i].target, target) == 0 &&
        (target || picked < 0 || picked == i))
      return i;
  return -1;
}

/* The result so far, before pass `end`. */
static PfxPicture *
result_before (Layer *layer, guint end)
{
  gint writer = last_writer (layer, nullptr, end);

  return writer < 0 ? clamped (layer, layer->input)
                    : pass_picture (layer, writer);
}

static PfxPassHost host_new (Layer *layer);

static void
take_error (Layer *layer, GError *error)
{
  if (!layer->b->error) {
    layer->b->error = error;
    layer->b->culprit = layer->index;
  } else {
    g_error_free (error);
  }
}

static PfxGrid
pass_grid (Layer *layer, guint index)
{
  Pass pass = { host_new (layer), layer, index, true };
  PfxPassSize size = { 1, 0, 0 };
  GError *error = nullptr;

  if (layer->layer->effect->passes[index].target &&
      !pfx_pass_size (layer->layer->effect, index, &pass.host, &size, &error)) {
    take_error (layer, error);
    size = (PfxPassSize){ 1, 0, 0 };
  }
  if (size.width > 0 || size.height > 0)
    return pfx_grid_of_table (CLAMP (size.width, 1, PFX_MAX_SIDE),
        CLAMP (size.height, 1, PFX_MAX_SIDE));

  gint factor = CLAMP (size.downscale, 1, PFX_MAX_SIDE);
  return pfx_grid_reduce (
      pfx_grid_of_frame (layer->b), (gint[]){ factor, factor });
}

/* What the pass wrote for the last frame. */
static PfxPicture *
history_picture (Layer *layer, guint index)
{
  PfxBuilder *b = layer->b;
  const PfxPass *pass = &layer->layer->effect->passes[index];

  if (!layer->histories[index]) {
    PfxPicture *picture =
        pfx_picture_new (b, layer->index, pass_grid (layer, index));

    picture->like_frame = pass->like_frame;
    pfx_picture_set_image (b, picture,
        pfx_builder_add_image (b,
            (PfxPlanImage){ PFX_ROLE_HISTORY, pfx_picture_storage (b, picture),
                .name = pass->target }),
        PFX_ON_VIDEO);
    layer->histories[index] = picture;
  }
  return layer->histories[index];
}

/* The pass whose target a read of `sampler` sees, or -1. */
static gint
visible_writer (const Pass *pass, const char *sampler)
{
  const PfxEffect *effect = pass->layer->layer->effect;
  gint writer = last_writer (pass->layer, sampler, pass->pass);

  return writer >= 0 ? writer
                     : last_writer (pass->layer, sampler, effect->n_passes);
}

static gint
find_property (const PfxEffect *effect, const char *identifier)
{
  for (guint i = 0; i < effect->n_properties; i++)
    if (g_str_equal (effect->properties[i].identifier, identifier))
      return (gint) i;
  return -1;
}

static bool
host_measure (PfxPassHost *host, const char *sampler, double size[2])
{
  Pass *pass = (Pass *) host;
  const PfxLayer *layer = pass->layer->layer;
  gint property = find_property (layer->effect, sampler);
  gint writer = visible_writer (pass, sampler);

  if (property >= 0) {
    const PfxValue *value = &layer->values[property];
    const PfxImage *image =
        value->lut ? value->lut->cube.image : value->texture;

    size[0] = image ? image->nominal_width : 1;
    size[1] = image && !value->lut ? image->nominal_height : size[0];
    return value->texture || value->lut;
  }

  /* A size can depend only on earlier ones, or it would never settle. */
  PfxGrid grid = writer < 0 || (pass->sizing && writer >= (gint) pass->pass)
      ? pfx_grid_of_frame (pass->layer->b)
      : pass_grid (pass->layer, writer);
  size[0] = grid.axes[0].scale;
  size[1] = -grid.axes[1].scale;
  return true;
}

static bool
stays_inside (PfxGraph *graph, PfxNode *coordinate)
{
  return pfx_within (graph, coordinate, -1e-9, 1 + 1e-9);
}

static void
read_texture (Layer *layer, guint index, PfxSampling how, PfxNode *const at[3],
    PfxNode *rgba[4])
{
  PfxBuilder *b = layer->b;
  const PfxProperty *property = &layer->layer->effect->properties[index];
  const PfxImage *image = layer->layer->values[index].texture;

  if (!image) {
    for (guint c = 0; c < 4; c++)
      rgba[c] = pfx_float (b->graph, property->initial[c]);
    return;
  }
  if (!layer->textures[index]) {
    PfxPicture *picture = pfx_picture_new (b, layer->index,
        pfx_grid_of_table (image->layout.width, image->layout.height));

    picture->is_texture = true;
    if (image->layout.has_alpha && !property->is_data)
      picture->alpha = PFX_ALPHA_STRAIGHT;
    pfx_picture_set_image (b, picture,
        pfx_builder_add_image (b,
            (PfxPlanImage){ PFX_ROLE_TEXTURE, image->layout,
                .layer = layer->index, .property = index,
                .name = property->identifier }),
        image->is_video ? PFX_ON_VIDEO : 0);
    layer->textures[index] = picture;
  }

  /* Streams and depth stand for Unity's render textures, which clamp. */
  if (!(how & (PFX_SAMPLING_CLAMP | PFX_SAMPLING_REPEAT)) && !image->is_video &&
      !g_str_equal (property->name, "depth-texture") &&
      !(stays_inside (b->graph, at[0]) && stays_inside (b->graph, at[1])))
    how |= PFX_SAMPLING_REPEAT;
  pfx_picture_read (b, layer->textures[index], how, at, rgba);
  if (!property->is_data)
    pfx_color_transfer (
        b->graph, image->layout.transfer, layer->transfer, rgba);
}

/* NULL for a target that nothing has drawn. */
static PfxPicture *
find_picture (Pass *pass, const char *sampler)
{
  Layer *layer = pass->layer;
  const PfxPass *passes = layer->layer->effect->passes;

  if (g_str_equal (sampler, PFX_MAIN_SAMPLER))
    return result_before (
        layer, passes[pass->pass].draws_over ? 0 : pass->pass);
  if (g_str_equal (sampler, PFX_BACKDROP_SAMPLER)) {
    sampler = passes[pass->pass].target;
    if (!sampler)
      return result_before (layer, pass->pass);
  }

  gint writer = visible_writer (pass, sampler);
  if (writer < 0)
    return nullptr;
  if (writer < (gint) pass->pass)
    return pass_picture (layer, writer);
  return passes[writer].persistent ? history_picture (layer, writer) : nullptr;
}

/* A vertex function takes the long way round to it. */
static bool
is_own_position (PfxBuilder *b, PfxNode *coordinate, guint axis)
{
  PfxGraph *graph = b->graph;
  PfxAffine affine = pfx_affine_split (graph, b->coordinates, coordinate);

  return pfx_equals (graph, affine.other, 0) &&
      pfx_equals (graph, pfx_affine (graph, affine.uniform, 1, 1), 1) &&
      pfx_equals (
          graph, pfx_affine (graph, affine.slopes[1 - axis], 1, 1), 1) &&
      pfx_equals (graph, affine.slopes[axis], 1);
}

static void
host_sample (PfxPassHost *host, const char *sampler, PfxSampling how,
    PfxNode *const at[3], PfxNode *rgba[4])
{
  Pass *pass = (Pass *) host;
  Layer *layer = pass->layer;
  gint property = find_property (layer->layer->effect, sampler);
  PfxNode *plain[3] = { at[0], at[1], at[2] };

  if (property >= 0 && how & (PFX_SAMPLING_VOLUME | PFX_SAMPLING_LUT)) {
    pfx_read_lut (layer->b, layer->index, property, how, at, rgba);
    return;
  }

  for (guint i = 0; i < 2; i++)
    if (is_own_position (layer->b, at[i], i))
      plain[i] = layer->b->uv[i];
  if (property >= 0) {
    read_texture (layer, property, how, plain, rgba);
    return;
  }

  PfxPicture *picture = pass->sizing ? nullptr : find_picture (pass, sampler);
  if (picture)
    pfx_picture_read (layer->b, picture,
        plain[0] == host->u && plain[1] == host->v ? how & PFX_SAMPLING_POINT
                                                   : how,
        plain, rgba);
  else
    rgba[0] = rgba[1] = rgba[2] = rgba[3] = pfx_float (host->graph, 0);
}

static PfxPassHost
host_new (Layer *layer)
{
  PfxBuilder *b = layer->b;

  return (PfxPassHost){ b->graph, b->uv[0], b->uv[1], host_value, host_fact,
    host_measure, host_sample };
}

static PfxPicture *
pass_picture (Layer *layer, guint index)
{
  PfxBuilder *b = layer->b;
  const PfxEffect *effect = layer->layer->effect;
  const PfxPass *info = &effect->passes[index];
  Pass pass = { host_new (layer), layer, index, false };
  GError *error = nullptr;
  PfxNode *rgba[4];

  if (layer->passes[index])
    return layer->passes[index];
  if (b->error)
    return layer->input;
  if (!pfx_pass_lower (effect, index, &pass.host, rgba, &error)) {
    take_error (layer, error);
    return layer->input;
  }

  if (info->target) {
    PfxPicture *target =
        pfx_picture_new (b, layer->index, pass_grid (layer, index));

    target->pass = info;
    target->like_frame = info->like_frame;
    pfx_picture_set_pattern (b, target, rgba);
    return layer->passes[index] = target;
  }

  for (guint c = 0; c < 4 && effect->clamps; c++)
    rgba[c] = pfx_saturate (b->graph, rgba[c]);
  if (!b->scene->input.has_alpha &&
      last_writer (layer, nullptr, effect->n_passes) == (gint) index)
    rgba[PFX_ALPHA] = pfx_float (b->graph, 1);
  return layer->passes[index] = derive (layer, layer->input, rgba);
}

static PfxPicture *
build_layer (
    PfxBuilder *b, guint index, PfxPicture *input, PfxTransfer transfer)
{
  const PfxLayer *given = &b->scene->layers[index];
  const PfxEffect *effect = given->effect;
  g_autofree PfxPicture **pictures =
      g_new0 (PfxPicture *, 2 * effect->n_passes + effect->n_properties);
  g_autoptr (GHashTable) clamps = g_hash_table_new (nullptr, nullptr);
  Layer layer = { b, index, given, transfer, input, pictures,
    pictures + effect->n_passes, pictures + 2 * (gsize) effect->n_passes,
    clamps };

  if (given->pass >= (gint) effect->n_passes) {
    g_autofree char *cause =
        g_strdup_printf ("there is no pass %d: its passes are 0 to %u",
            given->pass, effect->n_passes - 1);
    pfx_builder_fail (b, index, cause);
    return input;
  }

  PfxPicture *result = given->pass >= 0 && effect->passes[given->pass].target
      ? pass_picture (&layer, given->pass)
      : result_before (&layer, effect->n_passes);

  /* Whatever is read as history has to be drawn, and may read more of it. */
  for (guint i = 0; i < effect->n_passes && !b->error; i++)
    if (layer.histories[i] && !(layer.passes[i] && layer.passes[i]->history)) {
      pass_picture (&layer, i)->history = layer.histories[i];
      i = G_MAXUINT;
    }

  if (result->pass) {
    PfxNode *rgba[4];

    read_own_position (b, result, rgba);
    result = derive (&layer, input, rgba);
  }
  return result;
}

PfxPicture *
pfx_build_layers (PfxBuilder *b, PfxPicture *input)
{
  PfxTransfer transfer = b->scene->input.transfer;

  for (guint i = 0; i < b->scene->n_layers && !b->error; i++) {
    PfxPicture *result = build_layer (b, i, input, transfer);

    b->dithers |= result != input && b->scene->layers[i].effect->dithers;
    input = result;
    if (b->scene->layers[i].effect->maps_to_sdr)
      transfer = PFX_TRANSFER_SDR;
  }
  return input;
}
