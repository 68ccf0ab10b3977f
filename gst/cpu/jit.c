/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/jit.h"

#include <string.h>

/* Programs that no kernel uses, kept for the next plan. */
constexpr gint MAX_IDLE = 256;

struct PfxJit {
  GBytes *recipe;
  OrcCode *code; /* NULL remembers a failure */
  guint users;
  GList idle_link;
};

static GMutex lock;
static GHashTable *programs;
static GQueue idle;

/* ORC's named temporaries: each has one size, and is reused once it is dead. */
typedef struct {
  gint variable, size, busy_until;
} Temporary;

static gint
take_temporary (OrcProgram *program, Temporary *temporaries, gint size,
    gint now, gint last_use)
{
  for (guint i = 0; i < ORC_MAX_TEMP_VARS; i++) {
    Temporary *t = &temporaries[i];

    if (t->size == 0)
      *t = (Temporary){ orc_program_add_temporary (program, size, "t"), size,
        -1 };
    if (t->size == size && t->busy_until < now) {
      t->busy_until = last_use;
      return t->variable;
    }
  }
  return PFX_NONE;
}

static bool
write_program (OrcProgram *program, const PfxInstruction *recipe, gint length)
{
  static const char *const loads[] = { nullptr, "loadb", "loadw", nullptr,
    "loadl" };
  static const char *const stores[] = { nullptr, "storeb", "storew", nullptr,
    "storel" };
  Temporary temporaries[ORC_MAX_TEMP_VARS] = {};
  gint variables[PFX_MAX_RECIPE + ORC_MAX_DEST_VARS];
  gint last_use[G_N_ELEMENTS (variables)] = {};

  for (gint i = 0; i < length; i++)
    for (guint j = 0; j < 2 && recipe[i].args[j] != PFX_NONE; j++)
      last_use[recipe[i].args[j]] = i;

  for (gint i = 0; i < length; i++) {
    const PfxInstruction *in = &recipe[i];
    gint a = in->args[0] == PFX_NONE ? 0 : variables[in->args[0]];
    gint b = in->args[1] == PFX_NONE ? 0 : variables[in->args[1]];

    if (in->op == PFX_CONSTANT) {
      variables[i] =
          orc_program_add_constant (program, in->size, (gint) in->imm, "c");
    } else if (in->op == PFX_PARAMETER) {
      variables[i] = orc_program_add_parameter (program, in->size, "p");
    } else if (in->op == PFX_STORE) {
      orc_program_append (program, stores[in->size],
          orc_program_add_destination (program, in->size, "d"), a, 0);
    } else {
      variables[i] =
          take_temporary (program, temporaries, in->size, i, last_use[i]);
      if (variables[i] == PFX_NONE)
        return false;
      if (in->op == PFX_LOAD)
        orc_program_append (program, loads[in->size], variables[i],
            orc_program_add_source (program, in->size, "s"), 0);
      else
        orc_program_append (
            program, pfx_arithmetic[in->op].orc, variables[i], a, b);
    }
  }
  return true;
}

/* FAST_NAN makes minf and maxf one instruction. ORC 0.4.42's AVX rules for it
 * take the wrong register in a row's tail. */
static guint
target_flags (OrcTarget *target)
{
  bool is_sse = g_str_equal (orc_target_get_name (target), "sse");

  return orc_target_get_default_flags (target) |
      (is_sse ? ORC_TARGET_FAST_NAN : 0);
}

static OrcCode *
compile (const PfxInstruction *recipe, guint length)
{
  OrcTarget *target = orc_target_get_default ();
  OrcProgram *program = orc_program_new ();
  OrcCode *code = nullptr;

  if (target && write_program (program, recipe, (gint) length)) {
    /* The lock under which other plugins compile: before ORC 0.4.34, allocating
     * code is not thread-safe. */
    orc_once_mutex_lock ();
    if (ORC_COMPILE_RESULT_IS_SUCCESSFUL (
            orc_program_compile_full (program, target, target_flags (target))))
      code = orc_program_take_code (program);
    orc_once_mutex_unlock ();
  }
  orc_program_free (program);
  return code;
}

static void
free_code (OrcCode *code)
{
  orc_once_mutex_lock ();
  orc_code_free (code);
  orc_once_mutex_unlock ();
}

static gpointer
find_target (gpointer unused)
{
  static const PfxInstruction copy[] = {
    { PFX_LOAD, 4, .args = { PFX_NONE, PFX_NONE } },
    { PFX_STORE, 4, .args = { 0, PFX_NONE } },
  };

  orc_init ();
  OrcCode *code = compile (copy, G_N_ELEMENTS (copy));
  if (!code)
    return nullptr;
  free_code (code);
  return (gpointer) orc_target_get_name (orc_target_get_default ());
}

const char *
pfx_jit_target (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, find_target, nullptr);
}

static void
jit_free (gpointer data)
{
  PfxJit *jit = data;

  g_clear_pointer (&jit->code, free_code);
  g_bytes_unref (jit->recipe);
  g_free (jit);
}

PfxJit *
pfx_jit_acquire (const PfxInstruction *recipe, guint length)
{
  g_autoptr (GBytes) key = g_bytes_new (recipe, length * sizeof *recipe);

  g_mutex_lock (&lock);
  if (!programs)
    programs =
        g_hash_table_new_full (g_bytes_hash, g_bytes_equal, nullptr, jit_free);

  PfxJit *jit = g_hash_table_lookup (programs, key);
  if (!jit) {
    jit = g_new (PfxJit, 1);
    *jit = (PfxJit){ g_bytes_ref (key), compile (recipe, length), 0, { jit } };
    g_hash_table_insert (programs, key, jit);
  } else if (jit->users == 0) {
    g_queue_unlink (&idle, &jit->idle_link);
  }
  jit->users++;
  g_mutex_unlock (&lock);

  if (!jit->code)
    g_clear_pointer (&jit, pfx_jit_release);
  return jit;
}

void
pfx_jit_release (PfxJit *jit)
{
  g_mutex_lock (&lock);
  if (--jit->users == 0)
    g_queue_push_head_link (&idle, &jit->idle_link);
  if (idle.length > MAX_IDLE) {
    const PfxJit *oldest = g_queue_pop_tail_link (&idle)->data;
    g_hash_table_remove (programs, oldest->recipe);
  }
  g_mutex_unlock (&lock);
}

/* ORC 0.4.33 does not preserve r12 to r15, which a program of nine arrays or
 * more uses. So this function saves every register itself, and needs none
 * afterwards. */
[[gnu::noinline]] void
pfx_jit_run (const PfxJit *jit, OrcExecutor *executor)
{
  __builtin_unwind_init ();
  executor->arrays[ORC_VAR_A2] = jit->code;
  jit->code->exec (executor);
  __asm__ volatile (""); /* no tail call */
}
