/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* DirectDraw Surface files: the largest mip level of a flat texture. */

#include "assets/readers.h"

#include <math.h>
#include <string.h>

/* Where the fields lie, in bytes from the start of the file. */
enum {
  AT_HEADER_SIZE = 4,
  AT_HEIGHT = 12,
  AT_WIDTH = 16,
  AT_PIXEL_FLAGS = 80,
  AT_FOURCC = 84,
  AT_BIT_COUNT = 88,
  AT_MASKS = 92,
  AT_CAPS2 = 112,
  LEGACY_END = 128,
  AT_DXGI_FORMAT = 128,
  AT_DIMENSION = 132,
  AT_MISC_FLAGS = 136,
  AT_ARRAY_SIZE = 140,
  AT_ALPHA_MODE = 144,
  DX10_END = 148
};

enum {
  PIXEL_HAS_ALPHA = 0x1,
  PIXEL_ONLY_ALPHA = 0x2,
  PIXEL_FOURCC = 0x4,
  PIXEL_RGB = 0x40,
  PIXEL_LUMINANCE = 0x20000,
  CAPS2_CUBE_MAP = 0x200,
  CAPS2_VOLUME = 0x200000,
  DIMENSION_3D = 4,
  MISC_CUBE_MAP = 0x4,
  ALPHA_MODE_BITS = 0x7,
  ALPHA_PREMULTIPLIED = 2
};

typedef guint8 Block[16][4]; /* 4x4 RGBA texels */

typedef struct {
  const char *name;
  const char *fourccs; /* four characters each */
  guint first_dxgi, last_dxgi;
  guint bytes; /* of a block or a pixel; 0 if we do not read this kind */
  void (*decode) (const guint8 *data, Block block); /* NULL: uncompressed */
  guint64 masks[4];
} Format;

static guint64
little_endian (const guint8 *data, guint bytes)
{
  guint64 value = 0;

  while (bytes--)
    value = value << 8 | data[bytes];
  return value;
}

static guint32
field (const guint8 *header, guint offset)
{
  return little_endian (header + offset, 4);
}

/* The bits under a mask, scaled to 0..top. */
static guint
extract (guint64 pixel, guint64 mask, guint top)
{
  guint shift = __builtin_ctzll (mask);
  guint64 largest = mask >> shift;

  return (((pixel & mask) >> shift) * top + largest / 2) / largest;
}

static void
decode_colours (const guint8 *data, bool may_cut_out, Block block)
{
  static const guint masks[3] = { 0xf800, 0x07e0, 0x001f };
  guint first = little_endian (data, 2), second = little_endian (data + 2, 2);
  bool thirds = first > second || !may_cut_out;
  guint8 palette[4][4];

  for (guint c = 0; c < 3; c++) {
    guint a = extract (first, masks[c], 255);
    guint b = extract (second, masks[c], 255);

    palette[0][c] = a;
    palette[1][c] = b;
    palette[2][c] = thirds ? (2 * a + b) / 3 : (a + b) / 2;
    palette[3][c] = thirds ? (a + 2 * b) / 3 : 0;
  }
  for (guint i = 0; i < 4; i++)
    palette[i][PFX_ALPHA] = i < 3 || thirds ? 255 : 0;

  guint32 indices = field (data, 4);
  for (guint i = 0; i < 16; i++, indices >>= 2)
    memcpy (block[i], palette[indices & 3], 4);
}

/* Two end points and 3-bit indices. Signed ends are moved up to 0..255. */
static void
decode_ramp (const guint8 *data, guint8 sign_bit, Block block, guint channel)
{
  guint a = data[0] ^ sign_bit, b = data[1] ^ sign_bit;
  guint steps = a > b ? 7 : 5;
  guint8 palette[8] = { a, b, [6] = 0, [7] = 255 };

  for (guint i = 1; i < steps; i++)
    palette[i + 1] = ((steps - i) * a + i * b) / steps;

  guint64 indices = little_endian (data + 2, 6);
  for (guint i = 0; i < 16; i++, indices >>= 3)
    block[i][channel] = palette[indices & 7];
}

