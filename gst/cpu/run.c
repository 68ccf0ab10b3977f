/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Rows, edges and tails are handled here, once, so that no kernel knows of
 * them. */

#include "cpu/run.h"
#include "cpu/edges.h"
#include "cpu/gather.h"
#include "cpu/vector.h"

#include <math.h>

/* A strip's slots should fit the first cache, and calls should be few. */
#define STRIP_BYTES 24576
#define MIN_STRIP 256
#define MAX_STRIP 2048
#define N_SPLATS 4
/* Four words to a lane, or the widest scan. */
#define MAX_STORE_PITCH 16
#define MAX_LOAD_PITCH 256
#define MAX_OFFSET 65536.0f

/* An access in the current row. */
typedef struct {
  guint8 *row; /* NULL for a store below the image */
  gint byte; /* of lane 0 */
  PfxExtent extent;
  guint8 *staging; /* of a store; or the cached row of a stretch */
  gboolean staged;
  gint cached_y; /* what `staging` holds */
  gint wanted_y;
  gint next_alike; /* in the ring of stretches that can swap rows */
} Place;

struct PfxCursor {
  const PfxRun *run;
  guint8 *memory;
  gsize capacity;
  gint strip;
  void **lanes; /* by value */
  guint32 *parameters;
  Place *places; /* by access */
  guint8 *slots, *splats, *wide;
  gsize slot_size;
  float *stretched;
  OrcExecutor executor;
};

PfxCursor *
pfx_cursor_new (void)
{
  return g_new0 (PfxCursor, 1);
}

void
pfx_cursor_free (PfxCursor *cursor)
{
  g_aligned_free (cursor->memory);
  g_free (cursor);
}

static void *
take (guint8 *memory, gsize *used, gsize bytes)
{
  gsize start = *used;

  *used += PFX_ALIGN (bytes);
  return memory ? memory + start : NULL;
}

static gboolean
stretch_alike (const PfxAccess *a, const PfxAccess *b)
{
  return a->kind == b->kind && a->channel == b->channel &&
      a->hoist == b->hoist && a->size == b->size && a->repeats == b->repeats;
}

static void
begin_place (PfxCursor *cursor, gint index, guint8 *staging)
{
  const PfxRun *run = cursor->run;
  const PfxAccess *access = pfx_code_access (run->code, index);
  Place *place = &cursor->places[index];

  *place = (Place){ .extent = { G_MAXINT, G_MAXINT, G_MAXINT },
    .staging = staging,
    .cached_y = -1,
    .next_alike = index };
  if (access->kind == PFX_ACCESS_TABLE)
    return;
  place->extent =
      pfx_plane_extent (&run->images[access->image].layout, access->plane);
  for (gint other = index - 1;
       access->kind == PFX_ACCESS_STRETCHED && other >= 0; other--)
    if (stretch_alike (access, pfx_code_access (run->code, other))) {
      place->next_alike = cursor->places[other].next_alike;
      cursor->places[other].next_alike = index;
      break;
    }
}

/* Returns the size; with `memory` NULL that is all it does. */
static gsize
lay_out (PfxCursor *cursor, guint8 *memory)
{
  const PfxRun *run = cursor->run;
  const PfxCode *code = run->code;
  gsize used = 0, strip = cursor->strip;

  cursor->lanes =
      take (memory, &used, code->instructions->len * sizeof (void *));
  cursor->parameters =
      take (memory, &used, code->parameters->len * sizeof (guint32));
  cursor->places = take (memory, &used, code->accesses->len * sizeof (Place));
  cursor->slots =
      take (memory, &used, run->kernel->n_slots * cursor->slot_size);
  cursor->splats = take (memory, &used, N_SPLATS * cursor->slot_size);
  cursor->wide = take (memory, &used, MAX_LOAD_PITCH * strip);
  cursor->stretched = take (memory, &used, run->lanes * sizeof (float));
  for (guint i = 0; i < code->accesses->len; i++) {
    const PfxAccess *access = pfx_code_access (code, i);
    gsize size = access->kind == PFX_ACCESS_STRETCHED
        ? (gsize) run->lanes * access->size
        : access->kind == PFX_ACCESS_PLANE && access->table == PFX_TABLE_OWN
        ? MAX_STORE_PITCH * strip
        : 0;
    guint8 *staging = take (memory, &used, size);

    if (memory)
      begin_place (cursor, (gint) i, staging);
  }
  return used;
}

