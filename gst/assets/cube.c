/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* .cube files, in Adobe's and Resolve's dialects. The largest is half a
 * gigabyte of text, so it is read as a stream. */

#include "assets/readers.h"

#include <math.h>
#include <string.h>

constexpr gint MAX_LINE = 65536;
constexpr double MAX_MAGNITUDE = 1e37;

/* Video range, as Resolve means it: 64 to 940 of 1023. */
constexpr double VIDEO_BLACK = 64 / 1023.0;
constexpr double VIDEO_SPAN = 876 / 1023.0;

typedef enum {
  SIZE_1D,
  SIZE_3D,
  DOMAIN_MIN,
  DOMAIN_MAX,
  RANGE_1D,
  RANGE_3D,
  VIDEO_IN,
  VIDEO_OUT,
  N_KEYWORDS
} Keyword;

static const struct {
  const char *name;
  guint n_values;
} keywords[N_KEYWORDS] = {
  [SIZE_1D] = { "LUT_1D_SIZE", 1 },
  [SIZE_3D] = { "LUT_3D_SIZE", 1 },
  [DOMAIN_MIN] = { "DOMAIN_MIN", 3 },
  [DOMAIN_MAX] = { "DOMAIN_MAX", 3 },
  [RANGE_1D] = { "LUT_1D_INPUT_RANGE", 2 },
  [RANGE_3D] = { "LUT_3D_INPUT_RANGE", 2 },
  [VIDEO_IN] = { "LUT_IN_VIDEO_RANGE", 0 },
  [VIDEO_OUT] = { "LUT_OUT_VIDEO_RANGE", 0 },
};

typedef struct {
  PfxLut *lut;
  GError **error;
  guint line;
  const char *line_start;
  const char *culprit; /* the word at fault, or NULL for the whole line */
  guint given_at[N_KEYWORDS]; /* a line, or 0 */
  double values[N_KEYWORDS][3];
  gsize n_rows, n_curve_rows, n_expected;
  /* Whole lines are parsed from here; a line's end always follows them. */
  char text[MAX_LINE + 1];
} Reader;

static bool G_GNUC_PRINTF (2, 3) fail (Reader *reader, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *cause = g_strdup_vprintf (format, args);
  va_end (args);
  g_set_error (reader->error, PFX_ASSET_ERROR, PFX_ASSET_ERROR_INVALID,
      "%u:%td: %s", reader->line,
      reader->culprit ? reader->culprit - reader->line_start + 1 : 1, cause);
  return false;
}

static inline bool
ends_line (char c)
{
  return c == '\n' || c == '\r';
}

static inline bool
ends_content (char c)
{
  return ends_line (c) || c == '#';
}

static inline bool
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

static inline bool
is_digit (char c)
{
  return c >= '0' && c <= '9';
}

static inline const char *
skip_blanks (const char *p)
{
  while (is_blank (*p))
    p++;
  return p;
}

static gsize
word_length (const char *p)
{
  gsize length = 0;

  while (!is_blank (p[length]) && !ends_content (p[length]))
    length++;
  return length;
}

static bool
fail_at_word (Reader *reader, const char *word, const char *cause)
{
  g_autofree char *start = g_strndup (word, MIN (word_length (word), 32));
  g_autofree char *printable = g_strescape (start, nullptr);

  reader->culprit = word;
  return fail (reader, "\"%s\" %s", printable, cause);
}

/* Reads plain decimals, of which a large table has fifty million, several
 * times as fast as strtod. Returns their end, or NULL for other forms. */
static inline const char *
scan_plain_decimal (const char *p, double *value)
{
  static const double tenths[] = { 1, 1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7,
    1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-13, 1e-14, 1e-15, 1e-16, 1e-17, 1e-18 };
  bool negative = *p == '-';
  guint64 digits = 0;
  gsize whole = 0, decimals = 0;

  for (p += negative; is_digit (*p); p++, whole++)
    digits = digits * 10 + (*p - '0');
  if (*p == '.') {
    for (p++; is_digit (*p); p++, decimals++)
      digits = digits * 10 + (*p - '0');
  }
  if (whole + decimals == 0 || whole + decimals >= G_N_ELEMENTS (tenths) ||
      !(is_blank (*p) || ends_content (*p)))
    return nullptr;
  *value = (negative ? -1 : 1) * (double) (gint64) digits * tenths[decimals];
  return p;
}

