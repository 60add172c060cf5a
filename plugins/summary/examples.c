/* A generated table whose columns each have another shape. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

#define ROWS 20000

static double
make_temperature (gsize row)
{
  return 11 + 6 * assay_random_normal (0, row);
}

static double
make_distance (gsize row)
{
  return exp (1 + 0.55 * assay_random_normal (1, row));
}

/* The morning and the evening rush. */
static double
make_start (gsize row)
{
  const double spread = assay_random_normal (2, row);

  return fmod (row % 5 < 2 ? 8 + spread : 17 + 2 * spread, 24);
}

/* One rider in ten gives none. */
static double
make_age (gsize row)
{
  return row % 10 == 0
             ? NAN
             : 16 + 14 * hypot (assay_random_normal (3, row), assay_random_normal (4, row));
}

static AssayTable *
make_rides (void)
{
  static const struct
  {
    const char *name, *unit;
    double (*make) (gsize row);
  } columns[] = {
    { "start", "h", make_start },
    { "distance", "km", make_distance },
    { "temperature", "°C", make_temperature },
    { "age", "years", make_age },
  };
  AssayTable *table = assay_table_new ();

  for (gsize j = 0; j < G_N_ELEMENTS (columns); j++)
    {
      double *values = g_new (double, ROWS);

      for (gsize row = 0; row < ROWS; row++)
        values[row] = round (100 * columns[j].make (row)) / 100;
      assay_table_add (table,
                       assay_column_new_numbers (columns[j].name, columns[j].unit, values, ROWS));
    }
  return table;
}

const AssayExample examples[] = {
  { "rides", N_ ("Bicycle Rides"), N_ ("Simulated columns that are skewed, have two peaks or gaps"),
    (const char *const[]){ "bins", "40", NULL }, make_rides },
  { NULL },
};
