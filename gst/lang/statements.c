/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The grammar of statements. */

#include "lang/parser.h"

static PfxStatement *parse_statement (PfxParser *p);

PfxStatement *
pfx_statement_new (PfxParser *p, PfxStatementKind kind, PfxLocation at)
{
  PfxStatement statement = { .kind = kind, .at = at, .n_live = p->n_live };

  return pfx_arena_copy (p->job->keep, &statement, sizeof statement);
}

static const PfxExpr *
parse_scalar (PfxParser *p, PfxBase base)
{
  return pfx_convert (p, pfx_parse_expression (p), pfx_vector_type (base, 1));
}

static const PfxExpr *
parse_bracketed (PfxParser *p, PfxBase base)
{
  pfx_expect (&p->in, "(");
  const PfxExpr *expr = parse_scalar (p, base);
  pfx_expect (&p->in, ")");
  return expr;
}

static PfxStatement *
parse_scoped (PfxParser *p)
{
  PfxScope scope = pfx_open_scope (p);
  PfxStatement *statement = parse_statement (p);

  pfx_close_scope (p, scope);
  return statement;
}

static PfxStatement *
parse_label (PfxParser *p)
{
  PfxStatement *label =
      pfx_statement_new (p, PFX_STATEMENT_CASE, p->in.token->at);

  if (pfx_token_is (pfx_advance (&p->in), "case")) {
    label->expr = parse_scalar (p, PFX_BASE_INT);
    pfx_require_constant (p, label->expr);
  }
  pfx_expect (&p->in, ":");
  return label;
}

static const PfxStatement *
parse_braced (PfxParser *p, bool has_labels)
{
  const PfxStatement *first = nullptr, **link = &first;
  PfxScope scope = pfx_open_scope (p);

  pfx_expect (&p->in, "{");
  while (!pfx_accept (&p->in, "}")) {
    if (p->in.token->kind == PFX_TOKEN_END)
      pfx_expected (&p->in, "'}'");

    PfxStatement *statement = has_labels &&
            (pfx_sees (&p->in, "case") || pfx_sees (&p->in, "default"))
        ? parse_label (p)
        : parse_statement (p);
    *link = statement;
    link = &statement->next;
  }
  pfx_close_scope (p, scope);
  return first;
}

PfxStatement *
pfx_parse_block (PfxParser *p)
{
  PfxStatement *block =
      pfx_statement_new (p, PFX_STATEMENT_BLOCK, p->in.token->at);

  block->body = parse_braced (p, false);
  return block;
}

static void
parse_loop_body (PfxParser *p, PfxStatement *loop)
{
  bool may_break = p->may_break, may_continue = p->may_continue;

  p->may_break = p->may_continue = true;
  loop->body = parse_scoped (p);
  p->may_break = may_break;
  p->may_continue = may_continue;
}

/* A declaration, an expression or nothing, and a semicolon. */
static PfxStatement *
parse_simple (PfxParser *p)
{
  if (pfx_sees_declaration (p))
    return pfx_parse_declaration (p);

  PfxStatement *statement =
      pfx_statement_new (p, PFX_STATEMENT_BLOCK, p->in.token->at);
  if (!pfx_sees (&p->in, ";")) {
    statement->kind = PFX_STATEMENT_EXPRESSION;
    statement->expr = pfx_parse_expression (p);
  }
  pfx_expect (&p->in, ";");
  return statement;
}

static void
parse_for (PfxParser *p, PfxStatement *block)
{
  PfxScope scope = pfx_open_scope (p);

  pfx_expect (&p->in, "(");
  PfxStatement *start = parse_simple (p);
  PfxStatement *loop = pfx_statement_new (p, PFX_STATEMENT_WHILE, block->at);
  loop->expr = pfx_sees (&p->in, ";")
      ? pfx_expr_number (p, loop->at, PFX_BASE_BOOL, true)
      : parse_scalar (p, PFX_BASE_BOOL);
  pfx_expect (&p->in, ";");
  if (!pfx_sees (&p->in, ")"))
    loop->step = pfx_parse_expression (p);
  pfx_expect (&p->in, ")");
  parse_loop_body (p, loop);
  pfx_close_loop_scope (p, scope);
  start->next = loop;
  block->body = start;
}

