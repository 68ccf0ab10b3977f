/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/reference.h"

#include <math.h>

constexpr double MAX_BIAS = 0.15;

typedef struct {
  double kr, kb;
  double zero[4], scale[4]; /* code = zero + scale * value */
} Coding;

static Coding
find_coding (const GstVideoInfo *info)
{
  guint depth = info->finfo->depth[0];
  double unit = 1 << (depth - 8), top = (1 << depth) - 1;
  bool limited = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  Coding coding = { 0.299, 0.114, {}, { top, top, top, top } };

  if (info->colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT709) {
    coding.kr = 0.2126;
    coding.kb = 0.0722;
  } else if (info->colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT2020) {
    coding.kr = 0.2627;
    coding.kb = 0.0593;
  }
  for (guint c = 0; c < 3; c++) {
    bool is_chroma = c > 0 && GST_VIDEO_INFO_IS_YUV (info);

    if (is_chroma)
      coding.zero[c] = 128 * unit;
    else if (limited)
      coding.zero[c] = 16 * unit;
    if (limited)
      coding.scale[c] = (is_chroma ? 224 : 219) * unit;
  }
  return coding;
}

TestPicture *
test_picture_decode (const TestFrame *frame)
{
  const GstVideoInfo *info = &frame->info;
  Coding k = find_coding (info);
  TestPicture *picture = g_new (TestPicture, 1);

  picture->width = info->width;
  picture->height = info->height;
  picture->pixels = g_malloc_n (info->width * info->height, sizeof (double[4]));
  for (gint y = 0; y < info->height; y++) {
    for (gint x = 0; x < info->width; x++) {
      double v[4] = { 0, 0, 0, 1 }, *rgba = test_picture_at (picture, x, y);

      for (guint c = 0; c < MIN (info->finfo->n_components, 4); c++)
        v[c] = (test_frame_get (frame, c, x, y) - k.zero[c]) / k.scale[c];
      memcpy (rgba, v, sizeof v);
      if (!GST_VIDEO_INFO_IS_RGB (info)) {
        rgba[0] = v[0] + 2 * (1 - k.kr) * v[2];
        rgba[2] = v[0] + 2 * (1 - k.kb) * v[1];
        rgba[1] = (v[0] - k.kr * rgba[0] - k.kb * rgba[2]) / (1 - k.kr - k.kb);
      }
    }
  }
  return picture;
}

static double
find_component (
    const GstVideoInfo *info, const Coding *k, const double rgba[4], guint c)
{
  double luma =
      k->kr * rgba[0] + (1 - k->kr - k->kb) * rgba[1] + k->kb * rgba[2];

  if (c == 3 || GST_VIDEO_INFO_IS_RGB (info))
    return rgba[c];
  if (c == 0)
    return luma;
  return c == 1 ? (rgba[2] - luma) / (2 * (1 - k->kb))
                : (rgba[0] - luma) / (2 * (1 - k->kr));
}

TestFrame *
test_picture_encode (const TestPicture *picture, GstCaps *caps)
{
  TestFrame *frame = test_frame_new_from_caps (caps);
  const GstVideoFormatInfo *format = frame->info.finfo;
  Coding k = find_coding (&frame->info);

  for (guint c = 0; c < MIN (format->n_components, 4); c++) {
    gint wide = 1 << format->w_sub[c], high = 1 << format->h_sub[c];

    for (gint y = 0; y < picture->height; y += high) {
      for (gint x = 0; x < picture->width; x += wide) {
        double sum = 0, count = 0, code;

        for (gint v = y; v < MIN (y + high, picture->height); v++) {
          for (gint u = x; u < MIN (x + wide, picture->width); u++) {
            sum += find_component (
                &frame->info, &k, test_picture_at (picture, u, v), c);
            count++;
          }
        }
        code = round (k.zero[c] + k.scale[c] * sum / count);
        test_frame_set (frame, c, x, y,
            (guint) CLAMP (code, 0, (1 << format->depth[c]) - 1));
      }
    }
  }
  return frame;
}

void
test_picture_free (TestPicture *picture)
{
  g_free (picture->pixels);
  g_free (picture);
}

void
test_assert_accurate (
    const TestFrame *frame, const TestPicture *wanted, const char *what)
{
  g_autoptr (TestFrame) exact = test_picture_encode (wanted, frame->caps);
  guint depth = frame->info.finfo->depth[0];
  gint unit = depth > 10 ? 1 << (depth - 10) : 1;
  gint tolerance = depth == 8 ? 1 : 2 * unit;

  for (guint c = 0; c < frame->info.finfo->n_components; c++) {
    double bias = 0;
    gint worst = 0;

    for (gint y = 0; y < wanted->height; y++) {
      for (gint x = 0; x < wanted->width; x++) {
        gint error = (gint) test_frame_get (frame, c, x, y) -
            (gint) test_frame_get (exact, c, x, y);

        worst = MAX (worst, abs (error));
        bias += (double) error / (wanted->width * wanted->height);
      }
    }
    /* A few pixels have no meaningful mean. */
    if (worst > tolerance ||
        (wanted->width * wanted->height > 1000 &&
            fabs (bias) >= MAX_BIAS * unit)) {
      g_autofree char *caps = gst_caps_to_string (frame->caps);

      g_test_message (
          "%s on %s: component %u is off by up to %d, with bias %.3f", what,
          caps, c, worst, bias);
      g_test_fail ();
    }
  }
}
