/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keywords, and the program for each choice of them. */

#include "lang/machine.h"

constexpr gint MAX_VARIANTS = 1024;

typedef struct {
  PfxLoaded *loaded;
  const PfxLoadedPass *pass;
  const char **keywords;
  const PfxProgram *program;
} Request;

static const PfxKeywordSet *
set_at (const PfxLoadedPass *pass, guint index)
{
  return &g_array_index (pass->keyword_sets, PfxKeywordSet, index);
}

/* Unity's pipelines set these, for things that a frame does not have. */
static bool
is_pipeline_keyword (const char *keyword)
{
  static const char *const prefixes[] = { "UNITY_", "STEREO_", "LIGHTMAP_",
    "DIRLIGHTMAP_", "DYNAMICLIGHTMAP_", "SHADOWS_", "_MAIN_LIGHT_",
    "_ADDITIONAL_LIGHT", "_SHADOWS_SOFT", "INSTANCING_ON", "DOTS_", "LOD_FADE_",
    "ETC1_", "PIXELSNAP_ON", "_USE_DRAW_PROCEDURAL" };

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (keyword, prefixes[i]))
      return true;
  return false;
}

/* These pragmas may have suffixes of scope, such as _local_fragment. */
static bool
declares_keywords (const char *pragma)
{
  static const char *const scopes[] = { "", "_vertex", "_fragment", nullptr };
  static const char *const stems[] = { "multi_compile", "shader_feature",
    "dynamic_branch" };

  for (guint i = 0; i < G_N_ELEMENTS (stems); i++) {
    if (g_str_has_prefix (pragma, stems[i])) {
      const char *rest = pragma + strlen (stems[i]);
      if (g_str_has_prefix (rest, "_local"))
        rest += strlen ("_local");
      return pfx_find_word (scopes, rest) >= 0;
    }
  }
  return false;
}

static gint
find_keyword (const PfxKeywordSet *set, const char *keyword)
{
  for (guint i = 0; *keyword && i < set->n_keywords; i++)
    if (g_str_equal (set->keywords[i], keyword))
      return (gint) i;
  return -1;
}

/* Lets a [Toggle] or [KeywordEnum] property choose among the set. */
static bool
bind_declared (PfxJob *job, const PfxLoaded *loaded,
    const PfxDeclared *declared, PfxKeywordSet *set)
{
  gint property = pfx_find_property (loaded, declared->property.identifier);
  guint n = 0, n_matches = 0;
  const char *usual = nullptr;

  for (; declared->keywords && declared->keywords[n]; n++)
    n_matches += find_keyword (set, declared->keywords[n]) >= 0;
  pfx_spend (job, declared->at, 1 + (gsize) n * set->n_keywords);
  if (property < 0 || n_matches == 0 ||
      pfx_property_at (loaded, property)->kind > PFX_PROPERTY_ENUM)
    return false;

  /* A value without a keyword in the set takes one that no value has. */
  for (guint i = 0; !usual && i < set->n_keywords; i++)
    if (!*set->keywords[i] ||
        !g_strv_contains (declared->keywords, set->keywords[i]))
      usual = set->keywords[i];

  const char **keywords = pfx_new (job->keep, const char *, n);
  for (guint i = 0; i < n; i++)
    keywords[i] = find_keyword (set, declared->keywords[i]) >= 0
        ? declared->keywords[i]
        : usual ? usual
                : set->keywords[0];
  *set = (PfxKeywordSet){ property, keywords, n };
  return true;
}

/* The length of the words that all keywords start with. */
static gsize
common_prefix (const PfxKeywordSet *set)
{
  const char *last = set->keywords[set->n_keywords - 1];
  gsize length = strlen (last);

  for (guint i = 0; i < set->n_keywords; i++)
    while (*set->keywords[i] && length > 0 &&
        (last[length - 1] != '_' || !last[length] ||
            strncmp (set->keywords[i], last, length) != 0))
      length--;
  return strspn (last, "_") >= length ? 0 : length;
}

