/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "render/memo.h"

#include <string.h>

static bool
is_uniform (const PfxNode *node, gpointer data)
{
  return pfx_is_uniform (node);
}

PfxMemo
pfx_memo_new (PfxNode *const *roots, guint n_roots)
{
  g_autoptr (GPtrArray) order =
      pfx_graph_order (roots, n_roots, is_uniform, nullptr);
  PfxMemo memo = { g_ptr_array_new () };

  for (guint i = 0; i < order->len; i++) {
    PfxNode *node = order->pdata[i];

    if (node->op == PFX_OP_CHANNEL || (node->deps && pfx_is_uniform (node)))
      g_ptr_array_add (memo.nodes, node);
  }
  memo.seen = g_new0 (guint64, memo.nodes->len);
  return memo;
}

void
pfx_memo_clear (PfxMemo *memo)
{
  g_ptr_array_unref (memo->nodes);
  g_free (memo->seen);
}

bool
pfx_memo_update (
    PfxMemo *memo, const PfxPlan *plan, const PfxImage *images, guint64 extra)
{
  bool changed = !memo->valid || memo->extra != extra;

  for (guint i = 0; i < memo->nodes->len; i++) {
    const PfxNode *node = memo->nodes->pdata[i];
    guint64 now;

    if (node->op == PFX_OP_CHANNEL)
      now = images[node->index / 4].serial;
    else
      memcpy (&now, &plan->evaluation->values[node->id], sizeof now);
    changed |= now != memo->seen[i];
    memo->seen[i] = now;
  }
  memo->extra = extra;
  memo->valid = true;
  return changed;
}
