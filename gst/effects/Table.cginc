// SPDX-License-Identifier: LGPL-2.1-or-later

// Curves over 0 to 1, baked into a target that is ENTRIES x 1. They run from the
// middle of its first texel to that of its last.

#ifndef POSTFX_TABLE_INCLUDED
#define POSTFX_TABLE_INCLUDED

#define ENTRIES 2048

float EntryAt (float u) { return (u * ENTRIES - 0.5) / (ENTRIES - 1); }

float4 Read (sampler2D table, float x)
{
  return tex2D (table, float2 ((x * (ENTRIES - 1) + 0.5) / ENTRIES, 0.5));
}

#endif
