/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/filter.h"

#define PACKAGE "postfx"

static gboolean
plugin_init (GstPlugin *plugin)
{
  return pfx_family_register (&pfx_gl_family, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, glpostfx,
    "A game camera's effect stack, for video in OpenGL textures", plugin_init,
    POSTFX_VERSION, "LGPL", PACKAGE, "Unknown package origin")
