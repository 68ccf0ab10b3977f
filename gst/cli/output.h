/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A file that appears under its name only once it is whole. */

#pragma once

#include "cli/commands.h"

typedef struct {
  const char *path;
  gboolean overwrites;
  char *draft; /* the hidden file beside it, to write to */
} PfxOutput;

[[nodiscard]] bool pfx_output_begin (PfxOutput *output, GError **error);
[[nodiscard]] bool pfx_output_commit (PfxOutput *output, GError **error);
/* Deletes a draft that was not committed. */
void pfx_output_clear (PfxOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfxOutput, pfx_output_clear)
