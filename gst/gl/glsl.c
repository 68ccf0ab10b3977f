/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/glsl.h"

#include "graph/print.h"

#include <math.h>

static const char *const type_names[] = { "float", "int", "bool" };

/* GLSL leaves these functions undefined at the edges of their domains, and sin
 * and cos beyond pi. Each becomes what it is on the CPU. */
static const char prelude[] =
    "#define NAN uintBitsToFloat (0x7fc00000u)\n"
    "#define INFINITY uintBitsToFloat (0x7f800000u)\n"
    "float at_edge (float x, float value) {\n"
    "  return x > " G_STRINGIFY (
        PFX_ALMOST_ZERO) " ? value : NAN;\n"
                         "}\n"
                         "float any_sqrt (float x) { return x > 0.0 ? sqrt (x) "
                         ": at_edge (x, 0.0); }\n"
                         "float any_log2 (float x) {\n"
                         "  return x > 0.0 ? log2 (x) : at_edge (x, "
                         "-INFINITY);\n"
                         "}\n"
                         "float any_pow (float x, float y) {\n"
                         "  return exp2 (y * (x > 0.0 ? log2 (x) : at_edge (x, "
                         "-1e30)));\n"
                         "}\n"
                         "float any_atan (float y, float x) {\n"
                         "  return atan (y, x == 0.0 && y == 0.0 ? 1.0 : x);\n"
                         "}\n"
                         "float reduce (float x) {\n"
                         "  float turns = floor (x * 0.159154943 + 0.5);\n"
                         "  return (x - turns * 6.28125) - turns * "
                         "1.93530718e-3;\n"
                         "}\n"
                         "float any_sin (float x) { return sin (reduce (x)); "
                         "}\n"
                         "float any_cos (float x) { return cos (reduce (x)); "
                         "}\n"
                         "#define sqrt any_sqrt\n"
                         "#define log2 any_log2\n"
                         "#define pow any_pow\n"
                         "#define atan any_atan\n"
                         "#define sin any_sin\n"
                         "#define cos any_cos\n"
                         "ivec2 clamped (vec2 p, vec2 size) {\n"
                         "  return ivec2 (clamp (p, vec2 (0.0), size - 1.0));\n"
                         "}\n"
                         "ivec2 repeated (vec2 p, vec2 size) {\n"
                         "  return clamped (p - size * floor ((p + 0.5) / "
                         "size), size);\n"
                         "}\n";

typedef struct {
  PfxGlslWriter writer;
  GString *body;
  GHashTable *uniforms; /* the set of glsl->uniforms */
  GHashTable *outside; /* the nodes that main () has before its branches */
} Shader;

static void
append_constant (GString *text, PfxType type, double value)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (type == PFX_BOOL)
    g_string_append (text, value != 0 ? "true" : "false");
  else if (type == PFX_INT)
    g_string_append_printf (
        text, value < 0 ? "int (%uu)" : "%u", (guint32) (gint32) value);
  else if (isnan (value))
    g_string_append (text, "NAN");
  else if (isinf ((float) value))
    g_string_append (text, value < 0 ? "-INFINITY" : "INFINITY");
  else
    g_string_append (
        text, g_ascii_formatd (number, sizeof number, "%#.9g", (float) value));
}

void
pfx_glsl_append_name (GString *text, const PfxNode *node, gpointer unused)
{
  if (node->op == PFX_OP_CONST)
    append_constant (text, node->type, node->range.lo);
  else
    g_string_append_printf (
        text, "%c%u", pfx_is_uniform (node) ? 'u' : 'n', node->id);
}

static bool
is_at_hand (const PfxNode *node, gpointer data)
{
  const Shader *shader = data;

  return pfx_is_uniform (node) || node->op == PFX_OP_CHANNEL ||
      g_hash_table_contains (shader->outside, node);
}

/* `texels` maps the text of each call to the id of the first node that made it.
 */
static void
append_read (Shader *shader, const PfxNode *node, GHashTable *texels)
{
  g_autoptr (GString) call = g_string_new (nullptr);
  const PfxNode *first;

  pfx_glsl_append_read (&shader->writer, call, node);
  first = g_hash_table_lookup (texels, call->str);
  if (!first) {
    first = node;
    g_hash_table_insert (texels, g_strdup (call->str), (gpointer) node);
    g_string_append_printf (
        shader->body, "  vec4 t%u = %s;\n", node->id, call->str);
  }
  g_string_append_printf (shader->body, "  float n%u = t%u.%c;\n", node->id,
      first->id, "xyzw"[node->args[0]->index % 4]);
}

