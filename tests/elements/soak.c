/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Threads set properties, swap files, reorder, seek and change caps while
 * frames flow. POSTFX_SOAK_SECONDS sets how long for, and --seed repeats their
 * choices.
 *
 * The source is black. Whatever the threads do, each frame must come out flat,
 * with green from one stack or another and blue from one texture or another. */

#include "support/chain.h"
#include "support/scratch.h"

#include <malloc.h>

constexpr gint DEFAULT_SECONDS = 4;
constexpr GstClockTimeDiff FRAME_DURATION = 10 * GST_MSECOND;
constexpr gint STACK_GREEN = 0x60;
constexpr gint TEXTURE_BLUE = 0x40;
#define MAP "_Map (\"White stream\", 2D) = \"black\" {} "
#define HALF_GREEN " postfx add-color=0x3000 "
/* Caches fill and empty, so the least use in each part is what is compared. */
constexpr gint MAX_GROWTH = 4 << 20;

/* Each adds STACK_GREEN in all, and half of one would not. */
static const char *const stacks[] = {
  "postfx name=a add-color=0x2000 ! postfx name=b add-color=0x4000",
  "postfx name=b add-color=0x4000 ! postfx name=a add-color=0x2000",
  HALF_GREEN "! postfxshader code='c = tex2D (_MainTex, 1 - uv)' !" HALF_GREEN,
  "postfx name=a add-color=0x2000 ! postfxshader code='c.g *= 3'",
};

typedef struct {
  GstElement *pipeline, *filter, *effect, *shader, *stack;
  _Atomic bool stop;
  gint n_frames;

  /* The streaming thread's. */
  guint64 next_number;
} Soak;

typedef struct {
  Soak *soak;
  void (*act) (Soak *soak, GRand *random);
  guint longest_rest_ms;
  GRand *random;
  GThread *thread;
} Meddler;

#define PICK(array, random) \
  (array)[g_rand_int_range (random, 0, G_N_ELEMENTS (array))]

static const char *
write_texture (const char *name, guint red)
{
  g_autoptr (TestFrame) texture =
      test_frame_new_flat (red << 16 | TEXTURE_BLUE);

  return test_frame_save_png (texture, name);
}

static const char *
write_shader (guint variant)
{
  return test_write_shader ("soak.shader",
      variant % 2 ? MAP "_Red (\"Red\", Range (0, 1)) = 0"
                  : MAP "_Red (\"Red\", Float) = 0.1",
      "", "float _Red; sampler2D _Map;",
      variant < 2
          ? "c.r = _Red"
          : "c.r = frac (_Time.y) * _Red; c.b *= tex2D (_Map, i.uv).g > 0.5");
}

static void
set_properties (Soak *soak, GRand *random)
{
  g_autoptr (GObject) material = gst_child_proxy_get_child_by_name (
      GST_CHILD_PROXY (soak->shader), "material");
  g_autoptr (GObject) child =
      gst_child_proxy_get_child_by_index (GST_CHILD_PROXY (soak->stack), 0);

  g_object_set (soak->effect, "add-color",
      g_rand_int_range (random, 0, 4) << 16, "n-threads",
      g_rand_int_range (random, 0, 4), "keyframes",
      g_rand_boolean (random) ? "seed: 0=0, 9=900; blend-x: 0=0, 9=1" : nullptr,
      nullptr);
  g_object_set (
      soak->shader, "enabled", g_rand_int_range (random, 0, 4) > 0, nullptr);
  g_object_set (material, "red", g_rand_double (random), nullptr);
  g_object_set (child, "seed", g_rand_int (random), nullptr);
}

static void
swap_files (Soak *soak, GRand *random)
{
  static const char *const textures[] = { "a.png", "b.png" };
  const char *texture =
      write_texture (PICK (textures, random), g_rand_int_range (random, 0, 99));
  const char *shader = write_shader (g_rand_int_range (random, 0, 4));

  if (g_rand_int_range (random, 0, 8) == 0)
    test_write ("soak.shader", "Shader \"half of a save\" {");
  if (g_rand_boolean (random))
    g_object_set (soak->effect, "blend-texture", texture, nullptr);
  if (g_rand_boolean (random))
    g_object_set (soak->shader, "location", shader, nullptr);
}

