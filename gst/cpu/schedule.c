/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cuts code into the largest programs that ORC's limits allow. */

#include "cpu/kernel.h"
#include "cpu/order.h"

/* How far ahead a program looks for work that is ready. */
#define WINDOW 300
/* Of x86's 16 vector registers, some of ORC's rules need one or two. */
#define REGISTERS 14

typedef struct {
  const PfxCode *code;
  PfxKernel *kernel;
  gboolean use_jit;
  const gint *order;
  guint length, next;
  guint *waiting; /* users that are not yet scheduled */
  guint8 *done;
  gint *local; /* a value's place in the draft, or PFX_NONE */
} Scheduler;

typedef struct {
  PfxStep step;
  PfxInstruction recipe[PFX_MAX_RECIPE + 2 * ORC_MAX_DEST_VARS];
  gint values[PFX_MAX_RECIPE + 2 * ORC_MAX_DEST_VARS];
  guint length, n_constants;
  gboolean too_big; /* and so is any longer one */
  guint n_results; /* may be more than ORC allows */
} Draft;

static gboolean
suits_orc (const Scheduler *s, gint value)
{
  const PfxInstruction *instruction = pfx_code_at (s->code, value);

  if (!s->use_jit)
    return FALSE;
  if (instruction->op == PFX_STORE) {
    const PfxInstruction *stored = pfx_code_at (s->code, instruction->args[0]);

    return !s->done[instruction->args[0]] && !pfx_is_source (stored);
  }
  return instruction->op < PFX_N_ARITHMETIC &&
      pfx_arithmetic[instruction->op].orc &&
      (!pfx_is_shift (instruction->op) ||
          pfx_code_at (s->code, instruction->args[1])->op == PFX_CONSTANT);
}

static gboolean
is_ready (const Scheduler *s, gint value)
{
  PFX_FOR_OPERANDS (operand, pfx_code_at (s->code, value))
    if (!s->done[*operand] && s->local[*operand] == PFX_NONE &&
        !pfx_is_source (pfx_code_at (s->code, *operand)))
      return FALSE;
  return TRUE;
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

    if (!s->done[*operand] && pfx_is_source (source) && !pfx_is_scalar (source))
      add_step (s, *operand);
    s->done[*operand] = TRUE;
    s->waiting[*operand]--;
  }
  if (instruction->op == PFX_STORE || instruction->op == PFX_WEAVE) {
    add_step (s, PFX_PLACE_OF (value));
    g_array_append_val (s->kernel->stores, value);
  }
  s->done[value] = TRUE;
}

static void
run_alone (Scheduler *s, gint value)
{
  prepare (s, value);
  if (pfx_code_at (s->code, value)->op != PFX_PART)
    add_step (s, value);
}

static void
draft_append (
    Scheduler *s, Draft *draft, gint value, PfxInstruction instruction)
{
  instruction.narrow = FALSE;
  if (instruction.op != PFX_STORE)
    s->local[value] = (gint) draft->length;
  draft->values[draft->length] = value;
  draft->recipe[draft->length++] = instruction;
}

static gint
draft_operand (
    Scheduler *s, Draft *draft, gint value, gboolean must_be_constant)
{
  const PfxInstruction *source = pfx_code_at (s->code, value);
  PfxInstruction entry = { PFX_LOAD, source->size,
    .args = { PFX_NONE, PFX_NONE, PFX_NONE, PFX_NONE } };
  PfxStep *step = &draft->step;

  if (s->local[value] != PFX_NONE) {
    draft->too_big |=
        must_be_constant && draft->recipe[s->local[value]].op != PFX_CONSTANT;
    return s->local[value];
  }
  if (source->op == PFX_CONSTANT && draft->n_constants < ORC_MAX_CONST_VARS) {
    draft->n_constants++;
    entry = *source;
  } else if (pfx_is_scalar (source)) {
    draft->too_big |=
        must_be_constant || step->n_parameters == ORC_MAX_PARAM_VARS;
    entry.op = PFX_PARAMETER;
    if (!draft->too_big)
      step->parameters[step->n_parameters++] = value;
  } else {
    draft->too_big |= step->n_sources == ORC_MAX_SRC_VARS;
    if (!draft->too_big)
      step->sources[step->n_sources++] = value;
    for (guint i = 0; i < step->n_destinations && source->op == PFX_LOAD; i++) {
      const PfxInstruction *store =
          pfx_code_at (s->code, step->destinations[i]);

      step->loads_after_storing |= store->op == PFX_STORE &&
          pfx_may_be_same_row (s->code, source, store);
    }
  }
  draft_append (s, draft, value, entry);
  return s->local[value];
}

static void
draft_store (Scheduler *s, Draft *draft, gint destination, gint local)
{
  if (draft->n_results++ >= ORC_MAX_DEST_VARS)
    return;
  draft->step.destinations[draft->step.n_destinations++] = destination;
  draft_append (s, draft, destination,
      (PfxInstruction){ PFX_STORE, draft->recipe[local].size,
          .args = { local, PFX_NONE, PFX_NONE, PFX_NONE } });
}

