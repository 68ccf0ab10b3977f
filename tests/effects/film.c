/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxnoise, postfxoldfilm and postfxnightvision: their formulas with the
 * randomness off, and the statistics of each random part alone. */

#include "formula.h"

constexpr gint WIDTH = 480;
constexpr gint HEIGHT = 360;
constexpr gint N_PIXELS = WIDTH * HEIGHT;
constexpr gint GRAY = 128;

#define CLEAN_FILM \
  "postfxoldfilm sepia=0 contrast=1 flicker=0 weave=0 grain=0 scratches=0 " \
  "dust=0 vignette=0"
#define CLEAN_SCOPE "postfxnightvision noise=0 glow=0 scan-lines=0 mask=none"

static TestFrame *
new_gray (guint level)
{
  TestFrame *frame =
      test_frame_new ("GRAY8", WIDTH, HEIGHT, "colorimetry=sRGB");

  memset (frame->data, (int) level, N_PIXELS);
  return frame;
}

static TestFrame *
on_gray (const char *element, guint level, double seconds)
{
  g_autoptr (TestFrame) input = new_gray (level);
  g_autoptr (TestChain) chain = test_chain_new ("%s", element);

  return test_chain_push (chain, input, seconds);
}

static double
mean_of (const TestFrame *frame)
{
  double sum = 0;

  for (gint i = 0; i < N_PIXELS; i++)
    sum += frame->data[i];
  return sum / N_PIXELS;
}

/* Of `a` with `b` moved, about GRAY, over the top `rows`. */
static double
covariance (const TestFrame *a, const TestFrame *b, gint dx, gint dy, gint rows)
{
  gint64 sum = 0;

  for (gint y = 0; y < rows; y++)
    for (gint x = 0; x < WIDTH - dx; x++)
      sum += (a->data[y * WIDTH + x] - GRAY) *
          (b->data[(y + dy) * WIDTH + x + dx] - GRAY);
  return (double) sum / (rows * (WIDTH - dx));
}

static double
variance (const TestFrame *frame)
{
  return covariance (frame, frame, 0, 0, HEIGHT);
}

