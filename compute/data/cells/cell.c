#include "data/cells/cell.h"

#include <math.h>
#include <string.h>

#include "data/cells/number.h"
#include "data/cells/time.h"

#define LONGEST_SPELLING 12

static const char *const sheet_errors[] = {
  "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!",
};

/* No-break spaces, and the byte order mark that joining files leaves in the middle. */
static const char *const wide_blanks[] = { "\u00a0", "\u202f", "\ufeff" };

void
assay_marks_init (AssayMarks *self, const char *list)
{
  self->words = g_strsplit (list != NULL ? list : "", ",", -1);
  self->n_words = g_strv_length (self->words);
  self->numbers = g_new (double, self->n_words);
  self->n_numbers = 0;
  for (guint i = 0; i < self->n_words; i++)
    {
      const char *word = g_strstrip (self->words[i]);
      const double number = assay_parse_number ((AssaySpan){ word, word + strlen (word) }, '.', 0);

      if (!isnan (number))
        self->numbers[self->n_numbers++] = number;
    }
}

void
assay_marks_clear (AssayMarks *self)
{
  g_clear_pointer (&self->words, g_strfreev);
  g_clear_pointer (&self->numbers, g_free);
}

/* The length of the blank at one end of a span that is not empty, or 0. */
static gsize
measure_blank (AssaySpan span, gboolean at_end)
{
  const char byte = at_end ? span.end[-1] : *span.start;

  if ((guchar) byte < 0x80)
    return g_ascii_isspace (byte);
  for (gsize i = 0; i < G_N_ELEMENTS (wide_blanks); i++)
    {
      const gsize length = strlen (wide_blanks[i]);

      if (length <= (gsize) (span.end - span.start)
          && memcmp (at_end ? span.end - length : span.start, wide_blanks[i], length) == 0)
        return length;
    }
  return 0;
}

AssaySpan
assay_span_trim_blanks (AssaySpan span)
{
  gsize length;

  while (span.start < span.end && (length = measure_blank (span, FALSE)) > 0)
    span.start += length;
  while (span.start < span.end && (length = measure_blank (span, TRUE)) > 0)
    span.end -= length;
  return span;
}

gboolean
assay_starts_with_sheet_error (AssaySpan text)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sheet_errors); i++)
    if (assay_span_take (&text, sheet_errors[i]))
      return TRUE;
  return FALSE;
}

static gboolean
is_run_of (AssaySpan text, char byte)
{
  while (text.start < text.end && *text.start == byte)
    text.start++;
  return text.start == text.end;
}

static gboolean
is_declared (AssaySpan text, const AssayMarks *marks)
{
  /* In capitals only: among text, Na is sodium. */
  if (text.end - text.start == 2 && memcmp (text.start, "NA", 2) == 0)
    return TRUE;
  for (guint i = 0; i < marks->n_words; i++)
    if (assay_span_is (text, marks->words[i]))
      return TRUE;
  return FALSE;
}

/* What a cell is that is neither a number nor a time. */
static AssayCellKind
read_spelling (AssaySpan text)
{
  if (is_run_of (text, '-') || is_run_of (text, '*'))
    return ASSAY_CELL_MISSING;
  if (text.end - text.start > LONGEST_SPELLING)
    return ASSAY_CELL_WORD;

  for (gsize i = 0; *text.start == '#' && i < G_N_ELEMENTS (sheet_errors); i++)
    if (assay_span_is (text, sheet_errors[i]))
      return ASSAY_CELL_MISSING;
  if (assay_span_is (text, "NA") || assay_span_is (text, "N/A") || assay_span_is (text, "null")
      || assay_span_is (text, "None") || assay_span_is (text, "?") || assay_span_is (text, "."))
    return ASSAY_CELL_MISSING;

  assay_take_sign (&text);
  if (assay_span_is (text, "nan"))
    return ASSAY_CELL_MISSING;
  if (assay_span_is (text, "inf") || assay_span_is (text, "infinity") || assay_span_is (text, "∞"))
    return ASSAY_CELL_INFINITE;

  /* Microsoft's C library pads these with zeros to the precision asked for. */
  if (assay_span_take (&text, "1.#IND") || assay_span_take (&text, "1.#QNAN"))
    return is_run_of (text, '0') ? ASSAY_CELL_MISSING : ASSAY_CELL_WORD;
  if (assay_span_take (&text, "1.#INF") && is_run_of (text, '0'))
    return ASSAY_CELL_INFINITE;
  return ASSAY_CELL_WORD;
}

