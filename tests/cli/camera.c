/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Choosing a camera and its mode, among mock devices. */

#include "cli/camera.h"
#include "command.h"

#define RAW "video/x-raw, format=YUY2, "
#define MJPEG "image/jpeg, "

/* Like a USB webcam: raw frames only at small sizes or low rates. */
#define MODES \
  RAW "width=320, height=240, framerate=10/1; " RAW \
      "width=160, height=120, framerate={60/1, 30/1}; " \
      "video/x-h264, width=320, height=240, framerate=30/1; " MJPEG \
      "width=320, height=240, framerate=30/1; " MJPEG \
      "width=160, height=120, framerate=30/1"

typedef GstDevice MockDevice;
typedef GstDeviceClass MockDeviceClass;
typedef GstDeviceProvider MockProvider;
typedef GstDeviceProviderClass MockProviderClass;

GType mock_device_get_type (void);
GType mock_provider_get_type (void);
G_DEFINE_TYPE (MockDevice, mock_device, GST_TYPE_DEVICE)
G_DEFINE_TYPE (MockProvider, mock_provider, GST_TYPE_DEVICE_PROVIDER)

/* What the next source can give; a wrong choice of mode does not link. */
static const char *source_description;

static GstElement *
create_element (GstDevice *device, const char *name)
{
  return gst_parse_bin_from_description (source_description, true, nullptr);
}

static void
mock_device_class_init (MockDeviceClass *klass)
{
  klass->create_element = create_element;
}

static void
mock_device_init (MockDevice *device)
{
}

static GstDevice *
new_device (const char *name, const char *node, const char *modes)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (modes);
  g_autoptr (GstStructure) properties = gst_structure_new ("properties",
      "device.path", G_TYPE_STRING, test_write (node, ""), nullptr);

  return g_object_new (mock_device_get_type (), "display-name", name, "caps",
      caps, "device-class", "Video/Source", "properties", properties, nullptr);
}

static GList *
probe (GstDeviceProvider *provider)
{
  return g_list_append (g_list_append (nullptr,
                            new_device ("Loopback", "video0", "video/x-h264")),
      new_device ("Mock Webcam", "video1", MODES));
}

static void
mock_provider_class_init (MockProviderClass *klass)
{
  klass->probe = probe;
  gst_device_provider_class_set_static_metadata (klass, "Mock cameras",
      "Source/Video", "Lists two cameras", "The postfx authors");
}

static void
mock_provider_init (MockProvider *provider)
{
}

/* Returns the raw caps that come out. */
static GstCaps *
film (const PfxCameraWish *wish, const char *source, GError **error)
{
  g_autoptr (PfxPipeline) pipeline = pfx_pipeline_new ();
  PfxBranch branch = { .pipeline = pipeline };

  source_description = source;
  pfx_branch_add_camera (&branch, wish);
  GstPad *pad = branch.end;
  pfx_branch_add (&branch, "fakesink", nullptr);
  return pfx_branch_finish (&branch, error) &&
          pfx_pipeline_set_state (pipeline, GST_STATE_PLAYING, error) &&
          pfx_pipeline_wait (pipeline, GST_MESSAGE_EOS, nullptr, nullptr, error)
      ? gst_pad_get_current_caps (pad)
      : nullptr;
}

static void
assert_films (const PfxCameraWish *wish, const char *source)
{
  g_autoptr (GError) error = nullptr;
  g_autoptr (GstCaps) caps = film (wish, source, &error);
  GstVideoInfo info;

  g_assert_no_error (error);
  g_assert_true (
      gst_structure_has_name (gst_caps_get_structure (caps, 0), "video/x-raw"));
  g_assert_true (gst_video_info_from_caps (&info, caps));
  g_assert_cmpint (info.width, ==, wish->width);
  g_assert_cmpint (info.fps_n, ==, 30);
}

static void
test_mjpeg_where_raw_is_slow (void)
{
  assert_films (&(PfxCameraWish){ "webcam", nullptr, 320, 240 },
      "videotestsrc num-buffers=3 ! jpegenc");
}

static void
test_raw_where_it_is_as_good (void)
{
  assert_films (&(PfxCameraWish){ "video1", nullptr, 160, 120 },
      "videotestsrc num-buffers=3");
}

static void
test_the_output_is_not_filmed (void)
{
  assert_films (&(PfxCameraWish){ nullptr, "video0", 160, 120 },
      "videotestsrc num-buffers=3");
}

static void
test_faults_are_named (void)
{
  g_autoptr (GError) unknown = nullptr;
  g_autoptr (GError) coded = nullptr;

  g_assert_null (
      film (&(PfxCameraWish){ "other", nullptr, 160, 120 }, nullptr, &unknown));
  g_assert_true (g_pattern_match_simple (
      "*no camera called other*video1  Mock Webcam", unknown->message));
  g_assert_null (film (
      &(PfxCameraWish){ "Loopback", nullptr, 160, 120 }, nullptr, &coded));
  g_assert_true (
      g_pattern_match_simple ("*neither raw video nor MJPEG", coded->message));
}

int
main (int argc, char **argv)
{
  command_init (&argc, &argv);

  /* The machine's own cameras are left alone. */
  GList *providers =
      gst_device_provider_factory_list_get_device_providers (GST_RANK_NONE);
  for (const GList *item = providers; item; item = item->next)
    gst_plugin_feature_set_rank (item->data, GST_RANK_NONE);
  gst_plugin_feature_list_free (providers);
  gst_device_provider_register (
      nullptr, "mockprovider", GST_RANK_PRIMARY, mock_provider_get_type ());

  g_test_add_func (
      "/camera/mjpeg-where-raw-is-slow", test_mjpeg_where_raw_is_slow);
  g_test_add_func (
      "/camera/raw-where-it-is-as-good", test_raw_where_it_is_as_good);
  g_test_add_func (
      "/camera/the-output-is-not-filmed", test_the_output_is_not_filmed);
  g_test_add_func ("/camera/faults-are-named", test_faults_are_named);
  return test_run ();
}
