/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/device.h"

constexpr GstGLAPI DESKTOP_APIS = GST_GL_API_OPENGL | GST_GL_API_OPENGL3;

/* In smaller work groups, a fast GPU spends most of its time starting them. */
constexpr gint GROUP_SIDE = 16;

#define LOOK_UP(context, function, name) \
  ((function) = gst_gl_context_get_proc_address (context, name))

bool
pfx_gl_context_check (GstGLContext *context, GError **error)
{
  bool is_es = gst_gl_context_get_gl_api (context) & GST_GL_API_GLES2;
  gint major, minor;

  if (gst_gl_context_check_gl_version (context, DESKTOP_APIS, 3, 3) ||
      gst_gl_context_check_gl_version (context, GST_GL_API_GLES2, 3, 0))
    return true;

  gst_gl_context_get_gl_version (context, &major, &minor);
  g_set_error (error, GST_GL_CONTEXT_ERROR, GST_GL_CONTEXT_ERROR_OLD_LIBS,
      "The effects need OpenGL 3.3 or OpenGL ES 3.0, but this is OpenGL%s "
      "%d.%d",
      is_es ? " ES" : "", major, minor);
  return false;
}

bool
pfx_gl_context_can_compute (GstGLContext *context)
{
  /* Without the extension, OpenGL ES cannot store ten bits. */
  return gst_gl_context_check_gl_version (context, DESKTOP_APIS, 4, 3) ||
      (gst_gl_context_check_gl_version (context, GST_GL_API_GLES2, 3, 1) &&
          gst_gl_context_check_feature (context, "GL_NV_image_formats"));
}

static void
init_compute (PfxGlDevice *device)
{
  PfxGlComputeFuncs *compute = &device->compute;
  GLint largest_group = 0;

  LOOK_UP (device->context, compute->BindImageTexture, "glBindImageTexture");
  LOOK_UP (device->context, compute->DispatchCompute, "glDispatchCompute");
  LOOK_UP (device->context, compute->Barrier, "glMemoryBarrier");
  LOOK_UP (device->context, compute->TexStorage2D, "glTexStorage2D");
  device->gl->GetIntegerv (
      GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS, &largest_group);
  device->group_size[0] = GROUP_SIDE;
  device->group_size[1] = MIN (GROUP_SIDE, largest_group / GROUP_SIDE);
}

void
pfx_gl_device_init (PfxGlDevice *device, GstGLContext *context, bool computes)
{
  const GstGLFuncs *gl = context->gl_vtable;

  *device = (PfxGlDevice){ gst_object_ref (context), gl,
    .is_es = (gst_gl_context_get_gl_api (context) & GST_GL_API_GLES2) != 0,
    .computes = computes };
  LOOK_UP (context, device->BindBufferBase, "glBindBufferBase");
  LOOK_UP (context, device->ClearBufferuiv, "glClearBufferuiv");
  if (computes)
    init_compute (device);

  gl->GetIntegerv (GL_MAX_TEXTURE_SIZE, &device->max_side);
  gl->GetIntegerv (GL_MAX_UNIFORM_BLOCK_SIZE, &device->max_uniform_bytes);
  gl->GetIntegerv (computes ? GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS
                            : GL_MAX_TEXTURE_IMAGE_UNITS,
      &device->max_textures);
  gl->GenFramebuffers (1, &device->framebuffer);
  gl->GenVertexArrays (1, &device->vertex_array);
}

void
pfx_gl_device_clear (PfxGlDevice *device)
{
  const GstGLFuncs *gl = device->gl;

  pfx_gl_device_delete (
      device, gl->DeleteFramebuffers, &device->framebuffer, 1);
  pfx_gl_device_delete (
      device, (PfxGlDelete) gl->DeleteVertexArrays, &device->vertex_array, 1);
  gst_clear_object (&device->context);
}

typedef struct {
  PfxGlDelete delete_names;
  const GLuint *names;
  gint n;
} Deletion;

static void
delete_now (GstGLContext *context, gpointer data)
{
  const Deletion *deletion = data;

  deletion->delete_names (deletion->n, deletion->names);
}

void
pfx_gl_device_delete (const PfxGlDevice *device, PfxGlDelete delete_names,
    const GLuint *names, gint n)
{
  gst_gl_context_thread_add (
      device->context, delete_now, &(Deletion){ delete_names, names, n });
}

void
pfx_gl_device_aim (const PfxGlDevice *device, GLuint texture)
{
  const GstGLFuncs *gl = device->gl;

  /* A texture that stayed attached would outlive its deletion. */
  gl->BindFramebuffer (GL_FRAMEBUFFER, device->framebuffer);
  gl->FramebufferTexture2D (
      GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  if (!texture)
    gl->BindFramebuffer (GL_FRAMEBUFFER, 0);
}
