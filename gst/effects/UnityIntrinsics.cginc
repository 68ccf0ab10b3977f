// SPDX-License-Identifier: LGPL-2.1-or-later

// The functions of Cg and HLSL. One without a body is native: its semantic
// names a graph operation or an entry of lang/natives.c. A __componentwise one
// is applied to each component of vectors and matrices.

#pragma once

typedef float Float, FLOAT;
typedef uint dword;
typedef float4 vector;
typedef float4x4 matrix;
typedef sampler2D sampler, sampler1D, samplerRECT, sampler2D_half,
    sampler2D_float, texture, texture2D, Texture2D, Texture2D_half,
    Texture2D_float;
typedef sampler3D sampler3D_half, sampler3D_float, Texture3D;

#define EACH __componentwise
#define FOR_VECTORS(F) F (float) F (float2) F (float3) F (float4)

EACH float abs (float x) : ABS;
EACH float atan2 (float y, float x) : ATAN2;
EACH float cos (float x) : COS;
EACH float exp2 (float x) : EXP2;
EACH float floor (float x) : FLOOR;
EACH float frac (float x) : FRAC;
EACH float lerp (float a, float b, float t) : LERP;
EACH float log2 (float x) : LOG2;
EACH float max (float a, float b) : MAX;
EACH float min (float a, float b) : MIN;
EACH float pow (float x, float y) : POW;
EACH float saturate (float x) : SATURATE;
EACH float sin (float x) : SIN;
EACH float sqrt (float x) : SQRT;
EACH int asint (float x) : AS_INT;
EACH uint asuint (float x) : AS_INT;
EACH float asfloat (int x) : AS_FLOAT;
EACH float asfloat (uint x) : AS_FLOAT;
EACH bool __is_number (float x) : NUMBER;
EACH float __derivative (float x, int axis) : DERIVATIVE;

EACH int asint (int x) { return x; }
EACH uint asuint (uint x) { return x; }
EACH float asfloat (float x) { return x; }
EACH int abs (int x) { return x < 0 ? -x : x; }
EACH uint abs (uint x) { return x; }
EACH int min (int a, int b) { return a < b ? a : b; }
EACH int max (int a, int b) { return a < b ? b : a; }
EACH uint min (uint a, uint b) { return a < b ? a : b; }
EACH uint max (uint a, uint b) { return a < b ? b : a; }
EACH int clamp (int x, int lo, int hi) { return min (max (x, lo), hi); }
EACH uint clamp (uint x, uint lo, uint hi) { return min (max (x, lo), hi); }
EACH float clamp (float x, float lo, float hi) { return min (max (x, lo), hi); }

EACH float ceil (float x) { return -floor (-x); }
EACH float trunc (float x) { return x < 0 ? ceil (x) : floor (x); }
EACH float fmod (float x, float y) { return x % y; }
EACH float sign (float x) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; }
EACH int sign (int x) { return clamp (x, -1, 1); }
EACH float step (float edge, float x) { return x >= edge; }
EACH float mad (float a, float b, float c) { return a * b + c; }
EACH float rcp (float x) { return 1 / x; }
EACH float rsqrt (float x) { return 1 / sqrt (x); }
EACH float exp (float x) { return exp2 (x * 1.4426950408889634); }
EACH float ldexp (float x, float power) { return x * exp2 (power); }
EACH float log (float x) { return log2 (x) * 0.6931471805599453; }
EACH float log10 (float x) { return log2 (x) * 0.3010299956639812; }
EACH float radians (float x) { return x * 0.017453292519943295; }
EACH float degrees (float x) { return x * 57.29577951308232; }
EACH float tan (float x) { return sin (x) / cos (x); }
EACH float atan (float x) { return atan2 (x, 1); }
EACH float asin (float x) { return atan2 (x, sqrt ((1 - x) * (1 + x))); }
EACH float acos (float x) { return atan2 (sqrt ((1 - x) * (1 + x)), x); }
EACH float sinh (float x) { return (exp (x) - exp (-x)) / 2; }
EACH float cosh (float x) { return (exp (x) + exp (-x)) / 2; }
EACH float tanh (float x) { return 1 - 2 / (exp (2 * min (x, 20)) + 1); }
EACH bool isnan (float x) { return !__is_number (x); }
EACH bool isfinite (float x) { return abs (x) <= 3.4028234663852886e38; }
EACH bool isinf (float x) { return abs (x) > 3.4028234663852886e38; }

// Halves go to the even neighbour.
EACH float round (float x)
{
  float nearest = floor (x + 0.5);
  return frac (x * 0.5) == 0.25 ? nearest - 1 : nearest;
}

