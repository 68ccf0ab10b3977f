/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "formula.h"

void
test_assert_formula (const TestFrame *input, const char *description,
    TestFormula formula, gconstpointer data)
{
  g_autoptr (TestFrame) output = test_apply (input, "%s", description);
  g_autoptr (TestPicture) wanted = test_picture_decode (input);

  for (gint y = 0; y < wanted->height; y++)
    for (gint x = 0; x < wanted->width; x++)
      formula (test_picture_at (wanted, x, y), (x + 0.5) / wanted->width,
          (y + 0.5) / wanted->height, data);
  test_assert_accurate (output, wanted, description);
}

TestFrame *
test_frame_new_random (const char *format, const char *colorimetry)
{
  g_autofree char *caps = g_strconcat ("colorimetry=", colorimetry, nullptr);
  TestFrame *frame = test_frame_new (format, 96, 54, caps);

  test_frame_fill_random (frame, 1);
  return frame;
}

double
test_pq_to_nits (double signal)
{
  double p = pow (test_saturate (signal), 1 / 78.84375);

  return 10000 *
      pow (fmax (p - 0.8359375, 0) / (18.8515625 - 18.6875 * p),
          1 / 0.1593017578125);
}

double
test_nits_to_pq (double nits)
{
  double y = pow (test_saturate (nits / 10000), 0.1593017578125);

  return pow ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y), 78.84375);
}

void
test_hlg_to_nits (double rgb[3])
{
  for (guint c = 0; c < 3; c++) {
    double e = test_saturate (rgb[c]);

    rgb[c] = e <= 0.5 ? e * e / 3
                      : (exp ((e - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  }

  double gain =
      1000 * pow (0.2627 * rgb[0] + 0.6780 * rgb[1] + 0.0593 * rgb[2], 0.2);
  for (guint c = 0; c < 3; c++)
    rgb[c] *= gain;
}
