/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GStreamer's video formats as layouts. */

#pragma once

#include "assets/image.h"

#include <gst/video/video.h>

/* Best first, as GStreamer lists them. */
#define PFX_FORMATS \
  "AYUV64, RGBA64_LE, ARGB64, Y444_10LE, I422_10LE, I420_10LE, P010_10LE, " \
  "AYUV, RGBA, BGRA, ARGB, ABGR, A420, Y444, RGBx, BGRx, xRGB, xBGR, RGB, " \
  "BGR, Y42B, YUY2, UYVY, YVYU, I420, YV12, NV12, NV21, GRAY8"

#define PFX_CAPS_SIZE \
  "width = (int) [ 1, " G_STRINGIFY ( \
      PFX_MAX_SIDE) " ], " \
                    "height = (int) [ 1, " G_STRINGIFY ( \
                        PFX_MAX_SIDE) " ], " \
                                      "framerate = " GST_VIDEO_FPS_RANGE

#define PFX_CAPS(formats) \
  "video/x-raw, format = (string) { " formats " }, " PFX_CAPS_SIZE "; " \
  "video/x-raw(" GST_CAPS_FEATURE_FORMAT_INTERLACED "), " \
  "format = (string) { " formats " }, " PFX_CAPS_SIZE \
  ", interlace-mode = (string) alternate"

/* What fixed caps say about their frames. */
typedef struct {
  GstVideoInfo info;
  PfxLayout layout; /* of one buffer, which may be a single field */
  double pixel_aspect;
  double peak_nits; /* 0 unless the metadata is plausible */
} PfxFormat;

bool pfx_format_from_caps (PfxFormat *format, const GstCaps *caps);
bool pfx_format_is_interlaced (const PfxFormat *format, GstBuffer *buffer);
PfxTransfer pfx_transfer_from_video (GstVideoTransferFunction transfer);

/* Maps `buffer`, without a reference, and points `image` at the picture. */
bool pfx_format_map (const PfxFormat *format, GstBuffer *buffer,
    GstMapFlags flags, GstVideoFrame *frame, PfxImage *image);
/* The crop meta, if it is needed to find the picture in a larger buffer. */
GstVideoCropMeta *pfx_format_find_crop (
    const PfxFormat *format, GstBuffer *buffer);