/* One keyword is a switch. Several are an enum, named for what they share. */
static void
bind_new (PfxJob *job, PfxLoaded *loaded, PfxLocation at, PfxKeywordSet *set)
{
  const char *last = set->keywords[set->n_keywords - 1];
  PfxProperty property = { .kind = PFX_PROPERTY_BOOL,
    .identifier = pfx_arena_printf (job->keep, "#%s", last),
    .label = (char *) last };

  if (set->n_keywords > 2 || *set->keywords[0]) {
    gsize shared = common_prefix (set);
    const char *first = set->keywords[!*set->keywords[0]];

    property.kind = PFX_PROPERTY_ENUM;
    property.identifier = pfx_arena_printf (job->keep, "#%.*s%s",
        (int) (shared ? shared : strlen (first)), first, shared ? "" : "_MODE");
    property.label = nullptr;
    property.n_choices = set->n_keywords;
    property.choices = pfx_new (job->keep, PfxChoice, set->n_keywords);
    for (guint i = 0; i < set->n_keywords; i++) {
      const char *keyword = set->keywords[i];
      property.choices[i] = (PfxChoice){
        pfx_nick_of (job->keep, *keyword ? keyword + shared : "none"), (gint) i
      };
    }
  }
  set->property = pfx_add_property (job, loaded, at, property);
}

static void
bind (PfxJob *job, PfxLoaded *loaded, PfxLocation at, PfxKeywordSet *set)
{
  char *key =
      pfx_arena_take (job->keep, g_strjoinv (" ", (GStrv) set->keywords));
  const PfxKeywordSet *known = g_hash_table_lookup (loaded->keyword_sets, key);
  const GArray *declared = loaded->document.properties;
  bool is_bound = false;

  if (known) {
    *set = *known;
    return;
  }
  for (guint i = 0; i < declared->len && !is_bound; i++)
    is_bound = bind_declared (
        job, loaded, &g_array_index (declared, PfxDeclared, i), set);
  if (!is_bound)
    bind_new (job, loaded, at, set);
  g_hash_table_insert (
      loaded->keyword_sets, key, pfx_arena_copy (job->keep, set, sizeof *set));
}

/* `line` starts at the word after #pragma. */
static void
read_pragma (
    PfxJob *job, PfxLoaded *loaded, PfxLoadedPass *pass, PfxTokens line)
{
  PfxKeywordSet set = { .keywords = pfx_new (job->keep, const char *,
                            line.end - line.start + 1) };
  PfxLocation at = line.start->at;

  if (line.end - line.start == 2 && *line.start->text != 'm')
    set.keywords[set.n_keywords++] = "";
  for (const PfxToken *t = line.start + 1; t < line.end; t++)
    g_hash_table_add (pass->text.program.keywords, (gpointer) t->text);
  for (const PfxToken *t = line.start + 1; t < line.end; t++) {
    const char *keyword = t->text[strspn (t->text, "_")] ? t->text : "";

    if (is_pipeline_keyword (keyword))
      return;
    if (set.n_keywords == PFX_MAX_KEYWORDS)
      pfx_fail (job, at, "more than %d keywords", PFX_MAX_KEYWORDS);
    if (t->kind == PFX_TOKEN_NAME && find_keyword (&set, keyword) < 0 &&
        (*keyword || !g_strv_contains (set.keywords, "")))
      set.keywords[set.n_keywords++] = keyword;
  }
  if (set.n_keywords > 1)
    bind (job, loaded, at, &set);
  if (pass->keyword_sets->len == PFX_MAX_KEYWORDS)
    pfx_fail (job, at, "more than %d keywords", PFX_MAX_KEYWORDS);
  if (set.n_keywords > 0)
    g_array_append_val (pass->keyword_sets, set);
}

