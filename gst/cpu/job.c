/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/job.h"
#include "cpu/lowering.h"
#include "render/memo.h"

#include <string.h>

/* Spans start and end on whole vectors. */
constexpr gint SPAN_GRAIN = 32;
constexpr gint MAX_KERNELS = 64;
/* The long runs of memory that a processor follows, beside the frame's. */
constexpr gint MAX_STREAMS = 12;

typedef struct Job Job;
struct Job {
  PfxOutline *outline;
  PfxHoist *hoists;
  gint lanes, rows;
  PfxMemo memo;

  guint64 revision; /* of the ranges that the code was made for */
  PfxCode *floats, *fixed;
  guint float_cost;
  GQueue kernels; /* the current one first; animation goes through a few */
  Job *suppliers[PFX_N_TABLES];
  PfxTable table;
};

struct PfxStageJob {
  const PfxStage *stage;
  Job *main, *gate, *shortcut;
  PfxSpan *spans;
  guint64 spans_revision;
};

static Job *
job_new (PfxTask task)
{
  Job *job = g_new0 (Job, 1);
  const PfxStage *stage = task.stage;
  bool gates_rows = task.gate && pfx_rate (task.gate) == PFX_RATE_ROW;

  task.hoists = job->hoists =
      g_memdup2 (task.hoists, task.n_hoists * sizeof (PfxHoist));
  job->outline = pfx_outline_new (&task);
  job->memo = pfx_memo_new (
      (PfxNode **) job->outline->roots->pdata, job->outline->roots->len);
  job->lanes = task.rate == PFX_RATE_ROW ? stage->rows
      : gates_rows                       ? 1
                                         : stage->columns;
  job->rows = task.rate >= PFX_RATE_STATIC ? stage->rows : 1;
  return job;
}

static void
job_rest (Job *job)
{
  if (!job)
    return;
  for (guint i = 0; i < PFX_N_TABLES; i++)
    job_rest (job->suppliers[i]);
  g_clear_pointer (&job->table.memory, g_aligned_free);
  g_clear_pointer (&job->table.columns, g_free);
  job->memo.valid = false;
}

static void
job_free (Job *job)
{
  job_rest (job);
  for (guint i = 0; i < PFX_N_TABLES; i++)
    g_clear_pointer (&job->suppliers[i], job_free);
  g_queue_clear_full (&job->kernels, (GDestroyNotify) pfx_kernel_free);
  g_clear_pointer (&job->floats, pfx_code_free);
  g_clear_pointer (&job->fixed, pfx_code_free);
  pfx_outline_free (job->outline);
  pfx_memo_clear (&job->memo);
  g_free (job->hoists);
  g_free (job);
}

static PfxCode *
job_code (const Job *job)
{
  return job->fixed ? job->fixed : job->floats;
}

static bool
supplies (const Job *supplier, const GArray *hoists)
{
  if (!supplier || supplier->outline->task.n_hoists != hoists->len)
    return !supplier && hoists->len == 0;
  for (guint i = 0; i < hoists->len; i++) {
    const PfxHoist *wanted = &g_array_index (hoists, PfxHoist, i);

    if (supplier->hoists[i].node != wanted->node ||
        supplier->hoists[i].size != wanted->size)
      return false;
  }
  return true;
}

/* Animation changes these on every frame. The kernel and the table can stay. */
static void
take_scales (Job *supplier, const GArray *hoists)
{
  for (guint i = 0; i < hoists->len; i++) {
    PfxScale wanted = g_array_index (hoists, PfxHoist, i).scale;
    PfxScale *scale = &supplier->hoists[i].scale;

    if (scale->zero != wanted.zero || scale->unit != wanted.unit) {
      *scale = wanted;
      g_clear_pointer (&supplier->floats, pfx_code_free);
      supplier->revision = 0;
      supplier->memo.valid = false;
    }
  }
}

static void
hire_suppliers (Job *job)
{
  static const PfxRate rates[PFX_N_TABLES] = { PFX_RATE_ROW, PFX_RATE_COLUMN,
    PFX_RATE_STATIC };
  const PfxTask *task = &job->outline->task;

  for (guint i = 0; i < PFX_N_TABLES; i++) {
    const GArray *hoists = job_code (job)->hoists[i];

    if (supplies (job->suppliers[i], hoists)) {
      take_scales (job->suppliers[i], hoists);
      continue;
    }
    g_clear_pointer (&job->suppliers[i], job_free);
    if (hoists->len > 0)
      job->suppliers[i] = job_new ((PfxTask){ task->plan, task->stage, rates[i],
          .hoists = (const PfxHoist *) hoists->data, .n_hoists = hoists->len });
  }
}