static void
reorder (Soak *soak, GRand *random)
{
  const char *text =
      g_rand_int_range (random, 0, 10) ? PICK (stacks, random) : "bad";
  const char *path = test_write ("soak.stack", text);

  if (g_rand_boolean (random))
    g_object_set (soak->stack, "effects", text, nullptr);
  else if (g_rand_boolean (random))
    g_object_set (soak->stack, "location", path, nullptr);
}

static void
seek_and_pause (Soak *soak, GRand *random)
{
  gst_element_seek_simple (soak->pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
      g_rand_int_range (random, 0, 1000) * FRAME_DURATION);
  gst_element_set_state (soak->pipeline,
      g_rand_int_range (random, 0, 6) ? GST_STATE_PLAYING : GST_STATE_PAUSED);
}

static void
change_caps (Soak *soak, GRand *random)
{
  static const char *const formats[] = { "RGBA", "BGRx", "RGB", "ARGB64" };
  static const gint sides[] = { 1, 17, 64, 130 };
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format",
      G_TYPE_STRING, PICK (formats, random), "width", G_TYPE_INT,
      PICK (sides, random), "height", G_TYPE_INT, PICK (sides, random),
      "framerate", GST_TYPE_FRACTION, 100, 1, nullptr);

  g_object_set (soak->filter, "caps", caps, nullptr);
}

static void
break_fusion (Soak *soak, GRand *random)
{
  GstElement *elements[] = { soak->effect, soak->shader, soak->stack };
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (PICK (elements, random), "sink");
  gulong probe = gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, nullptr, nullptr, nullptr);

  g_usleep (g_rand_int_range (random, 0, 3000));
  gst_pad_remove_probe (pad, probe);
}

static gpointer
meddle (gpointer data)
{
  Meddler *meddler = data;

  while (!meddler->soak->stop) {
    meddler->act (meddler->soak, meddler->random);
    g_usleep (
        g_rand_int_range (meddler->random, 0, meddler->longest_rest_ms * 1000));
  }
  return nullptr;
}

static void
check_frame (Soak *soak, GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (TestFrame) frame = test_frame_from_buffer (caps, buffer);
  guint shift = frame->info.finfo->depth[0] - 8;
  gint x = frame->info.width - 1, y = frame->info.height - 1;

  g_assert_cmphex (test_frame_get (frame, 1, x, y) >> shift, ==, STACK_GREEN);
  g_assert_cmphex (test_frame_get (frame, 2, x, y) >> shift, ==, TEXTURE_BLUE);
  g_assert_cmphex (
      test_frame_get_rgb (frame, 0, 0), ==, test_frame_get_rgb (frame, x, y));

  if (soak->next_number != GST_BUFFER_OFFSET_NONE)
    g_assert_cmpuint (GST_BUFFER_OFFSET (buffer), ==, soak->next_number);
  soak->next_number = GST_BUFFER_OFFSET (buffer) + 1;
  g_atomic_int_inc (&soak->n_frames);
}

/* Frames are numbered as they enter, and none may go missing but to a flush. */
static GstPadProbeReturn
number_input (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  info->data = gst_buffer_make_writable (info->data);
  GST_BUFFER_OFFSET (info->data) = (*(guint64 *) count)++;
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
check_output (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Soak *soak = data;

  if (GST_IS_BUFFER (info->data))
    check_frame (soak, pad, info->data);
  else if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP)
    soak->next_number = GST_BUFFER_OFFSET_NONE;
  return GST_PAD_PROBE_OK;
}

static GstBusSyncReply
refuse_errors (GstBus *bus, GstMessage *message, gpointer data)
{
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    g_error (
        "%s", gst_structure_to_string (gst_message_get_structure (message)));
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static GstElement *
find (Soak *soak, const char *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (soak->pipeline), name);

  gst_object_unref (element);
  return element;
}

/* Returns the least heap in use. Sanitizers report none, and check for leaks.
 */
