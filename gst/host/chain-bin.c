/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Only a thread that holds the sink pad's stream lock relinks, and only while
 * nothing is passing through. No pad is blocked and no probe is added, so the
 * effects fuse with those outside the bin too. */

#include "host/chain-bin.h"

#include "host/fusion.h"
#include "host/properties.h"
#include "host/redraw.h"

enum {
  PROP_ENABLED = 1,
  PROP_N_THREADS,
  PROP_REDRAW
};

typedef struct {
  GstPad *sink, *source;
  _Atomic bool frame_is_out;
  GThread *_Atomic animator;

  /* Guarded by the stream lock. */
  GPtrArray *linked;
  guint depth; /* of calls in progress that pass through the effects */

  GMutex lock;
  GPtrArray *wanted;
  PfxOuterSettings outer;
  bool outdated;

  /* Calls that do not take the stream lock, yet need the links to be whole. */
  GCond turn;
  guint n_passing;
  GThread *relinker;
} PfxChainBinPrivate;

static void child_proxy_init (GstChildProxyInterface *iface);

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (PfxChainBin, pfx_chain_bin, GST_TYPE_BIN,
    G_ADD_PRIVATE (PfxChainBin)
        G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, child_proxy_init))

static PfxChainBinPrivate *
private_of (gpointer bin)
{
  return pfx_chain_bin_get_instance_private (bin);
}

static void
begin_passing (PfxChainBinPrivate *self)
{
  g_mutex_lock (&self->lock);
  while (self->relinker && self->relinker != g_thread_self ())
    g_cond_wait (&self->turn, &self->lock);
  self->n_passing++;
  g_mutex_unlock (&self->lock);
}

static void
end_passing (PfxChainBinPrivate *self)
{
  g_mutex_lock (&self->lock);
  self->n_passing--;
  g_cond_broadcast (&self->turn);
  g_mutex_unlock (&self->lock);
}

static void
set_relinker (PfxChainBinPrivate *self, GThread *thread)
{
  g_mutex_lock (&self->lock);
  while (thread && self->n_passing > 0)
    g_cond_wait (&self->turn, &self->lock);
  self->relinker = thread;
  g_cond_broadcast (&self->turn);
  g_mutex_unlock (&self->lock);
}

/* The two ends of the link in front of effect `index`, or after the last. */
static GstPad *
dup_link_start (PfxChainBinPrivate *self, guint index)
{
  if (index > 0)
    return gst_element_get_static_pad (self->linked->pdata[index - 1], "src");
  return GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (self->sink)));
}

static GstPad *
dup_link_end (PfxChainBinPrivate *self, guint index)
{
  if (index < self->linked->len)
    return gst_element_get_static_pad (self->linked->pdata[index], "sink");
  return GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (self->source)));
}

static void
set_linked (PfxChainBinPrivate *self, bool linked)
{
  for (guint i = 0; i <= self->linked->len; i++) {
    g_autoptr (GstPad) start = dup_link_start (self, i);
    g_autoptr (GstPad) end = dup_link_end (self, i);

    /* Asked to negotiate again, a camera may stop and start. */
    if (linked)
      gst_pad_link_full (start, end, GST_PAD_LINK_CHECK_NO_RECONFIGURE);
    else
      gst_pad_unlink (start, end);
  }
}

static GPtrArray *
subtract (GPtrArray *effects, GPtrArray *others)
{
  GPtrArray *rest = g_ptr_array_new ();

  for (guint i = 0; i < effects->len; i++)
    if (!g_ptr_array_find (others, effects->pdata[i], nullptr))
      g_ptr_array_add (rest, effects->pdata[i]);
  return rest;
}

static bool
may_change_caps (const GPtrArray *effects)
{
  for (guint i = 0; i < effects->len; i++)
    if (pfx_element_may_change_caps (effects->pdata[i]))
      return true;
  return false;
}

