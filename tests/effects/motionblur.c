/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxmotionblur: its decay, and when it forgets. */

#include "shapes.h"

static void
test_trail_fades_alike_at_any_rate (void)
{
  static const gint rates[] = { 10, 24, 60, 240 };

  for (guint i = 0; i < G_N_ELEMENTS (rates); i++) {
    g_autoptr (TestChain) chain =
        test_chain_new ("postfxmotionblur duration=1");

    g_assert_cmphex (test_chain_push_rgb (chain, 0xff0000, 0), ==, 0xff0000);
    for (gint frame = 1; frame <= rates[i]; frame++) {
      double time = (double) frame / rates[i], left = pow (0.01, time);
      guint rgb = test_chain_push_rgb (chain, 0x0000c8, time);

      g_assert_cmpfloat_with_epsilon (rgb >> 16, 255 * left, 1);
      g_assert_cmpfloat_with_epsilon (rgb & 255, 200 * (1 - left), 1);
    }
  }
}

static void
test_still_picture_has_no_residue (void)
{
  static const char *const formats[] = { "I420", "BGRx", "P010_10LE", "RGBA",
    "A420" };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (TestChain) chain =
        test_chain_new ("postfxmotionblur duration=5");
    g_autoptr (TestFrame) input = test_frame_new (formats[i], 33, 17, nullptr);
    g_autoptr (TestFrame) output = nullptr;

    test_frame_fill_random (input, 1);
    test_frame_free (test_chain_push (chain, input, 0));
    test_frame_fill_random (input, 2);
    /* What turns transparent forgets its colour four times as slowly. */
    gint n_frames = GST_VIDEO_INFO_HAS_ALPHA (&input->info) ? 2400 : 600;
    for (gint frame = 1; frame < n_frames; frame++)
      test_frame_free (test_chain_push (chain, input, frame / 60.0));
    output = test_chain_push (chain, input, n_frames / 60.0);
    g_assert_cmpuint (test_frame_distance (input, output), ==, 0);
  }
}

/* After half of `duration`, the frame before has a share of 0.1. */
static void
test_colours_count_by_their_alpha (void)
{
  static const guint alphas[] = { 0, 51, 255 };

  for (guint i = 0; i < G_N_ELEMENTS (alphas); i++) {
    g_autoptr (TestChain) chain =
        test_chain_new ("postfxmotionblur duration=1");
    g_autoptr (TestFrame) input = test_frame_new ("RGBA", 16, 8, nullptr);
    double old = 0.1 * alphas[i];

    test_frame_fill (input, 255, 0, 0, alphas[i]);
    test_frame_free (test_chain_push (chain, input, 0));
    test_frame_fill (input, 0, 0, 0, 102);
    g_autoptr (TestFrame) output = test_chain_push (chain, input, 0.5);
    g_assert_cmpfloat_with_epsilon (
        red_at (output, 5, 3), 255 * old / (old + 0.9 * 102), 0.6);
    g_assert_cmpuint (test_frame_get (output, 3, 5, 3), ==, 102);
  }
}

static void
test_new_caps_leave_no_ghost (void)
{
  static const gint sizes[][2] = { { 320, 240 }, { 1280, 720 }, { 320, 240 } };
  g_autoptr (TestFrame) texture = gray_frame (2, 1, 255);

  test_frame_set (texture, 3, 0, 0, 0);
  g_autofree char *overlay = g_strdup_printf (
      "postfx blend-texture=%s", test_frame_save_png (texture, "half.png"));
  g_autoptr (TestChain) chain =
      test_chain_new ("%s ! postfxmotionblur duration=10", overlay);

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (TestFrame) input =
        test_frame_new ("I420", sizes[i][0], sizes[i][1], nullptr);

    test_frame_fill (input, 30 + 80 * i, 100, 150, 0);
    g_autoptr (TestFrame) output = test_chain_push (chain, input, i / 25.0);
    g_autoptr (TestFrame) wanted = test_apply (input, "%s", overlay);
    g_assert_cmpuint (test_frame_distance (output, wanted), <=, 1);
  }
}

