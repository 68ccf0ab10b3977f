/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Still pictures, into and out of a pipeline. They go through the texture
 * readers, since GStreamer's own decoders ignore EXIF and garble 16-bit PNG. */

#pragma once

#include "cli/pipeline.h"

#include <gst/video/video.h>

constexpr gint PFX_PICTURE_FPS = 30;

/* A GIF counts as a picture only where one frame is wanted. */
bool pfx_is_picture (const char *path, bool for_one_frame);

/* Begins `branch` with the picture, repeated from the stream time `start` up to
 * `end`. */
void pfx_branch_add_picture (PfxBranch *branch, const char *path,
    GstClockTime start, GstClockTime end, GstVideoInfo *info, bool *has_alpha);

/* gdk-pixbuf's name for the format that a path's extension stands for, or NULL
 * if it cannot be written. */
char *pfx_picture_type_for (const char *path);
bool pfx_picture_type_has_alpha (const char *type);

typedef struct {
  const char *type;
  gint quality; /* 0 to 100 */
  bool has_alpha;
  const char *original; /* the picture whose ICC profile it keeps, or NULL */
} PfxPictureOptions;

/* Takes RGB or RGBA, as has_alpha says; and RGBA64_LE for a PNG. */
[[nodiscard]] bool pfx_picture_save (GstSample *sample, const char *path,
    const PfxPictureOptions *options, GError **error);
