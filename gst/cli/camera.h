/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finding a camera, and the best of its modes. */

#pragma once

#include "cli/pipeline.h"

typedef struct {
  const char *name; /* a device's path, or part of its name; NULL: the first */
  const char *except; /* the path of a device not to choose unasked, or NULL */
  gint width, height; /* the size to come nearest to */
} PfxCameraWish;

/* Begins `branch` with a camera's raw frames. */
void pfx_branch_add_camera (PfxBranch *branch, const PfxCameraWish *wish);
