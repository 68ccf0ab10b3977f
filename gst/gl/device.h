/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GL context: what it can do, and the objects that every stage shares.
 *
 * Here and in the rest of this folder, a function that makes GL calls runs on
 * the context's thread. Those that free something may run on any. */

#pragma once

#include <gst/gl/gl.h>
#include <gst/gl/gstglfuncs.h>

/* OpenGL 4.3 and OpenGL ES 3.1, which GStreamer does not look up. */
typedef struct {
  void (GSTGLAPI *BindImageTexture) (
      GLuint, GLuint, GLint, GLboolean, GLint, GLenum, GLenum);
  void (GSTGLAPI *DispatchCompute) (GLuint, GLuint, GLuint);
  void (GSTGLAPI *Barrier) (GLbitfield);
  void (GSTGLAPI *TexStorage2D) (GLenum, GLsizei, GLenum, GLsizei, GLsizei);
} PfxGlComputeFuncs;

typedef struct {
  GstGLContext *context;
  const GstGLFuncs *gl;
  void (GSTGLAPI *BindBufferBase) (GLenum, GLuint, GLuint);
  void (GSTGLAPI *ClearBufferuiv) (GLenum, GLint, const GLuint *);
  PfxGlComputeFuncs compute;

  bool is_es;
  bool computes; /* stages are compute shaders, not fragment shaders */
  gint max_side, max_textures, max_uniform_bytes;
  gint group_size[2]; /* in pixels */
  GLuint framebuffer, vertex_array;
} PfxGlDevice;

/* Fails unless it is at least OpenGL 3.3 or OpenGL ES 3.0. */
[[nodiscard]] bool pfx_gl_context_check (GstGLContext *context, GError **error);
bool pfx_gl_context_can_compute (GstGLContext *context);

void pfx_gl_device_init (
    PfxGlDevice *device, GstGLContext *context, bool computes);
void pfx_gl_device_clear (PfxGlDevice *device);

/* A function such as glDeleteTextures (). */
typedef void (GSTGLAPI *PfxGlDelete) (GLsizei n, const GLuint *names);

void pfx_gl_device_delete (const PfxGlDevice *device, PfxGlDelete delete_names,
    const GLuint *names, gint n);

/* What is drawn goes to `texture`, or with 0 to the default framebuffer. */
void pfx_gl_device_aim (const PfxGlDevice *device, GLuint texture);
