/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A parsed shader file. */

#pragma once

#include <glib.h>

/* Built-in effects and the includes that any shader can name. */
#define PFX_EFFECTS_RESOURCE "/org/postfx/effects"

#define PFX_EFFECT_ERROR (pfx_effect_error_quark ())
GQuark pfx_effect_error_quark (void);

typedef enum {
  PFX_EFFECT_ERROR_UNREADABLE,
  PFX_EFFECT_ERROR_INVALID
} PfxEffectError;

typedef enum {
  PFX_PROPERTY_FLOAT,
  PFX_PROPERTY_INT,
  PFX_PROPERTY_BOOL,
  PFX_PROPERTY_ENUM,
  PFX_PROPERTY_COLOR,
  PFX_PROPERTY_VECTOR,
  PFX_PROPERTY_TEXTURE, /* 2D */
  PFX_PROPERTY_LUT /* 3D */
} PfxPropertyKind;

typedef struct {
  char *nick; /* soft-light */
  gint value;
} PfxChoice;

typedef struct {
  PfxPropertyKind kind;
  char *identifier; /* _LuminosityAmount */
  char *name; /* luminosity-amount: valid for GObject, unique in the effect */
  char *label; /* valid UTF-8 */
  char *tooltip; /* [Tooltip ("...")], or NULL */
  double min, max;
  double initial[4]; /* of a texture: the colour that it has while unset */
  PfxChoice *choices;
  guint n_choices;
  /* [Data], [Normal] or depth: numbers, not colours, so neither premultiplied
   * nor converted to the frame's transfer. */
  bool is_data;
  /* [Layout (_Other)] on a LUT: the property that holds its PfxLutLayout, or
   * -1. */
  gint layout_property;
} PfxProperty;

typedef struct {
  char *name; /* or NULL */
  char *target; /* "Target" = "_Sampler"; NULL draws the picture */
  bool persistent; /* "Persistent" = "True" */
  bool like_frame; /* "Storage" = "Frame" */
  bool draws_over; /* has Blend or ColorMask: _MainTex is the input */
} PfxPass;

/* Counted, and safe to share between threads. */
typedef struct {
  char *path;
  char *title; /* Shader "title" */
  char *description; /* SubShader tag "Description", or NULL */
  bool clamps; /* unless SubShader tag "Clamp" = "Off" */
  bool dithers; /* SubShader tag "Dither" = "On" */
  bool maps_to_sdr; /* SubShader tag "Output" = "SDR" */
  PfxProperty *properties; /* without _MainTex and the passes' targets */
  guint n_properties;
  PfxPass *passes;
  guint n_passes;
  GStrv files; /* every file on disk that it was read from */
} PfxEffect;

/* `path` is a file name or a resource:// URI. Every fault that does not depend
 * on property values is reported here, as "file:line:column: cause" followed by
 * the source line. */
PfxEffect *pfx_effect_load (const char *path, GError **error);
/* `path` names the text in errors and is the base of its includes. */
PfxEffect *pfx_effect_parse (
    const char *text, gsize length, const char *path, GError **error);
/* A fragment body with c, uv and t in scope. */
PfxEffect *pfx_effect_from_code (const char *code, GError **error);

PfxEffect *pfx_effect_ref (PfxEffect *effect);
void pfx_effect_unref (PfxEffect *effect);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxEffect, pfx_effect_unref)
