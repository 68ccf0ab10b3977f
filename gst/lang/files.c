/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lang/files.h"

#include "lang/effect.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>

#define RESOURCE_SCHEME "resource://"

/* Unity's include files, by the path's end, and what stands in for each. */
static const struct {
  const char *pattern, *ours;
} stand_ins[] = {
  { "*/unity*.cginc", "UnityCG.cginc" },
  { "*/hlslsupport.cginc", "UnityCG.cginc" },
  { "*/lighting.cginc", "UnityCG.cginc" },
  { "*/autolight.cginc", "UnityCG.cginc" },
  { "*/stdlib.hlsl", "UnityPostProcessing.hlsl" },
  { "*postprocessing/shaders/*.hlsl", "UnityPostProcessing.hlsl" },
  { "*/com.unity.render-pipelines.*/blit.hlsl", "UnityBlit.hlsl" },
  { "*/com.unity.render-pipelines.*/fullscreen.hlsl", "UnityBlit.hlsl" },
  { "*/com.unity.render-pipelines.*/postprocessing/common.hlsl",
      "UnityBlit.hlsl" },
  { "*/com.unity.render-pipelines.*/declaredepthtexture.hlsl",
      "UnityDepth.hlsl" },
  { "*/com.unity.render-pipelines.*/declarenormalstexture.hlsl",
      "UnityDepth.hlsl" },
  { "*/com.unity.render-pipelines.*/declareopaquetexture.hlsl",
      "UnityOpaque.hlsl" },
  { "*/com.unity.render-pipelines.*.hlsl", "UnityPipeline.hlsl" },
};

void
pfx_files_init (PfxFiles *files, PfxArena *arena, const char *shader)
{
  files->folder = pfx_arena_take (arena, g_path_get_dirname (shader));
  files->tokens = pfx_arena_table (arena);
  files->on_disk = pfx_arena_array (arena, sizeof (char *));
}

bool
pfx_is_resource (const char *path)
{
  return g_str_has_prefix (path, RESOURCE_SCHEME);
}

static const char *
resource_path (const char *uri)
{
  return uri + strlen (RESOURCE_SCHEME);
}

static GBytes *
unreadable (const char *path, const char *cause, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, PFX_EFFECT_ERROR, PFX_EFFECT_ERROR_UNREADABLE, "%s: %s",
      name, cause);
  return nullptr;
}

GBytes *
pfx_read_file (const char *path, GError **error)
{
  GStatBuf status;

  if (pfx_is_resource (path))
    return g_resources_lookup_data (resource_path (path), 0, error);
  if (g_stat (path, &status) != 0)
    return unreadable (path, g_strerror (errno), error);
  /* A pipe or a device could block, or never end. */
  if (!S_ISREG (status.st_mode))
    return unreadable (path, "not a regular file", error);

  FILE *file = g_fopen (path, "rbe");
  if (!file)
    return unreadable (path, g_strerror (errno), error);
  gsize most = MIN (status.st_size, PFX_MAX_SOURCE_BYTES) + 1;
  g_autofree char *text = g_malloc (most);
  gsize length = fread (text, 1, most, file);
  const char *fault = ferror (file) ? g_strerror (errno) : nullptr;
  (void) fclose (file);
  return fault ? unreadable (path, fault, error) : g_bytes_new (text, length);
}

PfxTokens
pfx_files_open (PfxJob *job, PfxFiles *files, const char *path, PfxLocation at)
{
  const PfxTokens *known = g_hash_table_lookup (files->tokens, path);
  GError *error = nullptr;
  gsize length;

  if (known)
    return *known;
  if (g_hash_table_size (files->tokens) >= PFX_MAX_FILES)
    pfx_fail (job, at, "more than %d files", PFX_MAX_FILES);

  GBytes *bytes = pfx_arena_adopt (job->scratch, pfx_read_file (path, &error),
      (GDestroyNotify) g_bytes_unref);
  if (!bytes) {
    pfx_arena_adopt (job->scratch, error, (GDestroyNotify) g_error_free);
    pfx_fail (job, at, "%s", error->message);
  }

  const char *text = g_bytes_get_data (bytes, &length);
  bool stands_in = pfx_is_resource (path) && strstr (path, "/Unity");
  PfxTokens tokens = pfx_lex_text (job, path, text, length, stands_in);
  path = tokens.start->at.source->path;
  g_hash_table_insert (files->tokens, (gpointer) path,
      pfx_arena_copy (job->keep, &tokens, sizeof tokens));
  if (!pfx_is_resource (path))
    g_array_append_val (files->on_disk, path);
  return tokens;
}

static char *
find_ours (const char *name)
{
  g_autofree char *uri =
      g_strconcat (RESOURCE_SCHEME PFX_EFFECTS_RESOURCE "/", name, nullptr);

  return g_resources_get_info (
             resource_path (uri), 0, nullptr, nullptr, nullptr)
      ? g_steal_pointer (&uri)
      : nullptr;
}

static char *
find_stand_in (const char *name)
{
  g_autofree char *rooted = g_strconcat ("/", name, nullptr);
  g_autofree char *lower = g_ascii_strdown (rooted, -1);

  for (guint i = 0; i < G_N_ELEMENTS (stand_ins); i++)
    if (g_pattern_match_simple (stand_ins[i].pattern, lower))
      return find_ours (stand_ins[i].ours);
  return nullptr;
}

static char *
find_in (const char *folder, const char *name)
{
  if (pfx_is_resource (folder))
    return nullptr;

  g_autofree char *base = g_canonicalize_filename (folder, nullptr);
  g_autofree char *path = g_canonicalize_filename (name, base);
  return g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path)
                                                : nullptr;
}

/* "Assets/..." starts at the root of the Unity project, and "Packages/NAME/..."
 * at that of a package. */
static char *
find_in_project (const char *folder, const char *name)
{
  const char *in_package = g_str_has_prefix (name, "Packages/")
      ? strchr (strchr (name, '/') + 1, '/')
      : nullptr;

  if (pfx_is_resource (folder) ||
      (!in_package && !g_str_has_prefix (name, "Assets/")))
    return nullptr;

  g_autofree char *root = g_canonicalize_filename (folder, nullptr);
  char *path = nullptr, *slash;
  while (!path && (slash = strrchr (root, G_DIR_SEPARATOR)) && slash > root) {
    *slash = '\0';
    path = find_in (root, name);
    if (!path && in_package)
      path = find_in (root, strchr (name, '/') + 1);
    if (!path && in_package)
      path = find_in (root, in_package + 1);
  }
  return path;
}

static char *
find (const char *includer, const char *shader_folder, const char *written)
{
  g_autofree char *name = g_strdelimit (g_strdup (written), "\\", '/');
  g_autofree char *folder = g_path_get_dirname (includer);
  g_autofree char *last = g_path_get_basename (name);
  char *path = nullptr;

  if (!pfx_is_resource (includer)) {
    path = find_in (folder, name);
    path = path ? path : find_in (shader_folder, name);
  }
  path = path ? path : find_ours (name);
  path = path ? path : find_stand_in (name);
  path = path ? path : find_in_project (folder, name);
  /* The shader and its includes may have been copied into one folder. */
  return path ? path : find_in (folder, last);
}

const char *
pfx_files_find (
    PfxJob *job, const PfxFiles *files, const char *name, PfxLocation at)
{
  pfx_spend (job, at, 1000 + strlen (name));

  char *path = find (at.source->path, files->folder, name);
  if (!path)
    pfx_fail (job, at, "cannot find the include file \"%s\"", name);
  return pfx_arena_take (job->scratch, path);
}
