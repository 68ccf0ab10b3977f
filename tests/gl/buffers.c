/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fusion, memory, contexts and errors. */

#include "host/messages.h"
#include "support/flush.h"
#include "twins.h"

#define INVERT "glpostfxshader name=invert code=\"c.rgb = 1 - c.rgb\""
#define DOWNLOAD_RGBA "glcolorconvert ! " TEST_DOWNLOAD ",format=RGBA"
constexpr gint COLOR = 0x605040;
constexpr gint INVERTED = 0x9fafbf;

static guint n_shaders, n_uploads;

static void
count_shaders (GstElement *element, const char *text)
{
  for (; (text = strstr (text, "#version")); text++)
    n_shaders++;
}

static void
count_uploads (GstDebugCategory *category, GstDebugLevel level,
    const char *file, const char *function, gint line, GObject *object,
    GstDebugMessage *message, gpointer data)
{
  n_uploads +=
      g_str_has_prefix (gst_debug_message_get (message), "uploading a");
}

static GstBuffer *
push_flat (TestChain *chain, guint rgb)
{
  g_autoptr (TestFrame) frame = test_frame_new_flat (rgb);

  return test_chain_push_buffer (
      chain, frame->caps, test_frame_to_buffer (frame, 0));
}

static GstGLBaseMemory *
memory_of (GstBuffer *buffer)
{
  g_assert_true (gst_is_gl_memory (gst_buffer_peek_memory (buffer, 0)));
  return (GstGLBaseMemory *) gst_buffer_peek_memory (buffer, 0);
}

static guint
rgb_of (GstBuffer *buffer)
{
  guint8 bytes[3];

  g_assert_cmpuint (gst_buffer_extract (buffer, 0, bytes, 3), ==, 3);
  return GST_READ_UINT24_BE (bytes);
}

/* A chain that takes and gives textures, of `display`. */
static TestChain *
chain_on (GstGLDisplay *display, const char *description)
{
  TestChain *chain = test_chain_new ("%s", description);
  g_autoptr (GstContext) context =
      gst_context_new (GST_GL_DISPLAY_CONTEXT_TYPE, true);

  gst_context_set_gl_display (context, display);
  gst_element_set_context (chain->bin, context);
  return chain;
}

static GstCaps *
texture_caps_new (gint width, gint height)
{
  g_autofree char *text =
      g_strdup_printf ("video/x-raw(memory:GLMemory),format=RGBA,width=%d,"
                       "height=%d,framerate=25/1,texture-target=2D",
          width, height);

  return gst_caps_from_string (text);
}

static void
test_neighbours_fuse_into_one_shader (void)
{
  g_autoptr (TestChain) chain = test_chain_new (
      "glupload ! glpostfxshader code=\"c.rgb /= 1024\" ! glpostfx ! "
      "glpostfxstack effects=\"postfxshader code='c.rgb *= 1024'\" ! " INVERT
      " ! " TEST_DOWNLOAD);

  n_shaders = 0;
  g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, INVERTED);
  g_assert_cmpuint (n_shaders, ==, 1);
}

static void
test_animation_neither_compiles_nor_uploads (void)
{
  g_autoptr (TestTwins) twins = test_twins_new (
      "postfx blend-texture=%s keyframes=\"blend-amount: 0=0.2, 1=0.8\"",
      test_scene_save ("texture.png", 200, 200));
  g_autoptr (TestFrame) frame = test_scene_new ("RGBA", 32, 20, nullptr, 0);
  guint first;

  n_uploads = 0;
  first = test_twins_push (twins, frame, 0);
  n_shaders = 0;
  for (guint i = 1; i < 10; i++)
    g_assert_cmpuint (test_twins_push (twins, frame, i / 10.0), >, first);
  g_assert_cmpuint (n_shaders, ==, 0);
  g_assert_cmpuint (n_uploads, ==, 1);
}

static void
test_a_new_texture_replaces_the_old (void)
{
  g_autoptr (TestChain) chain =
      test_chain_new ("glupload ! glpostfx name=it ! " TEST_DOWNLOAD);

  for (guint rgb = 0x10; rgb <= 0x30; rgb += 0x10) {
    g_autoptr (TestFrame) texture = test_frame_new_flat (rgb);
    g_autofree char *name = g_strdup_printf ("%x.png", rgb);

    g_object_set (test_chain_get (chain, "it"), "blend-texture",
        test_frame_save_png (texture, name), nullptr);
    g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, rgb);
  }
}

