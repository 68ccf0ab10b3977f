/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/input.h"

#include "assets/file.h"
#include "cli/colour-tags.h"
#include "cli/picture.h"

#include <gst/pbutils/pbutils.h>

/* A decoder moves the timestamp of a frame that straddles the start of a seek.
 * Seeking this much wider keeps every frame of the range as it is. */
constexpr GstClockTimeDiff MARGIN = GST_SECOND;

typedef struct {
  GstPad *pad;
  gulong probe;
} Block;

typedef struct {
  PfxRange range;
  bool is_inside;
} Trim;

bool
pfx_caps_are (const GstCaps *caps, const char *prefix)
{
  return caps && gst_caps_get_size (caps) > 0 &&
      g_str_has_prefix (
          gst_structure_get_name (gst_caps_get_structure (caps, 0)), prefix);
}

GstClockTime
pfx_stream_time (GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment;
  GstClockTime time;

  if (!event || !GST_BUFFER_PTS_IS_VALID (buffer))
    return GST_CLOCK_TIME_NONE;
  gst_event_parse_segment (event, &segment);
  return gst_segment_to_stream_time_full (
             segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer), &time) > 0
      ? time
      : 0;
}

bool
pfx_stream_was_decoded (GstPad *pad)
{
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (pad));
  g_autoptr (GstElement) maker = gst_pad_get_parent_element (target);

  return gst_element_factory_list_is_type (
      gst_element_get_factory (maker), GST_ELEMENT_FACTORY_TYPE_DECODER);
}

static bool
on_autoplug_continue (
    GstElement *decoder, GstPad *pad, GstCaps *caps, PfxInput *input)
{
  guint major, minor, micro, nano;

  /* The older GIF demuxer takes the file's end for an empty read, and tries
   * again for ever. */
  gst_version (&major, &minor, &micro, &nano);
  if (pfx_caps_are (caps, "image/gif") && 100 * minor + micro < 2412) {
    GST_ELEMENT_ERROR (decoder, STREAM, NOT_IMPLEMENTED,
        ("reading a GIF as a video needs GStreamer 1.24.12"), (nullptr));
    return false;
  }
  return !input->keeps_coded (caps, input->keeps_coded_data);
}

static void
on_unknown_type (
    GstElement *decoder, GstPad *pad, GstCaps *caps, PfxInput *input)
{
  g_autofree char *codec = gst_pb_utils_get_codec_description (caps);
  const char *name =
      codec ? codec : gst_structure_get_name (gst_caps_get_structure (caps, 0));

  if (pfx_caps_are (caps, "audio/") || pfx_caps_are (caps, "video/"))
    GST_ELEMENT_ERROR (decoder, CORE, MISSING_PLUGIN,
        ("no decoder for %s is installed; on Debian most are in the package "
         "gstreamer1.0-libav",
            name),
        (nullptr));
  else
    pfx_warn ("leaving out a stream of %s, which GStreamer cannot read", name);
}

static void
on_element_added (GstBin *decoder, GstElement *element, gpointer data)
{
  if (GST_IS_VIDEO_DECODER (element))
    pfx_colour_tags_doubt_range (GST_VIDEO_DECODER_SINK_PAD (element));
}

static GstPadProbeReturn
hold (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  return GST_PAD_PROBE_OK;
}

static void
on_pad_added (GstElement *decoder, GstPad *pad, PfxInput *input)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  if (input->is_open) {
    GST_ELEMENT_ERROR (decoder, STREAM, NOT_IMPLEMENTED,
        ("the file's set of streams changes partway"), (nullptr));
    return;
  }

  Block block = { gst_object_ref (pad),
    gst_pad_add_probe (
        pad, GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, hold, nullptr, nullptr) };
  g_array_append_val (input->blocks, block);
  if (!input->video && pfx_caps_are (caps, "video/x-raw") &&
      gst_video_info_from_caps (&input->info, caps)) {
    input->video = pad;
    pfx_colour_tags_complete (pad);
    input->has_alpha = GST_VIDEO_INFO_HAS_ALPHA (&input->info);
  } else {
    g_ptr_array_add (input->others, pad);
  }
}

static void
on_no_more_pads (GstElement *decoder, PfxInput *input)
{
  input->is_open = true;
  pfx_pipeline_wake (input->pipeline);
}

static bool
seek (PfxInput *input, GError **error)
{
  PfxRange range = input->range;
  bool has_end = GST_CLOCK_TIME_IS_VALID (range.end);

  if (range.start == 0 && !has_end)
    return true;
  if (range.start >= input->duration)
    return pfx_fail (error, "it ends at %.3f s, before the start time",
        (double) input->duration / GST_SECOND);

  input->origin = range.start - MIN (range.start, MARGIN);
  return gst_pad_send_event (input->video,
             gst_event_new_seek (1, GST_FORMAT_TIME,
                 GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE,
                 GST_SEEK_TYPE_SET, (gint64) input->origin,
                 has_end ? GST_SEEK_TYPE_SET : GST_SEEK_TYPE_NONE,
                 has_end ? (gint64) (range.end + MARGIN) : -1)) ||
      pfx_fail (error,
          "it cannot be sought in, so a time range cannot be cut from it");
}

