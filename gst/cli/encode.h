/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Containers, and the encoders and parsers that feed them. */

#pragma once

#include "cli/pipeline.h"

#include <gst/video/video.h>

constexpr gint PFX_LOSSLESS = 100;

typedef struct {
  const char *extension;
  const char *muxer;
  const char *video_pad, *audio_pad,
      *subtitle_pad; /* templates; the last may be NULL */
  const char *codec, *deep_codec; /* for 8 bits, and for more */
  bool has_aac; /* else Vorbis */
} PfxContainer;

typedef struct {
  const char *codec; /* NULL: the container's */
  gint depth; /* 0: the input's */
  gint quality; /* 0 to PFX_LOSSLESS */
} PfxEncoding;

const PfxContainer *pfx_container_for (const char *path, GError **error);
/* Whether a stream can be copied into it, at most through a parser. */
bool pfx_container_accepts (const PfxContainer *container, const GstCaps *caps);
/* The parser for a coded stream, or NULL. */
GstElementFactory *pfx_find_parser (const GstCaps *caps);

bool pfx_encoding_is_deep (
    const PfxEncoding *encoding, const GstVideoInfo *input);

/* `input` describes the video as it was decoded. */
void pfx_branch_encode_video (PfxBranch *branch, const PfxContainer *container,
    const PfxEncoding *encoding, const GstVideoInfo *input);
void pfx_branch_encode_audio (
    PfxBranch *branch, const PfxContainer *container, const GstCaps *input);
