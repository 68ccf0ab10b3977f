/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lang/lexer.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool
starts_with (const char *text, const char *prefix)
{
  return *text == *prefix && strncmp (text, prefix, strlen (prefix)) == 0;
}

/* Code that was pasted from a web page has more than ASCII's spaces. */
static gsize
space_length (const char *c)
{
  if ((guchar) *c < 0x80)
    return g_ascii_isspace (*c) || *c == '\v';

  gunichar wide = g_utf8_get_char_validated (c, -1);
  if (!g_unichar_validate (wide) ||
      !(g_unichar_isspace (wide) || g_unichar_type (wide) == G_UNICODE_FORMAT))
    return 0;
  return g_utf8_next_char (c) - c;
}

static const char *
skip_blanks (PfxJob *job, const char *c, const char *end, PfxToken *token)
{
  const PfxSource *source = token->at.source;

  while (c < end) {
    gsize length = space_length (c);

    if (length) {
      token->starts_line |= *c == '\n' || *c == '\r';
    } else if (starts_with (c, "//")) {
      length = strcspn (c, "\r\n");
    } else if (starts_with (c, "/*")) {
      const char *close = g_strstr_len (c + 2, MAX (end - c - 2, 0), "*/");
      if (!close)
        pfx_fail (job, (PfxLocation){ source, c - source->text },
            "this comment is never closed");
      length = close + 2 - c;
    } else if (*c == '\\') {
      length = 1 + strspn (c + 1, " \t");
      if (c[length] != '\r' && c[length] != '\n')
        break;
      length += starts_with (c + length, "\r\n") ? 2 : 1;
    } else {
      break;
    }
    token->follows_space = true;
    c += length;
  }
  return MIN (c, end);
}

static bool
is_name_part (const char *c)
{
  return g_ascii_isalnum (*c) || *c == '_' ||
      ((guchar) *c >= 0x80 && !space_length (c));
}

static gsize
number_length (const char *c)
{
  bool is_hex = g_ascii_strncasecmp (c, "0x", 2) == 0;
  bool has_point = is_hex;
  gsize n = 0;

  for (;; n++) {
    if (c[n] == '.') {
      /* 1.xxx and 0.5.xx are swizzles. */
      if (has_point || c[n + 1] == 'x' || c[n + 1] == 'r')
        return n;
      has_point = true;
    } else if (c[n] == '+' || c[n] == '-') {
      if (is_hex || g_ascii_tolower (c[n - 1]) != 'e')
        return n;
    } else if (!g_ascii_isalnum (c[n]) && c[n] != '_') {
      return n;
    }
  }
}

static gsize
symbol_length (const char *c)
{
  if (starts_with (c, "<<=") || starts_with (c, ">>=") ||
      starts_with (c, "..."))
    return 3;
  if ((c[1] == '=' && strchr ("+-*/%&|^<>=!", *c)) ||
      (c[1] == *c && strchr ("+-&|<>#", *c)))
    return 2;
  return 1;
}

static gsize
scan (const char *c, PfxTokenKind *kind)
{
  gsize n = 1;

  if (g_ascii_isdigit (*c) || (*c == '.' && g_ascii_isdigit (c[1]))) {
    *kind = PFX_TOKEN_NUMBER;
    return number_length (c);
  }
  if (is_name_part (c)) {
    while (is_name_part (c + n))
      n++;
    *kind = PFX_TOKEN_NAME;
    return n;
  }
  if (*c == '"') {
    n += strcspn (c + 1, "\"\r\n");
    if (c[n] == '"') {
      *kind = PFX_TOKEN_STRING;
      return n + 1;
    }
  }
  *kind = PFX_TOKEN_SYMBOL;
  return symbol_length (c);
}

