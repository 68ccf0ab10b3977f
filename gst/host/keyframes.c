/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each track is made of GstController's sources, but is not bound to its
 * object: GStreamer walks an object's bindings without a lock, so they could
 * not be replaced while frames flow. */

#include "host/keyframes.h"

#include "host/messages.h"
#include "host/properties.h"

#include <gst/controller/controller.h>
#include <math.h>
#include <string.h>

#define MATERIAL_PREFIX "material::"
constexpr double LATEST_SECONDS = 1e9;

typedef struct {
  GParamSpec *pspec;
  bool on_material;
  GstClockTime start;
  guint n_sources; /* a colour has one for each byte */
  GstControlSource *sources[4];
} Track;

struct PfxKeyframes {
  GArray *tracks;
};

static void
track_clear (gpointer data)
{
  Track *track = data;

  for (guint i = 0; i < track->n_sources; i++)
    gst_object_unref (track->sources[i]);
}

static GParamSpec *
find_property (GstObject *object, const char *name)
{
  return object
      ? g_object_class_find_property (G_OBJECT_GET_CLASS (object), name)
      : nullptr;
}

static bool
track_init (Track *track, const char *name, GstObject *element,
    GstObject *material, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);
  bool names_material = g_str_has_prefix (lower, MATERIAL_PREFIX);
  GstInterpolationMode mode = GST_INTERPOLATION_MODE_LINEAR;

  track->pspec = names_material ? nullptr : find_property (element, lower);
  track->on_material = !track->pspec;
  if (track->on_material)
    track->pspec = find_property (
        material, lower + (names_material ? strlen (MATERIAL_PREFIX) : 0));
  if (!track->pspec)
    return pfx_refuse (error, "there is no property \"%.80s\"", name);
  if (!(track->pspec->flags & GST_PARAM_CONTROLLABLE))
    return pfx_refuse (error, "%s cannot be animated", name);

  if (G_IS_PARAM_SPEC_ENUM (track->pspec) ||
      G_IS_PARAM_SPEC_BOOLEAN (track->pspec))
    mode = GST_INTERPOLATION_MODE_NONE;
  track->start = GST_CLOCK_TIME_NONE;
  track->n_sources = pfx_param_spec_is_color (track->pspec) ? 4 : 1;
  for (guint i = 0; i < track->n_sources; i++) {
    track->sources[i] = gst_interpolation_control_source_new ();
    g_object_set (track->sources[i], "mode", mode, nullptr);
  }
  return true;
}

static bool
track_add_point (Track *track, char *point, GError **error)
{
  const char *name = track->pspec->name;
  char *equals = strchr (point, '='), *end;
  g_auto (GValue) value = G_VALUE_INIT;
  GstClockTime time;
  double seconds;
  gint n_points;

  if (!equals)
    return pfx_refuse (
        error, "%s: \"%.80s\" is not SECONDS=VALUE", name, point);
  *equals = '\0';
  seconds = g_ascii_strtod (g_strchomp (point), &end);
  if (end == point || *end || !(seconds >= 0 && seconds <= LATEST_SECONDS))
    return pfx_refuse (
        error, "%s: \"%.80s\" is not a time in seconds", name, point);
  if (!pfx_value_parse (track->pspec, g_strchug (equals + 1), &value, error))
    return false;

  time = (GstClockTime) llround (seconds * GST_SECOND);
  track->start = MIN (track->start, time);
  n_points = gst_timed_value_control_source_get_count (
      GST_TIMED_VALUE_CONTROL_SOURCE (track->sources[0]));
  for (guint i = 0; i < track->n_sources; i++)
    gst_timed_value_control_source_set (
        GST_TIMED_VALUE_CONTROL_SOURCE (track->sources[i]), time,
        track->n_sources == 1 ? pfx_value_get_number (&value)
                              : g_value_get_uint (&value) >> 8 * i & 0xff);
  if (n_points ==
      gst_timed_value_control_source_get_count (
          GST_TIMED_VALUE_CONTROL_SOURCE (track->sources[0])))
    return pfx_refuse (error, "%s has two values at %s seconds", name, point);
  return true;
}

