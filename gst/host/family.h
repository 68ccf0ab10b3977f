/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A family is a plugin's set of elements: one for each effect, the shader
 * element and the stack. The host derives them all from the family's base
 * class, which has only to negotiate buffers and render a scene. */

#pragma once

#include "host/formats.h"
#include "render/scene.h"

#include <gst/base/gstbasetransform.h>

/* One frame's work: the layers of every element that was fused. */
typedef struct {
  PfxScene scene;
  const PfxFormat *input; /* the first element's, which the buffer has */
  const PfxFormat *output;
  guint n_threads;
} PfxJob;

/* Whether a meta of the input also describes the finished frame. */
bool pfx_job_keeps_meta (const PfxJob *job, GstBuffer *input, GstMeta *meta);

typedef struct {
  const char *prefix; /* of elements' names, before "postfx" */
  const char *type_prefix; /* of types' names, before "Postfx" */
  /* An abstract GstBaseTransform with pad templates that list their formats.
   * The host takes over generate_output, so no transform function is called. */
  GType (*get_base_type) (void);

  /* Replaces `buffer` with the finished frame, which may be the same one. If
   * the scene is at fault, sets `error` and `culprit`, the index of a layer.
   * On any failure `buffer` is untouched. */
  GstFlowReturn (*render) (GstBaseTransform *element, const PfxJob *job,
      GstBuffer **buffer, guint *culprit, GError **error);
  /* Earlier frames no longer count. */
  void (*forget) (GstBaseTransform *element);
} PfxFamily;

/* `family` must be static. */
bool pfx_family_register (const PfxFamily *family, GstPlugin *plugin);
