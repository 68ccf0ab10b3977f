/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The debug log, the bus, and plans put into words. */

#pragma once

#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN (pfx_debug);
#define GST_CAT_DEFAULT pfx_debug

void pfx_debug_init (void);

/* Sets an error about a user's text, of which it may quote any bytes. Returns
 * false. */
bool pfx_refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

void pfx_post_error (GstElement *element, const GError *error);
/* Posts `error`, if there is one, as a change that was not made. */
void pfx_post_refusal (GstElement *element, const GError *error);
void pfx_post_notice (GstElement *element, const char *text);

/* Gets each new plan, from the streaming thread of the element that runs it. */
typedef void (*PfxPlanListener) (GstElement *element, const char *text);

void pfx_plans_set_listener (PfxPlanListener listener);
bool pfx_plans_are_wanted (void);
void pfx_plans_report (GstElement *element, const char *text);
