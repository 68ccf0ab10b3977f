/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/commands.h"

#include "assets/image.h"

#include <math.h>
#include <string.h>

GQuark
pfx_cli_error_quark (void)
{
  return g_quark_from_static_string ("pfx-cli-error-quark");
}

/* The plugin that was built with this program, whether or not GStreamer looks
 * in its folder. If it is not there, the registry's will do. */
static void
load_own_plugin (void)
{
  static const char *const folders[] = { POSTFX_INSTALLED_PLUGIN_DIR,
    "../elements" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", nullptr);
  g_autofree char *base = program ? g_path_get_dirname (program) : nullptr;

  for (guint i = 0; base && i < G_N_ELEMENTS (folders); i++) {
    g_autofree char *folder = g_canonicalize_filename (folders[i], base);
    g_autofree char *path =
        g_build_filename (folder, "libgstpostfx.so", nullptr);
    g_autoptr (GstPlugin) plugin = g_file_test (path, G_FILE_TEST_EXISTS)
        ? gst_plugin_load_file (path, nullptr)
        : nullptr;

    if (plugin)
      return;
  }
}

GStrv
pfx_parse_options (GOptionContext *context, const GOptionEntry *entries,
    char **argv, guint least, guint most, GError **error)
{
  g_auto (GStrv) words = g_strdupv (argv);
  g_auto (GStrv) arguments = nullptr;
  g_autoptr (GError) fault = nullptr;
  const GOptionEntry rest[] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments,
        nullptr, nullptr },
    {},
  };

  if (entries)
    g_option_context_add_main_entries (context, entries, nullptr);
  g_option_context_add_main_entries (context, rest, nullptr);
  bool parsed = g_option_context_parse_strv (context, &words, &fault);
  guint count = arguments ? g_strv_length (arguments) : 0;
  if (!parsed || count < least || count > most) {
    g_set_error (error, PFX_CLI_ERROR, PFX_EXIT_USAGE, "%s; see \"%s --help\"",
        fault               ? fault->message
            : count < least ? "an argument is missing"
                            : "there are too many arguments (stack text needs "
                              "quotes around it)",
        g_get_prgname ());
    return nullptr;
  }

  if (!gst_init_check (nullptr, nullptr, error))
    return nullptr;
  load_own_plugin ();
  return arguments ? g_steal_pointer (&arguments) : g_new0 (char *, 1);
}

bool
pfx_parse_size (const char *text, gint *width, gint *height, GError **error)
{
  if (!text)
    return true;

  g_auto (GStrv) sides = g_strsplit_set (text, "xX", -1);
  guint64 x, y;
  if (g_strv_length (sides) != 2 ||
      !g_ascii_string_to_unsigned (
          sides[0], 10, 1, PFX_MAX_SIDE, &x, nullptr) ||
      !g_ascii_string_to_unsigned (sides[1], 10, 1, PFX_MAX_SIDE, &y, nullptr))
    return pfx_misuse (error,
        "\"%s\" is not a size such as 1280x720, up to %d a side", text,
        PFX_MAX_SIDE);
  *width = (gint) x;
  *height = (gint) y;
  return true;
}

bool
pfx_parse_time (const char *text, GstClockTime *time, GError **error)
{
  if (!text)
    return true;
  if (!g_regex_match_simple (
          "^(\\d{1,5}:){0,2}\\d{1,9}(\\.\\d*)?$", text, G_REGEX_RAW, 0))
    return pfx_misuse (
        error, "\"%s\" is not a time such as 90.5 or 1:30.5", text);

  g_auto (GStrv) parts = g_strsplit (text, ":", -1);
  double seconds = 0;
  for (char **part = parts; *part; part++)
    seconds = 60 * seconds + g_ascii_strtod (*part, nullptr);
  *time = llround (seconds * GST_SECOND);
  return true;
}

bool
pfx_has_extension (const char *path, const char *extension)
{
  const char *dot = strrchr (path, '.');

  return dot && g_ascii_strcasecmp (dot + 1, extension) == 0;
}
