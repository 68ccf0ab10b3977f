/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Depth first, deepest operand first; and an instruction that would be the last
 * to use a value runs as soon as it can. */

#include "cpu/order.h"

typedef struct {
  const PfxCode *code;
  guint *first_user; /* by value, into `users` */
  gint *users;
  guint *waiting; /* users that are not yet placed */
  guint *depth;
  guint8 *placed;
  GArray *order, *urgent;
} Sorter;

static gboolean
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
deepest_missing (const Sorter *s, gint value)
{
  gint deepest = PFX_NONE;

  PFX_FOR_OPERANDS (operand, pfx_code_at (s->code, value))
    if (!s->placed[*operand] &&
        (deepest == PFX_NONE || s->depth[*operand] > s->depth[deepest]))
      deepest = *operand;
  return deepest;
}

static void
urge_last_user (Sorter *s, gint value)
{
  if (s->waiting[value] != 1 || pfx_is_scalar (pfx_code_at (s->code, value)))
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

    if (s->placed[value] || deepest_missing (s, value) != PFX_NONE)
      continue;
    s->placed[value] = TRUE;
    g_array_append_val (s->order, value);
    PFX_FOR_OPERANDS (operand, pfx_code_at (s->code, value)) {
      s->waiting[*operand]--;
      urge_last_user (s, *operand);
    }
    urge_last_user (s, value);
  }
}

GArray *
pfx_code_order (const PfxCode *code, guint *n_users)
{
  gsize size = code->instructions->len;
  g_autofree guint *numbers = g_new0 (guint, 3 * size + 1);
  g_autofree gint *users = g_new (gint, 4 * size);
  g_autofree guint8 *placed = g_malloc (size);
  g_autoptr (GArray) urgent = g_array_new (FALSE, FALSE, sizeof (gint));
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (gint));
  Sorter s = { code, numbers + 2 * size, users, numbers, numbers + size, placed,
    g_array_new (FALSE, FALSE, sizeof (gint)), urgent };

  find_users (&s, n_users);
  for (gint root = 0; root < (gint) size; root++) {
    if (is_effect (pfx_code_at (code, root)))
      g_array_append_val (path, root);
    while (path->len > 0) {
      gint missing =
          deepest_missing (&s, g_array_index (path, gint, path->len - 1));

      if (missing == PFX_NONE)
        place (&s, pop (path));
      else
        g_array_append_val (path, missing);
    }
  }
  return s.order;
}
