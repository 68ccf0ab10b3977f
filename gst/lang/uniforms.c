/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values of globals: properties, textures and what is known about them. */

#include "lang/machine.h"

typedef struct {
  PfxMachine *machine;
  PfxNode **out;
} Filler;

/* Unity's inline sampler states, such as sampler_LinearClamp, name both a
 * filter and a wrap mode. Others stand for their texture's own state. */
static guint
sampling_of (const char *identifier)
{
  g_autofree char *name = g_ascii_strdown (identifier, -1);
  guint filter = strstr (name, "point") ? PFX_SAMPLING_POINT : 0;

  if (!filter && !strstr (name, "linear"))
    return PFX_SAMPLING_DEFAULT;
  if (strstr (name, "mirror"))
    return filter | PFX_SAMPLING_MIRROR | PFX_SAMPLING_CLAMP;
  if (strstr (name, "clamp"))
    return filter | PFX_SAMPLING_CLAMP;
  return strstr (name, "repeat") ? filter | PFX_SAMPLING_REPEAT
                                 : PFX_SAMPLING_DEFAULT;
}

/* The host's name for it lasts as long as the effect. */
static const char *
lasting_name (const PfxLoaded *loaded, const char *sampler)
{
  gint property = pfx_find_property (loaded, sampler);

  for (guint i = 0; i < loaded->effect.n_passes; i++)
    if (g_strcmp0 (loaded->effect.passes[i].target, sampler) == 0)
      return loaded->effect.passes[i].target;
  if (property >= 0)
    return pfx_property_at (loaded, property)->identifier;
  return g_str_equal (sampler, PFX_MAIN_SAMPLER) ? PFX_MAIN_SAMPLER
                                                 : PFX_DEPTH_NORMALS_SAMPLER;
}

static PfxNode *
texture_handle (PfxMachine *m, const char *identifier)
{
  const char *sampler = pfx_resolve_sampler (m->loaded, identifier);

  if (!pfx_is_sampler (m->loaded, sampler))
    return pfx_number (m, PFX_BASE_INT, 0);
  sampler = lasting_name (m->loaded, sampler);
  g_array_append_val (m->samplers, sampler);
  return pfx_number (m, PFX_BASE_INT, m->samplers->len);
}

static void
describe_texture (
    PfxMachine *m, PfxAbout about, const char *texture, double values[4])
{
  const char *sampler = pfx_resolve_sampler (m->loaded, texture);
  double size[2] = { 1, 1 };
  bool is_set = false;

  values[0] = values[1] = 1;
  if (about != PFX_ABOUT_TEXEL_SIZE && about != PFX_ABOUT_IS_SET)
    return;
  /* A size that no texture goes with is that of what a script would blit. */
  if (!pfx_is_sampler (m->loaded, sampler) && about == PFX_ABOUT_TEXEL_SIZE)
    sampler = PFX_MAIN_SAMPLER;
  if (pfx_is_sampler (m->loaded, sampler))
    is_set = m->host->measure (
        m->host, pfx_host_sampler (lasting_name (m->loaded, sampler)), size);
  m->saw_values = true;
  for (guint i = 0; i < 2; i++) {
    values[i] = about == PFX_ABOUT_IS_SET ? is_set : 1 / size[i];
    values[i + 2] = about == PFX_ABOUT_IS_SET ? is_set : size[i];
  }
}

static bool
read_property (PfxMachine *m, const char *identifier, guint n, PfxNode **out)
{
  gint index = pfx_find_property (m->loaded, identifier);

  if (index < 0)
    return false;

  PfxPropertyKind kind = pfx_property_at (m->loaded, index)->kind;
  bool has_four = kind == PFX_PROPERTY_COLOR || kind == PFX_PROPERTY_VECTOR;
  if (kind >= PFX_PROPERTY_TEXTURE)
    return false;
  for (guint i = 0; i < n; i++)
    out[i] = m->host->value (m->host, index, has_four ? i : 0);
  return true;
}

static void
fill (const char *identifier, const PfxDataType *type, guint offset,
    gpointer data)
{
  const Filler *filler = data;
  PfxMachine *m = filler->machine;
  PfxNode **out = filler->out + offset;
  const char *texture;

  if (type->shape == PFX_SHAPE_TEXTURE) {
    *out = texture_handle (m, identifier);
    return;
  }
  if (type->shape == PFX_SHAPE_SAMPLER_STATE) {
    *out = pfx_number (m, PFX_BASE_INT, sampling_of (identifier));
    return;
  }

  if (!read_property (m, identifier, type->size, out)) {
    PfxAbout about = pfx_about_texture (m->job->scratch, identifier, &texture);
    double values[4] = {};

    if (about)
      describe_texture (m, about, texture, values);
    for (guint i = 0; i < type->size; i++)
      out[i] = pfx_float (m->graph, values[i]);
  }
  for (guint i = 0; i < type->size; i++)
    out[i] = pfx_change_base (m, out[i], PFX_BASE_FLOAT, type->base);
}

void
pfx_initialise (PfxMachine *m, const PfxVariable *global, PfxNode **out)
{
  Filler filler = { m, out };
  bool is_set_outside = global->storage == PFX_STORAGE_UNIFORM &&
      (!global->initial || pfx_find_property (m->loaded, global->name) >= 0);

  if (global->initial && !is_set_outside) {
    pfx_evaluate (m, global->initial, out);
    return;
  }
  pfx_zero (m, global->type, out);
  if (is_set_outside)
    pfx_visit_parts (m->job, global, fill, &filler);
}
