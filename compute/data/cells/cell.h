/* A cell of text, and all that it might mean. Which meaning holds is settled later, by its whole
 * column. Nothing here follows the locale. */
#pragma once

#include <glib.h>
#include <string.h>

/* The two readings of a number, and of a date. */
enum
{
  ASSAY_DETECT = -1,
  ASSAY_POINT = 0,
  ASSAY_COMMA = 1,
  ASSAY_DAY_FIRST = 0,
  ASSAY_MONTH_FIRST = 1,
};

typedef enum
{
  ASSAY_CELL_EMPTY,
  ASSAY_CELL_DECLARED, /* Missing even among text: NA, or one of --missing. */
  ASSAY_CELL_MISSING,
  ASSAY_CELL_INFINITE,

  ASSAY_CELL_NUMBER,       /* 12 */
  ASSAY_CELL_POINT_ONLY,   /* 1.5 */
  ASSAY_CELL_COMMA_ONLY,   /* 1,5 */
  ASSAY_CELL_UNSURE_POINT, /* 1.250 */
  ASSAY_CELL_UNSURE_COMMA, /* 1,250 */

  ASSAY_CELL_TIME,             /* 2020-01-31 */
  ASSAY_CELL_DAY_FIRST_ONLY,   /* 31/01/2020 */
  ASSAY_CELL_MONTH_FIRST_ONLY, /* 01/31/2020 */
  ASSAY_CELL_UNSURE_ORDER,     /* 01/02/2020 */

  ASSAY_CELL_LIMIT, /* <0.1 */
  ASSAY_CELL_WORD,
  ASSAY_N_CELL_KINDS,
} AssayCellKind;

typedef struct
{
  AssayCellKind kind;
  double value[2]; /* Of a number or time under each reading; NaN where it is none. */
} AssayParsedCell;

/* Text that does not end with a zero. */
typedef struct
{
  const char *start, *end;
} AssaySpan;

/* The marks of --missing. */
typedef struct
{
  char **words;
  double *numbers;
  guint n_words, n_numbers;
} AssayMarks;

typedef struct
{
  const AssayMarks *missing;
  gboolean space_groups; /* A plain space may part thousands. */
} AssayCellRules;

/* `list` is comma-separated, or NULL. */
void assay_marks_init (AssayMarks *self, const char *list);
void assay_marks_clear (AssayMarks *self);

static inline gboolean
assay_marks_have_number (const AssayMarks *self, double number)
{
  for (guint i = 0; i < self->n_numbers; i++)
    if (self->numbers[i] == number)
      return TRUE;
  return FALSE;
}

AssaySpan assay_span_trim_blanks (AssaySpan span);

static inline AssaySpan
assay_span_trim (AssaySpan span)
{
  return span.start < span.end && (gint8) *span.start > ' ' && (gint8) span.end[-1] > ' '
             ? span
             : assay_span_trim_blanks (span);
}

/* Steps over `prefix` if the span starts with it, ASCII letter case aside. */
static inline gboolean
assay_span_take (AssaySpan *span, const char *prefix)
{
  const char *at = span->start;

  for (; *prefix != '\0'; prefix++, at++)
    if (at == span->end || (*at != *prefix && !((*at ^ 32) == *prefix && g_ascii_isalpha (*at))))
      return FALSE;
  span->start = at;
  return TRUE;
}

/* Whether it is `word`, ASCII letter case aside. */
static inline gboolean
assay_span_is (AssaySpan span, const char *word)
{
  return assay_span_take (&span, word) && span.start == span.end;
}

/* Of all that starts with a letter, only NA, None, Infinity and their like are not words. Marks of
 * --missing aside. */
static inline gboolean
assay_is_sure_word (AssaySpan text)
{
  const guint initial = (guchar) *text.start | 32;

  return text.start < text.end && initial - 'a' < 26
         && ((initial != 'n' && initial != 'i')
             || text.end - text.start > (initial == 'n' ? 4 : (gssize) strlen ("infinity")));
}

/* `text` is trimmed. */
AssayParsedCell assay_cell_read (AssaySpan text, const AssayCellRules *rules);

/* For a cell that its format says is a number, written with a decimal point. */
AssayParsedCell assay_cell_read_number (AssaySpan text, const AssayCellRules *rules);

gboolean assay_starts_with_sheet_error (AssaySpan text);

/* For finding the table in a file, where a limit counts too. */
static inline gboolean
assay_cell_is_value (AssayCellKind kind)
{
  return kind >= ASSAY_CELL_NUMBER && kind <= ASSAY_CELL_LIMIT;
}
