/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/filter.h"
#include "elements/texture.h"

#define PACKAGE "postfx"

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (
             plugin, "postfxtexture", GST_RANK_NONE, GST_TYPE_POSTFX_TEXTURE) &&
      pfx_family_register (&pfx_cpu_family, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, postfx,
    "A game camera's effect stack, for video", plugin_init, POSTFX_VERSION,
    "LGPL", PACKAGE, "Unknown package origin")
