/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The GPU, as an executor sees it: each stage is one draw or dispatch. */

#pragma once

#include "gl/textures.h"
#include "render/parts.h"

/* The executor's data. */
typedef struct {
  const PfxGlDevice *device;
  const PfxGlUploads *uploads;
  PfxField field;
  GString *log; /* gets the text of each new shader, or NULL */
  GError *error; /* once it is set, no stage runs */
} PfxGlFrame;

/* The owners of the frames that it is given are PfxGlTextures. */
extern const PfxBackend pfx_gl_backend;
