/* A generated table whose six measurements follow from two hidden ones. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

#define ROWS 450

/* Each measurement is its mean, plus so much for the leaf's size and its toughness, plus noise. */
static const struct
{
  const char *name, *unit;
  double mean, size, toughness, noise;
} measurements[] = {
  { "length", "mm", 82, 12, 3, 4 },          { "width", "mm", 41, 6, -3, 2.5 },
  { "mass", "mg", 640, 85, 70, 35 },         { "thickness", "µm", 260, 4, 38, 14 },
  { "nitrogen", "mg/g", 23, -0.6, -3, 1.4 }, { "stomata", "/mm²", 210, -22, 14, 14 },
};

static const struct
{
  const char *name;
  double size, toughness;
} habitats[] = { { "forest", 1.5, -0.6 }, { "meadow", -1.1, -0.9 }, { "ridge", -0.4, 1.5 } };

static AssayTable *
make_leaves (void)
{
  AssayTable *table = assay_table_new ();
  const char *names[ROWS];

  for (gsize row = 0; row < ROWS; row++)
    names[row] = habitats[row % G_N_ELEMENTS (habitats)].name;
  assay_table_add (table, assay_column_new_texts ("habitat", names, ROWS));

  for (gsize j = 0; j < G_N_ELEMENTS (measurements); j++)
    {
      double *values = g_new (double, ROWS);

      for (gsize row = 0; row < ROWS; row++)
        {
          const gsize h = row % G_N_ELEMENTS (habitats);
          const double size = habitats[h].size + 0.6 * assay_random_normal (0, row);
          const double toughness = habitats[h].toughness + 0.45 * assay_random_normal (1, row);
          const double value = measurements[j].mean + measurements[j].size * size
                               + measurements[j].toughness * toughness
                               + measurements[j].noise * assay_random_normal (2 + j, row);

          values[row] = round (10 * value) / 10;
        }
      assay_table_add (table, assay_column_new_numbers (measurements[j].name, measurements[j].unit,
                                                        values, ROWS));
    }
  return table;
}

const AssayExample examples[] = {
  { "leaves", N_ ("Leaves of Three Habitats"),
    N_ ("Two components hold six simulated measurements"),
    (const char *const[]){ "columns", "length,width,mass,thickness,nitrogen,stomata", "scale",
                           "true", NULL },
    make_leaves },
  { NULL },
};
