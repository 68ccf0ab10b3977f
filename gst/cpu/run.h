/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a kernel over rows of lanes, a strip at a time. */

#pragma once

#include "cpu/edges.h"
#include "cpu/kernel.h"
#include "cpu/memory.h"

/* One hoist's values. */
typedef struct {
  guint8 *lanes;
  gsize stride; /* 0 if one row serves all */
} PfxColumn;

typedef struct {
  guint8 *memory;
  PfxColumn *columns; /* by hoist */
} PfxTable;

/* All that the threads of one run share. */
typedef struct {
  const PfxPlan *plan;
  const PfxCode *code;
  const PfxKernel *kernel;
  const PfxImage *images; /* as in the plan */
  const PfxTable *tables[PFX_N_TABLES + 1];
  PfxSpan *spans; /* by row, for SPAN to fill */
  gint lanes, rows;
  gint block_height; /* 0 if it fills no image */
  guint destination; /* the image that is stored to */
  bool in_place;
} PfxRun;

/* The bytes that can be read beyond each end of a row. */
static inline gint
pfx_readable_margin (const PfxImage *image, const PfxAccess *access)
{
  return access->repeats
      ? 0
      : image->margin * image->layout.channels[access->plane].step;
}

/* One thread's memory, which grows to the largest run that it has served. */
typedef struct PfxCursor PfxCursor;

PfxCursor *pfx_cursor_new (void);
void pfx_cursor_free (PfxCursor *cursor);

void pfx_cursor_begin (PfxCursor *cursor, const PfxRun *run);
void pfx_cursor_run (PfxCursor *cursor, PfxSpan rows, PfxSpan lanes);
