/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Running the postfx command in the scratch folder, and reading what it made.
 */

#pragma once

#include "support/frame.h"
#include "support/scratch.h"

#include <gio/gio.h>

/* Like test_init (), and enters the scratch folder. */
void command_init (int *argc, char ***argv);

/* The arguments are split as a shell would. Standard error joins the output. */
GSubprocess *command_start (const char *arguments);
/* `status` is negative for death by that signal. The output must match the
 * regular expression. */
void command_finish (GSubprocess *process, gint status, const char *pattern);
void command_expect (const char *arguments, gint status, const char *pattern);
/* It must succeed, and say nothing. */
void command_run (const char *arguments);

/* Runs a pipeline to its end, and returns the frames that reach "out", if it
 * has an appsink of that name, as TestFrames. */
GPtrArray *launch (const char *description);
GPtrArray *decode (const char *path);

/* The largest difference in any channel of two colours 0xRRGGBB. */
guint colour_distance (guint a, guint b);
