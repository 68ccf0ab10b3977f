/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class of the CPU's effects: buffers, and the call to the renderer.
 */

#include "elements/filter.h"

#include "cpu/renderer.h"
#include "elements/pool.h"
#include "host/messages.h"

G_DECLARE_FINAL_TYPE (
    PfxCpuFilter, pfx_cpu_filter, PFX, CPU_FILTER, GstBaseTransform)

/* Both are made on first need: most of a fused run never renders. */
struct _PfxCpuFilter {
  GstBaseTransform parent;

  PfxRenderer *renderer;
  GstBufferPool *pool; /* changed under both the stream and the object lock */
  bool keeps_caps;
  const PfxJob *job; /* while its metas are copied */
};

G_DEFINE_ABSTRACT_TYPE (PfxCpuFilter, pfx_cpu_filter, GST_TYPE_BASE_TRANSFORM)

static void
replace_pool (PfxCpuFilter *self, GstBufferPool *pool)
{
  GstBufferPool *old = self->pool;

  GST_OBJECT_LOCK (self);
  self->pool = pool;
  GST_OBJECT_UNLOCK (self);
  g_clear_pointer (&old, pfx_pool_free);
}

/* Wakes a thread that waits for a buffer. The next frame makes a new pool. */
static void
interrupt_pool (PfxCpuFilter *self)
{
  g_autoptr (GstBufferPool) pool = nullptr;

  GST_OBJECT_LOCK (self);
  pool = self->pool ? gst_object_ref (self->pool) : nullptr;
  GST_OBJECT_UNLOCK (self);
  if (pool)
    gst_buffer_pool_set_active (pool, false);
}

static void
report (bool notice, const char *text, gpointer element)
{
  if (notice)
    pfx_post_notice (element, text);
  else
    pfx_plans_report (element, text);
}

static gboolean
transform_meta (GstBaseTransform *element, GstBuffer *output, GstMeta *meta,
    GstBuffer *input)
{
  return pfx_job_keeps_meta (PFX_CPU_FILTER (element)->job, input, meta);
}

static GstFlowReturn
refuse_buffer (PfxCpuFilter *self, const PfxFormat *format, GstBuffer *buffer)
{
  GST_ELEMENT_ERROR (self, STREAM, FORMAT,
      ("Cannot map a buffer of %" G_GSIZE_FORMAT " bytes as %dx%d %s.",
          gst_buffer_get_size (buffer), format->info.width, format->info.height,
          GST_VIDEO_INFO_NAME (&format->info)),
      (nullptr));
  return GST_FLOW_ERROR;
}

static GstFlowReturn
render_in_place (PfxCpuFilter *self, const PfxJob *job, GstBuffer *buffer)
{
  GstVideoFrame frame;
  PfxImage image = {};

  if (!pfx_format_map (job->input, buffer, GST_MAP_READWRITE, &frame, &image))
    return refuse_buffer (self, job->input, buffer);
  pfx_renderer_run (self->renderer, &image, &image, job->n_threads);
  gst_video_frame_unmap (&frame);
  GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_GAP);
  return GST_FLOW_OK;
}

static GstFlowReturn
render_into (
    PfxCpuFilter *self, const PfxJob *job, GstBuffer *input, GstBuffer *output)
{
  GstVideoFrame from, to;
  PfxImage source = {}, destination = {};

  if (!pfx_format_map (job->input, input, GST_MAP_READ, &from, &source))
    return refuse_buffer (self, job->input, input);
  if (!pfx_format_map (job->output, output, GST_MAP_WRITE, &to, &destination)) {
    gst_video_frame_unmap (&from);
    return refuse_buffer (self, job->output, output);
  }
  pfx_renderer_run (self->renderer, &source, &destination, job->n_threads);
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
  return GST_FLOW_OK;
}

static GstFlowReturn
acquire_output (PfxCpuFilter *self, const PfxJob *job, GstBuffer **output)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD (self);
  bool flushing;

  if (!self->pool || !gst_buffer_pool_is_active (self->pool)) {
    /* First, as downstream may offer the same one again. */
    replace_pool (self, nullptr);
    replace_pool (self, pfx_pool_negotiate (pad, &job->output->info));
  }

  /* A flush that began just now had no pool to interrupt. */
  GST_OBJECT_LOCK (pad);
  flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  if (flushing)
    return GST_FLOW_FLUSHING;
  return self->pool
      ? gst_buffer_pool_acquire_buffer (self->pool, output, nullptr)
      : GST_FLOW_NOT_NEGOTIATED;
}

static GstFlowReturn
render_apart (PfxCpuFilter *self, const PfxJob *job, GstBuffer **buffer)
{
  GstBaseTransform *element = GST_BASE_TRANSFORM (self);
  g_autoptr (GstBuffer) output = nullptr;
  GstFlowReturn flow = acquire_output (self, job, &output);

  if (flow == GST_FLOW_OK)
    flow = render_into (self, job, *buffer, output);
  if (flow != GST_FLOW_OK)
    return flow;

  self->job = job;
  GST_BASE_TRANSFORM_GET_CLASS (self)->copy_metadata (element, *buffer, output);
  self->job = nullptr;
  gst_buffer_replace (buffer, output);
  return GST_FLOW_OK;
}

