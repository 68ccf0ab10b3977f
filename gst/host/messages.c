/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/messages.h"

GST_DEBUG_CATEGORY (pfx_debug);

static _Atomic PfxPlanListener plan_listener;

void
pfx_debug_init (void)
{
  GST_DEBUG_CATEGORY_INIT (pfx_debug, "postfx", 0, "camera effects");
}

bool
pfx_refuse (GError **error, const char *format, ...)
{
  g_autofree char *cause = nullptr;
  g_autofree char *shown = nullptr;
  va_list args;

  va_start (args, format);
  cause = g_strdup_vprintf (format, args);
  va_end (args);
  shown = g_utf8_make_valid (cause, -1);
  g_set_error_literal (error, GST_PARSE_ERROR, GST_PARSE_ERROR_SYNTAX, shown);
  return false;
}

void
pfx_post_error (GstElement *element, const GError *error)
{
  if (g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
    GST_ELEMENT_ERROR (
        element, RESOURCE, NOT_FOUND, ("%s", error->message), (nullptr));
  else
    GST_ELEMENT_ERROR (
        element, RESOURCE, SETTINGS, ("%s", error->message), (nullptr));
}

void
pfx_post_refusal (GstElement *element, const GError *error)
{
  if (error)
    GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS, ("%s", error->message),
        ("The picture stays as it was."));
}

/* The text is the debug string too, which is all that gst-launch shows. */
void
pfx_post_notice (GstElement *element, const char *text)
{
  g_autoptr (GError) notice =
      g_error_new_literal (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT, text);

  GST_WARNING_OBJECT (element, "%s", text);
  gst_element_post_message (
      element, gst_message_new_info (GST_OBJECT (element), notice, text));
}

void
pfx_plans_set_listener (PfxPlanListener listener)
{
  plan_listener = listener;
}

bool
pfx_plans_are_wanted (void)
{
  return plan_listener ||
      gst_debug_category_get_threshold (pfx_debug) >= GST_LEVEL_DEBUG;
}

void
pfx_plans_report (GstElement *element, const char *text)
{
  PfxPlanListener listener = plan_listener;

  GST_DEBUG_OBJECT (element, "%s", text);
  if (listener)
    listener (element, text);
}
