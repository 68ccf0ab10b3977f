/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* When neighbours fuse, and that no one else sees an unfinished frame. */

#include "support/chain.h"
#include "support/scratch.h"

/* Stored in between, the first would leave nothing for the second to restore.
 */
#define DOWN "postfxshader name=down code=\"c.rgb /= 1024\""
#define UP "postfxshader name=up code=\"c.rgb *= 1024\""
constexpr gint COLOR = 0x605040;
constexpr gint FUSED = COLOR;
constexpr gint UNFUSED = 0;

#define HIDE "postfx name=hide multiply-color=0"

static GstPad *
pad_of (TestChain *chain, const char *element, const char *name)
{
  GstPad *pad =
      gst_element_get_static_pad (test_chain_get (chain, element), name);

  gst_object_unref (pad);
  return pad;
}

static void
test_what_lies_between_decides (void)
{
  static const struct {
    const char *chain;
    guint result;
  } chains[] = {
    { DOWN " ! " UP, FUSED },
    { DOWN " ! postfx ! postfx enabled=false ! postfxshader ! " UP, FUSED },
    { DOWN " ! postfxstack ! " UP, FUSED },
    { DOWN " ! postfxstack effects=\"postfxshader code='c.rgb *= 32'\" ! "
           "postfxstack effects=\"postfxshader code='c.rgb *= 32'\"",
        FUSED },
    { "postfxstack effects=\"postfxshader code='c.rgb /= 1024'\" ! " UP,
        FUSED },
    { DOWN " ! identity ! " UP, UNFUSED },
    { DOWN " ! tee ! " UP, UNFUSED },
    { DOWN " ! queue ! " UP, UNFUSED },
  };

  for (guint i = 0; i < G_N_ELEMENTS (chains); i++) {
    g_autoptr (TestChain) chain = test_chain_new ("%s", chains[i].chain);

    g_test_message ("%s", chains[i].chain);
    for (guint frame = 0; frame < 2; frame++)
      g_assert_cmphex (
          test_chain_push_rgb (chain, COLOR, 0), ==, chains[i].result);
  }
}

static void
test_each_clamp_is_kept (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "postfx add-color=0xff0000 ! postfxshader code=\"c.rgb *= 2\" ! "
      "postfxshader code=\"c.rgb *= 0.2\"");

  g_assert_cmphex (test_chain_push_rgb (chain, 0x80c819, 0), ==, 0x33330a);
}

static void
test_neighbours_see_earlier_effects (void)
{
  g_autoptr (TestFrame) input = test_frame_new ("RGBA", 16, 8, nullptr);
  g_autoptr (TestFrame) output = nullptr;

  test_frame_fill_random (input, 1);
  output = test_apply (input,
      "postfxshader code=\"c.rgb = 1 - c.rgb\" ! "
      "postfxshader code=\"c = tex2D (_MainTex, float2 (1 - uv.x, uv.y))\" ! "
      "postfx multiply-color=0xff00ff");
  for (gint x = 0; x < 16; x++)
    g_assert_cmphex (test_frame_get_rgb (output, x, 2), ==,
        ~test_frame_get_rgb (input, 15 - x, 2) & 0xff00ff);
}

static GstPadProbeReturn
insist_on_black (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_assert_cmpint (
      gst_buffer_memcmp (GST_PAD_PROBE_INFO_BUFFER (info), 0, "\0\0\0", 3), ==,
      0);
  g_atomic_int_inc ((gint *) count);
  return GST_PAD_PROBE_OK;
}

static void
check_probe (TestChain *chain, GstPad *pad)
{
  gint seen = 0;
  gulong probe = gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, insist_on_black, &seen, nullptr);

  g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, UNFUSED);
  g_assert_cmpint (seen, ==, 1);
  gst_pad_remove_probe (pad, probe);
  g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, FUSED);
}

static void
test_probes_see_finished_frames (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      DOWN " ! postfxstack name=stack effects=\"postfx name=in\" ! " UP);

  g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, FUSED);
  check_probe (chain, pad_of (chain, "down", "src"));
  check_probe (chain, pad_of (chain, "stack", "sink"));
  check_probe (chain, pad_of (chain, "in", "sink"));
  check_probe (chain, pad_of (chain, "stack", "src"));
  check_probe (chain, pad_of (chain, "up", "sink"));
}

typedef struct {
  TestChain *chain;
  GstElement *spy;
  gint seen;
  bool is_inside;
  _Atomic bool stop;
} Relinker;

static void
toggle_spy (Relinker *relinker)
{
  GstElement *hide = test_chain_get (relinker->chain, "hide");
  GstElement *next = test_chain_get (relinker->chain, "next");

  if (relinker->is_inside) {
    gst_element_unlink_many (hide, relinker->spy, next, nullptr);
    g_assert_true (gst_element_link (hide, next));
  } else {
    gst_element_unlink (hide, next);
    g_assert_true (gst_element_link_many (hide, relinker->spy, next, nullptr));
  }
  relinker->is_inside = !relinker->is_inside;
}

