#include "data/calendar.h"

#include <math.h>
#include <string.h>
#include <time.h>

/* As many as an AssayText has room for. */
#define MAX_DECIMALS 17

#define DAYS_IN_400_YEARS 146097

static gboolean
is_leap (int year)
{
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

gboolean
assay_date_is_valid (int year, int month, int day)
{
  static const int lengths[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };

  return year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1
         && day <= lengths[month - 1] + (month == 2 && is_leap (year));
}

gint64
assay_date_to_days (int year, int month, int day)
{
  static const int before_month[] = { 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334 };
  const gint64 before_1970 = 719162;
  const gint64 past = year - 1;

  return past * 365 + past / 4 - past / 100 + past / 400 + before_month[month - 1]
         + (month > 2 && is_leap (year)) + day - 1 - before_1970;
}

/* gmtime_r() takes a lock, and ten times as long. */
gboolean
assay_time_to_date (double seconds, AssayDate *date)
{
  const double days_since_1970 = seconds / ASSAY_SECONDS_PER_DAY;

  if (!(days_since_1970 >= assay_date_to_days (1, 1, 1)
        && days_since_1970 < assay_date_to_days (9999, 12, 31) + 1))
    return FALSE;

  const gint64 since_year_1 =
      (gint64) floor (seconds) - assay_date_to_days (1, 1, 1) * ASSAY_SECONDS_PER_DAY;
  const gint64 days = since_year_1 / ASSAY_SECONDS_PER_DAY + assay_date_to_days (1, 1, 1);

  /* Both guesses are right or one too low. */
  date->year = (int) (since_year_1 / ASSAY_SECONDS_PER_DAY * 400 / DAYS_IN_400_YEARS) + 1;
  date->year += days >= assay_date_to_days (date->year + 1, 1, 1);
  date->month = (int) (days - assay_date_to_days (date->year, 1, 1)) / 31 + 1;
  date->month += date->month < 12 && days >= assay_date_to_days (date->year, date->month + 1, 1);
  date->day = (int) (days - assay_date_to_days (date->year, date->month, 1)) + 1;
  date->hour = (int) (since_year_1 % ASSAY_SECONDS_PER_DAY / 3600);
  return TRUE;
}

/* The shortest "0.125" that, added to `whole`, gives `seconds`. */
static AssayText
format_fraction (double whole, double seconds)
{
  AssayText out;
  char format[8];

  for (int decimals = 1; decimals <= MAX_DECIMALS; decimals++)
    {
      g_snprintf (format, sizeof format, "%%.%df", decimals);
      g_ascii_formatd (out.text, sizeof out.text, format, MIN (seconds - whole, 1 - 0x1p-53));
      if (whole + g_ascii_strtod (out.text, NULL) == seconds)
        break;
    }
  return out;
}

AssayText
assay_format_time (double seconds)
{
  if (!assay_time_to_date (seconds, &(AssayDate){ 0 }))
    return assay_format_exact (seconds);

  const double whole = floor (seconds);
  const time_t stamp = (time_t) whole;
  struct tm parts;
  AssayText out;

  gmtime_r (&stamp, &parts);
  g_snprintf (out.text, sizeof out.text, "%04d-%02d-%02dT%02d:%02d:%02d", parts.tm_year + 1900,
              parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
  if (whole != seconds)
    g_strlcat (out.text, format_fraction (whole, seconds).text + 1, sizeof out.text);
  g_strlcat (out.text, "Z", sizeof out.text);
  return out;
}
