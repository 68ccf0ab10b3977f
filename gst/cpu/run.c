/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/run.h"
#include "cpu/gather.h"
#include "cpu/sites.h"
#include "cpu/vector.h"

/* A strip's slots should fit the second cache. Strips short enough for the
 * first lose more to starting each program than they gain. */
constexpr gint STRIP_BYTES = 196'608;
constexpr gint MIN_STRIP = 256;
constexpr gint MAX_STRIP = 2048;
constexpr gint GRAIN = 32;
constexpr gint MAX_ROWS = 32; /* of one turn of a filter */
constexpr gint N_SPLATS = 4;
constexpr gint CACHE_LINE = 64;

/* A value in the current strip. */
typedef struct {
  guint8 *lanes; /* NULL for a scalar */
  guint8 *slot;
  const guint32 *scalar; /* can be read in any value */
  PfxSite *site;
} Value;

struct PfxCursor {
  const PfxRun *run;
  guint8 *memory;
  gsize capacity;
  gint strip;
  gsize slot_size;
  bool rows_join; /* into one long row */
  PfxSpan steady_rows;
  bool stages_stores; /* even those that are direct */
  Value *values;
  guint32 *parameters;
  float *weights; /* by tap */
  PfxSite *sites; /* by access */
  PfxRowCache *caches;
  guint8 *slots, *splats, *wide;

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
  return memory ? memory + start : nullptr;
}

/* Returns the size; with `memory` NULL that is all it does. */
static gsize
lay_out (PfxCursor *cursor, guint8 *memory)
{
  const PfxRun *run = cursor->run;
  const PfxCode *code = run->code;
  const GArray *caches = run->kernel->caches;
  gsize used = 0, widest = 0;

  cursor->values =
      take (memory, &used, code->instructions->len * sizeof (Value));
  cursor->parameters =
      take (memory, &used, code->parameters->len * sizeof (guint32));
  cursor->sites = take (memory, &used, code->accesses->len * sizeof (PfxSite));
  cursor->weights = take (memory, &used, code->taps->len * sizeof (float));
  cursor->caches = take (memory, &used, caches->len * sizeof (PfxRowCache));
  cursor->slots =
      take (memory, &used, run->kernel->n_slots * cursor->slot_size);
  cursor->splats = take (memory, &used, N_SPLATS * cursor->slot_size);

  for (guint i = 0; i < caches->len; i++) {
    const PfxCacheShape *shape = &g_array_index (caches, PfxCacheShape, i);
    guint8 *rows = take (memory, &used, pfx_row_cache_size (run, shape));

    if (memory)
      pfx_row_cache_init (&cursor->caches[i], run, shape, rows);
  }
  for (guint i = 0; i < code->accesses->len; i++) {
    const PfxAccess *access = pfx_code_access (code, i);
    gint cache = run->kernel->cache_of[i];
    guint8 *staging =
        take (memory, &used, pfx_site_staging_size (access, cursor->strip));

    widest = MAX (widest, (gsize) access->pitch);
    if (memory)
      pfx_site_init (&cursor->sites[i], access, run, staging,
          cache == PFX_NONE ? nullptr : &cursor->caches[cache]);
  }
  cursor->wide = take (memory, &used,
      MAX (widest * MAX (cursor->strip, PFX_SCRATCH_LANES),
          run->lanes * sizeof (float)));
  return used;
}

static guint32
uniform_bits (const PfxRun *run, const PfxParameter *parameter)
{
  const PfxEvaluation *evaluation = run->plan->evaluation;
  const PfxNode *node = parameter->node;
  double value = evaluation->values[node->id];

  if (parameter->size == 4)
    return pfx_number_bits (node->type, value);

  PfxScale scale = pfx_scale_of (evaluation->ranges[node->id]);
  return (guint32) (pfx_clampf ((float) ((value - scale.zero) / scale.unit), 0,
                        G_MAXUINT16) +
      0.5f);
}

