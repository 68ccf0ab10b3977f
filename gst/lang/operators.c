/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each operator means for each type. */

#include "lang/parser.h"

/* clang-format off */
#define OPERATOR(symbol, precedence, bools, ints, uints, floats, flags) \
  { symbol, precedence, \
    { PFX_OP_##bools, PFX_OP_##ints, PFX_OP_##uints, PFX_OP_##floats }, flags }
#define SWAPS PFX_OPERATOR_SWAPS
#define NEGATES PFX_OPERATOR_NEGATES

static const PfxOperator operators[] = {
  OPERATOR ("*",  10, CONST, IMUL,  IMUL,  MUL,   0),
  OPERATOR ("/",  10, CONST, IDIV,  UDIV,  DIV,   0),
  OPERATOR ("%",  10, CONST, IDIV,  UDIV,  DIV,   PFX_OPERATOR_REMAINDER),
  OPERATOR ("+",   9, CONST, IADD,  IADD,  ADD,   0),
  OPERATOR ("-",   9, CONST, ISUB,  ISUB,  SUB,   0),
  OPERATOR ("<<",  8, CONST, SHL,   SHL,   CONST, 0),
  OPERATOR (">>",  8, CONST, SHR,   USHR,  CONST, 0),
  OPERATOR ("<",   7, CONST, ILT,   ULT,   LT,    0),
  OPERATOR (">",   7, CONST, ILT,   ULT,   LT,    SWAPS),
  OPERATOR ("<=",  7, CONST, ILT,   ULT,   LE,    0),
  OPERATOR (">=",  7, CONST, ILT,   ULT,   LE,    SWAPS),
  OPERATOR ("==",  6, CONST, IEQ,   IEQ,   EQ,    0),
  OPERATOR ("!=",  6, CONST, IEQ,   IEQ,   EQ,    NEGATES),
  OPERATOR ("&",   5, AND,   IAND,  IAND,  CONST, 0),
  OPERATOR ("^",   4, CONST, IXOR,  IXOR,  CONST, 0),
  OPERATOR ("|",   3, OR,    IOR,   IOR,   CONST, 0),
  OPERATOR ("&&",  2, AND,   CONST, CONST, CONST, 0),
  OPERATOR ("||",  1, OR,    CONST, CONST, CONST, 0),
};

/* The graph has no <= for integers. */
static const PfxOperator integer_bounds[] = {
  OPERATOR ("<=",  7, CONST, ILT,   ULT,   CONST, SWAPS | NEGATES),
  OPERATOR (">=",  7, CONST, ILT,   ULT,   CONST, NEGATES),
};
/* clang-format on */

const PfxOperator *
pfx_find_operator (const char *symbol, gsize length)
{
  for (guint i = 0; i < G_N_ELEMENTS (operators); i++) {
    const char *known = operators[i].symbol;
    if (*known == *symbol && strlen (known) == length &&
        strncmp (known, symbol, length) == 0)
      return &operators[i];
  }
  return nullptr;
}

static PfxBase
working_base (const PfxOperator *binary, PfxBase left, PfxBase common)
{
  if (binary->ops[PFX_BASE_INT] == PFX_OP_CONST)
    return PFX_BASE_BOOL;
  if (binary->ops[PFX_BASE_INT] == PFX_OP_SHR && common != PFX_BASE_FLOAT)
    common = left;
  if (common == PFX_BASE_BOOL && binary->ops[common] == PFX_OP_CONST)
    return PFX_BASE_INT;
  return common;
}

const PfxExpr *
pfx_expr_binary (PfxParser *p, PfxLocation at, const PfxOperator *binary,
    const PfxExpr *a, const PfxExpr *b)
{
  const PfxExpr *operands[] = { a, b };
  const PfxDataType *type = pfx_common_type (p, operands, 2);
  PfxBase base = working_base (binary, a->type->base, type->base);

  if (binary->ops[base] == PFX_OP_CONST)
    pfx_fail (
        p->job, at, "'%s' needs integers, not %s", binary->symbol, type->name);
  if (binary->ops[PFX_BASE_FLOAT] == PFX_OP_LE && base != PFX_BASE_FLOAT)
    binary = &integer_bounds[*binary->symbol == '>'];

  type = pfx_with_base (type, base);
  for (guint i = 0; i < 2; i++)
    operands[i] = pfx_convert_operand (p, operands[i], type);
  if (pfx_ops[binary->ops[base]].type == PFX_BOOL)
    type = pfx_with_base (type, PFX_BASE_BOOL);

  PfxExpr *expr = pfx_expr_new (p, PFX_EXPR_BINARY, a->at, type, operands, 2);
  expr->binary = binary;
  return expr;
}

const PfxExpr *
pfx_expr_unary (PfxParser *p, const PfxToken *symbol, const PfxExpr *operand)
{
  PfxLocation at = symbol->at;
  const PfxExpr *zero = pfx_expr_number (p, at, PFX_BASE_INT, 0);
  const PfxExpr *minus_one = pfx_expr_number (p, at, PFX_BASE_INT, -1);

  switch (*symbol->text) {
    case '!':
      if (operand->type->base != PFX_BASE_BOOL)
        return pfx_expr_binary (
            p, at, pfx_find_operator ("==", 2), zero, operand);
      return pfx_expr_choice (p, operand,
          pfx_expr_number (p, at, PFX_BASE_BOOL, false),
          pfx_expr_number (p, at, PFX_BASE_BOOL, true));
    case '~':
      return pfx_expr_binary (
          p, at, pfx_find_operator ("^", 1), minus_one, operand);
    default:
      return pfx_expr_binary (
          p, at, pfx_find_operator (symbol->text, 1), zero, operand);
  }
}

PfxExpr *
pfx_expr_assign (PfxParser *p, PfxLocation at, const PfxOperator *binary,
    const PfxExpr *target, const PfxExpr *value)
{
  pfx_require_writable (p, target);
  if (binary) {
    PfxExpr *old =
        pfx_expr_new (p, PFX_EXPR_TARGET, value->at, target->type, nullptr, 0);
    value = pfx_expr_binary (p, at, binary, old, value);
  }

  const PfxExpr *operands[] = { target, pfx_convert (p, value, target->type) };
  PfxExpr *expr =
      pfx_expr_new (p, PFX_EXPR_ASSIGN, target->at, target->type, operands, 2);
  expr->is_constant = false;
  expr->has_effects = true;
  return expr;
}

PfxExpr *
pfx_expr_step (PfxParser *p, const PfxToken *symbol, const PfxExpr *target)
{
  return pfx_expr_assign (p, symbol->at, pfx_find_operator (symbol->text, 1),
      target, pfx_expr_number (p, symbol->at, PFX_BASE_INT, 1));
}
