/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fake-host.h"

/* Offset, and gains of u and v, for each channel. */
typedef double Picture[4][3];

static const Picture *
picture_of (const char *sampler)
{
  static const Picture frame = { { 0, 1, 0 }, { 0, 0, 1 }, { 0.25 }, { 0.75 } };
  static const Picture backdrop = { { 0.2 }, { 0.4 }, { 0.6 }, { 0.5 } };
  static const Picture other = { { 0, 0, 1 }, { 0, 1, 0 }, { 0.5 }, { 0.25 } };

  if (g_str_equal (sampler, PFX_MAIN_SAMPLER))
    return &frame;
  return g_str_equal (sampler, PFX_BACKDROP_SAMPLER) ? &backdrop : &other;
}

void
fake_texel (const char *sampler, double u, double v, double rgba[4])
{
  for (guint i = 0; i < 4; i++) {
    const double *terms = (*picture_of (sampler))[i];
    rgba[i] = terms[0] + terms[1] * u + terms[2] * v;
  }
}

static void
sample (PfxPassHost *host, const char *sampler, PfxSampling how,
    PfxNode *const at[3], PfxNode *rgba[4])
{
  g_string_append_printf (((FakeHost *) host)->reads, "%s:%d ", sampler, how);
  for (guint i = 0; i < 4; i++) {
    const double *terms = (*picture_of (sampler))[i];
    g_assert_true (at[0]->type == PFX_FLOAT && at[1]->type == PFX_FLOAT);
    rgba[i] = pfx_op (host->graph, ADD,
        pfx_affine (host->graph, at[0], terms[1], terms[0]),
        pfx_affine (host->graph, at[1], terms[2], 0));
  }
}

static bool
measure (PfxPassHost *host, const char *sampler, double size[2])
{
  bool is_frame = g_str_equal (sampler, PFX_MAIN_SAMPLER);

  size[0] = is_frame ? FAKE_WIDTH : 4;
  size[1] = is_frame ? FAKE_HEIGHT : 2;
  return !g_str_has_prefix (sampler, "_Unset");
}

static PfxNode *
value (PfxPassHost *host, guint property, guint component)
{
  const FakeHost *fake = (FakeHost *) host;

  g_assert_true (property < fake->effect->n_properties && component < 4);
  return pfx_value_input (host->graph, PFX_N_FACTS + 4 * property + component,
      fake->values[property][component]);
}

static PfxNode *
fact (PfxPassHost *host, PfxFact which)
{
  static const double facts[PFX_N_FACTS] = { [PFX_FACT_DELTA] = 0.04,
    [PFX_FACT_SEED] = 7,
    [PFX_FACT_WIDTH] = FAKE_WIDTH,
    [PFX_FACT_HEIGHT] = FAKE_HEIGHT,
    [PFX_FACT_ASPECT] = 2,
    [PFX_FACT_CODE_STEP] = 1.0 / 255 };

  return which == PFX_FACT_TIME
      ? pfx_time_input (host->graph, which, 0, 1e9)
      : pfx_value_input (host->graph, which, facts[which]);
}

FakeHost *
fake_host_new (PfxEffect *effect)
{
  FakeHost *fake = g_new (FakeHost, 1);

  *fake = (FakeHost){
    .host = { pfx_graph_new (), nullptr, nullptr, value, fact, measure,
        sample },
    .effect = effect,
    .values = g_malloc_n (effect->n_properties, sizeof *fake->values),
    .reads = g_string_new (nullptr),
  };
  for (guint i = 0; i < effect->n_properties; i++)
    for (guint k = 0; k < 4; k++)
      fake->values[i][k] = effect->properties[i].initial[k];
  return fake;
}

void
fake_host_free (FakeHost *fake)
{
  pfx_graph_free (fake->host.graph);
  pfx_effect_unref (fake->effect);
  g_string_free (fake->reads, true);
  g_free (fake->values);
  g_free (fake);
}

const PfxProperty *
fake_host_find (const FakeHost *fake, const char *name)
{
  for (guint i = 0; i < fake->effect->n_properties; i++)
    if (g_str_equal (fake->effect->properties[i].name, name))
      return &fake->effect->properties[i];
  g_error ("no property is called %s", name);
}

double *
fake_host_values (FakeHost *fake, const char *name)
{
  return fake->values[fake_host_find (fake, name) - fake->effect->properties];
}

static PfxNode *
centre (const FakeHost *fake, PfxOp axis, guint count)
{
  PfxGraph *graph = fake->host.graph;
  PfxNode *pixel = fake->pinned
      ? pfx_float (graph, fake->pinned[axis == PFX_OP_Y])
      : pfx_position (graph, axis, count);

  return pfx_affine (graph, pixel, 1.0 / count, 0.5 / count);
}

bool
fake_host_lower (FakeHost *fake, guint pass, GError **error)
{
  PfxPassHost *host = &fake->host;

  pfx_graph_free (host->graph);
  host->graph = pfx_graph_new ();
  host->u = centre (fake, PFX_OP_X, FAKE_WIDTH);
  host->v = centre (fake, PFX_OP_Y, FAKE_HEIGHT);
  g_string_truncate (fake->reads, 0);
  return pfx_pass_lower (fake->effect, pass, host, fake->rgba, error);
}

static PfxType
operand_type (const PfxNode *node, guint operand)
{
  switch (node->op) {
    case PFX_OP_SELECT:
      return operand == 0 ? PFX_BOOL : node->type;
    case PFX_OP_AND:
    case PFX_OP_OR:
    case PFX_OP_NOT:
      return PFX_BOOL;
    case PFX_OP_ILT:
    case PFX_OP_ULT:
    case PFX_OP_IEQ:
    case PFX_OP_ITOF:
    case PFX_OP_UTOF:
    case PFX_OP_AS_FLOAT:
      return PFX_INT;
    case PFX_OP_FTOI:
    case PFX_OP_AS_INT:
      return PFX_FLOAT;
    default:
      return node->type == PFX_INT ? PFX_INT : PFX_FLOAT;
  }
}

void
fake_host_pixel (const FakeHost *fake, guint x, guint y, double rgba[4])
{
  g_autoptr (GPtrArray) order =
      pfx_graph_order (fake->rgba, 4, nullptr, nullptr);
  g_autofree double *values =
      g_new0 (double, pfx_graph_size (fake->host.graph));

  for (guint i = 0; i < order->len; i++) {
    const PfxNode *node = order->pdata[i];
    double args[PFX_MAX_ARITY] = {};

    for (guint k = 0; k < pfx_ops[node->op].arity; k++) {
      g_assert_cmpint (node->args[k]->type, ==, operand_type (node, k));
      args[k] = values[node->args[k]->id];
    }
    if (node->op == PFX_OP_X || node->op == PFX_OP_Y)
      values[node->id] = node->op == PFX_OP_X ? x : y;
    else if (pfx_ops[node->op].arity == 0)
      values[node->id] = node->deps == PFX_ON_TIME ? FAKE_TIME : node->range.lo;
    else
      values[node->id] = pfx_op_value (node->op, args);
  }
  for (guint i = 0; i < 4; i++) {
    g_assert_cmpint (fake->rgba[i]->type, ==, PFX_FLOAT);
    rgba[i] = values[fake->rgba[i]->id];
  }
}
