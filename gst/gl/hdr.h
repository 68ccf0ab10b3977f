/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeping HDR through glcolorconvert, which tags its output only as it is asked
 * to, so that PQ and HLG would otherwise arrive as if they were SDR. */

#pragma once

#include <gst/gst.h>

/* Narrows the answer to a caps query on `sink`, if such video is on its way. */
void pfx_gl_ask_for_hdr (GstPad *sink, GstQuery *query);
