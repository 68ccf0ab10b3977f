// SPDX-License-Identifier: LGPL-2.1-or-later

// The steps come in the order of the table, and with the defaults nothing changes.
//
// 1. `lerp (colour, gray, luminosity-amount)`. The weights are the same whatever
//    the frame's matrix.
// 2. Multiply by `multiply-color`.
// 3. Add `add-color`. Unless it is black, the sum is clamped in RGB.
// 4. `lerp (colour, mode (colour, texture), texture alpha * blend-amount)`. The
//    modes are the W3C's, with `add` and `subtract`, and their results are clamped.
//
// The texture's edges fall on whole pixels, and the frame keeps its bytes outside
// them. A corner logo is `blend-fit=contain blend-scale=0.1 blend-x=0.98
// blend-y=0.02`.

Shader "Camera effects" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _LuminosityAmount ("How far colours move to gray", Range (0, 1)) = 0
    [Enum (Rec601, 0, Rec709, 1, Green, 2)]
    _LuminosityWeights ("How gray is made from red, green and blue", Float) = 0
    _MultiplyColor ("Colour to multiply by", Color) = (1, 1, 1, 1)
    _AddColor ("Colour to add", Color) = (0, 0, 0, 0)
    _BlendTexture ("Image to blend over the frame", 2D) = "black" {}
    [Enum (Alpha, 0, Add, 1, Subtract, 2, Multiply, 3, Screen, 4, Overlay, 5,
        SoftLight, 6, HardLight, 7, Darken, 8, Lighten, 9, ColorDodge, 10,
        ColorBurn, 11, Difference, 12, Exclusion, 13)]
    _BlendMode ("How the texture combines with the frame", Float) = 0
    _BlendAmount ("Opacity of the texture", Range (0, 1)) = 1
    [Enum (Stretch, 0, Contain, 1, Cover, 2, Native, 3, Tile, 4)]
    _BlendFit ("How the texture is sized to the frame", Float) = 0
    _BlendScale ("Size of the texture, relative to its fit", Range (0, 100)) = 1
    _BlendX ("Alignment: 0 is flush left, 1 flush right", Range (0, 1)) = 0.5
    _BlendY ("Alignment: 0 is flush top, 1 flush bottom", Range (0, 1)) = 0.5
  }
  SubShader {
    Tags {
      "Description" = "Luminosity, multiply and add colours, and a blend texture"
      "Clamp" = "Off"
    }
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      #include "UnityCG.cginc"
      #include "Blend.cginc"

      sampler2D _MainTex;
      Texture2D _BlendTexture;
      SamplerState sampler_linear_clamp, sampler_linear_repeat;
      float4 _BlendTexture_TexelSize;
      float _BlendTexture_IsSet;
      float4 _MultiplyColor, _AddColor;
      float _LuminosityAmount, _BlendAmount, _BlendScale, _BlendX, _BlendY;
      int _LuminosityWeights, _BlendMode, _BlendFit;

      #define STRETCH 0
      #define CONTAIN 1
      #define COVER 2
      #define TILE 4

      float Gray (float3 c)
      {
        if (_LuminosityWeights == 0)
          return dot (c, float3 (0.299, 0.587, 0.114));
        if (_LuminosityWeights == 1)
          return dot (c, float3 (0.2126, 0.7152, 0.0722));
        return c.g;
      }

      // In frame pixels, before _BlendScale.
      float2 FittedSize ()
      {
        float2 frame = _ScreenParams.xy;
        float2 own = _BlendTexture_TexelSize.zw;

        own.x *= frame.x / frame.y / _FrameAspect;
        float2 ratio = frame / own;
        if (_BlendFit == STRETCH)
          return frame;
        if (_BlendFit == CONTAIN)
          return own * min (ratio.x, ratio.y);
        if (_BlendFit == COVER)
          return own * max (ratio.x, ratio.y);
        return own;
      }

      // The texture's edges lie on pixel edges, so a logo stays sharp.
      float4 PlacedTexture (float2 uv)
      {
        float2 frame = _ScreenParams.xy;
        float2 size = max (floor (FittedSize () * _BlendScale + 0.5), 1);
        float2 corner = floor ((frame - size) * float2 (_BlendX, _BlendY) + 0.5);
        float2 at = (float2 (uv.x, 1 - uv.y) * frame - corner) / size;

        at.y = 1 - at.y;
        if (_BlendFit == TILE)
          return _BlendTexture.Sample (sampler_linear_repeat, at);
        float4 texel = _BlendTexture.Sample (sampler_linear_clamp, at);
        if (any (size < frame))
          texel.a *= all (abs (at - 0.5) < 0.5);
        return texel;
      }

      float4 frag (v2f_img i) : SV_Target
      {
        float4 c = tex2D (_MainTex, i.uv);

        c.rgb = lerp (c.rgb, Gray (c.rgb), _LuminosityAmount);
        c.rgb *= _MultiplyColor.rgb;
        if (any (_AddColor.rgb > 0))
          c.rgb = saturate (c.rgb + _AddColor.rgb);
        if (_BlendTexture_IsSet && _BlendScale > 0) {
          float4 texel = PlacedTexture (i.uv);
          c.rgb = lerp (c.rgb, Blend (_BlendMode, c.rgb, texel.rgb),
              texel.a * _BlendAmount);
        }
        return c;
      }
      ENDCG
    }
  }
}
