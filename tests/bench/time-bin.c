/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Times any chain of GStreamer elements on one frame, pushed again and again.
 *
 * Before each push the frame is copied, untimed, into a pooled buffer, as a
 * camera or a decoder would write it. */

#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum {
  WARM_UP = 3,
  MIN_FRAMES = 7,
  MAX_FRAMES = 2000,
  RING = 4,
  FPS = 30
};

typedef struct {
  double wall_ms, cpu_ms, page_faults;
} Usage;

static double
now_ms (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static Usage
usage_so_far (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (Usage){ now_ms (CLOCK_MONOTONIC), now_ms (CLOCK_PROCESS_CPUTIME_ID),
    usage.ru_minflt };
}

/* Unlike getrusage's, this peak does not begin at the parent's. */
static double
peak_mb (void)
{
  g_autofree char *status = NULL;

  if (!g_file_get_contents ("/proc/self/status", &status, NULL, NULL))
    return 0;
  return g_ascii_strtod (strstr (status, "VmHWM:") + strlen ("VmHWM:"), NULL) /
      1024;
}

static int
by_value (const void *a, const void *b)
{
  double x = *(const double *) a, y = *(const double *) b;

  return (x > y) - (x < y);
}

static double
median (double *values, guint count)
{
  qsort (values, count, sizeof *values, by_value);
  return values[count / 2];
}

static void G_GNUC_NORETURN
fail (const char *why)
{
  g_printerr ("%s\n", why);
  exit (EXIT_FAILURE);
}

static void G_GNUC_NORETURN
fail_from_bus (GstBus *bus)
{
  GstMessage *message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  GError *error = NULL;

  if (message)
    gst_message_parse_error (message, &error, NULL);
  fail (error ? error->message : "the chain refused a frame");
}

static GstBufferPool *
start_pool (GstCaps *caps, gsize size)
{
  GstBufferPool *pool = gst_video_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, size, RING, 0);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, TRUE);
  return pool;
}

static GstHarness *
start_chain (const char *chain, GstCaps *caps, GstBus *bus)
{
  GError *error = NULL;
  GstElement *bin = gst_parse_bin_from_description (chain, TRUE, &error);

  if (error)
    fail (error->message);
  gst_element_set_bus (bin, bus);
  if (gst_element_set_state (bin, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_FAILURE)
    fail_from_bus (bus);

  GstHarness *harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_harness_set_src_caps (harness, gst_caps_ref (caps));
  return harness;
}

static Usage
time_frame (GstHarness *harness, GstBus *bus, GstBuffer *input)
{
  Usage before = usage_so_far ();
  GstMapInfo map;

  if (gst_harness_push (harness, input) != GST_FLOW_OK)
    fail_from_bus (bus);
  g_autoptr (GstBuffer) output = gst_harness_pull (harness);
  if (!output)
    fail ("the chain gave no frame back");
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
  gboolean shared = FALSE;
  double seconds = 0.5;
  const GOptionEntry entries[] = {
    { "shared", 0, 0, G_OPTION_ARG_NONE, &shared,
        "Hold a second reference to each buffer, as a tee does", NULL },
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds, "How long to time", "S" },
    { NULL },
  };
  g_autoptr (GOptionContext) options =
      g_option_context_new ("CAPS FRAME CHAIN");
  GError *error = NULL;

  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  if (!g_option_context_parse (options, &argc, &argv, &error) || argc != 4)
    fail (g_option_context_get_help (options, TRUE, NULL));

  GstVideoInfo info;
  g_autoptr (GstCaps) caps = gst_caps_from_string (argv[1]);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    fail ("the caps are not fixed video caps");

  g_autofree char *pixels = NULL;
  gsize size;
  if (!g_file_get_contents (argv[2], &pixels, &size, NULL) || size < info.size)
    fail ("the frame file is missing or too short");

  g_autoptr (GstBufferPool) pool = start_pool (caps, info.size);
  g_autoptr (GstBus) bus = gst_bus_new ();
  double started_ms = now_ms (CLOCK_MONOTONIC), first_ms = 0;
  GstHarness *harness = start_chain (argv[3], caps, bus);

  static double wall[MAX_FRAMES], cpu[MAX_FRAMES];
  double spent_ms = 0, page_faults = 0;
  guint n = 0;
  for (guint i = 0;
       n < MAX_FRAMES && (n < MIN_FRAMES || spent_ms < 1e3 * seconds); i++) {
    GstBuffer *input;

    gst_buffer_pool_acquire_buffer (pool, &input, NULL);
    gst_buffer_fill (input, 0, pixels, info.size);
    GST_BUFFER_PTS (input) = i * GST_SECOND / FPS;
    GST_BUFFER_DURATION (input) = GST_SECOND / FPS;

    g_autoptr (GstBuffer) held = shared ? gst_buffer_ref (input) : NULL;
    Usage frame = time_frame (harness, bus, input);
    if (i == 0)
      first_ms = now_ms (CLOCK_MONOTONIC) - started_ms;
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
      median (wall, n), median (cpu, n), first_ms, page_faults / (n - RING),
      peak_mb ());
  gst_harness_teardown (harness);
  return EXIT_SUCCESS;
}
