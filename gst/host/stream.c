/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the effect element does with caps, events and each frame. */

#include "host/fusion.h"
#include "host/host.h"
#include "host/messages.h"
#include "host/texture-meta.h"

#include <math.h>
#include <stdatomic.h>

constexpr gint NOT_NEGOTIATED = -1;
constexpr double USUAL_DURATION = 1.0 / 30;

static bool
is_enabled (PfxHost *host, const PfxSnapshot *snapshot)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&host->lock);

  return snapshot->effect && snapshot->common[PFX_ID_ENABLED] != 0 &&
      !host->outer.bypassed;
}

/* Turned off, or with its amount at 0, a tone mapper leaves HDR as it is, and
 * the caps must say so. */
static PfxConversion
find_conversion (PfxHost *host, const PfxSnapshot *snapshot)
{
  const PfxEffect *effect = snapshot->effect;

  if (!effect || !effect->maps_to_sdr)
    return PFX_CONVERSION_NONE;
  for (guint i = 0; i < effect->n_properties; i++)
    if (effect->properties[i].kind == PFX_PROPERTY_FLOAT &&
        g_str_equal (effect->properties[i].name, "amount") &&
        snapshot->values[i].numbers[0] == 0)
      return PFX_CONVERSION_FORMAT;
  return is_enabled (host, snapshot) ? PFX_CONVERSION_TO_SDR
                                     : PFX_CONVERSION_FORMAT;
}

static PfxConversion
find_next_conversion (PfxHost *host)
{
  PfxSnapshot snapshot = {};
  PfxConversion conversion;

  pfx_settings_snapshot (host->settings, &snapshot);
  conversion = find_conversion (host, &snapshot);
  pfx_snapshot_clear (&snapshot);
  return conversion;
}

bool
pfx_element_may_change_caps (GstElement *element)
{
  return find_next_conversion (pfx_host_of (element)) != PFX_CONVERSION_NONE;
}

static PfxConversion
get_conversion (PfxHost *host)
{
  gint negotiated = host->conversion;

  return negotiated == NOT_NEGOTIATED ? find_next_conversion (host)
                                      : (PfxConversion) negotiated;
}

static GstCaps *
transform_caps (GstBaseTransform *element, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  PfxHost *host = pfx_host_of (element);
  PfxConversion conversion = get_conversion (host);
  g_autoptr (GstCaps) supported = nullptr;
  g_autoptr (GstCaps) result = nullptr;

  if (conversion == PFX_CONVERSION_NONE)
    return host->parent_class->transform_caps (
        element, direction, caps, filter);

  supported = gst_pad_get_pad_template_caps (
      direction == GST_PAD_SINK ? element->srcpad : element->sinkpad);
  result =
      pfx_conversion_transform_caps (conversion, direction, caps, supported);
  if (filter)
    return gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST);
  return g_steal_pointer (&result);
}

static GstCaps *
fixate_caps (GstBaseTransform *element, GstPadDirection direction,
    GstCaps *caps, GstCaps *allowed)
{
  PfxHost *host = pfx_host_of (element);
  PfxConversion conversion = get_conversion (host);
  g_autoptr (GstCaps) supported = nullptr;

  if (conversion == PFX_CONVERSION_NONE)
    return host->parent_class->fixate_caps (element, direction, caps, allowed);
  supported = gst_pad_get_pad_template_caps (element->srcpad);
  return pfx_conversion_fixate_caps (conversion, caps, allowed, supported);
}

static void
forget_history (PfxHost *host)
{
  host->stream.rendered_by = 0;
  host->kind->family->forget (host->element);
}

static gboolean
set_caps (GstBaseTransform *element, GstCaps *input, GstCaps *output)
{
  PfxHost *host = pfx_host_of (element);

  forget_history (host);
  return pfx_format_from_caps (&host->stream.input, input) &&
      pfx_format_from_caps (&host->stream.output, output) &&
      (!host->parent_class->set_caps ||
          host->parent_class->set_caps (element, input, output));
}

