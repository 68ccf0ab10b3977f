/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfxlens: where each pixel comes from. */

#include "shapes.h"

constexpr gint WIDTH = 240;
constexpr gint HEIGHT = 160;

/* A ramp's value says where it was read, as bilinear filtering keeps ramps. */
static void
check_map (double distortion, double aberration, double amount, gint par)
{
  g_autofree char *caps =
      g_strdup_printf ("pixel-aspect-ratio=(fraction)%d/1", par);
  double corner = hypot (WIDTH * par, HEIGHT) / 2, k = distortion * amount;
  double edge = HEIGHT / 2.0 / corner;

  for (gint axis = 0; axis < 2; axis++) {
    g_autoptr (TestFrame) input = test_frame_new ("RGBA", WIDTH, HEIGHT, caps);
    double half = (axis ? HEIGHT : WIDTH) / 2.0;

    for (gint i = 0; i < 4 * WIDTH * HEIGHT; i++)
      input->data[i] = axis ? i / 4 / WIDTH : i / 4 % WIDTH;
    g_autoptr (TestFrame) output =
        test_apply (input, "postfxlens distortion=%f aberration=%f amount=%f",
            distortion, aberration, amount);

    for (gint i = 0; i < 4 * WIDTH * HEIGHT; i++) {
      gint channel = i % 4, x = i / 4 % WIDTH, y = i / 4 / WIDTH;
      double p[2] = { x + 0.5 - WIDTH / 2.0, y + 0.5 - HEIGHT / 2.0 };
      double r = hypot (p[0] * par, p[1]) / corner;
      double bend = k > 0 ? (1 + k * r * r) / (1 + k)
                          : (1 - k * edge * edge) / (1 - k * r * r);
      double fringe = channel == 3
          ? 1
          : 1 + (channel - 1) * aberration * amount * HEIGHT / corner;
      double from = half - 0.5 + p[axis] * bend * fringe;

      g_assert_cmpfloat (fabs (p[axis] * bend), <, half);
      g_assert_cmpfloat_with_epsilon (
          output->data[i], CLAMP (from, 0, 2 * half - 1), 1);
    }
  }
}

static void
test_barrel_and_pincushion (void)
{
  check_map (0.15, 0, 1, 1);
  check_map (1, 0, 1, 2);
  check_map (-0.3, 0, 1, 2);
  check_map (-1, 0, 1, 1);
}

static void
test_red_and_blue_part_from_green (void)
{
  check_map (0, 0.03, 1, 1);
  check_map (0.4, -0.05, 1, 2);
}

static void
test_amount_scales_the_warp (void)
{
  check_map (0.8, 0.04, 0.25, 1);
}

/* A straight line bows away from the centre in a barrel, as its name says. */
static void
test_barrel_bows_lines_outwards (void)
{
  g_autoptr (TestFrame) input = gray_frame (WIDTH, HEIGHT, 0);

  paint (input, 0, 0, WIDTH, 30, 0xffffff);
  g_autoptr (TestFrame) output =
      test_apply (input, "postfxlens distortion=0.5");
  g_assert_cmpint (red_at (output, WIDTH / 2, 20), ==, 0);
  g_assert_cmpint (red_at (output, 0, 20), ==, 255);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/lens/barrel-and-pincushion", test_barrel_and_pincushion);
  g_test_add_func (
      "/lens/red-and-blue-part-from-green", test_red_and_blue_part_from_green);
  g_test_add_func ("/lens/amount-scales-the-warp", test_amount_scales_the_warp);
  g_test_add_func (
      "/lens/barrel-bows-lines-outwards", test_barrel_bows_lines_outwards);
  return test_run ();
}
