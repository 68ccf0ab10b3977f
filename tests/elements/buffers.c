/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Memory, pools, metas and negotiation. */

#include "support/chain.h"
#include "support/scratch.h"

#define EFFECT "postfx luminosity-amount=0.6 add-color=0x1a0d00"

static TestFrame *
random_frame (const char *format, gint width, gint height)
{
  TestFrame *frame = test_frame_new (format, width, height, nullptr);

  test_frame_fill_random (frame, 1);
  return frame;
}

static void
assert_holds (GstBuffer *buffer, const TestFrame *wanted)
{
  g_autoptr (TestFrame) frame = test_frame_from_buffer (wanted->caps, buffer);

  g_assert_cmpuint (test_frame_distance (frame, wanted), ==, 0);
}

static void
test_neutral_effects_pass_the_same_buffer (void)
{
  static const char *const chains[] = { "postfx", EFFECT " enabled=false",
    "postfx ! postfx blend-mode=screen ! postfx add-color=0xff000000",
    "postfxshader", "postfxstack",
    "postfxstack enabled=false effects=\"" EFFECT "\"" };

  for (guint i = 0; i < G_N_ELEMENTS (chains); i++) {
    g_autoptr (TestChain) chain = test_chain_new ("%s", chains[i]);

    for (const char *const *format = test_formats; *format; format++) {
      g_autoptr (TestFrame) frame = random_frame (*format, 18, 10);
      g_autoptr (GstBuffer) input = test_frame_to_buffer (frame, 0);
      g_autoptr (GstBuffer) output =
          test_chain_push_buffer (chain, frame->caps, gst_buffer_ref (input));

      g_assert_true (output == input);
      assert_holds (output, frame);
    }
  }
}

static void
test_writable_buffer_is_changed_in_place (void)
{
  g_autoptr (TestFrame) frame = random_frame ("I420", 64, 32);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT " ! " EFFECT);
  GstBuffer *input = test_frame_to_buffer (frame, 0);
  GstMemory *memory = gst_buffer_peek_memory (input, 0);
  g_autoptr (GstBuffer) output =
      test_chain_push_buffer (chain, frame->caps, input);

  g_assert_true (output == input);
  g_assert_true (gst_buffer_peek_memory (output, 0) == memory);
}

static void
test_shared_buffer_is_left_alone (void)
{
  for (const char *const *format = test_formats; *format; format++) {
    g_autoptr (TestFrame) frame = random_frame (*format, 67, 35);
    g_autoptr (TestChain) chain = test_chain_new (EFFECT);
    g_autoptr (TestFrame) in_place = test_chain_push (chain, frame, 0);
    g_autoptr (GstBuffer) input = test_frame_to_buffer (frame, 0);
    g_autoptr (GstBuffer) of_buffer =
        test_chain_push_buffer (chain, frame->caps, gst_buffer_ref (input));
    g_autoptr (GstBuffer) of_memory =
        test_chain_push_buffer (chain, frame->caps, gst_buffer_copy (input));

    assert_holds (input, frame);
    assert_holds (of_buffer, in_place);
    assert_holds (of_memory, in_place);
    g_assert_nonnull (of_memory->pool);
  }
}

static void
test_output_memory_is_aligned_and_reused (void)
{
  g_autoptr (TestFrame) frame = random_frame ("I420", 64, 32);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT);
  g_autoptr (GstBuffer) input = test_frame_to_buffer (frame, 0);
  GQuark seen = g_quark_from_static_string ("seen");

  for (guint i = 0; i < 10; i++) {
    g_autoptr (GstBuffer) output =
        test_chain_push_buffer (chain, frame->caps, gst_buffer_ref (input));
    GstMiniObject *memory =
        GST_MINI_OBJECT (gst_buffer_peek_memory (output, 0));
    GstMapInfo map;

    g_assert_cmpint (
        gst_mini_object_get_qdata (memory, seen) != nullptr, ==, i > 0);
    gst_mini_object_set_qdata (memory, seen, memory, nullptr);
    g_assert_true (gst_buffer_map (output, &map, GST_MAP_READ));
    g_assert_cmpuint ((guintptr) map.data % 64, ==, 0);
    gst_buffer_unmap (output, &map);
  }
}

/* NV12 with each plane in a memory of its own, and markers around the picture.
 */
static GstBuffer *
pad_out (const TestFrame *frame, guint left, guint top)
{
  enum {
    STRIDE = 384,
    MARKER = 0xee
  };
  gint width = frame->info.width, height = frame->info.height;
  gsize offsets[GST_VIDEO_MAX_PLANES] = { 0, STRIDE * (height + top) };
  GstBuffer *buffer = gst_buffer_new ();

  for (guint plane = 0; plane < 2; plane++) {
    gsize size = offsets[1] >> plane;
    guint8 *data = memset (g_malloc (size), MARKER, size);

    for (gint y = 0; y < height >> plane; y++)
      memcpy (data + (y + (top >> plane)) * STRIDE + left,
          frame->data + frame->info.offset[plane] +
              y * frame->info.stride[plane],
          width);
    gst_buffer_append_memory (
        buffer, gst_memory_new_wrapped (0, data, size, 0, size, data, g_free));
  }
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_NV12,
      width + left, height + top, 2, offsets,
      (gint[GST_VIDEO_MAX_PLANES]){ STRIDE, STRIDE });
  return buffer;
}

