/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finding and reading the files of one effect, each once. */

#pragma once

#include "lang/lexer.h"

typedef struct {
  const char *folder; /* of the shader */
  GHashTable *tokens; /* path to PfxTokens */
  GArray *on_disk; /* paths */
} PfxFiles;

void pfx_files_init (PfxFiles *files, PfxArena *arena, const char *shader);

bool pfx_is_resource (const char *path);
/* Reads a regular file or a resource:// URI, as far as just past the limit. */
GBytes *pfx_read_file (const char *path, GError **error);

/* Faults are reported `at`. */
PfxTokens pfx_files_open (
    PfxJob *job, PfxFiles *files, const char *path, PfxLocation at);
/* The path of what `#include "name"`, written `at`, means. */
const char *pfx_files_find (
    PfxJob *job, const PfxFiles *files, const char *name, PfxLocation at);
