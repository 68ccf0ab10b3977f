/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A video or a picture, opened as streams that wait to be linked. */

#pragma once

#include "cli/pipeline.h"

#include <gst/video/video.h>

/* The frames whose stream time is from `start` up to, but without, `end`. */
typedef struct {
  GstClockTime start, end; /* `end` may be GST_CLOCK_TIME_NONE */
} PfxRange;

/* Tells if a stream with these caps is wanted as it is, without decoding. */
typedef bool (*PfxKeepsCoded) (const GstCaps *caps, gconstpointer data);

typedef struct {
  PfxPipeline *pipeline;
  PfxRange range;
  bool is_picture;
  PfxKeepsCoded keeps_coded;
  gconstpointer keeps_coded_data;

  /* Set by pfx_input_open (). */
  GstPad *video; /* raw */
  GstVideoInfo info;
  bool has_alpha;
  GPtrArray *others; /* the pads of the other streams */
  GstClockTime duration; /* of the whole file, or GST_CLOCK_TIME_NONE */

  /* Private. */
  GstClockTime origin; /* the stream time at which the streams begin */
  _Atomic bool is_open;
  GArray *blocks;
} PfxInput;

/* A picture lasts for the whole range, at PFX_PICTURE_FPS. */
[[nodiscard]] bool pfx_input_open (
    PfxInput *input, const char *path, GError **error);
/* Makes `pad`, downstream of one of the streams, pass only the range, and that
 * from the running time 0. */
void pfx_input_trim (const PfxInput *input, GstPad *pad);
/* Sets the pipeline playing. Streams that are not linked are thrown away. */
[[nodiscard]] bool pfx_input_start (PfxInput *input, GError **error);
/* Also stops the pipeline. */
void pfx_input_clear (PfxInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfxInput, pfx_input_clear)

/* GST_CLOCK_TIME_NONE if the buffer has no timestamp. */
GstClockTime pfx_stream_time (GstPad *pad, GstBuffer *buffer);
/* Whether a decoder made the stream on one of the input's pads. */
bool pfx_stream_was_decoded (GstPad *pad);
bool pfx_caps_are (const GstCaps *caps, const char *prefix);
