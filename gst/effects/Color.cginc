// SPDX-License-Identifier: LGPL-2.1-or-later

// Between the frame's signal and linear light. Light is what a reference
// display emits, in the stream's own primaries, and 1 is SDR white: 203 nits.
// SDR is BT.1886's power of 2.4; PQ and HLG are BT.2100's, HLG at 1000 nits.

#ifndef POSTFX_COLOR_INCLUDED
#define POSTFX_COLOR_INCLUDED

#define TRANSFER_SDR 0
#define TRANSFER_PQ 1
#define TRANSFER_HLG 2

#define WHITE_NITS 203.0
#define PQ_NITS 10000.0
#define HLG_NITS 1000.0
#define SDR_GAMMA 2.4
#define HLG_GAMMA 1.2

#define PQ_M1 (2610 / 16384.0)
#define PQ_M2 (2523 / 32.0)
#define PQ_C1 (3424 / 4096.0)
#define PQ_C2 (2413 / 128.0)
#define PQ_C3 (2392 / 128.0)
#define HLG_A 0.17883277
#define HLG_B (1 - 4 * HLG_A)
#define HLG_C (0.5 - HLG_A * log (4 * HLG_A))

static const float3 Bt709Weights = float3 (0.2126, 0.7152, 0.0722);
static const float3 Bt2020Weights = float3 (0.2627, 0.6780, 0.0593);
static const float3 LumaWeights =
    _FrameTransfer == TRANSFER_SDR ? Bt709Weights : Bt2020Weights;

static const float3x3 Bt709ToBt2020 = {
  0.627404, 0.329283, 0.043313,
  0.069097, 0.919541, 0.011362,
  0.016391, 0.088013, 0.895596
};
static const float3x3 Bt2020ToBt709 = {
  1.660491, -0.587641, -0.072850,
  -0.124550, 1.132900, -0.008350,
  -0.018151, -0.100579, 1.118730
};

// Luma of a signal, or luminance of light.
float Luma (float3 c) { return dot (c, LumaWeights); }
float Max3 (float3 c) { return max (max (c.r, c.g), c.b); }
float Min3 (float3 c) { return min (min (c.r, c.g), c.b); }

// Mirrored about 0, so that colours outside the gamut survive.
float3 SignedPow (float3 c, float3 power)
{
  return c * pow (max (abs (c), 1e-12), power - 1);
}

// The standard's signal^(1 / m2) is so near 1 that floats would lose most of its
// digits, so this works with q, its distance from 1, as a series.
float3 PqToLinear (float3 signal)
{
  float3 z = -log (clamp (signal, 1e-7, 1)) / PQ_M2;
  float3 q = z * (1 - z / 2 * (1 - z / 3 * (1 - z / 4 * (1 - z / 5))));
  return pow (max (1 - PQ_C1 - q, 0) / (1 - PQ_C1 + PQ_C3 * q), 1 / PQ_M1) *
      (PQ_NITS / WHITE_NITS);
}

float3 LinearToPq (float3 light)
{
  float3 y = pow (saturate (light * (WHITE_NITS / PQ_NITS)), PQ_M1);
  return pow ((PQ_C1 + PQ_C2 * y) / (1 + PQ_C3 * y), PQ_M2);
}

// Scene light, from 0 to 1.
float3 HlgToScene (float3 signal)
{
  float3 e = saturate (signal);
  return e <= 0.5 ? e * e / 3 : (exp ((e - HLG_C) / HLG_A) + HLG_B) / 12;
}

float3 SceneToHlg (float3 scene)
{
  float3 s = saturate (scene);
  return s <= 1 / 12.0 ? sqrt (3 * s)
                       : HLG_A * log (max (12 * s - HLG_B, 0.5)) + HLG_C;
}

// HLG's system gamma acts on luminance, and leaves the ratios of channels.
float3 RaiseLuminance (float3 c, float gamma)
{
  return c * pow (max (dot (c, Bt2020Weights), 1e-12), gamma - 1);
}

float3 SceneToDisplay (float3 scene)
{
  return RaiseLuminance (scene, HLG_GAMMA) * (HLG_NITS / WHITE_NITS);
}

// These two are each other's inverse: for any SDR signal, and for PQ and HLG
// within 0..1, to which they clamp.
float3 ToLinear (float3 signal)
{
  if (_FrameTransfer == TRANSFER_PQ)
    return PqToLinear (signal);
  if (_FrameTransfer == TRANSFER_HLG)
    return SceneToDisplay (HlgToScene (signal));
  return SignedPow (signal, SDR_GAMMA);
}

float3 FromLinear (float3 light)
{
  if (_FrameTransfer == TRANSFER_PQ)
    return LinearToPq (light);
  if (_FrameTransfer == TRANSFER_HLG)
    return SceneToHlg (
        RaiseLuminance (light * (WHITE_NITS / HLG_NITS), 1 / HLG_GAMMA));
  return SignedPow (light, 1 / SDR_GAMMA);
}

// A colour property as light, and as a signal: on HDR, white is SDR white.
float3 ColorToLinear (float3 color)
{
  float3 light = SignedPow (color, SDR_GAMMA);
  return _FrameTransfer == TRANSFER_SDR ? light : mul (Bt709ToBt2020, light);
}

float3 ColorToSignal (float3 color)
{
  if (_FrameTransfer == TRANSFER_SDR)
    return color;
  return FromLinear (ColorToLinear (color));
}

// Reinhard's curve, for which `peak` becomes 1.
float3 Reinhard (float3 light, float peak)
{
  return light * (1 + light / (peak * peak)) / (1 + light);
}

// The frame as SDR, for a look that is made for it. Highlights roll off.
float3 SignalToColor (float3 signal)
{
  if (_FrameTransfer == TRANSFER_SDR)
    return signal;

  float3 light = max (mul (Bt2020ToBt709, ToLinear (signal)), 0);
  return pow (Reinhard (light, HLG_NITS / WHITE_NITS), 1 / SDR_GAMMA);
}

static const float SignalWhite = ColorToSignal (1).g;

#endif
