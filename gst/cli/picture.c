/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/picture.h"

#include "assets/png-file.h"
#include "assets/texture.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <gst/app/gstappsrc.h>
#include <math.h>
#include <string.h>

typedef struct {
  GstBuffer *picture;
  GstClockTime start, end;
  guint64 n_sent;
} Repeater;

bool
pfx_is_picture (const char *path, bool for_one_frame)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info = g_file_query_info (
      file, G_FILE_ATTRIBUTE_STANDARD_CONTENT_TYPE, 0, nullptr, nullptr);
  const char *type = info ? g_file_info_get_content_type (info) : nullptr;

  return type && g_str_has_prefix (type, "image/") &&
      (for_one_frame || !g_str_equal (type, "image/gif"));
}

/* Gray becomes colour, so that a tint shows. */
static void
copy_row (const PfxImage *image, gint y, guint8 *row)
{
  const PfxLayout *layout = &image->layout;

  for (gint x = 0; x < layout->width; x++) {
    for (gint c = 0; c < 4; c++) {
      float value = c == PFX_ALPHA && !layout->has_alpha
          ? 1
          : pfx_packed_sample (image, x, y, c);

      if (layout->channels[0].size == 2)
        GST_WRITE_UINT16_LE (
            row + 2 * (4 * x + c), lrintf (value * G_MAXUINT16));
      else
        row[4 * x + c] = lrintf (value * G_MAXUINT8);
    }
  }
}

static void
on_need_data (GstAppSrc *source, guint length, gpointer data)
{
  Repeater *repeater = data;
  GstClockTime time = repeater->start +
      gst_util_uint64_scale (repeater->n_sent++, GST_SECOND, PFX_PICTURE_FPS);

  if (time >= repeater->end) {
    gst_app_src_end_of_stream (source);
    return;
  }

  GstBuffer *frame = gst_buffer_copy (repeater->picture);
  GST_BUFFER_PTS (frame) = time;
  GST_BUFFER_DURATION (frame) = GST_SECOND / PFX_PICTURE_FPS;
  gst_app_src_push_buffer (source, frame);
}

static void
repeater_free (gpointer data)
{
  gst_buffer_unref (((Repeater *) data)->picture);
  g_free (data);
}

void
pfx_branch_add_picture (PfxBranch *branch, const char *path, GstClockTime start,
    GstClockTime end, GstVideoInfo *info, bool *has_alpha)
{
  g_autoptr (PfxImage) image = pfx_texture_load (path, &branch->error);
  GstElement *source =
      pfx_branch_add (branch, "appsrc", "format", "time", nullptr);
  if (!source)
    return;

  const PfxLayout *layout = &image->layout;
  GstVideoFormat shallow =
      layout->has_alpha ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGBx;
  *has_alpha = layout->has_alpha;
  gst_video_info_set_format (info,
      layout->channels[0].size == 2 ? GST_VIDEO_FORMAT_RGBA64_LE : shallow,
      layout->width, layout->height);
  info->fps_n = PFX_PICTURE_FPS;

  guint8 *pixels = g_malloc (info->size);
  for (gint y = 0; y < layout->height; y++)
    copy_row (image, y, pixels + (gsize) y * info->stride[0]);

  Repeater repeater = { gst_buffer_new_wrapped (pixels, info->size), start, end,
    0 };
  GstAppSrcCallbacks callbacks = { .need_data = on_need_data };
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  gst_app_src_set_callbacks (GST_APP_SRC (source), &callbacks,
      g_memdup2 (&repeater, sizeof repeater), repeater_free);
  gst_app_src_set_caps (GST_APP_SRC (source), caps);
}

char *
pfx_picture_type_for (const char *path)
{
  g_autoptr (GSList) formats = gdk_pixbuf_get_formats ();

  for (const GSList *format = formats; format; format = format->next) {
    g_auto (GStrv) extensions = gdk_pixbuf_format_get_extensions (format->data);

    for (char **extension = extensions; *extension; extension++) {
      if (pfx_has_extension (path, *extension) &&
          gdk_pixbuf_format_is_writable (format->data))
        return gdk_pixbuf_format_get_name (format->data);
    }
  }
  return nullptr;
}

bool
pfx_picture_type_has_alpha (const char *type)
{
  return g_strv_contains (
      (const char *[]){ "png", "tiff", "webp", "ico", nullptr }, type);
}

/* Only an RGB profile still describes the pixels. */
static GBytes *
read_profile (const char *path)
{
  enum {
    AT_COLOUR_SPACE = 16
  };
  g_autoptr (GdkPixbuf) pixbuf =
      path ? gdk_pixbuf_new_from_file (path, nullptr) : nullptr;
  const char *text =
      pixbuf ? gdk_pixbuf_get_option (pixbuf, "icc-profile") : nullptr;
  gsize size = 0;
  g_autofree guchar *profile = text ? g_base64_decode (text, &size) : nullptr;

  return profile && size > AT_COLOUR_SPACE + 4 &&
          memcmp (profile + AT_COLOUR_SPACE, "RGB ", 4) == 0
      ? g_bytes_new (profile, size)
      : nullptr;
}

static bool
save_pixbuf (const PfxImage *image, const char *path,
    const PfxPictureOptions *options, GBytes *profile, GError **error)
{
  bool is_jpeg = g_str_equal (options->type, "jpeg");
  g_autoptr (GdkPixbuf) result = gdk_pixbuf_new_from_data (image->data[0],
      GDK_COLORSPACE_RGB, image->layout.has_alpha, 8, image->layout.width,
      image->layout.height, (gint) image->stride[0], nullptr, nullptr);
  g_autofree char *quality = g_strdup_printf ("%d", options->quality);
  g_autofree char *encoded = profile
      ? g_base64_encode (
            g_bytes_get_data (profile, nullptr), g_bytes_get_size (profile))
      : nullptr;
  char *keys[3] = {}, *values[3] = {};
  guint count = 0;
  if (is_jpeg || g_str_equal (options->type, "webp")) {
    keys[count] = "quality";
    values[count++] = quality;
  }
  if (encoded && (is_jpeg || g_str_equal (options->type, "tiff"))) {
    keys[count] = "icc-profile";
    values[count] = encoded;
  }
  return gdk_pixbuf_savev (result, path, options->type, keys, values, error);
}

bool
pfx_picture_save (GstSample *sample, const char *path,
    const PfxPictureOptions *options, GError **error)
{
  GstVideoInfo info;
  GstVideoFrame frame;

  if (!gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (
          &frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    return pfx_fail (error, "the finished picture cannot be read");

  g_autoptr (GError) fault = nullptr;
  g_autoptr (GBytes) profile = read_profile (options->original);
  PfxImage image = {
    .layout = pfx_layout_packed (info.width, info.height,
        GST_VIDEO_INFO_N_COMPONENTS (&info),
        GST_VIDEO_INFO_COMP_DEPTH (&info, 0) / 8),
    .data = { GST_VIDEO_FRAME_PLANE_DATA (&frame, 0) },
    .stride = { GST_VIDEO_FRAME_PLANE_STRIDE (&frame, 0) },
  };
  image.layout.has_alpha = options->has_alpha;
  bool saved = g_str_equal (options->type, "png")
      ? pfx_png_save (&image, profile, path, &fault)
      : save_pixbuf (&image, path, options, profile, &fault);
  gst_video_frame_unmap (&frame);
  if (!saved)
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
        fault ? fault->message : "cannot be written");
  return saved;
}
