/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/progress.h"

#include <unistd.h>

constexpr gint BAR_WIDTH = 24;
constexpr gint REDRAW_US = 200'000;

static GstPadProbeReturn
on_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  PfxProgress *progress = data;
  GstClockTime time = pfx_stream_time (pad, info->data);

  progress->n_frames++;
  if (GST_CLOCK_TIME_IS_VALID (time) &&
      time > progress->start + progress->position)
    progress->position = time - progress->start;
  return GST_PAD_PROBE_OK;
}

void
pfx_progress_watch (PfxProgress *progress, const PfxInput *input, GstPad *pad)
{
  GstClockTime end = MIN (input->range.end, input->duration);

  progress->start = input->range.start;
  progress->length =
      GST_CLOCK_TIME_IS_VALID (end) ? end - progress->start : end;
  progress->began_at = g_get_monotonic_time ();
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, on_frame, progress, nullptr);
}

static void
append_duration (GString *line, double seconds)
{
  guint whole = (guint) MIN (seconds + 0.5, G_MAXINT);

  if (whole >= 3600)
    g_string_append_printf (
        line, "%u:%02u:%02u", whole / 3600, whole / 60 % 60, whole % 60);
  else
    g_string_append_printf (line, "%u:%02u", whole / 60, whole % 60);
}

void
pfx_progress_draw (gpointer data)
{
  PfxProgress *progress = data;
  gint64 now = g_get_monotonic_time ();
  double elapsed = (double) (now - progress->began_at) / G_USEC_PER_SEC;
  double done = (double) progress->position / GST_SECOND;

  if (done == 0 || now - progress->drawn_at < REDRAW_US ||
      !isatty (STDERR_FILENO))
    return;
  progress->drawn_at = now;

  g_autoptr (GString) line = g_string_new (nullptr);
  if (GST_CLOCK_TIME_IS_VALID (progress->length)) {
    double share = MIN (done * GST_SECOND / progress->length, 1);
    g_autofree char *bar = g_strnfill ((gsize) (share * BAR_WIDTH), '#');

    g_string_printf (
        line, "[%-*s] %3d%%  ", BAR_WIDTH, bar, (gint) (100 * share));
    append_duration (line, elapsed * (1 - share) / share);
    g_string_append (line, " left");
  } else {
    append_duration (line, done);
    g_string_append (line, " done");
  }
  g_printerr ("\r%s  %.0f fps  %.2fx\033[K", line->str,
      progress->n_frames / elapsed, done / elapsed);
}

void
pfx_progress_erase (const PfxProgress *progress)
{
  if (progress->drawn_at)
    g_printerr ("\r\033[K");
}
