/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/fixed.h"

#include <math.h>

constexpr double TOP = 65535.0;
/* Codes that a sum leaves free, for its own rounding errors. */
constexpr double ROOM = 2.0 * PFX_MAX_FIXED_TERMS + 2;

PfxFixed
pfx_fixed_constant (double value)
{
  PfxFixed x;

  x.offset = x.lo = x.hi = value;
  x.error = 0;
  x.n_terms = 0;
  return x;
}

PfxFixed
pfx_fixed_lanes (gint value, guint top, PfxScale scale, double error)
{
  PfxFixed x = pfx_fixed_constant (scale.zero);

  x.error = error;
  x.lo += MIN (0, scale.unit * top);
  x.hi += MAX (0, scale.unit * top);
  x.terms[x.n_terms++] = (PfxFixedTerm){ value, top, 1, scale.unit, PFX_NONE };
  return x;
}

void
pfx_fixed_scale (PfxFixed *x, double gain)
{
  double lo = x->lo * gain, hi = x->hi * gain;

  x->offset *= gain;
  x->error *= fabs (gain);
  x->lo = MIN (lo, hi);
  x->hi = MAX (lo, hi);
  if (gain == 0)
    x->n_terms = 0;
  for (guint i = 0; i < x->n_terms; i++)
    x->terms[i].unit *= gain;
}

void
pfx_fixed_pin (PfxFixed *x)
{
  for (guint i = 0; i < x->n_terms; i++)
    x->terms[i].cache = PFX_NONE;
}

void
pfx_fixed_add (PfxFixedUnit *unit, PfxFixed *x, PfxFixed y)
{
  if (x->n_terms + y.n_terms > PFX_MAX_FIXED_TERMS)
    pfx_fixed_sum (unit, x);
  if (x->n_terms + y.n_terms > PFX_MAX_FIXED_TERMS)
    pfx_fixed_sum (unit, &y);
  x->offset += y.offset;
  x->error += y.error;
  x->lo += y.lo;
  x->hi += y.hi;
  for (guint i = 0; i < y.n_terms; i++) {
    guint same = 0;

    while (same < x->n_terms && x->terms[same].value != y.terms[i].value)
      same++;
    if (same == x->n_terms)
      x->terms[x->n_terms++] = y.terms[i];
    else
      x->terms[same].unit += y.terms[i].unit;
  }
}

static gint
lane_number (PfxFixedUnit *unit, double number)
{
  return pfx_emit_number (
      unit->code, 2, (guint16) (gint64) CLAMP (number, -1e15, 1e15));
}

static gint
with_number (PfxFixedUnit *unit, PfxOpcode op, gint value, double number)
{
  return pfx_emit (unit->code, op, value, lane_number (unit, number));
}

static void
fill_lanes (PfxFixedUnit *unit, PfxFixedTerm *term, double most)
{
  double gain = floor (MIN (TOP / MAX (term->top, 1), most));

  if (!unit->careful || gain < 2)
    return;
  term->cache = PFX_NONE;
  term->value = with_number (unit, PFX_MULLW, term->value, gain);
  term->top *= (guint) gain;
  term->unit /= gain;
  term->reach *= gain;
}

static bool
same_unit (double a, double b)
{
  return fabs (a - b) <= 1e-9 * fabs (a);
}

/* Terms of one unit need no multiplication to be added or averaged. */
static void
merge_equal_terms (PfxFixedUnit *unit, PfxFixed *x)
{
  for (bool merged = true; merged;) {
    merged = false;
    for (guint i = 0; i < x->n_terms; i++) {
      PfxFixedTerm *a = &x->terms[i];
      guint j = i + 1;

      while (j < x->n_terms &&
          !(same_unit (a->unit, x->terms[j].unit) &&
              a->sharing == x->terms[j].sharing))
        j++;
      if (j == x->n_terms)
        continue;

      PfxFixedTerm b = x->terms[j];
      bool fits = a->top + b.top <= TOP;
      a->value =
          pfx_emit (unit->code, fits ? PFX_ADDW : PFX_AVGUW, a->value, b.value);
      a->top += b.top;
      a->cache = PFX_NONE;
      a->reach = 0;
      if (!fits) {
        x->offset -= a->unit / 2;
        x->error += fabs (a->unit) / 2;
        a->top = (a->top + 1) / 2;
        a->unit *= 2;
      }
      memmove (&x->terms[j], &x->terms[j + 1], (--x->n_terms - j) * sizeof b);
      merged = true;
    }
  }
}

