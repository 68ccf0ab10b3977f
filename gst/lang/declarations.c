/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The grammar of types, variables and functions. */

#include "lang/parser.h"

typedef enum {
  NO_QUALIFIER = 0,
  IS_STATIC = 1 << 0,
  IS_CONST = 1 << 1,
  IS_OUT = 1 << 2,
  IS_COMPONENTWISE = 1 << 3,
  IS_HINT = 1 << 4
} Qualifiers;

/* A type, with the words around it. */
typedef struct {
  Qualifiers qualifiers;
  const PfxDataType *type;
} Specifier;

static Qualifiers
qualifier_of (const PfxToken *token)
{
  static const struct {
    const char *word;
    Qualifiers meaning;
  } words[] = { { "static", IS_STATIC }, { "const", IS_CONST },
    { "out", IS_OUT }, { "inout", IS_OUT },
    { "__componentwise", IS_COMPONENTWISE }, { "in", IS_HINT },
    { "uniform", IS_HINT }, { "inline", IS_HINT }, { "extern", IS_HINT },
    { "precise", IS_HINT }, { "volatile", IS_HINT }, { "shared", IS_HINT },
    { "row_major", IS_HINT }, { "column_major", IS_HINT },
    { "linear", IS_HINT }, { "centroid", IS_HINT }, { "sample", IS_HINT },
    { "nointerpolation", IS_HINT }, { "noperspective", IS_HINT },
    { "unorm", IS_HINT }, { "snorm", IS_HINT } };

  /* Some of these words are also used as names. */
  if (token->kind != PFX_TOKEN_NAME || token[1].kind != PFX_TOKEN_NAME)
    return NO_QUALIFIER;
  for (guint i = 0; i < G_N_ELEMENTS (words); i++)
    if (pfx_token_is (token, words[i].word))
      return words[i].meaning;
  return NO_QUALIFIER;
}

bool
pfx_sees_declaration (const PfxParser *p)
{
  const PfxToken *token = p->in.token;

  return token->kind == PFX_TOKEN_NAME &&
      (qualifier_of (token) || pfx_token_is (token, "struct") ||
          pfx_token_is (token, "typedef") || pfx_token_is (token, "unsigned") ||
          (!pfx_token_is (token + 1, "(") && pfx_find_type (p, token->text)));
}

static Specifier
parse_specifier (PfxParser *p)
{
  Specifier specifier = {};

  for (Qualifiers q; (q = qualifier_of (p->in.token)); pfx_advance (&p->in))
    specifier.qualifiers |= q;
  specifier.type = pfx_parse_type (p);
  for (Qualifiers q; (q = qualifier_of (p->in.token)); pfx_advance (&p->in))
    specifier.qualifiers |= q;
  return specifier;
}

static const PfxToken *
parse_new_name (PfxParser *p)
{
  return pfx_expect_kind (&p->in, PFX_TOKEN_NAME, "a name");
}

const PfxDataType *
pfx_parse_dimensions (PfxParser *p, const PfxDataType *element)
{
  PfxLocation at = p->in.token->at;

  if (!pfx_accept (&p->in, "["))
    return element;

  pfx_nest (p->job, at);
  double length = pfx_require_constant (p, pfx_parse_assignment (p));
  pfx_expect (&p->in, "]");
  element = pfx_parse_dimensions (p, element);
  pfx_unnest (p->job);
  return pfx_array_type (p->job, at, element, length);
}

/* Skips register (), packoffset () and <annotations>. */
static const char *
parse_semantic (PfxParser *p)
{
  const char *semantic = nullptr;

  while (pfx_accept (&p->in, ":")) {
    const char *name =
        pfx_expect_kind (&p->in, PFX_TOKEN_NAME, "a semantic")->text;
    if (!pfx_skip_group (&p->in, "(", ")"))
      semantic = name;
  }
  pfx_skip_group (&p->in, "<", ">");
  return semantic;
}

