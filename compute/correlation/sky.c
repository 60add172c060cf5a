#include "correlation/sky.h"

#include <math.h>

#include "base/shared.h"
#include "correlation/task.h"

#define ROWS_PER_PIECE 8192

typedef struct
{
  gsize n;
  const double *ra, *dec;
  double ra_unit, dec_unit;
  double *x, *y, *z;
} Conversion;

double
correlation_squared_chord (double angle)
{
  const double chord = 2 * sin (angle / 2);

  return chord * chord;
}

static gboolean
convert (gpointer data, gsize piece, guint thread, GError **error)
{
  const Conversion *self = data;

  for (gsize i = piece * ROWS_PER_PIECE; i < MIN ((piece + 1) * ROWS_PER_PIECE, self->n); i++)
    {
      const double ra = self->ra[i] * self->ra_unit, dec = self->dec[i] * self->dec_unit;
      const double cos_dec = cos (dec), sin_dec = sin (dec), cos_ra = cos (ra), sin_ra = sin (ra);

      self->x[i] = cos_dec * cos_ra;
      self->y[i] = cos_dec * sin_ra;
      self->z[i] = sin_dec;
    }
  return TRUE;
}

gboolean
correlation_make_vectors (AssayJob *job, gsize n, const double *ra, double ra_unit,
                          const double *dec, double dec_unit, double *x, double *y, double *z,
                          GError **error)
{
  Conversion conversion = { n, ra, dec, ra_unit, dec_unit, x, y, z };

  return assay_job_for_each (job, assay_divide_up (n, ROWS_PER_PIECE), 0, convert, &conversion,
                             error);
}

gsize
correlation_pair_cells (const CorrelationBins *bins)
{
  return (gsize) bins->n * MAX (bins->n_dz, 1);
}

gsize
correlation_triangle_cells (guint n_bins)
{
  return (gsize) n_bins * (n_bins + 1) * (n_bins + 2) / 6;
}

gsize
correlation_triangle_cell (guint n_bins, guint a, guint b, guint c)
{
  return correlation_sides_cell (n_bins, a, b, c);
}
