/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An effect's list of properties, and the names in it. */

#include "lang/loaded.h"

#include "lang/lower.h"

#include <float.h>
#include <math.h>

constexpr gint MAX_NAME_LENGTH = 100;

static bool
starts_word (const char *c)
{
  if (!g_ascii_isupper (*c))
    return false;
  /* UVScale is two words. So is Wave1Speed, but not Noise2D. */
  return g_ascii_islower (c[-1]) || g_ascii_islower (c[1]);
}

char *
pfx_nick_of (PfxArena *arena, const char *identifier)
{
  GString *nick = g_string_new (nullptr);

  for (const char *c = identifier; *c && nick->len < MAX_NAME_LENGTH; c++) {
    if (!g_ascii_isalnum (*c))
      continue;
    if (nick->len && (!g_ascii_isalnum (c[-1]) || starts_word (c)))
      g_string_append_c (nick, '-');
    g_string_append_c (nick, g_ascii_tolower (*c));
  }
  return pfx_arena_take (arena, g_string_free (nick, false));
}

gint
pfx_find_property (const PfxLoaded *loaded, const char *identifier)
{
  return GPOINTER_TO_INT (g_hash_table_lookup (loaded->indices, identifier)) -
      1;
}

const PfxProperty *
pfx_property_at (const PfxLoaded *loaded, guint index)
{
  return &g_array_index (loaded->properties, PfxProperty, index);
}

/* A vector also takes name-x to name-w. */
static bool
claim_name (PfxJob *job, PfxLoaded *loaded, char *name, bool is_vector)
{
  char *names[5] = { name };
  guint n = is_vector ? 5 : 1;

  for (guint i = 1; i < n; i++)
    names[i] = pfx_arena_printf (job->keep, "%s-%c", name, " xyzw"[i]);
  for (guint i = 0; i < n; i++)
    if (g_hash_table_contains (loaded->names, names[i]))
      return false;
  for (guint i = 0; i < n; i++)
    g_hash_table_add (loaded->names, names[i]);
  return true;
}

static char *
unique_name (
    PfxJob *job, PfxLoaded *loaded, PfxLocation at, const PfxProperty *property)
{
  char *stem = pfx_nick_of (job->keep,
      g_str_equal (property->identifier, PFX_DEPTH_SAMPLER)
          ? "DepthTexture"
          : property->identifier);

  if (!g_ascii_isalpha (*stem))
    stem = pfx_arena_printf (job->keep, "value%s%s", *stem ? "-" : "", stem);

  char *name = stem;
  for (guint n = 2;
      !claim_name (job, loaded, name, property->kind == PFX_PROPERTY_VECTOR);
      n++) {
    pfx_spend (job, at, 100);
    name = pfx_arena_printf (job->keep, "%s-%u", stem, n);
  }
  return name;
}

static bool
has_choice (const PfxProperty *property, double value)
{
  for (guint i = 0; i < property->n_choices; i++)
    if (property->choices[i].value == value)
      return true;
  return false;
}

/* GObject wants the default within the range. */
static void
settle_range (PfxProperty *property)
{
  double *initial = property->initial;

  for (guint i = 0; i < 4; i++)
    initial[i] = isnan (initial[i]) ? 0 : CLAMP (initial[i], -FLT_MAX, FLT_MAX);
  if (property->kind == PFX_PROPERTY_BOOL) {
    *initial = *initial != 0;
    property->min = 0;
    property->max = 1;
  } else if (property->kind == PFX_PROPERTY_ENUM) {
    if (!has_choice (property, *initial))
      *initial = property->choices[0].value;
  } else if (property->kind == PFX_PROPERTY_INT) {
    *initial = trunc (CLAMP (*initial, G_MININT, G_MAXINT));
    property->min = ceil (CLAMP (property->min, G_MININT, G_MAXINT));
    property->max = floor (CLAMP (property->max, G_MININT, G_MAXINT));
  }
  property->min = MIN (property->min, *initial);
  property->max = MAX (property->max, *initial);
}

