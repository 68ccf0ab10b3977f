/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class of the GPU's effects: buffers, and the call to the renderer.
 */

#include "gl/filter.h"

#include "gl/hdr.h"
#include "gl/race.h"
#include "gl/renderer.h"
#include "host/messages.h"

#define CAPS \
  "video/x-raw(" GST_CAPS_FEATURE_MEMORY_GL_MEMORY "), " \
  "format = (string) { RGBA, RGB10A2_LE }, " PFX_CAPS_SIZE \
  ", texture-target = (string) 2D"

G_DECLARE_FINAL_TYPE (
    PfxGlFilter, pfx_gl_filter, PFX, GL_FILTER, GstGLBaseFilter)

struct _PfxGlFilter {
  GstGLBaseFilter parent;

  /* Made on first need: most of a fused run never renders. */
  PfxGlRenderer *renderer;
  const PfxJob *job; /* while its metas are copied */
};

G_DEFINE_ABSTRACT_TYPE (PfxGlFilter, pfx_gl_filter, GST_TYPE_GL_BASE_FILTER)

/* What the context's thread needs to draw one frame. */
typedef struct {
  PfxGlRenderer *renderer;
  const PfxJob *job;
  GstBuffer *input, *output;
  GString *log;
  GError **error;
  bool mapped, drawn;
} Drawing;

static gboolean
transform_meta (GstBaseTransform *element, GstBuffer *output, GstMeta *meta,
    GstBuffer *input)
{
  /* The output has its own. */
  return meta->info->api != GST_GL_SYNC_META_API_TYPE &&
      pfx_job_keeps_meta (PFX_GL_FILTER (element)->job, input, meta);
}

/* Finds the texture that holds the picture. */
static bool
map (GstGLContext *context, const PfxFormat *format, GstBuffer *buffer,
    GstMapFlags flags, GstMapInfo *mapping, PfxGlTextures *textures)
{
  const GstVideoCropMeta *crop = pfx_format_find_crop (format, buffer);
  GstMemory *memory = gst_buffer_n_memory (buffer) > 0
      ? gst_buffer_peek_memory (buffer, 0)
      : nullptr;
  GstGLMemory *texture = (GstGLMemory *) memory;

  if (!gst_is_gl_memory (memory) ||
      (texture->mem.context != context &&
          !gst_gl_context_can_share (texture->mem.context, context)) ||
      gst_gl_memory_get_texture_width (texture) < format->layout.width ||
      gst_gl_memory_get_texture_height (texture) < format->layout.height ||
      !gst_memory_map (memory, mapping, flags | GST_MAP_GL))
    return false;

  *textures = (PfxGlTextures){ { gst_gl_memory_get_texture_id (texture) },
    { crop ? (gint) crop->x : 0, crop ? (gint) crop->y : 0 } };
  return true;
}

/* All of it is in one call, as a call to this thread costs as much time as a
 * fast GPU takes over a frame. */
static void
draw (GstGLContext *context, gpointer data)
{
  Drawing *d = data;
  GstGLSyncMeta *ready = gst_buffer_get_gl_sync_meta (d->input);
  GstGLSyncMeta *done = gst_buffer_get_gl_sync_meta (d->output);
  PfxGlTextures source, destination;
  GstMapInfo from, to;

  if (!map (context, d->job->input, d->input, GST_MAP_READ, &from, &source))
    return;
  d->mapped = map (
      context, d->job->output, d->output, GST_MAP_WRITE, &to, &destination);
  if (d->mapped) {
    if (ready)
      gst_gl_sync_meta_wait (ready, context);
    d->drawn = pfx_gl_renderer_run (
        d->renderer, &source, &destination, d->log, d->error);
    gst_memory_unmap (to.memory, &to);
    if (done)
      gst_gl_sync_meta_set_sync_point (done, context);
  }
  gst_memory_unmap (from.memory, &from);
}

