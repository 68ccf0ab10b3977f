/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/pipeline.h"

#include <gst/base/gstbasetransform.h>

#include <signal.h>
#include <string.h>
#include <unistd.h>

constexpr GstClockTimeDiff TICK = 100 * GST_MSECOND;

static volatile sig_atomic_t caught_signal;

static void
on_signal (int number)
{
  caught_signal = number;
}

PfxPipeline *
pfx_pipeline_new (void)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGHUP };
  /* A second signal kills, should the pipeline not stop. */
  struct sigaction ours = { .sa_handler = on_signal,
    .sa_flags = SA_RESETHAND | SA_RESTART };

  for (guint i = 0; i < G_N_ELEMENTS (signals); i++) {
    struct sigaction old;

    /* nohup's choice stands. */
    if (sigaction (signals[i], nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaction (signals[i], &ours, nullptr);
  }
  return gst_object_ref_sink (gst_pipeline_new (nullptr));
}

void
pfx_pipeline_free (PfxPipeline *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

void
pfx_warn (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);
  /* On a terminal it replaces the progress bar. */
  g_printerr ("%spostfx: warning: %s\n",
      isatty (STDERR_FILENO) ? "\r\033[K" : "", text);
}

/* GStreamer's stock messages say little, so the element's own words follow. */
static void
add_detail (GError *error, GstMessage *message, const char *debug)
{
  g_autofree char *stock = gst_error_get_message (error->domain, error->code);
  const char *detail = debug ? strchr (debug, '\n') : nullptr;

  if (!detail ||
      !(g_str_equal (error->message, stock) ||
          g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED)))
    return;

  char *text = g_strdup_printf ("%s (%s: %s)", error->message,
      GST_MESSAGE_SRC_NAME (message), detail + 1);
  g_free (error->message);
  error->message = text;
}

static bool
report (GstMessage *message, GError **error)
{
  g_autoptr (GError) fault = nullptr;
  g_autofree char *debug = nullptr;
  bool is_error = GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR;

  (is_error ? gst_message_parse_error : gst_message_parse_warning) (
      message, &fault, &debug);
  add_detail (fault, message, debug);
  if (is_error)
    g_propagate_error (error, g_steal_pointer (&fault));
  else if (!g_error_matches (
               fault, GST_STREAM_ERROR, GST_STREAM_ERROR_CODEC_NOT_FOUND))
    pfx_warn ("%s", fault->message);
  return !is_error;
}

bool
pfx_pipeline_wait (PfxPipeline *pipeline, GstMessageType type,
    void (*tick) (gpointer data), gpointer data, GError **error)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  while (!caught_signal) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (bus, TICK,
        type | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_LATENCY);

    if (tick)
      tick (data);
    if (!message)
      continue;
    if (GST_MESSAGE_TYPE (message) == type)
      return true;
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_LATENCY)
      gst_bin_recalculate_latency (GST_BIN (pipeline));
    else if (!report (message, error))
      return false;
  }
  g_set_error (
      error, PFX_CLI_ERROR, PFX_EXIT_SIGNAL + caught_signal, "interrupted");
  return false;
}

void
pfx_pipeline_wake (PfxPipeline *pipeline)
{
  gst_element_post_message (pipeline,
      gst_message_new_application (
          GST_OBJECT (pipeline), gst_structure_new_empty ("wake")));
}

bool
pfx_pipeline_set_state (PfxPipeline *pipeline, GstState state, GError **error)
{
  if (gst_element_set_state (pipeline, state) != GST_STATE_CHANGE_FAILURE)
    return true;

  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  return message ? report (message, error)
                 : pfx_fail (error, "the pipeline did not start");
}

