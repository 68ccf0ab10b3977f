/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/catalog.h"

#include "lang/effect.h"

#include <gio/gio.h>
#include <string.h>

#define PATH_VARIABLE "GST_POSTFX_PATH"
#define USER_FOLDER "postfx"

static void
entry_free (gpointer data)
{
  PfxCatalogEntry *entry = data;

  g_free (entry->name);
  g_free (entry->path);
  g_free (entry);
}

static gint
compare_entries (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(PfxCatalogEntry *const *) a)->name,
      (*(PfxCatalogEntry *const *) b)->name);
}

static void
add_files (GPtrArray *entries, const char *folder, char **files,
    const char *suffix, bool built_in)
{
  GPtrArray *found = g_ptr_array_new ();

  for (char **file = files; file && *file; file++) {
    PfxCatalogEntry *entry;

    if (**file == '.' || !g_str_has_suffix (*file, suffix))
      continue;
    entry = g_new (PfxCatalogEntry, 1);
    entry->name = g_strndup (*file, strlen (*file) - strlen (suffix));
    entry->path = g_strconcat (folder, "/", *file, nullptr);
    entry->built_in = built_in;
    g_ptr_array_add (found, entry);
  }
  g_ptr_array_sort (found, compare_entries);
  g_ptr_array_extend_and_steal (entries, found);
}

static void
add_folder (GPtrArray *entries, const char *folder, const char *suffix)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, nullptr);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) files = nullptr;
  const char *file;

  while (dir && (file = g_dir_read_name (dir)))
    g_strv_builder_add (builder, file);
  files = g_strv_builder_end (builder);
  add_files (entries, folder, files, suffix, false);
}

static GPtrArray *
list (const char *resource, const char *suffix)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func (entry_free);
  g_autofree char *uri = g_strconcat ("resource://", resource, nullptr);
  g_auto (GStrv) built_in =
      g_resources_enumerate_children (resource, 0, nullptr);
  const char *search_path = g_getenv (PATH_VARIABLE);
  g_auto (GStrv) folders =
      g_strsplit (search_path ? search_path : "", G_SEARCHPATH_SEPARATOR_S, -1);
  g_autofree char *user_folder =
      g_build_filename (g_get_user_data_dir (), USER_FOLDER, nullptr);

  add_files (entries, uri, built_in, suffix, true);
  for (char **folder = folders; *folder; folder++)
    add_folder (entries, *folder, suffix);
  add_folder (entries, user_folder, suffix);
  return entries;
}

GPtrArray *
pfx_catalog_list_effects (void)
{
  return list (PFX_EFFECTS_RESOURCE, PFX_SHADER_SUFFIX);
}

GPtrArray *
pfx_catalog_list_looks (void)
{
  return list (PFX_EFFECTS_RESOURCE "/looks", PFX_STACK_SUFFIX);
}

char *
pfx_catalog_find_look (const char *name, GError **error)
{
  g_autoptr (GPtrArray) looks = pfx_catalog_list_looks ();
  g_autoptr (GString) names = g_string_new (nullptr);

  for (guint i = 0; i < looks->len; i++) {
    const PfxCatalogEntry *look = looks->pdata[i];

    if (g_ascii_strcasecmp (look->name, name) == 0)
      return g_strdup (look->path);
    g_string_append_printf (names, "%s%s", i ? ", " : "; try ", look->name);
  }
  g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
      "there is no look \"%s\"%s", name, names->str);
  return nullptr;
}

void
pfx_catalog_add_dependency (GstPlugin *plugin)
{
  /* The registry stores these, so they name variables and not their values. */
  static const char *folders[] = { PATH_VARIABLE, "XDG_DATA_HOME/" USER_FOLDER,
    "HOME/.local/share/" USER_FOLDER, nullptr };
  static const char *suffixes[] = { PFX_SHADER_SUFFIX, ".cginc", ".hlsl",
    nullptr };

  gst_plugin_add_dependency (plugin, folders, nullptr, suffixes,
      GST_PLUGIN_DEPENDENCY_FLAG_FILE_NAME_IS_SUFFIX);
}
