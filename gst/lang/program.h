/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One HLSL program, as a tree in which every name and type is resolved. */

#pragma once

#include "graph/graph.h"
#include "lang/preprocess.h"
#include "lang/types.h"

typedef struct PfxExpr PfxExpr;
typedef struct PfxStatement PfxStatement;
typedef struct PfxFunction PfxFunction;
typedef struct PfxMachine PfxMachine;

typedef enum {
  PFX_STORAGE_LOCAL,
  PFX_STORAGE_STATIC,
  PFX_STORAGE_UNIFORM
} PfxStorage;

typedef struct PfxVariable PfxVariable;
struct PfxVariable {
  const char *name, *semantic;
  PfxLocation at;
  const PfxDataType *type;
  PfxStorage storage;
  bool is_const, is_out;
  bool is_built_in; /* a uniform that the prelude has too */
  bool is_written; /* a global that the program assigns to */
  guint slot; /* among its function's locals, or among written globals */
  const PfxExpr *initial; /* of a global; a parameter's default; or NULL */
  PfxVariable *next; /* global */
};

/* A binary operator on each base. PFX_OP_CONST means that there is none. */
typedef struct {
  const char *symbol;
  guint precedence;
  PfxOp ops[PFX_N_BASES];
  enum {
    PFX_OPERATOR_SWAPS = 1 << 0,
    PFX_OPERATOR_NEGATES = 1 << 1,
    PFX_OPERATOR_REMAINDER = 1 << 2 /* of the division in `ops` */
  } flags;
} PfxOperator;

/* Operands that work component by component are scalars or have the size of
 * the result. */
typedef enum {
  PFX_EXPR_NUMBER,
  PFX_EXPR_VARIABLE,
  PFX_EXPR_MEMBER,
  PFX_EXPR_INDEX,
  PFX_EXPR_SWIZZLE,
  PFX_EXPR_BUILD, /* the operands' scalars, converted; a lone one fills */
  PFX_EXPR_BINARY,
  PFX_EXPR_PRODUCT, /* mul () */
  PFX_EXPR_CHOICE,
  PFX_EXPR_ASSIGN,
  PFX_EXPR_ASSIGN_AFTER, /* i++: gives the old value */
  PFX_EXPR_TARGET, /* what the innermost assignment is about to replace */
  PFX_EXPR_SEQUENCE,
  PFX_EXPR_CALL
} PfxExprKind;

struct PfxExpr {
  PfxExprKind kind;
  guint depth;
  const PfxDataType *type;
  PfxLocation at;
  bool is_constant : 1;
  bool has_effects : 1; /* it assigns, or it may sample */
  guint n_operands;
  const PfxExpr **operands;
  union {
    double number;
    PfxVariable *variable;
    guint offset; /* MEMBER */
    guint8 picks[PFX_MAX_COMPONENTS];
    const PfxOperator *binary;
    guint n_terms; /* PRODUCT: in each sum */
    const PfxFunction *function;
  };
};

typedef enum {
  PFX_STATEMENT_EXPRESSION,
  PFX_STATEMENT_DECLARE,
  PFX_STATEMENT_BLOCK,
  PFX_STATEMENT_IF,
  PFX_STATEMENT_WHILE,
  PFX_STATEMENT_DO,
  PFX_STATEMENT_SWITCH,
  PFX_STATEMENT_CASE, /* `default` has no expression */
  PFX_STATEMENT_BREAK,
  PFX_STATEMENT_CONTINUE,
  PFX_STATEMENT_RETURN,
  PFX_STATEMENT_DISCARD
} PfxStatementKind;

struct PfxStatement {
  PfxStatementKind kind;
  guint n_live; /* the slots of the locals that outlive it */
  PfxLocation at;
  const PfxExpr *expr, *step;
  const PfxVariable *variable;
  const PfxStatement *body, *otherwise, *next;
};

/* `args` are the scalars of all arguments. */
typedef void (*PfxNative) (PfxMachine *machine, const PfxFunction *function,
    PfxNode **args, PfxNode **result);

struct PfxFunction {
  const char *name, *semantic;
  PfxLocation at;
  const PfxDataType *type;
  PfxVariable *parameters;
  guint n_parameters;
  /* The slots hold the result, then the parameters, then the locals. */
  guint n_signature_slots, n_slots;
  const PfxStatement *body;
  PfxNative native;
  PfxOp op; /* of a native that is one operation */
  bool is_componentwise; /* written for scalars, and takes any shape */
  bool is_pure; /* its result depends only on its arguments */
  bool has_effects;
  GSList *calls; /* PfxExpr, of the program's own functions */
  enum {
    PFX_UNVISITED,
    PFX_VISITING,
    PFX_VISITED
  } visit; /* by the search for recursion */
  PfxFunction *overload;
};

typedef enum {
  PFX_ENTRY_VERTEX,
  PFX_ENTRY_FRAGMENT,
  PFX_ENTRY_SURFACE,
  PFX_ENTRY_FINAL_COLOR,
  PFX_N_ENTRIES
} PfxEntry;

typedef enum {
  PFX_SIZE_DOWNSCALE,
  PFX_SIZE_WIDTH,
  PFX_SIZE_HEIGHT,
  PFX_N_SIZES
} PfxSizeTag;

/* The first of the written globals: whether the pixel was discarded. */
constexpr gint PFX_DISCARD_SLOT = 0;

typedef struct {
  const PfxFunction *entries[PFX_N_ENTRIES];
  const PfxExpr *sizes[PFX_N_SIZES];
  PfxVariable *globals;
  guint n_written_slots;
  bool decodes_depth; /* it reads _ZBufferParams */
} PfxProgram;

/* What a pass is compiled from. */
typedef struct {
  PfxLocation at;
  const PfxTokens *pieces; /* CGINCLUDE blocks, then the program */
  guint n_pieces;
  GHashTable *keywords; /* all that its pragmas name */
  PfxTokens sizes[PFX_N_SIZES]; /* NULL where the tag is absent */
} PfxProgramText;

/* `keywords` are defined, and end with NULL. */
const PfxProgram *pfx_compile (PfxJob *job, PfxFiles *files,
    const PfxProgramText *text, const char *const *keywords);

/* For #if: `tokens` hold no names, and end in END. */
bool pfx_parse_condition (PfxJob *job, const PfxToken *tokens);
/* One scalar of an expression that is_constant. */
double pfx_constant_value (PfxJob *job, const PfxExpr *expr, guint scalar);
/* Fills in `native` and `op` from the function's semantic. */
bool pfx_bind_native (PfxFunction *function);
