/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* HLSL's types. A value of any type is a flat list of scalars. */

#pragma once

#include "lang/job.h"

/* Of two operands, the later base wins. */
typedef enum {
  PFX_BASE_BOOL,
  PFX_BASE_INT,
  PFX_BASE_UINT,
  PFX_BASE_FLOAT,
  PFX_N_BASES
} PfxBase;

typedef enum {
  PFX_SHAPE_SCALAR,
  PFX_SHAPE_VECTOR, /* one row */
  PFX_SHAPE_MATRIX, /* row after row */
  PFX_SHAPE_ARRAY,
  PFX_SHAPE_STRUCT,
  PFX_SHAPE_TEXTURE, /* an int that stands for its name */
  PFX_SHAPE_SAMPLER_STATE, /* an int of PfxSampling flags */
  PFX_SHAPE_VOID
} PfxShape;

constexpr gint PFX_MAX_COMPONENTS = 16;

typedef struct PfxDataType PfxDataType;

typedef struct {
  const char *name;
  const char *semantic; /* or NULL */
  const PfxDataType *type;
  guint offset;
} PfxField;

struct PfxDataType {
  const char *name;
  PfxShape shape;
  PfxBase base;
  guint size; /* in scalars */
  guint rows, columns;
  guint length; /* of an array, or of `fields` */
  guint depth;
  const PfxDataType *element;
  const PfxField *fields;
};

extern const PfxDataType pfx_void_type, pfx_texture_type, pfx_volume_type,
    pfx_sampler_state_type;

/* A vector of one is a scalar. */
const PfxDataType *pfx_vector_type (PfxBase base, guint n);
const PfxDataType *pfx_matrix_type (PfxBase base, guint rows, guint columns);
const PfxDataType *pfx_array_type (
    PfxJob *job, PfxLocation at, const PfxDataType *element, double length);
/* Copies the fields, and gives them offsets. */
const PfxDataType *pfx_struct_type (PfxJob *job, PfxLocation at,
    const char *name, const PfxField *fields, guint n_fields);
/* float3, half4x4, sampler2D and so on; or NULL. */
const PfxDataType *pfx_builtin_type (const char *name);

static inline bool
pfx_is_numeric (const PfxDataType *type)
{
  return type->shape <= PFX_SHAPE_MATRIX;
}

const PfxDataType *pfx_with_base (const PfxDataType *numeric, PfxBase base);
bool pfx_same_type (const PfxDataType *a, const PfxDataType *b);
PfxBase pfx_base_at (const PfxDataType *type, guint scalar);
const PfxField *pfx_find_field (const PfxDataType *type, const char *name);
/* What [] gives, or NULL. */
const PfxDataType *pfx_element_type (const PfxDataType *type);