static guint32
quantise (const PfxRun *run, const PfxNode *node, double value)
{
  PfxScale scale = pfx_scale_of (run->plan->evaluation->ranges[node->id]);

  return (guint32) (pfx_clampf ((float) ((value - scale.zero) / scale.unit), 0,
                        G_MAXUINT16) +
      0.5f);
}

void
pfx_cursor_begin (PfxCursor *cursor, const PfxRun *run)
{
  const PfxCode *code = run->code;
  gint strip = CLAMP (STRIP_BYTES / (gint) MAX (run->kernel->busy_bytes, 1),
      MIN_STRIP, MAX_STRIP);
  gint n_strips = (run->lanes - 1) / strip + 1;

  cursor->run = run;
  cursor->strip = (gint) PFX_ALIGN ((run->lanes - 1) / n_strips + 1);
  /* The extra line keeps slots from falling on the same sets of the cache. */
  cursor->slot_size = cursor->strip * sizeof (float) + PFX_ALIGNMENT;

  gsize size = lay_out (cursor, NULL);
  if (size > cursor->capacity) {
    g_aligned_free (cursor->memory);
    cursor->memory = g_aligned_alloc (size, 1, PFX_ALIGNMENT);
    cursor->capacity = size;
  }
  lay_out (cursor, cursor->memory);

  for (guint value = 0; value < code->instructions->len; value++) {
    gint slot = run->kernel->slots[value];

    cursor->lanes[value] =
        slot == PFX_NONE ? NULL : cursor->slots + slot * cursor->slot_size;
  }
  for (guint i = 0; i < code->parameters->len; i++) {
    const PfxParameter *parameter =
        &g_array_index (code->parameters, PfxParameter, i);
    const PfxNode *node = parameter->node;

    cursor->parameters[i] = parameter->bits;
    if (node && parameter->hoist == PFX_NONE) {
      double value = run->plan->evaluation->values[node->id];

      cursor->parameters[i] = parameter->size == 2
          ? quantise (run, node, value)
          : pfx_number_bits (node->type, value);
    }
  }
}

static gint
whole_parameter (const PfxCursor *cursor, gint index)
{
  return (gint) pfx_clampf (pfx_bits_float (cursor->parameters[index]),
      -MAX_OFFSET * 256, MAX_OFFSET * 256);
}

static gint
wrap (gint index, gint count, gboolean repeats)
{
  return repeats ? (index % count + count) % count
                 : CLAMP (index, 0, count - 1);
}

static void
fill_stretch (PfxCursor *cursor, const PfxAccess *access, Place *place)
{
  const PfxRun *run = cursor->run;
  const PfxTable *columns = run->tables[PFX_TABLE_COLUMNS];
  const PfxNode *channel = pfx_graph_node (run->plan->graph, access->channel);
  const float *at[3] = { (
      const float *) (columns->data + columns->offsets[access->hoist]) };
  float *results[4] = { NULL };

  results[channel->index % 4] =
      access->size == 4 ? (float *) place->staging : cursor->stretched;
  pfx_gather (PFX_OP_STRETCH, &run->images[access->image], access->repeats, at,
      place->wanted_y, results, run->lanes);
  if (access->size == 2) {
    PfxScale scale = pfx_scale_of (run->plan->evaluation->ranges[channel->id]);

    pfx_quantise ((guint16 *) place->staging, cursor->stretched,
        (float) scale.zero, (float) (1 / scale.unit), run->lanes);
  }
  place->cached_y = place->wanted_y;
}

