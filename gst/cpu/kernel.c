/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives the values that pass between a kernel's steps their slots. */

#include "cpu/kernel.h"

#include <string.h>

typedef struct {
  gint values[ORC_MAX_SRC_VARS];
  guint n;
} Values;

static Values
step_inputs (const PfxCode *code, const PfxStep *step)
{
  Values inputs = { .n = step->n_sources };

  memcpy (inputs.values, step->sources, sizeof step->sources);
  if (step->value >= 0)
    PFX_FOR_OPERANDS (operand, pfx_code_at (code, step->value))
      inputs.values[inputs.n++] = *operand;
  return inputs;
}

static Values
step_outputs (const PfxCode *code, const PfxStep *step)
{
  Values outputs = { .n = step->n_destinations };

  memcpy (outputs.values, step->destinations, sizeof step->destinations);
  if (step->value >= 0 &&
      (pfx_code_at (code, step->value)->op == PFX_GATHER ||
          pfx_code_at (code, step->value)->op == PFX_UNPACK)) {
    for (guint c = 0; c < 4; c++)
      if (pfx_find_part (code, step->value, c) != PFX_NONE)
        outputs.values[outputs.n++] = pfx_find_part (code, step->value, c);
  } else if (step->value >= 0) {
    outputs.values[outputs.n++] = step->value;
  }
  return outputs;
}

static const PfxStep *
step_at (const PfxKernel *kernel, guint index)
{
  return &g_array_index (kernel->steps, PfxStep, index);
}

/* Loads take their slots from a pool of their own: they use one only at an
 * edge, and would otherwise spread the busy slots over more of the cache. */
static void
assign_slots (PfxKernel *kernel, const PfxCode *code, const guint *last_read)
{
  g_autoptr (GArray) busy_pool = g_array_new (false, false, sizeof (gint));
  g_autoptr (GArray) edge_pool = g_array_new (false, false, sizeof (gint));
  g_autofree bool *freed = g_new0 (bool, code->instructions->len);

  for (guint i = 0; i < kernel->steps->len; i++) {
    Values outputs = step_outputs (code, step_at (kernel, i));
    Values inputs = step_inputs (code, step_at (kernel, i));

    for (guint j = 0; j < outputs.n; j++) {
      const PfxInstruction *output = pfx_code_at (code, outputs.values[j]);
      GArray *pool = output->op == PFX_LOAD ? edge_pool : busy_pool;
      gint *slot = &kernel->slots[outputs.values[j]];

      if (output->op >= PFX_STORE)
        continue;
      if (pool->len > 0) {
        *slot = g_array_index (pool, gint, pool->len - 1);
        g_array_set_size (pool, pool->len - 1);
      } else {
        *slot = (gint) kernel->n_slots++;
        kernel->busy_bytes += output->size;
      }
    }
    for (guint j = 0; j < inputs.n; j++) {
      gint value = inputs.values[j];

      if (last_read[value] == i && kernel->slots[value] != PFX_NONE &&
          !freed[value])
        g_array_append_val (
            pfx_code_at (code, value)->op == PFX_LOAD ? edge_pool : busy_pool,
            kernel->slots[value]);
      freed[value] |= last_read[value] == i;
    }
  }
}

static void
find_early_stores (PfxKernel *kernel, const PfxCode *code,
    const guint *last_read, const guint *written)
{
  for (guint i = 0; i < kernel->stores->len; i++) {
    gint store = g_array_index (kernel->stores, gint, i);
    const PfxAccess *to =
        pfx_code_access (code, pfx_code_at (code, store)->imm);

    for (gint value = 0;
        value < (gint) code->instructions->len && to->kind == PFX_ACCESS_PLANE;
        value++) {
      const PfxInstruction *load = pfx_code_at (code, value);

      if (pfx_is_load (load) &&
          pfx_may_be_same_row (code, load, pfx_code_at (code, store)))
        kernel->too_early[store] |=
            (load->op == PFX_LOAD ? last_read : written)[value] >
                written[store] ||
            (last_read[value] == written[store] && load->op == PFX_LOAD &&
                step_at (kernel, written[store])->loads_after_storing);
    }
    kernel->has_early_store |= kernel->too_early[store];
  }
}

static void
find_work (PfxKernel *kernel, const PfxCode *code)
{
  kernel->work = g_array_new (false, false, sizeof (PfxStep));
  kernel->loads = g_array_new (false, false, sizeof (gint));
  for (guint i = 0; i < kernel->steps->len; i++) {
    const PfxStep *step = step_at (kernel, i);

    if (step->value >= 0 && pfx_code_at (code, step->value)->op == PFX_LOAD)
      g_array_append_val (kernel->loads, step->value);
    else if (step->value >= 0 || step->program)
      g_array_append_vals (kernel->work, step, 1);
  }
}

/* Numbers the distinct accesses from 0, in the order in which they come. */
static guint
number_access (GHashTable *numbers, const PfxAccess *access)
{
  GBytes *key = g_bytes_new (access, sizeof *access);
  gpointer number;

  if (!g_hash_table_lookup_extended (numbers, key, nullptr, &number))
    number = GUINT_TO_POINTER (g_hash_table_size (numbers));
  g_hash_table_insert (numbers, key, number);
  return GPOINTER_TO_UINT (number);
}

