/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "command.h"

#include "assets/png-file.h"
#include "assets/texture.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>
#include <gst/pbutils/pbutils.h>
#include <signal.h>

#define BALL \
  "videotestsrc pattern=ball num-buffers=30 ! " \
  "video/x-raw,width=96,height=64,framerate=10/1,"
#define H264 "x264enc key-int-max=12 ! h264parse ! queue"
#define TONE "audiotestsrc num-buffers=100 ! audioconvert ! audio/x-raw,"

static void
make (const char *description)
{
  g_ptr_array_unref (launch (description));
}

/* As "video/x-h264 96x64, audio/mpeg 6x48000". */
static void
assert_streams (const char *name, const char *expected)
{
  g_autoptr (GstDiscoverer) discoverer =
      gst_discoverer_new (60 * GST_SECOND, nullptr);
  g_autofree char *uri = g_filename_to_uri (test_path (name), nullptr, nullptr);
  g_autoptr (GstDiscovererInfo) info =
      gst_discoverer_discover_uri (discoverer, uri, nullptr);
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);
  g_auto (GStrv) wanted = g_strsplit (expected, ", ", -1);
  GList *streams = gst_discoverer_info_get_stream_list (info);

  for (const GList *item = streams; item; item = item->next) {
    g_autoptr (GstCaps) caps = gst_discoverer_stream_info_get_caps (item->data);
    const char *type =
        gst_structure_get_name (gst_caps_get_structure (caps, 0));

    if (GST_IS_DISCOVERER_VIDEO_INFO (item->data))
      g_ptr_array_add (found,
          g_strdup_printf ("%s %ux%u", type,
              gst_discoverer_video_info_get_width (item->data),
              gst_discoverer_video_info_get_height (item->data)));
    else if (GST_IS_DISCOVERER_AUDIO_INFO (item->data))
      g_ptr_array_add (found,
          g_strdup_printf ("%s %ux%u", type,
              gst_discoverer_audio_info_get_channels (item->data),
              gst_discoverer_audio_info_get_sample_rate (item->data)));
    else if (GST_IS_DISCOVERER_SUBTITLE_INFO (item->data))
      g_ptr_array_add (found, g_strdup (type));
  }
  gst_discoverer_stream_info_list_free (streams);

  for (char **stream = wanted; *stream; stream++) {
    if (!g_ptr_array_find_with_equal_func (
            found, *stream, g_str_equal, nullptr))
      g_error ("%s has no stream \"%s\"", name, *stream);
  }
  g_assert_cmpuint (found->len, ==, g_strv_length (wanted));
}

static void
assert_no_draft (void)
{
  g_autoptr (GDir) folder = g_dir_open (".", 0, nullptr);

  for (const char *name; (name = g_dir_read_name (folder));)
    g_assert_false (g_str_has_suffix (name, ".part"));
}

static void
assert_holds (const char *path, const char *expected)
{
  g_autofree char *text = nullptr;

  g_assert_true (g_file_get_contents (path, &text, nullptr, nullptr));
  g_assert_cmpstr (text, ==, expected);
}

static void
test_sound_is_copied_or_encoded_alike (void)
{
  test_write (
      "words.srt", "1\n00:00:00,200 --> 00:00:00,600\nfish & <i>chips</i>\n\n");
  make (
      "matroskamux name=mux ! filesink location=sound.mkv " BALL
      "format=I420 ! " H264 " ! mux. " TONE
      "channels=6,rate=48000,channel-mask=(bitmask)0x3f ! avenc_ac3 ! ac3parse "
      "! queue ! mux. " TONE
      "channels=1,rate=22050,format=S16LE ! flacenc ! flacparse ! queue ! mux. "
      "filesrc location=words.srt ! subparse ! capssetter "
      "caps=text/x-raw,format=utf8 ! queue ! mux.");

  command_run ("apply sound.mkv copy.MKV ''");
  assert_streams ("copy.MKV",
      "video/x-h264 96x64, audio/x-ac3 6x48000, audio/x-flac 1x22050, "
      "text/x-raw");
  command_expect ("apply sound.mkv sound.mp4 ''", 0, "leaving out subtitles");
  assert_streams ("sound.mp4",
      "video/x-h264 96x64, audio/x-ac3 6x48000, audio/mpeg 1x22050");
  command_expect (
      "apply sound.mkv sound.webm ''", 0, "warning: leaving out subtitles");
  assert_streams ("sound.webm",
      "video/x-vp9 96x64, audio/x-vorbis 6x48000, audio/x-vorbis 1x22050");
  command_run ("apply --video-only sound.mkv mute.mov ''");
  assert_streams ("mute.mov", "video/x-h264 96x64");
}

