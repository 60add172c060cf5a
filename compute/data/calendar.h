/* The proleptic Gregorian calendar in UTC, without leap seconds. */
#pragma once

#include "base/format.h"

#define ASSAY_SECONDS_PER_DAY 86400

gboolean assay_date_is_valid (int year, int month, int day);

/* Days since 1970-01-01. */
gint64 assay_date_to_days (int year, int month, int day);

typedef struct
{
  int year, month, day, hour;
} AssayDate;

/* FALSE outside the years 1 to 9999, and for NaN. */
gboolean assay_time_to_date (double seconds, AssayDate *date);

/* ISO 8601, with as many decimals as it takes to read back the same. A time outside the years 1 to
 * 9999 is written as a number. */
AssayText assay_format_time (double seconds);