static gboolean
is_wanted (const PfxCursor *cursor, gint first, gint y)
{
  gint i = first;

  do {
    if (cursor->places[i].wanted_y == y)
      return TRUE;
    i = cursor->places[i].next_alike;
  } while (i != first);
  return FALSE;
}

/* A ring has a buffer for each of its rows, so one is always right or spare. */
static guint8 *
find_stretch (PfxCursor *cursor, gint index)
{
  Place *place = &cursor->places[index], *spare = place;
  gint i = index;

  do {
    Place *other = &cursor->places[i];

    if (other->cached_y == place->wanted_y)
      return other->staging;
    if (!is_wanted (cursor, index, other->cached_y))
      spare = other;
    i = other->next_alike;
  } while (i != index);

  Place filled = { .staging = spare->staging, .wanted_y = place->wanted_y };
  fill_stretch (cursor, pfx_code_access (cursor->run->code, index), &filled);
  spare->cached_y = filled.cached_y;
  return spare->staging;
}

static void
locate (PfxCursor *cursor, const PfxAccess *access, Place *place, gint row)
{
  const PfxRun *run = cursor->run;

  if (access->kind == PFX_ACCESS_TABLE) {
    const PfxTable *table = run->tables[access->table];

    place->row =
        table->data + row * table->stride + table->offsets[access->hoist];
    return;
  }

  const PfxImage *image = &run->images[access->image];
  gint y = access->y_parameter == PFX_NONE
      ? access->y_stride * row + access->y_offset
      : whole_parameter (cursor, access->y_parameter);
  gboolean is_store = access->table == PFX_TABLE_OWN;

  place->wanted_y = wrap (y, place->extent.rows, access->repeats);
  place->row = is_store && y != place->wanted_y ? NULL
                                                : image->data[access->plane] +
          place->wanted_y * image->stride[access->plane];
  place->byte = access->byte;
  if (access->x_parameter != PFX_NONE) {
    gint x = whole_parameter (cursor, access->x_parameter);

    place->byte += access->x_step *
        (access->repeats ? x % MAX (place->extent.bytes / access->x_step, 1)
                         : CLAMP (x, -32 * PFX_MAX_SIDE, PFX_MAX_SIDE));
  }
}

static void
begin_row (PfxCursor *cursor, gint row)
{
  const PfxRun *run = cursor->run;
  const PfxCode *code = run->code;
  const PfxTable *rows = run->tables[PFX_TABLE_ROWS];
  gboolean stretches = FALSE;

  for (guint i = 0; rows && i < code->parameters->len; i++) {
    const PfxParameter *parameter =
        &g_array_index (code->parameters, PfxParameter, i);

    if (parameter->hoist == PFX_NONE)
      continue;
    const void *column = rows->data + rows->offsets[parameter->hoist];
    cursor->parameters[i] = parameter->size == 2
        ? ((const guint16 *) column)[row]
        : ((const guint32 *) column)[row];
  }
  for (guint i = 0; i < code->accesses->len; i++) {
    const PfxAccess *access = pfx_code_access (code, i);

    stretches |= access->kind == PFX_ACCESS_STRETCHED;
    if (access->kind != PFX_ACCESS_IMAGE)
      locate (cursor, access, &cursor->places[i], row);
  }
  for (guint i = 0; stretches && i < code->accesses->len; i++)
    if (pfx_code_access (code, i)->kind == PFX_ACCESS_STRETCHED)
      cursor->places[i].row = find_stretch (cursor, (gint) i);
}

/* Older ORCs crash on an array that is not aligned to its own lanes. */
static gboolean
is_aligned (const guint8 *lanes, const PfxAccess *access)
{
  return ((guintptr) lanes & (access->size - 1)) == 0 ||
      access->pitch != access->size;
}

