/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/stack-effects.h"

#include "host/element.h"
#include "host/properties.h"

#include <string.h>

#define PRESET_KEY "@preset"

/* The order in which an effect's assignments are made. */
typedef enum {
  STEP_NAME,
  STEP_PRESET, /* early, so that the text can adjust it */
  STEP_OWN,
  STEP_MATERIAL
} Step;

static G_DEFINE_QUARK (postfx_recipe, recipe);

static Step
step_of (const PfxAssignment *assignment)
{
  if (g_ascii_strcasecmp (assignment->key.text, "name") == 0)
    return STEP_NAME;
  if (g_ascii_strcasecmp (assignment->key.text, PRESET_KEY) == 0)
    return STEP_PRESET;
  return strstr (assignment->key.text, "::") ? STEP_MATERIAL : STEP_OWN;
}

/* Either twin's name will do. No other plugin is so much as loaded. */
static GstElementFactory *
find_factory (const char *prefix, const char *name)
{
  const char *plain =
      g_str_has_prefix (name, prefix) ? name + strlen (prefix) : name;
  g_autofree char *full_name = g_strconcat (prefix, plain, nullptr);
  g_autoptr (GstElementFactory) listed = g_str_has_prefix (plain, "postfx")
      ? gst_element_factory_find (full_name)
      : nullptr;
  g_autoptr (GstElementFactory) factory = listed
      ? GST_ELEMENT_FACTORY (
            gst_plugin_feature_load (GST_PLUGIN_FEATURE (listed)))
      : nullptr;

  return factory &&
          pfx_element_type_get_kind (
              gst_element_factory_get_element_type (factory))
      ? g_steal_pointer (&factory)
      : nullptr;
}

static const PfxWord *
find_given_name (const PfxStackItem *item)
{
  const PfxWord *name = nullptr;

  for (guint i = 0; i < item->assignments->len; i++) {
    const PfxAssignment *assignment =
        &g_array_index (item->assignments, PfxAssignment, i);

    if (step_of (assignment) == STEP_NAME)
      name = &assignment->value;
  }
  return name;
}

static bool
is_made (const GPtrArray *effects, const char *name)
{
  for (guint i = 0; i < effects->len; i++)
    if (g_str_equal (GST_OBJECT_NAME (effects->pdata[i]), name))
      return true;
  return false;
}

static bool
is_given (const PfxStackText *stack, const char *name)
{
  for (guint i = 0; i < stack->items->len; i++) {
    const PfxWord *given =
        find_given_name (&g_array_index (stack->items, PfxStackItem, i));

    if (given && g_str_equal (given->text, name))
      return true;
  }
  return false;
}

/* Numbered within the stack, so that the same text gives the same names. */
static char *
invent_name (
    const PfxStackText *stack, const char *stem, const GPtrArray *effects)
{
  for (guint number = 0;; number++) {
    g_autofree char *name = g_strdup_printf ("%s%u", stem, number);

    if (!is_made (effects, name) && !is_given (stack, name))
      return g_steal_pointer (&name);
  }
}

static void
append_counted (GString *recipe, const char *text)
{
  g_string_append_printf (recipe, "%zu:%s", strlen (text), text);
}

static char *
write_recipe (const PfxStackText *stack, const PfxStackItem *item,
    GstElementFactory *factory, const char *name)
{
  GString *recipe = g_string_new (nullptr);

  append_counted (recipe, stack->folder ? stack->folder : "");
  append_counted (recipe, GST_OBJECT_NAME (factory));
  append_counted (recipe, name);
  for (guint i = 0; i < item->assignments->len; i++) {
    const PfxAssignment *assignment =
        &g_array_index (item->assignments, PfxAssignment, i);

    append_counted (recipe, assignment->key.text);
    append_counted (recipe, assignment->value.text);
  }
  return g_string_free (recipe, false);
}

static GstElement *
find_earlier (const GPtrArray *earlier, const char *recipe)
{
  for (guint i = 0; earlier && i < earlier->len; i++)
    if (g_str_equal (
            g_object_get_qdata (earlier->pdata[i], recipe_quark ()), recipe))
      return gst_object_ref (earlier->pdata[i]);
  return nullptr;
}

/* Returns a reference to the property's owner. */
static GObject *
look_up (GstElement *effect, const char *key, GParamSpec **pspec)
{
  g_autofree char *name = g_ascii_strdown (key, -1);
  g_autoptr (GObject) owner = nullptr;

  *pspec = nullptr;
  if (GST_IS_CHILD_PROXY (effect)) {
    gst_child_proxy_lookup (GST_CHILD_PROXY (effect), name, &owner, pspec);
  } else if (!strchr (name, ':')) {
    owner = g_object_ref (G_OBJECT (effect));
    *pspec = g_object_class_find_property (G_OBJECT_GET_CLASS (effect), name);
  }
  /* Those of the base classes, such as "parent", are no part of a look. */
  return *pspec && (*pspec)->owner_type == G_OBJECT_TYPE (owner)
      ? g_steal_pointer (&owner)
      : nullptr;
}

