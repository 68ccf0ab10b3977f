/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/texture.h"

#include "elements/pool.h"
#include "host/formats.h"
#include "host/properties.h"
#include "host/texture-meta.h"

#define DEFAULT_SLOT "blend-texture"
/* Containers round timestamps, some to the millisecond. */
constexpr GstClockTimeDiff TIME_TOLERANCE = GST_MSECOND;

enum {
  PROP_SLOT = 1,
  PROP_ENABLED,
  PROP_N_THREADS
};

struct _GstPostfxTexture {
  GstAggregator parent;

  GstAggregatorPad *main_pad, *texture_pad;
  GstPadChainFunction chain; /* the aggregator's */
  _Atomic bool both_are_seeking;

  /* Guarded by the object lock. */
  char *slot;
  bool enabled;
  guint n_threads; /* a limit, which pairing on one thread always keeps */

  /* The source pad's thread has these. */
  PfxFormat format;
  GstCaps *caps;
  GstBufferPool *copies;
  PfxImage *held;
  bool holds_head; /* `held` is the first buffer in the queue */
  _Atomic bool was_flushed;
};

G_DEFINE_TYPE (GstPostfxTexture, gst_postfx_texture, GST_TYPE_AGGREGATOR)
#define parent_class GST_AGGREGATOR_CLASS (gst_postfx_texture_parent_class)

static void
release_frame (gpointer data)
{
  GstVideoFrame *frame = data;
  GstBuffer *buffer = frame->buffer; /* unmapping may forget it */

  gst_video_frame_unmap (frame);
  gst_buffer_unref (buffer);
  g_free (frame);
}

static bool
is_from_bounded_pool (GstBuffer *buffer)
{
  GstStructure *config =
      buffer->pool ? gst_buffer_pool_get_config (buffer->pool) : nullptr;
  guint max_buffers = 0;

  if (config) {
    gst_buffer_pool_config_get_params (
        config, nullptr, nullptr, nullptr, &max_buffers);
    gst_structure_free (config);
  }
  return max_buffers > 0;
}

static GstBuffer *
copy_frame (GstPostfxTexture *self, GstBuffer *buffer)
{
  const GstVideoInfo *info = &self->format.info;
  g_autoptr (GstBuffer) copy = nullptr;
  GstVideoFrame from, to;
  bool copied = false;

  if (!self->copies)
    self->copies = pfx_pool_new (self->caps, info);
  if (!self->copies ||
      gst_buffer_pool_acquire_buffer (self->copies, &copy, nullptr) !=
          GST_FLOW_OK ||
      !gst_video_frame_map (&from, info, buffer, GST_MAP_READ))
    return nullptr;
  if (gst_video_frame_map (&to, info, copy, GST_MAP_WRITE)) {
    copied = gst_video_frame_copy (&to, &from);
    gst_video_frame_unmap (&to);
  }
  gst_video_frame_unmap (&from);
  return copied ? g_steal_pointer (&copy) : nullptr;
}

/* A texture lives as long as the main frames that carry it, and an encoder
 * keeps dozens. That would starve a camera, so its frames are copied. */
static bool
hold (GstPostfxTexture *self, GstBuffer *buffer)
{
  g_autoptr (GstBuffer) kept = nullptr;
  g_autofree GstVideoFrame *frame = g_new (GstVideoFrame, 1);
  PfxImage mapped = {};

  if (self->caps)
    kept = is_from_bounded_pool (buffer) ? copy_frame (self, buffer)
                                         : gst_buffer_ref (buffer);
  if (!kept ||
      !pfx_format_map (&self->format, kept, GST_MAP_READ, frame, &mapped))
    return false;

  gst_buffer_ref (kept);
  g_clear_pointer (&self->held, pfx_image_unref);
  self->held =
      pfx_image_wrap (&mapped.layout, g_steal_pointer (&frame), release_frame);
  memcpy (self->held->data, mapped.data, sizeof mapped.data);
  memcpy (self->held->stride, mapped.stride, sizeof mapped.stride);
  self->held->is_video = true;
  return true;
}

