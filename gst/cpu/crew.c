/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The caller works too, and never waits for a helper that has not yet begun. */

#include "cpu/crew.h"

constexpr gint MAX_THREADS = 64;
/* Lanes times code cost that are worth another thread: about 20 us. */
constexpr gint WORK_PER_THREAD = 1'000'000;
/* Bands shrink toward the end, so that all threads finish together. */
constexpr gint BANDS_PER_THREAD = 3;
constexpr gint SMALLEST_BAND = 2;
/* The next stage starts sooner than a sleeping thread could be woken. */
constexpr gint LINGER_MICROSECONDS = 60;

typedef struct {
  PfxCrew *crew;
  GThread *thread;
  PfxCursor *cursors[2];
} Member;

struct PfxCrew {
  guint size, processors;
  Member members[MAX_THREADS];

  GMutex lock;
  GCond opened, finished;
  gint vacancies, working; /* changed under the lock, but read without it */
  bool dismissed;

  const PfxRun *runs[2];
  const PfxSpan *spans;
  gint n_bands, next_row;
};

static PfxSpan
span_of (const PfxCrew *crew, gint row)
{
  return crew->spans ? crew->spans[row] : (PfxSpan){ 0, crew->runs[0]->lanes };
}

/* Rows with the same span go together, so that copies can be long. */
static void
run_band (const PfxCrew *crew, Member *member, PfxSpan band)
{
  const PfxRun *run = crew->runs[0];

  for (PfxSpan rows = { band.start, band.start }; rows.end < band.end;
      rows.start = rows.end) {
    PfxSpan span = span_of (crew, rows.start);

    while (rows.end < band.end &&
        span_of (crew, rows.end).start == span.start &&
        span_of (crew, rows.end).end == span.end)
      rows.end++;
    if (crew->runs[1])
      pfx_cursor_run (member->cursors[1], rows, (PfxSpan){ 0, span.start });
    pfx_cursor_run (member->cursors[0], rows, span);
    if (crew->runs[1])
      pfx_cursor_run (
          member->cursors[1], rows, (PfxSpan){ span.end, run->lanes });
    if (crew->runs[1] || span.start < span.end)
      pfx_fill_margins (&run->images[run->destination],
          (PfxSpan){
              rows.start * run->block_height, rows.end * run->block_height });
  }
}

static PfxSpan
next_band (PfxCrew *crew)
{
  gint rows = crew->runs[0]->rows;
  PfxSpan band;

  do {
    band.start = g_atomic_int_get (&crew->next_row);
    band.end = MIN (
        band.start + MAX ((rows - band.start) / crew->n_bands, SMALLEST_BAND),
        rows);
  } while (!g_atomic_int_compare_and_exchange (
      &crew->next_row, band.start, band.end));
  return band;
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
  for (PfxSpan band = next_band (crew); band.start < band.end;
      band = next_band (crew))
    run_band (crew, member, band);
}

static void
linger_while (const gint *count, bool is_zero)
{
  gint64 end = g_get_monotonic_time () + LINGER_MICROSECONDS;

  while ((g_atomic_int_get (count) == 0) == is_zero &&
      g_get_monotonic_time () < end)
    g_thread_yield ();
}

static bool
await_vacancy (PfxCrew *crew)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&crew->lock);

  while (crew->vacancies == 0 && !crew->dismissed)
    g_cond_wait (&crew->opened, &crew->lock);
  if (crew->dismissed)
    return false;
  g_atomic_int_add (&crew->vacancies, -1);
  g_atomic_int_inc (&crew->working);
  return true;
}

static gpointer
help (gpointer member)
{
  PfxCrew *crew = ((Member *) member)->crew;

  while (await_vacancy (crew)) {
    take_bands (member);
    g_mutex_lock (&crew->lock);
    g_atomic_int_set (&crew->vacancies, 0);
    if (g_atomic_int_dec_and_test (&crew->working))
      g_cond_signal (&crew->finished);
    g_mutex_unlock (&crew->lock);
    linger_while (&crew->vacancies, true);
  }
  return nullptr;
}

PfxCrew *
pfx_crew_new (void)
{
  PfxCrew *crew = g_new0 (PfxCrew, 1);

  g_mutex_init (&crew->lock);
  g_cond_init (&crew->opened);
  g_cond_init (&crew->finished);
  crew->size = crew->processors = MIN (g_get_num_processors (), MAX_THREADS);
  for (guint i = 0; i < MAX_THREADS; i++)
    crew->members[i].crew = crew;
  return crew;
}

void
pfx_crew_free (PfxCrew *crew)
{
  g_mutex_lock (&crew->lock);
  crew->dismissed = true;
  g_cond_broadcast (&crew->opened);
  g_mutex_unlock (&crew->lock);
  for (guint i = 0; i < MAX_THREADS; i++) {
    g_clear_pointer (&crew->members[i].thread, g_thread_join);
    for (guint j = 0; j < 2; j++)
      g_clear_pointer (&crew->members[i].cursors[j], pfx_cursor_free);
  }
  g_mutex_clear (&crew->lock);
  g_cond_clear (&crew->opened);
  g_cond_clear (&crew->finished);
  g_free (crew);
}

void
pfx_crew_set_size (PfxCrew *crew, guint n_threads)
{
  crew->size = n_threads ? MIN (n_threads, MAX_THREADS) : crew->processors;
}

static gint
count_threads (const PfxCrew *crew, const PfxRun *run)
{
  if (crew->size == 1)
    return 1;

  guint64 work = (guint64) run->lanes * run->rows * pfx_code_cost (run->code);
  return (gint) CLAMP (
      work / WORK_PER_THREAD, 1, MIN (crew->size, (guint) run->rows));
}

void
pfx_crew_run (PfxCrew *crew, const PfxRun *inside, const PfxRun *outside,
    const PfxSpan *spans)
{
  gint n = count_threads (crew, inside);

  /* Without a helper that the system refuses, the others do its share. */
  for (gint i = 1; i < n; i++)
    if (!crew->members[i].thread)
      crew->members[i].thread =
          g_thread_try_new ("postfx", help, &crew->members[i], nullptr);

  g_mutex_lock (&crew->lock);
  crew->runs[0] = inside;
  crew->runs[1] = outside;
  crew->spans = spans;
  crew->n_bands = n == 1 ? 1 : n * BANDS_PER_THREAD;
  crew->next_row = 0;
  g_atomic_int_set (&crew->vacancies, n - 1);
  g_mutex_unlock (&crew->lock);
  if (n > 1)
    g_cond_broadcast (&crew->opened);

  take_bands (&crew->members[0]);
  if (n == 1)
    return;
  linger_while (&crew->working, false);
  g_mutex_lock (&crew->lock);
  g_atomic_int_set (&crew->vacancies, 0);
  while (crew->working > 0)
    g_cond_wait (&crew->finished, &crew->lock);
  g_mutex_unlock (&crew->lock);
}
