/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/subtitles.h"

static void
on_text (GMarkupParseContext *context, const char *text, gsize length,
    gpointer plain, GError **error)
{
  g_string_append_len (plain, text, (gssize) length);
}

/* Text that is not well-formed stays as it is. */
static GstBuffer *
strip_markup (GstBuffer *buffer)
{
  static const GMarkupParser parser = { .text = on_text };
  g_autoptr (GString) plain = g_string_new (nullptr);
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&parser, 0, plain, nullptr);
  g_autofree gpointer markup = nullptr;
  gsize length;

  gst_buffer_extract_dup (
      buffer, 0, gst_buffer_get_size (buffer), &markup, &length);
  if (!markup ||
      !g_markup_parse_context_parse (context, "<cue>", -1, nullptr) ||
      !g_markup_parse_context_parse (
          context, markup, (gssize) length, nullptr) ||
      !g_markup_parse_context_parse (context, "</cue>", -1, nullptr) ||
      plain->len == 0)
    return buffer;

  GstBuffer *result = gst_buffer_new_memdup (plain->str, plain->len);
  gst_buffer_copy_into (result, buffer, GST_BUFFER_COPY_METADATA, 0, -1);
  gst_buffer_unref (buffer);
  return result;
}

static GstPadProbeReturn
on_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  info->data = strip_markup (info->data);
  return GST_PAD_PROBE_OK;
}

void
pfx_subtitles_make_plain (PfxBranch *branch, GstCaps **caps)
{
  const GstStructure *structure = gst_caps_get_structure (*caps, 0);

  if (g_strcmp0 (
          gst_structure_get_string (structure, "format"), "pango-markup") != 0)
    return;
  gst_caps_take (caps, gst_caps_from_string ("text/x-raw, format=utf8"));
  if (pfx_branch_add (
          branch, "capssetter", "caps", "text/x-raw, format=utf8", nullptr))
    gst_pad_add_probe (
        branch->end, GST_PAD_PROBE_TYPE_BUFFER, on_buffer, nullptr, nullptr);
}