static const char *
read_number (Reader *reader, const char *word, double *value)
{
  const char *end = scan_plain_decimal (word, value);
  if (end)
    return end;

  char *parsed_to;
  end = word + word_length (word);
  *value = g_ascii_strtod (word, &parsed_to);
  if (parsed_to != end)
    fail_at_word (reader, word,
        *parsed_to == ','
            ? "is not a number; write 0.5, with spaces between numbers"
            : "is not a number");
  else if (!(fabs (*value) <= MAX_MAGNITUDE))
    fail_at_word (reader, word, "is not a finite number up to 1e37");
  else
    return end;
  return nullptr;
}

/* Reads what is left of a line, short of its comment. */
static bool
read_numbers (Reader *reader, const char **cursor, const char *what,
    double *values, guint count)
{
  guint found = 0;
  const char *p = skip_blanks (*cursor);

  for (; !ends_content (*p); p = skip_blanks (p), found++) {
    double extra;

    p = read_number (reader, p, found < count ? &values[found] : &extra);
    if (!p)
      return false;
  }
  *cursor = p;
  return found == count ||
      fail (reader, "%s takes %u number%s, not %u", what, count,
          count == 1 ? "" : "s", found);
}

static bool
start_table (Reader *reader, Keyword keyword)
{
  bool is_cube = keyword == SIZE_3D;
  gint largest = is_cube ? PFX_LUT_MAX_CUBE : PFX_LUT_MAX_CURVE;
  double size = reader->values[keyword][0];

  if (size < 2 || size > largest || size != floor (size))
    return fail (reader, "%s is %.10g; it must be a whole number from 2 to %d",
        keywords[keyword].name, size, largest);

  PfxLutTable *table = is_cube ? &reader->lut->cube : &reader->lut->curves;
  g_autoptr (GError) error = nullptr;
  if (!pfx_lut_table_init (table, (gint) size, is_cube ? 3 : 1, &error))
    return fail (reader, "%s", error->message);

  gsize rows = (gsize) size * table->image->layout.height;
  reader->n_expected += rows;
  if (!is_cube)
    reader->n_curve_rows = rows;
  return true;
}

static bool
is_word (const char *p, const char *word)
{
  gsize length = strlen (word);

  return g_ascii_strncasecmp (p, word, length) == 0 &&
      !g_ascii_isalnum (p[length]) && p[length] != '_';
}

static bool
read_keyword (Reader *reader, const char **cursor, Keyword keyword)
{
  const char *name = keywords[keyword].name;

  if (reader->given_at[keyword])
    return fail (reader, "%s was already given on line %u", name,
        reader->given_at[keyword]);
  if (reader->n_rows > 0)
    return fail (reader, "%s must come before the table's rows", name);
  reader->given_at[keyword] = reader->line;
  *cursor += strlen (name);
  return read_numbers (reader, cursor, name, reader->values[keyword],
             keywords[keyword].n_values) &&
      (keyword > SIZE_3D || start_table (reader, keyword));
}

static bool
read_row (Reader *reader, const char **cursor)
{
  double row[3] = {};

  if (!read_numbers (reader, cursor, "a row", row, 3))
    return false;
  if (reader->n_expected == 0)
    return fail (reader, "a row comes before LUT_3D_SIZE or LUT_1D_SIZE");
  if (reader->n_rows == reader->n_expected)
    return fail (reader, "the table has more than the %zu rows its size gives",
        reader->n_expected);

  bool in_cube = reader->n_rows >= reader->n_curve_rows;
  PfxLutTable *table = in_cube ? &reader->lut->cube : &reader->lut->curves;
  gsize index = reader->n_rows++ - (in_cube ? reader->n_curve_rows : 0);
  bool is_video =
      reader->given_at[VIDEO_OUT] && (in_cube || !reader->given_at[SIZE_3D]);
  float *entry = (float *) table->image->data[0] + 4 * index;
  for (guint c = 0; c < 3; c++)
    entry[c] =
        (float) (is_video ? (row[c] - VIDEO_BLACK) / VIDEO_SPAN : row[c]);
  return true;
}

