/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Choosing among overloads, and the intrinsics that take any matrix. */

#include "lang/parser.h"

typedef struct {
  const PfxFunction *function;
  guint cost;
  bool is_named; /* some function has the name */
} Match;

static guint
call_cost (const PfxFunction *function, const PfxExpr **args, guint n_args)
{
  guint total = 0;

  if (n_args > function->n_parameters)
    return PFX_NO_CONVERSION;
  for (guint i = 0; i < function->n_parameters; i++) {
    const PfxVariable *parameter = &function->parameters[i];
    if (i >= n_args) {
      if (!parameter->initial)
        return PFX_NO_CONVERSION;
      continue;
    }

    const PfxDataType *type = args[i]->type;
    if (function->is_componentwise && pfx_is_numeric (type))
      type = pfx_vector_type (type->base, 1);
    guint cost = pfx_conversion_cost (type, parameter->type);
    if (cost == PFX_NO_CONVERSION ||
        (parameter->is_out && type->size < parameter->type->size))
      return PFX_NO_CONVERSION;
    total += cost;
  }
  return total;
}

/* On a tie the program's own function wins, and then the latest. */
static Match
best_match (PfxParser *p, PfxLocation at, const char *name,
    const PfxExpr **args, guint n_args)
{
  Match best = { nullptr, PFX_NO_CONVERSION, false };

  for (const PfxNames *n = &p->names; n && n->functions; n = n->outer) {
    const PfxFunction *function = g_hash_table_lookup (n->functions, name);

    for (; function; function = function->overload) {
      /* A wrapper may have the name of the intrinsic that it calls. */
      guint cost = call_cost (function, args, n_args);
      if (function == p->function && cost != PFX_NO_CONVERSION)
        cost = PFX_NO_CONVERSION - 1;
      pfx_spend (p->job, at, 1 + n_args);
      if (cost < best.cost)
        best = (Match){ function, cost, true };
      best.is_named = true;
    }
  }
  return best;
}

static const PfxExpr *
transpose (PfxParser *p, const PfxExpr *matrix)
{
  const PfxDataType *type = matrix->type;
  guint8 picks[PFX_MAX_COMPONENTS];

  pfx_require_numeric (p, matrix);
  for (guint i = 0; i < type->size; i++)
    picks[i] = i % type->rows * type->columns + i / type->rows;
  return pfx_expr_swizzle (p, matrix,
      pfx_matrix_type (type->base, type->columns, type->rows), picks);
}

/* A vector is a row on the left and a column on the right. */
static const PfxExpr *
product (PfxParser *p, PfxLocation at, const PfxExpr *a, const PfxExpr *b)
{
  pfx_require_numeric (p, a);
  pfx_require_numeric (p, b);
  if (a->type->size == 1 || b->type->size == 1)
    return pfx_expr_binary (p, at, pfx_find_operator ("*", 1), a, b);

  bool has_vector =
      a->type->shape == PFX_SHAPE_VECTOR || b->type->shape == PFX_SHAPE_VECTOR;
  if (b->type->shape == PFX_SHAPE_VECTOR)
    b = transpose (p, b);

  guint rows = a->type->rows, columns = b->type->columns;
  guint n_terms = MIN (a->type->columns, b->type->rows);
  const PfxExpr *operands[] = {
    pfx_convert (p, a, pfx_matrix_type (PFX_BASE_FLOAT, rows, n_terms)),
    pfx_convert (p, b, pfx_matrix_type (PFX_BASE_FLOAT, n_terms, columns))
  };
  PfxExpr *expr = pfx_expr_new (p, PFX_EXPR_PRODUCT, at,
      has_vector ? pfx_vector_type (PFX_BASE_FLOAT, rows * columns)
                 : pfx_matrix_type (PFX_BASE_FLOAT, rows, columns),
      operands, 2);
  expr->n_terms = n_terms;
  return expr;
}

[[noreturn]] static void
fail_mismatch (
    PfxParser *p, const PfxToken *name, const PfxExpr **args, guint n_args)
{
  const char *list = "";

  for (guint i = 0; i < n_args; i++)
    list = pfx_arena_printf (p->job->scratch, "%.200s%s%s", list, i ? ", " : "",
        args[i]->type->name);
  pfx_fail (p->job, name->at, "no form of '%s' takes (%s)", name->text, list);
}

