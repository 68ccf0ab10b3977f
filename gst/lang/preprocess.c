/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Directives: conditions, includes and pragmas. */

#include "lang/preprocess.h"

#include "lang/program.h"

typedef struct {
  PfxLocation at;
  bool is_active;
  bool is_done; /* no later branch can be taken */
  bool has_else;
} Condition;

void
pfx_preprocessor_init (PfxPreprocessor *pp, PfxJob *job, PfxFiles *files,
    const PfxDefinitions *outer, PfxArena *arena)
{
  *pp = (PfxPreprocessor){
    .job = job,
    .files = files,
    .definitions = pfx_new (arena, PfxDefinitions, 1),
    .pragmas = pfx_arena_array (job->scratch, sizeof (PfxTokens)),
    .inputs = pfx_arena_array (job->scratch, sizeof (PfxInput)),
    .pending = pfx_arena_array (job->scratch, sizeof (PfxToken)),
    .conditions = pfx_arena_array (job->scratch, sizeof (Condition)),
  };
  *pp->definitions = (PfxDefinitions){ outer, pfx_arena_table (arena),
    pfx_arena_table (arena) };
}

PfxTokens
pfx_rest_of_line (const PfxToken *start, const PfxToken *end)
{
  PfxTokens line = { start, start };

  while (line.end < end && !line.end->starts_line)
    line.end++;
  return line;
}

static Condition *
innermost (const PfxPreprocessor *pp)
{
  guint n = pp->conditions->len;

  return n ? &g_array_index (pp->conditions, Condition, n - 1) : nullptr;
}

static bool
is_active (const PfxPreprocessor *pp)
{
  const Condition *condition = innermost (pp);

  return !condition || condition->is_active;
}

/* `line` follows another token, which takes the blame if it is empty. */
static const char *
macro_name (PfxPreprocessor *pp, PfxTokens line)
{
  if (line.start == line.end || line.start->kind != PFX_TOKEN_NAME)
    pfx_fail (pp->job, line.start[-1].at, "expected a macro's name");
  return line.start->text;
}

static PfxToken
truth_token (PfxLocation at, bool value)
{
  return (PfxToken){
    .text = value ? "1" : "0", .at = at, .kind = PFX_TOKEN_NUMBER
  };
}

/* Replaces `defined NAME` and `defined (NAME)`. */
static GArray *
answer_defined (PfxPreprocessor *pp, PfxTokens line)
{
  GArray *out = pfx_arena_array (pp->job->scratch, sizeof (PfxToken));

  for (const PfxToken *t = line.start; t < line.end; t++) {
    PfxToken token = *t;

    if (pfx_token_is (t, "defined")) {
      bool bracketed = t + 1 < line.end && pfx_token_is (t + 1, "(");
      t += 1 + bracketed;
      const char *name = macro_name (pp, (PfxTokens){ t, line.end });
      token = truth_token (token.at, pfx_find_macro (pp, name) != nullptr);
      t += bracketed;
      if (bracketed && (t == line.end || !pfx_token_is (t, ")")))
        pfx_fail (pp->job, token.at, "expected ')' after the macro's name");
    }
    g_array_append_val (out, token);
  }
  return out;
}

static bool
holds (PfxPreprocessor *pp, const PfxToken *directive, PfxTokens line)
{
  if (g_str_has_suffix (directive->text, "def"))
    return (pfx_find_macro (pp, macro_name (pp, line)) != nullptr) ==
        pfx_token_is (directive, "ifdef");

  GArray *expanded = pfx_arena_array (pp->job->scratch, sizeof (PfxToken));
  pfx_expand (pp, line, expanded);

  GArray *plain = answer_defined (pp, pfx_tokens_of (expanded));
  for (guint i = 0; i < plain->len; i++) {
    PfxToken *token = &g_array_index (plain, PfxToken, i);
    if (token->kind == PFX_TOKEN_NAME)
      *token = truth_token (token->at, pfx_token_is (token, "true"));
  }
  PfxToken end = { .text = "", .at = directive->at };
  g_array_append_val (plain, end);
  return pfx_parse_condition (pp->job, pfx_tokens_of (plain).start);
}

static bool
obey_conditional (PfxPreprocessor *pp, const PfxToken *name, PfxTokens line)
{
  bool is_else = pfx_token_is (name, "else");

  if (pfx_token_is (name, "if") || pfx_token_is (name, "ifdef") ||
      pfx_token_is (name, "ifndef")) {
    Condition opened = { .at = name->at, .is_done = !is_active (pp) };
    g_array_append_val (pp->conditions, opened);
  } else if (!is_else && !pfx_token_is (name, "elif") &&
      !pfx_token_is (name, "endif")) {
    return false;
  }

  Condition *condition = innermost (pp);
  if (!condition)
    pfx_fail (pp->job, name->at, "#%s without #if", name->text);
  if (pfx_token_is (name, "endif")) {
    g_array_set_size (pp->conditions, pp->conditions->len - 1);
    return true;
  }
  if (condition->has_else)
    pfx_fail (pp->job, name->at, "#%s after #else", name->text);
  condition->has_else = is_else;
  condition->is_active =
      !condition->is_done && (is_else || holds (pp, name, line));
  condition->is_done |= condition->is_active;
  return true;
}