/* The finest step in which a sum can span `span`: MULHUW cannot enlarge. */
static double
prepare_terms (PfxFixedUnit *unit, PfxFixed *x, double span)
{
  double needed = (span + 2 * x->error) / (TOP - ROOM),
         step = MAX (needed, 1e-30), shared = 0;

  merge_equal_terms (unit, x);
  for (guint i = 0; i < x->n_terms; i++) {
    PfxFixedTerm *term = &x->terms[i];

    shared = MAX (shared, 1.01 * fabs (term->unit) * term->reach / TOP);
    if (fabs (term->unit) > 1.9 * needed)
      fill_lanes (unit, term, fabs (term->unit) / needed);
    step = MAX (step, fabs (term->unit));
  }
  /* Sums of one step share their multiplications and their numbers. */
  return shared < 3 * needed ? MAX (step, shared) : step;
}

/* Brings every term to plus or minus `step`, shared ones first. */
static void
rescale_terms (PfxFixedUnit *unit, PfxFixed *x, double step)
{
  for (guint i = 0; i < x->n_terms; i++) {
    PfxFixedTerm term = x->terms[i];
    double exact = fabs (term.unit) / step * 65536, gain = round (exact);
    double signed_step = copysign (step, term.unit);
    double slip = (exact - gain) / 65536 * term.top / 2;

    x->offset += slip * signed_step;
    x->error += fabs (slip) * step;
    if (gain <= TOP) {
      term.value = with_number (unit, PFX_MULHUW, term.value, gain);
      term.top = (guint) (term.top * gain / 65536);
      x->offset += signed_step / 2;
      x->error += step / 2;
    }
    term.unit = signed_step;
    term.cache = PFX_NONE;

    guint place = i;
    for (; place > 0 && x->terms[place - 1].sharing < term.sharing; place--)
      x->terms[place] = x->terms[place - 1];
    x->terms[place] = term;
  }
}

static gint
add_term (PfxFixedUnit *unit, gint sum, const PfxFixedTerm *term, PfxOpcode add)
{
  if (term->unit < 0)
    return pfx_emit (unit->code, PFX_SUBW, sum, term->value);
  /* ORC overwrites the first operand, so a scalar is best second. */
  if (pfx_is_scalar (pfx_code_at (unit->code, sum)) || term->sharing == 1)
    return pfx_emit (unit->code, add, term->value, sum);
  return pfx_emit (unit->code, add, sum, term->value);
}

/* Adds up rescaled terms and `bias`. With ADDW partial sums may wrap, though
 * the whole does not. With ADDUSW the sum stops at the top of the lane, and
 * `bias` must outweigh the negative terms. */
static gint
add_terms (PfxFixedUnit *unit, const PfxFixed *x, double bias, PfxOpcode add)
{
  bool negatives_first = add == PFX_ADDUSW || bias == 0;
  guint first = 0;

  while (first < x->n_terms && x->terms[first].unit < 0)
    first++;
  if (bias != 0 || first == x->n_terms)
    first = G_MAXUINT;

  gint sum =
      first == G_MAXUINT ? lane_number (unit, bias) : x->terms[first].value;
  for (guint i = 0; i < x->n_terms && negatives_first; i++)
    if (x->terms[i].unit < 0)
      sum = add_term (unit, sum, &x->terms[i], add);
  for (guint i = 0; i < x->n_terms; i++)
    if (i != first && (x->terms[i].unit >= 0 || !negatives_first))
      sum = add_term (unit, sum, &x->terms[i], add);
  return sum;
}

/* What the negative terms can take away. */
static double
debt (const PfxFixed *x)
{
  double sum = 0;

  for (guint i = 0; i < x->n_terms; i++)
    sum -= MIN (x->terms[i].unit, 0) * x->terms[i].top;
  return sum;
}

static void
set_sum (PfxFixed *x, gint value, double top, double bias, double step)
{
  x->terms[0] =
      (PfxFixedTerm){ value, (guint) CLAMP (top, 0, TOP), 1, step, PFX_NONE };
  x->n_terms = 1;
  x->offset -= bias * step;
}

/* The least and most that the rescaled terms add up to, in steps. */
static void
term_bounds (const PfxFixed *x, double step, double *least, double *most)
{
  *least = *most = 0;
  for (guint i = 0; i < x->n_terms; i++)
    *(x->terms[i].unit > 0 ? most : least) +=
        copysign (x->terms[i].top, x->terms[i].unit);
  *least = MAX (*least, ceil ((x->lo - x->error - x->offset) / step));
  *most = MIN (*most, floor ((x->hi + x->error - x->offset) / step));
}

/* One term whose code 0 is as near to `origin` as lanes allow, which is not
 * above the number's range. */
