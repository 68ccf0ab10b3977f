// SPDX-License-Identifier: LGPL-2.1-or-later
Shader "Bench/gray" {
  Properties { _MainTex ("Frame", 2D) = "white" {} }
  CGINCLUDE
  #include "UnityCG.cginc"
  sampler2D _MainTex;
  float4 _MainTex_TexelSize;

  float4 frag (v2f_img i) : SV_Target {
    float4 c = tex2D (_MainTex, i.uv);
    float y = dot (c.rgb, float3 (0.299, 0.587, 0.114));
    return float4 (lerp (c.rgb, c.rgb * y * 2, 0.6), c.a);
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
