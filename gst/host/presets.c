/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Presets are GStreamer's usual .prs files in its usual folders, under a name
 * that twins share. GStreamer's own implementation cannot serve: it does not
 * read resources, stores the element's name, garbles strings with spaces, and
 * lists a shader's properties before it has set the shader. */

#include "host/presets.h"

#include "lang/effect.h"

#include <gio/gio.h>
#include <string.h>

#define HEADER "_presets_"
#define META_PREFIX "_meta/"

/* "GstPostfxWater", also for its twins. */
static char *
name_files (GstPreset *preset)
{
  return g_strconcat (
      "Gst", strstr (G_OBJECT_TYPE_NAME (preset), "Postfx"), nullptr);
}

static char *
find_in_folder (GstPreset *preset, const char *folder)
{
  g_autofree char *name = name_files (preset);

  return g_strdup_printf ("%s/%s.prs", folder, name);
}

static char *
find_user_folder (void)
{
  return g_build_filename (
      g_get_user_data_dir (), "gstreamer-1.0", "presets", nullptr);
}

static GKeyFile *
parse_presets (GBytes *bytes)
{
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  GKeyFile *file = g_key_file_new ();
  gsize size = 0;
  const char *text = bytes ? g_bytes_get_data (bytes, &size) : nullptr;
  gsize skip = size >= 3 && memcmp (text, byte_order_mark, 3) == 0 ? 3 : 0;

  if (text &&
      !g_key_file_load_from_data (
          file, text + skip, size - skip, G_KEY_FILE_KEEP_COMMENTS, nullptr))
    g_clear_pointer (&file, g_key_file_unref);
  return file;
}

/* Empty if the file is missing, and NULL if it is broken. */
static GKeyFile *
read_folder (GstPreset *preset, const char *folder)
{
  g_autofree char *path = find_in_folder (preset, folder);
  g_autoptr (GBytes) bytes = nullptr;
  GKeyFile *file;
  char *text;
  gsize size;

  if (g_file_get_contents (path, &text, &size, nullptr))
    bytes = g_bytes_new_take (text, size);
  file = parse_presets (bytes);
  if (!file)
    g_message ("%s is not a file of presets", path);
  return file;
}

static GKeyFile *
read_user_file (GstPreset *preset)
{
  g_autofree char *folder = find_user_folder ();

  return read_folder (preset, folder);
}

static bool
write_user_file (GstPreset *preset, GKeyFile *file)
{
  g_autofree char *folder = find_user_folder ();
  g_autofree char *path = find_in_folder (preset, folder);
  g_autofree char *name = name_files (preset);

  g_key_file_set_string (file, HEADER, "element-name", name);
  g_key_file_set_string (file, HEADER, "version", POSTFX_VERSION);
  return g_mkdir_with_parents (folder, 0755) == 0 &&
      g_key_file_save_to_file (file, path, nullptr);
}

static void
copy_preset (
    GKeyFile *to, const char *new_name, GKeyFile *from, const char *name)
{
  g_auto (GStrv) keys = g_key_file_get_keys (from, name, nullptr, nullptr);

  g_key_file_remove_group (to, new_name, nullptr);
  for (char **key = keys; *key; key++) {
    g_autofree char *value = g_key_file_get_value (from, name, *key, nullptr);

    g_key_file_set_value (to, new_name, *key, value);
  }
}

/* Frees `file`. */
static void
overlay (GKeyFile *all, GKeyFile *file)
{
  g_auto (GStrv) names = file ? g_key_file_get_groups (file, nullptr) : nullptr;

  for (char **name = names; name && *name; name++)
    if (**name != '_')
      copy_preset (all, *name, file, *name);
  g_clear_pointer (&file, g_key_file_unref);
}

