/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loading an effect. */

#include "lang/loaded.h"

#include "lang/lower.h"

typedef struct {
  PfxLoaded *loaded;
  const char *path, *text;
  gsize length;
} Loading;

static void
add_aliases (PfxLoaded *loaded)
{
  static const char *const frames[] = { "_BlitTexture", "_CameraOpaqueTexture",
    "_CameraColorTexture", "_GrabTexture" };
  /* Beside _MainTex, these mean a second picture. */
  static const char *const inputs[] = { "_InputTexture", "_SourceTex" };
  const PfxSource *source = loaded->passes[0].text.program.at.source;
  const GArray *grabs = loaded->document.grabs;

  for (guint i = 0; i < G_N_ELEMENTS (frames); i++)
    g_hash_table_insert (loaded->aliases, (char *) frames[i], PFX_MAIN_SAMPLER);
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++)
    if (!strstr (source->text, PFX_MAIN_SAMPLER))
      g_hash_table_insert (
          loaded->aliases, (char *) inputs[i], PFX_MAIN_SAMPLER);
  for (guint i = 0; i < grabs->len; i++)
    g_hash_table_insert (
        loaded->aliases, g_array_index (grabs, char *, i), PFX_MAIN_SAMPLER);
  g_hash_table_insert (
      loaded->aliases, "_LastCameraDepthTexture", PFX_DEPTH_SAMPLER);
}

/* A script may set the state that is written as [_Name]. */
static void
add_state_properties (PfxJob *job, PfxLoaded *loaded, const PfxBlending *state)
{
  const PfxSetting settings[] = { state->source[0], state->source[1],
    state->destination[0], state->destination[1], state->op[0], state->op[1],
    state->mask };

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++) {
    const PfxToken *name = settings[i].property;

    if (name && pfx_find_property (loaded, name->text) < 0)
      pfx_add_property (job, loaded, name->at,
          (PfxProperty){ .kind = PFX_PROPERTY_INT,
              .identifier = (char *) name->text,
              .max = PFX_ALL_CHANNELS,
              .initial = { settings[i].value } });
  }
}

static void
compile_document (PfxJob *job, PfxLoaded *loaded)
{
  const PfxDocument *document = &loaded->document;
  PfxEffect *effect = &loaded->effect;

  effect->title = document->title;
  effect->description = document->description;
  effect->clamps = document->clamps;
  effect->dithers = document->dithers;
  effect->maps_to_sdr = document->maps_to_sdr;
  effect->n_passes = document->passes->len;
  effect->passes = pfx_new (job->keep, PfxPass, effect->n_passes);
  loaded->passes = pfx_new (job->keep, PfxLoadedPass, effect->n_passes);
  for (guint i = 0; i < effect->n_passes; i++) {
    loaded->passes[i].text = g_array_index (document->passes, PfxPassText, i);
    effect->passes[i] = loaded->passes[i].text.pass;
  }

  add_aliases (loaded);
  pfx_add_declared (job, loaded, document->properties);
  for (guint i = 0; i < effect->n_passes; i++) {
    pfx_load_variants (job, loaded, &loaded->passes[i]);
    add_state_properties (job, loaded, &loaded->passes[i].text.blending);
  }
  effect->properties = (PfxProperty *) loaded->properties->data;
  effect->n_properties = loaded->properties->len;

  const GArray *on_disk = loaded->files.on_disk;
  effect->files = pfx_new (job->keep, char *, on_disk->len + 1);
  for (guint i = 0; i < on_disk->len; i++)
    effect->files[i] = g_array_index (on_disk, char *, i);
}

static void
load_shader (PfxJob *job, gpointer data)
{
  const Loading *l = data;
  PfxTokens tokens = pfx_lex_text (job, l->path, l->text, l->length, false);

  pfx_parse_document (job, &l->loaded->files, tokens, &l->loaded->document);
  compile_document (job, l->loaded);
}