static Value
value_new (PfxCursor *cursor, gint index)
{
  const PfxInstruction *in = pfx_code_at (cursor->run->code, index);
  gint slot = cursor->run->kernel->slots[index];
  Value value = { .slot = slot == PFX_NONE
        ? nullptr
        : cursor->slots + slot * cursor->slot_size };

  value.lanes = value.slot;
  value.scalar =
      in->op == PFX_PARAMETER ? &cursor->parameters[in->imm] : &in->imm;
  if (pfx_is_load (in) || pfx_is_store (in))
    value.site = &cursor->sites[in->imm];
  return value;
}

static void
weigh_taps (PfxCursor *cursor)
{
  const GArray *taps = cursor->run->code->taps;

  for (guint i = 0; i < taps->len; i++) {
    const PfxTap *tap = &g_array_index (taps, PfxTap, i);

    cursor->weights[i] = tap->negative ? -1 : 1;
    for (gint j = 0; j < tap->n_factors; j++)
      cursor->weights[i] *=
          pfx_bits_float (cursor->parameters[tap->factors[j]]);
  }
}

void
pfx_cursor_begin (PfxCursor *cursor, const PfxRun *run)
{
  const PfxCode *code = run->code;
  gint strip = CLAMP (STRIP_BYTES / (gint) MAX (run->kernel->busy_bytes, 1),
      MIN_STRIP, MAX_STRIP);
  gint n_strips = (run->lanes - 1) / strip + 1;

  cursor->run = run;
  cursor->stages_stores = run->in_place && run->kernel->has_early_store;
  cursor->rows_join = !cursor->stages_stores && pfx_rows_join (run);
  cursor->strip = (gint) PFX_ALIGN (
      cursor->rows_join ? strip : (run->lanes - 1) / n_strips + 1);
  /* The extra line keeps slots from falling on the same sets of the cache. */
  cursor->slot_size = cursor->strip * sizeof (float) + CACHE_LINE;

  gsize size = lay_out (cursor, nullptr);
  if (size > cursor->capacity) {
    g_aligned_free (cursor->memory);
    cursor->memory = pfx_alloc_pixels (size, false);
    cursor->capacity = size;
  }
  lay_out (cursor, cursor->memory);
  cursor->steady_rows = pfx_find_steady_rows (cursor->sites, run);

  for (guint i = 0; i < code->instructions->len; i++)
    cursor->values[i] = value_new (cursor, (gint) i);
  for (guint i = 0; i < code->parameters->len; i++) {
    const PfxParameter *parameter =
        &g_array_index (code->parameters, PfxParameter, i);

    cursor->parameters[i] = parameter->node && parameter->hoist == PFX_NONE
        ? uniform_bits (run, parameter)
        : parameter->bits;
  }
  weigh_taps (cursor);
}

static PfxDirectLanes
seek (PfxCursor *cursor, gint row)
{
  const PfxCode *code = cursor->run->code;
  const PfxTable *rows = cursor->run->tables[PFX_TABLE_ROWS];

  for (guint i = 0; rows && i < code->parameters->len; i++) {
    const PfxParameter *parameter =
        &g_array_index (code->parameters, PfxParameter, i);

    if (parameter->hoist == PFX_NONE)
      continue;
    const void *column = rows->columns[parameter->hoist].lanes;
    cursor->parameters[i] = parameter->size == 2
        ? ((const guint16 *) column)[row]
        : ((const guint32 *) column)[row];
  }
  if (rows)
    weigh_taps (cursor);
  for (guint i = 0; i < cursor->run->kernel->caches->len; i++)
    pfx_row_cache_begin_turn (&cursor->caches[i]);
  return pfx_sites_seek (
      cursor->sites, cursor->run, cursor->parameters, row, cursor->wide);
}

