/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a result was computed from, so that it is not computed again. */

#pragma once

#include "render/plan.h"

typedef struct {
  GPtrArray *nodes; /* uniforms and channels */
  guint64 *seen; /* their values' bits and their images' serials */
  guint64 extra;
  bool valid; /* clear it when the result is lost */
} PfxMemo;

/* NULL roots are skipped. */
PfxMemo pfx_memo_new (PfxNode *const *roots, guint n_roots);
void pfx_memo_clear (PfxMemo *memo);

/* Returns whether anything, `extra` included, has changed since the last call.
 */
bool pfx_memo_update (
    PfxMemo *memo, const PfxPlan *plan, const PfxImage *images, guint64 extra);