static void
append_operation (GString *body, const PfxNode *node)
{
  g_string_append_printf (
      body, "  %s n%u = ", type_names[node->type], node->id);
  if (node->op == PFX_OP_X || node->op == PFX_OP_Y)
    g_string_append (body, node->op == PFX_OP_X ? "at.x" : "at.y");
  else
    pfx_print_operation (body, node, pfx_glsl_append_name, nullptr);
  g_string_append (body, ";\n");
}

/* Returns the nodes that the roots needed. */
static GPtrArray *
append_nodes (Shader *shader, PfxNode *const *roots, guint n_roots)
{
  GPtrArray *order = pfx_graph_order (roots, n_roots, is_at_hand, shader);
  g_autoptr (GHashTable) texels =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, nullptr);
  PfxGlsl *glsl = shader->writer.glsl;

  for (guint i = 0; i < order->len; i++) {
    PfxNode *node = order->pdata[i];

    if (pfx_is_uniform (node) && node->op != PFX_OP_CONST &&
        g_hash_table_add (shader->uniforms, node))
      g_ptr_array_add (glsl->uniforms, node);
    if (is_at_hand (node, shader))
      continue;
    if (pfx_op_reads_image (node->op))
      append_read (shader, node, texels);
    else
      append_operation (shader->body, node);
    glsl->n_operations++;
  }
  return order;
}

static void
append_block (Shader *shader, const PfxBlock *block)
{
  g_ptr_array_unref (
      append_nodes (shader, PFX_BLOCK_NODES (block), PFX_BLOCK_SIZE));
  for (guint c = 0; c < 4; c++) {
    if (!block->samples[c][0][0])
      continue;
    g_string_append_printf (shader->body, "  codes.%c = ", "xyzw"[c]);
    pfx_glsl_append_name (shader->body, block->samples[c][0][0], nullptr);
    g_string_append (shader->body, ";\n");
  }
}

static void
append_gated (Shader *shader, const PfxStage *stage)
{
  g_autoptr (GPtrArray) before = append_nodes (shader, &stage->gate, 1);

  for (guint i = 0; i < before->len; i++)
    g_hash_table_add (shader->outside, before->pdata[i]);
  g_string_append (shader->body, "  if (");
  pfx_glsl_append_name (shader->body, stage->gate, nullptr);
  g_string_append (shader->body, ") {\n");
  append_block (shader, &stage->block);
  g_string_append (shader->body, "  } else {\n");
  append_block (shader, &stage->shortcut);
  g_string_append (shader->body, "  }\n");
}

/* Appends the texel that holds `codes`. */
static void
append_texel (GString *text, const PfxPlanImage *image, const PfxGlPlane *plane)
{
  const PfxChannel *channels = image->layout.channels;
  guint depth = channels[0].depth, first = 0;

  while (!channels[first].size)
    first++;
  if (plane->normalized)
    g_string_append_printf (text, "codes / vec4 (vec3 (%u), %u)",
        (1u << depth) - 1, (1u << channels[PFX_ALPHA].depth) - 1);
  else
    g_string_append_printf (text, "%s.%s",
        channels[first].size == sizeof (float) ? "floatBitsToUint (codes)"
                                               : "uvec4 (codes + 0.5)",
        plane->n_components == 1
            ? (const char *[]){ "xxxx", "yyyy", "zzzz", "wwww" }[first]
            : "xyzw");
}

/* `field` is the part of the destination that the stage fills. */
static void
append_compute_main (GString *text, const PfxGlDevice *device,
    const PfxPlanImage *image, const PfxGlPlane *plane, PfxField field)
{
  g_string_append_printf (text,
      "layout (local_size_x = %d, local_size_y = %d) in;\n"
      "layout (binding = 0, %s) writeonly uniform highp %simage2D result;\n"
      "void main () {\n"
      "  ivec2 p = ivec2 (gl_GlobalInvocationID.xy);\n"
      "  if (p.x >= %d || p.y >= %d) return;\n"
      "  vec4 codes = shade (vec2 (p));\n",
      device->group_size[0], device->group_size[1], plane->qualifier,
      plane->normalized ? "" : "u", plane->width, plane->height);
  if (field != PFX_WHOLE_FRAME)
    g_string_append_printf (text, "  p.y = 2 * p.y + %d;\n", field);
  g_string_append (text, "  imageStore (result, p, ");
  append_texel (text, image, plane);
  g_string_append (text, ");\n}\n");
}

