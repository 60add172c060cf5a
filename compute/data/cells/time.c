#include "data/cells/time.h"

#include <math.h>

#include "data/calendar.h"
#include "data/cells/nearest.h"

typedef struct
{
  int year, month, day;
  gboolean may_swap; /* The day and the month. */
} Date;

typedef struct
{
  int seconds; /* From midnight UTC of the date, so a zone can make it negative. */
  double fraction;
} Clock;

/* Steps over up to `most` digits, and gives how many. */
static inline int
take_digits (AssaySpan *text, int most, int *value)
{
  int n = 0;

  *value = 0;
  for (; n < most && text->start < text->end && (guchar) (*text->start - '0') < 10; n++)
    *value = *value * 10 + (*text->start++ - '0');
  return n;
}

static inline gboolean
take_byte (AssaySpan *text, char byte)
{
  if (text->start == text->end || *text->start != byte)
    return FALSE;
  text->start++;
  return TRUE;
}

static gboolean
take_month_name (AssaySpan *text, int *month)
{
  static const char *const names[12][2] = {
    { "jan", "uary" },   { "feb", "ruary" }, { "mar", "ch" },    { "apr", "il" },
    { "may", "" },       { "jun", "e" },     { "jul", "y" },     { "aug", "ust" },
    { "sep", "tember" }, { "oct", "ober" },  { "nov", "ember" }, { "dec", "ember" },
  };

  for (int i = 0; i < 12; i++)
    if (assay_span_take (text, names[i][0]))
      {
        assay_span_take (text, names[i][1]);
        *month = i + 1;
        return TRUE;
      }
  return FALSE;
}

static gboolean
take_year (AssaySpan *text, int *year)
{
  const int digits = take_digits (text, 4, year);

  if (digits == 2)
    *year += *year >= 69 ? 1900 : 2000;
  return digits == 2 || digits == 4;
}

static gboolean
take_date (AssaySpan *text, Date *date)
{
  int lead;
  const int digits = take_digits (text, 4, &lead);

  if (digits == 0 || digits == 3 || text->start == text->end)
    return FALSE;

  const char part = *text->start++;

  if (digits == 4)
    {
      *date = (Date){ .year = lead, .day = 1 };
      if (part != '-' && part != '/')
        return FALSE;

      const int month_digits = take_digits (text, 2, &date->month);

      if (text->start == text->end)
        return part == '-' && month_digits == 2;
      return take_byte (text, part) && take_digits (text, 2, &date->day) > 0;
    }

  *date = (Date){ .day = lead };
  if ((part == '.' || part == '/' || part == '-') && take_digits (text, 2, &date->month) > 0)
    date->may_swap = part != '.';
  else if ((part != ' ' && part != '-') || !take_month_name (text, &date->month))
    return FALSE;
  return take_byte (text, part) && take_year (text, &date->year);
}

static gboolean
take_half_day (AssaySpan *text, int *hour)
{
  const gboolean morning = assay_span_take (text, "AM");

  if (!morning && !assay_span_take (text, "PM"))
    return TRUE;
  if (*hour < 1 || *hour > 12)
    return FALSE;
  *hour = *hour % 12 + (morning ? 0 : 12);
  *text = assay_span_trim (*text);
  return TRUE;
}

static gboolean
take_zone (AssaySpan *text, int *offset)
{
  int hours, minutes = 0;

  if (text->start == text->end || assay_span_take (text, "Z") || assay_span_take (text, "UTC"))
    return TRUE;

  const gboolean west = take_byte (text, '-') || assay_span_take (text, "\u2212");

  if ((!west && !take_byte (text, '+')) || take_digits (text, 2, &hours) != 2)
    return FALSE;
  if ((take_byte (text, ':') || text->start < text->end) && take_digits (text, 2, &minutes) != 2)
    return FALSE;
  *offset = (west ? -60 : 60) * (hours * 60 + minutes);
  return hours < 24 && minutes < 60;
}

static gboolean
take_fraction (AssaySpan *text, double *fraction)
{
  const char *const mark = text->start;

  if (!take_byte (text, '.') && !take_byte (text, ','))
    return TRUE;
  while (text->start < text->end && g_ascii_isdigit (*text->start))
    text->start++;
  if (text->start == mark + 1)
    return FALSE;
  *fraction = assay_nearest_double (mark, text->start, *mark);
  return TRUE;
}

static gboolean
parse_clock (AssaySpan text, Clock *clock)
{
  int hour, minute, second = 0, offset = 0;

  if (!take_byte (&text, 'T') && !take_byte (&text, 't') && !take_byte (&text, ' '))
    return FALSE;
  while (take_byte (&text, ' '))
    continue;
  if (take_digits (&text, 2, &hour) == 0 || !take_byte (&text, ':')
      || take_digits (&text, 2, &minute) != 2)
    return FALSE;
  if (take_byte (&text, ':')
      && (take_digits (&text, 2, &second) != 2 || !take_fraction (&text, &clock->fraction)))
    return FALSE;
  if (text.start < text.end)
    {
      text = assay_span_trim (text);
      if (!take_half_day (&text, &hour) || !take_zone (&text, &offset) || text.start < text.end)
        return FALSE;
    }

  /* 24:00 ends a day, and second 60 is a leap second. */
  const int seconds = (hour * 60 + minute) * 60 + second;

  clock->seconds = seconds - offset;
  return minute < 60 && second <= 60 && seconds <= ASSAY_SECONDS_PER_DAY;
}

static double
to_seconds (int year, int month, int day, Clock clock)
{
  if (!assay_date_is_valid (year, month, day))
    return NAN;
  return (double) (assay_date_to_days (year, month, day) * ASSAY_SECONDS_PER_DAY + clock.seconds)
         + clock.fraction;
}

gboolean
assay_parse_time (AssaySpan text, double seconds[2])
{
  Clock clock = { 0 };
  Date date;

  if (!take_date (&text, &date) || (text.start < text.end && !parse_clock (text, &clock)))
    return FALSE;

  const double as_written = to_seconds (date.year, date.month, date.day, clock);
  const double swapped =
      date.may_swap ? to_seconds (date.year, date.day, date.month, clock) : as_written;

  if (isnan (as_written) && isnan (swapped))
    return FALSE;
  seconds[ASSAY_DAY_FIRST] = as_written;
  seconds[ASSAY_MONTH_FIRST] = swapped;
  return TRUE;
}
