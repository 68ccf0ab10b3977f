/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every built-in effect against the picture rules. A new shader file is tested
 * as it is; it needs a row below only if its defaults do nothing. */

#include "host/catalog.h"
#include "lang/effect.h"
#include "support/chain.h"
#include "support/reference.h"
#include "support/scratch.h"

#include <glib/gstdio.h>
#include <math.h>

constexpr double MONTH = 30 * 24 * 3600.0;
#define DEEP_FORMAT "RGBA64_LE"

typedef struct {
  const char *name;
  const char *active; /* settings that change the picture */
  const char *neutral; /* settings that do not, besides amount=0 */
  bool is_grain; /* adds only what is too fine to match across sizes */
  bool is_warp; /* moves alpha too, and its amount scales the warp */

  /* From the shader file. */
  bool has_amount, has_history, needs_hdr;
  const char *element;
} Subject;

static const Subject settings[] = {
  { "bloom", "", "intensity=0" },
  { "blur", "", "radius=0" },
  { "dof", "aperture=0.04", "aperture=0" },
  { "grade", "contrast=1.2 saturation=1.3 exposure=-0.3 hue=20 gamma=1.1", "" },
  { "lens", "", "distortion=0 aberration=0", .is_warp = true },
  { "lut", "location=look.cube", "" },
  { "motionblur", "", "duration=0" },
  { "noise", "intensity=0.3", "intensity=0", .is_grain = true },
  { "postfx", "luminosity-amount=0.6 add-color=0x1a0d00", "" },
  { "vignette", "", "size=2" },
};

static const char look[] = "LUT_3D_SIZE 2\n"
                           "0.1 0 0.1\n0.9 0.1 0\n0 0.8 0.2\n1 1 0.1\n"
                           "0 0.2 0.7\n0.8 0 0.9\n0.2 1 1\n1 0.9 0.8\n";

typedef struct {
  const char *format;
  gint width, height;
  const char *more_caps;
} Shape;

static TestFrame *
new_frame (Shape shape, bool is_hdr)
{
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (shape.format));
  const char *full_range = is_hdr ? "1:1:14:7" : "sRGB";
  const char *limited = is_hdr ? "bt2100-pq" : "bt709";
  g_autofree char *caps = g_strconcat ("colorimetry=",
      GST_VIDEO_FORMAT_INFO_IS_RGB (format) ? full_range : limited,
      shape.more_caps ? "," : nullptr, shape.more_caps, nullptr);

  return test_frame_new (shape.format, shape.width, shape.height, caps);
}

/* Waves of colour and a bright lamp, the same at any size and never out of
 * gamut. As PQ it stays under SDR white. */
static TestFrame *
paint_scene (Shape shape, bool is_hdr, double shift)
{
  g_autoptr (TestFrame) blank = new_frame (shape, is_hdr);
  g_autoptr (TestPicture) picture = test_picture_decode (blank);

  for (gint y = 0; y < shape.height; y++) {
    for (gint x = 0; x < shape.width; x++) {
      double u = (x + 0.5) / shape.width + shift, v = (y + 0.5) / shape.height;
      double lamp = CLAMP (3 - 25 * hypot (1.8 * (u - 0.4), v - 0.3), 0, 1);
      double gray = 0.45 + 0.22 * sin (60 * u) * cos (37 * v);
      double *rgba = test_picture_at (picture, x, y);

      rgba[0] = gray + 0.2 * (u - 0.5);
      rgba[1] = gray;
      rgba[2] = gray + 0.2 * (0.5 - v);
      for (guint c = 0; c < 3; c++) {
        rgba[c] += (0.95 - rgba[c]) * lamp;
        rgba[c] = is_hdr ? 0.2 + 0.38 * rgba[c] : rgba[c];
      }
      rgba[3] = 1;
    }
  }
  return test_picture_encode (picture, blank->caps);
}

/* A copy. Painting large scenes for every effect would be most of the time. */
static TestFrame *
draw_scene (Shape shape, bool is_hdr, double shift)
{
  static GData *painted;
  TestFrame *frame = new_frame (shape, is_hdr);
  g_autofree char *caps = gst_caps_to_string (frame->caps);
  g_autofree char *key = g_strdup_printf ("%s %g", caps, shift);
  TestFrame *scene = g_datalist_get_data (&painted, key);

  if (!scene) {
    scene = paint_scene (shape, is_hdr, shift);
    g_datalist_set_data (&painted, key, scene);
  }
  memcpy (frame->data, scene->data, frame->info.size);
  return frame;
}