/* An array declared with [] takes its length from its items. */
static const PfxExpr *
parse_initialiser (PfxParser *p, const PfxDataType **type, bool is_unsized)
{
  PfxLocation at = p->in.token->at;

  if (!is_unsized && !pfx_sees (&p->in, "{"))
    return pfx_convert (p, pfx_parse_assignment (p), *type);

  GArray *array = pfx_arena_array (p->job->scratch, sizeof (gpointer));
  pfx_parse_items (p, array);

  const PfxExpr **items = (const PfxExpr **) array->data;
  if (is_unsized) {
    double size = 0;
    for (guint i = 0; i < array->len; i++)
      size += items[i]->type->size;
    *type = pfx_array_type (p->job, at, *type, size / MAX ((*type)->size, 1));
  }
  return pfx_expr_build (p, at, *type, items, array->len);
}

/* name [n] : SEMANTIC = value */
static PfxVariable
parse_declarator (PfxParser *p, Specifier specifier)
{
  const PfxToken *name = parse_new_name (p);
  bool is_unsized =
      pfx_sees (&p->in, "[") && pfx_token_is (p->in.token + 1, "]");
  PfxVariable variable = { .name = name->text,
    .at = name->at,
    .is_const = (specifier.qualifiers & IS_CONST) != 0,
    .is_out = (specifier.qualifiers & IS_OUT) != 0 };

  if (specifier.type == &pfx_void_type)
    pfx_fail (p->job, name->at, "'%s' cannot be void", name->text);
  if (is_unsized)
    pfx_skip_group (&p->in, "[", "]");
  variable.type = pfx_parse_dimensions (p, specifier.type);
  variable.semantic = parse_semantic (p);
  if (variable.type == &pfx_sampler_state_type)
    pfx_skip_group (&p->in, "{", "}");

  if (!pfx_accept (&p->in, "=")) {
    if (is_unsized)
      pfx_fail (p->job, name->at, "'%s' needs a length", name->text);
  } else if (pfx_accept (&p->in, "sampler_state")) {
    pfx_skip_group (&p->in, "{", "}");
  } else {
    const PfxVariable *outer = p->initialising;
    p->initialising = &variable;
    variable.initial = parse_initialiser (p, &variable.type, is_unsized);
    p->initialising = outer;
  }
  return variable;
}

static void
check_count (PfxParser *p, const GArray *members, const char *what)
{
  if (members->len > PFX_MAX_MEMBERS)
    pfx_fail (p->job, p->in.token->at, "over %d %s", PFX_MAX_MEMBERS, what);
}

static const PfxDataType *
parse_struct (PfxParser *p)
{
  PfxLocation at = p->in.token->at;

  if (!pfx_sees (&p->in, "{") && p->in.token->kind == PFX_TOKEN_NAME &&
      !pfx_token_is (p->in.token + 1, "{"))
    return pfx_parse_type (p);

  const PfxToken *name = pfx_sees (&p->in, "{") ? nullptr : parse_new_name (p);
  GArray *fields = pfx_arena_array (p->job->scratch, sizeof (PfxField));
  pfx_expect (&p->in, "{");
  while (!pfx_accept (&p->in, "}")) {
    if (pfx_accept (&p->in, ";"))
      continue;

    Specifier specifier = parse_specifier (p);
    do {
      PfxVariable member = parse_declarator (p, specifier);
      PfxField field = { member.name, member.semantic, member.type, 0 };
      if (pfx_sees (&p->in, "("))
        pfx_fail (p->job, member.at, "member functions are not supported");
      g_array_append_val (fields, field);
      check_count (p, fields, "members");
    } while (pfx_accept (&p->in, ","));
    pfx_expect (&p->in, ";");
  }

  const PfxDataType *type = pfx_struct_type (p->job, at,
      name ? name->text : "struct", (PfxField *) fields->data, fields->len);
  if (name)
    pfx_declare_type (p, name, type);
  return type;
}

static guint
parse_template_size (PfxParser *p)
{
  pfx_expect (&p->in, ",");

  const char *text = p->in.token->text;
  if (text[0] < '1' || text[0] > '4' || text[1])
    pfx_expected (&p->in, "a size from 1 to 4");
  pfx_advance (&p->in);
  return text[0] - '0';
}

/* vector<float, 3>, matrix<float, 3, 3> and Texture2D<float4>, from the <. */
static const PfxDataType *
parse_template (PfxParser *p, const PfxDataType *type)
{
  PfxBase base = pfx_parse_type (p)->base;

  if (type->shape == PFX_SHAPE_VECTOR) {
    type = pfx_vector_type (base, parse_template_size (p));
  } else if (type->shape == PFX_SHAPE_MATRIX) {
    guint rows = parse_template_size (p);
    type = pfx_matrix_type (base, rows, parse_template_size (p));
  }
  pfx_expect (&p->in, ">");
  return type;
}