static void
find_keywords (PfxJob *job, PfxLoaded *loaded, PfxLoadedPass *pass)
{
  const PfxProgramText *text = &pass->text.program;

  for (guint i = 0; i < text->n_pieces; i++) {
    PfxTokens piece = text->pieces[i];

    for (const PfxToken *t = piece.start; piece.end - t > 3; t++)
      if (t->starts_line && pfx_token_is (t, "#") && !t[2].starts_line &&
          pfx_token_is (t + 1, "pragma") && declares_keywords (t[2].text))
        read_pragma (job, loaded, pass, pfx_rest_of_line (t + 2, piece.end));
  }
}

static const char *
keyword_for (const PfxKeywordSet *set, double value)
{
  return set
      ->keywords[value >= 0 && value < set->n_keywords ? (guint) value : 0];
}

static void
find_or_compile (PfxJob *job, gpointer data)
{
  Request *request = data;
  const PfxLoadedPass *pass = request->pass;
  char *key = pfx_arena_take (
      job->scratch, g_strjoinv (" ", (GStrv) request->keywords));

  request->program = g_hash_table_lookup (pass->variants, key);
  if (request->program)
    return;
  if (++request->loaded->n_variants > MAX_VARIANTS)
    pfx_fail (
        job, pass->text.program.at, "more than %d variants", MAX_VARIANTS);
  request->program = pfx_compile (
      job, &request->loaded->files, &pass->text.program, request->keywords);
  g_hash_table_insert (pass->variants,
      pfx_arena_text (job->keep, key, strlen (key)),
      (gpointer) request->program);
}

static void
load_variant (PfxJob *job, Request *request)
{
  find_or_compile (job, request);
  pfx_add_uniforms (job, request->loaded, request->program);
}

void
pfx_load_variants (PfxJob *job, PfxLoaded *loaded, PfxLoadedPass *pass)
{
  pass->keyword_sets = pfx_arena_array (job->keep, sizeof (PfxKeywordSet));
  pass->text.program.keywords = pfx_arena_table (job->keep);
  pass->variants = pfx_arena_table (job->keep);
  find_keywords (job, loaded, pass);

  guint n_sets = pass->keyword_sets->len;
  Request request = { loaded, pass,
    pfx_new (job->scratch, const char *, n_sets + 1), nullptr };
  for (guint i = 0; i < n_sets; i++) {
    const PfxKeywordSet *set = set_at (pass, i);
    request.keywords[i] = keyword_for (set,
        set->n_keywords > 1
            ? pfx_property_at (loaded, set->property)->initial[0]
            : 0);
  }
  load_variant (job, &request);

  for (guint i = 0; i < n_sets; i++) {
    const char *usual = request.keywords[i];

    for (guint k = 0; k < set_at (pass, i)->n_keywords; k++) {
      request.keywords[i] = set_at (pass, i)->keywords[k];
      if (request.keywords[i] != usual)
        load_variant (job, &request);
    }
    request.keywords[i] = usual;
  }
}

const PfxProgram *
pfx_choose_variant (PfxMachine *m, const PfxLoadedPass *pass)
{
  guint n_sets = pass->keyword_sets->len;
  Request request = { (PfxLoaded *) m->loaded, pass,
    pfx_new (m->job->scratch, const char *, n_sets + 1), nullptr };
  PfxJob job = { .keep = m->loaded->arena };

  for (guint i = 0; i < n_sets; i++) {
    const PfxKeywordSet *set = set_at (pass, i);
    request.keywords[i] = keyword_for (set,
        set->n_keywords > 1
            ? pfx_choice_of (m, m->host->value (m->host, set->property, 0))
            : 0);
  }

  g_mutex_lock (&request.loaded->lock);
  bool found = pfx_job_run (&job, find_or_compile, &request, &m->job->error);
  g_mutex_unlock (&request.loaded->lock);
  if (!found)
    longjmp (m->job->exit, 1);
  return request.program;
}
