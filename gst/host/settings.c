/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/settings.h"

#include "assets/texture.h"
#include "host/properties.h"
#include "host/watch.h"

#include <math.h>
#include <string.h>

/* What is known of a property besides its value. */
typedef struct {
  guint8 was_set; /* a bit for each component */
  char *file;

  /* Of the last attempt to read it; guarded by `loading`. */
  PfxStamp stamp;
  PfxLutLayout layout;
  bool failed;
} Entry;

struct PfxSettings {
  /* Held while files are read, so never taken for a frame. The draft's effect
   * changes only under both locks. */
  GMutex loading;
  GMutex lock;
  PfxSnapshot draft, published;
  Entry *entries; /* for the draft's effect */
  GType owner;
  bool has_draft;
};

static guint
count_values (const PfxSnapshot *snapshot)
{
  return snapshot->effect ? snapshot->effect->n_properties : 0;
}

static void
value_clear (PfxValue *value)
{
  g_clear_pointer (&value->texture, pfx_image_unref);
  g_clear_pointer (&value->lut, pfx_lut_unref);
}

static void
value_share_files (PfxValue *to, const PfxValue *from)
{
  value_clear (to);
  to->texture = from->texture ? pfx_image_ref (from->texture) : nullptr;
  to->lut = from->lut ? pfx_lut_ref (from->lut) : nullptr;
}

void
pfx_snapshot_clear (PfxSnapshot *snapshot)
{
  for (guint i = 0; i < count_values (snapshot); i++)
    value_clear (&snapshot->values[i]);
  g_clear_pointer (&snapshot->values, g_free);
  g_clear_pointer (&snapshot->effect, pfx_effect_unref);
  snapshot->version = 0;
}

static void
snapshot_reset (PfxSnapshot *snapshot, PfxEffect *effect)
{
  pfx_snapshot_clear (snapshot);
  snapshot->effect = effect ? pfx_effect_ref (effect) : nullptr;
  snapshot->values = g_new0 (PfxValue, count_values (snapshot));
}

/* Leaves the version alone. */
static void
snapshot_copy (PfxSnapshot *to, const PfxSnapshot *from)
{
  guint64 version = to->version;

  if (to->effect != from->effect)
    snapshot_reset (to, from->effect);
  for (guint i = 0; i < count_values (from); i++) {
    memcpy (to->values[i].numbers, from->values[i].numbers,
        sizeof to->values[i].numbers);
    value_share_files (&to->values[i], &from->values[i]);
  }
  memcpy (to->common, from->common, sizeof to->common);
  to->version = version;
}

PfxSettings *
pfx_settings_new (void)
{
  PfxSettings *settings = g_new0 (PfxSettings, 1);

  g_mutex_init (&settings->loading);
  g_mutex_init (&settings->lock);
  settings->draft.common[PFX_ID_ENABLED] = true;
  settings->draft.common[PFX_ID_PASS] = -1;
  settings->published = settings->draft;
  settings->published.version = 1;
  return settings;
}

static void
entries_free (Entry *entries, guint count)
{
  for (guint i = 0; i < count; i++) {
    g_free (entries[i].file);
    pfx_stamp_clear (&entries[i].stamp);
  }
  g_free (entries);
}

void
pfx_settings_free (PfxSettings *settings)
{
  entries_free (settings->entries, count_values (&settings->draft));
  pfx_snapshot_clear (&settings->draft);
  pfx_snapshot_clear (&settings->published);
  g_mutex_clear (&settings->loading);
  g_mutex_clear (&settings->lock);
  g_free (settings);
}

static void
carry_choice (const PfxProperty *old, double value, const PfxProperty *property,
    double *carried)
{
  for (guint i = 0; i < old->n_choices; i++)
    for (guint j = 0; j < property->n_choices; j++)
      if (old->choices[i].value == value &&
          g_str_equal (old->choices[i].nick, property->choices[j].nick))
        *carried = property->choices[j].value;
}

static bool
is_number (const PfxProperty *property)
{
  return property->kind == PFX_PROPERTY_FLOAT ||
      property->kind == PFX_PROPERTY_INT;
}

