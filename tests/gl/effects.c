/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every effect that the CPU's plugin has, built in or installed, against its
 * twin. */

#include "host/element.h"
#include "host/properties.h"
#include "twins.h"

constexpr gint WIDTH = 131;
constexpr gint HEIGHT = 74;
/* In the limited range, the CPU's 16 bits hold each code exactly. */
#define PQ "colorimetry=2:1:14:7"
constexpr double THIRTY_DAYS = 30 * 24 * 3600.0;

static void
set_both (TestTwins *twins, const char *name, const GValue *value)
{
  g_autofree char *text = g_strdup_value_contents (value);

  g_test_message ("%s=%s", name, text);
  g_object_set_property (
      G_OBJECT (test_chain_get (twins->cpu, "it")), name, value);
  g_object_set_property (
      G_OBJECT (test_chain_get (twins->gpu, "it")), name, value);
}

static const PfxEffect *
find_effect (const char *name)
{
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make (name, nullptr));
  const PfxKind *kind = pfx_element_type_get_kind (G_OBJECT_TYPE (element));

  return kind ? kind->effect : nullptr;
}

/* It always has its tables, and its textures if asked. */
static TestTwins *
twins_new (const char *name, bool with_textures)
{
  const PfxEffect *effect = find_effect (name);
  g_autoptr (GString) files = g_string_new (nullptr);

  for (guint i = 0; i < effect->n_properties; i++) {
    const PfxProperty *property = &effect->properties[i];

    if (property->kind == PFX_PROPERTY_LUT)
      g_string_append_printf (
          files, " %s=%s", property->name, test_path ("look.cube"));
    if (property->kind == PFX_PROPERTY_TEXTURE && with_textures)
      g_string_append_printf (
          files, " %s=%s", property->name, test_path ("texture.png"));
  }
  return test_twins_new ("%s name=it%s", name, files->str);
}

/* Numbers move up to a third of the way to one of their limits. */
static bool
pick_value (GParamSpec *pspec, GRand *random, GValue *value)
{
  g_param_value_set_default (pspec, value);
  if (G_IS_PARAM_SPEC_DOUBLE (pspec)) {
    const GParamSpecDouble *spec = G_PARAM_SPEC_DOUBLE (pspec);
    double usual = spec->default_value;
    double far = g_rand_double_range (
        random, MAX (spec->minimum, usual - 4), MIN (spec->maximum, usual + 4));

    g_value_set_double (value, usual + (far - usual) / 3);
  } else if (G_IS_PARAM_SPEC_ENUM (pspec)) {
    const GEnumClass *choices = G_PARAM_SPEC_ENUM (pspec)->enum_class;

    g_value_set_enum (
        value, choices->values[g_rand_int (random) % choices->n_values].value);
  } else if (G_IS_PARAM_SPEC_BOOLEAN (pspec)) {
    g_value_set_boolean (value, g_rand_int (random) % 4 == 0);
  } else if (pfx_param_spec_is_color (pspec) ||
      g_str_equal (pspec->name, "seed")) {
    g_value_set_uint (value, g_rand_int (random));
  } else {
    return false;
  }
  return true;
}

static void
scramble (TestTwins *twins, guint seed)
{
  GObject *element = G_OBJECT (test_chain_get (twins->cpu, "it"));
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  guint n;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &n);

  for (guint i = 0; i < n; i++) {
    g_auto (GValue) value = G_VALUE_INIT;

    g_value_init (&value, pspecs[i]->value_type);
    if (pspecs[i]->owner_type == G_OBJECT_TYPE (element) &&
        !g_str_equal (pspecs[i]->name, "enabled") &&
        !g_str_equal (pspecs[i]->name, "redraw-when-paused") &&
        pick_value (pspecs[i], random, &value))
      set_both (twins, pspecs[i]->name, &value);
  }
}

/* Several frames, for effects with history. Returns the largest change. */
static guint
play (TestTwins *twins, const char *format, const char *more_caps, double start)
{
  guint change = 0;

  for (guint i = 0; i < 3; i++) {
    g_autoptr (TestFrame) frame =
        test_scene_new (format, WIDTH, HEIGHT, more_caps, i);
    guint distance = test_twins_push (twins, frame, start + i * 0.04);

    change = MAX (change, distance);
  }
  return change;
}

