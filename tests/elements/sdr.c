/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The caps and pictures of an effect whose output is SDR. */

#include "support/chain.h"
#include "support/flush.h"
#include "support/reference.h"
#include "support/scratch.h"

#define HDR \
  "colorimetry=bt2100-pq,content-light-level=(string)600:200," \
  "mastering-display-info=(string)1:1:1:1:1:1:1:1:40000000:1"

static TestChain *
new_mapper (const char *after)
{
  return test_chain_new ("postfxshader name=fx location=%s ! %s",
      test_write_shader ("map.shader", "_Amount (\"Amount\", Range (0, 1)) = 1",
          "\"Output\" = \"SDR\" \"Clamp\" = \"Off\"", "float _Amount;",
          "if (_FrameTransfer != 0) c.rgb = float3 (1, 0, _FramePeak / 5100)"),
      after);
}

static TestFrame *
new_frame (const char *format, const char *caps)
{
  TestFrame *frame = test_frame_new (format, 32, 16, caps);

  test_frame_fill (frame, 400, 500, 600, 0);
  return frame;
}

static void
assert_color (const TestFrame *frame, double red, double green, double blue)
{
  g_autoptr (TestPicture) wanted = test_picture_decode (frame);

  for (gint i = 0; i < wanted->width * wanted->height; i++)
    memcpy (wanted->pixels[i], (double[]){ red, green, blue, 1 },
        sizeof (double[4]));
  test_assert_accurate (frame, wanted, "the mapped colour");
}

static void
assert_is_sdr (const TestFrame *frame, const char *format)
{
  const GstStructure *caps = gst_caps_get_structure (frame->caps, 0);

  g_assert_cmpstr (GST_VIDEO_INFO_NAME (&frame->info), ==, format);
  g_assert_cmpint (
      frame->info.colorimetry.transfer, ==, GST_VIDEO_TRANSFER_BT709);
  g_assert_cmpint (
      frame->info.colorimetry.primaries, ==, GST_VIDEO_COLOR_PRIMARIES_BT709);
  g_assert_false (gst_structure_has_field (caps, "content-light-level"));
  g_assert_false (gst_structure_has_field (caps, "mastering-display-info"));
}

static void
assert_untouched (TestChain *chain, const TestFrame *input)
{
  g_autoptr (TestFrame) output = test_chain_push (chain, input, 0);

  g_assert_true (gst_caps_is_equal (input->caps, output->caps));
  g_assert_cmpuint (test_frame_distance (input, output), ==, 0);
}

static void
test_hdr_becomes_bt709_in_the_nearest_format (void)
{
  static const char *const cases[][2] = {
    { "identity", "P010_10LE" },
    { "capsfilter caps=video/x-raw,format=I420", "I420" },
    { "capsfilter caps=video/x-raw,format=BGRx", "BGRx" },
    { "capsfilter caps=\"video/x-raw,format={GRAY8,Y444,NV12,I420_10LE,RGB}\"",
        "I420_10LE" },
    { "postfx ! capsfilter caps=video/x-raw,format=NV12", "NV12" },
  };
  g_autoptr (TestFrame) input = new_frame ("P010_10LE", HDR);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestChain) chain = new_mapper (cases[i][0]);
    g_autoptr (TestFrame) output = test_chain_push (chain, input, 0);

    assert_is_sdr (output, cases[i][1]);
    assert_color (output, 1, 0, 600 / 5100.0);
  }
}

static void
test_peak_comes_from_plausible_metadata (void)
{
  static const struct {
    const char *caps;
    double nits;
  } cases[] = {
    { HDR, 600 },
    { HDR ",content-light-level=(string)0:0", 4000 },
    { "colorimetry=bt2100-pq,mastering-display-info=(string)1:1:1:1:1:1:1:1:"
      "1000:1",
        0 },
    { "colorimetry=bt2100-hlg", 0 },
    { "colorimetry=(string)2:0:14:7", 0 },
  };
  g_autoptr (TestChain) chain = new_mapper ("identity");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) input = new_frame ("I420_10LE", cases[i].caps);
    g_autoptr (TestFrame) output = test_chain_push (chain, input, 0);

    assert_color (output, 1, 0, cases[i].nits / 5100);
  }
}

static void
test_later_layers_see_sdr (void)
{
  g_autoptr (TestFrame) input = new_frame ("I420_10LE", HDR);
  g_autoptr (TestChain) chain = new_mapper (
      "postfxshader code=\"c.gb = float2 (_FrameTransfer == 0, 0)\"");
  g_autoptr (TestFrame) output = test_chain_push (chain, input, 0);

  assert_color (output, 1, 1, 0);
}

