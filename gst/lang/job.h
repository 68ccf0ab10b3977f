/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One run of the front end, which the first fault ends.
 *
 * pfx_fail () jumps out of the job. So whatever is allocated across a call that
 * can fail belongs to an arena, and never to g_autoptr. */

#pragma once

#include "lang/arena.h"
#include "lang/limits.h"

#include <setjmp.h>

typedef struct {
  const char *path;
  const char *text; /* ends in a NUL */
  bool is_ours; /* faults in it are blamed on the code that uses it */
} PfxSource;

typedef struct {
  const PfxSource *source;
  guint offset;
} PfxLocation;

typedef struct {
  PfxArena *keep; /* the caller's, for results */
  PfxArena *scratch; /* freed when the job ends */
  gsize steps;
  guint nesting;
  struct PfxMachine *folder; /* evaluates constant expressions */
  GHashTable *parsed; /* for program.c */
  GError *error;
  jmp_buf exit;
} PfxJob;

typedef void (*PfxWork) (PfxJob *job, gpointer data);

/* `job` is zero but for `keep`. */
[[nodiscard]] bool pfx_job_run (
    PfxJob *job, PfxWork work, gpointer data, GError **error);

[[noreturn]] void pfx_fail (
    PfxJob *job, PfxLocation at, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Counts work, so that no input can keep a job running. */
static inline void
pfx_spend (PfxJob *job, PfxLocation at, gsize steps)
{
  job->steps += steps;
  if (job->steps > PFX_MAX_STEPS)
    pfx_fail (
        job, at, "the shader takes over %d steps to compile", PFX_MAX_STEPS);
}

/* These two bracket every recursion that the input drives. */
static inline void
pfx_nest (PfxJob *job, PfxLocation at)
{
  if (++job->nesting > PFX_MAX_NESTING)
    pfx_fail (job, at, "nested more than %d deep", PFX_MAX_NESTING);
}

static inline void
pfx_unnest (PfxJob *job)
{
  job->nesting--;
}
