// SPDX-License-Identifier: LGPL-2.1-or-later

// Stands in for StdLib.hlsl of Unity's Post Processing Stack.

#pragma once

#include "UnityLibrary.hlsl"

#define SAMPLER2D SAMPLER
#define SAMPLER3D SAMPLER
#define TEXTURE2D_SAMPLER2D(name, state) Texture2D name; SamplerState state
#define TEXTURE3D_SAMPLER3D(name, state) Texture3D name; SamplerState state
#define TEXTURE2D_ARGS(name, state) Texture2D name, SamplerState state
#define TEXTURE3D_ARGS(name, state) Texture3D name, SamplerState state
#define TEXTURE2D_PARAM(name, state) name, state
#define TEXTURE3D_PARAM(name, state) name, state

static const float _RenderViewportScaleFactor = 1;

struct AttributesDefault {
  float3 vertex : POSITION;
};

struct VaryingsDefault {
  float4 vertex : SV_POSITION;
  float2 texcoord : TEXCOORD0, texcoordStereo : TEXCOORD1;
};

float2 TransformTriangleVertexToUV (float2 vertex) { return vertex / 2 + 0.5; }

VaryingsDefault VertDefault (AttributesDefault v)
{
  float2 uv = TransformTriangleVertexToUV (v.vertex.xy);
  VaryingsDefault o = { v.vertex.xy, 0, 1, uv, uv };
  return o;
}

// The filters of Sampling.hlsl.

float4 DownsampleBox4Tap (Texture2D t, SamplerState s, float2 uv, float2 reach)
{
  float2 other = reach * float2 (1, -1);
  return (t.Sample (s, uv - reach) + t.Sample (s, uv + reach) +
      t.Sample (s, uv - other) + t.Sample (s, uv + other)) / 4;
}

float4 UpsampleBox (Texture2D t, SamplerState s, float2 uv, float2 texel, float2 scale)
{
  return DownsampleBox4Tap (t, s, uv, texel * scale / 2);
}

float4 UpsampleTent (Texture2D t, SamplerState s, float2 uv, float2 texel, float2 scale)
{
  float4 sum = 0;
  for (int y = -1; y <= 1; y++)
    for (int x = -1; x <= 1; x++)
      sum += (2 - abs (x)) * (2 - abs (y)) * t.Sample (s, uv + float2 (x, y) * texel * scale);
  return sum / 16;
}

float4 DownsampleBox13Tap (Texture2D t, SamplerState s, float2 uv, float2 texel)
{
  return (UpsampleBox (t, s, uv, texel, 1) + UpsampleTent (t, s, uv, texel, 1)) / 2;
}
