/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Changing an effect while it runs: properties, files, animation and presets.
 */

#include "support/chain.h"
#include "support/scratch.h"

#include <gst/controller/controller.h>

static const char *
write_texture (const char *name, guint rgb)
{
  g_autoptr (TestFrame) texture = test_frame_new_flat (rgb);

  return test_frame_save_png (texture, name);
}

static gpointer
flip_both_colours (gpointer element)
{
  for (guint i = 0; i < 20000; i++)
    g_object_set (element, "multiply-color", i % 2 ? 0xff0000 : 0x00ff00,
        "add-color", i % 2 ? 0x000010 : 0x000020, nullptr);
  g_object_set (element, "enabled", false, nullptr);
  return nullptr;
}

static void
test_a_change_lands_whole (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfx name=fx multiply-color=0xff0000 add-color=0x10");
  GThread *thread =
      g_thread_new (nullptr, flip_both_colours, test_chain_get (chain, "fx"));
  guint rgb;

  while ((rgb = test_chain_push_rgb (chain, 0xffffff, 0)) != 0xffffff)
    g_assert_true (rgb == 0xff0010 || rgb == 0x00ff20);
  g_thread_join (thread);
}

static void
test_bad_texture_fails_the_start (void)
{
  test_expect_start_error (
      "*absent.png*", "postfx blend-texture=%s", test_path ("absent.png"));
  test_expect_start_error ("*text.png*", "postfx blend-texture=%s",
      test_write ("text.png", "hello"));
}

static void
test_textures_are_swapped_and_reloaded (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfx name=fx blend-texture=%s", write_texture ("a.png", 0xa));
  GstElement *fx = test_chain_get (chain, "fx");

  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0xa);
  g_object_set (fx, "blend-texture", write_texture ("b.png", 0xb), nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0xb);
  write_texture ("b.png", 0xc);
  test_chain_await_rgb (chain, 0, 0xc);

  test_write ("b.png", "broken");
  test_expect_message (chain->bus, GST_MESSAGE_WARNING, "fx", "*b.png*");
  g_object_set (fx, "blend-texture", test_path ("later.png"), nullptr);
  test_expect_message (chain->bus, GST_MESSAGE_WARNING, "fx", "*later.png*");
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0xc);
  write_texture ("later.png", 0xd);
  test_chain_await_rgb (chain, 0, 0xd);

  g_object_set (fx, "blend-texture", nullptr, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x123456, 0), ==, 0x123456);
}

static GstControlSource *
new_ramp (void)
{
  GstControlSource *source = gst_interpolation_control_source_new ();
  GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE (source);

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, nullptr);
  gst_timed_value_control_source_set (points, 0, 0);
  gst_timed_value_control_source_set (points, 10 * GST_SECOND, 1);
  return source;
}

static void
test_controllers_follow_stream_time (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfx name=fx luminosity-weights=green ! postfx");
  GstObject *fx = GST_OBJECT (test_chain_get (chain, "fx"));
  g_autoptr (GstControlSource) ramp = new_ramp ();
  GstSegment segment;

  gst_object_add_control_binding (
      fx, gst_direct_control_binding_new (fx, "luminosity-amount", ramp));
  gst_object_add_control_binding (fx,
      gst_argb_control_binding_new (
          fx, "add-color", nullptr, nullptr, nullptr, ramp));
  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 0), ==, 0xc80000);
  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 2.5), ==, 0x96003f);

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 100 * GST_SECOND;
  segment.time = 4 * GST_SECOND;
  gst_harness_push_event (chain->harness, gst_event_new_segment (&segment));
  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 101), ==, 0x64007f);
}

static void
test_keyframes_are_linear_and_held (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfx name=fx luminosity-weights=green keyframes=\"luminosity-amount: "
      "3=1, "
      "1=0.5; add-color: 0=0x000100, 1.5=0x00ff40; enabled: 0=true, 9=false\"");
  double amount;

  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 0), ==, 0x640100);
  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 0.75), ==, 0x648020);
  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 8.9), ==, 0x00ff40);
  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 9), ==, 0xc80000);
  g_assert_cmphex (test_chain_push_rgb (chain, 0xc80000, 2), ==, 0x32ff40);
  g_object_get (
      test_chain_get (chain, "fx"), "luminosity-amount", &amount, nullptr);
  g_assert_cmpfloat (amount, ==, 0.75);
}

static void
test_keyframes_reach_the_material (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader keyframes=\"material::red: 0=0, 1=100; "
                      "blue: 0=10\" location=%s",
          test_write_shader ("two.shader", "", "", "float _Red, _Blue;",
              "c.rb = float2 (_Red, _Blue) / 255"));

  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0.5), ==, 0x32000a);
}