static bool
is_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      gst_buffer_get_size (buffer) == 0;
}

/* GST_CLOCK_STIME_NONE, the least of all times, if it is not known. */
static GstClockTimeDiff
to_running_time (GstAggregatorPad *pad, GstClockTime time)
{
  guint64 size = 0;
  gint sign = 0;

  GST_OBJECT_LOCK (pad);
  if (GST_CLOCK_TIME_IS_VALID (time) && pad->segment.format == GST_FORMAT_TIME)
    sign = gst_segment_to_running_time_full (
        &pad->segment, GST_FORMAT_TIME, time, &size);
  GST_OBJECT_UNLOCK (pad);
  return sign ? sign * (GstClockTimeDiff) size : GST_CLOCK_STIME_NONE;
}

typedef struct {
  GstClockTimeDiff start, end;
} Span;

static Span
find_span (GstAggregatorPad *pad, GstBuffer *buffer)
{
  GstClockTime pts = GST_BUFFER_PTS (buffer);
  GstClockTimeDiff one = to_running_time (pad, pts), other = one;

  if (GST_CLOCK_TIME_IS_VALID (pts) && GST_BUFFER_DURATION_IS_VALID (buffer))
    other = to_running_time (pad, pts + GST_BUFFER_DURATION (buffer));
  /* In reverse, the end comes first. */
  return (Span){ MIN (one, other), MAX (one, other) };
}

/* Brings `held` up to the start of `frame`. The texture that covers that time
 * stays in the queue, so that the aggregator does not wait for the one after
 * it. */
static GstFlowReturn
advance_texture (GstPostfxTexture *self, Span frame, bool timeout)
{
  bool is_timed = GST_CLOCK_STIME_IS_VALID (frame.start);
  GstClockTimeDiff now = frame.start + TIME_TOLERANCE;

  for (;;) {
    g_autoptr (GstBuffer) buffer =
        gst_aggregator_pad_peek_buffer (self->texture_pad);
    Span span;

    if (!buffer)
      return timeout || gst_aggregator_pad_is_eos (self->texture_pad)
          ? GST_FLOW_OK
          : GST_AGGREGATOR_FLOW_NEED_DATA;

    /* After a seek, the old frame stands in only if no other comes. */
    if (self->was_flushed) {
      self->was_flushed = self->holds_head = false;
      g_clear_pointer (&self->held, pfx_image_unref);
    }
    span = find_span (self->texture_pad, buffer);
    /* After a seek, the two streams' first frames seldom start together. */
    if (is_timed && span.start > now && (self->held || span.start >= frame.end))
      return GST_FLOW_OK;
    if (!self->holds_head && !is_gap (buffer) && !hold (self, buffer)) {
      GST_ELEMENT_ERROR (self, STREAM, FORMAT,
          ("Cannot map a frame of the texture stream."), (nullptr));
      return GST_FLOW_ERROR;
    }
    self->holds_head = is_timed && span.end > now;
    if (self->holds_head)
      return GST_FLOW_OK;
    gst_aggregator_pad_drop_buffer (self->texture_pad);
    /* Without timestamps, frames pair off one to one. */
    if (!is_timed || !GST_CLOCK_STIME_IS_VALID (span.start))
      return GST_FLOW_OK;
  }
}

static GstBuffer *
attach_texture (GstPostfxTexture *self, GstBuffer *buffer)
{
  g_autofree char *slot = nullptr;

  GST_OBJECT_LOCK (self);
  slot = self->enabled ? g_strdup (self->slot) : nullptr;
  GST_OBJECT_UNLOCK (self);
  if (!slot || !self->held)
    return buffer;

  if (!gst_buffer_is_writable (buffer)) {
    g_autoptr (GstBuffer) shared = buffer;

    /* This shares the pixels, which the meta keeps from their pool meanwhile.
     */
    buffer = gst_buffer_copy (shared);
    gst_buffer_add_parent_buffer_meta (buffer, shared);
  }
  pfx_buffer_set_texture (buffer, slot, self->held);
  return buffer;
}