static void
test_matches_the_cpu (gconstpointer name)
{
  g_autoptr (TestTwins) plain = twins_new (name, false);
  g_autoptr (TestTwins) dressed = twins_new (name, true);
  guint changes = play (plain, "RGBA", nullptr, 1.5);

  changes += play (plain, "RGB10A2_LE", PQ, 0);
  for (guint seed = 1; seed <= (g_test_thorough () ? 12 : 1); seed++) {
    scramble (dressed, seed);
    changes += play (dressed, "RGBA", nullptr, THIRTY_DAYS);
    changes += play (dressed, "RGB10A2_LE", nullptr, 7);
  }
  g_assert_cmpuint (changes, >, 10);
}

static void
test_has_the_same_properties (gconstpointer name)
{
  g_autoptr (TestTwins) twins = test_twins_new ("%s name=it", (char *) name);
  GObjectClass *gpu = G_OBJECT_GET_CLASS (test_chain_get (twins->gpu, "it"));
  guint n;
  g_autofree GParamSpec **pspecs = g_object_class_list_properties (
      G_OBJECT_GET_CLASS (test_chain_get (twins->cpu, "it")), &n);

  for (guint i = 0; i < n; i++) {
    GParamSpec *twin = g_object_class_find_property (gpu, pspecs[i]->name);

    g_assert_nonnull (twin);
    g_assert_true (G_PARAM_SPEC_TYPE (twin) == G_PARAM_SPEC_TYPE (pspecs[i]));
    g_assert_cmpstr (
        g_param_spec_get_blurb (twin), ==, g_param_spec_get_blurb (pspecs[i]));
  }
}

static void
test_fused_effects_match_the_cpu (void)
{
  g_autoptr (TestTwins) twins = test_twins_new (
      "postfxgrade contrast=1.2 ! postfxlut location=%s ! postfxbloom ! "
      "postfxstack effects=\"postfxwater ! postfxmotionblur\" ! postfxvignette",
      test_path ("look.cube"));

  g_assert_cmpuint (play (twins, "RGBA", nullptr, 2), >, 10);
  g_assert_cmpuint (
      play (twins, "RGBA", "interlace-mode=interleaved", 2), >, 10);
}

static void
test_an_installed_shader_has_a_twin (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("glupload ! glpostfxnegative ! " TEST_DOWNLOAD);

  g_assert_cmphex (test_chain_push_rgb (chain, 0x102030, 0), ==, 0xefdfcf);
}

static void
add_test (const char *element, const char *what, GTestDataFunc test)
{
  g_autofree char *path = g_strdup_printf ("/gl/%s/%s", element, what);

  g_test_add_data_func (path, g_intern_string (element), test);
}

int
main (int argc, char **argv)
{
  GList *features;

  test_init (&argc, &argv);
  test_scene_save ("texture.png", 50, 37);
  test_cube_save ("look.cube", 0, 5);

  /* The registry's cache can be older than the list of effects. */
  gst_object_unref (gst_plugin_load_by_name ("postfx"));
  gst_object_unref (gst_plugin_load_by_name ("glpostfx"));
  features =
      gst_registry_get_feature_list_by_plugin (gst_registry_get (), "postfx");
  g_assert_nonnull (features);
  for (GList *link = features; link; link = link->next) {
    const char *name = GST_OBJECT_NAME (link->data);

    if (find_effect (name))
      add_test (name, "matches-the-cpu", test_matches_the_cpu);
    if (!g_str_equal (name, "postfxtexture"))
      add_test (name, "has-the-same-properties", test_has_the_same_properties);
  }
  gst_plugin_feature_list_free (features);
  g_test_add_func (
      "/gl/fused-effects-match-the-cpu", test_fused_effects_match_the_cpu);
  g_test_add_func ("/gl/an-installed-shader-has-a-twin",
      test_an_installed_shader_has_a_twin);
  return test_run ();
}
