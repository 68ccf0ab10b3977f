/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "command.h"

#include "cli/pipeline.h"

static void
test_sound_files_pass (void)
{
  test_write_shader ("good.shader", "", "", "", "c.rgb = 1 - c.rgb;");
  test_write ("looks/good.stack",
      "# Gray\npostfx luminosity-amount=1 ! postfxshader "
      "location=../good.shader\n");
  test_write ("good.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  command_run ("check good.shader looks/good.stack good.cube");
}

static void
test_faults_have_their_place (void)
{
  test_write ("bad.shader",
      "Shader \"a\" {\n  SubShader { Pass { CGPROGRAM\n"
      "float4 f () : COLOR { return nothing; }\n#pragma fragment f\nENDCG } } "
      "}\n");
  test_write ("bad.stack", "postfx\n  ! postfx luminosity-amount=7\n");
  test_write ("bad.cube", "LUT_1D_SIZE 2\n0 0 0\n1 x 1\n");
  command_expect ("check bad.shader bad.stack postfx bad.cube gone.stack", 1,
      "^bad.shader:3:30: .*\nbad.stack:2:30: .*\nbad.cube:3:3: "
      ".*\n.*gone.stack.*4 of 5 did not pass");
}

static void
test_plan (void)
{
  command_expect (
      "check --plan --format BGRx --size 64x48 'postfx luminosity-amount=1'", 0,
      "64x48 RGB.*stage 0");
  command_expect ("check --plan postfx", 0, "passthrough");
  command_expect ("check --format v210 postfx", 2, "must be one of .*I420");
  command_expect ("check --size 20000x2 postfx", 2, "not a size");
}

/* The first stage reads the frame, and the second only what the first stored.
 */
static void
test_pixels_are_paired_only_for_chroma (void)
{
  command_expect ("check --plan --format A420 --size 320x240 postfxblur", 0,
      "stage 0: image2 in blocks of 2x1.*stage 1: image3 in blocks of 1x1");
}

static void
test_list_shows_installed_files (void)
{
  g_autofree char *registry = g_strdup (g_getenv ("GST_REGISTRY"));

  test_write_shader ("mine/invert.shader", "", "", "", "c.rgb = 1 - c.rgb;");
  test_write ("mine/negative.stack", "# Like film\r\npostfxinvert\r\n");
  g_setenv ("GST_POSTFX_PATH", test_path ("mine"), true);
  g_setenv ("GST_REGISTRY", test_path ("registry.bin"), true);
  command_expect ("list", 0,
      "\n  postfx  +Lumin.*\n  postfxinvert .*Looks:.*\n  negative +Like "
      "film\n");
  command_run ("check negative");
  g_setenv ("GST_POSTFX_PATH", "", true);
  if (registry)
    g_setenv ("GST_REGISTRY", registry, true);
}

static void
test_help (void)
{
  command_expect ("--help", 0, "apply.*live.*check.*list");
  command_expect ("apply --help", 0, "--quality");
  command_expect ("--version", 0, "^postfx " POSTFX_VERSION "\n$");
  command_expect ("", 2, "Usage");
  command_expect ("play", 2, "no command \"play\"");
  command_expect ("check --plam a", 2, "--plam");
}

static void
test_a_missing_encoder_names_its_package (void)
{
  g_autoptr (GstPluginFeature) encoder =
      gst_registry_lookup_feature (gst_registry_get (), "x264enc");
  g_autoptr (PfxPipeline) pipeline = pfx_pipeline_new ();
  PfxBranch branch = { .pipeline = pipeline };
  g_autoptr (GError) error = nullptr;

  if (encoder)
    gst_registry_remove_feature (gst_registry_get (), encoder);
  pfx_branch_add (&branch, "x264enc", nullptr);
  g_assert_false (pfx_branch_finish (&branch, &error));
  g_assert_true (g_pattern_match_simple (
      "*x264enc*gstreamer1.0-plugins-ugly", error->message));
}

int
main (int argc, char **argv)
{
  command_init (&argc, &argv);
  g_test_add_func ("/check/sound-files-pass", test_sound_files_pass);
  g_test_add_func (
      "/check/faults-have-their-place", test_faults_have_their_place);
  g_test_add_func ("/check/plan", test_plan);
  g_test_add_func ("/check/pixels-are-paired-only-for-chroma",
      test_pixels_are_paired_only_for_chroma);
  g_test_add_func (
      "/list/shows-installed-files", test_list_shows_installed_files);
  g_test_add_func ("/command/help", test_help);
  g_test_add_func ("/command/a-missing-encoder-names-its-package",
      test_a_missing_encoder_names_its_package);
  return test_run ();
}