static gboolean
sink_event (GstBaseTransform *element, GstEvent *event)
{
  PfxHost *host = pfx_host_of (element);

  if (pfx_fusion_is_offer (event)) {
    gst_event_unref (event);
    pfx_fusion_take (element->sinkpad, &host->stream.sender);
    return true;
  }

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      host->conversion = find_next_conversion (host);
      break;
    case GST_EVENT_SEGMENT:
      host->stream.has_new_segment = true;
      break;
    case GST_EVENT_FLUSH_STOP:
      host->frame_is_out = false;
      forget_history (host);
      break;
    default:
      break;
  }
  return host->parent_class->sink_event (element, event);
}

/* A frame with no timestamp has the time of the one before. */
static void
read_time (PfxHost *host, GstBuffer *buffer)
{
  PfxStream *stream = &host->stream;
  const GstSegment *segment = &host->element->segment;
  const GstVideoInfo *info = &stream->input.info;
  double before = stream->time;
  guint64 time = GST_BUFFER_PTS (buffer);
  gint sign = 1;

  if (GST_CLOCK_TIME_IS_VALID (time) && segment->format == GST_FORMAT_TIME)
    sign =
        gst_segment_to_stream_time_full (segment, GST_FORMAT_TIME, time, &time);
  if (GST_CLOCK_TIME_IS_VALID (time))
    stream->time = sign * ((double) time / GST_SECOND);

  if (stream->has_new_segment &&
      fabs (stream->time - before) > 1.5 * stream->duration)
    forget_history (host);
  stream->has_new_segment = false;

  /* The rate comes first, as a seek clips the duration of its first frame. */
  if (info->fps_n > 0)
    stream->duration = (double) info->fps_d / info->fps_n;
  else if (GST_BUFFER_DURATION_IS_VALID (buffer))
    stream->duration = (double) GST_BUFFER_DURATION (buffer) / GST_SECOND;
  else
    stream->duration = USUAL_DURATION;
}

static void
animate (PfxHost *host)
{
  GstObject *element = GST_OBJECT (host->element);
  GstClockTime time = llround (MAX (host->stream.time, 0) * GST_SECOND);
  g_autoptr (GstObject) material = pfx_host_dup_material (host);
  g_autoptr (PfxKeyframes) keyframes = nullptr;

  g_mutex_lock (&host->lock);
  if (host->keyframes)
    keyframes = pfx_keyframes_ref (host->keyframes);
  g_mutex_unlock (&host->lock);

  host->animator = g_thread_self ();
  gst_object_sync_values (element, time);
  if (material)
    gst_object_sync_values (material, time);
  if (keyframes)
    pfx_keyframes_apply (keyframes, element, material, time);
  host->animator = nullptr;
}

static bool
can_fall_back (PfxHost *host)
{
  const PfxStream *stream = &host->stream;

  return stream->in_use == stream->latest && stream->proven->version != 0 &&
      stream->proven->version != stream->latest->version &&
      (gint) find_conversion (host, stream->proven) == host->conversion;
}

static GstFlowReturn
submit_input_buffer (
    GstBaseTransform *element, gboolean is_discont, GstBuffer *buffer)
{
  PfxHost *host = pfx_host_of (element);
  PfxStream *stream = &host->stream;
  gint conversion;

  host->frame_is_out = true;
  read_time (host, buffer);
  animate (host);
  pfx_settings_snapshot (host->settings, stream->latest);
  stream->in_use = stream->latest;
  if (stream->latest->version == stream->failed_version && can_fall_back (host))
    stream->in_use = stream->proven;

  /* The base class negotiates again before it accepts this very frame. */
  conversion = find_conversion (host, stream->in_use);
  if (atomic_exchange (&host->conversion, conversion) != conversion) {
    gst_base_transform_reconfigure_sink (element);
    gst_base_transform_reconfigure_src (element);
  }
  return host->parent_class->submit_input_buffer (element, is_discont, buffer);
}

