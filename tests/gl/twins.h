/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One chain of effects, on the CPU and on the GPU. */

#pragma once

#include "support/chain.h"
#include "support/scratch.h"

#include <gst/gl/gl.h>

#define TEST_DOWNLOAD "gldownload ! capsfilter caps=video/x-raw"

typedef struct {
  TestChain *cpu, *gpu;
} TestTwins;

/* Takes the CPU's names. */
TestTwins *test_twins_new (const char *format, ...) G_GNUC_PRINTF (1, 2);
void test_twins_free (TestTwins *twins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestTwins, test_twins_free)

/* Fails the test unless the two results are within 2 codes, with no GL error.
 * The frame is RGBA or RGB10A2_LE. Returns how far the GPU has changed it. */
guint test_twins_push (
    TestTwins *twins, const TestFrame *frame, double seconds);

/* Ramps, edges, highlights and some grain, which all move with `step`. */
TestFrame *test_scene_new (const char *format, gint width, gint height,
    const char *more_caps, guint step);
/* A scene as a texture's file. */
const char *test_scene_save (const char *name, gint width, gint height);
/* A table that is far from the identity; either size may be 0. */
const char *test_cube_save (
    const char *name, guint curve_size, guint cube_size);

/* Of any element in the chain that has one. */
GstGLContext *test_chain_dup_gl_context (TestChain *chain);
