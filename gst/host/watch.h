/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Noticing that files were saved, with no main loop. Files are polled, which
 * sees through symbolic links, renames and network file systems alike. */

#pragma once

#include <glib-object.h>

/* The state that a file was read in. */
typedef struct {
  char *path; /* or NULL */
  guint64 when_read, when_polled;
} PfxStamp;

/* Call before reading the file, so that no save is missed. */
void pfx_stamp_take (PfxStamp *stamp, const char *path);
void pfx_stamp_clear (PfxStamp *stamp);
bool pfx_stamp_is_stale (const PfxStamp *stamp);
/* True once the file has changed and then stayed still since the last call. */
bool pfx_stamp_poll (PfxStamp *stamp);

/* Calls `poll` a few times a second, from one thread that all watches share.
 * The watch does not keep `object` alive. */
void pfx_watch_start (gpointer object, void (*poll) (gpointer object));
/* Waits for a call in progress, so hold no lock that it takes. */
void pfx_watch_stop (gpointer object);
