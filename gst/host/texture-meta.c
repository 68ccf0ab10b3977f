/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/texture-meta.h"

#include <gst/video/video.h>

typedef struct {
  GstMeta meta;
  char *slot;
  PfxImage *texture;
} TextureMeta;

static gboolean
meta_init (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  ((TextureMeta *) meta)->slot = nullptr;
  ((TextureMeta *) meta)->texture = nullptr;
  return true;
}

static void
meta_free (GstMeta *meta, GstBuffer *buffer)
{
  g_free (((TextureMeta *) meta)->slot);
  g_clear_pointer (&((TextureMeta *) meta)->texture, pfx_image_unref);
}

/* Encoders copy metas too, and a muxer may keep hundreds of their buffers. */
static bool
is_raw_frame (GstBuffer *buffer, GstBuffer *source)
{
  gsize size = gst_buffer_get_size (buffer);

  return buffer->pool || gst_buffer_get_video_meta (buffer) || size == 0 ||
      size == gst_buffer_get_size (source);
}

static gboolean
meta_transform (GstBuffer *destination, GstMeta *meta, GstBuffer *source,
    GQuark type, gpointer data)
{
  const TextureMeta *self = (TextureMeta *) meta;

  if (is_raw_frame (destination, source))
    pfx_buffer_set_texture (destination, self->slot, self->texture);
  return true;
}

static const GstMetaInfo *
get_info (void)
{
  static const GstMetaInfo *info;

  if (g_once_init_enter (&info)) {
    /* With no tags, it passes through converters and scalers. */
    static const char *tags[] = {};
    GType api = gst_meta_api_type_register ("PfxTextureMetaAPI", tags);

    g_once_init_leave (&info,
        gst_meta_register (api, "PfxTextureMeta", sizeof (TextureMeta),
            meta_init, meta_free, meta_transform));
  }
  return info;
}

static TextureMeta *
find_meta (GstBuffer *buffer, const char *slot)
{
  gpointer state = nullptr;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta (buffer, &state)))
    if (meta->info == get_info () &&
        g_str_equal (((TextureMeta *) meta)->slot, slot))
      return (TextureMeta *) meta;
  return nullptr;
}

void
pfx_buffer_set_texture (GstBuffer *buffer, const char *slot, PfxImage *texture)
{
  TextureMeta *earlier = find_meta (buffer, slot);
  TextureMeta *meta =
      (TextureMeta *) gst_buffer_add_meta (buffer, get_info (), nullptr);

  meta->slot = g_strdup (slot);
  meta->texture = pfx_image_ref (texture);
  if (earlier)
    gst_buffer_remove_meta (buffer, &earlier->meta);
}

PfxImage *
pfx_buffer_get_texture (GstBuffer *buffer, const char *slot)
{
  const TextureMeta *meta = find_meta (buffer, slot);

  return meta ? meta->texture : nullptr;
}
