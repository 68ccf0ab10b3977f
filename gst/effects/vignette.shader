// SPDX-License-Identifier: LGPL-2.1-or-later

// The picture is untouched within `size` of the centre, and fades to `color`
// along a smoothstep over the next `softness`. At 8 bits it is dithered, with a
// pattern that stands still, so a smooth sky has no bands.

Shader "Vignette" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _CenterX ("Centre: 0 is the left edge, 1 the right", Range (-1, 2)) = 0.5
    _CenterY ("Centre: 0 is the top edge, 1 the bottom", Range (-1, 2)) = 0.5
    _Size ("Radius of the clear middle, in frame heights", Range (0, 2)) = 0.25
    _Softness ("Width of the fade, in frame heights", Range (0, 2)) = 0.8
    _Roundness ("Shape: 1 is a circle, 0 an ellipse like the frame, -1 a rounded rectangle", Range (-1, 1)) = 0
    _Color ("Colour that the edges fade to", Color) = (0, 0, 0, 1)
    _Amount ("Strength of the effect", Range (0, 1)) = 1
  }
  SubShader {
    Tags {
      "Description" = "Darkens or tints the edges of the frame"
      "Clamp" = "Off"
      "Dither" = "On"
    }
    Pass {
      CGPROGRAM
      #pragma vertex vert_img
      #pragma fragment frag
      #include "UnityCG.cginc"
      #include "Color.cginc"
      #include "Vignette.cginc"

      sampler2D _MainTex;
      float _CenterX, _CenterY, _Size, _Softness, _Roundness, _Amount;
      float4 _Color;

      float4 frag (v2f_img i) : SV_Target
      {
        float4 c = tex2D (_MainTex, i.uv);
        float shade = Vignette (i.uv - float2 (_CenterX, 1 - _CenterY), _Size,
            _Softness, _Roundness);

        c.rgb = lerp (c.rgb, ColorToSignal (_Color.rgb), shade * _Amount);
        return c;
      }
      ENDCG
    }
  }
}