guint
pfx_add_property (
    PfxJob *job, PfxLoaded *loaded, PfxLocation at, PfxProperty property)
{
  guint index = loaded->properties->len;

  if (index == PFX_MAX_PROPERTIES)
    pfx_fail (job, at, "more than %d properties", PFX_MAX_PROPERTIES);
  property.name = unique_name (job, loaded, at, &property);
  if (!property.label || !*property.label)
    property.label =
        pfx_arena_take (job->keep, g_utf8_make_valid (property.identifier, -1));
  property.layout_property = -1;
  property.is_data |= g_str_equal (property.identifier, PFX_DEPTH_SAMPLER);
  settle_range (&property);
  g_array_append_val (loaded->properties, property);
  g_hash_table_insert (
      loaded->indices, property.identifier, GUINT_TO_POINTER (index + 1));
  return index;
}

static bool
is_drawn (const PfxLoaded *loaded, const char *sampler)
{
  for (guint i = 0; i < loaded->effect.n_passes; i++)
    if (g_strcmp0 (loaded->effect.passes[i].target, sampler) == 0)
      return true;
  return g_str_equal (sampler, PFX_MAIN_SAMPLER);
}

const char *
pfx_resolve_sampler (const PfxLoaded *loaded, const char *name)
{
  const char *alias = g_hash_table_lookup (loaded->aliases, name);

  return alias && !is_drawn (loaded, name) ? alias : name;
}

const char *
pfx_host_sampler (const char *resolved)
{
  return g_str_equal (resolved, PFX_DEPTH_NORMALS_SAMPLER) ? PFX_DEPTH_SAMPLER
                                                           : resolved;
}

static bool
has_kind (const PfxLoaded *loaded, const char *identifier, PfxPropertyKind kind)
{
  gint index = pfx_find_property (loaded, identifier);

  return index >= 0 && pfx_property_at (loaded, index)->kind == kind;
}

bool
pfx_is_volume (const PfxLoaded *loaded, const char *resolved)
{
  return has_kind (loaded, resolved, PFX_PROPERTY_LUT);
}

bool
pfx_is_sampler (const PfxLoaded *loaded, const char *resolved)
{
  const char *name = pfx_host_sampler (resolved);

  return is_drawn (loaded, name) || pfx_is_volume (loaded, name) ||
      has_kind (loaded, name, PFX_PROPERTY_TEXTURE);
}

PfxAbout
pfx_about_texture (
    PfxArena *arena, const char *identifier, const char **texture)
{
  static const char *const suffixes[] = { nullptr, "_TexelSize", "_IsSet",
    "_ST", "_HDR" };

  for (guint about = 1; about < G_N_ELEMENTS (suffixes); about++) {
    if (g_str_has_suffix (identifier, suffixes[about])) {
      *texture = pfx_arena_text (
          arena, identifier, strlen (identifier) - strlen (suffixes[about]));
      return about;
    }
  }
  return PFX_ABOUT_NOTHING;
}

static void
link_layout (PfxJob *job, PfxLoaded *loaded, const PfxDeclared *declared)
{
  gint lut = pfx_find_property (loaded, declared->property.identifier);

  if (lut < 0 || !has_kind (loaded, declared->layout->text, PFX_PROPERTY_ENUM))
    pfx_fail (job, declared->layout->at, "'%s' is not an [Enum] property",
        declared->layout->text);
  g_array_index (loaded->properties, PfxProperty, lut).layout_property =
      pfx_find_property (loaded, declared->layout->text);
}

void
pfx_add_declared (PfxJob *job, PfxLoaded *loaded, const GArray *declared)
{
  const PfxDeclared *list = (const PfxDeclared *) declared->data;

  for (guint i = 0; i < declared->len; i++) {
    PfxProperty property = list[i].property;
    const char *sampler = pfx_resolve_sampler (loaded, property.identifier);

    if (property.kind == PFX_PROPERTY_TEXTURE)
      property.identifier = (char *) pfx_host_sampler (sampler);
    if (!is_drawn (loaded, property.identifier) &&
        pfx_find_property (loaded, property.identifier) < 0)
      pfx_add_property (job, loaded, list[i].at, property);
  }
  for (guint i = 0; i < declared->len; i++)
    if (list[i].layout)
      link_layout (job, loaded, &list[i]);
}

