/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxstack: its text, its files, and editing it while it runs. */

#include "support/chain.h"
#include "support/flush.h"
#include "support/scratch.h"

#define ADD "postfx name=add add-color=0x20"
#define HALVE "postfxshader name=halve code='c.rgb /= 2'"

static guint
apply_text (TestChain *chain, const char *text)
{
  g_object_set (test_chain_get (chain, "stack"), "effects", text, nullptr);
  return test_chain_push_rgb (chain, 0x40, 0);
}

static void
test_effects_are_added_removed_and_reordered (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxstack name=stack");

  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x40);
  g_assert_cmphex (apply_text (chain, ADD), ==, 0x60);
  g_assert_cmphex (apply_text (chain, ADD " ! " HALVE), ==, 0x30);
  g_assert_cmphex (apply_text (chain, HALVE " ! " ADD), ==, 0x40);
  g_assert_cmphex (apply_text (chain, HALVE), ==, 0x20);
  g_assert_cmphex (apply_text (chain, ""), ==, 0x40);
}

static void
test_editing_does_not_disturb_upstream (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxstack name=stack");

  apply_text (chain, ADD);
  gst_pad_check_reconfigure (chain->harness->srcpad);
  apply_text (chain, HALVE " ! " ADD);
  g_assert_false (gst_pad_check_reconfigure (chain->harness->srcpad));
}

static void
test_children_are_reachable_and_outlive_edits (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfxstack name=stack effects=\"" ADD
      " ! postfx ! postfxshader location=%s\" "
      "add::add-color=1 postfx0::add-color=2 postfxshader0::material::green=4",
      test_write_shader (
          "green.shader", "", "", "float _Green;", "c.g = _Green / 255"));

  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x443);
  g_assert_cmphex (apply_text (chain, HALVE " ! " ADD), ==, 0x21);
  g_assert_cmphex (apply_text (chain, ADD " seed=1"), ==, 0x60);
}

static void
test_values_can_be_quoted (void)
{
  static const char *const spellings[] = {
    "postfxshader code='c.b = c.b != 0 ? 1 : 0'",
    "postfxshader code=\"c.b = c.b != 0 ? 1 : 0\"",
    "postfxshader code=c.b\\ =\\ \\!\\!c.b",
    "postfxshader code = \"c.b = 1 /* \\\" ! # */\"!postfx",
    "! PostFX Add-Color=0XFF blend-mode=SCREEN enabled=TRUE !",
    "postfx keyframes='add-color: 0=0xff, 1=0'",
  };
  g_autoptr (TestChain) chain = test_chain_new ("postfxstack name=stack");

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++) {
    apply_text (chain, "");
    g_assert_cmphex (apply_text (chain, spellings[i]), ==, 0xff);
  }
}

static void
test_bad_text_is_refused_with_its_place (void)
{
  static const char *const cases[][2] = {
    { "postfx ! filesink location=x",
        "effects:1:10: \"filesink\" is not a postfx effect" },
    { "postfxtexture", "effects:1:1: *not a postfx effect" },
    { "postfxstack", "effects:1:1: *not a postfx effect" },
    { "postfx ! video/x-raw,width=1", "effects:1:10: *" },
    { "postfx fakesink", "effects:1:8: expected !*" },
    { "postfx ! ( fakesink )", "effects:1:*" },
    { "postfx ! ! postfx", "effects:1:10: expected the name of an effect" },
    { "postfx\n  glow=1", "effects:2:3: postfx has no property \"glow\"" },
    { "postfx parent=x", "effects:1:8: *no property*" },
    { "postfx blend-amount=1.5", "effects:1:21: blend-amount*0 to 1*" },
    { "postfx blend-amount=0,5", "effects:1:21: *\"0,5\"" },
    { "postfx blend-amount=", "effects:1:21: expected a value*" },
    { "postfx add-color=-1", "effects:1:18: *colour*" },
    { "postfx name=\303\251 ! postfx name=\303\251",
        "effects:1:29: two effects*" },
    { "postfx @preset=none", "effects:1:16: *no preset*" },
    { "postfx keyframes='x: 0=1'", "effects:1:1: keyframes*\"x\"" },
    { "postfx ! postfx blend-texture=absent.png",
        "effects:1:10: *absent.png*" },
    { "postfxshader code='c = ", "effects:1:19: this quote*" },
    { "postfxshader code='c = x'", "effects:1:19: *" },
  };
  g_autoptr (TestChain) chain = test_chain_new ("postfxstack name=stack");
  g_autofree char *kept = nullptr;

  apply_text (chain, ADD);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_assert_cmphex (apply_text (chain, cases[i][0]), ==, 0x60);
    test_expect_message (chain->bus, GST_MESSAGE_WARNING, "stack", cases[i][1]);
    test_expect_start_error (
        cases[i][1], "postfxstack effects=\"%s\"", cases[i][0]);
  }
  g_object_get (test_chain_get (chain, "stack"), "effects", &kept, nullptr);
  g_assert_cmpstr (kept, ==, ADD);
}

