/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/hdr.h"

#include "host/element.h"

/* The pad that pushes what `source` passes on, or NULL. */
static GstPad *
find_feeder (GstPad *source)
{
  g_autoptr (GstIterator) links = gst_pad_iterate_internal_links (source);
  g_auto (GValue) link = G_VALUE_INIT;

  if (!links || gst_iterator_next (links, &link) != GST_ITERATOR_OK)
    return nullptr;
  return gst_pad_get_peer (g_value_get_object (&link));
}

/* The caps that the nearest glcolorconvert is given. An effect on the way does
 * its own asking, and may map HDR to SDR. */
static GstCaps *
find_unconverted_caps (GstPad *sink)
{
  g_autoptr (GstPad) source = gst_pad_get_peer (sink);

  while (source) {
    g_autoptr (GstElement) element = gst_pad_get_parent_element (source);
    GstElementFactory *factory =
        element ? gst_element_get_factory (element) : nullptr;
    GstPad *feeder;

    if (element &&
        (pfx_element_type_get_kind (G_OBJECT_TYPE (element)) ||
            (!GST_IS_BIN (element) && element->numsinkpads != 1)))
      return nullptr;
    feeder = find_feeder (source);
    gst_object_unref (source);
    source = feeder;
    if (source && factory &&
        g_str_equal (GST_OBJECT_NAME (factory), "glcolorconvert"))
      return gst_pad_get_current_caps (source);
  }
  return nullptr;
}

void
pfx_gl_ask_for_hdr (GstPad *sink, GstQuery *query)
{
  g_autoptr (GstCaps) given = find_unconverted_caps (sink);
  g_autoptr (GstCaps) deep = nullptr, tagged = nullptr, narrowed = nullptr;
  g_autofree char *colorimetry = nullptr;
  GstCaps *allowed;
  GstVideoInfo info;

  if (!given || !gst_video_info_from_caps (&info, given) ||
      GST_VIDEO_INFO_IS_RGB (&info) ||
      pfx_transfer_from_video (info.colorimetry.transfer) == PFX_TRANSFER_SDR)
    return;

  info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
  colorimetry = gst_video_colorimetry_to_string (&info.colorimetry);
  tagged = gst_caps_new_simple (
      "video/x-raw", "colorimetry", G_TYPE_STRING, colorimetry, nullptr);
  gst_caps_set_features_simple (tagged, gst_caps_features_new_any ());
  deep = gst_caps_copy (tagged);
  gst_caps_set_simple (deep, "format", G_TYPE_STRING, "RGB10A2_LE", nullptr);

  /* Whatever the pipeline insists on still holds. */
  gst_query_parse_caps_result (query, &allowed);
  narrowed = gst_caps_intersect_full (allowed,
      gst_caps_can_intersect (allowed, deep) ? deep : tagged,
      GST_CAPS_INTERSECT_FIRST);
  if (!gst_caps_is_empty (narrowed))
    gst_query_set_caps_result (query, narrowed);
}
