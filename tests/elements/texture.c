/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxtexture: a second stream as a texture. */

#include "support/chain.h"
#include "support/scratch.h"

#define MAIN_CAPS "video/x-raw,format=RGBA,width=32,height=16,framerate=50/1"
#define OUT "appsink name=out sync=false max-buffers=2"
/* Each frame's blue is ten times its time in seconds. */
#define CLOCK_SOURCE(properties, rate) \
  "videotestsrc pattern=black " properties \
  " ! video/x-raw,format=BGRx,width=8," \
  "height=8,framerate=" rate " ! postfxshader code=\"c.b = t * 10 / 255\""

static guint
pull_rgb (GstElement *pipeline, GstClockTime *pts)
{
  g_autoptr (TestFrame) frame = test_pipeline_pull (pipeline, pts);

  g_assert_nonnull (frame);
  return test_frame_get_rgb (frame, 5, 3);
}

static void
test_each_frame_gets_the_texture_for_its_time (void)
{
  static const struct {
    const char *source;
    guint last; /* the blue that is held once the stream ends */
  } cases[] = {
    { CLOCK_SOURCE ("num-buffers=6", "10/1"), 5 },
    { CLOCK_SOURCE ("", "10/1"), 99 },
    { CLOCK_SOURCE ("num-buffers=1", "0/1"), 0 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstElement) pipeline =
        test_pipeline_new ("videotestsrc num-buffers=50 ! " MAIN_CAPS
                           " ! t.sink postfxtexture name=t ! "
                           "queue ! postfx ! " OUT " %s ! t.texture",
            cases[i].source);
    GstClockTime pts;

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    for (guint frame = 0; frame < 50; frame++) {
      g_assert_cmphex (
          pull_rgb (pipeline, &pts), ==, MIN (frame / 5, cases[i].last));
      g_assert_cmpuint (pts, ==, frame * 20 * GST_MSECOND);
    }
    g_assert_null (test_pipeline_pull (pipeline, nullptr));
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
}

static void
test_faster_texture_is_skipped_through (void)
{
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc ! video/x-raw,format=RGBA,framerate=2/1 ! postfxtexture "
      "name=t "
      "! postfx ! " OUT " " CLOCK_SOURCE ("", "10/1") " ! t.texture");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint frame = 0; frame < 8; frame++)
    g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, frame * 5);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
seek (GstElement *pipeline, guint seconds)
{
  g_assert_true (gst_element_seek_simple (
      pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, seconds * GST_SECOND));
}

static void
test_seeking_moves_both_streams (void)
{
  g_autoptr (GstElement) pipeline =
      test_pipeline_new ("videotestsrc ! " MAIN_CAPS
                         " ! postfxtexture name=t ! postfx ! postfxshader "
                         "code=\"c.r = t / 255\" ! " OUT
                         " " CLOCK_SOURCE ("", "10/1") " ! t.texture");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  pull_rgb (pipeline, nullptr);
  seek (pipeline, 7);
  g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, 0x070046);
  seek (pipeline, 2);
  g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, 0x020014);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_first_frame_after_a_seek_has_a_texture (void)
{
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc pattern=black ! video/x-raw,format=RGBA,framerate=1/1 ! "
      "postfxtexture name=t "
      "! postfx ! " OUT " " CLOCK_SOURCE ("", "10/1") " ! t.texture");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  pull_rgb (pipeline, nullptr);
  gst_element_seek_simple (
      pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 2550 * GST_MSECOND);
  g_assert_cmpuint (pull_rgb (pipeline, nullptr), ==, 25);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
feed (GstElement *pipeline, const char *name, const TestFrame *frame,
    GstBuffer *buffer)
{
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), name);
  GstFlowReturn flow;

  g_object_set (
      source, "caps", frame->caps, "format", GST_FORMAT_TIME, nullptr);
  g_signal_emit_by_name (source, "push-buffer", buffer, &flow);
  g_assert_cmpint (flow, ==, GST_FLOW_OK);
}

static void
feed_still (GstElement *pipeline, const char *name, const TestFrame *frame)
{
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), name);
  g_autoptr (GstBuffer) buffer = test_frame_to_buffer (frame, 0);
  GstFlowReturn flow;

  feed (pipeline, name, frame, buffer);
  g_signal_emit_by_name (source, "end-of-stream", &flow);
}

