/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where each access of a kernel finds its lanes in the current row. Edges and
 * tails are handled here, once, so that no kernel knows of them. */

#pragma once

#include "cpu/rows.h"
#include "cpu/vector.h"

typedef struct {
  guint8 *lanes; /* lane 0, were the row endless */
  gint pitch;
  PfxSpan direct; /* the lanes that can be used where they are */
  gssize advance; /* from one steady row to the next */
  guint8 *row; /* or NULL for none */

  guint8 *staging; /* of a store */

  /*< private >*/
  const PfxAccess *access;
  PfxRowCache *cache; /* or NULL */
  PfxExtent extent;
  guint8 *origin; /* of the plane or table */
  gssize stride;
  gint byte, y;
  gint margin;
  PfxSpan inside; /* the lanes that are within the row */

} PfxSite;

/* A coordinate in a parameter. Whole floats end far outside any image. */
static inline gint
pfx_whole (guint32 parameter)
{
  return (gint) pfx_clampf (pfx_bits_float (parameter), -0x1p24f, 0x1p24f);
}

static inline gint
pfx_wrap (gint index, gint count, bool repeats)
{
  return repeats ? (index % count + count) % count
                 : CLAMP (index, 0, count - 1);
}

/* The bytes of `staging` that an access needs. */
gsize pfx_site_staging_size (const PfxAccess *access, gint strip);

/* Whether each row of everything that the run touches goes straight on into the
 * next, and nothing depends on the row. */
bool pfx_rows_join (const PfxRun *run);

void pfx_site_init (PfxSite *site, const PfxAccess *access, const PfxRun *run,
    guint8 *staging, PfxRowCache *cache);

typedef struct {
  PfxSpan in_all;
  PfxSpan in_most; /* in every site that only has short edges to copy */
} PfxDirectLanes;

/* Call once the caches have begun a turn; `scratch` is for them. */
PfxDirectLanes pfx_sites_seek (PfxSite *sites, const PfxRun *run,
    const guint32 *parameters, gint row, void *scratch);

/* The rows within which every site only moves on by a fixed number of bytes. */
PfxSpan pfx_find_steady_rows (const PfxSite *sites, const PfxRun *run);
/* Instead of seeking, from one of those to the next. */
void pfx_sites_advance (PfxSite *sites, const PfxRun *run);

static inline bool
pfx_site_is_direct (const PfxSite *site, gint x, gint n)
{
  return x >= site->direct.start && x + n <= site->direct.end;
}

/* For lanes that are not direct. */
void pfx_site_read (
    const PfxSite *site, const PfxRun *run, gint x, gint n, guint8 *to);
void pfx_site_write (const PfxSite *site, gint x, gint n);

/* Copies what the code leaves as it is. */
void pfx_copy_unchanged (const PfxRun *run, PfxSpan rows, PfxSpan lanes);
