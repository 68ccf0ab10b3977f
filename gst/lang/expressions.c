/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The grammar of expressions. */

#include "lang/parser.h"

static const PfxExpr *parse_unary (PfxParser *p);

static const PfxExpr *
parse_number (PfxParser *p)
{
  const PfxToken *token = pfx_advance (&p->in);
  const char *text = token->text;
  bool is_hex = g_ascii_strncasecmp (text, "0x", 2) == 0;
  bool is_float = !is_hex && strpbrk (text, ".eEfFhH");
  char *suffix;
  double value = is_float ? g_ascii_strtod (text, &suffix)
                          : (double) g_ascii_strtoull (text, &suffix, 0);

  if (strlen (suffix) > 2 ||
      suffix[strspn (suffix, is_float ? "fFhHlL" : "uUlL")])
    pfx_fail (p->job, token->at, "'%s' is not a number", text);
  if (is_float || value > G_MAXUINT32)
    return pfx_expr_number (p, token->at, PFX_BASE_FLOAT, value);
  if (value > G_MAXINT32)
    return pfx_expr_number (p, token->at, PFX_BASE_UINT, value - 0x1p32);
  return pfx_expr_number (p, token->at,
      strpbrk (suffix, "uU") ? PFX_BASE_UINT : PFX_BASE_INT, value);
}

/* `object` goes before the arguments in brackets, unless it is NULL. */
static const PfxExpr **
parse_arguments (PfxParser *p, const PfxExpr *object, guint *n_args)
{
  guint n = object != nullptr, room = 4;
  const PfxExpr **args = pfx_new (p->job->scratch, const PfxExpr *, room);

  args[0] = object;
  pfx_expect (&p->in, "(");
  if (!pfx_sees (&p->in, ")")) {
    do {
      if (n == PFX_MAX_MEMBERS)
        pfx_fail (
            p->job, p->in.token->at, "over %d arguments", PFX_MAX_MEMBERS);
      if (n == room) {
        room *= 2;
        args = memcpy (pfx_new (p->job->scratch, const PfxExpr *, room), args,
            n * sizeof *args);
      }
      args[n++] = pfx_parse_assignment (p);
    } while (pfx_accept (&p->in, ","));
  }
  pfx_expect (&p->in, ")");
  *n_args = n;
  return args;
}

static const PfxExpr *
parse_call (PfxParser *p, const PfxToken *name, const PfxExpr *object)
{
  guint n_args;
  const PfxExpr **args = parse_arguments (p, object, &n_args);

  return pfx_expr_call (p, name, object != nullptr, args, n_args);
}

static const PfxExpr *
parse_constructor (PfxParser *p)
{
  PfxLocation at = p->in.token->at;
  const PfxDataType *type = pfx_parse_type (p);
  guint n_args;
  const PfxExpr **args = parse_arguments (p, nullptr, &n_args);

  return n_args == 1 ? pfx_cast (p, args[0], type)
                     : pfx_expr_build (p, at, type, args, n_args);
}

static const PfxExpr *
parse_name (PfxParser *p)
{
  if (pfx_find_type (p, p->in.token->text))
    return parse_constructor (p);

  const PfxToken *name = pfx_advance (&p->in);
  if (pfx_sees (&p->in, "("))
    return parse_call (p, name, nullptr);
  if (pfx_token_is (name, "true") || pfx_token_is (name, "false"))
    return pfx_expr_number (p, name->at, PFX_BASE_BOOL, *name->text == 't');

  const PfxSymbol *symbol = pfx_find_symbol (p, name->text);
  /* A keyword that is on has become 1, so `if (KEYWORD)` works. */
  if (!symbol && p->keywords && g_hash_table_contains (p->keywords, name->text))
    return pfx_expr_number (p, name->at, PFX_BASE_BOOL, false);
  /* A variable is zero in its own initialiser. */
  if (!symbol && p->initialising && pfx_token_is (name, p->initialising->name))
    return pfx_cast (p, pfx_expr_number (p, name->at, PFX_BASE_INT, 0),
        p->initialising->type);
  if (!symbol)
    pfx_fail_unknown (
        p, name, p->in.token->kind == PFX_TOKEN_NAME ? "type" : "name");
  return pfx_expr_variable (p, name->at, symbol->variable);
}

static const PfxExpr *
parse_primary (PfxParser *p)
{
  if (p->in.token->kind == PFX_TOKEN_NUMBER)
    return parse_number (p);
  if (p->in.token->kind == PFX_TOKEN_NAME)
    return parse_name (p);
  if (!pfx_accept (&p->in, "("))
    pfx_expected (&p->in, "an expression");

  const PfxExpr *expr = pfx_parse_expression (p);
  pfx_expect (&p->in, ")");
  return expr;
}

static const PfxExpr *
parse_subscript (PfxParser *p, const PfxExpr *operand)
{
  const PfxExpr *args[] = { operand, pfx_parse_expression (p) };
  PfxToken method = { .text = "Texel", .at = args[1]->at };

  pfx_expect (&p->in, "]");
  if (operand->type->shape == PFX_SHAPE_TEXTURE)
    return pfx_expr_call (p, &method, true, args, 2);
  return pfx_expr_index (p, operand, args[1]);
}

