/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lang/types.h"

#include <string.h>

constexpr gint MAX_TYPE_DEPTH = 16;

#define OPAQUE(spelling, kind) \
  { .name = (spelling), .shape = (kind), .base = PFX_BASE_INT, .size = 1 }

const PfxDataType pfx_void_type = { .name = "void", .shape = PFX_SHAPE_VOID };
const PfxDataType pfx_texture_type = OPAQUE ("sampler2D", PFX_SHAPE_TEXTURE);
const PfxDataType pfx_volume_type = OPAQUE ("sampler3D", PFX_SHAPE_TEXTURE);
const PfxDataType pfx_sampler_state_type =
    OPAQUE ("SamplerState", PFX_SHAPE_SAMPLER_STATE);

/* clang-format off */
#define NUMERIC(spelling, kind, B, r, c) \
  { .name = (spelling), .shape = PFX_SHAPE_##kind, .base = PFX_BASE_##B, \
    .size = (r) * (c), .rows = (r), .columns = (c) }
#define MATRICES(name, B, r) \
  { NUMERIC (name "x1", MATRIX, B, r, 1), \
    NUMERIC (name "x2", MATRIX, B, r, 2), \
    NUMERIC (name "x3", MATRIX, B, r, 3), \
    NUMERIC (name "x4", MATRIX, B, r, 4) }
#define FAMILY(name, B) \
  { { NUMERIC (name, SCALAR, B, 1, 1), NUMERIC (name "2", VECTOR, B, 1, 2), \
      NUMERIC (name "3", VECTOR, B, 1, 3), NUMERIC (name "4", VECTOR, B, 1, 4) }, \
    MATRICES (name "1", B, 1), MATRICES (name "2", B, 2), \
    MATRICES (name "3", B, 3), MATRICES (name "4", B, 4) }
/* clang-format on */

/* By base, rows (0 for vectors) and columns less one. */
static const PfxDataType numeric_types[PFX_N_BASES][5][4] = {
  FAMILY ("bool", BOOL),
  FAMILY ("int", INT),
  FAMILY ("uint", UINT),
  FAMILY ("float", FLOAT),
};

const PfxDataType *
pfx_vector_type (PfxBase base, guint n)
{
  return &numeric_types[base][0][n - 1];
}

const PfxDataType *
pfx_matrix_type (PfxBase base, guint rows, guint columns)
{
  return &numeric_types[base][rows][columns - 1];
}

const PfxDataType *
pfx_with_base (const PfxDataType *numeric, PfxBase base)
{
  return numeric->shape == PFX_SHAPE_MATRIX
      ? pfx_matrix_type (base, numeric->rows, numeric->columns)
      : pfx_vector_type (base, numeric->columns);
}

static void
check_aggregate (PfxJob *job, PfxLocation at, double size, guint depth)
{
  if (size > PFX_MAX_SCALARS)
    pfx_fail (job, at, "a type may hold at most %d numbers", PFX_MAX_SCALARS);
  if (depth > MAX_TYPE_DEPTH)
    pfx_fail (job, at, "types are nested more than %d deep", MAX_TYPE_DEPTH);
}

const PfxDataType *
pfx_array_type (
    PfxJob *job, PfxLocation at, const PfxDataType *element, double length)
{
  if (!(length >= 1) || element->size == 0)
    pfx_fail (job, at, "an array cannot be empty");
  check_aggregate (job, at, length * element->size, element->depth + 1);

  PfxDataType type = { .name = pfx_arena_printf (job->keep, "%.60s[%u]",
                           element->name, (guint) length),
    .shape = PFX_SHAPE_ARRAY,
    .size = (guint) length * element->size,
    .length = (guint) length,
    .depth = element->depth + 1,
    .element = element };
  return pfx_arena_copy (job->keep, &type, sizeof type);
}

