/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Typed expressions, and the conversions between types. */

#include "lang/parser.h"

/* What ranks overloads. Each outweighs a few of the one before. */
enum {
  COST_WIDEN = 1,
  COST_NARROW = 8,
  COST_SPREAD = 64,
  COST_TRUNCATE = 1024
};

PfxExpr *
pfx_expr_new (PfxParser *p, PfxExprKind kind, PfxLocation at,
    const PfxDataType *type, const PfxExpr *const *operands, guint n)
{
  PfxExpr *expr = pfx_new (p->job->keep, PfxExpr, 1);

  *expr = (PfxExpr){ .kind = kind,
    .type = type,
    .at = at,
    .is_constant = true,
    .n_operands = n,
    .operands =
        pfx_arena_copy (p->job->keep, operands, n * sizeof (gpointer)) };
  for (guint i = 0; i < n; i++) {
    expr->depth = MAX (expr->depth, operands[i]->depth + 1);
    expr->is_constant &= operands[i]->is_constant;
    expr->has_effects |= operands[i]->has_effects;
  }
  pfx_spend (p->job, at, 4);
  if (expr->depth > PFX_MAX_DEPTH)
    pfx_fail (
        p->job, at, "operations are chained more than %d deep", PFX_MAX_DEPTH);
  return expr;
}

const PfxExpr *
pfx_expr_number (PfxParser *p, PfxLocation at, PfxBase base, double value)
{
  PfxExpr *expr = pfx_expr_new (
      p, PFX_EXPR_NUMBER, at, pfx_vector_type (base, 1), nullptr, 0);

  expr->number = value;
  return expr;
}

const PfxExpr *
pfx_expr_variable (PfxParser *p, PfxLocation at, PfxVariable *variable)
{
  PfxExpr *expr =
      pfx_expr_new (p, PFX_EXPR_VARIABLE, at, variable->type, nullptr, 0);

  expr->variable = variable;
  expr->is_constant = variable->storage == PFX_STORAGE_STATIC &&
      variable->initial && variable->initial->is_constant &&
      (variable->is_const || (!p->function && !variable->is_written));
  if (p->function && variable->storage != PFX_STORAGE_LOCAL)
    p->function->is_pure &= expr->is_constant;
  if (!at.source->is_ours && g_str_equal (variable->name, "_ZBufferParams"))
    p->program->decodes_depth = true;
  return expr;
}

void
pfx_require_numeric (PfxParser *p, const PfxExpr *expr)
{
  if (!pfx_is_numeric (expr->type))
    pfx_fail (p->job, expr->at, "expected a number, vector or matrix, not %s",
        expr->type->name);
}

double
pfx_require_constant (PfxParser *p, const PfxExpr *expr)
{
  pfx_require_numeric (p, expr);
  if (!expr->is_constant)
    pfx_fail (p->job, expr->at, "this must be a constant");
  return pfx_constant_value (p->job, expr, 0);
}

void
pfx_require_writable (PfxParser *p, const PfxExpr *expr)
{
  while (expr->kind == PFX_EXPR_MEMBER || expr->kind == PFX_EXPR_INDEX ||
      expr->kind == PFX_EXPR_SWIZZLE)
    expr = expr->operands[0];
  if (expr->kind != PFX_EXPR_VARIABLE || p->reads_tag)
    pfx_fail (p->job, expr->at, "this cannot be assigned to");

  PfxVariable *variable = expr->variable;
  if (variable->is_const)
    pfx_fail (p->job, expr->at, "'%s' is constant", variable->name);
  if (variable->storage == PFX_STORAGE_LOCAL)
    return;
  if (p->function)
    p->function->has_effects = true;
  if (!variable->is_written) {
    variable->is_written = true;
    variable->slot = p->program->n_written_slots;
    p->program->n_written_slots += variable->type->size;
  }
  if (p->program->n_written_slots > PFX_MAX_LIVE_SCALARS)
    pfx_fail (p->job, expr->at, "the variables hold over %d numbers",
        PFX_MAX_LIVE_SCALARS);
}

const PfxExpr *
pfx_expr_swizzle (PfxParser *p, const PfxExpr *operand, const PfxDataType *type,
    const guint8 *picks)
{
  bool twice = operand->kind == PFX_EXPR_SWIZZLE;
  PfxExpr *expr = pfx_expr_new (p, PFX_EXPR_SWIZZLE, operand->at, type,
      twice ? operand->operands : &operand, 1);

  for (guint i = 0; i < type->size; i++)
    expr->picks[i] = twice ? operand->picks[picks[i]] : picks[i];
  return expr;
}