static const PfxExpr *
parse_postfix (PfxParser *p)
{
  const PfxExpr *expr = parse_primary (p);

  for (;;) {
    if (pfx_accept (&p->in, ".")) {
      const PfxToken *name =
          pfx_expect_kind (&p->in, PFX_TOKEN_NAME, "a member's name");
      expr = pfx_sees (&p->in, "(") ? parse_call (p, name, expr)
                                    : pfx_expr_member (p, expr, name);
    } else if (pfx_accept (&p->in, "[")) {
      expr = parse_subscript (p, expr);
    } else if (pfx_sees (&p->in, "++") || pfx_sees (&p->in, "--")) {
      PfxExpr *step = pfx_expr_step (p, pfx_advance (&p->in), expr);
      step->kind = PFX_EXPR_ASSIGN_AFTER;
      expr = step;
    } else {
      return expr;
    }
  }
}

static bool
sees_cast (const PfxParser *p)
{
  const PfxToken *token = p->in.token;

  return pfx_token_is (token, "(") && token[1].kind == PFX_TOKEN_NAME &&
      (pfx_token_is (token + 1, "const") ||
          pfx_token_is (token + 1, "unsigned") ||
          (!pfx_token_is (token + 2, "(") && pfx_find_type (p, token[1].text)));
}

static const PfxExpr *
parse_prefixed (PfxParser *p)
{
  const PfxToken *token = p->in.token;

  if (token->kind != PFX_TOKEN_SYMBOL)
    return parse_postfix (p);
  if (pfx_accept (&p->in, "++") || pfx_accept (&p->in, "--"))
    return pfx_expr_step (p, token, parse_unary (p));
  if (!token->text[1] && strchr ("+-!~", *token->text)) {
    pfx_advance (&p->in);
    return pfx_expr_unary (p, token, parse_unary (p));
  }
  if (!sees_cast (p))
    return parse_postfix (p);

  pfx_advance (&p->in);
  pfx_accept (&p->in, "const");
  const PfxDataType *type = pfx_parse_dimensions (p, pfx_parse_type (p));
  pfx_expect (&p->in, ")");
  return pfx_cast (p, parse_unary (p), type);
}

static const PfxExpr *
parse_unary (PfxParser *p)
{
  pfx_nest (p->job, p->in.token->at);
  const PfxExpr *expr = parse_prefixed (p);
  pfx_unnest (p->job);
  return expr;
}

static const PfxExpr *
parse_binary (PfxParser *p, guint weakest)
{
  const PfxExpr *left = parse_unary (p);

  for (;;) {
    const PfxToken *token = p->in.token;
    const PfxOperator *binary =
        pfx_find_operator (token->text, strlen (token->text));

    if (!binary || binary->precedence < weakest)
      return left;
    pfx_advance (&p->in);
    left = pfx_expr_binary (
        p, token->at, binary, left, parse_binary (p, binary->precedence + 1));
  }
}

static const PfxExpr *
parse_choice (PfxParser *p, const PfxExpr *condition)
{
  const PfxExpr *yes = pfx_parse_expression (p);

  pfx_expect (&p->in, ":");
  return pfx_expr_choice (p, condition, yes, pfx_parse_assignment (p));
}

const PfxExpr *
pfx_parse_assignment (PfxParser *p)
{
  const PfxExpr *expr = parse_binary (p, 0);
  const PfxToken *token = p->in.token;
  gsize length = strlen (token->text);

  if (token->kind != PFX_TOKEN_SYMBOL)
    return expr;
  pfx_nest (p->job, token->at);
  if (pfx_accept (&p->in, "?")) {
    expr = parse_choice (p, expr);
  } else if (token->text[length - 1] == '=') {
    pfx_advance (&p->in);
    expr = pfx_expr_assign (p, token->at,
        pfx_find_operator (token->text, length - 1), expr,
        pfx_parse_assignment (p));
  }
  pfx_unnest (p->job);
  return expr;
}

const PfxExpr *
pfx_parse_expression (PfxParser *p)
{
  const PfxExpr *expr = pfx_parse_assignment (p);

  while (pfx_accept (&p->in, ",")) {
    const PfxExpr *operands[] = { expr, pfx_parse_assignment (p) };
    expr = pfx_expr_new (
        p, PFX_EXPR_SEQUENCE, expr->at, operands[1]->type, operands, 2);
  }
  return expr;
}

void
pfx_parse_items (PfxParser *p, GArray *items)
{
  pfx_nest (p->job, p->in.token->at);
  pfx_expect (&p->in, "{");
  while (!pfx_sees (&p->in, "}")) {
    if (pfx_sees (&p->in, "{")) {
      pfx_parse_items (p, items);
    } else {
      const PfxExpr *item = pfx_parse_assignment (p);
      g_array_append_vals (items, &item, 1);
    }
    if (!pfx_accept (&p->in, ","))
      break;
  }
  pfx_expect (&p->in, "}");
  pfx_unnest (p->job);
}

bool
pfx_parse_condition (PfxJob *job, const PfxToken *tokens)
{
  PfxParser parser = { .in = { job, tokens }, .job = job };

  /* Unity's preprocessor ignores what follows, such as a semicolon. */
  return pfx_require_constant (&parser, pfx_parse_assignment (&parser)) != 0;
}
