/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Memory that is freed all at once. */

#pragma once

#include <glib.h>

typedef struct PfxArena PfxArena;

PfxArena *pfx_arena_new (void);
void pfx_arena_free (PfxArena *arena);

/* Zeroed. */
gpointer pfx_arena_alloc (PfxArena *arena, gsize size);
#define pfx_new(arena, Type, n) \
  ((Type *) pfx_arena_alloc (arena, sizeof (Type) * (n)))

gpointer pfx_arena_copy (PfxArena *arena, gconstpointer data, gsize size);
char *pfx_arena_text (PfxArena *arena, const char *text, gsize length);
char *pfx_arena_printf (PfxArena *arena, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Has `destroy` called on `data`, which is returned, when the arena goes. */
gpointer pfx_arena_adopt (
    PfxArena *arena, gpointer data, GDestroyNotify destroy);
#define pfx_arena_take(arena, memory) pfx_arena_adopt (arena, memory, g_free)

GArray *pfx_arena_array (PfxArena *arena, guint element_size);
/* Keyed by strings, which it does not copy. */
GHashTable *pfx_arena_table (PfxArena *arena);
