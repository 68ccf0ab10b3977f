/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfx list: the effects and looks, built in and installed. */

#include "cli/commands.h"
#include "host/catalog.h"

#include <gio/gio.h>

static void
print_effect (const char *suffix)
{
  g_autofree char *name = g_strconcat (
      g_str_equal (suffix, "postfx") ? "" : "postfx", suffix, nullptr);
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (name);

  if (factory)
    g_print ("  %-20s%s\n", name,
        gst_element_factory_get_metadata (
            factory, GST_ELEMENT_METADATA_DESCRIPTION));
}

/* A look describes itself in its first comment that is not a licence. */
static void
print_look (const PfxCatalogEntry *look)
{
  g_autoptr (GFile) file = look->built_in ? g_file_new_for_uri (look->path)
                                          : g_file_new_for_path (look->path);
  g_autoptr (GRegex) comment =
      g_regex_new ("^(?:\\xef\\xbb\\xbf)?#\\h*+(?!SPDX)([^\\r\\n]+)",
          G_REGEX_MULTILINE | G_REGEX_RAW, 0, nullptr);
  g_autoptr (GMatchInfo) match = nullptr;
  g_autofree char *text = nullptr;
  g_autofree char *description = nullptr;

  if (g_file_query_file_type (file, 0, nullptr) == G_FILE_TYPE_REGULAR &&
      g_file_load_contents (file, nullptr, &text, nullptr, nullptr, nullptr) &&
      g_regex_match (comment, text, 0, &match))
    description = g_match_info_fetch (match, 1);
  g_print ("  %-20s%s\n", look->name,
      description && g_utf8_validate (description, -1, nullptr) ? description
                                                                : "");
}

bool
pfx_list (GOptionContext *context, char **argv, GError **error)
{
  g_auto (GStrv) arguments =
      pfx_parse_options (context, nullptr, argv, 0, 0, error);
  if (!arguments)
    return false;

  g_autoptr (GPtrArray) effects = pfx_catalog_list_effects ();
  g_autoptr (GPtrArray) looks = pfx_catalog_list_looks ();
  g_print ("Effects (\"gst-inspect-1.0 NAME\" shows the properties):\n");
  for (guint i = 0; i < effects->len; i++)
    print_effect (((PfxCatalogEntry *) effects->pdata[i])->name);
  print_effect ("shader");
  g_print ("\nLooks:\n");
  for (guint i = 0; i < looks->len; i++)
    print_look (looks->pdata[i]);
  return true;
}
