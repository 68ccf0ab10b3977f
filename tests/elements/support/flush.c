/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/flush.h"

#include "support/chain.h"

/* Steps are counted by a tracer, as a probe would stop the effects fusing. */
G_DECLARE_FINAL_TYPE (TestStepper, test_stepper, TEST, STEPPER, GstTracer)

struct _TestStepper {
  GstTracer parent;

  GThread *thread;
  TestChain *_Atomic chain; /* until it is flushed */
  guint steps_left;
};

G_DEFINE_TYPE (TestStepper, test_stepper, GST_TYPE_TRACER)

static void
count_step (TestStepper *self)
{
  TestChain *chain = self->chain;

  if (chain && self->thread == g_thread_self () && self->steps_left-- == 0) {
    self->chain = nullptr;
    gst_harness_push_event (chain->harness, gst_event_new_flush_start ());
  }
}

static void
test_stepper_init (TestStepper *self)
{
  static const char *const hooks[] = { "pad-push-pre", "pad-push-event-pre",
    "pad-query-pre", "pad-query-post" };

  self->thread = g_thread_self ();
  GST_OBJECT_FLAG_SET (self, GST_OBJECT_FLAG_MAY_BE_LEAKED);
  for (guint i = 0; i < G_N_ELEMENTS (hooks); i++)
    gst_tracing_register_hook (
        GST_TRACER (self), hooks[i], G_CALLBACK (count_step));
}

static void
test_stepper_class_init (TestStepperClass *klass)
{
}

/* Returns false if the frame was through in fewer steps. */
static bool
push_and_flush (TestChain *chain, const TestFrame *frame, guint step)
{
  static TestStepper *stepper;
  GstFlowReturn flow;
  bool flushed;

  if (!stepper)
    stepper = g_object_new (test_stepper_get_type (), nullptr);
  stepper->steps_left = step;
  stepper->chain = chain;
  flow = gst_harness_push (chain->harness, test_frame_to_buffer (frame, 0));
  flushed = !stepper->chain;
  stepper->chain = nullptr;

  if (flushed)
    g_assert_cmpstr (gst_flow_get_name (flow), ==, "flushing");
  return flushed;
}

/* GstBaseTransform warns when a flush interrupts its negotiation. */
static GstBusSyncReply
drop_format_warning (GstBus *bus, GstMessage *message, gpointer data)
{
  g_autoptr (GError) error = nullptr;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    gst_message_parse_warning (message, &error, nullptr);
  if (!g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT))
    return GST_BUS_PASS;
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static TestChain *
new_changed_chain (const char *description, const TestFrame *frame,
    const char *property, const char *value)
{
  TestChain *chain = test_chain_new ("%s", description);

  test_frame_free (test_chain_push (chain, frame, 0));
  gst_util_set_object_arg (
      G_OBJECT (test_chain_get (chain, "fx")), property, value);
  return chain;
}

void
test_flush_at_each_step (const char *description, const TestFrame *frame,
    const char *property, const char *value)
{
  g_autoptr (TestChain) calm =
      new_changed_chain (description, frame, property, value);
  g_autoptr (TestFrame) wanted = test_chain_push (calm, frame, 0);
  guint step = 0;

  for (;; step++) {
    g_autoptr (TestChain) chain =
        new_changed_chain (description, frame, property, value);
    g_autoptr (TestFrame) output = nullptr;

    gst_bus_set_sync_handler (
        chain->bus, drop_format_warning, nullptr, nullptr);
    if (!push_and_flush (chain, frame, step))
      break;
    gst_bus_set_sync_handler (chain->bus, nullptr, nullptr, nullptr);
    test_chain_flush (chain);
    output = test_chain_push (chain, frame, 0);
    g_assert_true (gst_caps_is_equal (output->caps, wanted->caps));
    g_assert_cmpuint (test_frame_distance (output, wanted), ==, 0);
  }
  g_assert_cmpuint (step, >, 0);
}