static void
carry_value (const PfxProperty *old, const PfxValue *value, guint was_set,
    const PfxProperty *property, PfxValue *carried)
{
  if (pfx_property_is_file (property)) {
    value_share_files (carried, value);
  } else if (property->kind == PFX_PROPERTY_ENUM) {
    carry_choice (old, value->numbers[0], property, &carried->numbers[0]);
  } else if (is_number (property)) {
    double number = property->kind == PFX_PROPERTY_INT
        ? round (value->numbers[0])
        : value->numbers[0];

    carried->numbers[0] = CLAMP (number, property->min, property->max);
  } else {
    for (guint i = 0; i < 4; i++)
      if (was_set >> i & 1 || property->kind == PFX_PROPERTY_COLOR)
        carried->numbers[i] = value->numbers[i];
  }
}

/* A value that nobody set is not carried, so that it follows a new default. */
static void
inherit (PfxSettings *settings, guint index, const PfxSnapshot *old,
    Entry *old_entries)
{
  const PfxProperty *property = &settings->draft.effect->properties[index];

  for (guint i = 0; i < count_values (old); i++) {
    const PfxProperty *namesake = &old->effect->properties[i];

    if (old_entries[i].was_set &&
        g_str_equal (namesake->name, property->name) &&
        (namesake->kind == property->kind ||
            (is_number (namesake) && is_number (property)))) {
      carry_value (namesake, &old->values[i], old_entries[i].was_set, property,
          &settings->draft.values[index]);
      settings->entries[index] = old_entries[i];
      old_entries[i] = (Entry){};
    }
  }
}

void
pfx_settings_set_effect (PfxSettings *settings, PfxEffect *effect, GType owner)
{
  PfxSnapshot old = {};
  Entry *old_entries;

  g_mutex_lock (&settings->loading);
  g_mutex_lock (&settings->lock);
  snapshot_copy (&old, &settings->draft);
  old_entries = settings->entries;
  snapshot_reset (&settings->draft, effect);
  settings->entries = g_new0 (Entry, count_values (&settings->draft));
  for (guint i = 0; i < count_values (&settings->draft); i++) {
    pfx_property_get_initial (
        &effect->properties[i], settings->draft.values[i].numbers);
    inherit (settings, i, &old, old_entries);
  }
  settings->owner = owner;
  settings->has_draft = true;
  g_mutex_unlock (&settings->lock);
  g_mutex_unlock (&settings->loading);

  entries_free (old_entries, count_values (&old));
  pfx_snapshot_clear (&old);
}

static void
snapshot_store (PfxSnapshot *snapshot, guint id, const GValue *value)
{
  if (id < PFX_N_COMMON_IDS) {
    snapshot->common[id] = pfx_value_get_number (value);
  } else {
    guint index = PFX_ID_PROPERTY (id);

    pfx_property_store (&snapshot->effect->properties[index],
        PFX_ID_COMPONENT (id), value, snapshot->values[index].numbers);
  }
}

bool
pfx_settings_set (PfxSettings *settings, guint id, GParamSpec *pspec,
    const GValue *value, bool at_once)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&settings->lock);

  if (id >= PFX_FIRST_EFFECT_ID) {
    Entry *entry;

    if (pspec->owner_type != settings->owner)
      return false;
    entry = &settings->entries[PFX_ID_PROPERTY (id)];
    entry->was_set |= 1 << PFX_ID_COMPONENT (id);
    if (G_VALUE_HOLDS_STRING (value)) {
      g_free (entry->file);
      entry->file = pfx_value_dup_text (value);
      settings->has_draft = true;
      return true;
    }
  }

  snapshot_store (&settings->draft, id, value);
  if (at_once && settings->published.effect == settings->draft.effect) {
    snapshot_store (&settings->published, id, value);
    settings->published.version++;
  } else {
    settings->has_draft = true;
  }
  return true;
}

bool
pfx_settings_get (
    PfxSettings *settings, guint id, GParamSpec *pspec, GValue *value)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&settings->lock);
  const PfxSnapshot *draft = &settings->draft;
  guint index = PFX_ID_PROPERTY (id);

  if (id < PFX_N_COMMON_IDS)
    pfx_value_set_number (value, draft->common[id]);
  else if (pspec->owner_type != settings->owner)
    return false;
  else if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, settings->entries[index].file);
  else
    pfx_property_fetch (&draft->effect->properties[index],
        PFX_ID_COMPONENT (id), draft->values[index].numbers, value);
  return true;
}

