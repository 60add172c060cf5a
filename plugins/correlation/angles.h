/* Angles as catalogues write them. */
#pragma once

#include <glib.h>

typedef enum
{
  UNIT_DEGREES,
  UNIT_RADIANS,
  UNIT_HOURS,
  UNIT_ARCMIN,
  UNIT_ARCSEC,
  UNIT_MAS,
  N_UNITS
} AngleUnit;

typedef struct
{
  const char *symbol; /* For an axis. */
  const char *plural; /* Translatable. */
  double half_turn;
  const char *const *spellings; /* In the units of columns. Ends with NULL. */
} AngleUnitInfo;

extern const AngleUnitInfo angle_units[N_UNITS];

static inline double
angle_unit_radians (AngleUnit unit)
{
  return G_PI / angle_units[unit].half_turn;
}

static inline double
angle_unit_degrees (AngleUnit unit)
{
  return 180 / angle_units[unit].half_turn;
}

/* Leaves `unit` alone if `text` is not the name of one. */
gboolean angle_unit_parse (const char *text, AngleUnit *unit);

/* The value of text such as -00:30:12.5, 12 30 45 or 12h30m45s in the unit of its first part, or
 * NaN. A lone number is not taken, since nothing would tell its unit. */
double angle_parse_sexagesimal (const char *text);
