// SPDX-License-Identifier: LGPL-2.1-or-later

// Unity's built-in shader variables and helpers, as they are for a frame that
// Blit draws under OpenGL's conventions in a gamma-space project. Every program
// sees this file, and its own declarations hide these.

#pragma once
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED

#include "UnityIntrinsics.cginc"

#define UNITY_VERSION 202230
#define SHADER_TARGET 35
#define SHADER_API_GLCORE 1
#define SHADER_API_DESKTOP 1
#define UNITY_COLORSPACE_GAMMA 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)

#define UNITY_PI 3.14159265358979324
#define UNITY_TWO_PI (2 * UNITY_PI)
#define UNITY_FOUR_PI (4 * UNITY_PI)
#define UNITY_HALF_PI (UNITY_PI / 2)
#define UNITY_INV_PI (1 / UNITY_PI)
#define UNITY_INV_TWO_PI (1 / UNITY_TWO_PI)
#define UNITY_INV_FOUR_PI (1 / UNITY_FOUR_PI)
#define UNITY_INV_HALF_PI (1 / UNITY_HALF_PI)

// What the element knows, in the order of PfxFact.

float __fact (int which) : FACT;
float2 __pixel_uv () : PIXEL_UV;

static const float4 _Time = __fact (0) * float4 (0.05, 1, 2, 3);
static const float4 _SinTime = sin (__fact (0) * float4 (0.125, 0.25, 0.5, 1));
static const float4 _CosTime = cos (__fact (0) * float4 (0.125, 0.25, 0.5, 1));
static const float4 unity_DeltaTime = float2 (__fact (1), 1 / __fact (1)).xyxy;
static const float _HasHistory = __fact (2);
static const float _Seed = __fact (3);
static const float4 _ScreenParams =
    float4 (__fact (4), __fact (5), 1 + 1 / __fact (4), 1 + 1 / __fact (5));
static const float _FrameAspect = __fact (6);
static const float _FrameTransfer = __fact (7);
static const float _FramePeak = __fact (8);
static const float _FrameCodeStep = __fact (9);
static const float _FrameHasAlpha = __fact (10);

// The camera: Unity's default one, at the origin, with a 60 degree view.

static const float4 _ProjectionParams = float4 (1, 0.3, 1000, 0.001);
static const float4 _ZBufferParams =
    float2 (1 - 1000 / 0.3, 1000 / 0.3).xyxy / float4 (1, 1, 1000, 1000);
static const float4 unity_OrthoParams = float4 (_FrameAspect, 1, 0, 0);
static const float3 _WorldSpaceCameraPos = 0;
static const float4 _WorldSpaceLightPos0 = float4 (0, 0, -1, 0);
static const float4 _LightColor0 = 1;
static const float4 unity_AmbientSky = 0, unity_AmbientEquator = 0,
    unity_AmbientGround = 0, UNITY_LIGHTMODEL_AMBIENT = 0;
static const float4 unity_FogColor = 0.5, unity_FogParams = 0;
static const float4 unity_ColorSpaceGrey = 0.5, unity_ColorSpaceDouble = 2;
static const float4 unity_ColorSpaceLuminance = float4 (0.22, 0.707, 0.071, 0);
static const float4 unity_StereoScaleOffset[2] = { 1, 1, 0, 0, 1, 1, 0, 0 };
static const int unity_StereoEyeIndex = 0;

static const float4x4 __identity = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 };
static const float4x4 unity_ObjectToWorld = __identity,
    unity_WorldToObject = __identity, _Object2World = __identity,
    _World2Object = __identity, unity_CameraToWorld = __identity,
    unity_WorldToCamera = __identity, UNITY_MATRIX_M = __identity,
    UNITY_MATRIX_V = __identity, UNITY_MATRIX_I_V = __identity,
    UNITY_MATRIX_MV = __identity, UNITY_MATRIX_T_MV = __identity,
    UNITY_MATRIX_IT_MV = __identity, UNITY_MATRIX_TEXTURE0 = __identity,
    UNITY_MATRIX_TEXTURE1 = __identity, unity_MatrixV = __identity,
    unity_MatrixInvV = __identity;

// Blit's quad runs from 0 to 1.
static const float4x4 UNITY_MATRIX_MVP = { 2, 0, 0, -1, 0, 2, 0, -1, 0, 0, 0, 0, 0, 0, 0, 1 };
static const float4x4 UNITY_MATRIX_VP = UNITY_MATRIX_MVP,
    UNITY_MATRIX_P = UNITY_MATRIX_MVP, unity_MatrixVP = UNITY_MATRIX_MVP;

