/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The effect element's type, properties and states. */

#include "host/host.h"
#include "host/messages.h"
#include "host/presets.h"
#include "host/properties.h"
#include "host/redraw.h"
#include "host/watch.h"

#include <stdatomic.h>

static G_DEFINE_QUARK (postfx_host, host);
static G_DEFINE_QUARK (postfx_kind, kind);

PfxHost *
pfx_host_of (gpointer element)
{
  return g_object_get_qdata (element, host_quark ());
}

const PfxKind *
pfx_element_type_get_kind (GType type)
{
  return g_type_get_qdata (type, kind_quark ());
}

GstObject *
pfx_host_dup_material (PfxHost *host)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&host->lock);

  return host->material ? gst_object_ref (host->material) : nullptr;
}

static void
show_change (PfxHost *host)
{
  gboolean redraws;

  g_object_get (host->element, "redraw-when-paused", &redraws, nullptr);
  g_mutex_lock (&host->lock);
  redraws |= host->outer.redraws;
  g_mutex_unlock (&host->lock);
  if (redraws)
    pfx_redraw (GST_ELEMENT (host->element), &host->frame_is_out);
}

/* Until the start no file is read, so the order of properties cannot matter. */
static void
publish (GstElement *element, gpointer data)
{
  PfxHost *host = pfx_host_of (element);
  g_autoptr (GError) error = nullptr;

  if (pfx_settings_publish (host->settings,
          host->running ? PFX_LOAD_NEWLY_NAMED : PFX_LOAD_NOTHING, &error))
    show_change (host);
  pfx_post_refusal (element, error);
}

void
pfx_host_end_edit (PfxHost *host)
{
  if (!pfx_settings_has_draft (host->settings))
    return;
  /* GObject gives the notifications of overlapping calls to the last thread to
   * finish, and the streaming thread must not be left to read files. */
  if (host->animator == g_thread_self ())
    gst_element_call_async (
        GST_ELEMENT (host->element), publish, nullptr, nullptr);
  else
    publish (GST_ELEMENT (host->element), nullptr);
}

bool
pfx_host_set_value (
    PfxHost *host, guint id, GParamSpec *pspec, const GValue *value)
{
  return pfx_settings_set (host->settings, id, pspec, value,
      host->animator == g_thread_self () &&
          pspec->flags & GST_PARAM_CONTROLLABLE);
}

static bool
use_keyframes (PfxHost *host, const char *text, GError **error)
{
  g_autoptr (GstObject) material = pfx_host_dup_material (host);
  g_autoptr (PfxKeyframes) old = nullptr;
  PfxKeyframes *keyframes = nullptr;
  char *copy;

  /* Before the start, the shader that has the properties may be yet to come. */
  if (text && host->running) {
    keyframes =
        pfx_keyframes_parse (text, GST_OBJECT (host->element), material, error);
    if (!keyframes)
      return false;
  }

  copy = g_strdup (text);
  g_mutex_lock (&host->lock);
  g_free (host->keyframes_text);
  host->keyframes_text = copy;
  old = host->keyframes;
  host->keyframes = keyframes;
  g_mutex_unlock (&host->lock);
  return true;
}

static void
set_keyframes (PfxHost *host, const GValue *value)
{
  g_autofree char *text = pfx_value_dup_text (value);
  g_autoptr (GError) error = nullptr;

  g_rec_mutex_lock (&host->editing);
  use_keyframes (host, text, &error);
  g_rec_mutex_unlock (&host->editing);
  if (error)
    pfx_post_refusal (GST_ELEMENT (host->element), error);
  else
    show_change (host);
}

static char *
dup_keyframes (PfxHost *host)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&host->lock);

  return g_strdup (host->keyframes_text);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  PfxHost *host = pfx_host_of (object);

  if (id == PFX_ID_KEYFRAMES)
    set_keyframes (host, value);
  else if (id == PFX_ID_LOCATION || id == PFX_ID_CODE)
    pfx_shader_set_source (host, id, value);
  else
    pfx_host_set_value (host, id, pspec, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  PfxHost *host = pfx_host_of (object);

  if (id == PFX_ID_KEYFRAMES)
    g_value_take_string (value, dup_keyframes (host));
  else if (id == PFX_ID_LOCATION || id == PFX_ID_CODE)
    pfx_shader_get_source (host, id, value);
  else
    pfx_settings_get (host->settings, id, pspec, value);
}

