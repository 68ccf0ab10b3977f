/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "render/plan.h"
#include "graph/print.h"

#include <math.h>

void
pfx_plan_free (PfxPlan *plan)
{
  if (plan->program)
    plan->free_program (plan->program);
  g_clear_pointer (&plan->evaluation, pfx_evaluation_free);
  pfx_graph_free (plan->graph);
  g_array_unref (plan->images);
  g_array_unref (plan->stages);
  g_free (plan);
}

static bool
is_constant (const PfxNode *node, double value)
{
  return node->op == PFX_OP_CONST && node->range.lo == value;
}

static gint
peel_whole (const PfxNode **node, PfxOp op, gint otherwise)
{
  const PfxNode *operand = (*node)->args[1];

  if ((*node)->op != op || operand->op != PFX_OP_CONST ||
      operand->range.lo !=
          floor (CLAMP (operand->range.lo, -PFX_MAX_SIDE, PFX_MAX_SIDE)))
    return otherwise;
  *node = (*node)->args[0];
  return (gint) operand->range.lo;
}

bool
pfx_is_plain_row (const PfxNode *node, gint *stride, gint *offset)
{
  *offset = peel_whole (&node, PFX_OP_ADD, 0);
  *stride = peel_whole (&node, PFX_OP_MUL, 1);
  return node->op == PFX_OP_Y;
}

bool
pfx_stage_reads_own_sample (const PfxPlan *plan, const PfxStage *stage,
    const PfxNode *node, guint image, guint channel, gint row, gint column)
{
  const PfxChannel *own =
      &pfx_plan_image (plan, stage->image)->layout.channels[channel];
  gint stride, offset;

  return node->op == PFX_OP_SCAN &&
      node->args[0]->index == 4 * image + channel &&
      (gint) PFX_SCAN_STRIDE (node) == stage->block_width >> own->x_shift &&
      is_constant (node->args[2], column) &&
      pfx_is_plain_row (node->args[3], &stride, &offset) &&
      stride == stage->block_height >> own->y_shift && offset == row;
}

static void
print_block (GString *text, const PfxBlock *block)
{
  pfx_print_graph (text, PFX_BLOCK_NODES (block), PFX_BLOCK_SIZE);
  g_string_append (text, "    stores");
  for (guint i = 0; i < PFX_BLOCK_SIZE; i++) {
    if (!PFX_BLOCK_NODES (block)[i])
      continue;
    g_string_append_printf (text, i % 4 ? " " : " %u: ", i / 4);
    pfx_print_name (text, PFX_BLOCK_NODES (block)[i], nullptr);
  }
  g_string_append_c (text, '\n');
}

char *
pfx_plan_print (const PfxPlan *plan)
{
  static const char *const roles[] = { "input", "output", "texture", "target",
    "persistent target", "history" };
  static const char *const models[] = { "RGB", "YUV", "gray" };
  GString *text = g_string_new (nullptr);
  guint n_guards;

  pfx_graph_guards (plan->graph, &n_guards);
  g_string_append_printf (text, "plan: %u stages, %u guards%s\n",
      plan->stages->len, n_guards, plan->stages->len ? "" : ", passthrough");
  for (guint i = 0; i < plan->images->len && plan->stages->len > 0; i++) {
    const PfxPlanImage *image = pfx_plan_image (plan, i);

    g_string_append_printf (text, "  image%u: %s %s%s%dx%d %s, bytes", i,
        roles[image->role], image->name ? image->name : "",
        image->name ? " " : "", image->layout.width, image->layout.height,
        models[image->layout.model]);
    for (guint c = 0; c < 4; c++)
      g_string_append_printf (text, " %u", image->layout.channels[c].size);
    g_string_append (text, image->overwrites ? ", may be in place\n" : "\n");
  }
  for (guint i = 0; i < plan->stages->len; i++) {
    const PfxStage *stage = pfx_plan_stage (plan, i);

    g_string_append_printf (text, "  stage %u: image%u in blocks of %dx%d\n", i,
        stage->image, stage->block_width, stage->block_height);
    print_block (text, &stage->block);
    if (stage->gate) {
      g_string_append (text, "  or, where its gate is shut\n");
      print_block (text, &stage->shortcut);
    }
  }
  return g_string_free (text, false);
}