static void
sum_from (PfxFixedUnit *unit, PfxFixed *x, double origin, bool exactly)
{
  double step = prepare_terms (unit, x, x->hi - origin), least, most;

  rescale_terms (unit, x, step);
  term_bounds (x, step, &least, &most);

  double bias = MAX (round ((x->offset - origin) / step), -least);
  if (!exactly)
    bias = least >= 0 && most <= TOP ? 0 : -least;
  else if (fabs (bias) <= 1 && least >= 0)
    bias = 0;
  if (most + bias > TOP)
    x->error = INFINITY;

  set_sum (x, add_terms (unit, x, bias, PFX_ADDW), most + bias, bias, step);
}

void
pfx_fixed_sum (PfxFixedUnit *unit, PfxFixed *x)
{
  merge_equal_terms (unit, x);
  if (x->n_terms < 2)
    return;

  /* Terms that are all negative add up without a bias, as their opposite. */
  double sign = -1;
  for (guint i = 0; i < x->n_terms; i++)
    if (x->terms[i].unit > 0)
      sign = 1;
  pfx_fixed_scale (x, sign);
  sum_from (unit, x, x->lo, false);
  pfx_fixed_scale (x, sign);
}

static bool
is_zero_based (const PfxFixed *x)
{
  return x->n_terms == 1 &&
      fabs (x->offset) <= 2 * (fabs (x->terms[0].unit) + x->error);
}

/* A number of one sign is best multiplied as a plain multiple of its lanes. */
static void
prepare_factor (PfxFixedUnit *unit, PfxFixed *x)
{
  double slack = 1e-6 * (x->hi - x->lo);
  double sign = x->lo >= -slack ? 1 : x->hi <= slack ? -1 : 0;

  if (sign != 0 && !is_zero_based (x)) {
    pfx_fixed_scale (x, sign);
    sum_from (unit, x, 0, true);
    pfx_fixed_scale (x, sign);
  }
  pfx_fixed_sum (unit, x);
  fill_lanes (unit, &x->terms[0], TOP);
}

/* The offset that a factor keeps, and its error then. */
static double
factor_offset (const PfxFixed *x, double *error)
{
  bool drops = is_zero_based (x);

  *error = x->error + (drops ? fabs (x->offset) : 0);
  return drops ? 0 : x->offset;
}

PfxFixed
pfx_fixed_multiply (PfxFixedUnit *unit, PfxFixed *a, PfxFixed *b)
{
  double a_most = MAX (fabs (a->lo), fabs (a->hi));
  double b_most = MAX (fabs (b->lo), fabs (b->hi));

  if (a->n_terms == 0 || b->n_terms == 0) {
    const PfxFixed *constant = a->n_terms ? b : a;
    PfxFixed scaled = a->n_terms ? *a : *b;

    pfx_fixed_scale (&scaled, constant->offset);
    scaled.error += constant->error * (a->n_terms ? a_most : b_most);
    return scaled;
  }

  double a_error, b_error;
  prepare_factor (unit, a);
  prepare_factor (unit, b);
  double a_offset = factor_offset (a, &a_error),
         b_offset = factor_offset (b, &b_error);
  PfxFixedTerm u = a->terms[0], v = b->terms[0];
  double step = u.unit * v.unit * 65536;
  PfxFixed product = pfx_fixed_lanes (
      pfx_emit (unit->code, PFX_MULHUW, u.value, v.value), u.top * v.top >> 16,
      (PfxScale){ a_offset * b_offset + step / 2, step },
      fabs (step) / 2 + a_most * b_error + b_most * a_error +
          a_error * b_error);

  if (b_offset != 0)
    pfx_fixed_add (unit, &product,
        pfx_fixed_lanes (
            u.value, u.top, (PfxScale){ 0, u.unit * b_offset }, 0));
  if (a_offset != 0)
    pfx_fixed_add (unit, &product,
        pfx_fixed_lanes (
            v.value, v.top, (PfxScale){ 0, v.unit * a_offset }, 0));
  return product;
}

/* Puts `hi` at the top of the lane, where the additions stop by themselves. */
static void
sum_up_to (PfxFixedUnit *unit, PfxFixed *x, double hi)
{
  double step = prepare_terms (unit, x, hi - (x->offset - debt (x)));

  rescale_terms (unit, x, step);
  double bias = TOP - round ((hi - x->offset) / step);
  if (bias > TOP || bias < round (debt (x) / step))
    x->error = INFINITY;
  set_sum (x, add_terms (unit, x, bias, PFX_ADDUSW), TOP, bias, step);
  x->hi = hi;
}

/* Takes the negative terms, and what lies below `lo`, from the one positive
 * term: the subtraction stops by itself. That leaves the top to MINUW, which
 * more of a processor's units can do than a second saturating operation. */