/* Adds to `errors`, since one change may name several files. */
static bool
read_file (const PfxProperty *property, Entry *entry, const char *path,
    PfxValue *value, GError **errors)
{
  GError *error = nullptr;

  pfx_stamp_take (&entry->stamp, path);
  if (path && property->kind == PFX_PROPERTY_LUT)
    value->lut = pfx_lut_load (entry->stamp.path, entry->layout, &error);
  else if (path)
    value->texture = pfx_texture_load (entry->stamp.path, &error);

  entry->failed = error != nullptr;
  if (!error)
    return true;
  if (errors && *errors) {
    g_prefix_error (&error, "%s\n", (*errors)->message);
    g_clear_error (errors);
  }
  g_propagate_error (errors, error);
  return false;
}

static void
load_if_needed (
    PfxSettings *settings, guint index, PfxLoad load, GError **error)
{
  const PfxProperty *property = &settings->draft.effect->properties[index];
  Entry *entry = &settings->entries[index];
  PfxLutLayout layout = PFX_LUT_AUTO;
  g_autofree char *path = nullptr;
  PfxValue value = {};

  g_mutex_lock (&settings->lock);
  path = g_strdup (entry->file);
  if (property->kind == PFX_PROPERTY_LUT && property->layout_property >= 0)
    layout = (PfxLutLayout) settings->draft.values[property->layout_property]
                 .numbers[0];
  g_mutex_unlock (&settings->lock);

  if (g_strcmp0 (path, entry->stamp.path) == 0 && layout == entry->layout &&
      !(load == PFX_LOAD_ALL_OUTDATED &&
          (entry->failed || pfx_stamp_is_stale (&entry->stamp))))
    return;

  entry->layout = layout;
  if (read_file (property, entry, path, &value, error)) {
    g_mutex_lock (&settings->lock);
    value_share_files (&settings->draft.values[index], &value);
    settings->has_draft = true;
    g_mutex_unlock (&settings->lock);
    value_clear (&value);
  }
}

bool
pfx_settings_publish (PfxSettings *settings, PfxLoad load, GError **error)
{
  g_autoptr (GMutexLocker) loading = g_mutex_locker_new (&settings->loading);
  bool changed;

  for (guint i = 0; i < count_values (&settings->draft); i++)
    if (load != PFX_LOAD_NOTHING &&
        pfx_property_is_file (&settings->draft.effect->properties[i]))
      load_if_needed (settings, i, load, error);

  g_mutex_lock (&settings->lock);
  changed = settings->has_draft;
  if (changed) {
    snapshot_copy (&settings->published, &settings->draft);
    settings->published.version++;
    settings->has_draft = false;
  }
  g_mutex_unlock (&settings->lock);
  return changed;
}

bool
pfx_settings_poll_files (PfxSettings *settings, GError **error)
{
  g_autoptr (GMutexLocker) loading = g_mutex_locker_new (&settings->loading);
  bool changed = false;

  for (guint i = 0; i < count_values (&settings->draft); i++) {
    Entry *entry = &settings->entries[i];
    PfxValue value = {};

    if (!pfx_stamp_poll (&entry->stamp) ||
        !read_file (&settings->draft.effect->properties[i], entry,
            entry->stamp.path, &value, error))
      continue;

    /* The rest of the draft may be half of someone's change. */
    g_mutex_lock (&settings->lock);
    value_share_files (&settings->draft.values[i], &value);
    if (settings->published.effect == settings->draft.effect) {
      value_share_files (&settings->published.values[i], &value);
      settings->published.version++;
    }
    g_mutex_unlock (&settings->lock);
    value_clear (&value);
    changed = true;
  }
  return changed;
}

bool
pfx_settings_has_draft (PfxSettings *settings)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&settings->lock);

  return settings->has_draft;
}

void
pfx_settings_snapshot (PfxSettings *settings, PfxSnapshot *snapshot)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&settings->lock);

  if (snapshot->version != settings->published.version) {
    snapshot_copy (snapshot, &settings->published);
    snapshot->version = settings->published.version;
  }
}
