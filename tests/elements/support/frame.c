/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/frame.h"

#include "support/scratch.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

const char *const test_formats[] = { "I420", "YV12", "NV12", "NV21", "YUY2",
  "UYVY", "YVYU", "Y42B", "Y444", "A420", "AYUV", "GRAY8", "RGBA", "BGRA",
  "ARGB", "ABGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGB", "BGR", "I420_10LE",
  "I422_10LE", "Y444_10LE", "P010_10LE", "RGBA64_LE", "ARGB64", "AYUV64",
  nullptr };

TestFrame *
test_frame_new_from_caps (GstCaps *caps)
{
  TestFrame *frame = g_new (TestFrame, 1);

  g_assert_true (gst_video_info_from_caps (&frame->info, caps));
  frame->caps = gst_caps_ref (caps);
  frame->data = g_malloc0 (frame->info.size);
  return frame;
}

TestFrame *
test_frame_new (
    const char *format, gint width, gint height, const char *more_caps)
{
  g_autofree char *text = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=25/1%s%s", format,
      width, height, more_caps ? "," : "", more_caps ? more_caps : "");
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  return test_frame_new_from_caps (caps);
}

TestFrame *
test_frame_from_buffer (GstCaps *caps, GstBuffer *buffer)
{
  TestFrame *frame = test_frame_new_from_caps (caps);
  g_autoptr (GstBuffer) own = gst_buffer_new_wrapped_full (
      0, frame->data, frame->info.size, 0, frame->info.size, nullptr, nullptr);
  GstVideoFrame from, to;

  g_assert_true (
      gst_video_frame_map (&from, &frame->info, buffer, GST_MAP_READ));
  g_assert_true (gst_video_frame_map (&to, &frame->info, own, GST_MAP_WRITE));
  /* gst_video_frame_copy () leaves out the last V of an odd-width YUY2 row. */
  for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES (&to); plane++) {
    gint from_stride = from.info.stride[plane],
         to_stride = to.info.stride[plane];
    gint components[GST_VIDEO_MAX_COMPONENTS];

    gst_video_format_info_component (to.info.finfo, plane, components);
    for (gint y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT (&to, components[0]); y++)
      memcpy ((guint8 *) to.data[plane] + y * to_stride,
          (guint8 *) from.data[plane] + y * from_stride,
          MIN (from_stride, to_stride));
  }
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
  return frame;
}

TestFrame *
test_frame_new_flat (guint rgb)
{
  TestFrame *frame = test_frame_new ("RGBA", 16, 8, nullptr);

  test_frame_fill (frame, rgb >> 16, rgb >> 8 & 0xff, rgb & 0xff, 255);
  return frame;
}

void
test_frame_free (TestFrame *frame)
{
  gst_caps_unref (frame->caps);
  g_free (frame->data);
  g_free (frame);
}

GstBuffer *
test_frame_to_buffer (const TestFrame *frame, GstClockTime pts)
{
  GstBuffer *buffer = gst_buffer_new_memdup (frame->data, frame->info.size);

  GST_BUFFER_PTS (buffer) = pts;
  if (frame->info.fps_n > 0)
    GST_BUFFER_DURATION (buffer) = gst_util_uint64_scale (
        GST_SECOND, frame->info.fps_d, frame->info.fps_n);
  return buffer;
}

static guint8 *
locate (const TestFrame *frame, guint component, gint x, gint y)
{
  const GstVideoInfo *info = &frame->info;
  const GstVideoFormatInfo *format = info->finfo;
  guint plane = format->plane[component];
  bool is_p010_v =
      format->format == GST_VIDEO_FORMAT_P010_10LE && component == 2;
  gsize offset = is_p010_v ? 2 : format->poffset[component];

  if (format->format == GST_VIDEO_FORMAT_RGB10A2_LE)
    offset = 0;
  return frame->data + info->offset[plane] + offset +
      (y >> format->h_sub[component]) * info->stride[plane] +
      (x >> format->w_sub[component]) * format->pixel_stride[component];
}

guint
test_frame_get (const TestFrame *frame, guint component, gint x, gint y)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  const guint8 *sample = locate (frame, component, x, y);

  if (format->depth[component] == 8)
    return *sample;
  if (format->format == GST_VIDEO_FORMAT_RGB10A2_LE)
    return GST_READ_UINT32_LE (sample) >> 10 * component & 0x3ff;
  return GST_READ_UINT16_LE (sample) >> format->shift[component];
}

void
test_frame_set (TestFrame *frame, guint component, gint x, gint y, guint code)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  guint8 *sample = locate (frame, component, x, y);

  if (format->depth[component] == 8)
    *sample = code;
  else if (format->format == GST_VIDEO_FORMAT_RGB10A2_LE)
    GST_WRITE_UINT32_LE (sample,
        (GST_READ_UINT32_LE (sample) & ~(0x3ffu << 10 * component)) |
            code << 10 * component);
  else
    GST_WRITE_UINT16_LE (sample, code << format->shift[component]);
}

guint
test_frame_get_rgb (const TestFrame *frame, gint x, gint y)
{
  return test_frame_get (frame, 0, x, y) << 16 |
      test_frame_get (frame, 1, x, y) << 8 | test_frame_get (frame, 2, x, y);
}

void
test_frame_fill (TestFrame *frame, guint c0, guint c1, guint c2, guint c3)
{
  const guint codes[] = { c0, c1, c2, c3 };

  for (guint c = 0; c < MIN (frame->info.finfo->n_components, 4); c++)
    for (gint y = 0; y < frame->info.height; y++)
      for (gint x = 0; x < frame->info.width; x++)
        test_frame_set (frame, c, x, y, codes[c]);
}

void
test_frame_fill_random (TestFrame *frame, guint seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  for (guint c = 0; c < frame->info.finfo->n_components; c++)
    for (gint y = 0; y < frame->info.height; y++)
      for (gint x = 0; x < frame->info.width; x++)
        test_frame_set (frame, c, x, y,
            g_rand_int_range (random, 0, 1 << frame->info.finfo->depth[c]));
}

guint
test_frame_distance (const TestFrame *a, const TestFrame *b)
{
  guint worst = 0;

  g_assert_cmpint (a->info.width, ==, b->info.width);
  g_assert_cmpint (a->info.height, ==, b->info.height);
  for (guint c = 0; c < a->info.finfo->n_components; c++)
    for (gint y = 0; y < a->info.height; y++)
      for (gint x = 0; x < a->info.width; x++) {
        guint gap = abs ((gint) test_frame_get (a, c, x, y) -
            (gint) test_frame_get (b, c, x, y));

        worst = MAX (worst, gap);
      }
  return worst;
}

const char *
test_frame_save_png (const TestFrame *frame, const char *name)
{
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new_from_data (frame->data,
      GDK_COLORSPACE_RGB, true, 8, frame->info.width, frame->info.height,
      frame->info.stride[0], nullptr, nullptr);
  g_autofree char *bytes = nullptr;
  gsize size;

  g_assert_cmpint (
      GST_VIDEO_INFO_FORMAT (&frame->info), ==, GST_VIDEO_FORMAT_RGBA);
  g_assert_true (gdk_pixbuf_save_to_buffer (
      pixbuf, &bytes, &size, "png", nullptr, nullptr));
  return test_write_bytes (name, bytes, size);
}
