/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Showing a change on the paused frame. */

#pragma once

#include <gst/gst.h>

/* If `element`'s pipeline is paused, seeks it to where it is, soon and from
 * another thread. `frame_is_out` is the element's: it sets it before it reads
 * the values for a frame, and clears it on a flush. So a burst of changes costs
 * one seek for each frame drawn. */
void pfx_redraw (GstElement *element, _Atomic bool *frame_is_out);
