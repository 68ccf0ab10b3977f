/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/colour-tags.h"

#include <gst/video/video.h>

typedef void (*Edit) (GstVideoColorimetry *tags, const GstCaps *caps);

static void
doubt_range (GstVideoColorimetry *tags, const GstCaps *caps)
{
  if (tags->range == GST_VIDEO_COLOR_RANGE_16_235)
    tags->range = GST_VIDEO_COLOR_RANGE_UNKNOWN;
}

static void
complete (GstVideoColorimetry *tags, const GstCaps *caps)
{
  GstVideoInfo given, usual;

  if (!gst_video_info_from_caps (&given, caps) ||
      !gst_video_info_set_format (
          &usual, GST_VIDEO_INFO_FORMAT (&given), given.width, given.height))
    return;
  if (tags->range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    tags->range = usual.colorimetry.range;
  if (tags->matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    tags->matrix = usual.colorimetry.matrix;
}

static GstPadProbeReturn
on_event (GstPad *pad, GstPadProbeInfo *info, gpointer edit)
{
  GstVideoColorimetry tags;
  GstCaps *caps;

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;
  gst_event_parse_caps (info->data, &caps);

  const char *before = gst_structure_get_string (
      gst_caps_get_structure (caps, 0), "colorimetry");
  if (!before || !gst_video_colorimetry_from_string (&tags, before))
    return GST_PAD_PROBE_OK;

  ((Edit) edit) (&tags, caps);
  g_autofree char *after = gst_video_colorimetry_to_string (&tags);
  if (g_strcmp0 (after, before) != 0) {
    g_autoptr (GstCaps) edited = gst_caps_copy (caps);

    if (after)
      gst_caps_set_simple (
          edited, "colorimetry", G_TYPE_STRING, after, nullptr);
    else
      gst_structure_remove_field (
          gst_caps_get_structure (edited, 0), "colorimetry");
    gst_event_unref (info->data);
    info->data = gst_event_new_caps (edited);
  }
  return GST_PAD_PROBE_OK;
}

void
pfx_colour_tags_doubt_range (GstPad *pad)
{
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_event, doubt_range, nullptr);
}

void
pfx_colour_tags_complete (GstPad *pad)
{
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, on_event, complete, nullptr);
}
