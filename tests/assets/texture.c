/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "files.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

static double
mean_difference (const PfxImage *a, const PfxImage *b)
{
  double sum = 0;

  g_assert_cmpint (a->layout.width, ==, b->layout.width);
  g_assert_cmpint (a->layout.height, ==, b->layout.height);
  for (gint y = 0; y < a->layout.height; y++)
    for (gint x = 0; x < a->layout.width; x++)
      for (guint c = 0; c < 3; c++)
        sum += fabsf (
            pfx_packed_sample (a, x, y, c) - pfx_packed_sample (b, x, y, c));
  return 255 * sum / (3.0 * a->layout.width * a->layout.height);
}

/* White on the left half, black on the right. */
static GByteArray *
encode (const char *type, gint width, gint height)
{
  g_autoptr (GdkPixbuf) pixbuf =
      gdk_pixbuf_new (GDK_COLORSPACE_RGB, false, 8, width, height);
  g_autoptr (GdkPixbuf) left =
      gdk_pixbuf_new_subpixbuf (pixbuf, 0, 0, width / 2, height);
  char *data;
  gsize length;

  gdk_pixbuf_fill (pixbuf, 0x000000ff);
  gdk_pixbuf_fill (left, 0xffffffff);
  g_assert_true (gdk_pixbuf_save_to_buffer (
      pixbuf, &data, &length, type, nullptr, nullptr));
  return g_byte_array_new_take ((guint8 *) data, length);
}

static void
test_sixteen_bits_are_kept (void)
{
  static const guint16 codes[] = { 0, 1, 0x1234, 0xfffe, 257, 0xffff };
  g_autoptr (PfxImage) image =
      load_texture (scratch_png ("depth.png", 3, 2, 1, 16, codes));

  g_assert_cmpint (image->layout.model, ==, PFX_MODEL_GRAY);
  g_assert_cmpint (image->layout.channels[0].depth, ==, 16);
  g_assert_false (image->layout.limited_range);
  g_assert_cmpmem (pfx_packed_row (image, 0), 6, codes, 6);
  g_assert_cmpmem (pfx_packed_row (image, 1), 6, codes + 3, 6);
}

static void
test_alpha_only_where_it_shows (void)
{
  guint16 deep[] = { 1, 2, 3, 0xffff, 4, 5, 6, 0xffff };
  static const guint8 gray[] = { 40, 255, 200, 128 };
  g_autoptr (PfxImage) opaque =
      load_texture (scratch_png ("a.png", 2, 1, 4, 16, deep));
  deep[7] = 0xfffe;
  g_autoptr (PfxImage) nearly =
      load_texture (scratch_png ("b.png", 2, 1, 4, 16, deep));
  g_autoptr (PfxImage) half =
      load_texture (scratch_png ("c.png", 1, 2, 2, 8, gray));

  g_assert_false (opaque->layout.has_alpha);
  g_assert_true (nearly->layout.has_alpha);
  g_assert_cmphex (rgba_at (half, 0, 1), ==, 0xc8c8c880);
}

static void
test_exif_turns_the_picture (void)
{
  /* A quarter turn clockwise; then two bytes that look like a JPEG's end. */
  static const char exif[] = "\xff\xd8\xff\xe1\0\x24"
                             "Exif\0\0MM\0*\0\0\0\x08\0\1"
                             "\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0\xff\xd9";
  g_autoptr (GByteArray) jpeg = encode ("jpeg", 64, 32);

  g_byte_array_remove_range (jpeg, 0, 2);
  g_byte_array_prepend (jpeg, (const guint8 *) exif, sizeof exif - 1);
  g_autoptr (PfxImage) image =
      load_texture (scratch_file ("turned.jpg", jpeg->data, jpeg->len));

  g_assert_cmpint (image->layout.width, ==, 32);
  g_assert_cmpint (image->nominal_height, ==, 64);
  g_assert_cmphex (rgba_at (image, 16, 8), ==, 0xffffffff);
  g_assert_cmphex (rgba_at (image, 16, 56), ==, 0x000000ff);
  assert_texture_refused (
      scratch_file ("cut.jpg", jpeg->data, jpeg->len - 9), "truncated");
}

/* Skips the test if not. */
static bool
has_loader (const char *name)
{
  g_autoptr (GSList) formats = gdk_pixbuf_get_formats ();

  for (const GSList *format = formats; format; format = format->next) {
    g_autofree char *known = gdk_pixbuf_format_get_name (format->data);

    if (g_str_equal (known, name))
      return true;
  }
  g_test_skip ("gdk-pixbuf has no loader for this format");
  return false;
}

