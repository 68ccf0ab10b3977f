/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/formats.h"

/* Metadata outside these is a muxer's mistake, such as a slip of units. */
constexpr gint LEAST_PEAK_NITS = 100;
constexpr gint MOST_PEAK_NITS = 10000;
constexpr double MASTERING_UNITS_PER_NIT = 10000.0;

PfxTransfer
pfx_transfer_from_video (GstVideoTransferFunction transfer)
{
  if (transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return PFX_TRANSFER_PQ;
  if (transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    return PFX_TRANSFER_HLG;
  return PFX_TRANSFER_SDR;
}

static PfxChannel
describe_component (const GstVideoFormatInfo *format, guint component)
{
  PfxChannel channel = {
    .size = format->depth[component] > 8 ? 2 : 1,
    .depth = format->depth[component],
    .shift = format->shift[component],
    .plane = format->plane[component],
    .offset = format->poffset[component],
    .step = format->pixel_stride[component],
    .x_shift = format->w_sub[component],
    .y_shift = format->h_sub[component],
  };

  /* GStreamer's table counts P010's offset of V in samples, not bytes. */
  if (channel.offset % channel.size != 0)
    channel.offset *= channel.size;
  return channel;
}

static void
describe_channels (PfxLayout *layout, const GstVideoFormatInfo *format)
{
  PfxChannel *channels = layout->channels;

  for (guint i = 0; i < format->n_components; i++)
    channels[i] = describe_component (format, i);

  /* The padding of RGBx lies in whichever byte of the four is left. */
  if (layout->model == PFX_MODEL_RGB && !layout->has_alpha &&
      channels[0].step == 4) {
    channels[PFX_ALPHA] = channels[0];
    channels[PFX_ALPHA].offset = (0 + 1 + 2 + 3) - channels[0].offset -
        channels[1].offset - channels[2].offset;
  }
}

static PfxLayout
describe_layout (const GstVideoInfo *info)
{
  const GstVideoColorimetry *color = &info->colorimetry;
  PfxLayout layout = {
    .width = GST_VIDEO_INFO_WIDTH (info),
    .height = GST_VIDEO_INFO_FIELD_HEIGHT (info),
    .model = PFX_MODEL_RGB,
    .has_alpha = GST_VIDEO_INFO_HAS_ALPHA (info),
    .transfer = pfx_transfer_from_video (color->transfer),
  };

  if (GST_VIDEO_INFO_IS_YUV (info))
    layout.model = PFX_MODEL_YUV;
  else if (GST_VIDEO_INFO_IS_GRAY (info))
    layout.model = PFX_MODEL_GRAY;

  layout.limited_range = color->range == GST_VIDEO_COLOR_RANGE_UNKNOWN
      ? layout.model == PFX_MODEL_YUV
      : color->range == GST_VIDEO_COLOR_RANGE_16_235;
  if (!gst_video_color_matrix_get_Kr_Kb (color->matrix, &layout.kr, &layout.kb))
    gst_video_color_matrix_get_Kr_Kb (
        GST_VIDEO_COLOR_MATRIX_BT601, &layout.kr, &layout.kb);
  describe_channels (&layout, info->finfo);
  return layout;
}

static bool
is_plausible_peak (double nits)
{
  return nits >= LEAST_PEAK_NITS && nits <= MOST_PEAK_NITS;
}

static double
find_peak (const GstCaps *caps)
{
  GstVideoContentLightLevel content;
  GstVideoMasteringDisplayInfo display;

  if (gst_video_content_light_level_from_caps (&content, caps) &&
      is_plausible_peak (content.max_content_light_level))
    return content.max_content_light_level;
  if (gst_video_mastering_display_info_from_caps (&display, caps)) {
    double nits =
        display.max_display_mastering_luminance / MASTERING_UNITS_PER_NIT;

    if (is_plausible_peak (nits))
      return nits;
  }
  return 0;
}

/* If YUV caps leave the matrix unknown, GstVideoInfo drops all their other
 * tags, such as a screen recording's full range. */
static void
restore_colorimetry (GstVideoColorimetry *color, const GstCaps *caps)
{
  const char *text = gst_structure_get_string (
      gst_caps_get_structure (caps, 0), "colorimetry");
  GstVideoColorimetry tagged;

  if (!text || !gst_video_colorimetry_from_string (&tagged, text) ||
      tagged.matrix != GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    return;
  if (tagged.range != GST_VIDEO_COLOR_RANGE_UNKNOWN)
    color->range = tagged.range;
  if (tagged.transfer != GST_VIDEO_TRANSFER_UNKNOWN)
    color->transfer = tagged.transfer;
  if (tagged.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    color->primaries = tagged.primaries;
  if (pfx_transfer_from_video (color->transfer) != PFX_TRANSFER_SDR)
    color->matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
}

bool
pfx_format_from_caps (PfxFormat *format, const GstCaps *caps)
{
  const GstVideoInfo *info = &format->info;

  if (!gst_video_info_from_caps (&format->info, caps))
    return false;
  if (GST_VIDEO_INFO_IS_YUV (info))
    restore_colorimetry (&format->info.colorimetry, caps);
  format->layout = describe_layout (info);
  format->peak_nits = find_peak (caps);
  format->pixel_aspect =
      info->par_n > 0 ? (double) info->par_n / info->par_d : 1;
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    format->pixel_aspect /= 2;
  return true;
}

bool
pfx_format_is_interlaced (const PfxFormat *format, GstBuffer *buffer)
{
  if (format->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
    return GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return format->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
}

GstVideoCropMeta *
pfx_format_find_crop (const PfxFormat *format, GstBuffer *buffer)
{
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  GstVideoMeta *whole = crop ? gst_buffer_get_video_meta (buffer) : nullptr;
  guint width = format->layout.width, height = format->layout.height;

  if (whole && (whole->width > width || whole->height > height) &&
      (guint64) crop->x + width <= whole->width &&
      (guint64) crop->y + height <= whole->height)
    return crop;
  return nullptr;
}

bool
pfx_format_map (const PfxFormat *format, GstBuffer *buffer, GstMapFlags flags,
    GstVideoFrame *frame, PfxImage *image)
{
  const GstVideoCropMeta *crop = pfx_format_find_crop (format, buffer);

  if (!gst_video_frame_map (frame, &format->info, buffer,
          flags | GST_VIDEO_FRAME_MAP_FLAG_NO_REF))
    return false;

  image->layout = format->layout;
  image->nominal_width = format->layout.width;
  image->nominal_height = format->layout.height;
  image->is_video = true;
  for (guint i = 0; i < GST_VIDEO_FRAME_N_COMPONENTS (frame); i++) {
    const PfxChannel *channel = &format->layout.channels[i];
    guint plane = channel->plane;

    image->stride[plane] = GST_VIDEO_FRAME_PLANE_STRIDE (frame, plane);
    image->data[plane] = GST_VIDEO_FRAME_PLANE_DATA (frame, plane);
    /* Chroma comes last, so a packed plane starts at a whole macropixel. */
    if (crop)
      image->data[plane] +=
          (crop->y >> channel->y_shift) * image->stride[plane] +
          (gsize) (crop->x >> channel->x_shift) * channel->step;
  }
  return true;
}
