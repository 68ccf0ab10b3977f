/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "files.h"

#include <string.h>

enum {
  HAS_ALPHA = 0x1,
  RGB = 0x40,
  LUMINANCE = 0x20000
};

typedef struct {
  const char *fourcc; /* or else flags, bits and masks */
  guint32 dxgi, flags, bits, masks[4];
  guint32 caps2, misc_flags, array_size, alpha_mode;
} Header;

/* Every block or pixel of the file is the same `unit`. */
static GByteArray *
build (const Header *header, guint width, guint height, const char *unit,
    guint unit_length, guint n_units)
{
  guint32 words[37] = { [1] = 124,
    [3] = height,
    [4] = width,
    [19] = 32,
    [20] = header->fourcc ? 0x4 : header->flags,
    [22] = header->bits,
    [28] = header->caps2,
    [32] = header->dxgi,
    [33] = 3,
    [34] = header->misc_flags,
    [35] = header->array_size,
    [36] = header->alpha_mode };
  GByteArray *file = g_byte_array_new ();

  memcpy (&words[23], header->masks, sizeof header->masks);
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    words[i] = GUINT32_TO_LE (words[i]);
  memcpy (&words[0], "DDS ", sizeof *words);
  if (header->fourcc)
    memcpy (&words[21], header->fourcc, sizeof *words);
  g_byte_array_append (file, (guint8 *) words, header->dxgi ? 148 : 128);
  while (n_units--)
    g_byte_array_append (file, (const guint8 *) unit, unit_length);
  return file;
}

static const char *
save (GByteArray *file)
{
  const char *path = scratch_file ("texture.dds", file->data, file->len);

  g_byte_array_unref (file);
  return path;
}

/* Red and blue, then the indices 0, 1, 2, 3 in every row. */
#define RED_TO_BLUE "\x00\xf8\x1f\x00\xe4\xe4\xe4\xe4"
#define BLUE_TO_RED "\x1f\x00\x00\xf8\xe4\xe4\xe4\xe4"
/* The indices 0, 1, 2, 7 in every row. */
#define RAMP(first, second) first second "\x88\x8e\xe8\x88\x8e\xe8"

static void
test_blocks (void)
{
  static const struct {
    const char *fourcc;
    guint dxgi, length;
    const char *block;
    guint32 row[4];
  } cases[] = {
    { "DXT1", 71, 8, RED_TO_BLUE,
        { 0xff0000ff, 0x0000ffff, 0xaa0055ff, 0x5500aaff } },
    { "DXT1", 72, 8, BLUE_TO_RED,
        { 0x0000ffff, 0xff0000ff, 0x7f007fff, 0x00000000 } },
    { "DXT3", 74, 16, "\x10\xf8\x10\xf8\x10\xf8\x10\xf8" BLUE_TO_RED,
        { 0x0000ff00, 0xff000011, 0x5500aa88, 0xaa0055ff } },
    { "DXT5", 77, 16, RAMP ("\x46", "\x00") RED_TO_BLUE,
        { 0xff000046, 0x0000ff00, 0xaa00553c, 0x5500aa0a } },
    { "DXT5", 78, 16, RAMP ("\x00", "\x32") RED_TO_BLUE,
        { 0xff000000, 0x0000ff32, 0xaa00550a, 0x5500aaff } },
    /* Blue is the z of a unit normal: (0.6, 0, 0.8), then (0, 0, 1). */
    { "ATI2", 83, 16, RAMP ("\xcc", "\x80") "\x80\x80\0\0\0\0\0\0",
        { 0xcc80e5ff, 0x8080ffff, 0xc180edff, 0x8a80ffff } },
    { "BC5S", 84, 16, RAMP ("\x4c", "\x00") "\0\0\0\0\0\0\0\0",
        { 0xcc80e5ff, 0x8080ffff, 0xc180edff, 0x8a80ffff } },
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (cases); i++) {
    Header header = { .fourcc = i % 2 ? "DX10" : cases[i / 2].fourcc,
      .dxgi = i % 2 ? cases[i / 2].dxgi : 0 };
    /* The last blocks hang over both edges. */
    g_autoptr (PfxImage) image = load_texture (save (
        build (&header, 7, 5, cases[i / 2].block, cases[i / 2].length, 4)));

    g_assert_cmpint (image->layout.height, ==, 5);
    for (gint p = 0; p < 7 * 5; p++)
      g_assert_cmphex (
          rgba_at (image, p % 7, p / 7), ==, cases[i / 2].row[p % 7 % 4]);
  }
}

