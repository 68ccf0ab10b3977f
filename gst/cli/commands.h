/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The subcommands, and what they share of the command line. */

#pragma once

#include <gst/gst.h>

/* Its code is the exit status. Errors of other domains exit with 1. */
#define PFX_CLI_ERROR (pfx_cli_error_quark ())
GQuark pfx_cli_error_quark (void);

enum {
  PFX_EXIT_FAILURE = 1,
  PFX_EXIT_USAGE = 2,
  PFX_EXIT_SIGNAL = 128 /* plus the signal's number */
};

/* Both set an error and return false. */
#define pfx_fail(error, ...) \
  (g_set_error (error, PFX_CLI_ERROR, PFX_EXIT_FAILURE, __VA_ARGS__), false)
#define pfx_misuse(error, ...) \
  (g_set_error (error, PFX_CLI_ERROR, PFX_EXIT_USAGE, __VA_ARGS__), false)

static inline bool
pfx_is_interruption (const GError *error)
{
  return error->domain == PFX_CLI_ERROR && error->code > PFX_EXIT_SIGNAL;
}

/* Reads a subcommand's options, then starts GStreamer. Returns the other
 * arguments, of which there must be `least` to `most`. */
GStrv pfx_parse_options (GOptionContext *context, const GOptionEntry *entries,
    char **argv, guint least, guint most, GError **error);

/* "1280x720". NULL leaves the size as it is. */
[[nodiscard]] bool pfx_parse_size (
    const char *text, gint *width, gint *height, GError **error);
/* "90.5", "1:30.5" or "0:01:30.5". NULL leaves the time as it is. */
[[nodiscard]] bool pfx_parse_time (
    const char *text, GstClockTime *time, GError **error);

/* Whether a path ends in a dot and `extension`, in any letter case. */
bool pfx_has_extension (const char *path, const char *extension);

/* argv[0] is the subcommand's name. */
[[nodiscard]] bool pfx_apply (
    GOptionContext *context, char **argv, GError **error);
[[nodiscard]] bool pfx_live (
    GOptionContext *context, char **argv, GError **error);
[[nodiscard]] bool pfx_check (
    GOptionContext *context, char **argv, GError **error);
[[nodiscard]] bool pfx_list (
    GOptionContext *context, char **argv, GError **error);
