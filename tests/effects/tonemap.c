/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "formula.h"

/* Nits in, and a share of white out. */
typedef double (*Curve) (double nits, double peak);

static double
bt2390 (double nits, double peak)
{
  double top = test_nits_to_pq (peak), high = test_nits_to_pq (203) / top;
  double e = test_nits_to_pq (nits) / top, knee = 1.5 * high - 0.5;
  double t = (e - knee) / (1 - knee), t2 = t * t, t3 = t2 * t;

  if (e > knee)
    e = (2 * t3 - 3 * t2 + 1) * knee + (t3 - 2 * t2 + t) * (1 - knee) +
        (3 * t2 - 2 * t3) * high;
  return test_pq_to_nits (e * top) / 203;
}

static double
filmic (double x)
{
  return (x * (0.15 * x + 0.1 * 0.5) + 0.2 * 0.02) /
      (x * (0.15 * x + 0.5) + 0.2 * 0.3) -
      0.02 / 0.3;
}

static double
hable (double nits, double peak)
{
  return filmic (2 * nits / 203) / filmic (2 * peak / 203);
}

static double
narkowicz (double x)
{
  return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

static double
aces (double nits, double peak)
{
  return narkowicz (0.6 * nits / 203) / narkowicz (0.6 * peak / 203);
}

static double
reinhard (double nits, double peak)
{
  return nits * (1 + nits * 203 / (peak * peak)) / (203 + nits);
}

typedef struct {
  const char *settings;
  bool is_hlg;
  Curve curve;
  double peak, desaturation;
} Mapping;

static void
map (double rgb[3], const Mapping *mapping)
{
  static const double to_bt709[3][3] = { { 1.660491, -0.587641, -0.072850 },
    { -0.124550, 1.132900, -0.008350 }, { -0.018151, -0.100579, 1.118730 } };
  double nits[3] = {}, most = 1e-12;

  if (mapping->is_hlg)
    test_hlg_to_nits (rgb);
  for (guint c = 0; c < 3 && !mapping->is_hlg; c++)
    rgb[c] = test_pq_to_nits (rgb[c]);
  for (guint c = 0; c < 3; c++) {
    for (guint k = 0; k < 3; k++)
      nits[c] += to_bt709[c][k] * rgb[k];
    most = fmax (most, nits[c]);
  }

  double level =
      pow (fmax (mapping->curve (fmin (most, mapping->peak), mapping->peak), 0),
          1 / 2.4);
  double glare = mapping->desaturation *
      test_saturate ((pow (most / 203, 1 / 2.4) - 1) /
          (pow (mapping->peak / 203, 1 / 2.4) - 1));
  for (guint c = 0; c < 3; c++) {
    double ratio = pow (fmax (nits[c], 0) / most, 1 / 2.4);

    rgb[c] = level * (ratio + (1 - ratio) * glare);
  }
}

/* The bounds that the shader file states. */
static void
test_tables_keep_their_bound (void)
{
  static const Mapping cases[] = {
    { "", false, bt2390, 1000, 0.3 },
    { "", true, bt2390, 1000, 0.3 },
    { "peak=10000 desaturation=0", false, bt2390, 10000, 0 },
    { "peak=300 desaturation=1", false, bt2390, 300, 1 },
    { "curve=hable peak=4000", false, hable, 4000, 0.3 },
    { "curve=aces", true, aces, 1000, 0.3 },
    { "curve=aces peak=10000", false, aces, 10000, 0.3 },
    { "curve=reinhard peak=600", false, reinhard, 600, 0.3 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) input = test_frame_new ("RGBA64_LE", 256, 256,
        cases[i].is_hlg ? "colorimetry=1:1:15:7" : "colorimetry=1:1:14:7");

    test_frame_fill_random (input, i);
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxtonemap %s", cases[i].settings);
    g_autoptr (TestPicture) wanted = test_picture_decode (input);
    g_autoptr (TestPicture) got = test_picture_decode (output);
    double worst_signal = 0, worst_light = 0;

    for (gint p = 0; p < got->width * got->height; p++) {
      double *rgb = wanted->pixels[p];

      map (rgb, &cases[i]);
      for (guint c = 0; c < 3; c++) {
        if (5 * rgb[c] >= fmax (fmax (rgb[0], rgb[1]), rgb[2]))
          worst_signal = fmax (worst_signal, fabs (got->pixels[p][c] - rgb[c]));
        else
          worst_light = fmax (worst_light,
              fabs (pow (got->pixels[p][c], 2.4) - pow (rgb[c], 2.4)));
      }
    }
    g_test_message ("%s: %.2f codes, %.4f%% of white", cases[i].settings,
        876 * worst_signal, 100 * worst_light);
    g_assert_cmpfloat (876 * worst_signal, <, 2);
    g_assert_cmpfloat (worst_light, <, 0.0002);
  }
}

static TestFrame *
map_gray (const char *caps, double signal, const char *rest)
{
  g_autoptr (TestFrame) input = test_frame_new ("I420_10LE", 64, 64, caps);

  test_frame_fill (input, lround (64 + 876 * signal), 512, 512, 0);
  return test_apply (input, "postfxtonemap %s", rest);
}

#define PQ "colorimetry=bt2100-pq"
#define MAX_CLL(nits) ",content-light-level=(string)" #nits ":100"

static void
test_grays_have_the_published_levels (void)
{
  const struct {
    const char *caps, *settings;
    double signal, nits;
  } cases[] = {
    { PQ, "", 0, 0 },
    { PQ, "", test_nits_to_pq (50), 50 },
    { PQ, "", test_nits_to_pq (100), 99.36 },
    { PQ, "", 0.5807, 159.04 },
    { PQ, "", test_nits_to_pq (500), 198.86 },
    { PQ, "", 0.7518, 203 },
    { PQ, "", 1, 203 },
    { PQ, "curve=hable", 0.5807, 0.51 * 203 },
    { PQ, "curve=aces", 0.5807, 0.71 * 203 },
    { PQ, "curve=reinhard", 0.5807, 0.52 * 203 },
    { "colorimetry=bt2100-hlg", "", 0.75, 159.04 },
    { "colorimetry=bt2100-hlg" MAX_CLL (4000), "", 1, 203 },
    /* What fits needs no curve. */
    { PQ MAX_CLL (200), "", test_nits_to_pq (180), 180 },
    { PQ MAX_CLL (200), "peak=1000", 0.5807, 159.04 },
    { PQ MAX_CLL (1), "", 0.5807, 159.04 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) output =
        map_gray (cases[i].caps, cases[i].signal, cases[i].settings);

    g_assert_cmpfloat_with_epsilon (test_frame_get (output, 0, 9, 9),
        64 + 876 * pow (cases[i].nits / 203, 1 / 2.4), 2.5);
    g_assert_cmpuint (test_frame_get (output, 1, 9, 9), ==, 512);
    g_assert_cmpuint (test_frame_get (output, 2, 9, 9), ==, 512);
  }
}

static void
test_eight_bits_are_dithered (void)
{
  for (guint code = 400; code < 408; code++) {
    double signal = (code - 64) / 876.0, mean = 0;
    g_autoptr (TestFrame) output =
        map_gray (PQ, signal, "! capsfilter caps=video/x-raw,format=I420");

    for (guint i = 0; i < 64 * 64; i++)
      mean += output->data[i] / (64.0 * 64);
    g_assert_cmpfloat_with_epsilon (
        mean, 16 + 219 * pow (test_pq_to_nits (signal) / 203, 1 / 2.4), 0.05);
  }
}

static void
test_sdr_passes_through (void)
{
  g_autoptr (TestFrame) input = test_frame_new_random ("I420", "bt601");
  g_autoptr (TestFrame) output = test_apply (input, "postfxtonemap peak=400");

  g_assert_true (gst_caps_is_equal (input->caps, output->caps));
  g_assert_cmpuint (test_frame_distance (input, output), ==, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func (
      "/tonemap/tables-keep-their-bound", test_tables_keep_their_bound);
  g_test_add_func ("/tonemap/grays-have-the-published-levels",
      test_grays_have_the_published_levels);
  g_test_add_func (
      "/tonemap/eight-bits-are-dithered", test_eight_bits_are_dithered);
  g_test_add_func ("/tonemap/sdr-passes-through", test_sdr_passes_through);
  return test_run ();
}
