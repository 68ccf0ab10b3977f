/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/family.h"

#include "host/catalog.h"
#include "host/element.h"
#include "host/messages.h"
#include "host/stack.h"

#include <string.h>

bool
pfx_job_keeps_meta (const PfxJob *job, GstBuffer *input, GstMeta *meta)
{
  /* Such a crop has been made. */
  if (meta == (GstMeta *) pfx_format_find_crop (job->input, input))
    return false;
  return pfx_layout_equal (&job->scene.input, &job->scene.output) ||
      !gst_meta_api_type_has_tag (meta->info->api,
          g_quark_from_static_string (GST_META_TAG_VIDEO_COLORSPACE_STR));
}

static char *
name_element (const PfxFamily *family, const char *name)
{
  return g_strconcat (family->prefix, "postfx", name, nullptr);
}

static char *
name_type (const PfxFamily *family, const char *name)
{
  return g_strdup_printf ("%sPostfx%c%s", family->type_prefix,
      g_ascii_toupper (*name), *name ? name + 1 : "");
}

static bool
register_element (
    GstPlugin *plugin, const PfxFamily *family, const char *name, GType type)
{
  g_autofree char *element_name = name_element (family, name);

  return gst_element_register (plugin, element_name, GST_RANK_NONE, type);
}

static bool
register_effect (GstPlugin *plugin, const PfxKind *kind)
{
  g_autofree char *type_name = name_type (kind->family, kind->name);

  return register_element (plugin, kind->family, kind->name,
      pfx_element_type_register (type_name, kind));
}

/* `known` tells whether the registry has this element from an earlier scan. */
static const char *
check_name (GstPlugin *plugin, const PfxKind *kind, bool *known)
{
  g_autofree char *type_name = name_type (kind->family, kind->name);
  g_autofree char *element_name = name_element (kind->family, kind->name);
  g_autoptr (GstPluginFeature) feature =
      gst_registry_lookup_feature (gst_registry_get (), element_name);

  *known = feature != nullptr;
  if (kind->name[strspn (
          kind->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")])
    return "an element's name may have only letters, digits, - and _";
  /* The texture element has no twins, but its name is no effect's. */
  if (g_type_from_name (type_name) || g_str_equal (kind->name, "texture") ||
      (feature &&
          g_strcmp0 (gst_plugin_feature_get_plugin_name (feature),
              gst_plugin_get_name (plugin)) != 0))
    return "its name is taken";
  return nullptr;
}

/* Never g_warning (): where that is fatal, it would blacklist the plugin. */
static void
skip (const char *path, const char *cause)
{
  GST_WARNING ("skipping %s: %s", path, cause);
  g_message ("Warning: skipping %s: %s", path, cause);
}

static void
register_installed (GstPlugin *plugin, PfxKind *kind)
{
  g_autoptr (GError) error = nullptr;
  bool known;
  const char *fault = check_name (plugin, kind, &known);

  if (fault) {
    skip (kind->path, fault);
    return;
  }
  if (!known)
    kind->effect = pfx_effect_load (kind->path, &error);
  if (error)
    skip (kind->path, error->message);
  else
    register_effect (plugin, kind);
}

bool
pfx_family_register (const PfxFamily *family, GstPlugin *plugin)
{
  g_autoptr (GPtrArray) effects = pfx_catalog_list_effects ();
  g_autofree char *stack_name = name_type (family, "stack");
  bool registered;

  pfx_debug_init ();
  pfx_catalog_add_dependency (plugin);
  registered = register_effect (
                   plugin, &(PfxKind){ .family = family, .name = "shader" }) &&
      register_element (plugin, family, "stack",
          pfx_stack_type_register (stack_name, family));

  for (guint i = 0; i < effects->len && registered; i++) {
    const PfxCatalogEntry *entry = effects->pdata[i];
    PfxKind kind = {
      .family = family,
      .name = g_str_equal (entry->name, "postfx") ? "" : entry->name,
      .path = entry->path,
    };

    if (entry->built_in)
      registered = register_effect (plugin, &kind);
    else
      register_installed (plugin, &kind);
  }
  return registered;
}
