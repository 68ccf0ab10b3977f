/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "files.h"

#include <math.h>
#include <string.h>

static void
remove_scratch (gpointer path)
{
  g_autofree char *folder = g_path_get_dirname (path);

  remove (path);
  remove (folder);
  g_free (path);
}

const char *
scratch_path (const char *name)
{
  g_autofree char *folder = g_dir_make_tmp ("postfx-XXXXXX", nullptr);
  char *path = g_build_filename (folder, name, nullptr);

  g_assert_nonnull (folder);
  g_test_queue_destroy (remove_scratch, path);
  return path;
}

const char *
scratch_file (const char *name, const void *data, gssize length)
{
  const char *path = scratch_path (name);

  g_assert_true (g_file_set_contents (path, data, length, nullptr));
  return path;
}

const char *
real_path (const char *name)
{
  const char *folder = g_getenv ("POSTFX_TEST_DATA");

  if (!folder) {
    g_test_skip ("POSTFX_TEST_DATA is not set");
    return nullptr;
  }

  char *path = g_build_filename (folder, name, nullptr);
  g_test_queue_free (path);
  return path;
}

const char *
scratch_png (const char *name, gint width, gint height, guint samples,
    guint bits, const void *pixels)
{
  const char *path = scratch_path (name);
  PfxImage image = {
    .layout = pfx_layout_packed (width, height, samples, bits / 8),
    .data = { (guint8 *) pixels },
    .stride = { width * samples * bits / 8 },
  };

  g_assert_true (pfx_png_save (&image, nullptr, path, nullptr));
  return path;
}

PfxImage *
load_texture (const char *path)
{
  g_autoptr (GError) error = nullptr;
  PfxImage *image = pfx_texture_load (path, &error);

  g_assert_no_error (error);
  g_assert_nonnull (image);
  return image;
}

PfxLut *
load_lut (const char *path, PfxLutLayout layout)
{
  g_autoptr (GError) error = nullptr;
  PfxLut *lut = pfx_lut_load (path, layout, &error);

  g_assert_no_error (error);
  g_assert_nonnull (lut);
  return lut;
}

void
assert_blames (const GError *error, const char *path, const char *cause)
{
  if (!error)
    g_error ("%s was not refused for \"%s\"", path, cause);
  if (!g_str_has_prefix (error->message, path) ||
      !strstr (error->message + strlen (path), cause))
    g_error ("\"%s\" should name %s and \"%s\"", error->message, path, cause);
}

void
assert_texture_refused (const char *path, const char *cause)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxImage) image = pfx_texture_load (path, &error);

  assert_blames (error, path, cause);
  g_assert_null (image);
}

guint32
rgba_at (const PfxImage *image, gint x, gint y)
{
  guint32 pixel = 0;

  for (guint c = 0; c < 4; c++) {
    bool is_absent = c == PFX_ALPHA && !image->layout.has_alpha;
    double value = is_absent ? 1 : pfx_packed_sample (image, x, y, c);

    pixel = pixel << 8 | lround (255 * value);
  }
  return pixel;
}

const float *
table_entry (const PfxLutTable *table, gint r, gint g, gint b)
{
  const PfxImage *image = table->image;

  return (const float *) pfx_packed_row (image, g + image->layout.width * b) +
      4 * r;
}

void
mutate (const void *valid, gsize length, bool (*accepts) (FILE *file))
{
  enum {
    TRIES = 3000
  };
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  guint n_accepted = 0;

  for (guint i = 0; i < TRIES; i++) {
    g_autofree guint8 *data = g_memdup2 (valid, length);
    gint last = (gint) length;

    for (gint edits = g_rand_int_range (rand, 1, 4); edits > 0; edits--)
      data[g_rand_int_range (rand, 0, last)] = g_rand_boolean (rand)
          ? data[g_rand_int_range (rand, 0, last)]
          : g_rand_int (rand);

    g_autoptr (FILE) file =
        fmemopen (data, i % 8 ? last : g_rand_int_range (rand, 1, last), "rb");
    n_accepted += accepts (file);
  }
  g_assert_cmpuint (n_accepted, >, 0);
  g_assert_cmpuint (n_accepted, <, TRIES);
}