static void
test_bad_keyframes_are_named (void)
{
  static const char *const cases[][2] = {
    { "luminosity: 0=1", "*no property \"luminosity\"" },
    { "luminosity-amount: 0=0, 1=2", "*luminosity-amount*0 to 1*\"2\"" },
    { "luminosity-amount: 0=nan", "*luminosity-amount*\"nan\"" },
    { "luminosity-amount: 0=0,5", "*luminosity-amount*\"5\"*" },
    { "luminosity-amount: -1=0", "*\"-1\" is not a time*" },
    { "luminosity-amount: 1=0, 1.0=1", "*two values at 1.0*" },
    { "luminosity-amount:", "*luminosity-amount has no points" },
    { "luminosity-amount 0=1", "*is not PROPERTY*" },
    { "seed: 0=1; seed: 1=2", "*seed is listed twice" },
    { "add-color: 0=red", "*add-color takes a colour*" },
    { "blend-mode: 0=glow", "*blend-mode takes one of alpha, add*" },
    { "blend-texture: 0=a.png", "*blend-texture cannot be animated" },
  };
  g_autoptr (TestChain) chain =
      test_chain_new ("postfx name=fx keyframes=add-color:0=5");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    test_expect_start_error (
        cases[i][1], "postfx keyframes=\"%s\"", cases[i][0]);
    g_object_set (
        test_chain_get (chain, "fx"), "keyframes", cases[i][0], nullptr);
    test_expect_message (chain->bus, GST_MESSAGE_WARNING, "fx", cases[i][1]);
  }
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 5);
}

static void
check_preset_round_trip (const char *element, const char *properties, guint rgb)
{
  g_autoptr (TestChain) first =
      test_chain_new ("%s name=a %s", element, properties);
  g_autoptr (TestChain) second = test_chain_new ("%s name=b", element);
  GstPreset *a = GST_PRESET (test_chain_get (first, "a"));
  GstPreset *b = GST_PRESET (test_chain_get (second, "b"));
  g_autofree char *comment = nullptr;
  g_auto (GStrv) names = nullptr;

  gst_preset_delete_preset (a, "my look");
  g_assert_true (gst_preset_save_preset (a, "draft"));
  g_assert_true (gst_preset_set_meta (a, "draft", "comment", "warm, dim"));
  g_assert_true (gst_preset_rename_preset (a, "draft", "my look"));
  names = gst_preset_get_preset_names (b);
  g_assert_true (g_strv_contains ((const char **) names, "my look"));
  g_assert_true (gst_preset_get_meta (b, "my look", "comment", &comment));
  g_assert_cmpstr (comment, ==, "warm, dim");

  g_assert_true (gst_preset_load_preset (b, "my look"));
  g_assert_cmpstr (GST_OBJECT_NAME (b), ==, "b");
  g_assert_cmphex (test_chain_push_rgb (second, 0, 0), ==, rgb);
  g_assert_true (gst_preset_delete_preset (b, "my look"));
  g_assert_false (gst_preset_load_preset (b, "my look"));
}

static void
test_presets_round_trip (void)
{
  g_autofree char *flat =
      g_strdup_printf ("blend-texture=\"%s\" blend-mode=add "
                       "keyframes=\"add-color: 0=3; seed: 1=2\"",
          write_texture ("my \303\251 logo.png", 0x100));
  g_autofree char *shader =
      g_strdup_printf ("location=%s material::red=2 keyframes=\"blue: 0=7\"",
          test_write_shader ("two.shader", "", "", "float _Red, _Blue;",
              "c.rb = float2 (_Red, _Blue) / 255"));

  check_preset_round_trip ("postfx", flat, 0x103);
  check_preset_round_trip ("postfxshader", shader, 0x020007);
  check_preset_round_trip ("postfxstack",
      "effects=\"postfx add-color=1 ! postfx name=x\" x::add-color=0x200",
      0x201);
}

static void
test_presets_are_found_on_the_path (void)
{
  g_autoptr (TestChain) chain = nullptr;

  test_write ("presets/GstPostfx.prs",
      "\xef\xbb\xbf[_presets_]\r\nelement-name=GstPostfx\r\n\r\n"
      "[warm]\r\nadd-color = 0x200000 \r\nmultiply-color=0\r\ngone=1\r\n");
  g_setenv ("GST_PRESET_PATH", test_path ("presets"), true);
  chain = test_chain_new (
      "postfx @preset=warm ! postfxstack "
      "effects=\"postfx multiply-color=0xffffff @preset=warm\"");
  g_unsetenv ("GST_PRESET_PATH");
  g_assert_cmphex (test_chain_push_rgb (chain, 0xffffff, 0), ==, 0x400000);
}

typedef struct {
  GstElement *pipeline;
  GAsyncQueue *shown;
} Viewer;

