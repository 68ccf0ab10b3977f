/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shaders that read other pixels, passes and textures, against the same filters
 * in doubles. Each takes another way through the planner. */

#include "support/chain.h"
#include "support/reference.h"
#include "support/scratch.h"

#include <math.h>

/* Pixels from the top left, with whole numbers at their centres. */
#define PRELUDE \
  "Shader \"t\" { Properties { _Tile (\"\", 2D) = \"white\" {} _K (\"\", " \
  "Float) = 1.5 } " \
  "SubShader { CGINCLUDE\n#pragma vertex vert_img\n#include " \
  "\"UnityCG.cginc\"\n" \
  "sampler2D _MainTex, _T, _Tile; float _K;\n" \
  "float2 Pixel (float2 uv) { return float2 (uv.x, 1 - uv.y) * " \
  "_ScreenParams.xy - 0.5; }\n" \
  "float2 Uv (float2 p, float2 size) { p = (p + 0.5) / size; return float2 " \
  "(p.x, 1 - p.y); }\n" \
  "float4 At (sampler2D s, float x, float y) { return tex2D (s, Uv (float2 " \
  "(x, y), _ScreenParams.xy)); }\n" \
  "ENDCG\n"
#define PASS(tags, value) \
  "Pass { Tags { " tags " } CGPROGRAM\n#pragma fragment frag\n" \
  "float4 frag (v2f_img i) : SV_Target { float x = Pixel (i.uv).x, y = Pixel " \
  "(i.uv).y;" \
  " return " value "; }\nENDCG }\n"

constexpr double SECONDS = 3.4;
constexpr gint TILE_WIDTH = 16;
constexpr gint TILE_HEIGHT = 8;

typedef struct {
  const TestPicture *frame; /* clamped, as a shader reads it */
  const TestPicture *tile;
  guint channel;
} Sources;

typedef struct {
  const char *name, *passes;
  double (*wanted) (const Sources *s, double x, double y);
} Filter;

static double
bilinear (
    const TestPicture *picture, guint channel, bool repeats, double x, double y)
{
  double sum = 0;

  for (guint corner = 0; corner < 4; corner++) {
    gint column = (gint) floor (x) + (gint) (corner % 2),
         row = (gint) floor (y) + (gint) (corner / 2);
    double weight = (1 - fabs (column - x)) * (1 - fabs (row - y));

    if (repeats) {
      column = (column % picture->width + picture->width) % picture->width;
      row = (row % picture->height + picture->height) % picture->height;
    }
    sum += weight *
        test_picture_at (picture, CLAMP (column, 0, picture->width - 1),
            CLAMP (row, 0, picture->height - 1))[channel];
  }
  return sum;
}

static double
at (const Sources *s, double x, double y)
{
  return bilinear (s->frame, s->channel, false, x, y);
}

static double
tile_at (const Sources *s, double x, double y)
{
  return bilinear (s->tile, s->channel, true, x, y);
}

static double
whole_offsets (const Sources *s, double x, double y)
{
  return (at (s, x - 3, y) + at (s, x + 1, y + 1) + at (s, x + 40, y - 2)) / 3;
}

static double
property_offset (const Sources *s, double x, double y)
{
  return at (s, x + 1.5, y - 0.75);
}

static double
row_offset (const Sources *s, double x, double y)
{
  return at (s, x + 9 * sin (y + SECONDS), y);
}

static double
zoomed (const Sources *s, double x, double y)
{
  return at (s, 0.7 * x + 2, 0.4 * y - 1);
}

static double
mirrored (const Sources *s, double x, double y)
{
  return at (s, s->frame->width - 1 - x, s->frame->height - 1 - y);
}

static double
warped (const Sources *s, double x, double y)
{
  return at (s, x + 2 * sin (x / 9 + y), y + 2 * cos (x / 7));
}

static double
one_row_and_one_column (const Sources *s, double x, double y)
{
  return (at (s, x, 2) + at (s, 1.5 * 0.9, y) + at (s, 4, 1)) / 3;
}

static double
squared_then_moved (const Sources *s, double x, double y)
{
  return (pow (at (s, x - 1, y), 2) + pow (at (s, x + 2, y + 1), 2)) / 2;
}

static double
reduced (const Sources *s, gint factor, double x, double y)
{
  gint last_x = (s->frame->width - 1) / factor,
       last_y = (s->frame->height - 1) / factor;
  double sum = 0;

  x = CLAMP ((x + 0.5) / factor - 0.5, 0, last_x);
  y = CLAMP ((y + 0.5) / factor - 0.5, 0, last_y);
  for (gint i = 0; i < 4 * factor * factor; i++) {
    gint column = i % (2 * factor), row = i / (2 * factor);
    gint cell_x = (gint) x + column / factor, cell_y = (gint) y + row / factor;

    sum += (1 - fabs (cell_x - x)) * (1 - fabs (cell_y - y)) *
        at (s, cell_x * factor + column % factor,
            cell_y * factor + row % factor);
  }
  return sum / factor / factor;
}

