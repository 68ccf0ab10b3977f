// SPDX-License-Identifier: LGPL-2.1-or-later

// Stands in for DeclareDepthTexture.hlsl and DeclareNormalsTexture.hlsl of
// Unity's render pipelines.

#pragma once

#include "UnityPipeline.hlsl"

Texture2D _CameraDepthTexture;
SamplerState sampler_CameraDepthTexture;

float SampleSceneDepth (float2 uv) { return tex2D (_CameraDepthTexture, uv).r; }
float LoadSceneDepth (uint2 pixel) { return SampleSceneDepth ((pixel + 0.5) / _ScreenParams.xy); }
float3 SampleSceneNormals (float2 uv) { return float3 (0, 0, -1); }
