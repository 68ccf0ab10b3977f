/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compiling a pass's text, on top of the prelude. */

#include "lang/effect.h"
#include "lang/parser.h"

#define PRELUDE_PATH "resource://" PFX_EFFECTS_RESOURCE "/UnityCG.cginc"

/* The intrinsics and UnityCG.cginc, parsed once for all shaders. Whatever a
 * program declares hides the same name here. */
typedef struct {
  PfxArena *arena;
  const PfxDefinitions *definitions;
  PfxNames names;
} Prelude;

/* Passes that only pick their functions from a CGINCLUDE share one parse. */
typedef struct {
  PfxPreprocessor pp;
  PfxParser parser;
  guint n_pragmas;
} Parsed;

static void
start_parser (PfxParser *p, PfxJob *job, const PfxNames *outer, PfxArena *arena)
{
  PfxProgram *program = pfx_new (job->keep, PfxProgram, 1);

  program->n_written_slots = PFX_DISCARD_SLOT + 1;
  *p = (PfxParser){ .in.job = job,
    .job = job,
    .program = program,
    .names = { outer, pfx_arena_table (arena), pfx_arena_table (arena) },
    .next_global = &program->globals };
}

static void
parse_prelude (PfxJob *job, gpointer data)
{
  static const PfxSource nowhere = { PRELUDE_PATH, "", true };
  Prelude *prelude = data;
  PfxPreprocessor pp;
  PfxParser parser;
  PfxFiles files;

  pfx_files_init (&files, job->keep, PRELUDE_PATH);
  PfxTokens text =
      pfx_files_open (job, &files, PRELUDE_PATH, (PfxLocation){ &nowhere, 0 });
  pfx_preprocessor_init (&pp, job, &files, nullptr, job->keep);
  start_parser (&parser, job, nullptr, job->keep);
  parser.in.token = pfx_preprocess (&pp, &text, 1);
  pfx_parse_file (&parser);
  prelude->definitions = pp.definitions;
  prelude->names = parser.names;
}

static gpointer
load_prelude (gpointer unused)
{
  static Prelude prelude;
  PfxJob job = { .keep = prelude.arena = pfx_arena_new () };
  GError *error = nullptr;

  if (!pfx_job_run (&job, parse_prelude, &prelude, &error))
    g_error ("%s", error->message);
  return &prelude;
}

static void
set_entry (PfxParser *p, PfxEntry entry, const PfxToken *name)
{
  const PfxFunction *function = nullptr;

  for (const PfxNames *n = &p->names; n && !function; n = n->outer)
    function = g_hash_table_lookup (n->functions, name->text);
  if (!function || !function->body)
    pfx_fail_unknown (p, name, "function");
  pfx_check_calls (p, function);
  p->program->entries[entry] = function;
}

/* #pragma surface NAME MODEL vertex:NAME finalcolor:NAME */
static void
read_surface_pragma (PfxParser *p, PfxTokens line)
{
  set_entry (p, PFX_ENTRY_SURFACE, line.start + 1);
  for (const PfxToken *t = line.start; line.end - t > 2; t++) {
    if (!pfx_token_is (t + 1, ":"))
      continue;
    if (pfx_token_is (t, "vertex"))
      set_entry (p, PFX_ENTRY_VERTEX, t + 2);
    else if (pfx_token_is (t, "finalcolor"))
      set_entry (p, PFX_ENTRY_FINAL_COLOR, t + 2);
  }
}

static void
find_entries (PfxParser *p, const GArray *pragmas, PfxLocation at)
{
  static const char *const refused[] = { "geometry", "hull", "domain", "kernel",
    nullptr };

  for (guint i = 0; i < pragmas->len; i++) {
    PfxTokens line = g_array_index (pragmas, PfxTokens, i);
    const PfxToken *word = line.start;

    if (line.end - line.start < 2)
      continue;
    if (pfx_token_is (word, "vertex"))
      set_entry (p, PFX_ENTRY_VERTEX, word + 1);
    else if (pfx_token_is (word, "fragment"))
      set_entry (p, PFX_ENTRY_FRAGMENT, word + 1);
    else if (pfx_token_is (word, "surface"))
      read_surface_pragma (p, line);
    else if (pfx_find_word (refused, word->text) >= 0)
      pfx_fail (p->job, word->at, "#pragma %s is not supported", word->text);
  }
  if (!p->program->entries[PFX_ENTRY_FRAGMENT] &&
      !p->program->entries[PFX_ENTRY_SURFACE])
    pfx_fail (p->job, at, "the program has no #pragma fragment or surface");
}

