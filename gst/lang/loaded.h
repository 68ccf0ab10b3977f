/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What lies behind a PfxEffect. */

#pragma once

#include "lang/effect.h"
#include "lang/shaderlab.h"

#define PFX_DEPTH_SAMPLER "_CameraDepthTexture"
#define PFX_DEPTH_NORMALS_SAMPLER "_CameraDepthNormalsTexture"

/* Uniform arrays have properties for this many vectors; the rest are zero. */
constexpr gint PFX_MAX_UNIFORM_PARTS = 64;

/* One `#pragma multi_compile` line: a property chooses one of its keywords. */
typedef struct {
  guint property;
  const char **keywords; /* by the property's value; "" defines nothing */
  guint n_keywords;
} PfxKeywordSet;

typedef struct {
  PfxPassText text;
  GArray *keyword_sets;
  GHashTable *variants; /* the chosen keywords, joined, to a program */
} PfxLoadedPass;

typedef struct {
  PfxEffect effect;
  gatomicrefcount references;
  PfxDocument document;
  PfxLoadedPass *passes;
  GHashTable *keyword_sets; /* by their keywords, joined */
  GHashTable *indices; /* a property's identifier to its index plus one */
  GHashTable *aliases; /* another name of a sampler to the host's */
  GArray *properties;
  GHashTable *names; /* of the properties */

  /* Variants are compiled when first needed. This guards what that changes. */
  GMutex lock;
  PfxArena *arena;
  PfxFiles files;
  guint n_variants;
} PfxLoaded;

/* properties.c */

/* The index, or -1. */
gint pfx_find_property (const PfxLoaded *loaded, const char *identifier);
const PfxProperty *pfx_property_at (const PfxLoaded *loaded, guint index);
/* Names it, and gives its index. */
guint pfx_add_property (
    PfxJob *job, PfxLoaded *loaded, PfxLocation at, PfxProperty property);
/* Adds those of a Properties block. */
void pfx_add_declared (PfxJob *job, PfxLoaded *loaded, const GArray *declared);
/* Adds the uniforms that only the program declares. */
void pfx_add_uniforms (
    PfxJob *job, PfxLoaded *loaded, const PfxProgram *program);
/* _SoftLight or SOFT_LIGHT to soft-light. */
char *pfx_nick_of (PfxArena *arena, const char *identifier);

/* Calls `visit` on each scalar, vector or texture in a uniform, by the
 * identifier of its property. */
typedef void (*PfxPartVisit) (const char *identifier, const PfxDataType *type,
    guint offset, gpointer data);
void pfx_visit_parts (
    PfxJob *job, const PfxVariable *uniform, PfxPartVisit visit, gpointer data);

/* What a uniform such as _X_TexelSize tells about the texture _X. */
typedef enum {
  PFX_ABOUT_NOTHING,
  PFX_ABOUT_TEXEL_SIZE,
  PFX_ABOUT_IS_SET,
  PFX_ABOUT_TILING,
  PFX_ABOUT_DECODING
} PfxAbout;

PfxAbout pfx_about_texture (
    PfxArena *arena, const char *identifier, const char **texture);
/* _MainTex for Unity's other names of the frame, and so on. */
const char *pfx_resolve_sampler (const PfxLoaded *loaded, const char *name);
const char *pfx_host_sampler (const char *resolved);
/* Whether the host can be asked about it. */
bool pfx_is_sampler (const PfxLoaded *loaded, const char *resolved);
bool pfx_is_volume (const PfxLoaded *loaded, const char *resolved);

/* variants.c */

/* Finds the pass's keywords, gives them properties, and compiles the default
 * variant and each that is one keyword away. */
void pfx_load_variants (PfxJob *job, PfxLoaded *loaded, PfxLoadedPass *pass);
/* For the host's values. */
const PfxProgram *pfx_choose_variant (PfxMachine *m, const PfxLoadedPass *pass);

/* lower.c */

/* Lowers each pass once, for faults such as a loop that never ends. */
[[nodiscard]] bool pfx_try_passes (const PfxLoaded *loaded, GError **error);
