// SPDX-License-Identifier: LGPL-2.1-or-later

// Up to a radius of 4 pixels this is the Gaussian itself. Beyond, it is drawn
// in a reduced picture, so the cost falls as the radius grows. It is then within
// 4 codes of 255 on the hardest edges, and 8 within a radius of the border.
//
// What lies outside the frame, under black in the mask or under alpha 0 has no
// weight, so a sharp subject leaves no halo.

Shader "Gaussian blur" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Amount ("Strength of the effect", Range (0, 1)) = 1
    _Radius ("Standard deviation, in frame heights", Range (0, 1)) = 0.01
    [Data] _MaskTexture ("Where to blur: white is blurred, black stays sharp", 2D) = "white" {}
  }
  SubShader {
    Tags {
      "Description" = "Gaussian blur of the frame, or of what a mask marks"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #pragma vertex vert_img
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Filter.cginc"

    Texture2D _MaskTexture, _Mask, _Boxed, _Fine, _Small, _Across, _Blurred;
    Texture2D _Weighted, _WeightedAcross;
    float _Amount, _Radius, _MaskTexture_IsSet;

    // In texels squared, what the passes that reduce and enlarge blur by.
    #define RESAMPLING_VARIANCE (5 / 24.0 + 1 / 6.0)

    static const int Scale = Reduction (_Radius, 2);
    static const Level Small = LevelAt (Scale);
    static const int BoxSide = clamp (Scale / 2, 1, 4);
    static const bool HasWeights = _MaskTexture_IsSet || _FrameHasAlpha;

    float4 Mask (v2f_img i) : SV_Target
    {
      float4 texel = Smooth (_MaskTexture, i.uv);
      return saturate (Luma (texel.rgb)) * texel.a;
    }

    // Colour times weight, and weight. The square keeps the subject's colours in
    // a soft edge out of the background.
    float4 Weighted (float2 uv)
    {
      float4 c = Point (_MainTex, uv);
      float mask = Point (_Mask, uv).a;
      return float4 (c.rgb, 1) * (c.a * mask * mask);
    }

    float4 Weigh (v2f_img i) : SV_Target { return Weighted (i.uv); }

    float4 Box (v2f_img i) : SV_Target
    {
      float4 sum = 0;
      for (int k = 0; k < BoxSide * BoxSide; k++)
        sum += Weighted (PixelInTexel (i.uv, k, BoxSide));
      return sum / (BoxSide * BoxSide);
    }

    // For the smallest radii, which need no box. Pixels that differ in weight cannot
    // share their chroma, so those have targets of their own.
    float4 Pixel (float2 uv) { return HasWeights ? Point (_Weighted, uv) : Weighted (uv); }

    float4 AcrossAt (float2 uv)
    {
      return HasWeights && Scale == 1 ? Point (_WeightedAcross, uv) : Point (_Across, uv);
    }

    float4 Fine (v2f_img i) : SV_Target { return Smooth (_Boxed, i.uv); }

    float4 Halve (v2f_img i) : SV_Target
    {
      float4 sum = 0;
      for (int k = 0; k < N_HALVING_TAPS; k++) {
        Tap tap = HalvingTap (k);
        float2 uv = i.uv + tap.at * Scale / 2 * _MainTex_TexelSize.xy;
        sum += tap.weight * (Scale == 2 ? Pixel (uv) :
            Scale == 2 * BoxSide ? Point (_Boxed, uv) : Point (_Fine, uv));
      }
      return sum;
    }

    // Summed apart, so that weights which are all 1 cost nothing.
    static const float4 Opaque = float4 (0, 0, 0, !HasWeights);

    float4 Gaussian (float2 at, int axis)
    {
      float sigma = max (InTexels (_Radius, Small.size)[axis], 0.01);
      Kernel kernel = GaussianKernel (Small, at, axis,
          sigma * sigma - (Scale > 1) * RESAMPLING_VARIANCE, 3 * sigma);
      float4 sum = 0;

      for (int k = 0; k < kernel.n_taps; k++) {
        Tap tap = KernelTap (kernel, k);
        float2 uv = ToUv (tap.at, Small.size);
        float4 texel = axis == DOWN ? AcrossAt (ToTable (Small, tap.at)) :
            Scale > 1 ? Point (_Small, uv) : Pixel (uv);

        sum += tap.weight * (texel - Opaque);
      }
      return sum * kernel.gain + Opaque;
    }

    float3 Blurred (float2 at)
    {
      float4 sum = Gaussian (at, DOWN);
      return sum.rgb * (1 / max (sum.a, 1e-12));
    }

    float4 Across (v2f_img i) : SV_Target { return Gaussian (FromTable (Small, i.uv), ACROSS); }
    float4 Down (v2f_img i) : SV_Target { return float4 (Bounded (Blurred (FromTable (Small, i.uv))), 1); }

    float4 Mix (v2f_img i) : SV_Target
    {
      float4 c = Smooth (_MainTex, i.uv);
      float2 at = PixelOf (i.uv) / Scale;

      if (_Radius > 0)
        c.rgb = lerp (c.rgb,
            Scale > 1 ? Smooth (_Blurred, ToTable (Small, at)).rgb : Blurred (at),
            Smooth (_Mask, i.uv).a * _Amount);
      return c;
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Mask" }
      CGPROGRAM
      #pragma fragment Mask
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Weighted" }
      CGPROGRAM
      #pragma fragment Weigh
      ENDCG
    }
    Pass {
      Tags { "Target" = "_WeightedAcross" "Width" = "Small.extent.x" "Height" = "Small.extent.y" }
      CGPROGRAM
      #pragma fragment Across
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Boxed" "Downscale" = "BoxSide" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Box
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Fine" "Downscale" = "Scale / 2" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Fine
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Small" "Downscale" = "Scale" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Halve
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Across" "Width" = "Small.extent.x" "Height" = "Small.extent.y" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Across
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Blurred" "Width" = "Small.extent.x" "Height" = "Small.extent.y" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Down
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma fragment Mix
      ENDCG
    }
  }
}