static void
test_grain_has_the_stated_strength (void)
{
  static const struct {
    const char *element;
    double deviation;
  } cases[] = {
    { "postfxnoise intensity=0.5 size=0.003", 0.1 },
    { "postfxnoise intensity=0.25 size=0.01", 0.05 },
    /* A quarter of a pixel wide, against the 0.74 that fill one. */
    { "postfxnoise intensity=1 size=0.0007", 0.2 * 0.252 / 0.74 },
    { CLEAN_FILM " grain=0.5 grain-size=0.003", 0.1 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (TestFrame) output = on_gray (cases[i].element, GRAY, 0);

    g_assert_cmpfloat_with_epsilon (mean_of (output), GRAY, 0.5);
    g_assert_cmpfloat_with_epsilon (
        sqrt (variance (output)) / 255 / cases[i].deviation, 1, 0.05);
  }
}

static void
test_grain_spares_black_and_white (void)
{
  g_autoptr (TestFrame) black = on_gray ("postfxnoise intensity=1", 0, 0);
  g_autoptr (TestFrame) white = on_gray ("postfxnoise intensity=1", 255, 0);

  g_assert_cmpfloat (mean_of (black), ==, 0);
  g_assert_cmpfloat (mean_of (white), ==, 255);
}

static void
test_grain_is_new_for_each_frame_and_seed (void)
{
  g_autoptr (TestFrame) first = on_gray ("postfxnoise", GRAY, 5);
  g_autoptr (TestFrame) next = on_gray ("postfxnoise", GRAY, 5 + 1 / 240.0);
  g_autoptr (TestFrame) other = on_gray ("postfxnoise seed=1", GRAY, 5);
  double bound = 0.05 * variance (first);

  g_assert_cmpfloat (fabs (covariance (first, next, 0, 0, HEIGHT)), <, bound);
  g_assert_cmpfloat (fabs (covariance (first, other, 0, 0, HEIGHT)), <, bound);
}

/* One of the two tiles matching itself gives a half. */
static void
test_grain_does_not_repeat_in_a_frame (void)
{
  g_autoptr (TestFrame) frame = on_gray ("postfxnoise", GRAY, 0);
  double bound = 0.6 * variance (frame);

  for (gint shift = 1; shift < HEIGHT - 40; shift++) {
    g_assert_cmpfloat (covariance (frame, frame, shift, 0, 40), <, bound);
    g_assert_cmpfloat (covariance (frame, frame, 0, shift, 40), <, bound);
  }
}

static void
test_full_snow_hides_the_picture (void)
{
  g_autoptr (TestFrame) black = on_gray ("postfxnoise snow=1", 0, 0);
  g_autoptr (TestFrame) white = on_gray ("postfxnoise snow=1", 255, 0);

  g_assert_cmpuint (test_frame_distance (black, white), ==, 0);
  g_assert_cmpfloat_with_epsilon (mean_of (black), 110, 10);
  g_assert_cmpfloat (sqrt (variance (black)), >, 55);
}

static void
test_noise_has_colour_only_when_asked (void)
{
  g_autoptr (TestFrame) input = test_frame_new ("Y444", WIDTH, HEIGHT, nullptr);

  test_frame_fill (input, GRAY, GRAY, GRAY, 0);
  g_autoptr (TestFrame) gray = test_apply (input, "postfxnoise");
  g_autoptr (TestFrame) coloured =
      test_apply (input, "postfxnoise saturation=1");
  g_assert_cmpmem (
      gray->data + N_PIXELS, N_PIXELS, input->data + N_PIXELS, N_PIXELS);
  g_assert_cmpint (
      memcmp (coloured->data + N_PIXELS, input->data + N_PIXELS, N_PIXELS), !=,
      0);
}

static void
tone (double rgb[3], double u, double v, gconstpointer data)
{
  /* The control points of a quadratic from black to white. */
  static const double sepia[3][3] = { { 0.075, 0.7025, 0.99 },
    { 0.05, 0.505, 0.94 }, { 0.035, 0.2725, 0.83 } };
  double luma = test_luma (rgb);

  for (guint c = 0; c < 3; c++) {
    double t = test_saturate (0.5 + 1.5 * (0.75 * luma + 0.25 * rgb[c] - 0.5));

    rgb[c] = (1 - t) * (1 - t) * sepia[c][0] + 2 * t * (1 - t) * sepia[c][1] +
        t * t * sepia[c][2];
  }
}

static void
test_film_is_toned (void)
{
  g_autoptr (TestFrame) input = test_frame_new_random ("I420", "bt709");

  test_assert_formula (
      input, CLEAN_FILM " sepia=1 contrast=1.5 saturation=0.25", tone, nullptr);
}

/* 203 nits are rolled off to a signal of 0.762, which is 194 in 8 bits. */
static void
test_hdr_gets_the_look_of_sdr (void)
{
  static const char *const elements[] = { CLEAN_FILM " sepia=1", CLEAN_SCOPE };
  g_autoptr (TestFrame) sdr = test_frame_new_flat (0xc2c2c2);
  g_autoptr (TestFrame) pq =
      test_frame_new ("Y444_10LE", 16, 8, "colorimetry=bt2100-pq");

  test_frame_fill (pq, 573, 512, 512, 0);
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (TestFrame) wanted = test_apply (sdr, "%s", elements[i]);
    g_autoptr (TestFrame) output = test_apply (pq,
        "%s ! postfxtonemap peak=203 ! capsfilter caps=video/x-raw,format=RGBA",
        elements[i]);

    g_assert_cmpuint (test_frame_distance (output, wanted), <=, 2);
  }
}