static double
halved (const Sources *s, double x, double y)
{
  return reduced (s, 2, x, y);
}

static double
thirded (const Sources *s, double x, double y)
{
  return reduced (s, 3, x, y);
}

static double
lower_rows_inverted (const Sources *s, double x, double y)
{
  return y > 4.5 ? pow (1 - at (s, x + 1, y), 2) : at (s, x, y);
}

static double
sliding_tile (const Sources *s, double x, double y)
{
  return tile_at (s, x + 7.25 * SECONDS, y - 3 * SECONDS);
}

static double
shrunk_tile (const Sources *s, double x, double y)
{
  double sum = 0;

  /* Each pixel covers 2.5 by 1.5 texels: 5 by 3 halves. */
  for (gint row = 0; row < 3; row++)
    for (gint column = 0; column < 5; column++)
      sum +=
          tile_at (s, floor ((5 * x + column) / 2), floor ((3 * y + row) / 2));
  return sum / 15;
}

static double
tile_level (const Sources *s, gint level, double x, double y)
{
  gint factor = 1 << level;
  double sum = 0;

  x = (x + 0.5) / factor - 0.5;
  y = (y + 0.5) / factor - 0.5;
  for (gint row = 0; row < 2 * factor; row++)
    for (gint column = 0; column < 2 * factor; column++)
      sum += (column < factor ? 1 - (x - floor (x)) : x - floor (x)) *
          (row < factor ? 1 - (y - floor (y)) : y - floor (y)) *
          tile_at (s, floor (x) * factor + column, floor (y) * factor + row);
  return sum / factor / factor;
}

static double
level_by_row (const Sources *s, double x, double y)
{
  double level = MIN (y / 4, 2), u = x + sin (x), v = y + cos (x);

  return (1 - (level - floor (level))) * tile_level (s, (gint) level, u, v) +
      (level - floor (level)) * tile_level (s, (gint) level + 1, u, v);
}

static double
warped_green_beside_an_offset (const Sources *s, double x, double y)
{
  Sources green = *s;

  green.channel = 1;
  return (warped (&green, x, y) + at (&green, x - 3, y + 1)) / 2;
}

static const Filter filters[] = {
  { "whole-offsets",
      PASS ("",
          "(At (_MainTex, x - 3, y) + At (_MainTex, x + 1, y + 1) + At "
          "(_MainTex, x + 40, y - 2)) / 3"),
      whole_offsets },
  { "an-offset-from-a-property", PASS ("", "At (_MainTex, x + _K, y - _K / 2)"),
      property_offset },
  { "an-offset-for-each-row",
      PASS ("", "At (_MainTex, x + 9 * sin (y + _Time.y), y)"), row_offset },
  { "a-zoom", PASS ("", "At (_MainTex, 0.7 * x + 2, 0.4 * y - 1)"), zoomed },
  { "a-mirror", PASS ("", "tex2D (_MainTex, 1 - i.uv)"), mirrored },
  { "a-warp",
      PASS ("", "At (_MainTex, x + 2 * sin (x / 9 + y), y + 2 * cos (x / 7))"),
      warped },
  { "one-channel-warped-and-offset",
      PASS ("",
          "(At (_MainTex, x + 2 * sin (x / 9 + y), y + 2 * cos (x / 7)).g + "
          "At (_MainTex, x - 3, y + 1).g) / 2"),
      warped_green_beside_an_offset },
  { "one-row-and-one-column",
      PASS ("",
          "(At (_MainTex, x, 2) + At (_MainTex, _K * 0.9, y) + At (_MainTex, "
          "4, 1)) "
          "/ 3"),
      one_row_and_one_column },
  { "two-passes",
      PASS ("", "pow (At (_MainTex, x, y), 2)") PASS (
          "", "(At (_MainTex, x - 1, y) + At (_MainTex, x + 2, y + 1)) / 2"),
      squared_then_moved },
  { "a-half-size-target",
      PASS ("\"Target\" = \"_T\" \"Downscale\" = \"2\"",
          "tex2D (_MainTex, i.uv)") PASS ("", "tex2D (_T, i.uv)"),
      halved },
  { "a-third-size-target",
      PASS ("\"Target\" = \"_T\" \"Downscale\" = \"3\"",
          "tex2D (_MainTex, i.uv)") PASS ("", "tex2D (_T, i.uv)"),
      thirded },
  { "some-rows-only",
      PASS ("",
          "y > 4.5 ? pow (1 - At (_MainTex, x + 1, y), 2) : At (_MainTex, x, "
          "y)"),
      lower_rows_inverted },
  { "a-sliding-tile",
      PASS ("",
          "tex2D (_Tile, Uv (float2 (x, y) + float2 (7.25, -3) * _Time.y, "
          "float2 (16, 8)))"),
      sliding_tile },
  { "a-shrunk-tile",
      PASS ("",
          "tex2D (_Tile, Uv ((float2 (x, y) + 0.5) * float2 (2.5, 1.5) - 0.5, "
          "float2 (16, 8)))"),
      shrunk_tile },
  { "a-level-for-each-row",
      PASS ("",
          "tex2Dlod (_Tile, float4 (Uv (float2 (x + sin (x), y + cos (x)), "
          "float2 (16, 8)), 0, min (y / 4, 2)))"),
      level_by_row },
};

