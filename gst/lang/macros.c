/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Defining and expanding macros. */

#include "lang/preprocess.h"

struct PfxMacro {
  bool takes_arguments, is_variadic;
  const char **parameters;
  guint n_parameters;
  PfxTokens body;
};

static void
read_parameters (PfxPreprocessor *pp, PfxMacro *macro)
{
  PfxCursor in = { pp->job, macro->body.start };
  const char *names[PFX_MAX_MEMBERS];

  pfx_expect (&in, "(");
  while (!pfx_sees (&in, ")") && !macro->is_variadic) {
    if (macro->n_parameters == PFX_MAX_MEMBERS)
      pfx_fail (pp->job, in.token->at, "over %d parameters", PFX_MAX_MEMBERS);
    if (macro->n_parameters)
      pfx_expect (&in, ",");
    macro->is_variadic = pfx_accept (&in, "...");
    names[macro->n_parameters++] = macro->is_variadic
        ? "__VA_ARGS__"
        : pfx_expect_kind (&in, PFX_TOKEN_NAME, "a parameter")->text;
  }
  pfx_expect (&in, ")");
  if (in.token > macro->body.end)
    pfx_fail (pp->job, macro->body.start->at, "this '(' is never closed");
  macro->parameters = pfx_arena_copy (
      pp->job->keep, names, macro->n_parameters * sizeof *names);
  macro->body.start = in.token;
}

void
pfx_define (PfxPreprocessor *pp, PfxTokens line)
{
  PfxMacro *macro = pfx_new (pp->job->keep, PfxMacro, 1);
  const PfxToken *next = line.start + 1;

  macro->body = (PfxTokens){ next, line.end };
  macro->takes_arguments =
      next < line.end && pfx_token_is (next, "(") && !next->follows_space;
  if (macro->takes_arguments)
    read_parameters (pp, macro);
  g_hash_table_insert (
      pp->definitions->macros, (gpointer) line.start->text, macro);
}

void
pfx_define_flag (PfxPreprocessor *pp, const char *name)
{
  static const PfxToken one = { .text = "1", .kind = PFX_TOKEN_NUMBER };
  static const PfxMacro flag = { .body = { &one, &one + 1 } };

  g_hash_table_insert (
      pp->definitions->macros, (gpointer) name, (gpointer) &flag);
}

const PfxMacro *
pfx_find_macro (const PfxPreprocessor *pp, const char *name)
{
  gpointer macro = nullptr;

  for (const PfxDefinitions *d = pp->definitions; d; d = d->outer)
    if (g_hash_table_lookup_extended (d->macros, name, nullptr, &macro))
      break;
  return macro;
}

static bool
is_expanding (const PfxPreprocessor *pp, const PfxMacro *macro)
{
  for (guint i = 0; i < pp->inputs->len; i++)
    if (g_array_index (pp->inputs, PfxInput, i).macro == macro)
      return true;
  return false;
}

static void
emit (PfxPreprocessor *pp, GArray *out, const PfxToken *token)
{
  if (++pp->n_tokens > PFX_MAX_TOKENS)
    pfx_fail (pp->job, token->at, "the program expands to over %d tokens",
        PFX_MAX_TOKENS);
  g_array_append_vals (out, token, 1);
}

/* Moves the pending tokens from `first` on to where they last. */
static PfxTokens
take_pending (PfxPreprocessor *pp, guint first)
{
  guint n = pp->pending->len - first;
  const PfxToken *start = pfx_arena_copy (pp->job->scratch,
      n ? &g_array_index (pp->pending, PfxToken, first) : nullptr,
      n * sizeof (PfxToken));

  g_array_set_size (pp->pending, first);
  return (PfxTokens){ start, start + n };
}

/* Reads up to the closing bracket, and gives one list for each parameter. */
static PfxTokens *
read_arguments (
    PfxPreprocessor *pp, const PfxToken *name, const PfxMacro *macro)
{
  PfxTokens *arguments =
      pfx_new (pp->job->scratch, PfxTokens, macro->n_parameters + 1);
  guint first = pp->pending->len, n = 0;
  gint depth = 0;

  pfx_spend (pp->job, name->at, macro->n_parameters);
  pfx_read_input (pp);
  while (depth >= 0 && n <= macro->n_parameters) {
    const PfxToken *token = pfx_read_input (pp);
    if (!token)
      pfx_fail (
          pp->job, name->at, "the arguments of '%s' never end", name->text);

    depth += pfx_token_is (token, "(") - pfx_token_is (token, ")");
    if (depth < 0 ||
        (depth == 0 && pfx_token_is (token, ",") &&
            !(macro->is_variadic && n + 1 == macro->n_parameters)))
      arguments[n++] = take_pending (pp, first);
    else
      emit (pp, pp->pending, token);
  }

  if (depth >= 0 ||
      (n != macro->n_parameters &&
          n + macro->is_variadic != macro->n_parameters &&
          (macro->n_parameters || arguments->start != arguments->end)))
    pfx_fail (pp->job, name->at, "the macro '%s' takes %u arguments",
        name->text, macro->n_parameters);

  return arguments;
}

