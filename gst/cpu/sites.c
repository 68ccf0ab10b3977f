/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/sites.h"
#include "cpu/gather.h"
#include "cpu/vector.h"

/* Lanes that are worth a strip of their own. */
#define WIDEST_EDGE 128

static gboolean
is_store (const PfxAccess *access)
{
  return access->table == PFX_TABLE_OWN;
}

gsize
pfx_site_staging_size (const PfxRun *run, const PfxAccess *access, gint strip)
{
  if (access->kind == PFX_ACCESS_STRETCHED)
    return (gsize) run->lanes * access->size;
  if (access->kind == PFX_ACCESS_PICKED)
    return (gsize) (run->lanes + 2 * PFX_MAX_SLIDE) * access->size;
  return access->kind == PFX_ACCESS_PLANE && is_store (access)
      ? (gsize) strip * access->pitch
      : 0;
}

gboolean
pfx_rows_join (const PfxRun *run)
{
  if (run->tables[PFX_TABLE_ROWS] || run->spans)
    return FALSE;
  for (guint i = 0; i < run->code->accesses->len; i++) {
    const PfxAccess *access = pfx_code_access (run->code, i);
    const PfxImage *image = &run->images[access->image];
    PfxExtent extent = pfx_plane_extent (&image->layout, access->plane);
    gint bytes = run->lanes * access->pitch;

    if (access->kind != PFX_ACCESS_IMAGE &&
        (access->kind != PFX_ACCESS_PLANE || access->x_parameter != PFX_NONE ||
            access->y_stride != 1 || access->y_offset != 0 ||
            access->byte < 0 || access->byte >= access->pitch ||
            image->stride[access->plane] != bytes ||
            extent.whole_bytes != bytes || extent.rows < run->rows ||
            (guintptr) image->data[access->plane] % access->size != 0))
      return FALSE;
  }
  for (guint i = 0; run->in_place && i < run->kernel->stores->len; i++)
    if (run->kernel->too_early[g_array_index (run->kernel->stores, gint, i)])
      return FALSE;
  return TRUE;
}

static void
find_direct_lanes (PfxSite *site)
{
  gint size = site->access.size, pitch = site->pitch;
  gint room = (is_store (&site->access)
                      ? site->extent.bytes - pitch
                      : site->extent.whole_bytes + site->margin - size) -
      site->byte;

  site->direct.start = MAX (pitch - 1 - site->byte - site->margin, 0) / pitch;
  site->direct.end = room < 0 ? 0 : room / pitch + 1;
  site->inside = site->direct;
}

static gboolean
is_cached (const PfxAccess *access)
{
  return access->kind == PFX_ACCESS_STRETCHED ||
      access->kind == PFX_ACCESS_PICKED;
}

static gboolean
caches_alike (const PfxAccess *a, const PfxAccess *b)
{
  return a->kind == b->kind && a->image == b->image && a->plane == b->plane &&
      a->byte == b->byte && a->pitch == b->pitch && a->channel == b->channel &&
      a->hoist == b->hoist && a->size == b->size && a->shift == b->shift &&
      a->depth == b->depth && a->repeats == b->repeats;
}

