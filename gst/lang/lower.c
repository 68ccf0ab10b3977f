/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lang/machine.h"

typedef struct {
  const PfxLoaded *loaded;
  const PfxLoadedPass *pass;
  PfxPassHost *host;
  PfxPassSize size;
  PfxNode **rgba; /* NULL if only the size is wanted */
  PfxMachine machine;
} Lowering;

static gint
size_tag (PfxMachine *m, PfxSizeTag tag, gint otherwise)
{
  const PfxExpr *expr = m->program->sizes[tag];

  if (!expr)
    return otherwise;

  PfxNode *size = *pfx_value_of (m, expr);
  if (!pfx_is_settled (size))
    pfx_fail (m->job, expr->at, "a size cannot vary with time");
  size = pfx_op (m->graph, DENAN, pfx_affine (m->graph, size, 1, 0.5));
  size = pfx_clamp (m->graph, size, 1, PFX_MAX_TARGET_SIDE);
  return (gint) pfx_peek (m->graph, pfx_op (m->graph, FLOOR, size));
}

static PfxNode *
side (PfxMachine *m, gint texels, PfxFact of_frame, gint downscale)
{
  if (texels)
    return pfx_float (m->graph, texels);
  return pfx_affine (
      m->graph, m->host->fact (m->host, of_frame), 1.0 / downscale, 0);
}

static void
lower (PfxMachine *m, Lowering *l)
{
  PfxPassSize *size = &l->size;

  m->program = pfx_choose_variant (m, l->pass);
  pfx_machine_reset (m);
  size->downscale = size_tag (m, PFX_SIZE_DOWNSCALE, 1);
  size->width = size_tag (m, PFX_SIZE_WIDTH, 0);
  size->height = size_tag (m, PFX_SIZE_HEIGHT, 0);
  if (!l->rgba)
    return;

  m->uv[0] = m->host->u;
  m->uv[1] = m->host->v;
  m->size[0] = side (m, size->width, PFX_FACT_WIDTH, size->downscale);
  m->size[1] = side (m, size->height, PFX_FACT_HEIGHT, size->downscale);
  pfx_shade (m, l->rgba);
  pfx_blend (m, &l->pass->text, l->rgba);
}

static void
run_lowering (PfxJob *job, gpointer data)
{
  Lowering *l = data;
  PfxMachine *m = &l->machine;

  pfx_machine_init (m, job, l->host->graph, l->pass->text.program.at);
  m->host = l->host;
  m->loaded = l->loaded;
  lower (m, l);
}

bool
pfx_pass_size (const PfxEffect *effect, guint pass, PfxPassHost *host,
    PfxPassSize *size, GError **error)
{
  const PfxLoaded *loaded = (const PfxLoaded *) effect;
  Lowering l = {
    .loaded = loaded, .pass = &loaded->passes[pass], .host = host
  };
  PfxJob job = {};

  if (!pfx_job_run (&job, run_lowering, &l, error))
    return false;
  *size = l.size;
  return true;
}

bool
pfx_pass_lower (const PfxEffect *effect, guint pass, PfxPassHost *host,
    PfxNode *rgba[4], GError **error)
{
  const PfxLoaded *loaded = (const PfxLoaded *) effect;
  Lowering l = {
    .loaded = loaded, .pass = &loaded->passes[pass], .host = host, .rgba = rgba
  };
  PfxJob job = {};

  return pfx_job_run (&job, run_lowering, &l, error);
}

/* A host with the default values, whose textures could hold anything. */
typedef struct {
  PfxPassHost host;
  const PfxEffect *effect;
} TrialHost;

constexpr gint TRIAL_SIDE = 1024;

static PfxNode *
trial_value (PfxPassHost *host, guint property, guint component)
{
  return pfx_value_input (host->graph, PFX_N_FACTS + 4 * property + component,
      ((TrialHost *) host)->effect->properties[property].initial[component]);
}

static PfxNode *
trial_fact (PfxPassHost *host, PfxFact fact)
{
  if (fact == PFX_FACT_TIME || fact == PFX_FACT_DELTA)
    return pfx_time_input (
        host->graph, fact, 0, fact == PFX_FACT_TIME ? 1e9 : 1);
  return pfx_value_input (host->graph, fact,
      fact == PFX_FACT_WIDTH || fact == PFX_FACT_HEIGHT ? TRIAL_SIDE : 1);
}

static bool
trial_measure (PfxPassHost *host, const char *sampler, double size[2])
{
  size[0] = size[1] = TRIAL_SIDE;
  return true;
}

static void
trial_sample (PfxPassHost *host, const char *sampler, PfxSampling how,
    PfxNode *const at[3], PfxNode *rgba[4])
{
  for (guint i = 0; i < 4; i++)
    rgba[i] = pfx_channel (host->graph, pfx_graph_size (host->graph),
        PFX_ON_VIDEO | PFX_ON_COLUMN, (PfxRange){ 0, 1, false });
}

bool
pfx_try_passes (const PfxLoaded *loaded, GError **error)
{
  gsize steps = 0;

  for (guint i = 0; i < loaded->effect.n_passes && steps < PFX_MAX_STEPS / 8;
      i++) {
    g_autoptr (PfxGraph) graph = pfx_graph_new ();
    g_autoptr (GError) fault = nullptr;
    TrialHost trial = { { graph, nullptr, nullptr, trial_value, trial_fact,
                            trial_measure, trial_sample },
      &loaded->effect };
    PfxNode *rgba[4];
    Lowering l = { .loaded = loaded,
      .pass = &loaded->passes[i],
      .host = &trial.host,
      .rgba = rgba };
    PfxJob job = {};

    trial.host.u =
        pfx_affine (graph, pfx_position (graph, PFX_OP_X, TRIAL_SIDE),
            1.0 / TRIAL_SIDE, 0.5 / TRIAL_SIDE);
    trial.host.v =
        pfx_affine (graph, pfx_position (graph, PFX_OP_Y, TRIAL_SIDE),
            1.0 / TRIAL_SIDE, 0.5 / TRIAL_SIDE);
    if (!pfx_job_run (&job, run_lowering, &l, &fault) &&
        !l.machine.saw_values) {
      g_propagate_error (error, g_steal_pointer (&fault));
      return false;
    }
    steps += job.steps;
  }
  return true;
}