static void
sum_down_to (PfxFixedUnit *unit, PfxFixed *x, double lo)
{
  double step = prepare_terms (unit, x, lo - x->offset + debt (x));
  PfxFixed negatives = pfx_fixed_constant (0);
  PfxFixedTerm positive = {};

  rescale_terms (unit, x, step);
  for (guint i = 0; i < x->n_terms; i++)
    *(x->terms[i].unit > 0 ? &positive
                           : &negatives.terms[negatives.n_terms++]) =
        x->terms[i];

  double bias = round ((lo - x->offset) / step);
  if (bias < 0 || bias + debt (x) / step > TOP)
    x->error = INFINITY;
  pfx_fixed_scale (&negatives, -1);
  set_sum (x,
      pfx_emit (unit->code, PFX_SUBUSW, positive.value,
          add_terms (unit, &negatives, bias, PFX_ADDW)),
      positive.top, -bias, step);
  x->error += fabs (x->offset - lo);
  x->offset = x->lo = lo;
}

static guint
count_positive (const PfxFixed *x)
{
  guint count = 0;

  for (guint i = 0; i < x->n_terms; i++)
    count += x->terms[i].unit > 0;
  return count;
}

PfxFixed
pfx_fixed_clamp (PfxFixedUnit *unit, PfxFixed *x, double lo, double hi)
{
  if (x->lo >= lo && x->hi <= hi)
    return *x;
  if (x->n_terms == 0 || x->hi <= lo || x->lo >= hi) {
    PfxFixed bound =
        pfx_fixed_constant (CLAMP (x->n_terms ? x->lo : x->offset, lo, hi));

    bound.error = x->n_terms ? 0 : x->error;
    return bound;
  }

  PfxFixed result = *x;
  PfxFixedTerm *term = &result.terms[0];
  double slack = 0.01 * (x->hi - x->lo);
  if (x->n_terms > 1 && count_positive (x) == 1 && x->offset < lo - slack) {
    sum_down_to (unit, &result, lo);
  } else if (x->n_terms > 1 && x->hi > hi && x->offset < hi - slack) {
    sum_up_to (unit, &result, hi);
    /* Sums of one step then share their floor. */
    double slip = hi - (result.offset + TOP * term->unit);
    result.offset += slip;
    result.error += fabs (slip);
  } else {
    pfx_fixed_sum (unit, x);
    result = *x;
  }

  double first =
      round (((term->unit > 0 ? lo : hi) - result.offset) / term->unit);
  double last =
      round (((term->unit > 0 ? hi : lo) - result.offset) / term->unit);

  first = CLAMP (first, 0, term->top);
  if (first > 0) {
    term->value = with_number (unit, PFX_SUBUSW, term->value, first);
    term->top -= (guint) first;
    result.offset += first * term->unit;
  }
  if (last - first < term->top) {
    term->top = (guint) MAX (last - first, 0);
    term->value = with_number (unit, PFX_MINUW, term->value, term->top);
  }
  term->sharing = 1;
  term->cache = PFX_NONE;
  term->reach = 0;
  result.error = MAX (result.error, fabs (term->unit) / 2);
  result.lo = MAX (x->lo, lo);
  result.hi = MIN (x->hi, hi);
  return result;
}

static PfxHoist *
cache_of (PfxFixedUnit *unit, gint cache)
{
  return &g_array_index (
      unit->code->hoists[PFX_TABLE_STATICS], PfxHoist, cache);
}

gint
pfx_fixed_cache_bytes (
    PfxFixedUnit *unit, gint cache, PfxScale scale, gint low_half)
{
  PfxHoist *hoist = cache_of (unit, cache);

  *hoist = (PfxHoist){ hoist->node, 1, scale };
  gint bytes = pfx_emit_load (
      unit->code, pfx_table_access (PFX_TABLE_STATICS, cache, 1));
  return pfx_emit (
      unit->code, PFX_MERGEB, low_half == PFX_NONE ? bytes : low_half, bytes);
}

/* Takes out a term whose cache can be filled to suit the sum. */
static bool
take_cached_term (PfxFixed *x, PfxFixedTerm *cached)
{
  for (guint i = 0; i < x->n_terms; i++)
    if (x->terms[i].cache != PFX_NONE && x->terms[i].unit > 0) {
      *cached = x->terms[i];
      x->terms[i] = x->terms[--x->n_terms];
      return true;
    }
  return false;
}

/* Has the cache hold its term with `cache_bits` below the point, and `bias`
 * added. */
