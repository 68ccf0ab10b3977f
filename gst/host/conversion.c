/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/conversion.h"

#include "host/formats.h"

static const GValue *
formats_of (GstCaps *supported)
{
  return gst_structure_get_value (
      gst_caps_get_structure (supported, 0), "format");
}

static const GstVideoFormatInfo *
find_format (const char *name)
{
  return gst_video_format_get_info (gst_video_format_from_string (name));
}

static void
remove_hdr_metadata (GstStructure *structure)
{
  gst_structure_remove_fields (
      structure, "mastering-display-info", "content-light-level", nullptr);
}

static GstStructure *
in_any_format (const GstStructure *structure)
{
  GstStructure *any = gst_structure_copy (structure);

  gst_structure_remove_fields (
      any, "format", "colorimetry", "chroma-site", nullptr);
  remove_hdr_metadata (any);
  return any;
}

/* What `input`, whose colours are `color`, becomes when stored in `format`. */
static GstStructure *
in_format (PfxConversion conversion, const GstStructure *input,
    GstVideoColorimetry color, const GstVideoFormatInfo *format)
{
  GstStructure *output = gst_structure_copy (input);
  bool is_hdr = pfx_transfer_from_video (color.transfer) != PFX_TRANSFER_SDR;
  bool is_rgb = GST_VIDEO_FORMAT_INFO_IS_RGB (format);
  g_autofree char *colorimetry = nullptr;

  if (is_hdr && conversion == PFX_CONVERSION_TO_SDR) {
    gst_video_colorimetry_from_string (&color, GST_VIDEO_COLORIMETRY_BT709);
    remove_hdr_metadata (output);
    is_hdr = false;
  } else if (g_strcmp0 (gst_structure_get_string (input, "format"),
                 format->name) == 0) {
    return output;
  }

  if (is_rgb) {
    color.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
    color.range = GST_VIDEO_COLOR_RANGE_0_255;
  } else if (color.matrix == GST_VIDEO_COLOR_MATRIX_RGB) {
    color.matrix =
        is_hdr ? GST_VIDEO_COLOR_MATRIX_BT2020 : GST_VIDEO_COLOR_MATRIX_BT709;
    color.range = GST_VIDEO_COLOR_RANGE_16_235;
  }
  if (!GST_VIDEO_FORMAT_INFO_IS_YUV (format) || format->w_sub[1] == 0)
    gst_structure_remove_field (output, "chroma-site");
  colorimetry = gst_video_colorimetry_to_string (&color);
  gst_structure_set (output, "format", G_TYPE_STRING, format->name, nullptr);
  if (colorimetry)
    gst_structure_set (
        output, "colorimetry", G_TYPE_STRING, colorimetry, nullptr);
  return output;
}

/* A wasted bit costs little, and a lost one much. */
static guint
gap (guint have, guint get)
{
  return get >= have ? get - have : 8 * (have - get);
}

static guint
distance (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  enum {
    PER_BIT = 1,
    PER_HALVING = 20,
    PER_MODEL = 100,
    TO_GRAY = 1000
  };
  guint sum = from != to;

  sum += PER_BIT * gap (from->depth[0], to->depth[0]);
  sum += PER_HALVING *
      gap (
          2 - from->w_sub[1] - from->h_sub[1], 2 - to->w_sub[1] - to->h_sub[1]);
  sum += PER_HALVING * gap (from->n_components, to->n_components);
  if (GST_VIDEO_FORMAT_INFO_IS_RGB (from) != GST_VIDEO_FORMAT_INFO_IS_RGB (to))
    sum += PER_MODEL;
  if (GST_VIDEO_FORMAT_INFO_IS_GRAY (to) && from != to)
    sum += TO_GRAY;
  return sum;
}

static gint
compare_distances (gconstpointer a, gconstpointer b, gpointer from)
{
  return (gint) distance (from, a) - (gint) distance (from, b);
}

/* Appends what `input` can become, the nearest format first. */
static void
append_outputs (GstCaps *outputs, PfxConversion conversion,
    const GstStructure *input, const GstCapsFeatures *features,
    const GstVideoInfo *info, const GValue *formats)
{
  g_autoptr (GSList) sorted = nullptr;

  for (guint i = 0; i < gst_value_list_get_size (formats); i++) {
    const char *name =
        g_value_get_string (gst_value_list_get_value (formats, i));

    sorted =
        g_slist_insert_sorted_with_data (sorted, (gpointer) find_format (name),
            compare_distances, (gpointer) info->finfo);
  }
  for (const GSList *format = sorted; format; format = format->next)
    gst_caps_append_structure_full (outputs,
        in_format (conversion, input, info->colorimetry, format->data),
        gst_caps_features_copy (features));
}

GstCaps *
pfx_conversion_transform_caps (PfxConversion conversion,
    GstPadDirection direction, GstCaps *caps, GstCaps *supported)
{
  g_autoptr (GstCaps) result = gst_caps_new_empty ();
  PfxFormat input;

  if (gst_caps_is_any (caps))
    return gst_caps_ref (supported);

  if (direction == GST_PAD_SINK && gst_caps_is_fixed (caps) &&
      gst_structure_has_field (gst_caps_get_structure (caps, 0), "width") &&
      pfx_format_from_caps (&input, caps)) {
    append_outputs (result, conversion, gst_caps_get_structure (caps, 0),
        gst_caps_get_features (caps, 0), &input.info, formats_of (supported));
  } else {
    /* A source that has the choice should need no conversion. */
    gst_caps_append (result, gst_caps_ref (caps));
    for (guint i = 0; i < gst_caps_get_size (caps); i++)
      result = gst_caps_merge_structure_full (result,
          in_any_format (gst_caps_get_structure (caps, i)),
          gst_caps_features_copy (gst_caps_get_features (caps, i)));
  }
  return gst_caps_intersect_full (result, supported, GST_CAPS_INTERSECT_FIRST);
}

GstCaps *
pfx_conversion_fixate_caps (PfxConversion conversion, GstCaps *input,
    GstCaps *allowed, GstCaps *supported)
{
  g_autoptr (GstCaps) nearest_first = pfx_conversion_transform_caps (
      conversion, GST_PAD_SINK, input, supported);
  GstCaps *possible = gst_caps_intersect_full (
      nearest_first, allowed, GST_CAPS_INTERSECT_FIRST);

  gst_caps_unref (allowed);
  return gst_caps_fixate (possible);
}
