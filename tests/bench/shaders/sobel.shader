// SPDX-License-Identifier: LGPL-2.1-or-later
Shader "Bench/sobel" {
  Properties { _MainTex ("Frame", 2D) = "white" {} }
  CGINCLUDE
  #include "UnityCG.cginc"
  sampler2D _MainTex;
  float4 _MainTex_TexelSize;

  float luma (float2 uv, float x, float y) {
    float3 c = tex2D (_MainTex, uv + float2 (x, y) * _MainTex_TexelSize.xy).rgb;
    return dot (c, float3 (0.299, 0.587, 0.114));
  }

  float4 frag (v2f_img i) : SV_Target {
    float a = luma (i.uv, -1, -1), b = luma (i.uv, 0, -1), c = luma (i.uv, 1, -1);
    float d = luma (i.uv, -1, 0), f = luma (i.uv, 1, 0);
    float g = luma (i.uv, -1, 1), h = luma (i.uv, 0, 1), k = luma (i.uv, 1, 1);
    float edge = length (float2 (c + 2 * f + k - a - 2 * d - g,
        g + 2 * h + k - a - 2 * b - c));
    return float4 (edge, edge, edge, 1);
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
