// SPDX-License-Identifier: LGPL-2.1-or-later

// Each pixel becomes a disc whose radius grows from 0 at the edge of the focus
// range to `aperture` at 0.4 beyond it. What is in front spreads over what is
// sharp; what is sharp stays out of the blur behind it. Discs are drawn in a
// reduced picture, so their rims are soft, by a quarter of the default aperture,
// and blurs smaller than that are a mix with the sharp picture.
//
// For 16-bit millimetres from 2 m to 5 m, depth-near is 2000 / 65535 = 0.0305
// and depth-far is 0.0763.

Shader "Depth of field" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    [Data] _DepthTexture ("Depth of each pixel: black is near. Without one, depth rises from the bottom of the frame to the top", 2D) = "white" {}
    _Focus ("Depth that is sharp: 0 is the nearest, 1 the farthest", Range (0, 1)) = 0.5
    _FocusRange ("Span of depths around the focus that stay sharp", Range (0, 1)) = 0.1
    _Aperture ("Radius of the strongest blur, in frame heights", Range (0, 0.1)) = 0.015
    _Highlights ("How much bright spots stand out as discs", Range (0, 1)) = 0.5
    _DepthNear ("The texture's value for the nearest depth, as a share of its white", Range (0, 1)) = 0
    _DepthFar ("The texture's value for the farthest depth, as a share of its white", Range (0, 1)) = 1
    [Toggle] _DepthInvert ("Swap near and far, for textures in which white is near", Float) = 0
    [Enum (Auto, 0, Fill, 1, None, 2)]
    _DepthHoles ("Whether 0 is a hole, filled from around it. Auto fills once depth-near or depth-far is set", Float) = 0
    [Toggle] _ShowDepth ("Draw the depth instead: 0 is black, 1 white", Float) = 0
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Blurs what is out of focus, by a depth texture or as a tilt-shift lens"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #pragma vertex vert_img
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Depth.cginc"
    #include "Filter.cginc"

    Texture2D _DepthTexture, _Known, _Nearby, _Around, _Texels, _Circle, _BoxedColor,
        _BoxedCircle, _Color, _Densities, _Discs, _Bokeh, _Spill;
    float4 _DepthTexture_TexelSize;
    float _DepthTexture_IsSet, _Focus, _FocusRange, _Aperture, _Highlights, _ShowDepth, _Amount;
    int _DepthHoles;

    #define HOLES_FILL 1
    #define HOLES_NONE 2
    // The depth over which the blur grows to its full radius.
    #define FALLOFF 0.4
    #define MOST_RINGS 8
    #define MOST_BOOST 60

    // Discs are drawn in a small picture. Its texels grow with the root of the
    // aperture, which keeps the cost about level.
    static const float2 FullPixels = InTexels (_Aperture, _MainTex_TexelSize.zw);
    static const float LeastPixels = min (FullPixels.x, FullPixels.y);
    static const float WantedRings = min (33 * sqrt (max (_Aperture, 0.005)), MOST_RINGS);
    static const int WantedScale = Counted (max (LeastPixels / WantedRings,
        max (FullPixels.x, FullPixels.y) / (1.5 * MOST_RINGS)) - 0.25);
    static const int Boxes = Counted (WantedScale / 4.0);
    static const int BoxSide = Counted ((float) WantedScale / Boxes - 0.5);
    static const int Scale = Boxes * BoxSide;
    // From here on, lengths are in the longer side of a texel.
    static const float Full = LeastPixels / Scale;
    static const float2 Texel = min (InTexels (1, _MainTex_TexelSize.zw).yx / InTexels (1, _MainTex_TexelSize.zw), 1);

    float Square (float x) { return x * x; }

    // Depth.

    // Depth times weight, and weight. Most holes are background that the sensor
    // could not see behind an edge, so far neighbours count for more.
    float4 Known (v2f_img i) : SV_Target
    {
      float value = Point (_DepthTexture, i.uv).r, depth = DecodeDepth (value);
      return float4 (depth, 1, pow (depth + 0.1, 4) * float2 (depth, 1)) * !IsDepthHole (value);
    }

    float4 Nearby (v2f_img i) : SV_Target { return Smooth (_Known, i.uv); }
    float4 Around (v2f_img i) : SV_Target { return Smooth (_Nearby, i.uv); }

    // Of the depth texture's own texels.
    float TexelDepth (float2 uv)
    {
      if (DepthIsMeasured ? _DepthHoles == HOLES_NONE : _DepthHoles != HOLES_FILL)
        return DecodeDepth (Point (_DepthTexture, uv).r);

      float2 own = Smooth (_Known, uv).xy;
      float2 around = Smooth (_Nearby, uv).zw + 1e-5 * Smooth (_Around, uv).zw + 1e-13;
      float nearest = 2;

      // A hole beside a surface joins it, which smooths a ragged outline.
      for (int k = 0; k < 4; k++) {
        float2 step = float2 (k < 2, k >= 2) * (k % 2 * 2 - 1);
        float2 other = Point (_Known, uv + step * _DepthTexture_TexelSize.xy).xy;

        nearest = min (nearest, other.x + 2 * (1 - other.y));
      }
      return saturate (own.y > 0 ? own.x : nearest < 2 ? nearest : around.x / around.y);
    }

    // The circle of confusion over the aperture, negative in front of the focus;
    // how much of the small picture that calls for; and the depth.
    float3 Defocus (float depth)
    {
      float away = depth - _Focus;
      float circle = clamp ((away - clamp (away, -_FocusRange / 2, _FocusRange / 2)) / FALLOFF, -1, 1);

      return float3 (circle, smoothstep (0.1, 1.1, abs (circle) * Full), depth);
    }

    // Before the texture is enlarged: depths in between would eat into outlines.
    float4 Texels (v2f_img i) : SV_Target { return float4 (Defocus (TexelDepth (i.uv)), 0); }

    // Adds a weight by which sharp pixels stay out of the blur around them.
    float4 Circle (v2f_img i) : SV_Target
    {
      float3 defocus = _DepthTexture_IsSet ? Smooth (_Texels, i.uv).xyz
                                           : Defocus (_DepthInvert ? 1 - i.uv.y : i.uv.y);
      return float4 (defocus, Square (defocus.x) + 1e-6);
    }

    // The small picture.

    // Video clips its highlights, so they get more weight than they show. Until
    // Bokeh, a colour is green and two differences, which YUV holds at a lower rate.
    float4 BoxColor (v2f_img i) : SV_Target
    {
      float white = ColorToSignal (1).g;
      float4 sum = 0;

      for (int k = 0; k < BoxSide * BoxSide; k++) {
        float2 uv = PixelInTexel (i.uv, k, BoxSide);
        float4 c = Point (_MainTex, uv);
        float boost = Square (Square (Square (min (Brightest (c.rgb) / white, 1))));

        sum += float4 (c.r - c.g, c.g, c.b - c.g, 1) * c.a *
            (Point (_Circle, uv).w * (1 + MOST_BOOST * Square (_Highlights) * boost));
      }
      return sum;
    }

    float4 BoxCircle (v2f_img i) : SV_Target
    {
      float4 sum = 0;

      for (int k = 0; k < BoxSide * BoxSide; k++) {
        float2 circle = Point (_Circle, PixelInTexel (i.uv, k, BoxSide)).xw;
        sum += float4 (circle, 0, 1) * circle.y;
      }
      return sum;
    }

    // Each texel counts by the share of it that is blurred most.
    float4 Color (v2f_img i) : SV_Target
    {
      float4 circles = Smooth (_BoxedCircle, i.uv);
      return Smooth (_BoxedColor, i.uv) * (min (circles.a / max (circles.y, 1e-12), 1e6) / (BoxSide * BoxSide));
    }

    // How thinly a disc spreads its light. This stands for the radius below, as
    // it saves a division for each tap.
    float Density (float radius) { return 1 / (Square (radius) + 0.5); }

    // Of a texel behind the focus, and of one in front.
    float4 Densities (v2f_img i) : SV_Target
    {
      float4 circles = Smooth (_BoxedCircle, i.uv);
      float radius = clamp (circles.x / max (circles.a, 1e-6), -1, 1) * Full;

      return float4 (Density (max (radius, 0)), Density (min (radius, 0)), 0, 0);
    }

    // The discs.

    static const int Rings = Counted (Full - 0.25);
    static const int2 Reach = int2 (Counted (Rings / Texel.x), Counted (Rings / Texel.y));
    static const float WholeDisc = UNITY_PI / (Texel.x * Texel.y);

    #define FOR_EACH_NEIGHBOUR(x, y) \
      for (int y = -Reach.y; y <= Reach.y; y++) \
        for (int x = -Reach.x; x <= Reach.x; x++) \
          if (Distance (x, y) < Rings + 0.5)

    float Distance (int x, int y) { return length (float2 (x, y) * Texel); }

    float2 Neighbour (float2 uv, int x, int y)
    {
      return uv + float2 (x, y) * Scale * _MainTex_TexelSize.xy;
    }

    // A disc's light at a neighbour. Its rim is one texel wide, and a point in
    // focus gives none even to its own texel.
    float Disc (float density, int x, int y)
    {
      float distance = max (Distance (x, y), 0.75);
      float none = Density (distance - 0.5), whole = Density (distance + 0.5);

      return min (max ((none - density) * (whole / (none - whole)), 0), density);
    }

    // How much of a texel the blur of things in front covers; and a larger share
    // to take from the small picture, all of it well before their outline, which
    // would show otherwise.
    float4 Spill (v2f_img i) : SV_Target
    {
      float sum = 0;

      FOR_EACH_NEIGHBOUR (x, y)
        sum += Disc (Point (_Densities, Neighbour (i.uv, x, y)).y, x, y);
      return saturate (sum / WholeDisc * float4 (1, 2.5, 0, 0));
    }

    // A texel in front spreads over this one by its own radius; one behind, no
    // more than this one is blurred. Those next to it always may, so that the
    // background is whole under the edge of a sharp subject. Only the black
    // squares of a chessboard are read; the next pass fills in the white ones.
    float4 Discs (v2f_img i) : SV_Target
    {
      float2 own = Point (_Densities, i.uv).xy;
      float2 spill = Point (_Spill, i.uv).xy;
      float sharp = saturate (min (own.x, own.y) - Density (0.7));
      float4 sum = Point (_Color, i.uv) * (1e-5 + sharp * (spill.y - spill.x) * WholeDisc / 2);

      FOR_EACH_NEIGHBOUR (x, y)
        if ((x + y) % 2 == 0) {
          float2 uv = Neighbour (i.uv, x, y), other = Point (_Densities, uv).xy;
          float limit = abs (x) == 1 && abs (y) == 1 ? min (own.x, Density (2)) : own.x;

          sum += Point (_Color, uv) * Disc (min (min (max (other.x, limit), other.y), own.y), x, y);
        }
      return sum;
    }

    float4 Bokeh (v2f_img i) : SV_Target
    {
      float4 sum = 4 * Point (_Discs, i.uv);

      for (int k = -1; k <= 1; k += 2)
        sum += Point (_Discs, Neighbour (i.uv, k, 0)) + Point (_Discs, Neighbour (i.uv, 0, k));
      sum.rb += sum.g;
      return float4 (Bounded (sum.rgb / max (sum.a, 1e-20)), 1);
    }

    float4 Mix (v2f_img i) : SV_Target
    {
      float4 c = Smooth (_MainTex, i.uv), circle = Smooth (_Circle, i.uv);
      float blurred = saturate (max (circle.y, Smooth (_Spill, i.uv).y));

      if (_ShowDepth)
        c.rgb = lerp (c.rgb, circle.z * ColorToSignal (1), _Amount);
      else if (_Aperture > 0)
        c.rgb = lerp (c.rgb, Smooth (_Bokeh, i.uv).rgb, blurred * _Amount);
      return c;
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Known" "Width" = "_DepthTexture_TexelSize.z" "Height" = "_DepthTexture_TexelSize.w" }
      CGPROGRAM
      #pragma fragment Known
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Nearby" "Width" = "96" "Height" = "64" }
      CGPROGRAM
      #pragma fragment Nearby
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Around" "Width" = "12" "Height" = "8" }
      CGPROGRAM
      #pragma fragment Around
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Texels" "Width" = "_DepthTexture_TexelSize.z" "Height" = "_DepthTexture_TexelSize.w" }
      CGPROGRAM
      #pragma fragment Texels
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Circle" }
      CGPROGRAM
      #pragma fragment Circle
      ENDCG
    }
    Pass {
      Tags { "Target" = "_BoxedColor" "Downscale" = "BoxSide" }
      CGPROGRAM
      #pragma fragment BoxColor
      ENDCG
    }
    Pass {
      Tags { "Target" = "_BoxedCircle" "Downscale" = "BoxSide" }
      CGPROGRAM
      #pragma fragment BoxCircle
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Color" "Downscale" = "Scale" }
      CGPROGRAM
      #pragma fragment Color
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Densities" "Downscale" = "Scale" }
      CGPROGRAM
      #pragma fragment Densities
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Spill" "Downscale" = "Scale" }
      CGPROGRAM
      #pragma fragment Spill
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Discs" "Downscale" = "Scale" }
      CGPROGRAM
      #pragma fragment Discs
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Bokeh" "Downscale" = "Scale" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Bokeh
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma fragment Mix
      ENDCG
    }
  }
}
