/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What goes into and comes out of the vertex, fragment and surface functions.
 *
 * The vertex function is for the quad that Unity's Blit draws. It runs at the
 * pixel itself: for an affine result that equals interpolation, and leaves the
 * planner a plain offset. Other results are interpolated from the corners. */

#include "lang/machine.h"

/* One vector of an entry point's inputs or outputs. */
typedef struct {
  const char *name; /* of the parameter or field */
  char semantic[32]; /* in capitals, without SV_ or its index; may be empty */
  guint index;
  const PfxDataType *type;
  PfxNode **scalars;
} Signal;

typedef struct {
  const PfxFunction *function;
  PfxNode **args, **result;
  GArray *inputs, *outputs;
} Stage;

static void
set_semantic (Signal *signal, const char *semantic)
{
  static const char *const synonyms[][2] = { { "VPOS", "POSITION" },
    { "WPOS", "POSITION" }, { "TARGET", "COLOR" }, { "TEX", "TEXCOORD" } };
  guint n = 0;

  if (g_ascii_strncasecmp (semantic, "SV_", 3) == 0)
    semantic += 3;
  for (; *semantic && !g_ascii_isdigit (*semantic); semantic++)
    if (n + 1 < sizeof signal->semantic)
      signal->semantic[n++] = g_ascii_toupper (*semantic);
  signal->semantic[n] = '\0';
  signal->index = (guint) g_ascii_strtoull (semantic, nullptr, 10);
  for (guint i = 0; i < G_N_ELEMENTS (synonyms); i++)
    if (g_str_equal (signal->semantic, synonyms[i][0]))
      g_strlcpy (signal->semantic, synonyms[i][1], sizeof signal->semantic);
}

/* Arrays and matrices take one index for each vector. Gives the next. */
static guint
list_signals (PfxMachine *m, GArray *list, Signal whole, const char *semantic)
{
  const PfxDataType *type = whole.type;
  const PfxDataType *element =
      type->shape > PFX_SHAPE_VECTOR ? pfx_element_type (type) : nullptr;
  Signal part = whole;

  pfx_spend (m->job, m->at, 8);
  if (semantic)
    set_semantic (&part, semantic);
  for (guint i = 0; element && i < type->size; i += element->size) {
    part.type = element;
    part.scalars = whole.scalars + i;
    part.index = list_signals (m, list, part, nullptr);
  }
  for (guint i = 0; type->shape == PFX_SHAPE_STRUCT && i < type->length; i++) {
    const PfxField *field = &type->fields[i];
    part.name = field->name;
    part.type = field->type;
    part.scalars = whole.scalars + field->offset;
    if (!*whole.semantic && !semantic)
      set_semantic (&part, "");
    if (field->type->size)
      part.index = list_signals (m, list, part, field->semantic);
  }
  if (type->shape > PFX_SHAPE_VECTOR)
    return part.index;
  g_array_append_val (list, part);
  return part.index + 1;
}

static Stage
prepare (PfxMachine *m, PfxEntry entry)
{
  const PfxFunction *function = m->program->entries[entry];
  Stage stage = { function, pfx_push (m, function->n_signature_slots),
    pfx_push (m, function->type->size),
    pfx_arena_array (m->job->scratch, sizeof (Signal)),
    pfx_arena_array (m->job->scratch, sizeof (Signal)) };
  Signal signal = {
    .name = function->name, .type = function->type, .scalars = stage.result
  };

  list_signals (m, stage.outputs, signal, function->semantic);
  signal.scalars = stage.args;
  for (guint i = 0; i < function->n_parameters; i++) {
    const PfxVariable *parameter = &function->parameters[i];

    signal.name = parameter->name;
    signal.type = parameter->type;
    pfx_zero (m, signal.type, signal.scalars);
    list_signals (m, stage.inputs, signal, parameter->semantic);
    if (parameter->is_out)
      list_signals (m, stage.outputs, signal, parameter->semantic);
    /* Cg lets a uniform be a parameter. */
    if (!parameter->is_out && !parameter->semantic &&
        signal.type->shape != PFX_SHAPE_STRUCT) {
      PfxVariable uniform = *parameter;
      uniform.storage = PFX_STORAGE_UNIFORM;
      pfx_initialise (m, &uniform, signal.scalars);
    }
    signal.scalars += signal.type->size;
  }
  return stage;
}

