/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/chain.h"

#include "support/scratch.h"

#include <math.h>

/* Only a failure waits this long. */
constexpr GstClockTimeDiff PATIENCE = 60 * GST_SECOND;

#define FORMAT_ARGUMENTS(text, format) \
  G_STMT_START \
  { \
    va_list args; \
    va_start (args, format); \
    (text) = g_strdup_vprintf (format, args); \
    va_end (args); \
  } \
  G_STMT_END

static GstElement *
make_bin (const char *description, GstBus *bus)
{
  g_autoptr (GError) error = nullptr;
  /* GStreamer 1.22's parser never lets go of a child whose property it sets. */
  bool leaks = strstr (description, "::") != nullptr;
  GstElement *bin;

  if (leaks)
    test_overlook_leaks (true);
  bin = gst_parse_bin_from_description (description, true, &error);
  if (leaks)
    test_overlook_leaks (false);
  g_assert_no_error (error);
  gst_element_set_bus (bin, bus);
  return gst_object_ref_sink (bin);
}

static char *
describe_message (GstMessage *message)
{
  g_autoptr (GError) error = nullptr;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, nullptr);
  else
    gst_message_parse_warning (message, &error, nullptr);
  return g_strdup (error->message);
}

static void
assert_no_complaint (GstBus *bus)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

  if (message)
    g_error (
        "%s: %s", GST_MESSAGE_SRC_NAME (message), describe_message (message));
}

TestChain *
test_chain_new (const char *format, ...)
{
  TestChain *chain = g_new (TestChain, 1);
  g_autofree char *description = nullptr;

  FORMAT_ARGUMENTS (description, format);
  chain->bus = gst_bus_new ();
  chain->bin = make_bin (description, chain->bus);
  if (gst_element_set_state (chain->bin, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE)
    assert_no_complaint (chain->bus);
  chain->harness = gst_harness_new_with_element (chain->bin, "sink", "src");
  return chain;
}

void
test_chain_free (TestChain *chain)
{
  /* First, or a message may hold the last reference to a pad, which posts on
   * the same bus when it is freed. */
  assert_no_complaint (chain->bus);
  gst_bus_set_flushing (chain->bus, true);
  gst_harness_teardown (chain->harness);
  gst_object_unref (chain->bin);
  gst_object_unref (chain->bus);
  g_free (chain);
}

GstElement *
test_chain_get (TestChain *chain, const char *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (chain->bin), name);

  g_assert_nonnull (element);
  gst_object_unref (element);
  return element;
}

void
test_chain_set_caps (TestChain *chain, GstCaps *caps)
{
  g_autoptr (GstCaps) present =
      gst_pad_get_current_caps (chain->harness->srcpad);

  if (!present || !gst_caps_is_equal (present, caps))
    gst_harness_set_src_caps (chain->harness, gst_caps_ref (caps));
}

GstBuffer *
test_chain_push_buffer (TestChain *chain, GstCaps *caps, GstBuffer *buffer)
{
  GstFlowReturn flow;

  test_chain_set_caps (chain, caps);
  flow = gst_harness_push (chain->harness, buffer);
  if (flow != GST_FLOW_OK)
    assert_no_complaint (chain->bus);
  g_assert_cmpstr (gst_flow_get_name (flow), ==, "ok");
  return gst_harness_pull (chain->harness);
}

TestFrame *
test_chain_push (TestChain *chain, const TestFrame *frame, double seconds)
{
  g_autoptr (GstBuffer) output = test_chain_push_buffer (chain, frame->caps,
      test_frame_to_buffer (frame, llround (seconds * GST_SECOND)));
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (chain->harness->sinkpad);

  return test_frame_from_buffer (caps, output);
}

guint
test_chain_push_rgb (TestChain *chain, guint rgb, double seconds)
{
  g_autoptr (TestFrame) input = test_frame_new_flat (rgb);
  g_autoptr (TestFrame) output = test_chain_push (chain, input, seconds);

  return test_frame_get_rgb (output, 5, 3);
}

void
test_chain_await_rgb (TestChain *chain, guint rgb, guint wanted)
{
  GstClockTime deadline = gst_util_get_timestamp () + PATIENCE;

  while (test_chain_push_rgb (chain, rgb, 0) != wanted &&
      gst_util_get_timestamp () < deadline)
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);
  g_assert_cmphex (test_chain_push_rgb (chain, rgb, 0), ==, wanted);
}

void
test_chain_flush (TestChain *chain)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (chain->harness, gst_event_new_flush_start ());
  gst_harness_push_event (chain->harness, gst_event_new_flush_stop (true));
  gst_harness_push_event (chain->harness, gst_event_new_segment (&segment));
}

TestFrame *
test_apply (const TestFrame *frame, const char *format, ...)
{
  g_autofree char *description = nullptr;
  g_autoptr (TestChain) chain = nullptr;

  FORMAT_ARGUMENTS (description, format);
  chain = test_chain_new ("%s", description);
  return test_chain_push (chain, frame, 0);
}

void
test_expect_message (
    GstBus *bus, GstMessageType type, const char *source, const char *pattern)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      bus, PATIENCE, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  g_autofree char *text = nullptr;

  g_assert_nonnull (message);
  text = describe_message (message);
  if (GST_MESSAGE_TYPE (message) != type ||
      !g_pattern_match_simple (pattern, text))
    g_error ("expected the %s \"%s\", but got the %s \"%s\"",
        gst_message_type_get_name (type), pattern,
        GST_MESSAGE_TYPE_NAME (message), text);
  if (source)
    g_assert_cmpstr (GST_MESSAGE_SRC_NAME (message), ==, source);
}

void
test_expect_start_error (const char *pattern, const char *format, ...)
{
  g_autofree char *description = nullptr;
  g_autoptr (GstBus) bus = gst_bus_new ();
  g_autoptr (GstElement) bin = nullptr;

  FORMAT_ARGUMENTS (description, format);
  bin = make_bin (description, bus);
  g_assert_cmpint (gst_element_set_state (bin, GST_STATE_PAUSED), ==,
      GST_STATE_CHANGE_FAILURE);
  test_expect_message (bus, GST_MESSAGE_ERROR, nullptr, pattern);
  gst_element_set_state (bin, GST_STATE_NULL);
  gst_bus_set_flushing (bus, true);
}

GstElement *
test_pipeline_new (const char *format, ...)
{
  g_autofree char *description = nullptr;
  g_autoptr (GError) error = nullptr;
  GstElement *pipeline;

  FORMAT_ARGUMENTS (description, format);
  pipeline = gst_parse_launch (description, &error);
  g_assert_no_error (error);
  return gst_object_ref_sink (pipeline);
}

void
test_pipeline_finish (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) message = nullptr;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  message = gst_bus_timed_pop_filtered (
      bus, PATIENCE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  g_assert_nonnull (message);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    g_error (
        "%s: %s", GST_MESSAGE_SRC_NAME (message), describe_message (message));
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

TestFrame *
test_pipeline_pull (GstElement *pipeline, GstClockTime *pts)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstSample) sample = nullptr;
  gboolean ended;

  g_signal_emit_by_name (sink, "try-pull-sample", PATIENCE, &sample);
  if (!sample) {
    assert_no_complaint (bus);
    g_object_get (sink, "eos", &ended, nullptr);
    g_assert_true (ended);
    return nullptr;
  }
  if (pts)
    *pts = GST_BUFFER_PTS (gst_sample_get_buffer (sample));
  return test_frame_from_buffer (
      gst_sample_get_caps (sample), gst_sample_get_buffer (sample));
}
