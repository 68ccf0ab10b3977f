/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How an image's samples lie in GL textures.
 *
 * They keep the bits that they have on the CPU. Whatever is wider than a byte
 * is in an integer texture, floats too: OpenGL ES 3.0 can draw to those without
 * any extension, and the shaders do their own filtering. */

#pragma once

#include "gl/device.h"
#include "render/plan.h"

/* One texture. */
typedef struct {
  gint width, height; /* in texels; 0 if there is no such plane */
  guint n_components, component_size;
  bool normalized; /* a shader sees its codes as 0..1 */
  /* If not 0, the plane is too large, and its texels fill rows of this length.
   */
  gint fold;
  GLenum internal_format, format, type;
  const char *qualifier; /* the format's name in GLSL */
} PfxGlPlane;

typedef struct {
  PfxGlPlane planes[PFX_MAX_PLANES];
  /* Sample x is component first + x * step of its row. */
  struct {
    guint plane, first, step;
  } channels[4];
} PfxGlStorage;

PfxGlStorage pfx_gl_storage_of (
    const PfxGlDevice *device, PfxRole role, const PfxLayout *layout);

/* A plain RGBA frame of 8 bits. */
PfxLayout pfx_gl_frame_layout (gint width, gint height);
