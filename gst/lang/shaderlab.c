/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shader, SubShader and Pass. */

#include "lang/shaderlab.h"

constexpr gint MAX_USE_DEPTH = 8;

typedef struct {
  PfxCursor in;
  PfxJob *job;
  PfxFiles *files;
  PfxDocument *document;
  guint use_depth;
} Reader;

/* A block, whose includes and state go to all passes within it. */
typedef struct Block Block;
struct Block {
  const Block *outer;
  GArray *includes[2]; /* PfxTokens of CGINCLUDE and of HLSLINCLUDE */
  PfxBlending blending;
};

static void parse_shader (Reader *r);

void
pfx_document_init (PfxJob *job, PfxDocument *document)
{
  *document = (PfxDocument){ .clamps = true,
    .properties = pfx_arena_array (job->keep, sizeof (PfxDeclared)),
    .passes = pfx_arena_array (job->keep, sizeof (PfxPassText)),
    .grabs = pfx_arena_array (job->keep, sizeof (char *)) };
}

static char *
parse_string (Reader *r)
{
  return pfx_token_string (
      r->job, pfx_expect_kind (&r->in, PFX_TOKEN_STRING, "a text in quotes"));
}

static bool
sees_word (const Reader *r, const char *word)
{
  return g_ascii_strcasecmp (r->in.token->text, word) == 0;
}

static bool
sees_code (const PfxCursor *in, const char *kind)
{
  const char *text = in->token->text;

  return (strncmp (text, "CG", 2) == 0 && g_str_equal (text + 2, kind)) ||
      (strncmp (text, "HLSL", 4) == 0 && g_str_equal (text + 4, kind));
}

static PfxTokens
parse_code (PfxCursor *in)
{
  const PfxToken *opener = pfx_advance (in);
  PfxTokens code = { in->token, in->token };

  for (; !pfx_sees (in, "ENDCG") && !pfx_sees (in, "ENDHLSL"); in->token++)
    if (in->token->kind == PFX_TOKEN_END)
      pfx_fail (in->job, opener->at, "this %s has no END%s", opener->text,
          *opener->text == 'C' ? "CG" : "HLSL");
  code.end = pfx_advance (in);
  pfx_spend (in->job, opener->at, (code.end - code.start) / 4);
  return code;
}

/* Moves past the braces that are next, and collects the includes directly in
 * them. Those count for the whole block, wherever they stand. */
static void
scan_block (PfxCursor *in, Block *block)
{
  const PfxToken *open = in->token;

  pfx_expect (in, "{");
  for (gint depth = 1; depth > 0;) {
    bool is_include = sees_code (in, "INCLUDE");
    bool is_hlsl = *in->token->text == 'H';

    if (in->token->kind == PFX_TOKEN_END)
      pfx_fail (in->job, open->at, "this '{' is never closed");
    if (is_include || sees_code (in, "PROGRAM")) {
      PfxTokens code = parse_code (in);
      if (block && is_include && depth == 1)
        g_array_append_val (block->includes[is_hlsl], code);
    } else {
      depth += pfx_sees (in, "{") - pfx_sees (in, "}");
      pfx_spend (in->job, pfx_advance (in)->at, 1);
    }
  }
}

static Block
open_block (Reader *r, const Block *outer)
{
  Block block = { .outer = outer,
    .blending = outer ? outer->blending : pfx_no_blending };
  PfxCursor ahead = r->in;

  for (guint i = 0; i < 2; i++)
    block.includes[i] = pfx_arena_array (r->job->scratch, sizeof (PfxTokens));
  scan_block (&ahead, &block);
  pfx_expect (&r->in, "{");
  return block;
}

static void
parse_program (Reader *r, const Block *block, PfxProgramText *text)
{
  GArray *pieces = pfx_arena_array (r->job->keep, sizeof (PfxTokens));
  bool is_hlsl = *r->in.token->text == 'H', has_own = false;

  /* A program takes the includes of its own language if there are any. */
  for (const Block *b = block; b; b = b->outer)
    has_own |= b->includes[is_hlsl]->len > 0;
  for (const Block *b = block; b; b = b->outer) {
    const GArray *includes = b->includes[has_own ? is_hlsl : !is_hlsl];
    g_array_prepend_vals (pieces, includes->data, includes->len);
  }
  text->at = r->in.token->at;

  PfxTokens code = parse_code (&r->in);
  g_array_append_val (pieces, code);
  pfx_spend (r->job, text->at, pieces->len);
  text->pieces = (const PfxTokens *) pieces->data;
  text->n_pieces = pieces->len;
}

