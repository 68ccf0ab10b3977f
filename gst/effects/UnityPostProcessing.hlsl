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
