/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/textures.h"

#include "host/messages.h"

constexpr gint DEFAULT_UNPACK_ALIGNMENT = 4;
/* GL has a flag for each kind of error; a lost context never clears its own. */
constexpr gint MAX_ERROR_FLAGS = 8;

typedef struct {
  guint64 serial;
  PfxLayout layout;
  PfxGlTextures *textures;
} Upload;

struct PfxGlUploads {
  const PfxGlDevice *device;
  GArray *entries; /* Upload */
};

static bool
ran_out_of_memory (const GstGLFuncs *gl)
{
  for (guint i = 0; i < MAX_ERROR_FLAGS; i++) {
    GLenum flag = gl->GetError ();

    if (flag == GL_NO_ERROR || flag == GL_OUT_OF_MEMORY)
      return flag == GL_OUT_OF_MEMORY;
  }
  return false;
}

static bool
allocate_plane (
    const PfxGlDevice *device, const PfxGlPlane *plane, GLuint *name)
{
  const GstGLFuncs *gl = device->gl;
  gint width = plane->fold ? plane->fold : plane->width;
  gint height = (plane->width * plane->height - 1) / width + 1;

  if (MAX (width, height) > device->max_side)
    return false;
  gl->GenTextures (1, name);
  gl->BindTexture (GL_TEXTURE_2D, *name);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  gl->TexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  if (device->computes)
    device->compute.TexStorage2D (
        GL_TEXTURE_2D, 1, plane->internal_format, width, height);
  else
    gl->TexImage2D (GL_TEXTURE_2D, 0, (GLint) plane->internal_format, width,
        height, 0, plane->format, plane->type, nullptr);
  gl->BindTexture (GL_TEXTURE_2D, 0);
  return !ran_out_of_memory (gl);
}

PfxGlTextures *
pfx_gl_textures_new (const PfxGlDevice *device, PfxRole role,
    const PfxLayout *layout, GError **error)
{
  PfxGlStorage storage = pfx_gl_storage_of (device, role, layout);
  PfxGlTextures *textures = g_new0 (PfxGlTextures, 1);

  textures->device = device;
  for (guint i = 0; i < PFX_MAX_PLANES && !*error; i++)
    if (storage.planes[i].width &&
        !allocate_plane (device, &storage.planes[i], &textures->names[i]))
      g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
          "The GPU has no room for an image of %dx%d; its largest is %dx%d",
          layout->width, layout->height, device->max_side, device->max_side);
  if (*error)
    g_clear_pointer (&textures, pfx_gl_textures_free);
  return textures;
}

void
pfx_gl_textures_free (PfxGlTextures *textures)
{
  const PfxGlDevice *device = textures->device;

  pfx_gl_device_delete (
      device, device->gl->DeleteTextures, textures->names, PFX_MAX_PLANES);
  g_free (textures);
}

void
pfx_gl_textures_zero (const PfxGlTextures *textures)
{
  static const GLuint zero[4];
  const PfxGlDevice *device = textures->device;

  pfx_gl_device_aim (device, textures->names[0]);
  device->ClearBufferuiv (GL_COLOR, 0, zero);
  pfx_gl_device_aim (device, 0);
}

/* For a folded plane, or a stride that is no whole number of texels. */
static void
upload_in_pieces (const GstGLFuncs *gl, const PfxGlPlane *plane,
    const guint8 *data, gssize stride)
{
  gsize texel_size = (gsize) plane->n_components * plane->component_size;
  gint width = plane->fold ? plane->fold : plane->width;

  for (gint done = 0, n; done < plane->width * plane->height; done += n) {
    gint x = done % plane->width, y = done / plane->width;

    n = MIN (plane->width - x, width - done % width);
    gl->TexSubImage2D (GL_TEXTURE_2D, 0, done % width, done / width, n, 1,
        plane->format, plane->type, data + y * stride + x * texel_size);
  }
}

