/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The GLSL that reads images, as render/plan.h defines the reads. Filtering is
 * arithmetic, since a texture unit's weights have only eight bits. */

#include "gl/glsl.h"

/* In these, @ names the channels that lie in one texel. */
static const char fetch_template[] =
    "vec4 NAME (float x, float y) {\n"
    "  return load@ (WRAP (vec2 (x, y), SAMPLES));\n"
    "}\n";

static const char stretch_template[] =
    "vec4 NAME (float x, float y) {\n"
    "  float left = floor (x);\n"
    "  return mix (load@ (WRAP (vec2 (left, y), SAMPLES)),\n"
    "      load@ (WRAP (vec2 (left + 1.0, y), SAMPLES)),\n"
    "      clamp (x - left, 0.0, 1.0));\n"
    "}\n";

static const char sample_template[] =
    "vec4 NAME (float x, float y) {\n"
    "  vec2 corner = floor (vec2 (x, y));\n"
    "  vec2 f = clamp (vec2 (x, y) - corner, 0.0, 1.0);\n"
    "  ivec2 a = WRAP (corner, PIXELS) >> SHIFTS;\n"
    "  ivec2 b = WRAP (corner + 1.0, PIXELS) >> SHIFTS;\n"
    "  return mix (mix (load@ (a), load@ (ivec2 (b.x, a.y)), f.x),\n"
    "      mix (load@ (ivec2 (a.x, b.y)), load@ (b), f.x), f.y);\n"
    "}\n";

/* From a cell's low corner to its high one, along the axes in the order of
 * their fractions. */
static const char lookup_template[] =
    "vec4 NAME (float r, float g, float b) {\n"
    "  int side = int (PIXELS.x);\n"
    "  vec3 at = clamp (vec3 (r, g, b), 0.0, float (side - 1));\n"
    "  ivec3 cell = min (ivec3 (at), side - 2);\n"
    "  vec3 f = at - vec3 (cell);\n"
    "  float more = max (f.r, f.g), less = min (f.r, f.g);\n"
    "  float high = max (more, f.b), low = min (less, f.b);\n"
    "  float middle = max (less, min (more, f.b));\n"
    "  ivec2 first = f.r > f.g ? ivec2 (1, 0) : ivec2 (0, 1);\n"
    "  ivec2 blue = ivec2 (0, side);\n"
    "  ivec2 from = cell.rg + cell.b * blue, to = from + 1 + blue;\n"
    "  return (1.0 - high) * load@ (from) +\n"
    "      (high - middle) * load@ (from + (f.b > more ? blue : first)) +\n"
    "      (middle - low) * load@ (to - (f.b < less ? blue : first.yx)) +\n"
    "      low * load@ (to);\n"
    "}\n";

/* The channels that one texel gives. */
typedef struct {
  guint image, leader;
  const PfxLayout *layout;
  PfxGlStorage storage;
} Group;

static bool
lie_together (const Group *group, guint a, guint b)
{
  return group->layout->channels[a].size && group->layout->channels[b].size &&
      group->storage.channels[a].plane == group->storage.channels[b].plane &&
      group->storage.channels[a].step == group->storage.channels[b].step;
}

static Group
find_group (const PfxGlslWriter *writer, guint index)
{
  const PfxPlanImage *image = pfx_plan_image (writer->plan, index / 4);
  Group group = { index / 4, 0, &image->layout,
    pfx_gl_storage_of (writer->device, image->role, &image->layout) };

  while (group.leader < index % 4 &&
      !lie_together (&group, group.leader, index % 4))
    group.leader++;
  return group;
}

static guint
find_unit (PfxGlslWriter *writer, PfxGlslUnit wanted, bool normalized)
{
  GArray *units = writer->glsl->units;

  for (guint i = 0; i < units->len; i++) {
    const PfxGlslUnit *unit = &g_array_index (units, PfxGlslUnit, i);

    if (unit->image == wanted.image && unit->plane == wanted.plane)
      return i;
  }
  g_string_append_printf (writer->functions,
      "uniform highp %ssampler2D unit%u;\n", normalized ? "" : "u", units->len);
  g_array_append_val (units, wanted);
  return units->len - 1;
}

static void
append_code (GString *text, const PfxChannel *channel, bool normalized,
    const char *component)
{
  guint top = (guint) (((guint64) 1 << channel->depth) - 1);

  if (normalized)
    g_string_append_printf (text, "%s * %u.0", component, top);
  else if (channel->size == sizeof (float))
    g_string_append_printf (text, "uintBitsToFloat (%s)", component);
  else
    g_string_append_printf (
        text, "float (%s >> %u & %uu)", component, channel->shift, top);
}

