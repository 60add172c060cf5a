/* Numbers as text. All have a decimal point, whatever the locale. */
#pragma once

#include <glib.h>

/* Returned by value, so `assay_format_exact (x).text` can stand in a call's arguments. */
typedef struct
{
  char text[40];
} AssayText;

/* The fewest digits that read back as the same double. For files. */
AssayText assay_format_exact (double value);

/* Rounded to `digits` significant digits, with a dash for NaN. For people. */
AssayText assay_format_rounded (double value, int digits);

/* 1,043,112, or as the language parts thousands. For people. */
AssayText assay_format_count (guint64 count);

/* 412 µs, 31.5 ms, 2.04 s, 3 min 20 s */
AssayText assay_format_duration (double seconds);

/* 950, 1.25 k, 3.1 G */
AssayText assay_format_magnitude (double value);
