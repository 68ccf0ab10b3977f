/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lang/job.h"

#include "lang/effect.h"

#include <string.h>

/* Bytes of a long line to show on each side of a fault. */
constexpr gint EXCERPT_REACH = 100;
constexpr gint MAX_CAUSE_LENGTH = 400;

GQuark
pfx_effect_error_quark (void)
{
  return g_quark_from_static_string ("pfx-effect-error-quark");
}

bool
pfx_job_run (PfxJob *job, PfxWork work, gpointer data, GError **error)
{
  job->scratch = pfx_arena_new ();
  if (setjmp (job->exit) == 0)
    work (job, data);
  pfx_arena_free (job->scratch);
  if (!job->error)
    return true;
  g_propagate_error (error, job->error);
  return false;
}

static guint
count_characters (const char *start, const char *end)
{
  g_autofree char *text = g_utf8_make_valid (start, end - start);

  return (guint) g_utf8_strlen (text, -1);
}

static GError *
describe (PfxLocation at, const char *cause)
{
  const char *line = at.source->text, *fault = line + at.offset;
  guint number = 1;

  for (const char *c = line; c < fault; c++) {
    if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
      number++;
      line = c + 1;
    }
  }

  const char *shown = fault - MIN (fault - line, EXCERPT_REACH);
  gsize rest = strcspn (fault, "\r\n");
  g_autofree char *excerpt =
      g_strndup (shown, fault - shown + MIN (rest, EXCERPT_REACH));
  g_autofree char *message = g_strdup_printf ("%s:%u:%u: %.*s\n%s\n%*s^",
      at.source->path, number, count_characters (line, fault) + 1,
      MAX_CAUSE_LENGTH, cause, g_strdelimit (excerpt, "\t", ' '),
      (int) count_characters (shown, fault), "");
  g_autofree char *valid = g_utf8_make_valid (message, -1);

  return g_error_new_literal (
      PFX_EFFECT_ERROR, PFX_EFFECT_ERROR_INVALID, valid);
}

void
pfx_fail (PfxJob *job, PfxLocation at, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  char *cause = g_strdup_vprintf (format, args);
  va_end (args);
  job->error = describe (at, cause);
  g_free (cause);
  longjmp (job->exit, 1);
}
