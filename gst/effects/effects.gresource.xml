<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/postfx/effects">
    <file>Blend.cginc</file>
    <file>UnityCG.cginc</file>
    <file>UnityIntrinsics.cginc</file>
    <file>postfx.shader</file>
  </gresource>
</gresources>
