/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "render/builder.h"

constexpr double DITHER_SPAN = 0.92; /* codes */

/* Every plane shares one number for each block, from the R2 sequence, and
 * spreads it over its samples in the order of a Bayer matrix. It stays under
 * half a code. */
void
pfx_dither (
    PfxGraph *graph, const PfxStage *stage, PfxNode *where, PfxBlock *block)
{
  static const double ranks[2][2][2] = { { { 0, 1 } }, { { 0, 2 }, { 3, 1 } } };
  PfxNode *across = pfx_affine (
      graph, pfx_position (graph, PFX_OP_X, stage->columns), 773 / 1024.0, 0);
  PfxNode *down = pfx_affine (
      graph, pfx_position (graph, PFX_OP_Y, stage->rows), 583 / 1024.0, 0);
  PfxNode *share = pfx_op (graph, FRAC, pfx_op (graph, ADD, across, down));

  for (guint c = 0; c < PFX_ALPHA; c++) {
    PfxNode *(*samples)[2] = block->samples[c];
    guint n = samples[1][0] ? 4 : samples[0][1] ? 2 : 1;

    for (guint i = 0; i < n && samples[0][0]; i++) {
      guint row = i / 2, column = i % 2;
      double rank = ranks[n == 4][row][column];
      PfxNode *dither = pfx_affine (
          graph, share, DITHER_SPAN / n, DITHER_SPAN * (rank / n - 0.5));

      if (where)
        dither = pfx_op (graph, SELECT, where, dither, pfx_float (graph, 0));
      samples[row][column] = pfx_op (graph, ADD, samples[row][column], dither);
    }
  }
}