static void
relinker_init (Relinker *relinker, TestChain *chain)
{
  *relinker = (Relinker){ .chain = chain,
    .spy = gst_element_factory_make ("identity", nullptr) };
  gst_bin_add (GST_BIN (chain->bin), relinker->spy);
  gst_element_sync_state_with_parent (relinker->spy);
  gst_pad_add_probe (relinker->spy->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      insist_on_black, &relinker->seen, nullptr);
}

static GstPadProbeReturn
relink_once (GstPad *pad, GstPadProbeInfo *info, gpointer relinker)
{
  toggle_spy (relinker);
  return GST_PAD_PROBE_REMOVE;
}

static void
test_relinking_in_a_blocking_probe (void)
{
  g_autoptr (TestChain) chain = test_chain_new (HIDE " ! postfx name=next");
  Relinker relinker;

  relinker_init (&relinker, chain);
  for (gint i = 0; i < 4; i++) {
    test_chain_push_rgb (chain, COLOR, 0);
    gst_pad_add_probe (pad_of (chain, "hide", "src"),
        GST_PAD_PROBE_TYPE_BLOCK | GST_PAD_PROBE_TYPE_BUFFER, relink_once,
        &relinker, nullptr);
    g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, 0);
  }
  g_assert_cmpint (relinker.seen, ==, 4);
}

/* With no probe to warn anyone, which may cost frames but must show none. */
static gpointer
meddle (gpointer data)
{
  Relinker *relinker = data;
  GstPad *pad = pad_of (relinker->chain, "next", "sink");

  while (!relinker->stop) {
    gulong probe = gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER,
        insist_on_black, &relinker->seen, nullptr);

    g_usleep (20);
    gst_pad_remove_probe (pad, probe);
    g_usleep (20);
    toggle_spy (relinker);
  }
  return nullptr;
}

static void
test_nothing_escapes_a_race (void)
{
  g_autoptr (TestChain) chain = test_chain_new (HIDE " ! postfx name=next");
  g_autoptr (TestFrame) frame = test_frame_new_flat (COLOR);
  Relinker relinker;
  GThread *thread;

  /* Linked in between two sticky events, a new spy would miss the caps. */
  relinker_init (&relinker, chain);
  toggle_spy (&relinker);
  test_chain_push_rgb (chain, COLOR, 0);
  gst_harness_set_drop_buffers (chain->harness, true);
  gst_pad_add_probe (chain->harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      insist_on_black, &(gint){}, nullptr);
  thread = g_thread_new (nullptr, meddle, &relinker);
  for (guint i = 0; i < 10000 || g_atomic_int_get (&relinker.seen) < 100; i++)
    gst_harness_push (chain->harness, test_frame_to_buffer (frame, 0));
  relinker.stop = true;
  g_thread_join (thread);
}

typedef struct {
  GstPad *pad;
  bool was_idle;
} Idler;

static GstPadProbeReturn
note_idle (GstPad *pad, GstPadProbeInfo *info, gpointer idler)
{
  ((Idler *) idler)->was_idle = true;
  return GST_PAD_PROBE_REMOVE;
}

static GstPadProbeReturn
ask_for_idle (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Idler *idler = data;

  gst_pad_add_probe (
      idler->pad, GST_PAD_PROBE_TYPE_IDLE, note_idle, idler, nullptr);
  g_assert_false (idler->was_idle);
  return GST_PAD_PROBE_REMOVE;
}

static void
test_idle_probe_waits_for_a_fused_frame (void)
{
  g_autoptr (TestChain) chain = test_chain_new (DOWN " ! " UP);
  Idler idler = { pad_of (chain, "down", "src"), false };

  gst_pad_add_probe (chain->harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      ask_for_idle, &idler, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, FUSED);
  g_assert_true (idler.was_idle);
}

static void
test_only_usual_events_come_out (void)
{
  g_autoptr (TestChain) chain = test_chain_new (DOWN " ! " UP);
  GstEvent *event;

  test_chain_push_rgb (chain, COLOR, 0);
  while ((event = gst_harness_try_pull_event (chain->harness))) {
    g_assert_true (GST_EVENT_IS_STICKY (event));
    gst_event_unref (event);
  }
}

static void
test_error_names_its_element (void)
{
  g_autoptr (TestFrame) frame = test_frame_new_flat (COLOR);
  g_autoptr (TestChain) chain = test_chain_new (
      "postfx add-color=1 ! postfxshader name=guilty location=%s "
      "material::trips=100000000 ! postfx add-color=1",
      test_write_shader ("loop.shader", "_Trips (\"Trips\", Int) = 1", "",
          "int _Trips;", "for (int n = 0; n < _Trips; n++) c = c * c"));

  test_chain_set_caps (chain, frame->caps);
  g_assert_cmpint (
      gst_harness_push (chain->harness, test_frame_to_buffer (frame, 0)), ==,
      GST_FLOW_ERROR);
  test_expect_message (
      chain->bus, GST_MESSAGE_ERROR, "guilty", "*loop.shader:11:*");
  g_assert_cmpuint (gst_harness_buffers_received (chain->harness), ==, 0);
}

