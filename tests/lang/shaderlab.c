/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Properties, passes, keywords, includes and Unity's built-ins. */

#include "check.h"

#include <gio/gio.h>
#include <locale.h>
#include <math.h>
#include <string.h>

constexpr double U = CHECK_U;
constexpr double V = CHECK_V;

static void
assert_names (const FakeHost *fake, const char *expected)
{
  g_autoptr (GString) names = g_string_new (nullptr);

  for (guint i = 0; i < fake->effect->n_properties; i++)
    g_string_append_printf (
        names, "%s%s", i ? " " : "", fake->effect->properties[i].name);
  g_assert_cmpstr (names->str, ==, expected);
}

static FakeHost *
load_file (const char *path)
{
  g_autoptr (GError) error = nullptr;
  PfxEffect *effect = pfx_effect_load (path, &error);

  g_assert_no_error (error);
  return fake_host_new (effect);
}

static void
test_properties (void)
{
  g_autoptr (FakeHost) fake = load_shader (
      "_MainTex (\"\", 2D) = \"white\" {}"
      "[Header (It's a [title])] [Tooltip (\"More\")]"
      "_Wave1Speed (\"Speed\", Range (2, -1.5)) = 3 _UVScale (\"\", Int) = 4 "
      "[Enum (SoftLight, 6, Bt2390, -1)] _Mode (\"\", Float) = 0 "
      "[Toggle] _On (\"\", Float) = 1 _Tint (\"\", color) = (.5, 0, 1)"
      "_At (\"\", Vector) = (1, 2, 3, 4) _AtX (\"\", Float) = 0 "
      "_2D (\"\", 2D) = \"bump\" {} [Layout (_Mode)] _Lut (\"\", 3D) = \"\" {}",
      "", "float4 _Tint; float2 _At; int _UVScale;",
      "return _Tint * _At.y + _UVScale;");
  const PfxProperty *speed = fake_host_find (fake, "wave1-speed");
  const PfxProperty *mode = fake_host_find (fake, "mode");

  assert_names (
      fake, "wave1-speed uv-scale mode on tint at at-x-2 value-2d lut");
  g_assert_cmpstr (speed->label, ==, "Speed");
  g_assert_cmpstr (speed->tooltip, ==, "More");
  g_assert_true (speed->min == -1.5 && speed->max == 3);
  g_assert_cmpstr (mode->choices[0].nick, ==, "soft-light");
  g_assert_cmpstr (mode->choices[1].nick, ==, "bt2390");
  g_assert_true (mode->choices[1].value == -1 && mode->initial[0] == 6);
  g_assert_cmpint (fake_host_find (fake, "on")->kind, ==, PFX_PROPERTY_BOOL);
  g_assert_true (fake_host_find (fake, "value-2d")->is_data);
  g_assert_cmpint (fake_host_find (fake, "lut")->layout_property, ==, 2);
  assert_colour (fake, 5, 4, 6, 6);
}

static void
test_script_uniforms (void)
{
  g_autoptr (FakeHost) fake = load_shader ("", "",
      "sampler2D _MainTex, _Mask, _CameraDepthTexture; float4 _Mask_TexelSize;"
      "float _Gain = 2, _W[2], _Seed; float2x2 _M; static float s; const int k "
      "= 1;",
      "return float4 (_Gain, _W[1], _M._21, _Seed);");

  assert_names (fake, "mask depth-texture gain w-0 w-1 m-0 m-1");
  g_assert_true (fake_host_find (fake, "depth-texture")->is_data);
  assert_colour (fake, 2, 0, 0, 7);
  *fake_host_values (fake, "w-1") = 3;
  *fake_host_values (fake, "m-1") = 4;
  assert_colour (fake, 2, 3, 4, 7);
}