static void
test_strides_and_separate_planes (void)
{
  g_autoptr (TestFrame) frame = random_frame ("NV12", 322, 242);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT);
  g_autoptr (TestFrame) tight = test_chain_push (chain, frame, 0);
  g_autoptr (GstBuffer) padded = pad_out (frame, 0, 0);
  g_autoptr (GstBuffer) apart =
      test_chain_push_buffer (chain, frame->caps, gst_buffer_ref (padded));
  g_autoptr (GstBuffer) in_place =
      test_chain_push_buffer (chain, frame->caps, pad_out (frame, 0, 0));

  assert_holds (apart, tight);
  assert_holds (in_place, tight);
  for (gsize i = 322; i < gst_buffer_get_size (in_place); i += 384)
    g_assert_cmpint (
        gst_buffer_memcmp (in_place, i, "\xee\xee\xee\xee", 4), ==, 0);
}

static void
test_uninvited_crop_is_honoured (void)
{
  g_autoptr (TestFrame) frame = random_frame ("NV12", 322, 242);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT);
  g_autoptr (TestFrame) tight = test_chain_push (chain, frame, 0);
  g_autoptr (GstBuffer) input = pad_out (frame, 10, 6);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (input);
  g_autoptr (GstBuffer) output = nullptr;

  *crop = (GstVideoCropMeta){ crop->meta, 10, 6, 322, 242 };
  output = test_chain_push_buffer (chain, frame->caps, gst_buffer_ref (input));
  assert_holds (output, tight);
  g_assert_null (gst_buffer_get_video_crop_meta (output));
}

static void
test_metas_flags_and_times_are_kept (void)
{
  g_autoptr (TestFrame) frame = random_frame ("I420", 64, 32);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT " ! " EFFECT);
  g_autoptr (GstBuffer) input = test_frame_to_buffer (frame, 7 * GST_SECOND);
  g_autoptr (GstBuffer) output = nullptr;

  gst_buffer_add_video_region_of_interest_meta (input, "face", 1, 2, 3, 4);
  gst_buffer_add_video_crop_meta (input)->width = 10;
  GST_BUFFER_FLAG_SET (input, GST_BUFFER_FLAG_MARKER);
  GST_BUFFER_OFFSET (input) = 42;
  output = test_chain_push_buffer (chain, frame->caps, gst_buffer_ref (input));

  g_assert_true (output != input);
  g_assert_cmpuint (
      gst_buffer_get_video_region_of_interest_meta_id (output, 0)->w, ==, 3);
  g_assert_cmpuint (gst_buffer_get_video_crop_meta (output)->width, ==, 10);
  g_assert_true (GST_BUFFER_FLAG_IS_SET (output, GST_BUFFER_FLAG_MARKER));
  g_assert_cmpuint (GST_BUFFER_PTS (output), ==, 7 * GST_SECOND);
  g_assert_cmpuint (GST_BUFFER_DURATION (output), ==, GST_SECOND / 25);
  g_assert_cmpuint (GST_BUFFER_OFFSET (output), ==, 42);
}

/* As a sink would that has one pool of two buffers, and can crop. */
static GstPadProbeReturn
offer_pool (GstPad *pad, GstPadProbeInfo *info, gpointer pool)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_pool (query, pool, 64 * 32 * 3 / 2, 2, 2);
  gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, nullptr);
  return GST_PAD_PROBE_HANDLED;
}

static GstBufferPool *
add_small_pool (GstPad *pad)
{
  GstBufferPool *pool = gst_video_buffer_pool_new ();

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_pool, pool,
      gst_object_unref);
  return pool;
}

static void
test_downstream_pool_is_used_but_no_crop_invited (void)
{
  g_autoptr (TestFrame) frame = random_frame ("I420", 64, 32);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT);
  GstBufferPool *pool = add_small_pool (chain->harness->sinkpad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (frame->caps, true);
  g_autoptr (GstBuffer) input = test_frame_to_buffer (frame, 0);
  g_autoptr (GstBuffer) output = nullptr;

  test_chain_set_caps (chain, frame->caps);
  g_assert_true (gst_pad_peer_query (chain->harness->srcpad, query));
  g_assert_cmpuint (gst_query_get_n_allocation_pools (query), ==, 1);
  g_assert_cmpuint (gst_query_get_n_allocation_metas (query), ==, 1);
  g_assert_true (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, nullptr));

  output = test_chain_push_buffer (chain, frame->caps, gst_buffer_ref (input));
  g_assert_true (output->pool == pool);
}

