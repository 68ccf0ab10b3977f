/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames in plain memory, read and written by component. */

#pragma once

#include <gst/video/video.h>

typedef struct {
  GstCaps *caps;
  GstVideoInfo info;
  guint8 *data;
} TestFrame;

/* The formats that the effects promise, ending with NULL. */
extern const char *const test_formats[];

/* Zeroed, at 25 frames a second. `more_caps` is NULL or, say,
 * "colorimetry=bt709". */
TestFrame *test_frame_new (
    const char *format, gint width, gint height, const char *more_caps);
TestFrame *test_frame_new_from_caps (GstCaps *caps);
TestFrame *test_frame_from_buffer (GstCaps *caps, GstBuffer *buffer);
/* 16 x 8 opaque RGBA pixels of 0xRRGGBB. */
TestFrame *test_frame_new_flat (guint rgb);
void test_frame_free (TestFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestFrame, test_frame_free)

GstBuffer *test_frame_to_buffer (const TestFrame *frame, GstClockTime pts);

/* Components are numbered as in GStreamer; x and y count pixels, also for
 * subsampled chroma. */
guint test_frame_get (const TestFrame *frame, guint component, gint x, gint y);
void test_frame_set (
    TestFrame *frame, guint component, gint x, gint y, guint code);
/* Of an 8-bit RGB frame, as 0xRRGGBB. */
guint test_frame_get_rgb (const TestFrame *frame, gint x, gint y);
/* Gives each component one code. */
void test_frame_fill (TestFrame *frame, guint c0, guint c1, guint c2, guint c3);
/* Any codes at all, so YUV goes far out of gamut. */
void test_frame_fill_random (TestFrame *frame, guint seed);

/* The largest difference of any code. */
guint test_frame_distance (const TestFrame *a, const TestFrame *b);

/* Of an RGBA frame. The file is in the tests' scratch folder. */
const char *test_frame_save_png (const TestFrame *frame, const char *name);