static GstFlowReturn
render (GstBaseTransform *element, const PfxJob *job, GstBuffer **buffer,
    guint *culprit, GError **error)
{
  PfxCpuFilter *self = PFX_CPU_FILTER (element);
  PfxWork work;

  if (!self->renderer)
    self->renderer = pfx_renderer_new (report, self);
  pfx_renderer_set_verbose (self->renderer, pfx_plans_are_wanted ());
  work = pfx_renderer_prepare (self->renderer, &job->scene, culprit, error);
  if (work == PFX_WORK_FAILED)
    return GST_FLOW_ERROR;
  if (work == PFX_WORK_NONE)
    return GST_FLOW_OK;

  /* Writing to a shared buffer would first copy it, and outside any pool. */
  if (work == PFX_WORK_IN_PLACE &&
      pfx_layout_equal (&job->scene.input, &job->scene.output) &&
      gst_buffer_is_writable (*buffer) &&
      gst_buffer_is_all_memory_writable (*buffer))
    return render_in_place (self, job, *buffer);
  return render_apart (self, job, buffer);
}

static void
forget (GstBaseTransform *element)
{
  PfxCpuFilter *self = PFX_CPU_FILTER (element);

  if (self->renderer)
    pfx_renderer_reset (self->renderer);
}

static gboolean
set_caps (GstBaseTransform *element, GstCaps *input, GstCaps *output)
{
  PfxCpuFilter *self = PFX_CPU_FILTER (element);

  self->keeps_caps = gst_caps_is_equal (input, output);
  replace_pool (self, nullptr);
  return true;
}

/* Any other meta would invite upstream to leave some of the picture, such as a
 * crop or a subtitle, for the sink to make after the effects. */
static void
keep_only_video_meta (GstQuery *query)
{
  for (guint i = gst_query_get_n_allocation_metas (query); i-- > 0;)
    if (gst_query_parse_nth_allocation_meta (query, i, nullptr) !=
        GST_VIDEO_META_API_TYPE)
      gst_query_remove_nth_allocation_meta (query, i);
}

/* Upstream's buffers go on as they are whenever that is possible, so they must
 * suit downstream. */
static gboolean
propose_allocation (
    GstBaseTransform *element, GstQuery *decision, GstQuery *query)
{
  PfxCpuFilter *self = PFX_CPU_FILTER (element);
  g_autoptr (GstCaps) caps = nullptr;
  g_autoptr (GstQuery) own = nullptr;

  replace_pool (self, nullptr);
  if (self->keeps_caps) {
    bool answered = gst_pad_peer_query (element->srcpad, query);

    keep_only_video_meta (query);
    return answered;
  }

  caps = gst_pad_get_current_caps (element->srcpad);
  own = gst_query_new_allocation (caps, false);
  if (gst_pad_peer_query (element->srcpad, own) &&
      gst_query_find_allocation_meta (own, GST_VIDEO_META_API_TYPE, nullptr))
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, nullptr);
  return true;
}

static gboolean
sink_event (GstBaseTransform *element, GstEvent *event)
{
  bool starts_flush = GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_START;
  bool handled = GST_BASE_TRANSFORM_CLASS (pfx_cpu_filter_parent_class)
                     ->sink_event (element, event);

  if (starts_flush)
    interrupt_pool (PFX_CPU_FILTER (element));
  return handled;
}

static GstFlowReturn
submit_input_buffer (
    GstBaseTransform *element, gboolean is_discont, GstBuffer *buffer)
{
  /* Downstream has changed, and may have another pool. */
  if (gst_pad_needs_reconfigure (element->srcpad))
    replace_pool (PFX_CPU_FILTER (element), nullptr);
  return GST_BASE_TRANSFORM_CLASS (pfx_cpu_filter_parent_class)
      ->submit_input_buffer (element, is_discont, buffer);
}

static gboolean
stop (GstBaseTransform *element)
{
  PfxCpuFilter *self = PFX_CPU_FILTER (element);

  replace_pool (self, nullptr);
  g_clear_pointer (&self->renderer, pfx_renderer_free);
  return true;
}

static void
pfx_cpu_filter_init (PfxCpuFilter *self)
{
  /* Which only keeps the base class from making a pool of its own. */
  gst_base_transform_set_in_place (GST_BASE_TRANSFORM (self), true);
}

static void
pfx_cpu_filter_class_init (PfxCpuFilterClass *klass)
{
  static GstStaticPadTemplate sink = GST_STATIC_PAD_TEMPLATE ("sink",
      GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (PFX_CAPS (PFX_FORMATS)));
  static GstStaticPadTemplate source = GST_STATIC_PAD_TEMPLATE ("src",
      GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (PFX_CAPS (PFX_FORMATS)));
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);

  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (klass), &sink);
  gst_element_class_add_static_pad_template (
      GST_ELEMENT_CLASS (klass), &source);
  transform_class->set_caps = set_caps;
  transform_class->propose_allocation = propose_allocation;
  transform_class->transform_meta = transform_meta;
  transform_class->sink_event = sink_event;
  transform_class->submit_input_buffer = submit_input_buffer;
  transform_class->stop = stop;
}

const PfxFamily pfx_cpu_family = {
  .prefix = "",
  .type_prefix = "Gst",
  .get_base_type = pfx_cpu_filter_get_type,
  .render = render,
  .forget = forget,
};