static PfxImage *
load_drawing (gint width, gint height)
{
  g_autofree char *svg = g_strdup_printf (
      "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'>"
      "<rect width='50%%' height='100%%' fill='red'/></svg>",
      width, height);

  return load_texture (scratch_file ("drawing.svg", svg, -1));
}

static void
test_drawings_stay_sharp (void)
{
  if (!has_loader ("svg"))
    return;

  g_autoptr (PfxImage) image = load_drawing (16, 8);

  g_assert_cmpint (image->nominal_width, ==, 16);
  g_assert_cmpint (image->nominal_height, ==, 8);
  g_assert_cmpint (image->layout.width, ==, 2048);
  g_assert_cmphex (rgba_at (image, 1023, 500), ==, 0xff0000ff);
  g_assert_cmphex (rgba_at (image, 1024, 500) & 0xff, ==, 0);
}

static void
test_huge_drawings_are_drawn_small (void)
{
  if (!has_loader ("svg"))
    return;

  g_autoptr (PfxImage) square = load_drawing (100000, 100000);
  g_autoptr (PfxImage) line = load_drawing (100000, 2);

  g_assert_cmpint (square->layout.width, ==, 2880);
  g_assert_cmpint (line->layout.width, ==, PFX_MAX_SIDE);
  g_assert_cmpint (line->layout.height, ==, 1);
}

static void
test_the_size_limit (gconstpointer type)
{
  g_autoptr (GByteArray) over = encode (type, PFX_MAX_SIDE + 1, 2);
  g_autoptr (GByteArray) at = encode (type, PFX_MAX_SIDE, 2);
  g_autoptr (PfxImage) image =
      load_texture (scratch_file ("at", at->data, at->len));

  g_assert_cmpint (image->layout.width, ==, PFX_MAX_SIDE);
  assert_texture_refused (scratch_file ("over", over->data, over->len),
      "16385x2; the limit is 16384");
}

/* With no pixels in the file, only the header can have caused the refusal. */
static void
test_size_is_refused_from_the_header (void)
{
  static const char gif[] = "GIF89a\x20\x4e\x20\x4e\0\0\0";

  assert_texture_refused (
      scratch_file ("huge.gif", gif, sizeof gif - 1), "20000x20000");
  assert_texture_refused (
      scratch_file ("huge.ppm", "P6\n20000 20000\n255\n...", -1),
      "20000x20000");
}

static void
assert_every_cut_refused (const void *data, gsize length)
{
  g_autoptr (PfxImage) whole =
      load_texture (scratch_file ("all", data, length));

  for (gsize eighths = 1; eighths < 8; eighths++)
    assert_texture_refused (
        scratch_file ("cut", data, length * eighths / 8), ": ");
  assert_texture_refused (scratch_file ("cut", data, length - 3), ": ");
}

static void
test_truncated (gconstpointer type)
{
  g_autoptr (GByteArray) file = encode (type, 200, 120);

  assert_every_cut_refused (file->data, file->len);
}

static void
test_truncated_pnm (void)
{
  static const char file[] = "P5 4 4 255\n0123456789abcdef";

  assert_every_cut_refused (file, strlen (file));
}

static void
test_odd_paths_load (void)
{
  static const guint8 rgb[] = { 1, 2, 3 };
  g_autoptr (PfxImage) image =
      load_texture (scratch_png ("a b:c,d!\xc3\xa9 %s.jpg", 1, 1, 3, 8, rgb));

  g_assert_cmphex (rgba_at (image, 0, 0), ==, 0x010203ff);
}

static void
test_other_things_are_refused (void)
{
  const char *fifo = scratch_path ("fifo.png");

  g_assert_cmpint (mkfifo (fifo, 0600), ==, 0);
  assert_texture_refused (fifo, "not a regular file");
  assert_texture_refused ("/dev/zero", "not a regular file");
  assert_texture_refused (g_get_tmp_dir (), "directory");
  assert_texture_refused (scratch_path ("missing.png"), "No such file");
  assert_texture_refused (scratch_file ("empty.png", "", 0), "empty");
  assert_texture_refused (scratch_file ("text.png", "hello\n", -1), "format");
}