/* Measures 4 seconds, and bounds the furthest value and the largest step. */
static void
assert_wanders (const char *element, const TestFrame *input,
    double (*measure) (const TestFrame *frame), double limit)
{
  g_autoptr (TestChain) chain = test_chain_new ("%s", element);
  double rest = measure (input), last = 0, low = 0, high = 0;

  for (guint i = 0; i < 4 * 60; i++) {
    g_autoptr (TestFrame) output = test_chain_push (chain, input, i / 60.0);
    double now = measure (output) - rest;

    g_assert_true (i == 0 || fabs (now - last) < 0.6 * limit);
    low = MIN (low, now);
    high = MAX (high, now);
    last = now;
  }
  g_assert_cmpfloat (MAX (high, -low), <=, limit);
  g_assert_cmpfloat (MIN (high, -low), >, limit / 3);
}

static void
test_film_flickers (void)
{
  g_autoptr (TestFrame) input = new_gray (GRAY);

  assert_wanders (CLEAN_FILM " flicker=1", input, mean_of, GRAY / 4.0);
}

static double
count_white_rows (const TestFrame *frame)
{
  return mean_of (frame) / 255 * HEIGHT;
}

static void
test_film_weaves_within_its_limit (void)
{
  g_autoptr (TestFrame) input = new_gray (0);

  memset (input->data, 255, N_PIXELS / 2);
  assert_wanders (
      CLEAN_FILM " weave=0.01", input, count_white_rows, 0.01 * HEIGHT);
}

/* The mean share of pixels that are marked. No two frames may be the same. */
static double
measure_marks (const char *settings)
{
  enum {
    N_FRAMES = 100
  };
  g_autoptr (TestFrame) input = new_gray (GRAY);
  g_autoptr (TestChain) chain = test_chain_new (CLEAN_FILM " %s", settings);
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, nullptr);
  guint lighter = 0, darker = 0;

  for (guint frame = 0; frame < N_FRAMES; frame++) {
    g_autoptr (TestFrame) output = test_chain_push (chain, input, frame / 4.0);

    for (gint i = 0; i < N_PIXELS; i++) {
      lighter += output->data[i] > GRAY;
      darker += output->data[i] < GRAY;
    }
    if (test_frame_distance (input, output) > 0)
      g_assert_true (g_hash_table_add (seen,
          g_compute_checksum_for_data (
              G_CHECKSUM_MD5, output->data, N_PIXELS)));
  }
  g_assert_true (lighter > 0 && darker > 0);
  return (double) (lighter + darker) / N_FRAMES / N_PIXELS;
}

static void
test_marks_are_sparse_and_follow_their_settings (void)
{
  double dust = measure_marks ("dust=1");
  double scratches = measure_marks ("scratches=1");

  g_assert_cmpfloat (dust, <, 0.005);
  g_assert_cmpfloat (scratches, <, 0.05);
  g_assert_cmpfloat_with_epsilon (measure_marks ("dust=0.5") / dust, 0.5, 0.15);
  g_assert_cmpfloat_with_epsilon (
      measure_marks ("scratches=0.5") / scratches, 0.5, 0.15);
}

/* At 60 frames a second, a second has 24 sets of dust. */
static void
test_dust_keeps_the_rate_of_film (void)
{
  g_autoptr (TestFrame) input = new_gray (GRAY);
  g_autoptr (TestChain) chain = test_chain_new (CLEAN_FILM " dust=1");
  g_autoptr (TestFrame) last = test_chain_push (chain, input, 0);
  guint changes = 0;

  for (guint i = 1; i <= 60; i++) {
    TestFrame *next = test_chain_push (chain, input, i / 60.0);

    changes += test_frame_distance (last, next) > 0;
    test_frame_free (last);
    last = next;
  }
  g_assert_cmpuint (changes, ==, 24);
}

static void
intensify (double rgb[3], double u, double v, gconstpointer data)
{
  static const double amber[3] = { 1, 0.6, 0 };
  double x = test_saturate ((0.04 + 3 * test_luma (rgb)) / 2);
  double lines = 1 - 0.5 * pow (cos (G_PI * (1 - v) / 0.1), 2);

  for (guint c = 0; c < 3; c++)
    rgb[c] = lines * (amber[c] * x * (2 - x) + 0.8 * (1 - amber[c]) * x * x);
}

