/* Simulated grains of five cereals and seeds, measured in unlike units. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

#define ROWS 900
#define N_MEASURES 5

static const struct
{
  const char *name, *unit;
  double spread; /* As a share of the value. */
} measures[N_MEASURES] = {
  { "length", "mm", 0.06 }, { "width", "mm", 0.06 }, { "mass", "mg", 0.11 },
  { "protein", "%", 0.07 }, { "oil", "%", 0.12 },
};

static const struct
{
  const char *name;
  double share;
  double typical[N_MEASURES];
} crops[] = {
  { "wheat", 0.3, { 6.3, 3.3, 42, 13, 2 } },    { "oat", 0.25, { 10.5, 2.7, 34, 15, 6.5 } },
  { "rice", 0.2, { 7.2, 2.1, 21, 7.5, 2.4 } },  { "sorghum", 0.15, { 4.1, 3.7, 26, 10, 4.2 } },
  { "lentil", 0.1, { 5.2, 4.9, 45, 24, 1.2 } },
};

static gsize
draw_crop (gsize row)
{
  double draw = assay_random_uniform (1, row);
  gsize crop = 0;

  while (crop + 1 < G_N_ELEMENTS (crops) && draw >= crops[crop].share)
    draw -= crops[crop++].share;
  return crop;
}

static AssayTable *
make_grains (void)
{
  AssayTable *table = assay_table_new ();
  const char *names[ROWS];

  for (gsize row = 0; row < ROWS; row++)
    names[row] = crops[draw_crop (row)].name;
  assay_table_add (table, assay_column_new_texts ("crop", names, ROWS));

  for (gsize j = 0; j < N_MEASURES; j++)
    {
      double *values = g_new (double, ROWS);

      /* The first three grow together with the grain's size. */
      for (gsize row = 0; row < ROWS; row++)
        {
          const double own = assay_random_normal (3 + j, row);
          const double noise = j < 3 ? 0.7 * (assay_random_normal (2, row) + own) : own;

          values[row] =
              round (100 * crops[draw_crop (row)].typical[j] * exp (measures[j].spread * noise))
              / 100;
        }
      assay_table_add (table,
                       assay_column_new_numbers (measures[j].name, measures[j].unit, values, ROWS));
    }
  return table;
}

const AssayExample examples[] = {
  { "grains", N_ ("Mixed Grains"),
    N_ ("Simulated seeds of five crops, sorted by their measurements alone"),
    (const char *const[]){ "columns", "length,width,mass,protein,oil", "scale", "true", NULL },
    make_grains },
  { NULL },
};
