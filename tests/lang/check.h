/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shaders from snippets, and assertions on what they draw. */

#pragma once

#include "fake-host.h"

/* The pixel that is checked, and its uv. */
constexpr gint CHECK_X = 3;
constexpr gint CHECK_Y = 5;
constexpr double CHECK_U = (CHECK_X + 0.5) / FAKE_WIDTH;
constexpr double CHECK_V = (CHECK_Y + 0.5) / FAKE_HEIGHT;

/* One pass, on line 1 but for the snippets' own line breaks. `body` has uv in
 * scope and returns the colour. */
char *shader_text (const char *properties, const char *state,
    const char *declarations, const char *body);
FakeHost *load_text (const char *text);
FakeHost *load_shader (const char *properties, const char *state,
    const char *declarations, const char *body);

void assert_pass (FakeHost *fake, guint pass, const double expected[4]);
#define assert_colour(fake, ...) \
  assert_pass (fake, 0, (const double[4]) { __VA_ARGS__ })

typedef struct {
  const char *declarations, *body;
  double expected[4];
} Example;

/* Each with uv as a variable, and again as a constant. */
void assert_examples (const Example *examples, guint n);

/* Loading fails with a message that holds `part`. */
void assert_refused (const char *text, const char *part);

/* Gives its path, in a folder that goes when the test ends. */
char *write_file (const char *name, const char *text);