static void
test_the_input_is_passed_on_or_left_alone (void)
{
  g_autoptr (TestChain) source = test_chain_new ("glupload");
  g_autoptr (GstBuffer) input = push_flat (source, COLOR);
  g_autoptr (TestChain) chain =
      chain_on (memory_of (input)->context->display, "glpostfx name=it");
  g_autoptr (GstCaps) caps = texture_caps_new (16, 8);
  g_autoptr (GstBuffer) same = nullptr, changed = nullptr;

  same = test_chain_push_buffer (chain, caps, gst_buffer_ref (input));
  g_assert_true (memory_of (same) == memory_of (input));

  g_object_set (test_chain_get (chain, "it"), "add-color", 0x000001, nullptr);
  changed = test_chain_push_buffer (chain, caps, gst_buffer_ref (input));
  g_assert_cmphex (rgb_of (changed), ==, COLOR + 1);
  g_assert_cmphex (rgb_of (input), ==, COLOR);
}

static void
test_outputs_are_pooled_and_fenced (void)
{
  g_autoptr (TestChain) chain = test_chain_new ("glupload ! " INVERT);
  gconstpointer first = nullptr;

  for (guint i = 0; i < 4; i++) {
    g_autoptr (GstBuffer) output = push_flat (chain, COLOR);

    first = first ? first : memory_of (output);
    g_assert_true (memory_of (output) == first);
    g_assert_cmpuint (
        gst_buffer_get_n_meta (output, GST_GL_SYNC_META_API_TYPE), ==, 1);
    g_assert_nonnull (gst_buffer_get_gl_sync_meta (output)->data);
  }
}

static void
test_tone_mapping_may_give_eight_bits (void)
{
  g_autoptr (TestFrame) hdr =
      test_frame_new ("RGB10A2_LE", 16, 8, "colorimetry=1:1:14:7");
  g_autoptr (TestFrame) sdr = nullptr;

  /* Over 1000 nits of red. */
  test_frame_fill (hdr, 800, 0, 0, 3);
  sdr = test_apply (hdr,
      "glupload ! glpostfxtonemap desaturation=0 ! " TEST_DOWNLOAD
      ",format=RGBA");
  g_assert_cmpint (
      sdr->info.colorimetry.primaries, ==, GST_VIDEO_COLOR_PRIMARIES_BT709);
  g_assert_cmphex (test_frame_get_rgb (sdr, 5, 3), ==, 0xff0000);
  g_assert_cmpuint (test_frame_get (sdr, 3, 5, 3), ==, 255);
}

