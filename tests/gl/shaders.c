/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Users' shaders: each kind of operation, read and texture, against the CPU. */

#include "host/formats.h"
#include "host/texture-meta.h"
#include "twins.h"

constexpr gint WIDTH = 67;
constexpr gint HEIGHT = 38;

static void
compare_code (const char *code)
{
  g_autoptr (TestTwins) twins =
      test_twins_new ("postfxshader code=\"%s\"", code);
  g_autoptr (TestFrame) frame =
      test_scene_new ("RGBA", WIDTH, HEIGHT, nullptr, 0);

  g_assert_cmpuint (test_twins_push (twins, frame, 12.5), >, 10);
}

static void
test_floats_behave_as_on_the_cpu (void)
{
  compare_code ("c = float4 (exp2 (-3 * c.r), -log2 (c.g + 0.1) / 4, "
                "pow (c.b, 2.2), atan2 (c.r - 0.5, c.g + 0.1) / 3 + 0.5)");
  compare_code ("c.rgb = 0.5 + 0.5 * float3 (sin (3000 * uv.x), "
                "cos (-2000 * uv.y + t), sin (900 * c.r))");
}

/* The dark spot of the scene is all zeros. */
static void
test_edges_of_domains_behave_as_on_the_cpu (void)
{
  compare_code ("c = float4 (pow (c.r, 3 * c.g), sqrt (c.g - 1e-6) + 0.5, "
                "atan2 (c.r, c.g) + 0.2, 0.01 / c.a)");
  compare_code ("c = float4 (sqrt (c.r - 0.5) + 0.3, c.g / c.r, "
                "pow (c.b - 0.5, 1.5) + 0.3, log2 (c.a - 0.5) + 3)");
  compare_code ("c = float4 (isnan (c.r / c.g), isinf (1 / c.r), "
                "(int) (c.r / c.g * 0) + 0.5, (int) (1e20 * c.r) > 5)");
}

static void
test_integers_behave_as_on_the_cpu (void)
{
  compare_code (
      "int2 p = uv * _ScreenParams.xy; int a = p.x - 30, b = p.y - 9; "
      "c = float4 (a / b, a % b, a >> (b & 3), a * b % 31) / 70 + 0.5");
  compare_code (
      "uint2 p = uv * _ScreenParams.xy; uint h = (p.x - 9) * "
      "0x85ebca6bu ^ p.y << 27; c = float4 (h / 4294967296.0, "
      "h / p.y % 200 / 200.0, h < 0x90000000u, (h >> p.x & 7) / 7.0)");
  compare_code ("c.r = (asuint (c.r + 1.001) >> 15 & 255) / 255.0; "
                "c.g = asfloat (asuint (c.g + 0.5) - (1 << 23))");
}

static void
test_reads_off_the_frame_clamp (void)
{
  compare_code ("c = tex2D (_MainTex, uv.yx * 3 - 1 + 0.1 * c.rg)");
  compare_code ("c = tex2D (_MainTex, float2 (uv.x * 1.3 - 0.2, uv.y + 0.13))");
  compare_code ("c = tex2D (_MainTex, uv + float2 (0.2 * sin (9 * uv.y), 0))");
  compare_code ("c = tex2D (_MainTex, float2 (1e30, -1e30) * (c.ra - 0.3))");
}

static const char *
write_texture_reader (const char *body)
{
  return test_write_shader ("reader.shader", "_Tex (\"Texture\", 2D) = \"\" {}",
      "",
      "Texture2D _Tex; SamplerState s_linear_repeat, s_linear_clamp, "
      "s_point_repeat;",
      body);
}