/* Its picture is the brightest that each pixel has been. */
static TestChain *
new_chain_with_history (void)
{
  return test_chain_new (
      "postfxshader name=trail location=%s ! postfx name=last",
      test_write ("trail.shader",
          "Shader \"Trail\" { SubShader {\n"
          "CGINCLUDE\n#include \"UnityCG.cginc\"\n"
          "sampler2D _MainTex, _Peak;\n"
          "float4 keep (v2f_img i) : SV_Target {\n"
          "  return max (tex2D (_MainTex, i.uv), tex2D (_Peak, i.uv) * "
          "_HasHistory); }\n"
          "float4 show (v2f_img i) : SV_Target { return tex2D (_Peak, i.uv); "
          "}\n"
          "ENDCG\n"
          "Pass { Tags { \"Target\" = \"_Peak\" \"Persistent\" = \"True\" }\n"
          "CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment keep\nENDCG }\n"
          "Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment "
          "show\nENDCG }\n"
          "} }"));
}

static void
test_history_ends_at_a_flush_a_jump_and_new_caps (void)
{
  g_autoptr (TestChain) chain = new_chain_with_history ();
  g_autoptr (TestFrame) other = test_frame_new ("RGBA", 8, 8, nullptr);
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  test_chain_push_rgb (chain, 0xff0000, 0);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x00ff00, 0.04), ==, 0xffff00);
  test_chain_flush (chain);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x0000ff, 0.08), ==, 0x0000ff);

  gst_harness_push_event (chain->harness, gst_event_new_segment (&segment));
  g_assert_cmphex (test_chain_push_rgb (chain, 0xff0000, 0.12), ==, 0xff00ff);
  gst_harness_push_event (chain->harness, gst_event_new_segment (&segment));
  g_assert_cmphex (test_chain_push_rgb (chain, 0x00ff00, 5), ==, 0x00ff00);

  test_frame_free (test_chain_push (chain, other, 5.04));
  g_assert_cmphex (test_chain_push_rgb (chain, 0x0000ff, 5.08), ==, 0x0000ff);
}

static void
test_old_history_never_returns (void)
{
  g_autoptr (TestChain) chain = new_chain_with_history ();
  GstPad *pad = pad_of (chain, "trail", "src");
  gulong probe;

  test_chain_push_rgb (chain, 0xff0000, 0);
  probe = gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, nullptr, nullptr, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x00ff00, 0.04), ==, 0x00ff00);
  gst_pad_remove_probe (pad, probe);
  g_assert_cmphex (test_chain_push_rgb (chain, 0x0000ff, 0.08), ==, 0x0000ff);

  g_object_set (test_chain_get (chain, "trail"), "enabled", false, nullptr);
  test_chain_push_rgb (chain, 0, 0.12);
  g_object_set (test_chain_get (chain, "trail"), "enabled", true, nullptr);
  g_assert_cmphex (test_chain_push_rgb (chain, 0xff0000, 0.16), ==, 0xff0000);
}

static void
test_each_layer_has_its_own_time_and_seed (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("postfxshader seed=7 code=\"c.r = (_Seed + t) / 255\" ! "
                      "postfxshader seed=9 code=\"c.g = (_Seed + t) / 255\"");

  g_assert_cmphex (test_chain_push_rgb (chain, 0, 16), ==, 0x171900);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func (
      "/fusion/what-lies-between-decides", test_what_lies_between_decides);
  g_test_add_func ("/fusion/each-clamp-is-kept", test_each_clamp_is_kept);
  g_test_add_func ("/fusion/neighbours-see-earlier-effects",
      test_neighbours_see_earlier_effects);
  g_test_add_func (
      "/fusion/probes-see-finished-frames", test_probes_see_finished_frames);
  g_test_add_func ("/fusion/relinking-in-a-blocking-probe",
      test_relinking_in_a_blocking_probe);
  g_test_add_func (
      "/fusion/nothing-escapes-a-race", test_nothing_escapes_a_race);
  g_test_add_func ("/fusion/idle-probe-waits-for-a-fused-frame",
      test_idle_probe_waits_for_a_fused_frame);
  g_test_add_func (
      "/fusion/only-usual-events-come-out", test_only_usual_events_come_out);
  g_test_add_func (
      "/fusion/error-names-its-element", test_error_names_its_element);
  g_test_add_func ("/fusion/history-ends-at-a-flush-a-jump-and-new-caps",
      test_history_ends_at_a_flush_a_jump_and_new_caps);
  g_test_add_func (
      "/fusion/old-history-never-returns", test_old_history_never_returns);
  g_test_add_func ("/fusion/each-layer-has-its-own-time-and-seed",
      test_each_layer_has_its_own_time_and_seed);
  return test_run ();
}
