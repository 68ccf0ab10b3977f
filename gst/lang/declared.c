/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ShaderLab's Properties block. */

#include "lang/loaded.h"

#include <float.h>
#include <math.h>

typedef struct {
  const PfxToken *name;
  PfxTokens inside; /* the round brackets */
} Attribute;

static double
parse_number (PfxCursor *in)
{
  bool is_negative = pfx_accept (in, "-");

  if (!is_negative)
    pfx_accept (in, "+");

  const PfxToken *token = pfx_expect_kind (in, PFX_TOKEN_NUMBER, "a number");
  char *rest;
  double value = g_ascii_strtod (token->text, &rest);
  if (rest[strspn (rest, "fF")])
    pfx_fail (in->job, token->at, "'%s' is not a number", token->text);
  value = MIN (value, FLT_MAX);
  return is_negative ? -value : value;
}

static guint
parse_numbers (PfxCursor *in, double *numbers, guint most)
{
  guint n = 0;

  pfx_expect (in, "(");
  do
    numbers[n++] = parse_number (in);
  while (n < most && pfx_accept (in, ","));
  pfx_expect (in, ")");
  return n;
}

static void
parse_range (PfxCursor *in, PfxProperty *property)
{
  double ends[2] = {};

  parse_numbers (in, ends, 2);
  property->min = MIN (ends[0], ends[1]);
  property->max = MAX (ends[0], ends[1]);
}

/* Gives false for the kinds of texture that no program can read. */
static bool
parse_kind (PfxCursor *in, PfxProperty *property)
{
  static const char *const words[] = { "Float", "Range", "Int", "Integer",
    "Color", "Vector", "2D", "Rect", "Any", "3D", "Cube", "2DArray",
    "CubeArray", nullptr };
  static const PfxPropertyKind kinds[] = { PFX_PROPERTY_FLOAT,
    PFX_PROPERTY_FLOAT, PFX_PROPERTY_INT, PFX_PROPERTY_INT, PFX_PROPERTY_COLOR,
    PFX_PROPERTY_VECTOR, PFX_PROPERTY_TEXTURE, PFX_PROPERTY_TEXTURE,
    PFX_PROPERTY_TEXTURE, PFX_PROPERTY_LUT };

  if (pfx_accept_word (in, "Range")) {
    parse_range (in, property);
    return true;
  }

  gint index = pfx_find_word (words, in->token->text);
  bool is_readable = index < (gint) G_N_ELEMENTS (kinds);
  if (index < 0)
    pfx_expected (in, "a property's type");
  pfx_advance (in);
  property->kind = is_readable ? kinds[index] : PFX_PROPERTY_TEXTURE;
  return is_readable;
}

static void
parse_default_texture (PfxCursor *in, PfxProperty *property)
{
  static const char *const names[] = { "white", "black", "bump", "red",
    nullptr };
  static const double colours[][4] = { { 0.5, 0.5, 0.5, 0.5 }, { 1, 1, 1, 1 },
    { 0, 0, 0, 0 }, { 0.5, 0.5, 1, 1 }, { 1, 0, 0, 0 } };
  const char *name = pfx_token_string (
      in->job, pfx_expect_kind (in, PFX_TOKEN_STRING, "a text in quotes"));

  memcpy (property->initial, colours[pfx_find_word (names, name) + 1],
      sizeof property->initial);
  property->is_data = g_ascii_strcasecmp (name, "bump") == 0;
  pfx_skip_group (in, "{", "}");
}

static void
parse_default (PfxCursor *in, PfxProperty *property)
{
  switch (property->kind) {
    case PFX_PROPERTY_TEXTURE:
    case PFX_PROPERTY_LUT:
      parse_default_texture (in, property);
      break;
    case PFX_PROPERTY_COLOR:
    case PFX_PROPERTY_VECTOR:
      property->initial[3] = 1;
      parse_numbers (in, property->initial, 4);
      break;
    default:
      property->initial[0] = parse_number (in);
      if (property->initial[0] != floor (property->initial[0]))
        property->kind = PFX_PROPERTY_FLOAT;
  }
}

/* The tokens up to a comma, joined by `separator`. */
static const char *
next_item (PfxJob *job, PfxTokens *list, const char *separator)
{
  GString *item = g_string_new (nullptr);

  for (; list->start < list->end; list->start++) {
    if (pfx_token_is (list->start, ",")) {
      list->start++;
      break;
    }
    if (item->len && list->start->follows_space)
      g_string_append (item, separator);
    g_string_append (item, list->start->text);
  }

  return pfx_arena_take (job->keep, g_string_free (item, false));
}

static void
add_choice (PfxJob *job, PfxDeclared *declared, const char *name, double value)
{
  PfxProperty *property = &declared->property;
  char *nick = pfx_nick_of (job->keep, name);

  if (property->n_choices == PFX_MAX_MEMBERS)
    pfx_fail (job, declared->at, "over %d choices", PFX_MAX_MEMBERS);
  if (!property->choices)
    property->choices = pfx_new (job->keep, PfxChoice, PFX_MAX_MEMBERS);
  for (guint i = 0; i < property->n_choices; i++)
    if (g_str_equal (property->choices[i].nick, nick))
      nick = pfx_arena_printf (job->keep, "%s-%u", nick, property->n_choices);
  property->choices[property->n_choices++] =
      (PfxChoice){ *nick ? nick : pfx_arena_printf (job->keep, "%.0f", value),
        (gint) CLAMP (value, G_MININT, G_MAXINT) };
  property->kind = PFX_PROPERTY_ENUM;
}

