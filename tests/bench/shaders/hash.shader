// SPDX-License-Identifier: LGPL-2.1-or-later
Shader "Bench/hash" {
  Properties { _MainTex ("Frame", 2D) = "white" {} }
  CGINCLUDE
  #include "UnityCG.cginc"
  sampler2D _MainTex;
  float4 _MainTex_TexelSize;

  float4 frag (v2f_img i) : SV_Target {
    float4 c = tex2D (_MainTex, i.uv);
    float n = frac (sin (dot (i.uv + _Time.y, float2 (12.9898, 78.233))) * 43758.5453);
    return float4 (pow (c.rgb, 0.8 + 0.4 * n), c.a);
  }
  ENDCG
  SubShader {
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      ENDCG
    }
  }
}