static const PfxValue *
add_stream_textures (PfxStream *stream, GstBuffer *buffer)
{
  const PfxEffect *effect = stream->in_use->effect;

  g_array_set_size (stream->values, 0);
  g_array_append_vals (
      stream->values, stream->in_use->values, effect->n_properties);
  for (guint i = 0; i < effect->n_properties; i++) {
    PfxImage *texture = effect->properties[i].kind == PFX_PROPERTY_TEXTURE
        ? pfx_buffer_get_texture (buffer, effect->properties[i].name)
        : nullptr;

    if (texture)
      g_array_index (stream->values, PfxValue, i).texture = texture;
  }
  return (const PfxValue *) stream->values->data;
}

/* History stays with the renderer that made it. If another has had the layer
 * since, or none has, it is out of date, and the layer starts afresh. */
static guint64
find_identity (PfxStream *stream, const PfxHost *renderer)
{
  static _Atomic guint64 last_identity;

  if (stream->rendered_by != renderer->serial) {
    stream->rendered_by = renderer->serial;
    stream->identity = atomic_fetch_add (&last_identity, 1) + 1;
  }
  return stream->identity;
}

static bool
has_layer (PfxHost *host)
{
  return host->conversion != PFX_CONVERSION_FORMAT &&
      is_enabled (host, host->stream.in_use);
}

/* The smallest limit that anyone has set. */
static guint
limit_threads (guint limit, guint other)
{
  return limit == 0 || other == 0 ? limit + other : MIN (limit, other);
}

static void
prepend_layer (PfxHost *renderer, PfxHost *host, GstBuffer *buffer, PfxJob *job)
{
  const PfxSnapshot *snapshot = host->stream.in_use;
  PfxLayer layer = {
    .effect = snapshot->effect,
    .values = add_stream_textures (&host->stream, buffer),
    .pass = (gint) snapshot->common[PFX_ID_PASS],
    .seed = (guint) snapshot->common[PFX_ID_SEED],
    .time = host->stream.time,
    .identity = find_identity (&host->stream, renderer),
  };

  g_array_prepend_val (renderer->stream.layers, layer);
  g_ptr_array_insert (renderer->stream.fused, 0, host);

  job->n_threads = limit_threads (
      job->n_threads, (guint) snapshot->common[PFX_ID_N_THREADS]);
  g_mutex_lock (&host->lock);
  job->n_threads = limit_threads (job->n_threads, host->outer.n_threads);
  g_mutex_unlock (&host->lock);
}

/* The senders are all waiting further up this thread's stack. */
static PfxJob
gather_job (PfxHost *renderer, GstBuffer *buffer)
{
  PfxStream *stream = &renderer->stream;
  PfxJob job = { .input = &stream->input, .output = &stream->output };

  g_array_set_size (stream->layers, 0);
  g_ptr_array_set_size (stream->fused, 0);
  for (PfxHost *host = renderer; host; host = host->stream.sender) {
    job.input = &host->stream.input;
    if (has_layer (host))
      prepend_layer (renderer, host, buffer, &job);
    else
      host->stream.rendered_by = 0;
  }

  job.scene = (PfxScene){
    .input = job.input->layout,
    .output = job.output->layout,
    .pixel_aspect = job.input->pixel_aspect,
    .interlaced = pfx_format_is_interlaced (job.input, buffer),
    .peak_nits = job.input->peak_nits,
    .duration = stream->duration,
    .layers = (const PfxLayer *) stream->layers->data,
    .n_layers = stream->layers->len,
  };
  return job;
}

static bool
check_passes (const PfxScene *scene, guint *culprit, GError **error)
{
  for (guint i = 0; i < scene->n_layers; i++) {
    const PfxLayer *layer = &scene->layers[i];

    if (layer->pass >= (gint) layer->effect->n_passes) {
      *culprit = i;
      g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
          "%s: there is no pass %d; the last is %u", layer->effect->path,
          layer->pass, layer->effect->n_passes - 1);
      return false;
    }
  }
  return true;
}

/* Some faults show only with the values, such as a loop past its limit. They
 * too leave the old look, if there is one. */