static const float4x4 unity_CameraProjection = {
  sqrt (3) / _FrameAspect, 0, 0, 0,
  0, sqrt (3), 0, 0,
  0, 0, -1000.3 / 999.7, -600 / 999.7,
  0, 0, -1, 0
};
static const float4x4 unity_CameraInvProjection = {
  _FrameAspect / sqrt (3), 0, 0, 0,
  0, 1 / sqrt (3), 0, 0,
  0, 0, 0, -1,
  0, 0, -999.7 / 600, 1000.3 / 600
};

// Vertices.

struct appdata_img {
  float4 vertex : POSITION;
  float2 texcoord : TEXCOORD0;
};

struct appdata_base {
  float4 vertex : POSITION;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
};

struct appdata_tan {
  float4 vertex : POSITION, tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0;
};

struct appdata_full {
  float4 vertex : POSITION, tangent : TANGENT;
  float3 normal : NORMAL;
  float4 texcoord : TEXCOORD0, texcoord1 : TEXCOORD1, texcoord2 : TEXCOORD2,
      texcoord3 : TEXCOORD3, color : COLOR;
};

struct v2f_img {
  float4 pos : SV_POSITION;
  float2 uv : TEXCOORD0;
};

float4 UnityObjectToClipPos (float3 p) { return mul (UNITY_MATRIX_MVP, float4 (p, 1)); }
float4 UnityWorldToClipPos (float3 p) { return UnityObjectToClipPos (p); }
float4 UnityViewToClipPos (float3 p) { return UnityObjectToClipPos (p); }
float3 UnityObjectToViewPos (float3 p) { return p; }
float3 UnityWorldToViewPos (float3 p) { return p; }
float3 UnityObjectToWorldDir (float3 v) { return normalize (v); }
float3 UnityWorldToObjectDir (float3 v) { return normalize (v); }
float3 UnityObjectToWorldNormal (float3 v) { return normalize (v); }
float3 UnityWorldSpaceViewDir (float3 p) { return float3 (0, 0, -1); }
float3 UnityWorldSpaceLightDir (float3 p) { return _WorldSpaceLightPos0.xyz; }
float3 WorldSpaceViewDir (float3 p) { return UnityWorldSpaceViewDir (p); }
float3 ObjSpaceViewDir (float3 p) { return UnityWorldSpaceViewDir (p); }
float3 WorldSpaceLightDir (float3 p) { return UnityWorldSpaceLightDir (p); }
float3 ObjSpaceLightDir (float3 p) { return UnityWorldSpaceLightDir (p); }
float UnityGet2DClipping (float2 p, float4 rectangle) { return 1; }
float4 UnityPixelSnap (float4 clip) { return clip; }
float2 MultiplyUV (float4x4 m, float2 uv) { return mul (m, float4 (uv, 0, 0)).xy; }

float4 ComputeScreenPos (float4 clip) { return float4 ((clip.xy + clip.w) / 2, clip.zw); }
float4 ComputeNonStereoScreenPos (float4 clip) { return ComputeScreenPos (clip); }
float4 ComputeGrabScreenPos (float4 clip) { return ComputeScreenPos (clip); }

v2f_img vert_img (appdata_img v)
{
  v2f_img o = { UnityObjectToClipPos (v.vertex), v.texcoord };
  return o;
}

#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)
#define TRANSFORM_UV(index) v.texcoord.xy
#define UNITY_PROJ_COORD(at) (at)
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type) 0;
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_VPOS_TYPE float4

// Surfaces.

struct SurfaceOutput {
  float3 Albedo, Normal, Emission;
  float Specular, Gloss, Alpha;
};

struct SurfaceOutputStandard {
  float3 Albedo, Normal, Emission;
  float Metallic, Smoothness, Occlusion, Alpha;
};

struct SurfaceOutputStandardSpecular {
  float3 Albedo, Specular, Normal, Emission;
  float Smoothness, Occlusion, Alpha;
};

#define INTERNAL_DATA
#define WorldNormalVector(input, normal) (normal)
#define WorldReflectionVector(input, normal) (normal)

// Colours.