/* GObject calls this once for each g_object_set (), however many it sets. */
static void
dispatch_properties_changed (
    GObject *object, guint n_pspecs, GParamSpec **pspecs)
{
  PfxHost *host = pfx_host_of (object);

  pfx_host_end_edit (host);
  G_OBJECT_CLASS (host->parent_class)
      ->dispatch_properties_changed (object, n_pspecs, pspecs);
}

void
pfx_element_set_outer (GstElement *element, PfxOuterSettings outer)
{
  PfxHost *host = pfx_host_of (element);

  g_mutex_lock (&host->lock);
  host->outer = outer;
  g_mutex_unlock (&host->lock);
}

static void
poll_files (gpointer element)
{
  PfxHost *host = pfx_host_of (element);
  g_autoptr (GError) error = nullptr;

  if (host->source)
    pfx_shader_poll (host);
  if (pfx_settings_poll_files (host->settings, &error))
    show_change (host);
  pfx_post_refusal (element, error);
}

bool
pfx_element_check_shader (GstElement *element, GError **error)
{
  PfxHost *host = pfx_host_of (element);

  if (host->source)
    return pfx_shader_refresh (host, error);
  if (host->kind->error)
    g_propagate_error (error, g_error_copy (host->kind->error));
  return !host->kind->error;
}

bool
pfx_element_start (GstElement *element, GError **error)
{
  PfxHost *host = pfx_host_of (element);
  g_autoptr (GRecMutexLocker) editing = g_rec_mutex_locker_new (&host->editing);
  g_autofree char *keyframes = dup_keyframes (host);
  GError *failure = nullptr;

  if (host->running)
    return true;

  host->running = true;
  if (pfx_element_check_shader (element, &failure) &&
      use_keyframes (host, keyframes, &failure))
    pfx_settings_publish (host->settings, PFX_LOAD_ALL_OUTDATED, &failure);
  if (failure) {
    host->running = false;
    g_propagate_error (error, failure);
    return false;
  }
  pfx_watch_start (element, poll_files);
  return true;
}

void
pfx_element_stop (GstElement *element)
{
  PfxHost *host = pfx_host_of (element);

  pfx_watch_stop (element);
  host->running = false;
  pfx_stream_stop (host);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  PfxHost *host = pfx_host_of (element);
  bool starting = transition == GST_STATE_CHANGE_READY_TO_PAUSED;
  g_autoptr (GError) error = nullptr;
  GstStateChangeReturn result;

  if (starting && !pfx_element_start (element, &error)) {
    pfx_post_error (element, error);
    return GST_STATE_CHANGE_FAILURE;
  }
  result = GST_ELEMENT_CLASS (host->parent_class)
               ->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY ||
      (starting && result == GST_STATE_CHANGE_FAILURE))
    pfx_element_stop (element);
  return result;
}

static void
finalize (GObject *object)
{
  g_autofree PfxHost *host = pfx_host_of (object);

  pfx_watch_stop (object);
  pfx_stream_clear (host);
  g_clear_pointer (&host->material, gst_object_unparent);
  g_clear_pointer (&host->source, pfx_shader_source_free);
  g_clear_pointer (&host->keyframes, pfx_keyframes_unref);
  g_free (host->keyframes_text);
  pfx_settings_free (host->settings);
  g_rec_mutex_clear (&host->editing);
  g_mutex_clear (&host->lock);
  G_OBJECT_CLASS (host->parent_class)->finalize (object);
}

