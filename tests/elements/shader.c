/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxshader: its material, its passes, and saving its file. */

#include "support/chain.h"
#include "support/scratch.h"

#include <gst/controller/controller.h>

#define LEVEL "_Level (\"Red level\", Range (0, 255)) = 10"

static const char *
write_level_shader (const char *properties, const char *channel)
{
  g_autofree char *body = g_strdup_printf ("c.%s = _Level / 255", channel);

  return test_write_shader (
      "level.shader", properties, "", "float _Level;", body);
}

static GObject *
dup_material (TestChain *chain)
{
  return gst_child_proxy_get_child_by_name (
      GST_CHILD_PROXY (test_chain_get (chain, "fx")), "material");
}

static void
test_code_and_location_replace_each_other (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader name=fx code=\"c.rgb = 1 - c.rgb\"");
  GstElement *fx = test_chain_get (chain, "fx");
  g_autofree char *code = nullptr;

  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0xefdfcf);
  g_object_set (fx, "location", write_level_shader (LEVEL, "r"), nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0x0a2030);
  g_object_get (fx, "code", &code, nullptr);
  g_assert_null (code);
  g_object_set (fx, "location", nullptr, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0x102030);
  g_assert_cmpuint (
      gst_child_proxy_get_children_count (GST_CHILD_PROXY (fx)), ==, 0);
}

static void
test_material_has_every_kind_of_property (void)
{
  g_autoptr (TestFrame) blue = test_frame_new_flat (0x000040);
  const char *path = test_write_shader ("kinds.shader",
      LEVEL " _Tint (\"Tint\", Color) = (1, 0, 0.2, 1)"
            " _Offset (\"Offset\", Vector) = (1, 2, 3, 4)"
            " _Map (\"Map\", 2D) = \"white\" {}"
            " [Toggle] _Flip (\"Flip\", Float) = 1"
            " [Enum (Near, 0, FarAway, 5)] _Mode (\"Mode\", Float) = 5"
            " _Name (\"Taken\", Float) = 3",
      "",
      "float _Level, _Flip, _Mode, _Name, _FromScript; float4 _Tint, _Offset;"
      " sampler2D _Map;",
      "c.r = (_Level + _Flip + _Mode + _Name + _FromScript + _Offset.z) / 255;"
      " c.g = _Tint.a; c.b = tex2D (_Map, i.uv).b");
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader name=fx location=%s", path);
  g_autoptr (GObject) material = dup_material (chain);
  GParamSpec *level =
      g_object_class_find_property (G_OBJECT_GET_CLASS (material), "level");
  guint tint;

  g_assert_cmpstr (g_param_spec_get_nick (level), ==, "Red level");
  g_assert_cmpfloat (G_PARAM_SPEC_DOUBLE (level)->maximum, ==, 255);
  g_assert_cmpfloat (G_PARAM_SPEC_DOUBLE (level)->default_value, ==, 10);
  g_assert_true (level->flags & GST_PARAM_CONTROLLABLE);
  g_object_get (material, "tint", &tint, nullptr);
  g_assert_cmphex (tint, ==, 0xffff0033);
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x16ffff);

  gst_util_set_object_arg (material, "mode", "near");
  g_object_set (material, "level", 1.0, "flip", false, "shader-name", 2.0,
      "from-script", 4.0, "offset-z", 8.0, "tint", 0x80000000, "map",
      test_frame_save_png (blue, "map.png"), nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x0f8040);
}

static void
test_equal_properties_share_a_type (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfxshader name=fx location=%s", write_level_shader (LEVEL, "r"));
  g_autoptr (TestChain) other = test_chain_new (
      "postfxshader name=fx location=%s", write_level_shader (LEVEL, "g"));
  g_autoptr (GObject) one = dup_material (chain);
  g_autoptr (GObject) two = dup_material (other);

  g_assert_true (one != two);
  g_assert_cmpuint (G_OBJECT_TYPE (one), ==, G_OBJECT_TYPE (two));
}

