/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Any text loads or gets a message that names its place, and whatever loads
 * lowers to a well-typed graph or does the same. */

#include "fuzz.h"

#include "../lang/fake-host.h"

static void
check_message (const GError *error)
{
  g_assert_true (g_utf8_validate (error->message, -1, nullptr));
  g_assert_true (g_regex_match_simple (":\\d+:\\d+: ", error->message, 0, 0));
}

static void
check_property (const PfxProperty *property)
{
  g_assert_true (g_ascii_isalpha (*property->name));
  g_assert_true (g_utf8_validate (property->label, -1, nullptr));
  g_assert_true (property->min <= property->initial[0]);
  g_assert_true (property->max >= property->initial[0]);
  g_assert_true (
      property->kind != PFX_PROPERTY_ENUM || property->n_choices > 0);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = nullptr;
  /* Under this name it can include no file on disk. */
  PfxEffect *effect = pfx_effect_parse ((const char *) data, size,
      "resource://" PFX_EFFECTS_RESOURCE "/fuzz.shader", &error);

  if (!effect) {
    check_message (error);
    return 0;
  }

  g_autoptr (FakeHost) fake = fake_host_new (effect);
  double rgba[4];
  for (guint i = 0; i < effect->n_properties; i++)
    check_property (&effect->properties[i]);
  for (guint i = 0; i < effect->n_passes && !error; i++) {
    if (fake_host_lower (fake, i, &error))
      fake_host_pixel (fake, 1, 2, rgba);
    else
      check_message (error);
  }
  return 0;
}