static GKeyFile *
read_all (GstPreset *preset)
{
  const char *search_path = g_getenv ("GST_PRESET_PATH");
  g_auto (GStrv) folders =
      g_strsplit (search_path ? search_path : "", G_SEARCHPATH_SEPARATOR_S, -1);
  g_autofree char *resource =
      find_in_folder (preset, PFX_EFFECTS_RESOURCE "/presets");
  g_autoptr (GBytes) built_in = g_resources_lookup_data (resource, 0, nullptr);
  GKeyFile *all = g_key_file_new ();

  overlay (all, parse_presets (built_in));
  for (guint i = g_strv_length (folders); i-- > 0;)
    overlay (all, read_folder (preset, folders[i]));
  if (gst_preset_get_app_dir ())
    overlay (all, read_folder (preset, gst_preset_get_app_dir ()));
  overlay (all, read_user_file (preset));
  return all;
}

static gint
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static char **
get_preset_names (GstPreset *preset)
{
  g_autoptr (GKeyFile) all = read_all (preset);
  gsize count;
  char **names = g_key_file_get_groups (all, &count);

  qsort (names, count, sizeof *names, compare_names);
  return names;
}

/* How a look is rendered is no part of it. */
static bool
is_part_of_look (const GParamSpec *pspec, GObject *object)
{
  return pspec->owner_type == G_OBJECT_TYPE (object) &&
      !g_str_equal (pspec->name, "n-threads") &&
      !g_str_equal (pspec->name, "redraw-when-paused");
}

static void
list_properties (GStrvBuilder *names, GObject *object, const char *prefix)
{
  guint count;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (object), &count);

  for (guint i = 0; i < count; i++) {
    g_autofree char *name = g_strconcat (prefix, pspecs[i]->name, nullptr);

    if (is_part_of_look (pspecs[i], object))
      g_strv_builder_add (names, name);
  }

  count = GST_IS_CHILD_PROXY (object)
      ? gst_child_proxy_get_children_count (GST_CHILD_PROXY (object))
      : 0;
  for (guint i = 0; i < count; i++) {
    g_autoptr (GObject) child =
        gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (object), i);
    g_autofree char *child_prefix = child
        ? g_strconcat (prefix, GST_OBJECT_NAME (child), "::", nullptr)
        : nullptr;

    if (child)
      list_properties (names, child, child_prefix);
  }
}

static char **
get_property_names (GstPreset *preset)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  list_properties (names, G_OBJECT (preset), "");
  return g_strv_builder_end (names);
}

/* Returns a reference to the object that has the property, or NULL. */
static GObject *
look_up (GstPreset *preset, const char *name, GParamSpec **pspec)
{
  GObject *owner = nullptr;

  if (GST_IS_CHILD_PROXY (preset)) {
    gst_child_proxy_lookup (GST_CHILD_PROXY (preset), name, &owner, pspec);
    return owner;
  }
  *pspec = g_object_class_find_property (G_OBJECT_GET_CLASS (preset), name);
  return *pspec ? g_object_ref (G_OBJECT (preset)) : nullptr;
}

static bool
load_value (GstPreset *preset, const char *name, const char *text)
{
  GParamSpec *pspec;
  g_autoptr (GObject) owner = look_up (preset, name, &pspec);
  g_auto (GValue) value = G_VALUE_INIT;

  /* A preset outlives the properties that a shader drops. */
  if (!owner || !is_part_of_look (pspec, owner))
    return true;
  g_value_init (&value, pspec->value_type);
  if (!gst_value_deserialize (&value, text) ||
      g_param_value_validate (pspec, &value)) {
    g_message (
        "a preset gives %s the value %s, which it does not take", name, text);
    return false;
  }
  g_object_set_property (owner, pspec->name, &value);
  return true;
}

/* A property comes after those that make its owner, and keyframes after the
 * properties that they name. */
static gint
rank_key (const char *key)
{
  gint rank = g_str_has_suffix (key, "keyframes");

  for (; *key; key++)
    rank += *key == ':';
  return rank;
}

static gint
compare_keys (gconstpointer a, gconstpointer b)
{
  return rank_key (*(char *const *) a) - rank_key (*(char *const *) b);
}