static void
log_kernel (const Job *job, GString *log)
{
  const PfxTask *task = &job->outline->task;

  g_string_append_printf (log, "image%u, %s: ", task->stage->image,
      task->gate                                  ? "gate"
          : task->block == &task->stage->shortcut ? "shortcut"
          : task->block                           ? "pixels"
                                                  : "static cache");
  pfx_kernel_describe (job->kernels.head->data, job_code (job), log);
  g_string_append_c (log, '\n');
}

static gint
differs_in_shape (gconstpointer kernel, gconstpointer shape)
{
  return !g_bytes_equal (((const PfxKernel *) kernel)->shape, shape);
}

static void
choose_kernel (Job *job, GString *log)
{
  g_autoptr (GBytes) shape = pfx_code_shape (job_code (job));
  GList *known = g_queue_find_custom (&job->kernels, shape, differs_in_shape);
  /* One row is over before ORC would have compiled it. */
  bool use_jit = job->rows > 1 && job->lanes > 1;

  if (known) {
    g_queue_unlink (&job->kernels, known);
    g_queue_push_head_link (&job->kernels, known);
    return;
  }
  g_queue_push_head (&job->kernels,
      pfx_kernel_new (
          job_code (job), use_jit, g_queue_peek_head (&job->kernels)));
  if (job->kernels.length > MAX_KERNELS)
    pfx_kernel_free (g_queue_pop_tail (&job->kernels));
  if (log && use_jit)
    log_kernel (job, log);
}

/* Brings the code up to the current values, and the kernel up to the code. */
static void
compile (Job *job, const PfxFrame *frame)
{
  guint64 revision = frame->plan->evaluation->revision;
  PfxCode *before = job_code (job);
  g_autoptr (PfxCode) old_floats = nullptr, old_fixed = nullptr;

  if (job->revision == revision)
    return;
  job->revision = revision;
  if (!job->floats || job->floats->uses_ranges) {
    old_floats = job->floats;
    job->floats = pfx_lower_to_float (job->outline);
    job->float_cost = pfx_code_cost (job->floats);
  }
  if (pfx_may_lower_to_fixed (job->outline)) {
    old_fixed = job->fixed;
    job->fixed = pfx_lower_to_fixed (job->outline, job->float_cost);
  }
  if (job_code (job) == before)
    return;

  hire_suppliers (job);
  choose_kernel (job, frame->log);
}

static gsize
row_size (const Job *job, guint hoist)
{
  return PFX_ALIGN ((gsize) job->lanes * job->hoists[hoist].size);
}

/* A few hoists stream best from a plane each. More take turns within each row.
 */
static void
allocate_table (Job *job, bool is_dense)
{
  guint n = job->outline->task.n_hoists;
  bool is_planar = n <= MAX_STREAMS;
  gsize whole_row = 0;

  for (guint i = 0; i < n; i++)
    whole_row += row_size (job, i);

  guint8 *next = pfx_alloc_pixels (whole_row * job->rows, is_dense);
  job->table = (PfxTable){ next, g_new (PfxColumn, n) };
  for (guint i = 0; i < n; i++) {
    gsize stride = is_planar ? row_size (job, i) : whole_row;

    job->table.columns[i] = (PfxColumn){ next, job->rows > 1 ? stride : 0 };
    next += row_size (job, i) * (is_planar ? job->rows : 1);
  }
}

/* Static tables are filled only within the spans, which `spans_revision` names.
 */
static PfxRun
prepare_run (Job *job, const PfxFrame *frame, const PfxSpan *spans,
    guint64 spans_revision)
{
  compile (job, frame);

  PfxRun run = { frame->plan, job_code (job), job->kernels.head->data,
    frame->images, .tables[PFX_TABLE_OWN] = &job->table, .lanes = job->lanes,
    .rows = job->rows,
    .block_height =
        job->outline->task.block ? job->outline->task.stage->block_height : 0,
    .destination = job->outline->task.stage->image };

  for (guint i = 0; i < PFX_N_TABLES; i++) {
    Job *supplier = job->suppliers[i];
    bool within_spans = i == PFX_TABLE_STATICS;

    if (!supplier)
      continue;
    run.tables[i] = &supplier->table;
    if (!pfx_memo_update (&supplier->memo, frame->plan, frame->images,
            within_spans ? spans_revision : 0))
      continue;
    if (!supplier->table.memory)
      allocate_table (supplier, !spans);

    PfxRun fill = prepare_run (supplier, frame, nullptr, 0);
    pfx_crew_run (frame->crew, &fill, nullptr, within_spans ? spans : nullptr);
  }
  return run;
}

