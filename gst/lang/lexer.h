/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Text to tokens, for ShaderLab and HLSL alike, and a cursor over them. */

#pragma once

#include "lang/job.h"

#include <string.h>

typedef enum {
  PFX_TOKEN_END,
  PFX_TOKEN_NAME,
  PFX_TOKEN_NUMBER, /* anything that starts like one, such as 2D */
  PFX_TOKEN_STRING, /* the text has its quotes */
  PFX_TOKEN_SYMBOL
} PfxTokenKind;

typedef struct {
  const char *text;
  PfxLocation at;
  PfxTokenKind kind;
  bool starts_line : 1;
  bool follows_space : 1;
  bool is_final : 1; /* names a macro from within that macro */
} PfxToken;

typedef struct {
  const PfxToken *start, *end;
} PfxTokens;

/* Reads `length` bytes at `from`. An END token lies at the result's end. */
PfxTokens pfx_lex (PfxJob *job, PfxLocation from, gsize length);
/* Reads a copy of a whole text, made valid UTF-8. */
PfxTokens pfx_lex_text (PfxJob *job, const char *path, const char *text,
    gsize length, bool is_ours);

static inline bool
pfx_token_is (const PfxToken *token, const char *text)
{
  return token->text[0] == text[0] && strcmp (token->text, text) == 0;
}

/* The index of `word` in a list that ends with NULL, in any letter case, or
 * -1. */
gint pfx_find_word (const char *const *words, const char *word);
/* A string's contents. */
char *pfx_token_string (PfxJob *job, const PfxToken *token);

typedef struct {
  PfxJob *job;
  const PfxToken *token; /* the next one; never moves past END */
} PfxCursor;

static inline const PfxToken *
pfx_advance (PfxCursor *in)
{
  return in->token->kind == PFX_TOKEN_END ? in->token : in->token++;
}

static inline bool
pfx_sees (const PfxCursor *in, const char *text)
{
  return pfx_token_is (in->token, text);
}

static inline bool
pfx_accept (PfxCursor *in, const char *text)
{
  if (!pfx_sees (in, text))
    return false;
  in->token++;
  return true;
}

/* In any letter case, as ShaderLab's words are. */
bool pfx_accept_word (PfxCursor *in, const char *word);
[[noreturn]] void pfx_expected (const PfxCursor *in, const char *what);
void pfx_expect (PfxCursor *in, const char *text);
const PfxToken *pfx_expect_kind (
    PfxCursor *in, PfxTokenKind kind, const char *what);
/* Moves past `open`, if that is next, and its matching `close`. */
bool pfx_skip_group (PfxCursor *in, const char *open, const char *close);