static void
test_pass_picks_one (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader name=fx location=%s",
          test_write ("passes.shader",
              "Shader \"Two\" { SubShader {\n"
              "CGINCLUDE\n#include \"UnityCG.cginc\"\nsampler2D _MainTex;\n"
              "float4 red (v2f_img i) : COLOR { return tex2D (_MainTex, i.uv) "
              "+ float4 (1, 0, 0, 0); }\n"
              "float4 turn (v2f_img i) : COLOR { return tex2D (_MainTex, "
              "i.uv).brga; }\n"
              "ENDCG\n"
              "Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment "
              "red\nENDCG }\n"
              "Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment "
              "turn\nENDCG }\n"
              "} }"));
  GstElement *fx = test_chain_get (chain, "fx");

  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0x30ff20);
  g_object_set (fx, "pass", 0, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0xff2030);
  g_object_set (fx, "pass", 1, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0x301020);
  g_object_set (fx, "pass", 2, nullptr);
  for (guint i = 0; i < 3; i++)
    g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0x301020);
  test_expect_message (chain->bus, GST_MESSAGE_WARNING, "fx", "*no pass 2*");
}

static void
test_bad_shader_fails_the_start (void)
{
  test_expect_start_error ("*typo.shader:3:*", "postfxshader location=%s",
      test_write ("typo.shader",
          "Shader \"x\" {\nProperties {\n_A (\"a\" Float) = 1 } }"));
  test_expect_start_error ("*absent.shader*", "postfxshader location=%s",
      test_path ("absent.shader"));
  test_expect_start_error ("*:1:*colour*", "postfxshader code=\"c = colour\"");
}

static void
test_file_written_before_the_start_is_read (void)
{
  g_autoptr (GstElement) fx =
      gst_element_factory_make ("postfxshader", nullptr);

  g_object_set (fx, "location", test_path ("late.shader"), nullptr);
  test_write_shader ("late.shader", "", "", "", "c = 1");
  g_assert_cmpint (gst_element_set_state (fx, GST_STATE_PAUSED), ==,
      GST_STATE_CHANGE_SUCCESS);
  gst_element_set_state (fx, GST_STATE_NULL);
}

static void
test_saving_reloads_and_keeps_values (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfxshader name=fx location=%s", write_level_shader (LEVEL, "r"));
  g_autoptr (GObject) material = dup_material (chain);

  /* A value that was never set follows the file. */
  write_level_shader ("_Level (\"Level\", Float) = 32", "r");
  test_chain_await_rgb (chain, 0, 0x200000);
  g_object_set (material, "level", 64.0, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x400000);

  write_level_shader ("_New (\"New\", Float) = 1 " LEVEL, "g");
  test_chain_await_rgb (chain, 0, 0x004000);
  write_level_shader ("_Level (\"Level\", Range (0, 48)) = 1", "b");
  test_chain_await_rgb (chain, 0, 0x000030);
}

static void
test_saving_keeps_control_bindings (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfxshader name=fx location=%s", write_level_shader (LEVEL, "r"));
  g_autoptr (GObject) material = dup_material (chain);
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();

  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (source), 0, 5);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (source), GST_SECOND, 99);
  gst_object_add_control_binding (GST_OBJECT (material),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (material), "level", source));
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x050000);

  write_level_shader ("_New (\"New\", Float) = 1 " LEVEL, "b");
  test_chain_await_rgb (chain, 0, 0x000005);
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 2), ==, 99);
}

static void
test_broken_save_keeps_the_old_look (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfxshader name=fx location=%s", write_level_shader (LEVEL, "r"));

  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x0a0000);
  write_level_shader (LEVEL, "nonsense");
  test_expect_message (
      chain->bus, GST_MESSAGE_WARNING, "fx", "*level.shader:11:*");
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x0a0000);
  write_level_shader (LEVEL, "g");
  test_chain_await_rgb (chain, 0, 0x000a00);
}

