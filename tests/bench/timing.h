/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the two timers share. Any failure ends the program. */

#pragma once

#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
  double seconds;
  GstCaps *caps;
  char *pixels; /* of one frame */
  gsize size;
  const char *chain;
} BenchArguments;

/* Starts GStreamer too. `more` may be NULL. */
BenchArguments bench_parse_arguments (
    int argc, char **argv, const GOptionEntry *more);
/* `context` may be NULL. */
GstHarness *bench_start_chain (
    const char *chain, GstCaps *caps, GstBus *bus, GstContext *context);

double bench_now_ms (clockid_t clock);
/* Sorts the values. */
double bench_median (double *values, guint count);

[[noreturn]] void bench_fail (const char *why);
[[noreturn]] void bench_fail_from_bus (GstBus *bus);