static const char *
package_of (const char *factory)
{
  static const struct {
    const char *pattern, *package;
  } packages[] = {
    { "^postfx", "postfx" },
    { "^x264", "gstreamer1.0-plugins-ugly" },
    { "^avenc_", "gstreamer1.0-libav" },
    { "^(x265|mpegts|h26.parse|vp9parse)", "gstreamer1.0-plugins-bad" },
    { "^(vp9|jpeg|v4l2|auto|videoflip|capssetter)|mux$",
        "gstreamer1.0-plugins-good" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (packages); i++) {
    if (g_regex_match_simple (packages[i].pattern, factory, 0, 0))
      return packages[i].package;
  }
  return "gstreamer1.0-plugins-base";
}

static void
link_to (PfxBranch *branch, GstElement *element, GstPad *pad)
{
  if (!pad || gst_pad_link (branch->end, pad) != GST_PAD_LINK_OK)
    g_set_error (&branch->error, PFX_CLI_ERROR, PFX_EXIT_FAILURE,
        "%s does not accept this stream", GST_OBJECT_NAME (element));
}

GstElement *
pfx_branch_take (PfxBranch *branch, GstElement *element)
{
  gst_bin_add (GST_BIN (branch->pipeline), element);

  g_autoptr (GstPad) sink = gst_element_get_static_pad (element, "sink");
  g_autoptr (GstPad) source = gst_element_get_static_pad (element, "src");
  if (branch->end && !branch->error)
    link_to (branch, element, sink);
  branch->end = source;
  return branch->error ? nullptr : element;
}

GstElement *
pfx_branch_add (PfxBranch *branch, const char *factory, ...)
{
  if (branch->error)
    return nullptr;

  GstElement *element = gst_element_factory_make (factory, nullptr);
  if (!element) {
    g_set_error (&branch->error, PFX_CLI_ERROR, PFX_EXIT_FAILURE,
        "GStreamer's element %s is missing; on Debian it is in the package %s",
        factory, package_of (factory));
    return nullptr;
  }

  va_list args;
  va_start (args, factory);
  for (const char *name; (name = va_arg (args, const char *));) {
    const char *value = va_arg (args, const char *);
    GParamSpec *pspec =
        g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);

    /* Parsing a string would take quotes and backslashes out of a file name. */
    if (pspec && G_IS_PARAM_SPEC_STRING (pspec))
      g_object_set (element, name, value, nullptr);
    else
      gst_util_set_object_arg (G_OBJECT (element), name, value);
  }
  va_end (args);
  return pfx_branch_take (branch, element);
}

void
pfx_branch_filter (PfxBranch *branch, GstCaps *caps)
{
  GstElement *filter = pfx_branch_add (branch, "capsfilter", nullptr);

  if (filter)
    g_object_set (filter, "caps", caps, nullptr);
  gst_caps_unref (caps);
}

void
pfx_branch_add_effects (PfxBranch *branch, const char *effects)
{
  bool exists = g_file_test (effects, G_FILE_TEST_IS_REGULAR);
  bool is_text = !exists && strpbrk (effects, "=!");

  if (!is_text && pfx_has_extension (effects, "shader"))
    pfx_branch_add (branch, "postfxshader", "location", effects, nullptr);
  else if (exists ||
      (!is_text &&
          (pfx_has_extension (effects, "stack") || strchr (effects, '/'))))
    pfx_branch_add (branch, "postfxstack", "location", effects, nullptr);
  else if (g_regex_match_simple (
               "^(?!postfx)[\\w-]+$", effects, G_REGEX_RAW, 0))
    pfx_branch_add (branch, "postfxstack", "look", effects, nullptr);
  else
    pfx_branch_add (branch, "postfxstack", "effects", effects, nullptr);
}

/* Left in, the tag would have a player turn the picture a second time. */
static GstPadProbeReturn
drop_orientation (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstEvent *event = info->data;
  GstTagList *tags;

  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG) {
    gst_event_parse_tag (event, &tags);
    tags = gst_tag_list_copy (tags);
    gst_tag_list_remove_tag (tags, GST_TAG_IMAGE_ORIENTATION);
    info->data = gst_event_new_tag (tags);
    gst_event_unref (event);
  }
  return GST_PAD_PROBE_OK;
}

void
pfx_branch_make_upright (PfxBranch *branch)
{
  pfx_branch_add (branch, "videoconvert", "n-threads", "0", nullptr);

  GstElement *flip =
      pfx_branch_add (branch, "videoflip", "video-direction", "auto", nullptr);
  if (!flip)
    return;
  /* GStreamer 1.22's copies each frame until a tag changes its direction. */
  gst_base_transform_set_passthrough (GST_BASE_TRANSFORM (flip), true);
  gst_pad_add_probe (branch->end, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      drop_orientation, nullptr, nullptr);
}

void
pfx_branch_join (PfxBranch *branch, GstElement *muxer, const char *name)
{
  if (!branch->error) {
    g_autoptr (GstPad) pad = gst_element_request_pad_simple (muxer, name);

    link_to (branch, muxer, pad);
  }
}

bool
pfx_branch_finish (PfxBranch *branch, GError **error)
{
  if (!branch->error)
    return true;
  g_propagate_error (error, g_steal_pointer (&branch->error));
  return false;
}
