/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Plain pictures for the tests of effects that look at neighbours. */

#pragma once

#include "support/chain.h"
#include "support/reference.h"
#include "support/scratch.h"

#include <math.h>

static inline TestFrame *
gray_frame (gint width, gint height, guint gray)
{
  TestFrame *frame = test_frame_new ("RGBA", width, height, nullptr);

  test_frame_fill (frame, gray, gray, gray, 255);
  return frame;
}

/* A white rectangle on black, in luma that runs from 0 to 1023. `more_caps` is
 * empty or starts with a comma. */
static inline TestFrame *
deep_frame (
    gint width, gint height, const char *more_caps, GstVideoRectangle white)
{
  g_autofree char *caps =
      g_strconcat ("colorimetry=(string)1:3:5:1", more_caps, nullptr);
  TestFrame *frame = test_frame_new ("I420_10LE", width, height, caps);

  test_frame_fill (frame, 0, 512, 512, 0);
  for (gint i = 0; i < white.w * white.h; i++)
    test_frame_set (
        frame, 0, white.x + i % white.w, white.y + i / white.w, 1023);
  return frame;
}

/* Of an 8-bit RGB frame. What is outside the frame is left out. */
static inline void
paint (
    TestFrame *frame, gint left, gint top, gint width, gint height, guint rgb)
{
  for (gint y = top; y < MIN (top + height, frame->info.height); y++)
    for (gint x = left; x < MIN (left + width, frame->info.width); x++)
      for (guint c = 0; c < 3; c++)
        test_frame_set (frame, c, x, y, rgb >> (16 - 8 * c) & 255);
}

static inline gint
red_at (const TestFrame *frame, gint x, gint y)
{
  return (gint) test_frame_get (frame, 0, x, y);
}

typedef struct {
  double sum, x, y; /* the last two are its centre */
  double across, down; /* standard deviations */
} Spot;

/* Where a component is, after raising it to `gamma`. Pixels' centres are at
 * halves. */
static inline Spot
measure_spot (const TestFrame *frame, guint component, double gamma)
{
  double top = (1 << frame->info.finfo->depth[component]) - 1;
  Spot spot = {};

  for (gint y = 0; y < frame->info.height; y++)
    for (gint x = 0; x < frame->info.width; x++) {
      double value = pow (test_frame_get (frame, component, x, y) / top, gamma);

      spot.sum += value;
      spot.x += value * (x + 0.5);
      spot.y += value * (y + 0.5);
      spot.across += value * (x + 0.5) * (x + 0.5);
      spot.down += value * (y + 0.5) * (y + 0.5);
    }
  spot.x /= spot.sum;
  spot.y /= spot.sum;
  spot.across = sqrt (spot.across / spot.sum - spot.x * spot.x);
  spot.down = sqrt (spot.down / spot.sum - spot.y * spot.y);
  return spot;
}
