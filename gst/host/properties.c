/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/properties.h"

#include "host/messages.h"

#include <math.h>
#include <string.h>

constexpr gint MAX_THREADS = 1024;
#define FILE_MARK "postfx-file"
#define COLOR_MARK "postfx-color"

/* Of red, green, blue and alpha in 0xAARRGGBB. */
static const guint color_shifts[4] = { 16, 8, 0, 24 };

GParamSpec *
pfx_param_spec_enabled (void)
{
  return g_param_spec_boolean ("enabled", "Enabled",
      "Whether frames are changed at all", true,
      PFX_PARAM_FLAGS | GST_PARAM_CONTROLLABLE);
}

GParamSpec *
pfx_param_spec_n_threads (void)
{
  return g_param_spec_uint ("n-threads", "Threads",
      "Most threads to use (0 = automatic)", 0, MAX_THREADS, 0,
      PFX_PARAM_FLAGS);
}

GParamSpec *
pfx_param_spec_redraw (void)
{
  return g_param_spec_boolean ("redraw-when-paused", "Redraw when paused",
      "Show changes on the paused frame, by seeking the pipeline to it again",
      false, PFX_PARAM_FLAGS);
}

static GParamSpec *
mark (GParamSpec *pspec, const char *what)
{
  g_param_spec_set_qdata (pspec, g_quark_from_static_string (what), pspec);
  return pspec;
}

GParamSpec *
pfx_param_spec_file (const char *name, const char *nick, const char *blurb)
{
  return mark (g_param_spec_string (name, nick, blurb, nullptr,
                   G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING),
      FILE_MARK);
}

bool
pfx_param_spec_is_file (GParamSpec *pspec)
{
  return g_param_spec_get_qdata (pspec, g_quark_try_string (FILE_MARK)) !=
      nullptr;
}

bool
pfx_param_spec_is_color (GParamSpec *pspec)
{
  return g_param_spec_get_qdata (pspec, g_quark_try_string (COLOR_MARK)) !=
      nullptr;
}

bool
pfx_property_is_file (const PfxProperty *property)
{
  return property->kind == PFX_PROPERTY_TEXTURE ||
      property->kind == PFX_PROPERTY_LUT;
}

void
pfx_property_get_initial (const PfxProperty *property, double numbers[4])
{
  memcpy (numbers, property->initial, sizeof property->initial);
  if (property->kind == PFX_PROPERTY_FLOAT ||
      property->kind == PFX_PROPERTY_INT)
    numbers[0] = CLAMP (numbers[0], property->min, property->max);
}

static guint
pack_color (const double rgba[4])
{
  guint color = 0;

  for (guint i = 0; i < 4; i++)
    color |= (guint) lround (CLAMP (rgba[i], 0, 1) * 255) << color_shifts[i];
  return color;
}

static void
unpack_color (guint color, const double initial[4], double rgba[4])
{
  /* Setting the default again restores it exactly: 0.5 is no 8-bit value. */
  bool is_default = color == pack_color (initial);

  for (guint i = 0; i < 4; i++)
    rgba[i] = is_default ? CLAMP (initial[i], 0, 1)
                         : (color >> color_shifts[i] & 0xff) / 255.0;
}

void
pfx_property_store (const PfxProperty *property, guint component,
    const GValue *value, double numbers[4])
{
  if (property->kind == PFX_PROPERTY_COLOR)
    unpack_color (g_value_get_uint (value), property->initial, numbers);
  else
    numbers[component] = pfx_value_get_number (value);
}

void
pfx_property_fetch (const PfxProperty *property, guint component,
    const double numbers[4], GValue *value)
{
  if (property->kind == PFX_PROPERTY_COLOR)
    g_value_set_uint (value, pack_color (numbers));
  else
    pfx_value_set_number (value, numbers[component]);
}

double
pfx_value_get_number (const GValue *value)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value))) {
    case G_TYPE_BOOLEAN:
      return g_value_get_boolean (value) != 0;
    case G_TYPE_ENUM:
      return g_value_get_enum (value);
    case G_TYPE_INT:
      return g_value_get_int (value);
    case G_TYPE_UINT:
      return g_value_get_uint (value);
    default:
      return g_value_get_double (value);
  }
}

static gint
nearest_int (double number)
{
  return (gint) round (CLAMP (number, G_MININT, G_MAXINT));
}

