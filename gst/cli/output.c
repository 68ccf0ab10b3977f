/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static bool
fail_with_errno (const PfxOutput *output, GError **error)
{
  const char *cause = g_strerror (errno);

  return pfx_fail (error, "%s: %s", output->path, cause);
}

static bool
check_name_is_free (const PfxOutput *output, GError **error)
{
  GStatBuf status;

  if (g_lstat (output->path, &status) != 0)
    return errno == ENOENT || fail_with_errno (output, error);
  if (!output->overwrites)
    return pfx_fail (error, "%s exists; --force overwrites it", output->path);
  return S_ISREG (status.st_mode) || S_ISLNK (status.st_mode) ||
      pfx_fail (error, "%s is not a regular file", output->path);
}

bool
pfx_output_begin (PfxOutput *output, GError **error)
{
  if (!check_name_is_free (output, error))
    return false;

  g_autofree char *folder = g_path_get_dirname (output->path);
  g_autofree char *draft =
      g_build_filename (folder, ".postfx-XXXXXX.part", nullptr);
  int fd = g_mkstemp_full (draft, O_WRONLY, 0666);
  if (fd < 0)
    return fail_with_errno (output, error);

  /* A private file that is replaced stays private. */
  GStatBuf old;
  if (g_stat (output->path, &old) == 0)
    fchmod (fd, (old.st_mode & 0777) | S_IWUSR);
  close (fd);
  output->draft = g_steal_pointer (&draft);
  return true;
}

bool
pfx_output_commit (PfxOutput *output, GError **error)
{
  int fd = g_open (output->draft, O_WRONLY, 0);
  bool is_on_disk =
      (fd >= 0 && g_fsync (fd) == 0) || fail_with_errno (output, error);

  if (fd >= 0)
    close (fd);
  /* Someone may have taken the name during a long job. */
  if (!is_on_disk || !check_name_is_free (output, error))
    return false;
  if (g_rename (output->draft, output->path) != 0)
    return fail_with_errno (output, error);
  g_clear_pointer (&output->draft, g_free);
  return true;
}

void
pfx_output_clear (PfxOutput *output)
{
  if (output->draft)
    g_unlink (output->draft);
  g_clear_pointer (&output->draft, g_free);
}
