// SPDX-License-Identifier: LGPL-2.1-or-later

// With r running from 0 at the centre to 1 at the corners, a pixel shows what
// was at r (1 + k r^2) for a distortion k above 0, and at r / (1 - k r^2) below,
// zoomed just enough to fill the frame. Red is drawn larger than green, and blue
// smaller. Alpha moves with the picture, and `amount` scales both effects.

Shader "Lens" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Distortion ("Barrel above 0, pincushion below", Range (-1, 1)) = 0.15
    _Aberration ("How far red and blue part from green in the corners, in frame heights", Range (-0.05, 0.05)) = 0.002
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Barrel or pincushion distortion, and chromatic aberration"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #pragma vertex vert_img
    #include "UnityCG.cginc"

    sampler2D _MainTex, _Fringed;
    float _Distortion, _Aberration, _Amount;

    static const float2 Corner = float2 (_FrameAspect, 1) / 2;

    float2 Zoomed (float2 uv, float scale) { return 0.5 + (uv - 0.5) * scale; }

    // A pass of its own: a plain zoom is cheaper than two more scattered reads.
    float4 Fringe (v2f_img i) : SV_Target
    {
      float4 c = tex2D (_MainTex, i.uv);
      float spread = _Aberration * _Amount / length (Corner);

      c.r = tex2D (_MainTex, Zoomed (i.uv, 1 - spread)).r;
      c.b = tex2D (_MainTex, Zoomed (i.uv, 1 + spread)).b;
      return c;
    }

    float Bend (float r2)
    {
      float k = _Distortion * _Amount;
      return k >= 0 ? 1 + k * r2 : 1 / (1 - k * r2);
    }

    float4 Distort (v2f_img i) : SV_Target
    {
      float2 p = (i.uv - 0.5) * 2 * normalize (Corner);
      float nearest_edge = min (normalize (Corner).x, normalize (Corner).y);
      float fit = Bend (_Distortion > 0 ? 1 : nearest_edge * nearest_edge);
      float2 uv = _Distortion * _Amount == 0 ? i.uv : Zoomed (i.uv, Bend (dot (p, p)) / fit);

      if (_Aberration * _Amount == 0)
        return tex2D (_MainTex, uv);
      return tex2D (_Fringed, uv);
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Fringed" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Fringe
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma fragment Distort
      ENDCG
    }
  }
}
