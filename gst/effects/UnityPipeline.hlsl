// SPDX-License-Identifier: LGPL-2.1-or-later

// Stands in for Core.hlsl and its neighbours in Unity's render pipelines.

#pragma once

#include "UnityLibrary.hlsl"

#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_FLOAT TEXTURE2D
#define TEXTURE2D_HALF TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARGS(name, state) name, state
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define ZERO_INITIALIZE UNITY_INITIALIZE_OUTPUT
#define UNITY_RAW_FAR_CLIP_VALUE 1.0
#define UNITY_MATRIX_I_P unity_CameraInvProjection
#define UNITY_MATRIX_I_VP unity_CameraInvProjection

SamplerState sampler_LinearClamp, sampler_LinearRepeat, sampler_PointClamp,
    sampler_PointRepeat, s_linear_clamp_sampler, s_linear_repeat_sampler,
    s_point_clamp_sampler;

static const float4 _ScaledScreenParams = _ScreenParams, _RTHandleScale = 1;
static const float4 _MainLightPosition = _WorldSpaceLightPos0, _MainLightColor = 1;
static const float4 _TimeParameters = float4 (_Time.y, _SinTime.w, _CosTime.w, 0);

struct VertexPositionInputs {
  float3 positionWS, positionVS;
  float4 positionCS, positionNDC;
};

float3 TransformObjectToWorld (float3 p) { return p; }
float3 TransformWorldToObject (float3 p) { return p; }
float3 TransformWorldToView (float3 p) { return p; }
float3 TransformObjectToWorldNormal (float3 v) { return normalize (v); }
float4 TransformObjectToHClip (float3 p) { return UnityObjectToClipPos (p); }
float4 TransformWorldToHClip (float3 p) { return UnityObjectToClipPos (p); }
float3 GetCameraPositionWS () { return _WorldSpaceCameraPos; }
float2 GetNormalizedScreenSpaceUV (float2 pixel) { return pixel / _ScreenParams.xy; }

VertexPositionInputs GetVertexPositionInputs (float3 p)
{
  float4 clip = UnityObjectToClipPos (p);
  VertexPositionInputs o = { p, p, clip, ComputeScreenPos (clip) };
  return o;
}

float3 ComputeWorldSpacePosition (float2 uv, float depth, float4x4 unproject)
{
  float2 slope = mul (unproject, float4 (uv * 2 - 1, 0, 1)).xy;
  return float3 (slope, 1) * LinearEyeDepth (depth);
}

// Bob Jenkins's one-at-a-time hash, of one word.
uint JenkinsHash (uint x)
{
  x *= 1025;
  x = (x ^ x >> 6) * 9;
  return (x ^ x >> 11) * 32769;
}

uint JenkinsHash (uint2 v) { return JenkinsHash (v.x ^ JenkinsHash (v.y)); }
uint JenkinsHash (uint3 v) { return JenkinsHash (v.x ^ JenkinsHash (v.yz)); }
float __share (uint bits) { return (bits & 0x7fffff) / 8388608.0; }
float GenerateHashedRandomFloat (uint x) { return __share (JenkinsHash (x)); }
float GenerateHashedRandomFloat (uint2 v) { return __share (JenkinsHash (v)); }
float GenerateHashedRandomFloat (uint3 v) { return __share (JenkinsHash (v)); }
float Hash (uint x) { return GenerateHashedRandomFloat (x); }

// After Jorge Jimenez.
float InterleavedGradientNoise (float2 pixel, int frame)
{
  pixel += frame * 0.695 * float2 (47, 17);
  return frac (52.9829189 * frac (dot (pixel, float2 (0.06711056, 0.00583715))));
}

// The vertex function runs at the pixel, whatever the vertex's number.
float2 GetFullScreenTriangleTexCoord (uint vertex) { return __pixel_uv (); }
float2 GetQuadTexCoord (uint vertex) { return __pixel_uv (); }
float4 GetQuadVertexPosition (uint vertex) { return float4 (__pixel_uv (), 0, 1); }

float4 GetFullScreenTriangleVertexPosition (uint vertex, float z = 0)
{
  return float4 (__pixel_uv () * 2 - 1, z, 1);
}