static TestPicture *
decode_clamped (const TestFrame *frame)
{
  TestPicture *picture = test_picture_decode (frame);

  for (gint i = 0; i < 4 * picture->width * picture->height; i++)
    picture->pixels[i / 4][i % 4] = CLAMP (picture->pixels[i / 4][i % 4], 0, 1);
  return picture;
}

static TestFrame *
new_tile (void)
{
  TestFrame *tile = test_frame_new ("RGBA", TILE_WIDTH, TILE_HEIGHT, nullptr);

  test_frame_fill_random (tile, 1);
  for (gint i = 0; i < TILE_WIDTH * TILE_HEIGHT; i++)
    test_frame_set (tile, 3, i % TILE_WIDTH, i / TILE_WIDTH, 255);
  return tile;
}

static void
test_filter (gconstpointer data)
{
  static const char *const formats[] = { "I420", "NV12", "YUY2", "RGBA", "RGB",
    "P010_10LE", "A420", "AYUV64" };
  /* Long rows have strips of their own for the edges. */
  static const gint sizes[][2] = { { 640, 12 }, { 611, 11 }, { 45, 34 } };
  const Filter *filter = data;
  g_autofree char *text = g_strconcat (PRELUDE, filter->passes, "} }", nullptr);
  g_autoptr (TestFrame) tile = new_tile ();
  g_autoptr (TestPicture) tile_picture = test_picture_decode (tile);
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader location=%s material::tile=%s",
          test_write ("filter.shader", text),
          test_frame_save_png (tile, "tile.png"));

  for (guint i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (sizes); i++) {
    const gint *size = sizes[i % G_N_ELEMENTS (sizes)];
    const char *format = formats[i / G_N_ELEMENTS (sizes)];
    g_autofree char *what =
        g_strdup_printf ("%s %dx%d", format, size[0], size[1]);
    g_autoptr (TestFrame) frame =
        test_frame_new (format, size[0], size[1], nullptr);

    test_frame_fill_random (frame, i);
    g_autoptr (TestPicture) source = decode_clamped (frame),
                            wanted = decode_clamped (frame);
    for (gint y = 0; y < size[1]; y++)
      for (gint x = 0; x < size[0]; x++)
        for (guint c = 0; c < 4; c++)
          test_picture_at (wanted, x, y)[c] =
              filter->wanted (&(Sources){ source, tile_picture, c }, x, y);

    g_autoptr (TestFrame) result = test_chain_push (chain, frame, SECONDS);
    test_assert_accurate (result, wanted, what);
  }
}

/* Were a plan chosen by history, a range rendered alone could differ from the
 * whole. */
static void
test_earlier_values_change_nothing (void)
{
  g_autoptr (TestFrame) frame = test_frame_new ("I420", 96, 32, nullptr),
                        tile = new_tile ();
  g_autofree char *stack = g_strdup_printf (
      "postfxgrade keyframes=\"contrast: 0=0.5, 8=2; saturation: 0=2, 8=0\" ! "
      "postfx blend-texture=%s keyframes=\"blend-amount: 0=1, 8=0; "
      "add-color: 0=0x000000, 8=0x804020; blend-scale: 0=0.2, 8=1.2\"",
      test_frame_save_png (tile, "tile.png"));
  g_autoptr (TestChain) chain = test_chain_new ("%s", stack);

  test_frame_fill_random (frame, 1);
  for (guint i = 0; i < 34; i++) {
    double seconds = (i * 7 % 17) / 2.0;
    g_autoptr (TestChain) fresh = test_chain_new ("%s", stack);
    g_autoptr (TestFrame) alone = test_chain_push (fresh, frame, seconds);
    g_autoptr (TestFrame) in_turn = test_chain_push (chain, frame, seconds);

    g_assert_cmpuint (test_frame_distance (alone, in_turn), ==, 0);
  }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (filters); i++) {
    g_autofree char *path =
        g_strconcat ("/sampling/", filters[i].name, nullptr);
    g_test_add_data_func (path, &filters[i], test_filter);
  }
  g_test_add_func ("/sampling/earlier-values-change-nothing",
      test_earlier_values_change_nothing);
  return test_run ();
}