static void
test_hdr_stays_hdr_through_glcolorconvert (void)
{
  static const char *const chains[] = { "glpostfxtonemap",
    "identity ! glpostfxstack effects=postfxtonemap",
    "glpostfx ! glpostfxtonemap ! glcolorconvert ! glpostfxtonemap" };
  static const struct {
    const char *given, *spelled_out;
  } streams[] = {
    { "colorimetry=bt2100-pq", "format=RGB10A2_LE,colorimetry=1:1:14:7" },
    { "colorimetry=bt709", "format=RGBA" },
    { "colorimetry=bt2100-hlg", "format=RGB10A2_LE,colorimetry=1:1:15:7" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (chains); i++) {
    g_autoptr (TestChain) chain = test_chain_new (
        "glupload ! glcolorconvert ! %s ! " DOWNLOAD_RGBA, chains[i]);

    for (guint j = 0; j < G_N_ELEMENTS (streams); j++) {
      g_autoptr (TestFrame) frame =
          test_scene_new ("NV12", 32, 16, streams[j].given, 0);
      g_autoptr (TestFrame) got = test_chain_push (chain, frame, 0);
      g_autoptr (TestFrame) wanted = test_apply (frame,
          "glupload ! glcolorconvert ! video/x-raw(memory:GLMemory),%s ! "
          "glpostfxtonemap ! " DOWNLOAD_RGBA,
          streams[j].spelled_out);

      g_test_message ("%s, %s", chains[i], streams[j].given);
      g_assert_cmpuint (test_frame_distance (got, wanted), <=, 1);
    }
  }
}

static void
test_a_second_stream_reaches_the_gpu (void)
{
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "gltestsrc pattern=blue ! postfxtexture name=t ! "
      "glpostfx blend-mode=add ! " TEST_DOWNLOAD " ! appsink name=out "
      "sync=false max-buffers=1 "
      "videotestsrc pattern=red ! video/x-raw,format=BGRx ! t.texture");
  g_autoptr (TestFrame) frame = nullptr;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  frame = test_pipeline_pull (pipeline, nullptr);
  g_assert_cmphex (test_frame_get_rgb (frame, 5, 3), ==, 0xff00ff);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

static void
test_a_cropped_texture_is_read_at_its_crop (void)
{
  g_autoptr (TestChain) source = test_chain_new ("glupload");
  g_autoptr (TestFrame) whole = test_scene_new ("RGBA", 40, 30, nullptr, 0);
  GstBuffer *input = gst_buffer_make_writable (test_chain_push_buffer (
      source, whole->caps, test_frame_to_buffer (whole, 0)));
  g_autoptr (TestChain) chain =
      chain_on (memory_of (input)->context->display, INVERT);
  g_autoptr (GstCaps) caps = texture_caps_new (16, 8);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (input);
  g_autoptr (GstBuffer) output = nullptr;

  *crop = (GstVideoCropMeta){ crop->meta, 7, 5, 16, 8 };
  output = test_chain_push_buffer (chain, caps, input);
  g_assert_cmphex (
      rgb_of (output), ==, test_frame_get_rgb (whole, 7, 5) ^ 0xffffff);
  g_assert_null (gst_buffer_get_video_crop_meta (output));
}

static void
test_new_caps_and_flushes_end_history (void)
{
  g_autoptr (TestTwins) twins = test_twins_new ("postfxmotionblur duration=1");

  for (guint i = 0; i < 9; i++) {
    g_autoptr (TestFrame) frame =
        test_scene_new ("RGBA", i / 2 == 1 ? 64 : 32, 20, nullptr, i);
    bool is_first = i % 2 == 0 && i < 8;

    if (i == 6) {
      test_chain_flush (twins->cpu);
      test_chain_flush (twins->gpu);
    }
    g_assert_cmpint (
        test_twins_push (twins, frame, i * 0.04) == 0, ==, is_first);
  }
}

/* Each of these has a display of its own, and so its own context. */
static void
test_the_context_may_change (void)
{
  g_autoptr (TestChain) chain = test_chain_new (INVERT);
  g_autoptr (GstCaps) caps = texture_caps_new (16, 8);

  for (guint i = 0; i < 3; i++) {
    g_autoptr (TestChain) source = test_chain_new ("glupload");
    GstBuffer *input = push_flat (source, COLOR + i);
    GstGLContext *context = memory_of (input)->context;
    g_autoptr (GstContext) display =
        gst_context_new (GST_GL_DISPLAY_CONTEXT_TYPE, true);
    g_autoptr (GstBuffer) output = nullptr;

    gst_context_set_gl_display (display, context->display);
    gst_element_set_context (chain->bin, display);
    output = test_chain_push_buffer (chain, caps, input);
    g_assert_true (memory_of (output)->context == context);
    g_assert_cmphex (rgb_of (output), ==, INVERTED - i);
  }
}

static GstBuffer *
flat_texture_new (GstGLContext *context, GstCaps *caps, guint8 gray)
{
  g_autoptr (GstBufferPool) pool = gst_gl_buffer_pool_new (context);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstBuffer *buffer = nullptr;

  gst_buffer_pool_config_set_params (config, caps, 0, 0, 0);
  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_GL_SYNC_META);
  g_assert_true (gst_buffer_pool_set_config (pool, config));
  gst_buffer_pool_set_active (pool, true);
  gst_buffer_pool_acquire_buffer (pool, &buffer, nullptr);
  gst_buffer_pool_set_active (pool, false);
  gst_buffer_memset (buffer, 0, gray, gst_buffer_get_size (buffer));

  GstMapInfo uploaded;
  g_assert_true (gst_buffer_map (buffer, &uploaded, GST_MAP_READ | GST_MAP_GL));
  gst_buffer_unmap (buffer, &uploaded);
  gst_gl_sync_meta_set_sync_point (
      gst_buffer_get_gl_sync_meta (buffer), context);
  return buffer;
}

