/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Handing an unfinished frame to the next effect.
 *
 * The frame never goes through a pad. The sender pushes an empty event, and the
 * frame waits on its thread's stack: an effect that gets the event straight
 * from the sender takes the frame from there. If the application relinks or
 * adds a probe meanwhile, all that anyone else can see is the event, and the
 * sender finishes the frame itself. To the pads it is a push like any other, so
 * idle probes, flushes and sticky events work as usual. */

#pragma once

#include <gst/gst.h>

/* Lets `pad` take frames from senders of the same `family`. */
void pfx_fusion_open (GstPad *pad, gconstpointer family);
/* Declares that a ghost pad's own chain function does not look at frames. */
void pfx_fusion_see_through (GstPad *ghost);

/* If the frame is taken, so is the reference to it, and `flow` is the result.
 */
bool pfx_fusion_offer (GstPad *pad, gconstpointer family, gpointer sender,
    GstBuffer *frame, GstFlowReturn *flow);

bool pfx_fusion_is_offer (GstEvent *event);
/* For an open pad that got an offer: calls its chain function with the frame,
 * and meanwhile sets `sender`. Does nothing if anyone stands between the two.
 */
void pfx_fusion_take (GstPad *pad, gpointer *sender);
/* The timestamp of the frame that this thread is offering. */
GstClockTime pfx_fusion_get_offered_pts (void);
