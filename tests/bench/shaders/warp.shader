// SPDX-License-Identifier: LGPL-2.1-or-later
Shader "Bench/warp" {
  Properties { _MainTex ("Frame", 2D) = "white" {} }
  CGINCLUDE
  #include "UnityCG.cginc"
  sampler2D _MainTex;
  float4 _MainTex_TexelSize;

  float4 frag (v2f_img i) : SV_Target {
    return tex2D (_MainTex, i.uv + 0.01 * sin (i.uv.yx * 40 + _Time.y));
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
