// SPDX-License-Identifier: LGPL-2.1-or-later

// Curves are interpolated linearly and cubes tetrahedrally, and the result is
// clamped. The table sees the signal as it is, on PQ and HLG too. Without a
// `location`, frames pass through. [files.md](files.md#luts) has the formats.

Shader "Look-up table" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    [Layout (_Layout)]
    _Location ("A .cube file, or an image of a Hald, tile or strip table", 3D) = "" {}
    [Enum (Auto, 0, Hald, 1, Tiles, 2, Strip, 3)]
    _Layout ("How an image holds the table", Float) = 0
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Maps colours through a 1D or 3D look-up table"
      "Clamp" = "Off"
    }
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      #include "UnityCG.cginc"

      sampler2D _MainTex;
      sampler3D _Location;
      float _Location_IsSet, _Amount;

      float4 frag (v2f_img i) : SV_Target
      {
        float4 c = tex2D (_MainTex, i.uv);

        if (_Location_IsSet)
          c.rgb = lerp (c.rgb, saturate (ApplyLut (_Location, c.rgb)), _Amount);
        return c;
      }
      ENDCG
    }
  }
}