static const PfxExpr *
bind_argument (PfxParser *p, const PfxVariable *parameter, const PfxExpr *arg)
{
  if (!parameter->is_out)
    return pfx_convert (p, arg, parameter->type);
  pfx_require_writable (p, arg);
  return pfx_is_numeric (arg->type) ? pfx_reshape (p, arg, parameter->type)
                                    : arg;
}

static const PfxExpr *
call (PfxParser *p, PfxLocation at, const PfxFunction *function,
    const PfxExpr **given, guint n_given)
{
  const PfxDataType *shape = function->is_componentwise
      ? pfx_common_type (p, given, n_given)
      : nullptr;
  const PfxExpr **args =
      pfx_new (p->job->scratch, const PfxExpr *, function->n_parameters);
  PfxFunction *caller = p->function ? p->function : &p->file;
  bool has_outputs = false;

  for (guint i = 0; i < function->n_parameters; i++) {
    const PfxVariable *parameter = &function->parameters[i];
    const PfxExpr *arg = i < n_given ? given[i] : parameter->initial;

    args[i] = shape ? pfx_convert_operand (
                          p, arg, pfx_with_base (shape, parameter->type->base))
                    : bind_argument (p, parameter, arg);
    has_outputs |= parameter->is_out;
    caller->is_pure &= i < n_given;
  }

  PfxExpr *expr = pfx_expr_new (p, PFX_EXPR_CALL, at,
      shape ? pfx_with_base (shape, function->type->base) : function->type,
      args, function->n_parameters);
  bool is_known = function->body || function->native;
  expr->function = function;
  expr->is_constant &= is_known && function->is_pure && !has_outputs;
  expr->has_effects |= !is_known || function->has_effects || has_outputs;
  caller->is_pure &= is_known && function->is_pure;
  caller->has_effects |= !is_known || function->has_effects;
  if (function->visit != PFX_VISITED) {
    GSList link = { expr, caller->calls };
    caller->calls = pfx_arena_copy (p->job->keep, &link, sizeof link);
  }
  return expr;
}

const PfxExpr *
pfx_expr_call (PfxParser *p, const PfxToken *name, bool is_method,
    const PfxExpr **args, guint n_args)
{
  const char *key = is_method
      ? pfx_arena_printf (p->job->scratch, "__%s", name->text)
      : name->text;
  Match match = best_match (p, name->at, key, args, n_args);

  if (!match.function || match.cost > 0) {
    if (g_str_equal (key, "mul") && n_args == 2 &&
        pfx_is_numeric (args[0]->type) && pfx_is_numeric (args[1]->type))
      return product (p, name->at, args[0], args[1]);
    if (g_str_equal (key, "transpose") && n_args == 1)
      return transpose (p, args[0]);
  }
  if (match.function)
    return call (p, name->at, match.function, args, n_args);
  if (match.is_named || g_str_equal (key, "mul") ||
      g_str_equal (key, "transpose"))
    fail_mismatch (p, name, args, n_args);
  pfx_fail_unknown (p, name, is_method ? "method" : "function");
}

void
pfx_check_calls (PfxParser *p, const PfxFunction *function)
{
  PfxFunction *visited = (PfxFunction *) function;

  if (function->visit == PFX_VISITED)
    return;
  visited->visit = PFX_VISITING;
  for (const GSList *link = function->calls; link; link = link->next) {
    const PfxExpr *expr = link->data;
    const PfxFunction *callee = expr->function;

    if (callee->visit == PFX_VISITING)
      pfx_fail (p->job, expr->at, "'%s' calls itself: HLSL has no recursion",
          callee->name);
    if (!callee->body && !callee->native)
      pfx_fail (p->job, expr->at, "'%s' has no body", callee->name);
    pfx_nest (p->job, expr->at);
    pfx_check_calls (p, callee);
    pfx_unnest (p->job);
  }
  visited->visit = PFX_VISITED;
}