static GstFlowReturn
aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstPostfxTexture *self = GST_POSTFX_TEXTURE (aggregator);
  g_autoptr (GstBuffer) buffer =
      gst_aggregator_pad_peek_buffer (self->main_pad);
  GstClockTime stream_time = GST_CLOCK_TIME_NONE;
  GstFlowReturn flow;

  if (!buffer)
    return gst_aggregator_pad_is_eos (self->main_pad)
        ? GST_FLOW_EOS
        : GST_AGGREGATOR_FLOW_NEED_DATA;

  flow = advance_texture (self, find_span (self->main_pad, buffer), timeout);
  if (flow != GST_FLOW_OK)
    return flow;

  gst_aggregator_selected_samples (aggregator, GST_BUFFER_PTS (buffer),
      GST_BUFFER_DTS (buffer), GST_BUFFER_DURATION (buffer), nullptr);
  /* Without the peeked reference, the frame can stay writable. */
  gst_clear_buffer (&buffer);
  buffer = gst_aggregator_pad_pop_buffer (self->main_pad);
  if (!buffer)
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  if (is_gap (buffer)) {
    /* An empty list has the aggregator send the segment, if it is yet to. */
    gst_aggregator_finish_buffer_list (aggregator, gst_buffer_list_new ());
    gst_pad_push_event (aggregator->srcpad,
        gst_event_new_gap (
            GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer)));
    return GST_FLOW_OK;
  }

  GST_OBJECT_LOCK (self->main_pad);
  if (self->main_pad->segment.format == GST_FORMAT_TIME)
    stream_time = gst_segment_to_stream_time (
        &self->main_pad->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
  GST_OBJECT_UNLOCK (self->main_pad);
  if (GST_CLOCK_TIME_IS_VALID (stream_time))
    gst_object_sync_values (GST_OBJECT (self), stream_time);
  return gst_aggregator_finish_buffer (
      aggregator, attach_texture (self, g_steal_pointer (&buffer)));
}

/* Live, a main frame waits for its texture only until it is due. */
static GstClockTime
get_next_time (GstAggregator *aggregator)
{
  GstAggregatorPad *pad = GST_POSTFX_TEXTURE (aggregator)->main_pad;
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_peek_buffer (pad);
  GstClockTimeDiff due = buffer ? find_span (pad, buffer).start : 0;

  if (!buffer && !gst_aggregator_pad_is_eos (pad))
    return GST_CLOCK_TIME_NONE;
  return MAX (due, 0);
}

static bool
set_texture_caps (GstPostfxTexture *self, GstEvent *event)
{
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  g_clear_pointer (&self->copies, pfx_pool_free);
  gst_caps_replace (
      &self->caps, pfx_format_from_caps (&self->format, caps) ? caps : nullptr);
  return self->caps != nullptr;
}

static bool
texture_event (GstPostfxTexture *self, GstEvent *event)
{
  bool handled = true;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_STOP:
      self->was_flushed = true;
      [[fallthrough]];
    case GST_EVENT_FLUSH_START:
    case GST_EVENT_STREAM_START:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_GAP:
    case GST_EVENT_EOS:
      return parent_class->sink_event (
          GST_AGGREGATOR (self), self->texture_pad, event);
    case GST_EVENT_CAPS:
      handled = set_texture_caps (self, event);
      break;
    default:
      break;
  }
  gst_event_unref (event);
  return handled;
}

/* The aggregator flushes only when all its pads do. If the texture stream has
 * no part in the seek, as a camera has none, act out its part. */
