#include "shaping/times.h"

#include <glib/gi18n-lib.h>
#include <locale.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "base/error.h"
#include "base/memory.h"
#include "data/calendar.h"

#define BLOCK ((gsize) 1024)
#define BLOCKS_PER_CALL 16

/* Stands for cells that are there but give no time, until those have been counted. */
#define UNREADABLE INFINITY

enum
{
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SECOND
};

typedef struct
{
  const ShapingTimeParts *parts;
  gsize rows;
  gboolean from_date; /* The first column is a date already, and the others its time of day. */
  locale_t locale;
  gsize digits; /* That the format writes. */
  double *times;
} Dating;

static gboolean
is_whole_in (double value, double least, double most)
{
  return value >= least && value <= most && value == floor (value);
}

/* Hour 24 is the end of its day, as many loggers write it. */
static double
get_time_of_day (const double *fields)
{
  if (!(fields[HOUR] >= 0 && fields[HOUR] <= 24 && fields[MINUTE] >= 0 && fields[MINUTE] < 60
        && fields[SECOND] >= 0 && fields[SECOND] < 61))
    return UNREADABLE;
  return 3600 * fields[HOUR] + 60 * fields[MINUTE] + fields[SECOND];
}

static double
get_time (const double *fields)
{
  if (!is_whole_in (fields[YEAR], 1, 9999) || !is_whole_in (fields[MONTH], 1, 12)
      || !is_whole_in (fields[DAY], 1, 31)
      || !assay_date_is_valid ((int) fields[YEAR], (int) fields[MONTH], (int) fields[DAY]))
    return UNREADABLE;
  return (double) assay_date_to_days ((int) fields[YEAR], (int) fields[MONTH], (int) fields[DAY])
             * ASSAY_SECONDS_PER_DAY
         + get_time_of_day (fields);
}

/* With `date`, the text need only give the time of day. */
static double
scan (const Dating *self, const char *text, const char *format, const double *date)
{
  struct tm parts = { .tm_year = 70, .tm_mday = 1 };
  const char *rest = strptime_l (text, format, &parts, self->locale);

  if (rest == NULL || rest[strspn (rest, " ")] != '\0')
    return UNREADABLE;

  const double fields[] = { parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday,
                            parts.tm_hour,        parts.tm_min,     parts.tm_sec };
  return (date != NULL ? *date + get_time_of_day (fields) : get_time (fields))
         - (double) parts.tm_gmtoff;
}

/* The cells from column `first` on, parted by spaces. FALSE if one is missing. */
static gboolean
join_cells (const Dating *self, guint first, gsize row, const double *numbers, GString *text)
{
  g_string_truncate (text, 0);
  for (guint c = first; c < self->parts->n; c++)
    {
      const AssayColumn *column = self->parts->columns[c];
      const char *cell = assay_column_get_text (column, row);
      const gboolean is_text = assay_column_get_type (column) == ASSAY_COLUMN_TEXT;
      const double number = numbers[c * BLOCK];
      AssayText digits;

      if (is_text ? cell == NULL : isnan (number))
        return FALSE;
      if (!is_text)
        {
          /* As a number, 01022020 has lost its first zero. */
          const int width = self->parts->n - first == 1 ? (int) self->digits : 0;

          if (is_whole_in (number, 0, 1e18))
            g_snprintf (digits.text, sizeof digits.text, "%0*" G_GINT64_FORMAT, width,
                        (gint64) number);
          else
            digits = assay_format_exact (number);
          cell = digits.text;
        }
      if (c > first)
        g_string_append_c (text, ' ');
      g_string_append (text, cell);
    }
  return TRUE;
}

static gboolean
is_clock_text (const Dating *self)
{
  return self->from_date && self->parts->n == 2
         && assay_column_get_type (self->parts->columns[1]) == ASSAY_COLUMN_TEXT;
}

static double
read_as_text (const Dating *self, gsize row, const double *numbers, GString *text)
{
  static const char *const clocks[] = { "%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p" };
  const double *date = self->from_date ? numbers : NULL;
  double time = UNREADABLE;

  if (!join_cells (self, self->from_date, row, numbers, text))
    return NAN;
  if (self->parts->format != NULL)
    return scan (self, text->str, self->parts->format, date);
  for (gsize i = 0; i < G_N_ELEMENTS (clocks) && time == UNREADABLE; i++)
    time = scan (self, text->str, clocks[i], date);
  return time;
}

/* `numbers` has the row's cells, BLOCK apart. */
static double
read_row (const Dating *self, gsize row, const double *numbers, GString *text)
{
  double fields[] = { [MONTH] = 1, [DAY] = 1, [SECOND] = 0 };

  if (self->from_date && (self->parts->n == 1 || isnan (*numbers)))
    return *numbers;
  if (self->parts->format != NULL || is_clock_text (self))
    return read_as_text (self, row, numbers, text);

  for (guint c = 0; c < self->parts->n; c++)
    {
      if (isnan (numbers[c * BLOCK]))
        return NAN;
      fields[self->from_date ? DAY + c : c] = numbers[c * BLOCK];
    }
  return self->from_date ? *numbers + get_time_of_day (fields) : get_time (fields);
}

