/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Images on the GPU, and the cache of those that were uploaded. */

#pragma once

#include "gl/storage.h"

/* The owner of each PfxImage that is on the GPU. */
typedef struct {
  GLuint names[PFX_MAX_PLANES];
  gint origin[2]; /* of the picture, in a cropped frame */
  const PfxGlDevice *device;
} PfxGlTextures;

/* Gives NULL if the GPU has no room, or if `error` is set already. */
PfxGlTextures *pfx_gl_textures_new (const PfxGlDevice *device, PfxRole role,
    const PfxLayout *layout, GError **error);
void pfx_gl_textures_free (PfxGlTextures *textures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxGlTextures, pfx_gl_textures_free)

/* Of a target. */
void pfx_gl_textures_zero (const PfxGlTextures *textures);

typedef struct PfxGlUploads PfxGlUploads;

PfxGlUploads *pfx_gl_uploads_new (const PfxGlDevice *device);
void pfx_gl_uploads_free (PfxGlUploads *uploads);

/* Has these PfxImages on the GPU, and no others. */
void pfx_gl_uploads_update (
    PfxGlUploads *uploads, const GPtrArray *images, GError **error);
const PfxGlTextures *pfx_gl_uploads_find (
    const PfxGlUploads *uploads, const PfxImage *image);
