/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each operation does to numbers and to intervals. */

#include "graph/ops.h"
#include "graph/bits.h"

#include <float.h>
#include <math.h>
#include <string.h>

const PfxOpInfo pfx_ops[PFX_N_OPS] = {
#define INFO(name, arity, type, value, rule, glsl) \
  { #name, arity, PFX_##type, glsl },
  PFX_OPS (INFO)
#undef INFO
};

static guint32
low_bits (double value)
{
  return fabs (value) < 0x1p62 ? (guint32) (gint64) value : 0;
}

/* The result before an integer wraps. */
static double
unwrapped (PfxOp op, const double args[PFX_MAX_ARITY])
{
  double a = args[0], b = args[1], c = args[2];
  guint32 m = low_bits (a), n = low_bits (b);
  gint32 i = (gint32) m, j = (gint32) n;

  switch (op) {
#define VALUE(name, arity, type, value, rule, glsl) \
  case PFX_OP_##name: \
    return (value);
    PFX_OPS (
        VALUE) /* NOLINT(bugprone-branch-clone,bugprone-integer-division) */
#undef VALUE
    default:
      g_assert_not_reached ();
  }
}

double
pfx_op_value (PfxOp op, const double args[PFX_MAX_ARITY])
{
  double value = unwrapped (op, args);

  return pfx_ops[op].type == PFX_INT ? (gint32) low_bits (value) : value;
}

PfxRange
pfx_range_point (double value)
{
  return (PfxRange){ value, value, isnan (value) != 0 };
}

PfxRange
pfx_range_hull (PfxRange a, PfxRange b)
{
  return (PfxRange){ fmin (a.lo, b.lo), fmax (a.hi, b.hi),
    a.maybe_nan || b.maybe_nan };
}

static bool
is_finite (PfxRange range)
{
  return !range.maybe_nan && range.lo >= -FLT_MAX && range.hi <= FLT_MAX;
}

static PfxRange
range_any (PfxOp op, const PfxRange *args)
{
  switch (pfx_ops[op].type) {
    case PFX_BOOL:
      return (PfxRange){ 0, 1, false };
    case PFX_INT:
      return (PfxRange){ G_MININT32, G_MAXINT32, false };
    default:
      return (PfxRange){ -INFINITY, INFINITY, true };
  }
}

#define range_given range_any

/* For an operation that is monotonic in each operand. */
static PfxRange
range_corners (PfxOp op, const PfxRange *args)
{
  PfxRange result = { INFINITY, -INFINITY, false };
  guint arity = pfx_ops[op].arity;

  for (guint corner = 0; corner < 1u << arity; corner++) {
    double at[PFX_MAX_ARITY] = {};

    for (guint i = 0; i < arity; i++)
      at[i] = corner >> i & 1 ? args[i].hi : args[i].lo;
    double value = unwrapped (op, at);
    if (isnan (value))
      return range_any (op, args);
    result.lo = MIN (result.lo, value);
    result.hi = MAX (result.hi, value);
  }
  if (pfx_ops[op].type == PFX_FLOAT) {
    for (guint i = 0; i < arity; i++)
      result.maybe_nan |= arity > 1 ? !is_finite (args[i]) : args[i].maybe_nan;
  } else if (result.lo < G_MININT32 || result.hi > G_MAXINT32) {
    return range_any (op, args);
  }
  return result;
}

static PfxRange
range_quotient (PfxOp op, const PfxRange *args)
{
  if (args[1].lo <= 0 && args[1].hi >= 0)
    return range_any (op, args);
  return range_corners (op, args);
}

static PfxRange
range_even (PfxOp op, const PfxRange *args)
{
  PfxRange result = range_corners (op, args);

  if (args[0].lo < 0 && args[0].hi > 0)
    result.lo = 0;
  return result;
}

/* MIN and MAX of NaN give NaN on some processors, else the other operand. */
static PfxRange
range_bound (PfxOp op, const PfxRange *args)
{
  PfxRange result = range_corners (op, args);

  for (guint i = 0; i < 2; i++)
    if (args[i].maybe_nan)
      result = pfx_range_hull (result, args[1 - i]);
  result.maybe_nan = args[0].maybe_nan || args[1].maybe_nan;
  return result;
}

static PfxRange
range_denan (PfxOp op, const PfxRange *args)
{
  if (!args[0].maybe_nan)
    return args[0];
  return (PfxRange){ fmin (args[0].lo, 0), fmax (args[0].hi, 0), false };
}

static PfxRange
range_fraction (PfxOp op, const PfxRange *args)
{
  return (PfxRange){ 0, 1, !is_finite (args[0]) };
}

/* For an operation that is NaN where its first operand is negative. */
static PfxRange
range_positive (PfxOp op, const PfxRange *args)
{
  PfxRange domain[2] = { args[0], args[1] };

  domain[0].lo = fmax (domain[0].lo, 0);
  domain[0].hi = fmax (domain[0].hi, 0);
  PfxRange result = range_corners (op, domain);
  result.maybe_nan |= args[0].lo < 0;
  return result;
}

static PfxRange
range_wave (PfxOp op, const PfxRange *args)
{
  return (PfxRange){ -1, 1, !is_finite (args[0]) };
}

static PfxRange
range_angle (PfxOp op, const PfxRange *args)
{
  return (
      PfxRange){ -G_PI, G_PI, !is_finite (args[0]) || !is_finite (args[1]) };
}

static PfxRange
range_order (PfxOp op, const PfxRange *args)
{
  PfxRange result = range_corners (op, args);

  if (args[0].maybe_nan || args[1].maybe_nan)
    result.lo = 0;
  return result;
}

static PfxRange
range_equal (PfxOp op, const PfxRange *args)
{
  bool apart = args[0].hi < args[1].lo || args[1].hi < args[0].lo;

  return (PfxRange){ 0, !apart, false };
}

static PfxRange
range_number (PfxOp op, const PfxRange *args)
{
  return (PfxRange){ !args[0].maybe_nan, 1, false };
}

/* Never says never: a guard on it then has only two outcomes. */
static PfxRange
range_within (PfxOp op, const PfxRange *args)
{
  return (PfxRange){ !args[0].maybe_nan && args[1].hi <= args[0].lo &&
        args[0].hi <= args[2].lo,
    1, false };
}

static PfxRange
range_choice (PfxOp op, const PfxRange *args)
{
  if (args[0].lo == args[0].hi)
    return args[args[0].lo != 0 ? 1 : 2];
  return pfx_range_hull (args[1], args[2]);
}

/* For an operation that is monotonic while no operand has its top bit set. */
static PfxRange
range_natural (PfxOp op, const PfxRange *args)
{
  bool binary = pfx_ops[op].arity == 2;

  if (args[0].lo < 0 || (binary && args[1].lo < 0))
    return binary ? range_any (op, args) : (PfxRange){ 0, 0x1p32, false };
  if (op == PFX_OP_IMUL && args[0].hi * args[1].hi > G_MAXINT32)
    return range_any (op, args);
  return range_corners (op, args);
}

static PfxRange
range_share (PfxOp op, const PfxRange *args)
{
  return args[1].lo > 0 ? range_natural (op, args) : range_any (op, args);
}

static PfxRange
range_mask (PfxOp op, const PfxRange *args)
{
  PfxRange result = range_any (op, args);

  for (guint i = 0; i < 2; i++)
    if (args[i].lo >= 0)
      result = (PfxRange){ 0, MIN (result.hi, args[i].hi), false };
  return result;
}

static PfxRange
range_shift (PfxOp op, const PfxRange *args)
{
  if (args[1].lo < 0 || args[1].hi > 31)
    return range_any (op, args);
  return range_corners (op, args);
}

static PfxRange
range_logical_shift (PfxOp op, const PfxRange *args)
{
  if (args[0].lo >= 0)
    return range_shift (op, args);
  if (args[1].lo < 1 || args[1].hi > 31)
    return range_any (op, args);
  return (PfxRange){ 0, G_MAXUINT32 >> (guint) args[1].lo, false };
}

static PfxRange
range_saturating (PfxOp op, const PfxRange *args)
{
  PfxRange number = range_denan (op, args);

  return range_corners (op, &number);
}

static PfxRange
range_first (PfxOp op, const PfxRange *args)
{
  return args[0];
}

PfxRange
pfx_op_range (PfxOp op, const PfxRange args[PFX_MAX_ARITY])
{
  static PfxRange (*const rules[PFX_N_OPS]) (PfxOp, const PfxRange *) = {
#define RULE(name, arity, type, value, rule, glsl) range_##rule,
    PFX_OPS (RULE)
#undef RULE
  };
  double points[PFX_MAX_ARITY] = {};
  bool exact = !pfx_op_reads_image (op), lost = false;

  for (guint i = 0; i < pfx_ops[op].arity; i++) {
    points[i] = args[i].lo;
    lost |= isnan (points[i]);
    exact &=
        isnan (points[i]) || (args[i].lo == args[i].hi && !args[i].maybe_nan);
  }
  if (exact)
    return pfx_range_point (pfx_op_value (op, points));
  if (!lost)
    return rules[op](op, args);

  PfxRange widened[PFX_MAX_ARITY] = {};
  for (guint i = 0; i < pfx_ops[op].arity; i++)
    widened[i] = isnan (points[i]) ? range_any (PFX_OP_ADD, args) : args[i];
  return rules[op](op, widened);
}
