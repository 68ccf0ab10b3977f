/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "elements/pool.h"

constexpr gint CACHE_LINE = 64;

static bool
activate (GstBufferPool *pool, GstCaps *caps, guint size, guint min_buffers,
    guint max_buffers, bool with_video_meta)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstAllocator *allocator = nullptr;
  GstAllocationParams params;

  gst_allocation_params_init (&params);
  gst_buffer_pool_config_get_allocator (config, &allocator, &params);
  params.align |= CACHE_LINE - 1;
  gst_buffer_pool_config_set_allocator (config, allocator, &params);
  gst_buffer_pool_config_set_params (
      config, caps, size, min_buffers, max_buffers);
  if (with_video_meta)
    gst_buffer_pool_config_add_option (
        config, GST_BUFFER_POOL_OPTION_VIDEO_META);

  if (!gst_buffer_pool_set_config (pool, config)) {
    /* The pool has changed the configuration to one that it can meet. */
    config = gst_buffer_pool_get_config (pool);
    if (!gst_buffer_pool_config_validate_params (
            config, caps, size, min_buffers, max_buffers)) {
      gst_structure_free (config);
      return false;
    }
    if (!gst_buffer_pool_set_config (pool, config))
      return false;
  }
  return gst_buffer_pool_set_active (pool, true);
}

GstBufferPool *
pfx_pool_new (GstCaps *caps, const GstVideoInfo *info)
{
  g_autoptr (GstBufferPool) pool = gst_video_buffer_pool_new ();

  return activate (pool, caps, info->size, 0, 0, false)
      ? g_steal_pointer (&pool)
      : nullptr;
}

GstBufferPool *
pfx_pool_negotiate (GstPad *pad, const GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstQuery) query = nullptr;
  g_autoptr (GstBufferPool) pool = nullptr;
  guint size = 0, min_buffers = 0, max_buffers = 0;

  if (!caps)
    return nullptr;
  query = gst_query_new_allocation (caps, true);
  if (gst_pad_peer_query (pad, query) &&
      gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (
        query, 0, &pool, &size, &min_buffers, &max_buffers);

  /* An active pool is the one that upstream fills. If it is small, waiting for
   * a second frame from it while holding the first could last for ever. */
  if (pool && !gst_buffer_pool_is_active (pool) &&
      activate (pool, caps, MAX (size, info->size), min_buffers, max_buffers,
          gst_query_find_allocation_meta (
              query, GST_VIDEO_META_API_TYPE, nullptr)))
    return g_steal_pointer (&pool);
  return pfx_pool_new (caps, info);
}

void
pfx_pool_free (GstBufferPool *pool)
{
  gst_buffer_pool_set_active (pool, false);
  gst_object_unref (pool);
}
