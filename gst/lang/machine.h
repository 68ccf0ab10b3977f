/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a program on graph nodes in the place of numbers. Calls are inlined,
 * loops are unrolled, and a branch that pixels disagree on runs both ways. */

#pragma once

#include "lang/loaded.h"
#include "lang/lower.h"

/* Beside PfxSampling's flags. The host never sees it. */
constexpr gint PFX_SAMPLING_MIRROR = 1 << 8;

/* As _ProjectionParams has them. */
constexpr double PFX_NEAR_PLANE = 0.3;
constexpr double PFX_FAR_PLANE = 1000.0;

constexpr gint PFX_STACK_BLOCKS = 9;

/* How control is leaving the statements being run. */
typedef enum {
  PFX_STAYING,
  PFX_BREAKING,
  PFX_CONTINUING,
  PFX_RETURNING
} PfxLeaving;

struct PfxMachine {
  PfxJob *job;
  PfxGraph *graph;
  /* These three are NULL while constants are evaluated. */
  PfxPassHost *host;
  const PfxLoaded *loaded;
  const PfxProgram *program;
  PfxNode *uv[2]; /* of the pixel, or of a corner while that is shaded */
  PfxNode *size[2]; /* of the pass's target; NULL until that is known */

  PfxLocation at; /* the last place in the user's own code */
  guint depth, max_nodes;
  bool saw_values; /* a property has steered it */

  PfxNode **stack[PFX_STACK_BLOCKS]; /* each twice as large as the last */
  guint top;
  /* The written globals, then the running function's slots. NULL is zero. */
  PfxNode **frame;
  guint n_globals;
  GHashTable *read_only; /* global PfxVariable to its scalars */
  PfxNode **target; /* for PFX_EXPR_TARGET */
  GArray *samplers; /* names, which textures index from 1 */

  bool tests_loop; /* a loop's condition is being evaluated */
  PfxLeaving leaving; /* for all pixels that are still here */
  GArray *exits; /* where only some have left */
};

/* machine.c */

void pfx_machine_init (
    PfxMachine *m, PfxJob *job, PfxGraph *graph, PfxLocation at);
/* Gives the written globals their first values. */
void pfx_machine_reset (PfxMachine *m);
/* Room for `n` scalars, until m->top is put back. */
PfxNode **pfx_push (PfxMachine *m, gsize n);
void pfx_enter (PfxMachine *m, PfxLocation at, gsize steps);
PfxVerdict pfx_verdict (PfxMachine *m, PfxNode *condition);
/* Of a settled node. */
double pfx_choice_of (PfxMachine *m, PfxNode *node);

PfxNode *pfx_number (PfxMachine *m, PfxBase base, double value);
PfxNode *pfx_change_base (
    PfxMachine *m, PfxNode *node, PfxBase from, PfxBase to);
PfxNode *pfx_select (PfxMachine *m, PfxNode *when, PfxNode *yes, PfxNode *no);
void pfx_zero (PfxMachine *m, const PfxDataType *type, PfxNode **out);

static inline void
pfx_leave (PfxMachine *m)
{
  m->depth--;
}

static inline void
pfx_copy (PfxNode **to, PfxNode *const *from, gsize n)
{
  memmove ((void *) to, (const void *) from, n * sizeof (gpointer));
}

/* evaluate.c */

void pfx_evaluate (PfxMachine *m, const PfxExpr *expr, PfxNode **out);
/* Into new room on the stack. */
PfxNode **pfx_value_of (PfxMachine *m, const PfxExpr *expr);

/* places.c */

/* Where an expression's scalars are. An index that is not known gives several
 * candidates, of which exactly one holds. */
typedef struct {
  guint n;
  PfxNode ***starts;
  PfxNode **when; /* unused if there is one candidate */
  const guint8 *picks; /* offsets from a start; NULL for 0, 1, 2... */
  const PfxDataType *type;
} PfxPlace;

PfxPlace pfx_locate (PfxMachine *m, const PfxExpr *expr);
void pfx_load (PfxMachine *m, const PfxPlace *place, PfxNode **out);
void pfx_store (PfxMachine *m, const PfxPlace *place, PfxNode *const *values);

/* execute.c */

/* `args` holds the scalars of all parameters, and receives their last values.
 */
void pfx_invoke (PfxMachine *m, const PfxFunction *function, PfxNode **args,
    PfxNode **result);

/* uniforms.c */

/* The first value of a global. */
void pfx_initialise (PfxMachine *m, const PfxVariable *global, PfxNode **out);

/* stages.c */

/* Runs the entry points at the host's pixel. */
void pfx_shade (PfxMachine *m, PfxNode *rgba[4]);

/* blend.c */

void pfx_blend (PfxMachine *m, const PfxPassText *text, PfxNode *rgba[4]);