const PfxDataType *
pfx_struct_type (PfxJob *job, PfxLocation at, const char *name,
    const PfxField *fields, guint n_fields)
{
  PfxField *own = pfx_arena_copy (job->keep, fields, n_fields * sizeof *own);
  PfxDataType type = {
    .name = name, .shape = PFX_SHAPE_STRUCT, .length = n_fields, .fields = own
  };

  for (guint i = 0; i < n_fields; i++) {
    own[i].offset = type.size;
    type.size += own[i].type->size;
    type.depth = MAX (type.depth, own[i].type->depth + 1);
    check_aggregate (job, at, type.size, type.depth);
  }
  return pfx_arena_copy (job->keep, &type, sizeof type);
}

static bool
is_dimension (char c)
{
  return c >= '1' && c <= '4';
}

static const PfxDataType *
with_dimensions (PfxBase base, const char *suffix)
{
  if (!suffix[0])
    return pfx_vector_type (base, 1);
  if (!is_dimension (suffix[0]))
    return nullptr;
  if (!suffix[1])
    return pfx_vector_type (base, suffix[0] - '0');
  if (suffix[1] == 'x' && is_dimension (suffix[2]) && !suffix[3])
    return pfx_matrix_type (base, suffix[0] - '0', suffix[2] - '0');
  return nullptr;
}

const PfxDataType *
pfx_builtin_type (const char *name)
{
  static const struct {
    const char *prefix;
    PfxBase base;
  } families[] = { { "float", PFX_BASE_FLOAT }, { "half", PFX_BASE_FLOAT },
    { "fixed", PFX_BASE_FLOAT }, { "int", PFX_BASE_INT },
    { "uint", PFX_BASE_UINT }, { "bool", PFX_BASE_BOOL },
    { "double", PFX_BASE_FLOAT }, { "real", PFX_BASE_FLOAT },
    { "min16float", PFX_BASE_FLOAT }, { "min10float", PFX_BASE_FLOAT },
    { "min16int", PFX_BASE_INT }, { "min16uint", PFX_BASE_UINT } };
  static const PfxDataType *const others[] = { &pfx_void_type,
    &pfx_texture_type, &pfx_volume_type, &pfx_sampler_state_type };

  for (guint i = 0; i < G_N_ELEMENTS (families); i++) {
    const char *prefix = families[i].prefix;
    if (*name == *prefix && g_str_has_prefix (name, prefix))
      return with_dimensions (families[i].base, name + strlen (prefix));
  }
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    if (*name == *others[i]->name && g_str_equal (name, others[i]->name))
      return others[i];
  return nullptr;
}

bool
pfx_same_type (const PfxDataType *a, const PfxDataType *b)
{
  while (a->element && b->element && a->length == b->length) {
    a = a->element;
    b = b->element;
  }
  return a == b;
}

static const PfxField *
field_at (const PfxDataType *type, guint scalar)
{
  guint low = 0, high = type->length;

  while (high - low > 1) {
    guint middle = (low + high) / 2;
    if (type->fields[middle].offset <= scalar)
      low = middle;
    else
      high = middle;
  }
  return &type->fields[low];
}

PfxBase
pfx_base_at (const PfxDataType *type, guint scalar)
{
  for (;;) {
    if (type->shape == PFX_SHAPE_ARRAY) {
      type = type->element;
      scalar %= type->size;
    } else if (type->shape == PFX_SHAPE_STRUCT) {
      const PfxField *field = field_at (type, scalar);
      type = field->type;
      scalar -= field->offset;
    } else {
      return type->base;
    }
  }
}

const PfxField *
pfx_find_field (const PfxDataType *type, const char *name)
{
  for (guint i = 0; type->fields && i < type->length; i++)
    if (g_str_equal (type->fields[i].name, name))
      return &type->fields[i];
  return nullptr;
}

const PfxDataType *
pfx_element_type (const PfxDataType *type)
{
  if (!pfx_is_numeric (type))
    return type->element;
  return pfx_vector_type (
      type->base, type->shape == PFX_SHAPE_MATRIX ? type->columns : 1);
}
