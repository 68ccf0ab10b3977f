/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns code into steps, in the order whose cuts cost least. */

#include "cpu/cuts.h"
#include "cpu/kernel.h"
#include "cpu/order.h"

#include <math.h>

#define BEST_GUESS \
  (PFX_ORDER_DEEPEST_FIRST | PFX_ORDER_EAGER | PFX_ORDER_GROUPED)
/* Instructions times orders: a few milliseconds. */
constexpr gint SEARCH_BUDGET = 12000;

typedef struct {
  const PfxCode *code;
  PfxKernel *kernel;
  const GArray *order;
  const guint *last_uses;
  guint *ends;
  bool *fetched; /* by value */
  gint *local; /* a value's place in the recipe, or PFX_NONE */
} Scheduler;

typedef struct {
  PfxStep step;
  PfxInstruction entries[PFX_MAX_RECIPE + ORC_MAX_DEST_VARS];
  gint values[PFX_MAX_RECIPE + ORC_MAX_DEST_VARS];
  guint length;
} Recipe;

static gint
value_at (const Scheduler *s, guint place)
{
  return g_array_index (s->order, gint, place);
}

static void
add_step (Scheduler *s, gint value)
{
  PfxStep step = { value };

  g_array_append_val (s->kernel->steps, step);
}

/* Adds the steps that must come just before `value`. */
static void
prepare (Scheduler *s, gint value)
{
  const PfxInstruction *instruction = pfx_code_at (s->code, value);

  PFX_FOR_OPERANDS (operand, instruction) {
    const PfxInstruction *source = pfx_code_at (s->code, *operand);

    if (!s->fetched[*operand] && pfx_is_source (source) &&
        !pfx_is_scalar (source))
      add_step (s, *operand);
    s->fetched[*operand] = true;
  }
  if (pfx_is_store (instruction)) {
    add_step (s, PFX_PLACE_OF (value));
    g_array_append_val (s->kernel->stores, value);
  }
}

static void
add_loop (Scheduler *s, gint value)
{
  prepare (s, value);
  if (pfx_code_at (s->code, value)->op != PFX_PART)
    add_step (s, value);
}

static void
append (Scheduler *s, Recipe *recipe, gint value, PfxInstruction entry)
{
  entry.narrow = false;
  if (entry.op != PFX_STORE)
    s->local[value] = (gint) recipe->length;
  recipe->values[recipe->length] = value;
  recipe->entries[recipe->length++] = entry;
}

static gint
append_operand (Scheduler *s, Recipe *recipe, gint value)
{
  const PfxInstruction *source = pfx_code_at (s->code, value);
  PfxInstruction entry = { PFX_LOAD, source->size,
    .args = { PFX_NONE, PFX_NONE, PFX_NONE, PFX_NONE } };
  PfxStep *step = &recipe->step;

  if (s->local[value] != PFX_NONE)
    return s->local[value];
  if (source->op == PFX_CONSTANT) {
    entry = *source;
  } else if (source->op == PFX_PARAMETER) {
    entry.op = PFX_PARAMETER;
    step->parameters[step->n_parameters++] = value;
  } else {
    step->sources[step->n_sources++] = value;
  }
  for (guint i = 0; i < step->n_destinations && source->op == PFX_LOAD; i++) {
    const PfxInstruction *store = pfx_code_at (s->code, step->destinations[i]);

    step->loads_after_storing |=
        store->op == PFX_STORE && pfx_may_be_same_row (s->code, source, store);
  }
  append (s, recipe, value, entry);
  return s->local[value];
}

static void
append_store (Scheduler *s, Recipe *recipe, gint destination, gint local)
{
  recipe->step.destinations[recipe->step.n_destinations++] = destination;
  append (s, recipe, destination,
      (PfxInstruction){ PFX_STORE, recipe->entries[local].size,
          .args = { local, PFX_NONE, PFX_NONE, PFX_NONE } });
}

static bool
add_program (Scheduler *s, guint start, guint end)
{
  Recipe recipe = { { PFX_NONE, .n_operations = end - start } };

  for (guint place = start; place < end; place++) {
    gint value = value_at (s, place);
    PfxInstruction entry = *pfx_code_at (s->code, value);

    for (guint i = 0; i < 2 && entry.args[i] != PFX_NONE; i++)
      entry.args[i] = append_operand (s, &recipe, entry.args[i]);
    if (entry.op == PFX_STORE) {
      append_store (s, &recipe, value, entry.args[0]);
      continue;
    }
    append (s, &recipe, value, entry);
    if (s->last_uses[value] >= end)
      append_store (s, &recipe, value, s->local[value]);
  }
  for (guint i = 0; i < recipe.length; i++)
    s->local[recipe.values[i]] = PFX_NONE;

  recipe.step.program = pfx_jit_acquire (recipe.entries, recipe.length);
  if (!recipe.step.program)
    return false;
  for (guint place = start; place < end; place++)
    prepare (s, value_at (s, place));
  g_array_append_val (s->kernel->steps, recipe.step);
  return true;
}

/* Only ORC knows how many registers its rules take, so a program that it
 * refuses is cut again for fewer. */
static void
add_steps (Scheduler *s, guint start, guint end, guint registers)
{
  pfx_find_cuts (
      s->code, s->order, s->last_uses, start, end, registers, s->ends);
  for (guint place = start, next; place < end; place = next) {
    next = s->ends[place];
    if (next == place + 1)
      add_loop (s, value_at (s, place));
    else if (!add_program (s, place, next))
      add_steps (s, place, next, registers - 1);
  }
}

static PfxOrdering
cheapest_ordering (const PfxCode *code, guint *ends)
{
  guint n_orders =
      MIN (PFX_N_ORDERS, SEARCH_BUDGET / MAX (code->instructions->len, 1));
  PfxOrdering best = BEST_GUESS;
  double least = INFINITY;

  for (guint i = 0; i < n_orders && n_orders > 1; i++) {
    g_autoptr (GArray) order = pfx_code_order (code, BEST_GUESS ^ i);
    g_autofree guint *last_uses = pfx_find_last_uses (code, order);
    double cost = pfx_find_cuts (
        code, order, last_uses, 0, order->len, PFX_VECTOR_REGISTERS, ends);

    if (cost < least) {
      least = cost;
      best = BEST_GUESS ^ i;
    }
  }
  return best;
}

void
pfx_kernel_schedule (PfxKernel *kernel, const PfxCode *code, bool use_jit)
{
  guint size = code->instructions->len;
  g_autofree guint *ends = g_new (guint, size);
  g_autofree bool *fetched = g_new0 (bool, size);
  g_autofree gint *local = g_new (gint, size);

  if (kernel->ordering == PFX_NONE)
    kernel->ordering = use_jit ? cheapest_ordering (code, ends)
                               : BEST_GUESS & ~PFX_ORDER_GROUPED;

  g_autoptr (GArray) order = pfx_code_order (code, kernel->ordering);
  g_autofree guint *last_uses = pfx_find_last_uses (code, order);
  Scheduler s = { code, kernel, order, last_uses, ends, fetched, local };

  for (guint i = 0; i < size; i++)
    local[i] = PFX_NONE;
  add_steps (&s, 0, order->len, use_jit ? PFX_VECTOR_REGISTERS : 0);
}