static GstFlowReturn
render_apart (PfxGlFilter *self, GstGLContext *context, const PfxJob *job,
    GstBuffer **buffer, GString *log, GError **error)
{
  GstBaseTransform *element = GST_BASE_TRANSFORM (self);
  g_autoptr (GstBuffer) output = nullptr;
  GstFlowReturn flow;

  self->job = job;
  flow = GST_BASE_TRANSFORM_GET_CLASS (self)->prepare_output_buffer (
      element, *buffer, &output);
  self->job = nullptr;
  if (flow != GST_FLOW_OK)
    return flow;

  Drawing drawing = { self->renderer, job, *buffer, output, log, error };
  gst_gl_context_thread_add (context, draw, &drawing);
  if (!drawing.mapped)
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("A buffer is not a %dx%d texture that this GL context can use.",
            job->scene.input.width, job->scene.input.height),
        (nullptr));
  if (!drawing.drawn)
    return GST_FLOW_ERROR;
  gst_buffer_replace (buffer, output);
  return GST_FLOW_OK;
}

static void
start_renderer (GstGLContext *context, gpointer self)
{
  PFX_GL_FILTER (self)->renderer =
      pfx_gl_renderer_new (context, pfx_gl_context_prefers_compute (context));
}

static GstFlowReturn
render (GstBaseTransform *element, const PfxJob *job, GstBuffer **buffer,
    guint *culprit, GError **error)
{
  PfxGlFilter *self = PFX_GL_FILTER (element);
  g_autoptr (GstGLContext) context =
      gst_gl_base_filter_get_gl_context (GST_GL_BASE_FILTER (self));
  g_autoptr (GString) log =
      pfx_plans_are_wanted () ? g_string_new (nullptr) : nullptr;
  GstFlowReturn flow = GST_FLOW_OK;

  if (!context)
    return GST_FLOW_NOT_NEGOTIATED;
  if (self->renderer &&
      pfx_gl_renderer_get_device (self->renderer)->context != context)
    g_clear_pointer (&self->renderer, pfx_gl_renderer_free);
  if (!self->renderer)
    gst_gl_context_thread_add (context, start_renderer, self);

  PfxWork work = pfx_gl_renderer_prepare (
      self->renderer, &job->scene, log, culprit, error);
  if (work == PFX_WORK_FAILED)
    flow = GST_FLOW_ERROR;
  else if (work != PFX_WORK_NONE)
    flow = render_apart (self, context, job, buffer, log, error);
  if (log && log->len > 0)
    pfx_plans_report (GST_ELEMENT (self), log->str);
  return flow;
}

static void
forget (GstBaseTransform *element)
{
  PfxGlFilter *self = PFX_GL_FILTER (element);

  if (self->renderer)
    pfx_gl_renderer_reset (self->renderer);
}

static bool
can_use_pool (GstGLContext *context, GstBufferPool *offered)
{
  /* An active pool cannot be configured, and is the one that upstream fills. */
  if (!GST_IS_GL_BUFFER_POOL (offered) || gst_buffer_pool_is_active (offered) ||
      GST_GL_BUFFER_POOL (offered)->context->display != context->display)
    return false;
  /* On OpenGL ES, a texture is given new storage before a compute shader fills
   * it. */
  return !(gst_gl_context_get_gl_api (context) & GST_GL_API_GLES2 &&
      pfx_gl_context_prefers_compute (context));
}

static gboolean
decide_allocation (GstBaseTransform *element, GstQuery *query)
{
  GstGLBaseFilter *filter = GST_GL_BASE_FILTER (element);
  g_autoptr (GstBufferPool) offered = nullptr, pool = nullptr;
  g_autoptr (GstGLContext) context = nullptr;
  guint size = 0, min_buffers = 0, max_buffers = 0;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, nullptr);
  if (!caps || !gst_gl_base_filter_find_gl_context (filter))
    return false;
  context = gst_gl_base_filter_get_gl_context (filter);
  if (gst_query_get_n_allocation_pools (query) == 0)
    gst_query_add_allocation_pool (query, nullptr, 0, 0, 0);
  gst_query_parse_nth_allocation_pool (
      query, 0, &offered, &size, &min_buffers, &max_buffers);
  pool = can_use_pool (context, offered) ? gst_object_ref (offered)
                                         : gst_gl_buffer_pool_new (context);

  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (
      config, caps, size, min_buffers, max_buffers);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_GL_SYNC_META);
  gst_query_set_nth_allocation_pool (
      query, 0, pool, size, min_buffers, max_buffers);
  return gst_buffer_pool_set_config (pool, config);
}