static void
test_seeks_leave_no_ghost (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxmotionblur duration=10");

  test_chain_push_rgb (chain, 0xffffff, 1);
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 1.04), ==, 0xfafafa);
  test_chain_flush (chain);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 1.08), ==, 0x102030);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x808080, 0.5), ==, 0x808080);
}

static void
test_switching_on_again_leaves_no_ghost (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxmotionblur name=m duration=10");

  test_chain_push_rgb (chain, 0xffffff, 0);
  gst_util_set_object_arg (
      G_OBJECT (test_chain_get (chain, "m")), "amount", "0");
  test_chain_push_rgb (chain, 0, 0.04);
  gst_util_set_object_arg (
      G_OBJECT (test_chain_get (chain, "m")), "amount", "1");
  g_assert_cmphex (test_chain_push_rgb (chain, 0, 0.08), ==, 0);
}

static void
test_frames_without_times_do_not_freeze (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxmotionblur");
  g_autoptr (TestFrame) output = nullptr;

  for (guint i = 0; i < 30; i++) {
    g_autoptr (TestFrame) input = test_frame_new_flat (i ? 0x204060 : 0xffffff);
    g_autoptr (GstBuffer) buffer = test_chain_push_buffer (
        chain, input->caps, test_frame_to_buffer (input, GST_CLOCK_TIME_NONE));

    g_clear_pointer (&output, test_frame_free);
    output = test_frame_from_buffer (input->caps, buffer);
  }
  g_assert_cmphex (test_frame_get_rgb (output, 0, 0), ==, 0x204060);
}

static GstPadProbeReturn
answer_with_pool (GstPad *pad, GstPadProbeInfo *info, gpointer pool)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_pool (info->data, pool, 16 * 8 * 4, 2, 2);
  return GST_PAD_PROBE_HANDLED;
}

/* The test keeps its input, as another branch of a tee would, and the last
 * output, as a sink would. */
static void
test_shared_input_and_a_pool_of_two (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfxmotionblur");
  GstBufferPool *pool = gst_video_buffer_pool_new ();
  g_autoptr (GstBuffer) shown = nullptr;

  gst_pad_add_probe (chain->harness->sinkpad,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer_with_pool, pool,
      gst_object_unref);
  for (guint i = 0; i < 10; i++) {
    g_autoptr (TestFrame) frame = test_frame_new_flat (0x181818 * i);
    g_autoptr (GstBuffer) input =
        test_frame_to_buffer (frame, i * GST_SECOND / 25);

    gst_mini_object_take ((GstMiniObject **) &shown,
        (GstMiniObject *) test_chain_push_buffer (
            chain, frame->caps, gst_buffer_ref (input)));
    g_assert_true (shown->pool == pool);
    g_assert_cmpint (
        gst_buffer_memcmp (input, 0, frame->data, frame->info.size), ==, 0);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/motionblur/trail-fades-alike-at-any-rate",
      test_trail_fades_alike_at_any_rate);
  g_test_add_func ("/motionblur/still-picture-has-no-residue",
      test_still_picture_has_no_residue);
  g_test_add_func ("/motionblur/colours-count-by-their-alpha",
      test_colours_count_by_their_alpha);
  g_test_add_func (
      "/motionblur/new-caps-leave-no-ghost", test_new_caps_leave_no_ghost);
  g_test_add_func (
      "/motionblur/seeks-leave-no-ghost", test_seeks_leave_no_ghost);
  g_test_add_func ("/motionblur/switching-on-again-leaves-no-ghost",
      test_switching_on_again_leaves_no_ghost);
  g_test_add_func ("/motionblur/frames-without-times-do-not-freeze",
      test_frames_without_times_do_not_freeze);
  g_test_add_func ("/motionblur/shared-input-and-a-pool-of-two",
      test_shared_input_and_a_pool_of_two);
  return test_run ();
}
