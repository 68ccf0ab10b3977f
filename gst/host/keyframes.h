/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The text of the keyframes property: "amount: 0=0, 2=1; color: ...". */

#pragma once

#include <gst/gst.h>

/* Counted; never changes. */
typedef struct PfxKeyframes PfxKeyframes;

/* Names are those of `element`'s properties or of `material`'s, which may be
 * NULL. */
PfxKeyframes *pfx_keyframes_parse (
    const char *text, GstObject *element, GstObject *material, GError **error);
PfxKeyframes *pfx_keyframes_ref (PfxKeyframes *keyframes);
void pfx_keyframes_unref (PfxKeyframes *keyframes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxKeyframes, pfx_keyframes_unref)

/* Sets the properties for `time`. The material may be a later one. */
void pfx_keyframes_apply (const PfxKeyframes *keyframes, GstObject *element,
    GstObject *material, GstClockTime time);
