/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/program.h"

#include "gl/glsl.h"

constexpr gint LOG_SIZE = 1024;

static void
attach (const GstGLFuncs *gl, GLuint program, GLenum kind, const char *text)
{
  GLuint shader = gl->CreateShader (kind);

  gl->ShaderSource (shader, 1, &text, nullptr);
  gl->CompileShader (shader);
  gl->AttachShader (program, shader);
  /* It lives as long as the program. */
  gl->DeleteShader (shader);
}

GLuint
pfx_gl_program_begin (const PfxGlDevice *device, const char *text)
{
  const GstGLFuncs *gl = device->gl;
  GLuint program = gl->CreateProgram ();

  if (device->computes) {
    attach (gl, program, GL_COMPUTE_SHADER, text);
  } else {
    g_autofree char *vertex = pfx_glsl_vertex_shader (device);

    attach (gl, program, GL_VERTEX_SHADER, vertex);
    attach (gl, program, GL_FRAGMENT_SHADER, text);
  }
  gl->LinkProgram (program);
  return program;
}

bool
pfx_gl_program_await (const PfxGlDevice *device, GLuint program, GError **error)
{
  const GstGLFuncs *gl = device->gl;
  char logs[3][LOG_SIZE] = { "" };
  GLuint shaders[2];
  GLint linked = false, n_shaders = 0;

  gl->GetProgramiv (program, GL_LINK_STATUS, &linked);
  if (linked)
    return true;

  gl->GetAttachedShaders (program, 2, &n_shaders, shaders);
  for (gint i = 0; i < n_shaders; i++)
    gl->GetShaderInfoLog (shaders[i], LOG_SIZE, nullptr, logs[i]);
  gl->GetProgramInfoLog (program, LOG_SIZE, nullptr, logs[2]);
  g_set_error (error, GST_GLSL_ERROR, GST_GLSL_ERROR_LINK,
      "The GPU's driver refused a pass: %s%s%s", logs[0], logs[1], logs[2]);
  return false;
}

static void
delete_now (GstGLContext *context, gpointer program)
{
  context->gl_vtable->DeleteProgram (*(GLuint *) program);
}

void
pfx_gl_program_delete (const PfxGlDevice *device, GLuint program)
{
  gst_gl_context_thread_add (device->context, delete_now, &program);
}
