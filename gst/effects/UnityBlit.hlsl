// SPDX-License-Identifier: LGPL-2.1-or-later

// Stands in for Blit.hlsl, and the older Fullscreen.hlsl, of Unity's render
// pipelines.

#pragma once

#include "UnityPipeline.hlsl"

Texture2D _BlitTexture;
SamplerState sampler_BlitTexture;
float4 _BlitTexture_TexelSize;
static const float4 _BlitScaleBias = float4 (1, 1, 0, 0);
static const float2 _BlitTextureSize = _BlitTexture_TexelSize.zw;
static const float _BlitMipLevel = 0;

struct Attributes {
  float4 positionOS : POSITION;
  float2 uv : TEXCOORD0;
  uint vertexID : SV_VertexID;
};

struct Varyings {
  float4 positionCS : SV_POSITION;
  float2 texcoord : TEXCOORD0, uv : TEXCOORD1;
};

Varyings Vert (Attributes v)
{
  Varyings o = { UnityObjectToClipPos (v.positionOS), v.uv, v.uv };
  return o;
}

Varyings FullscreenVert (Attributes v) { return Vert (v); }

float4 FragBlit (Varyings i, SamplerState state)
{
  return _BlitTexture.Sample (state, i.texcoord);
}

float4 FragNearest (Varyings i) : SV_Target { return FragBlit (i, sampler_PointClamp); }
float4 FragBilinear (Varyings i) : SV_Target { return FragBlit (i, sampler_LinearClamp); }
