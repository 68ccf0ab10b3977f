/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Rows that are resampled or unpacked once, for all the reads of them. */

#pragma once

#include "cpu/run.h"

typedef struct {
  gint y;
  guint turn; /* in which it was last wanted */
} PfxHeldRow;

/* One thread's rows of one of its kernel's caches. */
typedef struct {
  const PfxCacheShape *shape;
  guint8 *buffers;
  gsize buffer_size;
  PfxHeldRow *held; /* by buffer */
  guint *buffer_of; /* by row of the image; it may since hold another */
  guint turn, spare;
} PfxRowCache;

gsize pfx_row_cache_size (const PfxRun *run, const PfxCacheShape *shape);
void pfx_row_cache_init (PfxRowCache *cache, const PfxRun *run,
    const PfxCacheShape *shape, guint8 *memory);

/* A turn first keeps every row that it needs, and then gets them. */
static inline void
pfx_row_cache_begin_turn (PfxRowCache *cache)
{
  cache->turn++;
  cache->spare = 0;
}

static inline void
pfx_row_cache_keep (PfxRowCache *cache, gint y)
{
  if (cache->held[cache->buffer_of[y]].y == y)
    cache->held[cache->buffer_of[y]].turn = cache->turn;
}

/* Returns lane 0. `scratch` holds a row of floats, or PFX_SCRATCH_LANES of any
 * pitch. */
constexpr gint PFX_SCRATCH_LANES = 256;
guint8 *pfx_row_cache_get (
    PfxRowCache *cache, const PfxRun *run, gint y, void *scratch);
