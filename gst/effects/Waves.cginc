// SPDX-License-Identifier: LGPL-2.1-or-later

// The shape of a water surface. A point on it is (x, z), and y is up.

#ifndef POSTFX_WAVES_INCLUDED
#define POSTFX_WAVES_INCLUDED

#include "Noise.cginc"

// Four Gerstner waves, one to a component, as in Unity's Water4. A direction
// (x, z) is not normalised, and its wave travels against it.
struct Gerstner {
  float4 steepness, amplitude, frequency, x, z;
  float4 phase; // speed times time
};

float4 GerstnerPhase (Gerstner waves, float2 p)
{
  return waves.frequency * (waves.x * p.x + waves.z * p.y) + waves.phase;
}

// How far the waves move the vertex at p.
float3 GerstnerOffset (Gerstner waves, float2 p)
{
  float4 phase = GerstnerPhase (waves, p);
  float4 sway = waves.steepness * waves.amplitude * cos (phase);

  return float3 (dot (sway, waves.x), dot (waves.amplitude, sin (phase)),
      dot (sway, waves.z));
}

// A tilt is the x and z of a normal whose y is 1, so tilts add up.
float2 GerstnerTilt (Gerstner waves, float2 p)
{
  float4 slope =
      waves.frequency * waves.amplitude * cos (GerstnerPhase (waves, p));

  return -0.5 * float2 (dot (slope, waves.x), dot (slope, waves.z));
}

float3 TiltToNormal (float2 tilt) { return normalize (float3 (tilt.x, 1, tilt.y)); }

// What is left of a wave whose phase moves by `step` from one sample to the
// next: half at 1.4 radians, and a thousandth or two where it would alias.
float4 Resolved (float4 step) { return 1 / (1 + pow (min (step / 1.4, 100), 8)); }

// Small waves from `longest` down to half of that, at unrelated lengths and
// angles, so that they never repeat. Short ones are slower, as on deep water.
// `spacing` is the distance between samples.
float2 Ripples (float2 p, float seconds, float spacing, float longest, uint layer)
{
  const int count = 4;
  float2 tilt = 0;

  for (int i = 0; i < count; i++) {
    float number = UNITY_TWO_PI / longest * exp2 ((float) i / count);
    float angle = 2.4 * (frac (0.618034 * (count * layer + i) + 0.2) - 0.5);
    float2 heading = float2 (sin (angle), cos (angle));
    float start = UNITY_TWO_PI * Unit (Hash (SeedKey (layer), i));

    tilt += heading * Resolved (number * spacing).x *
        cos (number * dot (heading, p) + sqrt (number) * seconds + start);
  }
  return tilt / sqrt (count);
}

// A tiling normal map, in the mip level that suits `spacing`, both in tiles.
// It reads x and y alone, so BC5 and DXT5nm serve as well as RGB.
float2 MapTilt (sampler2D map, float4 texel_size, float2 at, float spacing)
{
  float level = log2 (min (spacing, 0.25) * max (texel_size.z, texel_size.w));

  return UnpackNormal (tex2Dlod (map, float4 (at, 0, level))).xy *
      Resolved (spacing * 10).x;
}

#endif
