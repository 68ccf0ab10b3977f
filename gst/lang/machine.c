/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The machine's memory, limits and scalars. */

#include "lang/machine.h"

/* The stack's block k holds the places from FIRST_BLOCK << k on. */
constexpr gint FIRST_BLOCK = PFX_MAX_LIVE_SCALARS >> (PFX_STACK_BLOCKS - 1);

void
pfx_machine_init (PfxMachine *m, PfxJob *job, PfxGraph *graph, PfxLocation at)
{
  *m = (PfxMachine){
    .job = job,
    .graph = graph,
    .at = at,
    .max_nodes = pfx_graph_size (graph) + PFX_MAX_NODES,
    .top = FIRST_BLOCK,
    .read_only =
        pfx_arena_adopt (job->scratch, g_hash_table_new (nullptr, nullptr),
            (GDestroyNotify) g_hash_table_unref),
    .samplers = pfx_arena_array (job->scratch, sizeof (char *)),
  };
  pfx_machine_reset (m);
}

void
pfx_machine_reset (PfxMachine *m)
{
  m->n_globals = m->program ? m->program->n_written_slots : 1;
  m->frame = pfx_push (m, m->n_globals);
  m->frame[PFX_DISCARD_SLOT] = pfx_number (m, PFX_BASE_BOOL, false);
  if (!m->program)
    return;
  for (const PfxVariable *v = m->program->globals; v; v = v->next)
    if (v->is_written)
      pfx_initialise (m, v, m->frame + v->slot);
}

PfxNode **
pfx_push (PfxMachine *m, gsize n)
{
  guint block = g_bit_storage (m->top / FIRST_BLOCK) - 1;
  gsize size = FIRST_BLOCK << block;

  for (; block < PFX_STACK_BLOCKS && m->top + n >= 2 * size; block++)
    m->top = size *= 2;
  if (block == PFX_STACK_BLOCKS)
    pfx_fail (m->job, m->at, "the variables hold over %d numbers",
        PFX_MAX_LIVE_SCALARS);
  if (!m->stack[block])
    m->stack[block] = pfx_new (m->job->scratch, PfxNode *, size);
  pfx_spend (m->job, m->at, n / 8);

  PfxNode **room = m->stack[block] + (m->top - size);
  m->top += n;
  memset ((void *) room, 0, n * sizeof (gpointer));
  return room;
}

void
pfx_enter (PfxMachine *m, PfxLocation at, gsize steps)
{
  if (!at.source->is_ours)
    m->at = at;
  pfx_spend (m->job, m->at, 1 + steps);
  if (++m->depth > PFX_MAX_DEPTH)
    pfx_fail (m->job, m->at, "operations are chained more than %d deep",
        PFX_MAX_DEPTH);
  if (pfx_graph_size (m->graph) > m->max_nodes)
    pfx_fail (
        m->job, m->at, "the pass unrolls to over %d operations", PFX_MAX_NODES);
}

PfxVerdict
pfx_verdict (PfxMachine *m, PfxNode *condition)
{
  m->saw_values |= (condition->deps & PFX_ON_VALUES) != 0;
  return pfx_decide (m->graph, condition);
}

double
pfx_choice_of (PfxMachine *m, PfxNode *node)
{
  m->saw_values |= node->deps != 0;
  return pfx_peek (m->graph, node);
}

PfxNode *
pfx_number (PfxMachine *m, PfxBase base, double value)
{
  static const PfxType types[PFX_N_BASES] = { PFX_BOOL, PFX_INT, PFX_INT,
    PFX_FLOAT };

  return pfx_const (m->graph, types[base], value);
}

void
pfx_zero (PfxMachine *m, const PfxDataType *type, PfxNode **out)
{
  pfx_spend (m->job, m->at, type->size);
  for (guint i = 0; i < type->size; i++)
    out[i] = pfx_number (m, pfx_base_at (type, i), 0);
}

PfxNode *
pfx_select (PfxMachine *m, PfxNode *when, PfxNode *yes, PfxNode *no)
{
  if (yes->type != PFX_BOOL)
    return pfx_op (m->graph, SELECT, when, yes, no);

  PfxNode *unless = pfx_op (m->graph, NOT, when);
  if (yes->op == PFX_OP_CONST)
    return yes->range.lo != 0 ? pfx_op (m->graph, OR, when, no)
                              : pfx_op (m->graph, AND, unless, no);
  if (no->op == PFX_OP_CONST)
    return no->range.lo != 0 ? pfx_op (m->graph, OR, unless, yes)
                             : pfx_op (m->graph, AND, when, yes);
  return pfx_op (m->graph, SELECT, when, yes, no);
}

static PfxNode *
float_to_uint (PfxMachine *m, PfxNode *node)
{
  PfxGraph *graph = m->graph;
  PfxNode *low =
      pfx_op (graph, FTOI, pfx_op (graph, MAX, node, pfx_float (graph, 0)));
  PfxNode *is_high = pfx_op (graph, LE, pfx_float (graph, 0x1p31), node);

  if (!pfx_is_uniform (node) && pfx_decide (graph, is_high) == PFX_NEVER)
    return low;

  PfxNode *wrapped = pfx_op (
      graph, MIN, pfx_affine (graph, node, 1, -0x1p32), pfx_float (graph, -1));
  return pfx_op (graph, SELECT, is_high, pfx_op (graph, FTOI, wrapped), low);
}

PfxNode *
pfx_change_base (PfxMachine *m, PfxNode *node, PfxBase from, PfxBase to)
{
  PfxGraph *graph = m->graph;

  if (from == to)
    return node;
  if (from == PFX_BASE_BOOL)
    return pfx_op (
        graph, SELECT, node, pfx_number (m, to, 1), pfx_number (m, to, 0));
  if (to == PFX_BASE_BOOL) {
    PfxNode *zero = pfx_number (m, from, 0);
    return pfx_op (graph, NOT,
        from == PFX_BASE_FLOAT ? pfx_op (graph, EQ, node, zero)
                               : pfx_op (graph, IEQ, node, zero));
  }
  if (to == PFX_BASE_FLOAT)
    return from == PFX_BASE_INT ? pfx_op (graph, ITOF, node)
                                : pfx_op (graph, UTOF, node);
  if (from != PFX_BASE_FLOAT)
    return node;
  return to == PFX_BASE_INT ? pfx_op (graph, FTOI, node)
                            : float_to_uint (m, node);
}

double
pfx_constant_value (PfxJob *job, const PfxExpr *expr, guint scalar)
{
  if (expr->kind == PFX_EXPR_NUMBER && expr->number >= 0)
    return expr->number;
  if (!job->folder) {
    job->folder = pfx_new (job->scratch, PfxMachine, 1);
    pfx_machine_init (job->folder, job,
        pfx_arena_adopt (
            job->scratch, pfx_graph_new (), (GDestroyNotify) pfx_graph_free),
        expr->at);
  }

  PfxMachine *m = job->folder;
  guint top = m->top;
  PfxNode *value = pfx_change_base (m, pfx_value_of (m, expr)[scalar],
      pfx_base_at (expr->type, scalar), PFX_BASE_FLOAT);
  m->top = top;
  return value->range.lo;
}
