/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The shader element's child, which has the shader's properties. It holds no
 * values: they are the element's. One that a reload has replaced passes calls
 * on to its successor, so an application may keep it. */

#include "host/host.h"
#include "host/properties.h"

typedef struct {
  GstObject parent;
  GWeakRef element;
} Material;

typedef struct {
  const PfxEffect *effect;
  GObjectClass *element_class;
} Recipe;

static GObjectClass *
get_parent_class (void)
{
  return g_type_class_peek (GST_TYPE_OBJECT);
}

static GstObject *
find_successor (PfxHost *host, GObject *material, GParamSpec *pspec)
{
  g_autoptr (GstObject) successor = pfx_host_dup_material (host);
  GParamSpec *namesake = successor && G_OBJECT (successor) != material
      ? g_object_class_find_property (
            G_OBJECT_GET_CLASS (successor), pspec->name)
      : nullptr;

  return namesake && namesake->value_type == pspec->value_type
      ? g_steal_pointer (&successor)
      : nullptr;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  g_autoptr (GstElement) element =
      g_weak_ref_get (&((Material *) object)->element);
  PfxHost *host = element ? pfx_host_of (element) : nullptr;
  g_autoptr (GstObject) successor = nullptr;
  g_auto (GValue) in_range = G_VALUE_INIT;

  if (!host || pfx_host_set_value (host, id, pspec, value))
    return;
  successor = find_successor (host, object, pspec);
  if (!successor)
    return;
  g_value_init (&in_range, pspec->value_type);
  g_value_copy (value, &in_range);
  g_param_value_validate (g_object_class_find_property (
                              G_OBJECT_GET_CLASS (successor), pspec->name),
      &in_range);
  g_object_set_property (G_OBJECT (successor), pspec->name, &in_range);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_autoptr (GstElement) element =
      g_weak_ref_get (&((Material *) object)->element);
  PfxHost *host = element ? pfx_host_of (element) : nullptr;
  g_autoptr (GstObject) successor = nullptr;

  if (host && pfx_settings_get (host->settings, id, pspec, value))
    return;
  successor = host ? find_successor (host, object, pspec) : nullptr;
  if (successor)
    g_object_get_property (G_OBJECT (successor), pspec->name, value);
  else
    g_param_value_set_default (pspec, value);
}

static void
dispatch_properties_changed (
    GObject *object, guint n_pspecs, GParamSpec **pspecs)
{
  g_autoptr (GstElement) element =
      g_weak_ref_get (&((Material *) object)->element);

  if (element)
    pfx_host_end_edit (pfx_host_of (element));
  get_parent_class ()->dispatch_properties_changed (object, n_pspecs, pspecs);
}

static void
finalize (GObject *object)
{
  g_weak_ref_clear (&((Material *) object)->element);
  get_parent_class ()->finalize (object);
}

static void
class_init (gpointer klass, gpointer data)
{
  GObjectClass *object_class = klass;
  const Recipe *recipe = data;

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->dispatch_properties_changed = dispatch_properties_changed;
  object_class->finalize = finalize;
  pfx_properties_install (klass, recipe->effect, recipe->element_class);
}

/* Types are never freed, so shaders with the same properties share one. */
GType
pfx_material_type_for (const PfxEffect *effect, GObjectClass *element_class)
{
  G_LOCK_DEFINE_STATIC (types);
  g_autofree char *signature = pfx_properties_signature (effect);
  g_autofree char *name = g_strdup_printf (
      "%sMaterial-%.16s", G_OBJECT_CLASS_NAME (element_class), signature);
  Recipe recipe = { effect, element_class };
  GType type;

  G_LOCK (types);
  type = g_type_from_name (name);
  if (!type) {
    type = g_type_register_static (GST_TYPE_OBJECT, name,
        &(GTypeInfo){
            .class_size = sizeof (GstObjectClass),
            .class_init = class_init,
            .class_data = &recipe,
            .instance_size = sizeof (Material),
        },
        0);
    /* The class is made once, and now, while the recipe lasts. */
    g_type_class_ref (type);
  }
  G_UNLOCK (types);
  return type;
}

/* A binding is tied to its object for life, so make its like. */
static void
rebind (GstControlBinding *binding, GstObject *material)
{
  guint n_pspecs, n_copied = 0;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (binding), &n_pspecs);
  g_autofree const char **names = g_new (const char *, n_pspecs);
  g_autofree GValue *values = g_new0 (GValue, n_pspecs);
  GstControlBinding *copy;

  for (guint i = 0; i < n_pspecs; i++) {
    if ((pspecs[i]->flags & G_PARAM_READWRITE) != G_PARAM_READWRITE ||
        pspecs[i]->owner_type == GST_TYPE_OBJECT)
      continue;
    names[n_copied] = pspecs[i]->name;
    g_object_get_property (
        G_OBJECT (binding), pspecs[i]->name, &values[n_copied]);
    if (g_str_equal (pspecs[i]->name, "object"))
      g_value_set_object (&values[n_copied], material);
    n_copied++;
  }
  copy = GST_CONTROL_BINDING (g_object_new_with_properties (
      G_OBJECT_TYPE (binding), n_copied, names, values));
  gst_control_binding_set_disabled (
      copy, gst_control_binding_is_disabled (binding));
  gst_object_add_control_binding (material, copy);
  for (guint i = 0; i < n_copied; i++)
    g_value_unset (&values[i]);
}

static void
carry_bindings (GstObject *old, GstObject *material)
{
  guint n_pspecs;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (material), &n_pspecs);

  for (guint i = 0; i < n_pspecs; i++) {
    g_autoptr (GstControlBinding) binding =
        gst_object_get_control_binding (old, pspecs[i]->name);

    if (binding && pspecs[i]->flags & GST_PARAM_CONTROLLABLE &&
        G_TYPE_FUNDAMENTAL (binding->pspec->value_type) ==
            G_TYPE_FUNDAMENTAL (pspecs[i]->value_type))
      rebind (binding, material);
  }
}

GstObject *
pfx_material_new (GType type, PfxHost *host, GstObject *old)
{
  GstObject *material = g_object_new (type, "name", "material", nullptr);

  gst_object_set_parent (material, GST_OBJECT (host->element));
  g_weak_ref_set (&((Material *) material)->element, host->element);
  if (old)
    carry_bindings (old, material);
  return material;
}