static void
find_spans (PfxStageJob *job, const PfxFrame *frame)
{
  const PfxStage *stage = job->stage;
  PfxRun run = prepare_run (job->gate, frame, nullptr, 0);

  run.spans = memset (job->spans, 0, stage->rows * sizeof (PfxSpan));
  pfx_crew_run (frame->crew, &run, nullptr, nullptr);
  for (gint row = 0; row < stage->rows; row++) {
    PfxSpan *span = &job->spans[row];
    gint end = run.lanes == 1 ? span->end * stage->columns : span->end;

    span->start &= -SPAN_GRAIN;
    span->end = MIN ((end + SPAN_GRAIN - 1) & -SPAN_GRAIN, stage->columns);
  }
  job->spans_revision++;
}

static Job *
block_job_new (
    const PfxPlan *plan, const PfxStage *stage, const PfxBlock *block)
{
  bool is_live = stage->image == PFX_OUTPUT_IMAGE;

  for (guint i = 0; i < PFX_BLOCK_SIZE; i++)
    is_live |=
        PFX_BLOCK_NODES (block)[i] && pfx_is_live (PFX_BLOCK_NODES (block)[i]);
  return job_new ((PfxTask){
      plan, stage, is_live ? PFX_RATE_PIXEL : PFX_RATE_STATIC, block });
}

PfxStageJob *
pfx_stage_job_new (const PfxPlan *plan, const PfxStage *stage)
{
  PfxStageJob *job = g_new0 (PfxStageJob, 1);

  job->stage = stage;
  job->main = block_job_new (plan, stage, &stage->block);
  if (stage->gate) {
    job->gate = job_new (
        (PfxTask){ plan, stage, PFX_RATE_STATIC, .gate = stage->gate });
    job->shortcut = block_job_new (plan, stage, &stage->shortcut);
    job->spans = g_new (PfxSpan, stage->rows);
  }
  return job;
}

void
pfx_stage_job_free (PfxStageJob *job)
{
  job_free (job->main);
  g_clear_pointer (&job->gate, job_free);
  g_clear_pointer (&job->shortcut, job_free);
  g_free (job->spans);
  g_free (job);
}

void
pfx_stage_job_rest (PfxStageJob *job)
{
  job_rest (job->main);
  job_rest (job->gate);
  job_rest (job->shortcut);
}

static bool
covers_all (const PfxStageJob *job)
{
  for (gint row = 0; job->spans && row < job->stage->rows; row++)
    if (job->spans[row].start > 0 || job->spans[row].end < job->stage->columns)
      return false;
  return true;
}

/* Only a target still holds what the job last wrote. */
static bool
is_due (const PfxStageJob *job, Job *part, const PfxFrame *frame)
{
  return pfx_plan_image (frame->plan, job->stage->image)->role !=
      PFX_ROLE_TARGET ||
      pfx_memo_update (
          &part->memo, frame->plan, frame->images, job->spans_revision);
}

bool
pfx_stage_job_run (PfxStageJob *job, const PfxFrame *frame, bool in_place)
{
  if (job->gate &&
      pfx_memo_update (&job->gate->memo, frame->plan, frame->images, 0))
    find_spans (job, frame);

  bool whole = covers_all (job);
  bool does_outside = !whole && is_due (job, job->shortcut, frame);
  if (!is_due (job, job->main, frame) && !does_outside)
    return false;

  /* Spans that move would have caches filled again and again. */
  bool sparse =
      !whole && !(job->stage->gate->deps & (PFX_ON_TIME | PFX_ON_VIDEO));
  PfxRun inside = prepare_run (job->main, frame, sparse ? job->spans : nullptr,
      sparse ? job->spans_revision : 0);
  PfxRun outside =
      does_outside ? prepare_run (job->shortcut, frame, nullptr, 0) : inside;

  inside.in_place = outside.in_place = in_place;
  pfx_crew_run (
      frame->crew, &inside, does_outside ? &outside : nullptr, job->spans);

  return true;
}
