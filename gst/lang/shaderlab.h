/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ShaderLab: the structure of a shader file around its programs. */

#pragma once

#include "lang/effect.h"
#include "lang/program.h"

/* With the numbers that Unity gives them, which properties can hold. */
typedef enum {
  PFX_FACTOR_ZERO,
  PFX_FACTOR_ONE,
  PFX_FACTOR_DST_COLOR,
  PFX_FACTOR_SRC_COLOR,
  PFX_FACTOR_ONE_MINUS_DST_COLOR,
  PFX_FACTOR_SRC_ALPHA,
  PFX_FACTOR_ONE_MINUS_SRC_COLOR,
  PFX_FACTOR_DST_ALPHA,
  PFX_FACTOR_ONE_MINUS_DST_ALPHA,
  PFX_FACTOR_SRC_ALPHA_SATURATE,
  PFX_FACTOR_ONE_MINUS_SRC_ALPHA
} PfxFactor;

typedef enum {
  PFX_BLEND_ADD,
  PFX_BLEND_SUB,
  PFX_BLEND_REV_SUB,
  PFX_BLEND_MIN,
  PFX_BLEND_MAX
} PfxBlendOp;

/* In the order of those enums; each ends with NULL. */
extern const char *const pfx_factor_names[];
extern const char *const pfx_blend_op_names[];

/* A word of render state, or [_Property]. */
typedef struct {
  gint value;
  const PfxToken *property; /* or NULL */
} PfxSetting;

/* Red is 8 and alpha is 1. */
constexpr gint PFX_ALL_CHANNELS = 15;

typedef struct {
  bool blends, masks;
  /* For colour, then alpha. */
  PfxSetting source[2], destination[2], op[2];
  PfxSetting mask;
} PfxBlending;

typedef struct {
  PfxPass pass;
  PfxBlending blending;
  PfxProgramText program;
} PfxPassText;

typedef struct {
  PfxProperty property; /* but for its name and layout */
  PfxLocation at;
  const PfxToken *layout; /* [Layout (_Other)] */
  /* What [Toggle] or [KeywordEnum] defines for each value; ends with NULL. */
  const char **keywords;
} PfxDeclared;

typedef struct {
  char *title, *description;
  bool clamps, dithers, maps_to_sdr;
  GArray *properties; /* PfxDeclared */
  GArray *passes; /* PfxPassText */
  GArray *grabs; /* the names that GrabPass gives the frame */
} PfxDocument;

void pfx_document_init (PfxJob *job, PfxDocument *document);
void pfx_parse_document (
    PfxJob *job, PfxFiles *files, PfxTokens tokens, PfxDocument *document);
/* The block after the word Properties. */
void pfx_parse_properties (PfxCursor *in, GArray *properties);
/* One command of render state. Gives false if none is next. */
bool pfx_parse_state (PfxCursor *in, PfxBlending *blending);

extern const PfxBlending pfx_no_blending;
