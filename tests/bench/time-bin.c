/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times any chain of GStreamer elements on one frame, pushed again and again.
 *
 * Before each push the frame is copied, untimed, into a pooled buffer, as a
 * camera or a decoder would write it. */

#include "timing.h"

#include <string.h>
#include <sys/resource.h>

enum {
  WARM_UP = 2,
  MIN_FRAMES = 3,
  MAX_FRAMES = 2000,
  RING = 4,
  FPS = 30
};

typedef struct {
  double wall_ms, cpu_ms, page_faults;
} Usage;

static Usage
usage_so_far (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (Usage){ bench_now_ms (CLOCK_MONOTONIC),
    bench_now_ms (CLOCK_PROCESS_CPUTIME_ID), usage.ru_minflt };
}

/* Unlike getrusage's, this peak does not begin at the parent's. */
static double
peak_mb (void)
{
  g_autofree char *status = nullptr;

  if (!g_file_get_contents ("/proc/self/status", &status, nullptr, nullptr))
    return 0;
  return g_ascii_strtod (
             strstr (status, "VmHWM:") + strlen ("VmHWM:"), nullptr) /
      1024;
}

static GstBufferPool *
start_pool (GstCaps *caps, gsize size)
{
  GstBufferPool *pool = gst_video_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, size, RING, 0);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, true);
  return pool;
}

static Usage
time_frame (GstHarness *harness, GstBus *bus, GstBuffer *input)
{
  Usage before = usage_so_far ();
  GstMapInfo map;

  if (gst_harness_push (harness, input) != GST_FLOW_OK)
    bench_fail_from_bus (bus);
  g_autoptr (GstBuffer) output = gst_harness_pull (harness);
  if (!output)
    bench_fail ("the chain gave no frame back");
  /* Makes a lazy download happen. */
  if (gst_buffer_map_range (output, 0, 1, &map, GST_MAP_READ))
    gst_buffer_unmap (output, &map);

  Usage after = usage_so_far ();
  return (Usage){ after.wall_ms - before.wall_ms, after.cpu_ms - before.cpu_ms,
    after.page_faults - before.page_faults };
}

int
main (int argc, char **argv)
{
  gboolean shared = false;
  const GOptionEntry entries[] = {
    { "shared", 0, 0, G_OPTION_ARG_NONE, &shared,
        "Hold a second reference to each buffer, as a tee does", nullptr },
    {},
  };
  BenchArguments given = bench_parse_arguments (argc, argv, entries);
  g_autoptr (GstBufferPool) pool = start_pool (given.caps, given.size);
  g_autoptr (GstBus) bus = gst_bus_new ();
  double started_ms = bench_now_ms (CLOCK_MONOTONIC), first_ms = 0;
  GstHarness *harness =
      bench_start_chain (given.chain, given.caps, bus, nullptr);

  static double wall[MAX_FRAMES], cpu[MAX_FRAMES];
  double spent_ms = 0, page_faults = 0;
  guint n = 0;
  for (guint i = 0;
      n < MAX_FRAMES && (n < MIN_FRAMES || spent_ms < 1e3 * given.seconds);
      i++) {
    GstBuffer *input;

    gst_buffer_pool_acquire_buffer (pool, &input, nullptr);
    gst_buffer_fill (input, 0, given.pixels, given.size);
    GST_BUFFER_PTS (input) = i * GST_SECOND / FPS;
    GST_BUFFER_DURATION (input) = GST_SECOND / FPS;

    g_autoptr (GstBuffer) held = shared ? gst_buffer_ref (input) : nullptr;
    Usage frame = time_frame (harness, bus, input);
    if (i == 0)
      first_ms = bench_now_ms (CLOCK_MONOTONIC) - started_ms;
    if (i < WARM_UP)
      continue;
    spent_ms += frame.wall_ms;
    /* The first turn of a pool touches its pages. */
    page_faults += n >= RING ? frame.page_faults : 0;
    wall[n] = frame.wall_ms;
    cpu[n++] = frame.cpu_ms;
  }

  printf ("{\"wall_ms\": %.5f, \"cpu_ms\": %.5f, \"first_ms\": %.2f, "
          "\"page_faults\": %.2f, \"peak_mb\": %.1f}\n",
      bench_median (wall, n), bench_median (cpu, n), first_ms,
      n > RING ? page_faults / (n - RING) : 0, peak_mb ());
  gst_harness_teardown (harness);
  return EXIT_SUCCESS;
}
