/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support/scratch.h"

#include <glib/gstdio.h>
#include <gst/gst.h>

static char *folder;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

void __sanitizer_malloc_hook (const volatile void *block, size_t size);

/* GLib abandons its first table of quarks, made before main (), on outgrowing
 * it. It has no symbols for a suppression to name. */
void
__sanitizer_malloc_hook (const volatile void *block, size_t size)
{
  static const volatile void *volatile quarks;

  if (size == 2048 * sizeof (char *) && !quarks)
    quarks = block;
}
#endif

void
test_overlook_leaks (bool overlook)
{
#ifdef __SANITIZE_ADDRESS__
  if (overlook)
    __lsan_disable ();
  else
    __lsan_enable ();
#endif
}

void
test_init (int *argc, char ***argv)
{
  /* First, as the tests make fatal what other plugins say while scanned. */
  test_overlook_leaks (true);
  gst_init (nullptr, nullptr);
  test_overlook_leaks (false);
  g_test_init (argc, argv, nullptr);
  folder = g_dir_make_tmp ("postfx-test-XXXXXX", nullptr);
  g_assert_nonnull (folder);
}

static void
remove_all (const char *path)
{
  g_autoptr (GDir) dir = g_dir_open (path, 0, nullptr);
  const char *name;

  while (dir && (name = g_dir_read_name (dir))) {
    g_autofree char *child = g_build_filename (path, name, nullptr);

    remove_all (child);
  }
  g_remove (path);
}

int
test_run (void)
{
  int status = g_test_run ();

  remove_all (folder);
  return status;
}

/* Like g_intern_string (), whose lock ThreadSanitizer cannot see. */
static const char *
keep (const char *text)
{
  static GMutex lock;
  static GStringChunk *kept;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (!kept)
    kept = g_string_chunk_new (4096);
  return g_string_chunk_insert_const (kept, text);
}

const char *
test_path (const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, nullptr);

  return keep (path);
}

const char *
test_write_bytes (const char *name, const char *bytes, gsize size)
{
  const char *path = test_path (name);
  g_autofree char *parent = g_path_get_dirname (path);

  g_mkdir_with_parents (parent, 0700);
  g_assert_true (g_file_set_contents_full (
      path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, nullptr));
  return path;
}

const char *
test_write (const char *name, const char *text)
{
  return test_write_bytes (name, text, strlen (text));
}

const char *
test_write_shader (const char *name, const char *properties, const char *tags,
    const char *declarations, const char *body)
{
  g_autofree char *text = g_strdup_printf (
      "Shader \"Test\" {\n"
      "  Properties { _MainTex (\"Frame\", 2D) = \"white\" {} %s }\n"
      "  SubShader { Tags { %s } Pass { CGPROGRAM\n"
      "    #pragma vertex vert_img\n"
      "    #pragma fragment frag\n"
      "    #include \"UnityCG.cginc\"\n"
      "    sampler2D _MainTex;\n"
      "    %s\n"
      "    float4 frag (v2f_img i) : SV_Target {\n"
      "      float4 c = tex2D (_MainTex, i.uv);\n"
      "      %s;\n"
      "      return c;\n"
      "    }\n"
      "  ENDCG } }\n"
      "}\n",
      properties, tags, declarations, body);

  return test_write (name, text);
}