static void
append_fragment_main (GString *text, const PfxPlanImage *image,
    const PfxGlPlane *plane, PfxField field)
{
  g_string_append_printf (text,
      "layout (location = 0) out %svec4 result;\n"
      "void main () {\n"
      "  vec2 at = floor (gl_FragCoord.xy);\n",
      plane->normalized ? "" : "u");
  if (field != PFX_WHOLE_FRAME)
    g_string_append_printf (text,
        "  if ((int (at.y) & 1) != %d) discard;\n"
        "  at.y = floor (at.y * 0.5);\n",
        field);
  g_string_append (text, "  vec4 codes = shade (at);\n  result = ");
  append_texel (text, image, plane);
  g_string_append (text, ";\n}\n");
}

static const char *
version_of (const PfxGlDevice *device)
{
  if (!device->is_es)
    return device->computes ? "#version 430\n" : "#version 330\n";
  return device->computes
      ? "#version 310 es\n#extension GL_NV_image_formats : require\n"
      : "#version 300 es\n";
}

static GString *
assemble (const Shader *shader, const PfxPlanImage *image)
{
  const PfxGlslWriter *writer = &shader->writer;
  const GPtrArray *uniforms = writer->glsl->uniforms;
  PfxGlStorage storage =
      pfx_gl_storage_of (writer->device, image->role, &image->layout);
  PfxField field =
      image->role == PFX_ROLE_OUTPUT ? writer->field : PFX_WHOLE_FRAME;
  GString *text = g_string_new (version_of (writer->device));

  g_string_append (text,
      "precision highp float;\nprecision highp int;\n"
      "layout (std140) uniform Values {\n  ivec2 origin;\n");
  for (guint i = 0; i < uniforms->len; i++) {
    const PfxNode *node = uniforms->pdata[i];

    g_string_append_printf (
        text, "  %s u%u;\n", type_names[node->type], node->id);
  }
  g_string_append_printf (text,
      "};\n%s%svec4 shade (vec2 at) {\n  vec4 codes = vec4 (0.0);\n"
      "%s  return codes;\n}\n",
      prelude, writer->functions->str, shader->body->str);
  if (writer->device->computes)
    append_compute_main (text, writer->device, image, storage.planes, field);
  else
    append_fragment_main (text, image, storage.planes, field);
  return text;
}

PfxGlsl *
pfx_glsl_new (const PfxGlDevice *device, const PfxPlan *plan,
    const PfxStage *stage, PfxField field)
{
  PfxGlsl *glsl = g_new0 (PfxGlsl, 1);
  g_autoptr (GString) functions = g_string_new (nullptr);
  g_autoptr (GString) body = g_string_new (nullptr);
  g_autoptr (GHashTable) defined =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, nullptr);
  g_autoptr (GHashTable) uniforms = g_hash_table_new (nullptr, nullptr);
  g_autoptr (GHashTable) outside = g_hash_table_new (nullptr, nullptr);
  Shader shader = { { device, plan, field, glsl, functions, defined }, body,
    uniforms, outside };

  /* Only subsampled frames have larger blocks. */
  g_assert (stage->block_width == 1 && stage->block_height == 1);
  glsl->uniforms = g_ptr_array_new ();
  glsl->units = g_array_new (false, false, sizeof (PfxGlslUnit));
  if (stage->gate)
    append_gated (&shader, stage);
  else
    append_block (&shader, &stage->block);
  glsl->text = assemble (&shader, pfx_plan_image (plan, stage->image));
  return glsl;
}

void
pfx_glsl_free (PfxGlsl *glsl)
{
  g_string_free (glsl->text, true);
  g_ptr_array_unref (glsl->uniforms);
  g_array_unref (glsl->units);
  g_free (glsl);
}

char *
pfx_glsl_vertex_shader (const PfxGlDevice *device)
{
  return g_strconcat (version_of (device),
      "void main () {\n"
      "  vec2 corner = vec2 (gl_VertexID & 1, gl_VertexID >> 1);\n"
      "  gl_Position = vec4 (4.0 * corner - 1.0, 0.0, 1.0);\n"
      "}\n",
      nullptr);
}
