/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/order.h"

constexpr gint MANY_USERS = 4;
/* How far, and past how much ready work of other kinds, grouping looks. */
constexpr gint WINDOW = 300;
constexpr gint MOST_PASSED = 4;

typedef struct {
  const PfxCode *code;
  PfxOrdering ordering;
  guint *first_user; /* by value, into `users` */
  gint *users;
  guint *waiting; /* users that are not yet placed */
  guint *depth;
  bool *placed;
  GArray *order, *urgent;
} Sorter;

PfxKind
pfx_kind_of (const PfxCode *code, gint value)
{
  const PfxInstruction *in = pfx_code_at (code, value);

  if (in->op == PFX_STORE && !pfx_is_source (pfx_code_at (code, in->args[0])))
    return pfx_kind_of (code, in->args[0]);
  if (in->op >= PFX_N_ARITHMETIC || !pfx_arithmetic[in->op].orc ||
      (pfx_is_shift (in->op) &&
          pfx_code_at (code, in->args[1])->op != PFX_CONSTANT))
    return PFX_KIND_LOOP;
  return in->narrow ? PFX_KIND_NARROW : PFX_KIND_WIDE;
}

static bool
is_effect (const PfxInstruction *instruction)
{
  return instruction->op >= PFX_STORE;
}

static void
find_users (Sorter *s, guint *n_users)
{
  gint size = (gint) s->code->instructions->len;

  for (gint value = size - 1; value >= 0; value--) {
    const PfxInstruction *instruction = pfx_code_at (s->code, value);

    if (n_users[value] > 0 || is_effect (instruction))
      PFX_FOR_OPERANDS (operand, instruction)
        n_users[*operand]++;
  }
  for (gint value = 0; value < size; value++) {
    const PfxInstruction *instruction = pfx_code_at (s->code, value);

    s->first_user[value + 1] = s->first_user[value] + n_users[value];
    s->placed[value] = pfx_is_source (instruction);
    if (n_users[value] > 0 || is_effect (instruction))
      PFX_FOR_OPERANDS (operand, instruction) {
        s->users[s->first_user[*operand] + s->waiting[*operand]++] = value;
        s->depth[value] = MAX (s->depth[value], s->depth[*operand] + 1);
      }
  }
}

static gint
next_missing (const Sorter *s, gint value)
{
  gint next = PFX_NONE;

  PFX_FOR_OPERANDS (operand, pfx_code_at (s->code, value)) {
    if (s->placed[*operand])
      continue;
    if (next == PFX_NONE ||
        (s->ordering & PFX_ORDER_DEEPEST_FIRST
                ? s->depth[*operand] > s->depth[next]
                : *operand < next))
      next = *operand;
  }
  return next;
}

static void
urge_last_user (Sorter *s, gint value)
{
  if (!(s->ordering & PFX_ORDER_EAGER) || s->waiting[value] != 1 ||
      pfx_is_scalar (pfx_code_at (s->code, value)))
    return;
  for (guint i = s->first_user[value]; i < s->first_user[value + 1]; i++)
    if (!s->placed[s->users[i]])
      g_array_append_val (s->urgent, s->users[i]);
}

static gint
pop (GArray *stack)
{
  gint top = g_array_index (stack, gint, stack->len - 1);

  g_array_set_size (stack, stack->len - 1);
  return top;
}

static void
place (Sorter *s, gint first)
{
  g_array_append_val (s->urgent, first);
  while (s->urgent->len > 0) {
    gint value = pop (s->urgent);

    if (s->placed[value] || next_missing (s, value) != PFX_NONE)
      continue;
    s->placed[value] = true;
    g_array_append_val (s->order, value);
    PFX_FOR_OPERANDS (operand, pfx_code_at (s->code, value)) {
      s->waiting[*operand]--;
      urge_last_user (s, *operand);
    }
    urge_last_user (s, value);
  }
}

static void
place_with_operands (Sorter *s, gint root, GArray *path)
{
  g_array_append_val (path, root);
  while (path->len > 0) {
    gint missing = next_missing (s, g_array_index (path, gint, path->len - 1));

    if (missing == PFX_NONE)
      place (s, pop (path));
    else
      g_array_append_val (path, missing);
  }
}

/* Brings ready work of one kind together, so that programs can be long. */
static GArray *
group_kinds (Sorter *s)
{
  const gint *order = (const gint *) s->order->data;
  guint length = s->order->len;
  GArray *grouped = g_array_sized_new (false, false, sizeof (gint), length);

  for (guint i = 0; i < length; i++)
    s->placed[order[i]] = false;
  for (guint first = 0; first < length; first++) {
    if (s->placed[order[first]])
      continue;

    PfxKind kind = pfx_kind_of (s->code, order[first]);
    guint passed = 0;
    for (guint i = first;
        i < MIN (length, first + WINDOW) && passed < MOST_PASSED; i++) {
      if (s->placed[order[i]] || next_missing (s, order[i]) != PFX_NONE)
        continue;
      if (pfx_kind_of (s->code, order[i]) == kind) {
        s->placed[order[i]] = true;
        g_array_append_val (grouped, order[i]);
      } else {
        passed++;
      }
    }
  }
  return grouped;
}

GArray *
pfx_code_order (const PfxCode *code, PfxOrdering ordering)
{
  gsize size = code->instructions->len;
  g_autofree guint *numbers = g_new0 (guint, 4 * size + 1);
  g_autofree gint *users = g_new (gint, 4 * size);
  g_autofree bool *placed = g_new (bool, size);
  g_autoptr (GArray) order = g_array_new (false, false, sizeof (gint));
  g_autoptr (GArray) urgent = g_array_new (false, false, sizeof (gint));
  g_autoptr (GArray) path = g_array_new (false, false, sizeof (gint));
  guint *n_users = numbers + 2 * size;
  Sorter s = { code, ordering, numbers + 3 * size, users, numbers,
    numbers + size, placed, order, urgent };

  find_users (&s, n_users);
  for (gint root = 0; root < (gint) size && ordering & PFX_ORDER_SHARED_FIRST;
      root++)
    if (n_users[root] >= MANY_USERS)
      place_with_operands (&s, root, path);
  for (gint root = 0; root < (gint) size; root++)
    if (is_effect (pfx_code_at (code, root)))
      place_with_operands (&s, root, path);
  return ordering & PFX_ORDER_GROUPED ? group_kinds (&s)
                                      : g_steal_pointer (&order);
}