static void
mirror_flush (GstPostfxTexture *self, GstEvent *flush)
{
  static const GstEventType lost[] = { GST_EVENT_SEGMENT, GST_EVENT_EOS };
  GstAggregator *aggregator = GST_AGGREGATOR (self);

  parent_class->sink_event (
      aggregator, self->texture_pad, gst_event_ref (flush));
  if (GST_EVENT_TYPE (flush) != GST_EVENT_FLUSH_STOP)
    return;
  self->holds_head = false;
  for (guint i = 0; i < G_N_ELEMENTS (lost); i++) {
    GstEvent *event =
        gst_pad_get_sticky_event (GST_PAD (self->texture_pad), lost[i], 0);

    if (!event)
      continue;
    /* Both ends of the queue need the segment, or it never counts as full. */
    if (lost[i] == GST_EVENT_SEGMENT)
      parent_class->sink_event_pre_queue (
          aggregator, self->texture_pad, gst_event_ref (event));
    parent_class->sink_event (aggregator, self->texture_pad, event);
  }
}

/* A flush that was only acted out must not stop the texture's source. */
static GstFlowReturn
texture_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstFlowReturn flow = GST_POSTFX_TEXTURE (parent)->chain (pad, parent, buffer);

  GST_OBJECT_LOCK (pad);
  if (flow == GST_FLOW_FLUSHING && !GST_PAD_IS_FLUSHING (pad))
    flow = GST_FLOW_OK;
  GST_OBJECT_UNLOCK (pad);
  return flow;
}

static gboolean
sink_event (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GstPostfxTexture *self = GST_POSTFX_TEXTURE (aggregator);
  const GstSegment *segment;
  GstCaps *caps;

  if (pad == self->texture_pad)
    return texture_event (self, event);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
    case GST_EVENT_FLUSH_STOP:
      if (!self->both_are_seeking)
        mirror_flush (self, event);
      if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
        self->both_are_seeking = false;
      break;
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      gst_aggregator_set_src_caps (aggregator, caps);
      gst_event_unref (event);
      return true;
    case GST_EVENT_SEGMENT:
      gst_event_parse_segment (event, &segment);
      gst_aggregator_update_segment (aggregator, segment);
      break;
    case GST_EVENT_TAG:
      return gst_pad_push_event (aggregator->srcpad, event);
    default:
      break;
  }
  return parent_class->sink_event (aggregator, pad, event);
}

static bool
is_seekable (GstAggregatorPad *pad)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_TIME);
  gboolean seekable = false;

  if (gst_pad_peer_query (GST_PAD (pad), query))
    gst_query_parse_seeking (query, nullptr, &seekable, nullptr, nullptr);
  return seekable;
}

static gboolean
src_event (GstAggregator *aggregator, GstEvent *event)
{
  GstPostfxTexture *self = GST_POSTFX_TEXTURE (aggregator);

  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK ||
      !is_seekable (self->texture_pad) || !is_seekable (self->main_pad))
    return gst_pad_push_event (GST_PAD (self->main_pad), event);
  self->both_are_seeking = true;
  if (parent_class->src_event (aggregator, event))
    return true;
  self->both_are_seeking = false;
  return false;
}

static gboolean
sink_query (GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  bool is_main = pad == GST_POSTFX_TEXTURE (aggregator)->main_pad;

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return parent_class->sink_query (aggregator, pad, query);
  if (is_main)
    return gst_pad_peer_query (aggregator->srcpad, query);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, nullptr);
  return true;
}

static gboolean
src_query (GstAggregator *aggregator, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    return parent_class->src_query (aggregator, query);
  if (gst_pad_peer_query (
          GST_PAD (GST_POSTFX_TEXTURE (aggregator)->main_pad), query))
    return true;
  return GST_QUERY_TYPE (query) == GST_QUERY_CAPS &&
      parent_class->src_query (aggregator, query);
}

/* The output's caps are the main stream's, and are sent when they come. */
static gboolean
negotiate (GstAggregator *aggregator)
{
  return true;
}

