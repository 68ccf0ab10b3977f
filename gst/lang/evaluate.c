/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Expressions to nodes. */

#include "lang/machine.h"

PfxNode **
pfx_value_of (PfxMachine *m, const PfxExpr *expr)
{
  PfxNode **value = pfx_push (m, expr->type->size);

  pfx_evaluate (m, expr, value);
  return value;
}

/* Which of an operand's scalars goes with the result's `i`th. */
static guint
component (const PfxExpr *operand, guint i)
{
  return operand->type->size == 1 ? 0 : i;
}

static void
evaluate_build (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  guint n = 0;

  for (guint k = 0; k < expr->n_operands; k++) {
    const PfxExpr *operand = expr->operands[k];
    guint top = m->top;
    PfxNode **value = pfx_value_of (m, operand);
    guint count =
        expr->n_operands == 1 ? expr->type->size : operand->type->size;

    for (guint i = 0; i < count; i++, n++) {
      guint from = component (operand, i);
      out[n] = pfx_change_base (m, value[from],
          pfx_base_at (operand->type, from), pfx_base_at (expr->type, n));
    }
    m->top = top;
  }
}

/* It has the sign of a, as in C. */
static PfxNode *
remainder_of (PfxGraph *graph, PfxNode *a, PfxNode *b, PfxNode *quotient)
{
  if (a->type == PFX_INT)
    return pfx_op (graph, ISUB, a, pfx_op (graph, IMUL, quotient, b));

  PfxNode *dividend = pfx_op (graph, ABS, a), *divisor = pfx_op (graph, ABS, b);
  /* Pixels are multiplied by a reciprocal in floats, which could leave an exact
   * multiple just short. Uniforms are divided in doubles. */
  double margin = pfx_is_uniform (quotient) ? 0 : 0x1p-23;
  PfxNode *times = pfx_op (graph, FLOOR,
      pfx_op (
          graph, DIV, dividend, pfx_affine (graph, divisor, 1 - margin, 0)));
  PfxNode *zero = pfx_float (graph, 0);
  PfxNode *rest = pfx_op (graph, MAX,
      pfx_op (graph, SUB, dividend, pfx_op (graph, MUL, times, divisor)), zero);
  return pfx_op (graph, SELECT, pfx_op (graph, LT, a, zero),
      pfx_op (graph, SUB, zero, rest), rest);
}

/* Splits a sum into what varies, which it returns, and a uniform offset. */
static PfxNode *
split_offset (PfxMachine *m, PfxNode *node, PfxNode **offset)
{
  *offset = pfx_const (m->graph, node->type, 0);
  for (; (node->op == PFX_OP_ADD || node->op == PFX_OP_SUB ||
             node->op == PFX_OP_IADD || node->op == PFX_OP_ISUB) &&
      pfx_is_uniform (node->args[1]);
      node = node->args[0]) {
    pfx_spend (m->job, m->at, 4);
    *offset = pfx_node (m->graph, node->op, 0,
        (PfxNode *[PFX_MAX_ARITY]){ *offset, node->args[1] });
  }
  return node;
}

/* Ranges alone never end `for (x = uv.x - r; x < uv.x + r; x += step)`. */
static void
cancel_common_term (PfxMachine *m, PfxNode **sides)
{
  PfxNode *offsets[2];

  if (!pfx_is_uniform (sides[0]) && !pfx_is_uniform (sides[1]) &&
      split_offset (m, sides[0], &offsets[0]) ==
          split_offset (m, sides[1], &offsets[1]))
    pfx_copy (sides, offsets, 2);
}

static PfxNode *
apply (PfxMachine *m, const PfxOperator *binary, PfxBase base, PfxNode *a,
    PfxNode *b)
{
  bool swaps = binary->flags & PFX_OPERATOR_SWAPS;
  PfxNode *args[PFX_MAX_ARITY] = { swaps ? b : a, swaps ? a : b };
  PfxOp op = binary->ops[base];

  if (m->tests_loop && (op == PFX_OP_LT || op == PFX_OP_LE || op == PFX_OP_ILT))
    cancel_common_term (m, args);

  PfxNode *result = pfx_node (m->graph, op, 0, args);

  if (binary->flags & PFX_OPERATOR_REMAINDER)
    return remainder_of (m->graph, a, b, result);
  return binary->flags & PFX_OPERATOR_NEGATES ? pfx_op (m->graph, NOT, result)
                                              : result;
}

static void
evaluate_binary (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  const PfxExpr *left = expr->operands[0], *right = expr->operands[1];
  PfxBase base = left->type->base;
  PfxNode **a = pfx_value_of (m, left);

  if (expr->binary->ops[PFX_BASE_INT] == PFX_OP_CONST &&
      expr->type->size == 1 && right->has_effects) {
    bool is_or = expr->binary->ops[base] == PFX_OP_OR;
    if (pfx_verdict (m, *a) == (is_or ? PFX_ALWAYS : PFX_NEVER)) {
      *out = pfx_number (m, base, is_or);
      return;
    }
  }

  PfxNode **b = pfx_value_of (m, right);
  for (guint i = 0; i < expr->type->size; i++)
    out[i] = apply (
        m, expr->binary, base, a[component (left, i)], b[component (right, i)]);
}

