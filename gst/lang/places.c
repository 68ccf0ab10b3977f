/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reading and writing variables, and parts of them. */

#include "lang/machine.h"

static PfxPlace
place_at (PfxMachine *m, PfxNode **start, const PfxDataType *type)
{
  PfxPlace place = {
    .n = 1, .starts = (PfxNode ***) pfx_push (m, 1), .type = type
  };

  place.starts[0] = start;
  return place;
}

static PfxNode **
storage_of (PfxMachine *m, const PfxVariable *variable)
{
  if (variable->storage == PFX_STORAGE_LOCAL)
    return m->frame + m->n_globals + variable->slot;
  if (variable->is_written && m->program)
    return m->frame + variable->slot;

  /* Made on first use, so that the host hears only of what is needed. */
  PfxNode **scalars = g_hash_table_lookup (m->read_only, variable);
  if (!scalars) {
    scalars = pfx_new (m->job->scratch, PfxNode *, variable->type->size);
    pfx_initialise (m, variable, scalars);
    g_hash_table_insert (m->read_only, (gpointer) variable, (gpointer) scalars);
  }
  return scalars;
}

static guint
offset_of (const PfxPlace *place, guint scalar)
{
  return place->picks ? place->picks[scalar] : scalar;
}

static void
narrow (PfxPlace *place, guint offset)
{
  if (place->picks)
    place->picks += offset;
  else
    for (guint i = 0; i < place->n; i++)
      place->starts[i] += offset;
}

/* An index past either end means that end. */
static PfxNode *
index_is (PfxMachine *m, PfxNode *index, guint element, guint length)
{
  PfxNode *number = pfx_number (m, PFX_BASE_INT, element);

  if (element == 0)
    return pfx_op (m->graph, ILT, index, pfx_number (m, PFX_BASE_INT, 1));
  if (element == length - 1)
    return pfx_op (m->graph, NOT, pfx_op (m->graph, ILT, index, number));
  return pfx_op (m->graph, IEQ, index, number);
}

static PfxPlace
spread (PfxMachine *m, const PfxPlace *whole, PfxNode *index, guint length,
    guint stride)
{
  gsize most = (gsize) whole->n * length;
  PfxPlace part = { .starts = (PfxNode ***) pfx_push (m, most),
    .when = pfx_push (m, most) };

  pfx_spend (m->job, m->at, 8 * most);
  for (guint element = 0; element < length; element++) {
    PfxNode *is = index_is (m, index, element, length);

    for (guint i = 0; i < whole->n && (is->deps || is->range.lo != 0); i++) {
      part.starts[part.n] =
          whole->starts[i] + offset_of (whole, element * stride);
      part.when[part.n++] =
          whole->n > 1 ? pfx_op (m->graph, AND, whole->when[i], is) : is;
    }
  }
  return part;
}

/* Gathers a swizzled matrix, whose rows are then contiguous. */
static PfxPlace
locate_whole (PfxMachine *m, const PfxExpr *expr)
{
  if (expr->kind == PFX_EXPR_SWIZZLE && expr->type->shape == PFX_SHAPE_MATRIX)
    return place_at (m, pfx_value_of (m, expr), expr->type);
  return pfx_locate (m, expr);
}

static PfxPlace
locate_element (PfxMachine *m, const PfxExpr *expr)
{
  PfxPlace place = locate_whole (m, expr->operands[0]);
  PfxNode *index = *pfx_value_of (m, expr->operands[1]);
  guint stride = expr->type->size, length = place.type->size / stride;

  if (length == 1)
    return place;
  if (!pfx_is_settled (index))
    return spread (m, &place, index, length, stride);

  if (index->deps)
    index = pfx_clamp (
        m->graph, pfx_op (m->graph, ITOF, index), 0, (double) length - 1);
  double element = pfx_choice_of (m, index);
  narrow (&place, (guint) CLAMP (element, 0, length - 1) * stride);
  return place;
}

static PfxPlace
locate_swizzle (PfxMachine *m, const PfxExpr *expr)
{
  PfxPlace place = pfx_locate (m, expr->operands[0]);

  if (!place.picks) {
    place.picks = expr->picks;
    return place;
  }

  guint8 *picks =
      (guint8 *) pfx_push (m, PFX_MAX_COMPONENTS / sizeof (gpointer));
  for (guint i = 0; i < expr->type->size; i++)
    picks[i] = place.picks[expr->picks[i]];
  place.picks = picks;
  return place;
}

PfxPlace
pfx_locate (PfxMachine *m, const PfxExpr *expr)
{
  PfxPlace place;

  pfx_enter (m, expr->at, 0);
  switch (expr->kind) {
    case PFX_EXPR_VARIABLE:
      place = place_at (m, storage_of (m, expr->variable), expr->type);
      break;
    case PFX_EXPR_MEMBER:
      place = pfx_locate (m, expr->operands[0]);
      narrow (&place, expr->offset);
      break;
    case PFX_EXPR_INDEX:
      place = locate_element (m, expr);
      break;
    case PFX_EXPR_SWIZZLE:
      place = locate_swizzle (m, expr);
      break;
    default:
      place = place_at (m, pfx_value_of (m, expr), expr->type);
  }
  place.type = expr->type;
  pfx_leave (m);
  return place;
}

static PfxNode *
content (PfxMachine *m, const PfxPlace *place, guint candidate, guint scalar)
{
  PfxNode *node = place->starts[candidate][offset_of (place, scalar)];

  return node ? node : pfx_number (m, pfx_base_at (place->type, scalar), 0);
}

void
pfx_load (PfxMachine *m, const PfxPlace *place, PfxNode **out)
{
  pfx_spend (m->job, m->at, (gsize) (place->n - 1) * place->type->size * 8);
  for (guint i = 0; i < place->type->size; i++) {
    out[i] = content (m, place, place->n - 1, i);
    for (guint k = place->n - 1; k-- > 0;)
      out[i] = pfx_select (m, place->when[k], content (m, place, k, i), out[i]);
  }
}

void
pfx_store (PfxMachine *m, const PfxPlace *place, PfxNode *const *values)
{
  pfx_spend (m->job, m->at, (gsize) (place->n - 1) * place->type->size * 8);
  for (guint k = 0; k < place->n; k++)
    for (guint i = 0; i < place->type->size; i++)
      place->starts[k][offset_of (place, i)] = place->n == 1
          ? values[i]
          : pfx_select (m, place->when[k], values[i], content (m, place, k, i));
}
