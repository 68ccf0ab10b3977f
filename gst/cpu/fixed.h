/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arithmetic on real numbers in unsigned 16-bit lanes, with a bound on its
 * error.
 *
 * Scales and offsets are any real numbers and live only here, so multiplying by
 * a uniform or adding one emits nothing. Code is emitted when several terms
 * have to become one. */

#pragma once

#include "cpu/code.h"

#define PFX_MAX_FIXED_TERMS 12

typedef struct {
  gint value;
  guint top; /* no lane exceeds it */
  guint sharing; /* terms that others have too are summed first */
  double unit;
} PfxFixedTerm;

/* The true number is in lo..hi, and within `error` of offset + the terms. */
typedef struct {
  double offset, error, lo, hi;
  guint n_terms;
  PfxFixedTerm terms[PFX_MAX_FIXED_TERMS];
} PfxFixed;

typedef struct {
  PfxCode *code;
  gboolean careful; /* spend instructions on keeping lanes full */
} PfxFixedUnit;

PfxFixed pfx_fixed_constant (double value);
PfxFixed pfx_fixed_lanes (gint value, guint top, PfxScale scale, double error);

void pfx_fixed_scale (PfxFixed *x, double gain);
void pfx_fixed_add (PfxFixedUnit *unit, PfxFixed *x, PfxFixed y);
/* These two leave their operands summed, for other uses to share. */
PfxFixed pfx_fixed_multiply (PfxFixedUnit *unit, PfxFixed *a, PfxFixed *b);
PfxFixed pfx_fixed_clamp (
    PfxFixedUnit *unit, PfxFixed *x, double lo, double hi);
/* Leaves one term at the most. */
void pfx_fixed_sum (PfxFixedUnit *unit, PfxFixed *x);

/* The nearest code, saturated: a byte for 8 bits, else a word. Raises the
 * code's error to that of the number. */
gint pfx_fixed_round (PfxFixedUnit *unit, PfxFixed x, guint depth);
