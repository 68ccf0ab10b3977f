/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The functions that the prelude declares without a body. The semantic of each
 * names an operation of the graph, or a row of the table below. */

#include "lang/machine.h"

static void
operation (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  PfxNode *operands[PFX_MAX_ARITY] = {};

  pfx_copy (operands, args, pfx_ops[function->op].arity);
  *result = pfx_node (m->graph, function->op, 0, operands);
}

static void
saturate (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  *result = pfx_saturate (m->graph, args[0]);
}

static PfxNode *
settled (PfxMachine *m, PfxNode *node, const char *what)
{
  if (!pfx_is_settled (node))
    pfx_fail (m->job, m->at, "the %s must not vary with pixel or time", what);
  return node;
}

static void
fact (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  double which = pfx_choice_of (m, settled (m, args[0], "fact"));

  *result =
      m->host->fact (m->host, (PfxFact) CLAMP (which, 0, PFX_N_FACTS - 1));
}

static void
decodes_depth (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  *result = pfx_number (m, PFX_BASE_BOOL, m->program->decodes_depth);
}

static void
pixel_uv (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  if (!m->size[0])
    pfx_fail (m->job, m->at, "a size cannot depend on the pixel");
  pfx_copy (result, m->uv, 2);
}

/* (value, axis): how much it changes from this pixel to the next. */
static void
derivative (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  bool is_y = pfx_choice_of (m, settled (m, args[1], "axis")) != 0;
  PfxNode *uv[2], *moved = args[0];

  pixel_uv (m, function, args, uv);
  pfx_spend (m->job, m->at, pfx_graph_size (m->graph));

  PfxNode *next = pfx_op (m->graph, ADD, uv[is_y],
      pfx_op (m->graph, DIV, pfx_float (m->graph, 1), m->size[is_y]));
  if (uv[is_y]->deps)
    pfx_graph_substitute (m->graph, &moved, 1, &uv[is_y], &next, 1);
  *result = pfx_op (m->graph, SUB, moved, args[0]);
}

static const char *
sampler_of (PfxMachine *m, PfxNode *texture)
{
  double index = pfx_choice_of (m, settled (m, texture, "choice of texture"));

  if (index < 1 || index > m->samplers->len)
    pfx_fail (m->job, m->at, "this texture was never set");
  return g_array_index (m->samplers, const char *, (guint) index - 1);
}

static void
measure (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  double size[2] = { 1, 1 };

  m->host->measure (m->host, pfx_host_sampler (sampler_of (m, args[0])), size);
  for (guint i = 0; i < 2; i++)
    result[i] = pfx_float (m->graph, size[i]);
}

/* The depth texture is linear. A shader that decodes it by hand, or that wants
 * normals with it, gets what Unity would have stored. */
static void
encode_depth (PfxMachine *m, const char *sampler, PfxNode **rgba)
{
  PfxGraph *graph = m->graph;

  if (g_str_equal (sampler, PFX_DEPTH_NORMALS_SAMPLER)) {
    rgba[2] = rgba[0];
    rgba[0] = rgba[1] = pfx_float (graph, 0.5);
    rgba[3] = pfx_float (graph, 0);
  } else if (m->program->decodes_depth &&
      g_str_equal (sampler, PFX_DEPTH_SAMPLER)) {
    double ratio = PFX_FAR_PLANE / PFX_NEAR_PLANE;
    PfxNode *inverse = pfx_op (graph, DIV, pfx_float (graph, 1),
        pfx_clamp (graph, rgba[0], 1 / ratio, 1));
    rgba[0] = pfx_affine (graph, inverse, 1 / (1 - ratio), ratio / (ratio - 1));
  }
}

static PfxNode *
mirrored (PfxGraph *graph, PfxNode *at)
{
  PfxNode *phase = pfx_op (graph, FRAC, pfx_affine (graph, at, 0.5, 0.5));

  return pfx_op (graph, ABS, pfx_affine (graph, phase, 2, -1));
}

/* (texture, flags, uv), (texture, flags, uv and level) or (volume, flags, uvw)
 */
static void
sample (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  const char *sampler = sampler_of (m, args[0]);
  guint how = (guint) (gint) pfx_choice_of (
      m, settled (m, args[1], "choice of sampler state"));
  bool is_volume = function->parameters[0].type == &pfx_volume_type;
  PfxNode *at[3] = {};

  if (!m->size[0])
    pfx_fail (m->job, m->at, "a size cannot depend on a texture's contents");
  if (is_volume != pfx_is_volume (m->loaded, sampler))
    pfx_fail (m->job, m->at, "'%s' is not a %s texture", sampler,
        is_volume ? "3D" : "2D");
  pfx_copy (at, args + 2, function->parameters[2].type->size);
  for (guint i = 0; how & PFX_SAMPLING_MIRROR && i < 2; i++)
    at[i] = mirrored (m->graph, at[i]);

  guint flags = how & (PFX_SAMPLING_VOLUME - 1);
  if (is_volume)
    flags |= how & PFX_SAMPLING_LUT ? PFX_SAMPLING_LUT : PFX_SAMPLING_VOLUME;
  pfx_spend (m->job, m->at, 64);
  m->host->sample (m->host, pfx_host_sampler (sampler), flags, at, result);
  encode_depth (m, sampler, result);
}

bool
pfx_bind_native (PfxFunction *function)
{
  static const struct {
    const char *name;
    PfxNative native;
    bool is_pure, samples;
  } natives[] = {
    { "SATURATE", saturate, true, false },
    { "FACT", fact, false, false },
    { "DECODES_DEPTH", decodes_depth, false, false },
    { "PIXEL_UV", pixel_uv, false, false },
    { "DERIVATIVE", derivative, false, false },
    { "MEASURE", measure, false, false },
    { "READ", sample, false, true },
  };

  for (guint i = 0; i < G_N_ELEMENTS (natives); i++) {
    if (g_strcmp0 (function->semantic, natives[i].name) == 0) {
      function->native = natives[i].native;
      function->is_pure = natives[i].is_pure;
      function->has_effects = natives[i].samples;
    }
  }
  for (PfxOp op = 0; op < PFX_N_OPS; op++) {
    if (g_strcmp0 (function->semantic, pfx_ops[op].name) == 0) {
      function->native = operation;
      function->op = op;
      function->is_pure = true;
    }
  }
  return function->native != nullptr;
}
