/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Visiting and copying graphs, without recursion. */

#include "graph/graph.h"

typedef struct {
  PfxNode *node;
  guint next;
} Visit;

GPtrArray *
pfx_graph_order (
    PfxNode *const *roots, guint n_roots, PfxNodeTest is_leaf, gpointer data)
{
  GPtrArray *order = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (nullptr, nullptr);
  g_autoptr (GArray) path = g_array_new (false, false, sizeof (Visit));

  for (guint i = 0; i < n_roots; i++) {
    PfxNode *entering = roots[i];

    do {
      if (entering && g_hash_table_add (seen, entering)) {
        bool stops = is_leaf && is_leaf (entering, data);
        Visit visit = { entering, stops ? PFX_MAX_ARITY : 0 };
        g_array_append_val (path, visit);
      }
      if (path->len == 0)
        break;

      Visit *top = &g_array_index (path, Visit, path->len - 1);
      entering = nullptr;
      if (top->next < pfx_ops[top->node->op].arity) {
        entering = top->node->args[top->next++];
      } else {
        g_ptr_array_add (order, top->node);
        g_array_set_size (path, path->len - 1);
      }
    } while (path->len > 0);
  }
  return order;
}

void
pfx_graph_rewrite (PfxGraph *graph, PfxNode **roots, guint n_roots,
    PfxRewrite rewrite, gpointer data)
{
  g_autoptr (GPtrArray) order =
      pfx_graph_order (roots, n_roots, nullptr, nullptr);
  g_autoptr (GHashTable) copies = g_hash_table_new (nullptr, nullptr);

  for (guint i = 0; i < order->len; i++) {
    PfxNode *node = order->pdata[i];
    PfxNode *args[PFX_MAX_ARITY] = {};
    bool changed = false;

    for (guint j = 0; j < pfx_ops[node->op].arity; j++) {
      args[j] = g_hash_table_lookup (copies, node->args[j]);
      changed |= args[j] != node->args[j];
    }
    PfxNode *copy = rewrite (node, args, data);
    if (!copy)
      copy = changed ? pfx_node (graph, node->op, node->index, args) : node;
    g_hash_table_insert (copies, node, copy);
  }
  for (guint i = 0; i < n_roots; i++)
    roots[i] = g_hash_table_lookup (copies, roots[i]);
}

typedef struct {
  PfxNode *const *from;
  PfxNode *const *to;
  guint n;
} Substitution;

static PfxNode *
substitute (PfxNode *node, PfxNode *const *args, gpointer data)
{
  const Substitution *substitution = data;

  for (guint i = 0; i < substitution->n; i++)
    if (node == substitution->from[i])
      return substitution->to[i];
  return nullptr;
}

void
pfx_graph_substitute (PfxGraph *graph, PfxNode **roots, guint n_roots,
    PfxNode *const *from, PfxNode *const *to, guint n)
{
  Substitution substitution = { from, to, n };

  pfx_graph_rewrite (graph, roots, n_roots, substitute, &substitution);
}