static void
relink (PfxChainBin *bin, GPtrArray *wanted)
{
  PfxChainBinPrivate *self = private_of (bin);
  g_autoptr (GPtrArray) old = self->linked;
  g_autoptr (GPtrArray) leaving = subtract (old, wanted);
  g_autoptr (GPtrArray) coming = subtract (wanted, old);

  set_relinker (self, g_thread_self ());
  set_linked (self, false);
  for (guint i = 0; i < leaving->len; i++) {
    gst_element_set_locked_state (leaving->pdata[i], true);
    gst_bin_remove (GST_BIN (bin), leaving->pdata[i]);
  }
  for (guint i = 0; i < coming->len; i++) {
    gst_bin_add (GST_BIN (bin), coming->pdata[i]);
    gst_element_sync_state_with_parent (coming->pdata[i]);
  }
  self->linked = g_ptr_array_ref (wanted);
  set_linked (self, true);
  set_relinker (self, nullptr);

  for (guint i = 0; i < leaving->len; i++)
    gst_element_set_state (leaving->pdata[i], GST_STATE_NULL);
  if (may_change_caps (leaving) || may_change_caps (coming))
    gst_pad_push_event (self->sink, gst_event_new_reconfigure ());
}

/* Called with the stream lock. */
static void
catch_up (PfxChainBin *bin)
{
  PfxChainBinPrivate *self = private_of (bin);
  g_autoptr (GPtrArray) wanted = nullptr;
  PfxOuterSettings outer;

  if (self->depth > 0)
    return;
  g_mutex_lock (&self->lock);
  if (self->outdated)
    wanted = g_ptr_array_ref (self->wanted);
  outer = self->outer;
  self->outdated = false;
  g_mutex_unlock (&self->lock);
  if (!wanted)
    return;

  for (guint i = 0; i < wanted->len; i++)
    pfx_element_set_outer (wanted->pdata[i], outer);
  self->depth++;
  if (wanted != self->linked)
    relink (bin, wanted);
  self->depth--;
}

/* If the bin is busy, the streaming thread catches up before the next frame. */
static void
show_change (PfxChainBin *bin)
{
  PfxChainBinPrivate *self = private_of (bin);
  bool redraws, is_passing;

  if (self->animator == g_thread_self ())
    return;
  /* The one passing may be this thread, in an application's probe. */
  g_mutex_lock (&self->lock);
  is_passing = self->n_passing > 0;
  redraws = self->outer.redraws;
  g_mutex_unlock (&self->lock);

  if (!is_passing && GST_STATE_TRYLOCK (bin)) {
    if (GST_PAD_STREAM_TRYLOCK (self->sink)) {
      catch_up (bin);
      GST_PAD_STREAM_UNLOCK (self->sink);
    }
    GST_STATE_UNLOCK (bin);
  }
  if (redraws)
    pfx_redraw (GST_ELEMENT (bin), &self->frame_is_out);
}

void
pfx_chain_bin_set_effects (PfxChainBin *bin, GPtrArray *effects)
{
  PfxChainBinPrivate *self = private_of (bin);
  g_autoptr (GPtrArray) old = nullptr;

  g_mutex_lock (&self->lock);
  old = self->wanted;
  self->wanted = g_ptr_array_ref (effects);
  self->outdated = true;
  g_mutex_unlock (&self->lock);
  show_change (bin);
}

GPtrArray *
pfx_chain_bin_dup_effects (PfxChainBin *bin)
{
  PfxChainBinPrivate *self = private_of (bin);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_ptr_array_ref (self->wanted);
}

static void
animate (PfxChainBin *bin, GstClockTime pts)
{
  PfxChainBinPrivate *self = private_of (bin);
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (self->sink, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment = nullptr;
  GstClockTime time = GST_CLOCK_TIME_NONE;

  if (event)
    gst_event_parse_segment (event, &segment);
  if (segment && segment->format == GST_FORMAT_TIME)
    time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, pts);
  self->animator = g_thread_self ();
  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_object_sync_values (GST_OBJECT (bin), time);
  self->animator = nullptr;
}

static void
enter (PfxChainBin *bin)
{
  catch_up (bin);
  private_of (bin)->depth++;
}

