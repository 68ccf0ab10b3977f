/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/memory.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

constexpr gsize HUGE_PAGE = (gsize) 2 << 20;

gpointer
pfx_alloc_pixels (gsize size, bool is_dense)
{
#ifdef MADV_HUGEPAGE
  /* A pass over small pages waits for each one's address to be translated. */
  if (is_dense && size >= HUGE_PAGE) {
    gpointer pixels = g_aligned_alloc (size, 1, HUGE_PAGE);

    madvise (pixels, size, MADV_HUGEPAGE);
    return pixels;
  }
#endif
  return g_aligned_alloc (size, 1, PFX_ALIGNMENT);
}