static void
upload_plane (const GstGLFuncs *gl, const PfxGlPlane *plane, const guint8 *data,
    gssize stride)
{
  gint texel_size = (gint) (plane->n_components * plane->component_size);

  if (plane->fold || stride <= 0 || stride % texel_size != 0) {
    upload_in_pieces (gl, plane, data, stride);
    return;
  }
  gl->PixelStorei (GL_UNPACK_ROW_LENGTH, (GLint) (stride / texel_size));
  gl->TexSubImage2D (GL_TEXTURE_2D, 0, 0, 0, plane->width, plane->height,
      plane->format, plane->type, data);
  gl->PixelStorei (GL_UNPACK_ROW_LENGTH, 0);
}

static void
upload (const PfxGlTextures *textures, const PfxImage *image)
{
  const GstGLFuncs *gl = textures->device->gl;
  PfxGlStorage storage =
      pfx_gl_storage_of (textures->device, PFX_ROLE_TEXTURE, &image->layout);

  GST_DEBUG ("uploading a texture of %dx%d", image->layout.width,
      image->layout.height);
  gl->PixelStorei (GL_UNPACK_ALIGNMENT, 1);
  for (guint i = 0; i < PFX_MAX_PLANES; i++) {
    if (!textures->names[i])
      continue;
    gl->BindTexture (GL_TEXTURE_2D, textures->names[i]);
    upload_plane (gl, &storage.planes[i], image->data[i], image->stride[i]);
  }
  gl->BindTexture (GL_TEXTURE_2D, 0);
  gl->PixelStorei (GL_UNPACK_ALIGNMENT, DEFAULT_UNPACK_ALIGNMENT);
}

static void
upload_clear (gpointer entry)
{
  pfx_gl_textures_free (((Upload *) entry)->textures);
}

PfxGlUploads *
pfx_gl_uploads_new (const PfxGlDevice *device)
{
  PfxGlUploads *uploads = g_new (PfxGlUploads, 1);

  *uploads =
      (PfxGlUploads){ device, g_array_new (false, false, sizeof (Upload)) };
  g_array_set_clear_func (uploads->entries, upload_clear);
  return uploads;
}

void
pfx_gl_uploads_free (PfxGlUploads *uploads)
{
  g_array_unref (uploads->entries);
  g_free (uploads);
}

static Upload *
entry_at (const PfxGlUploads *uploads, guint index)
{
  return &g_array_index (uploads->entries, Upload, index);
}

const PfxGlTextures *
pfx_gl_uploads_find (const PfxGlUploads *uploads, const PfxImage *image)
{
  for (guint i = 0; i < uploads->entries->len; i++)
    if (entry_at (uploads, i)->serial == image->serial)
      return entry_at (uploads, i)->textures;
  return nullptr;
}

static bool
is_wanted (const Upload *entry, const GPtrArray *images)
{
  for (guint i = 0; i < images->len; i++)
    if (((const PfxImage *) images->pdata[i])->serial == entry->serial)
      return true;
  return false;
}

/* A stream's next frame takes the textures of its last. */
static Upload *
find_room (PfxGlUploads *uploads, const GPtrArray *images,
    const PfxLayout *layout, GError **error)
{
  Upload fresh = { .layout = *layout };

  for (guint i = 0; i < uploads->entries->len; i++) {
    Upload *entry = entry_at (uploads, i);

    if (!is_wanted (entry, images) && pfx_layout_equal (&entry->layout, layout))
      return entry;
  }
  fresh.textures =
      pfx_gl_textures_new (uploads->device, PFX_ROLE_TEXTURE, layout, error);
  if (!fresh.textures)
    return nullptr;
  g_array_append_val (uploads->entries, fresh);
  return entry_at (uploads, uploads->entries->len - 1);
}

void
pfx_gl_uploads_update (
    PfxGlUploads *uploads, const GPtrArray *images, GError **error)
{
  for (guint i = 0; i < images->len; i++) {
    const PfxImage *image = images->pdata[i];

    if (pfx_gl_uploads_find (uploads, image))
      continue;
    Upload *entry = find_room (uploads, images, &image->layout, error);
    if (!entry)
      return;
    upload (entry->textures, image);
    entry->serial = image->serial;
  }
  for (guint i = uploads->entries->len; i-- > 0;)
    if (!is_wanted (entry_at (uploads, i), images))
      g_array_remove_index_fast (uploads->entries, i);
}