static guint8 *
direct_lanes (const PfxSite *site, gint x)
{
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return (guint8 *) ((guintptr) site->lanes + (gsize) x * site->pitch);
}

static guint8 *
find_lanes (const PfxCursor *cursor, const PfxSite *site, gint x, gint n,
    guint8 *staging)
{
  if (G_LIKELY (pfx_site_is_direct (site, x, n)))
    return direct_lanes (site, x);
  pfx_site_read (site, cursor->run, x, n, staging);
  return staging;
}

/* Returns whether the store is staged. */
static bool
find_store (PfxCursor *cursor, gint index, gint x, gint n)
{
  Value *store = &cursor->values[index];
  bool staged = !pfx_site_is_direct (store->site, x, n) ||
      (cursor->run->in_place && cursor->run->kernel->too_early[index]);

  store->lanes = staged ? store->site->staging : direct_lanes (store->site, x);
  return staged;
}

static void
flush_stores (const PfxCursor *cursor, gint x, gint n)
{
  const GArray *stores = cursor->run->kernel->stores;

  for (guint i = 0; i < stores->len; i++) {
    const Value *store = &cursor->values[g_array_index (stores, gint, i)];

    if (store->lanes == store->site->staging)
      pfx_site_write (store->site, x, n);
  }
}

/* Unused places name value 0. Loops of varying length would be mispredicted, as
 * each program's own loop wipes out the processor's history of branches. */
static void
run_program (PfxCursor *cursor, const PfxStep *step)
{
  OrcExecutor *executor = &cursor->executor;
  const Value *values = cursor->values;

#pragma GCC unroll 8
  for (gsize i = 0; i < ORC_MAX_DEST_VARS; i++)
    executor->arrays[ORC_VAR_D1 + i] = values[step->destinations[i]].lanes;
#pragma GCC unroll 8
  for (gsize i = 0; i < ORC_MAX_SRC_VARS; i++)
    executor->arrays[ORC_VAR_S1 + i] = values[step->sources[i]].lanes;
#pragma GCC unroll 8
  for (gsize i = 0; i < ORC_MAX_PARAM_VARS; i++)
    executor->params[ORC_VAR_P1 + i] =
        (gint) *values[step->parameters[i]].scalar;
  pfx_jit_run (step->program, executor);
}

/* Operand `i` as an array, even if it is a scalar. */
static void *
operand_lanes (
    PfxCursor *cursor, const PfxInstruction *instruction, guint i, gint n)
{
  gint index = instruction->args[i];

  if (index == PFX_NONE)
    return nullptr;
  if (cursor->values[index].lanes)
    return cursor->values[index].lanes;

  guint8 *lanes = cursor->splats + i * cursor->slot_size;
  pfx_splat (lanes, *cursor->values[index].scalar,
      pfx_code_at (cursor->run->code, index)->size, n);
  return lanes;
}

/* Or NULL, if operand `i` is no scalar. */
static const guint32 *
scalar_operand (
    const PfxCursor *cursor, const PfxInstruction *instruction, guint i)
{
  gint index = instruction->args[i];

  return index == PFX_NONE || cursor->values[index].lanes
      ? nullptr
      : cursor->values[index].scalar;
}

static void
run_arithmetic (
    PfxCursor *cursor, const PfxInstruction *in, void *result, gint n)
{
  const guint32 *scalar = scalar_operand (cursor, in, 1);

  pfx_arithmetic[in->op].loop (result, operand_lanes (cursor, in, 0, n),
      scalar ? nullptr : operand_lanes (cursor, in, 1, n), scalar ? *scalar : 0,
      n);
}

static void
find_parts (const PfxCursor *cursor, gint whole, float *parts[4])
{
  for (guint c = 0; c < 4; c++) {
    gint part = pfx_find_part (cursor->run->code, whole, c);

    parts[c] =
        part == PFX_NONE ? nullptr : (float *) cursor->values[part].lanes;
  }
}