/* Reads one of _m00 to _m33, or of _11 to _44. */
static gint
read_matrix_pick (const PfxDataType *type, const char **name)
{
  const char *c = *name;
  char first = '1';

  if (*c++ != '_')
    return -1;
  if (*c == 'm') {
    first = '0';
    c++;
  }
  if (!c[0] || (guint) (c[0] - first) >= type->rows ||
      (guint) (c[1] - first) >= type->columns)
    return -1;
  *name = c + 2;
  return (c[0] - first) * (gint) type->columns + c[1] - first;
}

static gint
read_vector_pick (const PfxDataType *type, const char **name)
{
  static const char letters[] = "xyzwrgbastpq";
  const char *letter = strchr (letters, *(*name)++);
  gint pick = letter ? (gint) (letter - letters) % 4 : -1;

  return pick < (gint) type->size ? pick : -1;
}

const PfxExpr *
pfx_expr_member (PfxParser *p, const PfxExpr *operand, const PfxToken *name)
{
  const PfxDataType *type = operand->type;
  const PfxField *field = pfx_find_field (type, name->text);

  if (field) {
    PfxExpr *expr = pfx_expr_new (
        p, PFX_EXPR_MEMBER, operand->at, field->type, &operand, 1);
    expr->offset = field->offset;
    return expr;
  }
  if (type->element && pfx_token_is (name, "Length"))
    return pfx_expr_number (p, name->at, PFX_BASE_INT, type->length);

  guint8 picks[4] = {};
  guint n = 0;
  const char *rest = name->text;
  do {
    gint pick = type->shape == PFX_SHAPE_MATRIX
        ? read_matrix_pick (type, &rest)
        : read_vector_pick (type, &rest);
    if (!pfx_is_numeric (type) || pick < 0 || n == G_N_ELEMENTS (picks))
      pfx_fail (
          p->job, name->at, "%s has no member '%s'", type->name, name->text);
    picks[n++] = pick;
  } while (*rest);
  return pfx_expr_swizzle (p, operand, pfx_vector_type (type->base, n), picks);
}

const PfxExpr *
pfx_expr_index (PfxParser *p, const PfxExpr *operand, const PfxExpr *index)
{
  const PfxDataType *element = pfx_element_type (operand->type);

  if (!element)
    pfx_fail (p->job, index->at, "%s cannot be indexed", operand->type->name);
  if (index->kind == PFX_EXPR_NUMBER &&
      index->number * element->size >= operand->type->size)
    pfx_fail (p->job, index->at, "the index is past the end of %s",
        operand->type->name);

  const PfxExpr *operands[] = { operand,
    pfx_convert (p, index, pfx_vector_type (PFX_BASE_INT, 1)) };
  return pfx_expr_new (p, PFX_EXPR_INDEX, operand->at, element, operands, 2);
}

const PfxExpr *
pfx_expr_build (PfxParser *p, PfxLocation at, const PfxDataType *type,
    const PfxExpr *const *operands, guint n)
{
  gsize size = 0;

  for (guint i = 0; i < n; i++) {
    if (pfx_is_numeric (type) && !operands[i]->type->element)
      pfx_require_numeric (p, operands[i]);
    size += operands[i]->type->size;
  }
  if (size != type->size && (size != 1 || n != 1))
    pfx_fail (p->job, at, "%s takes %u numbers, not %" G_GSIZE_FORMAT,
        type->name, type->size, size);
  return pfx_expr_new (p, PFX_EXPR_BUILD, at, type, operands, n);
}

static bool
is_line (const PfxDataType *type)
{
  return type->rows == 1 || type->columns == 1;
}

static guint
reshaping_cost (const PfxDataType *from, const PfxDataType *to)
{
  if (from->rows == to->rows && from->columns == to->columns)
    return from->shape == to->shape ? 0 : COST_NARROW;
  if (from->size == 1)
    return COST_SPREAD;
  if (from->size == to->size && from->shape != to->shape)
    return COST_SPREAD;
  if ((to->rows <= from->rows && to->columns <= from->columns) ||
      (is_line (from) && is_line (to) && to->size <= from->size))
    return COST_TRUNCATE + COST_SPREAD * (from->size - to->size);
  return PFX_NO_CONVERSION;
}

