/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Statements.
 *
 * Where only some pixels break, continue or return, their variables are put
 * aside as an exit, and the others go on as if nobody had left; so a loop's
 * counter stays a constant. The exits are merged in where they lead. */

#include "lang/machine.h"

typedef struct {
  PfxLeaving kind;
  PfxNode *when; /* given that no earlier exit was taken */
  PfxNode **slots;
} Exit;

static void execute (PfxMachine *m, const PfxStatement *statement);

static Exit *
exit_at (const PfxMachine *m, guint index)
{
  return &g_array_index (m->exits, Exit, index);
}

static void
put_aside (PfxMachine *m, PfxNode *when, guint n_slots)
{
  pfx_spend (m->job, m->at, 8 + n_slots);

  Exit exit = { m->leaving, when,
    pfx_arena_copy (m->job->scratch, (gconstpointer) m->frame,
        n_slots * sizeof (gpointer)) };
  g_array_append_val (m->exits, exit);
  m->leaving = PFX_STAYING;
}

/* The frame becomes `slots` where `when` holds. */
static void
merge (PfxMachine *m, PfxNode *when, PfxNode *const *slots, guint n_slots)
{
  for (guint i = 0; i < n_slots; i++) {
    PfxNode *yes = slots[i], *no = m->frame[i];

    if (yes == no)
      continue;
    pfx_spend (m->job, m->at, 4);
    m->frame[i] = yes && no ? pfx_select (m, when, yes, no) : yes ? yes : no;
  }
}

/* Makes the exits from `first` on depend on `condition` too. */
static void
restrict_exits (PfxMachine *m, guint first, PfxNode *condition)
{
  pfx_spend (m->job, m->at, 4 * (gsize) (m->exits->len - first));
  for (guint i = first; i < m->exits->len; i++)
    exit_at (m, i)->when =
        pfx_op (m->graph, AND, condition, exit_at (m, i)->when);
}

/* Removes the exits of one kind, whose pixels can take no later one. */
static void
drop_exits (PfxMachine *m, PfxLeaving kind, guint first)
{
  PfxNode *taken = pfx_number (m, PFX_BASE_BOOL, false);
  guint n_kept = first, end = m->exits->len;

  while (end > first && exit_at (m, end - 1)->kind == kind)
    end--;
  for (guint i = first; i < end; i++) {
    Exit exit = *exit_at (m, i);

    if (exit.kind == kind) {
      taken = pfx_op (m->graph, OR, taken, exit.when);
    } else {
      exit.when =
          pfx_op (m->graph, AND, exit.when, pfx_op (m->graph, NOT, taken));
      *exit_at (m, n_kept++) = exit;
    }
  }
  g_array_set_size (m->exits, n_kept);
}

/* The place that exits of `kind`, from `first` on, lead to. */
static void
arrive (PfxMachine *m, PfxLeaving kind, guint first, guint n_live)
{
  guint n_slots = m->n_globals + n_live;

  if (m->leaving == kind)
    m->leaving = PFX_STAYING;
  if (m->exits->len == first)
    return;

  pfx_spend (m->job, m->at, 4 * (gsize) (m->exits->len - first));
  for (guint i = m->exits->len; i-- > first;) {
    Exit exit = *exit_at (m, i);

    if (exit.kind != kind)
      continue;
    if (m->leaving) {
      put_aside (m, pfx_number (m, PFX_BASE_BOOL, true), n_slots);
      pfx_copy (m->frame, exit.slots, n_slots);
    }
    merge (m, exit.when, exit.slots, n_slots);
  }
  drop_exits (m, kind, first);
}

static void
execute_list (PfxMachine *m, const PfxStatement *statement)
{
  for (; statement && !m->leaving; statement = statement->next)
    execute (m, statement);
}

static void
execute_both (PfxMachine *m, PfxNode *condition, const PfxStatement *statement)
{
  guint n_slots = m->n_globals + statement->n_live, first = m->exits->len;
  PfxNode **before = pfx_push (m, n_slots), **after = pfx_push (m, n_slots);
  PfxNode *otherwise = pfx_op (m->graph, NOT, condition);

  pfx_copy (before, m->frame, n_slots);
  execute_list (m, statement->body);
  restrict_exits (m, first, condition);
  bool body_left = m->leaving != PFX_STAYING;
  if (body_left)
    put_aside (m, condition, n_slots);
  pfx_copy (after, m->frame, n_slots);

  pfx_copy (m->frame, before, n_slots);
  first = m->exits->len;
  execute_list (m, statement->otherwise);
  if (body_left)
    return;
  restrict_exits (m, first, otherwise);
  if (m->leaving) {
    put_aside (m, otherwise, n_slots);
    pfx_copy (m->frame, after, n_slots);
  }
  merge (m, condition, after, n_slots);
}

static void
execute_if (PfxMachine *m, const PfxStatement *statement)
{
  PfxNode *condition = *pfx_value_of (m, statement->expr);
  PfxVerdict verdict = pfx_verdict (m, condition);

  if (verdict == PFX_SOMETIMES)
    execute_both (m, condition, statement);
  else
    execute_list (
        m, verdict == PFX_ALWAYS ? statement->body : statement->otherwise);
}

static bool
goes_on (PfxMachine *m, const PfxStatement *loop)
{
  PfxNode *condition;

  m->tests_loop = true;
  pfx_evaluate (m, loop->expr, &condition);
  m->tests_loop = false;

  PfxVerdict verdict = pfx_verdict (m, condition);
  if (verdict == PFX_SOMETIMES) {
    m->leaving = PFX_BREAKING;
    put_aside (
        m, pfx_op (m->graph, NOT, condition), m->n_globals + loop->n_live);
  }
  return verdict != PFX_NEVER;
}