static void
test_textures_must_be_of_a_shared_context (void)
{
  g_autoptr (TestChain) chain = test_chain_new (INVERT);
  g_autoptr (GstCaps) caps = texture_caps_new (16, 8);
  g_autoptr (GstGLContext) own = nullptr, shared = nullptr, foreign = nullptr;
  g_autoptr (GstBuffer) output = nullptr;

  test_chain_set_caps (chain, caps);
  own = test_chain_dup_gl_context (chain);
  shared = gst_gl_context_new (own->display);
  foreign = gst_gl_context_new (own->display);
  g_assert_true (gst_gl_context_create (shared, own, nullptr));
  g_assert_true (gst_gl_context_create (foreign, nullptr, nullptr));

  output =
      test_chain_push_buffer (chain, caps, flat_texture_new (shared, caps, 16));
  g_assert_cmphex (rgb_of (output), ==, 0xefefef);

  g_assert_cmpint (
      gst_harness_push (chain->harness, flat_texture_new (foreign, caps, 16)),
      ==, GST_FLOW_ERROR);
  test_expect_message (chain->bus, GST_MESSAGE_ERROR, "invert",
      "A buffer is not a 16x8 texture that this GL context can use*");
}

static void
test_it_starts_again_after_a_stop (void)
{
  g_autoptr (GstElement) pipeline = test_pipeline_new (
      "gltestsrc pattern=blue ! glcolorconvert ! " INVERT " ! queue ! "
      "glpostfx multiply-color=0x80ffff ! " TEST_DOWNLOAD
      " ! appsink name=out sync=false max-buffers=1");

  for (guint i = 0; i < 3; i++) {
    g_autoptr (TestFrame) frame = nullptr;

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    frame = test_pipeline_pull (pipeline, nullptr);
    g_assert_cmphex (test_frame_get_rgb (frame, 5, 3), ==, 0x80ff00);
    gst_element_set_state (pipeline, i == 0 ? GST_STATE_READY : GST_STATE_NULL);
  }
}

static void
test_the_race_ends_in_a_working_renderer (void)
{
  g_autofree char *kind = g_strdup (g_getenv ("POSTFX_GL_SHADERS"));

  if (g_test_subprocess ()) {
    g_autoptr (TestChain) chain =
        test_chain_new ("glupload ! " INVERT " ! " TEST_DOWNLOAD);

    g_assert_cmphex (test_chain_push_rgb (chain, COLOR, 0), ==, INVERTED);
    return;
  }
  g_setenv ("POSTFX_GL_SHADERS", "", true);
  g_test_trap_subprocess (nullptr, 0, 0);
  g_setenv ("POSTFX_GL_SHADERS", kind ? kind : "", true);
  g_test_trap_assert_passed ();
}

static void
test_too_many_textures_are_a_clear_error (void)
{
  g_autoptr (GString) text = g_string_new ("glupload");
  g_autoptr (TestFrame) frame = test_frame_new_flat (COLOR);
  g_autoptr (TestChain) chain = nullptr;
  const char *cube = test_cube_save ("look.cube", 2, 2);

  for (guint i = 0; i < 70; i++)
    g_string_append_printf (text, " ! glpostfxlut location=%s", cube);
  chain = test_chain_new ("%s", text->str);
  test_chain_set_caps (chain, frame->caps);
  g_assert_cmpint (
      gst_harness_push (chain->harness, test_frame_to_buffer (frame, 0)), ==,
      GST_FLOW_ERROR);
  test_expect_message (chain->bus, GST_MESSAGE_ERROR, nullptr,
      "A pass needs 141 textures, and the limit on this GPU is *");
}