static void
test_limits_are_stated (void)
{
  g_autoptr (GString) text = g_string_new ("postfx add-color=1");
  g_autofree char *huge = g_strnfill ((1 << 20) + 1, ' ');
  g_autoptr (TestChain) chain = test_chain_new ("postfxstack name=stack");

  for (guint i = 1; i < 64; i++)
    g_string_append (text, " ! postfx add-color=1");
  g_assert_cmphex (apply_text (chain, text->str), ==, 0x80);
  test_expect_start_error (
      "*at most 64 effects", "postfxstack effects=\"%s ! postfx\"", text->str);
  test_expect_start_error ("*huge.stack*1 MiB*", "postfxstack location=%s",
      test_write ("huge.stack", huge));
  test_expect_start_error ("*/dev/zero*", "postfxstack location=/dev/zero");
  test_expect_start_error ("*no look \"absent\"*", "postfxstack look=absent");
}

static void
test_file_has_comments_and_relative_paths (void)
{
  g_autoptr (TestFrame) texture = test_frame_new_flat (0x102030);
  g_autoptr (TestChain) chain = nullptr;

  test_frame_save_png (texture, "looks/it's #1.png");
  test_write_shader ("looks/parts/map.shader", "_Map (\"Map\", 2D) = \"\" {}",
      "", "sampler2D _Map;", "c += tex2D (_Map, i.uv)");
  chain = test_chain_new ("postfxstack location=%s",
      test_write ("looks/a.stack",
          "\xef\xbb\xbf# Caf\xe9 look ! fakesink\r\n"
          "postfx\tblend-texture=\"it's #1.png\" \\\r\n"
          "\tblend-amount=1 # all of it\r\n"
          "# ! postfx multiply-color=0\r\n"
          "! postfxshader material::map=it's\\ #1.png "
          "location=parts/map.shader"));
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0), ==, 0x204060);
}

static void
test_saving_the_file_reloads_it (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfxstack name=stack location=%s", test_write ("b.stack", ADD));

  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x60);
  test_write ("b.stack", ADD "\n! " HALVE);
  test_chain_await_rgb (chain, 0x40, 0x30);
  test_write ("b.stack", ADD "\n! postfix");
  test_expect_message (
      chain->bus, GST_MESSAGE_WARNING, "stack", "*b.stack:2:3: *");
  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x30);
  test_write ("b.stack", "# nothing");
  test_chain_await_rgb (chain, 0x40, 0x40);
}

static void
test_look_is_found_by_name (void)
{
  g_autoptr (TestChain) chain = nullptr;

  test_write ("mine/cold.stack", ADD);
  g_setenv ("GST_POSTFX_PATH", test_path ("mine"), true);
  chain = test_chain_new ("postfxstack look=cold");
  g_unsetenv ("GST_POSTFX_PATH");
  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x60);
}

static GstPadProbeReturn
edit_from_downstream (GstPad *pad, GstPadProbeInfo *info, gpointer stack)
{
  g_object_set (stack, "effects", HALVE, nullptr);
  return GST_PAD_PROBE_REMOVE;
}

static void
test_streaming_thread_can_edit (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfx ! postfxstack name=stack");

  apply_text (chain, ADD);
  gst_pad_add_probe (chain->harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      edit_from_downstream, test_chain_get (chain, "stack"), nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x60);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x20);
}

static void
test_a_probe_on_a_flush_can_edit (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxstack name=stack");

  apply_text (chain, ADD);
  gst_pad_add_probe (chain->harness->sinkpad, GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      edit_from_downstream, test_chain_get (chain, "stack"), nullptr);
  test_chain_flush (chain);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x40, 0), ==, 0x20);
}

static void
test_each_start_checks_every_effect (void)
{
  g_autoptr (TestFrame) texture = test_frame_new_flat (0);
  g_autoptr (GstElement) stack =
      gst_element_factory_make ("postfxstack", nullptr);

  test_frame_save_png (texture, "first.png");
  g_object_set (stack, "location",
      test_write ("two.stack",
          "postfx blend-texture=first.png ! postfx blend-texture=second.png"),
      nullptr);
  g_assert_false (gst_element_set_state (stack, GST_STATE_PAUSED));
  test_frame_save_png (texture, "second.png");
  test_write ("first.png", "broken");
  g_assert_false (gst_element_set_state (stack, GST_STATE_PAUSED));
  test_frame_save_png (texture, "first.png");
  g_assert_true (gst_element_set_state (stack, GST_STATE_PAUSED));
  gst_element_set_state (stack, GST_STATE_NULL);
}

