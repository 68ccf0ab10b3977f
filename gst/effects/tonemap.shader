// SPDX-License-Identifier: LGPL-2.1-or-later

// PQ and HLG become BT.709 for a display with a power of 2.4, and the caps lose
// their HDR metadata. SDR passes through. The output may have another format:
// `postfxtonemap ! video/x-raw,format=I420` gives dithered 8 bits.
//
// Light is converted to BT.709's primaries, and cut at 0. The largest channel
// then goes through the curve and the others keep their ratios to it, so hues
// stay. With x as light over 203 nits, and W as `peak` over 203 nits:
//
// | `curve` | Result | 203 nits of a 1000 nit peak give |
// |---|---|---|
// | `bt2390` | ITU-R BT.2390's spline; light under its knee is unchanged | 0.78 |
// | `hable` | h (2x) / h (2W), with Hable's filmic h | 0.51 |
// | `aces` | a (0.6x) / a (0.6W), with Narkowicz's fit a | 0.71 |
// | `reinhard` | x (1 + x / W²) / (1 + x) | 0.52 |
//
// From 203 nits to the peak, colours also move towards white by up to
// `desaturation`, which keeps the shading of bright, strong colours.
//
// Unless `peak` is set, it is MaxCLL or else the mastering display's, if that
// lies within 100 to 10000 nits, and otherwise 1000. HLG is shown as on a
// display of 1000 nits. The curves are baked into tables. Results are within 2
// codes of 10 bits, except in a channel under a fifth of the largest, where the
// power magnifies rounding and the bound is 0.02% of white's light.

Shader "Tone mapping" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    [Enum (Bt2390, 0, Hable, 1, Aces, 2, Reinhard, 3)]
    _Curve ("How highlights are compressed", Float) = 0
    _Peak ("Nits that become white; 0 takes them from the metadata", Range (0, 10000)) = 0
    _Desaturation ("How far colours at the peak move to white", Range (0, 1)) = 0.3
    _Amount ("Strength of the effect; at 0 the stream stays HDR", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Maps PQ and HLG video to SDR BT.709"
      "Clamp" = "Off"
      "Dither" = "On"
      "Output" = "SDR"
    }

    CGINCLUDE
    #include "UnityCG.cginc"
    #include "Color.cginc"
    #include "Table.cginc"

    sampler2D _MainTex, _Decoded, _Compressed;
    float _Peak, _Desaturation, _Amount;
    int _Curve;

    float Peak ()
    {
      float nits = _FramePeak > 0 ? _FramePeak : 1000;

      if (_FrameTransfer == TRANSFER_HLG)
        nits = min (nits, HLG_NITS);
      return max ((_Peak > 0 ? _Peak : nits) / WHITE_NITS, 1);
    }

    float Bt2390 (float x, float peak)
    {
      float top = LinearToPq (peak).r, white = LinearToPq (1).r;
      float knee = 1.5 * white - 0.5 * top;
      float t = saturate ((LinearToPq (x).r - knee) / max (top - knee, 1e-6));

      // The spline's three terms add up to this one cubic.
      return t > 0 ? PqToLinear (lerp (white, knee, pow (1 - t, 3))).r : x;
    }

    // With its constants multiplied out, so that nothing cancels near black.
    float Hable (float x) { return x * (0.14 * x + 1 / 60.0) / (x * (0.15 * x + 0.5) + 0.06); }
    float Aces (float x) { return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14); }

    float Compress (float x, float peak)
    {
      switch (_Curve) {
        case 0: return Bt2390 (x, peak);
        case 1: return Hable (2 * x) / Hable (2 * peak);
        case 2: return Aces (0.6 * x) / Aces (0.6 * peak);
        default: return Reinhard (x, peak).r;
      }
    }

    float4 BakeDecoded (v2f_img i) : SV_Target
    {
      float signal = EntryAt (i.uv.x);
      return _FrameTransfer == TRANSFER_PQ ? PqToLinear (signal).r : HlgToScene (signal).r;
    }

    // From an SDR signal that runs up to the peak, to one that runs up to 1.
    float4 BakeCompressed (v2f_img i) : SV_Target
    {
      float light = pow (saturate (EntryAt (i.uv.x)), SDR_GAMMA) * Peak ();
      return pow (saturate (Compress (light, Peak ())), 1 / SDR_GAMMA);
    }

    float4 frag (v2f_img i) : SV_Target
    {
      float4 c = tex2D (_MainTex, i.uv);

      if (_FrameTransfer == TRANSFER_SDR || _Amount == 0)
        return c;

      float3 light = float3 (Read (_Decoded, c.r).r, Read (_Decoded, c.g).r, Read (_Decoded, c.b).r);
      if (_FrameTransfer == TRANSFER_HLG)
        light = SceneToDisplay (light);

      float3 signal = pow (max (mul (Bt2020ToBt709, light) / Peak (), 1e-20), 1 / SDR_GAMMA);
      float largest = Max3 (signal);
      float white = pow (Peak (), -1 / SDR_GAMMA);
      float glare = _Desaturation * saturate ((largest - white) / max (1 - white, 0.1));
      float3 mapped = lerp (signal, largest, glare) * (Read (_Compressed, largest).r / largest);
      return float4 (lerp (c.rgb, mapped, _Amount), c.a);
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Decoded" "Width" = "ENTRIES" "Height" = "1" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment BakeDecoded
      ENDCG
    }
    Pass {
      Tags { "Target" = "_Compressed" "Width" = "ENTRIES" "Height" = "1" }
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment BakeCompressed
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