static void
run_gather (PfxCursor *cursor, gint index, gint n)
{
  const PfxRun *run = cursor->run;
  const PfxInstruction *gather = pfx_code_at (run->code, index);
  const PfxAccess *access = pfx_code_access (run->code, gather->imm);
  const PfxImage *image = &run->images[access->image];
  const guint32 *y = scalar_operand (cursor, gather, 1);
  bool in_one_row = y && !image->layout.channels[1].y_shift &&
      (access->channel == PFX_OP_FETCH || access->channel == PFX_OP_STRETCH);
  const float *at[3] = {};
  float *results[4];

  bool in_one_place = access->channel == PFX_OP_SAMPLE &&
      gather->args[2] != PFX_NONE && !*cursor->values[gather->args[2]].scalar;

  for (guint i = 0; i < pfx_ops[access->channel].arity - 1; i++)
    at[i] =
        i == 1 && in_one_row ? nullptr : operand_lanes (cursor, gather, i, n);
  find_parts (cursor, index, results);
  if (access->channel == PFX_OP_LOOKUP)
    pfx_lookup (image, at, results, n);
  else
    pfx_gather (access->channel, image, access->repeats, at,
        in_one_row
            ? pfx_wrap (pfx_whole (*y), image->layout.height, access->repeats)
            : 0,
        results, in_one_place ? 1 : n);
  for (guint c = 0; c < 4 && in_one_place; c++)
    if (results[c])
      pfx_splat (results[c], pfx_float_bits (results[c][0]), sizeof (float), n);
}

