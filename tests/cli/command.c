/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "command.h"

#include <glib/gstdio.h>
#include <gst/app/gstappsink.h>

void
command_init (int *argc, char ***argv)
{
  test_init (argc, argv);
  g_setenv ("GIO_USE_VFS", "local", true);
  /* GLib and the encoders leave memory to the command's exit. Memory errors in
   * it are still found. */
  g_setenv ("LSAN_OPTIONS", "detect_leaks=0", true);
  g_setenv ("LC_ALL", "C.UTF-8", true);
  g_assert_cmpint (g_chdir (test_path (".")), ==, 0);
}

GSubprocess *
command_start (const char *arguments)
{
  g_autofree char *line = g_strconcat ("postfx ", arguments, nullptr);
  g_auto (GStrv) words = nullptr;

  g_assert_true (g_shell_parse_argv (line, nullptr, &words, nullptr));
  g_free (words[0]);
  words[0] = g_strdup (POSTFX_COMMAND);
  g_test_message ("%s", line);
  return g_subprocess_newv ((const char *const *) words,
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE,
      nullptr);
}

void
command_finish (GSubprocess *process, gint status, const char *pattern)
{
  g_autofree char *output = nullptr;

  g_assert_true (g_subprocess_communicate_utf8 (
      process, nullptr, nullptr, &output, nullptr, nullptr));
  gint actual = g_subprocess_get_if_exited (process)
      ? g_subprocess_get_exit_status (process)
      : -g_subprocess_get_term_sig (process);
  if (actual != status ||
      !g_regex_match_simple (pattern, output, G_REGEX_DOTALL, 0))
    g_error ("expected status %d and \"%s\", but got %d and:\n%s", status,
        pattern, actual, output);
  g_object_unref (process);
}

void
command_expect (const char *arguments, gint status, const char *pattern)
{
  command_finish (command_start (arguments), status, pattern);
}

void
command_run (const char *arguments)
{
  command_expect (arguments, 0, "^$");
}

static GstFlowReturn
on_sample (GstAppSink *sink, gpointer frames)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);

  g_ptr_array_add (frames,
      test_frame_from_buffer (
          gst_sample_get_caps (sample), gst_sample_get_buffer (sample)));
  return GST_FLOW_OK;
}

GPtrArray *
launch (const char *description)
{
  GPtrArray *frames =
      g_ptr_array_new_with_free_func ((GDestroyNotify) test_frame_free);
  g_autoptr (GError) error = nullptr;
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);
  g_assert_no_error (error);
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  if (sink)
    gst_app_sink_set_callbacks (GST_APP_SINK (sink),
        &(GstAppSinkCallbacks){ .new_sample = on_sample }, frames, nullptr);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (
      bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
    gst_message_parse_error (end, &error, nullptr);
  g_assert_no_error (error);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return frames;
}

GPtrArray *
decode (const char *path)
{
  g_autofree char *description =
      g_strdup_printf ("filesrc location=%s ! decodebin force-sw-decoders=true "
                       "! video/x-raw ! appsink name=out sync=false",
          path);

  return launch (description);
}

guint
colour_distance (guint a, guint b)
{
  guint distance = 0;

  for (guint shift = 0; shift < 24; shift += 8)
    distance = MAX (distance,
        (guint) ABS ((gint) (a >> shift & 255) - (gint) (b >> shift & 255)));
  return distance;
}
