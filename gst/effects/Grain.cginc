// SPDX-License-Identifier: LGPL-2.1-or-later

// Grain is the sum of two still tiles of noise, each moved at random on every
// frame. Their sides share no factor, so the sum does not repeat in a frame.
// An effect defines GrainSize (), and draws the targets _GrainA and _GrainB,
// GrainSides.x and .y texels square, with BakeGrainA and BakeGrainB.

#ifndef POSTFX_GRAIN_INCLUDED
#define POSTFX_GRAIN_INCLUDED

#include "Noise.cginc"

Texture2D _GrainA, _GrainB;
SamplerState sampler_point_repeat;

static const float2 GrainSides =
    floor (max (_ScreenParams.y, 360) / 12) * float2 (3, 4) + 1;

// A grain's width and height, in frame heights.
float2 GrainSize ();

// Four independent values, each with a mean of 0 and a variance of 1.
float4 GrainCorner (uint key, int2 corner, float2 cells)
{
  uint hash = Hash (key, corner.x < cells.x ? corner.x : 0, corner.y < cells.y ? corner.y : 0);
  return ((int4) (hash >> uint4 (0, 8, 16, 24) & 255) - 127.5) / 73.9;
}

float4 BakeGrain (float2 uv, float side, uint key)
{
  float2 pixels = GrainSize () * _ScreenParams.xy / float2 (_FrameAspect, 1);
  float2 cells = clamp (round (side / pixels), 1, side);
  float2 at = uv * cells - 0.5 * cells / side + 1e-3;
  float2 t = smoothstep (0, 1, frac (at));
  int2 corner = at;
  float4 sum = lerp (
      lerp (GrainCorner (key, corner, cells), GrainCorner (key, corner + int2 (1, 0), cells), t.x),
      lerp (GrainCorner (key, corner + int2 (0, 1), cells), GrainCorner (key, corner + 1, cells), t.x), t.y);

  // Mixing lowers the variance between corners, which would show as a grid.
  // Grains that are smaller than a pixel average out.
  float2 variance = (t * t + (1 - t) * (1 - t)) / saturate (pixels / 0.74);
  return clamp (sum * rsqrt (variance.x * variance.y), -3, 3);
}

float4 BakeGrainA (v2f_img i) : SV_Target { return BakeGrain (i.uv, GrainSides.x, SeedKey (100)); }
float4 BakeGrainB (v2f_img i) : SV_Target { return BakeGrain (i.uv, GrainSides.y, SeedKey (101)); }

float4 MovedTile (Texture2D tile, float side, float2 uv, uint key)
{
  float2 shift = floor (side * float2 (Unit (key), Unit (Hash (key))));
  return tile.Sample (sampler_point_repeat, (uv * _ScreenParams.xy + shift) / side);
}

// Four independent grains, with a mean of 0 and a variance of up to 1.
float4 Grain (float2 uv)
{
  return (MovedTile (_GrainA, GrainSides.x, uv, TickKey (102, 1000)) +
      MovedTile (_GrainB, GrainSides.y, uv, TickKey (103, 1000))) * sqrt (0.5);
}

#endif