static void
evaluate_product (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  PfxNode **a = pfx_value_of (m, expr->operands[0]);
  PfxNode **b = pfx_value_of (m, expr->operands[1]);
  guint columns = expr->operands[1]->type->columns;

  for (guint i = 0; i < expr->type->size; i++) {
    out[i] = pfx_float (m->graph, 0);
    for (guint k = 0; k < expr->n_terms; k++)
      out[i] = pfx_op (m->graph, ADD, out[i],
          pfx_op (m->graph, MUL, a[i / columns * expr->n_terms + k],
              b[k * columns + i % columns]));
  }
}

/* As in HLSL, both sides are evaluated, unless no pixel takes one. */
static void
evaluate_choice (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  const PfxExpr *condition = expr->operands[0];
  PfxNode **when = pfx_value_of (m, condition);

  if (condition->type->size == 1 &&
      (!when[0]->deps || expr->operands[1]->has_effects ||
          expr->operands[2]->has_effects)) {
    PfxVerdict verdict = pfx_verdict (m, *when);
    if (verdict != PFX_SOMETIMES) {
      pfx_evaluate (m, expr->operands[verdict == PFX_ALWAYS ? 1 : 2], out);
      return;
    }
  }

  PfxNode **yes = pfx_value_of (m, expr->operands[1]);
  PfxNode **no = pfx_value_of (m, expr->operands[2]);
  for (guint i = 0; i < expr->type->size; i++)
    out[i] = pfx_select (m, when[component (condition, i)], yes[i], no[i]);
}

static void
evaluate_assignment (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  PfxPlace place = pfx_locate (m, expr->operands[0]);
  PfxNode **outer = m->target, **old = pfx_push (m, expr->type->size);

  pfx_load (m, &place, old);
  m->target = old;
  pfx_evaluate (m, expr->operands[1], out);
  m->target = outer;
  pfx_store (m, &place, out);
  if (expr->kind == PFX_EXPR_ASSIGN_AFTER)
    pfx_copy (out, old, expr->type->size);
}

static void
call_by_component (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  PfxNode ***values = (PfxNode ***) pfx_push (m, expr->n_operands);
  PfxNode **args = pfx_push (m, expr->n_operands);

  for (guint k = 0; k < expr->n_operands; k++)
    values[k] = pfx_value_of (m, expr->operands[k]);
  for (guint i = 0; i < expr->type->size; i++) {
    for (guint k = 0; k < expr->n_operands; k++)
      args[k] = values[k][component (expr->operands[k], i)];
    pfx_invoke (m, expr->function, args, out + i);
  }
}

static void
change_bases (PfxMachine *m, PfxNode **value, const PfxDataType *from,
    const PfxDataType *to)
{
  for (guint i = 0; from->base != to->base && i < to->size; i++)
    value[i] = pfx_change_base (m, value[i], from->base, to->base);
}

static void
evaluate_call (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  const PfxFunction *function = expr->function;
  PfxPlace *places = (PfxPlace *) pfx_push (
      m, expr->n_operands * sizeof (PfxPlace) / sizeof (gpointer));
  gsize size = 0;

  for (guint k = 0; k < expr->n_operands; k++)
    size += expr->operands[k]->type->size;

  PfxNode **args = pfx_push (m, size), **arg = args;
  for (guint k = 0; k < expr->n_operands; k++) {
    const PfxVariable *parameter = &function->parameters[k];

    if (parameter->is_out) {
      places[k] = pfx_locate (m, expr->operands[k]);
      pfx_load (m, &places[k], arg);
      change_bases (m, arg, places[k].type, parameter->type);
    } else {
      pfx_evaluate (m, expr->operands[k], arg);
    }
    arg += parameter->type->size;
  }

  pfx_invoke (m, function, args, out);
  for (guint k = 0; k < expr->n_operands; k++) {
    const PfxVariable *parameter = &function->parameters[k];

    if (parameter->is_out) {
      change_bases (m, args, parameter->type, places[k].type);
      pfx_store (m, &places[k], args);
    }
    args += parameter->type->size;
  }
}

static void
evaluate_place (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  PfxPlace place = pfx_locate (m, expr);

  pfx_load (m, &place, out);
}

void
pfx_evaluate (PfxMachine *m, const PfxExpr *expr, PfxNode **out)
{
  guint top = m->top;

  pfx_enter (m, expr->at, expr->type->size);
  switch (expr->kind) {
    case PFX_EXPR_NUMBER:
      *out = pfx_number (m, expr->type->base, expr->number);
      break;
    case PFX_EXPR_VARIABLE:
    case PFX_EXPR_MEMBER:
    case PFX_EXPR_INDEX:
    case PFX_EXPR_SWIZZLE:
      evaluate_place (m, expr, out);
      break;
    case PFX_EXPR_BUILD:
      evaluate_build (m, expr, out);
      break;
    case PFX_EXPR_BINARY:
      evaluate_binary (m, expr, out);
      break;
    case PFX_EXPR_PRODUCT:
      evaluate_product (m, expr, out);
      break;
    case PFX_EXPR_CHOICE:
      evaluate_choice (m, expr, out);
      break;
    case PFX_EXPR_ASSIGN:
    case PFX_EXPR_ASSIGN_AFTER:
      evaluate_assignment (m, expr, out);
      break;
    case PFX_EXPR_TARGET:
      pfx_copy (out, m->target, expr->type->size);
      break;
    case PFX_EXPR_SEQUENCE:
      pfx_value_of (m, expr->operands[0]);
      pfx_evaluate (m, expr->operands[1], out);
      break;
    case PFX_EXPR_CALL:
      if (expr->function->is_componentwise)
        call_by_component (m, expr, out);
      else
        evaluate_call (m, expr, out);
      break;
  }
  m->top = top;
  pfx_leave (m);
}
