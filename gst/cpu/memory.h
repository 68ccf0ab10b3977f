/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Memory for pixels. */

#pragma once

#include <glib.h>

constexpr gint PFX_ALIGNMENT = 64;
#define PFX_ALIGN(bytes) \
  (((gsize) (bytes) + PFX_ALIGNMENT - 1) & ~(gsize) (PFX_ALIGNMENT - 1))

/* Free it with g_aligned_free (). `is_dense` says that all of it will be used.
 */
gpointer pfx_alloc_pixels (gsize size, bool is_dense);