static void
put_back_as_words (PfxFixedUnit *unit, PfxFixed *x, PfxFixedTerm term,
    gint cache_bits, gint bits, double bias)
{
  PfxScale *scale = &cache_of (unit, term.cache)->scale;

  scale->unit *= ldexp (1, -cache_bits) / term.unit;
  scale->zero -= bias * scale->unit;
  term.value =
      pfx_emit_shift (unit->code, PFX_SHRUW, term.value, cache_bits - bits);
  x->error += ldexp (cache_bits > bits ? 1 : 0.6, -bits);
  x->terms[x->n_terms++] = term;
}

/* The same in whole output codes, with the bias in the byte below them. */
static void
put_back_as_bytes (
    PfxFixedUnit *unit, PfxFixed *x, PfxFixedTerm term, gint bits, double bias)
{
  PfxScale scale = cache_of (unit, term.cache)->scale;

  scale.unit /= term.unit;
  term.value = pfx_fixed_cache_bytes (unit, term.cache, scale,
      pfx_emit_number (unit->code, 1, (guint32) bias << (8 - bits)));
  term.value = pfx_emit_shift (unit->code, PFX_SHRUW, term.value, 8 - bits);
  x->terms[x->n_terms++] = term;
}

gint
pfx_fixed_round (
    PfxFixedUnit *unit, PfxFixed x, guint depth, bool is_steady, gint *shift)
{
  PfxCode *code = unit->code;
  double top = ldexp (1, (gint) depth) - 1;
  /* The error, with an allowance for this last sum. */
  double margin = x.error + (depth <= 8 ? 0.25 : 0.6);
  bool saturates = x.offset - debt (&x) > -0.2 && x.offset < top;
  bool is_signed = !saturates && x.lo - margin < -0.5;
  PfxFixedTerm cached = {};

  for (guint i = 0; i < x.n_terms; i++)
    x.terms[i].reach = 0;

  bool has_cache = take_cached_term (&x, &cached);
  double cached_span = cached.top * cached.unit;
  double span = is_signed ? 2 * (MAX (x.hi, -x.lo) + 1)
      : saturates         ? MAX (top - 1, cached_span) - 2 * x.error
                          : x.hi + 0.5;
  gint bits =
      (gint) CLAMP (floor (1e-4 - log2 (prepare_terms (unit, &x, span))), 0,
          16 - (gint) depth);
  /* Under animation the step changes, and the cache must not change with it. */
  gint cache_bits = is_steady || !has_cache
      ? bits
      : (gint) CLAMP (
            floor (log2 (TOP / 2 / cached_span)), 0, 15 - (gint) depth);
  bits = MIN (bits, cache_bits);
  double step = ldexp (1, -bits);

  *shift = 0;
  if (bits == 0) {
    code->error = INFINITY;
    return pfx_emit_constant (code, 2, 0);
  }
  rescale_terms (unit, &x, step);

  /* The shift rounds down, so half a code is added; less half a step, since the
   * sum is whole. */
  double exact = (x.offset + 0.5) / step - 0.5, bias = round (exact);
  bool sound = !saturates || (bias >= round (debt (&x) / step) && bias <= TOP);
  bool takes_bias = is_steady &&
      (!saturates || (debt (&x) == 0 && cached_span / step + bias < TOP));

  x.error += (fabs (exact - bias) + 0.5) * step;
  bool as_bytes = has_cache && unit->lean && saturates && depth == 8 &&
      cached_span < 255.4 && bias >= 0 && bias * step < 1 && debt (&x) == 0;
  if (as_bytes)
    put_back_as_bytes (unit, &x, cached, bits, bias);
  else if (has_cache)
    put_back_as_words (
        unit, &x, cached, cache_bits, bits, takes_bias ? bias : 0);
  if (as_bytes || (has_cache && takes_bias))
    bias = 0;
  code->error = sound && x.error <= margin
      ? MAX (code->error, x.error + 0.5 * as_bytes)
      : INFINITY;

  gint value = add_terms (unit, &x, bias, saturates ? PFX_ADDUSW : PFX_ADDW);
  if (!is_signed && bits == 16 - (gint) depth) {
    *shift = bits;
    return value;
  }
  value = pfx_emit_shift (code, is_signed ? PFX_SHRSW : PFX_SHRUW, value, bits);
  if (depth <= 8) {
    *shift = -1;
    return value;
  }
  if (is_signed)
    value = pfx_emit (code, PFX_MAXSW, value, pfx_emit_constant (code, 2, 0));
  if (x.hi + margin > top + 0.5)
    value = pfx_emit (
        code, PFX_MINSW, value, pfx_emit_constant (code, 2, (guint32) top));
  return value;
}
