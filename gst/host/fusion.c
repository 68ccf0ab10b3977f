/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/fusion.h"

typedef struct {
  GstPad *pad;
  gconstpointer family;
  gpointer sender;
  GstBuffer *frame; /* NULL once taken */
  GstFlowReturn flow;
} Offer;

static thread_local Offer *current_offer;

static G_DEFINE_QUARK (postfx_family, family);
static G_DEFINE_QUARK (postfx_see_through, see_through);
static G_DEFINE_QUARK (postfx_offer, offer);

void
pfx_fusion_open (GstPad *pad, gconstpointer family)
{
  g_object_set_qdata (G_OBJECT (pad), family_quark (), (gpointer) family);
}

void
pfx_fusion_see_through (GstPad *ghost)
{
  g_object_set_qdata (G_OBJECT (ghost), see_through_quark (), ghost);
}

/* GStreamer has no call for this, and the field is marked private. */
static bool
has_probes (GstPad *pad)
{
  bool found;

  GST_OBJECT_LOCK (pad);
  found = pad->num_probes > 0;
  GST_OBJECT_UNLOCK (pad);
  return found;
}

/* Events are left pending when the peer has refused the caps. */
static bool
has_pending_events (GstPad *pad)
{
  bool found;

  GST_OBJECT_LOCK (pad);
  found = GST_PAD_HAS_PENDING_EVENTS (pad);
  GST_OBJECT_UNLOCK (pad);
  return found;
}

static bool
only_relays (GstPad *pad)
{
  return GST_IS_PROXY_PAD (pad) &&
      (GST_PAD_CHAINFUNC (pad) == gst_proxy_pad_chain_default ||
          g_object_get_qdata (G_OBJECT (pad), see_through_quark ()));
}

/* The sink pad that would be the first to see a frame pushed on `source`, or
 * NULL if a probe would. */
static GstPad *
find_receiver (GstPad *source, bool must_be_negotiated)
{
  g_autoptr (GstPad) pad = gst_object_ref (source);

  while (pad && !has_probes (pad) &&
      !(must_be_negotiated && has_pending_events (pad))) {
    g_autoptr (GstPad) peer = gst_pad_get_peer (pad);

    if (!peer || has_probes (peer))
      return nullptr;
    if (!only_relays (peer))
      return g_steal_pointer (&peer);
    gst_object_unref (pad);
    pad = GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (peer)));
  }
  return nullptr;
}

static bool
is_open (GstPad *pad, gconstpointer family)
{
  return pad && g_object_get_qdata (G_OBJECT (pad), family_quark ()) == family;
}

bool
pfx_fusion_offer (GstPad *pad, gconstpointer family, gpointer sender,
    GstBuffer *frame, GstFlowReturn *flow)
{
  g_autoptr (GstPad) receiver = find_receiver (pad, false);
  Offer offer = { pad, family, sender, frame, GST_FLOW_OK };
  Offer *outer = current_offer;

  if (!is_open (receiver, family) || GST_PAD_MODE (pad) != GST_PAD_MODE_PUSH)
    return false;

  current_offer = &offer;
  gst_pad_push_event (pad,
      gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM,
          gst_structure_new_empty (g_quark_to_string (offer_quark ()))));
  current_offer = outer;
  *flow = offer.flow;
  return offer.frame == nullptr;
}

bool
pfx_fusion_is_offer (GstEvent *event)
{
  return GST_EVENT_TYPE (event) == GST_EVENT_CUSTOM_DOWNSTREAM &&
      gst_event_has_name (event, g_quark_to_string (offer_quark ()));
}

void
pfx_fusion_take (GstPad *pad, gpointer *sender)
{
  Offer *offer = current_offer;
  g_autoptr (GstPad) receiver = nullptr;

  if (!offer || !offer->frame || !is_open (pad, offer->family))
    return;
  receiver = find_receiver (offer->pad, true);
  if (receiver != pad)
    return;

  *sender = offer->sender;
  offer->flow = GST_PAD_CHAINFUNC (pad) (
      pad, GST_OBJECT_PARENT (pad), g_steal_pointer (&offer->frame));
  *sender = nullptr;
}

GstClockTime
pfx_fusion_get_offered_pts (void)
{
  return current_offer && current_offer->frame
      ? GST_BUFFER_PTS (current_offer->frame)
      : GST_CLOCK_TIME_NONE;
}