/* Noise fills the encoders' buffers, which is when they lose last frames. */
static void
test_lossless_keeps_every_frame (gconstpointer output)
{
  g_autofree char *arguments =
      g_strdup_printf ("apply -q 100 noise.mkv %s ''", (const char *) output);
  g_autofree char *name = g_strndup (output, strcspn (output, " "));

  make ("videotestsrc pattern=snow num-buffers=30 ! "
        "video/x-raw,format=I420,width=96,height=64 ! "
        "matroskamux ! filesink location=noise.mkv");
  command_run (arguments);
  g_autoptr (GPtrArray) before = decode ("noise.mkv");
  g_autoptr (GPtrArray) after = decode (name);
  g_assert_cmpuint (after->len, ==, 30);
  for (guint i = 0; i < after->len; i++)
    g_assert_cmpuint (
        test_frame_distance (before->pdata[i], after->pdata[i]), ==, 0);
}

/* Two seconds at x264enc's default of 2 Mb/s would be half a megabyte. */
static void
test_quality_has_no_ceiling (void)
{
  GStatBuf high, low;

  make ("videotestsrc pattern=snow num-buffers=60 ! "
        "video/x-raw,format=I420,width=320,height=240 ! "
        "matroskamux ! filesink location=snow.mkv");
  command_run ("apply snow.mkv high.mp4 ''");
  command_run ("apply --quality=10 snow.mkv low.mp4 ''");
  g_assert_cmpint (
      g_stat ("high.mp4", &high) | g_stat ("low.mp4", &low), ==, 0);
  g_assert_cmpint (high.st_size, >, 1500000);
  g_assert_cmpint (low.st_size, <, high.st_size / 2);
}

static void
test_depth_and_colour_tags_survive (void)
{
  make (BALL "format=I420_10LE,colorimetry=bt2100-pq ! x265enc log-level=error "
             "! h265parse ! mp4mux ! filesink location=hdr.mp4");
  command_run ("apply hdr.mp4 hdr-out.mp4 'postfx luminosity-amount=0.5'");
  command_run ("apply --depth 8 hdr.mp4 shallow.mp4 ''");

  g_autoptr (GPtrArray) deep = decode ("hdr-out.mp4");
  g_autoptr (GPtrArray) shallow = decode ("shallow.mp4");
  const GstVideoInfo *info = &((TestFrame *) deep->pdata[0])->info;
  g_assert_cmpstr (info->finfo->name, ==, "I420_10LE");
  g_assert_true (
      gst_video_colorimetry_matches (&info->colorimetry, "bt2100-pq"));
  g_assert_cmpstr (
      ((TestFrame *) shallow->pdata[0])->info.finfo->name, ==, "I420");
}

/* With the range alone, as JPEG-like recorders write it, and with all tags. */
static void
test_full_range_survives (void)
{
  static const char *const tags[] = {
    "colormatrix=undef:transfer=undef:colorprim=undef", "colormatrix=bt709"
  };

  for (guint i = 0; i < G_N_ELEMENTS (tags); i++) {
    g_autofree char *description = g_strdup_printf (BALL
        "format=I420,colorimetry=1:3:5:1 ! x264enc option-string=%s ! %s"
        "mp4mux ! filesink location=full.mp4",
        tags[i],
        i ? "" : "capssetter caps=video/x-h264,colorimetry=1:0:0:0 ! ");

    make (description);
    command_run ("apply -f full.mp4 full.ts 'postfx multiply-color=0'");
    g_autoptr (GPtrArray) frames = decode ("full.ts");
    g_assert_cmpuint (test_frame_get (frames->pdata[0], 0, 5, 5), ==, 0);
    g_assert_cmpint (((TestFrame *) frames->pdata[0])->info.colorimetry.range,
        ==, GST_VIDEO_COLOR_RANGE_0_255);
  }
}

