/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/storage.h"

static void
choose_format (PfxGlPlane *plane)
{
  /* By the size of a component, then by their number. */
  static const GLenum internal_formats[3][4] = {
    { GL_R8, GL_RG8, GL_RGB8, GL_RGBA8 },
    { GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI },
    { GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI },
  };
  static const GLenum formats[2][4] = {
    { GL_RED_INTEGER, GL_RG_INTEGER, GL_RGB_INTEGER, GL_RGBA_INTEGER },
    { GL_RED, GL_RG, GL_RGB, GL_RGBA },
  };
  static const GLenum types[] = { GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT,
    GL_UNSIGNED_INT };
  static const char *const qualifiers[] = { "rgba8", "rgba16ui", "rgba32ui" };
  guint size = plane->component_size / 2, last = plane->n_components - 1;

  plane->normalized = size == 0;
  plane->internal_format = internal_formats[size][last];
  plane->format = formats[plane->normalized][last];
  plane->type = types[size];
  plane->qualifier = last == 0 ? "r32ui" : qualifiers[size];
}

/* Each plane as it is in memory, so that an upload converts nothing. */
static PfxGlStorage
storage_as_given (const PfxGlDevice *device, const PfxLayout *layout)
{
  PfxGlStorage storage = {};

  for (guint c = 0; c < 4; c++) {
    const PfxChannel *channel = &layout->channels[c];
    PfxGlPlane *plane = &storage.planes[channel->plane];

    if (!channel->size)
      continue;
    storage.channels[c].plane = channel->plane;
    storage.channels[c].first = channel->offset / channel->size;
    storage.channels[c].step = channel->step / channel->size;

    /* A texel of YUY2 is two pixels. */
    if (storage.channels[c].step > plane->n_components) {
      *plane = (PfxGlPlane){ pfx_channel_width (layout, c),
        pfx_channel_height (layout, c), storage.channels[c].step,
        channel->size };
      if (MAX (plane->width, plane->height) > device->max_side)
        plane->fold = device->max_side;
      choose_format (plane);
    }
  }
  return storage;
}

/* One texture, in a format that both kinds of shader can fill. */
static PfxGlStorage
storage_to_fill (const PfxLayout *layout, guint n_components, guint size)
{
  PfxGlStorage storage = {
    { { layout->width, layout->height, n_components, size } }
  };

  choose_format (&storage.planes[0]);
  for (guint c = 0; c < 4; c++) {
    storage.channels[c].first = c % n_components;
    storage.channels[c].step = n_components;
  }
  return storage;
}

static PfxGlStorage
storage_of_frame (const PfxLayout *layout)
{
  PfxGlStorage storage = storage_to_fill (layout, 4, 1);

  if (layout->channels[0].depth == 10) {
    storage.planes[0].internal_format = GL_RGB10_A2;
    storage.planes[0].type = GL_UNSIGNED_INT_2_10_10_10_REV;
    storage.planes[0].qualifier = "rgb10_a2";
  }
  return storage;
}

static PfxGlStorage
storage_of_target (const PfxLayout *layout)
{
  guint n_channels = 0, size = 0;

  for (guint c = 0; c < 4; c++) {
    n_channels += layout->channels[c].size != 0;
    size = MAX (size, layout->channels[c].size);
  }
  return n_channels > 1 ? storage_to_fill (layout, 4, size)
                        : storage_to_fill (layout, 1, sizeof (GLuint));
}

PfxGlStorage
pfx_gl_storage_of (
    const PfxGlDevice *device, PfxRole role, const PfxLayout *layout)
{
  if (role == PFX_ROLE_INPUT || role == PFX_ROLE_OUTPUT)
    return storage_of_frame (layout);
  return role == PFX_ROLE_TEXTURE ? storage_as_given (device, layout)
                                  : storage_of_target (layout);
}

PfxLayout
pfx_gl_frame_layout (gint width, gint height)
{
  PfxLayout layout = { width, height, PFX_MODEL_RGB, .has_alpha = true };

  for (guint c = 0; c < 4; c++)
    layout.channels[c] = (PfxChannel){ 1, 8, .offset = c, .step = 4 };
  return layout;
}
