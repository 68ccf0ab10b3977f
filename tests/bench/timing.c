/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "timing.h"

double
bench_now_ms (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static int
by_value (const void *a, const void *b)
{
  double x = *(const double *) a, y = *(const double *) b;

  return (x > y) - (x < y);
}

double
bench_median (double *values, guint count)
{
  qsort (values, count, sizeof *values, by_value);
  return values[count / 2];
}

void
bench_fail (const char *why)
{
  g_printerr ("%s\n", why);
  exit (EXIT_FAILURE);
}

void
bench_fail_from_bus (GstBus *bus)
{
  GstMessage *message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  GError *error = nullptr;

  if (message)
    gst_message_parse_error (message, &error, nullptr);
  bench_fail (error ? error->message : "the chain refused a frame");
}

GstHarness *
bench_start_chain (
    const char *chain, GstCaps *caps, GstBus *bus, GstContext *context)
{
  GError *error = nullptr;
  GstElement *bin = gst_parse_bin_from_description (chain, true, &error);

  if (error)
    bench_fail (error->message);
  gst_element_set_bus (bin, bus);
  if (context)
    gst_element_set_context (bin, context);
  if (gst_element_set_state (bin, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_FAILURE)
    bench_fail_from_bus (bus);

  GstHarness *harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_harness_set_src_caps (harness, gst_caps_ref (caps));
  return harness;
}

BenchArguments
bench_parse_arguments (int argc, char **argv, const GOptionEntry *more)
{
  BenchArguments given = { .seconds = 0.5 };
  const GOptionEntry entries[] = {
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &given.seconds, "How long to time",
        "S" },
    {},
  };
  g_autoptr (GOptionContext) options =
      g_option_context_new ("CAPS FRAME CHAIN");
  GstVideoInfo info;

  g_option_context_add_main_entries (options, entries, nullptr);
  if (more)
    g_option_context_add_main_entries (options, more, nullptr);
  g_option_context_add_group (options, gst_init_get_option_group ());
  if (!g_option_context_parse (options, &argc, &argv, nullptr) || argc != 4)
    bench_fail (g_option_context_get_help (options, true, nullptr));

  given.caps = gst_caps_from_string (argv[1]);
  if (!given.caps || !gst_video_info_from_caps (&info, given.caps))
    bench_fail ("the caps are not fixed video caps");
  if (!g_file_get_contents (argv[2], &given.pixels, &given.size, nullptr) ||
      given.size < info.size)
    bench_fail ("the frame file is missing or too short");
  given.size = info.size;
  given.chain = argv[3];
  return given;
}