static void
run (PfxMachine *m, const Stage *stage)
{
  pfx_invoke (m, stage->function, stage->args, stage->result);
}

static Signal *
signal_at (const GArray *list, guint index)
{
  return &g_array_index (list, Signal, index);
}

static bool
means (const Signal *signal, const char *semantic)
{
  return g_str_equal (signal->semantic, semantic);
}

static void
feed (PfxMachine *m, const Signal *signal, PfxNode *const floats[4])
{
  for (guint i = 0; i < signal->type->size; i++)
    signal->scalars[i] =
        pfx_change_base (m, floats[i], PFX_BASE_FLOAT, signal->type->base);
}

/* (x, y, z, 1) */
static void
feed_point (
    PfxMachine *m, const Signal *signal, PfxNode *x, PfxNode *y, double z)
{
  feed (m, signal,
      (PfxNode *[]){ x, y, pfx_float (m->graph, z), pfx_float (m->graph, 1) });
}

/* Missing components are as in (0, 0, 0, 1), but a scalar is a gray. */
static void
read_signal (PfxMachine *m, const Signal *signal, PfxNode *floats[4])
{
  for (guint i = 0; i < 4; i++) {
    guint from = signal->type->size == 1 && i < 3 ? 0 : i;
    floats[i] = from < signal->type->size
        ? pfx_change_base (
              m, signal->scalars[from], signal->type->base, PFX_BASE_FLOAT)
        : pfx_float (m->graph, i == 3);
  }
}

static const Signal *
find_semantic (const GArray *list, const char *semantic)
{
  for (guint i = 0; i < list->len; i++)
    if (means (signal_at (list, i), semantic) &&
        signal_at (list, i)->index == 0)
      return signal_at (list, i);
  return nullptr;
}

static const Signal *
find_name (const GArray *list, const char *name)
{
  for (guint i = 0; i < list->len; i++)
    if (g_str_equal (signal_at (list, i)->name, name))
      return signal_at (list, i);
  return nullptr;
}

/* Cg needs no semantics on the fields that Unity knows by name. */
static void
feed_vertex (PfxMachine *m, const Signal *signal, PfxNode *const position[2])
{
  PfxNode *zero = pfx_float (m->graph, 0), *one = pfx_float (m->graph, 1);
  bool is_plain = means (signal, "");

  if (means (signal, "POSITION") ||
      (is_plain && g_str_equal (signal->name, "vertex")))
    feed_point (m, signal, position[0], position[1], 0);
  else if (means (signal, "TEXCOORD") ||
      (is_plain && g_str_has_prefix (signal->name, "texcoord")))
    feed_point (m, signal, m->uv[0], m->uv[1], 0);
  else if (means (signal, "COLOR") ||
      (is_plain && g_str_equal (signal->name, "color")))
    feed_point (m, signal, one, one, 1);
  else if (means (signal, "NORMAL"))
    feed_point (m, signal, zero, zero, -1);
  else if (means (signal, "TANGENT"))
    feed_point (m, signal, one, zero, 0);
}

static Stage
run_vertex_at (PfxMachine *m, PfxNode *u, PfxNode *v, bool in_clip_space)
{
  Stage stage = prepare (m, PFX_ENTRY_VERTEX);
  PfxNode *position[2] = { u, v };

  pfx_copy (m->uv, position, 2);
  for (guint i = 0; in_clip_space && i < 2; i++)
    position[i] = pfx_affine (m->graph, position[i], 2, -1);

  for (guint i = 0; i < stage.inputs->len; i++)
    feed_vertex (m, signal_at (stage.inputs, i), position);
  run (m, &stage);
  pfx_machine_reset (m);
  return stage;
}

