/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfx apply: a file through the effects, into another. */

#include "assets/file.h"
#include "cli/encode.h"
#include "cli/output.h"
#include "cli/picture.h"
#include "cli/progress.h"
#include "cli/subtitles.h"
#include "host/formats.h"

constexpr gint DEFAULT_QUALITY = 90;
constexpr GstClockTimeDiff PICTURE_CLIP_LENGTH = 5 * GST_SECOND;

/* For formats without alpha, which would else show the colours hidden by it. */
#define OVER_WHITE "c = float4 (lerp (1, c.rgb, c.a), 1)"
#define OVER_BLACK "c = float4 (c.rgb * c.a, 1)"

typedef struct {
  const char *in, *effects;
  const char *draft;
  PfxRange range;
  PfxEncoding encoding;
  gboolean video_only;
  const PfxContainer *container; /* or else */
  const char *picture_type;
} Job;

typedef struct {
  PfxPipeline *pipeline;
  GstSample *sample;
} Shot;

static bool
is_subtitle (const GstCaps *caps)
{
  return pfx_caps_are (caps, "text/") || pfx_caps_are (caps, "subpicture/") ||
      pfx_caps_are (caps, "application/x-ass") ||
      pfx_caps_are (caps, "application/x-ssa");
}

/* Sound is parsed first: only then do its caps tell if the container takes it.
 */
static bool
keeps_coded (const GstCaps *caps, gconstpointer container)
{
  if (!pfx_caps_are (caps, "audio/"))
    return is_subtitle (caps);
  if (!container)
    return true;

  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  g_autoptr (GstElementFactory) parser = pfx_find_parser (caps);
  gboolean is_parsed = false;
  gst_structure_get_boolean (structure, "parsed", &is_parsed);
  gst_structure_get_boolean (structure, "framed", &is_parsed);
  return (is_parsed || !parser) && pfx_container_accepts (container, caps);
}

static void
add_filtering (PfxBranch *branch, const Job *job, const PfxInput *input)
{
  pfx_branch_add (
      branch, "queue", "max-size-buffers", "4", "max-size-bytes", "0", nullptr);
  pfx_input_trim (input, input->video);
  /* A picture is upright already, and videoflip has no 16-bit RGB. */
  if (!input->is_picture)
    pfx_branch_make_upright (branch);
  pfx_branch_add_effects (branch, job->effects);
}

/* The queue holds all that comes while the video encoder looks ahead. */
static void
join_muxer (PfxBranch *branch, GstElement *muxer, const char *pad)
{
  pfx_branch_add (branch, "queue", "max-size-buffers", "0", "max-size-bytes",
      "0", "max-size-time", "0", nullptr);
  pfx_branch_join (branch, muxer, pad);
}

static bool
carry_over (const Job *job, const PfxInput *input, GstPad *pad,
    GstElement *muxer, GError **error)
{
  const PfxContainer *container = job->container;
  PfxBranch branch = { .pipeline = input->pipeline, .end = pad };
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  bool is_audio = pfx_caps_are (caps, "audio/");

  if (pfx_caps_are (caps, "text/x-raw") && container->subtitle_pad)
    pfx_subtitles_make_plain (&branch, &caps);

  bool can_copy = caps && !pfx_stream_was_decoded (pad) &&
      pfx_container_accepts (container, caps);

  if (!is_audio &&
      !(can_copy && is_subtitle (caps) && container->subtitle_pad)) {
    pfx_warn ("leaving out %s",
        is_subtitle (caps)                  ? "subtitles, which only .mkv keeps"
            : pfx_caps_are (caps, "video/") ? "a further video stream"
                                            : "a stream of data");
    return true;
  }

  g_autoptr (GstElementFactory) parser =
      can_copy && is_audio ? pfx_find_parser (caps) : nullptr;
  if (parser)
    pfx_branch_add (&branch, GST_OBJECT_NAME (parser), nullptr);
  pfx_input_trim (input, branch.end);
  if (!can_copy)
    pfx_branch_encode_audio (&branch, container, caps);
  join_muxer (&branch, muxer,
      is_audio ? container->audio_pad : container->subtitle_pad);
  return pfx_branch_finish (&branch, error);
}