static void
test_no_frame_is_lost_or_half_changed (void)
{
  static const char *const texts[] = { ADD " ! " HALVE, HALVE " ! " ADD,
    "postfx add-color=0x8 ! postfx add-color=0x8" };
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc num-buffers=600 pattern=solid-color "
      "foreground-color=0xff000040 "
      "! video/x-raw,format=RGBA,width=64,height=48,framerate=100/1 ! "
      "postfxstack "
      "name=stack effects=\"%s\" ! appsink name=out sync=false max-buffers=4",
      texts[0]);
  g_autoptr (GstElement) stack =
      gst_bin_get_by_name (GST_BIN (pipeline), "stack");
  guint count = 0, looks_seen = 0;
  GstClockTime pts;
  TestFrame *frame;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (; (frame = test_pipeline_pull (pipeline, &pts)); count++) {
    guint rgb = test_frame_get_rgb (frame, 63, 47);

    g_assert_cmpuint (pts, ==, count * 10 * GST_MSECOND);
    g_assert_true (rgb == 0x30 || rgb == 0x40 || rgb == 0x50);
    looks_seen |= 1 << (rgb >> 4);
    if (count % 2 == 0)
      g_object_set (stack, "effects", texts[count % 3], nullptr);
    test_frame_free (frame);
  }
  g_assert_cmpuint (count, ==, 600);
  g_assert_cmphex (looks_seen, ==, 0x38);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_it_starts_again (void)
{
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc num-buffers=2 pattern=black ! video/x-raw,format=RGBA ! "
      "postfxstack effects=\"" ADD "\" ! appsink name=out sync=false");

  for (guint i = 0; i < 3; i++) {
    g_autoptr (TestFrame) frame = nullptr;

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    frame = test_pipeline_pull (pipeline, nullptr);
    g_assert_cmphex (test_frame_get_rgb (frame, 0, 0), ==, 0x20);
    gst_element_set_state (pipeline, i ? GST_STATE_NULL : GST_STATE_READY);
  }
}

static void
test_a_flush_can_interrupt_an_edit (void)
{
  static const char *const chains[] = {
    "postfxstack name=fx",
    "postfxstack name=fx effects=\"" ADD "\" ! videoconvert",
    "postfx add-color=2 ! postfxstack name=fx effects=\"" ADD "\" ! postfx",
    "postfx add-color=2 ! postfxstack name=fx effects=\"" ADD "\" ! identity",
  };
  static const char *const texts[] = { ADD " ! " HALVE, HALVE " ! " ADD, "" };
  g_autoptr (TestFrame) frame = test_frame_new_flat (0x40);

  for (guint i = 0; i < G_N_ELEMENTS (chains); i++)
    for (guint j = 0; j < G_N_ELEMENTS (texts); j++)
      test_flush_at_each_step (chains[i], frame, "effects", texts[j]);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/stack/effects-are-added-removed-and-reordered",
      test_effects_are_added_removed_and_reordered);
  g_test_add_func ("/stack/editing-does-not-disturb-upstream",
      test_editing_does_not_disturb_upstream);
  g_test_add_func ("/stack/children-are-reachable-and-outlive-edits",
      test_children_are_reachable_and_outlive_edits);
  g_test_add_func ("/stack/values-can-be-quoted", test_values_can_be_quoted);
  g_test_add_func ("/stack/bad-text-is-refused-with-its-place",
      test_bad_text_is_refused_with_its_place);
  g_test_add_func ("/stack/limits-are-stated", test_limits_are_stated);
  g_test_add_func ("/stack/file-has-comments-and-relative-paths",
      test_file_has_comments_and_relative_paths);
  g_test_add_func (
      "/stack/saving-the-file-reloads-it", test_saving_the_file_reloads_it);
  g_test_add_func ("/stack/look-is-found-by-name", test_look_is_found_by_name);
  g_test_add_func (
      "/stack/streaming-thread-can-edit", test_streaming_thread_can_edit);
  g_test_add_func ("/stack/no-frame-is-lost-or-half-changed",
      test_no_frame_is_lost_or_half_changed);
  g_test_add_func ("/stack/it-starts-again", test_it_starts_again);
  g_test_add_func (
      "/stack/a-probe-on-a-flush-can-edit", test_a_probe_on_a_flush_can_edit);
  g_test_add_func ("/stack/each-start-checks-every-effect",
      test_each_start_checks_every_effect);
  g_test_add_func ("/stack/a-flush-can-interrupt-an-edit",
      test_a_flush_can_interrupt_an_edit);
  return test_run ();
}
