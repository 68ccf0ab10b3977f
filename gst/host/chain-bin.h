/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A bin that holds a chain of effects, and changes it between two frames. */

#pragma once

#include "host/element.h"

#define PFX_TYPE_CHAIN_BIN (pfx_chain_bin_get_type ())
G_DECLARE_DERIVABLE_TYPE (PfxChainBin, pfx_chain_bin, PFX, CHAIN_BIN, GstBin)

/* A subclass must have the pad templates "sink" and "src". */
struct _PfxChainBinClass {
  GstBinClass parent_class;
};

/* The next frame goes through `effects`, an array that no one changes. They are
 * the bin's children for GstChildProxy at once. */
void pfx_chain_bin_set_effects (PfxChainBin *bin, GPtrArray *effects);
GPtrArray *pfx_chain_bin_dup_effects (PfxChainBin *bin);
