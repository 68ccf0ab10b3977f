/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arithmetic on real numbers in unsigned 16-bit lanes, with a bound on its
 * error.
 *
 * Scales and offsets are any real numbers and live only here, so multiplying by
 * a uniform or adding one emits nothing. Code is emitted when several terms
 * have to become one. */

#pragma once

#include "cpu/code.h"

constexpr gint PFX_MAX_FIXED_TERMS = 12;

typedef struct {
  gint value;
  guint top; /* no lane exceeds it */
  guint sharing; /* terms that others have too are summed first */
  double unit;
  /* The static cache that `value` loads, if nothing else reads it and no
   * property has scaled it; so it can be filled in any unit. Else PFX_NONE. */
  gint cache;
  double reach; /* in its codes, the widest of the sums that share it; or 0 */
} PfxFixedTerm;

/* The true number is in lo..hi, and within `error` of offset + the terms. */
typedef struct {
  double offset, error, lo, hi;
  guint n_terms;
  PfxFixedTerm terms[PFX_MAX_FIXED_TERMS];
} PfxFixed;

typedef struct {
  PfxCode *code;
  bool lean; /* spend error on caches of bytes */
  bool careful; /* spend instructions on keeping lanes full */
} PfxFixedUnit;

PfxFixed pfx_fixed_constant (double value);
PfxFixed pfx_fixed_lanes (gint value, guint top, PfxScale scale, double error);

void pfx_fixed_scale (PfxFixed *x, double gain);
/* Its caches must stay as they are. */
void pfx_fixed_pin (PfxFixed *x);
void pfx_fixed_add (PfxFixedUnit *unit, PfxFixed *x, PfxFixed y);
/* These two leave their operands summed, for other uses to share. */
PfxFixed pfx_fixed_multiply (PfxFixedUnit *unit, PfxFixed *a, PfxFixed *b);
PfxFixed pfx_fixed_clamp (
    PfxFixedUnit *unit, PfxFixed *x, double lo, double hi);
/* Leaves one term at the most. */
void pfx_fixed_sum (PfxFixedUnit *unit, PfxFixed *x);

/* Makes a cache hold bytes, and loads them into the high halves of lanes. */
gint pfx_fixed_cache_bytes (
    PfxFixedUnit *unit, gint cache, PfxScale scale, gint low_half);

/* The nearest code, saturated, shifted `*shift` bits up in a word: over bits
 * that mean nothing, or for `*shift` of -1 not shifted, and still to be
 * saturated to a byte. `is_steady` says that no property changes the number.
 * Raises the code's error to that of the number. */
gint pfx_fixed_round (
    PfxFixedUnit *unit, PfxFixed x, guint depth, bool is_steady, gint *shift);