PfxTokens
pfx_lex (PfxJob *job, PfxLocation from, gsize length)
{
  GArray *tokens = pfx_arena_array (job->keep, sizeof (PfxToken));
  const char *c = from.source->text + from.offset, *end = c + length;
  PfxToken token;

  do {
    token = (PfxToken){ .text = "", .at = from, .starts_line = !tokens->len };
    c = skip_blanks (job, c, end, &token);
    token.at.offset = c - from.source->text;
    if (c < end) {
      gsize n = scan (c, &token.kind);
      if (n > PFX_MAX_WORD_BYTES && token.kind != PFX_TOKEN_STRING)
        pfx_fail (job, token.at, "a word of over %d bytes", PFX_MAX_WORD_BYTES);
      token.text = pfx_arena_text (job->keep, c, n);
      c += n;
    } else {
      token.starts_line = true;
    }
    pfx_spend (job, token.at, 4);
    g_array_append_val (tokens, token);
  } while (token.kind != PFX_TOKEN_END);

  const PfxToken *start = &g_array_index (tokens, PfxToken, 0);
  return (PfxTokens){ start, start + tokens->len - 1 };
}

PfxTokens
pfx_lex_text (
    PfxJob *job, const char *path, const char *text, gsize length, bool is_ours)
{
  PfxSource *source = pfx_new (job->keep, PfxSource, 1);
  PfxLocation start = { source, 0 };
  gsize mark = strlen (BYTE_ORDER_MARK);

  *source = (PfxSource){ pfx_arena_text (job->keep, path, strlen (path)), "",
    is_ours };
  if (length > PFX_MAX_SOURCE_BYTES)
    pfx_fail (job, start, "the text is over %d bytes", PFX_MAX_SOURCE_BYTES);
  if (length >= mark && starts_with (text, BYTE_ORDER_MARK)) {
    text += mark;
    length -= mark;
  }
  source->text = pfx_arena_text (job->keep, text, length);
  if (strlen (source->text) < length)
    pfx_fail (job, (PfxLocation){ source, strlen (source->text) },
        "a NUL byte: this is not UTF-8 text");
  /* Comments and labels come in all sorts of encodings. */
  source->text =
      pfx_arena_take (job->keep, g_utf8_make_valid (source->text, -1));
  return pfx_lex (job, start, strlen (source->text));
}

gint
pfx_find_word (const char *const *words, const char *word)
{
  for (gint i = 0; words[i]; i++)
    if (g_ascii_strcasecmp (words[i], word) == 0)
      return i;
  return -1;
}

char *
pfx_token_string (PfxJob *job, const PfxToken *token)
{
  return pfx_arena_text (job->keep, token->text + 1, strlen (token->text) - 2);
}

bool
pfx_accept_word (PfxCursor *in, const char *word)
{
  if (g_ascii_strcasecmp (in->token->text, word) != 0)
    return false;
  in->token++;
  return true;
}

void
pfx_expected (const PfxCursor *in, const char *what)
{
  if (in->token->kind == PFX_TOKEN_END)
    pfx_fail (in->job, in->token->at, "expected %s before the end", what);
  pfx_fail (
      in->job, in->token->at, "expected %s, found '%s'", what, in->token->text);
}

void
pfx_expect (PfxCursor *in, const char *text)
{
  if (!pfx_accept (in, text))
    pfx_expected (in, pfx_arena_printf (in->job->scratch, "'%s'", text));
}

const PfxToken *
pfx_expect_kind (PfxCursor *in, PfxTokenKind kind, const char *what)
{
  if (in->token->kind != kind)
    pfx_expected (in, what);
  return pfx_advance (in);
}

bool
pfx_skip_group (PfxCursor *in, const char *open, const char *close)
{
  const PfxToken *first = in->token;

  if (!pfx_accept (in, open))
    return false;
  for (gint depth = 1; depth > 0; in->token++) {
    if (in->token->kind == PFX_TOKEN_END)
      pfx_fail (in->job, first->at, "this '%s' is never closed", open);
    depth += pfx_sees (in, open) - pfx_sees (in, close);
  }
  return true;
}
