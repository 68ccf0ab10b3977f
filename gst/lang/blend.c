/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Blend, ColorMask and discard: how a pass's colour meets what is under it. */

#include "lang/machine.h"

constexpr gint ALPHA = 3;

typedef struct {
  PfxMachine *machine;
  PfxNode *source[4], *backdrop[4];
} Blender;

static gint
value_of (PfxMachine *m, PfxSetting setting)
{
  gint property = setting.property
      ? pfx_find_property (m->loaded, setting.property->text)
      : -1;

  if (property < 0 ||
      pfx_property_at (m->loaded, property)->kind >= PFX_PROPERTY_TEXTURE)
    return setting.value;
  return (gint) pfx_choice_of (
      m, pfx_op (m->graph, FTOI, m->host->value (m->host, property, 0)));
}

/* The host is asked only if the backdrop shows. */
static PfxNode *
backdrop (Blender *b, guint channel)
{
  PfxPassHost *host = b->machine->host;

  if (!b->backdrop[0])
    host->sample (host, PFX_BACKDROP_SAMPLER, PFX_SAMPLING_DEFAULT,
        (PfxNode *[]){ host->u, host->v, nullptr }, b->backdrop);
  return b->backdrop[channel];
}

static PfxNode *
factor (Blender *b, PfxFactor kind, guint channel)
{
  PfxGraph *graph = b->machine->graph;
  PfxNode *one = pfx_float (graph, 1);

  switch (kind) {
    case PFX_FACTOR_ZERO:
      return pfx_float (graph, 0);
    case PFX_FACTOR_SRC_COLOR:
      return b->source[channel];
    case PFX_FACTOR_SRC_ALPHA:
      return b->source[ALPHA];
    case PFX_FACTOR_DST_COLOR:
      return backdrop (b, channel);
    case PFX_FACTOR_DST_ALPHA:
      return backdrop (b, ALPHA);
    case PFX_FACTOR_ONE_MINUS_SRC_COLOR:
      return pfx_op (graph, SUB, one, b->source[channel]);
    case PFX_FACTOR_ONE_MINUS_SRC_ALPHA:
      return pfx_op (graph, SUB, one, b->source[ALPHA]);
    case PFX_FACTOR_ONE_MINUS_DST_COLOR:
      return pfx_op (graph, SUB, one, backdrop (b, channel));
    case PFX_FACTOR_ONE_MINUS_DST_ALPHA:
      return pfx_op (graph, SUB, one, backdrop (b, ALPHA));
    case PFX_FACTOR_SRC_ALPHA_SATURATE:
      return channel == ALPHA
          ? one
          : pfx_op (graph, MIN, b->source[ALPHA],
                pfx_op (graph, SUB, one, backdrop (b, ALPHA)));
    default:
      return one;
  }
}

static PfxNode *
blend (Blender *b, const PfxBlending *blending, guint channel)
{
  PfxMachine *m = b->machine;
  guint part = channel == ALPHA;
  PfxFactor of_source = value_of (m, blending->source[part]);
  PfxFactor of_backdrop = value_of (m, blending->destination[part]);
  PfxBlendOp op = value_of (m, blending->op[part]);
  PfxNode *over = b->source[channel], *under = backdrop (b, channel);

  if (op == PFX_BLEND_MIN)
    return pfx_op (m->graph, MIN, over, under);
  if (op == PFX_BLEND_MAX)
    return pfx_op (m->graph, MAX, over, under);
  if (op == PFX_BLEND_ADD && of_source == PFX_FACTOR_SRC_ALPHA &&
      of_backdrop == PFX_FACTOR_ONE_MINUS_SRC_ALPHA)
    return pfx_op (m->graph, LERP, under, over, b->source[ALPHA]);

  over = pfx_op (m->graph, MUL, over, factor (b, of_source, channel));
  under = pfx_op (m->graph, MUL, under, factor (b, of_backdrop, channel));
  if (op == PFX_BLEND_SUB)
    return pfx_op (m->graph, SUB, over, under);
  if (op == PFX_BLEND_REV_SUB)
    return pfx_op (m->graph, SUB, under, over);
  return pfx_op (m->graph, ADD, over, under);
}

void
pfx_blend (PfxMachine *m, const PfxPassText *text, PfxNode *rgba[4])
{
  const PfxBlending *blending = &text->blending;
  bool clamps = m->loaded->effect.clamps && !text->pass.target;
  PfxNode *discarded = m->frame[PFX_DISCARD_SLOT];
  bool discards = pfx_verdict (m, discarded) != PFX_NEVER;
  gint mask = value_of (m, blending->mask);
  Blender b = { .machine = m };

  for (guint i = 0; i < 4 && blending->blends; i++)
    b.source[i] = clamps ? pfx_saturate (m->graph, rgba[i]) : rgba[i];
  for (guint i = 0; i < 4; i++) {
    if (!(mask & 1 << (ALPHA - i)))
      rgba[i] = backdrop (&b, i);
    else if (blending->blends)
      rgba[i] = blend (&b, blending, i);
    if (discards)
      rgba[i] = pfx_select (m, discarded, backdrop (&b, i), rgba[i]);
  }
}
