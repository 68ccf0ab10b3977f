/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* PNG files, with all their 16 bits. Errors give the cause alone. */

#pragma once

#include "assets/file.h"

PfxImage *pfx_png_read (FILE *file, GError **error);
/* Takes a layout from pfx_layout_packed (), whose alpha may have been turned
 * into padding. `profile` is an ICC profile, or NULL. */
[[nodiscard]] bool pfx_png_save (
    const PfxImage *image, GBytes *profile, const char *path, GError **error);