static gsize
watch (Soak *soak, double seconds)
{
  gint64 end = g_get_monotonic_time () + (gint64) (seconds * G_USEC_PER_SEC);
  gsize least = G_MAXSIZE;

  do {
    gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;
    gint before = g_atomic_int_get (&soak->n_frames);
    struct mallinfo2 heap;

    while (g_atomic_int_get (&soak->n_frames) == before) {
      g_assert_cmpint (g_get_monotonic_time (), <, deadline);
      g_usleep (50 * G_TIME_SPAN_MILLISECOND);
    }
    heap = mallinfo2 ();
    least = MIN (least, heap.uordblks + heap.hblkhd);
  } while (g_get_monotonic_time () < end);
  return least;
}

static void
test_everything_changes_at_once (void)
{
  const char *asked = g_getenv ("POSTFX_SOAK_SECONDS");
  double seconds = asked ? g_ascii_strtod (asked, nullptr) : DEFAULT_SECONDS;
  Soak soak = { .next_number = GST_BUFFER_OFFSET_NONE };
  Meddler meddlers[] = {
    { .act = set_properties, .longest_rest_ms = 4 },
    { .act = swap_files, .longest_rest_ms = 200 },
    { .act = reorder, .longest_rest_ms = 120 },
    { .act = seek_and_pause, .longest_rest_ms = 150 },
    { .act = change_caps, .longest_rest_ms = 80 },
    { .act = break_fusion, .longest_rest_ms = 30 },
  };
  guint64 n_inputs = 0;
  gsize early, late;

  soak.pipeline = test_pipeline_new (
      "videotestsrc pattern=black ! capsfilter name=filter "
      "caps-change-mode=delayed "
      "caps=video/x-raw,format=RGBA,width=64,height=64,framerate=100/1 ! "
      "postfxtexture name=pair slot=map ! "
      "postfx name=effect blend-mode=add blend-texture=%s ! "
      "postfxstack name=stack redraw-when-paused=true effects=\"%s\" ! "
      "postfxshader name=shader location=%s ! fakesink name=sink "
      "videotestsrc pattern=white ! "
      "video/x-raw,format=I420,width=20,height=20,framerate=30/1 ! "
      "pair.texture",
      write_texture ("a.png", 0), stacks[0], write_shader (0));
  soak.filter = find (&soak, "filter");
  soak.effect = find (&soak, "effect");
  soak.stack = find (&soak, "stack");
  soak.shader = find (&soak, "shader");
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (soak.pipeline), refuse_errors, nullptr, nullptr);
  gst_pad_add_probe (soak.filter->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      number_input, &n_inputs, nullptr);
  gst_pad_add_probe (find (&soak, "sink")->sinkpads->data,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_FLUSH, check_output,
      &soak, nullptr);
  gst_element_set_state (soak.pipeline, GST_STATE_PLAYING);
  gst_element_get_state (soak.pipeline, nullptr, nullptr, GST_CLOCK_TIME_NONE);

  for (guint i = 0; i < G_N_ELEMENTS (meddlers); i++) {
    meddlers[i].soak = &soak;
    meddlers[i].random = g_rand_new_with_seed (g_test_rand_int ());
    meddlers[i].thread = g_thread_new ("meddler", meddle, &meddlers[i]);
  }
  watch (&soak, seconds / 4);
  early = watch (&soak, seconds / 4);
  watch (&soak, seconds / 4);
  late = watch (&soak, seconds / 4);
  soak.stop = true;
  for (guint i = 0; i < G_N_ELEMENTS (meddlers); i++) {
    g_thread_join (meddlers[i].thread);
    g_rand_free (meddlers[i].random);
  }
  gst_element_set_state (soak.pipeline, GST_STATE_NULL);
  gst_object_unref (soak.pipeline);

  g_test_message ("%d frames; the heap went from %zu to %zu kB", soak.n_frames,
      early >> 10, late >> 10);
  g_assert_cmpuint (late, <, early + MAX_GROWTH);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func (
      "/soak/everything-changes-at-once", test_everything_changes_at_once);
  return test_run ();
}
