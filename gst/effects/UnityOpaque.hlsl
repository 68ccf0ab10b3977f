// SPDX-License-Identifier: LGPL-2.1-or-later

// Stands in for DeclareOpaqueTexture.hlsl of Unity's render pipelines.

#pragma once

#include "UnityPipeline.hlsl"

Texture2D _CameraOpaqueTexture;
SamplerState sampler_CameraOpaqueTexture;

float3 SampleSceneColor (float2 uv) { return tex2D (_CameraOpaqueTexture, uv).rgb; }
float3 LoadSceneColor (uint2 pixel) { return _CameraOpaqueTexture[pixel].rgb; }
