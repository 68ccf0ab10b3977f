/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The picture rules in doubles, sharing no code with the product. */

#pragma once

#include "support/frame.h"

/* R'G'B'A, unclamped. */
typedef struct {
  gint width, height;
  double (*pixels)[4];
} TestPicture;

TestPicture *test_picture_decode (const TestFrame *frame);
/* Stores the picture as a frame with `caps`. */
TestFrame *test_picture_encode (const TestPicture *picture, GstCaps *caps);
void test_picture_free (TestPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestPicture, test_picture_free)

static inline double *
test_picture_at (const TestPicture *picture, gint x, gint y)
{
  return picture->pixels[y * picture->width + x];
}

/* Within 1 code at 8 bits and 2 at 10, with a mean bias under 0.15; 16 bits get
 * the same share of their range as 10. A failure prints `what`. */
void test_assert_accurate (
    const TestFrame *frame, const TestPicture *wanted, const char *what);
