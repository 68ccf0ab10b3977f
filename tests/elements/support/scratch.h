/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Starting a test program, and the folder for its files. */

#pragma once

#include <glib.h>

/* Starts GLib's tests and GStreamer. */
void test_init (int *argc, char ***argv);
/* Runs the tests and removes the scratch folder. */
int test_run (void);

/* Brackets a call in which other people's code is known to leak. */
void test_overlook_leaks (bool overlook);

/* Paths last as long as the program. Writing makes folders, and replaces a file
 * by renaming, as editors do. */
const char *test_path (const char *name);
const char *test_write (const char *name, const char *text);
const char *test_write_bytes (const char *name, const char *bytes, gsize size);

/* Writes a one-pass shader: `declarations` come before a fragment function
 * whose `body` changes the pixel `c`, which is at `i.uv`. */
const char *test_write_shader (const char *name, const char *properties,
    const char *tags, const char *declarations, const char *body);
