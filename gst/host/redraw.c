/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/redraw.h"

#include "host/messages.h"

#include <stdatomic.h>

constexpr GstClockTimeDiff PREROLL_PATIENCE = 200 * GST_MSECOND;

static GstElement *
find_pipeline (GstElement *element)
{
  GstObject *top = gst_object_ref (element), *parent;

  while ((parent = gst_object_get_parent (top))) {
    gst_object_unref (top);
    top = parent;
  }
  return GST_ELEMENT (top);
}

static bool
is_to_be_paused (GstElement *pipeline)
{
  bool paused;

  GST_OBJECT_LOCK (pipeline);
  paused = GST_STATE_TARGET (pipeline) == GST_STATE_PAUSED;
  GST_OBJECT_UNLOCK (pipeline);
  return paused;
}

/* Keeps the rate, the far end and the mode of the segment that is playing. */
static void
seek_in_place (GstElement *pipeline, GstElement *element)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment;
  bool forward;
  gint64 position;

  if (!event ||
      !gst_element_query_position (pipeline, GST_FORMAT_TIME, &position))
    return;
  gst_event_parse_segment (event, &segment);
  forward = segment->rate > 0;
  if (!gst_element_seek (pipeline, segment->rate, GST_FORMAT_TIME,
          GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE |
              (segment->flags & GST_SEGMENT_FLAG_SEGMENT),
          forward ? GST_SEEK_TYPE_SET : GST_SEEK_TYPE_NONE, position,
          forward ? GST_SEEK_TYPE_NONE : GST_SEEK_TYPE_SET, position))
    GST_INFO_OBJECT (element, "cannot redraw: the stream does not seek");
}

static void
redraw_once_prerolled (GstElement *element, gpointer data)
{
  g_autoptr (GstElement) pipeline = find_pipeline (element);
  GstStateChangeReturn state = GST_STATE_CHANGE_ASYNC;

  /* While a seek is under way, the position is not to be trusted. */
  while (state == GST_STATE_CHANGE_ASYNC && is_to_be_paused (pipeline)) {
    gst_element_get_state (pipeline, nullptr, nullptr, PREROLL_PATIENCE);
    GST_STATE_LOCK (pipeline);
    state = gst_element_get_state (pipeline, nullptr, nullptr, 0);
    if (state == GST_STATE_CHANGE_SUCCESS && is_to_be_paused (pipeline))
      seek_in_place (pipeline, element);
    GST_STATE_UNLOCK (pipeline);
  }
}

void
pfx_redraw (GstElement *element, _Atomic bool *frame_is_out)
{
  g_autoptr (GstElement) pipeline = find_pipeline (element);

  if (is_to_be_paused (pipeline) && atomic_exchange (frame_is_out, false))
    gst_element_call_async (element, redraw_once_prerolled, nullptr, nullptr);
}