static void
add_choices (PfxJob *job, PfxDeclared *declared, const char *const *names)
{
  for (guint i = 0; names[i]; i++)
    add_choice (job, declared, names[i], i);
}

/* [Enum (Name, 0, ...)], or an enum of Unity's or of the user's scripts. */
static void
apply_enum (PfxJob *job, PfxDeclared *declared, PfxTokens list)
{
  while (list.start < list.end) {
    const char *name = next_item (job, &list, " ");

    if (list.start < list.end)
      add_choice (job, declared, name,
          (double) g_ascii_strtoll (next_item (job, &list, ""), nullptr, 10));
    else if (g_str_has_suffix (name, "Rendering.BlendMode"))
      add_choices (job, declared, pfx_factor_names);
    else if (g_str_has_suffix (name, "Rendering.BlendOp"))
      add_choices (job, declared, pfx_blend_op_names);
  }
}

static const char *
keyword_of (PfxJob *job, const PfxDeclared *declared, const char *suffix)
{
  char *keyword = pfx_arena_printf (
      job->keep, "%.200s_%s", declared->property.identifier, suffix);

  return pfx_arena_take (job->keep, g_ascii_strup (keyword, -1));
}

static void
apply_keyword_enum (PfxJob *job, PfxDeclared *declared, PfxTokens list)
{
  declared->keywords = pfx_new (job->keep, const char *, PFX_MAX_MEMBERS + 1);
  declared->property.n_choices = 0;
  for (guint i = 0; list.start < list.end; i++) {
    const char *name = next_item (job, &list, "_");
    add_choice (job, declared, name, i);
    declared->keywords[i] = keyword_of (job, declared, name);
  }
}

static void
apply_toggle (PfxJob *job, PfxDeclared *declared, PfxTokens list, bool on)
{
  declared->property.kind = PFX_PROPERTY_BOOL;
  declared->property.n_choices = 0;
  declared->keywords = pfx_new (job->keep, const char *, 3);
  declared->keywords[!on] = "";
  declared->keywords[on] = list.start < list.end
      ? list.start->text
      : keyword_of (job, declared, on ? "ON" : "OFF");
}

static void
apply_to_number (PfxJob *job, PfxDeclared *declared, Attribute attribute)
{
  const PfxToken *name = attribute.name;

  if (pfx_token_is (name, "Enum") || pfx_token_is (name, "MaterialEnum"))
    apply_enum (job, declared, attribute.inside);
  else if (pfx_token_is (name, "KeywordEnum"))
    apply_keyword_enum (job, declared, attribute.inside);
  else if (strstr (name->text, "Toggle"))
    apply_toggle (
        job, declared, attribute.inside, !g_str_has_suffix (name->text, "Off"));
  else if (pfx_token_is (name, "IntRange"))
    declared->property.kind = PFX_PROPERTY_INT;
}

static void
apply (PfxJob *job, PfxDeclared *declared, Attribute attribute)
{
  PfxProperty *property = &declared->property;
  const PfxToken *name = attribute.name, *first = attribute.inside.start;
  bool has_argument = first < attribute.inside.end;

  pfx_spend (job, name->at, PFX_MAX_MEMBERS);
  if (pfx_token_is (name, "Tooltip") && has_argument)
    property->tooltip = first->kind == PFX_TOKEN_STRING
        ? pfx_token_string (job, first)
        : (char *) next_item (job, &attribute.inside, " ");
  else if (pfx_token_is (name, "Data") || pfx_token_is (name, "Normal"))
    property->is_data = true;
  else if (pfx_token_is (name, "Layout") && has_argument)
    declared->layout = first;
  else if (property->kind <= PFX_PROPERTY_ENUM)
    apply_to_number (job, declared, attribute);
}

static bool
parse_attribute (PfxCursor *in, Attribute *attribute)
{
  const PfxToken *open = in->token;

  if (!pfx_skip_group (in, "[", "]"))
    return false;

  const PfxToken *close = in->token - 1;
  *attribute = (Attribute){ open + 1, { close, close } };
  if (close - open > 3 && pfx_token_is (open + 2, "("))
    attribute->inside = (PfxTokens){ open + 3, close - 1 };
  return true;
}

static void
parse_property (PfxCursor *in, GArray *properties)
{
  PfxCursor attributes = *in;
  Attribute attribute;

  while (parse_attribute (in, &attribute))
    continue;

  const PfxToken *name =
      pfx_expect_kind (in, PFX_TOKEN_NAME, "a property's name");
  PfxDeclared declared = { .at = name->at,
    .property = {
        .identifier = (char *) name->text, .min = -FLT_MAX, .max = FLT_MAX } };
  pfx_expect (in, "(");
  declared.property.label = pfx_token_string (
      in->job, pfx_expect_kind (in, PFX_TOKEN_STRING, "a label in quotes"));
  pfx_expect (in, ",");
  bool is_readable = parse_kind (in, &declared.property);
  pfx_expect (in, ")");
  pfx_expect (in, "=");
  parse_default (in, &declared.property);

  while (parse_attribute (&attributes, &attribute))
    apply (in->job, &declared, attribute);
  if (is_readable)
    g_array_append_val (properties, declared);
}

void
pfx_parse_properties (PfxCursor *in, GArray *properties)
{
  pfx_expect (in, "{");
  while (!pfx_accept (in, "}"))
    if (!pfx_accept (in, ";") && !pfx_accept (in, ","))
      parse_property (in, properties);
}
