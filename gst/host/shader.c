/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the shader element adds: a source that can change, and its material. */

#include "host/host.h"
#include "host/messages.h"
#include "host/properties.h"
#include "host/watch.h"

struct PfxShaderSource {
  char *location, *code; /* at most one */
  GArray *stamps; /* the location's, then those of its includes */
  bool failed;
};

static void
stamp_clear (gpointer stamp)
{
  pfx_stamp_clear (stamp);
}

PfxShaderSource *
pfx_shader_source_new (void)
{
  PfxShaderSource *source = g_new0 (PfxShaderSource, 1);

  source->stamps = g_array_new (false, true, sizeof (PfxStamp));
  g_array_set_clear_func (source->stamps, stamp_clear);
  return source;
}

void
pfx_shader_source_free (PfxShaderSource *source)
{
  g_free (source->location);
  g_free (source->code);
  g_array_unref (source->stamps);
  g_free (source);
}

static void
watch_file (GArray *stamps, const char *path)
{
  for (guint i = 0; i < stamps->len; i++)
    if (g_str_equal (g_array_index (stamps, PfxStamp, i).path, path))
      return;
  g_array_set_size (stamps, stamps->len + 1);
  pfx_stamp_take (&g_array_index (stamps, PfxStamp, stamps->len - 1), path);
}

/* Includes stay watched after a broken save, as the mending may be in one. */
static PfxEffect *
load_and_watch (PfxShaderSource *source, GError **error)
{
  PfxEffect *effect;

  for (guint i = 0; i < source->stamps->len; i++) {
    PfxStamp *stamp = &g_array_index (source->stamps, PfxStamp, i);

    pfx_stamp_take (stamp, stamp->path);
  }
  watch_file (source->stamps, source->location);
  effect = pfx_effect_load (source->location, error);
  for (char **file = effect ? effect->files : nullptr; file && *file; file++)
    watch_file (source->stamps, *file);
  return effect;
}

static void
replace_material (PfxHost *host, GType type)
{
  GstChildProxy *proxy = GST_CHILD_PROXY (host->element);
  g_autoptr (GstObject) old = pfx_host_dup_material (host);
  GstObject *material;

  if (type == (old ? G_OBJECT_TYPE (old) : G_TYPE_INVALID))
    return;
  material = type ? pfx_material_new (type, host, old) : nullptr;
  g_mutex_lock (&host->lock);
  host->material = material;
  g_mutex_unlock (&host->lock);

  if (old) {
    gst_child_proxy_child_removed (proxy, G_OBJECT (old), "material");
    gst_object_unparent (old);
  }
  if (material)
    gst_child_proxy_child_added (proxy, G_OBJECT (material), "material");
}

/* Called with `editing`. */
static bool
parse (PfxHost *host, GError **error)
{
  PfxShaderSource *source = host->source;
  g_autoptr (PfxEffect) effect = nullptr;
  GType type = G_TYPE_INVALID;

  if (source->location)
    effect = load_and_watch (source, error);
  else if (source->code)
    effect = pfx_effect_from_code (source->code, error);
  source->failed = !effect && (source->location || source->code);
  if (source->failed)
    return false;

  if (effect)
    type = pfx_material_type_for (effect, G_OBJECT_GET_CLASS (host->element));
  pfx_settings_set_effect (host->settings, effect, type);
  replace_material (host, type);
  return true;
}

void
pfx_shader_set_source (PfxHost *host, guint id, const GValue *value)
{
  PfxShaderSource *source = host->source;
  char **chosen = id == PFX_ID_CODE ? &source->code : &source->location;
  char *text = pfx_value_dup_text (value);
  g_autoptr (GError) error = nullptr;

  g_rec_mutex_lock (&host->editing);
  /* Unsetting one of the two leaves the other. */
  if (text || *chosen) {
    g_clear_pointer (&source->location, g_free);
    g_clear_pointer (&source->code, g_free);
    g_array_set_size (source->stamps, 0);
    *chosen = text;
    parse (host, &error);
  }
  g_rec_mutex_unlock (&host->editing);

  /* Otherwise the start will report it. */
  if (host->running)
    pfx_post_refusal (GST_ELEMENT (host->element), error);
}

void
pfx_shader_get_source (PfxHost *host, guint id, GValue *value)
{
  g_autoptr (GRecMutexLocker) editing = g_rec_mutex_locker_new (&host->editing);

  g_value_set_string (
      value, id == PFX_ID_CODE ? host->source->code : host->source->location);
}

bool
pfx_shader_refresh (PfxHost *host, GError **error)
{
  g_autoptr (GRecMutexLocker) editing = g_rec_mutex_locker_new (&host->editing);
  const GArray *stamps = host->source->stamps;
  bool outdated = host->source->failed;

  for (guint i = 0; i < stamps->len; i++)
    outdated |= pfx_stamp_is_stale (&g_array_index (stamps, PfxStamp, i));
  return !outdated || parse (host, error);
}

void
pfx_shader_poll (PfxHost *host)
{
  const GArray *stamps = host->source->stamps;
  g_autoptr (GError) error = nullptr;
  bool saved = false;

  g_rec_mutex_lock (&host->editing);
  for (guint i = 0; i < stamps->len; i++)
    saved |= pfx_stamp_poll (&g_array_index (stamps, PfxStamp, i));
  saved = saved && parse (host, &error);
  g_rec_mutex_unlock (&host->editing);

  if (saved)
    pfx_host_end_edit (host);
  pfx_post_refusal (GST_ELEMENT (host->element), error);
}

static GObject *
get_child_by_index (GstChildProxy *proxy, guint index)
{
  return index == 0 ? (GObject *) pfx_host_dup_material (pfx_host_of (proxy))
                    : nullptr;
}

static guint
get_children_count (GstChildProxy *proxy)
{
  g_autoptr (GObject) material = get_child_by_index (proxy, 0);

  return material != nullptr;
}

void
pfx_shader_child_proxy_init (gpointer iface, gpointer data)
{
  GstChildProxyInterface *proxy = iface;

  proxy->get_child_by_index = get_child_by_index;
  proxy->get_children_count = get_children_count;
}

void
pfx_shader_class_init (GObjectClass *klass)
{
  g_object_class_install_property (klass, PFX_ID_LOCATION,
      pfx_param_spec_file ("location", "Location",
          "Shader file, reloaded when it is saved; its properties are those "
          "of the child \"material\""));
  g_object_class_install_property (klass, PFX_ID_CODE,
      g_param_spec_string ("code", "Code",
          "Body of a fragment function with c, uv and t in scope, in place of "
          "a file",
          nullptr, PFX_PARAM_FLAGS));
  g_object_class_install_property (klass, PFX_ID_PASS,
      g_param_spec_int ("pass", "Pass",
          "The one pass to run, counting from 0 (-1 = all, in order)", -1,
          G_MAXINT, -1, PFX_PARAM_FLAGS | GST_PARAM_CONTROLLABLE));
}
