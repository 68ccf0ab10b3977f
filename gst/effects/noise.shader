// SPDX-License-Identifier: LGPL-2.1-or-later

// Grain is new on every frame, leaves the mean as it is, and fades towards
// black and white as film's does. At mid-gray its standard deviation is
// `intensity` / 5 of white, or less where a grain is smaller than a pixel.
// `snow` fades the picture into the static of an analogue television, and
// makes the grains as coarse as its lines.

Shader "Noise" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Intensity ("Strength of the grain", Range (0, 1)) = 0.2
    _Size ("Size of a grain, in frame heights", Range (0.0001, 0.02)) = 0.0014
    _Saturation ("Colour in the noise: 0 is gray", Range (0, 1)) = 0
    _Snow ("How far television snow replaces the picture", Range (0, 1)) = 0
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Noise, from fine film grain to television snow"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Grain.cginc"

    sampler2D _MainTex;
    float _Intensity, _Size, _Saturation, _Snow, _Amount;

    #define LINES 400

    float2 GrainSize () { return lerp (_Size, max (_Size, float2 (1.7, 1) / LINES), sqrt (_Snow)); }

    // Lines differ a little in level, and a bar of mains hum rolls up them.
    float3 Snow (float3 grain, float v)
    {
      float streak = Unit (Hash (TickKey (0, 1000), (int) (v * LINES))) - 0.5;
      float hum = sin (UNITY_TWO_PI * (v - 0.3 * _Time.y));
      return ColorToSignal (saturate (0.42 + 0.27 * grain + 0.07 * streak + 0.025 * hum));
    }

    float4 frag (v2f_img i) : SV_Target
    {
      float4 c = tex2D (_MainTex, i.uv);
      float4 grains = Grain (i.uv);
      float3 grain = grains.r;
      float y = saturate (Luma (c.rgb));

      if (_Saturation > 0)
        grain = grain * sqrt (1 - _Saturation * _Saturation) + grains.gba * _Saturation;

      float3 noisy = c.rgb + grain * (y * (1 - y)) * (0.8 * _Intensity * SignalWhite);
      if (_Snow > 0)
        noisy = lerp (noisy, Snow (grain, i.uv.y), _Snow);
      return float4 (lerp (c.rgb, noisy, _Amount), c.a);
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
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      ENDCG
    }
  }
}
