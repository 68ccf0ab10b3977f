/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a new process finds: users' shaders as elements, and the debug log. */

#include "support/scratch.h"

#include <glib/gstdio.h>
#include <gst/gst.h>
#include <unistd.h>

#define SOURCE \
  "videotestsrc num-buffers=1 pattern=black ! " \
  "video/x-raw,format=RGB,width=4,height=1"

/* Returns the first pixel, or -1 if gst-launch fails. `log` gets its stderr. */
static gint
launch (const char *effects, const char *variable, char **log)
{
  g_autofree char *command = g_strdup_printf (
      "env GST_REGISTRY='%s' GST_PLUGIN_SYSTEM_PATH='%s' XDG_DATA_HOME='%s' "
      "GST_POSTFX_PATH='%s:%s' G_DEBUG=fatal-warnings %s gst-launch-1.0 "
      "-q " SOURCE " ! %s ! filesink location='%s'",
      test_path ("registry.bin"), test_path ("system"), test_path ("data"),
      test_path ("absent"), test_path ("effects"), variable, effects,
      test_path ("out.rgb"));
  g_autofree char *pixels = nullptr;
  g_autofree char *errors = nullptr;
  gint status;

  g_assert_true (
      g_spawn_command_line_sync (command, nullptr, &errors, &status, nullptr));
  g_test_message ("%s", errors);
  if (log)
    *log = g_steal_pointer (&errors);
  if (status != 0 ||
      !g_file_get_contents (test_path ("out.rgb"), &pixels, nullptr, nullptr))
    return -1;
  return GST_READ_UINT24_BE (pixels);
}

/* A registry of three plugins is quick to make. */
static void
link_plugin (const char *name)
{
  g_autoptr (GstPlugin) plugin =
      gst_registry_find_plugin (gst_registry_get (), name);
  g_autofree char *link =
      g_strdup_printf ("%s/libgst%s.so", test_path ("system"), name);

  g_mkdir (test_path ("system"), 0700);
  g_assert_no_errno (symlink (gst_plugin_get_filename (plugin), link));
}

static void
test_shader_files_become_elements (void)
{
  g_assert_cmpint (launch ("postfxredden", "", nullptr), ==, -1);
  test_write_shader ("effects/redden.shader",
      "_Level (\"Level\", Float) = 1 _Qos (\"Taken\", Float) = 0", "",
      "float _Level, _Qos;", "c.rg = float2 (_Level, _Qos) / 255");
  g_assert_cmphex (launch ("postfxredden", "", nullptr), ==, 0x010000);
  g_assert_cmphex (
      launch ("postfxredden level=2 shader-qos=3", "", nullptr), ==, 0x020300);

  test_write_shader ("data/postfx/Blue.shader", "", "", "", "c.b = 1");
  g_assert_cmphex (
      launch ("postfxstack effects=\"postfxredden ! postfxBlue\"", "", nullptr),
      ==, 0x0100ff);

  test_write_shader (
      "effects/redden.shader", "", "", "float _Other;", "c.r = _Other");
  g_assert_cmphex (launch ("postfxredden other=1", "", nullptr), ==, 0xff0000);
  g_remove (test_path ("effects/redden.shader"));
  g_assert_cmpint (launch ("postfxredden", "", nullptr), ==, -1);
}

static void
test_bad_files_are_skipped (void)
{
  static const char *const names[] = { "postfx", "stack", "texture", "a b",
    "twice" };
  g_autofree char *log = nullptr;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *file = g_strdup_printf ("effects/%s.shader", names[i]);

    test_write_shader (file, "", "", "", "c.g = 1");
  }
  test_write_shader ("data/postfx/twice.shader", "", "", "", "c.r = 1");
  test_write ("effects/broken.shader", "Shader \"x\" {\n ? }");

  g_assert_cmphex (
      launch ("postfx add-color=1 ! postfxtwice", "", &log), ==, 0x00ff01);
  g_assert_nonnull (strstr (log, "broken.shader:2:"));
  g_assert_nonnull (strstr (log, "postfx.shader: its name is taken"));
  g_assert_nonnull (strstr (log, "stack.shader: its name is taken"));
  g_assert_nonnull (strstr (log, "texture.shader: its name is taken"));
  g_assert_nonnull (strstr (log, "postfx/twice.shader: its name is taken"));
  g_assert_nonnull (strstr (log, "a b.shader: an element's name"));
}

static void
test_debug_log_has_the_plan (void)
{
  g_autofree char *log = nullptr;

  launch (
      "postfx name=first add-color=1 ! postfx name=last luminosity-amount=1",
      "GST_DEBUG=postfx*:5", &log);
  g_assert_nonnull (strstr (log, "<last>"));
  g_assert_null (strstr (log, "<first>"));
}

static void
test_refused_jit_gives_the_same_picture (void)
{
  static const char effect[] =
      "postfx add-color=0x406080 ! postfx luminosity-amount=0.5";

  g_assert_cmphex (launch (effect, "", nullptr), ==, 0x4d5d6d);
  g_assert_cmphex (launch (effect, "ORC_CODE=emulate", nullptr), ==, 0x4d5d6d);
}

static void
test_refused_jit_is_logged_once (void)
{
  g_autofree char *log = nullptr;
  g_auto (GStrv) parts = nullptr;

  launch ("postfx add-color=1 ! identity ! postfx luminosity-amount=0.5",
      "ORC_CODE=emulate GST_DEBUG=postfx*:2", &log);
  parts = g_strsplit (log, "portable executor", -1);
  g_assert_cmpuint (g_strv_length (parts), ==, 2);
}

static void
test_looks_and_presets_can_be_built_in (void)
{
  g_autofree char *overlay = g_strdup_printf (
      "G_RESOURCE_OVERLAYS=/org/postfx/effects='%s'", test_path ("resources"));

  test_write (
      "resources/presets/GstPostfx.prs", "[teal]\nadd-color=0x008080\n");
  test_write ("resources/looks/teal.stack", "postfx @preset=teal");
  g_assert_cmphex (
      launch ("postfxstack look=teal", overlay, nullptr), ==, 0x008080);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  link_plugin ("coreelements");
  link_plugin ("videotestsrc");
  g_test_add_func ("/installed/shader-files-become-elements",
      test_shader_files_become_elements);
  g_test_add_func (
      "/installed/bad-files-are-skipped", test_bad_files_are_skipped);
  g_test_add_func (
      "/installed/debug-log-has-the-plan", test_debug_log_has_the_plan);
  g_test_add_func ("/installed/refused-jit-gives-the-same-picture",
      test_refused_jit_gives_the_same_picture);
  g_test_add_func (
      "/installed/refused-jit-is-logged-once", test_refused_jit_is_logged_once);
  g_test_add_func ("/installed/looks-and-presets-can-be-built-in",
      test_looks_and_presets_can_be_built_in);
  return test_run ();
}