static void
note_preroll (GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer shown)
{
  g_async_queue_push (shown, gst_buffer_ref (buffer));
}

/* Waits until the frame at 2 seconds is on show with this much blue. */
static void
await_blue (Viewer *viewer, guint8 blue)
{
  for (bool found = false; !found;) {
    g_autoptr (GstBuffer) buffer =
        g_async_queue_timeout_pop (viewer->shown, 60 * G_TIME_SPAN_SECOND);

    g_assert_nonnull (buffer);
    g_assert_cmpuint (GST_BUFFER_PTS (buffer), ==, 2 * GST_SECOND);
    found = gst_buffer_memcmp (buffer, 2, &blue, 1) == 0;
  }
}

/* Returns the element "fx". */
static GstElement *
viewer_start (Viewer *viewer, const char *effects)
{
  g_autoptr (GstElement) sink = nullptr;

  viewer->pipeline =
      test_pipeline_new ("videotestsrc pattern=black ! "
                         "video/x-raw,format=RGBA,width=16,height=8 ! "
                         "%s ! queue ! fakesink name=sink signal-handoffs=true",
          effects);
  viewer->shown = g_async_queue_new_full ((GDestroyNotify) gst_buffer_unref);
  gst_element_set_state (viewer->pipeline, GST_STATE_PAUSED);
  gst_element_get_state (
      viewer->pipeline, nullptr, nullptr, GST_CLOCK_TIME_NONE);
  sink = gst_bin_get_by_name (GST_BIN (viewer->pipeline), "sink");
  g_signal_connect (
      sink, "preroll-handoff", G_CALLBACK (note_preroll), viewer->shown);
  gst_element_seek_simple (
      viewer->pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 2 * GST_SECOND);
  await_blue (viewer, 0);
  return gst_bin_get_by_name (GST_BIN (viewer->pipeline), "fx");
}

static void
viewer_stop (Viewer *viewer)
{
  gst_element_set_state (viewer->pipeline, GST_STATE_NULL);
  gst_object_unref (viewer->pipeline);
  g_async_queue_unref (viewer->shown);
}

static void
test_paused_frame_is_redrawn_on_request (void)
{
  Viewer viewer;
  g_autoptr (GstElement) fx = viewer_start (&viewer, "postfx name=fx ! postfx");

  g_object_set (fx, "add-color", 1, nullptr);
  g_assert_null (
      g_async_queue_timeout_pop (viewer.shown, 100 * G_TIME_SPAN_MILLISECOND));

  g_object_set (fx, "redraw-when-paused", true, nullptr);
  for (guint blue = 2; blue <= 100; blue++) {
    g_object_set (fx, "add-color", blue, nullptr);
    g_usleep (100);
  }
  await_blue (&viewer, 100);
  g_object_set (fx, "blend-texture", write_texture ("paused.png", 7), nullptr);
  await_blue (&viewer, 7);
  write_texture ("paused.png", 8);
  await_blue (&viewer, 8);
  viewer_stop (&viewer);
}

static void
test_paused_stack_is_redrawn (void)
{
  Viewer viewer;
  g_autoptr (GstElement) fx =
      viewer_start (&viewer, "postfxstack name=fx redraw-when-paused=true");

  g_object_set (fx, "effects", "postfx name=a add-color=1", nullptr);
  await_blue (&viewer, 1);
  gst_child_proxy_set (GST_CHILD_PROXY (fx), "a::add-color", 2, nullptr);
  await_blue (&viewer, 2);
  g_object_set (fx, "enabled", false, nullptr);
  await_blue (&viewer, 0);
  viewer_stop (&viewer);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/live/a-change-lands-whole", test_a_change_lands_whole);
  g_test_add_func (
      "/live/bad-texture-fails-the-start", test_bad_texture_fails_the_start);
  g_test_add_func ("/live/textures-are-swapped-and-reloaded",
      test_textures_are_swapped_and_reloaded);
  g_test_add_func ("/live/controllers-follow-stream-time",
      test_controllers_follow_stream_time);
  g_test_add_func ("/live/keyframes-are-linear-and-held",
      test_keyframes_are_linear_and_held);
  g_test_add_func (
      "/live/keyframes-reach-the-material", test_keyframes_reach_the_material);
  g_test_add_func (
      "/live/bad-keyframes-are-named", test_bad_keyframes_are_named);
  g_test_add_func ("/live/presets-round-trip", test_presets_round_trip);
  g_test_add_func ("/live/presets-are-found-on-the-path",
      test_presets_are_found_on_the_path);
  g_test_add_func ("/live/paused-frame-is-redrawn-on-request",
      test_paused_frame_is_redrawn_on_request);
  g_test_add_func (
      "/live/paused-stack-is-redrawn", test_paused_stack_is_redrawn);
  return test_run ();
}
