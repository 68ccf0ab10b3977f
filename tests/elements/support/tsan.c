/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GLib and GStreamer are not instrumented, and GLib's locks are bare futexes,
 * so ThreadSanitizer cannot see the order that they give. These stand in front
 * of the libraries' functions and tell it. */

#define _GNU_SOURCE

#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) \
  ({ \
    static void *address; \
    if (!__atomic_load_n (&address, __ATOMIC_RELAXED)) \
      __atomic_store_n ( \
          &address, dlsym (RTLD_NEXT, #function), __ATOMIC_RELAXED); \
    (__typeof__ (&(function))) __atomic_load_n (&address, __ATOMIC_RELAXED); \
  })

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  gboolean signalled;

  __tsan_release (mutex);
  signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

/* Whoever drops the last reference comes after all who dropped one. */
static void
begin_drop (gpointer object)
{
  __tsan_release (object);
  __tsan_acquire (object);
}

void (g_object_unref) (gpointer object)
{
  begin_drop (object);
  REAL (g_object_unref) (object);
}

void
gst_mini_object_unref (GstMiniObject *object)
{
  begin_drop (object);
  REAL (gst_mini_object_unref) (object);
}

void
g_ptr_array_unref (GPtrArray *array)
{
  begin_drop (array);
  REAL (g_ptr_array_unref) (array);
}

void
g_atomic_rc_box_release_full (gpointer box, GDestroyNotify clear)
{
  begin_drop (box);
  REAL (g_atomic_rc_box_release_full) (box, clear);
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  REAL (g_once_init_leave) (location, result);
}

typedef struct {
  GFunc work;
  gpointer data;
} Worker;

static void
acquire_and_work (gpointer task, gpointer data)
{
  const Worker *worker = data;

  __tsan_acquire (task);
  worker->work (task, worker->data);
}

GThreadPool *
g_thread_pool_new (GFunc func, gpointer user_data, gint max_threads,
    gboolean exclusive, GError **error)
{
  Worker worker = { func, user_data };

  return REAL (g_thread_pool_new) (acquire_and_work,
      g_memdup2 (&worker, sizeof worker), max_threads, exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  __tsan_release (data);
  return REAL (g_thread_pool_push) (pool, data, error);
}

const char *__tsan_default_options (void);
const char *__tsan_default_suppressions (void);

/* Reordering a stack reverses the order of its children's stream locks, which
 * is safe under the stack's own. The soak test has a watchdog for deadlocks. */
const char *
__tsan_default_options (void)
{
  return "detect_deadlocks=0";
}

/* GLib locks a thread pool's queue where no wrapper can see. Some plugins'
 * libraries misuse their locks while they are scanned. */
const char *
__tsan_default_suppressions (void)
{
  return "race:g_queue_pop_tail\n"
         "mutex:ld-linux\nmutex:libOpenNI2\nmutex:libdirect\n";
}
