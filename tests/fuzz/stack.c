/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "fuzz.h"
#include "host/stack-text.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxStackText) stack =
      pfx_stack_text_parse ((const char *) data, size, "fuzz.stack", &error);

  g_assert ((stack == nullptr) == (error != nullptr));
  g_assert (!error || g_utf8_validate (error->message, -1, nullptr));
  return 0;
}