static guint
count_registers (const Draft *draft)
{
  gint last_use[G_N_ELEMENTS (draft->recipe)] = { 0 };
  guint8 in_register[G_N_ELEMENTS (draft->recipe)] = { 0 };
  guint scalars = 0, alive = 0, peak = 0;

  for (guint i = 0; i < draft->length; i++)
    PFX_FOR_OPERANDS (operand, &draft->recipe[i]) {
      last_use[*operand] = (gint) i;
      in_register[*operand] |= operand == draft->recipe[i].args ||
          !pfx_is_shift (draft->recipe[i].op);
    }
  for (guint i = 0; i < draft->length; i++) {
    const PfxInstruction *in = &draft->recipe[i];
    guint freed[2] = { 0, 0 };

    if (pfx_is_scalar (in)) {
      scalars += in_register[i];
      continue;
    }
    for (guint j = 0; j < 2 && in->args[j] != PFX_NONE; j++)
      freed[j] = last_use[in->args[j]] == (gint) i &&
          !pfx_is_scalar (&draft->recipe[in->args[j]]) &&
          (j == 0 || in->args[0] != in->args[1]);
    /* A result takes over the register of its first operand. */
    alive += (in->op != PFX_STORE) - freed[0];
    peak = MAX (peak, alive);
    alive -= freed[1];
  }
  return scalars + peak;
}

static void
draft_program (Scheduler *s, const gint *members, guint n, Draft *draft)
{
  draft->step = (PfxStep){ PFX_NONE, .n_operations = n };
  draft->length = draft->n_constants = draft->n_results = 0;
  draft->too_big = FALSE;

  for (guint i = 0; i < n; i++)
    PFX_FOR_OPERANDS (operand, pfx_code_at (s->code, members[i]))
      s->waiting[*operand]--;

  for (guint i = 0; i < n && !draft->too_big; i++) {
    PfxInstruction entry = *pfx_code_at (s->code, members[i]);

    for (guint j = 0; j < 2 && entry.args[j] != PFX_NONE; j++)
      entry.args[j] = draft_operand (
          s, draft, entry.args[j], j == 1 && pfx_is_shift (entry.op));
    if (entry.op == PFX_STORE) {
      draft_store (s, draft, members[i], entry.args[0]);
    } else {
      draft_append (s, draft, members[i], entry);
      if (s->waiting[members[i]] > 0)
        draft_store (s, draft, members[i], s->local[members[i]]);
    }
    draft->too_big |=
        draft->length - draft->step.n_destinations > PFX_MAX_RECIPE;
  }

  for (guint i = 0; i < n; i++)
    PFX_FOR_OPERANDS (operand, pfx_code_at (s->code, members[i]))
      s->waiting[*operand]++;
  for (guint i = 0; i < draft->length; i++)
    s->local[draft->values[i]] = PFX_NONE;
  draft->too_big = draft->too_big || count_registers (draft) > REGISTERS;
}

/* Ready instructions of the first one's width, in order. */
static guint
find_members (Scheduler *s, gint *members)
{
  gboolean narrow = pfx_code_at (s->code, s->order[s->next])->narrow;
  guint n = 0;

  for (guint i = s->next;
       i < MIN (s->length, s->next + WINDOW) && n < PFX_MAX_RECIPE; i++) {
    gint value = s->order[i];

    if (!s->done[value] && suits_orc (s, value) &&
        pfx_code_at (s->code, value)->narrow == narrow && is_ready (s, value)) {
      members[n++] = value;
      s->local[value] = 0;
    }
  }
  for (guint i = 0; i < n; i++)
    s->local[members[i]] = PFX_NONE;
  return n;
}

/* The length up to `most` that does most work for the values it hands on. */
static guint
best_cut (Scheduler *s, const gint *members, guint most)
{
  guint best = 1;
  double best_score = 0;
  Draft draft;

  for (guint n = 1; n <= most; n++) {
    draft_program (s, members, n, &draft);
    if (draft.too_big)
      break;

    guint spills = 0;
    for (guint i = 0; i < draft.step.n_destinations; i++)
      spills +=
          pfx_code_at (s->code, draft.step.destinations[i])->op != PFX_STORE;
    double score = n / (spills + 3.0);
    if (draft.n_results <= ORC_MAX_DEST_VARS && score >= best_score) {
      best = n;
      best_score = score;
    }
  }
  return best;
}

static void
add_program (Scheduler *s)
{
  gint members[PFX_MAX_RECIPE];
  Draft draft;

  for (guint n = find_members (s, members); n > 0; n = n * 3 / 4) {
    n = best_cut (s, members, n);
    draft_program (s, members, n, &draft);
    draft.step.program = pfx_jit_acquire (draft.recipe, draft.length);
    if (draft.step.program) {
      for (guint i = 0; i < n; i++)
        prepare (s, members[i]);
      g_array_append_val (s->kernel->steps, draft.step);
      return;
    }
  }
  run_alone (s, s->order[s->next]);
}

/* What only C can do goes first, so that the next program can be long. */
static void
run_ready_loops (Scheduler *s)
{
  for (guint i = s->next; i < MIN (s->length, s->next + WINDOW); i++) {
    gint value = s->order[i];
    const PfxInstruction *instruction = pfx_code_at (s->code, value);

    if (!s->done[value] && s->done[instruction->args[0]] &&
        !suits_orc (s, value) && is_ready (s, value))
      run_alone (s, value);
  }
}

void
pfx_kernel_schedule (PfxKernel *kernel, const PfxCode *code, gboolean use_jit)
{
  guint size = code->instructions->len;
  g_autofree guint *waiting = g_new0 (guint, size);
  g_autofree guint8 *done = g_malloc0 (size);
  g_autofree gint *local = g_new (gint, size);
  g_autoptr (GArray) order = pfx_code_order (code, waiting);
  Scheduler s = { code, kernel, use_jit, (const gint *) order->data, order->len,
    0, waiting, done, local };

  for (guint i = 0; i < size; i++)
    local[i] = PFX_NONE;
  for (; s.next < s.length; s.next++) {
    gint value = s.order[s.next];

    if (done[value])
      continue;
    if (!suits_orc (&s, value)) {
      run_alone (&s, value);
      continue;
    }
    run_ready_loops (&s);
    add_program (&s);
  }
}