/* As phones do: a quarter turn in the track header's matrix. */
static void
mark_as_turned (const char *path)
{
  enum {
    AT_MATRIX = 44,
    ONE = 0x10000
  };
  const gint32 turn[] = { 0, GINT32_TO_BE (ONE), 0, GINT32_TO_BE (-ONE), 0 };
  g_autofree char *data = nullptr;
  gsize size, at = 0;

  g_assert_true (g_file_get_contents (path, &data, &size, nullptr));
  while (memcmp (data + at, "tkhd", 4) != 0)
    at++;
  memcpy (data + at + AT_MATRIX, turn, sizeof turn);
  test_write_bytes (path, data, size);
}

/* The effect paints the left of the upright picture. */
static void
test_rotation_comes_before_the_effects (void)
{
  make ("videotestsrc pattern=black num-buffers=3 ! "
        "video/x-raw,format=I420,width=96,height=64 ! " H264
        " ! mp4mux ! filesink location=phone.mp4");
  mark_as_turned ("phone.mp4");
  command_run (
      "apply phone.mp4 upright.mp4 'postfxshader code=\"c.rgb = uv.x < 0.5\"'");

  g_autoptr (GPtrArray) frames = launch (
      "filesrc location=upright.mp4 ! decodebin force-sw-decoders=true ! "
      "videoflip video-direction=auto ! appsink name=out sync=false");
  const TestFrame *frame = frames->pdata[0];
  g_assert_cmpint (frame->info.width, ==, 64);
  g_assert_cmpuint (test_frame_get (frame, 0, 8, 88), >, 230);
  g_assert_cmpuint (test_frame_get (frame, 0, 56, 8), <, 20);
}

/* The cuts fall between key frames, and one inside a frame. */
static void
test_ranges_equal_the_whole (void)
{
  static const char *const ranges[] = { "--end 0.75",
    "--start 0.75 --end 0:01.9", "--start 1.9" };
  const char *stack = test_write ("timed.stack",
      "postfxshader code=\"c.rgb *= frac (t * 0.77)\" !\n"
      "postfx keyframes=\"add-color: 0=0x000000, 3=0x804000\"");
  g_autoptr (GPtrArray) parts =
      g_ptr_array_new_with_free_func ((GDestroyNotify) test_frame_free);

  command_run ("apply -q 100 in.mp4 whole.mp4 timed.stack");
  for (guint i = 0; i < G_N_ELEMENTS (ranges); i++) {
    g_autofree char *arguments = g_strdup_printf (
        "apply -fq 100 %s in.mp4 part.mp4 '%s'", ranges[i], stack);

    command_run (arguments);
    g_ptr_array_extend_and_steal (parts, decode ("part.mp4"));
  }

  g_autoptr (GPtrArray) whole = decode ("whole.mp4");
  g_assert_cmpuint (parts->len, ==, 30);
  g_assert_cmpuint (
      test_frame_distance (whole->pdata[1], whole->pdata[29]), >, 20);
  for (guint i = 0; i < parts->len; i++)
    g_assert_cmpuint (
        test_frame_distance (whole->pdata[i], parts->pdata[i]), ==, 0);
}

static void
save_flat (const char *path, guint rgba)
{
  g_autoptr (GdkPixbuf) pixbuf =
      gdk_pixbuf_new (GDK_COLORSPACE_RGB, true, 8, 33, 17);

  gdk_pixbuf_fill (pixbuf, rgba);
  g_assert_true (gdk_pixbuf_save (pixbuf, path, "png", nullptr, nullptr));
}