/* Any other meta would invite upstream to leave some of the picture, such as a
 * crop or a flip, for the sink to make after the effects. */
static gboolean
propose_allocation (
    GstBaseTransform *element, GstQuery *decision, GstQuery *query)
{
  g_autoptr (GstGLContext) context =
      gst_gl_base_filter_get_gl_context (GST_GL_BASE_FILTER (element));
  g_autoptr (GstBufferPool) pool = nullptr;
  gboolean wants_pool;
  GstVideoInfo info;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, &wants_pool);
  if (!context || !caps || !gst_video_info_from_caps (&info, caps))
    return false;
  if (wants_pool)
    pool = gst_gl_buffer_pool_new (context);
  gst_query_add_allocation_pool (query, pool, info.size, 0, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, nullptr);
  gst_query_add_allocation_meta (query, GST_GL_SYNC_META_API_TYPE, nullptr);
  return true;
}

static gboolean
answer_query (
    GstBaseTransform *element, GstPadDirection direction, GstQuery *query)
{
  bool answered = GST_BASE_TRANSFORM_CLASS (pfx_gl_filter_parent_class)
                      ->query (element, direction, query);

  if (answered && direction == GST_PAD_SINK &&
      GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    pfx_gl_ask_for_hdr (element->sinkpad, query);
  return answered;
}

static gboolean
gl_start (GstGLBaseFilter *filter)
{
  g_autoptr (GError) error = nullptr;

  if (!pfx_gl_context_check (filter->context, &error))
    GST_ELEMENT_ERROR (
        filter, RESOURCE, NOT_FOUND, ("%s", error->message), (nullptr));
  return !error;
}

/* A new display means a new context, for which the pool has to be made again.
 */
static void
set_context (GstElement *element, GstContext *given)
{
  GstGLBaseFilter *filter = GST_GL_BASE_FILTER (element);
  g_autoptr (GstGLContext) before = gst_gl_base_filter_get_gl_context (filter);
  g_autoptr (GstGLContext) after = nullptr;

  GST_ELEMENT_CLASS (pfx_gl_filter_parent_class)->set_context (element, given);
  after = gst_gl_base_filter_get_gl_context (filter);
  if (before && before != after)
    gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (element));
}

static gboolean
stop (GstBaseTransform *element)
{
  g_clear_pointer (&PFX_GL_FILTER (element)->renderer, pfx_gl_renderer_free);
  return GST_BASE_TRANSFORM_CLASS (pfx_gl_filter_parent_class)->stop (element);
}

/* The base class keeps a pool only for a class that has this function. */
static GstFlowReturn
transform (GstBaseTransform *element, GstBuffer *input, GstBuffer *output)
{
  g_return_val_if_reached (GST_FLOW_ERROR);
}

static void
pfx_gl_filter_init (PfxGlFilter *self)
{
}

static void
pfx_gl_filter_class_init (PfxGlFilterClass *klass)
{
  static GstStaticPadTemplate templates[] = {
    GST_STATIC_PAD_TEMPLATE (
        "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (CAPS)),
    GST_STATIC_PAD_TEMPLATE (
        "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (CAPS)),
  };
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstGLBaseFilterClass *filter_class = GST_GL_BASE_FILTER_CLASS (klass);

  for (guint i = 0; i < G_N_ELEMENTS (templates); i++)
    gst_element_class_add_static_pad_template (element_class, &templates[i]);
  element_class->set_context = set_context;
  transform_class->decide_allocation = decide_allocation;
  transform_class->propose_allocation = propose_allocation;
  transform_class->query = answer_query;
  transform_class->transform_meta = transform_meta;
  transform_class->transform = transform;
  transform_class->stop = stop;
  filter_class->gl_start = gl_start;
}

const PfxFamily pfx_gl_family = {
  .prefix = "gl",
  .type_prefix = "GstGL",
  .get_base_type = pfx_gl_filter_get_type,
  .render = render,
  .forget = forget,
};