void
pfx_site_init (PfxSite *sites, gint index, const PfxRun *run, guint8 *staging)
{
  const PfxAccess *access = pfx_code_access (run->code, index);
  const PfxImage *image = &run->images[access->image];
  PfxSite *site = &sites[index];

  *site = (PfxSite){ .pitch = is_cached (access) ? access->size : access->pitch,
    .direct = { 0, G_MAXINT },
    .access = *access,
    .byte = access->byte,
    .staging = staging,
    .cached_y = -1,
    .next_alike = index };
  if (access->kind == PFX_ACCESS_TABLE) {
    const PfxTable *table = run->tables[access->table];

    site->origin = table->data + table->offsets[access->hoist];
    site->stride = (gssize) table->stride;
    return;
  }

  site->extent = pfx_plane_extent (&image->layout, access->plane);
  if (!access->repeats && !is_store (access))
    site->margin = image->margin * image->layout.channels[access->plane].step;
  site->origin = image->data[access->plane];
  site->stride = image->stride[access->plane];
  if (access->kind == PFX_ACCESS_PLANE)
    find_direct_lanes (site);
  for (gint other = index - 1; is_cached (access) && other >= 0; other--)
    if (caches_alike (access, &sites[other].access)) {
      site->next_alike = sites[other].next_alike;
      sites[other].next_alike = index;
      site->slides = sites[other].slides;
      break;
    }
  site->slides = (PfxSpan){ MIN (site->slides.start, access->slide),
    MAX (site->slides.end, access->slide) };
  for (gint other = site->next_alike; other != index;
       other = sites[other].next_alike)
    sites[other].slides = site->slides;
}

static void
seek_in_image (PfxSite *site, const guint32 *parameters, gint row)
{
  const PfxAccess *access = &site->access;
  gint rows = site->extent.rows;
  gint y = access->y_parameter == PFX_NONE
      ? access->y_stride * row + access->y_offset
      : pfx_whole (parameters[access->y_parameter]);

  site->y = pfx_wrap (y, rows, access->repeats);
  if (is_cached (access))
    return;

  if (access->x_parameter != PFX_NONE) {
    gint x = pfx_whole (parameters[access->x_parameter]);
    gint period = (site->extent.bytes - 1) / access->x_step + 1;

    site->byte = access->byte +
        access->x_step *
            (access->repeats ? pfx_wrap (x, period, TRUE)
                             : CLAMP (x, -32 * PFX_MAX_SIDE, PFX_MAX_SIDE));
    find_direct_lanes (site);
  }
  site->row = site->origin + site->y * site->stride;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the image */
  site->lanes = (guint8 *) ((guintptr) site->row + site->byte);
  site->direct = site->inside;

  /* Older ORCs crash on an array that is not aligned to its own lanes. */
  if (site->pitch == access->size &&
      (guintptr) site->lanes & (access->size - 1))
    site->direct.end = 0;
  if (y != site->y && is_store (access)) {
    site->row = NULL;
    site->direct.end = 0;
  }
}