static const PfxExpr *
parse_size (PfxParser *p, PfxPreprocessor *pp, const PfxTokens *text)
{
  p->in.token = pfx_preprocess (pp, text, 1);

  const PfxExpr *expr = pfx_parse_expression (p);
  pfx_expect_kind (&p->in, PFX_TOKEN_END, "the end of the tag");
  return pfx_convert (p, expr, pfx_vector_type (PFX_BASE_FLOAT, 1));
}

static bool
holds_only_pragmas (PfxTokens piece)
{
  for (const PfxToken *t = piece.start; t < piece.end;
      t = pfx_rest_of_line (t + 1, piece.end).end)
    if (!t->starts_line || !pfx_token_is (t, "#") ||
        !pfx_token_is (t + 1, "pragma"))
      return false;
  return true;
}

static char *
key_of (const PfxTokens *pieces, guint n_pieces, const char *const *keywords)
{
  GString *key = g_string_new (nullptr);

  for (guint i = 0; i < n_pieces; i++)
    g_string_append_printf (key, "%p ", (gconstpointer) pieces[i].start);
  for (; *keywords; keywords++)
    g_string_append_printf (key, "%s ", *keywords);
  return g_string_free (key, false);
}

static Parsed *
parse_pieces (PfxJob *job, PfxFiles *files, const PfxProgramText *text,
    guint n_pieces, const char *const *keywords)
{
  static GOnce once = G_ONCE_INIT;
  const Prelude *prelude = g_once (&once, load_prelude, nullptr);
  char *key =
      pfx_arena_take (job->scratch, key_of (text->pieces, n_pieces, keywords));

  if (!job->parsed)
    job->parsed = pfx_arena_table (job->scratch);

  Parsed *parsed = g_hash_table_lookup (job->parsed, key);
  if (parsed)
    return parsed;

  parsed = pfx_new (job->scratch, Parsed, 1);
  pfx_preprocessor_init (
      &parsed->pp, job, files, prelude->definitions, job->scratch);
  for (; *keywords; keywords++)
    pfx_define_flag (&parsed->pp, *keywords);
  start_parser (&parsed->parser, job, &prelude->names, job->scratch);
  parsed->parser.keywords = text->keywords;
  parsed->parser.in.token =
      pfx_preprocess (&parsed->pp, text->pieces, n_pieces);
  pfx_parse_file (&parsed->parser);
  parsed->n_pragmas = parsed->pp.pragmas->len;
  g_hash_table_insert (job->parsed, key, parsed);
  return parsed;
}

const PfxProgram *
pfx_compile (PfxJob *job, PfxFiles *files, const PfxProgramText *text,
    const char *const *keywords)
{
  const PfxTokens *own = &text->pieces[text->n_pieces - 1];
  bool only_selects = text->n_pieces > 1 && holds_only_pragmas (*own);
  Parsed *parsed =
      parse_pieces (job, files, text, text->n_pieces - only_selects, keywords);
  PfxParser parser = parsed->parser;

  parser.program =
      pfx_arena_copy (job->keep, parser.program, sizeof (PfxProgram));
  parser.reads_tag = true;
  g_array_set_size (parsed->pp.pragmas, parsed->n_pragmas);
  if (only_selects)
    pfx_preprocess (&parsed->pp, own, 1);
  find_entries (&parser, parsed->pp.pragmas, text->at);
  for (guint i = 0; i < PFX_N_SIZES; i++)
    if (text->sizes[i].start)
      parser.program->sizes[i] =
          parse_size (&parser, &parsed->pp, &text->sizes[i]);
  pfx_check_calls (&parser, &parser.file);
  return parser.program;
}