EACH float smoothstep (float from, float to, float x)
{
  float t = saturate ((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

EACH uint countbits (uint x)
{
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  return (x + (x >> 4) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

EACH float ddx (float x) { return __derivative (x, 0); }
EACH float ddy (float x) { return __derivative (x, 1); }
EACH float fwidth (float x) { return abs (ddx (x)) + abs (ddy (x)); }
#define ddx_coarse ddx
#define ddy_coarse ddy
#define ddx_fine ddx
#define ddy_fine ddy

bool any (bool v) { return v; }
bool any (bool2 v) { return v.x || v.y; }
bool any (bool3 v) { return v.x || v.y || v.z; }
bool any (bool4 v) { return v.x || v.y || v.z || v.w; }
bool all (bool v) { return v; }
bool all (bool2 v) { return v.x && v.y; }
bool all (bool3 v) { return v.x && v.y && v.z; }
bool all (bool4 v) { return v.x && v.y && v.z && v.w; }

float length (float v) { return abs (v); }
float length (float2 v) { return sqrt (mul (v, v)); }
float length (float3 v) { return sqrt (mul (v, v)); }
float length (float4 v) { return sqrt (mul (v, v)); }

#define GEOMETRY(T) \
  float dot (T a, T b) { return mul (a, b); } \
  float distance (T a, T b) { return length (a - b); } \
  T normalize (T v) { return v * rsqrt (dot (v, v)); } \
  T reflect (T ray, T normal) { return ray - 2 * dot (ray, normal) * normal; } \
  T faceforward (T v, T ray, T normal) \
  { \
    return dot (ray, normal) < 0 ? v : -v; \
  } \
  T refract (T ray, T normal, float ratio) \
  { \
    float cosine = dot (ray, normal); \
    float k = 1 - ratio * ratio * (1 - cosine * cosine); \
    return k < 0 ? 0 : ratio * ray - (ratio * cosine + sqrt (k)) * normal; \
  } \
  void sincos (T x, out T s, out T c) { s = sin (x); c = cos (x); } \
  T modf (T x, out T whole) { whole = trunc (x); return x - whole; } \
  void clip (T x) { if (any (x < 0)) discard; }
FOR_VECTORS (GEOMETRY)

float3 cross (float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

float determinant (float2x2 m) { return m._11 * m._22 - m._12 * m._21; }
float determinant (float3x3 m) { return dot (m[0], cross (m[1], m[2])); }
float determinant (float4x4 m)
{
  return m._11 * determinant (float3x3 (m[1].yzw, m[2].yzw, m[3].yzw)) -
      m._12 * determinant (float3x3 (m[1].xzw, m[2].xzw, m[3].xzw)) +
      m._13 * determinant (float3x3 (m[1].xyw, m[2].xyw, m[3].xyw)) -
      m._14 * determinant (float3x3 (m[1].xyz, m[2].xyz, m[3].xyz));
}

float4 lit (float diffuse, float specular, float power)
{
  return float4 (1, max (diffuse, 0),
      diffuse < 0 ? 0 : pow (max (specular, 0), power), 1);
}

// Textures. An int in the place of a sampler state holds PfxSampling's flags.

float4 __read (sampler2D t, int how, float2 uv) : READ;
float4 __read (sampler2D t, SamplerState how, float2 uv) : READ;
float4 __read_level (sampler2D t, int how, float3 at) : READ;
float4 __read_level (sampler2D t, SamplerState how, float3 at) : READ;
float4 __read (sampler3D t, int how, float3 at) : READ;
float4 __read (sampler3D t, SamplerState how, float3 at) : READ;
float2 __size (sampler2D t) : MEASURE;

#define POINT_CLAMP 3
#define AS_COLOUR 16

float4 tex1D (sampler2D t, float u) { return __read (t, 0, float2 (u, 0.5)); }
float4 tex2D (sampler2D t, float2 uv) { return __read (t, 0, uv); }
float4 tex2D (sampler2D t, float2 uv, float2 dx, float2 dy) { return tex2D (t, uv); }
float4 tex2Dgrad (sampler2D t, float2 uv, float2 dx, float2 dy) { return tex2D (t, uv); }
float4 tex2Dbias (sampler2D t, float4 at) { return tex2D (t, at.xy); }
float4 tex2Dlod (sampler2D t, float4 at) { return __read_level (t, 0, at.xyw); }
float4 tex2Dproj (sampler2D t, float3 at) { return tex2D (t, at.xy / at.z); }
float4 tex2Dproj (sampler2D t, float4 at) { return tex2D (t, at.xy / at.w); }
float4 texRECT (sampler2D t, float2 uv) { return tex2D (t, uv); }
float4 tex3D (sampler3D t, float3 at) { return __read (t, 0, at); }
float4 tex3Dlod (sampler3D t, float4 at) { return tex3D (t, at.xyz); }
float3 ApplyLut (sampler3D t, float3 rgb) { return __read (t, AS_COLOUR, rgb).rgb; }

// t.Name (...) calls __Name (t, ...).

float4 __Sample (Texture2D t, SamplerState s, float2 uv) { return __read (t, s, uv); }
float4 __Sample (Texture3D t, SamplerState s, float3 at) { return __read (t, s, at); }

float4 __Sample (Texture2D t, SamplerState s, float2 uv, int2 offset)
{
  return __read (t, s, uv + offset / __size (t));
}

float4 __SampleLevel (Texture2D t, SamplerState s, float2 uv, float level)
{
  return __read_level (t, s, float3 (uv, level));
}

float4 __SampleLevel (
    Texture2D t, SamplerState s, float2 uv, float level, int2 offset)
{
  return __SampleLevel (t, s, uv + offset / __size (t), level);
}

float4 __SampleLevel (Texture3D t, SamplerState s, float3 at, float level)
{
  return __read (t, s, at);
}

float4 __SampleBias (Texture2D t, SamplerState s, float2 uv, float bias)
{
  return __read (t, s, uv);
}

float4 __SampleGrad (Texture2D t, SamplerState s, float2 uv, float2 dx, float2 dy)
{
  return __read (t, s, uv);
}

float4 __Texel (Texture2D t, int2 at)
{
  return __read (t, POINT_CLAMP, (at + 0.5) / __size (t));
}

float4 __Load (Texture2D t, int3 at, int2 offset = 0)
{
  return __Texel (t, at.xy + offset);
}

void __GetDimensions (Texture2D t, out float width, out float height)
{
  width = __size (t).x;
  height = __size (t).y;
}

#undef EACH
#undef FOR_VECTORS
#undef GEOMETRY
#undef POINT_CLAMP
#undef AS_COLOUR