static bool
write_video (const Job *job, PfxInput *input, GError **error)
{
  PfxBranch file = { .pipeline = input->pipeline };
  GstElement *muxer = pfx_branch_add (&file, job->container->muxer, nullptr);
  pfx_branch_add (
      &file, "filesink", "location", job->draft, "async", "false", nullptr);
  if (!pfx_branch_finish (&file, error))
    return false;

  PfxBranch video = { .pipeline = input->pipeline, .end = input->video };
  add_filtering (&video, job, input);
  if (input->has_alpha)
    pfx_branch_add (&video, "postfxshader", "code", OVER_BLACK, nullptr);
  pfx_branch_encode_video (
      &video, job->container, &job->encoding, &input->info);
  GstPad *encoded = video.end;
  join_muxer (&video, muxer, job->container->video_pad);
  if (!pfx_branch_finish (&video, error))
    return false;
  for (guint i = 0; i < input->others->len && !job->video_only; i++) {
    if (!carry_over (job, input, input->others->pdata[i], muxer, error))
      return false;
  }

  PfxProgress progress = {};
  pfx_progress_watch (&progress, input, encoded);
  bool ended = pfx_input_start (input, error) &&
      pfx_pipeline_wait (input->pipeline, GST_MESSAGE_EOS, pfx_progress_draw,
          &progress, error);
  gst_element_set_state (input->pipeline, GST_STATE_NULL);
  pfx_progress_erase (&progress);
  return ended &&
      (progress.n_frames > 0 ||
          pfx_fail (error, "%s has no frame in this range", job->in));
}

static GstPadProbeReturn
take_first_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Shot *shot = data;

  if (GST_IS_BUFFER (info->data)) {
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

    shot->sample = gst_sample_new (info->data, caps, nullptr, nullptr);
  } else if (GST_EVENT_TYPE (info->data) != GST_EVENT_EOS) {
    return GST_PAD_PROBE_OK;
  }
  pfx_pipeline_wake (shot->pipeline);
  return GST_PAD_PROBE_REMOVE;
}

