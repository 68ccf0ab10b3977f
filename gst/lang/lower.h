/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns one pass of an effect into graph nodes. */

#pragma once

#include "graph/graph.h"
#include "lang/effect.h"

/* What the host knows, with the name that a shader reads it by. */
typedef enum {
  PFX_FACT_TIME, /* seconds: _Time, _SinTime, _CosTime */
  PFX_FACT_DELTA, /* seconds since the last frame: unity_DeltaTime */
  PFX_FACT_HAS_HISTORY, /* _HasHistory: 0 while persistent targets are new */
  PFX_FACT_SEED, /* _Seed */
  PFX_FACT_WIDTH, /* of the frame: _ScreenParams */
  PFX_FACT_HEIGHT,
  PFX_FACT_ASPECT, /* _FrameAspect: width over height, as displayed */
  PFX_FACT_TRANSFER, /* _FrameTransfer: 0 SDR, 1 PQ, 2 HLG */
  PFX_FACT_PEAK, /* _FramePeak: nits, from the metadata, or 0 */
  PFX_FACT_CODE_STEP, /* _FrameCodeStep: one output code, as a share of white */
  PFX_FACT_HAS_ALPHA, /* _FrameHasAlpha: 0 if every pixel is opaque */
  PFX_N_FACTS
} PfxFact;

typedef enum {
  /* Frames and targets clamp; a texture repeats, unless it is only stretched.
   */
  PFX_SAMPLING_DEFAULT = 0,
  PFX_SAMPLING_POINT = 1 << 0, /* sampler_point_... */
  PFX_SAMPLING_CLAMP = 1 << 1, /* sampler_..._clamp */
  PFX_SAMPLING_REPEAT = 1 << 2, /* sampler_..._repeat */
  PFX_SAMPLING_VOLUME = 1 << 3, /* tex3D (): `at` is in Unity's 0..1 */
  PFX_SAMPLING_LUT = 1 << 4 /* ApplyLut (): `at` is a colour */
} PfxSampling;

#define PFX_MAIN_SAMPLER "_MainTex"
/* What the pass draws over, for Blend, ColorMask and discard. */
#define PFX_BACKDROP_SAMPLER "(backdrop)"

/* A sampler is one of the two above, a pass's target, or the identifier of a
 * texture or LUT property. All nodes are floats. */
typedef struct PfxPassHost PfxPassHost;
struct PfxPassHost {
  PfxGraph *graph;
  PfxNode *u, *v; /* of the pixel's centre, from the bottom left */

  /* Settled. */
  PfxNode *(*value) (PfxPassHost *host, guint property, guint component);
  PfxNode *(*fact) (PfxPassHost *host, PfxFact fact);
  /* Texels per unit of u and v, for _X_TexelSize. Returns _X_IsSet. */
  bool (*measure) (PfxPassHost *host, const char *sampler, double size[2]);
  /* at[2] of a 2D sampler is the level of detail, or NULL. */
  void (*sample) (PfxPassHost *host, const char *sampler, PfxSampling how,
      PfxNode *const at[3], PfxNode *rgba[4]);
};

/* A pass's tags "Downscale", "Width" and "Height" are expressions in the scope
 * of its program. They must be settled, and are rounded to whole numbers. */
typedef struct {
  gint downscale; /* frame pixels to a texel, each way; 1 by default */
  gint width, height; /* of a table that is not frame-shaped; else 0 */
} PfxPassSize;

/* Does not use host->u and host->v. */
[[nodiscard]] bool pfx_pass_size (const PfxEffect *effect, guint pass,
    PfxPassHost *host, PfxPassSize *size, GError **error);

/* The pass's colour, after Blend, ColorMask and discard. The host applies the
 * effect's clamps to _MainTex and to this result. */
[[nodiscard]] bool pfx_pass_lower (const PfxEffect *effect, guint pass,
    PfxPassHost *host, PfxNode *rgba[4], GError **error);
