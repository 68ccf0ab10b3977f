/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A progress bar, on standard error if that is a terminal. */

#pragma once

#include "cli/input.h"

typedef struct {
  GstClockTime start, length; /* of the range; its length may be unknown */
  gint64 began_at, drawn_at; /* monotonic time */
  _Atomic guint64 n_frames;
  _Atomic GstClockTime position;
} PfxProgress;

/* Counts the frames that pass `pad`. */
void pfx_progress_watch (
    PfxProgress *progress, const PfxInput *input, GstPad *pad);
/* `data` is the PfxProgress. */
void pfx_progress_draw (gpointer data);
void pfx_progress_erase (const PfxProgress *progress);