static void
instance_init (GTypeInstance *instance, gpointer klass)
{
  static _Atomic guint64 last_serial;
  PfxHost *host = g_new0 (PfxHost, 1);

  g_object_set_qdata (G_OBJECT (instance), host_quark (), host);
  host->element = GST_BASE_TRANSFORM (instance);
  host->kind = pfx_element_type_get_kind (G_TYPE_FROM_INSTANCE (instance));
  host->parent_class = g_type_class_peek (host->kind->family->get_base_type ());
  host->serial = atomic_fetch_add (&last_serial, 1) + 1;
  g_rec_mutex_init (&host->editing);
  g_mutex_init (&host->lock);

  host->settings = pfx_settings_new ();
  pfx_settings_set_effect (
      host->settings, host->kind->effect, G_TYPE_FROM_INSTANCE (instance));
  pfx_settings_publish (host->settings, PFX_LOAD_NOTHING, nullptr);
  if (!host->kind->path)
    host->source = pfx_shader_source_new ();
  pfx_stream_init (host);
}

static void
describe (GstElementClass *klass, const char *title, const char *description)
{
  g_autofree char *shown = g_utf8_make_valid (title, -1);
  g_autofree char *explained =
      g_utf8_make_valid (description && *description ? description : title, -1);

  gst_element_class_set_metadata (
      klass, shown, "Filter/Effect/Video", explained, "The postfx authors");
}

static void
class_init (gpointer klass, gpointer data)
{
  GObjectClass *object_class = klass;
  PfxKind *kind = data;

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->dispatch_properties_changed = dispatch_properties_changed;
  object_class->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;
  pfx_stream_class_init (klass);

  g_object_class_install_property (
      klass, PFX_ID_ENABLED, pfx_param_spec_enabled ());
  g_object_class_install_property (
      klass, PFX_ID_N_THREADS, pfx_param_spec_n_threads ());
  g_object_class_install_property (
      klass, PFX_ID_REDRAW, pfx_param_spec_redraw ());
  g_object_class_install_property (klass, PFX_ID_SEED,
      g_param_spec_uint ("seed", "Seed", "Picks another run of anything random",
          0, G_MAXUINT, 0, PFX_PARAM_FLAGS | GST_PARAM_CONTROLLABLE));
  g_object_class_install_property (klass, PFX_ID_KEYFRAMES,
      g_param_spec_string ("keyframes", "Keyframes",
          "Animation, as \"PROPERTY: SECONDS=VALUE, SECONDS=VALUE; ...\"",
          nullptr, PFX_PARAM_FLAGS));

  if (!kind->path) {
    pfx_shader_class_init (klass);
    describe (klass, "Shader effect", "Runs a Unity image-effect shader");
    return;
  }

  /* Classes are made on demand, so a pipeline parses only what it uses. */
  if (!kind->effect)
    kind->effect = pfx_effect_load (kind->path, &kind->error);
  if (kind->effect)
    pfx_properties_install (klass, kind->effect, klass);
  describe (klass,
      kind->effect && *kind->effect->title ? kind->effect->title : kind->path,
      kind->effect ? kind->effect->description : nullptr);
}

GType
pfx_element_type_register (const char *type_name, const PfxKind *kind)
{
  static const GInterfaceInfo preset = { pfx_preset_interface_init, nullptr,
    nullptr };
  static const GInterfaceInfo child_proxy = { pfx_shader_child_proxy_init,
    nullptr, nullptr };
  PfxKind *kept = g_memdup2 (kind, sizeof *kind);
  GTypeQuery base;
  GType type;

  kept->name = g_intern_string (kind->name);
  kept->path = g_intern_string (kind->path);
  g_type_query (kind->family->get_base_type (), &base);
  type = g_type_register_static (base.type, type_name,
      &(GTypeInfo){
          .class_size = base.class_size,
          .class_init = class_init,
          .class_data = kept,
          .instance_size = base.instance_size,
          .instance_init = instance_init,
      },
      0);
  g_type_set_qdata (type, kind_quark (), kept);
  g_type_add_interface_static (type, GST_TYPE_PRESET, &preset);
  if (!kind->path)
    g_type_add_interface_static (type, GST_TYPE_CHILD_PROXY, &child_proxy);
  return type;
}
