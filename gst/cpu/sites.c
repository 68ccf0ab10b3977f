/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/sites.h"

/* Lanes that are worth a strip of their own. */
constexpr gint WIDEST_EDGE = 128;

static bool
is_store (const PfxAccess *access)
{
  return access->table == PFX_TABLE_OWN;
}

gsize
pfx_site_staging_size (const PfxAccess *access, gint strip)
{
  return access->kind == PFX_ACCESS_PLANE && is_store (access)
      ? (gsize) strip * access->pitch
      : 0;
}

bool
pfx_rows_join (const PfxRun *run)
{
  if (run->tables[PFX_TABLE_ROWS] || run->spans)
    return false;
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
      return false;
  }

  return true;
}

static void
find_direct_lanes (PfxSite *site)
{
  gint size = site->access->size, pitch = site->pitch;
  gint room = (is_store (site->access)
                      ? site->extent.bytes - pitch
                      : site->extent.whole_bytes + site->margin - size) -
      site->byte;

  site->direct.start = MAX (pitch - 1 - site->byte - site->margin, 0) / pitch;
  site->direct.end = room < 0 ? 0 : room / pitch + 1;
  site->inside = site->direct;
}

void
pfx_site_init (PfxSite *site, const PfxAccess *access, const PfxRun *run,
    guint8 *staging, PfxRowCache *cache)
{
  const PfxImage *image = &run->images[access->image];

  *site = (PfxSite){ .pitch = cache ? access->size : access->pitch,
    .direct = { 0, G_MAXINT },
    .access = access,
    .byte = access->byte,
    .staging = staging,
    .cache = cache };
  if (access->kind == PFX_ACCESS_TABLE) {
    PfxColumn column = run->tables[access->table]->columns[access->hoist];

    site->origin = column.lanes;
    site->advance = site->stride = (gssize) column.stride;
    return;
  }

  site->extent = pfx_plane_extent (&image->layout, access->plane);
  site->margin = is_store (access) ? 0 : pfx_readable_margin (image, access);
  site->origin = image->data[access->plane];
  site->stride = image->stride[access->plane];
  site->advance = site->stride * access->y_stride;
  if (access->kind == PFX_ACCESS_PLANE)
    find_direct_lanes (site);
}

static void
seek_in_image (PfxSite *site, const guint32 *parameters, gint row)
{
  const PfxAccess *access = site->access;
  gint rows = site->extent.rows;
  gint y = access->y_parameter == PFX_NONE
      ? access->y_stride * row + access->y_offset
      : pfx_whole (parameters[access->y_parameter]);

  site->y = pfx_wrap (y, rows, access->repeats);
  if (site->cache) {
    pfx_row_cache_keep (site->cache, site->y);
    return;
  }

  if (access->x_parameter != PFX_NONE) {
    gint x = pfx_whole (parameters[access->x_parameter]);
    gint period = (site->extent.bytes - 1) / access->x_step + 1;

    site->byte = access->byte +
        access->x_step *
            (access->repeats ? pfx_wrap (x, period, true)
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
    site->row = nullptr;
    site->direct.end = 0;
  }
}

static void
narrow (PfxSpan *span, PfxSpan to)
{
  *span = (PfxSpan){ MAX (span->start, to.start), MIN (span->end, to.end) };
}

PfxDirectLanes
pfx_sites_seek (PfxSite *sites, const PfxRun *run, const guint32 *parameters,
    gint row, void *scratch)
{
  PfxSite *end = sites + run->code->accesses->len;
  PfxDirectLanes direct = { { 0, run->lanes }, { 0, run->lanes } };

  for (PfxSite *site = sites; site < end; site++) {
    if (site->access->kind == PFX_ACCESS_TABLE) {
      site->lanes = site->row = site->origin + row * site->stride;
    } else if (site->access->kind != PFX_ACCESS_IMAGE) {
      seek_in_image (site, parameters, row);
      narrow (&direct.in_all, site->direct);
      if (site->direct.start <= WIDEST_EDGE &&
          site->direct.end >= run->lanes - WIDEST_EDGE)
        narrow (&direct.in_most, site->direct);
    }
  }
  for (PfxSite *site = sites; site < end && run->kernel->caches->len > 0;
      site++)
    if (site->cache)
      site->lanes = pfx_row_cache_get (site->cache, run, site->y, scratch) +
          (gssize) site->access->slide * site->pitch;
  return direct;
}

PfxSpan
pfx_find_steady_rows (const PfxSite *sites, const PfxRun *run)
{
  PfxSpan rows = { 0, run->rows };

  if (run->tables[PFX_TABLE_ROWS] || run->kernel->caches->len > 0)
    return (PfxSpan){};
  for (guint i = 0; i < run->code->accesses->len; i++) {
    const PfxAccess *access = sites[i].access;
    gint step = access->y_stride;

    if (access->kind != PFX_ACCESS_PLANE || step == 0)
      continue;
    if (step < 0 || sites[i].advance % access->size != 0)
      return (PfxSpan){};
    narrow (&rows,
        (PfxSpan){ (step - 1 - access->y_offset) / step,
            (sites[i].extent.rows - access->y_offset + step - 1) / step });
  }
  return rows;
}

void
pfx_sites_advance (PfxSite *sites, const PfxRun *run)
{
  for (PfxSite *site = sites, *end = sites + run->code->accesses->len;
      site < end; site++) {
    site->lanes += site->advance;
    site->row += site->advance;
  }
}

void
pfx_site_read (
    const PfxSite *site, const PfxRun *run, gint x, gint n, guint8 *to)
{
  const PfxAccess *access = site->access;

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
