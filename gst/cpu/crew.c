/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/crew.h"

#define MAX_THREADS 64
/* Lanes times code cost that are worth waking a thread for: about 30 us. */
#define WORK_PER_THREAD 1500000
#define BANDS_PER_THREAD 6

typedef struct {
  PfxCrew *crew;
  PfxCursor *cursors[2];
} Member;

struct PfxCrew {
  GThreadPool *pool;
  guint size, processors;
  Member members[MAX_THREADS];

  GMutex lock;
  GCond finished;
  guint working;

  const PfxRun *runs[2];
  const PfxSpan *spans;
  gint rows, band, next_row;
};

static PfxSpan
span_of (const PfxCrew *crew, gint row)
{
  return crew->spans ? crew->spans[row] : (PfxSpan){ 0, crew->runs[0]->lanes };
}

/* Rows with the same span go together, so that copies can be long. */
static void
run_band (const PfxCrew *crew, Member *member, gint first, gint end)
{
  for (PfxSpan rows = { first, first }; rows.end < end; rows.start = rows.end) {
    PfxSpan span = span_of (crew, rows.start);

    while (rows.end < end && span_of (crew, rows.end).start == span.start &&
        span_of (crew, rows.end).end == span.end)
      rows.end++;
    if (crew->runs[1])
      pfx_cursor_run (member->cursors[1], rows, (PfxSpan){ 0, span.start });
    pfx_cursor_run (member->cursors[0], rows, span);
    if (crew->runs[1])
      pfx_cursor_run (member->cursors[1], rows,
          (PfxSpan){ span.end, crew->runs[0]->lanes });
  }
}

static void
take_bands (Member *member)
{
  PfxCrew *crew = member->crew;

  for (guint i = 0; i < 2 && crew->runs[i]; i++) {
    if (!member->cursors[i])
      member->cursors[i] = pfx_cursor_new ();
    pfx_cursor_begin (member->cursors[i], crew->runs[i]);
  }
  for (gint first;
       (first = g_atomic_int_add (&crew->next_row, crew->band)) < crew->rows;)
    run_band (crew, member, first, MIN (first + crew->band, crew->rows));
}

static void
help (gpointer member, gpointer data)
{
  PfxCrew *crew = data;

  /* Taking the lock shows ThreadSanitizer the order that GLib's queue gives. */
  g_mutex_lock (&crew->lock);
  g_mutex_unlock (&crew->lock);
  take_bands (member);
  g_mutex_lock (&crew->lock);
  if (--crew->working == 0)
    g_cond_signal (&crew->finished);
  g_mutex_unlock (&crew->lock);
}

PfxCrew *
pfx_crew_new (void)
{
  PfxCrew *crew = g_new0 (PfxCrew, 1);

  g_mutex_init (&crew->lock);
  g_cond_init (&crew->finished);
  crew->pool = g_thread_pool_new (help, crew, MAX_THREADS, FALSE, NULL);
  crew->size = crew->processors = MIN (g_get_num_processors (), MAX_THREADS);
  for (guint i = 0; i < MAX_THREADS; i++)
    crew->members[i].crew = crew;
  return crew;
}

void
pfx_crew_free (PfxCrew *crew)
{
  g_thread_pool_free (crew->pool, FALSE, TRUE);
  for (guint i = 0; i < MAX_THREADS; i++)
    for (guint j = 0; j < 2; j++)
      g_clear_pointer (&crew->members[i].cursors[j], pfx_cursor_free);
  g_mutex_clear (&crew->lock);
  g_cond_clear (&crew->finished);
  g_free (crew);
}

void
pfx_crew_set_size (PfxCrew *crew, guint n_threads)
{
  crew->size = n_threads ? MIN (n_threads, MAX_THREADS) : crew->processors;
}

void
pfx_crew_run (PfxCrew *crew, const PfxRun *inside, const PfxRun *outside,
    const PfxSpan *spans)
{
  gint rows = inside->rows;
  guint n = 1;

  if (crew->size > 1) {
    guint64 work =
        (guint64) inside->lanes * rows * pfx_code_cost (inside->code);

    n = CLAMP (work / WORK_PER_THREAD, 1, MIN (crew->size, (guint) rows));
  }
  g_mutex_lock (&crew->lock);
  crew->runs[0] = inside;
  crew->runs[1] = outside;
  crew->spans = spans;
  crew->rows = rows;
  crew->band = n == 1 ? rows : (rows - 1) / (gint) (n * BANDS_PER_THREAD) + 1;
  crew->next_row = 0;
  crew->working = n - 1;
  g_mutex_unlock (&crew->lock);

  for (guint i = 1; i < n; i++)
    g_thread_pool_push (crew->pool, &crew->members[i], NULL);
  take_bands (&crew->members[0]);

  g_mutex_lock (&crew->lock);
  while (crew->working > 0)
    g_cond_wait (&crew->finished, &crew->lock);
  g_mutex_unlock (&crew->lock);
}