static void
test_sdr_passes_through (void)
{
  g_autoptr (TestChain) chain = new_mapper ("identity");
  g_autoptr (TestFrame) tagged = new_frame ("I420_10LE", "colorimetry=bt601");
  g_autoptr (TestFrame) untagged = new_frame ("Y444_10LE", nullptr);

  assert_untouched (chain, tagged);
  assert_untouched (chain, untagged);
}

static void
test_turned_off_it_leaves_the_caps_hdr (void)
{
  g_autoptr (TestFrame) input = new_frame ("I420_10LE", HDR);
  g_autoptr (TestChain) chain = new_mapper ("postfx");
  GstChildProxy *fx = GST_CHILD_PROXY (test_chain_get (chain, "fx"));

  for (guint i = 0; i < 2; i++) {
    g_autoptr (TestFrame) mapped = test_chain_push (chain, input, 0);

    assert_is_sdr (mapped, "I420_10LE");
    gst_child_proxy_set (
        fx, "enabled", i, "material::amount", 1.0 - i, nullptr);
    assert_untouched (chain, input);
    gst_child_proxy_set (fx, "enabled", true, "material::amount", 1.0, nullptr);
  }
}

static void
test_turned_off_it_still_gives_the_format (void)
{
  g_autoptr (TestFrame) input = new_frame ("I420_10LE", HDR);
  g_autoptr (TestChain) chain =
      new_mapper ("capsfilter caps=video/x-raw,format=I420");
  g_autoptr (TestPicture) wanted = test_picture_decode (input);
  g_autoptr (TestFrame) output = nullptr;

  g_object_set (test_chain_get (chain, "fx"), "enabled", false, nullptr);
  output = test_chain_push (chain, input, 0);
  g_assert_cmpint (
      output->info.colorimetry.transfer, ==, GST_VIDEO_TRANSFER_SMPTE2084);
  test_assert_accurate (output, wanted, "the same picture in 8 bits");
}

static void
test_a_stack_can_gain_and_lose_one (void)
{
  g_autoptr (TestFrame) input = new_frame ("I420_10LE", HDR);
  g_autoptr (TestChain) writer = new_mapper ("identity");
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxstack name=stack effects=postfx");
  g_autofree char *text = g_strdup_printf (
      "postfxshader location=%s ! postfx", test_path ("map.shader"));
  g_autoptr (TestFrame) mapped = nullptr;

  assert_untouched (chain, input);
  g_object_set (test_chain_get (chain, "stack"), "effects", text, nullptr);
  mapped = test_chain_push (chain, input, 0);
  assert_is_sdr (mapped, "I420_10LE");
  g_object_set (test_chain_get (chain, "stack"), "effects", "", nullptr);
  assert_untouched (chain, input);
}

static void
test_a_flush_can_interrupt_new_caps (void)
{
  static const char *const cases[][3] = {
    { "postfxtonemap name=fx ! identity", "enabled", "false" },
    { "postfx ! postfxtonemap name=fx amount=0 ! postfx", "amount", "1" },
    { "postfx ! postfxstack name=fx ! postfx", "effects", "postfxtonemap" },
    { "postfxstack name=fx effects=postfxtonemap ! identity", "effects", "" },
  };
  g_autoptr (TestFrame) input = new_frame ("P010_10LE", HDR);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    test_flush_at_each_step (cases[i][0], input, cases[i][1], cases[i][2]);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/sdr/hdr-becomes-bt709-in-the-nearest-format",
      test_hdr_becomes_bt709_in_the_nearest_format);
  g_test_add_func ("/sdr/peak-comes-from-plausible-metadata",
      test_peak_comes_from_plausible_metadata);
  g_test_add_func ("/sdr/later-layers-see-sdr", test_later_layers_see_sdr);
  g_test_add_func ("/sdr/sdr-passes-through", test_sdr_passes_through);
  g_test_add_func ("/sdr/turned-off-it-leaves-the-caps-hdr",
      test_turned_off_it_leaves_the_caps_hdr);
  g_test_add_func ("/sdr/turned-off-it-still-gives-the-format",
      test_turned_off_it_still_gives_the_format);
  g_test_add_func (
      "/sdr/a-stack-can-gain-and-lose-one", test_a_stack_can_gain_and_lose_one);
  g_test_add_func ("/sdr/a-flush-can-interrupt-new-caps",
      test_a_flush_can_interrupt_new_caps);
  return test_run ();
}
