/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/encode.h"

#include <math.h>

constexpr gint AAC_BITS_PER_SAMPLE = 2;

/* mp4mux and qtmux take subtitles, but cut the last one short. */
static const PfxContainer containers[] = {
  { "mp4", "mp4mux", "video_%u", "audio_%u", nullptr, "h264", "h265", true },
  { "m4v", "mp4mux", "video_%u", "audio_%u", nullptr, "h264", "h265", true },
  { "mov", "qtmux", "video_%u", "audio_%u", nullptr, "h264", "h265", true },
  { "mkv", "matroskamux", "video_%u", "audio_%u", "subtitle_%u", "h264", "h265",
      false },
  { "webm", "webmmux", "video_%u", "audio_%u", nullptr, "vp9", "vp9", false },
  { "ts", "mpegtsmux", "sink_%d", "sink_%d", nullptr, "h264", "h265", true },
};

const PfxContainer *
pfx_container_for (const char *path, GError **error)
{
  g_autoptr (GString) known = g_string_new (nullptr);

  for (guint i = 0; i < G_N_ELEMENTS (containers); i++) {
    if (pfx_has_extension (path, containers[i].extension))
      return &containers[i];
    g_string_append_printf (known, ".%s, ", containers[i].extension);
  }
  g_set_error (error, PFX_CLI_ERROR, PFX_EXIT_USAGE,
      "%s: the name must end in %sor in a picture's extension such as .png or "
      ".jpg",
      path, known->str);
  return nullptr;
}

bool
pfx_container_accepts (const PfxContainer *container, const GstCaps *caps)
{
  g_autoptr (GstElementFactory) muxer =
      gst_element_factory_find (container->muxer);
  g_autoptr (GstCaps) loose = gst_caps_copy (caps);

  gst_structure_remove_fields (gst_caps_get_structure (loose, 0),
      "stream-format", "alignment", "framed", "parsed", nullptr);
  return muxer && gst_element_factory_can_sink_any_caps (muxer, loose);
}

GstElementFactory *
pfx_find_parser (const GstCaps *caps)
{
  GList *parsers = gst_element_factory_list_get_elements (
      GST_ELEMENT_FACTORY_TYPE_PARSER, GST_RANK_MARGINAL);
  GList *fitting =
      gst_element_factory_list_filter (parsers, caps, GST_PAD_SINK, true);
  GstElementFactory *best = nullptr;

  fitting = g_list_sort (fitting, gst_plugin_feature_rank_compare_func);
  for (const GList *item = fitting; item && !best; item = item->next) {
    if (gst_element_factory_can_src_any_caps (item->data, caps))
      best = gst_object_ref (item->data);
  }
  gst_plugin_feature_list_free (fitting);
  gst_plugin_feature_list_free (parsers);
  return best;
}

/* On x264's scale: 18 at the quality 90, and 51 at 0. */
static gint
rate_factor (gint quality)
{
  return (gint) lround (51 - 0.37 * quality);
}

static void
add_h264 (PfxBranch *branch, gint quality)
{
  bool is_lossless = quality == PFX_LOSSLESS;
  g_autofree char *factor =
      g_strdup_printf ("%d", is_lossless ? 0 : MIN (rate_factor (quality), 50));

  /* With a buffer, the default bit rate would cap the constant quality. */
  pfx_branch_add (branch, "x264enc", "pass", is_lossless ? "quant" : "qual",
      "quantizer", factor, "vbv-buf-capacity", "0", nullptr);
  pfx_branch_add (branch, "h264parse", nullptr);
}

static void
add_h265 (PfxBranch *branch, gint quality)
{
  g_autofree char *options = g_strdup_printf (
      "crf=%d:lossless=%d", rate_factor (quality), quality == PFX_LOSSLESS);

  pfx_branch_add (branch, "x265enc", "option-string", options, "log-level",
      "error", nullptr);
  pfx_branch_add (branch, "h265parse", nullptr);
}

static void
add_vp9 (PfxBranch *branch, gint quality)
{
  bool is_lossless = quality == PFX_LOSSLESS;
  g_autofree char *level =
      g_strdup_printf ("%d", is_lossless ? 0 : rate_factor (quality) * 63 / 51);

  /* The bit rate is a ceiling, here out of reach. vp9enc drains only once at
   * the end, so it can lose the frames that it looks ahead by. */
  pfx_branch_add (branch, "vp9enc", "end-usage", "cq", "cq-level", level,
      "max-quantizer", is_lossless ? "0" : "63", "target-bitrate", "2000000000",
      "lag-in-frames", "0", "cpu-used", "2", "row-mt", "true", nullptr);
  pfx_branch_add (branch, "vp9parse", nullptr);
}