static void
test_seeking_past_a_texture_that_cannot (void)
{
  g_autoptr (TestFrame) still = test_frame_new_flat (0x123456);
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc ! " MAIN_CAPS " ! postfxtexture name=t ! postfx ! " OUT
      " appsrc name=still ! t.texture");
  GstClockTime pts;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  feed_still (pipeline, "still", still);
  pull_rgb (pipeline, nullptr);
  seek (pipeline, 7);
  g_assert_cmphex (pull_rgb (pipeline, &pts), ==, 0x123456);
  g_assert_cmpuint (pts, ==, 7 * GST_SECOND);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_texture_that_cannot_seek_keeps_its_times (void)
{
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc ! " MAIN_CAPS " ! postfxtexture name=t ! postfx ! " OUT
      " appsrc name=camera format=time ! t.texture");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 6; i++) {
    g_autoptr (TestFrame) frame = test_frame_new_flat (i);
    g_autoptr (GstBuffer) buffer =
        test_frame_to_buffer (frame, (MAX (i, 1) - 1) * 100 * GST_MSECOND);

    feed (pipeline, "camera", frame, buffer);
    if (i == 0) {
      pull_rgb (pipeline, nullptr);
      seek (pipeline, 7);
    }
  }
  for (guint frame = 0; frame < 20; frame++)
    g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, 1 + frame / 5);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_slots_take_depth_and_masks (void)
{
  g_autoptr (TestFrame) depth = test_frame_new ("GRAY16_LE", 7, 5, nullptr);
  g_autoptr (TestFrame) mask = test_frame_new ("GRAY8", 64, 64, nullptr);
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc ! " MAIN_CAPS
      " ! postfxtexture name=a slot=depth-texture ! "
      "postfxtexture name=b slot=mask ! videoconvert ! video/x-raw,format=xBGR "
      "! "
      "postfxshader location=%s ! " OUT
      " appsrc name=depth ! a.texture appsrc name=mask ! b.texture",
      test_write_shader ("slots.shader", "_Mask (\"Mask\", 2D) = \"\" {}", "",
          "sampler2D _Mask, _CameraDepthTexture;",
          "c.rgb = float3 (tex2D (_Mask, i.uv).r,"
          " tex2D (_CameraDepthTexture, i.uv).r * 257, 0)"));

  test_frame_fill (depth, 0x42, 0, 0, 0);
  test_frame_fill (mask, 0x80, 0, 0, 0);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  feed_still (pipeline, "depth", depth);
  feed_still (pipeline, "mask", mask);
  g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, 0x804200);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_every_format_is_a_texture (void)
{
  for (const char *const *format = test_formats; *format; format++) {
    g_autoptr (TestFrame) blank = test_frame_new (*format, 32, 16, nullptr);
    g_autoptr (TestFrame) noise = test_frame_new (*format, 32, 16, nullptr);
    g_autoptr (GstElement) pipeline = test_pipeline_new (
        "appsrc name=main ! postfxtexture name=t ! postfx ! " OUT
        " appsrc name=second ! t.texture");
    g_autoptr (TestFrame) picture = nullptr;
    g_autoptr (TestFrame) output = nullptr;

    /* Dull, so that it stays in gamut, and opaque. */
    test_frame_fill_random (noise, 1);
    picture = test_apply (
        noise, "postfxshader code=\"c = float4 (c.rgb / 4 + 0.4, 1)\"");
    test_frame_fill (blank, 0, 0, 0, (1 << blank->info.finfo->depth[0]) - 1);
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    feed_still (pipeline, "main", blank);
    feed_still (pipeline, "second", picture);
    output = test_pipeline_pull (pipeline, nullptr);
    g_test_message ("%s", *format);
    g_assert_cmpuint (test_frame_distance (output, picture), <=, 1);
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
}

static void
test_main_frame_is_not_copied (void)
{
  g_autoptr (TestFrame) frame = test_frame_new_flat (0);
  g_autoptr (GstBuffer) shared = test_frame_to_buffer (frame, 0);
  g_autoptr (GstElement) pipeline =
      test_pipeline_new ("appsrc name=main ! postfxtexture name=t ! " OUT
                         " videotestsrc ! t.texture");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstSample) sample = nullptr;
  g_autoptr (GstBuffer) copy = nullptr;
  g_autoptr (GstBuffer) encoded = gst_buffer_new_memdup ("JFIF", 4);
  GType texture_meta;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  feed (pipeline, "main", frame, shared);
  g_signal_emit_by_name (sink, "pull-sample", &sample);
  g_assert_true (gst_buffer_peek_memory (gst_sample_get_buffer (sample), 0) ==
      gst_buffer_peek_memory (shared, 0));

  /* The texture follows the frame, but not into an encoder's output. */
  texture_meta = g_type_from_name ("PfxTextureMetaAPI");
  copy = gst_buffer_copy_deep (gst_sample_get_buffer (sample));
  gst_buffer_copy_into (encoded, copy, GST_BUFFER_COPY_META, 0, -1);
  g_assert_cmpuint (gst_buffer_get_n_meta (shared, texture_meta), ==, 0);
  g_assert_cmpuint (gst_buffer_get_n_meta (copy, texture_meta), ==, 1);
  g_assert_cmpuint (gst_buffer_get_n_meta (encoded, texture_meta), ==, 0);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_live_stream_flows_while_the_texture_stalls (void)
{
  g_autoptr (TestFrame) texture = test_frame_new_flat (0x123456);
  g_autoptr (GstBuffer) buffer = test_frame_to_buffer (texture, 0);
  g_autoptr (GstElement) pipeline =
      test_pipeline_new ("videotestsrc is-live=true pattern=black ! " MAIN_CAPS
                         " ! postfxtexture name=t "
                         "! postfx ! " OUT " appsrc name=second ! t.texture");
  guint waited = 0;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 3; i++)
    g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, 0);
  feed (pipeline, "second", texture, buffer);
  while (pull_rgb (pipeline, nullptr) == 0)
    g_assert_cmpuint (waited++, <, 1000);
  for (guint i = 0; i < 5; i++)
    g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, 0x123456);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_live_stream_ends_while_the_texture_stalls (void)
{
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc is-live=true num-buffers=3 ! " MAIN_CAPS
      " ! postfxtexture name=t ! fakesink appsrc ! t.texture");

  test_pipeline_finish (pipeline);
}

