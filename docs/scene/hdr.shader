// SPDX-License-Identifier: LGPL-2.1-or-later

// Turns an SDR picture into a PQ signal whose lights reach 1000 nits, so that
// the gallery has something to tone-map. The caps have to be retagged after it.

Shader "To HDR" {
  SubShader {
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      #include "Color.cginc"

      sampler2D _MainTex;

      float4 frag (v2f_img i) : SV_Target
      {
        float3 light = ToLinear (tex2D (_MainTex, i.uv).rgb);

        light *= lerp (1, 1000 / WHITE_NITS, pow (Luma (light), 3));
        return float4 (LinearToPq (mul (Bt709ToBt2020, light)), 1);
      }
      ENDCG
    }
  }
}
