/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A chain of elements in gst-launch syntax, fed by hand. */

#pragma once

#include "support/frame.h"

#include <gst/check/gstharness.h>

typedef struct {
  GstHarness *harness;
  GstElement *bin;
  GstBus *bus;
} TestChain;

TestChain *test_chain_new (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* Fails the test if an error or warning has not been taken. */
void test_chain_free (TestChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestChain, test_chain_free)

/* Borrowed. */
GstElement *test_chain_get (TestChain *chain, const char *name);

/* Sends the caps if they are new. */
void test_chain_set_caps (TestChain *chain, GstCaps *caps);
GstBuffer *test_chain_push_buffer (
    TestChain *chain, GstCaps *caps, GstBuffer *buffer);
TestFrame *test_chain_push (
    TestChain *chain, const TestFrame *frame, double seconds);
/* What a flat frame of 0xRRGGBB becomes. */
guint test_chain_push_rgb (TestChain *chain, guint rgb, double seconds);
/* Pushes flat frames until a reload has made them `wanted`. */
void test_chain_await_rgb (TestChain *chain, guint rgb, guint wanted);
void test_chain_flush (TestChain *chain);

/* One frame, at time 0, through a new chain. */
TestFrame *test_apply (const TestFrame *frame, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Waits for an error or warning, and checks its text against a pattern with *
 * and ?. `source` is the name of the element that must have posted it, or NULL.
 */
void test_expect_message (
    GstBus *bus, GstMessageType type, const char *source, const char *pattern);
/* The chain must fail to start, with such an error. */
void test_expect_start_error (const char *pattern, const char *format, ...)
    G_GNUC_PRINTF (2, 3);

/* Whole pipelines. The second plays to the end, and stops. */
GstElement *test_pipeline_new (const char *format, ...) G_GNUC_PRINTF (1, 2);
void test_pipeline_finish (GstElement *pipeline);
/* The next frame of the appsink "out", or NULL at the end. */
TestFrame *test_pipeline_pull (GstElement *pipeline, GstClockTime *pts);