/* A scene in motion, which gives an effect with history something to show. */
typedef struct {
  TestFrame *before, *now;
} Clip;

static void
clip_clear (Clip *clip)
{
  test_frame_free (clip->before);
  test_frame_free (clip->now);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Clip, clip_clear)

static Clip
draw_clip (const Subject *subject, Shape shape)
{
  return (Clip){ subject->has_history
        ? draw_scene (shape, subject->needs_hdr, 0.03)
        : new_frame (shape, subject->needs_hdr),
    draw_scene (shape, subject->needs_hdr, 0) };
}

static TestChain *
new_chain (const Subject *subject, const char *more)
{
  return test_chain_new (
      "%s name=fx %s %s", subject->element, subject->active, more);
}

static TestFrame *
play (TestChain *chain, const Clip *clip)
{
  test_frame_free (test_chain_push (chain, clip->before, 1.2));
  return test_chain_push (chain, clip->now, 1.24);
}

static TestFrame *
render (const Subject *subject, const char *more, const Clip *clip)
{
  g_autoptr (TestChain) chain = new_chain (subject, more);

  return play (chain, clip);
}

static void
test_neutral_is_byte_identical (const Subject *subject)
{
  static const char *const formats[] = { "I420", "RGBA", "P010_10LE" };
  g_autoptr (GPtrArray) chains =
      g_ptr_array_new_with_free_func ((GDestroyNotify) test_chain_free);

  g_ptr_array_add (chains, new_chain (subject, "enabled=false"));
  if (subject->has_amount)
    g_ptr_array_add (chains, new_chain (subject, "amount=0"));
  if (subject->neutral)
    g_ptr_array_add (
        chains, test_chain_new ("%s %s", subject->element, subject->neutral));

  for (guint f = 0; f < G_N_ELEMENTS (formats); f++) {
    Shape shape = { formats[f], 66, 38 };
    g_auto (Clip) clip = draw_clip (subject, shape);

    test_frame_fill_random (clip.now, f);
    for (guint i = 0; i < chains->len; i++) {
      g_autoptr (TestFrame) output = play (chains->pdata[i], &clip);

      g_assert_cmpuint (test_frame_distance (clip.now, output), ==, 0);
    }
  }
}

static void
test_alpha_is_kept (const Subject *subject)
{
  static const char *const formats[] = { "RGBA", "A420" };

  for (guint f = 0; f < G_N_ELEMENTS (formats); f++) {
    g_auto (Clip) clip = draw_clip (subject, (Shape){ formats[f], 64, 36 });
    guint slope = subject->is_warp ? 0 : 7, n_changed = 0;

    for (gint i = 0; i < 64 * 36; i++)
      test_frame_set (clip.now, 3, i % 64, i / 64, (99 + i * slope) % 256);

    g_autoptr (TestFrame) output = render (subject, "", &clip);
    for (gint i = 0; i < 64 * 36; i++)
      n_changed += test_frame_get (output, 3, i % 64, i / 64) !=
          test_frame_get (clip.now, 3, i % 64, i / 64);
    g_assert_cmpuint (n_changed, ==, 0);
  }
}

static void
test_amount_is_applied_last (const Subject *subject)
{
  g_auto (Clip) clip = draw_clip (subject, (Shape){ DEEP_FORMAT, 96, 54 });
  g_autoptr (TestFrame) full = render (subject, "", &clip);
  g_autoptr (TestPicture) input = test_picture_decode (clip.now);
  g_autoptr (TestPicture) wanted = test_picture_decode (full);

  /* Otherwise the other tests would pass by doing nothing. */
  if (test_frame_distance (clip.now, full) < 3 * 256)
    g_test_fail_printf ("it needs settings that change the picture");
  if (!subject->has_amount || subject->is_warp)
    return;

  g_autoptr (TestFrame) part = render (subject, "amount=0.25", &clip);
  for (gint i = 0; i < input->width * input->height; i++)
    for (guint c = 0; c < 3; c++)
      wanted->pixels[i][c] =
          0.75 * input->pixels[i][c] + 0.25 * wanted->pixels[i][c];
  test_assert_accurate (part, wanted, "a quarter of the effect");
}

