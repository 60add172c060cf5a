#include "binning.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"

#define DEFAULT_MIN_DEGREES 0.01
#define DEFAULT_MAX_DEGREES 10
#define DEFAULT_BINS 20
#define DEFAULT_TRIANGLE_MAX_DEGREES 1
#define DEFAULT_TRIANGLE_BINS 6

/* Squared chords of smaller angles, in radians, would underflow. */
#define SMALLEST_ANGLE 1e-100

static double
get_limit (double given, double default_degrees, AngleUnit unit)
{
  return isnan (given) ? default_degrees * (angle_units[unit].half_turn / 180) : given;
}

static gboolean
check_limits (const Binning *self, double min, double max, GError **error)
{
  const AngleUnitInfo *unit = &angle_units[self->unit];

  if (self->logarithmic && min == 0)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--min must be above 0 for logarithmic bins. To start at 0, set "
                          "--spacing to linear."));
  if (max > unit->half_turn)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--max is %s %s, but no two points are more than 180° apart. Lower it, "
                          "or check --sep-units."),
                       assay_format_exact (max).text, _ (unit->plural));
  if (min >= max)
    return assay_fail (
        error, ASSAY_ERROR_USAGE, _ ("--min must be below --max, but they are %s and %s %s."),
        assay_format_rounded (min, 15).text, assay_format_rounded (max, 15).text, _ (unit->plural));
  if ((min > 0 ? min : max) < SMALLEST_ANGLE)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--%s must not be below %g."),
                       min > 0 ? "min" : "max", SMALLEST_ANGLE);
  return TRUE;
}

static void
make_edges (Binning *self, double min, double max)
{
  const guint n = self->bins.n;
  double *edges = self->edges;

  edges[0] = min;
  for (guint k = 1; k < n; k++)
    {
      const double edge =
          self->logarithmic ? min * pow (max / min, (double) k / n) : min + k * (max - min) / n;

      edges[k] = CLAMP (edge, edges[k - 1], max);
    }
  edges[n] = max;

  for (guint k = 0; k < n; k++)
    self->centres[k] =
        self->logarithmic ? sqrt (edges[k] * edges[k + 1]) : (edges[k] + edges[k + 1]) / 2;
  for (guint k = 0; k <= n; k++)
    self->chords[k] = correlation_squared_chord (edges[k] * angle_unit_radians (self->unit));
  if (max == angle_units[self->unit].half_turn)
    self->chords[n] = INFINITY;
}

Binning *
binning_new (const Params *params, GError **error)
{
  static const AngleUnit units[] = { [SEP_DEG] = UNIT_DEGREES,
                                     [SEP_ARCMIN] = UNIT_ARCMIN,
                                     [SEP_ARCSEC] = UNIT_ARCSEC,
                                     [SEP_RAD] = UNIT_RADIANS };
  const gboolean triangles = params->kind == KIND_THREE_POINT;
  const AngleUnit unit = units[params->sep_units];
  const double min = get_limit (params->min, DEFAULT_MIN_DEGREES, unit);
  const double max =
      get_limit (params->max, triangles ? DEFAULT_TRIANGLE_MAX_DEGREES : DEFAULT_MAX_DEGREES, unit);
  g_autofree Binning *self = g_new0 (Binning, 1);
  CorrelationBins *bins = &self->bins;

  self->unit = unit;
  self->logarithmic = params->spacing == SPACING_LOG;
  *bins = (CorrelationBins){ triangles ? DEFAULT_TRIANGLE_BINS : DEFAULT_BINS, self->chords };
  if (params->bins != ASSAY_UNSET)
    bins->n = params->bins;
  if (params->kind == KIND_REDSHIFT)
    {
      bins->n_dz = params->dz_bins;
      bins->dz_edges = self->dz_edges;
    }
  if (!correlation_check_bins (bins, triangles ? CORRELATION_TRIANGLES : CORRELATION_PAIRS, error)
      || !check_limits (self, min, max, error))
    return NULL;

  make_edges (self, min, max);
  for (guint m = 1; m <= bins->n_dz; m++)
    self->dz_edges[m] = m * params->dz_max / bins->n_dz;
  return g_steal_pointer (&self);
}

guint
binning_find (const Binning *self, double angle)
{
  guint k = 0;

  while (k + 1 < self->bins.n && angle >= self->edges[k + 1])
    k++;
  return k;
}
