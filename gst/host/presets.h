/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstPreset, for effect elements and stacks. */

#pragma once

#include <gst/gst.h>

void pfx_preset_interface_init (gpointer iface, gpointer data);
