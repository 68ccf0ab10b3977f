// SPDX-License-Identifier: LGPL-2.1-or-later

// Each pixel gives off the light by which its brightest channel passes the
// threshold, so a moving highlight glows steadily. That light is spread by
// blurs from radius / 6 to 6 * radius, which keep its sum, and added in linear
// light. On SDR the powers are approximated, to 0.006 of white.

Shader "Bloom" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Threshold ("Brightness at which things start to glow; 1 is SDR white", Range (0, 5)) = 0.8
    _Knee ("Softness of the threshold", Range (0, 1)) = 0.5
    _Intensity ("Brightness of the glow; 1 adds all the light above the threshold", Range (0, 20)) = 1.5
    _Radius ("Typical reach of the glow, in frame heights", Range (0.005, 0.25)) = 0.025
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

    Texture2D _Down0, _Down1, _Down2, _Down3, _Down4, _Down5, _Down6, _Down7;
    Texture2D _Glow, _Up1, _Up2, _Up3, _Up4, _Up5, _Up6;
    float _Threshold, _Knee, _Intensity, _Radius, _Amount;
    float4 _Color;

    #define LAST_LEVEL 7
    // What going down to a level and up again blurs by, in its texels.
    #define LEVEL_SIGMA 0.71

    // The pixels in a texel of level 0, which is about square on the screen.
    static const int2 Box = clamp (round (InTexels (1 / 256.0, _MainTex_TexelSize.zw)), 1, 16);

    float2 Extent (int level) { return ceil (_MainTex_TexelSize.zw / (Box << level)); }

    // The light by which a pixel's brightest channel passes the threshold.
    float Excess (float3 c)
    {
      float threshold = pow (_Threshold, SDR_GAMMA), knee = max (threshold * _Knee, 1e-3);
      float m = min (Brightest (c), 1);
      float light = _FrameTransfer == TRANSFER_SDR ? m * m * (0.55 + 0.45 * m) : ToLinear (m).r;
      float over = max (light - threshold + knee, 0), eased = min (over, 2 * knee);

      return eased * (over - eased / 2) / (2 * knee);
    }

    // The excess is taken before anything is averaged. Only its colour is shared
    // by 2 x 2 pixels, as in most video.
    float4 Bright (v2f_img i) : SV_Target
    {
      float2 corner = (ToTexels (i.uv, Extent (0)) - 0.5) * Box + 0.5;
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

      float3 hue = ToLinear (saturate (sum.rgb / max (sum.a, 1e-9)) + 1e-4);
      return float4 (hue * (sum.a / (Box.x * Box.y) / max (Max3 (hue), 1e-12)), 1);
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

    // The share of the light that goes to this level and the finer ones.
    float ShareUpTo (int level)
    {
      float sigma = LEVEL_SIGMA * (Box.y << level) / _MainTex_TexelSize.w;

      if (level < 0 || level == LAST_LEVEL)
        return level > 0;
      return smoothstep (-2.6, 2.6, log2 (sigma / _Radius) + 0.5);
    }

    float3 Gather (Texture2D own, Texture2D coarser, int level, float2 uv)
    {
      float2 at = ToTexels (uv, Extent (level)) / 2;
      float rest = level + 1 == LAST_LEVEL ? 1 - ShareUpTo (level) : 1;

      return Smooth (own, uv).rgb * (ShareUpTo (level) - ShareUpTo (level - 1)) +
          Smooth (coarser, ToUv (at, Extent (level + 1))).rgb * rest;
    }

    #define LEVEL(n, finer, coarser) \
      float4 Down##n (v2f_img i) : SV_Target { return Halve (finer, n, i.uv); } \
      float4 Up##n (v2f_img i) : SV_Target { return float4 (Gather (_Down##n, coarser, n, i.uv), 1); }

    LEVEL (1, _Down0, _Up2)
    LEVEL (2, _Down1, _Up3)
    LEVEL (3, _Down2, _Up4)
    LEVEL (4, _Down3, _Up5)
    LEVEL (5, _Down4, _Up6)
    LEVEL (6, _Down5, _Down7)
    float4 Down7 (v2f_img i) : SV_Target { return Halve (_Down6, 7, i.uv); }

    // A signal on SDR; light otherwise.
    float4 Glow (v2f_img i) : SV_Target
    {
      float3 light = Gather (_Down0, _Up1, 0, i.uv) * ColorToLinear (_Color.rgb) * _Intensity;

      if (_FrameTransfer == TRANSFER_SDR)
        light = saturate (FromLinear (light));
      return float4 (light, 1);
    }

    // FromLinear (ToLinear (a) + ToLinear (b)) on SDR, without the six powers.
    float3 AddSignals (float3 a, float3 b)
    {
      return a + b * (b * b) / max (a * (a + b) + b * b, 1e-10);
    }

    float4 Add (v2f_img i) : SV_Target
    {
      float4 c = Smooth (_MainTex, i.uv);
      float3 glow = Smooth (_Glow, ToUv (PixelOf (i.uv) / Box, Extent (0))).rgb;
      float3 lit = _FrameTransfer == TRANSFER_SDR
          ? min (AddSignals (c.rgb, glow), 1)
          : FromLinear (ToLinear (c.rgb) + glow);

      if (_Intensity > 0 && any (_Color.rgb > 0))
        c.rgb = lerp (c.rgb, lit, _Amount);
      return c;
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Down0" "Width" = "Extent (0).x" "Height" = "Extent (0).y" }
      CGPROGRAM
      #pragma fragment Bright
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
      Tags { "Target" = "_Up1" "Width" = "Extent (1).x" "Height" = "Extent (1).y" }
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
