/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A float and its bits. */

#pragma once

#include <glib.h>
#include <string.h>

#define PFX_INLINE [[gnu::always_inline]] static inline

PFX_INLINE guint32
pfx_float_bits (float value)
{
  guint32 bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

PFX_INLINE float
pfx_bits_float (guint32 bits)
{
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}