static void
execute_loop (PfxMachine *m, const PfxStatement *loop)
{
  guint first = m->exits->len, top = m->top;

  for (guint trip = 0; !m->leaving; trip++) {
    if ((trip > 0 || loop->kind != PFX_STATEMENT_DO) && !goes_on (m, loop))
      break;
    if (trip == PFX_MAX_TRIPS)
      pfx_fail (m->job, loop->at, "this loop may run more than %d times",
          PFX_MAX_TRIPS);

    guint first_of_trip = m->exits->len;
    execute_list (m, loop->body);
    arrive (m, PFX_CONTINUING, first_of_trip, loop->n_live);
    if (loop->step && !m->leaving)
      pfx_value_of (m, loop->step);
    m->top = top;
  }
  arrive (m, PFX_BREAKING, first, loop->n_live);
}

/* Runs from `label` to a break, and so leaves the switch. */
static void
execute_case (
    PfxMachine *m, const PfxStatement *whole, const PfxStatement *label)
{
  /* The jump may pass over declarations. */
  for (guint i = whole->n_live; i < label->n_live; i++)
    m->frame[m->n_globals + i] = nullptr;
  execute_list (m, label);
  if (!m->leaving)
    m->leaving = PFX_BREAKING;
}

static void
try_case (PfxMachine *m, const PfxStatement *whole, const PfxStatement *label,
    PfxNode *value)
{
  guint n_slots = m->n_globals + whole->n_live;
  guint first = m->exits->len, top = m->top;
  PfxNode *matches =
      pfx_op (m->graph, IEQ, value, *pfx_value_of (m, label->expr));
  PfxVerdict verdict = pfx_verdict (m, matches);

  if (verdict == PFX_ALWAYS) {
    execute_case (m, whole, label);
  } else if (verdict == PFX_SOMETIMES) {
    PfxNode **before = pfx_push (m, n_slots);
    pfx_copy (before, m->frame, n_slots);
    execute_case (m, whole, label);
    restrict_exits (m, first, matches);
    put_aside (m, matches, n_slots);
    pfx_copy (m->frame, before, n_slots);
  }
  m->top = top;
}

static void
execute_switch (PfxMachine *m, const PfxStatement *whole)
{
  PfxNode *value = *pfx_value_of (m, whole->expr);
  const PfxStatement *fallback = nullptr;
  guint first = m->exits->len;

  for (const PfxStatement *s = whole->body; s && !m->leaving; s = s->next) {
    pfx_spend (m->job, m->at, 1);
    if (s->kind == PFX_STATEMENT_CASE && s->expr)
      try_case (m, whole, s, value);
    else if (s->kind == PFX_STATEMENT_CASE)
      fallback = s;
  }
  if (fallback && !m->leaving)
    execute_case (m, whole, fallback);
  arrive (m, PFX_BREAKING, first, whole->n_live);
}

static void
declare (PfxMachine *m, const PfxVariable *variable)
{
  PfxNode **slots = m->frame + m->n_globals + variable->slot;

  if (variable->initial)
    pfx_evaluate (m, variable->initial, slots);
  else
    pfx_zero (m, variable->type, slots);
}

static void
execute (PfxMachine *m, const PfxStatement *statement)
{
  guint top = m->top;

  pfx_enter (m, statement->at, 0);
  switch (statement->kind) {
    case PFX_STATEMENT_EXPRESSION:
      pfx_value_of (m, statement->expr);
      break;
    case PFX_STATEMENT_DECLARE:
      declare (m, statement->variable);
      break;
    case PFX_STATEMENT_BLOCK:
      execute_list (m, statement->body);
      break;
    case PFX_STATEMENT_IF:
      execute_if (m, statement);
      break;
    case PFX_STATEMENT_WHILE:
    case PFX_STATEMENT_DO:
      execute_loop (m, statement);
      break;
    case PFX_STATEMENT_SWITCH:
      execute_switch (m, statement);
      break;
    case PFX_STATEMENT_CASE:
      break;
    case PFX_STATEMENT_BREAK:
      m->leaving = PFX_BREAKING;
      break;
    case PFX_STATEMENT_CONTINUE:
      m->leaving = PFX_CONTINUING;
      break;
    case PFX_STATEMENT_RETURN:
      if (statement->expr)
        pfx_evaluate (m, statement->expr, m->frame + m->n_globals);
      m->leaving = PFX_RETURNING;
      break;
    case PFX_STATEMENT_DISCARD:
      m->frame[PFX_DISCARD_SLOT] = pfx_number (m, PFX_BASE_BOOL, true);
      break;
  }
  m->top = top;
  pfx_leave (m);
}

void
pfx_invoke (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result)
{
  if (function->native) {
    function->native (m, function, args, result);
    return;
  }
  if (!m->exits)
    m->exits = pfx_arena_array (m->job->scratch, sizeof (Exit));

  guint top = m->top, first = m->exits->len, size = function->type->size;
  guint n_args = function->n_signature_slots - size;
  PfxNode **caller = m->frame;
  PfxNode **frame = pfx_push (m, m->n_globals + function->n_slots);
  PfxNode **own = frame + m->n_globals;

  pfx_copy (frame, caller, m->n_globals);
  pfx_copy (own + size, args, n_args);
  m->frame = frame;
  execute (m, function->body);
  arrive (m, PFX_RETURNING, first, function->n_signature_slots);
  m->frame = caller;

  pfx_copy (caller, frame, m->n_globals);
  pfx_copy (args, own + size, n_args);
  if (size && own[0])
    pfx_copy (result, own, size);
  else
    pfx_zero (m, function->type, result);
  m->top = top;
}