static TestFrame *
deepen (const TestFrame *frame, bool is_hdr)
{
  g_autoptr (TestPicture) picture = test_picture_decode (frame);
  g_autoptr (TestFrame) blank = new_frame (
      (Shape){ DEEP_FORMAT, picture->width, picture->height }, is_hdr);

  return test_picture_encode (picture, blank->caps);
}

/* `deep` gets the same pixels as 16-bit RGB. */
static void
assert_matches_deep (const Subject *subject, TestChain *deep, Shape shape)
{
  g_auto (Clip) clip = draw_clip (subject, shape);
  g_auto (Clip) twin = { deepen (clip.before, subject->needs_hdr),
    deepen (clip.now, subject->needs_hdr) };
  g_autoptr (TestFrame) output = render (subject, "", &clip);
  g_autoptr (TestFrame) reference = play (deep, &twin);
  g_autoptr (TestPicture) wanted = test_picture_decode (reference);

  test_assert_accurate (output, wanted, subject->element);
  test_chain_flush (deep);
}

/* One of each kind of layout, or all with -m thorough. */
static void
test_formats_agree (const Subject *subject)
{
  static const char *const kinds[] = { "I420", "NV12", "YUY2", "AYUV", "GRAY8",
    "BGRx", "RGB", "P010_10LE", "Y444_10LE", nullptr };
  const char *const *format = g_test_thorough () ? test_formats : kinds;
  g_autoptr (TestChain) deep = new_chain (subject, "");

  for (; *format; format++)
    assert_matches_deep (subject, deep, (Shape){ *format, 320, 180 });
}

static void
test_odd_and_tiny_sizes_work (const Subject *subject)
{
  static const Shape shapes[] = { { "I420", 1, 1 }, { "YUY2", 3, 3 },
    { "NV12", 2, 37 }, { "RGB", 37, 1 }, { "I420", 321, 241 } };
  g_autoptr (TestChain) deep = new_chain (subject, "");

  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    assert_matches_deep (subject, deep, shapes[i]);
}

constexpr gint CELL_COLUMNS = 80;
constexpr gint CELL_ROWS = 45;
constexpr gint N_CELLS = CELL_COLUMNS * CELL_ROWS * 3;

/* What the effect adds to an RGB frame, in codes, averaged over each cell. */
static double *
measure_change (const Subject *subject, Shape shape)
{
  g_auto (Clip) clip = draw_clip (subject, shape);
  g_autoptr (TestFrame) output = render (subject, "", &clip);
  gint wide = shape.width / CELL_COLUMNS, high = shape.height / CELL_ROWS;
  double *cells = g_new0 (double, N_CELLS);

  for (gint y = 0; y < shape.height; y++)
    for (gint x = 0; x < shape.width; x++)
      for (gint c = 0; c < 3; c++) {
        gint at = (y * shape.width + x) * 3 + c;

        cells[(y / high * CELL_COLUMNS + x / wide) * 3 + c] +=
            (double) (output->data[at] - clip.now->data[at]) / (wide * high);
      }
  return cells;
}

/* `b` may be NULL, for zeros. */
static double
rms_difference (const double *a, const double *b)
{
  double sum = 0;

  for (guint i = 0; i < N_CELLS; i++)
    sum += pow (a[i] - (b ? b[i] : 0), 2);
  return sqrt (sum / N_CELLS);
}

static void
test_sizes_follow_the_height (const Subject *subject)
{
  static const Shape others[] = { { "RGB", 2560, 1440 },
    { "RGB", 480, 360, "pixel-aspect-ratio=4/3" } };
  g_autofree double *small =
      measure_change (subject, (Shape){ "RGB", 640, 360 });
  double strength = rms_difference (small, nullptr);

  for (guint i = 0; i < G_N_ELEMENTS (others); i++) {
    g_autofree double *other = measure_change (subject, others[i]);
    double gap = subject->is_grain
        ? fabs (rms_difference (other, nullptr) - strength)
        : rms_difference (other, small);

    g_test_message ("a change of %.2f codes differs by %.2f", strength, gap);
    g_assert_cmpfloat (gap, <, MIN (0.15 * strength, 2));
  }
}