static void
test_keywords (void)
{
  g_autoptr (FakeHost) fake = load_shader (
      "[Toggle (FANCY)] _Style (\"\", Float) = 1 "
      "[KeywordEnum (None, Add More)] _Op (\"\", Float) = 0",
      "",
      "#pragma shader_feature FANCY\n"
      "#pragma multi_compile _OP_ADD_MORE _OP_NONE\n"
      "#pragma multi_compile_local __ INVERT\n"
      "#pragma multi_compile BLUR_LOW BLUR_HIGH\n"
      "#pragma multi_compile_fog\n#pragma multi_compile _ UNITY_HDR_ON\n"
      "#if BLUR_HIGH\nfloat _Extra;\n#endif",
      "float4 c = 0;\n#if FANCY\nc.x++;\n#endif\n#ifdef _OP_ADD_MORE\nc.y++;\n"
      "#endif\nif (INVERT) c.z++;\n#if !BLUR_LOW\nc.w = "
      "_Extra;\n#endif\n"
      "return c;");

  assert_names (fake, "style op invert blur extra");
  g_assert_cmpstr (fake_host_find (fake, "blur")->choices[1].nick, ==, "high");
  assert_colour (fake, 1, 0, 0, 0);
  for (guint i = 0; i < fake->effect->n_properties; i++)
    fake->values[i][0] = i > 0;
  assert_colour (fake, 0, 1, 1, 1);
}

static gpointer
lower_every_variant (gpointer effect)
{
  g_autoptr (FakeHost) fake = fake_host_new (pfx_effect_ref (effect));

  for (guint bits = 0; bits < 16; bits++) {
    for (guint i = 0; i < 4; i++)
      fake->values[i][0] = bits >> i & 1;
    assert_colour (fake, bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3);
  }
  return nullptr;
}

