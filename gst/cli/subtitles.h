/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Demuxers give text subtitles as Pango markup; muxers take only plain text. */

#pragma once

#include "cli/pipeline.h"

/* If the branch's `caps` are of markup, makes it and them plain. */
void pfx_subtitles_make_plain (PfxBranch *branch, GstCaps **caps);
