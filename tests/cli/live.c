/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfx live, seen on the screen of an X server of the test's own. */

#include "command.h"

#include <signal.h>

static bool has_display;

static GSubprocess *
start_display (void)
{
  /* The time limit ends it, should the test abort. */
  GSubprocess *server = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE,
      nullptr, "timeout", "900", "Xvfb", "-displayfd", "1", "-noreset",
      "-fbdir", ".", "-screen", "0", "128x128x24", nullptr);
  g_autoptr (GDataInputStream) said =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (server));
  g_autofree char *number =
      g_data_input_stream_read_line (said, nullptr, nullptr, nullptr);
  g_autofree char *display = g_strconcat (":", number, nullptr);

  has_display = number != nullptr;
  g_setenv ("DISPLAY", display, true);
  g_unsetenv ("WAYLAND_DISPLAY");
  g_setenv ("GST_PLUGIN_FEATURE_RANK",
      "ximagesink:MAX,xvimagesink:NONE,glimagesink:NONE,"
      "kmssink:NONE,waylandsink:NONE,dfbvideosink:NONE,fbdevsink:NONE",
      true);
  return server;
}

static bool
lacks_display (void)
{
  if (!has_display)
    g_test_skip ("Xvfb is not installed");
  return !has_display;
}

/* Xvfb keeps its screen in a file of xwd's format. */
static guint
screen_pixel (gsize x, gsize y)
{
  enum {
    AT_HEADER_SIZE = 0,
    AT_STRIDE = 48,
    AT_N_COLOURS = 76,
    COLOUR_SIZE = 12
  };
  g_autofree char *xwd = nullptr;
  guint32 pixel;

  g_assert_true (g_file_get_contents ("Xvfb_screen0", &xwd, nullptr, nullptr));
  memcpy (&pixel,
      xwd + GST_READ_UINT32_BE (xwd + AT_HEADER_SIZE) +
          COLOUR_SIZE * GST_READ_UINT32_BE (xwd + AT_N_COLOURS) +
          y * GST_READ_UINT32_BE (xwd + AT_STRIDE) + x * sizeof pixel,
      sizeof pixel);
  return pixel & 0xffffff;
}

static void
wait_for_colour (GSubprocess *process, guint rgb)
{
  for (guint tries = 0; tries < 2000 && g_subprocess_get_identifier (process);
      tries++) {
    if (colour_distance (screen_pixel (30, 20), rgb) < 12)
      return;
    g_usleep (30000);
  }
  g_subprocess_force_exit (process);
  command_finish (process, 0, "the window never showed the colour");
}

static void
test_saving_changes_the_window (void)
{
  if (lacks_display ())
    return;

  test_write ("live.stack", "postfx multiply-color=0 add-color=0xff0000");
  GSubprocess *process = command_start ("live --test --size 96x64 live.stack");
  wait_for_colour (process, 0xff0000);

  test_write ("live.stack", "postfx multiply-colour=0");
  g_autoptr (GDataInputStream) said =
      g_data_input_stream_new (g_subprocess_get_stdout_pipe (process));
  g_filter_input_stream_set_close_base_stream (
      G_FILTER_INPUT_STREAM (said), false);
  g_autofree char *warning =
      g_data_input_stream_read_line (said, nullptr, nullptr, nullptr);
  g_assert_true (
      g_pattern_match_simple ("postfx: warning: *live.stack:1:8: *", warning));
  wait_for_colour (process, 0xff0000);

  test_write ("live.stack", "postfx multiply-color=0 add-color=0x00ff00");
  wait_for_colour (process, 0x00ff00);
  g_subprocess_send_signal (process, SIGINT);
  command_finish (process, 0, "^$");
}

static void
test_a_file_loops (void)
{
  if (lacks_display ())
    return;

  g_ptr_array_unref (
      launch ("videotestsrc num-buffers=12 ! "
              "video/x-raw,format=I420,width=96,height=64,framerate=10/1 ! "
              "x264enc ! mp4mux ! filesink location=loop.mp4"));
  test_write_shader ("clock.shader", "", "", "",
      "c.rgb = _Time.y < 0.6 ? float3 (0, 0, 1) : float3 (1, 1, 0);");
  GSubprocess *process = command_start ("live --file loop.mp4 clock.shader");
  wait_for_colour (process, 0xffff00);
  wait_for_colour (process, 0x0000ff);
  wait_for_colour (process, 0xffff00);
  g_subprocess_send_signal (process, SIGTERM);
  command_finish (process, 0, "^$");
}

static void
test_faults_are_named (void)
{
  g_autofree char *display = g_strdup (g_getenv ("DISPLAY"));

  test_write ("plain-file", "");
  command_expect ("live --test --output plain-file ''", 1, "plain-file");
  command_expect ("live --test --file a.mp4 ''", 2, "only one of");
  g_unsetenv ("DISPLAY");
  command_expect ("live --test ''", 1, "cannot open a window");
  g_setenv ("DISPLAY", display, true);
}

int
main (int argc, char **argv)
{
  command_init (&argc, &argv);
  g_test_add_func (
      "/live/saving-changes-the-window", test_saving_changes_the_window);
  g_test_add_func ("/live/a-file-loops", test_a_file_loops);
  g_test_add_func ("/live/faults-are-named", test_faults_are_named);

  g_autoptr (GSubprocess) server = start_display ();
  int status = test_run ();
  g_subprocess_send_signal (server, SIGTERM);
  g_subprocess_wait (server, nullptr, nullptr);
  return status;
}