static bool
parse_track (GArray *tracks, char *text, GstObject *element,
    GstObject *material, GError **error)
{
  char *colon = strrchr (text, ':');
  g_auto (GStrv) points = nullptr;
  Track *track;

  if (!colon || (colon > text && colon[-1] == ':'))
    return pfx_refuse (
        error, "\"%.80s\" is not PROPERTY: SECONDS=VALUE, ...", text);
  *colon = '\0';
  g_array_set_size (tracks, tracks->len + 1);
  track = &g_array_index (tracks, Track, tracks->len - 1);
  if (!track_init (track, g_strchomp (text), element, material, error))
    return false;
  for (guint i = 0; i + 1 < tracks->len; i++)
    if (g_array_index (tracks, Track, i).pspec == track->pspec)
      return pfx_refuse (error, "%s is listed twice", text);

  points = g_strsplit (colon + 1, ",", -1);
  for (char **point = points; *point; point++)
    if (*g_strstrip (*point) && !track_add_point (track, *point, error))
      return false;
  if (!GST_CLOCK_TIME_IS_VALID (track->start))
    return pfx_refuse (error, "%s has no points", text);
  return true;
}

PfxKeyframes *
pfx_keyframes_parse (
    const char *text, GstObject *element, GstObject *material, GError **error)
{
  g_autoptr (PfxKeyframes) keyframes = g_atomic_rc_box_new (PfxKeyframes);
  g_auto (GStrv) tracks = g_strsplit (text, ";", -1);

  keyframes->tracks = g_array_new (false, true, sizeof (Track));
  g_array_set_clear_func (keyframes->tracks, track_clear);
  for (char **track = tracks; *track; track++) {
    if (*g_strstrip (*track) &&
        !parse_track (keyframes->tracks, *track, element, material, error)) {
      g_prefix_error (error, "keyframes: ");
      return nullptr;
    }
  }
  return g_steal_pointer (&keyframes);
}

PfxKeyframes *
pfx_keyframes_ref (PfxKeyframes *keyframes)
{
  return g_atomic_rc_box_acquire (keyframes);
}

static void
keyframes_clear (gpointer data)
{
  g_array_unref (((PfxKeyframes *) data)->tracks);
}

void
pfx_keyframes_unref (PfxKeyframes *keyframes)
{
  g_atomic_rc_box_release_full (keyframes, keyframes_clear);
}

static double
track_evaluate (const Track *track, GstClockTime time)
{
  double number = 0, color = 0;

  for (guint i = track->n_sources; i-- > 0;) {
    /* A source holds its last point, but has no value before its first. */
    gst_control_source_get_value (
        track->sources[i], MAX (time, track->start), &number);
    color = color * 256 + round (number);
  }
  return track->n_sources == 1 ? number : color;
}

void
pfx_keyframes_apply (const PfxKeyframes *keyframes, GstObject *element,
    GstObject *material, GstClockTime time)
{
  for (guint i = 0; i < keyframes->tracks->len; i++) {
    const Track *track = &g_array_index (keyframes->tracks, Track, i);
    GstObject *object = track->on_material ? material : element;
    GParamSpec *pspec = find_property (object, track->pspec->name);
    g_auto (GValue) value = G_VALUE_INIT;
    g_auto (GValue) present = G_VALUE_INIT;

    /* A saved shader may have dropped the property, or narrowed its range. */
    if (!pspec || pspec->value_type != track->pspec->value_type)
      continue;
    g_value_init (&value, pspec->value_type);
    pfx_value_set_number (&value, track_evaluate (track, time));
    g_param_value_validate (pspec, &value);

    g_object_get_property (G_OBJECT (object), pspec->name, &present);
    if (pfx_value_get_number (&value) != pfx_value_get_number (&present))
      g_object_set_property (G_OBJECT (object), pspec->name, &value);
  }
}