static void
decode_dxt1 (const guint8 *data, Block block)
{
  decode_colours (data, true, block);
}

static void
decode_dxt3 (const guint8 *data, Block block)
{
  guint64 alphas = little_endian (data, 8);

  decode_colours (data + 8, false, block);
  for (guint i = 0; i < 16; i++, alphas >>= 4)
    block[i][PFX_ALPHA] = (alphas & 15) * 17;
}

static void
decode_dxt5 (const guint8 *data, Block block)
{
  decode_colours (data + 8, false, block);
  decode_ramp (data, 0, block, PFX_ALPHA);
}

/* BC5 holds x and y of a unit normal. Blue gets its z, so that the texture
 * serves wherever an RGB normal map does. */
static void
decode_normals (const guint8 *data, guint8 sign_bit, Block block)
{
  decode_ramp (data, sign_bit, block, 0);
  decode_ramp (data + 8, sign_bit, block, 1);
  for (guint i = 0; i < 16; i++) {
    double x = block[i][0] / 127.5 - 1, y = block[i][1] / 127.5 - 1;

    block[i][2] = lround (127.5 * (1 + sqrt (MAX (1 - x * x - y * y, 0))));
    block[i][PFX_ALPHA] = 255;
  }
}

static void
decode_bc5 (const guint8 *data, Block block)
{
  decode_normals (data, 0, block);
}

static void
decode_signed_bc5 (const guint8 *data, Block block)
{
  decode_normals (data, 0x80, block);
}

/* clang-format off */
#define GRAY(mask) { mask, mask, mask, 0 }
static const Format formats[] = {
  { "DXT1", "DXT1", 70, 72, 8, decode_dxt1, {} },
  { "DXT3", "DXT3", 73, 75, 16, decode_dxt3, {} },
  { "DXT5", "DXT5", 76, 78, 16, decode_dxt5, {} },
  { "BC5", "ATI2BC5U", 82, 83, 16, decode_bc5, {} },
  { "signed BC5", "BC5S", 84, 84, 16, decode_signed_bc5, {} },
  { "RGBA16", "$\1\1\1", 11, 11, 8, nullptr,
    { 0xffff, 0xffff0000, 0xffff00000000, 0xffff000000000000 } },
  { "RGB10A2", "", 23, 24, 4, nullptr, { 0x3ff, 0xffc00, 0x3ff00000, 0xc0000000 } },
  { "RGBA8", "", 27, 29, 4, nullptr, { 0xff, 0xff00, 0xff0000, 0xff000000 } },
  { "RG16", "", 35, 35, 4, nullptr, { 0xffff, 0xffff0000, 0, 0 } },
  { "RG8", "", 48, 49, 2, nullptr, { 0xff, 0xff00, 0, 0 } },
  { "R16", "", 56, 56, 2, nullptr, GRAY (0xffff) },
  { "R8", "", 60, 61, 1, nullptr, GRAY (0xff) },
  { "A8", "", 65, 65, 1, nullptr, { 0, 0, 0, 0xff } },
  { "B5G6R5", "", 85, 85, 2, nullptr, { 0xf800, 0x7e0, 0x1f, 0 } },
  { "B5G5R5A1", "", 86, 86, 2, nullptr, { 0x7c00, 0x3e0, 0x1f, 0x8000 } },
  { "BGRA8", "", 87, 87, 4, nullptr, { 0xff0000, 0xff00, 0xff, 0xff000000 } },
  { "BGRX8", "", 88, 88, 4, nullptr, { 0xff0000, 0xff00, 0xff, 0 } },
  { "BGRA8", "", 90, 91, 4, nullptr, { 0xff0000, 0xff00, 0xff, 0xff000000 } },
  { "BGRX8", "", 92, 93, 4, nullptr, { 0xff0000, 0xff00, 0xff, 0 } },
  { "BGRA4", "", 115, 115, 2, nullptr, { 0xf00, 0xf0, 0xf, 0xf000 } },
  { "32-bit float", "r\1\1\1s\1\1\1t\1\1\1", 2, 2, 0, nullptr, {} },
  { "16-bit float", "o\1\1\1p\1\1\1q\1\1\1", 10, 10, 0, nullptr, {} },
  { "BC4", "ATI1BC4UBC4S", 79, 81, 0, nullptr, {} },
  { "BC6H", "", 94, 96, 0, nullptr, {} },
  { "BC7", "", 97, 99, 0, nullptr, {} },
};
/* clang-format on */