guint
pfx_conversion_cost (const PfxDataType *from, const PfxDataType *to)
{
  if (pfx_same_type (from, to))
    return 0;
  if (!pfx_is_numeric (from) || !pfx_is_numeric (to))
    return PFX_NO_CONVERSION;

  guint cost = reshaping_cost (from, to);
  if (cost == PFX_NO_CONVERSION)
    return cost;
  if (from->base <= to->base)
    return cost + COST_WIDEN * (to->base - from->base);
  return cost + COST_NARROW * (from->base == PFX_BASE_FLOAT ? 2 : 1);
}

const PfxExpr *
pfx_reshape (PfxParser *p, const PfxExpr *expr, const PfxDataType *like)
{
  const PfxDataType *from = expr->type;
  const PfxDataType *to = pfx_with_base (like, from->base);
  bool is_corner = to->rows <= from->rows && to->columns <= from->columns;
  guint8 picks[PFX_MAX_COMPONENTS] = {};

  if (from == to)
    return expr;
  for (guint i = 0; i < to->size; i++)
    picks[i] = is_corner ? i / to->columns * from->columns + i % to->columns
                         : i % from->size;
  return pfx_expr_swizzle (p, expr, to, picks);
}

const PfxExpr *
pfx_convert (PfxParser *p, const PfxExpr *expr, const PfxDataType *type)
{
  if (pfx_same_type (expr->type, type))
    return expr;
  if (pfx_conversion_cost (expr->type, type) == PFX_NO_CONVERSION)
    pfx_fail (p->job, expr->at, "cannot convert %s to %s", expr->type->name,
        type->name);
  if (expr->kind == PFX_EXPR_NUMBER && expr->number >= 0 &&
      type == pfx_vector_type (PFX_BASE_FLOAT, 1))
    return pfx_expr_number (p, expr->at, PFX_BASE_FLOAT, expr->number);
  if (expr->type->size > 1)
    expr = pfx_reshape (p, expr, type);
  return expr->type == type ? expr
                            : pfx_expr_build (p, expr->at, type, &expr, 1);
}

const PfxExpr *
pfx_cast (PfxParser *p, const PfxExpr *expr, const PfxDataType *type)
{
  const PfxDataType *from = expr->type;

  if ((pfx_is_numeric (from) && pfx_is_numeric (type)) ||
      from->shape > PFX_SHAPE_STRUCT || type->shape > PFX_SHAPE_STRUCT)
    return pfx_convert (p, expr, type);
  return pfx_expr_build (p, expr->at, type, &expr, 1);
}

const PfxDataType *
pfx_common_type (PfxParser *p, const PfxExpr *const *operands, guint n)
{
  const PfxDataType *common = pfx_vector_type (PFX_BASE_BOOL, 1);

  for (guint i = 0; i < n; i++) {
    pfx_require_numeric (p, operands[i]);

    const PfxDataType *type = operands[i]->type;
    PfxBase base = MAX (common->base, type->base);
    if (type->size > 1 && (common->size == 1 || type->size < common->size))
      common = type;
    common = pfx_with_base (common, base);
  }
  return common;
}

const PfxExpr *
pfx_convert_operand (PfxParser *p, const PfxExpr *expr, const PfxDataType *type)
{
  return pfx_convert (
      p, expr, expr->type->size == 1 ? pfx_vector_type (type->base, 1) : type);
}

const PfxExpr *
pfx_expr_choice (PfxParser *p, const PfxExpr *condition, const PfxExpr *yes,
    const PfxExpr *no)
{
  const PfxExpr *operands[] = { condition, yes, no };
  const PfxDataType *type = yes->type;
  const PfxDataType *truth = pfx_vector_type (PFX_BASE_BOOL, 1);

  if (pfx_is_numeric (type)) {
    type = pfx_with_base (
        pfx_common_type (p, operands, 3), MAX (type->base, no->type->base));
    truth = pfx_with_base (type, PFX_BASE_BOOL);
  }
  operands[0] = pfx_convert_operand (p, condition, truth);
  operands[1] = pfx_convert (p, yes, type);
  operands[2] = pfx_convert (p, no, type);
  return pfx_expr_new (p, PFX_EXPR_CHOICE, condition->at, type, operands, 3);
}
