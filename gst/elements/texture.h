/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxtexture: pairs each frame with a second stream's frame for its time. */

#pragma once

#include <gst/base/gstaggregator.h>

#define GST_TYPE_POSTFX_TEXTURE (gst_postfx_texture_get_type ())
G_DECLARE_FINAL_TYPE (
    GstPostfxTexture, gst_postfx_texture, GST, POSTFX_TEXTURE, GstAggregator)
