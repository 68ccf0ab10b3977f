/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/stack-text.h"

#include "assets/file.h"

#include <gio/gio.h>
#include <string.h>

#define RESOURCE_SCHEME "resource://"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
  PfxStackText *stack;
  const char *at; /* in a string */
  guint line, column;
} Reader;

static bool
refuse_here (const Reader *reader, GError **error, const char *cause)
{
  PfxWord here = { nullptr, reader->line, reader->column };

  return pfx_stack_text_refuse (reader->stack, &here, error, "%s", cause);
}

static bool
is_line_end (char c)
{
  return c == '\n' || c == '\r';
}

/* Any line end reads as \n. Columns count characters. */
static char
advance (Reader *reader)
{
  char c = *reader->at++;

  if (!is_line_end (c)) {
    reader->column += (c & 0xc0) != 0x80;
    return c;
  }
  if (c == '\r' && *reader->at == '\n')
    reader->at++;
  reader->line++;
  reader->column = 1;
  return '\n';
}

/* A backslash that ends a line, as in text pasted from a shell. */
static bool
at_continuation (const Reader *reader)
{
  char next = *reader->at == '\\'
      ? reader->at[1 + strspn (reader->at + 1, " \t")]
      : 'x';

  return is_line_end (next) || next == '\0';
}

static void
skip_blanks (Reader *reader)
{
  for (;;) {
    if (*reader->at == '#') {
      while (*reader->at && !is_line_end (*reader->at))
        advance (reader);
    } else if (g_ascii_isspace (*reader->at) || at_continuation (reader)) {
      advance (reader);
    } else {
      return;
    }
  }
}

/* As in a shell, a backslash is plain between single quotes. */
static bool
read_quoted (Reader *reader, GString *text, GError **error)
{
  const Reader start = *reader;
  char quote = advance (reader);

  while (*reader->at && *reader->at != quote) {
    if (quote == '"' && reader->at[0] == '\\' && reader->at[1])
      advance (reader);
    g_string_append_c (text, advance (reader));
  }
  if (!*reader->at)
    return refuse_here (&start, error, "this quote is never closed");
  advance (reader);
  return true;
}

/* Only its first character can open a quote, so it's.png needs none. */
static bool
read_word (Reader *reader, const char *stops, PfxWord *word, GError **error)
{
  GString *text = g_string_new (nullptr);
  bool closed = true;

  word->line = reader->line;
  word->column = reader->column;
  if (*reader->at == '"' || *reader->at == '\'') {
    closed = read_quoted (reader, text, error);
  } else {
    while (*reader->at && !g_ascii_isspace (*reader->at) &&
        !strchr (stops, *reader->at) && !at_continuation (reader)) {
      if (*reader->at == '\\')
        advance (reader);
      g_string_append_c (text, advance (reader));
    }
  }
  word->text = g_string_free (text, false);
  return closed;
}

static bool
read_assignment (Reader *reader, PfxAssignment *assignment, GError **error)
{
  if (!read_word (reader, "!=", &assignment->key, error))
    return false;
  skip_blanks (reader);
  if (*reader->at != '=')
    return pfx_stack_text_refuse (reader->stack, &assignment->key, error,
        "expected ! before \"%.80s\", or = after it", assignment->key.text);
  advance (reader);
  while (*reader->at == ' ' || *reader->at == '\t')
    advance (reader);
  if (!*reader->at || *reader->at == '!' || is_line_end (*reader->at))
    return refuse_here (reader, error, "expected a value after =");
  return read_word (reader, "!", &assignment->value, error);
}

static gpointer
append (GArray *array)
{
  g_array_set_size (array, array->len + 1);
  return array->data +
      (gsize) (array->len - 1) * g_array_get_element_size (array);
}

static void
assignment_clear (gpointer data)
{
  PfxAssignment *assignment = data;

  g_free (assignment->key.text);
  g_free (assignment->value.text);
}

static bool
read_item (Reader *reader, GError **error)
{
  PfxStackItem *item;

  if (reader->stack->items->len == PFX_STACK_MAX_EFFECTS)
    return refuse_here (reader, error,
        "a stack holds at most " G_STRINGIFY (
            PFX_STACK_MAX_EFFECTS) " effects");
  if (!*reader->at || strchr ("!=", *reader->at))
    return refuse_here (reader, error, "expected the name of an effect");

  item = append (reader->stack->items);
  item->assignments = g_array_new (false, true, sizeof (PfxAssignment));
  g_array_set_clear_func (item->assignments, assignment_clear);
  if (!read_word (reader, "!=", &item->element, error))
    return false;
  skip_blanks (reader);
  if (*reader->at == '=')
    return pfx_stack_text_refuse (reader->stack, &item->element, error,
        "expected the name of an effect before its properties");
  while (*reader->at && *reader->at != '!') {
    if (!read_assignment (reader, append (item->assignments), error))
      return false;
    skip_blanks (reader);
  }
  return true;
}

/* A spare ! at either end is let pass, so that any line of a file can be
 * commented out. */
static bool
read_items (Reader *reader, GError **error)
{
  skip_blanks (reader);
  while (*reader->at) {
    if (*reader->at == '!') {
      advance (reader);
      skip_blanks (reader);
    }
    if (*reader->at && !read_item (reader, error))
      return false;
  }
  return true;
}

static void
item_clear (gpointer data)
{
  PfxStackItem *item = data;

  g_free (item->element.text);
  g_array_unref (item->assignments);
}

void
pfx_stack_text_free (PfxStackText *stack)
{
  g_free (stack->origin);
  g_free (stack->folder);
  g_array_unref (stack->items);
  g_free (stack);
}

PfxStackText *
pfx_stack_text_parse (
    const char *text, gsize length, const char *origin, GError **error)
{
  g_autoptr (PfxStackText) stack = g_new0 (PfxStackText, 1);
  g_autofree char *string = nullptr;
  Reader reader = { stack, nullptr, 1, 1 };

  stack->origin = g_strdup (origin);
  stack->items = g_array_new (false, true, sizeof (PfxStackItem));
  g_array_set_clear_func (stack->items, item_clear);
  if (length > PFX_STACK_MAX_BYTES) {
    refuse_here (&reader, error, "a stack may be at most 1 MiB long");
    return nullptr;
  }

  reader.at = string = g_strndup (length ? text : "", length);
  if (strlen (string) < length) {
    refuse_here (&reader, error, "this is not UTF-8 text");
    return nullptr;
  }
  if (g_str_has_prefix (string, BYTE_ORDER_MARK))
    reader.at += strlen (BYTE_ORDER_MARK);
  return read_items (&reader, error) ? g_steal_pointer (&stack) : nullptr;
}

/* Stops one byte past the limit, for the parser to refuse. */
static GBytes *
read_file (const char *path, GError **error)
{
  g_autoptr (FILE) file = nullptr;
  char *text;

  if (g_str_has_prefix (path, RESOURCE_SCHEME))
    return g_resources_lookup_data (path + strlen (RESOURCE_SCHEME), 0, error);

  file = pfx_file_open (path, error);
  if (!file)
    return nullptr;
  text = g_malloc (PFX_STACK_MAX_BYTES + 1);
  return g_bytes_new_take (
      text, fread (text, 1, PFX_STACK_MAX_BYTES + 1, file));
}

PfxStackText *
pfx_stack_text_load (const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = read_file (path, error);
  PfxStackText *stack = bytes
      ? pfx_stack_text_parse (g_bytes_get_data (bytes, nullptr),
            g_bytes_get_size (bytes), path, error)
      : nullptr;

  if (stack)
    stack->folder = g_path_get_dirname (path);
  return stack;
}
