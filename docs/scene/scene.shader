// SPDX-License-Identifier: LGPL-2.1-or-later

// The picture behind the demo and the gallery: a meadow at sunset, whose
// horizon is where postfxwater puts its own. It ignores its input.
//
//   videotestsrc ! postfxshader location=scene.shader [material::depth=true]

Shader "Scene" {
  Properties {
    [Toggle] _Depth ("Draw the depth map, black being near", Float) = 0
  }
  SubShader {
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      #include "UnityCG.cginc"
      #include "Drawing.cginc"

      float _Depth;

      static const float2 sun = float2 (0.33, 0.135);
      static const float3 flame = float3 (1, 0.72, 0.3);

      float3 Haze (float x)
      {
        return lerp (float3 (0.78, 0.42, 0.47), float3 (1, 0.68, 0.36),
            Glow (x - sun.x, 0.5));
      }

      float3 Sky (float2 p)
      {
        float2 drift = float2 (_Time.y * 0.04, 0);
        float2 overhead = float2 (p.x * 1.1, 1.9) / (max (p.y, 0) + 0.22);
        float cloud = Clouds (overhead * float2 (1, 1.6) + drift);
        float from_sun = length (p - sun);
        float3 c = lerp (Haze (p.x), float3 (0.36, 0.33, 0.58),
            smoothstep (0.04, 0.4, p.y));

        c = lerp (c, float3 (0.07, 0.13, 0.33), smoothstep (0.2, 0.68, p.y));
        c += Stars (p) * smoothstep (0.3, 0.6, p.y) * (1 - cloud);
        float3 lit = lerp (float3 (1, 0.66, 0.42), float3 (0.62, 0.36, 0.52),
            saturate (from_sun * 1.1));
        c = lerp (c, lit * (1.5 - 0.85 * cloud), smoothstep (0.5, 0.75, cloud) *
            smoothstep (0.1, 0.24, p.y) * smoothstep (0.66, 0.3, p.y));
        c += float3 (0.5, 0.33, 0.12) * Glow (from_sun, 0.085);
        return lerp (c, float3 (1, 0.99, 0.9), Cover (from_sun - 0.034));
      }

      void Mountains (inout Canvas canvas, float2 p)
      {
        for (int k = 0; k < 3; k++) {
          float valley = 1 - 0.8 * Glow (p.x - sun.x, 0.3);
          float top = (0.36 - 0.105 * k) * valley * Ridge (p.x * (2.2 + 0.5 * k) + 17.3 * k + 4);
          float3 rock = lerp (float3 (0.33, 0.27, 0.47), float3 (0.1, 0.11, 0.23), k / 2.0);
          float gullies = Clouds (float2 (p.x * 22 + (p.x - sun.x) * p.y * 30, p.y * 16 + top * 25));
          float mist = 0.5 - 0.14 * k;

          rock *= 0.8 + 0.4 * gullies;
          if (k == 0)
            rock = lerp (rock, float3 (0.9, 0.68, 0.72),
                smoothstep (0.265, 0.29, p.y + 0.14 * gullies));
          mist *= saturate (1.15 - p.y / top) + 0.8 * Glow (p.x - sun.x, 0.2);
          Paint (canvas, lerp (rock, Haze (p.x), mist), 50 - 2 * k, p.y - top);
        }
      }

      void Pines (inout Canvas canvas, float2 p, float spacing, float away, float3 colour)
      {
        float cell = floor (p.x / spacing);
        float woods = smoothstep (0.06, 0.6, abs (cell * spacing - 0.2));
        float height = spacing * (0.9 + 2.2 * Hash (float2 (cell, away))) * (0.25 + woods);
        float boughs = 0.7 + 0.3 * frac (-p.y / height * 7);

        Paint (canvas, colour, away,
            abs (p.x - (cell + 0.5) * spacing) - (1 - p.y / height) * boughs * spacing * 0.6);
      }

      void Village (inout Canvas canvas, float2 p)
      {
        float cell = clamp (floor (p.x / 0.052), -8, 1), luck = Hash (float2 (cell, 3));
        float2 q = float2 (p.x - (cell + 0.4 + 0.2 * luck) * 0.052, p.y);
        bool tower = cell == -3;
        float width = tower ? 0.011 : 0.019;
        float eaves = tower ? 0.075 : 0.017 + 0.017 * luck;
        float roof = q.y - eaves - (width - abs (q.x)) * (tower ? 4 : 0.7);
        float3 wall = lerp (float3 (0.42, 0.2, 0.2), float3 (0.42, 0.36, 0.4), frac (7 * luck));
        float2 pane = floor (q / float2 (0.011, 0.015));
        float2 within = q - (pane + 0.5) * float2 (0.011, 0.015);
        bool lit = Hash (pane + cell * 5) < 0.7 && abs (pane.x + 0.5) < 1 &&
            (pane.y + 0.8) * 0.015 < eaves;

        wall = lerp (wall, float3 (0.12, 0.09, 0.15), Cover (eaves - q.y));
        wall = lerp (wall, float3 (1, 0.93, 0.62), lit * Cover (Box (within, float2 (0.0026, 0.0036))));
        Paint (canvas, wall, 38, max (abs (q.x) - width, roof * (tower ? 0.25 : 0.8)));
      }

      // Across the ground, at a distance; both in eye heights.
      float PathAt (float away) { return 0.55 * sin (away * 0.42 + 1.9) + 0.45 - 0.13 * away; }

      float2 LampAt (int k)
      {
        float away = 3.1 * pow (1.3, k);
        return float2 (PathAt (away) + (k % 2 ? 0.85 : -0.85), away);
      }

      void Meadow (inout Canvas canvas, float2 p)
      {
        float away = 1 / (max (-p.y, 0) + 0.026 * saturate (1 + p.y * 12));
        float2 ground = float2 (p.x, 1) * away;
        float blades = Noise (float2 (p.x * 330 + Noise (p * 40) * 1.5, p.y * 75)) - 0.5;
        float near = saturate (-p.y * 3);
        float3 c = lerp (float3 (0.1, 0.19, 0.13), float3 (0.33, 0.38, 0.15), Clouds (ground * 0.9));
        float path = abs (ground.x - PathAt (away)) + 0.2 * Noise (ground * 5) + 0.08 * blades;

        c *= 1 + 0.55 * blades * near;
        c = lerp (c, float3 (0.42, 0.32, 0.3) * (0.75 + 0.5 * Clouds (ground * 9)),
            smoothstep (0.62, 0.55, path));
        float light = 0;
        for (int k = 0; k < 9; k++)
          light += Glow (length (ground - LampAt (k)), 0.55);
        c *= 0.7 + 1.3 * light * flame;
        c = lerp (c, Haze (p.x) * 0.5, away / 110 + 0.2 * Glow (p.x - sun.x, 0.3) * (1 - near));
        Paint (canvas, c, away, p.y);
      }

      void Lamp (inout Canvas canvas, float2 p, float2 at)
      {
        float2 q = p * at.y - float2 (at.x, -1);
        float globe = length (q - float2 (0, 0.55)) - 0.055;
        float post = min (Box (q - float2 (0, 0.25), float2 (0.013, 0.25)),
            Box (q - float2 (0, 0.49), float2 (0.032, 0.012)));

        Paint (canvas, float3 (0.07, 0.06, 0.08), at.y, post / at.y);
        canvas.colour += 0.3 * flame * Glow (globe, 0.05);
        Paint (canvas, float3 (1, 0.97, 0.8), at.y, globe / at.y);
      }

      void SkyLantern (inout Canvas canvas, float2 p, int k)
      {
        float away = 26 - 2.2 * k, luck = Hash (float2 (k, 9));
        float2 at = float2 (1.5 * frac (k * 0.618 + 0.1) - 0.8, 0.16 + 0.33 * luck) +
            sin (_Time.y * float2 (0.5, 0.23) + float2 (k * 2, k)) * 0.5 / away;
        float2 q = (p - at) * away;
        float paper = Box (q * float2 (1 - 1.6 * clamp (q.y, -0.2, 0.2), 1), float2 (0.04, 0.08)) - 0.06;

        Paint (canvas, lerp (float3 (1, 0.98, 0.75), float3 (1, 0.55, 0.2),
            saturate (q.y * 4 + 0.4)), away, paper / away);
      }

      float4 frag (v2f_img i) : SV_Target
      {
        float2 p = (i.uv - float2 (0.5, 0.4)) * float2 (_FrameAspect, 1);
        Canvas canvas = { Sky (p), 50 };

        Mountains (canvas, p);
        Pines (canvas, p + float2 (0.007, 0), 0.017, 42, float3 (0.09, 0.11, 0.18));
        Pines (canvas, p, 0.027, 40, float3 (0.04, 0.07, 0.11));
        Village (canvas, p);
        Meadow (canvas, p);
        for (int k = 0; k < 8; k++)
          SkyLantern (canvas, p, k);
        for (int k = 8; k >= 0; k--)
          Lamp (canvas, p, LampAt (k));

        // Most of the range goes to the meadow, as it does to water's lake.
        float depth = min (canvas.away / 16, 0.85 + 0.15 * canvas.away / 50);
        return float4 (_Depth ? depth : canvas.colour, 1);
      }
      ENDCG
    }
  }
}
