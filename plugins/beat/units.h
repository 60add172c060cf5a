/* Units in which numbers are short to read. */
#pragma once

typedef struct
{
  const char *name; /* Translated. */
  double size;      /* In hertz or seconds. */
} Unit;

/* The largest unit that is no more than the value, or else the smallest. */
Unit units_choose_frequency (double hertz);
Unit units_choose_time (double seconds);
