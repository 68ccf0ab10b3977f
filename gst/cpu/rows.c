/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/rows.h"
#include "cpu/gather.h"

#include <string.h>

static gint
count_rows (const PfxRun *run, const PfxAccess *access)
{
  return pfx_plane_extent (&run->images[access->image].layout, access->plane)
      .rows;
}

/* With room for reads that slide either way. */
static gsize
buffer_size (const PfxRun *run, const PfxAccess *access)
{
  return PFX_ALIGN ((gsize) (run->lanes + 2 * PFX_MAX_SLIDE) * access->size);
}

gsize
pfx_row_cache_size (const PfxRun *run, const PfxCacheShape *shape)
{
  return shape->n_rows *
      (buffer_size (run, &shape->access) + sizeof (PfxHeldRow)) +
      count_rows (run, &shape->access) * sizeof (guint);
}

void
pfx_row_cache_init (PfxRowCache *cache, const PfxRun *run,
    const PfxCacheShape *shape, guint8 *memory)
{
  gsize size = buffer_size (run, &shape->access);
  PfxHeldRow *held = (PfxHeldRow *) (memory + shape->n_rows * size);

  *cache =
      (PfxRowCache){ shape, memory + (gsize) PFX_MAX_SLIDE * shape->access.size,
        size, held, (guint *) (held + shape->n_rows) };
  for (guint i = 0; i < shape->n_rows; i++)
    held[i] = (PfxHeldRow){ -1 };
  memset (
      cache->buffer_of, 0, count_rows (run, &shape->access) * sizeof (guint));
}

static void
fill_stretch (const PfxAccess *access, const PfxRun *run, gint y, guint8 *lanes,
    void *scratch)
{

  const PfxNode *channel = pfx_graph_node (run->plan->graph, access->channel);
  const void *positions =
      run->tables[PFX_TABLE_COLUMNS]->columns[access->hoist].lanes;
  float *results[4] = {};

  results[channel->index % 4] = access->size == 4 ? (float *) lanes : scratch;
  pfx_gather (PFX_OP_STRETCH, &run->images[access->image], access->repeats,
      (const float *[]){ positions, nullptr }, y, results, run->lanes);
  if (access->size == 2) {
    PfxScale scale = pfx_scale_of (run->plan->evaluation->ranges[channel->id]);

    pfx_quantise ((guint16 *) lanes, scratch, (float) scale.zero,
        (float) (1 / scale.unit), run->lanes);
  }
}

static void
pick_lanes (const PfxAccess *access, guint8 *lanes, const guint8 *first, gint n)
{
  guint32 codes[PFX_SCRATCH_LANES];

  if (!access->code_size) {
    pfx_pick (lanes, first, access->size, access->pitch, n);
    return;
  }
  for (gint x = 0, batch; x < n; x += batch) {
    const void *words = first + (gsize) x * access->pitch;

    batch =
        access->pitch == access->code_size ? n : MIN (n - x, PFX_SCRATCH_LANES);
    if (access->pitch != access->code_size) {
      pfx_pick (codes, words, access->code_size, access->pitch, batch);
      words = codes;
    }
    pfx_widen ((float *) lanes + x, words, access->code_size, access->shift,
        access->depth, batch);
  }
}

static void
fill_picked (const PfxCacheShape *shape, const PfxRun *run, gint y,
    guint8 *lanes, void *scratch)
{
  const PfxAccess *access = &shape->access;
  const PfxImage *image = &run->images[access->image];
  const guint8 *row =
      image->data[access->plane] + y * image->stride[access->plane];
  gint size = access->code_size ? access->code_size : access->size;
  gint margin = pfx_readable_margin (image, access);
  gint room = pfx_plane_extent (&image->layout, access->plane).whole_bytes +
      margin - size - access->byte;
  PfxSpan inside = { -(margin / access->pitch),
    room < 0 ? 0 : room / access->pitch + 1 };
  gint end = run->lanes + shape->most_slide;

  for (gint x = shape->least_slide, n; x < end; x += n) {
    bool is_inside = x >= inside.start && x < inside.end;
    gint start = access->byte + x * access->pitch;

    n = MIN (x < inside.start ? inside.start
                : is_inside   ? inside.end
                              : x + PFX_SCRATCH_LANES,
            end) -
        x;
    if (!is_inside)
      pfx_extend_row (scratch, row, &image->layout, access->plane,
          access->repeats, start, (n - 1) * access->pitch + size);
    pick_lanes (access, lanes + (gssize) x * access->size,
        is_inside ? row + start : scratch, n);
  }
}

/* There is a buffer for each row that a turn can want, so one is right or
 * spare. */
guint8 *
pfx_row_cache_get (PfxRowCache *cache, const PfxRun *run, gint y, void *scratch)
{
  if (cache->held[cache->buffer_of[y]].y == y)
    return cache->buffers + cache->buffer_of[y] * cache->buffer_size;

  while (cache->held[cache->spare].turn == cache->turn)
    cache->spare++;
  cache->buffer_of[y] = cache->spare;
  cache->held[cache->spare] = (PfxHeldRow){ y, cache->turn };

  guint8 *lanes = cache->buffers + cache->spare * cache->buffer_size;
  if (cache->shape->access.kind == PFX_ACCESS_PICKED)
    fill_picked (cache->shape, run, y, lanes, scratch);
  else
    fill_stretch (&cache->shape->access, run, y, lanes, scratch);
  return lanes;
}