static bool
write_picture (const Job *job, PfxInput *input, GError **error)
{
  PfxBranch branch = { .pipeline = input->pipeline, .end = input->video };
  bool has_alpha =
      input->has_alpha && pfx_picture_type_has_alpha (job->picture_type);
  Shot shot = { input->pipeline, nullptr };
  bool is_deep = g_str_equal (job->picture_type, "png") &&
      pfx_encoding_is_deep (&job->encoding, &input->info);

  add_filtering (&branch, job, input);
  if (input->has_alpha && !has_alpha)
    pfx_branch_add (&branch, "postfxshader", "code", OVER_WHITE, nullptr);
  /* A picture file has no tag for HDR. */
  if (pfx_transfer_from_video (input->info.colorimetry.transfer) !=
      PFX_TRANSFER_SDR)
    pfx_branch_add (&branch, "postfxtonemap", nullptr);
  /* videoconvert's 8-bit matrix is up to three codes too dark. */
  if (!input->is_picture) {
    pfx_branch_add (&branch, "videoconvert", nullptr);
    pfx_branch_filter (
        &branch, gst_caps_from_string ("video/x-raw, format=RGBA64_LE"));
  }
  pfx_branch_add (&branch, "videoconvertscale", "method", "lanczos", "dither",
      "none", "n-threads", "0", nullptr);
  pfx_branch_filter (&branch,
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING,
          is_deep         ? "RGBA64_LE"
              : has_alpha ? "RGBA"
                          : "RGB",
          "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, nullptr));
  if (!branch.error)
    gst_pad_add_probe (branch.end,
        GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
        take_first_frame, &shot, nullptr);
  pfx_branch_add (&branch, "fakesink", "async", "false", nullptr);
  bool ended = pfx_branch_finish (&branch, error) &&
      pfx_input_start (input, error) &&
      pfx_pipeline_wait (
          input->pipeline, GST_MESSAGE_APPLICATION, nullptr, nullptr, error);
  gst_element_set_state (input->pipeline, GST_STATE_NULL);

  g_autoptr (GstSample) sample = shot.sample;
  if (!ended)
    return false;

  PfxPictureOptions options = { job->picture_type, job->encoding.quality,
    has_alpha, input->is_picture ? job->in : nullptr };
  return sample ? pfx_picture_save (sample, job->draft, &options, error)
                : pfx_fail (error, "%s has no frame in this range", job->in);
}

static bool
run (const Job *job, GError **error)
{
  g_autoptr (PfxPipeline) pipeline = pfx_pipeline_new ();
  g_auto (PfxInput) input = { .pipeline = pipeline,
    .range = job->range,
    .keeps_coded = keeps_coded,
    .keeps_coded_data = job->video_only ? nullptr : job->container };

  input.is_picture = pfx_is_picture (job->in, !job->container);
  if (input.is_picture &&
      !(job->container && GST_CLOCK_TIME_IS_VALID (job->range.end)))
    input.range.end =
        input.range.start + (job->container ? PICTURE_CLIP_LENGTH : 1);
  if (!pfx_input_open (&input, job->in, error))
    return false;
  return (job->container ? write_video : write_picture) (job, &input, error);
}

static bool
check_options (const Job *job, GError **error)
{
  gint depth = job->encoding.depth;

  if (job->encoding.quality < 0 || job->encoding.quality > PFX_LOSSLESS)
    return pfx_misuse (error, "--quality must be from 0 to %d", PFX_LOSSLESS);
  if (depth != 0 && depth != 8 && depth != (job->container ? 10 : 16))
    return pfx_misuse (
        error, "--depth must be 8 or 10 for a video, and 8 or 16 for a PNG");
  return job->range.start < job->range.end ||
      pfx_misuse (error, "--end must come after --start");
}

bool
pfx_apply (GOptionContext *context, char **argv, GError **error)
{
  Job job = { .range.end = GST_CLOCK_TIME_NONE,
    .encoding.quality = DEFAULT_QUALITY };
  g_auto (PfxOutput) output = {};
  g_autofree char *codec = nullptr;
  g_autofree char *start = nullptr;
  g_autofree char *end = nullptr;
  const GOptionEntry entries[] = {
    { "force", 'f', 0, G_OPTION_ARG_NONE, &output.overwrites, "Overwrite OUT",
        nullptr },
    { "quality", 'q', 0, G_OPTION_ARG_INT, &job.encoding.quality,
        "From 0 to 100, at which video is lossless (90)", "N" },
    { "codec", 0, 0, G_OPTION_ARG_STRING, &codec,
        "h264, h265 or vp9 (by container and depth)", "NAME" },
    { "depth", 0, 0, G_OPTION_ARG_INT, &job.encoding.depth,
        "8 or 10 bits; 8 or 16 for a PNG (as IN)", "BITS" },
    { "start", 0, 0, G_OPTION_ARG_STRING, &start,
        "Leave out the frames before this time", "TIME" },
    { "end", 0, 0, G_OPTION_ARG_STRING, &end,
        "Leave out the frames from this time on", "TIME" },
    { "video-only", 0, 0, G_OPTION_ARG_NONE, &job.video_only,
        "Leave out sound and subtitles", nullptr },
    {},
  };
  g_auto (GStrv) arguments =
      pfx_parse_options (context, entries, argv, 3, 3, error);
  if (!arguments)
    return false;

  g_autofree char *picture_type = pfx_picture_type_for (arguments[1]);
  job.in = arguments[0];
  output.path = arguments[1];
  job.effects = arguments[2];
  job.encoding.codec = codec;
  job.picture_type = picture_type;
  job.container =
      picture_type ? nullptr : pfx_container_for (output.path, error);
  if (!(picture_type || job.container) ||
      !pfx_parse_time (start, &job.range.start, error) ||
      !pfx_parse_time (end, &job.range.end, error) ||
      !check_options (&job, error) || !pfx_output_begin (&output, error))
    return false;

  job.draft = output.draft;
  g_autoptr (GError) fault = nullptr;
  if (run (&job, &fault))
    return pfx_output_commit (&output, error);
  if (fault->domain == GST_RESOURCE_ERROR &&
      (fault->code == GST_RESOURCE_ERROR_WRITE ||
          fault->code == GST_RESOURCE_ERROR_NO_SPACE_LEFT))
    pfx_file_blame (output.path, &fault);
  g_propagate_error (error, g_steal_pointer (&fault));
  return false;
}
