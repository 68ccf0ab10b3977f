// SPDX-License-Identifier: LGPL-2.1-or-later

Shader "Water" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Amount ("Strength of the effect", Range (0, 1)) = 1
    _Level ("Horizon, from the top: 0 floods the frame", Range (0, 1)) = 0.6
    _WaveHeight ("Height of all waves and ripples: 0 is still water", Range (0, 10)) = 1
    _WaveScale ("Size of all waves and ripples", Range (0.05, 20)) = 1
    _WaveSpeed ("Speed of all waves and ripples", Range (0, 20)) = 1

    _Steepness ("Sharpness of each wave's crests", Vector) = (1, 1, 1, 1)
    _Amplitude ("Height of each wave", Vector) = (0.1, 0.075, 0.05, 0.035)
    _Frequency ("Radians of each wave to a unit of distance", Vector) = (0.83, 1.21, 1.73, 2.39)
    _Speed ("Radians of each wave to a second", Vector) = (1, 1.2, 1.45, 1.7)
    _DirectionAB ("Where waves 1 and 2 come from: right, far, right, far", Vector) = (0.3, 0.95, -0.55, 0.83)
    _DirectionCD ("Where waves 3 and 4 come from: right, far, right, far", Vector) = (0.72, 0.69, -0.17, 0.98)

    [Normal] _WaveMap1 ("Tiling normal map for the long ripples", 2D) = "bump" {}
    [Normal] _WaveMap2 ("Tiling normal map for the ripples that cross them", 2D) = "bump" {}
    [Normal] _BumpMap ("Tiling normal map for the finest ripples", 2D) = "bump" {}
    _RippleHeight ("Height of the ripples, beside the four waves", Range (0, 10)) = 1
    _Distortion ("How far waves bend the reflection and the bed", Range (0, 10)) = 1

    _ReflectionTexture ("Image to reflect, in place of the frame", 2D) = "black" {}
    _SkyColor ("Colour reflected where the picture runs out", Color) = (0.53, 0.68, 0.84, 1)
    _RefractionTexture ("Image under the water, in place of the frame", 2D) = "black" {}
    _RefractBias ("Added to the share of refraction: -1 is a mirror, 1 has no reflection", Range (-1, 1)) = 0.05
    _RefractPower ("How steep a view it takes to see into the water", Range (0.05, 20)) = 0.8
    [Data] _FresnelMap ("Share of refraction, from a grazing view at the left to straight down at the right", 2D) = "black" {}

    _WaterColor ("Colour of deep water", Color) = (0.03, 0.14, 0.19, 1)
    _Clarity ("How far one sees through the water", Range (0.01, 100)) = 1
    _CausticPower ("Brightness of the net of light on the bed", Range (0, 10)) = 0.5
    _DepthTexture ("Depth of the scene, black being near: what is nearer than the water stands out of it", 2D) = "white" {}

    _DiffuseColor ("Colour of the light on the water", Color) = (1, 1, 1, 1)
    _SpecularColor ("Colour of the glints", Color) = (0.6, 0.58, 0.52, 1)
    _Shininess ("Tightness of the glints", Range (1, 5000)) = 600
    _LightDirection ("Towards the light: right, up, far", Vector) = (0.35, 0.65, 1, 0)
  }
  SubShader {
    Tags {
      "Description" = "A lake that reflects and refracts the picture"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Waves.cginc"

    float _Level, _WaveHeight, _WaveScale;

    // The eye is this far above the water, in the waves' units.
    #define EYE_HEIGHT 6.0
    // The far shore hides the vanishing line, this far above the horizon.
    #define SHORE 0.0625

    // On a pixel's edge, so that still water mirrors whole pixels.
    static const float Horizon = 1 - floor (_Level * _ScreenParams.y + 0.5) / _ScreenParams.y;

    // Perspective flattens waves, so the grid needs more rows than columns.
    static const float GridRows = ceil (_ScreenParams.y / ceil (_ScreenParams.y / 720));
    static const float GridColumns = ceil (_ScreenParams.x / ceil (_ScreenParams.x / 480));

    // From the eye through a pixel: right, down, and 1 ahead.
    float2 Ray (float2 uv)
    {
      return float2 ((uv.x - 0.5) * _FrameAspect, max (Horizon - uv.y, 0) + SHORE);
    }
    ENDCG

    // The surface's tilt, the pattern of the caustics, and its height.
    Pass {
      Tags { "Target" = "_Surface" "Width" = "GridColumns" "Height" = "GridRows" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag

      sampler2D _WaveMap1, _WaveMap2, _BumpMap;
      float4 _WaveMap1_TexelSize, _WaveMap2_TexelSize, _BumpMap_TexelSize;
      float _WaveMap1_IsSet, _WaveMap2_IsSet, _BumpMap_IsSet;
      float4 _Steepness, _Amplitude, _Frequency, _Speed, _DirectionAB, _DirectionCD;
      float _WaveSpeed, _RippleHeight;

      static const float Seconds = _Time.y * _WaveSpeed;

      Gerstner Swell (float spacing)
      {
        float4 x = float4 (_DirectionAB.xz, _DirectionCD.xz);
        float4 z = float4 (_DirectionAB.yw, _DirectionCD.yw);
        float4 number = abs (_Frequency) * sqrt (x * x + z * z);
        Gerstner waves = { _Steepness, _Amplitude * _WaveHeight * Resolved (number * spacing),
          _Frequency, x, z, _Speed * Seconds };

        return waves;
      }

      // Each layer's map has its own size, angle and drift, to hide the tiles.
      float2 Layer (uint layer, sampler2D map, float4 texel_size, bool is_set,
          float2 p, float spacing)
      {
        float longest = float3 (2.6, 1.15, 0.5)[layer], tile = 9 * longest;
        float2 turn = float2 (1, float3 (0.2, -0.35, 0.1)[layer]);
        float2 at = float2 (dot (p, turn * float2 (1, -1)), dot (p, turn.yx));

        if (!is_set)
          return 0.04 * Ripples (p, Seconds, spacing, longest, layer);
        return 0.3 * MapTilt (map, texel_size,
            at / tile + frac (turn.yx * Seconds * 0.35 / tile), spacing / tile);
      }

      float4 frag (v2f_img i) : SV_Target
      {
        float2 ray = Ray (i.uv);
        float away = EYE_HEIGHT / _WaveScale / ray.y;
        float spacing = away * max (1 / (ray.y * GridRows), _FrameAspect / GridColumns);
        float2 p = float2 (ray.x, 1) * away;
        Gerstner swell = Swell (spacing);

        // Steps back to the vertex that the waves have moved onto the ray.
        float3 offset = GerstnerOffset (swell, p);
        p -= offset.xz + float2 (ray.x, 1) * offset.y / (ray.y + 0.2);

        float2 a = Layer (0, _WaveMap1, _WaveMap1_TexelSize, _WaveMap1_IsSet, p, spacing);
        float2 b = Layer (1, _WaveMap2, _WaveMap2_TexelSize, _WaveMap2_IsSet, p, spacing);
        float2 c = Layer (2, _BumpMap, _BumpMap_TexelSize, _BumpMap_IsSet, p, spacing);
        float2 tilt = GerstnerTilt (swell, p) + (a + b + c) * _RippleHeight * _WaveHeight;

        return lerp (0, float4 (tilt, 30 * (a.x + b.x), offset.y * _WaveScale / EYE_HEIGHT),
            i.uv.y < Horizon + 2 / GridRows);
      }
      ENDCG
    }

    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag

      sampler2D _MainTex, _Surface, _DepthTexture;
      Texture2D _ReflectionTexture, _RefractionTexture, _FresnelMap;
      SamplerState sampler_linear_clamp;
      float _ReflectionTexture_IsSet, _RefractionTexture_IsSet, _FresnelMap_IsSet, _DepthTexture_IsSet;
      float4 _SkyColor, _WaterColor, _DiffuseColor, _SpecularColor, _LightDirection;
      float _Amount, _Distortion, _RefractBias, _RefractPower, _Clarity, _CausticPower, _Shininess;

      // Turns back at the frame's edges, where clamping would smear.
      float Fold (float x) { return 1 - abs (1 - abs (x)); }

      float3 Over (float3 under, Texture2D image, float2 uv)
      {
        float4 texel = image.Sample (sampler_linear_clamp, uv);
        return lerp (under, texel.rgb, texel.a);
      }

      // `at` is across the frame, and up from the horizon.
      float3 Reflected (float2 at)
      {
        float base = _ReflectionTexture_IsSet ? min (Horizon, 1 - Horizon) : Horizon;
        float2 uv = float2 (Fold (at.x), 1 - abs (1 - base - at.y));
        float3 sky = ColorToSignal (_SkyColor.rgb);

        if (_ReflectionTexture_IsSet)
          return Over (sky, _ReflectionTexture, uv);
        return lerp (tex2D (_MainTex, uv).rgb, sky,
            saturate ((base + at.y - 1) / clamp (1 - base, 1e-6, 0.25)));
      }

      float3 Bed (float2 at)
      {
        float2 uv = float2 (Fold (at.x), abs (Horizon - at.y));
        float3 bed = tex2D (_MainTex, uv).rgb;

        return _RefractionTexture_IsSet ? Over (bed, _RefractionTexture, uv) : bed;
      }

      float RefractionShare (float facing)
      {
        if (_FresnelMap_IsSet)
          return _FresnelMap.Sample (sampler_linear_clamp, float2 (facing, 0.5)).r;
        return saturate (_RefractBias + pow (max (facing, 0), _RefractPower));
      }

      float4 frag (v2f_img i) : SV_Target
      {
        float4 c = tex2D (_MainTex, i.uv), surface = tex2D (_Surface, i.uv);
        float2 ray = Ray (i.uv), at = float2 (i.uv.x, Horizon - i.uv.y);
        float3 normal = TiltToNormal (surface.xy);
        float3 view = normalize (float3 (-ray.x, ray.y, -1));
        float3 light = _LightDirection.xyz / max (length (_LightDirection.xyz), 1e-6);
        float2 bend = surface.xy * _Distortion * float2 (0.5 / _FrameAspect, -2) * (at.y + 0.02);

        float clear = exp2 (-1 / (ray.y * _Clarity) / 1.5);
        float net = saturate (1 - abs (surface.z));
        float caustic = 1 + _CausticPower * saturate (_WaveHeight) * (net * net - 0.3);
        float3 refracted = lerp (ColorToSignal (_WaterColor.rgb), Bed (at - 0.3 * bend) * caustic, clear);
        float3 water = lerp (Reflected (at + bend), refracted, RefractionShare (dot (view, normal)));

        water *= _DiffuseColor.rgb * (1 + 0.5 * dot (surface.xy, light.xz));
        water += ColorToSignal (_SpecularColor.rgb) *
            pow (max (dot (normal, normalize (view + light)), 0), _Shininess);
        c.rgb = lerp (c.rgb, water, (at.y > 0) * _Amount);
        return c;
      }
      ENDCG
    }
  }
}