static const struct {
  const char *name;
  bool has_422; /* at 8 bits */
  void (*add) (PfxBranch *branch, gint quality);
} codecs[] = {
  { "h264", true, add_h264 },
  { "h265", true, add_h265 },
  { "vp9", false, add_vp9 },
};

bool
pfx_encoding_is_deep (const PfxEncoding *encoding, const GstVideoInfo *input)
{
  return (encoding->depth ? (guint) encoding->depth
                          : GST_VIDEO_INFO_COMP_DEPTH (input, 0)) > 8;
}

/* YUV keeps its chroma, and the rest becomes the 4:2:0 that all players show.
 * Only 4:4:4 can have an odd size. */
static GstCaps *
encoder_caps (const GstVideoInfo *input, bool is_deep, bool has_422)
{
  const GstVideoFormatInfo *format = input->finfo;
  bool is_yuv = GST_VIDEO_INFO_IS_YUV (input);
  const char *name = is_deep ? "I420_10LE" : "I420";

  if (is_yuv && format->h_sub[1] == 0 && format->w_sub[1] > 0 &&
      (has_422 || is_deep))
    name = is_deep ? "I422_10LE" : "Y42B";
  else if (is_yuv && format->h_sub[1] == 0)
    name = is_deep ? "Y444_10LE" : "Y444";
  if (input->width % 2 || input->height % 2)
    name = is_deep ? "Y444_10LE" : "Y444";

  GstCaps *caps = gst_caps_new_simple (
      "video/x-raw", "format", G_TYPE_STRING, name, nullptr);
  if (!is_yuv)
    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING,
        GST_VIDEO_COLORIMETRY_BT709, nullptr);
  return caps;
}

void
pfx_branch_encode_video (PfxBranch *branch, const PfxContainer *container,
    const PfxEncoding *encoding, const GstVideoInfo *input)
{
  bool is_deep = pfx_encoding_is_deep (encoding, input);
  const char *usual = is_deep ? container->deep_codec : container->codec;
  const char *name = encoding->codec ? encoding->codec : usual;
  g_autofree char *type = g_strconcat ("video/x-", name, nullptr);

  for (guint i = 0; i < G_N_ELEMENTS (codecs) && !branch->error; i++) {
    if (!g_str_equal (codecs[i].name, name))
      continue;

    g_autoptr (GstCaps) coded = gst_caps_new_empty_simple (type);
    if (!pfx_container_accepts (container, coded)) {
      g_set_error (&branch->error, PFX_CLI_ERROR, PFX_EXIT_USAGE,
          "a .%s file cannot hold %s", container->extension, name);
      return;
    }
    pfx_branch_add (branch, "videoconvert", "n-threads", "0", nullptr);
    pfx_branch_filter (
        branch, encoder_caps (input, is_deep, codecs[i].has_422));
    pfx_branch_add (branch, "queue", "max-size-buffers", "4", "max-size-bytes",
        "0", nullptr);
    codecs[i].add (branch, encoding->quality);
    return;
  }
  if (!branch->error)
    g_set_error (&branch->error, PFX_CLI_ERROR, PFX_EXIT_USAGE,
        "the codec must be h264, h265 or vp9, not \"%s\"", name);
}

void
pfx_branch_encode_audio (
    PfxBranch *branch, const PfxContainer *container, const GstCaps *input)
{
  gint channels = 2, rate = 48000;

  gst_structure_get (gst_caps_get_structure (input, 0), "channels", G_TYPE_INT,
      &channels, "rate", G_TYPE_INT, &rate, nullptr);
  pfx_branch_add (branch, "audioconvert", nullptr);
  /* It acts only on a rate that the encoder does not have. */
  pfx_branch_add (branch, "audioresample", "quality", "10", nullptr);
  pfx_branch_filter (branch,
      gst_caps_new_simple (
          "audio/x-raw", "channels", G_TYPE_INT, channels, nullptr));

  g_autofree char *bit_rate = g_strdup_printf (
      "%d", AAC_BITS_PER_SAMPLE * MIN (rate, 48000) * MIN (channels, 64));
  if (container->has_aac)
    pfx_branch_add (branch, "avenc_aac", "bitrate", bit_rate, nullptr);
  else
    pfx_branch_add (branch, "vorbisenc", "quality", "0.7", nullptr);
}