static void
test_camera_gets_its_buffers_back (void)
{
  g_autoptr (TestFrame) texture = test_frame_new_flat (0x123456);
  g_autoptr (GstBufferPool) pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "videotestsrc num-buffers=20 ! " MAIN_CAPS
      " ! postfxtexture name=t ! postfx ! "
      "appsink name=out sync=false appsrc name=camera ! t.texture");

  gst_buffer_pool_config_set_params (config, nullptr, texture->info.size, 2, 2);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, true);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  /* Meanwhile the sink keeps every frame, as an encoder would. */
  for (guint i = 0; i < 10; i++) {
    g_autoptr (GstBuffer) buffer = nullptr;

    gst_buffer_pool_acquire_buffer (pool, &buffer, nullptr);
    gst_buffer_fill (buffer, 0, texture->data, texture->info.size);
    GST_BUFFER_PTS (buffer) = i * 40 * GST_MSECOND;
    feed (pipeline, "camera", texture, buffer);
  }
  g_assert_cmphex (pull_rgb (pipeline, nullptr), ==, 0x123456);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_buffer_pool_set_active (pool, false);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/texture/each-frame-gets-the-texture-for-its-time",
      test_each_frame_gets_the_texture_for_its_time);
  g_test_add_func ("/texture/faster-texture-is-skipped-through",
      test_faster_texture_is_skipped_through);
  g_test_add_func (
      "/texture/seeking-moves-both-streams", test_seeking_moves_both_streams);
  g_test_add_func ("/texture/seeking-past-a-texture-that-cannot",
      test_seeking_past_a_texture_that_cannot);
  g_test_add_func ("/texture/texture-that-cannot-seek-keeps-its-times",
      test_texture_that_cannot_seek_keeps_its_times);
  g_test_add_func (
      "/texture/slots-take-depth-and-masks", test_slots_take_depth_and_masks);
  g_test_add_func (
      "/texture/every-format-is-a-texture", test_every_format_is_a_texture);
  g_test_add_func (
      "/texture/main-frame-is-not-copied", test_main_frame_is_not_copied);
  g_test_add_func ("/texture/live-stream-flows-while-the-texture-stalls",
      test_live_stream_flows_while_the_texture_stalls);
  g_test_add_func ("/texture/live-stream-ends-while-the-texture-stalls",
      test_live_stream_ends_while_the_texture_stalls);
  g_test_add_func ("/texture/camera-gets-its-buffers-back",
      test_camera_gets_its_buffers_back);
  g_test_add_func ("/texture/first-frame-after-a-seek-has-a-texture",
      test_first_frame_after_a_seek_has_a_texture);
  return test_run ();
}
