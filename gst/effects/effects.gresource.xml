<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/postfx/effects">
    <file>Blend.cginc</file>
    <file>Color.cginc</file>
    <file>Noise.cginc</file>
    <file>Vignette.cginc</file>
    <file>UnityCG.cginc</file>
    <file>UnityIntrinsics.cginc</file>
    <file>UnityPostProcessing.hlsl</file>
    <file>UnityPipeline.hlsl</file>
    <file>UnityOpaque.hlsl</file>
    <file>UnityLibrary.hlsl</file>
    <file>UnityDepth.hlsl</file>
    <file>UnityBlit.hlsl</file>
    <file>grade.shader</file>
    <file>postfx.shader</file>
    <file>vignette.shader</file>
    <file>Waves.cginc</file>
    <file>water.shader</file>
  </gresource>
</gresources>