static const PfxDataType *
parse_named_type (PfxParser *p)
{
  bool is_unsigned = pfx_accept (&p->in, "unsigned");
  const PfxToken *name = pfx_expect_kind (&p->in, PFX_TOKEN_NAME, "a type");
  const PfxDataType *type = pfx_find_type (p, name->text);

  if (!type)
    pfx_fail_unknown (p, name, "type");
  if (is_unsigned && pfx_is_numeric (type))
    return pfx_with_base (type, PFX_BASE_UINT);
  return pfx_accept (&p->in, "<") ? parse_template (p, type) : type;
}

const PfxDataType *
pfx_parse_type (PfxParser *p)
{
  pfx_nest (p->job, p->in.token->at);
  const PfxDataType *type =
      pfx_accept (&p->in, "struct") ? parse_struct (p) : parse_named_type (p);
  pfx_unnest (p->job);
  return type;
}

static void
parse_parameters (PfxParser *p, PfxFunction *function)
{
  GArray *list = pfx_arena_array (p->job->scratch, sizeof (PfxVariable));

  pfx_expect (&p->in, "(");
  if (!pfx_accept (&p->in, "void") && !pfx_sees (&p->in, ")")) {
    do {
      PfxVariable parameter = parse_declarator (p, parse_specifier (p));
      g_array_append_val (list, parameter);
      check_count (p, list, "parameters");
    } while (pfx_accept (&p->in, ","));
  }
  pfx_expect (&p->in, ")");
  function->n_parameters = list->len;
  function->parameters = pfx_arena_copy (
      p->job->keep, list->data, list->len * sizeof (PfxVariable));
}

static bool
same_signature (const PfxFunction *a, const PfxFunction *b)
{
  if (a->n_parameters != b->n_parameters || !pfx_same_type (a->type, b->type))
    return false;
  for (guint i = 0; i < a->n_parameters; i++)
    if (!pfx_same_type (a->parameters[i].type, b->parameters[i].type) ||
        a->parameters[i].is_out != b->parameters[i].is_out)
      return false;
  return true;
}

/* Completes a prototype, or adds an overload. Two bodies for one signature are
 * no fault, since they may differ in half and float. */
static PfxFunction *
declare_function (PfxParser *p, PfxFunction *function)
{
  PfxFunction *latest =
      g_hash_table_lookup (p->names.functions, function->name);

  for (PfxFunction *known = latest; known; known = known->overload) {
    pfx_spend (p->job, function->at, 1 + function->n_parameters);
    if (!known->body && !known->native && same_signature (known, function)) {
      for (guint i = 0; i < known->n_parameters; i++)
        if (!function->parameters[i].initial)
          function->parameters[i].initial = known->parameters[i].initial;
      function->overload = known->overload;
      *known = *function;
      return known;
    }
  }
  function->overload = latest;
  function = pfx_arena_copy (p->job->keep, function, sizeof *function);
  g_hash_table_insert (p->names.functions, (gpointer) function->name, function);
  return function;
}

static void
parse_body (PfxParser *p, PfxFunction *function)
{
  PfxScope scope = pfx_open_scope (p);

  p->function = function;
  p->has_return = false;
  p->n_live = function->n_slots = function->type->size;
  for (guint i = 0; i < function->n_parameters; i++)
    pfx_declare_variable (p, &function->parameters[i]);
  function->n_signature_slots = p->n_live;
  function->is_pure = true;
  function->body = pfx_parse_block (p);
  if (!p->has_return && function->type != &pfx_void_type)
    pfx_fail (p->job, function->at, "'%s' must return %s", function->name,
        function->type->name);
  p->function = nullptr;
  pfx_close_scope (p, scope);
}

static void
parse_function (PfxParser *p, Specifier specifier)
{
  const PfxToken *name = parse_new_name (p);
  bool is_prelude = !p->names.outer;
  PfxFunction header = { .name = name->text,
    .at = name->at,
    .type = specifier.type,
    .is_componentwise =
        name->at.source->is_ours && specifier.qualifiers & IS_COMPONENTWISE };

  parse_parameters (p, &header);
  header.semantic = parse_semantic (p);

  PfxFunction *function = declare_function (p, &header);
  if (!pfx_accept (&p->in, ";"))
    parse_body (p, function);
  else if (is_prelude && !pfx_bind_native (function))
    pfx_fail (p->job, name->at, "'%s' is not native", name->text);
  /* Other threads will share the prelude, so nothing may mark it later. */
  if (is_prelude)
    function->visit = PFX_VISITED;
}