static void
enter_with_frame (PfxChainBin *bin, GstClockTime pts)
{
  private_of (bin)->frame_is_out = true;
  if (gst_object_has_active_control_bindings (GST_OBJECT (bin)))
    animate (bin, pts);
  enter (bin);
}

static void
leave (PfxChainBin *bin)
{
  private_of (bin)->depth--;
}

static bool
is_flushing (GstPad *pad)
{
  bool flushing;

  GST_OBJECT_LOCK (pad);
  flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  return flushing;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  PfxChainBin *bin = PFX_CHAIN_BIN (parent);
  GstFlowReturn flow;

  enter_with_frame (bin, GST_BUFFER_PTS (buffer));
  flow = gst_proxy_pad_chain_default (pad, parent, buffer);
  leave (bin);

  /* After a relink, this push sends the sticky events again. GStreamer calls it
   * an error if a flush gets them refused, though they stay pending. */
  if (flow <= GST_FLOW_NOT_NEGOTIATED && is_flushing (pad))
    return GST_FLOW_FLUSHING;
  return flow;
}

static GstFlowReturn
chain_list (GstPad *pad, GstObject *parent, GstBufferList *list)
{
  GstFlowReturn flow = GST_FLOW_OK;

  for (guint i = 0; i < gst_buffer_list_length (list) && flow == GST_FLOW_OK;
      i++)
    flow = chain (pad, parent, gst_buffer_ref (gst_buffer_list_get (list, i)));
  gst_buffer_list_unref (list);
  return flow;
}

static GstPad *
opposite (PfxChainBinPrivate *self, GstPad *pad)
{
  return pad == self->sink ? self->source : self->sink;
}

static gboolean
handle_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  PfxChainBin *bin = PFX_CHAIN_BIN (parent);
  PfxChainBinPrivate *self = private_of (bin);
  GstEventType type = GST_EVENT_TYPE (event);
  bool handled;

  if (pad == self->sink && GST_EVENT_IS_SERIALIZED (event)) {
    if (type == GST_EVENT_FLUSH_STOP)
      self->frame_is_out = false;
    if (pfx_fusion_is_offer (event))
      enter_with_frame (bin, pfx_fusion_get_offered_pts ());
    else
      enter (bin);
    handled = gst_pad_event_default (pad, parent, event);
    leave (bin);
  } else if (type == GST_EVENT_RECONFIGURE ||
      (pad == self->sink && type == GST_EVENT_FLUSH_START)) {
    begin_passing (self);
    handled = gst_pad_event_default (pad, parent, event);
    end_passing (self);
  } else {
    /* The effects have no use for it, and a seek may wait for the relinker. */
    handled = gst_pad_push_event (opposite (self, pad), event);
  }
  return handled;
}

static gboolean
handle_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  PfxChainBin *bin = PFX_CHAIN_BIN (parent);
  PfxChainBinPrivate *self = private_of (bin);
  GstQueryType type = GST_QUERY_TYPE (query);
  bool answered;

  if (pad == self->sink && GST_QUERY_IS_SERIALIZED (query)) {
    enter (bin);
    answered = gst_pad_query_default (pad, parent, query);
    leave (bin);
  } else if (type == GST_QUERY_CAPS || type == GST_QUERY_ACCEPT_CAPS ||
      type == GST_QUERY_CONTEXT) {
    begin_passing (self);
    answered = gst_pad_query_default (pad, parent, query);
    end_passing (self);
  } else {
    answered = gst_pad_peer_query (opposite (self, pad), query);
  }
  return answered;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  PfxChainBinPrivate *self = private_of (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
    GST_PAD_STREAM_LOCK (self->sink);
    self->frame_is_out = false;
    catch_up (PFX_CHAIN_BIN (element));
    GST_PAD_STREAM_UNLOCK (self->sink);
  }
  return GST_ELEMENT_CLASS (pfx_chain_bin_parent_class)
      ->change_state (element, transition);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  PfxChainBinPrivate *self = private_of (object);

  g_mutex_lock (&self->lock);
  if (id == PROP_ENABLED)
    self->outer.bypassed = !g_value_get_boolean (value);
  else if (id == PROP_N_THREADS)
    self->outer.n_threads = g_value_get_uint (value);
  else
    self->outer.redraws = g_value_get_boolean (value);
  self->outdated = true;
  g_mutex_unlock (&self->lock);
  show_change (PFX_CHAIN_BIN (object));
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  PfxChainBinPrivate *self = private_of (object);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (id == PROP_ENABLED)
    g_value_set_boolean (value, !self->outer.bypassed);
  else if (id == PROP_N_THREADS)
    g_value_set_uint (value, self->outer.n_threads);
  else
    g_value_set_boolean (value, self->outer.redraws);
}

