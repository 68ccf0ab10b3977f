// SPDX-License-Identifier: LGPL-2.1-or-later

// The steps, in order:
//
// 1. `exposure`, `temperature` and `tint` multiply linear light. The last two
//    keep the luminance of gray; a unit of `temperature` is about one mired.
// 2. With y = c^(1 / `gamma`), c becomes `gain` y + `lift` (1 - y). The three
//    colours are colour wheels: each moves its control, channel by channel, by
//    its difference from its own luma. Any gray is neutral.
// 3. `hue` turns the Cb-Cr plane, from red towards yellow, and keeps luma.
// 4. `brightness` multiplies, `saturation` scales about luma, and `contrast`
//    about 0.5.
//
// The result is clamped only if these settings can take a colour out of range.
// While they can do so by less than 0.02, the clamp closes gradually on colours
// that were out of range already, so super-whites do not jump at neutral.

Shader "Colour grade" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Brightness ("Factor on the signal", Range (0, 4)) = 1
    _Saturation ("Strength of colours: 0 is gray", Range (0, 4)) = 1
    _Contrast ("Factor on the distance from mid-gray", Range (0, 4)) = 1
    _Exposure ("Change of light, in stops", Range (-10, 10)) = 0
    _Temperature ("White balance, from cool to warm", Range (-100, 100)) = 0
    _Tint ("White balance, from green to magenta", Range (-100, 100)) = 0
    _Hue ("Turn of the colour circle, in degrees", Range (-180, 180)) = 0
    _Lift ("Level that black moves to", Range (-1, 1)) = 0
    _Gamma ("Midtones: above 1 is lighter", Range (0.1, 10)) = 1
    _Gain ("Level that white moves to", Range (0, 4)) = 1
    _LiftColor ("Cast of the shadows; gray is none", Color) = (0.5, 0.5, 0.5, 1)
    _GammaColor ("Cast of the midtones; gray is none", Color) = (0.5, 0.5, 0.5, 1)
    _GainColor ("Cast of the highlights; gray is none", Color) = (0.5, 0.5, 0.5, 1)
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Exposure, white balance, lift, gamma, gain, hue, saturation and contrast"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #pragma vertex vert_img
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Table.cginc"

    sampler2D _MainTex, _Exposed;
    float _Brightness, _Saturation, _Contrast, _Exposure, _Temperature, _Tint;
    float _Hue, _Lift, _Gamma, _Gain, _Amount;
    float4 _LiftColor, _GammaColor, _GainColor;

    #define CLAMP_CLOSED 0.02

    static const bool Exposes = _Exposure != 0 || _Temperature != 0 || _Tint != 0;

    float3 Expose (float3 c)
    {
      if (!Exposes)
        return c;

      float3 gain = exp2 (_Temperature / 100 * float3 (0.63, 0, -0.83) +
          _Tint / 100 * float3 (0, -0.7, 0));
      gain *= exp2 (_Exposure) / Luma (gain);
      // Under a pure power, a factor on light is a factor on the signal.
      if (_FrameTransfer == TRANSFER_SDR)
        return c * FromLinear (gain);
      return FromLinear (ToLinear (c) * gain);
    }

    float4 BakeExposed (v2f_img i) : SV_Target { return float4 (Expose (EntryAt (i.uv.x)), 1); }

    // PQ takes four powers for each channel, so there a table is much faster.
    float3 ExposePixel (float3 c)
    {
      if (!Exposes || _FrameTransfer != TRANSFER_PQ)
        return Expose (c);
      return float3 (Read (_Exposed, c.r).r, Read (_Exposed, c.g).g, Read (_Exposed, c.b).b);
    }

    // Green goes first so that a gray gives exactly 0.
    float3 Cast (float3 color)
    {
      return color - color.g - Luma (color - color.g);
    }

    float3 LiftGammaGain (float3 c)
    {
      float3 lift = _Lift + Cast (_LiftColor.rgb) / 2;
      float3 gamma = _Gamma * exp2 (Cast (_GammaColor.rgb));
      float3 gain = _Gain * (1 + Cast (_GainColor.rgb));

      if (any (gamma != 1))
        c = SignedPow (c, 1 / gamma);
      return c * (gain - lift) + lift;
    }

    float3 TurnHue (float3 c)
    {
      if (_Hue == 0)
        return c;

      float y = Luma (c), sine = sin (radians (_Hue)), cosine = cos (radians (_Hue));
      float2 span = 2 - 2 * LumaWeights.br, chroma = (c.br - y) / span;
      float2 turned = span * mul (float2x2 (cosine, -sine, sine, cosine), chroma);
      return y + float3 (turned.y,
          -dot (turned, LumaWeights.br) / LumaWeights.g, turned.x);
    }

    float3 Grade (float3 exposed)
    {
      float3 c = TurnHue (LiftGammaGain (exposed)) * _Brightness;
      return lerp (0.5, lerp (Luma (c), c, _Saturation), _Contrast);
    }

    float Excess (float3 c) { return Max3 (abs (c - 0.5)) - 0.5; }

    // Curves on each channel and then a matrix: the extremes are at corners.
    float Overshoot ()
    {
      float most = 0;

      for (int k = 0; k < 8; k++)
        most = max (most, Excess (Grade (Expose (float3 (k & 1, k >> 1 & 1, k >> 2)))));
      return most;
    }

    float4 frag (v2f_img i) : SV_Target
    {
      float4 c = tex2D (_MainTex, i.uv);
      float3 graded = Grade (ExposePixel (c.rgb));
      float overshoot = Overshoot ();

      if (overshoot >= CLAMP_CLOSED) {
        graded = saturate (graded);
      } else if (overshoot > 1e-6) {
        float room = max (Excess (c.rgb), 0) * (1 - overshoot / CLAMP_CLOSED);
        graded = clamp (graded, -room, 1 + room);
      }
      return float4 (lerp (c.rgb, graded, _Amount), c.a);
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Exposed" "Width" = "ENTRIES" "Height" = "1" }
      CGPROGRAM
      #pragma fragment BakeExposed
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma fragment frag
      ENDCG
    }
  }
}