static bool
parse_tag (Reader *r, const char **key, const PfxToken **value)
{
  while (pfx_accept (&r->in, ",") || pfx_accept (&r->in, ";"))
    continue;
  if (pfx_accept (&r->in, "}"))
    return false;
  *key = r->in.token->kind == PFX_TOKEN_NAME ? pfx_advance (&r->in)->text
                                             : parse_string (r);
  pfx_expect (&r->in, "=");
  *value = pfx_expect_kind (&r->in, PFX_TOKEN_STRING, "a text in quotes");
  return true;
}

static bool
is_key (const char *key, const char *name)
{
  return g_ascii_strcasecmp (key, name) == 0;
}

static bool
is_second (Reader *r, const PfxToken *value, const char *no, const char *yes)
{
  const char *const words[] = { no, yes, nullptr };
  gint index = pfx_find_word (words, pfx_token_string (r->job, value));

  if (index < 0)
    pfx_fail (r->job, value->at, "expected \"%s\" or \"%s\"", no, yes);
  return index == 1;
}

static void
parse_shader_tags (Reader *r)
{
  const PfxToken *value;
  const char *key;

  pfx_expect (&r->in, "{");
  while (parse_tag (r, &key, &value)) {
    if (is_key (key, "Description"))
      r->document->description = pfx_token_string (r->job, value);
    else if (is_key (key, "Clamp"))
      r->document->clamps = is_second (r, value, "Off", "On");
    else if (is_key (key, "Dither"))
      r->document->dithers = is_second (r, value, "Off", "On");
    else if (is_key (key, "Output"))
      r->document->maps_to_sdr = is_second (r, value, "Same", "SDR");
  }
}

static PfxTokens
lex_tag (Reader *r, const PfxToken *value)
{
  return pfx_lex (r->job,
      (PfxLocation){ value->at.source, value->at.offset + 1 },
      strlen (value->text) - 2);
}

static char *
target_name (Reader *r, const PfxToken *value)
{
  PfxTokens name = lex_tag (r, value);

  if (name.end - name.start != 1 || name.start->kind != PFX_TOKEN_NAME ||
      pfx_token_is (name.start, "_MainTex"))
    pfx_fail (r->job, value->at, "expected a new sampler's name");
  return (char *) name.start->text;
}

/* Gives whether the pass draws a picture, as opposed to shadows or lightmaps.
 */
static bool
parse_pass_tags (Reader *r, PfxPassText *text)
{
  static const char *const sizes[PFX_N_SIZES + 1] = { "Downscale", "Width",
    "Height" };
  static const char *const unseen[] = { "ShadowCaster", "ShadowCollector",
    "Meta", "DepthOnly", "DepthNormals", "MotionVectors", "ForwardAdd",
    nullptr };
  bool is_seen = true;
  const PfxToken *value;
  const char *key;

  pfx_expect (&r->in, "{");
  while (parse_tag (r, &key, &value)) {
    gint size = pfx_find_word (sizes, key);

    if (size >= 0)
      text->program.sizes[size] = lex_tag (r, value);
    else if (is_key (key, "Target"))
      text->pass.target = target_name (r, value);
    else if (is_key (key, "Persistent"))
      text->pass.persistent = is_second (r, value, "False", "True");
    else if (is_key (key, "Storage"))
      text->pass.like_frame = is_second (r, value, "Float", "Frame");
    else if (is_key (key, "LightMode"))
      is_seen = pfx_find_word (unseen, pfx_token_string (r->job, value)) < 0;
  }
  return is_seen;
}