static void
test_night_vision_follows_the_formula (void)
{
  g_autoptr (TestFrame) input = test_frame_new_random ("I420", "bt709");

  test_assert_formula (input,
      CLEAN_SCOPE " gain=3 color=0xff9900 scan-lines=0.5 line-spacing=0.1",
      intensify, nullptr);
}

static void
test_lenses_have_their_outline (void)
{
  g_autoptr (TestFrame) one =
      on_gray (CLEAN_SCOPE " mask=monocular mask-size=0.25", GRAY, 0);
  g_autoptr (TestFrame) two =
      on_gray (CLEAN_SCOPE " mask=binocular mask-size=0.25", GRAY, 0);

  /* The radius is 90 pixels, and two lenses stand 67.5 from the middle. */
  for (gint y = 0; y < HEIGHT; y++) {
    for (gint x = 0; x < WIDTH; x++) {
      double across = fabs (x + 0.5 - WIDTH / 2.0), up = y + 0.5 - HEIGHT / 2.0;
      double radii[2] = { hypot (across, up), hypot (across - 67.5, up) };

      for (guint i = 0; i < 2; i++)
        if (radii[i] < 85 || radii[i] > 90)
          g_assert_cmpint (
              test_frame_get (i ? two : one, 0, x, y) > 0, ==, radii[i] < 85);
    }
  }
}

static void
test_lights_have_a_halo (void)
{
  g_autoptr (TestFrame) input = new_gray (0);

  for (gint y = 0; y < HEIGHT; y++)
    memset (input->data + y * WIDTH, 255, WIDTH / 2);

  g_autoptr (TestFrame) haloed =
      test_apply (input, CLEAN_SCOPE " glow=1 color=0xffffff");
  guint dark = lround (255 * 0.02 * (2 - 0.02));
  /* The Gaussian's tail, 7.5 pixels from the edge, with a deviation of 7.2. */
  double x = 0.02 + erfc (7.5 / 7.2 / G_SQRT2) / 2;

  g_assert_cmpfloat_with_epsilon (
      test_frame_get (haloed, 0, WIDTH / 2 + 7, 99), 255 * x * (2 - x), 4);
  g_assert_cmpuint (test_frame_get (haloed, 0, WIDTH / 2 + 40, 99), ==, dark);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/film/grain-has-the-stated-strength",
      test_grain_has_the_stated_strength);
  g_test_add_func (
      "/film/grain-spares-black-and-white", test_grain_spares_black_and_white);
  g_test_add_func ("/film/grain-is-new-for-each-frame-and-seed",
      test_grain_is_new_for_each_frame_and_seed);
  g_test_add_func ("/film/grain-does-not-repeat-in-a-frame",
      test_grain_does_not_repeat_in_a_frame);
  g_test_add_func (
      "/film/full-snow-hides-the-picture", test_full_snow_hides_the_picture);
  g_test_add_func ("/film/noise-has-colour-only-when-asked",
      test_noise_has_colour_only_when_asked);
  g_test_add_func ("/film/film-is-toned", test_film_is_toned);
  g_test_add_func (
      "/film/hdr-gets-the-look-of-sdr", test_hdr_gets_the_look_of_sdr);
  g_test_add_func ("/film/film-flickers", test_film_flickers);
  g_test_add_func (
      "/film/film-weaves-within-its-limit", test_film_weaves_within_its_limit);
  g_test_add_func ("/film/marks-are-sparse-and-follow-their-settings",
      test_marks_are_sparse_and_follow_their_settings);
  g_test_add_func (
      "/film/dust-keeps-the-rate-of-film", test_dust_keeps_the_rate_of_film);
  g_test_add_func ("/film/night-vision-follows-the-formula",
      test_night_vision_follows_the_formula);
  g_test_add_func (
      "/film/lenses-have-their-outline", test_lenses_have_their_outline);
  g_test_add_func ("/film/lights-have-a-halo", test_lights_have_a_halo);
  return test_run ();
}