static void
test_an_old_gl_is_a_clear_error (void)
{
  bool is_es = g_getenv ("MESA_GLES_VERSION_OVERRIDE") != nullptr;
  const char *name =
      is_es ? "MESA_GLES_VERSION_OVERRIDE" : "MESA_GL_VERSION_OVERRIDE";
  g_autofree char *version = g_strdup (g_getenv (name));

  if (!version) {
    g_test_skip ("only Mesa can be told its version");
  } else if (g_test_subprocess ()) {
    g_autoptr (GstElement) pipeline =
        test_pipeline_new ("gltestsrc ! " INVERT " ! fakesink");
    g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

    gst_element_set_state (pipeline, GST_STATE_PAUSED);
    test_expect_message (bus, GST_MESSAGE_ERROR, "invert",
        is_es ? "*need OpenGL 3.3 or OpenGL ES 3.0, but this is OpenGL ES 2.0"
              : "*need OpenGL 3.3 or OpenGL ES 3.0, but this is OpenGL 3.2");
    gst_element_set_state (pipeline, GST_STATE_NULL);
  } else {
    g_setenv (name, is_es ? "2.0" : "3.2", true);
    g_test_trap_subprocess (nullptr, 0, 0);
    g_setenv (name, version, true);
    g_test_trap_assert_passed ();
  }
}

static void
test_a_flush_can_interrupt_an_edit (void)
{
  g_autoptr (TestFrame) frame = test_frame_new_flat (COLOR);

  test_flush_at_each_step (
      "glupload ! glpostfxstack name=fx effects=postfx ! " TEST_DOWNLOAD, frame,
      "effects", "postfxgrade contrast=0.5 ! postfx");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  pfx_plans_set_listener (count_shaders);
  gst_debug_remove_log_function (gst_debug_log_default);
  gst_debug_add_log_function (count_uploads, nullptr, nullptr);
  gst_debug_set_threshold_for_name ("postfx", GST_LEVEL_DEBUG);
  g_test_add_func ("/gl/buffers/neighbours-fuse-into-one-shader",
      test_neighbours_fuse_into_one_shader);
  g_test_add_func ("/gl/buffers/animation-neither-compiles-nor-uploads",
      test_animation_neither_compiles_nor_uploads);
  g_test_add_func ("/gl/buffers/a-new-texture-replaces-the-old",
      test_a_new_texture_replaces_the_old);
  g_test_add_func ("/gl/buffers/the-input-is-passed-on-or-left-alone",
      test_the_input_is_passed_on_or_left_alone);
  g_test_add_func ("/gl/buffers/outputs-are-pooled-and-fenced",
      test_outputs_are_pooled_and_fenced);
  g_test_add_func ("/gl/buffers/tone-mapping-may-give-eight-bits",
      test_tone_mapping_may_give_eight_bits);
  g_test_add_func ("/gl/buffers/hdr-stays-hdr-through-glcolorconvert",
      test_hdr_stays_hdr_through_glcolorconvert);
  g_test_add_func ("/gl/buffers/a-second-stream-reaches-the-gpu",
      test_a_second_stream_reaches_the_gpu);
  g_test_add_func ("/gl/buffers/a-cropped-texture-is-read-at-its-crop",
      test_a_cropped_texture_is_read_at_its_crop);
  g_test_add_func ("/gl/buffers/new-caps-and-flushes-end-history",
      test_new_caps_and_flushes_end_history);
  g_test_add_func ("/gl/buffers/a-flush-can-interrupt-an-edit",
      test_a_flush_can_interrupt_an_edit);
  g_test_add_func (
      "/gl/buffers/the-context-may-change", test_the_context_may_change);
  g_test_add_func ("/gl/buffers/textures-must-be-of-a-shared-context",
      test_textures_must_be_of_a_shared_context);
  g_test_add_func ("/gl/buffers/it-starts-again-after-a-stop",
      test_it_starts_again_after_a_stop);
  g_test_add_func ("/gl/buffers/the-race-ends-in-a-working-renderer",
      test_the_race_ends_in_a_working_renderer);
  g_test_add_func ("/gl/buffers/too-many-textures-are-a-clear-error",
      test_too_many_textures_are_a_clear_error);
  g_test_add_func ("/gl/buffers/an-old-gl-is-a-clear-error",
      test_an_old_gl_is_a_clear_error);
  return test_run ();
}
