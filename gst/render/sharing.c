/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds what the pixels of a block read at one place, which is then as cheap as
 * their chroma. */

#include "render/builder.h"

typedef struct {
  PfxBuilder *b;
  GHashTable *readers; /* a STRETCH to how many pixels need it */
  guint n_pixels;
} Sharing;

/* Half of either of two neighbours, rounded down, is their block's position. */
static PfxNode *
fold_floor (PfxNode *node, PfxNode *const *args, gpointer data)
{
  PfxBuilder *b = ((Sharing *) data)->b;

  return node->op == PFX_OP_FLOOR
      ? pfx_affine_floor (b->graph, b->coordinates, args[0])
      : nullptr;
}

static guint
readers_of (const Sharing *s, const PfxNode *node)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (s->readers, node));
}

static void
count_readers (Sharing *s, PfxBlock *block)
{
  g_hash_table_remove_all (s->readers);
  for (guint pixel = 0; pixel < 4; pixel++) {
    PfxNode **rgba = PFX_BLOCK_NODES (block) + pixel;
    g_autoptr (GPtrArray) order =
        pfx_graph_order ((PfxNode *[]){ rgba[0], rgba[4], rgba[8], rgba[12] },
            4, nullptr, nullptr);

    for (guint i = 0; i < order->len; i++) {
      PfxNode *node = order->pdata[i];

      if (node->op == PFX_OP_STRETCH && pfx_is_live (node))
        g_hash_table_insert (
            s->readers, node, GUINT_TO_POINTER (readers_of (s, node) + 1));
    }
  }
}

static PfxNode *
mark_if_shared (PfxNode *node, PfxNode *const *args, gpointer data)
{
  const Sharing *s = data;

  if (readers_of (s, node) < s->n_pixels)
    return nullptr;
  return pfx_node (s->b->graph, node->op, node->index | PFX_READ_SHARED, args);
}

void
pfx_share_reads (PfxBuilder *b, PfxBlock *block)
{
  g_autoptr (GHashTable) readers = g_hash_table_new (nullptr, nullptr);
  Sharing s = { b, readers, 0 };
  PfxNode **nodes = PFX_BLOCK_NODES (block);

  for (guint pixel = 0; pixel < 4; pixel++)
    s.n_pixels += nodes[pixel] != nullptr;
  if (s.n_pixels > 1)
    count_readers (&s, block);
  if (g_hash_table_size (readers) == 0)
    return;
  pfx_graph_rewrite (b->graph, nodes, PFX_BLOCK_SIZE, fold_floor, &s);
  count_readers (&s, block);
  pfx_graph_rewrite (b->graph, nodes, PFX_BLOCK_SIZE, mark_if_shared, &s);
}
