/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The cheapest cuts of one order, by dynamic programming from its end. */

#include "cpu/cuts.h"
#include "cpu/jit.h"
#include "cpu/order.h"

#include <math.h>
#include <string.h>

/* An array also costs the step of its pointer; a call, the setting up. */
constexpr double CALL_COST = 7.0;
constexpr double SOURCE_COST = 2.0;
constexpr double RESULT_COST = 3.0;
constexpr double SCALAR_COST = 0.2;
/* A processor starts about five operations a cycle, from about sixty that
 * wait. A long chain therefore runs best in a short loop, whose turns overlap.
 */
constexpr double OPERATIONS_PER_CYCLE = 5.0;
constexpr double WAITING_OPERATIONS = 60.0;

/* A program as it grows by one instruction at a time. */
typedef struct {
  const PfxCode *code;
  const guint *last_uses;
  guint *stamps, *touched; /* by value: the program, and its last place in it */
  bool *is_result;
  guint16 *ready; /* by value: the cycle in which it is known */
  bool rules_borrow;
  guint stamp, start;
  guint borrowed; /* registers that a rule needs for a moment */
  guint n_sources, n_results, n_constants, n_parameters, n_scalar_registers,
      length;
  bool shuffles[3]; /* ORC keeps a register for each kind */
  guint8 alive[PFX_MAX_RECIPE + 1]; /* just before each instruction */
  guint peak, n_operations, latency;
} Growth;

guint *
pfx_find_last_uses (const PfxCode *code, const GArray *order)
{
  guint *last_uses = g_new0 (guint, code->instructions->len);

  for (guint place = 0; place < order->len; place++)
    PFX_FOR_OPERANDS (
        operand, pfx_code_at (code, g_array_index (order, gint, place)))
      last_uses[*operand] = place;
  return last_uses;
}

static void
keep_alive (Growth *g, guint from, guint to)
{
  for (guint place = from; place <= to; place++) {
    guint alive = ++g->alive[place - g->start];
    g->peak = MAX (g->peak, alive);
  }
}

static void
use (Growth *g, gint value, guint place, bool is_shift_count)
{
  const PfxInstruction *in = pfx_code_at (g->code, value);
  bool is_new = g->stamps[value] != g->stamp;

  g->stamps[value] = g->stamp;
  g->length += is_new;
  if (pfx_is_scalar (in)) {
    *(in->op == PFX_CONSTANT ? &g->n_constants : &g->n_parameters) += is_new;
    g->n_scalar_registers +=
        !is_shift_count && (is_new || g->touched[value] == 0);
    g->touched[value] = !is_shift_count || (!is_new && g->touched[value]);
    return;
  }
  if (is_new) {
    g->n_sources++;
    g->is_result[value] = false;
    g->ready[value] = 0;
  }
  keep_alive (g, is_new ? place : g->touched[value] + 1, place);
  g->touched[value] = place;
  if (g->is_result[value] && g->last_uses[value] == place) {
    g->is_result[value] = false;
    g->n_results--;
  }
}

static guint
latency_of (PfxOpcode op)
{
  if (op == PFX_DIVF)
    return 10;
  return op <= PFX_MULF || op == PFX_ITOF || op == PFX_MULL ||
          op == PFX_MULLW || op == PFX_MULHUW
      ? 3
      : 1;
}

static void
grow (Growth *g, gint value, guint place)
{
  const PfxInstruction *in = pfx_code_at (g->code, value);

  guint ready = 0;

  PFX_FOR_OPERANDS (operand, in) {
    use (g, *operand, place, operand > in->args && pfx_is_shift (in->op));
    ready = MAX (ready, g->ready[*operand]);
  }
  g->n_results++;
  if (in->op == PFX_STORE)
    return;

  /* A result takes over the register of its first operand, if that is done
   * with. */
  if (pfx_is_scalar (pfx_code_at (g->code, in->args[0])) ||
      g->last_uses[in->args[0]] > place)
    g->peak = MAX (g->peak, g->alive[place - g->start] + 1u);
  if (in->op >= PFX_LOWW && in->op <= PFX_HIGHB) {
    g->n_scalar_registers += !g->shuffles[in->op - PFX_LOWW];
    g->shuffles[in->op - PFX_LOWW] = true;
  }
  if (g->rules_borrow &&
      (in->op == PFX_MINF || in->op == PFX_MAXF || in->op == PFX_MERGEB ||
          (in->op >= PFX_LOWW && in->op <= PFX_HIGHB)))
    g->borrowed = 2;
  g->stamps[value] = g->stamp;
  g->touched[value] = place;
  g->is_result[value] = true;
  g->ready[value] = ready + latency_of (in->op);
  g->latency = MAX (g->latency, g->ready[value]);
  g->n_operations++;
  g->length++;
}

static bool
is_too_big (const Growth *g, guint registers)
{
  return g->length > PFX_MAX_RECIPE || g->n_sources > ORC_MAX_SRC_VARS ||
      g->n_constants > ORC_MAX_CONST_VARS ||
      g->n_parameters > ORC_MAX_PARAM_VARS ||
      g->n_scalar_registers + g->peak + g->borrowed > registers;
}

static double
cost_of (const Growth *g)
{
  double loop =
      g->n_operations + SOURCE_COST * g->n_sources + RESULT_COST * g->n_results;
  double chain = OPERATIONS_PER_CYCLE * g->latency *
      (g->n_operations + g->n_results) / WAITING_OPERATIONS;

  return CALL_COST + SCALAR_COST * (g->n_constants + g->n_parameters) +
      MAX (loop, chain);
}

double
pfx_find_cuts (const PfxCode *code, const GArray *order, const guint *last_uses,
    guint start, guint end, guint registers, guint *ends)
{
  guint size = code->instructions->len;
  bool rules_borrow = g_strcmp0 (pfx_jit_target (), "sse") != 0;
  const gint *values = (const gint *) order->data;
  g_autofree guint *stamps = g_new0 (guint, size),
                   *touched = g_new0 (guint, size);
  g_autofree bool *is_result = g_new0 (bool, size);
  g_autofree guint16 *ready = g_new0 (guint16, size);
  g_autofree double *rest =
      g_new0 (double, end - start + 1); /* from each place */
  g_autofree guint8 *kinds = g_malloc (end - start + 1);

  for (guint first = end; first-- > start;) {
    Growth g = { code, last_uses, stamps, touched, is_result, ready,
      rules_borrow, first + 1, first };
    double *best = &rest[first - start];

    kinds[first - start] = pfx_kind_of (code, values[first]);
    ends[first] = first + 1;
    *best = best[1] + CALL_COST + 2 * SOURCE_COST + RESULT_COST + 2;
    for (guint place = first; place < MIN (end, first + PFX_MAX_RECIPE) &&
        kinds[place - start] == kinds[first - start] &&
        kinds[first - start] != PFX_KIND_LOOP;
        place++) {
      grow (&g, values[place], place);
      if (is_too_big (&g, registers))
        break;

      double cost = cost_of (&g) + rest[place + 1 - start];
      if (g.n_results <= ORC_MAX_DEST_VARS && cost <= *best) {
        *best = cost;
        ends[first] = place + 1;
      }
    }
  }
  return rest[0];
}
