/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "assets/readers.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (FILE) file = fmemopen ((void *) data, size, "rb");
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxLut) lut = pfx_cube_read (file, &error);

  g_assert ((lut == nullptr) == (error != nullptr));
  g_assert (!error || g_utf8_validate (error->message, -1, nullptr));
  return 0;
}