static void
assert_picture (const char *path, guint rgb, guint alpha, guint tolerance)
{
  g_autoptr (GdkPixbuf) pixbuf = gdk_pixbuf_new_from_file (path, nullptr);
  const guint8 *pixel = gdk_pixbuf_read_pixels (pixbuf);

  g_assert_cmpint (gdk_pixbuf_get_width (pixbuf), ==, 33);
  g_assert_cmpuint (
      colour_distance (GST_READ_UINT24_BE (pixel), rgb), <=, tolerance);
  g_assert_cmpuint (
      gdk_pixbuf_get_has_alpha (pixbuf) ? pixel[3] : 255, ==, alpha);
}

static void
test_pictures (void)
{
  save_flat ("a \"b\" ! c\\d.png", 0x20406080);
  save_flat ("opaque.png", 0x204060ff);
  command_run (
      "apply 'a \"b\" ! c\\d.png' 'e ! \"f\".png' 'postfx add-color=0x400000'");
  assert_picture ("e ! \"f\".png", 0x604060, 128, 0);
  command_run ("apply 'e ! \"f\".png' on-white.jpg ''");
  assert_picture ("on-white.jpg", 0xaf9faf, 255, 2);
  command_run ("apply opaque.png opaque.jpg 'postfx add-color=0x400000'");
  assert_picture ("opaque.jpg", 0x604060, 255, 2);

  command_run ("apply --end 0.5 opaque.png clip.mp4 ''");
  g_autoptr (GPtrArray) frames = decode ("clip.mp4");
  g_assert_cmpuint (frames->len, ==, 15);
  g_assert_cmpfloat_with_epsilon (
      test_frame_get (frames->pdata[0], 0, 32, 16), 67, 1.1);
  command_run ("apply --start 0.2 clip.mp4 poster.png ''");
  assert_picture ("poster.png", 0x204060, 255, 2);
}

static void
test_sixteen_bit_pictures (void)
{
  guint16 codes[] = { 0x1234, 0x5678, 0x9abc };
  PfxImage image = { .layout = pfx_layout_packed (1, 1, 3, 2),
    .data = { (guint8 *) codes } };

  g_assert_true (pfx_png_save (&image, nullptr, "deep.png", nullptr));
  command_run ("apply deep.png deep-out.png 'postfx multiply-color=0xff00ff'");
  g_autoptr (PfxImage) result = pfx_texture_load ("deep-out.png", nullptr);
  codes[1] = 0;
  g_assert_cmpmem (result->data[0], result->stride[0], codes, sizeof codes);
}

static void
test_nothing_is_overwritten_unasked (void)
{
  test_write ("precious.mp4", "precious");
  command_expect (
      "apply in.mp4 precious.mp4 ''", 1, "precious.mp4 exists; --force");
  command_expect (
      "apply -f in.mp4 precious.mp4 'postfx blend-texture=gone.png'", 1,
      "gone.png: No such file");
  assert_holds ("precious.mp4", "precious");
  command_run ("apply --force in.mp4 precious.mp4 ''");
  command_run (
      "apply --force precious.mp4 precious.mp4 'postfx luminosity-amount=1'");
  assert_streams ("precious.mp4", "video/x-h264 96x64");
  assert_no_draft ();
}

static bool
has_written_a_draft (void)
{
  g_autoptr (GDir) folder = g_dir_open (".", 0, nullptr);
  GStatBuf status;

  for (const char *name; (name = g_dir_read_name (folder));) {
    if (g_str_has_suffix (name, ".part") && g_stat (name, &status) == 0 &&
        status.st_size > 0)
      return true;
  }
  return false;
}

static void
test_ctrl_c_leaves_nothing (void)
{
  save_flat ("flat.png", 0x204060ff);
  GSubprocess *process =
      command_start ("apply --end 99:00:00 flat.png endless.ts ''");

  while (!has_written_a_draft () && g_subprocess_get_identifier (process))
    g_usleep (20000);
  g_subprocess_send_signal (process, SIGINT);
  command_finish (process, -SIGINT, "interrupted");
  g_assert_false (g_file_test ("endless.ts", G_FILE_TEST_EXISTS));
  assert_no_draft ();
}