static bool
is_given (const PfxNode *node, gpointer data)
{
  const PfxPassHost *host = data;

  return pfx_is_uniform (node) || node == host->u || node == host->v;
}

static bool
is_affine (PfxMachine *m, PfxNode *value)
{
  GPtrArray *nodes = pfx_graph_order (&value, 1, is_given, m->host);
  bool holds = true;
  guint n = nodes->len;

  for (guint i = 0; i < n; i++) {
    const PfxNode *node = nodes->pdata[i];

    holds &= is_given (node, m->host) || node->op == PFX_OP_ADD ||
        node->op == PFX_OP_SUB ||
        (node->op == PFX_OP_MUL && pfx_is_uniform (node->args[1]));
  }
  g_ptr_array_unref (nodes);
  pfx_spend (m->job, m->at, 4 * (gsize) n);
  return holds;
}

static PfxNode *
interpolate (PfxMachine *m, const Stage corners[4], guint output, guint scalar)
{
  PfxNode *at[4], *rows[2];

  for (guint i = 0; i < 4; i++)
    at[i] = signal_at (corners[i].outputs, output)->scalars[scalar];
  if (at[0]->type != PFX_FLOAT)
    return at[0];
  for (guint i = 0; i < 2; i++)
    rows[i] = pfx_op (m->graph, LERP, at[2 * i], at[2 * i + 1], m->host->u);
  return pfx_op (m->graph, LERP, rows[0], rows[1], m->host->v);
}

static const GArray *
run_vertex (PfxMachine *m)
{
  PfxNode *u = m->host->u, *v = m->host->v;
  Stage stage = run_vertex_at (m, u, v, false), corners[4] = {};
  const Signal *drawn = find_semantic (stage.outputs, "POSITION");
  /* One that passes its position on expects a mesh in clip space. */
  bool in_clip_space = drawn && drawn->scalars[0] == u &&
      !m->program->entries[PFX_ENTRY_SURFACE];

  if (in_clip_space)
    stage = run_vertex_at (m, u, v, true);
  for (guint i = 0; i < stage.outputs->len; i++) {
    const Signal *output = signal_at (stage.outputs, i);

    for (guint k = 0; k < output->type->size; k++) {
      if (is_affine (m, output->scalars[k]))
        continue;
      for (guint c = 0; !corners[3].function; c++)
        corners[c] = run_vertex_at (m, pfx_float (m->graph, c & 1),
            pfx_float (m->graph, c >> 1), in_clip_space);
      output->scalars[k] = interpolate (m, corners, i, k);
    }
  }
  m->uv[0] = u;
  m->uv[1] = v;
  return stage.outputs;
}

static bool
connects (const Signal *output, const Signal *input, bool by_name)
{
  if (by_name && !g_str_equal (output->name, input->name))
    return false;
  return output->index == input->index && means (output, input->semantic) &&
      (by_name || !means (input, ""));
}

/* Names settle it where semantics are absent, or are used twice. */
static bool
feed_from (PfxMachine *m, const Signal *input, const GArray *outputs)
{
  PfxNode *floats[4];

  pfx_spend (m->job, m->at, 2 * (gsize) outputs->len);
  for (gint by_name = true; by_name >= false; by_name--) {
    for (guint i = 0; i < outputs->len; i++) {
      const Signal *output = signal_at (outputs, i);

      if (!connects (output, input, by_name))
        continue;
      read_signal (m, output, floats);
      if (output->type == input->type)
        pfx_copy (input->scalars, output->scalars, input->type->size);
      else
        feed (m, input, floats);
      return true;
    }
  }
  return false;
}

