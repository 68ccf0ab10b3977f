// SPDX-License-Identifier: LGPL-2.1-or-later

Shader "Negative" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Amount ("Strength", Range (0, 1)) = 1
  }
  SubShader {
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      #include "UnityCG.cginc"

      sampler2D _MainTex;
      float _Amount;

      float4 frag (v2f_img i) : SV_Target
      {
        float4 c = tex2D (_MainTex, i.uv);
        return float4 (lerp (c.rgb, 1 - c.rgb, _Amount), c.a);
      }
      ENDCG
    }
  }
}