static void
fill_stretch (
    const PfxSite *site, const PfxRun *run, guint8 *lanes, void *scratch)
{
  const PfxAccess *access = &site->access;
  const PfxTable *columns = run->tables[PFX_TABLE_COLUMNS];
  const PfxNode *channel = pfx_graph_node (run->plan->graph, access->channel);
  const void *positions = columns->data + columns->offsets[access->hoist];
  float *results[4] = { NULL };

  results[channel->index % 4] = access->size == 4 ? (float *) lanes : scratch;
  pfx_gather (PFX_OP_STRETCH, &run->images[access->image], access->repeats,
      (const float *[]){ positions, NULL }, site->y, results, run->lanes);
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
fill_picked (
    const PfxSite *site, const PfxRun *run, guint8 *lanes, void *scratch)
{
  const PfxAccess *access = &site->access;
  const guint8 *row = site->origin + site->y * site->stride;
  gint size = access->code_size ? access->code_size : access->size;
  gint room = site->extent.whole_bytes + site->margin - size - access->byte;
  PfxSpan inside = { -(site->margin / access->pitch),
    room < 0 ? 0 : room / access->pitch + 1 };
  gint end = run->lanes + site->slides.end;

  for (gint x = site->slides.start, n; x < end; x += n) {
    gboolean is_inside = x >= inside.start && x < inside.end;
    gint start = access->byte + x * access->pitch;

    n = MIN (x < inside.start ? inside.start
                : is_inside   ? inside.end
                              : x + PFX_SCRATCH_LANES,
            end) -
        x;
    if (!is_inside)
      pfx_extend_row (scratch, row, &run->images[access->image].layout,
          access->plane, access->repeats, start,
          (n - 1) * access->pitch + size);
    pick_lanes (access, lanes + (gsize) (x + PFX_MAX_SLIDE) * access->size,
        is_inside ? row + start : scratch, n);
  }
}

static gboolean
is_wanted (const PfxSite *sites, gint first, gint y)
{
  gint i = first;

  do {
    if (sites[i].y == y)
      return TRUE;
    i = sites[i].next_alike;
  } while (i != first);
  return FALSE;
}

/* A ring has a buffer for each of its rows, so one is always right or spare. */
static guint8 *
find_cached (PfxSite *sites, gint index, const PfxRun *run, void *scratch)
{
  PfxSite *site = &sites[index], *spare = site;

  do {
    if (spare->cached_y == site->y)
      return spare->staging;
    spare = &sites[spare->next_alike];
  } while (spare != site);

  while (is_wanted (sites, index, spare->cached_y))
    spare = &sites[spare->next_alike];
  (site->access.kind == PFX_ACCESS_PICKED ? fill_picked : fill_stretch) (
      site, run, spare->staging, scratch);
  spare->cached_y = site->y;
  return spare->staging;
}

PfxSpan
pfx_sites_seek (PfxSite *sites, const PfxRun *run, const guint32 *parameters,
    gint row, void *scratch)
{
  gint n = (gint) run->code->accesses->len;
  gboolean caches = FALSE;
  PfxSpan inner = { 0, run->lanes };

  for (gint i = 0; i < n; i++) {
    PfxSite *site = &sites[i];

    caches |= is_cached (&site->access);
    if (site->access.kind == PFX_ACCESS_TABLE)
      site->lanes = site->origin + row * site->stride;
    else if (site->access.kind != PFX_ACCESS_IMAGE)
      seek_in_image (site, parameters, row);
    if (site->direct.start <= WIDEST_EDGE &&
        site->direct.end >= run->lanes - WIDEST_EDGE)
      inner = (PfxSpan){ MAX (inner.start, site->direct.start),
        MIN (inner.end, site->direct.end) };
  }
  for (gint i = 0; caches && i < n; i++) {
    const PfxAccess *access = &sites[i].access;
    gint margin =
        access->kind == PFX_ACCESS_PICKED ? PFX_MAX_SLIDE + access->slide : 0;

    if (is_cached (access))
      sites[i].lanes =
          find_cached (sites, i, run, scratch) + (gsize) margin * access->size;
  }
  return inner;
}

void
pfx_site_read (
    const PfxSite *site, const PfxRun *run, gint x, gint n, guint8 *to)
{
  const PfxAccess *access = &site->access;

  pfx_extend_row (to, site->row, &run->images[access->image].layout,
      access->plane, access->repeats, site->byte + x * site->pitch,
      (n - 1) * site->pitch + access->size);
}

void
pfx_site_write (const PfxSite *site, gint x, gint n)
{
  gint start = x * site->pitch;

  if (site->row)
    memcpy (site->row + start, site->staging,
        MIN (n * site->pitch, site->extent.bytes - start));
}

void
pfx_copy_unchanged (const PfxRun *run, PfxSpan rows, PfxSpan lanes)
{
  const PfxImage *from = &run->images[PFX_INPUT_IMAGE],
                 *to = &run->images[run->destination];

  for (guint i = 0; i < run->code->copies->len; i++) {
    const PfxCopy *copy = &g_array_index (run->code->copies, PfxCopy, i);
    PfxExtent extent = pfx_plane_extent (&to->layout, copy->plane);
    gint start = lanes.start * copy->pitch,
         first = rows.start * copy->block_rows;

    pfx_copy_rows (to, from, copy->plane,
        (PfxSpan){ first, MIN (rows.end * copy->block_rows, extent.rows) },
        (PfxSpan){ start, MIN (lanes.end * copy->pitch, extent.bytes) });
  }
}
