/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* postfx check: faults in shaders, stacks and LUTs, as a compiler prints them.
 */

#include "assets/lut.h"
#include "cli/picture.h"
#include "host/formats.h"
#include "host/messages.h"

static _Atomic guint n_plans;

static void
print_plan (GstElement *element, const char *text)
{
  n_plans++;
  g_print ("%s: %s%s", GST_OBJECT_NAME (element), text,
      g_str_has_suffix (text, "\n") ? "" : "\n");
}

/* Rendering a frame also finds the faults that depend on the values. */
static bool
check_effects (const char *effects, GstCaps *caps, GError **error)
{
  g_autoptr (PfxPipeline) pipeline = pfx_pipeline_new ();
  PfxBranch branch = { .pipeline = pipeline };

  pfx_branch_add (&branch, "videotestsrc", "num-buffers", "1", nullptr);
  pfx_branch_filter (&branch, gst_caps_ref (caps));
  pfx_branch_add_effects (&branch, effects);
  pfx_branch_add (&branch, "fakesink", nullptr);
  return pfx_branch_finish (&branch, error) &&
      pfx_pipeline_set_state (pipeline, GST_STATE_PLAYING, error) &&
      pfx_pipeline_wait (pipeline, GST_MESSAGE_EOS, nullptr, nullptr, error);
}

static void
describe_table (const char *path, const char *kind, const PfxLutTable *table)
{
  if (table->image)
    g_print ("%s: %s of %d points, for inputs from %g %g %g to %g %g %g\n",
        path, kind, table->image->layout.width, table->min[0], table->min[1],
        table->min[2], table->max[0], table->max[1], table->max[2]);
}

static bool
check_file (const char *path, GstCaps *caps, bool shows_plan, GError **error)
{
  if (pfx_has_extension (path, "cube") || pfx_is_picture (path, true)) {
    g_autoptr (PfxLut) lut = pfx_lut_load (path, PFX_LUT_AUTO, error);

    if (lut && shows_plan) {
      describe_table (path, "curves", &lut->curves);
      describe_table (path, "a cube", &lut->cube);
    }
    return lut != nullptr;
  }

  n_plans = 0;
  if (!check_effects (path, caps, error))
    return false;
  if (shows_plan && n_plans == 0)
    g_print ("%s: passthrough\n", path);
  return true;
}

bool
pfx_check (GOptionContext *context, char **argv, GError **error)
{
  gboolean shows_plan = false;
  gint width = 1920, height = 1080;
  g_autofree char *format = nullptr;
  g_autofree char *size = nullptr;
  const GOptionEntry entries[] = {
    { "plan", 0, 0, G_OPTION_ARG_NONE, &shows_plan,
        "Print how a frame is rendered", nullptr },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format,
        "That frame's pixel format (I420)", "NAME" },
    { "size", 's', 0, G_OPTION_ARG_STRING, &size,
        "That frame's size (1920x1080)", "WxH" },
    {},
  };
  g_auto (GStrv) paths =
      pfx_parse_options (context, entries, argv, 1, G_MAXUINT, error);

  if (!paths || !pfx_parse_size (size, &width, &height, error))
    return false;

  g_autoptr (GstCaps) supported = gst_caps_from_string (PFX_CAPS (PFX_FORMATS));
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format",
      G_TYPE_STRING, format ? format : "I420", "width", G_TYPE_INT, width,
      "height", G_TYPE_INT, height, nullptr);
  if (!gst_caps_can_intersect (caps, supported))
    return pfx_misuse (error, "--format must be one of " PFX_FORMATS);
  if (shows_plan)
    pfx_plans_set_listener (print_plan);

  guint n_faulty = 0;
  for (char **path = paths; *path; path++) {
    g_autoptr (GError) fault = nullptr;

    if (check_file (*path, caps, shows_plan, &fault))
      continue;
    if (pfx_is_interruption (fault)) {
      g_propagate_error (error, g_steal_pointer (&fault));
      return false;
    }
    g_printerr ("%s\n", fault->message);
    n_faulty++;
  }
  return n_faulty == 0 ||
      pfx_fail (
          error, "%u of %u did not pass", n_faulty, g_strv_length (paths));
}