void
pfx_value_set_number (GValue *value, double number)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value))) {
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, number != 0);
      break;
    case G_TYPE_ENUM:
      g_value_set_enum (value, nearest_int (number));
      break;
    case G_TYPE_INT:
      g_value_set_int (value, nearest_int (number));
      break;
    case G_TYPE_UINT:
      g_value_set_uint (value, (guint) round (CLAMP (number, 0, G_MAXUINT)));
      break;
    default:
      g_value_set_double (value, number);
  }
}

char *
pfx_value_dup_text (const GValue *value)
{
  const char *text = g_value_get_string (value);

  return text && *text ? g_strdup (text) : nullptr;
}

static void
describe_choices (GString *text, const PfxProperty *property)
{
  for (guint i = 0; i < property->n_choices; i++)
    g_string_append_printf (
        text, " %s=%d", property->choices[i].nick, property->choices[i].value);
}

/* Types are never freed, so equal lists of choices share one. */
static GType
find_enum_type (const PfxProperty *property)
{
  G_LOCK_DEFINE_STATIC (types);
  g_autoptr (GString) choices = g_string_new (nullptr);
  g_autofree char *digest = nullptr;
  g_autofree char *name = nullptr;
  GType type;

  describe_choices (choices, property);
  digest = g_compute_checksum_for_string (G_CHECKSUM_SHA1, choices->str, -1);
  name = g_strdup_printf ("GstPostfxChoice-%.12s", digest);

  G_LOCK (types);
  type = g_type_from_name (name);
  if (!type) {
    GEnumValue *values = g_new0 (GEnumValue, property->n_choices + 1);

    for (guint i = 0; i < property->n_choices; i++) {
      const char *nick = g_intern_string (property->choices[i].nick);

      values[i] = (GEnumValue){ property->choices[i].value, nick, nick };
    }
    type = g_enum_register_static (name, values);
  }
  G_UNLOCK (types);
  return type;
}

static gint
find_default_choice (const PfxProperty *property)
{
  for (guint i = 0; i < property->n_choices; i++)
    if (property->choices[i].value == property->initial[0])
      return property->choices[i].value;
  return property->choices[0].value;
}

static GParamSpec *
make_param_spec (const PfxProperty *property, guint component, const char *name,
    GParamFlags flags)
{
  const char *nick = property->label;
  const char *blurb = property->tooltip ? property->tooltip : nick;
  double initial[4];

  pfx_property_get_initial (property, initial);
  switch (property->kind) {
    case PFX_PROPERTY_FLOAT:
      return g_param_spec_double (name, nick, blurb,
          MAX (property->min, -G_MAXDOUBLE), MIN (property->max, G_MAXDOUBLE),
          initial[0], flags);
    case PFX_PROPERTY_VECTOR:
      return g_param_spec_double (name, nick, blurb, -G_MAXDOUBLE, G_MAXDOUBLE,
          initial[component], flags);
    case PFX_PROPERTY_INT:
      return g_param_spec_int (name, nick, blurb, nearest_int (property->min),
          nearest_int (property->max), nearest_int (initial[0]), flags);
    case PFX_PROPERTY_BOOL:
      return g_param_spec_boolean (name, nick, blurb, initial[0] != 0, flags);
    case PFX_PROPERTY_ENUM:
      return g_param_spec_enum (name, nick, blurb, find_enum_type (property),
          find_default_choice (property), flags);
    case PFX_PROPERTY_COLOR:
      return mark (g_param_spec_uint (name, nick, blurb, 0, G_MAXUINT,
                       pack_color (initial), flags),
          COLOR_MARK);
    default:
      return pfx_param_spec_file (name, nick, blurb);
  }
}

/* A LUT's layout is left out, since changing it reads a file. */
static bool
is_controllable (const PfxEffect *effect, guint index)
{
  for (guint i = 0; i < effect->n_properties; i++)
    if (effect->properties[i].kind == PFX_PROPERTY_LUT &&
        effect->properties[i].layout_property == (gint) index)
      return false;
  return true;
}

void
pfx_properties_install (
    GObjectClass *klass, const PfxEffect *effect, GObjectClass *element_class)
{
  for (guint i = 0; i < effect->n_properties; i++) {
    const PfxProperty *property = &effect->properties[i];
    bool is_vector = property->kind == PFX_PROPERTY_VECTOR;
    GParamFlags flags = G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING;

    if (is_controllable (effect, i))
      flags |= GST_PARAM_CONTROLLABLE;
    for (guint component = 0; component < (is_vector ? 4 : 1); component++) {
      g_autoptr (GString) name = g_string_new (property->name);

      if (is_vector)
        g_string_append_printf (name, "-%c", "xyzw"[component]);
      while (g_object_class_find_property (klass, name->str) ||
          g_object_class_find_property (element_class, name->str))
        g_string_prepend (name, "shader-");
      g_object_class_install_property (klass,
          PFX_FIRST_EFFECT_ID + 4 * i + component,
          make_param_spec (property, component, name->str, flags));
    }
  }
}

