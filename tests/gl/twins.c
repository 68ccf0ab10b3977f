/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "twins.h"

#include <gst/gl/gstglfuncs.h>
#include <math.h>

constexpr gint BOUND = 2;

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>

/* Were the driver unloaded, what its globals hold would count as leaked. */
int
dlclose (void *library)
{
  return 0;
}
#endif

TestTwins *
test_twins_new (const char *format, ...)
{
  TestTwins *twins = g_new (TestTwins, 1);
  g_autoptr (GRegex) names = g_regex_new ("(?<![/\\w])postfx", 0, 0, nullptr);
  g_autofree char *cpu = nullptr, *gpu = nullptr;
  va_list args;

  va_start (args, format);
  cpu = g_strdup_vprintf (format, args);
  va_end (args);
  gpu = g_regex_replace_literal (names, cpu, -1, 0, "glpostfx", 0, nullptr);
  g_test_message ("%s", gpu);
  twins->cpu = test_chain_new ("%s", cpu);
  twins->gpu = test_chain_new ("glupload ! %s ! " TEST_DOWNLOAD, gpu);
  return twins;
}

void
test_twins_free (TestTwins *twins)
{
  test_chain_free (twins->cpu);
  test_chain_free (twins->gpu);
  g_free (twins);
}

static guint
top_of (const TestFrame *frame, guint component)
{
  return (1u << frame->info.finfo->depth[component]) - 1;
}

static guint
convert (const TestFrame *from, const TestFrame *to, guint c, guint code)
{
  /* A limited range scales by a power of two. */
  guint more =
      c < 3 && from->info.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  double scaled =
      (double) code * (top_of (to, c) + more) / (top_of (from, c) + more);

  return MIN ((guint) lround (scaled), top_of (to, c));
}

static TestFrame *
reformat (const TestFrame *frame, const char *format)
{
  g_autoptr (GstCaps) caps = gst_caps_copy (frame->caps);
  TestFrame *result;

  gst_caps_set_simple (caps, "format", G_TYPE_STRING, format, nullptr);
  result = test_frame_new_from_caps (caps);
  for (guint c = 0; c < 4; c++)
    for (gint y = 0; y < frame->info.height; y++)
      for (gint x = 0; x < frame->info.width; x++)
        test_frame_set (result, c, x, y,
            convert (frame, result, c, test_frame_get (frame, c, x, y)));
  return result;
}

/* The CPU's elements take ten bits of RGB as sixteen. */
static TestFrame *
push_to_cpu (TestChain *cpu, const TestFrame *frame, double seconds)
{
  bool is_deep = frame->info.finfo->depth[0] > 8;
  g_autoptr (TestFrame) input =
      reformat (frame, is_deep ? "RGBA64_LE" : "RGBA");
  g_autoptr (TestFrame) output = test_chain_push (cpu, input, seconds);

  return reformat (output, frame->info.finfo->name);
}

GstGLContext *
test_chain_dup_gl_context (TestChain *chain)
{
  GstGLContext *context = nullptr;

  for (GList *link = GST_BIN_CHILDREN (chain->bin); link; link = link->next)
    if (!context && GST_IS_GL_BASE_FILTER (link->data))
      context = gst_gl_base_filter_get_gl_context (link->data);
  return context;
}

static void
assert_no_gl_error (GstGLContext *context, gpointer unused)
{
  g_assert_cmphex (context->gl_vtable->GetError (), ==, GL_NO_ERROR);
}

static void
check_close (const TestFrame *got, const TestFrame *wanted)
{
  guint n_far = 0;

  for (gint y = 0; y < got->info.height; y++)
    for (gint x = 0; x < got->info.width; x++)
      for (guint c = 0; c < 4; c++) {
        gint a = (gint) test_frame_get (got, c, x, y);
        gint b = (gint) test_frame_get (wanted, c, x, y);

        /* Two bits of alpha have no room for more than a tie's rounding. */
        if (abs (a - b) > (top_of (got, c) > 3 ? BOUND : 1) && n_far++ < 3)
          g_test_message ("%s at %d, %d: component %u is %d, not %d",
              got->info.finfo->name, x, y, c, a, b);
      }
  if (n_far > 0)
    g_test_fail_printf ("%u codes are too far from the CPU's, by up to %u",
        n_far, test_frame_distance (got, wanted));
}

guint
test_twins_push (TestTwins *twins, const TestFrame *frame, double seconds)
{
  g_autoptr (TestFrame) wanted = push_to_cpu (twins->cpu, frame, seconds);
  g_autoptr (TestFrame) got = test_chain_push (twins->gpu, frame, seconds);
  g_autoptr (GstGLContext) context = test_chain_dup_gl_context (twins->gpu);

  gst_gl_context_thread_add (context, assert_no_gl_error, nullptr);
  g_assert_cmpstr (got->info.finfo->name, ==, frame->info.finfo->name);
  check_close (got, wanted);
  return test_frame_distance (got, frame);
}

TestFrame *
test_scene_new (const char *format, gint width, gint height,
    const char *more_caps, guint step)
{
  TestFrame *frame = test_frame_new (format, width, height, more_caps);
  g_autoptr (GRand) random = g_rand_new_with_seed (step);

  for (guint c = 0; c < frame->info.finfo->n_components; c++)
    for (gint y = 0; y < height; y++)
      for (gint x = 0; x < width; x++) {
        double u = (x + 3.0 * step) / width, v = (double) y / height;
        double value = 0.45 + 0.3 * sin ((4 + c) * u + (7 - 2.0 * c) * v + c) +
            0.2 * ((gint) (5 * u + 2 * v) % 2) +
            g_rand_double_range (random, -0.04, 0.04);

        if (hypot (u - 0.3, v - 0.3) < 0.08)
          value = 1;
        if (hypot (u - 0.7, v - 0.6) < 0.08)
          value = 0;
        test_frame_set (
            frame, c, x, y, lround (CLAMP (value, 0, 1) * top_of (frame, c)));
      }
  return frame;
}

const char *
test_scene_save (const char *name, gint width, gint height)
{
  g_autoptr (TestFrame) frame =
      test_scene_new ("RGBA", width, height, nullptr, 5);

  return test_frame_save_png (frame, name);
}

static void
append_row (GString *text, double r, double g, double b)
{
  const double row[] = { r, g, b };
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (guint i = 0; i < 3; i++)
    g_string_append_printf (text, "%s%c",
        g_ascii_formatd (number, sizeof number, "%.5f", row[i]),
        i < 2 ? ' ' : '\n');
}

const char *
test_cube_save (const char *name, guint curve_size, guint cube_size)
{
  g_autoptr (GString) text = g_string_new (nullptr);

  if (curve_size)
    g_string_append_printf (text, "LUT_1D_SIZE %u\n", curve_size);
  if (cube_size)
    g_string_append_printf (text, "LUT_3D_SIZE %u\n", cube_size);
  for (guint i = 0; i < curve_size; i++) {
    double x = i / (curve_size - 1.0);

    append_row (text, x * x, 1 - x, sin (3 * x));
  }
  for (guint i = 0; i < cube_size * cube_size * cube_size; i++) {
    div_t red = div ((gint) i, (gint) cube_size);
    div_t green = div (red.quot, (gint) cube_size);
    double last = cube_size - 1;
    double r = red.rem / last, g = green.rem / last, b = green.quot / last;

    append_row (text, g * b, fabs (sin (3 * r * g)), 1 - r * g * b);
  }
  return test_write (name, text->str);
}
