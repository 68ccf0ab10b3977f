/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a shader may ask for. docs/language.md lists these. */

#pragma once

#define PFX_MAX_SOURCE_BYTES (1 << 20)
#define PFX_MAX_WORD_BYTES 1024
#define PFX_MAX_FILES 256
#define PFX_MAX_INCLUDE_DEPTH 32
#define PFX_MAX_TOKENS 1000000 /* of one program, with macros expanded */
#define PFX_MAX_NESTING 256 /* of brackets, blocks and macros */
#define PFX_MAX_DEPTH 1024 /* of operations, through all calls */
#define PFX_MAX_PASSES 64
#define PFX_MAX_PROPERTIES 1024
#define PFX_MAX_KEYWORDS 128
#define PFX_MAX_MEMBERS 256 /* of a struct, a parameter list or an enum */
#define PFX_MAX_SCALARS 16384 /* in one variable */
#define PFX_MAX_LIVE_SCALARS (1 << 18)
#define PFX_MAX_TRIPS 4096
#define PFX_MAX_NODES 200000 /* added by one pass */
#define PFX_MAX_STEPS 16000000 /* to parse a file, or to lower a pass */
#define PFX_MAX_TARGET_SIDE 16384