static GObject *
get_child_by_index (GstChildProxy *proxy, guint index)
{
  g_autoptr (GPtrArray) effects =
      pfx_chain_bin_dup_effects (PFX_CHAIN_BIN (proxy));

  return index < effects->len ? gst_object_ref (effects->pdata[index])
                              : nullptr;
}

static GObject *
get_child_by_name (GstChildProxy *proxy, const char *name)
{
  g_autoptr (GPtrArray) effects =
      pfx_chain_bin_dup_effects (PFX_CHAIN_BIN (proxy));

  for (guint i = 0; i < effects->len; i++)
    if (g_str_equal (GST_OBJECT_NAME (effects->pdata[i]), name))
      return gst_object_ref (effects->pdata[i]);
  return nullptr;
}

static guint
get_children_count (GstChildProxy *proxy)
{
  g_autoptr (GPtrArray) effects =
      pfx_chain_bin_dup_effects (PFX_CHAIN_BIN (proxy));

  return effects->len;
}

static void
child_proxy_init (GstChildProxyInterface *iface)
{
  iface->get_child_by_index = get_child_by_index;
  iface->get_child_by_name = get_child_by_name;
  iface->get_children_count = get_children_count;
}

static GstPad *
add_ghost_pad (GstElement *element, const char *name)
{
  GstPad *pad = gst_ghost_pad_new_no_target_from_template (
      name, gst_element_get_pad_template (element, name));

  gst_pad_set_event_function (pad, handle_event);
  gst_pad_set_query_function (pad, handle_query);
  gst_element_add_pad (element, pad);
  return pad;
}

static void
constructed (GObject *object)
{
  PfxChainBinPrivate *self = private_of (object);

  G_OBJECT_CLASS (pfx_chain_bin_parent_class)->constructed (object);
  self->sink = add_ghost_pad (GST_ELEMENT (object), "sink");
  self->source = add_ghost_pad (GST_ELEMENT (object), "src");
  gst_pad_set_chain_function (self->sink, chain);
  gst_pad_set_chain_list_function (self->sink, chain_list);
  pfx_fusion_see_through (self->sink);
  set_linked (self, true);
}

static void
finalize (GObject *object)
{
  PfxChainBinPrivate *self = private_of (object);

  g_ptr_array_unref (self->linked);
  g_ptr_array_unref (self->wanted);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->turn);
  G_OBJECT_CLASS (pfx_chain_bin_parent_class)->finalize (object);
}

static void
pfx_chain_bin_init (PfxChainBin *bin)
{
  PfxChainBinPrivate *self = private_of (bin);

  g_mutex_init (&self->lock);
  g_cond_init (&self->turn);
  self->linked = g_ptr_array_new ();
  self->wanted = g_ptr_array_ref (self->linked);
}

static void
pfx_chain_bin_class_init (PfxChainBinClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->constructed = constructed;
  object_class->finalize = finalize;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;

  g_object_class_install_property (
      object_class, PROP_ENABLED, pfx_param_spec_enabled ());
  g_object_class_install_property (
      object_class, PROP_N_THREADS, pfx_param_spec_n_threads ());
  g_object_class_install_property (
      object_class, PROP_REDRAW, pfx_param_spec_redraw ());
}