float Luminance (float3 c) { return dot (c, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance (float3 c) { return dot (c, float3 (0.2126729, 0.7151522, 0.072175)); }
bool IsGammaSpace () { return true; }
float3 DecodeHDR (float4 c, float4 instructions) { return c.rgb * instructions.x; }

__componentwise float GammaToLinearSpaceExact (float c)
{
  return c <= 0.04045 ? c / 12.92 : pow ((max (c, 0) + 0.055) / 1.055, 2.4);
}

__componentwise float LinearToGammaSpaceExact (float c)
{
  return c <= 0.0031308 ? max (c, 0) * 12.92 : 1.055 * pow (max (c, 0), 1 / 2.4) - 0.055;
}

float3 GammaToLinearSpace (float3 c) { return GammaToLinearSpaceExact (c); }
float3 LinearToGammaSpace (float3 c) { return LinearToGammaSpaceExact (c); }

// Packed numbers.

float3 UnpackScaleNormal (float4 texel, float scale)
{
  float2 slope = (float2 (texel.r * texel.a, texel.g) * 2 - 1) * scale;
  return float3 (slope, sqrt (1 - saturate (dot (slope, slope))));
}

float3 UnpackNormalWithScale (float4 texel, float scale) { return UnpackScaleNormal (texel, scale); }
float3 UnpackNormal (float4 texel) { return UnpackScaleNormal (texel, 1); }

float3 BlendNormals (float3 a, float3 b) { return normalize (float3 (a.xy + b.xy, a.z * b.z)); }

static const float4 __bytes = float4 (1, 255, 255 * 255, 255 * 255 * 255);

float4 EncodeFloatRGBA (float x)
{
  float4 digits = frac (x * __bytes);
  return digits - digits.yzww / 255;
}

float2 EncodeFloatRG (float x)
{
  float2 digits = frac (x * __bytes.xy);
  return float2 (digits.x - digits.y / 255, digits.y);
}

float DecodeFloatRGBA (float4 digits) { return dot (digits, 1 / __bytes); }
float DecodeFloatRG (float2 digits) { return dot (digits, 1 / __bytes.xy); }

// A stereographic projection.
float2 EncodeViewNormalStereo (float3 normal)
{
  return normal.xy / (normal.z + 1) / 1.7777 / 2 + 0.5;
}

float3 DecodeViewNormalStereo (float4 texel)
{
  float2 plane = (texel.xy * 2 - 1) * 1.7777;
  float scale = 2 / (dot (plane, plane) + 1);
  return float3 (plane * scale, scale - 1);
}

float4 EncodeDepthNormal (float depth, float3 normal)
{
  return float4 (EncodeViewNormalStereo (normal), EncodeFloatRG (depth));
}

void DecodeDepthNormal (float4 texel, out float depth, out float3 normal)
{
  depth = DecodeFloatRG (texel.zw);
  normal = DecodeViewNormalStereo (texel);
}

// Depth is linear, unless the program decodes it with _ZBufferParams.

bool __decodes_depth () : DECODES_DEPTH;

float Linear01Depth (float z, float4 unused = 0)
{
  return __decodes_depth () ? 1 / (_ZBufferParams.x * z + _ZBufferParams.y) : z;
}

float LinearEyeDepth (float z, float4 unused = 0)
{
  return max (Linear01Depth (z) * _ProjectionParams.z, _ProjectionParams.y);
}

#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define SAMPLE_DEPTH_TEXTURE(name, uv) tex2D (name, uv).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, at) tex2Dlod (name, at).r
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, at) tex2Dproj (name, at).r
#define SAMPLE_RAW_DEPTH_TEXTURE(name, uv) tex2D (name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, at) tex2Dlod (name, at)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, at) tex2Dproj (name, at)
#define DECODE_EYEDEPTH(z) LinearEyeDepth (z)
#define COMPUTE_EYEDEPTH(out) out = _ProjectionParams.y
#define COMPUTE_DEPTH_01 0.0
#define COMPUTE_VIEW_NORMAL float3 (0, 0, 1)

// Textures.

#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_HALF UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_FLOAT UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_SAMPLE_TEX2D(name, uv) tex2D (name, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) tex2Dlod (name, float4 ((uv).xy, 0, level))
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, other, uv) name.Sample (sampler##other, uv)
#define UNITY_SAMPLE_1CHANNEL(name, uv) tex2D (name, uv).r
#define UNITY_SAMPLE_TEX3D(name, at) tex3D (name, at)
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D (name, uv)

// A frame has one eye, one instance and no fog.

float2 UnityStereoScreenSpaceUVAdjust (float2 uv, float4 st) { return uv * st.xy + st.zw; }
float4 UnityStereoScreenSpaceUVAdjust (float4 uv, float4 st) { return uv * st.xyxy + st.zwzw; }
__componentwise float UnityStereoTransformScreenSpaceTex (float uv) { return uv; }
float2 TransformStereoScreenSpaceTex (float2 uv, float w) { return uv; }
float2 UnityStereoClamp (float2 uv, float4 st = 0) { return uv; }

#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_INSTANCING_CBUFFER_START(name)
#define UNITY_INSTANCING_CBUFFER_END
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_APPLY_FOG(coordinate, colour)
#define UNITY_APPLY_FOG_COLOR(coordinate, colour, fog)
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1

#define CBUFFER_START(name)
#define CBUFFER_END
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_LOOP
#define UNITY_UNROLL
#define UNITY_FASTOPT

#endif
