/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The HLSL parser's parts. It checks types as it reads. */

#pragma once

#include "lang/program.h"

typedef struct PfxSymbol PfxSymbol;
struct PfxSymbol {
  const char *name;
  guint level; /* of nested scopes; 0 is the file */
  PfxVariable *variable; /* or else */
  const PfxDataType *type;
  bool outlived_loop; /* a `for` variable, which yields to any other */
  PfxSymbol *hidden; /* by this one */
  PfxSymbol *previous; /* in order of declaration */
};

typedef struct PfxNames PfxNames;
struct PfxNames {
  const PfxNames *outer; /* the prelude's */
  GHashTable *symbols;
  GHashTable *functions; /* to the latest overload */
};

typedef struct {
  PfxCursor in;
  PfxJob *job;
  PfxProgram *program;
  PfxNames names;
  GHashTable *keywords; /* or NULL */
  PfxSymbol *latest;
  PfxVariable **next_global;
  guint level;

  PfxFunction file; /* has the calls that are outside functions */
  PfxFunction *function;
  const PfxVariable *initialising;
  guint n_live;
  bool reads_tag, has_return, may_break, may_continue;
} PfxParser;

/* scope.c */

typedef struct {
  PfxSymbol *latest;
  guint n_live;
} PfxScope;

PfxScope pfx_open_scope (PfxParser *p);
void pfx_close_scope (PfxParser *p, PfxScope scope);
/* HLSL lets the variables of a `for` be used after it. */
void pfx_close_loop_scope (PfxParser *p, PfxScope scope);
const PfxSymbol *pfx_find_symbol (const PfxParser *p, const char *name);
const PfxDataType *pfx_find_type (const PfxParser *p, const char *name);
void pfx_declare_type (
    PfxParser *p, const PfxToken *name, const PfxDataType *type);
/* Gives it a slot, or a place among the globals. */
void pfx_declare_variable (PfxParser *p, PfxVariable *variable);
[[noreturn]] void pfx_fail_unknown (
    PfxParser *p, const PfxToken *name, const char *what);

/* typing.c: makes expressions, with their conversions written out. */

constexpr guint PFX_NO_CONVERSION = G_MAXUINT;

PfxExpr *pfx_expr_new (PfxParser *p, PfxExprKind kind, PfxLocation at,
    const PfxDataType *type, const PfxExpr *const *operands, guint n);
const PfxExpr *pfx_expr_number (
    PfxParser *p, PfxLocation at, PfxBase base, double value);
const PfxExpr *pfx_expr_variable (
    PfxParser *p, PfxLocation at, PfxVariable *variable);
const PfxExpr *pfx_expr_swizzle (PfxParser *p, const PfxExpr *operand,
    const PfxDataType *type, const guint8 *picks);
const PfxExpr *pfx_expr_member (
    PfxParser *p, const PfxExpr *operand, const PfxToken *name);
const PfxExpr *pfx_expr_index (
    PfxParser *p, const PfxExpr *operand, const PfxExpr *index);
const PfxExpr *pfx_expr_build (PfxParser *p, PfxLocation at,
    const PfxDataType *type, const PfxExpr *const *operands, guint n);
const PfxExpr *pfx_expr_choice (PfxParser *p, const PfxExpr *condition,
    const PfxExpr *yes, const PfxExpr *no);

guint pfx_conversion_cost (const PfxDataType *from, const PfxDataType *to);
const PfxExpr *pfx_convert (
    PfxParser *p, const PfxExpr *expr, const PfxDataType *type);
const PfxExpr *pfx_cast (
    PfxParser *p, const PfxExpr *expr, const PfxDataType *type);
/* Drops or repeats components, and keeps the base. */
const PfxExpr *pfx_reshape (
    PfxParser *p, const PfxExpr *expr, const PfxDataType *like);
/* The type in which the operands meet, component by component. */
const PfxDataType *pfx_common_type (
    PfxParser *p, const PfxExpr *const *operands, guint n);
/* As pfx_convert (), but a scalar stays one. */
const PfxExpr *pfx_convert_operand (
    PfxParser *p, const PfxExpr *expr, const PfxDataType *type);
void pfx_require_numeric (PfxParser *p, const PfxExpr *expr);
void pfx_require_writable (PfxParser *p, const PfxExpr *expr);
double pfx_require_constant (PfxParser *p, const PfxExpr *expr);

/* operators.c */

/* By the first `length` bytes of `symbol`; or NULL. */
const PfxOperator *pfx_find_operator (const char *symbol, gsize length);
const PfxExpr *pfx_expr_binary (PfxParser *p, PfxLocation at,
    const PfxOperator *binary, const PfxExpr *a, const PfxExpr *b);
const PfxExpr *pfx_expr_unary (
    PfxParser *p, const PfxToken *symbol, const PfxExpr *operand);
/* `binary` is NULL for a plain `=`. */
PfxExpr *pfx_expr_assign (PfxParser *p, PfxLocation at,
    const PfxOperator *binary, const PfxExpr *target, const PfxExpr *value);
/* ++ or -- */
PfxExpr *pfx_expr_step (
    PfxParser *p, const PfxToken *symbol, const PfxExpr *target);

/* calls.c */

/* A method is the prelude's function `__Name`, with the object first. */
const PfxExpr *pfx_expr_call (PfxParser *p, const PfxToken *name,
    bool is_method, const PfxExpr **args, guint n_args);
/* Refuses recursion, and calls of functions that have no body. */
void pfx_check_calls (PfxParser *p, const PfxFunction *function);

/* expressions.c */

const PfxExpr *pfx_parse_expression (PfxParser *p);
/* Stops at a comma. */
const PfxExpr *pfx_parse_assignment (PfxParser *p);
/* Appends the items of a list in braces, however nested. */
void pfx_parse_items (PfxParser *p, GArray *items);

/* statements.c */

PfxStatement *pfx_statement_new (
    PfxParser *p, PfxStatementKind kind, PfxLocation at);
PfxStatement *pfx_parse_block (PfxParser *p);

/* declarations.c */

bool pfx_sees_declaration (const PfxParser *p);
const PfxDataType *pfx_parse_type (PfxParser *p);
/* Any [n] that follow. */
const PfxDataType *pfx_parse_dimensions (
    PfxParser *p, const PfxDataType *element);
/* Gives the statement that initialises local variables. */
PfxStatement *pfx_parse_declaration (PfxParser *p);
void pfx_parse_file (PfxParser *p);