static void
add_pass (Reader *r, PfxPassText text)
{
  const PfxTokens *sizes = text.program.sizes;
  bool has_width = sizes[PFX_SIZE_WIDTH].start != nullptr;
  bool has_downscale = sizes[PFX_SIZE_DOWNSCALE].start != nullptr;
  PfxLocation at = text.program.at;

  if (has_width != (sizes[PFX_SIZE_HEIGHT].start != nullptr))
    pfx_fail (r->job, at, "a pass needs both \"Width\" and \"Height\"");
  if (has_width && has_downscale)
    pfx_fail (r->job, at, "a pass has \"Downscale\" or \"Width\", not both");
  if (!text.pass.target &&
      (has_width || has_downscale || text.pass.persistent ||
          text.pass.like_frame))
    pfx_fail (r->job, at, "the pass's tags need a \"Target\"");
  if (r->document->passes->len == PFX_MAX_PASSES)
    pfx_fail (r->job, at, "more than %d passes", PFX_MAX_PASSES);
  text.pass.draws_over = text.blending.blends || text.blending.masks;
  g_array_append_val (r->document->passes, text);
}

/* What any block may hold. */
static void
parse_common (Reader *r, Block *block)
{
  const PfxToken *token = r->in.token;

  if (sees_code (&r->in, "INCLUDE"))
    parse_code (&r->in);
  else if (g_str_has_prefix (token->text, "GLSL"))
    pfx_fail (r->job, token->at, "%s is not supported", token->text);
  else if (sees_word (r, "SetTexture"))
    pfx_fail (r->job, token->at, "fixed-function SetTexture is not supported");
  else if (sees_word (r, "Program"))
    pfx_fail (r->job, token->at, "compiled programs are not supported");
  else if (!pfx_parse_state (&r->in, &block->blending) &&
      !pfx_accept (&r->in, ";") && !pfx_accept (&r->in, ","))
    pfx_fail (r->job, token->at, "unknown ShaderLab command '%s'", token->text);
}

/* A program overrides it. */
static void
skip_set_texture (PfxCursor *in)
{
  pfx_advance (in);
  pfx_skip_group (in, "[", "]");
  pfx_skip_group (in, "{", "}");
}

static void
parse_pass (Reader *r, const Block *outer)
{
  PfxLocation at = r->in.token[-1].at;
  Block block = open_block (r, outer);
  PfxPassText text = {};
  bool is_seen = true;

  while (!pfx_accept (&r->in, "}")) {
    if (pfx_accept_word (&r->in, "Name"))
      text.pass.name = parse_string (r);
    else if (pfx_accept_word (&r->in, "Tags"))
      is_seen &= parse_pass_tags (r, &text);
    else if (sees_code (&r->in, "PROGRAM"))
      parse_program (r, &block, &text.program);
    else if (sees_word (r, "SetTexture") && text.program.pieces)
      skip_set_texture (&r->in);
    else
      parse_common (r, &block);
  }
  if (!is_seen)
    return;
  if (!text.program.pieces)
    pfx_fail (r->job, at, "a pass without a program is not supported");
  text.blending = block.blending;
  add_pass (r, text);
}

static void
parse_grab_pass (Reader *r)
{
  PfxCursor inside = r->in;

  scan_block (&r->in, nullptr);
  pfx_advance (&inside);
  if (inside.token->kind == PFX_TOKEN_STRING) {
    char *name = pfx_token_string (r->job, inside.token);
    g_array_append_val (r->document->grabs, name);
  }
}

/* Cheap, and blind to faults in the files that are not wanted. */
static bool
has_title (const char *path, const char *title)
{
  g_autoptr (GBytes) bytes = pfx_read_file (path, nullptr);
  g_autofree char *escaped = g_regex_escape_string (title, -1);
  g_autofree char *pattern = g_strdup_printf ("(?i:Shader)\\s*\"%s\"", escaped);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, nullptr);
  gsize length = 0;
  const char *text = bytes ? g_bytes_get_data (bytes, &length) : nullptr;

  return regex && text &&
      g_regex_match_full (regex, text, (gssize) length, 0, 0, nullptr, nullptr);
}

static char *
find_shader (Reader *r, const char *title, PfxLocation at)
{
  const char *folder = r->files->folder, *name;
  GDir *dir = pfx_arena_adopt (r->job->scratch, g_dir_open (folder, 0, nullptr),
      (GDestroyNotify) g_dir_close);

  while (dir && (name = g_dir_read_name (dir))) {
    if (!g_str_has_suffix (name, ".shader"))
      continue;

    char *path = pfx_arena_take (
        r->job->scratch, g_build_filename (folder, name, nullptr));
    pfx_spend (r->job, at, 2000);
    if (has_title (path, title))
      return path;
  }
  pfx_fail (r->job, at, "no shader \"%s\" lies beside this one", title);
}