static gboolean
read_rows (gpointer data, gsize index, guint thread, GError **error)
{
  const Dating *self = data;
  const gsize end = MIN ((index + 1) * BLOCK * BLOCKS_PER_CALL, self->rows);
  g_autoptr (GString) text = g_string_new (NULL);
  double numbers[SHAPING_MAX_TIME_PARTS * BLOCK] = { 0 };

  for (gsize first = index * BLOCK * BLOCKS_PER_CALL; first < end; first += BLOCK)
    {
      const gsize n = MIN (BLOCK, end - first);

      for (guint c = 0; c < self->parts->n; c++)
        if (assay_column_get_type (self->parts->columns[c]) != ASSAY_COLUMN_TEXT
            && !assay_column_read (self->parts->columns[c], first, n, numbers + c * BLOCK, error))
          return FALSE;
      for (gsize i = 0; i < n; i++)
        self->times[first + i] = read_row (self, first + i, numbers + i, text);
    }
  return TRUE;
}

static gboolean
check_columns (const Dating *self, GError **error)
{
  if (self->from_date && self->parts->n > 1 + SECOND - DAY)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("After a date, --time takes at most an hour, a minute and a second."));
  for (guint c = 0; self->parts->format == NULL && !is_clock_text (self) && c < self->parts->n; c++)
    if (assay_column_get_type (self->parts->columns[c]) == ASSAY_COLUMN_TEXT)
      return assay_fail (error, ASSAY_ERROR_INPUT,
                         _ ("--time-format must say how column “%s” writes its times, as "
                            "“%%d.%%m.%%Y %%H:%%M” does."),
                         assay_column_get_name (self->parts->columns[c]));
  return TRUE;
}

/* 0 unless it writes nothing but digits, and always as many. */
static gsize
count_digits (const char *format, locale_t locale)
{
  const struct tm sample = { .tm_year = 111, .tm_mday = 1 };
  char text[20];
  const gsize length = format != NULL && strstr (format, "%s") == NULL
                           ? strftime_l (text, sizeof text, format, &sample, locale)
                           : 0;

  return length > 0 && strspn (text, "0123456789") == length ? length : 0;
}

static char *
describe_row (const ShapingTimeParts *parts, gsize row)
{
  GString *cells = g_string_new (NULL);

  for (guint c = 0; c < parts->n; c++)
    {
      g_autofree char *cell = assay_column_format_cell (parts->columns[c], row);

      g_string_append_printf (cells, c > 0 ? " %s" : "%s", cell);
    }
  return g_string_free (cells, FALSE);
}

/* Makes the unreadable rows missing. */
static gboolean
report_unreadable (const Dating *self, char **warning, GError **error)
{
  gsize bad = 0, good = 0, first_bad = 0;

  for (gsize row = 0; row < self->rows; row++)
    {
      good += isfinite (self->times[row]) != 0;
      if (self->times[row] == UNREADABLE)
        {
          first_bad = bad++ == 0 ? row : first_bad;
          self->times[row] = NAN;
        }
    }
  if (bad == 0)
    return TRUE;

  g_autofree char *cells = describe_row (self->parts, first_bad);
  if (good == 0)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       self->parts->format != NULL
                           ? _ ("--time-format fits no row: row %zu has “%s”.")
                           : _ ("--time finds no date: row %zu has “%s”. Name the columns in the "
                                "order year, month, day, hour, minute, second, or give "
                                "--time-format."),
                       first_bad + 1, cells);
  *warning = g_strdup_printf (_ ("Rows that --time left without a time, since theirs is not valid: "
                                 "%s. The first is row %zu, with “%s”."),
                              assay_format_count (bad).text, first_bad + 1, cells);
  return TRUE;
}

AssayColumn *
shaping_make_times (const ShapingTimeParts *parts, AssayJob *job, char **warning, GError **error)
{
  Dating self = { parts, assay_column_get_rows (parts->columns[0]),
                  assay_column_get_type (parts->columns[0]) == ASSAY_COLUMN_TIME };
  g_autofree double *times =
      check_columns (&self, error) ? assay_new (double, self.rows, _ ("the times"), error) : NULL;

  if (times == NULL)
    return NULL;

  /* Names of months are English, as they are for the reader. */
  self.locale = newlocale (LC_ALL_MASK, "C", NULL);
  self.digits = count_digits (parts->format, self.locale);
  self.times = times;

  const gboolean ok = assay_job_for_each (job, self.rows / (BLOCK * BLOCKS_PER_CALL) + 1,
                                          (double) self.rows, read_rows, &self, error);
  freelocale (self.locale);
  if (!ok || !report_unreadable (&self, warning, error))
    return NULL;
  if (self.from_date && parts->n == 1 && parts->format != NULL)
    *warning =
        g_strdup_printf (_ ("--time-format was not used, since column “%s” was read as times "
                            "already. If day and month are swapped, set --date-order."),
                         assay_column_get_name (parts->columns[0]));
  return assay_column_new_times ("time", g_steal_pointer (&times), self.rows);
}
