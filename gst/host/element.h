/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element that hosts one effect, as the rest of the host sees it. */

#pragma once

#include "host/family.h"

/* What all elements of one type share. Never freed. */
typedef struct {
  const PfxFamily *family;
  const char *name; /* "water"; "" for postfx itself */
  const char *path; /* of its shader; NULL for the shader element */
  PfxEffect *effect; /* from when its class is made, or else */
  GError *error;
} PfxKind;

/* Copies `kind` and its strings. */
GType pfx_element_type_register (const char *type_name, const PfxKind *kind);
/* NULL if the type is no effect element. */
const PfxKind *pfx_element_type_get_kind (GType type);

/* What a stack imposes on its children. */
typedef struct {
  bool bypassed;
  bool redraws;
  guint n_threads;
} PfxOuterSettings;

void pfx_element_set_outer (GstElement *element, PfxOuterSettings outer);

/* Reports a shader that did not parse. */
[[nodiscard]] bool pfx_element_check_shader (
    GstElement *element, GError **error);
/* Reads its files and starts to watch them, as going to PAUSED does. */
[[nodiscard]] bool pfx_element_start (GstElement *element, GError **error);
/* Undoes that. No frame may be passing. */
void pfx_element_stop (GstElement *element);
bool pfx_element_may_change_caps (GstElement *element);