char *
pfx_properties_signature (const PfxEffect *effect)
{
  g_autoptr (GString) text = g_string_new (nullptr);

  for (guint i = 0; i < effect->n_properties; i++) {
    const PfxProperty *property = &effect->properties[i];
    const double *initial = property->initial;

    g_string_append_printf (text, "\n%d %s\n%s\n%s\n%a %a %a %a %a %a %d",
        property->kind, property->name, property->label,
        property->tooltip ? property->tooltip : "", property->min,
        property->max, initial[0], initial[1], initial[2], initial[3],
        property->layout_property);
    describe_choices (text, property);
  }
  return g_compute_checksum_for_string (G_CHECKSUM_SHA1, text->str, -1);
}

static bool
parse_number (const char *text, double *number)
{
  char *end;

  /* This reads 0x402000 too. */
  *number = g_ascii_strtod (text, &end);
  return end != text && *end == '\0' && isfinite (*number);
}

static bool
parse_choice (
    const GEnumClass *choices, const char *text, GValue *value, GString *wanted)
{
  double number;
  bool is_number = parse_number (text, &number);

  g_string_append (wanted, "one of");
  for (guint i = 0; i < choices->n_values; i++) {
    const GEnumValue *choice = &choices->values[i];

    if (g_ascii_strcasecmp (text, choice->value_nick) == 0 ||
        (is_number && number == choice->value)) {
      g_value_set_enum (value, choice->value);
      return true;
    }
    g_string_append_printf (wanted, "%s %s", i ? "," : "", choice->value_nick);
  }
  return false;
}

static bool
parse_in_range (const char *text, double min, double max, bool whole,
    GValue *value, GString *wanted)
{
  char from[G_ASCII_DTOSTR_BUF_SIZE], to[G_ASCII_DTOSTR_BUF_SIZE];
  double number;

  if (parse_number (text, &number) && number >= min && number <= max &&
      (!whole || number == floor (number))) {
    pfx_value_set_number (value, number);
    return true;
  }
  g_string_append (wanted, whole ? "a whole number" : "a number");
  if (max < G_MAXFLOAT)
    g_string_append_printf (wanted, " from %s to %s",
        g_ascii_formatd (from, sizeof from, "%.10g", min),
        g_ascii_formatd (to, sizeof to, "%.10g", max));
  return false;
}

static bool
parse_value (
    GParamSpec *pspec, const char *text, GValue *value, GString *wanted)
{
  if (G_IS_PARAM_SPEC_STRING (pspec)) {
    g_value_set_string (value, text);
    return true;
  }
  if (G_IS_PARAM_SPEC_ENUM (pspec))
    return parse_choice (
        G_PARAM_SPEC_ENUM (pspec)->enum_class, text, value, wanted);
  if (G_IS_PARAM_SPEC_DOUBLE (pspec))
    return parse_in_range (text, G_PARAM_SPEC_DOUBLE (pspec)->minimum,
        G_PARAM_SPEC_DOUBLE (pspec)->maximum, false, value, wanted);
  if (G_IS_PARAM_SPEC_INT (pspec))
    return parse_in_range (text, G_PARAM_SPEC_INT (pspec)->minimum,
        G_PARAM_SPEC_INT (pspec)->maximum, true, value, wanted);
  if (G_IS_PARAM_SPEC_UINT (pspec))
    return parse_in_range (text, G_PARAM_SPEC_UINT (pspec)->minimum,
        G_PARAM_SPEC_UINT (pspec)->maximum, true, value, wanted);
  g_string_append (
      wanted, G_IS_PARAM_SPEC_BOOLEAN (pspec) ? "true or false" : "an object");
  return G_IS_PARAM_SPEC_BOOLEAN (pspec) && gst_value_deserialize (value, text);
}

bool
pfx_value_parse (
    GParamSpec *pspec, const char *text, GValue *value, GError **error)
{
  g_autoptr (GString) wanted = g_string_new (nullptr);

  g_value_init (value, pspec->value_type);
  if (parse_value (pspec, text, value, wanted))
    return true;
  return pfx_refuse (error, "%s takes %s, not \"%.80s\"", pspec->name,
      pfx_param_spec_is_color (pspec) ? "a colour, 0xAARRGGBB" : wanted->str,
      text);
}
