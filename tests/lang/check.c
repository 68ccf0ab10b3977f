/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "check.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

char *
shader_text (const char *properties, const char *state,
    const char *declarations, const char *body)
{
  return g_strdup_printf (
      "Shader \"Test\" { Properties { %s } SubShader { Pass { %s CGPROGRAM\n"
      "%s\n"
      "float4 frag (v2f_img input) : SV_Target { float2 uv = input.uv;\n"
      "%s\n"
      "}\n"
      "#pragma vertex vert_img\n"
      "#pragma fragment frag\n"
      "ENDCG } } }",
      properties, state, declarations, body);
}

FakeHost *
load_text (const char *text)
{
  g_autoptr (GError) error = nullptr;
  PfxEffect *effect =
      pfx_effect_parse (text, strlen (text), "t.shader", &error);

  g_assert_no_error (error);
  return fake_host_new (effect);
}

FakeHost *
load_shader (const char *properties, const char *state,
    const char *declarations, const char *body)
{
  g_autofree char *text = shader_text (properties, state, declarations, body);

  return load_text (text);
}

void
assert_pass (FakeHost *fake, guint pass, const double expected[4])
{
  g_autoptr (GError) error = nullptr;
  double rgba[4];

  fake_host_lower (fake, pass, &error);
  g_assert_no_error (error);
  fake_host_pixel (fake, CHECK_X, CHECK_Y, rgba);
  for (guint i = 0; i < 4; i++)
    g_assert_cmpfloat_with_epsilon (
        rgba[i], expected[i], 1e-9 * fmax (1, fabs (expected[i])));
}

void
assert_examples (const Example *examples, guint n)
{
  static const guint pixel[2] = { CHECK_X, CHECK_Y };

  for (guint i = 0; i < n; i++) {
    g_test_message ("%s", examples[i].body);

    g_autoptr (FakeHost) fake =
        load_shader ("", "", examples[i].declarations, examples[i].body);
    assert_pass (fake, 0, examples[i].expected);
    fake->pinned = pixel;
    assert_pass (fake, 0, examples[i].expected);
  }
}

void
assert_refused (const char *text, const char *part)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxEffect) effect =
      pfx_effect_parse (text, strlen (text), "t.shader", &error);

  if (effect || !strstr (error->message, part))
    g_error ("wanted \"%s\", got \"%s\"", part, effect ? "" : error->message);
}

static char *folder;

static void
remove_tree (const char *path)
{
  g_autoptr (GDir) dir = g_dir_open (path, 0, nullptr);

  for (const char *name; dir && (name = g_dir_read_name (dir));) {
    g_autofree char *child = g_build_filename (path, name, nullptr);
    remove_tree (child);
  }
  g_assert_cmpint (g_remove (path), ==, 0);
}

static void
remove_folder (gpointer unused)
{
  remove_tree (folder);
  g_clear_pointer (&folder, g_free);
}

char *
write_file (const char *name, const char *text)
{
  if (!folder) {
    folder = g_dir_make_tmp ("postfx-lang-XXXXXX", nullptr);
    g_test_queue_destroy (remove_folder, folder);
  }

  char *path = g_build_filename (folder, name, nullptr);
  g_autofree char *parent = g_path_get_dirname (path);
  g_assert_cmpint (g_mkdir_with_parents (parent, 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, text, -1, nullptr));
  return path;
}