/* gdk-pixbuf is a second reader here; it cuts 16 bits where we round. */
static void
test_png_suite (void)
{
  const char *folder = real_path ("pngsuite"), *name;
  if (!folder)
    return;

  g_autoptr (GDir) dir = g_dir_open (folder, 0, nullptr);
  guint n_files = 0;
  for (; (name = g_dir_read_name (dir)); n_files++) {
    g_autofree char *path = g_build_filename (folder, name, nullptr);
    g_autoptr (PfxImage) image = load_texture (path);
    g_autoptr (GdkPixbuf) plain = gdk_pixbuf_new_from_file (path, nullptr);
    g_autoptr (GdkPixbuf) other = gdk_pixbuf_add_alpha (plain, false, 0, 0, 0);
    const guint8 *expected = gdk_pixbuf_read_pixels (other);
    gint width = gdk_pixbuf_get_width (other);
    gint bytes = g_str_has_suffix (name, "16.png") ? 2 : 1;

    g_assert_cmpint (image->layout.channels[0].size, ==, bytes);
    g_assert_cmpint (image->layout.width, ==, width);
    for (gint i = 0; i < 4 * width * gdk_pixbuf_get_height (other); i++) {
      guint32 pixel = rgba_at (image, i / 4 % width, i / 4 / width);
      gint code = (guint8) (pixel >> (24 - 8 * (i % 4)));

      g_assert_cmpint (ABS (code - expected[i]), <, bytes);
    }
  }
  g_assert_cmpuint (n_files, >=, 161);
}

static void
test_real_orientations (void)
{
  const char *first = real_path ("formats/exif/Landscape_1.jpg");
  if (!first)
    return;

  g_autoptr (PfxImage) upright = load_texture (first);
  for (gint i = 2; i <= 8; i++) {
    g_autofree char *name =
        g_strdup_printf ("formats/exif/Landscape_%d.jpg", i);
    g_autoptr (PfxImage) image = load_texture (real_path (name));

    /* Each has its own number written on it. */
    g_assert_cmpfloat (mean_difference (image, upright), <, 5);
  }
}

static void
test_real_formats (void)
{
  if (!real_path (".") || !has_loader ("svg"))
    return;

  g_autoptr (PfxImage) cmyk = load_texture (real_path ("formats/cmyk.jpg"));
  g_autoptr (PfxImage) gif = load_texture (real_path ("formats/animated.gif"));
  g_autoptr (PfxImage) svg = load_texture (real_path ("formats/logo.svg"));
  g_autoptr (PfxImage) progressive =
      load_texture (real_path ("formats/progressive.jpg"));

  g_assert_cmphex (rgba_at (cmyk, 0, 0) & 0xf0f0f0ff, ==, 0xf00010ff);
  g_assert_cmphex (rgba_at (gif, 0, 0), ==, 0x87ceebff);
  g_assert_cmpint (svg->nominal_width, ==, 1020);
  g_assert_true (svg->layout.has_alpha);
  g_assert_cmpint (progressive->layout.width, ==, 2560);
}

static void
test_real_webp (void)
{
  const char *path = real_path ("formats/alpha_rose.webp");
  g_autofree char *data = nullptr;
  gsize length;

  if (!path || !has_loader ("webp"))
    return;

  g_autoptr (PfxImage) image = load_texture (path);
  g_assert_true (image->layout.has_alpha);
  g_assert_cmpint (image->layout.height, ==, 301);
  g_assert_true (g_file_get_contents (path, &data, &length, nullptr));
  assert_every_cut_refused (data, length);
}

int
main (int argc, char **argv)
{
  static const char *const types[] = { "png", "jpeg", "bmp", "tiff" };

  g_test_init (&argc, &argv, nullptr);
  g_test_add_func (
      "/texture/sixteen-bits-are-kept", test_sixteen_bits_are_kept);
  g_test_add_func (
      "/texture/alpha-only-where-it-shows", test_alpha_only_where_it_shows);
  g_test_add_func (
      "/texture/exif-turns-the-picture", test_exif_turns_the_picture);
  g_test_add_func ("/texture/drawings-stay-sharp", test_drawings_stay_sharp);
  g_test_add_func ("/texture/huge-drawings-are-drawn-small",
      test_huge_drawings_are_drawn_small);
  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    g_autofree char *limit =
        g_strconcat ("/texture/size-limit/", types[i], nullptr);
    g_autofree char *cut =
        g_strconcat ("/texture/truncated/", types[i], nullptr);

    g_test_add_data_func (limit, types[i], test_the_size_limit);
    g_test_add_data_func (cut, types[i], test_truncated);
  }
  g_test_add_func ("/texture/size-limit/from-the-header",
      test_size_is_refused_from_the_header);
  g_test_add_func ("/texture/truncated/pnm", test_truncated_pnm);
  g_test_add_func ("/texture/odd-paths-load", test_odd_paths_load);
  g_test_add_func (
      "/texture/other-things-are-refused", test_other_things_are_refused);
  g_test_add_func ("/texture/real/png-suite", test_png_suite);
  g_test_add_func ("/texture/real/orientations", test_real_orientations);
  g_test_add_func ("/texture/real/formats", test_real_formats);
  g_test_add_func ("/texture/real/webp", test_real_webp);
  return g_test_run ();
}