static void
test_saving_an_include_reloads (void)
{
  g_autoptr (TestChain) chain = nullptr;

  test_write ("tint.cginc", "#define TINT float3 (1, 0, 0)\n");
  chain = test_chain_new ("postfxshader location=%s",
      test_write_shader (
          "tint.shader", "", "", "#include \"tint.cginc\"", "c.rgb = TINT"));
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0xff0000);
  test_write ("tint.cginc", "#define TINT float3 (0, 1, 0)\n");
  test_chain_await_rgb (chain, 0, 0x00ff00);
}

static void
test_lut_is_read_again_for_a_new_layout (void)
{
  g_autoptr (TestFrame) strip = test_frame_new ("RGBA", 4, 2, nullptr);
  g_autoptr (TestChain) chain = nullptr;

  test_frame_fill (strip, 1, 2, 3, 255);
  chain = test_chain_new ("postfxshader name=fx location=%s material::table=%s",
      test_write_shader ("lut.shader",
          "[Layout (_Layout)] _Table (\"Table\", 3D) = \"\" {}"
          " [Enum (Auto, 0, Hald, 1, Tiles, 2, Strip, 3)] _Layout (\"Layout\", "
          "Float) = 0",
          "", "sampler3D _Table;", "c.rgb = ApplyLut (_Table, c.rgb)"),
      test_frame_save_png (strip, "strip.png"));
  g_assert_cmphex (test_chain_push_rgb (chain, 0x808080, 0), ==, 0x010203);
  gst_child_proxy_set (GST_CHILD_PROXY (test_chain_get (chain, "fx")),
      "material::layout", 1, nullptr);
  test_expect_message (chain->bus, GST_MESSAGE_WARNING, "fx", "*strip.png*");
  g_assert_cmphex (test_chain_push_rgb (chain, 0x808080, 0), ==, 0x010203);
}

static gpointer
swap_shaders (gpointer paths)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxshader name=fx");

  for (guint i = 0; i < 200; i++) {
    g_object_set (test_chain_get (chain, "fx"), "location",
        ((char **) paths)[i % 2], nullptr);
    g_assert_cmphex (
        test_chain_push_rgb (chain, 0, 0), ==, i % 2 ? 0xff : 0x0a0000);
  }
  return nullptr;
}

static void
test_eight_elements_swap_at_once (void)
{
  const char *paths[] = { write_level_shader (LEVEL, "r"),
    test_write_shader (
        "blue.shader", "_B (\"B\", Float) = 1", "", "float _B;", "c.b = _B") };
  GThread *threads[8];
  guint types_before, types_after;

  g_free (g_type_children (GST_TYPE_OBJECT, &types_before));
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (nullptr, swap_shaders, paths);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  g_free (g_type_children (GST_TYPE_OBJECT, &types_after));
  g_assert_cmpuint (types_after - types_before, <, 10);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/shader/code-and-location-replace-each-other",
      test_code_and_location_replace_each_other);
  g_test_add_func ("/shader/material-has-every-kind-of-property",
      test_material_has_every_kind_of_property);
  g_test_add_func ("/shader/equal-properties-share-a-type",
      test_equal_properties_share_a_type);
  g_test_add_func ("/shader/pass-picks-one", test_pass_picks_one);
  g_test_add_func (
      "/shader/bad-shader-fails-the-start", test_bad_shader_fails_the_start);
  g_test_add_func ("/shader/file-written-before-the-start-is-read",
      test_file_written_before_the_start_is_read);
  g_test_add_func ("/shader/saving-reloads-and-keeps-values",
      test_saving_reloads_and_keeps_values);
  g_test_add_func ("/shader/saving-keeps-control-bindings",
      test_saving_keeps_control_bindings);
  g_test_add_func ("/shader/broken-save-keeps-the-old-look",
      test_broken_save_keeps_the_old_look);
  g_test_add_func (
      "/shader/saving-an-include-reloads", test_saving_an_include_reloads);
  g_test_add_func ("/shader/lut-is-read-again-for-a-new-layout",
      test_lut_is_read_again_for_a_new_layout);
  g_test_add_func (
      "/shader/eight-elements-swap-at-once", test_eight_elements_swap_at_once);
  return test_run ();
}
