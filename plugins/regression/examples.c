/* Generated data, each of which misleads least squares in its own way. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

/* A reflectometer's bands: the beat frequency is linear in the probing frequency, except where a
 * stray reflection or noise wins the spectrum's peak. */
static AssayTable *
make_calibration (void)
{
  static const struct
  {
    const char *name;
    gsize rows;
    double from, to, first_beat, last_beat;
  } bands[] = {
    { "Q", 143, 44, 57, -30, 38 },
    { "V", 243, 50, 75, -28, 33 },
    { "W", 268, 75, 110, -8, 46 },
    { "D", 268, 110, 150, 36, -52 },
  };
  gsize rows = 0;

  for (gsize b = 0; b < G_N_ELEMENTS (bands); b++)
    rows += bands[b].rows;

  AssayTable *table = assay_table_new ();
  g_autofree const char **names = g_new (const char *, rows);
  double *probe = g_new (double, rows), *beat = g_new (double, rows);

  for (gsize b = 0, row = 0; b < G_N_ELEMENTS (bands); b++)
    for (gsize i = 0; i < bands[b].rows; i++, row++)
      {
        const double along = (double) i / (double) (bands[b].rows - 1);
        const double luck = assay_random_uniform (1, row),
                     noise = 0.6 * assay_random_normal (2, row);

        names[row] = bands[b].name;
        probe[row] = bands[b].from + along * (bands[b].to - bands[b].from);
        beat[row] =
            bands[b].first_beat + along * (bands[b].last_beat - bands[b].first_beat) + noise;
        if (along > 0.7 && luck < 0.7)
          beat[row] = -0.8 * bands[b].last_beat + 3 * noise;
        else if (luck > 0.85)
          beat[row] = 200 * assay_random_uniform (3, row) - 100;
      }
  assay_table_add (table, assay_column_new_texts ("band", names, rows));
  assay_table_add (table, assay_column_new_numbers ("probe", "GHz", probe, rows));
  assay_table_add (table, assay_column_new_numbers ("beat", "MHz", beat, rows));
  return table;
}

/* Every twelfth row belongs to a far cluster. */
static AssayTable *
make_leverage (void)
{
  const gsize rows = 72;
  AssayTable *table = assay_table_new ();
  double *x = g_new (double, rows), *y = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    {
      const double across = assay_random_normal (4, row), up = assay_random_normal (5, row);

      x[row] = row % 12 == 11 ? 14 + 0.4 * across : 5 + 1.3 * across;
      y[row] = row % 12 == 11 ? 2.5 + 0.5 * up : 2 + x[row] + 0.4 * up;
    }
  assay_table_add (table, assay_column_new_numbers ("x", NULL, x, rows));
  assay_table_add (table, assay_column_new_numbers ("y", NULL, y, rows));
  return table;
}

/* A clock that gains 12 µs a second, read over a network that holds up two packets in five. */
static AssayTable *
make_drift (void)
{
  const gsize rows = 200000;
  const double new_year = 1704067200;
  AssayTable *table = assay_table_new ();
  double *times = g_new (double, rows), *offsets = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    {
      const double seconds = 0.25 * row, along = (double) row / (double) rows;
      const gboolean late = assay_random_uniform (6, row) < 0.1 + 0.6 * along;

      times[row] = new_year + seconds;
      offsets[row] = 40 + 0.012 * seconds + 8 * assay_random_normal (7, row)
                     + (late ? 900 * along * assay_random_uniform (8, row) : 0);
    }
  assay_table_add (table, assay_column_new_times ("time", times, rows));
  assay_table_add (table, assay_column_new_numbers ("offset", "ms", offsets, rows));
  return table;
}

const AssayExample examples[] = {
  { "calibration", N_ ("Four-Band Calibration"),
    N_ ("One line for each band, past stray reflections"),
    (const char *const[]){ "x", "probe", "y", "beat", "group", "band", NULL }, make_calibration },
  { "leverage", N_ ("Leverage Points"), N_ ("Six far rows reverse the least-squares slope"),
    (const char *const[]){ "x", "x", "y", "y", NULL }, make_leverage },
  { "drift", N_ ("Clock Drift"), N_ ("An exact line through 200,000 timestamps, many of them late"),
    (const char *const[]){ "x", "time", "y", "offset", NULL }, make_drift },
  { NULL },
};