static void
test_threads_share_an_effect (void)
{
  g_autoptr (GString) text = g_string_new (nullptr);
  GThread *threads[4];

  for (int c = 'A'; c <= 'D'; c++)
    g_string_append_printf (text,
        "#pragma shader_feature %c\n#ifndef %c\n#define %c 0\n#endif\n", c, c,
        c);

  g_autoptr (FakeHost) fake =
      load_shader ("", "", text->str, "return float4 (A, B, C, D);");
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (nullptr, lower_every_variant, fake->effect);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

/* The source is (1.5, 0.5, 0, 0.25), over (0.2, 0.4, 0.6, 0.5). */
static void
test_blending (void)
{
  static const struct {
    const char *state;
    double expected[4];
  } cases[] = {
    { "Blend One One Blend Off Cull Off Fog { Mode Off } Offset -1, -1",
        { 1.5, 0.5, 0, 0.25 } },
    { "Blend SrcAlpha OneMinusSrcAlpha", { 0.4, 0.425, 0.45, 0.4375 } },
    { "blend dstcolor zero, One One", { 0.2, 0.2, 0, 0.75 } },
    { "Blend OneMinusDstColor OneMinusSrcColor", { 0.8, 0.5, 0.6, 0.5 } },
    { "Blend One One BlendOp RevSub, Max", { -0.8, -0.1, 0.6, 0.5 } },
    { "Blend [_Source] [_Unset]", { 0.5, 0.25, 0, 0.125 } },
    { "ColorMask GA", { 0.2, 0.5, 0.6, 0.25 } },
    { "ColorMask 0", { 0.2, 0.4, 0.6, 0.5 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (FakeHost) fake = load_shader ("_Source (\"\", Float) = 7",
        cases[i].state, "", "return float4 (1.5, 0.5, 0, 0.25);");

    g_assert_cmpint (fake->effect->passes[0].draws_over, ==, i > 0);
    assert_pass (fake, 0, cases[i].expected);
  }
}

static void
test_built_ins (void)
{
  const Example examples[] = {
    { "", "clip (uv.x - 0.5); return 1;", { 0.2, 0.4, 0.6, 0.5 } },
    { "", "if (uv.x > 0.5) discard; return 1;", { 1, 1, 1, 1 } },
    { "", "return float4 (_Time.xy, _SinTime.w, _CosTime.z);",
        { FAKE_TIME / 20, FAKE_TIME, sin (FAKE_TIME), cos (FAKE_TIME / 2) } },
    { "", "return float4 (input.pos.xy, _ScreenParams.xy);",
        { CHECK_X + 0.5, CHECK_Y + 0.5, FAKE_WIDTH, FAKE_HEIGHT } },
    { "sampler2D _T, _Unset; float4 _T_TexelSize, _T_ST; float _T_IsSet, "
      "_Unset_IsSet;",
        "return float4 (_T_TexelSize.xw, TRANSFORM_TEX (uv, _T).y, _T_IsSet - "
        "_Unset_IsSet);",
        { 0.25, 2, V, 1 } },
    { "sampler2D _GrabTexture;",
        "return tex2Dproj (_GrabTexture, 2 * ComputeScreenPos ("
        "UnityObjectToClipPos (float3 (uv, 0))));",
        { U, V, 0.25, 0.75 } },
    { "sampler2D _CameraDepthTexture, _CameraDepthNormalsTexture;",
        "float z = SAMPLE_DEPTH_TEXTURE (_CameraDepthTexture, uv), d; float3 n;"
        "DecodeDepthNormal (tex2D (_CameraDepthNormalsTexture, uv), d, n);"
        "return float4 (Linear01Depth (z), LinearEyeDepth (z), d, n.z);",
        { V, 1000 * V, V, 1 } },
    { "sampler2D _CameraDepthTexture;",
        "float z = tex2D (_CameraDepthTexture, uv).r; return float2 ("
        "1 / (_ZBufferParams.z * z + _ZBufferParams.w), Linear01Depth "
        "(z)).xyxy;",
        { 1000 * V, V, 1000 * V, V } },
    { "#include \"PostProcessing/Shaders/Sampling.hlsl\"\n"
      "TEXTURE2D_SAMPLER2D (_MainTex, s);",
        "return (DownsampleBox13Tap (_MainTex, s, uv, 0.1) +"
        "UpsampleTent (_MainTex, s, uv, 0.1, 2)) / 2;",
        { U, V, 0.25, 0.75 } },
    { "Texture2D<float4> _MainTex; SamplerState sampler_linear_mirror;",
        "return float4 (_MainTex.Load (int3 (1, 2, 0)).xy,"
        "_MainTex.Sample (sampler_linear_mirror, float2 (1.25, -0.5)).xy);",
        { 1.5 / FAKE_WIDTH, 2.5 / FAKE_HEIGHT, 0.75, 0.5 } },
    { "#include "
      "\"Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl\"",
        "return float4 (RgbToHsv (float3 (0.2, 0.4, 0.8)),"
        "HsvToRgb (float3 (11 / 18.0, 0.75, 0.8)).g);",
        { 11 / 18.0, 0.75, 0.8, 0.4 } },
  };

  assert_examples (examples, G_N_ELEMENTS (examples));
}

static void
test_sampler_states (void)
{
  g_autoptr (FakeHost) fake = load_shader ("", "",
      "Texture2D _PointTex; sampler3D _L;"
      "SamplerState sampler_PointTex, sampler_point_clamp, my_LinearRepeat;",
      "return _PointTex.Sample (sampler_PointTex, uv) +"
      "_PointTex.Sample (sampler_point_clamp, uv) +"
      "_PointTex.SampleLevel (my_LinearRepeat, uv, 1) + tex3D (_L, 0) +"
      "ApplyLut (_L, 0).x;");

  g_assert_true (fake_host_lower (fake, 0, nullptr));
  g_assert_cmpstr (
      fake->reads->str, ==, "_PointTex:0 _PointTex:3 _PointTex:4 _L:8 _L:16 ");
}

static void
test_vertex_functions (void)
{
  static const char *const programs[] = {
    "struct V { float4 p : SV_POSITION; half2 taps[2] : TEXCOORD1; };"
    "V Vert (appdata_base v) { V o; o.p = mul (UNITY_MATRIX_MVP, v.vertex);"
    "o.taps[0] = 9; o.taps[1] = v.texcoord; return o; }"
    "float4 frag (float2 uv : TEXCOORD2) : COLOR { return uv.xyxy; }",

    /* Neither is affine, and both agree with uv at the corners only. */
    "float2 Vert (float2 uv : TEXCOORD0) : TEXCOORD0"
    "{ return float2 (uv.x * uv.x, uv.y > 0.9); }"
    "float4 frag (float2 uv : TEXCOORD0) : COLOR { return uv.xyxy; }",

    "void Vert (inout float4 p : POSITION, out float2 uv : TEXCOORD)"
    "{ uv = p.xy / 2 + 0.5; }"
    "void frag (float2 uv : texcoord0, out float d : SV_Depth,"
    "out half4 c : SV_Target0) { d = 0; c = uv.xyxy; }",

    "#include "
    "\"Packages/com.unity.postprocessing/PostProcessing/Shaders/StdLib.hlsl\"\n"
    "VaryingsDefault Vert (AttributesDefault v) { return VertDefault (v); }"
    "float4 frag (VaryingsDefault i) : SV_Target { return i.texcoord.xyxy; }",

    "#include "
    "\"Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl\"\n"
    "float4 frag (Varyings i) : SV_Target { return SAMPLE_TEXTURE2D_X ("
    "_BlitTexture, sampler_LinearClamp, i.texcoord).xyxy; }",
  };

  for (guint i = 0; i < G_N_ELEMENTS (programs); i++) {
    g_autofree char *text = g_strdup_printf (
        "Shader \"\" { SubShader { Pass { HLSLPROGRAM\n#pragma vertex Vert\n"
        "#pragma fragment frag\nENDHLSL } } HLSLINCLUDE\n%s\nENDHLSL }",
        programs[i]);
    g_autoptr (FakeHost) fake = load_text (text);

    assert_colour (fake, U, V, U, V);
  }
}

static void
test_surface (void)
{
  g_autoptr (FakeHost) fake = load_text (
      "Shader \"\" { SubShader { CGPROGRAM\n"
      "#pragma surface surf Lambert vertex:vert finalcolor:last\n"
      "struct Input { float2 uv_MainTex; float own; };"
      "void vert (inout appdata_full v, out Input o) { o.own = 2; }"
      "void surf (Input i, inout SurfaceOutput o)"
      "{ o.Albedo.xy = i.uv_MainTex; o.Emission = i.own; o.Alpha = 0.5; }"
      "void last (Input i, SurfaceOutput o, inout fixed4 c) { c.b += o.Alpha; "
      "}\n"
      "ENDCG } FallBack \"Diffuse\" }");

  assert_colour (fake, U + 2, V + 2, 2.5, 0.5);
}

static void
test_pass_tags (void)
{
  g_autoptr (FakeHost) fake = load_text (
      "Shader \"T\" { Properties { _R (\"\", Float) = 2.3 _A (\"\", 2D) = \"\" "
      "{} }"
      "CGINCLUDE\n#pragma fragment frag\n#define N 5\nsampler2D _A; float _R;"
      "float Twice (float x) { return 2 * x; }"
      "float4 frag (float4 p : VPOS) : COLOR { return p; }\nENDCG\n"
      "SubShader { Tags { \"Description\" = \"D\" \"Clamp\" = \"Off\" "
      "\"Output\" = \"SDR\" }"
      "Pass { Name \"One\" Tags { \"Target\" = \"_A\" \"Downscale\" = \"Twice "
      "(_R)\""
      "\"Storage\" = \"Frame\" } CGPROGRAM\nENDCG }"
      "Pass { Tags { \"Target\" = \"_A\" \"Persistent\" = \"True\" \"Width\" = "
      "\"N\""
      "\"Height\" = \"_ScreenParams.y / 4\" } CGPROGRAM\nENDCG } }"
      "SubShader { Pass { SetTexture [_A] {} } } }");
  const PfxEffect *effect = fake->effect;
  PfxPassSize size;

  assert_names (fake, "r");
  g_assert_cmpstr (effect->description, ==, "D");
  g_assert_true (
      !effect->clamps && effect->maps_to_sdr && effect->n_passes == 2);
  g_assert_cmpstr (effect->passes[0].name, ==, "One");
  g_assert_cmpstr (effect->passes[0].target, ==, "_A");
  g_assert_true (effect->passes[0].like_frame && effect->passes[1].persistent);
  g_assert_true (pfx_pass_size (effect, 0, &fake->host, &size, nullptr));
  g_assert_true (size.downscale == 5 && size.width == 0);
  g_assert_true (pfx_pass_size (effect, 1, &fake->host, &size, nullptr));
  g_assert_true (size.downscale == 1 && size.width == 5 && size.height == 2);
  assert_pass (fake, 1, (const double[]){ 5 * U, 2 * V, 0, 1 });
}

static void
test_files_beside_it (void)
{
  g_autofree char *other_text = shader_text ("", "Name \"Mine\"",
      "#include \"lib\\A.cginc\"\n#include \"Assets/Fx/lib/B.cginc\"",
      "return A;");
  g_autofree char *other = write_file ("Assets/Fx/other.shader", other_text);
  g_autofree char *a =
      write_file ("Assets/Fx/lib/A.cginc", "#include \"B.cginc\"\n#define A B");
  g_autofree char *b = write_file (
      "Assets/Fx/lib/B.cginc", "#pragma once\nstatic const float B = 3;");
  g_autofree char *path = write_file ("Assets/Fx/main.shader",
      "Shader \"Main\" { SubShader { UsePass \"Test/MINE\" } }");
  g_autoptr (FakeHost) fake = load_file (path);
  const char *files[] = { path, other, a, b, nullptr };

  assert_colour (fake, 3, 3, 3, 3);
  g_assert_cmpstrv (fake->effect->files, files);
}

static void
test_files_as_users_save_them (void)
{
  g_autofree char *clean = shader_text ("_A (\"\xe9t\xe9\", Float) = 0.5", "",
      "// \x83\x5c\n#define HALF \\\n 0.5\nfloat\xc2\xa0_A;",
      "return\xe3\x80\x80_A + HALF;");
  static const char *const line_ends[] = { "\n", "\r\n", "\r", " \t\n" };

  setlocale (LC_ALL, "de_DE.UTF-8");
  for (guint i = 0; i < G_N_ELEMENTS (line_ends); i++) {
    g_autoptr (GString) text = g_string_new (clean);

    g_string_replace (text, "\n", line_ends[i], 0);
    g_string_prepend (text, "\xef\xbb\xbf");

    g_autoptr (FakeHost) fake = load_text (text->str);
    assert_colour (fake, 1, 1, 1, 1);
    g_assert_true (
        g_utf8_validate (fake->effect->properties->label, -1, nullptr));
  }
  setlocale (LC_ALL, "C");
}

static void
test_the_tutorials_shaders_load (void)
{
  g_autofree char *page = nullptr;

  g_assert_true (g_file_get_contents (TUTORIAL, &page, nullptr, nullptr));

  g_auto (GStrv) blocks = g_strsplit (page, "```hlsl", -1);
  g_assert_cmpuint (g_strv_length (blocks), >, 1);
  for (guint i = 1; blocks[i]; i++) {
    blocks[i][strcspn (blocks[i], "`")] = '\0';
    fake_host_free (load_text (blocks[i]));
  }
}

static void
test_code (void)
{
  g_autoptr (FakeHost) fake = fake_host_new (pfx_effect_from_code (
      "c.rg = 1 - c.rg; float ENDCG = t; c.b = ENDCG * uv.x // so", nullptr));

  assert_colour (fake, 1 - U, 1 - V, FAKE_TIME * U, 0.75);
}

/* Loading does not try them, as it does a user's file. */
static void
test_built_in_effects_lower (void)
{
  g_auto (GStrv) names =
      g_resources_enumerate_children (PFX_EFFECTS_RESOURCE, 0, nullptr);
  guint n_effects = 0;

  for (guint i = 0; names[i]; i++) {
    if (!g_str_has_suffix (names[i], ".shader"))
      continue;

    g_autofree char *uri =
        g_strconcat ("resource://" PFX_EFFECTS_RESOURCE "/", names[i], nullptr);
    g_autoptr (FakeHost) fake = load_file (uri);
    for (guint pass = 0; pass < fake->effect->n_passes; pass++) {
      g_autoptr (GError) error = nullptr;
      fake_host_lower (fake, pass, &error);
      g_assert_no_error (error);
    }
    n_effects++;
  }
  g_assert_cmpuint (n_effects, >, 0);
}

/* The shaders stand between paragraphs of the articles. */
static guint
check_article (const char *name, const double (*expected)[4], guint n_expected)
{
  g_autofree char *path = g_build_filename (
      g_getenv ("POSTFX_TEST_DATA"), "..", "seeds", name, nullptr);
  g_autofree char *article = nullptr;
  guint n = 0;

  g_assert_true (g_file_get_contents (path, &article, nullptr, nullptr));
  for (const char *start = article; (start = strstr (start, "\nShader \""));) {
    const char *end = strchr (strstr (start, "FallBack"), '}') + 1;
    g_autofree char *text = g_strndup (start, end - start);
    g_autoptr (FakeHost) fake = load_text (text);

    for (guint i = 0; i < fake->effect->n_properties; i++)
      for (guint k = 0; k < 4; k++)
        fake->values[i][k] = 0.6 / (k + 1);
    g_assert_cmpuint (n, <, n_expected);
    assert_pass (fake, 0, expected[n++]);
    start = end;
  }
  return n;
}

static void
test_the_articles_shaders (void)
{
  const double y = 0.6 * (0.299 * U + 0.587 * V + 0.114 * 0.25);
  const double gray = 0.3 * U + 0.59 * V + 0.11 * 0.25;
  const double first[][4] = { { 0.4 * U + y, 0.4 * V + y, 0.1 + y, 0.3 + y } };
  const double second[][4] = { { U, V, 0.25, 0.75 }, { U, V, 0.25, 0.75 },
    { U + 0.6, V + 0.3, 0.45, 0.75 }, { U + V, V + U, 0.75, 0.75 },
    { U * 0.6, V * 0.3, 0.05, 0.75 },
    { 0.75 * U + V / 4, 0.75 * V + U / 4, 0.3125, 0.75 }, { V, V, V, 0.75 },
    { gray, gray, gray, 0.75 } };

  if (!g_getenv ("POSTFX_TEST_DATA")) {
    g_test_skip ("POSTFX_TEST_DATA is not set");
    return;
  }
  g_assert_cmpuint (
      check_article ("000_c177e687ef55fa1c.txt", first, 1), ==, 1);
  g_assert_cmpuint (
      check_article ("002_6416dd5ce083b2e9.txt", second, 8), ==, 8);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_func ("/shaderlab/properties", test_properties);
  g_test_add_func ("/shaderlab/script-uniforms", test_script_uniforms);
  g_test_add_func ("/shaderlab/keywords", test_keywords);
  g_test_add_func (
      "/shaderlab/threads-share-an-effect", test_threads_share_an_effect);
  g_test_add_func ("/shaderlab/blending", test_blending);
  g_test_add_func ("/shaderlab/built-ins", test_built_ins);
  g_test_add_func ("/shaderlab/sampler-states", test_sampler_states);
  g_test_add_func ("/shaderlab/vertex-functions", test_vertex_functions);
  g_test_add_func ("/shaderlab/surface", test_surface);
  g_test_add_func ("/shaderlab/pass-tags", test_pass_tags);
  g_test_add_func ("/shaderlab/files-beside-it", test_files_beside_it);
  g_test_add_func (
      "/shaderlab/files-as-users-save-them", test_files_as_users_save_them);
  g_test_add_func (
      "/shaderlab/the-tutorials-shaders-load", test_the_tutorials_shaders_load);
  g_test_add_func ("/shaderlab/code", test_code);
  g_test_add_func (
      "/shaderlab/built-in-effects-lower", test_built_in_effects_lower);
  g_test_add_func (
      "/shaderlab/the-articles-shaders", test_the_articles_shaders);
  return g_test_run ();
}