/* decodebin sorts by kind; the streams' ids are in the file's order. */
static gint
compare_streams (gconstpointer a, gconstpointer b)
{
  g_autofree char *first = gst_pad_get_stream_id (*(GstPad *const *) a);
  g_autofree char *second = gst_pad_get_stream_id (*(GstPad *const *) b);

  return g_strcmp0 (first, second);
}

static bool
open_video (PfxInput *input, const char *path, GError **error)
{
  PfxBranch branch = { .pipeline = input->pipeline };
  gint64 duration;

  gst_pb_utils_init ();
  pfx_branch_add (&branch, "filesrc", "location", path, nullptr);
  /* Software decoders give plain memory, and the same pixels on any machine. */
  GstElement *decoder = pfx_branch_add (
      &branch, "decodebin", "force-sw-decoders", "true", nullptr);
  if (!pfx_branch_finish (&branch, error))
    return false;

  g_object_connect (decoder, "signal::autoplug-continue", on_autoplug_continue,
      input, "signal::element-added", on_element_added, nullptr,
      "signal::unknown-type", on_unknown_type, input, "signal::pad-added",
      on_pad_added, input, "signal::no-more-pads", on_no_more_pads, input,
      nullptr);
  if (!pfx_pipeline_set_state (input->pipeline, GST_STATE_PAUSED, error) ||
      !pfx_pipeline_wait (
          input->pipeline, GST_MESSAGE_APPLICATION, nullptr, nullptr, error))
    return false;
  gst_element_get_state (
      input->pipeline, nullptr, nullptr, GST_CLOCK_TIME_NONE);

  if (!input->video)
    return pfx_fail (error, "it has no video");
  g_ptr_array_sort (input->others, compare_streams);
  if (gst_pad_query_duration (input->video, GST_FORMAT_TIME, &duration) &&
      duration > 0)
    input->duration = duration;
  return seek (input, error);
}

bool
pfx_input_open (PfxInput *input, const char *path, GError **error)
{
  g_autoptr (FILE) file = pfx_file_open (path, error);

  input->duration = GST_CLOCK_TIME_NONE;
  input->others = g_ptr_array_new ();
  input->blocks = g_array_new (false, false, sizeof (Block));
  if (!file)
    return false;

  if (input->is_picture) {
    PfxBranch branch = { .pipeline = input->pipeline };

    pfx_branch_add_picture (&branch, path, input->range.start, input->range.end,
        &input->info, &input->has_alpha);
    input->video = branch.end;
    return pfx_branch_finish (&branch, error);
  }
  if (open_video (input, path, error))
    return true;
  pfx_file_blame (path, error);
  return false;
}

/* A buffer without a timestamp goes with the one before it. */
static GstPadProbeReturn
on_trimmed_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Trim *trim = data;
  GstClockTime time = pfx_stream_time (pad, info->data);

  if (GST_CLOCK_TIME_IS_VALID (time))
    trim->is_inside = time >= trim->range.start && time < trim->range.end;
  return trim->is_inside ||
          GST_BUFFER_FLAG_IS_SET (info->data, GST_BUFFER_FLAG_HEADER)
      ? GST_PAD_PROBE_OK
      : GST_PAD_PROBE_DROP;
}

void
pfx_input_trim (const PfxInput *input, GstPad *pad)
{
  Trim trim = { input->range, input->range.start == 0 };

  gst_pad_set_offset (pad, GST_CLOCK_DIFF (input->range.start, input->origin));
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, on_trimmed_buffer,
      g_memdup2 (&trim, sizeof trim), g_free);
}

bool
pfx_input_start (PfxInput *input, GError **error)
{
  for (guint i = 0; i < input->others->len; i++) {
    PfxBranch branch = { .pipeline = input->pipeline,
      .end = input->others->pdata[i] };

    if (!gst_pad_is_linked (branch.end))
      pfx_branch_add (&branch, "fakesink", "async", "false", nullptr);
    if (!pfx_branch_finish (&branch, error))
      return false;
  }
  if (!pfx_pipeline_set_state (input->pipeline, GST_STATE_PAUSED, error) ||
      !pfx_pipeline_set_state (input->pipeline, GST_STATE_PLAYING, error))
    return false;

  for (guint i = 0; i < input->blocks->len; i++) {
    const Block *block = &g_array_index (input->blocks, Block, i);

    gst_pad_remove_probe (block->pad, block->probe);
  }
  return true;
}

void
pfx_input_clear (PfxInput *input)
{
  if (!input->blocks)
    return;
  gst_element_set_state (input->pipeline, GST_STATE_NULL);
  for (guint i = 0; i < input->blocks->len; i++)
    gst_object_unref (g_array_index (input->blocks, Block, i).pad);
  g_clear_pointer (&input->blocks, g_array_unref);
  g_clear_pointer (&input->others, g_ptr_array_unref);
}