static void
find_caches (PfxKernel *kernel, const PfxCode *code)
{
  g_autoptr (GHashTable) caches = g_hash_table_new_full (
      g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, nullptr);
  g_autoptr (GHashTable) rows = g_hash_table_new_similar (caches);

  kernel->caches = g_array_new (false, false, sizeof (PfxCacheShape));
  kernel->cache_of = g_new (gint, code->accesses->len);
  for (guint i = 0; i < code->accesses->len; i++) {
    PfxAccess access = *pfx_code_access (code, i);
    gint slide = access.slide;
    guint n_rows = g_hash_table_size (rows);

    kernel->cache_of[i] = PFX_NONE;
    if (access.kind != PFX_ACCESS_STRETCHED && access.kind != PFX_ACCESS_PICKED)
      continue;
    access.slide = 0;
    bool is_new_row = number_access (rows, &access) == n_rows;
    access.y_parameter = access.y_stride = access.y_offset = 0;
    guint index = number_access (caches, &access);
    if (index == kernel->caches->len)
      g_array_append_vals (kernel->caches, &(PfxCacheShape){ access }, 1);

    PfxCacheShape *cache =
        &g_array_index (kernel->caches, PfxCacheShape, index);
    cache->least_slide = MIN (cache->least_slide, slide);
    cache->most_slide = MAX (cache->most_slide, slide);
    cache->n_rows += is_new_row;
    kernel->cache_of[i] = (gint) index;
  }
}

PfxKernel *
pfx_kernel_new (const PfxCode *code, bool use_jit, const PfxKernel *relative)
{
  PfxKernel *kernel = g_new0 (PfxKernel, 1);
  guint size = code->instructions->len;
  g_autofree guint *last_read = g_new0 (guint, size);
  g_autofree guint *written = g_new0 (guint, size);

  kernel->shape = pfx_code_shape (code);
  kernel->ordering = relative ? relative->ordering : PFX_NONE;
  kernel->steps = g_array_new (false, false, sizeof (PfxStep));
  kernel->stores = g_array_new (false, false, sizeof (gint));
  kernel->slots = g_new (gint, size);
  kernel->too_early = g_new0 (bool, size);
  for (guint i = 0; i < size; i++)
    kernel->slots[i] = PFX_NONE;
  pfx_kernel_schedule (kernel, code, use_jit && pfx_jit_target ());

  for (guint i = 0; i < kernel->steps->len; i++) {
    Values inputs = step_inputs (code, step_at (kernel, i));
    Values outputs = step_outputs (code, step_at (kernel, i));

    for (guint j = 0; j < inputs.n; j++)
      last_read[inputs.values[j]] = i;
    for (guint j = 0; j < outputs.n; j++)
      written[outputs.values[j]] = i;
  }
  assign_slots (kernel, code, last_read);
  find_early_stores (kernel, code, last_read, written);
  find_work (kernel, code);
  find_caches (kernel, code);
  return kernel;
}

void
pfx_kernel_free (PfxKernel *kernel)
{
  for (guint i = 0; i < kernel->steps->len; i++)
    if (step_at (kernel, i)->program)
      pfx_jit_release (step_at (kernel, i)->program);
  g_bytes_unref (kernel->shape);
  g_array_unref (kernel->steps);
  g_array_unref (kernel->work);
  g_array_unref (kernel->loads);
  g_array_unref (kernel->stores);
  g_array_unref (kernel->caches);
  g_free (kernel->cache_of);
  g_free (kernel->slots);
  g_free (kernel->too_early);
  g_free (kernel);
}

void
pfx_kernel_describe (
    const PfxKernel *kernel, const PfxCode *code, GString *text)
{
  static const char *const own_names[] = { [PFX_PICK - PFX_N_ARITHMETIC] =
                                               "PICK",
    [PFX_UNPACK - PFX_N_ARITHMETIC] = "UNPACK",
    [PFX_FILTER - PFX_N_ARITHMETIC] = "FILTER",
    [PFX_GATHER - PFX_N_ARITHMETIC] = "GATHER",
    [PFX_STORE - PFX_N_ARITHMETIC] = "STORE",
    [PFX_WEAVE - PFX_N_ARITHMETIC] = "WEAVE",
    [PFX_PACK - PFX_N_ARITHMETIC] = "PACK",
    [PFX_SPAN - PFX_N_ARITHMETIC] = nullptr };

  if (code->error > 0)
    g_string_append_printf (
        text, "16-bit lanes, error under %.2f codes", code->error);
  else
    g_string_append (text, "32-bit lanes");
  g_string_append_printf (text,
      ", cost %u, %u planes copied, steps:", pfx_code_cost (code),
      code->copies->len);
  for (guint i = 0; i < kernel->steps->len; i++) {
    const PfxStep *step = step_at (kernel, i);
    PfxOpcode op =
        step->value >= 0 ? pfx_code_at (code, step->value)->op : PFX_LOAD;
    const char *name = op < PFX_N_ARITHMETIC ? pfx_arithmetic[op].name
                                             : own_names[op - PFX_N_ARITHMETIC];

    if (step->program)
      g_string_append_printf (text, " %s(%u>%u>%u)", pfx_jit_target (),
          step->n_sources, step->n_operations, step->n_destinations);
    else if (name)
      g_string_append_printf (text, " %s", name);
  }
}
