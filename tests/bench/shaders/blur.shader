// SPDX-License-Identifier: LGPL-2.1-or-later
Shader "Bench/blur" {
  Properties { _MainTex ("Frame", 2D) = "white" {} }
  CGINCLUDE
  #include "UnityCG.cginc"
  sampler2D _MainTex;
  float4 _MainTex_TexelSize;

  float4 pair (float2 uv, float2 offset) {
    return tex2D (_MainTex, uv - offset) + tex2D (_MainTex, uv + offset);
  }

  float4 blur (float2 uv, float2 texel) {
    return 0.2270 * tex2D (_MainTex, uv) + 0.1946 * pair (uv, texel) +
        0.1216 * pair (uv, 2 * texel) + 0.0541 * pair (uv, 3 * texel) +
        0.0162 * pair (uv, 4 * texel);
  }

  float4 across (v2f_img i) : SV_Target {
    return blur (i.uv, float2 (_MainTex_TexelSize.x, 0));
  }

  float4 down (v2f_img i) : SV_Target {
    return blur (i.uv, float2 (0, _MainTex_TexelSize.y));
  }
  ENDCG
  SubShader {
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment across
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment down
      ENDCG
    }
  }
}