static void
test_fields_never_mix (const Subject *subject)
{
  Shape shape = { "I420", 128, 72, "interlace-mode=interleaved" };

  for (gint field = 0; field < 2; field++) {
    g_auto (Clip) clip = draw_clip (subject, shape);
    g_autoptr (TestFrame) plain = render (subject, "", &clip);

    /* In every plane, rows belong to the fields in turn. */
    for (guint c = 0; c < 3; c++)
      for (gint y = field << (c > 0); y < shape.height; y += 2 << (c > 0))
        for (gint x = 0; x < shape.width; x++) {
          test_frame_set (clip.before, c, x, y, 30 + 90 * c);
          test_frame_set (clip.now, c, x, y, 220 - 70 * c);
        }

    g_autoptr (TestFrame) painted = render (subject, "", &clip);
    guint n_changed = 0;

    for (guint c = 0; c < 3; c++)
      for (gint y = !field << (c > 0); y < shape.height; y += 2 << (c > 0))
        for (gint x = 0; x < shape.width; x++)
          n_changed += test_frame_get (painted, c, x, y) !=
              test_frame_get (plain, c, x, y);
    g_assert_cmpuint (n_changed, ==, 0);
  }
}

static void
test_threads_change_nothing (const Subject *subject)
{
  g_auto (Clip) clip = draw_clip (subject, (Shape){ "I420", 1280, 720 });
  g_autoptr (TestFrame) one = render (subject, "n-threads=1", &clip);
  g_autoptr (TestFrame) many = render (subject, "n-threads=5", &clip);

  g_assert_cmpuint (test_frame_distance (one, many), ==, 0);
}

static void
test_a_frame_can_be_repeated (const Subject *subject)
{
  g_auto (Clip) clip = draw_clip (subject, (Shape){ "NV12", 160, 90 });
  g_autoptr (TestFrame) fresh = render (subject, "seed=7", &clip);
  g_autoptr (TestChain) used = new_chain (subject, "seed=7");

  for (guint i = 0; i < 5; i++)
    test_frame_free (test_chain_push (used, fresh, 1 + 0.04 * i));
  if (subject->has_history)
    test_chain_flush (used);

  g_autoptr (TestFrame) again = play (used, &clip);
  g_assert_cmpuint (test_frame_distance (fresh, again), ==, 0);
}

typedef struct {
  double least, mean, most;
} Motion;

/* Mean changes of luma between frames, at 60 a second. */
static Motion
measure_motion (const Subject *subject, const Clip *clip, double start)
{
  enum {
    N_STEPS = 30
  };
  g_autoptr (TestChain) chain = new_chain (subject, "");
  g_autoptr (TestFrame) last = test_chain_push (chain, clip->before, start);
  gint n = last->info.width * last->info.height;
  Motion motion = { INFINITY, 0, 0 };

  for (gint step = 0; step <= N_STEPS; step++) {
    TestFrame *next =
        test_chain_push (chain, clip->now, start + (step + 1) / 60.0);
    double change = 0;

    for (gint i = 0; i < n; i++)
      change += (double) abs (next->data[i] - last->data[i]) / n;
    test_frame_free (last);
    last = next;
    if (step > 0)
      motion = (Motion){ MIN (motion.least, change),
        motion.mean + change / N_STEPS, MAX (motion.most, change) };
  }
  return motion;
}

/* Time kept in floats would stand still for 15 frames, and then jump. */
static void
test_motion_is_smooth_after_a_month (const Subject *subject)
{
  g_auto (Clip) clip = draw_clip (subject, (Shape){ "I420", 320, 180 });
  Motion early = measure_motion (subject, &clip, 0);
  Motion late = measure_motion (subject, &clip, MONTH);

  g_assert_cmpfloat (late.least, >=, early.least / 2);
  g_assert_cmpfloat (late.most, <=, early.most * 2);
  g_assert_cmpfloat_with_epsilon (late.mean, early.mean, early.mean / 2 + 1e-9);
}

/* A colour that was not converted would be as much as 10000 nits. */
static void
test_hdr_gets_no_blinding_light (const Subject *subject)
{
  const guint code_of_1000_nits = 723;
  Shape shape = { "Y444_10LE", 320, 180 };
  g_auto (Clip)
      clip = { draw_scene (shape, true, 0.03), draw_scene (shape, true, 0) };
  g_autoptr (TestFrame) output = render (subject, "", &clip);
  guint brightest = 0;

  for (gint y = 0; y < shape.height; y++)
    for (gint x = 0; x < shape.width; x++)
      brightest = MAX (brightest, test_frame_get (output, 0, x, y));
  if (subject->needs_hdr)
    g_assert_cmpint (
        output->info.colorimetry.transfer, ==, GST_VIDEO_TRANSFER_BT709);
  else
    g_assert_cmpuint (brightest, <, code_of_1000_nits);
}

