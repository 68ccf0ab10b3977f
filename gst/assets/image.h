/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixels in memory. One description serves frames, textures and targets. */

#pragma once

#include <glib.h>

#define PFX_MAX_SIDE 16384
constexpr gint PFX_MAX_PLANES = 4;
constexpr gint PFX_ALPHA = 3;

typedef enum {
  PFX_MODEL_RGB,
  PFX_MODEL_YUV,
  PFX_MODEL_GRAY
} PfxModel;

/* Shaders see these numbers as _FrameTransfer. PQ and HLG imply BT.2020. */
typedef enum {
  PFX_TRANSFER_SDR,
  PFX_TRANSFER_PQ,
  PFX_TRANSFER_HLG
} PfxTransfer;

/* Where the samples of one channel lie. Words are in the machine's order. */
typedef struct {
  guint8 size; /* bytes: 1 or 2 for codes, 4 for a float; 0 if absent */
  guint8 depth; /* bits of a code */
  guint8 shift; /* unused low bits */
  guint8 plane;
  guint8 offset; /* bytes from the start of a row to its first sample */
  guint8 step; /* bytes from one sample to the next */
  guint8 x_shift, y_shift; /* log2 of the subsampling */
} PfxChannel;

typedef struct {
  gint width, height;
  PfxModel model;
  /* R, G, B or Y, U, V or only gray; then alpha, or the padding of RGBx. */
  PfxChannel channels[4];
  bool has_alpha; /* straight */
  bool limited_range;
  double kr, kb; /* luma weights; not used by RGB */
  PfxTransfer transfer;
} PfxLayout;

/* Row 0 is the top. A frame is a plain struct; a texture is counted and never
 * changes. */
typedef struct {
  PfxLayout layout;
  guint8 *data[PFX_MAX_PLANES];
  gssize stride[PFX_MAX_PLANES];
  gint margin; /* samples beyond each end of a row that repeat its last */
  /* The size that shaders are told: a vector drawing has more pixels. */
  gint nominal_width, nominal_height;
  bool is_video; /* a frame of a stream, so not worth caching from */
  guint64 serial; /* no two counted images have the same */
  gpointer owner; /* of the pixels */
  GDestroyNotify release;
} PfxImage;

/* The caller fills in data and stride. */
PfxImage *pfx_image_wrap (
    const PfxLayout *layout, gpointer owner, GDestroyNotify release);
PfxImage *pfx_image_ref (PfxImage *image);
void pfx_image_unref (PfxImage *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxImage, pfx_image_unref)

bool pfx_layout_equal (const PfxLayout *a, const PfxLayout *b);

static inline gint
pfx_channel_width (const PfxLayout *layout, guint channel)
{
  return ((layout->width - 1) >> layout->channels[channel].x_shift) + 1;
}

static inline gint
pfx_channel_height (const PfxLayout *layout, guint channel)
{
  return ((layout->height - 1) >> layout->channels[channel].y_shift) + 1;
}
