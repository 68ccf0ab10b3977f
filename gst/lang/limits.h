/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a shader may ask for. docs/language.md lists these. */

#pragma once

constexpr gint PFX_MAX_SOURCE_BYTES = 1 << 20;
constexpr gint PFX_MAX_WORD_BYTES = 1024;
constexpr gint PFX_MAX_FILES = 256;
constexpr gint PFX_MAX_INCLUDE_DEPTH = 32;
constexpr gint PFX_MAX_TOKENS =
    1'000'000; /* of one program, with macros expanded */
constexpr gint PFX_MAX_NESTING = 256; /* of brackets, blocks and macros */
constexpr gint PFX_MAX_DEPTH = 1024; /* of operations, through all calls */
constexpr gint PFX_MAX_PASSES = 64;
constexpr gint PFX_MAX_PROPERTIES = 1024;
constexpr gint PFX_MAX_KEYWORDS = 128;
constexpr gint PFX_MAX_MEMBERS =
    256; /* of a struct, a parameter list or an enum */
constexpr gint PFX_MAX_SCALARS = 16384; /* in one variable */
constexpr gint PFX_MAX_LIVE_SCALARS = 1 << 18;
constexpr gint PFX_MAX_TRIPS = 4096;
constexpr gint PFX_MAX_NODES = 200'000; /* added by one pass */
constexpr gint PFX_MAX_STEPS =
    16'000'000; /* to parse a file, or to lower a pass */
constexpr gint PFX_MAX_TARGET_SIDE = 16384;
