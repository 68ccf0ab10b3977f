// SPDX-License-Identifier: LGPL-2.1-or-later

// What the shader libraries of the Post Processing Stack and of the scriptable
// render pipelines have in common, from their documented meaning.

#pragma once

static const float PI = UNITY_PI, TWO_PI = UNITY_TWO_PI,
    FOUR_PI = UNITY_FOUR_PI, HALF_PI = UNITY_HALF_PI, INV_PI = UNITY_INV_PI,
    INV_TWO_PI = UNITY_INV_TWO_PI, INV_FOUR_PI = UNITY_INV_FOUR_PI,
    INV_HALF_PI = UNITY_INV_HALF_PI;
static const float EPSILON = 1e-4, HALF_MAX = 65504, HALF_MIN = 6.103515625e-5,
    FLT_EPSILON = 1.192092896e-7, FLT_EPS = FLT_EPSILON / 2,
    FLT_MIN = 1.175494351e-38, FLT_MAX = 3.402823466e38;
static const float4 _ScreenSize = float4 (_ScreenParams.xy, 1 / _ScreenParams.xy);

#define TEXTURE2D(name) Texture2D name
#define TEXTURE3D(name) Texture3D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample (state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel (state, uv, level)
#define SAMPLE_TEXTURE3D(name, state, at) name.Sample (state, at)
#define LOAD_TEXTURE2D(name, texel) name[texel]
#define LOAD_TEXTURE2D_LOD(name, texel, level) name[texel]
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) SAMPLE_TEXTURE2D (name, state, uv).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, state, uv, level) SAMPLE_DEPTH_TEXTURE (name, state, uv)

__componentwise float Min3 (float a, float b, float c) { return min (min (a, b), c); }
__componentwise float Max3 (float a, float b, float c) { return max (max (a, b), c); }
__componentwise float PositivePow (float x, float y) { return pow (max (abs (x), FLT_EPSILON), y); }
__componentwise float SafeHDR (float c) { return min (c, HALF_MAX); }
__componentwise float Sq (float x) { return x * x; }

float3 SafeNormalize (float3 v) { return v * rsqrt (max (dot (v, v), FLT_MIN)); }
float Luminance (float3 c) { return LinearRgbToLuminance (c); }

#define SRGB(T) \
  T SRGBToLinear (T c) { return GammaToLinearSpaceExact (c); } \
  T LinearToSRGB (T c) { return LinearToGammaSpaceExact (c); }
SRGB (float)
SRGB (float3)
#undef SRGB
float4 SRGBToLinear (float4 c) { return float4 (SRGBToLinear (c.rgb), c.a); }
float4 LinearToSRGB (float4 c) { return float4 (LinearToSRGB (c.rgb), c.a); }

float3 RgbToHsv (float3 c)
{
  float value = Max3 (c.r, c.g, c.b), chroma = value - Min3 (c.r, c.g, c.b);
  float3 turns = (c.gbr - c.brg) / max (chroma, 1e-10) + float3 (0, 2, 4);
  float hue = value == c.r ? turns.r : value == c.g ? turns.g : turns.b;
  return float3 (frac (hue / 6), chroma / max (value, 1e-10), value);
}

float3 HsvToRgb (float3 hsv)
{
  float3 pure = abs (frac (hsv.x + float3 (3, 2, 1) / 3) * 6 - 3) - 1;
  return hsv.z * lerp (1, saturate (pure), hsv.y);
}