/* The line as it was written. */
static const char *
spelling (PfxPreprocessor *pp, PfxTokens line)
{
  if (line.start == line.end)
    return "";

  PfxLocation start = line.start->at;
  const PfxToken *last = line.end - 1;
  return pfx_arena_text (pp->job->scratch, start.source->text + start.offset,
      last->at.offset + strlen (last->text) - start.offset);
}

static const char *
included_name (PfxPreprocessor *pp, const PfxToken *directive, PfxTokens line)
{
  if (line.start < line.end && line.start->kind == PFX_TOKEN_STRING)
    return pfx_token_string (pp->job, line.start);
  if (line.end - line.start < 3 || !pfx_token_is (line.start, "<") ||
      !pfx_token_is (line.end - 1, ">"))
    pfx_fail (pp->job, directive->at, "expected a file name in quotes");
  return spelling (pp, (PfxTokens){ line.start + 1, line.end - 1 });
}

static void
include (PfxPreprocessor *pp, const PfxToken *directive, PfxTokens line)
{
  const char *name = included_name (pp, directive, line);
  PfxLocation at = line.start->at;
  const char *path = pfx_files_find (pp->job, pp->files, name, at);

  for (const PfxDefinitions *d = pp->definitions; d; d = d->outer)
    if (g_hash_table_contains (d->included_once, path))
      return;
  if (++pp->include_depth > PFX_MAX_INCLUDE_DEPTH)
    pfx_fail (pp->job, at, "includes are nested more than %d deep",
        PFX_MAX_INCLUDE_DEPTH);

  PfxInput input = { .rest = pfx_files_open (pp->job, pp->files, path, at),
    .is_file = true,
    .is_included = true };
  g_array_append_val (pp->inputs, input);
}

static void
obey (PfxPreprocessor *pp, const PfxToken *name, PfxTokens line)
{
  if (obey_conditional (pp, name, line) || !is_active (pp))
    return;

  if (pfx_token_is (name, "define")) {
    macro_name (pp, line);
    pfx_define (pp, line);
  } else if (pfx_token_is (name, "undef")) {
    g_hash_table_insert (
        pp->definitions->macros, (gpointer) macro_name (pp, line), nullptr);
  } else if (pfx_token_is (name, "include") ||
      pfx_token_is (name, "include_with_pragmas")) {
    include (pp, name, line);
  } else if (pfx_token_is (name, "pragma")) {
    if (line.start < line.end && pfx_token_is (line.start, "once"))
      g_hash_table_add (
          pp->definitions->included_once, (gpointer) name->at.source->path);
    else if (line.start < line.end)
      g_array_append_val (pp->pragmas, line);
  } else if (pfx_token_is (name, "error")) {
    pfx_fail (pp->job, name->at, "#error %s", spelling (pp, line));
  } else if (!pfx_token_is (name, "line") && !pfx_token_is (name, "warning")) {
    pfx_fail (pp->job, name->at, "unknown directive #%s", name->text);
  }
}

static PfxInput *
top_input (const PfxPreprocessor *pp)
{
  return &g_array_index (pp->inputs, PfxInput, pp->inputs->len - 1);
}

const PfxToken *
pfx_peek_input (PfxPreprocessor *pp)
{
  while (pp->inputs->len > pp->floor) {
    PfxInput *input = top_input (pp);
    const PfxToken *token = input->rest.start;

    if (token == input->rest.end) {
      pp->include_depth -= input->is_included;
      g_array_set_size (pp->inputs, pp->inputs->len - 1);
    } else if (input->is_file && token->starts_line &&
        pfx_token_is (token, "#")) {
      PfxTokens line = pfx_rest_of_line (token + 1, input->rest.end);
      input->rest.start = line.end;
      pfx_spend (pp->job, token->at, 16 + 4 * (line.end - token));
      if (line.start < line.end)
        obey (pp, line.start, (PfxTokens){ line.start + 1, line.end });
    } else if (input->is_file && !is_active (pp)) {
      pfx_spend (pp->job, token->at, 1);
      input->rest.start++;
    } else {
      return token;
    }
  }
  return nullptr;
}

const PfxToken *
pfx_read_input (PfxPreprocessor *pp)
{
  const PfxToken *token = pfx_peek_input (pp);

  if (token) {
    top_input (pp)->rest.start++;
    pfx_spend (pp->job, token->at, 4 + strlen (token->text) / 16);
  }
  return token;
}

const PfxToken *
pfx_preprocess (PfxPreprocessor *pp, const PfxTokens *pieces, guint n_pieces)
{
  GArray *out = pfx_arena_array (pp->job->scratch, sizeof (PfxToken));
  PfxToken end = { .text = "", .at = pieces[n_pieces - 1].end->at };

  for (guint i = n_pieces; i-- > 0;) {
    PfxInput input = { .rest = pieces[i], .is_file = true };
    g_array_append_val (pp->inputs, input);
  }
  pfx_expand_inputs (pp, 0, out);

  const Condition *unclosed = innermost (pp);
  if (unclosed)
    pfx_fail (pp->job, unclosed->at, "this #if has no #endif");
  g_array_append_val (out, end);
  return pfx_tokens_of (out).start;
}
