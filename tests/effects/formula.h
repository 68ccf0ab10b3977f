/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Colour mathematics in doubles, sharing no code with the effects. */

#pragma once

#include "support/chain.h"
#include "support/reference.h"
#include "support/scratch.h"

#include <math.h>

/* Changes `rgb`, which is at u, v from the top left. */
typedef void (*TestFormula) (
    double rgb[3], double u, double v, gconstpointer data);

/* Holds `description` to the formula, as test_assert_accurate () does. */
void test_assert_formula (const TestFrame *input, const char *description,
    TestFormula formula, gconstpointer data);

/* 96 x 54 pixels of any codes. */
TestFrame *test_frame_new_random (const char *format, const char *colorimetry);

double test_pq_to_nits (double signal);
double test_nits_to_pq (double nits);
/* On a display of 1000 nits. */
void test_hlg_to_nits (double rgb[3]);

static inline double
test_luma (const double rgb[3])
{
  return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
}

static inline double
test_saturate (double x)
{
  return CLAMP (x, 0, 1);
}
