/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's effect and values, shared between the threads that edit them and
 * the one that streams. Edits gather in a draft, and frames see them only once
 * it is published, so a change of several properties lands whole. */

#pragma once

#include "render/scene.h"

#include <glib-object.h>

/* The ids of the properties that are not the effect's own. */
typedef enum {
  PFX_ID_ENABLED = 1,
  PFX_ID_SEED,
  PFX_ID_N_THREADS,
  PFX_ID_REDRAW,
  PFX_ID_PASS,
  PFX_N_COMMON_IDS
} PfxCommonId;

/* Holds its references. Zeroed, it is empty. */
typedef struct {
  PfxEffect *effect; /* or NULL */
  PfxValue *values;
  double common[PFX_N_COMMON_IDS];
  guint64 version; /* differs if anything else does */
} PfxSnapshot;

void pfx_snapshot_clear (PfxSnapshot *snapshot);

typedef struct PfxSettings PfxSettings;

PfxSettings *pfx_settings_new (void);
void pfx_settings_free (PfxSettings *settings);

/* Keeps the values that were set, by name. From now on, ids are those of the
 * type `owner`. */
void pfx_settings_set_effect (
    PfxSettings *settings, PfxEffect *effect, GType owner);

/* Both fail if `pspec` belongs to an effect that has been replaced. A value set
 * `at_once`, which must not name a file, is published by itself. */
bool pfx_settings_set (PfxSettings *settings, guint id, GParamSpec *pspec,
    const GValue *value, bool at_once);
bool pfx_settings_get (
    PfxSettings *settings, guint id, GParamSpec *pspec, GValue *value);

typedef enum {
  PFX_LOAD_NOTHING,
  PFX_LOAD_NEWLY_NAMED,
  PFX_LOAD_ALL_OUTDATED /* also files that have changed, or that failed */
} PfxLoad;

/* Both read files in the calling thread, and return whether frames will change.
 * A file that fails sets `error`, and what it would have replaced stays. */
bool pfx_settings_publish (PfxSettings *settings, PfxLoad load, GError **error);
bool pfx_settings_poll_files (PfxSettings *settings, GError **error);

bool pfx_settings_has_draft (PfxSettings *settings);
/* Brings `snapshot` up to date with what is published. */
void pfx_settings_snapshot (PfxSettings *settings, PfxSnapshot *snapshot);