static bool
assign (const PfxStackText *stack, const PfxStackItem *item,
    const PfxAssignment *assignment, GstElement *effect, GError **error)
{
  const char *text = assignment->value.text;
  GParamSpec *pspec;
  g_autoptr (GObject) owner = look_up (effect, assignment->key.text, &pspec);
  g_autofree char *path = nullptr;
  g_auto (GValue) value = G_VALUE_INIT;
  g_autoptr (GError) fault = nullptr;

  if (!owner)
    return pfx_stack_text_refuse (stack, &assignment->key, error,
        "%s has no property \"%.80s\"", item->element.text,
        assignment->key.text);
  if (pfx_param_spec_is_file (pspec) && stack->folder && *text &&
      !g_path_is_absolute (text))
    text = path = g_build_filename (stack->folder, text, nullptr);

  if (pfx_value_parse (pspec, text, &value, &fault)) {
    g_object_set_property (owner, pspec->name, &value);
    if (pfx_element_check_shader (effect, &fault))
      return true;
  }
  return pfx_stack_text_refuse (
      stack, &assignment->value, error, "%s", fault->message);
}

static bool
load_preset (const PfxStackText *stack, const PfxStackItem *item,
    const PfxWord *name, GstElement *effect, GError **error)
{
  return gst_preset_load_preset (GST_PRESET (effect), name->text) ||
      pfx_stack_text_refuse (stack, name, error, "%s has no preset \"%.80s\"",
          item->element.text, name->text);
}

static bool
set_up (const PfxStackText *stack, const PfxStackItem *item, GstElement *effect,
    GError **error)
{
  for (Step step = STEP_PRESET; step <= STEP_MATERIAL; step++) {
    for (guint i = 0; i < item->assignments->len; i++) {
      const PfxAssignment *assignment =
          &g_array_index (item->assignments, PfxAssignment, i);

      if (step_of (assignment) == step &&
          !(step == STEP_PRESET
                  ? load_preset (stack, item, &assignment->value, effect, error)
                  : assign (stack, item, assignment, effect, error)))
        return false;
    }
  }
  return true;
}

static bool
add_effect (const PfxStackText *stack, const PfxStackItem *item,
    const char *prefix, const GPtrArray *earlier, GPtrArray *effects,
    GError **error)
{
  g_autofree char *lower = g_ascii_strdown (item->element.text, -1);
  g_autoptr (GstElementFactory) factory =
      find_factory (prefix, item->element.text);
  const PfxWord *given = find_given_name (item);
  g_autofree char *name = nullptr;
  g_autofree char *recipe = nullptr;
  GstElement *effect;

  if (!factory)
    factory = find_factory (prefix, lower);
  if (!factory)
    return pfx_stack_text_refuse (stack, &item->element, error,
        "\"%.80s\" is not a postfx effect", item->element.text);
  if (given && !g_utf8_validate (given->text, -1, nullptr))
    return pfx_stack_text_refuse (
        stack, given, error, "this is not UTF-8 text");
  if (given && is_made (effects, given->text))
    return pfx_stack_text_refuse (
        stack, given, error, "two effects are named \"%.80s\"", given->text);

  name = given ? g_strdup (given->text)
               : invent_name (stack,
                     GST_OBJECT_NAME (factory) + strlen (prefix), effects);
  recipe = write_recipe (stack, item, factory, name);
  effect = find_earlier (earlier, recipe);
  if (effect) {
    g_ptr_array_add (effects, effect);
    return true;
  }

  effect = gst_object_ref_sink (gst_element_factory_create (factory, name));
  g_object_set_qdata_full (
      G_OBJECT (effect), recipe_quark (), g_steal_pointer (&recipe), g_free);
  g_ptr_array_add (effects, effect);
  return set_up (stack, item, effect, error);
}

GPtrArray *
pfx_stack_make_effects (const PfxStackText *stack, const char *prefix,
    const GPtrArray *earlier, bool start, GError **error)
{
  g_autoptr (GPtrArray) effects =
      g_ptr_array_new_with_free_func (gst_object_unref);

  for (guint i = 0; i < stack->items->len; i++) {
    const PfxStackItem *item = &g_array_index (stack->items, PfxStackItem, i);
    g_autoptr (GError) fault = nullptr;

    if (!add_effect (stack, item, prefix, earlier, effects, error))
      return nullptr;
    if (start && !pfx_element_start (effects->pdata[i], &fault)) {
      pfx_stack_text_refuse (
          stack, &item->element, error, "%s", fault->message);
      return nullptr;
    }
  }
  return g_steal_pointer (&effects);
}
