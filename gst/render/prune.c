/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Drops the channels and stages that nothing reads, and finds what can be
 * written in place. */

#include "render/builder.h"

static GPtrArray *
stage_order (const PfxStage *stage, guint channels)
{
  PfxNode *roots[2 * PFX_BLOCK_SIZE + 1] = { channels ? stage->gate : nullptr };

  for (guint i = 0; i < PFX_BLOCK_SIZE; i++)
    if (channels >> i / 4 & 1) {
      roots[1 + 2 * i] = PFX_BLOCK_NODES (&stage->block)[i];
      roots[2 + 2 * i] = PFX_BLOCK_NODES (&stage->shortcut)[i];
    }
  return pfx_graph_order (roots, G_N_ELEMENTS (roots), nullptr, nullptr);
}

/* Returns whether a history was newly found to be read, which can make more of
 * an earlier or later stage needed. */
static bool
mark_reads (const PfxPlan *plan, guint *read)
{
  bool again = false;

  for (guint s = plan->stages->len; s-- > 0;) {
    const PfxStage *stage = pfx_plan_stage (plan, s);
    g_autoptr (GPtrArray) order = stage_order (stage, read[stage->image]);

    for (guint i = 0; i < order->len; i++) {
      const PfxNode *node = order->pdata[i];

      if (node->op != PFX_OP_CHANNEL)
        continue;
      const PfxPlanImage *image = pfx_plan_image (plan, node->index / 4);
      bool is_history = image->role == PFX_ROLE_HISTORY;
      guint *channels = &read[is_history ? image->twin : node->index / 4];
      guint bit = 1u << node->index % 4;

      again |= is_history && !(*channels & bit);
      *channels |= bit;
    }
  }
  return again;
}

static bool
is_own_sample (const PfxPlan *plan, const PfxStage *stage, const PfxNode *node,
    guint image)
{
  guint channel = node->args[0]->index % 4;

  for (gint i = 0; i < 4; i++)
    if (stage->block.samples[channel][i / 2][i % 2] &&
        pfx_stage_reads_own_sample (
            plan, stage, node, image, channel, i / 2, i % 2))
      return true;
  return false;
}

/* Whether, from stage `first` on, `source` is read only by each block of that
 * stage, where it stores. */
static bool
can_overwrite (const PfxPlan *plan, guint first, guint source)
{
  for (guint s = first; s < plan->stages->len; s++) {
    const PfxStage *stage = pfx_plan_stage (plan, s);
    g_autoptr (GPtrArray) order = stage_order (stage, 0xf);

    for (guint i = 0; i < order->len; i++) {
      const PfxNode *node = order->pdata[i];

      if (pfx_op_reads_image (node->op) && node->args[0]->index / 4 == source &&
          (s > first || !is_own_sample (plan, stage, node, source)))
        return false;
    }
  }
  return true;
}

static bool
changes_nothing (const PfxPlan *plan, const PfxStage *stage)
{
  for (gint i = 0; i < PFX_BLOCK_SIZE; i++) {
    const PfxNode *node = PFX_BLOCK_NODES (&stage->block)[i];

    if (node &&
        !pfx_stage_reads_own_sample (
            plan, stage, node, PFX_INPUT_IMAGE, i / 4, i / 2 % 2, i % 2))
      return false;
  }
  return true;
}

static void
drop_unread (PfxPlan *plan, PfxStage *stage, guint read)
{
  PfxPlanImage *image = pfx_plan_image (plan, stage->image);

  for (guint i = 0; i < PFX_BLOCK_SIZE; i++) {
    if (read >> i / 4 & 1)
      continue;
    PFX_BLOCK_NODES (&stage->block)[i] = nullptr;
    PFX_BLOCK_NODES (&stage->shortcut)[i] = nullptr;
    image->layout.channels[i / 4].size = 0;
  }
  if (image->twin)
    pfx_plan_image (plan, image->twin)->layout = image->layout;
}

void
pfx_plan_prune (PfxPlan *plan)
{
  g_autofree guint *read = g_new0 (guint, plan->images->len);
  bool same_layout =
      pfx_layout_equal (&pfx_plan_image (plan, PFX_INPUT_IMAGE)->layout,
          &pfx_plan_image (plan, PFX_OUTPUT_IMAGE)->layout);

  if (!same_layout ||
      !changes_nothing (plan, pfx_plan_stage (plan, plan->stages->len - 1)))
    read[PFX_OUTPUT_IMAGE] = 0xf;
  while (mark_reads (plan, read))
    continue;

  for (guint s = plan->stages->len; s-- > 0;) {
    PfxStage *stage = pfx_plan_stage (plan, s);
    PfxPlanImage *image = pfx_plan_image (plan, stage->image);

    if (image->role != PFX_ROLE_OUTPUT)
      drop_unread (plan, stage, read[stage->image]);
    if (!read[stage->image])
      g_array_remove_index (plan->stages, s);
    else if (image->role == PFX_ROLE_OUTPUT)
      image->overwrites =
          same_layout && can_overwrite (plan, s, PFX_INPUT_IMAGE);
    else if (image->role == PFX_ROLE_PERSISTENT)
      image->overwrites = can_overwrite (plan, s, image->twin);
  }
}