static gboolean
is_limit (AssaySpan text)
{
  if (!assay_span_take (&text, "<") && !assay_span_take (&text, ">")
      && !assay_span_take (&text, "≤") && !assay_span_take (&text, "≥"))
    return FALSE;
  assay_span_take (&text, "=");
  text = assay_span_trim (text);
  return !isnan (assay_parse_number (text, '.', TRUE))
         || !isnan (assay_parse_number (text, ',', TRUE));
}

/* `same` is followed, among the kinds, by those of the first and of the second reading alone. */
static AssayCellKind
compare_readings (const double value[2], AssayCellKind same, AssayCellKind unsure)
{
  if (isnan (value[1]))
    return same + 1;
  if (isnan (value[0]))
    return same + 2;
  return value[0] == value[1] ? same : unsure;
}

static AssayParsedCell
check_number (AssayParsedCell cell, const AssayCellRules *rules)
{
  const double value = isnan (cell.value[0]) ? cell.value[1] : cell.value[0];

  if (isinf (value))
    return (AssayParsedCell){ ASSAY_CELL_INFINITE, { NAN, NAN } };
  if (cell.kind < ASSAY_CELL_UNSURE_POINT && assay_marks_have_number (rules->missing, value))
    return (AssayParsedCell){ ASSAY_CELL_DECLARED, { NAN, NAN } };
  for (int reading = 0; reading < 2; reading++)
    if (assay_marks_have_number (rules->missing, cell.value[reading]))
      cell.value[reading] = NAN;
  return cell;
}

AssayParsedCell
assay_cell_read_number (AssaySpan text, const AssayCellRules *rules)
{
  const double value = assay_parse_number (text, '.', FALSE);

  if (isnan (value))
    return assay_cell_read (text, rules);
  return check_number ((AssayParsedCell){ ASSAY_CELL_NUMBER, { value, value } }, rules);
}

AssayParsedCell
assay_cell_read (AssaySpan text, const AssayCellRules *rules)
{
  AssayParsedCell cell = { ASSAY_CELL_EMPTY, { NAN, NAN } };

  if (text.start == text.end)
    return cell;
  if (is_declared (text, rules->missing))
    return (AssayParsedCell){ ASSAY_CELL_DECLARED, { NAN, NAN } };

  if (g_ascii_isalpha (*text.start))
    {
      cell.kind = assay_is_sure_word (text) ? ASSAY_CELL_WORD : read_spelling (text);
      return cell;
    }

  /* No text is both a time and a number, and a number fails as a time soonest. */
  if (assay_parse_time (text, cell.value))
    {
      cell.kind = compare_readings (cell.value, ASSAY_CELL_TIME, ASSAY_CELL_UNSURE_ORDER);
      return cell;
    }

  cell.value[ASSAY_POINT] = assay_parse_number (text, '.', rules->space_groups);
  cell.value[ASSAY_COMMA] = assay_parse_number (text, ',', rules->space_groups);
  if (!isnan (cell.value[0]) || !isnan (cell.value[1]))
    {
      /* Where both readings hold, the mark that is written gives the smaller number. */
      const gboolean has_point = fabs (cell.value[ASSAY_POINT]) < fabs (cell.value[ASSAY_COMMA]);

      cell.kind = compare_readings (cell.value, ASSAY_CELL_NUMBER,
                                    has_point ? ASSAY_CELL_UNSURE_POINT : ASSAY_CELL_UNSURE_COMMA);
      return check_number (cell, rules);
    }
  cell.kind = is_limit (text) ? ASSAY_CELL_LIMIT : read_spelling (text);
  return cell;
}