static guint8 *
find_lanes (PfxCursor *cursor, guint index, gint x, gint n, guint8 *staging)
{
  const PfxAccess *access = pfx_code_access (cursor->run->code, index);
  const Place *place = &cursor->places[index];
  gint start = place->byte + x * access->pitch;
  gint length = (n - 1) * access->pitch + access->size;

  if (access->kind != PFX_ACCESS_PLANE)
    return place->row + (gsize) x * access->pitch;
  if (start >= 0 && start + length <= place->extent.whole_bytes &&
      is_aligned (place->row + start, access))
    return place->row + start;
  pfx_extend_row (staging, place->row,
      &cursor->run->images[access->image].layout, access->plane,
      access->repeats, start, length);
  return staging;
}

static void
find_store (PfxCursor *cursor, gint store, gint x, gint n)
{
  const PfxRun *run = cursor->run;
  guint index = pfx_code_at (run->code, store)->imm;
  const PfxAccess *access = pfx_code_access (run->code, index);
  Place *place = &cursor->places[index];

  place->staged = !place->row ||
      (gint64) (x + n) * access->pitch > place->extent.bytes ||
      !is_aligned (place->row, access) ||
      (run->in_place && run->kernel->too_early[store]);
  cursor->lanes[store] =
      place->staged ? place->staging : place->row + (gsize) x * access->pitch;
}

static void
flush_stores (PfxCursor *cursor, gint x, gint n)
{
  const PfxRun *run = cursor->run;

  for (guint i = 0; i < run->kernel->stores->len; i++) {
    guint index =
        pfx_code_at (run->code, g_array_index (run->kernel->stores, gint, i))
            ->imm;
    const Place *place = &cursor->places[index];
    gint pitch = pfx_code_access (run->code, index)->pitch;

    if (place->staged && place->row)
      memcpy (place->row + (gsize) x * pitch, place->staging,
          MIN (n * pitch, place->extent.bytes - x * pitch));
  }
}

static guint32
scalar_of (const PfxCursor *cursor, gint value)
{
  const PfxInstruction *scalar = pfx_code_at (cursor->run->code, value);

  return scalar->op == PFX_CONSTANT ? scalar->imm
                                    : cursor->parameters[scalar->imm];
}

static void
run_program (PfxCursor *cursor, const PfxStep *step, gint n)
{
  OrcExecutor *executor = &cursor->executor;

  executor->n = n;
  for (guint i = 0; i < step->n_destinations; i++)
    executor->arrays[ORC_VAR_D1 + i] = cursor->lanes[step->destinations[i]];
  for (guint i = 0; i < step->n_sources; i++)
    executor->arrays[ORC_VAR_S1 + i] = cursor->lanes[step->sources[i]];
  for (guint i = 0; i < step->n_parameters; i++)
    executor->params[ORC_VAR_P1 + i] =
        (gint) scalar_of (cursor, step->parameters[i]);
  pfx_jit_run (step->program, executor);
}

/* Operand `i` as an array, even if it is a scalar. */
static void *
operand_lanes (
    PfxCursor *cursor, const PfxInstruction *instruction, guint i, gint n)
{
  gint value = instruction->args[i];

  if (value == PFX_NONE)
    return NULL;
  if (cursor->lanes[value])
    return cursor->lanes[value];

  guint8 *lanes = cursor->splats + i * cursor->slot_size;
  pfx_splat (lanes, scalar_of (cursor, value),
      pfx_code_at (cursor->run->code, value)->size, n);
  return lanes;
}

static void
run_gather (PfxCursor *cursor, gint value, gint n)
{
  const PfxRun *run = cursor->run;
  const PfxInstruction *gather = pfx_code_at (run->code, value);
  const PfxAccess *access = pfx_code_access (run->code, gather->imm);
  const float *at[3];
  float *results[4];

  for (guint i = 0; i < 3; i++)
    at[i] = operand_lanes (cursor, gather, i, n);
  for (guint c = 0; c < 4; c++) {
    gint part = pfx_gather_part (run->code, value, c);
    results[c] = part == PFX_NONE ? NULL : cursor->lanes[part];
  }
  pfx_gather (access->channel, &run->images[access->image], access->repeats, at,
      0, results, n);
}