static void
run_filter (PfxCursor *cursor, guint first, float *result, gint x, gint n)
{
  const PfxTap *tap = &g_array_index (cursor->run->code->taps, PfxTap, first);
  const float *weight = &cursor->weights[first];
  const float *rows[MAX_ROWS];
  float weights[MAX_ROWS];

  for (guint n_rows = 0; tap->access != PFX_NONE; tap++) {
    const PfxSite *site = &cursor->sites[tap->access];

    weights[n_rows] = *weight++;
    rows[n_rows++] =
        (const float *) find_lanes (cursor, site, x, n, cursor->wide);

    /* There is room to copy one row at a time; the sum so far then goes on as a
     * row. */
    if (n_rows == MAX_ROWS || tap[1].access == PFX_NONE ||
        !pfx_site_is_direct (site, x, n)) {
      pfx_weigh (result, rows, weights, n_rows, n);
      rows[0] = result;
      weights[0] = 1;
      n_rows = 1;
    }
  }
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
run_instruction (PfxCursor *cursor, gint index, gint row, gint x, gint n)
{
  const PfxRun *run = cursor->run;
  const PfxInstruction *in = pfx_code_at (run->code, index);
  Value *value = &cursor->values[index];
  void *result = value->lanes, *operands[4];
  float *parts[4];

  switch (in->op) {
    case PFX_LOAD:
      value->lanes = find_lanes (cursor, value->site, x, n, value->slot);
      break;
    case PFX_PICK:
      pfx_pick (result, find_lanes (cursor, value->site, x, n, cursor->wide),
          in->size, value->site->pitch, n);
      break;
    case PFX_UNPACK:
      find_parts (cursor, index, parts);
      pfx_unpack (
          parts, find_lanes (cursor, value->site, x, n, cursor->wide), n);
      break;
    case PFX_FILTER:
      run_filter (cursor, in->imm, result, x, n);
      break;
    case PFX_COUNT:
      for (gint i = 0; i < n; i++)
        ((float *) result)[i] = (float) (x + i);
      break;
    case PFX_GATHER:
      run_gather (cursor, index, n);
      break;
    case PFX_STORE:
      memmove (result, operand_lanes (cursor, in, 0, n), (gsize) n * in->size);
      break;
    case PFX_WEAVE:
    case PFX_PACK:
      for (guint i = 0; i < 4; i++)
        operands[i] = operand_lanes (cursor, in, i, n);
      if (in->op == PFX_PACK)
        pfx_pack (result, operands, n);
      else
        pfx_weave (
            result, operands, value->site->pitch / in->size, in->size, n);
      break;
    case PFX_SPAN:
      widen_span (&run->spans[row], operand_lanes (cursor, in, 0, n), x, n);
      break;
    default:
      run_arithmetic (cursor, in, result, n);
  }
}

static void
run_steps (PfxCursor *cursor, const GArray *steps, gint row, gint x, gint n)
{
  const PfxStep *step = (const PfxStep *) steps->data, *end = step + steps->len;
  bool staged = false;

  cursor->executor.n = n;
  for (; step < end; step++) {
    if (step->program)
      run_program (cursor, step);
    else if (step->value >= 0)
      run_instruction (cursor, step->value, row, x, n);
    else
      staged |= find_store (cursor, PFX_PLACE_OF (step->value), x, n);
  }
  if (staged)
    flush_stores (cursor, x, n);
}

static void
point_at (PfxCursor *cursor, const GArray *indices, gint x)
{
  for (guint i = 0; i < indices->len; i++) {
    Value *value = &cursor->values[g_array_index (indices, gint, i)];

    value->lanes = direct_lanes (value->site, x);
  }
}

static void
run_strip (PfxCursor *cursor, PfxSpan direct, gint row, gint x, gint n)
{
  const PfxKernel *kernel = cursor->run->kernel;

  if (cursor->stages_stores || x < direct.start || x + n > direct.end) {
    run_steps (cursor, kernel->steps, row, x, n);
    return;
  }
  point_at (cursor, kernel->loads, x);
  point_at (cursor, kernel->stores, x);
  run_steps (cursor, kernel->work, row, x, n);
}

static void
run_joined (PfxCursor *cursor, PfxSpan rows)
{
  gint lanes = (rows.end - rows.start) * cursor->run->lanes;

  seek (cursor, rows.start);
  for (guint i = 0; i < cursor->run->code->accesses->len; i++)
    cursor->sites[i].direct.end = lanes;
  for (gint x = 0; x < lanes; x += cursor->strip)
    run_strip (cursor, (PfxSpan){ 0, lanes }, rows.start, x,
        MIN (cursor->strip, lanes - x));
}

static void
run_row (PfxCursor *cursor, PfxDirectLanes direct, gint row, PfxSpan lanes)
{
  gint width = cursor->run->lanes;
  PfxSpan inner = direct.in_most;

  /* Edges get short strips, so that only those are copied. */
  inner.start = (inner.start + GRAIN - 1) & -GRAIN;
  if (inner.end < width)
    inner.end &= -GRAIN;
  for (gint x = lanes.start, end; x < lanes.end; x = end) {
    end = MIN (x + cursor->strip, lanes.end);
    if (width >= MIN_STRIP && x < inner.end)
      end = MIN (end, x < inner.start ? inner.start : inner.end);
    run_strip (cursor, direct.in_all, row, x, end - x);
  }
}

void
pfx_cursor_run (PfxCursor *cursor, PfxSpan rows, PfxSpan lanes)
{
  const PfxRun *run = cursor->run;
  PfxDirectLanes direct = {};

  if (lanes.start >= lanes.end)
    return;
  if (!run->in_place)
    pfx_copy_unchanged (run, rows, lanes);
  if (run->kernel->steps->len == 0)
    return;
  if (lanes.end - lanes.start == run->lanes && cursor->rows_join) {
    run_joined (cursor, rows);
    return;
  }
  for (gint row = rows.start; row < rows.end; row++) {
    if (row > MAX (rows.start, cursor->steady_rows.start) &&
        row < cursor->steady_rows.end)
      pfx_sites_advance (cursor->sites, run);
    else
      direct = seek (cursor, row);
    run_row (cursor, direct, row, lanes);
  }
}