static void
parse_while (PfxParser *p, PfxStatement *loop)
{
  loop->expr = parse_bracketed (p, PFX_BASE_BOOL);
  parse_loop_body (p, loop);
}

static void
parse_do (PfxParser *p, PfxStatement *loop)
{
  parse_loop_body (p, loop);
  pfx_expect (&p->in, "while");
  loop->expr = parse_bracketed (p, PFX_BASE_BOOL);
  pfx_expect (&p->in, ";");
}

static void
parse_if (PfxParser *p, PfxStatement *statement)
{
  statement->expr = parse_bracketed (p, PFX_BASE_BOOL);
  statement->body = parse_scoped (p);
  if (pfx_accept (&p->in, "else"))
    statement->otherwise = parse_scoped (p);
}

static void
parse_switch (PfxParser *p, PfxStatement *statement)
{
  bool may_break = p->may_break;

  statement->expr = parse_bracketed (p, PFX_BASE_INT);
  p->may_break = true;
  statement->body = parse_braced (p, true);
  p->may_break = may_break;
}

static void
parse_return (PfxParser *p, PfxStatement *statement)
{
  const PfxFunction *function = p->function;

  if (!pfx_sees (&p->in, ";"))
    statement->expr = pfx_convert (p, pfx_parse_expression (p), function->type);
  else if (function->type != &pfx_void_type)
    pfx_fail (p->job, statement->at, "'%s' must return %s", function->name,
        function->type->name);
  p->has_return = true;
  pfx_expect (&p->in, ";");
}

static void
parse_jump (PfxParser *p, PfxStatement *statement)
{
  if (!(statement->kind == PFX_STATEMENT_BREAK ? p->may_break
                                               : p->may_continue))
    pfx_fail (
        p->job, statement->at, "'%s' is outside a loop", p->in.token[-1].text);
  pfx_expect (&p->in, ";");
}

static void
parse_discard (PfxParser *p, PfxStatement *statement)
{
  p->function->is_pure = false;
  p->function->has_effects = true;
  p->has_return = true;
  pfx_expect (&p->in, ";");
}

static PfxStatement *
parse_unnested (PfxParser *p)
{
  static const struct {
    const char *keyword;
    PfxStatementKind kind;
    void (*parse) (PfxParser *p, PfxStatement *statement);
  } forms[] = {
    { "if", PFX_STATEMENT_IF, parse_if },
    { "for", PFX_STATEMENT_BLOCK, parse_for },
    { "while", PFX_STATEMENT_WHILE, parse_while },
    { "do", PFX_STATEMENT_DO, parse_do },
    { "switch", PFX_STATEMENT_SWITCH, parse_switch },
    { "return", PFX_STATEMENT_RETURN, parse_return },
    { "break", PFX_STATEMENT_BREAK, parse_jump },
    { "continue", PFX_STATEMENT_CONTINUE, parse_jump },
    { "discard", PFX_STATEMENT_DISCARD, parse_discard },
  };

  /* [unroll], [branch] and the like are hints. */
  while (pfx_skip_group (&p->in, "[", "]"))
    continue;
  if (pfx_sees (&p->in, "{"))
    return pfx_parse_block (p);

  PfxLocation at = p->in.token->at;
  for (guint i = 0; i < G_N_ELEMENTS (forms); i++) {
    if (pfx_accept (&p->in, forms[i].keyword)) {
      PfxStatement *statement = pfx_statement_new (p, forms[i].kind, at);
      forms[i].parse (p, statement);
      return statement;
    }
  }
  return parse_simple (p);
}

static PfxStatement *
parse_statement (PfxParser *p)
{
  pfx_nest (p->job, p->in.token->at);
  PfxStatement *statement = parse_unnested (p);
  pfx_unnest (p->job);
  return statement;
}
