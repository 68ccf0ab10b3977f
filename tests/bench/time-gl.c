/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times a chain of GL elements on frames that are on the GPU already. Each
 * batch of frames ends by waiting for the GPU to finish. */

#include "timing.h"

#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

enum {
  /* At 4K, this many inputs and outputs are larger than any cache. */
  RING = 4,
  N_BATCHES = 7,
  FPS = 30
};

typedef struct {
  GstGLContext *context;
  GstBus *bus;
  GstHarness *harness;
  GstBuffer *inputs[RING], *outputs[RING];
  guint64 n_pushed;
} Rig;

static void
finish (GstGLContext *context, gpointer unused)
{
  context->gl_vtable->Finish ();
}

static void
print_renderer (GstGLContext *context, gpointer unused)
{
  printf ("\"renderer\": \"%s, %s\"",
      context->gl_vtable->GetString (GL_RENDERER),
      context->gl_vtable->GetString (GL_VERSION));
}

static void
upload_inputs (Rig *rig, GstCaps *caps, const char *pixels, gsize size)
{
  g_autoptr (GstBufferPool) pool = gst_gl_buffer_pool_new (rig->context);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, size, 0, 0);
  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_GL_SYNC_META);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, true);
  for (guint i = 0; i < RING; i++) {
    GstBuffer **input = &rig->inputs[i];
    GstMapInfo map;

    if (gst_buffer_pool_acquire_buffer (pool, input, nullptr) != GST_FLOW_OK ||
        gst_buffer_fill (*input, 0, pixels, size) != size ||
        !gst_buffer_map (*input, &map, GST_MAP_READ | GST_MAP_GL))
      bench_fail ("cannot upload the frame");
    gst_buffer_unmap (*input, &map);
    gst_gl_sync_meta_set_sync_point (
        gst_buffer_get_gl_sync_meta (*input), rig->context);
  }
}

static void
push (Rig *rig)
{
  guint turn = rig->n_pushed % RING;
  GstBuffer *input = rig->inputs[turn];

  GST_BUFFER_PTS (input) = rig->n_pushed++ * GST_SECOND / FPS;
  gst_clear_buffer (&rig->outputs[turn]);
  if (gst_harness_push (rig->harness, gst_buffer_ref (input)) != GST_FLOW_OK)
    bench_fail_from_bus (rig->bus);
  rig->outputs[turn] = gst_harness_pull (rig->harness);
  if (!rig->outputs[turn] || rig->outputs[turn] == input)
    bench_fail ("the chain gave no new frame back");
}

static double
time_batch (Rig *rig, guint n_frames)
{
  double start = bench_now_ms (CLOCK_MONOTONIC);

  for (guint i = 0; i < n_frames; i++)
    push (rig);
  gst_gl_context_thread_add (rig->context, finish, nullptr);
  return bench_now_ms (CLOCK_MONOTONIC) - start;
}

static double
time_frames (Rig *rig, guint per_batch)
{
  double times[N_BATCHES];

  for (guint i = 0; i < N_BATCHES; i++)
    times[i] = time_batch (rig, per_batch) / per_batch;
  return bench_median (times, N_BATCHES);
}

int
main (int argc, char **argv)
{
  BenchArguments given = bench_parse_arguments (argc, argv, nullptr);
  g_autoptr (GstGLDisplay) display = gst_gl_display_new ();
  g_autoptr (GstContext) offer =
      gst_context_new (GST_GL_DISPLAY_CONTEXT_TYPE, true);
  Rig rig = { gst_gl_context_new (display), gst_bus_new () };
  GError *error = nullptr;

  if (!rig.context || !gst_gl_context_create (rig.context, nullptr, &error))
    bench_fail (error ? error->message : "there is no GL context");
  GST_OBJECT_LOCK (display);
  gst_gl_display_add_context (display, rig.context);
  GST_OBJECT_UNLOCK (display);
  gst_context_set_gl_display (offer, display);

  gst_caps_set_features_simple (given.caps,
      gst_caps_features_from_string (GST_CAPS_FEATURE_MEMORY_GL_MEMORY));
  gst_caps_set_simple (
      given.caps, "texture-target", G_TYPE_STRING, "2D", nullptr);
  upload_inputs (&rig, given.caps, given.pixels, given.size);
  rig.harness = bench_start_chain (given.chain, given.caps, rig.bus, offer);

  double first_ms = time_batch (&rig, 1);
  guint per_batch = RING;
  time_batch (&rig, 2 * RING);
  while (time_batch (&rig, per_batch) < 1e3 * given.seconds / N_BATCHES)
    per_batch *= 2;

  printf ("{\"frame_ms\": %.5f, ", time_frames (&rig, per_batch));
  printf ("\"alone_ms\": %.5f, \"first_ms\": %.2f, ", time_frames (&rig, 1),
      first_ms);
  gst_gl_context_thread_add (rig.context, print_renderer, nullptr);
  printf ("}\n");
  gst_harness_teardown (rig.harness);
  return EXIT_SUCCESS;
}