static PfxStorage
storage_of (const PfxParser *p, const PfxVariable *variable, Qualifiers words)
{
  const PfxExpr *initial = variable->initial;
  bool is_constant = initial && initial->is_constant;

  if (p->function)
    return is_constant && words & (IS_CONST | IS_STATIC) ? PFX_STORAGE_STATIC
                                                         : PFX_STORAGE_LOCAL;
  if (words & IS_STATIC)
    return PFX_STORAGE_STATIC;
  if (!initial)
    return PFX_STORAGE_UNIFORM;
  /* The constant beside a plain number or vector is a property's default. */
  return is_constant && !variable->is_const &&
          variable->type->shape <= PFX_SHAPE_VECTOR
      ? PFX_STORAGE_UNIFORM
      : PFX_STORAGE_STATIC;
}

/* Declaring _Time or _Seed again gives the built-in one. */
static void
link_to_prelude (PfxParser *p, PfxVariable *uniform)
{
  const PfxSymbol *symbol = p->names.outer
      ? g_hash_table_lookup (p->names.outer->symbols, uniform->name)
      : nullptr;

  if (!symbol || !symbol->variable ||
      pfx_conversion_cost (symbol->variable->type, uniform->type) ==
          PFX_NO_CONVERSION)
    return;
  uniform->is_built_in = true;
  uniform->initial = pfx_convert (
      p, pfx_expr_variable (p, uniform->at, symbol->variable), uniform->type);
}

static const PfxStatement *
parse_variables (PfxParser *p, Specifier specifier)
{
  const PfxStatement *first = nullptr, **link = &first;

  do {
    PfxVariable *variable = pfx_new (p->job->keep, PfxVariable, 1);

    *variable = parse_declarator (p, specifier);
    variable->storage = storage_of (p, variable, specifier.qualifiers);
    if (variable->storage == PFX_STORAGE_UNIFORM && !variable->initial)
      link_to_prelude (p, variable);
    pfx_declare_variable (p, variable);
    if (variable->storage == PFX_STORAGE_LOCAL) {
      PfxStatement *statement =
          pfx_statement_new (p, PFX_STATEMENT_DECLARE, variable->at);
      statement->variable = variable;
      *link = statement;
      link = &statement->next;
    }
  } while (pfx_accept (&p->in, ","));
  return first;
}

PfxStatement *
pfx_parse_declaration (PfxParser *p)
{
  PfxStatement *block =
      pfx_statement_new (p, PFX_STATEMENT_BLOCK, p->in.token->at);
  bool is_typedef = pfx_accept (&p->in, "typedef");
  Specifier specifier = parse_specifier (p);

  if (is_typedef) {
    do {
      const PfxToken *name = parse_new_name (p);
      pfx_declare_type (p, name, pfx_parse_dimensions (p, specifier.type));
    } while (pfx_accept (&p->in, ","));
  } else if (!p->function && p->in.token->kind == PFX_TOKEN_NAME &&
      pfx_token_is (p->in.token + 1, "(")) {
    parse_function (p, specifier);
    return block;
  } else if (!pfx_sees (&p->in, ";")) {
    block->body = parse_variables (p, specifier);
  }
  pfx_expect (&p->in, ";");
  return block;
}

void
pfx_parse_file (PfxParser *p)
{
  bool in_buffer = false;

  while (p->in.token->kind != PFX_TOKEN_END) {
    if (!in_buffer && pfx_accept (&p->in, "cbuffer")) {
      parse_new_name (p);
      parse_semantic (p);
      pfx_expect (&p->in, "{");
      in_buffer = true;
    } else if (in_buffer && pfx_accept (&p->in, "}")) {
      in_buffer = false;
    } else if (!pfx_accept (&p->in, ";") &&
        !pfx_skip_group (&p->in, "[", "]")) {
      pfx_parse_declaration (p);
    }
  }
  if (in_buffer)
    pfx_expected (&p->in, "'}'");
}