static void
widen_span (PfxSpan *span, const guint32 *open, gint x, gint n)
{
  gint first = 0;

  while (first < n && !open[first])
    first++;
  while (n > first && !open[n - 1])
    n--;
  if (first < n)
    *span = (PfxSpan){ span->end > 0 ? span->start : x + first, x + n };
}

static void
run_instruction (PfxCursor *cursor, gint value, gint row, gint x, gint n)
{
  const PfxRun *run = cursor->run;
  const PfxInstruction *in = pfx_code_at (run->code, value);
  void *result = cursor->lanes[value], *operands[4];

  switch (in->op) {
    case PFX_LOAD:
      cursor->lanes[value] = find_lanes (cursor, in->imm, x, n,
          cursor->slots + run->kernel->slots[value] * cursor->slot_size);
      break;
    case PFX_PICK:
      pfx_pick (result, find_lanes (cursor, in->imm, x, n, cursor->wide),
          in->size, pfx_code_access (run->code, in->imm)->pitch, n);
      break;
    case PFX_COUNT:
      for (gint i = 0; i < n; i++)
        ((float *) result)[i] = (float) (x + i);
      break;
    case PFX_GATHER:
      run_gather (cursor, value, n);
      break;
    case PFX_STORE:
      memmove (result, operand_lanes (cursor, in, 0, n), (gsize) n * in->size);
      break;
    case PFX_WEAVE:
      for (guint i = 0; i < 4; i++)
        operands[i] = operand_lanes (cursor, in, i, n);
      pfx_weave (result, operands,
          pfx_code_access (run->code, in->imm)->pitch / in->size, in->size, n);
      break;
    case PFX_SPAN:
      widen_span (&run->spans[row], operand_lanes (cursor, in, 0, n), x, n);
      break;
    default: {
      const void *second =
          in->args[1] == PFX_NONE ? NULL : cursor->lanes[in->args[1]];
      gboolean has_scalar = in->args[1] != PFX_NONE && !second;

      pfx_arithmetic[in->op].loop (result, operand_lanes (cursor, in, 0, n),
          second, has_scalar ? scalar_of (cursor, in->args[1]) : 0, n);
    }
  }
}

static void
copy_rows (const PfxRun *run, gint row, PfxSpan span)
{
  const PfxImage *from = &run->images[PFX_INPUT_IMAGE],
                 *to = &run->images[run->destination];

  for (guint i = 0; i < run->code->copies->len; i++) {
    const PfxCopy *copy = &g_array_index (run->code->copies, PfxCopy, i);
    PfxExtent extent = pfx_plane_extent (&to->layout, copy->plane);
    gint y = copy->y_stride * row + copy->y_offset,
         start = span.start * copy->pitch;

    if (y < extent.rows)
      memcpy (to->data[copy->plane] + y * to->stride[copy->plane] + start,
          from->data[copy->plane] + y * from->stride[copy->plane] + start,
          MIN (span.end * copy->pitch, extent.bytes) - start);
  }
}

void
pfx_cursor_run (PfxCursor *cursor, gint row, PfxSpan span)
{
  const PfxRun *run = cursor->run;
  const PfxStep *steps = (const PfxStep *) run->kernel->steps->data;
  guint n_steps = run->kernel->steps->len;

  if (span.start >= span.end)
    return;
  if (!run->in_place)
    copy_rows (run, row, span);
  if (n_steps == 0)
    return;

  begin_row (cursor, row);
  for (gint x = span.start; x < span.end; x += cursor->strip) {
    gint n = MIN (cursor->strip, span.end - x);

    for (guint i = 0; i < n_steps; i++) {
      if (steps[i].program)
        run_program (cursor, &steps[i], n);
      else if (steps[i].value >= 0)
        run_instruction (cursor, steps[i].value, row, x, n);
      else
        find_store (cursor, PFX_PLACE_OF (steps[i].value), x, n);
    }
    flush_stores (cursor, x, n);
  }
}