static gboolean
stop (GstAggregator *aggregator)
{
  GstPostfxTexture *self = GST_POSTFX_TEXTURE (aggregator);

  g_clear_pointer (&self->held, pfx_image_unref);
  g_clear_pointer (&self->copies, pfx_pool_free);
  gst_clear_caps (&self->caps);
  self->holds_head = false;
  self->both_are_seeking = false;
  return true;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstPostfxTexture *self = GST_POSTFX_TEXTURE (object);

  GST_OBJECT_LOCK (self);
  if (id == PROP_SLOT) {
    g_free (self->slot);
    self->slot = pfx_value_dup_text (value);
  } else if (id == PROP_ENABLED) {
    self->enabled = g_value_get_boolean (value);
  } else {
    self->n_threads = g_value_get_uint (value);
  }
  GST_OBJECT_UNLOCK (self);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstPostfxTexture *self = GST_POSTFX_TEXTURE (object);

  GST_OBJECT_LOCK (self);
  if (id == PROP_SLOT)
    g_value_set_string (value, self->slot);
  else if (id == PROP_ENABLED)
    g_value_set_boolean (value, self->enabled);
  else
    g_value_set_uint (value, self->n_threads);
  GST_OBJECT_UNLOCK (self);
}

static void
finalize (GObject *object)
{
  g_free (GST_POSTFX_TEXTURE (object)->slot);
  G_OBJECT_CLASS (gst_postfx_texture_parent_class)->finalize (object);
}

static GstAggregatorPad *
add_sink_pad (GstPostfxTexture *self, const char *name)
{
  GstPad *pad = gst_pad_new_from_template (
      gst_element_get_pad_template (GST_ELEMENT (self), name), name);

  gst_element_add_pad (GST_ELEMENT (self), pad);
  return GST_AGGREGATOR_PAD (pad);
}

static void
gst_postfx_texture_init (GstPostfxTexture *self)
{
  self->slot = g_strdup (DEFAULT_SLOT);
  self->enabled = true;
  self->main_pad = add_sink_pad (self, "sink");
  self->texture_pad = add_sink_pad (self, "texture");
  GST_PAD_SET_PROXY_CAPS (self->main_pad);
  self->chain = GST_PAD_CHAINFUNC (self->texture_pad);
  gst_pad_set_chain_function (GST_PAD (self->texture_pad), texture_chain);
}

static void
gst_postfx_texture_class_init (GstPostfxTextureClass *klass)
{
  /* The main frame is never read, so it may be in a GPU's memory. */
  static GstStaticPadTemplate templates[] = {
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS,
        GST_STATIC_CAPS ("video/x-raw(ANY)")),
    GST_STATIC_PAD_TEMPLATE ("texture", GST_PAD_SINK, GST_PAD_ALWAYS,
        GST_STATIC_CAPS (PFX_CAPS (PFX_FORMATS ", GRAY16_LE"))),
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
        GST_STATIC_CAPS ("video/x-raw(ANY)")),
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  g_object_class_install_property (object_class, PROP_SLOT,
      g_param_spec_string ("slot", "Slot",
          "The texture property to feed, in every effect downstream",
          DEFAULT_SLOT, PFX_PARAM_FLAGS));
  g_object_class_install_property (
      object_class, PROP_ENABLED, pfx_param_spec_enabled ());
  g_object_class_install_property (
      object_class, PROP_N_THREADS, pfx_param_spec_n_threads ());

  gst_element_class_set_static_metadata (element_class, "Stream as a texture",
      "Filter/Video", "Feeds a second stream to a texture of postfx effects",
      "The postfx authors");
  for (guint i = 0; i < G_N_ELEMENTS (templates); i++)
    gst_element_class_add_static_pad_template_with_gtype (
        element_class, &templates[i], GST_TYPE_AGGREGATOR_PAD);

  aggregator_class->aggregate = aggregate;
  aggregator_class->get_next_time = get_next_time;
  aggregator_class->negotiate = negotiate;
  aggregator_class->sink_event = sink_event;
  aggregator_class->sink_query = sink_query;
  aggregator_class->src_event = src_event;
  aggregator_class->src_query = src_query;
  aggregator_class->stop = stop;
}