typedef struct {
  PfxJob *job;
  PfxPartVisit visit;
  gpointer data;
  guint n_left;
} Walk;

static void
walk (Walk *w, const char *identifier, const PfxDataType *type, guint offset)
{
  const PfxDataType *element =
      type->shape > PFX_SHAPE_VECTOR ? pfx_element_type (type) : nullptr;

  if (element) {
    for (guint i = 0; i < type->size / element->size && w->n_left; i++)
      walk (w, pfx_arena_printf (w->job->scratch, "%.200s[%u]", identifier, i),
          element, offset + i * element->size);
  } else if (type->shape == PFX_SHAPE_STRUCT) {
    for (guint i = 0; i < type->length && w->n_left; i++)
      if (type->fields[i].type->size)
        walk (w,
            pfx_arena_printf (w->job->scratch, "%.200s.%.200s", identifier,
                type->fields[i].name),
            type->fields[i].type, offset + type->fields[i].offset);
  } else {
    w->n_left--;
    w->visit (identifier, type, offset, w->data);
  }
}

void
pfx_visit_parts (
    PfxJob *job, const PfxVariable *uniform, PfxPartVisit visit, gpointer data)
{
  Walk w = { job, visit, data, PFX_MAX_UNIFORM_PARTS };

  walk (&w, uniform->name, uniform->type, 0);
  pfx_spend (job, uniform->at, 32 * (gsize) (PFX_MAX_UNIFORM_PARTS - w.n_left));
}

typedef struct {
  PfxJob *job;
  PfxLoaded *loaded;
  const PfxVariable *uniform;
} Collector;

static PfxPropertyKind
kind_for (const PfxDataType *type)
{
  if (type->shape == PFX_SHAPE_TEXTURE)
    return type == &pfx_volume_type ? PFX_PROPERTY_LUT : PFX_PROPERTY_TEXTURE;
  if (type->size > 1)
    return PFX_PROPERTY_VECTOR;
  if (type->base == PFX_BASE_FLOAT)
    return PFX_PROPERTY_FLOAT;
  return type->base == PFX_BASE_BOOL ? PFX_PROPERTY_BOOL : PFX_PROPERTY_INT;
}

static void
collect (const char *identifier, const PfxDataType *type, guint offset,
    gpointer data)
{
  const Collector *c = data;
  const PfxExpr *initial = c->uniform->initial;
  bool is_texture = type->shape == PFX_SHAPE_TEXTURE;
  PfxProperty property = {
    .kind = kind_for (type), .min = -FLT_MAX, .max = FLT_MAX
  };
  const char *texture;

  if (is_texture)
    identifier = pfx_host_sampler (pfx_resolve_sampler (c->loaded, identifier));
  else if (pfx_about_texture (c->job->scratch, identifier, &texture))
    return;
  if (type == &pfx_sampler_state_type || is_drawn (c->loaded, identifier))
    return;

  gint known = pfx_find_property (c->loaded, identifier);
  if (known >= 0) {
    if (is_texture !=
        (pfx_property_at (c->loaded, known)->kind >= PFX_PROPERTY_TEXTURE))
      pfx_fail (c->job, c->uniform->at,
          "'%s' is declared elsewhere as another kind of property", identifier);
    return;
  }

  for (guint i = 0; initial && i < type->size; i++)
    property.initial[i] = pfx_constant_value (c->job, initial, offset + i);
  /* Without a depth texture, everything is far away. */
  for (guint i = 0; i < 4 && g_str_equal (identifier, PFX_DEPTH_SAMPLER); i++)
    property.initial[i] = 1;
  property.identifier =
      pfx_arena_text (c->job->keep, identifier, strlen (identifier));
  pfx_add_property (c->job, c->loaded, c->uniform->at, property);
}

void
pfx_add_uniforms (PfxJob *job, PfxLoaded *loaded, const PfxProgram *program)
{
  for (const PfxVariable *v = program->globals; v; v = v->next) {
    Collector collector = { job, loaded, v };
    if (v->storage == PFX_STORAGE_UNIFORM && !v->is_built_in)
      pfx_visit_parts (job, v, collect, &collector);
  }
}