static void
test_textures_filter_and_repeat (void)
{
  static const char *const reads[] = {
    "c = _Tex.Sample (s_linear_repeat, i.uv * 2.3 - 0.7)",
    "c = _Tex.Sample (s_linear_repeat, i.uv.yx - c.rg)",
    "c = _Tex.Sample (s_point_repeat, i.uv * 3.1 - 1.2345)",
    "c = _Tex.SampleLevel (s_linear_clamp, i.uv, 3 * c.r)",
  };
  g_autoptr (TestFrame) frame =
      test_scene_new ("RGBA", WIDTH, HEIGHT, nullptr, 0);
  const char *texture = test_scene_save ("texture.png", 23, 17);

  for (guint i = 0; i < G_N_ELEMENTS (reads); i++) {
    g_autoptr (TestTwins) twins =
        test_twins_new ("postfxshader location=%s material::tex=%s",
            write_texture_reader (reads[i]), texture);

    g_assert_cmpuint (test_twins_push (twins, frame, 0), >, 10);
  }
}

static GstPadProbeReturn
attach_texture (GstPad *pad, GstPadProbeInfo *info, gpointer texture)
{
  pfx_buffer_set_texture (info->data, "tex", *(PfxImage **) texture);
  return GST_PAD_PROBE_OK;
}

/* As postfxtexture gives them. */
static PfxImage *
stream_texture_new (const char *format_name, guint step)
{
  TestFrame *frame = test_scene_new (format_name, 29, 21, nullptr, step);
  PfxFormat format;
  PfxImage *image;

  g_assert_true (pfx_format_from_caps (&format, frame->caps));
  image =
      pfx_image_wrap (&format.layout, frame, (GDestroyNotify) test_frame_free);
  image->is_video = true;
  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (&frame->info); i++) {
    image->data[i] = frame->data + frame->info.offset[i];
    image->stride[i] = frame->info.stride[i];
  }
  return image;
}

static void
test_stream_textures_may_have_any_format (void)
{
  g_autoptr (TestTwins) twins = test_twins_new ("postfxshader location=%s",
      write_texture_reader ("c = lerp (_Tex.Sample (s_linear_clamp, i.uv), "
                            "_Tex.Sample (s_linear_clamp, c.rg), 0.5)"));
  g_autoptr (TestFrame) frame =
      test_scene_new ("RGBA", WIDTH, HEIGHT, nullptr, 0);
  g_auto (GStrv) formats = g_strsplit (PFX_FORMATS ", GRAY16_LE", ", ", 0);
  PfxImage *texture = nullptr;

  gst_pad_add_probe (twins->cpu->harness->srcpad, GST_PAD_PROBE_TYPE_BUFFER,
      attach_texture, &texture, nullptr);
  gst_pad_add_probe (twins->gpu->harness->srcpad, GST_PAD_PROBE_TYPE_BUFFER,
      attach_texture, &texture, nullptr);
  for (char **format = formats; *format; format++)
    for (guint step = 0; step < 2; step++) {
      g_test_message ("%s", *format);
      texture = stream_texture_new (*format, step);
      g_assert_cmpuint (test_twins_push (twins, frame, 0), >, 10);
      pfx_image_unref (texture);
    }
}

/* No GL has to take a texture that is 65536 long, or 130 * 130 high. */
static void
test_tables_may_exceed_the_largest_texture (void)
{
  g_autoptr (TestFrame) frame =
      test_scene_new ("RGB10A2_LE", WIDTH, HEIGHT, nullptr, 0);
  g_autoptr (TestTwins) twins = test_twins_new ("postfxlut location=%s",
      test_cube_save ("large.cube", 65536, g_test_thorough () ? 130 : 2));

  g_assert_cmpuint (test_twins_push (twins, frame, 0), >, 10);
}

