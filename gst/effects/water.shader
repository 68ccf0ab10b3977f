// SPDX-License-Identifier: LGPL-2.1-or-later

// Below the horizon lies a plane of water, seen from 6 units above it. Four
// Gerstner waves move it, with a component of each vector property for each
// wave: `amplitude-x` to `amplitude-w`. Three layers of ripples ride on them,
// from normal maps or else computed. The share of refraction, against
// reflection, is `saturate (refract-bias + pow (dot (view, normal), refract-power))`.
// The presets are `calm`, `choppy` and `pool`.
//
// A `reflection-texture` is mirrored as the frame would be. With `level` under
// 0.5 it moves down, so that it still fills the water.
//
// What a `depth-texture` puts nearer than the water stands out of it and is
// reflected. The water's own depth is `1 / (1 + 16 * y)` at `y` frame heights
// below the horizon. Once `depth-near` or `depth-far` is set, 0 is a hole, which
// the water covers.

Shader "Water" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Amount ("Strength of the effect", Range (0, 1)) = 1
    _Level ("Horizon, from the top: 0 floods the frame", Range (0, 1)) = 0.6
    _WaveHeight ("Height of all waves and ripples: 0 is still water", Range (0, 10)) = 1
    _WaveScale ("Size of all waves and ripples", Range (0.05, 20)) = 1
    _WaveSpeed ("Speed of all waves and ripples", Range (0, 20)) = 1
    [Enum (Auto, 0, Full, 1, Half, 2)]
    _Resolution ("Detail of the water: auto is half for waves on more than 720 rows", Float) = 0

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
    _SkyColor ("Colour reflected where the picture runs out", Color) = (0.4, 0.57, 0.78, 1)
    _RefractionTexture ("Image under the water, in place of the frame", 2D) = "black" {}
    _RefractBias ("Added to the share of refraction: -1 is a mirror, 1 has no reflection", Range (-1, 1)) = 0
    _RefractPower ("How steep a view it takes to see into the water", Range (0.05, 20)) = 1
    [Data] _FresnelMap ("Share of refraction, from a grazing view at the left to straight down at the right", 2D) = "black" {}

    _WaterColor ("Colour of deep water", Color) = (0.02, 0.09, 0.14, 1)
    _Clarity ("How far one sees through the water", Range (0.01, 100)) = 1
    _CausticPower ("Brightness of the net of light on the bed", Range (0, 10)) = 0.5
    _DepthTexture ("Depth of the scene, black being near", 2D) = "white" {}
    _DepthNear ("The texture's value at the eye, as a share of its white", Range (0, 1)) = 0
    _DepthFar ("The texture's value at the far shore, as a share of its white", Range (0, 1)) = 1
    [Toggle] _DepthInvert ("Swap near and far, for textures in which white is near", Float) = 0

    _DiffuseColor ("Colour of the light on the water", Color) = (1, 1, 1, 1)
    _SpecularColor ("Colour of the glints", Color) = (0.2, 0.19, 0.17, 1)
    _Shininess ("Tightness of the glints", Range (1, 5000)) = 400
    _LightDirection ("Towards the light: right, up, far", Vector) = (0.35, 0.42, 1, 0)
  }
  SubShader {
    Tags {
      "Description" = "A lake that reflects and refracts the picture"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #pragma vertex vert_img
    #pragma fragment frag
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Depth.cginc"
    #include "Waves.cginc"

    sampler2D _MainTex, _Surface;
    Texture2D _DepthTexture;
    SamplerState sampler_point_clamp, sampler_linear_clamp;
    float _Level, _WaveHeight, _WaveScale, _DepthTexture_IsSet;
    int _Resolution;

    #define EYE_HEIGHT 6.0
    // The far shore hides the vanishing line, this far above the horizon.
    #define SHORE 0.0625
    #define PROBES 64

    static const float Rows = _ScreenParams.y;
    static const float Coarseness = _Resolution ? _Resolution : _WaveHeight > 0 && Rows > 720 ? 2 : 1;
    // On a pixel's edge, so that still water mirrors whole pixels.
    static const float Horizon = 1 - floor (_Level * Rows + 0.5) / Rows;

    // Perspective flattens waves, so their grid has more rows than columns.
    static const float2 Grid = ceil (_ScreenParams.xy / ceil (_ScreenParams.xy / float2 (320, 720)));

    // From the eye through a pixel: right, down, and 1 ahead.
    float2 Ray (float2 uv)
    {
      return float2 ((uv.x - 0.5) * _FrameAspect, max (Horizon - uv.y, 0) + SHORE);
    }

    // Unfiltered, since a blend of near and far is neither.
    float DepthAt (float2 uv)
    {
      float value = _DepthTexture.Sample (sampler_point_clamp, uv).r;
      return DepthIsMeasured && IsDepthHole (value) ? 1 : DecodeDepth (value);
    }

    // The row at which the water has this depth.
    float Waterline (float depth) { return Horizon + SHORE - SHORE / max (depth, 0.01); }
    ENDCG

    // The surface's tilt, the pattern of the caustics, and the height.
    Pass {
      Tags { "Target" = "_Surface" "Width" = "Grid.x" "Height" = "Grid.y" }
      CGPROGRAM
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
        float longest = float3 (2.3, 1.2, 0.62)[layer], tile = 9 * longest;
        float height = float3 (0.036, 0.028, 0.018)[layer];
        float2 turn = float2 (1, float3 (0.2, -0.35, 0.1)[layer]);
        float2 at = float2 (dot (p, turn * float2 (1, -1)), dot (p, turn.yx));

        if (!is_set)
          return height * Ripples (p, Seconds, spacing, longest, layer);
        return 8 * height * MapTilt (map, texel_size,
            at / tile + frac (turn.yx * Seconds * 0.35 / tile), spacing / tile);
      }

      float4 frag (v2f_img i) : SV_Target
      {
        float2 ray = Ray (i.uv);
        float away = EYE_HEIGHT / _WaveScale / ray.y;
        float spacing = away * max (1 / (ray.y * Grid.y), 0.7 * _FrameAspect / Grid.x);
        float2 p = float2 (ray.x, 1) * away;
        Gerstner swell = Swell (spacing);

        // Steps back to the vertex that the waves have moved onto the ray.
        float3 offset = GerstnerOffset (swell, p);
        p = clamp (p - offset.xz - float2 (ray.x, 1) * offset.y / (ray.y + 0.2), -1e4, 1e4);

        float2 a = Layer (0, _WaveMap1, _WaveMap1_TexelSize, _WaveMap1_IsSet, p, spacing);
        float2 b = Layer (1, _WaveMap2, _WaveMap2_TexelSize, _WaveMap2_IsSet, p, spacing);
        float2 c = Layer (2, _BumpMap, _BumpMap_TexelSize, _BumpMap_IsSet, p, spacing);
        float2 tilt = GerstnerTilt (swell, p) + (a + b + c) * _RippleHeight * _WaveHeight;
        float4 surface = float4 (tilt, 36 * (a.x + b.x), offset.y / away);

        return lerp (0, surface, i.uv.y < Horizon + 8 / Grid.y);
      }
      ENDCG
    }

    // With depth, a few rows are searched for things that stand in the water.
    Pass {
      Tags { "Target" = "_Probes" "Width" = "ceil (_ScreenParams.x / Coarseness)" "Height" = "PROBES" }
      CGPROGRAM
      float4 frag (v2f_img i) : SV_Target
      {
        float waterline = Waterline (DepthAt (i.uv));

        return float4 (waterline, i.uv.y > waterline ? 2 * waterline - i.uv.y : 2, 0, 0);
      }
      ENDCG
    }

    // The waterline of the nearest of them whose reflection falls on each pixel.
    Pass {
      Tags { "Target" = "_Mirrors" "Width" = "ceil (_ScreenParams.x / Coarseness)" "Height" = "2 * PROBES" }
      CGPROGRAM
      Texture2D _Probes;

      float4 frag (v2f_img i) : SV_Target
      {
        float nearest = Horizon;

        for (int k = 0; k < PROBES; k++) {
          float4 probe = _Probes.Sample (sampler_point_clamp, float2 (i.uv.x, (k + 0.5) / PROBES));

          nearest = min (nearest, abs (probe.y - i.uv.y) < 2.0 / PROBES ? probe.x : 1);
        }
        return nearest;
      }
      ENDCG
    }

    // The shaded water. Like the grid, it runs a little past the horizon, for
    // the filter that enlarges it.
    Pass {
      Tags { "Target" = "_Water" "Downscale" = "Coarseness" "Storage" = "Frame" }
      CGPROGRAM
      Texture2D _Mirrors, _ReflectionTexture, _RefractionTexture, _FresnelMap;
      float _ReflectionTexture_IsSet, _RefractionTexture_IsSet, _FresnelMap_IsSet;
      float4 _MainTex_TexelSize, _ReflectionTexture_TexelSize, _RefractionTexture_TexelSize;
      float4 _SkyColor, _WaterColor, _DiffuseColor, _SpecularColor, _LightDirection;
      float _Distortion, _RefractBias, _RefractPower, _Clarity, _CausticPower, _Shininess;

      // In a field of interlaced video, it can be the last but one of the frame.
      static const float LastDryRow = Horizon + _MainTex_TexelSize.y - 0.5 / Rows;

      // Turns back at the frame's edges, where clamping would smear.
      float2 Fold (float2 uv) { return 1 - abs (1 - abs (uv)); }

      float3 Over (float3 under, Texture2D image, float4 texel_size, float2 uv)
      {
        float2 shrink = texel_size.zw / _ScreenParams.xy * Coarseness;
        float4 texel = image.SampleLevel (sampler_linear_clamp, Fold (uv), log2 (max (shrink.x, shrink.y)));

        return lerp (under, texel.rgb, texel.a);
      }

      // The bend dies away towards the row that mirrors, so no seam opens there.
      float Mirrored (float2 uv, float row, float2 bend)
      {
        return 2 * row - uv.y - bend.y * (row - uv.y + 0.02);
      }

      float3 Reflected (float2 uv, float2 bend)
      {
        float3 sky = ColorToSignal (_SkyColor.rgb);
        float2 at = float2 (uv.x + bend.x * (Horizon - uv.y + 0.02),
            max (Mirrored (uv, Horizon, bend), LastDryRow));

        if (_ReflectionTexture_IsSet)
          return Over (sky, _ReflectionTexture, _ReflectionTexture_TexelSize,
              at - float2 (0, max (2 * Horizon - 1, 0)));
        if (_DepthTexture_IsSet) {
          float row = _Mirrors.Sample (sampler_point_clamp, float2 (at.x, uv.y)).r;
          float2 near = float2 (at.x, Mirrored (uv, row, bend));

          at.y = Waterline (DepthAt (near)) < lerp (row, Horizon, 0.2) ? near.y : at.y;
        }
        return lerp (tex2D (_MainTex, Fold (at)).rgb, sky,
            Horizon == 1 ? 1 : saturate ((at.y - 1) / min (1 - Horizon, 0.25)));
      }

      float3 Refracted (float2 uv, float2 bend, float pattern)
      {
        float2 bent = uv - 0.3 * bend * (Horizon - uv.y + 0.02);
        // In eye heights along the ray.
        float depth = 0.7 / Ray (uv).y;

        if (_DepthTexture_IsSet) {
          bent = Waterline (DepthAt (bent)) < bent.y ? uv : bent;
          depth = max (DepthAt (bent) / SHORE - 1 / Ray (uv).y, 0) + 0.5 * depth;
        }

        float3 bed = tex2D (_MainTex, Fold (bent)).rgb;
        float net = saturate (1 - abs (pattern));

        if (_RefractionTexture_IsSet)
          bed = Over (bed, _RefractionTexture, _RefractionTexture_TexelSize, bent);
        bed *= 1 + _CausticPower * saturate (4 * _WaveHeight) * (net * net - 0.3);
        return lerp (ColorToSignal (_WaterColor.rgb), bed, exp2 (-depth / _Clarity));
      }

      float RefractionShare (float facing)
      {
        if (_FresnelMap_IsSet)
          return _FresnelMap.Sample (sampler_linear_clamp, float2 (facing, 0.5)).r;
        return saturate (_RefractBias + saturate (pow (facing, _RefractPower)));
      }

      float4 frag (v2f_img i) : SV_Target
      {
        float3 surface = tex2D (_Surface, i.uv).xyz;
        float2 ray = Ray (i.uv), tilt = clamp (surface.xy, -1, 1);
        float3 normal = TiltToNormal (tilt);
        float3 view = normalize (float3 (-ray.x, ray.y, -1));
        float3 light = _LightDirection.xyz / max (length (_LightDirection.xyz), 1e-6);
        float2 bend = tilt * float2 (0.5 / _FrameAspect, 1.3) * _Distortion;

        float3 water = lerp (Reflected (i.uv, bend), Refracted (i.uv, bend, surface.z),
            RefractionShare (saturate (dot (view, normal))));
        float glint = pow (saturate (dot (normal, normalize (view + light))), _Shininess);

        water *= _DiffuseColor.rgb * (1 + 0.5 * dot (tilt, light.xz));
        water += ColorToSignal (_SpecularColor.rgb) * saturate (glint);
        return float4 (lerp (0, water, i.uv.y < Horizon + 4 / Rows), 1);
      }
      ENDCG
    }

    Pass {
      CGPROGRAM
      sampler2D _Water;
      float _Amount;

      float4 frag (v2f_img i) : SV_Target
      {
        float4 c = tex2D (_MainTex, i.uv);
        float3 water = tex2D (_Water, i.uv).rgb;

        if (_DepthTexture_IsSet)
          water = lerp (water, c.rgb,
              saturate ((i.uv.y - tex2D (_Surface, i.uv).w - Waterline (DepthAt (i.uv))) * 400));
        c.rgb = lerp (c.rgb, water, (i.uv.y < Horizon) * _Amount);
        return c;
      }
      ENDCG
    }
  }
}