static void
shade_fragment (PfxMachine *m, const GArray *varyings, PfxNode *rgba[4])
{
  PfxNode *uv[2] = { m->host->u, m->host->v }, *one = pfx_float (m->graph, 1);
  Stage stage = prepare (m, PFX_ENTRY_FRAGMENT);

  for (guint i = 0; i < stage.inputs->len; i++) {
    const Signal *input = signal_at (stage.inputs, i);

    if (means (input, "POSITION"))
      feed_point (m, input, pfx_op (m->graph, MUL, uv[0], m->size[0]),
          pfx_op (m->graph, MUL, uv[1], m->size[1]), 0);
    else if (means (input, "VFACE") || means (input, "ISFRONTFACE"))
      feed_point (m, input, one, one, 1);
    else if (varyings)
      feed_from (m, input, varyings);
    else
      feed_vertex (m, input, uv);
  }
  run (m, &stage);

  const Signal *colour = find_semantic (stage.outputs, "COLOR");
  if (!colour && stage.outputs->len && means (signal_at (stage.outputs, 0), ""))
    colour = signal_at (stage.outputs, 0);
  if (!colour)
    pfx_fail (m->job, stage.function->at, "'%s' has no SV_Target or COLOR",
        stage.function->name);
  read_signal (m, colour, rgba);
}

static void
feed_surface (PfxMachine *m, const Signal *input, const GArray *varyings)
{
  static const char *const places[] = { "screenPos", "worldPos", nullptr };
  static const char *const facing[] = { "viewDir", "worldNormal", "worldRefl",
    "Normal", nullptr };
  PfxNode *zero = pfx_float (m->graph, 0), *one = pfx_float (m->graph, 1);

  if (g_pattern_match_simple ("uv*_*", input->name) ||
      pfx_find_word (places, input->name) >= 0)
    feed_point (m, input, m->host->u, m->host->v, 0);
  else if (pfx_find_word (facing, input->name) >= 0)
    feed_point (m, input, zero, zero, 1);
  else if (means (input, "COLOR") || g_str_equal (input->name, "Alpha"))
    feed_point (m, input, one, one, 1);
  else if (varyings)
    feed_from (m, input, varyings);
}

/* void finalcolor (Input, SurfaceOutput, inout fixed4 color) */
static void
finish_surface (PfxMachine *m, const Stage *surface, PfxNode *rgba[4])
{
  Stage stage = prepare (m, PFX_ENTRY_FINAL_COLOR);

  if (stage.outputs->len == 0)
    pfx_fail (m->job, stage.function->at, "'%s' has no inout colour",
        stage.function->name);
  for (guint i = 0; i < stage.inputs->len; i++)
    feed_from (m, signal_at (stage.inputs, i), surface->inputs);

  const Signal *colour = signal_at (stage.outputs, stage.outputs->len - 1);
  feed (m, colour, rgba);
  run (m, &stage);
  read_signal (m, colour, rgba);
}

static void
shade_surface (PfxMachine *m, const GArray *varyings, PfxNode *rgba[4])
{
  static const char *const parts[] = { "Albedo", "Emission", "Alpha" };
  Stage stage = prepare (m, PFX_ENTRY_SURFACE);
  PfxNode *values[G_N_ELEMENTS (parts)][4];

  for (guint i = 0; i < stage.inputs->len; i++)
    feed_surface (m, signal_at (stage.inputs, i), varyings);
  run (m, &stage);
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++) {
    const Signal *part = find_name (stage.outputs, parts[i]);
    if (!part)
      pfx_fail (m->job, stage.function->at, "the output of '%s' has no %s",
          stage.function->name, parts[i]);
    read_signal (m, part, values[i]);
  }
  for (guint i = 0; i < 3; i++)
    rgba[i] = pfx_op (m->graph, ADD, values[0][i], values[1][i]);
  rgba[3] = values[2][0];
  if (m->program->entries[PFX_ENTRY_FINAL_COLOR])
    finish_surface (m, &stage, rgba);
}

void
pfx_shade (PfxMachine *m, PfxNode *rgba[4])
{
  const GArray *varyings =
      m->program->entries[PFX_ENTRY_VERTEX] ? run_vertex (m) : nullptr;

  if (m->program->entries[PFX_ENTRY_SURFACE])
    shade_surface (m, varyings, rgba);
  else
    shade_fragment (m, varyings, rgba);
}