static void
test_faults_are_named (void)
{
  g_autofree char *video = nullptr;
  gsize size;

  g_assert_true (g_file_get_contents ("in.mp4", &video, &size, nullptr));
  test_write_bytes ("cut.mp4", video, size / 2);
  test_write ("text.mp4", "not a video, whatever its name\n");
  make (TONE "format=S16LE ! wavenc ! filesink location=tone.wav");

  command_expect ("apply gone.mp4 x.mp4 ''", 1, "gone.mp4: No such file");
  command_expect ("apply cut.mp4 x.mp4 ''", 1, "cut.mp4: ");
  command_expect ("apply text.mp4 x.mp4 ''", 1, "text.mp4: ");
  command_expect ("apply tone.wav x.mp4 ''", 1, "tone.wav: it has no video");
  command_expect ("apply in.mp4 gone/x.mp4 ''", 1, "gone/x.mp4: No such file");
  command_expect ("apply in.mp4 x.doc ''", 2, "must end in .mp4");
  command_expect ("apply in.mp4 x.mp4 'filesink location=y'", 1,
      "1:1: \"filesink\" is not a postfx effect");
  command_expect ("apply in.mp4 x.mp4 nosuch", 1, "no look \"nosuch\"");
  command_expect ("apply in.mp4 x.mp4 postfx enabled=true", 2, "needs quotes");
  command_expect ("apply --start 9 in.mp4 x.mp4 ''", 1, "ends at 3.000 s");
  command_expect (
      "apply --start 1.01 --end 1.02 in.mp4 x.mp4 ''", 1, "no frame");
  command_expect ("apply --start 1,5 in.mp4 x.mp4 ''", 2, "not a time");
  command_expect ("apply --codec h264 in.mp4 x.webm ''", 2, "cannot hold h264");
  command_expect ("apply -q 101 in.mp4 x.mp4 ''", 2, "from 0 to 100");
  g_assert_false (g_file_test ("x.mp4", G_FILE_TEST_EXISTS));
  assert_no_draft ();
}

int
main (int argc, char **argv)
{
  command_init (&argc, &argv);
  make (BALL "format=I420 ! " H264 " ! mp4mux ! filesink location=in.mp4");

  g_test_add_func ("/apply/sound-is-copied-or-encoded-alike",
      test_sound_is_copied_or_encoded_alike);
  g_test_add_data_func (
      "/apply/lossless/h264", "h264.ts", test_lossless_keeps_every_frame);
  g_test_add_data_func ("/apply/lossless/h265", "h265.mov --codec h265",
      test_lossless_keeps_every_frame);
  g_test_add_data_func (
      "/apply/lossless/vp9", "vp9.webm", test_lossless_keeps_every_frame);
  g_test_add_func (
      "/apply/quality-has-no-ceiling", test_quality_has_no_ceiling);
  g_test_add_func ("/apply/depth-and-colour-tags-survive",
      test_depth_and_colour_tags_survive);
  g_test_add_func ("/apply/rotation-comes-before-the-effects",
      test_rotation_comes_before_the_effects);
  g_test_add_func (
      "/apply/ranges-equal-the-whole", test_ranges_equal_the_whole);
  g_test_add_func ("/apply/full-range-survives", test_full_range_survives);
  g_test_add_func ("/apply/pictures", test_pictures);
  g_test_add_func ("/apply/sixteen-bit-pictures", test_sixteen_bit_pictures);
  g_test_add_func ("/apply/nothing-is-overwritten-unasked",
      test_nothing_is_overwritten_unasked);
  g_test_add_func ("/apply/ctrl-c-leaves-nothing", test_ctrl_c_leaves_nothing);
  g_test_add_func ("/apply/faults-are-named", test_faults_are_named);
  return test_run ();
}
