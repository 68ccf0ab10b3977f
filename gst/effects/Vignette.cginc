// SPDX-License-Identifier: LGPL-2.1-or-later

#ifndef POSTFX_VIGNETTE_INCLUDED
#define POSTFX_VIGNETTE_INCLUDED

// 0 within `size` of the centre, rising to 1 over `softness`, both in frame
// heights. Roundness 1 is a circle, 0 has the frame's proportions, and -1 is
// close to its rectangle.
float Vignette (float2 offset, float size, float softness, float roundness)
{
  float2 p = abs (offset) * float2 (lerp (1, _FrameAspect, saturate (roundness)), 1);
  float radius = length (p);

  if (roundness < 0) {
    float power = exp2 (1 - 2 * roundness);
    radius = pow (dot (pow (p, power), 1), 1 / power);
  }
  // Even a hard edge is spread over a pixel.
  return smoothstep (size, size + max (softness, 1.5 / _ScreenParams.y), radius);
}

#endif
