/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "graph/print.h"

static const char *const rate_names[] = { "settled", "frame", "row", "column",
  "static", "chroma", "pixel" };

void
pfx_print_operation (
    GString *text, const PfxNode *node, PfxNameOperand name, gpointer data)
{
  for (const char *c = pfx_ops[node->op].glsl; *c; c++) {
    if (*c == '$')
      name (text, node->args[*++c - '1'], data);
    else
      g_string_append_c (text, *c);
  }
}

void
pfx_print_name (GString *text, const PfxNode *node, gpointer unused)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (pfx_is_settled (node)) {
    g_ascii_formatd (number, sizeof number, "%.6g", node->range.lo);
    g_string_append_printf (text, node->deps ? "{%s}" : "%s", number);
  } else if (node->op == PFX_OP_CHANNEL) {
    g_string_append_printf (
        text, "image%u.%u", node->index / 4, node->index % 4);
  } else {
    g_string_append_printf (
        text, "%s%u", rate_names[pfx_rate (node)], node->id);
  }
}

void
pfx_print_graph (GString *text, PfxNode *const *roots, guint n_roots)
{
  g_autoptr (GPtrArray) order =
      pfx_graph_order (roots, n_roots, nullptr, nullptr);
  guint counts[G_N_ELEMENTS (rate_names)] = {};

  for (guint i = 0; i < order->len; i++) {
    const PfxNode *node = order->pdata[i];

    if (pfx_ops[node->op].arity == 0)
      continue;
    counts[pfx_rate (node)]++;
    if (!pfx_is_live (node))
      continue;
    g_string_append (text, "    ");
    pfx_print_name (text, node, nullptr);
    g_string_append (text, " = ");
    pfx_print_operation (text, node, pfx_print_name, nullptr);
    g_string_append_c (text, '\n');
  }
  g_string_append (text, "    operations by rate:");
  for (guint rate = 0; rate < G_N_ELEMENTS (counts); rate++)
    if (counts[rate])
      g_string_append_printf (text, " %s %u", rate_names[rate], counts[rate]);
  g_string_append_c (text, '\n');
}