static bool
fall_back (PfxHost *host, const GError *error)
{
  PfxStream *stream = &host->stream;

  if (!can_fall_back (host)) {
    pfx_post_error (GST_ELEMENT (host->element), error);
    return false;
  }
  /* An animated value fails anew on each frame, and one warning is enough. */
  if (stream->failed_version < stream->proven->version)
    pfx_post_refusal (GST_ELEMENT (host->element), error);
  stream->failed_version = stream->latest->version;
  stream->in_use = stream->proven;
  return true;
}

static void
keep_as_proven (PfxStream *stream)
{
  PfxSnapshot *spare = stream->proven;

  if (stream->in_use == stream->latest &&
      stream->latest->version != spare->version) {
    stream->proven = stream->latest;
    stream->latest = spare;
  }
}

static GstFlowReturn
render (PfxHost *renderer, GstBuffer **buffer)
{
  const GPtrArray *fused = renderer->stream.fused;
  GstFlowReturn flow = GST_FLOW_OK;

  for (;;) {
    PfxJob job = gather_job (renderer, *buffer);
    g_autoptr (GError) error = nullptr;
    guint culprit = G_MAXUINT;

    if ((job.scene.n_layers > 0 ||
            !pfx_layout_equal (&job.scene.input, &job.scene.output)) &&
        check_passes (&job.scene, &culprit, &error))
      flow = renderer->kind->family->render (
          renderer->element, &job, buffer, &culprit, &error);
    if (!error)
      break;
    if (!fall_back (
            culprit < fused->len ? fused->pdata[culprit] : renderer, error))
      return GST_FLOW_ERROR;
    flow = GST_FLOW_OK;
  }

  for (PfxHost *host = renderer; host; host = host->stream.sender)
    keep_as_proven (&host->stream);
  return flow;
}

static GstFlowReturn
generate_output (GstBaseTransform *element, GstBuffer **output)
{
  PfxHost *host = pfx_host_of (element);
  GstBuffer *buffer = g_steal_pointer (&element->queued_buf);
  GstFlowReturn flow;

  if (!buffer)
    return GST_FLOW_OK;

  /* The base class keeps this only for frames that it pushes. */
  if (GST_BUFFER_PTS_IS_VALID (buffer))
    element->segment.position = GST_BUFFER_PTS (buffer);
  if (pfx_fusion_offer (
          element->srcpad, host->kind->family, host, buffer, &flow))
    return flow;

  flow = render (host, &buffer);
  if (flow == GST_FLOW_OK)
    *output = buffer;
  else
    gst_buffer_unref (buffer);
  return flow;
}

void
pfx_stream_class_init (GstBaseTransformClass *klass)
{
  klass->transform_caps = transform_caps;
  klass->fixate_caps = fixate_caps;
  klass->set_caps = set_caps;
  klass->sink_event = sink_event;
  klass->submit_input_buffer = submit_input_buffer;
  klass->generate_output = generate_output;
}

void
pfx_stream_init (PfxHost *host)
{
  PfxStream *stream = &host->stream;

  stream->latest = &stream->snapshots[0];
  stream->proven = &stream->snapshots[1];
  stream->values = g_array_new (false, false, sizeof (PfxValue));
  stream->layers = g_array_new (false, false, sizeof (PfxLayer));
  stream->fused = g_ptr_array_new ();
  host->conversion = NOT_NEGOTIATED;
  gst_base_transform_set_passthrough (host->element, false);
  pfx_fusion_open (host->element->sinkpad, host->kind->family);
}

void
pfx_stream_stop (PfxHost *host)
{
  PfxStream *stream = &host->stream;

  pfx_snapshot_clear (stream->latest);
  pfx_snapshot_clear (stream->proven);
  stream->failed_version = 0;
  stream->rendered_by = 0;
  stream->time = 0;
  host->conversion = NOT_NEGOTIATED;
  host->frame_is_out = false;
}

void
pfx_stream_clear (PfxHost *host)
{
  pfx_stream_stop (host);
  g_array_unref (host->stream.values);
  g_array_unref (host->stream.layers);
  g_ptr_array_unref (host->stream.fused);
}
