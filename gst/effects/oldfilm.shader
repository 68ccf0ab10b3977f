// SPDX-License-Identifier: LGPL-2.1-or-later

// The picture weaves in the gate, flickers and gains contrast. It is given
// grain and scratches, darkens towards the corners, gathers dust and is toned.
// Dust changes 24 times a second at any frame rate, and grain on every frame.
// PQ and HLG get the same look, within the range of SDR.

Shader "Old film" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Sepia ("Brown toning and fading; 0 is neutral", Range (0, 1)) = 0.7
    _Saturation ("How much of the picture's colour remains", Range (0, 1)) = 0
    _Contrast ("Factor on the distance from mid-gray", Range (0, 4)) = 1.15
    _Flicker ("Unsteadiness of the light", Range (0, 1)) = 0.3
    _Weave ("Furthest that the picture drifts, in frame heights", Range (0, 0.05)) = 0.002
    _Grain ("Strength of the grain", Range (0, 1)) = 0.18
    _GrainSize ("Size of a grain, in frame heights", Range (0.0001, 0.02)) = 0.002
    _Scratches ("Number of scratches", Range (0, 1)) = 0.4
    _Dust ("Number of specks and hairs", Range (0, 1)) = 0.4
    _Vignette ("Darkening of the corners", Range (0, 1)) = 0.6
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Sepia, flicker, gate weave, grain, scratches and dust"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "FilmDamage.cginc"
    #include "Grain.cginc"
    #include "Vignette.cginc"

    Texture2D _MainTex;
    SamplerState sampler_point_clamp, sampler_linear_clamp;
    float _Sepia, _Saturation, _Contrast, _Flicker, _Weave, _Grain, _GrainSize;
    float _Scratches, _Dust, _Vignette, _Amount;

    float2 GrainSize () { return _GrainSize; }

    // A slow drift and a quick tremble, together within -1 to 1.
    float Unsteady (uint stream, float slow, float quick, float tremble)
    {
      return lerp (Wander (SeedKey (stream), _Time.y * slow),
          Wander (SeedKey (stream + 1), _Time.y * quick), tremble);
    }

    // Where pixels are too small for their steps to show, whole ones keep the
    // picture sharp.
    float3 Woven (float2 uv)
    {
      uv += _Weave * float2 (Unsteady (0, 1.7, 9, 0.25) / _FrameAspect, Unsteady (2, 2.3, 13, 0.5));
      if (_ScreenParams.y >= 720)
        return _MainTex.Sample (sampler_point_clamp, uv).rgb;
      return _MainTex.Sample (sampler_linear_clamp, uv).rgb;
    }

    // Black and white fade to brown and cream, and midtones take most colour.
    float3 Tone (float3 c)
    {
      float3 toned = lerp (float3 (0.075, 0.05, 0.035), float3 (0.99, 0.94, 0.83), c) +
          c * (1 - c) * float3 (0.34, 0.02, -0.32);
      return lerp (c, toned, _Sepia);
    }

    float4 frag (v2f_img i) : SV_Target
    {
      float4 frame = _MainTex.Sample (sampler_point_clamp, i.uv);
      float2 p = i.uv * float2 (_FrameAspect, 1);
      float3 c = SignalToColor (Woven (i.uv));

      c = _Saturation > 0 ? lerp (Luma (c), c, _Saturation) : Luma (c);
      c *= 1 + 0.25 * _Flicker * Unsteady (4, 2.9, 17, 0.6);
      c = lerp (0.5, c, _Contrast);
      if (_Grain > 0)
        c += Grain (i.uv).r * _Grain / 5;
      if (_Scratches > 0)
        c += Scratches (p, _Scratches);
      c = saturate (c) * (1 - _Vignette * Vignette (i.uv - 0.5, 0.2, 0.7, -0.3));
      if (_Dust > 0)
        c = AddDust (c, p, _Dust);
      return float4 (lerp (frame.rgb, ColorToSignal (Tone (c)), _Amount), frame.a);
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
