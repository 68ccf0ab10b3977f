/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Image files as textures. */

#pragma once

#include "assets/image.h"

/* Gives packed samples of 8 or 16 bits, upright, with has_alpha only if some
 * pixel is not opaque. An error names the file and the cause. */
PfxImage *pfx_texture_load (const char *path, GError **error);
