/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Graphs as text. */

#pragma once

#include "graph/graph.h"

typedef void (*PfxNameOperand) (
    GString *text, const PfxNode *node, gpointer data);

/* Appends the GLSL of one operation, with its operands as `name` writes them.
 */
void pfx_print_operation (
    GString *text, const PfxNode *node, PfxNameOperand name, gpointer data);

/* A uniform is shown as its value, others by their ids. */
void pfx_print_name (GString *text, const PfxNode *node, gpointer unused);

/* Appends a line for each node that is computed for each pixel of each frame,
 * and a count of the others. */
void pfx_print_graph (GString *text, PfxNode *const *roots, guint n_roots);