/* Neither end of a range may fail, or leave anything behind. */
static void
test_every_range_can_be_swept (const Subject *subject)
{
  g_auto (Clip) clip = draw_clip (subject, (Shape){ "GRAY8", 64, 36 });
  g_autoptr (TestChain) chain = new_chain (subject, "");
  g_autoptr (TestFrame) first = play (chain, &clip);
  GObject *element = G_OBJECT (test_chain_get (chain, "fx"));
  guint n;
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &n);

  for (guint i = 0; i < n; i++) {
    const char *name = specs[i]->name;
    double usual;

    if (!G_IS_PARAM_SPEC_DOUBLE (specs[i]))
      continue;
    g_object_get (element, name, &usual, nullptr);
    g_object_set (
        element, name, G_PARAM_SPEC_DOUBLE (specs[i])->minimum, nullptr);
    test_frame_free (play (chain, &clip));
    g_object_set (
        element, name, G_PARAM_SPEC_DOUBLE (specs[i])->maximum, nullptr);
    test_frame_free (play (chain, &clip));
    g_object_set (element, name, usual, nullptr);
  }
  test_chain_flush (chain);

  g_autoptr (TestFrame) last = play (chain, &clip);
  g_assert_cmpuint (test_frame_distance (first, last), ==, 0);
}

static void
test_every_look_changes_the_picture (void)
{
  g_autoptr (GPtrArray) looks = pfx_catalog_list_looks ();
  g_autoptr (TestFrame) input =
      draw_scene ((Shape){ "I420", 320, 180 }, false, 0);

  g_assert_cmpuint (looks->len, >, 0);
  for (guint i = 0; i < looks->len; i++) {
    g_autoptr (TestFrame) output = test_apply (input, "postfxstack look=%s",
        ((PfxCatalogEntry *) looks->pdata[i])->name);

    g_assert_cmpuint (test_frame_distance (input, output), >, 10);
  }
}

static const struct {
  const char *name;
  void (*check) (const Subject *subject);
} rules[] = {
  { "neutral-is-byte-identical", test_neutral_is_byte_identical },
  { "alpha-is-kept", test_alpha_is_kept },
  { "amount-is-applied-last", test_amount_is_applied_last },
  { "formats-agree", test_formats_agree },
  { "odd-and-tiny-sizes-work", test_odd_and_tiny_sizes_work },
  { "sizes-follow-the-height", test_sizes_follow_the_height },
  { "fields-never-mix", test_fields_never_mix },
  { "threads-change-nothing", test_threads_change_nothing },
  { "a-frame-can-be-repeated", test_a_frame_can_be_repeated },
  { "motion-is-smooth-after-a-month", test_motion_is_smooth_after_a_month },
  { "hdr-gets-no-blinding-light", test_hdr_gets_no_blinding_light },
  { "every-range-can-be-swept", test_every_range_can_be_swept },
};

static Subject
describe (const PfxCatalogEntry *entry)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxEffect) effect = pfx_effect_load (entry->path, &error);
  g_autofree char *element = g_strconcat ("postfx", entry->name, nullptr);
  Subject subject = { entry->name, "" };

  g_assert_no_error (error);
  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    if (g_str_equal (settings[i].name, entry->name))
      subject = settings[i];
  subject.has_amount = !g_str_equal (entry->name, "postfx");
  subject.element = subject.has_amount ? g_intern_string (element) : "postfx";
  subject.needs_hdr = effect->maps_to_sdr;
  for (guint i = 0; i < effect->n_passes; i++)
    subject.has_history |= effect->passes[i].persistent;
  return subject;
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_set_nonfatal_assertions ();

  g_autoptr (GPtrArray) entries = pfx_catalog_list_effects ();
  g_autofree Subject *subjects = g_new0 (Subject, entries->len);

  test_write ("look.cube", look);
  g_assert_cmpint (g_chdir (test_path (".")), ==, 0);
  for (guint i = 0; i < entries->len; i++) {
    subjects[i] = describe (entries->pdata[i]);
    for (guint r = 0; r < G_N_ELEMENTS (rules); r++) {
      g_autofree char *path =
          g_strdup_printf ("/rules/%s/%s", subjects[i].name, rules[r].name);

      g_test_add_data_func (path, &subjects[i], (GTestDataFunc) rules[r].check);
    }
  }
  g_test_add_func ("/rules/every-look-changes-the-picture",
      test_every_look_changes_the_picture);
  return test_run ();
}