static void
test_small_pool_does_not_stall (void)
{
  for (guint with_tee = 0; with_tee < 2; with_tee++) {
    g_autoptr (GstElement) pipeline =
        test_pipeline_new ("videotestsrc num-buffers=30 ! "
                           "video/x-raw,format=I420,width=64,height=32 "
                           "! %s postfxshader code=\"c = tex2D (_MainTex, 1 - "
                           "uv)\" ! fakesink name=sink",
            with_tee ? "tee name=t ! queue ! fakesink t. ! queue !" : "");
    g_autoptr (GstElement) sink =
        gst_bin_get_by_name (GST_BIN (pipeline), "sink");

    add_small_pool (sink->sinkpads->data);
    test_pipeline_finish (pipeline);
  }
}

static gpointer
push_one (gpointer data)
{
  GstHarness *harness = ((gpointer *) data)[0];

  return GINT_TO_POINTER (
      gst_harness_push (harness, gst_buffer_ref (((gpointer *) data)[1])));
}

static void
test_flush_ends_the_wait_for_a_buffer (void)
{
  g_autoptr (TestFrame) frame = random_frame ("I420", 64, 32);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT " ! " EFFECT);
  g_autoptr (GstBuffer) input = test_frame_to_buffer (frame, 0);
  gpointer push[] = { chain->harness, input };
  GThread *thread;

  add_small_pool (chain->harness->sinkpad);
  test_chain_set_caps (chain, frame->caps);
  push_one (push);
  push_one (push);
  thread = g_thread_new (nullptr, push_one, push);
  g_usleep (50 * G_TIME_SPAN_MILLISECOND);
  gst_harness_push_event (chain->harness, gst_event_new_flush_start ());
  g_assert_cmpint (
      GPOINTER_TO_INT (g_thread_join (thread)), ==, GST_FLOW_FLUSHING);

  while (gst_harness_buffers_in_queue (chain->harness) > 0)
    gst_buffer_unref (gst_harness_pull (chain->harness));
  test_chain_flush (chain);
  g_assert_cmpint (GPOINTER_TO_INT (push_one (push)), ==, GST_FLOW_OK);
}

static void
test_huge_frames_are_refused (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("postfx");

  for (gint side = 16384; side <= 16385; side++) {
    g_autoptr (TestFrame) wide = test_frame_new ("GRAY8", side, 1, nullptr);
    g_autoptr (TestFrame) tall = test_frame_new ("GRAY8", 1, side, nullptr);
    GstPad *pad = chain->harness->srcpad;

    g_assert_cmpint (
        gst_pad_peer_query_accept_caps (pad, wide->caps), ==, side == 16384);
    g_assert_cmpint (
        gst_pad_peer_query_accept_caps (pad, tall->caps), ==, side == 16384);
  }
}

static void
test_short_buffer_is_an_error (void)
{
  g_autoptr (TestFrame) frame = random_frame ("I420", 64, 32);
  g_autoptr (TestChain) chain = test_chain_new (EFFECT);

  test_chain_set_caps (chain, frame->caps);
  g_assert_cmpint (
      gst_harness_push (chain->harness, gst_buffer_new_memdup ("x", 1)), ==,
      GST_FLOW_ERROR);
  test_expect_message (
      chain->bus, GST_MESSAGE_ERROR, nullptr, "*1 bytes*64x32 I420*");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/buffers/neutral-effects-pass-the-same-buffer",
      test_neutral_effects_pass_the_same_buffer);
  g_test_add_func ("/buffers/writable-buffer-is-changed-in-place",
      test_writable_buffer_is_changed_in_place);
  g_test_add_func (
      "/buffers/shared-buffer-is-left-alone", test_shared_buffer_is_left_alone);
  g_test_add_func ("/buffers/output-memory-is-aligned-and-reused",
      test_output_memory_is_aligned_and_reused);
  g_test_add_func (
      "/buffers/strides-and-separate-planes", test_strides_and_separate_planes);
  g_test_add_func (
      "/buffers/uninvited-crop-is-honoured", test_uninvited_crop_is_honoured);
  g_test_add_func ("/buffers/metas-flags-and-times-are-kept",
      test_metas_flags_and_times_are_kept);
  g_test_add_func ("/buffers/downstream-pool-is-used-but-no-crop-invited",
      test_downstream_pool_is_used_but_no_crop_invited);
  g_test_add_func (
      "/buffers/small-pool-does-not-stall", test_small_pool_does_not_stall);
  g_test_add_func ("/buffers/flush-ends-the-wait-for-a-buffer",
      test_flush_ends_the_wait_for_a_buffer);
  g_test_add_func (
      "/buffers/huge-frames-are-refused", test_huge_frames_are_refused);
  g_test_add_func (
      "/buffers/short-buffer-is-an-error", test_short_buffer_is_an_error);
  return test_run ();
}
