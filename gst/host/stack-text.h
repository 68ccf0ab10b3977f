/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stack text: the part of gst-launch's syntax that makes one chain. It is read
 * here, since gst_parse_launch () would make any element that the text names.
 */

#pragma once

#include "host/messages.h"

#define PFX_STACK_MAX_EFFECTS 64
constexpr gint PFX_STACK_MAX_BYTES = 1 << 20;

typedef struct {
  char *text; /* without quotes and escapes */
  guint line, column; /* from 1 */
} PfxWord;

typedef struct {
  PfxWord key, value;
} PfxAssignment;

typedef struct {
  PfxWord element;
  GArray *assignments;
} PfxStackItem;

typedef struct {
  char *origin; /* names the text in errors */
  char *folder; /* that its paths are relative to; NULL for the current one */
  GArray *items;
} PfxStackText;

/* Errors read "origin:line:column: cause". */
PfxStackText *pfx_stack_text_parse (
    const char *text, gsize length, const char *origin, GError **error);
/* `path` is a file name or a resource:// URI. */
PfxStackText *pfx_stack_text_load (const char *path, GError **error);
void pfx_stack_text_free (PfxStackText *stack);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxStackText, pfx_stack_text_free)

/* Sets an error at `word`, and returns false. */
#define pfx_stack_text_refuse(stack, word, error, format, ...) \
  pfx_refuse (error, "%s:%u:%u: " format, (stack)->origin, (word)->line, \
      (word)->column, ##__VA_ARGS__)
