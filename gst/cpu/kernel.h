/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Code cut into steps that each run over a strip of lanes: ORC programs, and
 * single instructions between them. Values pass between steps in slots. */

#pragma once

#include "cpu/jit.h"

typedef struct {
  gint value; /* the instruction, if it is not a program */
  PfxJit *program;
  guint8 n_destinations, n_sources, n_parameters, n_operations;
  bool loads_after_storing; /* from the same row of an image */
  gint destinations[ORC_MAX_DEST_VARS];
  gint sources[ORC_MAX_SRC_VARS];
  gint parameters[ORC_MAX_PARAM_VARS];
} PfxStep;

/* Accesses that differ only in their row and their slide share a cache. */
typedef struct {
  PfxAccess access;
  gint least_slide, most_slide;
  guint n_rows;
} PfxCacheShape;

/* A load's step finds its lanes. A store has two: one finds the place, before
 * whatever writes to it. */
typedef struct {
  GBytes *shape;
  gint ordering; /* the PfxOrdering that it has */
  GArray *steps;
  GArray *work; /* the steps that do more than find lanes */
  gint *slots; /* by value, or PFX_NONE */
  guint n_slots; /* with those that only the edges of a row use */
  guint busy_bytes; /* for each lane, in the others */
  GArray *loads, *stores; /* values */
  GArray *caches; /* PfxCacheShape */
  gint *cache_of; /* by access, or PFX_NONE */
  /* By value: a store that would spoil a later load in place. */
  bool *too_early;
  bool has_early_store;
} PfxKernel;

/* Marks the step that finds a store's place. */
#define PFX_PLACE_OF(store) (-2 - (store))

/* Takes the order of `relative`, if there is one, instead of searching. */
PfxKernel *pfx_kernel_new (
    const PfxCode *code, bool use_jit, const PfxKernel *relative);
void pfx_kernel_free (PfxKernel *kernel);

void pfx_kernel_describe (
    const PfxKernel *kernel, const PfxCode *code, GString *text);

/* Fills in the steps and stores; and the ordering, if it is PFX_NONE. */
void pfx_kernel_schedule (PfxKernel *kernel, const PfxCode *code, bool use_jit);

static inline bool
pfx_may_be_same_row (const PfxCode *code, const PfxInstruction *load,
    const PfxInstruction *store)
{
  const PfxAccess *a = pfx_code_access (code, load->imm);
  const PfxAccess *b = pfx_code_access (code, store->imm);

  return a->kind == PFX_ACCESS_PLANE && b->kind == PFX_ACCESS_PLANE &&
      a->plane == b->plane && a->y_offset == b->y_offset;
}

/* The PART of a GATHER or an UNPACK that holds a channel, or PFX_NONE. */
static inline gint
pfx_find_part (const PfxCode *code, gint whole, guint channel)
{
  for (gint part = whole + 1; part < (gint) code->instructions->len &&
      pfx_code_at (code, part)->op == PFX_PART;
      part++)
    if (pfx_code_at (code, part)->imm == channel)
      return part;
  return PFX_NONE;
}
