/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Getting a file's true colour tags past GStreamer's demuxers and decoders.
 * Without this, full-range H.264 is taken for limited range. */

#pragma once

#include <gst/gst.h>

/* On a decoder's input: lets the bitstream overrule a container's "limited
 * range", which qtdemux 1.22 also reports for full range. */
void pfx_colour_tags_doubt_range (GstPad *pad);
/* On raw video: gives unknown tags their usual values. GStreamer drops all of
 * them, the range too, when the matrix is unknown. */
void pfx_colour_tags_complete (GstPad *pad);
