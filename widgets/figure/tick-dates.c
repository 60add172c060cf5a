#include "figure/tick-labels.h"

#include <glib/gi18n-lib.h>

#define MINUTE 60.0
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define YEAR (365.2425 * DAY)
#define MONTH (YEAR / 12)

/* Weeks are counted from here, 5 January 1970. */
#define FIRST_MONDAY (4 * DAY)

gboolean
assay_is_calendar_range (AssayInterval values)
{
  return values.min > -1960 * YEAR && values.max < 8000 * YEAR;
}

static GDateTime *
date_at (double seconds)
{
  g_autoptr (GDateTime) epoch = g_date_time_new_from_unix_utc (0);

  return g_date_time_add (epoch, llround (seconds * 1e3) * G_TIME_SPAN_MILLISECOND);
}

static double
round_time_step (double least)
{
  static const double steps[] = {
    1,          2,          5,           10,          15,          30,      MINUTE,
    2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 15 * MINUTE, 30 * MINUTE, HOUR,    2 * HOUR,
    3 * HOUR,   6 * HOUR,   12 * HOUR,   DAY,         2 * DAY,     4 * DAY, 7 * DAY,
    14 * DAY,   MONTH,      2 * MONTH,   3 * MONTH,   6 * MONTH,
  };

  if (least < 1)
    return assay_round_step (MAX (least, 1e-3));
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (steps[i] >= least)
      return steps[i];
  return YEAR * assay_round_step (MAX (least / YEAR, 1));
}

/* Tick number `index` of this step. Months and years follow the calendar. */
static double
time_of_tick (gint64 index, double step)
{
  if (step < MONTH)
    return index * step + (step > DAY ? FIRST_MONDAY : 0);

  const gint64 month = index * llround (step / MONTH);

  if (month < 12 || month >= 120000)
    return month < 12 ? -INFINITY : INFINITY;

  g_autoptr (GDateTime) date = g_date_time_new_utc (month / 12, month % 12 + 1, 1, 0, 0, 0);

  return g_date_time_to_unix (date);
}

static char *
format_clock (GDateTime *date, double step)
{
  g_autofree char *clock = g_date_time_format (date, step < MINUTE ? "%H:%M:%S" : "%H:%M");

  if (step >= 1)
    return g_steal_pointer (&clock);
  return g_strdup_printf ("%s.%03d", clock, g_date_time_get_microsecond (date) / 1000);
}

/* What changes from tick to tick. */
static char *
format_detail (GDateTime *date, double step)
{
  if (step < DAY)
    return format_clock (date, step);
  if (step < MONTH)
    /* Translators: a day on a time axis, as for g_date_time_format(): "5 Mar". */
    return g_date_time_format (date, _ ("%-d %b"));
  return g_date_time_format (date, step < 0.9 * YEAR ? "%b" : "%Y");
}

/* What the detail leaves out. */
static char *
format_context (GDateTime *date, double step)
{
  if (step < DAY)
    /* Translators: a date on a time axis, as for g_date_time_format(): "5 Mar 2012". */
    return g_date_time_format (date, _ ("%-d %b %Y"));
  return step < 0.9 * YEAR ? g_date_time_format (date, "%Y") : NULL;
}

double
assay_ticks_fill_time (AssayTicks *self, AssayInterval values, double least)
{
  const double step = round_time_step (least);
  const double origin = step < MONTH ? 0 : -1970 * YEAR;
  g_autofree char *last_context = NULL;

  self->n = 0;
  for (gint64 index = (gint64) floor ((values.min - origin) / step) - 3; self->n < ASSAY_MAX_TICKS;
       index++)
    {
      const double time = time_of_tick (index, step);

      if (time > values.max)
        break;
      if (time < values.min)
        continue;

      g_autoptr (GDateTime) date = date_at (time);
      g_autofree char *detail = format_detail (date, step);
      char *context = format_context (date, step);
      const gboolean is_new = g_strcmp0 (context, last_context) != 0;
      AssayTick *tick = &self->ticks[self->n++];

      *tick = (AssayTick){ .value = time };
      g_snprintf (tick->text, sizeof tick->text, "%s%s%s", detail, is_new ? "\n" : "",
                  is_new ? context : "");
      g_free (last_context);
      last_context = context;
    }
  return step;
}

char *
assay_format_time_at (double value, double resolution)
{
  if (!assay_is_calendar_range ((AssayInterval){ value, value }))
    return assay_format_number_at (value, resolution);

  g_autoptr (GDateTime) date = date_at (value);
  g_autofree char *day = format_context (date, HOUR);
  g_autofree char *clock = format_clock (date, resolution);

  return resolution >= DAY ? g_steal_pointer (&day) : g_strdup_printf ("%s %s", day, clock);
}
