/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/stack.h"

#include "host/catalog.h"
#include "host/chain-bin.h"
#include "host/messages.h"
#include "host/presets.h"
#include "host/properties.h"
#include "host/stack-effects.h"
#include "host/watch.h"

#include <string.h>

/* The three ways to give the text. Setting one unsets the others. */
enum {
  PROP_EFFECTS = 1,
  PROP_LOCATION,
  PROP_LOOK
};

typedef struct {
  PfxChainBin parent;

  GRecMutex editing;
  guint source_id; /* the property that is set, or 0 */
  char *source;
  PfxStamp stamp;
  bool running;
} Stack;

typedef struct {
  PfxChainBinClass parent_class;
  const PfxFamily *family;
} StackClass;

static GstElementClass *
get_parent_class (void)
{
  return g_type_class_peek (PFX_TYPE_CHAIN_BIN);
}

static PfxStackText *
read_text (Stack *self, guint id, const char *source, GError **error)
{
  g_autofree char *path = nullptr;

  if (!source || id == PROP_EFFECTS)
    return pfx_stack_text_parse (
        source, source ? strlen (source) : 0, "effects", error);

  path = id == PROP_LOOK ? pfx_catalog_find_look (source, error)
                         : g_strdup (source);
  pfx_stamp_take (&self->stamp, path);
  return path ? pfx_stack_text_load (path, error) : nullptr;
}

/* Called with `editing`. */
static bool
load (Stack *self, guint id, const char *source, GError **error)
{
  const StackClass *klass = (StackClass *) G_OBJECT_GET_CLASS (self);
  g_autoptr (PfxStackText) text = read_text (self, id, source, error);
  g_autoptr (GPtrArray) earlier = pfx_chain_bin_dup_effects (&self->parent);
  g_autoptr (GPtrArray) effects = text
      ? pfx_stack_make_effects (
            text, klass->family->prefix, earlier, self->running, error)
      : nullptr;

  if (effects)
    pfx_chain_bin_set_effects (&self->parent, effects);
  return effects != nullptr;
}

/* A bad file becomes the source all the same, so that mending it shows. */
static void
set_source (Stack *self, guint id, const char *source, GError **error)
{
  if (!load (self, id, source, error) && self->running && id == PROP_EFFECTS)
    return;
  if (!source || id == PROP_EFFECTS)
    pfx_stamp_clear (&self->stamp);
  g_free (self->source);
  self->source = g_strdup (source);
  self->source_id = source ? id : 0;
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  Stack *self = (Stack *) object;
  g_autofree char *source = pfx_value_dup_text (value);
  g_autoptr (GError) error = nullptr;

  g_rec_mutex_lock (&self->editing);
  /* NULL unsets only its own property; "" empties the stack. */
  if (g_value_get_string (value) || id == self->source_id)
    set_source (self, id, source, self->running ? &error : nullptr);
  g_rec_mutex_unlock (&self->editing);
  pfx_post_refusal (GST_ELEMENT (self), error);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  Stack *self = (Stack *) object;
  g_autoptr (GRecMutexLocker) editing = g_rec_mutex_locker_new (&self->editing);

  g_value_set_string (value, id == self->source_id ? self->source : nullptr);
}

static void
poll_file (gpointer object)
{
  Stack *self = object;
  g_autoptr (GError) error = nullptr;

  /* The editor may be waiting for this thread to finish with an effect. */
  if (!g_rec_mutex_trylock (&self->editing))
    return;
  if (pfx_stamp_poll (&self->stamp))
    load (self, self->source_id, self->source, &error);
  g_rec_mutex_unlock (&self->editing);
  pfx_post_refusal (object, error);
}

/* Effects that are there already stay, with any values set on them since. */
static bool
start (Stack *self, GError **error)
{
  g_autoptr (GRecMutexLocker) editing = g_rec_mutex_locker_new (&self->editing);

  self->running = true;
  if (!load (self, self->source_id, self->source, error))
    return false;
  pfx_watch_start (self, poll_file);
  return true;
}

/* Some effects may have been started without ever changing state. */
static void
stop (Stack *self)
{
  g_autoptr (GPtrArray) effects = nullptr;

  pfx_watch_stop (self);
  g_rec_mutex_lock (&self->editing);
  self->running = false;
  effects = pfx_chain_bin_dup_effects (&self->parent);
  g_rec_mutex_unlock (&self->editing);
  for (guint i = 0; i < effects->len; i++)
    pfx_element_stop (effects->pdata[i]);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  bool starting = transition == GST_STATE_CHANGE_READY_TO_PAUSED;
  g_autoptr (GError) error = nullptr;
  GstStateChangeReturn result;

  if (starting && !start ((Stack *) element, &error)) {
    stop ((Stack *) element);
    pfx_post_error (element, error);
    return GST_STATE_CHANGE_FAILURE;
  }
  result = get_parent_class ()->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY ||
      (starting && result == GST_STATE_CHANGE_FAILURE))
    stop ((Stack *) element);
  return result;
}

static void
finalize (GObject *object)
{
  Stack *self = (Stack *) object;

  pfx_watch_stop (self);
  pfx_stamp_clear (&self->stamp);
  g_free (self->source);
  g_rec_mutex_clear (&self->editing);
  G_OBJECT_CLASS (get_parent_class ())->finalize (object);
}

static void
instance_init (GTypeInstance *instance, gpointer klass)
{
  g_rec_mutex_init (&((Stack *) instance)->editing);
}

static void
class_init (gpointer klass, gpointer data)
{
  GObjectClass *object_class = klass;
  const PfxFamily *family = data;
  GstElementClass *effect_class = g_type_class_ref (family->get_base_type ());

  ((StackClass *) klass)->family = family;
  object_class->set_property = set_property;
  object_class->get_property = get_property;
  object_class->finalize = finalize;
  GST_ELEMENT_CLASS (klass)->change_state = change_state;

  g_object_class_install_property (klass, PROP_EFFECTS,
      g_param_spec_string ("effects", "Effects",
          "postfx effects, in gst-launch syntax", nullptr, PFX_PARAM_FLAGS));
  g_object_class_install_property (klass, PROP_LOCATION,
      pfx_param_spec_file ("location", "Location",
          "File of effects, reloaded when it is saved"));
  g_object_class_install_property (klass, PROP_LOOK,
      g_param_spec_string ("look", "Look",
          "Name of a built-in or installed file of effects", nullptr,
          PFX_PARAM_FLAGS));

  gst_element_class_set_static_metadata (klass, "Effect stack",
      "Filter/Effect/Video", "A chain of effects that can be edited live",
      "The postfx authors");
  gst_element_class_add_pad_template (
      klass, gst_element_class_get_pad_template (effect_class, "sink"));
  gst_element_class_add_pad_template (
      klass, gst_element_class_get_pad_template (effect_class, "src"));
  g_type_class_unref (effect_class);
}

GType
pfx_stack_type_register (const char *type_name, const PfxFamily *family)
{
  static const GInterfaceInfo preset = { pfx_preset_interface_init, nullptr,
    nullptr };
  GType type = g_type_register_static (PFX_TYPE_CHAIN_BIN, type_name,
      &(GTypeInfo){
          .class_size = sizeof (StackClass),
          .class_init = class_init,
          .class_data = family,
          .instance_size = sizeof (Stack),
          .instance_init = instance_init,
      },
      0);

  g_type_add_interface_static (type, GST_TYPE_PRESET, &preset);
  return type;
}
