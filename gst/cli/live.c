/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfx live: a camera or a looping file, to a window or a virtual camera. */

#include "cli/camera.h"
#include "cli/input.h"
#include "cli/picture.h"

typedef struct {
  PfxCameraWish camera;
  const char *file;
  gboolean is_test;
  const char *device; /* to write to; NULL for a window */
  const char *effects;
} Show;

static bool
keeps_coded (const GstCaps *caps, gconstpointer data)
{
  return pfx_caps_are (caps, "audio/");
}

static void
add_test_source (PfxBranch *branch, const PfxCameraWish *size)
{
  pfx_branch_add (branch, "videotestsrc", "is-live", "true", "horizontal-speed",
      "2", nullptr);
  pfx_branch_filter (branch,
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "YUY2",
          "width", G_TYPE_INT, size->width, "height", G_TYPE_INT, size->height,
          nullptr));
}

/* Without a display autovideosink settles for a sink that shows nothing. */
static bool
opens_a_window (GstElement *automatic)
{
  gst_element_set_state (automatic, GST_STATE_READY);

  g_autoptr (GObject) sink =
      gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (automatic), 0);
  return sink && !g_str_has_prefix (GST_OBJECT_NAME (sink), "fake");
}

static void
add_sink (PfxBranch *branch, const Show *show)
{
  /* A camera paces itself, and waiting on the clock would only drop frames. */
  const char *sync = show->file ? "true" : "false";

  if (!show->device) {
    pfx_branch_add (branch, "videoconvertscale", nullptr);
    GstElement *sink =
        pfx_branch_add (branch, "autovideosink", "sync", sync, nullptr);
    if (sink && !opens_a_window (sink))
      g_set_error (&branch->error, PFX_CLI_ERROR, PFX_EXIT_FAILURE,
          "cannot open a window: there is no display, or no video sink (on "
          "Debian, the package gstreamer1.0-x)");
    return;
  }

  /* Every program that reads webcams takes YUY2. v4l2loopback has too few
   * buffers to lend any upstream. */
  pfx_branch_add (branch, "videoconvert", nullptr);
  pfx_branch_filter (branch, gst_caps_from_string ("video/x-raw, format=YUY2"));
  pfx_branch_add (branch, "identity", "drop-allocation", "true", nullptr);
  pfx_branch_add (
      branch, "v4l2sink", "device", show->device, "sync", sync, nullptr);
}

/* Ctrl-C and closing the window are the usual ways to end. */
static bool
is_quit (const GError *error, const Show *show)
{
  return pfx_is_interruption (error) ||
      (!show->device &&
          g_error_matches (
              error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND) &&
          g_regex_match_simple (
              "window|quit", error->message, G_REGEX_CASELESS, 0));
}

static bool
run (const Show *show, GError **error)
{
  g_autoptr (PfxPipeline) pipeline = pfx_pipeline_new ();
  g_auto (PfxInput) input = { .pipeline = pipeline,
    .range.end = GST_CLOCK_TIME_NONE,
    .keeps_coded = keeps_coded };
  PfxBranch branch = { .pipeline = pipeline };

  input.is_picture = show->file && pfx_is_picture (show->file, false);
  if (show->file && !pfx_input_open (&input, show->file, error))
    return false;
  if (show->file)
    branch.end = input.video;
  else if (show->is_test)
    add_test_source (&branch, &show->camera);
  else
    pfx_branch_add_camera (&branch, &show->camera);
  pfx_branch_make_upright (&branch);
  pfx_branch_add_effects (&branch, show->effects);
  add_sink (&branch, show);
  if (!pfx_branch_finish (&branch, error) ||
      !(show->file
              ? pfx_input_start (&input, error)
              : pfx_pipeline_set_state (pipeline, GST_STATE_PLAYING, error)))
    return false;

  g_autoptr (GError) fault = nullptr;
  while (
      pfx_pipeline_wait (pipeline, GST_MESSAGE_EOS, nullptr, nullptr, &fault)) {
    if (!show->file)
      return pfx_fail (error, "the camera has stopped");
    if (!gst_pad_send_event (input.video,
            gst_event_new_seek (1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_NONE, -1)))
      return pfx_fail (
          error, "%s cannot be played again from its start", show->file);
  }
  if (is_quit (fault, show))
    return true;
  g_propagate_error (error, g_steal_pointer (&fault));
  return false;
}

bool
pfx_live (GOptionContext *context, char **argv, GError **error)
{
  Show show = { .camera = { .width = 1280, .height = 720 } };
  g_autofree char *camera = nullptr;
  g_autofree char *file = nullptr;
  g_autofree char *size = nullptr;
  g_autofree char *device = nullptr;
  const GOptionEntry entries[] = {
    { "camera", 'c', 0, G_OPTION_ARG_FILENAME, &camera,
        "A device, or part of a camera's name (the first camera)", "NAME" },
    { "file", 0, 0, G_OPTION_ARG_FILENAME, &file,
        "Loop a video or a picture instead", "FILE" },
    { "test", 0, 0, G_OPTION_ARG_NONE, &show.is_test,
        "Use a test pattern instead", nullptr },
    { "size", 's', 0, G_OPTION_ARG_STRING, &size,
        "The size to ask of the camera (1280x720)", "WxH" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &device,
        "Write to this v4l2loopback device, not to a window", "DEVICE" },
    {},
  };
  g_auto (GStrv) arguments =
      pfx_parse_options (context, entries, argv, 1, 1, error);

  if (!arguments ||
      !pfx_parse_size (size, &show.camera.width, &show.camera.height, error))
    return false;
  if ((camera != nullptr) + (file != nullptr) + show.is_test > 1)
    return pfx_misuse (error, "give only one of --camera, --file and --test");
  if (file && size)
    return pfx_misuse (error, "--size is for a camera; a file keeps its own");

  show.camera.name = camera;
  show.camera.except = show.device = device;
  show.file = file;
  show.effects = arguments[0];
  return run (&show, error);
}
