/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/camera.h"

#include <math.h>
#include <sys/stat.h>

constexpr gint WANTED_FPS = 30;

static const char *
path_of (const GstStructure *properties)
{
  static const char *const keys[] = { "device.path", "api.v4l2.path" };

  for (guint i = 0; properties && i < G_N_ELEMENTS (keys); i++) {
    if (gst_structure_has_field (properties, keys[i]))
      return gst_structure_get_string (properties, keys[i]);
  }
  return nullptr;
}

/* /dev/v4l/by-id holds links to the devices. */
static bool
is_same_file (const char *a, const char *b)
{
  struct stat first, second;

  return a && b && stat (a, &first) == 0 && stat (b, &second) == 0 &&
      first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static GstDevice *
find_device (const PfxCameraWish *wish, GError **error)
{
  g_autoptr (GstDeviceMonitor) monitor = gst_device_monitor_new ();
  g_autoptr (GString) others = g_string_new (nullptr);

  gst_device_monitor_add_filter (monitor, "Video/Source", nullptr);
  g_autolist (GstDevice) devices = gst_device_monitor_get_devices (monitor);
  for (const GList *item = devices; item; item = item->next) {
    g_autoptr (GstStructure) properties =
        gst_device_get_properties (item->data);
    g_autofree char *name = gst_device_get_display_name (item->data);
    const char *path = path_of (properties);

    if (wish->name ? is_same_file (wish->name, path) ||
                (wish->name[0] != '/' &&
                    g_str_match_string (wish->name, name, true))
                   : !is_same_file (wish->except, path))
      return gst_object_ref (item->data);
    g_string_append_printf (others, "\n  %s  %s", path ? path : "", name);
  }

  g_set_error (error, PFX_CLI_ERROR, PFX_EXIT_FAILURE,
      "found no camera%s%s%s%s", wish->name ? " called " : "",
      wish->name ? wish->name : "",
      devices ? "; there are:" : "; --file and --test need none", others->str);
  return nullptr;
}

/* Fixes the mode, and tells how far it is from the wish. A USB camera's raw
 * modes are slow at large sizes, so motion counts most; MJPEG costs decoding,
 * so it loses a tie. */
static double
fix_mode (GstStructure *mode, const PfxCameraWish *wish)
{
  gint width = wish->width, height = wish->height, fps_n = WANTED_FPS,
       fps_d = 1;

  gst_structure_fixate_field_nearest_int (mode, "width", width);
  gst_structure_fixate_field_nearest_int (mode, "height", height);
  gst_structure_fixate_field_nearest_fraction (mode, "framerate", fps_n, fps_d);
  gst_structure_get_int (mode, "width", &width);
  gst_structure_get_int (mode, "height", &height);
  gst_structure_get_fraction (mode, "framerate", &fps_n, &fps_d);

  const char *format = gst_structure_get_string (mode, "format");
  bool is_gray = format && g_str_has_prefix (format, "GRAY");
  double slowness =
      fps_n > 0 ? MAX (log (WANTED_FPS * (double) fps_d / fps_n), 0) : 0;
  return fabs (log ((double) width / wish->width)) +
      fabs (log ((double) height / wish->height)) + 2 * slowness +
      (is_gray ? 10 : 0) +
      (gst_structure_has_name (mode, "image/jpeg") ? 0.01 : 0);
}

static GstCaps *
choose_mode (GstDevice *device, const PfxCameraWish *wish)
{
  g_autoptr (GstCaps) offered = gst_device_get_caps (device);
  g_autoptr (GstCaps) usable = gst_caps_from_string ("video/x-raw; image/jpeg");
  g_autoptr (GstCaps) modes = gst_caps_intersect_full (
      offered ? offered : usable, usable, GST_CAPS_INTERSECT_FIRST);
  GstCaps *best = nullptr;
  double least = INFINITY;

  for (guint i = 0; i < gst_caps_get_size (modes); i++) {
    g_autoptr (GstCaps) mode = gst_caps_copy_nth (modes, i);
    double distance = fix_mode (gst_caps_get_structure (mode, 0), wish);

    if (distance < least) {
      least = distance;
      gst_caps_replace (&best, mode);
    }
  }
  return best;
}

void
pfx_branch_add_camera (PfxBranch *branch, const PfxCameraWish *wish)
{
  g_autoptr (GstDevice) device = find_device (wish, &branch->error);
  if (!device)
    return;

  g_autofree char *name = gst_device_get_display_name (device);
  g_autoptr (GstCaps) mode = choose_mode (device, wish);
  GstElement *source =
      mode ? gst_device_create_element (device, nullptr) : nullptr;
  if (!source) {
    g_set_error (&branch->error, PFX_CLI_ERROR, PFX_EXIT_FAILURE,
        "the camera %s gives neither raw video nor MJPEG", name);
    return;
  }

  pfx_branch_take (branch, source);
  pfx_branch_filter (branch, gst_caps_ref (mode));
  /* When the effects are too slow, frames are skipped instead of delayed. */
  pfx_branch_add (branch, "queue", "leaky", "downstream", "max-size-buffers",
      "1", "max-size-bytes", "0", nullptr);
  if (gst_structure_has_name (gst_caps_get_structure (mode, 0), "image/jpeg"))
    pfx_branch_add (branch, "jpegdec", "max-errors", "-1", nullptr);
}