static bool
refuse (const char *kind, GError **error)
{
  g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_UNSUPPORTED,
      "this kind of DDS is not supported: %s; save it as a flat texture, "
      "uncompressed or in DXT1, DXT3, DXT5 or BC5",
      kind);
  return false;
}

static bool
read_exactly (FILE *file, guint8 *data, gsize length, GError **error)
{
  if (fread (data, 1, length, file) == length)
    return true;
  g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID,
      "broken DDS: the file is truncated");
  return false;
}

static bool
accept (const Format *known, Format *format, GError **error)
{
  *format = *known;
  return known->bytes ? true : refuse (known->name, error);
}

static bool
find_dxgi_format (const guint8 *header, Format *format, GError **error)
{
  guint dxgi = field (header, AT_DXGI_FORMAT);

  if (field (header, AT_MISC_FLAGS) & MISC_CUBE_MAP)
    return refuse ("cube map", error);
  if (field (header, AT_DIMENSION) == DIMENSION_3D)
    return refuse ("volume texture", error);
  if (field (header, AT_ARRAY_SIZE) > 1)
    return refuse ("texture array", error);
  if ((field (header, AT_ALPHA_MODE) & ALPHA_MODE_BITS) == ALPHA_PREMULTIPLIED)
    return refuse ("premultiplied alpha", error);
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (dxgi >= formats[i].first_dxgi && dxgi <= formats[i].last_dxgi)
      return accept (&formats[i], format, error);
  }

  g_autofree char *kind = g_strdup_printf ("DXGI format %u", dxgi);
  return refuse (kind, error);
}

static bool
find_fourcc_format (const guint8 *header, Format *format, GError **error)
{
  char fourcc[5] = "";

  /* Direct3D 9 numbers its other formats; their zeros are \1 in the table. */
  for (guint i = 0; i < 4; i++)
    fourcc[i] = (char) MAX (header[AT_FOURCC + i], 1);
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    for (const char *known = formats[i].fourccs; *known; known += 4) {
      if (memcmp (known, fourcc, 4) == 0)
        return accept (&formats[i], format, error);
    }
  }

  guint number = field (header, AT_FOURCC);
  g_autofree char *kind = number < 256
      ? g_strdup_printf ("Direct3D format %u", number)
      : g_strescape (fourcc, nullptr);
  return refuse (kind, error);
}

static bool
find_mask_format (const guint8 *header, Format *format, GError **error)
{
  guint flags = field (header, AT_PIXEL_FLAGS);
  guint bits = field (header, AT_BIT_COUNT);

  if (!(flags & (PIXEL_RGB | PIXEL_LUMINANCE | PIXEL_ONLY_ALPHA)))
    return refuse ("palette, YUV or signed pixels", error);
  if (bits == 0 || bits > 32 || bits % 8) {
    g_autofree char *kind = g_strdup_printf ("%u bits a pixel", bits);
    return refuse (kind, error);
  }

  *format = (Format){ .bytes = bits / 8 };
  for (guint c = 0; c < 3 && (flags & (PIXEL_RGB | PIXEL_LUMINANCE)); c++)
    format->masks[c] =
        field (header, AT_MASKS + (flags & PIXEL_LUMINANCE ? 0 : 4 * c));
  if (flags & (PIXEL_HAS_ALPHA | PIXEL_ONLY_ALPHA))
    format->masks[PFX_ALPHA] = field (header, AT_MASKS + 4 * PFX_ALPHA);
  return true;
}