static void
test_uncompressed (void)
{
  static const struct {
    Header header;
    guint length;
    const char *pixel;
    guint32 rgba;
  } cases[] = {
    { { .flags = RGB | HAS_ALPHA,
          .bits = 32,
          .masks = { 0xff0000, 0xff00, 0xff, 0xff000000 } },
        4, "\1\2\3\4", 0x03020104 },
    { { .flags = RGB,
          .bits = 32,
          .masks = { 0xff, 0xff00, 0xff0000, 0xff000000 } },
        4, "\1\2\3\4", 0x010203ff },
    { { .flags = RGB, .bits = 24, .masks = { 0xff0000, 0xff00, 0xff } }, 3,
        "\1\2\3", 0x030201ff },
    { { .flags = RGB, .bits = 16, .masks = { 0xf800, 0x7e0, 0x1f } }, 2,
        "\x10\xf8", 0xff0084ff },
    { { .flags = LUMINANCE | HAS_ALPHA,
          .bits = 16,
          .masks = { 0xff, 0, 0, 0xff00 } },
        2, "\7\x80", 0x07070780 },
    { { .fourcc = "DX10", .dxgi = 28 }, 4, "\1\2\3\4", 0x01020304 },
    { { .fourcc = "DX10", .dxgi = 87 }, 4, "\1\2\3\4", 0x03020104 },
    { { .fourcc = "DX10", .dxgi = 24 }, 4, "\xff\x03\0\x60", 0xff008055 },
    { { .fourcc = "$\0\0\0" }, 8, "\1\1\2\2\3\3\4\4", 0x01020304 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (PfxImage) image = load_texture (save (
        build (&cases[i].header, 3, 2, cases[i].pixel, cases[i].length, 6)));

    g_assert_cmphex (rgba_at (image, 2, 1), ==, cases[i].rgba);
  }
}

static void
test_sixteen_bits_are_kept (void)
{
  Header header = { .fourcc = "DX10", .dxgi = 56 };
  g_autoptr (PfxImage) image =
      load_texture (save (build (&header, 1, 1, "\x34\x12", 2, 1)));

  g_assert_cmphex (*(const guint16 *) image->data[0], ==, 0x1234);
}

static void
test_other_kinds_are_named (void)
{
  static const struct {
    Header header;
    const char *name;
  } cases[] = {
    { { .fourcc = "DX10", .dxgi = 98 }, "BC7" },
    { { .fourcc = "DX10", .dxgi = 95 }, "BC6H" },
    { { .fourcc = "DX10", .dxgi = 103 }, "DXGI format 103" },
    { { .fourcc = "ATI1" }, "BC4" },
    { { .fourcc = "DXT4" }, "DXT4" },
    { { .fourcc = "q\0\0\0" }, "16-bit float" },
    { { .fourcc = "DXT1", .caps2 = 0xfe00 }, "cube map" },
    { { .fourcc = "DXT1", .caps2 = 0x200000 }, "volume" },
    { { .fourcc = "DX10", .dxgi = 71, .misc_flags = 4 }, "cube map" },
    { { .fourcc = "DX10", .dxgi = 71, .array_size = 2 }, "array" },
    { { .fourcc = "DX10", .dxgi = 77, .alpha_mode = 2 }, "premultiplied" },
    { { .flags = 0x20, .bits = 8 }, "palette" },
    { { .flags = RGB, .bits = 12 }, "12 bits" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_texture_refused (
        save (build (&cases[i].header, 4, 4, RED_TO_BLUE, 8, 8)),
        cases[i].name);
}

static void
test_broken_files_are_refused (void)
{
  Header header = { .fourcc = "DXT1" };

  assert_texture_refused (
      save (build (&header, 8, 8, RED_TO_BLUE, 8, 3)), "truncated");
  assert_texture_refused (
      save (build (&header, 20000, 4, "", 0, 0)), "the limit is 16384");
  assert_texture_refused (save (build (&header, 0, 4, "", 0, 0)), "no pixels");
  assert_texture_refused (scratch_file ("short.dds", "DDS |", -1), "truncated");
}

static bool
accepts (FILE *file)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxImage) image = pfx_dds_read (file, &error);

  g_assert_true ((image == nullptr) == (error != nullptr));
  return image != nullptr;
}

static void
test_mutations (void)
{
  static const Header headers[] = {
    { .fourcc = "DX10", .dxgi = 77 },
    { .flags = RGB, .bits = 16, .masks = { 0xf800, 0x7e0, 0x1f } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (headers); i++) {
    g_autoptr (GByteArray) file = build (&headers[i], 5, 5, RED_TO_BLUE, 8, 8);

    mutate (file->data, file->len, accepts);
  }
}

/* The means are of FFmpeg's decoding. FFmpeg exchanges red and blue in RGBA8
 * and has no true z for BC5, so those are put right or left out. */
static void
test_real_files (void)
{
  static const struct {
    const char *name;
    double means[4];
  } cases[] = {
    { "dds/bc5_ati2.dds", { 113.3, 56.7, -1, 255 } },
    { "dds/dxt1.dds", { 0.1, 50.6, 118.9, 255 } },
    { "dds/dxt5.dds", { 0.1, 49.2, 115.4, 137.3 } },
    { "dds/uncompressed_dx10.dds", { 136.2, 113.7, 136.3, 212.1 } },
    { "dds/water_normal.dds", { 126.2, 126.1, 250.7, 255 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases) && real_path ("."); i++) {
    g_autoptr (PfxImage) image = load_texture (real_path (cases[i].name));
    gint width = image->layout.width, count = width * image->layout.height;

    for (guint c = 0; c < 4; c++) {
      double sum = 0;

      for (gint p = 0; p < count; p++)
        sum += pfx_packed_sample (image, p % width, p / width, c);
      if (cases[i].means[c] >= 0)
        g_assert_cmpfloat_with_epsilon (
            255 * sum / count, cases[i].means[c], 0.2);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_func ("/dds/blocks", test_blocks);
  g_test_add_func ("/dds/uncompressed", test_uncompressed);
  g_test_add_func ("/dds/sixteen-bits-are-kept", test_sixteen_bits_are_kept);
  g_test_add_func ("/dds/other-kinds-are-named", test_other_kinds_are_named);
  g_test_add_func (
      "/dds/broken-files-are-refused", test_broken_files_are_refused);
  g_test_add_func ("/dds/mutations", test_mutations);
  g_test_add_func ("/dds/real-files", test_real_files);
  return g_test_run ();
}