static gboolean
load_preset (GstPreset *preset, const char *name)
{
  g_autoptr (GKeyFile) all = read_all (preset);
  gsize count;
  g_auto (GStrv) keys = g_key_file_get_keys (all, name, &count, nullptr);
  bool loaded = true;

  if (!keys)
    return false;
  qsort (keys, count, sizeof *keys, compare_keys);
  g_object_freeze_notify (G_OBJECT (preset));
  for (char **key = keys; *key; key++) {
    g_autofree char *text = g_key_file_get_value (all, name, *key, nullptr);

    loaded &= load_value (preset, *key, g_strchomp (text));
  }
  g_object_thaw_notify (G_OBJECT (preset));
  return loaded;
}

static bool
is_valid_name (const char *name)
{
  return *name && *name != '_' && !strpbrk (name, "[]\n\r");
}

static gboolean
save_preset (GstPreset *preset, const char *name)
{
  g_autoptr (GKeyFile) file = read_user_file (preset);
  g_auto (GStrv) keys = get_property_names (preset);
  g_auto (GStrv) old_keys = nullptr;

  if (!file || !is_valid_name (name))
    return false;
  old_keys = g_key_file_get_keys (file, name, nullptr, nullptr);
  for (char **key = old_keys; key && *key; key++)
    if (!g_str_has_prefix (*key, META_PREFIX))
      g_key_file_remove_key (file, name, *key, nullptr);

  for (char **key = keys; *key; key++) {
    GParamSpec *pspec;
    g_autoptr (GObject) owner = look_up (preset, *key, &pspec);
    g_auto (GValue) value = G_VALUE_INIT;
    g_autofree char *text = nullptr;

    if (!owner)
      continue;
    g_object_get_property (owner, pspec->name, &value);
    text = gst_value_serialize (&value);
    g_key_file_set_value (file, name, *key, text ? text : "NULL");
  }
  return write_user_file (preset, file);
}

static gboolean
rename_preset (GstPreset *preset, const char *name, const char *new_name)
{
  g_autoptr (GKeyFile) file = read_user_file (preset);

  if (!file || !g_key_file_has_group (file, name) ||
      !is_valid_name (new_name) || g_key_file_has_group (file, new_name))
    return false;
  copy_preset (file, new_name, file, name);
  g_key_file_remove_group (file, name, nullptr);
  return write_user_file (preset, file);
}

static gboolean
delete_preset (GstPreset *preset, const char *name)
{
  g_autoptr (GKeyFile) file = read_user_file (preset);

  return file && g_key_file_remove_group (file, name, nullptr) &&
      write_user_file (preset, file);
}

static gboolean
set_meta (
    GstPreset *preset, const char *name, const char *tag, const char *value)
{
  g_autoptr (GKeyFile) all = read_all (preset);
  g_autoptr (GKeyFile) file = read_user_file (preset);
  g_autofree char *key = g_strconcat (META_PREFIX, tag, nullptr);

  if (!file || !g_key_file_has_group (all, name))
    return false;
  copy_preset (file, name, all, name);
  if (value && *value)
    g_key_file_set_string (file, name, key, value);
  else
    g_key_file_remove_key (file, name, key, nullptr);
  return write_user_file (preset, file);
}

static gboolean
get_meta (GstPreset *preset, const char *name, const char *tag, char **value)
{
  g_autoptr (GKeyFile) all = read_all (preset);
  g_autofree char *key = g_strconcat (META_PREFIX, tag, nullptr);

  *value = g_key_file_get_string (all, name, key, nullptr);
  return g_key_file_has_group (all, name);
}

void
pfx_preset_interface_init (gpointer iface, gpointer data)
{
  GstPresetInterface *preset = iface;

  preset->get_preset_names = get_preset_names;
  preset->get_property_names = get_property_names;
  preset->load_preset = load_preset;
  preset->save_preset = save_preset;
  preset->rename_preset = rename_preset;
  preset->delete_preset = delete_preset;
  preset->set_meta = set_meta;
  preset->get_meta = get_meta;
}
