/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Cards made for computing have only a few units that can run fragment shaders.
 * On others those are as fast or faster, so they win a close race. */

#include "gl/race.h"

#include "gl/renderer.h"
#include "host/messages.h"

constexpr gint SIDE = 512;
constexpr gint N_ROUNDS = 4;
constexpr gint FRAMES_PER_ROUND = 4;
constexpr double CLEAR_LEAD = 1.25;

/* The best round's microseconds to copy frames, which an empty scene does. */
static gint64
time_copies (GstGLContext *context, bool computes)
{
  g_autoptr (PfxGlRenderer) renderer = pfx_gl_renderer_new (context, computes);
  const PfxGlDevice *device = pfx_gl_renderer_get_device (renderer);
  PfxLayout layout = pfx_gl_frame_layout (SIDE, SIDE);
  PfxScene scene = { layout, layout, .pixel_aspect = 1 };
  g_autoptr (GError) error = nullptr;
  g_autoptr (PfxGlTextures) from =
      pfx_gl_textures_new (device, PFX_ROLE_INPUT, &layout, &error);
  g_autoptr (PfxGlTextures) to =
      pfx_gl_textures_new (device, PFX_ROLE_INPUT, &layout, &error);
  gint64 best = G_MAXINT32;
  guint culprit;

  if (!error)
    pfx_gl_renderer_prepare (renderer, &scene, nullptr, &culprit, &error);
  for (guint round = 0; round < N_ROUNDS && !error; round++) {
    gint64 start = g_get_monotonic_time ();

    for (guint i = 0; i < FRAMES_PER_ROUND; i++)
      if (!pfx_gl_renderer_run (renderer, from, to, nullptr, &error))
        break;
    device->gl->Finish ();
    if (!error)
      best = MIN (best, g_get_monotonic_time () - start);
  }
  GST_INFO_OBJECT (context, "%s shaders took %" G_GINT64_FORMAT " us%s%s",
      computes ? "compute" : "fragment", best, error ? ": " : "",
      error ? error->message : "");
  return best;
}

static void
choose (GstGLContext *context, gpointer data)
{
  static const char key[] = "postfx-faster-shaders";
  const char *kind = g_getenv ("POSTFX_GL_SHADERS");

  if (g_strcmp0 (kind, "compute") != 0 && g_strcmp0 (kind, "fragment") != 0)
    kind = g_object_get_data (G_OBJECT (context), key);
  if (!kind) {
    double fragment = (double) time_copies (context, false);
    double compute = (double) time_copies (context, true);

    kind = compute * CLEAR_LEAD < fragment ? "compute" : "fragment";
    g_object_set_data (G_OBJECT (context), key, (gpointer) kind);
  }
  *(bool *) data = g_str_equal (kind, "compute");
}

bool
pfx_gl_context_prefers_compute (GstGLContext *context)
{
  bool computes = false;

  if (pfx_gl_context_can_compute (context))
    gst_gl_context_thread_add (context, choose, &computes);
  return computes;
}
