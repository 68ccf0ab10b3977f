// SPDX-License-Identifier: LGPL-2.1-or-later

// Blend modes, after the W3C's "Compositing and Blending". b is the backdrop
// and s the source, both gamma-encoded.

#ifndef POSTFX_BLEND_INCLUDED
#define POSTFX_BLEND_INCLUDED

float3 HardLight (float3 b, float3 s)
{
  return s <= 0.5 ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s);
}

float3 SoftLight (float3 b, float3 s)
{
  float3 lifted = b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt (max (b, 0));
  return b + (2 * s - 1) * (s <= 0.5 ? b * (1 - b) : lifted - b);
}

// The margin keeps a black backdrop black although it was decoded in floats.
float3 ColorDodge (float3 b, float3 s)
{
  return b < 1e-5 ? 0 : b / max (1 - s, 1e-6);
}

// `mode` counts as the postfx element's blend-mode does.
float3 Blend (int mode, float3 b, float3 s)
{
  float3 result;

  switch (mode) {
    case 0: return s;
    case 1: result = b + s; break;
    case 2: result = b - s; break;
    case 3: result = b * s; break;
    case 4: result = b * (1 - s) + s; break;
    case 5: result = HardLight (s, b); break;
    case 6: result = SoftLight (b, s); break;
    case 7: result = HardLight (b, s); break;
    case 8: result = min (b, s); break;
    case 9: result = max (b, s); break;
    case 10: result = ColorDodge (b, s); break;
    case 11: result = 1 - ColorDodge (1 - b, 1 - s); break;
    case 12: result = abs (b - s); break;
    default: result = b * (1 - 2 * s) + s; break;
  }
  return saturate (result);
}

#endif
