/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stack text made into elements. */

#pragma once

#include "host/stack-text.h"

#include <gst/gst.h>

/* Makes the effect elements of the family with `prefix`, and never any other
 * element. One of `earlier`, which may be NULL, is used again if its text is
 * the same. With `start`, every file that the text names is read too, so that
 * any fault is reported here, at its place. */
GPtrArray *pfx_stack_make_effects (const PfxStackText *stack,
    const char *prefix, const GPtrArray *earlier, bool start, GError **error);
