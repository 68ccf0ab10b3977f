/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The shaders printed in two articles on Unity's image effects, run unchanged.
 * The articles are not ours, so they are read from beside POSTFX_TEST_DATA. */

#include "support/chain.h"
#include "support/reference.h"
#include "support/scratch.h"

constexpr gint WIDTH = 64;
constexpr gint HEIGHT = 36;
#define ADD_COLOR "material::add-color=0xff336699"

static const double add_color[3] = { 0.2, 0.4, 0.6 };

typedef enum {
  GRAY_AMOUNT,
  UNCHANGED,
  ADD_COLOUR,
  ADD_TEXTURE,
  MULTIPLY,
  ALPHA_BLEND,
  GREEN,
  GRAY
} Formula;

static double
evaluate (Formula formula, const double c[4], const double texel[4], guint i)
{
  if (formula == GRAY_AMOUNT)
    return c[i] + 0.6 * (0.299 * c[0] + 0.587 * c[1] + 0.114 * c[2] - c[i]);
  if (i == 3)
    return c[3];

  const double results[] = {
    [UNCHANGED] = c[i],
    [ADD_COLOUR] = c[i] + add_color[i],
    [ADD_TEXTURE] = c[i] + texel[i],
    [MULTIPLY] = c[i] * add_color[i],
    [ALPHA_BLEND] = c[i] * (1 - texel[3]) + texel[i] * texel[3],
    [GREEN] = c[1],
    [GRAY] = 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2],
  };
  return results[formula];
}

static void
check_shader (const char *text, Formula formula, const char *format)
{
  g_autoptr (TestFrame) input = test_frame_new (format, WIDTH, HEIGHT, nullptr);
  g_autoptr (TestFrame) texture =
      test_frame_new ("RGBA", WIDTH, HEIGHT, nullptr);
  g_autoptr (GString) chain = g_string_new (nullptr);
  g_autoptr (TestPicture) wanted = nullptr;
  g_autoptr (TestPicture) texels = nullptr;
  g_autoptr (TestFrame) output = nullptr;

  test_frame_fill_random (input, 1);
  test_frame_fill_random (texture, 2);
  /* Textures are stored premultiplied, so nothing has a colour under alpha 0.
   */
  for (gsize i = 3; i < texture->info.size; i += 4)
    texture->data[i] = MAX (texture->data[i], 1);
  wanted = test_picture_decode (input);
  texels = test_picture_decode (texture);
  for (gint p = 0; p < WIDTH * HEIGHT; p++) {
    double c[4];

    for (guint i = 0; i < 4; i++)
      c[i] = CLAMP (wanted->pixels[p][i], 0, 1);
    for (guint i = 0; i < 4; i++)
      wanted->pixels[p][i] =
          MIN (evaluate (formula, c, texels->pixels[p], i), 1);
  }

  g_string_printf (
      chain, "postfxshader location=%s", test_write ("article.shader", text));
  if (strstr (text, "_LuminosityAmount"))
    g_string_append (chain, " material::luminosity-amount=0.6");
  if (strstr (text, "_AddColor"))
    g_string_append (chain, " " ADD_COLOR);
  if (strstr (text, "_AddTex"))
    g_string_append_printf (chain, " material::add-tex=%s",
        test_frame_save_png (texture, "add.png"));
  output = test_apply (input, "%s", chain->str);
  test_assert_accurate (output, wanted, chain->str);
}

static char *
read_article (const char *prefix)
{
  const char *data = g_getenv ("POSTFX_TEST_DATA"), *name;
  g_autofree char *folder =
      data ? g_build_filename (data, "..", "seeds", nullptr) : nullptr;
  g_autoptr (GDir) dir = folder ? g_dir_open (folder, 0, nullptr) : nullptr;
  char *text = nullptr;

  while (dir && !text && (name = g_dir_read_name (dir))) {
    g_autofree char *path = g_build_filename (folder, name, nullptr);

    if (g_str_has_prefix (name, prefix))
      g_file_get_contents (path, &text, nullptr, nullptr);
  }
  return text;
}

static void
check_article (const char *prefix, const Formula *formulas, guint count)
{
  static const char *const formats[] = { "RGBA", "I420", "P010_10LE" };
  g_autofree char *article = read_article (prefix);
  const char *start = article;
  guint found = 0;

  if (!article) {
    g_test_skip ("POSTFX_TEST_DATA has no articles beside it");
    return;
  }
  for (; (start = strstr (start, "\nShader \"")); start++, found++) {
    const char *end = strchr (strstr (start, "FallBack"), '}') + 1;
    g_autofree char *text = g_strndup (start, end - start);

    g_assert_cmpuint (found, <, count);
    g_test_message ("shader %u", found);
    for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
      check_shader (text, formulas[found], formats[i]);
  }
  g_assert_cmpuint (found, ==, count);
}

static void
test_image_effect (void)
{
  check_article ("000_", (Formula[]){ GRAY_AMOUNT }, 1);
}

static void
test_surface_shaders (void)
{
  static const Formula formulas[] = { UNCHANGED, UNCHANGED, ADD_COLOUR,
    ADD_TEXTURE, MULTIPLY, ALPHA_BLEND, GREEN, GRAY };

  check_article ("002_", formulas, G_N_ELEMENTS (formulas));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/seeds/image-effect", test_image_effect);
  g_test_add_func ("/seeds/surface-shaders", test_surface_shaders);
  return test_run ();
}
