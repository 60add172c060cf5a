/* Units in which numbers are short to read. */
#pragma once

typedef struct
{
  const char *name; /* Translated. */
  double size;      /* What values are divided by. */
} Unit;

/* The largest unit that is no more than the value, or else the smallest. */
Unit units_choose_frequency (double hertz);
Unit units_choose_time (double seconds);

/* For a value whose unit is not known: a power of ten, or no name if the value is short enough. */
Unit units_choose_multiple (double value);
