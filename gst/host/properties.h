/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An effect's properties as GObject properties, and their values as text. */

#pragma once

#include "lang/effect.h"

#include <gst/gst.h>

#define PFX_PARAM_FLAGS \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

/* Ids from here on stand for one component of one of the effect's properties.
 */
constexpr gint PFX_FIRST_EFFECT_ID = 32;
#define PFX_ID_PROPERTY(id) (((id) - PFX_FIRST_EFFECT_ID) / 4)
#define PFX_ID_COMPONENT(id) (((id) - PFX_FIRST_EFFECT_ID) % 4)

/* A name that `klass` or `element_class` has already gets a prefix. */
void pfx_properties_install (
    GObjectClass *klass, const PfxEffect *effect, GObjectClass *element_class);
/* Equal for effects that give the same GObject properties. */
char *pfx_properties_signature (const PfxEffect *effect);

/* Every element has the first two; effects and stacks also have the third. */
GParamSpec *pfx_param_spec_enabled (void);
GParamSpec *pfx_param_spec_n_threads (void);
GParamSpec *pfx_param_spec_redraw (void);

GParamSpec *pfx_param_spec_file (
    const char *name, const char *nick, const char *blurb);
bool pfx_param_spec_is_file (GParamSpec *pspec);
bool pfx_param_spec_is_color (GParamSpec *pspec);

bool pfx_property_is_file (const PfxProperty *property);
void pfx_property_get_initial (const PfxProperty *property, double numbers[4]);
void pfx_property_store (const PfxProperty *property, guint component,
    const GValue *value, double numbers[4]);
void pfx_property_fetch (const PfxProperty *property, guint component,
    const double numbers[4], GValue *value);

/* For a boolean, an enumeration or a number. */
double pfx_value_get_number (const GValue *value);
void pfx_value_set_number (GValue *value, double number);
/* NULL for an empty string. */
char *pfx_value_dup_text (const GValue *value);

/* Initialises `value`. An error names the property and what it takes. */
[[nodiscard]] bool pfx_value_parse (
    GParamSpec *pspec, const char *text, GValue *value, GError **error);