/* a ## b */
static void
paste (PfxPreprocessor *pp, GArray *out, const PfxToken *right)
{
  PfxToken *left = &g_array_index (out, PfxToken, out->len - 1);

  pfx_spend (pp->job, left->at, strlen (left->text) + strlen (right->text));
  /* Shaders write `name##.x`, which joins nothing. */
  if ((left->kind == PFX_TOKEN_SYMBOL) != (right->kind == PFX_TOKEN_SYMBOL) ||
      (left->kind == PFX_TOKEN_SYMBOL && !strchr ("=+-&|<>", *right->text)) ||
      left->kind == PFX_TOKEN_STRING || right->kind == PFX_TOKEN_STRING) {
    emit (pp, out, right);
    return;
  }
  left->text =
      pfx_arena_printf (pp->job->keep, "%s%s", left->text, right->text);
  left->is_final = false;
}

static gint
find_parameter (const PfxMacro *macro, const PfxToken *token)
{
  for (guint i = 0; i < macro->n_parameters; i++)
    if (pfx_token_is (token, macro->parameters[i]))
      return (gint) i;
  return -1;
}

static PfxTokens
substitute (PfxPreprocessor *pp, const PfxToken *name, const PfxMacro *macro,
    const PfxTokens *arguments)
{
  GArray *out = pp->pending;
  guint first = out->len, operand_start = first;
  bool joins = false;

  for (const PfxToken *t = macro->body.start; t < macro->body.end; t++) {
    pfx_spend (pp->job, name->at, 1 + macro->n_parameters);
    if (pfx_token_is (t, "##")) {
      joins = true;
      continue;
    }

    gint parameter = arguments ? find_parameter (macro, t) : -1;
    PfxToken own = *t;
    PfxTokens piece =
        parameter < 0 ? (PfxTokens){ &own, &own + 1 } : arguments[parameter];
    if (!own.at.source || own.at.source->is_ours)
      own.at = name->at;
    if (!joins)
      operand_start = out->len;

    if (parameter >= 0 && !joins &&
        !(t + 1 < macro->body.end && pfx_token_is (t + 1, "##"))) {
      pfx_expand (pp, piece, out);
      continue;
    }
    if (joins && out->len > operand_start && piece.start != piece.end)
      paste (pp, out, piece.start++);
    for (; piece.start != piece.end; piece.start++)
      emit (pp, out, piece.start);
    joins = false;
  }
  return take_pending (pp, first);
}

/* Makes the expansion of `name` the next input, if it has one. */
static bool
start_expansion (PfxPreprocessor *pp, PfxToken *name)
{
  const PfxMacro *macro = pfx_find_macro (pp, name->text);
  const PfxTokens *arguments = nullptr;

  if (!macro)
    return false;
  pfx_spend (pp->job, name->at, 8 + pp->inputs->len / 8);
  name->is_final = is_expanding (pp, macro);
  if (name->is_final)
    return false;
  if (macro->takes_arguments) {
    const PfxToken *next = pfx_peek_input (pp);
    if (!next || !pfx_token_is (next, "("))
      return false;
    arguments = read_arguments (pp, name, macro);
  }
  if (pp->inputs->len > PFX_MAX_NESTING)
    pfx_fail (pp->job, name->at, "macros are nested more than %d deep",
        PFX_MAX_NESTING);

  PfxInput input = { .rest = substitute (pp, name, macro, arguments),
    .macro = macro };
  g_array_append_val (pp->inputs, input);
  return true;
}

void
pfx_expand_inputs (PfxPreprocessor *pp, guint floor, GArray *out)
{
  guint outer_floor = pp->floor;
  bool follows_defined = false;
  const PfxToken *next;

  pp->floor = floor;
  while ((next = pfx_read_input (pp))) {
    PfxToken token = *next;

    if (token.kind != PFX_TOKEN_NAME || token.is_final || follows_defined ||
        !start_expansion (pp, &token))
      emit (pp, out, &token);
    follows_defined = pfx_token_is (&token, "defined") ||
        (follows_defined && pfx_token_is (&token, "("));
  }
  pp->floor = outer_floor;
}

void
pfx_expand (PfxPreprocessor *pp, PfxTokens tokens, GArray *out)
{
  PfxInput input = { .rest = tokens };

  g_array_append_val (pp->inputs, input);
  pfx_expand_inputs (pp, pp->inputs->len - 1, out);
}
