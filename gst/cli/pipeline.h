/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Building and running a pipeline, from one thread and with a GError. */

#pragma once

#include "cli/commands.h"

/* A pipeline that is stopped when it is freed. */
typedef GstElement PfxPipeline;

/* From here on, a signal to quit ends pfx_pipeline_wait () with an error. */
PfxPipeline *pfx_pipeline_new (void);
void pfx_pipeline_free (PfxPipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfxPipeline, pfx_pipeline_free)

/* Prints warnings until a message of `type` comes. `tick`, if given, is called
 * several times a second. */
[[nodiscard]] bool pfx_pipeline_wait (PfxPipeline *pipeline,
    GstMessageType type, void (*tick) (gpointer data), gpointer data,
    GError **error);
/* Posts a GST_MESSAGE_APPLICATION, from any thread. */
void pfx_pipeline_wake (PfxPipeline *pipeline);
[[nodiscard]] bool pfx_pipeline_set_state (
    PfxPipeline *pipeline, GstState state, GError **error);

/* A line of elements. After its first failure it only keeps the error, and the
 * functions return NULL. */
typedef struct {
  PfxPipeline *pipeline;
  GstPad *end; /* borrowed; NULL before a source */
  GError *error;
} PfxBranch;

/* The properties follow as pairs of strings, ended by NULL. A missing element
 * is named with its package. */
GstElement *pfx_branch_add (
    PfxBranch *branch, const char *factory, ...) G_GNUC_NULL_TERMINATED;
/* Takes a floating reference. */
GstElement *pfx_branch_take (PfxBranch *branch, GstElement *element);
/* Adds a capsfilter, and takes `caps`. */
void pfx_branch_filter (PfxBranch *branch, GstCaps *caps);
/* Adds the effects that stack text, a file or a look's name stands for. */
void pfx_branch_add_effects (PfxBranch *branch, const char *effects);
/* Converts raw video for the effects, and turns it as its tags ask. */
void pfx_branch_make_upright (PfxBranch *branch);
/* Ends in a pad of `muxer`, made from the template `name`. */
void pfx_branch_join (PfxBranch *branch, GstElement *muxer, const char *name);
[[nodiscard]] bool pfx_branch_finish (PfxBranch *branch, GError **error);

void pfx_warn (const char *format, ...) G_GNUC_PRINTF (1, 2);
