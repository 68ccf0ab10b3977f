/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The C preprocessor, on tokens. */

#pragma once

#include "lang/files.h"

/* What preprocessing leaves for the text that follows. */
typedef struct PfxDefinitions PfxDefinitions;
struct PfxDefinitions {
  const PfxDefinitions *outer;
  GHashTable *macros; /* a NULL value hides the outer one's */
  GHashTable *included_once;
};

typedef struct {
  PfxJob *job;
  PfxFiles *files;
  PfxDefinitions *definitions;
  GArray *pragmas; /* PfxTokens: what follows each #pragma */

  /* Private. */
  GArray *inputs, *conditions;
  GArray *pending; /* a stack of the token lists being built */
  guint floor; /* the inputs below are not being read */
  guint include_depth;
  gsize n_tokens;
} PfxPreprocessor;

/* The definitions go in `arena`. */
void pfx_preprocessor_init (PfxPreprocessor *pp, PfxJob *job, PfxFiles *files,
    const PfxDefinitions *outer, PfxArena *arena);
/* #define name 1 */
void pfx_define_flag (PfxPreprocessor *pp, const char *name);
/* The pieces as one text, which ends in END and lasts as long as the job. */
const PfxToken *pfx_preprocess (
    PfxPreprocessor *pp, const PfxTokens *pieces, guint n_pieces);

/* The tokens from `start` to the end of its line, or to `end`. */
PfxTokens pfx_rest_of_line (const PfxToken *start, const PfxToken *end);

/* Between preprocess.c, which obeys directives, and macros.c. */

typedef struct PfxMacro PfxMacro;

typedef struct {
  PfxTokens rest;
  const PfxMacro *macro; /* that this is the expansion of */
  bool is_file, is_included;
} PfxInput;

/* Gives the next token outside directives, or NULL at the floor. */
const PfxToken *pfx_peek_input (PfxPreprocessor *pp);
const PfxToken *pfx_read_input (PfxPreprocessor *pp);

void pfx_define (PfxPreprocessor *pp, PfxTokens line);
const PfxMacro *pfx_find_macro (const PfxPreprocessor *pp, const char *name);
/* Appends the inputs above `floor`, with macros expanded, to `out`. */
void pfx_expand_inputs (PfxPreprocessor *pp, guint floor, GArray *out);
void pfx_expand (PfxPreprocessor *pp, PfxTokens tokens, GArray *out);

static inline PfxTokens
pfx_tokens_of (const GArray *array)
{
  const PfxToken *start = (const PfxToken *) array->data;

  return (PfxTokens) { start, start ? start + array->len : nullptr };
}
