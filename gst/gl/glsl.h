/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A stage as GLSL. Only the graph's numbers and operations go into the text,
 * and never a name from a shader file. */

#pragma once

#include "gl/storage.h"
#include "render/planner.h"

/* Texture unit i has the sampler "unit<i>". */
typedef struct {
  guint image, plane;
} PfxGlslUnit;

/* The text has one uniform block, with four bytes to a member: the x and y of
 * the input's origin, then each of `uniforms`. */
typedef struct {
  GString *text;
  GPtrArray *uniforms; /* PfxNode */
  GArray *units; /* PfxGlslUnit */
  guint n_operations;
} PfxGlsl;

PfxGlsl *pfx_glsl_new (const PfxGlDevice *device, const PfxPlan *plan,
    const PfxStage *stage, PfxField field);
void pfx_glsl_free (PfxGlsl *glsl);

/* For fragment shaders: three vertices make a triangle over the viewport. */
char *pfx_glsl_vertex_shader (const PfxGlDevice *device);

/* For glsl.c and glsl-reads.c. */
typedef struct {
  const PfxGlDevice *device;
  const PfxPlan *plan;
  PfxField field;
  PfxGlsl *glsl;
  GString *functions;
  GHashTable *defined; /* the names of those functions */
} PfxGlslWriter;

/* Appends a call that gives a vec4, whose component for the channel of `read`
 * is its value. Reads that can share a call get the same text. */
void pfx_glsl_append_read (
    PfxGlslWriter *writer, GString *text, const PfxNode *read);
void pfx_glsl_append_name (GString *text, const PfxNode *node, gpointer unused);
