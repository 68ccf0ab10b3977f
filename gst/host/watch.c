/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/watch.h"

#include <glib/gstdio.h>

constexpr GTimeSpan POLL_INTERVAL = 50 * G_TIME_SPAN_MILLISECOND;

typedef struct {
  GWeakRef object;
  void (*poll) (gpointer object);
} Watch;

static GMutex lock;
static GCond call_ended;
static GHashTable *watches; /* by the object's address */
static GThread *poller;
static gpointer being_polled;

static guint64
fingerprint (const char *path)
{
  GStatBuf file;
  guint64 hash = 0;

  if (!path || g_stat (path, &file) != 0)
    return 0;

  const guint64 facts[] = { file.st_ino, file.st_size, file.st_mtim.tv_sec,
    file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec };

  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    hash = (hash + facts[i]) * 0x9e3779b97f4a7c15;
  return hash;
}

void
pfx_stamp_take (PfxStamp *stamp, const char *path)
{
  char *old_path = stamp->path;

  stamp->path = g_strdup (path);
  stamp->when_read = stamp->when_polled = fingerprint (path);
  g_free (old_path);
}

void
pfx_stamp_clear (PfxStamp *stamp)
{
  pfx_stamp_take (stamp, nullptr);
}

bool
pfx_stamp_is_stale (const PfxStamp *stamp)
{
  return fingerprint (stamp->path) != stamp->when_read;
}

bool
pfx_stamp_poll (PfxStamp *stamp)
{
  guint64 before = stamp->when_polled;

  stamp->when_polled = fingerprint (stamp->path);
  return stamp->when_polled != stamp->when_read && stamp->when_polled == before;
}

static void
watch_free (gpointer data)
{
  Watch *watch = data;

  g_weak_ref_clear (&watch->object);
  g_free (watch);
}

/* Called with the lock, which it lets go meanwhile. */
static void
poll_object (gpointer address)
{
  Watch *watch = g_hash_table_lookup (watches, address);
  gpointer object = watch ? g_weak_ref_get (&watch->object) : nullptr;
  void (*poll) (gpointer object);

  if (!object)
    return;
  poll = watch->poll;
  being_polled = object;
  g_mutex_unlock (&lock);
  poll (object);
  g_object_unref (object);
  g_mutex_lock (&lock);
  being_polled = nullptr;
  g_cond_broadcast (&call_ended);
}

static gpointer
poll_while_watching (gpointer data)
{
  bool watching = true;

  while (watching) {
    g_autoptr (GList) addresses = nullptr;

    g_usleep (POLL_INTERVAL);
    g_mutex_lock (&lock);
    addresses = g_hash_table_get_keys (watches);
    for (const GList *address = addresses; address; address = address->next)
      poll_object (address->data);
    watching = g_hash_table_size (watches) > 0;
    if (!watching)
      g_clear_pointer (&poller, g_thread_unref);
    g_mutex_unlock (&lock);
  }
  return nullptr;
}

void
pfx_watch_start (gpointer object, void (*poll) (gpointer object))
{
  Watch *watch = g_new (Watch, 1);

  g_weak_ref_init (&watch->object, object);
  watch->poll = poll;

  g_mutex_lock (&lock);
  if (!watches)
    watches = g_hash_table_new_full (nullptr, nullptr, nullptr, watch_free);
  g_hash_table_insert (watches, object, watch);
  if (!poller)
    poller = g_thread_new ("postfx-watch", poll_while_watching, nullptr);
  g_mutex_unlock (&lock);
}

void
pfx_watch_stop (gpointer object)
{
  g_mutex_lock (&lock);
  if (watches)
    g_hash_table_remove (watches, object);
  while (being_polled == object && g_thread_self () != poller)
    g_cond_wait (&call_ended, &lock);
  g_mutex_unlock (&lock);
}
