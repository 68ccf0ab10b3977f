// SPDX-License-Identifier: LGPL-2.1-or-later

// Each frame is mixed with the last result, which keeps the share
// 0.01 ^ (seconds between the frames / duration). The sum is held in floats, so
// a still picture comes back exactly. A seek or new caps starts afresh. Colours
// count by their alpha, so hidden ones leave no trail.

Shader "Motion blur" {
  Properties {
    _MainTex ("Frame", 2D) = "white" {}
    _Amount ("Strength of the effect", Range (0, 1)) = 1
    _Duration ("Seconds in which a trail fades to 1%", Range (0, 60)) = 0.25
  }
  SubShader {
    Tags {
      "Description" = "Trails behind what moves, by accumulating frames"
      "Clamp" = "Off"
    }

    CGINCLUDE
    #pragma vertex vert_img
    #include "UnityCG.cginc"

    sampler2D _MainTex, _Trail;
    float _Amount, _Duration;

    float4 Accumulate (v2f_img i) : SV_Target
    {
      // Frames without timestamps would otherwise freeze the picture.
      float seconds = unity_DeltaTime.x > 0 ? unity_DeltaTime.x : 1 / 30.0;
      float kept = _HasHistory * pow (0.01, seconds / _Duration);
      float4 c = tex2D (_MainTex, i.uv), trail = tex2D (_Trail, i.uv);

      if (!_FrameHasAlpha)
        return lerp (c, trail, kept);

      float old = kept * max (trail.a, 0), weight = old + (1 - kept) * (c.a + 1e-6);
      return float4 (lerp (c.rgb, trail.rgb, min (old / max (weight, 1e-20), 1)), weight);
    }

    float4 Mix (v2f_img i) : SV_Target
    {
      float4 c = tex2D (_MainTex, i.uv);

      if (_Amount > 0 && _Duration > 0)
        c.rgb = lerp (c.rgb, tex2D (_Trail, i.uv).rgb, _Amount);
      return c;
    }
    ENDCG

    Pass {
      Tags { "Target" = "_Trail" "Persistent" = "True" "Storage" = "Frame" }
      CGPROGRAM
      #pragma fragment Accumulate
      ENDCG
    }
    Pass {
      CGPROGRAM
      #pragma fragment Mix
      ENDCG
    }
  }
}
