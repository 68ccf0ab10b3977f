/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lang/arena.h"

#include <string.h>

constexpr gint BLOCK_SIZE = 16384;

typedef struct {
  gpointer data;
  GDestroyNotify destroy;
} Owned;

struct PfxArena {
  GArray *owned;
  char *spare;
  gsize n_spare;
};

PfxArena *
pfx_arena_new (void)
{
  PfxArena *arena = g_new0 (PfxArena, 1);

  arena->owned = g_array_new (false, false, sizeof (Owned));
  return arena;
}

void
pfx_arena_free (PfxArena *arena)
{
  for (guint i = arena->owned->len; i-- > 0;) {
    const Owned *owned = &g_array_index (arena->owned, Owned, i);
    owned->destroy (owned->data);
  }
  g_array_unref (arena->owned);
  g_free (arena);
}

gpointer
pfx_arena_adopt (PfxArena *arena, gpointer data, GDestroyNotify destroy)
{
  Owned owned = { data, destroy };

  if (data)
    g_array_append_val (arena->owned, owned);
  return data;
}

gpointer
pfx_arena_alloc (PfxArena *arena, gsize size)
{
  size = (MAX (size, 1) + sizeof (double) - 1) & ~(sizeof (double) - 1);
  if (size > BLOCK_SIZE / 4)
    return pfx_arena_take (arena, g_malloc0 (size));
  if (size > arena->n_spare) {
    arena->spare = pfx_arena_take (arena, g_malloc0 (BLOCK_SIZE));
    arena->n_spare = BLOCK_SIZE;
  }
  arena->n_spare -= size;
  return arena->spare + arena->n_spare;
}

gpointer
pfx_arena_copy (PfxArena *arena, gconstpointer data, gsize size)
{
  gpointer copy = pfx_arena_alloc (arena, size);

  return size ? memcpy (copy, data, size) : copy;
}

char *
pfx_arena_text (PfxArena *arena, const char *text, gsize length)
{
  char *copy = pfx_arena_alloc (arena, length + 1);

  return length ? memcpy (copy, text, length) : copy;
}

char *
pfx_arena_printf (PfxArena *arena, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  char *text = g_strdup_vprintf (format, args);
  va_end (args);
  return pfx_arena_take (arena, text);
}

GArray *
pfx_arena_array (PfxArena *arena, guint element_size)
{
  return pfx_arena_adopt (arena, g_array_new (false, true, element_size),
      (GDestroyNotify) g_array_unref);
}

GHashTable *
pfx_arena_table (PfxArena *arena)
{
  return pfx_arena_adopt (arena, g_hash_table_new (g_str_hash, g_str_equal),
      (GDestroyNotify) g_hash_table_unref);
}
