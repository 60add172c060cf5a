/* A mock galaxy survey across RA 0. Its clusters follow Soneira and Peebles (1978): each clump
 * holds two smaller ones at random places, which makes w(θ) nearly a power law. */
#include <glib/gi18n-lib.h>

#include "base/random.h"
#include "study.h"

#define WEST (-12.0)
#define EAST 12.0
#define SOUTH (-36.0)
#define NORTH (-22.0)
#define BOX "348,12,-36,-22"

/* Clusters are scattered beyond the box, so that its edges are as crowded as its middle. */
#define MARGIN 4.0

#define CLUSTERS 420
#define FIELD_GALAXIES 5000
#define LEVELS 10
#define SHRINKING 1.8 /* From one level to the next. */
#define OBSERVED_SHARE 0.075

#define CLUSTER_DEGREES 1.8
#define CLUSTER_DEPTH 0.015 /* In redshift, as is the scatter that motions add. */
#define MOTIONS 0.004

#define SEED 1978

typedef struct
{
  double ra, dec, z;
} Galaxy;

typedef struct
{
  guint64 draws;
  GArray *galaxies;
} Mock;

static double
draw (Mock *self)
{
  return assay_random_uniform (SEED, self->draws++);
}

static double
draw_normal (Mock *self)
{
  return assay_random_normal (SEED + 1, self->draws++);
}

static double
to_radians (double degrees)
{
  return degrees * angle_unit_radians (UNIT_DEGREES);
}

static Galaxy
draw_anywhere (Mock *self)
{
  const double south = sin (to_radians (SOUTH - MARGIN)), north = sin (to_radians (NORTH + MARGIN));
  Galaxy galaxy;

  galaxy.ra = WEST - MARGIN + (EAST - WEST + 2 * MARGIN) * draw (self);
  galaxy.dec = asin (south + (north - south) * draw (self)) / to_radians (1);
  galaxy.z = 0.2 * exp (0.3 * draw_normal (self));
  return galaxy;
}

static void
observe (Mock *self, Galaxy galaxy)
{
  if (galaxy.ra < WEST || galaxy.ra > EAST || galaxy.dec < SOUTH || galaxy.dec > NORTH)
    return;
  galaxy.ra = round (1e6 * (galaxy.ra < 0 ? galaxy.ra + 360 : galaxy.ra)) / 1e6;
  galaxy.dec = round (1e6 * galaxy.dec) / 1e6;
  galaxy.z = round (1e5 * (galaxy.z + MOTIONS * draw_normal (self))) / 1e5;
  g_array_append_val (self->galaxies, galaxy);
}

/* `size` is a share of a whole cluster's. */
static void
add_clump (Mock *self, Galaxy centre, double size, int levels)
{
  if (levels == 0 && draw (self) < OBSERVED_SHARE)
    observe (self, centre);
  for (int child = 0; levels > 0 && child < 2; child++)
    {
      const double reach = CLUSTER_DEGREES * size * sqrt (draw (self));
      const double turn = 2 * G_PI * draw (self);
      const Galaxy place = { centre.ra + reach * cos (turn) / cos (to_radians (centre.dec)),
                             centre.dec + reach * sin (turn),
                             centre.z + CLUSTER_DEPTH * size * (4 * draw (self) - 2) };

      add_clump (self, place, size / SHRINKING, levels - 1);
    }
}

static AssayTable *
make_galaxies (void)
{
  g_autoptr (GArray) galaxies = g_array_new (FALSE, FALSE, sizeof (Galaxy));
  AssayTable *table = assay_table_new ();
  Mock mock = { 0, galaxies };

  for (int k = 0; k < CLUSTERS; k++)
    add_clump (&mock, draw_anywhere (&mock), 1, LEVELS);
  for (int k = 0; k < FIELD_GALAXIES; k++)
    observe (&mock, draw_anywhere (&mock));

  const gsize n = galaxies->len;
  double *ra = g_new (double, n), *dec = g_new (double, n), *z = g_new (double, n);

  for (gsize row = 0; row < n; row++)
    {
      const Galaxy *galaxy = &g_array_index (galaxies, Galaxy, row);

      ra[row] = galaxy->ra, dec[row] = galaxy->dec, z[row] = galaxy->z;
    }
  assay_table_add (table, assay_column_new_numbers ("ra", "deg", ra, n));
  assay_table_add (table, assay_column_new_numbers ("dec", "deg", dec, n));
  assay_table_add (table, assay_column_new_numbers ("z", NULL, z, n));
  return table;
}

const AssayExample examples[] = {
  { "galaxies", N_ ("Clustered Galaxies"),
    N_ ("A mock survey: its angular correlation, with jackknife errors"),
    (const char *const[]){ "random-box", BOX, "random-factor", "5", "max", "5", "bins", "16",
                           "patches", "32", NULL },
    make_galaxies },
  { "galaxy-triangles", N_ ("Galaxy Triangles"), N_ ("The same survey: its three-point function"),
    (const char *const[]){ "kind", "three-point", "random-box", BOX, "random-factor", "3", "min",
                           "0.04", "max", "0.64", "bins", "8", NULL },
    make_galaxies },
  { NULL },
};
