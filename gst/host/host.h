/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Private to element.c, shader.c and stream.c, which together are the effect
 * element. It cannot be an instance structure, as the base class varies. */

#pragma once

#include "host/conversion.h"
#include "host/element.h"
#include "host/keyframes.h"
#include "host/settings.h"

typedef struct PfxHost PfxHost;
typedef struct PfxShaderSource PfxShaderSource;

/* Guarded by the sink pad's stream lock. */
typedef struct {
  PfxFormat input, output;
  PfxSnapshot snapshots[2];
  PfxSnapshot *latest, *proven; /* the latter has been rendered */
  const PfxSnapshot *in_use;
  guint64 failed_version;
  GArray *values; /* in_use's, with the textures of other streams */

  double time, duration;
  bool has_new_segment;
  guint64 identity;
  guint64 rendered_by; /* the serial of the host that has its history */

  gpointer sender; /* the PfxHost that handed over the present frame */
  GPtrArray *fused; /* the host of each layer */
  GArray *layers;
} PfxStream;

struct PfxHost {
  GstBaseTransform *element;
  const PfxKind *kind;
  GstBaseTransformClass *parent_class;
  guint64 serial;
  PfxSettings *settings;

  GRecMutex editing; /* held while parsing, so never taken for a frame */
  PfxShaderSource *source; /* of the shader element; guarded by `editing` */

  GMutex lock;
  GstObject *material;
  char *keyframes_text;
  PfxKeyframes *keyframes;
  PfxOuterSettings outer;

  _Atomic bool running;
  _Atomic bool frame_is_out;
  GThread *_Atomic animator; /* while it applies controllers and keyframes */
  _Atomic gint conversion; /* as negotiated, or -1 */
  PfxStream stream;
};

enum {
  PFX_ID_KEYFRAMES = PFX_N_COMMON_IDS,
  PFX_ID_LOCATION,
  PFX_ID_CODE
};

/* element.c */
PfxHost *pfx_host_of (gpointer element);
GstObject *pfx_host_dup_material (PfxHost *host);
bool pfx_host_set_value (
    PfxHost *host, guint id, GParamSpec *pspec, const GValue *value);
/* A call that set properties has ended. */
void pfx_host_end_edit (PfxHost *host);

/* stream.c */
void pfx_stream_class_init (GstBaseTransformClass *klass);
void pfx_stream_init (PfxHost *host);
void pfx_stream_stop (PfxHost *host);
void pfx_stream_clear (PfxHost *host);

/* shader.c */
void pfx_shader_class_init (GObjectClass *klass);
void pfx_shader_child_proxy_init (gpointer iface, gpointer data);
PfxShaderSource *pfx_shader_source_new (void);
void pfx_shader_source_free (PfxShaderSource *source);
void pfx_shader_set_source (PfxHost *host, guint id, const GValue *value);
void pfx_shader_get_source (PfxHost *host, guint id, GValue *value);
/* Parses again, if that could give something else. */
[[nodiscard]] bool pfx_shader_refresh (PfxHost *host, GError **error);
void pfx_shader_poll (PfxHost *host);

/* material.c */
GType pfx_material_type_for (
    const PfxEffect *effect, GObjectClass *element_class);
/* Binds `old`'s control sources to the new one's properties of those names. */
GstObject *pfx_material_new (GType type, PfxHost *host, GstObject *old);
