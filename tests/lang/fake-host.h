/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A host for the front end alone: its textures are formulas, and its graphs are
 * evaluated in doubles. */

#pragma once

#include "lang/lower.h"

constexpr gint FAKE_WIDTH = 16;
constexpr gint FAKE_HEIGHT = 8;
constexpr double FAKE_TIME = 2.5;

typedef struct {
  PfxPassHost host;
  PfxEffect *effect;
  double (*values)[4]; /* by property */
  const guint *pinned; /* x and y of the only pixel, so that all is constant */
  GString *reads; /* "name:flags " for each sample of the last lowering */
  PfxNode *rgba[4];
} FakeHost;

/* Takes the reference to `effect`. */
FakeHost *fake_host_new (PfxEffect *effect);
void fake_host_free (FakeHost *fake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FakeHost, fake_host_free)

const PfxProperty *fake_host_find (const FakeHost *fake, const char *name);
double *fake_host_values (FakeHost *fake, const char *name);
/* Into a new graph. */
bool fake_host_lower (FakeHost *fake, guint pass, GError **error);
void fake_host_pixel (const FakeHost *fake, guint x, guint y, double rgba[4]);

/* The frame is (u, v, 0.25, 0.75), the backdrop is (0.2, 0.4, 0.6, 0.5), and
 * any other texture is (v, u, 0.5, 0.25). */
void fake_texel (const char *sampler, double u, double v, double rgba[4]);
