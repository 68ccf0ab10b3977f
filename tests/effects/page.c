/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* docs/effects.md is made from the built-in shader and stack files. This checks
 * that it is up to date, or with --write makes it so. */

#include "host/catalog.h"
#include "lang/effect.h"

#include <gio/gio.h>
#include <math.h>

#define COMMAND "ninja -C build effects-page"

static const char introduction[] =
    "<!-- Made from gst/effects by `" COMMAND "`. Edit the files there. -->\n"
    "# Effects\n\n"
    "Every effect also has the [common properties](stacks.md). Sizes are\n"
    "fractions of the frame's height, so a setting looks the same at any\n"
    "resolution. Colours are `0xRRGGBB`, and their alpha is ignored. On PQ "
    "and\n"
    "HLG video, white in a colour or a texture is SDR white, 203 nits. A "
    "vector\n"
    "is four properties, `NAME-x` to `NAME-w`. [files.md](files.md) lists the\n"
    "formats of images and LUTs.\n\n"
    "| Element | What it does |\n|---|---|\n";

/* The lines of a file that follow its licence. */
static GStrv
read_lines (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *text = nullptr;
  const char *start;

  g_assert_true (
      g_file_load_contents (file, nullptr, &text, nullptr, nullptr, nullptr));
  start = strstr (text, "\n\n");
  g_assert_nonnull (start);
  return g_strsplit (start + 2, "\n", -1);
}

/* The comment at the head of a shader file is Markdown. */
static void
append_prose (GString *page, const char *uri)
{
  g_auto (GStrv) lines = read_lines (uri);
  guint i = 0;

  for (; lines[i] && g_str_has_prefix (lines[i], "//"); i++)
    g_string_append_printf (page, "%s\n", lines[i] + (lines[i][2] ? 3 : 2));
  if (i > 0)
    g_string_append_c (page, '\n');
}

static void
append_choices (GString *page, const PfxProperty *property)
{
  const char *initial = nullptr;

  for (guint i = 0; i < property->n_choices; i++) {
    g_string_append_printf (
        page, "%s`%s`", i ? ", " : "", property->choices[i].nick);
    if (property->choices[i].value == property->initial[0])
      initial = property->choices[i].nick;
  }
  g_string_append_printf (page, " | `%s`", initial);
}

/* Two cells: what it takes, and its default. */
static void
append_values (GString *page, const PfxProperty *property)
{
  const double *initial = property->initial;

  switch (property->kind) {
    case PFX_PROPERTY_FLOAT:
    case PFX_PROPERTY_INT:
      g_string_append_printf (
          page, "%g to %g | %g", property->min, property->max, initial[0]);
      break;
    case PFX_PROPERTY_BOOL:
      g_string_append_printf (
          page, "`true`, `false` | `%s`", initial[0] != 0 ? "true" : "false");
      break;
    case PFX_PROPERTY_ENUM:
      append_choices (page, property);
      break;
    case PFX_PROPERTY_COLOR:
      g_string_append_printf (page, "colour | `0x%02lx%02lx%02lx`",
          lround (255 * initial[0]), lround (255 * initial[1]),
          lround (255 * initial[2]));
      break;
    case PFX_PROPERTY_VECTOR:
      g_string_append_printf (page, "vector | %g, %g, %g, %g", initial[0],
          initial[1], initial[2], initial[3]);
      break;
    default:
      g_string_append (page, "file | none");
  }
}

static void
append_effect (GString *index, GString *page, const PfxCatalogEntry *entry)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxEffect) effect = pfx_effect_load (entry->path, &error);
  const char *suffix = g_str_equal (entry->name, "postfx") ? "" : entry->name;

  g_assert_no_error (error);
  g_assert_nonnull (effect->description);
  g_string_append_printf (index, "| [`postfx%s`](#postfx%s) | %s |\n", suffix,
      suffix, effect->description);
  g_string_append_printf (page, "\n## postfx%s\n\n", suffix);
  append_prose (page, entry->path);
  g_string_append (
      page, "| Property | Values | Default | Meaning |\n|---|---|---|---|\n");
  for (guint i = 0; i < effect->n_properties; i++) {
    const PfxProperty *property = &effect->properties[i];

    g_string_append_printf (page, "| `%s` | ", property->name);
    append_values (page, property);
    g_string_append_printf (page, " | %s |\n",
        property->tooltip ? property->tooltip : property->label);
  }
}

static void
append_looks (GString *page)
{
  g_autoptr (GPtrArray) looks = pfx_catalog_list_looks ();

  g_string_append (page,
      "\n## Looks\n\n"
      "A look is a ready-made stack: `postfxstack look=NAME`.\n\n"
      "| Look | What it is |\n|---|---|\n");
  for (guint i = 0; i < looks->len; i++) {
    const PfxCatalogEntry *look = looks->pdata[i];
    g_auto (GStrv) lines = look->built_in ? read_lines (look->path) : nullptr;

    if (lines)
      g_string_append_printf (
          page, "| `%s` | %s |\n", look->name, lines[0] + strlen ("# "));
  }
}

static char *
make_page (void)
{
  g_autoptr (GPtrArray) effects = pfx_catalog_list_effects ();
  g_autoptr (GString) sections = g_string_new (nullptr);
  GString *page = g_string_new (introduction);

  for (guint i = 0; i < effects->len; i++)
    if (((PfxCatalogEntry *) effects->pdata[i])->built_in)
      append_effect (page, sections, effects->pdata[i]);
  g_string_append (page, sections->str);
  append_looks (page);
  return g_string_free (page, false);
}

static void
test_is_up_to_date (gconstpointer path)
{
  g_autofree char *wanted = make_page ();
  g_autofree char *stored = nullptr;

  g_assert_true (g_file_get_contents (path, &stored, nullptr, nullptr));
  if (!g_str_equal (stored, wanted))
    g_test_fail_printf ("docs/effects.md is stale; run: " COMMAND);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_assert_cmpint (argc, >, 1);
  if (g_strcmp0 (argv[2], "--write") == 0) {
    g_autofree char *page = make_page ();

    g_assert_true (g_file_set_contents (argv[1], page, -1, nullptr));
    return 0;
  }
  g_test_add_data_func ("/page/is-up-to-date", argv[1], test_is_up_to_date);
  return g_test_run ();
}