static guint
use_passes (Reader *r, const GArray *passes, const char *name)
{
  guint n_before = r->document->passes->len, n = passes->len;

  for (guint i = 0; i < n; i++) {
    PfxPassText text = g_array_index (passes, PfxPassText, i);
    if (text.pass.name && is_key (text.pass.name, name))
      add_pass (r, text);
  }
  return r->document->passes->len - n_before;
}

/* UsePass "Title/NAME" */
static void
parse_use_pass (Reader *r)
{
  PfxLocation at = r->in.token->at;
  char *title = parse_string (r), *name = strrchr (title, '/');
  PfxDocument other = *r->document;

  if (!name)
    pfx_fail (r->job, at, "expected \"Shader/PASS\"");
  *name++ = '\0';
  if (r->use_depth == MAX_USE_DEPTH)
    pfx_fail (r->job, at, "UsePass is nested more than %d deep", MAX_USE_DEPTH);
  if (!g_str_equal (title, r->document->title)) {
    Reader reader = *r;
    reader.in.token =
        pfx_files_open (r->job, r->files, find_shader (r, title, at), at).start;
    reader.document = &other;
    reader.use_depth++;
    pfx_document_init (r->job, &other);
    parse_shader (&reader);
  }
  if (use_passes (r, other.passes, name) == 0)
    pfx_fail (r->job, at, "\"%s\" has no pass named \"%s\"", title, name);
}

static void
parse_subshader (Reader *r, const Block *outer)
{
  Block block = open_block (r, outer);

  while (!pfx_accept (&r->in, "}")) {
    if (pfx_accept_word (&r->in, "Pass")) {
      parse_pass (r, &block);
    } else if (pfx_accept_word (&r->in, "Tags")) {
      parse_shader_tags (r);
    } else if (pfx_accept_word (&r->in, "UsePass")) {
      parse_use_pass (r);
    } else if (pfx_accept_word (&r->in, "GrabPass")) {
      parse_grab_pass (r);
    } else if (pfx_accept_word (&r->in, "Name")) {
      parse_string (r);
    } else if (sees_code (&r->in, "PROGRAM")) {
      PfxPassText surface = { .blending = block.blending };
      parse_program (r, &block, &surface.program);
      add_pass (r, surface);
    } else {
      parse_common (r, &block);
    }
  }
}

/* Shader and Category. As in Unity, later SubShaders are fallbacks. */
static void
parse_group (Reader *r, const Block *outer)
{
  Block block = open_block (r, outer);

  pfx_nest (r->job, r->in.token->at);
  while (!pfx_accept (&r->in, "}")) {
    if (pfx_accept_word (&r->in, "Properties")) {
      pfx_parse_properties (&r->in, r->document->properties);
    } else if (pfx_accept_word (&r->in, "SubShader")) {
      if (r->document->passes->len == 0)
        parse_subshader (r, &block);
      else
        scan_block (&r->in, nullptr);
    } else if (pfx_accept_word (&r->in, "Category")) {
      parse_group (r, &block);
    } else if (pfx_accept_word (&r->in, "Tags")) {
      parse_shader_tags (r);
    } else if (pfx_accept_word (&r->in, "Fallback") ||
        pfx_accept_word (&r->in, "CustomEditor") ||
        pfx_accept_word (&r->in, "CustomEditorForRenderPipeline") ||
        pfx_accept_word (&r->in, "Dependency")) {
      do
        pfx_advance (&r->in);
      while (r->in.token->kind == PFX_TOKEN_STRING || pfx_sees (&r->in, "="));
    } else {
      parse_common (r, &block);
    }
  }
  pfx_unnest (r->job);
}

static void
parse_shader (Reader *r)
{
  PfxLocation at = r->in.token->at;

  if (!pfx_accept_word (&r->in, "Shader"))
    pfx_expected (&r->in, "'Shader'");
  r->document->title = parse_string (r);
  parse_group (r, nullptr);
  if (r->document->passes->len == 0)
    pfx_fail (r->job, at, "the shader has no pass");
}

void
pfx_parse_document (
    PfxJob *job, PfxFiles *files, PfxTokens tokens, PfxDocument *document)
{
  Reader reader = { { job, tokens.start }, job, files, document, 0 };

  pfx_document_init (job, document);
  parse_shader (&reader);
}