/* A function from the position of a sample to the codes of the whole group. */
static void
define_load (PfxGlslWriter *writer, const Group *group, const char *name)
{
  guint index = group->storage.channels[group->leader].plane;
  const PfxGlPlane *plane = &group->storage.planes[index];
  bool in_pairs =
      group->storage.channels[group->leader].step < plane->n_components;
  guint unit = find_unit (
      writer, (PfxGlslUnit){ group->image, index }, plane->normalized);
  GString *text = writer->functions;

  g_string_append_printf (text, "vec4 %s (ivec2 p) {\n", name);
  if (in_pairs)
    g_string_append (text, "  bool odd = (p.x & 1) != 0;\n  p.x >>= 1;\n");
  if (plane->fold)
    g_string_append_printf (text,
        "  int i = p.y * %d + p.x;\n  p = ivec2 (i %% %d, i / %d);\n",
        plane->width, plane->fold, plane->fold);
  if (group->image == PFX_INPUT_IMAGE && writer->field != PFX_WHOLE_FRAME)
    g_string_append_printf (text, "  p.y = 2 * p.y + %d;\n", writer->field);
  g_string_append_printf (text, "  %svec4 t = texelFetch (unit%u, p%s, 0);\n",
      plane->normalized ? "" : "u", unit,
      group->image == PFX_INPUT_IMAGE ? " + origin" : "");
  if (in_pairs)
    g_string_append (text, "  t = odd ? t.zwzw : t;\n");

  for (guint c = 0; c < 4; c++) {
    char component[] = { 't', '.', "xyzw"[group->storage.channels[c].first],
      0 };

    g_string_append (text, c == 0 ? "  return vec4 (" : ", ");
    if (lie_together (group, group->leader, c))
      append_code (
          text, &group->layout->channels[c], plane->normalized, component);
    else
      g_string_append (text, "0.0");
  }
  g_string_append (text, ");\n}\n");
}

static void
fill_in_pair (GString *text, const char *word, const char *type, gint x, gint y)
{
  g_autofree char *pair = g_strdup_printf ("%s (%d, %d)", type, x, y);

  g_string_replace (text, word, pair, 0);
}

static void
define_read (PfxGlslWriter *writer, const Group *group, const char *template,
    const char *name, const char *wrap)
{
  const PfxLayout *layout = group->layout;
  const PfxChannel *channel = &layout->channels[group->leader];
  g_autoptr (GString) text = g_string_new (template);
  g_autofree char *load =
      g_strdup_printf ("load%u_%u", group->image, group->leader);

  if (g_hash_table_add (writer->defined, g_strdup (load)))
    define_load (writer, group, load);
  g_string_replace (text, "NAME", name, 0);
  g_string_replace (text, "load@", load, 0);
  g_string_replace (text, "WRAP", wrap, 0);
  fill_in_pair (text, "PIXELS", "vec2", layout->width, layout->height);
  fill_in_pair (text, "SAMPLES", "vec2",
      pfx_channel_width (layout, group->leader),
      pfx_channel_height (layout, group->leader));
  fill_in_pair (text, "SHIFTS", "ivec2", channel->x_shift, channel->y_shift);
  g_string_append (writer->functions, text->str);
}

void
pfx_glsl_append_read (PfxGlslWriter *writer, GString *text, const PfxNode *read)
{
  static const char *const templates[PFX_N_OPS] = {
    [PFX_OP_SCAN] = fetch_template,
    [PFX_OP_FETCH] = fetch_template,
    [PFX_OP_STRETCH] = stretch_template,
    [PFX_OP_SAMPLE] = sample_template,
    [PFX_OP_LOOKUP] = lookup_template,
  };
  Group group = find_group (writer, read->args[0]->index);
  const char *wrap = read->index & PFX_READ_REPEATS ? "repeated" : "clamped";
  g_autofree char *name = g_strdup_printf (
      "%s%u_%u_%s", pfx_ops[read->op].name, group.image, group.leader, wrap);

  if (g_hash_table_add (writer->defined, g_strdup (name)))
    define_read (writer, &group, templates[read->op], name, wrap);

  g_string_append_printf (text, "%s (", name);
  for (guint i = 1; i < pfx_ops[read->op].arity; i++) {
    if (read->op == PFX_OP_SCAN && i == 2)
      g_string_append_printf (text, " * %u.0 + ", PFX_SCAN_STRIDE (read));
    else if (i > 1)
      g_string_append (text, ", ");
    pfx_glsl_append_name (text, read->args[i], nullptr);
  }
  g_string_append_c (text, ')');
}
