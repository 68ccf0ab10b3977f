/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A second stream's frame, riding on the main frame to the effects that use it.
 */

#pragma once

#include "assets/image.h"

#include <gst/gst.h>

/* `slot` is the name of a texture property. It replaces an earlier texture. */
void pfx_buffer_set_texture (
    GstBuffer *buffer, const char *slot, PfxImage *texture);
/* Borrowed from the buffer; NULL if there is none. */
PfxImage *pfx_buffer_get_texture (GstBuffer *buffer, const char *slot);