/* The table is drawn once, and again only when its property moves. */
static void
test_a_still_target_follows_its_property (void)
{
  g_autoptr (TestTwins) twins = test_twins_new (
      "postfxshader location=%s keyframes=\"level: 0=0.2, 1=0.2, 2=0.9\"",
      test_write ("table.shader",
          "Shader \"Table\" {\n"
          "Properties { _Level (\"Level\", Range (0, 1)) = 0 }\n"
          "SubShader { CGINCLUDE\n"
          "#pragma vertex vert_img\n"
          "#pragma fragment frag\n"
          "#include \"UnityCG.cginc\"\n"
          "sampler2D _MainTex, _Table; float _Level;\n"
          "ENDCG\n"
          "Pass { Tags { \"Target\" = \"_Table\" } CGPROGRAM\n"
          "float4 frag (v2f_img i) : SV_Target { return i.uv.x * _Level; }\n"
          "ENDCG }\n"
          "Pass { CGPROGRAM float4 frag (v2f_img i) : SV_Target {\n"
          "return tex2D (_Table, tex2D (_MainTex, i.uv).rg); } ENDCG } } }\n"));

  for (guint i = 0; i < 5; i++) {
    g_autoptr (TestFrame) frame =
        test_scene_new ("RGBA", WIDTH, HEIGHT, nullptr, i);

    g_assert_cmpuint (test_twins_push (twins, frame, i / 2.0), >, 10);
  }
}

static void
test_tiny_frames_work (void)
{
  g_autoptr (TestTwins) twins = test_twins_new (
      "postfxshader code=\"c = 1 - tex2D (_MainTex, uv.yx + c.rg)\"");

  for (gint side = 1; side <= 3; side++) {
    g_autoptr (TestFrame) frame =
        test_scene_new ("RGBA", side, side, "interlace-mode=interleaved", 0);

    g_assert_cmpuint (test_twins_push (twins, frame, 0), >, 10);
  }
}

/* Only the top row, and so only the top field, has anything to do. */
static void
test_an_idle_field_is_kept (void)
{
  g_autoptr (TestTwins) twins =
      test_twins_new ("postfxshader code=\"if (uv.y > 0.9) c = 1 - c\"");
  g_autoptr (TestFrame) frame =
      test_scene_new ("RGBA", WIDTH, 8, "interlace-mode=interleaved", 0);

  g_assert_cmpuint (test_twins_push (twins, frame, 0), >, 10);
}

static void
test_untouched_pixels_keep_their_bits (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("glupload ! glpostfxshader code=\"if (uv.y < 0.1) "
                      "c.r = 1 - c.r\" ! " TEST_DOWNLOAD);

  for (guint deep = 0; deep < 2; deep++) {
    g_autoptr (TestFrame) input =
        test_frame_new (deep ? "RGB10A2_LE" : "RGBA", 200, 100, nullptr);
    g_autoptr (TestFrame) output = nullptr;
    gsize kept = 90 * (gsize) input->info.stride[0];

    test_frame_fill_random (input, 1);
    output = test_chain_push (chain, input, 0);
    g_assert_cmpmem (output->data, kept, input->data, kept);
    g_assert_cmpuint (test_frame_distance (input, output), >, 100);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/gl/shaders/floats-behave-as-on-the-cpu",
      test_floats_behave_as_on_the_cpu);
  g_test_add_func ("/gl/shaders/edges-of-domains-behave-as-on-the-cpu",
      test_edges_of_domains_behave_as_on_the_cpu);
  g_test_add_func ("/gl/shaders/integers-behave-as-on-the-cpu",
      test_integers_behave_as_on_the_cpu);
  g_test_add_func (
      "/gl/shaders/reads-off-the-frame-clamp", test_reads_off_the_frame_clamp);
  g_test_add_func ("/gl/shaders/textures-filter-and-repeat",
      test_textures_filter_and_repeat);
  g_test_add_func ("/gl/shaders/stream-textures-may-have-any-format",
      test_stream_textures_may_have_any_format);
  g_test_add_func ("/gl/shaders/tables-may-exceed-the-largest-texture",
      test_tables_may_exceed_the_largest_texture);
  g_test_add_func ("/gl/shaders/a-still-target-follows-its-property",
      test_a_still_target_follows_its_property);
  g_test_add_func ("/gl/shaders/tiny-frames-work", test_tiny_frames_work);
  g_test_add_func (
      "/gl/shaders/an-idle-field-is-kept", test_an_idle_field_is_kept);
  g_test_add_func ("/gl/shaders/untouched-pixels-keep-their-bits",
      test_untouched_pixels_keep_their_bits);
  return test_run ();
}
