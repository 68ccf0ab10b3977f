// SPDX-License-Identifier: LGPL-2.1-or-later

// Each pixel gives off the light by which its brightest channel passes the
// threshold, so a moving highlight glows steadily. That light is spread by
// blurs from a sixth of `radius` to six times it, and added in linear light.
// On SDR the powers are approximated, to 0.006 of white, and the glow of a
// single point is up to 15% dimmer than it should be. From 640 rows up, 2 x 2
// pixels share one value of the glow.

Shader "Bloom" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Threshold ("Brightness at which things start to glow; 1 is white on SDR, and 1000 nits on HDR", Range (0, 3)) = 0.8
    _Knee ("Softness of the threshold", Range (0, 1)) = 0.5
    _Intensity ("Brightness of the glow; 1 adds all the light above the threshold", Range (0, 20)) = 1.5
    _Radius ("Typical reach of the glow, in frame heights", Range (0.01, 0.25)) = 0.025
    _Color ("Tint of the glow", Color) = (1, 1, 1, 1)
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "A glow around bright things"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #pragma vertex vert_img
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Filter.cginc"

    Texture2D _Bright, _Down0, _Down1, _Down2, _Down3, _Down4, _Down5, _Down6, _Down7;
    Texture2D _Glow, _Up1, _Up2, _Up3, _Up4, _Up5, _Up6;
    float _Threshold, _Knee, _Intensity, _Radius, _Amount;
    float4 _Color;

    #define LAST_LEVEL 7
    // What going down to a level and up again blurs by, in its texels.
    #define LEVEL_SIGMA 0.71

    // In pixels: a texel of the bright parts, and the one of level 0, which is as
    // tall and is square on the screen.
    static const float2 Wanted = InTexels (1 / 256.0, _MainTex_TexelSize.zw);
    static const int2 Box = clamp (round (Wanted), 1, 16);
    static const float SquareWidth = Box.y * Wanted.x / Wanted.y;
    static const bool BoxIsSquare = abs (SquareWidth / Box.x - 1) < 0.02;
    static const float2 Texel = float2 (BoxIsSquare ? Box.x : SquareWidth, Box.y);
    static const float2 Boxes = ceil (_MainTex_TexelSize.zw / Box);

    float2 Extent (int level) { return ceil (_MainTex_TexelSize.zw / (Texel * (1 << level))); }

    static const float Peak = _FrameTransfer == TRANSFER_SDR ? 1 : HLG_NITS / WHITE_NITS;

    // On SDR a power would take most of the time, so light is this cubic. It is
    // left in its own unit until the end.
    static const float Unit = _FrameTransfer == TRANSFER_SDR ? 0.45 : 1;

    float Light (float signal)
    {
      if (_FrameTransfer != TRANSFER_SDR)
        return ToLinear (signal).r;
      return signal * signal * (signal + 11 / 9.0);
    }

    static const float Cutoff = pow (_Threshold, SDR_GAMMA) * Peak / Unit;
    static const float Knee = Cutoff * _Knee;
    static const float ExcessUnit = Knee > 1e-6 ? Unit / (2 * Knee) : Unit;

    // The light by which a pixel's brightest channel passes the threshold, in
    // ExcessUnits. The knee is a parabola.
    float Excess (float3 c)
    {
      float over = max (Light (min (Brightest (c), 1)) - (Cutoff - Knee), 0);
      float eased = min (over, 2 * Knee);

      return Knee > 1e-6 ? eased * (over - eased / 2) : over;
    }

    // Colour times excess, and excess, which is taken before anything is
    // averaged. Only the colour is shared by 2 x 2 pixels, as in most video.
    float4 Bright (v2f_img i) : SV_Target
    {
      float2 corner = (ToTexels (i.uv, Boxes) - 0.5) * Box + 0.5;
      float4 sum = 0;

      for (int top = 0; top < Box.y; top += 2)
        for (int left = 0; left < Box.x; left += 2) {
          float4 colors = 0;
          float excess = 0;

          for (int y = top; y < top + 2 && y < Box.y; y++)
            for (int x = left; x < left + 2 && x < Box.x; x++) {
              float4 c = Point (_MainTex, ToUv (corner + float2 (x, y), _MainTex_TexelSize.zw));

              colors += float4 (c.rgb, 1);
              excess += Excess (c.rgb) * c.a;
            }
          sum += colors / colors.a * excess;
        }
      return sum * (ExcessUnit / (Box.x * Box.y));
    }

    float4 Down0 (v2f_img i) : SV_Target
    {
      return Smooth (_Bright, ToUv (ToTexels (i.uv, Extent (0)) * Texel / Box, Boxes));
    }

    float4 Halve (Texture2D finer, int level, float2 uv)
    {
      float2 centre = 2 * ToTexels (uv, Extent (level));
      float4 sum = 0;

      for (int k = 0; k < N_HALVING_TAPS; k++) {
        Tap tap = HalvingTap (k);
        sum += tap.weight * Point (finer, ToUv (centre + tap.at, Extent (level - 1)));
      }
      return sum;
    }

    float4 Doubled (Texture2D coarser, int level, float2 uv)
    {
      return Smooth (coarser, ToUv (ToTexels (uv, Extent (level)) / 2, Extent (level + 1)));
    }

    // The share of the light that goes to this level and the finer ones.
    float ShareUpTo (int level)
    {
      float sigma = LEVEL_SIGMA * (Box.y << level) / _MainTex_TexelSize.w;

      if (level == 0 || level == LAST_LEVEL)
        return level > 0;
      return smoothstep (-2.6, 2.6, log2 (sigma / _Radius) + 0.5);
    }

    float3 Gather (Texture2D own, Texture2D coarser, int level, float2 uv)
    {
      float rest = level + 1 == LAST_LEVEL ? 1 - ShareUpTo (level) : 1;

      return Smooth (own, uv).rgb * (ShareUpTo (level) - ShareUpTo (level - 1)) +
          Doubled (coarser, level, uv).rgb * rest;
    }

    #define LEVEL(n, finer, coarser) \
      float4 Down##n (v2f_img i) : SV_Target { return Halve (finer, n, i.uv); } \
      float4 Up##n (v2f_img i) : SV_Target { return float4 (Gather (_Down##n, coarser, n, i.uv), 1); }

    // From here on, light.
    float4 Down1 (v2f_img i) : SV_Target
    {
      float4 sum = BoxIsSquare ? Halve (_Bright, 1, i.uv) : Halve (_Down0, 1, i.uv);
      float3 hue = ToLinear (saturate (sum.rgb / max (sum.a, 1e-9)) + 1e-4);

      return float4 (hue * (sum.a / max (Max3 (hue), 1e-12)), 1);
    }

    LEVEL (2, _Down1, _Up3)
    LEVEL (3, _Down2, _Up4)
    LEVEL (4, _Down3, _Up5)
    LEVEL (5, _Down4, _Up6)
    LEVEL (6, _Down5, _Down7)
    float4 Down7 (v2f_img i) : SV_Target { return Halve (_Down6, 7, i.uv); }

    // A signal on SDR; light otherwise.
    float4 Up1 (v2f_img i) : SV_Target
    {
      float3 light = Gather (_Down1, _Up2, 1, i.uv) * ColorToLinear (_Color.rgb) * _Intensity;
      return float4 (_FrameTransfer == TRANSFER_SDR ? saturate (FromLinear (light)) : light, 1);
    }

    // Enlarging in two steps hides the texels.
    float4 Glow (v2f_img i) : SV_Target { return Doubled (_Up1, 0, i.uv); }

    // FromLinear (ToLinear (a) + ToLinear (b)) on SDR to 0.4%, up to white. It is
    // a + b^3 / (a^2 + ab + b^2), with as little as possible depending on a.
    float3 AddSignals (float3 a, float3 b)
    {
      float3 middle = a + b / 2;
      return min (a + b * (b * b) / (middle * middle + max (0.75 * (b * b), 1e-10)), 1);
    }

    float4 Add (v2f_img i) : SV_Target
    {
      float4 c = Smooth (_MainTex, i.uv);
      float2 at = Box.y < 3 ? PixelOf (i.uv) : 2 * floor (PixelOf (i.uv) / 2) + 1;
      float3 glow = Smooth (_Glow, ToUv (at / Texel, Extent (0))).rgb;
      float3 lit = _FrameTransfer == TRANSFER_SDR
          ? AddSignals (c.rgb, glow)
          : FromLinear (ToLinear (c.rgb) + glow);

      if (_Intensity > 0 && any (_Color.rgb > 0))
        c.rgb = lerp (c.rgb, lit, _Amount);
      return c;
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Bright" "Width" = "Boxes.x" "Height" = "Boxes.y" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Bright
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down0" "Width" = "Extent (0).x" "Height" = "Extent (0).y" }
      CGPROGRAM
      #pragma fragment Down0
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down1" "Width" = "Extent (1).x" "Height" = "Extent (1).y" }
      CGPROGRAM
      #pragma fragment Down1
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down2" "Width" = "Extent (2).x" "Height" = "Extent (2).y" }
      CGPROGRAM
      #pragma fragment Down2
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down3" "Width" = "Extent (3).x" "Height" = "Extent (3).y" }
      CGPROGRAM
      #pragma fragment Down3
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down4" "Width" = "Extent (4).x" "Height" = "Extent (4).y" }
      CGPROGRAM
      #pragma fragment Down4
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down5" "Width" = "Extent (5).x" "Height" = "Extent (5).y" }
      CGPROGRAM
      #pragma fragment Down5
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down6" "Width" = "Extent (6).x" "Height" = "Extent (6).y" }
      CGPROGRAM
      #pragma fragment Down6
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Down7" "Width" = "Extent (7).x" "Height" = "Extent (7).y" }
      CGPROGRAM
      #pragma fragment Down7
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Up6" "Width" = "Extent (6).x" "Height" = "Extent (6).y" }
      CGPROGRAM
      #pragma fragment Up6
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Up5" "Width" = "Extent (5).x" "Height" = "Extent (5).y" }
      CGPROGRAM
      #pragma fragment Up5
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Up4" "Width" = "Extent (4).x" "Height" = "Extent (4).y" }
      CGPROGRAM
      #pragma fragment Up4
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Up3" "Width" = "Extent (3).x" "Height" = "Extent (3).y" }
      CGPROGRAM
      #pragma fragment Up3
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Up2" "Width" = "Extent (2).x" "Height" = "Extent (2).y" }
      CGPROGRAM
      #pragma fragment Up2
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Up1" "Width" = "Extent (1).x" "Height" = "Extent (1).y" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Up1
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Glow" "Width" = "Extent (0).x" "Height" = "Extent (0).y" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Glow
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma fragment Add
      ENDCG
    }
  }
}
