#include "time-guess.h"

#include <string.h>

enum
{
  YEAR,
  MONTH,
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  DATE,
  CLOCK,
};

static const char *const usual_names[][5] = {
  [YEAR] = { "year", "yr", "yyyy" },
  [MONTH] = { "month", "mon", "mo" },
  [DAY] = { "day", "dy", "dd" },
  [HOUR] = { "hour", "hr", "hh" },
  [MINUTE] = { "minute", "min" },
  [SECOND] = { "second", "sec", "ss" },
  [DATE] = { "date" },
  [CLOCK] = { "time", "clock", "timeofday" },
};

static gboolean
append (GString *names, const AssayTable *table, int part)
{
  const AssayColumn *column = assay_table_find_usual (table, usual_names[part]);

  if (column == NULL || strchr (assay_column_get_name (column), ',') != NULL)
    return FALSE;
  g_string_append_printf (names, "%s%s", names->len > 0 ? "," : "", assay_column_get_name (column));
  return TRUE;
}

char *
assay_guess_time_columns (const AssayTable *table)
{
  GString *names = g_string_new (NULL);
  int part = YEAR;

  if (append (names, table, DATE))
    part = append (names, table, CLOCK) ? SECOND + 1 : HOUR;
  while (part <= SECOND && append (names, table, part))
    part++;
  return g_string_free (names, names->len == 0);
}
