// SPDX-License-Identifier: LGPL-2.1-or-later

// Luma is multiplied by `gain`, and given a halo around lights and noise. Half
// of that, up to 1 and dimmed by the lenses, is x. The screen shows
// `color` (2x - x²) + 0.8 (1 - `color`) x², so it saturates softly and turns
// white as it does. Scan lines fade to an even shade when the frame has too few
// rows to draw them. PQ and HLG get the same look, within the range of SDR.

Shader "Night vision" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Gain ("Amplification of the picture", Range (0, 20)) = 1.8
    _Color ("Colour of the phosphor", Color) = (0.2, 1, 0.25, 1)
    _Glow ("Strength of the halo around lights", Range (0, 1)) = 0.5
    _Noise ("Strength of the noise", Range (0, 1)) = 0.35
    _ScanLines ("Darkness of the scan lines", Range (0, 1)) = 0.2
    _LineSpacing ("Distance between scan lines, in frame heights", Range (0.001, 0.1)) = 0.006
    [Enum (None, 0, Monocular, 1, Binocular, 2)]
    _Mask ("Outline of the lenses", Float) = 2
    _MaskSize ("Radius of a lens, in frame heights", Range (0.05, 2)) = 0.53
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "The view through an image intensifier"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Grain.cginc"
    #include "Vignette.cginc"

    sampler2D _MainTex, _Lights, _Halo;
    float _Gain, _Glow, _Noise, _ScanLines, _LineSpacing, _MaskSize, _Amount;
    float4 _Color;
    int _Mask;

    #define WHITENING 0.8

    static const float HaloDownscale = exp2 (round (log2 (max (_ScreenParams.y / 100, 1))));

    float2 GrainSize () { return 0.0025; }

    float Level (float2 uv) { return SignalToColor (Luma (tex2D (_MainTex, uv).rgb)).g; }

    float4 FindLights (v2f_img i) : SV_Target
    {
      float excess = saturate (Level (i.uv) * 1.6 - 0.4);
      return excess * excess;
    }

    // A Gaussian with a standard deviation of 0.02 frame heights.
    float Spread (sampler2D image, float2 uv, float2 axis)
    {
      float2 texel = axis * HaloDownscale / _ScreenParams.xy, sum = 0;

      for (int k = -6; k <= 6; k++) {
        float away = k * length (texel * float2 (_FrameAspect, 1)) / 0.02;
        sum += exp (-away * away / 2) * float2 (tex2D (image, uv + k * texel).r, 1);
      }
      return sum.x / sum.y;
    }

    float4 SpreadAcross (v2f_img i) : SV_Target { return Spread (_Lights, i.uv, float2 (1, 0)); }
    float4 SpreadDown (v2f_img i) : SV_Target { return Spread (_Halo, i.uv, float2 (0, 1)); }

    float ScanLines (float v)
    {
      float visible = saturate (_LineSpacing * _ScreenParams.y - 2);
      return 1 - _ScanLines * (0.5 + 0.5 * visible * cos (UNITY_TWO_PI * v / _LineSpacing));
    }

    // Each lens dims towards a soft rim. Two move together to fit the frame.
    float Lenses (float2 uv)
    {
      float apart = _Mask == 2 ? clamp (_FrameAspect / 2 - _MaskSize, 0, 0.75 * _MaskSize) : 0;
      float2 eye = float2 (apart / _FrameAspect, 0), offset = abs (uv - 0.5);

      return (1 - Vignette (offset - eye, 0.8 * _MaskSize, 0.2 * _MaskSize, 1)) *
          (1 - 0.7 * Vignette (max (offset - eye, 0), 0.2 * _MaskSize, _MaskSize, 1));
    }

    float4 frag (v2f_img i) : SV_Target
    {
      float4 c = tex2D (_MainTex, i.uv);
      float x = 0.04 + Level (i.uv) * _Gain;

      if (_Glow > 0)
        x += 2 * _Glow * saturate (tex2D (_Halo, i.uv).r);
      if (_Noise > 0)
        x += Grain (i.uv).r * _Noise / 5;
      x = saturate (x / 2) * (_Mask != 0 ? Lenses (i.uv) : 1);

      float lit = x * ScanLines (i.uv.y);
      float3 screen = 2 * _Color.rgb * lit +
          (WHITENING * (1 - _Color.rgb) - _Color.rgb) * (lit * x);
      return float4 (lerp (c.rgb, ColorToSignal (screen), _Amount), c.a);
    }
    ENDCG

    Pass {
      Tags { "Target" = "_GrainA" "Width" = "GrainSides.x" "Height" = "GrainSides.x" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment BakeGrainA
      ENDCG
    }
    Pass {
      Tags { "Target" = "_GrainB" "Width" = "GrainSides.y" "Height" = "GrainSides.y" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment BakeGrainB
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Lights" "Downscale" = "HaloDownscale" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment FindLights
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Halo" "Downscale" = "HaloDownscale" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment SpreadAcross
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Halo" "Downscale" = "HaloDownscale" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment SpreadDown
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      ENDCG
    }
  }
}