/* The code is read by itself, so it cannot reach out of its function. */
static void
load_code (PfxJob *job, gpointer data)
{
  static const char head[] = "#pragma fragment frag\n"
                             "sampler2D _MainTex;\n"
                             "float4 _MainTex_TexelSize;\n"
                             "float4 frag (float2 uv : TEXCOORD0) : COLOR {\n"
                             "float4 c = tex2D (_MainTex, uv);\n"
                             "float t = _Time.y;\n"
                             "{";
  static const char tail[] = "; } return c; }";
  const Loading *l = data;
  PfxTokens code = pfx_lex_text (job, l->path, l->text, l->length, false);
  PfxTokens pieces[] = { pfx_lex_text (job, l->path, head, strlen (head), true),
    code, pfx_lex_text (job, l->path, tail, strlen (tail), true) };
  PfxPassText pass = { .blending = pfx_no_blending,
    .program = { .at = code.start->at,
        .pieces = pfx_arena_copy (job->keep, pieces, sizeof pieces),
        .n_pieces = G_N_ELEMENTS (pieces) } };

  for (PfxCursor in = { job, code.start }; in.token < code.end;) {
    if (pfx_sees (&in, "}") || pfx_sees (&in, "#"))
      pfx_expected (&in, "a statement");
    if (!pfx_skip_group (&in, "{", "}"))
      pfx_advance (&in);
  }
  /* What is missing at the end of the code is reported there. */
  for (const PfxToken *t = pieces[2].start; t <= pieces[2].end; t++)
    ((PfxToken *) t)->at = code.end->at;

  pfx_document_init (job, &l->loaded->document);
  l->loaded->document.title = l->loaded->effect.path;
  g_array_append_val (l->loaded->document.passes, pass);
  compile_document (job, l->loaded);
}

static PfxEffect *
load (PfxWork work, Loading loading, bool is_file, GError **error)
{
  PfxArena *arena = pfx_arena_new ();
  PfxLoaded *loaded = loading.loaded = pfx_new (arena, PfxLoaded, 1);
  g_autoptr (PfxEffect) effect = &loaded->effect;
  PfxJob job = { .keep = arena };

  g_atomic_ref_count_init (&loaded->references);
  g_mutex_init (&loaded->lock);
  loaded->arena = arena;
  loaded->keyword_sets = pfx_arena_table (arena);
  loaded->indices = pfx_arena_table (arena);
  loaded->aliases = pfx_arena_table (arena);
  loaded->names = pfx_arena_table (arena);
  loaded->properties = pfx_arena_array (arena, sizeof (PfxProperty));
  effect->path = pfx_arena_text (arena, loading.path, strlen (loading.path));
  pfx_files_init (&loaded->files, arena, effect->path);
  if (is_file)
    g_array_append_val (loaded->files.on_disk, effect->path);

  /* The tests have tried the built-in effects. */
  if (!pfx_job_run (&job, work, &loading, error) ||
      (!pfx_is_resource (effect->path) && !pfx_try_passes (loaded, error)))
    return nullptr;
  return g_steal_pointer (&effect);
}

PfxEffect *
pfx_effect_load (const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = pfx_read_file (path, error);
  Loading loading = { .path = path };

  if (!bytes)
    return nullptr;
  loading.text = g_bytes_get_data (bytes, &loading.length);
  return load (load_shader, loading, !pfx_is_resource (path), error);
}

PfxEffect *
pfx_effect_parse (
    const char *text, gsize length, const char *path, GError **error)
{
  return load (
      load_shader, (Loading){ nullptr, path, text, length }, false, error);
}

PfxEffect *
pfx_effect_from_code (const char *code, GError **error)
{
  return load (load_code, (Loading){ nullptr, "code", code, strlen (code) },
      false, error);
}

PfxEffect *
pfx_effect_ref (PfxEffect *effect)
{
  g_atomic_ref_count_inc (&((PfxLoaded *) effect)->references);
  return effect;
}

void
pfx_effect_unref (PfxEffect *effect)
{
  PfxLoaded *loaded = (PfxLoaded *) effect;

  if (g_atomic_ref_count_dec (&loaded->references)) {
    g_mutex_clear (&loaded->lock);
    pfx_arena_free (loaded->arena);
  }
}
