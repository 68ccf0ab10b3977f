/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What one frame is to be rendered with. */

#pragma once

#include "assets/lut.h"
#include "lang/effect.h"

typedef struct {
  double numbers[4]; /* a colour is R, G, B, A in 0..1 */
  PfxImage *texture; /* NULL while unset */
  PfxLut *lut;
} PfxValue;

/* An effect and its values for one frame. Everything is borrowed. */
typedef struct {
  PfxEffect *effect;
  const PfxValue *values; /* one for each of the effect's properties */
  gint pass; /* -1: all */
  guint seed;
  double time; /* stream time, in seconds */
  guint64 identity; /* names its history; a new one starts afresh */
} PfxLayer;

typedef struct {
  PfxLayout input;
  PfxLayout output; /* the same size; differs only after tone mapping */
  double pixel_aspect; /* width over height */
  bool interlaced; /* this frame's rows are two fields */
  double peak_nits; /* from HDR metadata, or 0 */
  double duration; /* seconds, for a frame with none before it */
  const PfxLayer *layers; /* in the order of application */
  guint n_layers;
} PfxScene;