/* Leaves the cursor anywhere on the same line. */
static bool
read_line (Reader *reader, const char **cursor)
{
  const char *p = *cursor = skip_blanks (*cursor);

  if (ends_content (*p))
    return true;
  if (is_digit (*p) || *p == '-' || *p == '+' || *p == '.' ||
      is_word (p, "nan") || is_word (p, "inf"))
    return read_row (reader, cursor);
  if (is_word (p, "TITLE"))
    return true;
  for (Keyword keyword = 0; keyword < N_KEYWORDS; keyword++) {
    if (is_word (p, keywords[keyword].name))
      return read_keyword (reader, cursor, keyword);
  }
  return fail_at_word (reader, p,
      g_ascii_isprint (*p) ? "is not a .cube keyword"
                           : "is not text in ASCII or UTF-8");
}

static bool
read_lines (Reader *reader, const char *p, const char *end)
{
  if (reader->line == 0 && end - p > 3 && memcmp (p, "\xef\xbb\xbf", 3) == 0)
    p += 3;
  while (p < end) {
    reader->line++;
    reader->line_start = p;
    if (!read_line (reader, &p))
      return false;
    while (!ends_line (*p))
      p++;
    p += p[0] == '\r' && p + 1 < end && p[1] == '\n' ? 2 : 1;
  }
  return true;
}

static bool
read_text (Reader *reader, FILE *file)
{
  char *text = reader->text;
  gsize filled = 0;

  for (;;) {
    filled += fread (text + filled, 1, MAX_LINE - filled, file);
    if (filled < MAX_LINE)
      break;

    /* A last CR may be half of a CRLF, so it waits for the next piece. */
    gsize whole = filled - (text[filled - 1] == '\r');
    while (whole > 0 && !ends_line (text[whole - 1]))
      whole--;
    if (whole == 0) {
      reader->line++;
      return fail (reader, "the line is longer than %d bytes", MAX_LINE - 2);
    }
    if (!read_lines (reader, text, text + whole))
      return false;
    filled -= whole;
    memmove (text, text + whole, filled);
  }
  if (filled > 0 ? !ends_line (text[filled - 1]) : reader->line == 0)
    text[filled++] = '\n';
  return read_lines (reader, text, text + filled);
}

/* Adobe's domain and the video flag are about the file's input, which is the
 * first table's. Resolve gives each table a range of its own. */
static bool
set_domain (Reader *reader, PfxLutTable *table, Keyword range, bool is_first)
{
  const guint *given_at = reader->given_at;

  for (guint c = 0; c < 3; c++) {
    double *ends[2] = { &table->min[c], &table->max[c] };

    for (guint i = 0; i < 2; i++) {
      Keyword domain = DOMAIN_MIN + i;

      if (given_at[range]) {
        *ends[i] = reader->values[range][i];
        reader->line = given_at[range];
      } else if (is_first && given_at[domain]) {
        *ends[i] = reader->values[domain][c];
        reader->line = given_at[domain];
      }
      if (is_first && given_at[VIDEO_IN])
        *ends[i] = (*ends[i] - VIDEO_BLACK) / VIDEO_SPAN;
    }
    if (!(table->min[c] < table->max[c]))
      return fail (reader,
          "the input range must have its minimum first, and "
          "below its maximum");
  }
  return true;
}

static bool
finish (Reader *reader)
{
  PfxLut *lut = reader->lut;

  if (reader->n_expected == 0)
    return fail (reader,
        "the file is empty: it has no LUT_3D_SIZE or "
        "LUT_1D_SIZE");
  if (reader->n_rows < reader->n_expected)
    return fail (reader, "the table ends after %zu of its %zu rows",
        reader->n_rows, reader->n_expected);

  bool has_curves = lut->curves.image != nullptr;
  return (!has_curves || set_domain (reader, &lut->curves, RANGE_1D, true)) &&
      (!lut->cube.image ||
          set_domain (reader, &lut->cube, RANGE_3D, !has_curves));
}

PfxLut *
pfx_cube_read (FILE *file, GError **error)
{
  g_autoptr (PfxLut) lut = pfx_lut_new ();
  g_autofree Reader *reader = g_new0 (Reader, 1);

  reader->lut = lut;
  reader->error = error;
  return read_text (reader, file) && finish (reader) ? g_steal_pointer (&lut)
                                                     : nullptr;
}