static bool
read_header (FILE *file, guint8 *header, Format *format, GError **error)
{
  if (!read_exactly (file, header, LEGACY_END, error))
    return false;
  if (field (header, AT_HEADER_SIZE) != LEGACY_END - AT_HEADER_SIZE) {
    g_set_error (error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID,
        "broken DDS: the header has the wrong size");
    return false;
  }
  if (field (header, AT_CAPS2) & CAPS2_CUBE_MAP)
    return refuse ("cube map", error);
  if (field (header, AT_CAPS2) & CAPS2_VOLUME)
    return refuse ("volume texture", error);
  if (!(field (header, AT_PIXEL_FLAGS) & PIXEL_FOURCC))
    return find_mask_format (header, format, error);
  if (memcmp (header + AT_FOURCC, "DX10", 4) != 0)
    return find_fourcc_format (header, format, error);
  return read_exactly (
             file, header + LEGACY_END, DX10_END - LEGACY_END, error) &&
      find_dxgi_format (header, format, error);
}

static void
decode_block_row (
    const Format *format, const guint8 *data, PfxImage *image, gint top)
{
  const PfxLayout *layout = &image->layout;

  for (gsize x = 0; x < (gsize) layout->width; x += 4, data += format->bytes) {
    Block block;

    format->decode (data, block);
    for (gint y = top; y < MIN (top + 4, layout->height); y++)
      memcpy (pfx_packed_row (image, y) + 4 * x, block + (gsize) 4 * (y - top),
          4 * MIN (4, layout->width - x));
  }
}

static void
decode_pixel_row (
    const Format *format, const guint8 *data, PfxImage *image, gint y)
{
  guint8 *row = pfx_packed_row (image, y);
  bool is_deep = image->layout.channels[0].size == 2;
  guint top = is_deep ? G_MAXUINT16 : G_MAXUINT8;

  for (gint x = 0; x < image->layout.width; x++, data += format->bytes) {
    guint64 pixel = little_endian (data, format->bytes);

    for (gint c = 0; c < 4; c++) {
      guint absent = c == PFX_ALPHA ? top : 0;
      guint code =
          format->masks[c] ? extract (pixel, format->masks[c], top) : absent;

      if (is_deep)
        ((guint16 *) row)[4 * x + c] = code;
      else
        row[4 * x + c] = code;
    }
  }
}

static guint
sample_size (const Format *format)
{
  for (guint c = 0; c < 4; c++) {
    if (__builtin_popcountll (format->masks[c]) > 8)
      return 2;
  }
  return 1;
}

PfxImage *
pfx_dds_read (FILE *file, GError **error)
{
  guint8 header[DX10_END];
  Format format = {};

  if (!read_header (file, header, &format, error))
    return nullptr;
  guint width = field (header, AT_WIDTH), height = field (header, AT_HEIGHT);
  if (!pfx_check_size (width, height, error))
    return nullptr;

  PfxLayout layout =
      pfx_layout_packed ((gint) width, (gint) height, 4, sample_size (&format));
  g_autoptr (PfxImage) image = pfx_image_new_packed (&layout, error);
  if (!image)
    return nullptr;

  gint side = format.decode ? 4 : 1;
  gsize length = (gsize) (width + side - 1) / side * format.bytes;
  g_autofree guint8 *row = g_malloc (length);
  for (gint y = 0; y < layout.height; y += side) {
    if (!read_exactly (file, row, length, error))
      return nullptr;
    if (format.decode)
      decode_block_row (&format, row, image, y);
    else
      decode_pixel_row (&format, row, image, y);
  }
  return g_steal_pointer (&image);
}
