/* Generated series, each of which shows one thing that the analysis can find. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

typedef struct
{
  double x, y, z;
} State;

static State
get_lorenz_velocity (State s)
{
  return (State){ 10 * (s.y - s.x), s.x * (28 - s.z) - s.y, s.x * s.y - 8 * s.z / 3 };
}

static State
move (State s, State velocity, double time)
{
  return (State){ s.x + velocity.x * time, s.y + velocity.y * time, s.z + velocity.z * time };
}

static AssayTable *
make_lorenz (void)
{
  const gsize rows = 2000, settling_rows = 500, steps_per_row = 10;
  const double dt = 0.002;
  AssayTable *table = assay_table_new ();
  double *x = g_new (double, rows), *y = g_new (double, rows), *z = g_new (double, rows);
  State s = { 1, 1, 20 };

  for (gsize row = 0; row < settling_rows + rows; row++)
    {
      /* The midpoint rule. */
      for (gsize step = 0; step < steps_per_row; step++)
        s = move (s, get_lorenz_velocity (move (s, get_lorenz_velocity (s), dt / 2)), dt);
      if (row >= settling_rows)
        {
          x[row - settling_rows] = s.x;
          y[row - settling_rows] = s.y;
          z[row - settling_rows] = s.z;
        }
    }
  assay_table_add (table, assay_column_new_numbers ("x", NULL, x, rows));
  assay_table_add (table, assay_column_new_numbers ("y", NULL, y, rows));
  assay_table_add (table, assay_column_new_numbers ("z", NULL, z, rows));
  return table;
}

static AssayTable *
make_logistic (void)
{
  const gsize rows = 60000;
  AssayTable *table = assay_table_new ();
  double *growth = g_new (double, rows), *x = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    {
      growth[row] = 3.55 + 0.45 * (double) row / (double) rows;
      x[row] = row > 0 ? growth[row] * x[row - 1] * (1 - x[row - 1]) : 0.5;
    }
  assay_table_add (table, assay_column_new_numbers ("growth", NULL, growth, rows));
  assay_table_add (table, assay_column_new_numbers ("x", NULL, x, rows));
  return table;
}

/* Three years from 2021, with the seasons, the day, the weather, and a fortnight's outage. */
static AssayTable *
make_weather (void)
{
  const gsize rows = (gsize) 3 * 8760, outage = 15000, outage_rows = 336;
  const double new_year = 1609459200;
  AssayTable *table = assay_table_new ();
  double *times = g_new (double, rows), *temperatures = g_new (double, rows);
  double weather = 0;

  for (gsize row = 0; row < rows; row++)
    {
      const double hour = (double) row;
      const double season = -cos (2 * G_PI * (hour - 400) / 8760);
      const double day = -cos (2 * G_PI * (hour - 3) / 24);

      weather = 0.99 * weather + 0.4 * assay_random_normal (1, row);
      times[row] = new_year + 3600 * hour;
      temperatures[row] = row >= outage && row < outage + outage_rows
                              ? NAN
                              : round (10 * (10 + 9 * season + (3 + season) * day + weather)) / 10;
    }
  assay_table_add (table, assay_column_new_times ("time", times, rows));
  assay_table_add (table, assay_column_new_numbers ("temperature", "°C", temperatures, rows));
  return table;
}

const AssayExample examples[] = {
  { "lorenz", N_ ("Lorenz Attractor"), N_ ("Chaos shows as short diagonal lines"),
    (const char *const[]){ "column", "x", "dimension", "auto", "delay", "auto", "theiler", "20",
                           NULL },
    make_lorenz },
  { "weather", N_ ("Hourly Temperatures"), N_ ("Three simulated years, to zoom into down to hours"),
    (const char *const[]){ "column", "temperature", "dimension", "5", "delay", "3", "theiler", "12",
                           NULL },
    make_weather },
  { "logistic", N_ ("Order and Chaos"), N_ ("Sliding windows find where a map turns periodic"),
    (const char *const[]){ "column", "x", "dimension", "3", "threshold", "0.05", "window", "500",
                           "step", "100", NULL },
    make_logistic },
  { NULL },
};
