/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pools of frames for the renderer to write. */

#pragma once

#include <gst/video/video.h>

/* An active pool of our own. */
GstBufferPool *pfx_pool_new (GstCaps *caps, const GstVideoInfo *info);
/* An active pool for frames pushed on `pad`: its peer's, if that will do. */
GstBufferPool *pfx_pool_negotiate (GstPad *pad, const GstVideoInfo *info);
void pfx_pool_free (GstBufferPool *pool);
