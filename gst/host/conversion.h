/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The caps of an effect whose output is SDR. */

#pragma once

#include <gst/video/video.h>

typedef enum {
  PFX_CONVERSION_NONE, /* the output has the input's caps */
  PFX_CONVERSION_FORMAT, /* the format may change; the colours keep their tags
                          */
  PFX_CONVERSION_TO_SDR /* as well, PQ and HLG become BT.709 */
} PfxConversion;

/* As GstBaseTransform's functions of these names. `supported` is the other
 * pad's template. */
GstCaps *pfx_conversion_transform_caps (PfxConversion conversion,
    GstPadDirection direction, GstCaps *caps, GstCaps *supported);
GstCaps *pfx_conversion_fixate_caps (PfxConversion conversion, GstCaps *input,
    GstCaps *allowed, GstCaps *supported);
