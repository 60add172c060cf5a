#include "mining/pca/loadings.h"

#include <math.h>

#include "base/random.h"
#include "base/shared.h"

#define SIGN_TIE 1e-9

/* Two vectors miss the right angle by about a rounding error, over the geometric mean of their
 * variances as shares of the first. */
#define LEAST_SAFE_SHARE 1e-5

/* Cells that a thread takes at a time. */
#define PIECE_CELLS 262144

/* Of vector `c`, against the earlier ones from `first`. */
typedef struct
{
  double *loadings, *overlaps;
  gsize d, first, c;
  gsize per_piece;
} Straightening;

static double
dot (const double *a, const double *b, gsize n)
{
  double sums[8] = { 0 };
  gsize j = 0;

  for (; j + 8 <= n; j += 8)
    for (gsize lane = 0; lane < 8; lane++)
      sums[lane] += a[j + lane] * b[j + lane];
  for (; j < n; j++)
    sums[0] += a[j] * b[j];
  return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

/* Gives the length that it had. */
static double
normalise (double *vector, gsize d)
{
  const double length = sqrt (dot (vector, vector, d));

  for (gsize j = 0; length > 0 && j < d; j++)
    vector[j] /= length;
  return length;
}

static gboolean
find_overlaps (gpointer data, gsize index, guint thread, GError **error)
{
  const Straightening *self = data;
  const gsize first = self->first + index * self->per_piece;

  for (gsize e = first; e < MIN (first + self->per_piece, self->c); e++)
    self->overlaps[e] =
        dot (self->loadings + e * self->d, self->loadings + self->c * self->d, self->d);
  return TRUE;
}

static gboolean
remove_overlaps (gpointer data, gsize index, guint thread, GError **error)
{
  const Straightening *self = data;
  const gsize first = index * self->per_piece, end = MIN (first + self->per_piece, self->d);
  double *vector = self->loadings + self->c * self->d;

  for (gsize e = self->first; e < self->c; e++)
    {
      const double *earlier = self->loadings + e * self->d, overlap = self->overlaps[e];

      for (gsize j = first; j < end; j++)
        vector[j] -= overlap * earlier[j];
    }
  return TRUE;
}

static gboolean
share_out (Straightening *self, AssayJob *job, gsize count, gsize cells_each, AssayEachFunc func,
           GError **error)
{
  self->per_piece = PIECE_CELLS / (cells_each + 1) + 1;
  return assay_job_for_each (job, assay_divide_up (count, self->per_piece), 0, func, self, error);
}

/* A vector that loses much of its length is done again, and one that loses all is drawn anew. */
static gboolean
straighten_one (Straightening *self, AssayJob *job, GError **error)
{
  double *vector = self->loadings + self->c * self->d;

  for (guint64 attempt = 0; self->first < self->c; attempt++, self->first = 0)
    {
      const gsize earlier = self->c - self->first;

      if (!share_out (self, job, earlier, self->d, find_overlaps, error)
          || !share_out (self, job, self->d, earlier, remove_overlaps, error))
        return FALSE;

      const double left = normalise (vector, self->d);

      if (left > 0.5)
        break;
      for (gsize j = 0; left < 1e-8 && j < self->d; j++)
        vector[j] = assay_random_uniform (attempt, self->c * self->d + j) - 0.5;
      normalise (vector, self->d);
    }
  return assay_job_check (job, error);
}

gboolean
pca_loadings_straighten (AssayJob *job, double *loadings, const double *variances, gsize k, gsize d,
                         GError **error)
{
  g_autofree double *overlaps = g_new (double, k);
  Straightening self = { loadings, overlaps, d };

  for (self.c = 0; self.c < k; self.c++)
    {
      const double share = variances[self.c] / variances[0];

      for (self.first = 0; self.first < self.c; self.first++)
        if (sqrt (share * (variances[self.first] / variances[0])) < LEAST_SAFE_SHARE)
          break;
      normalise (loadings + self.c * d, d);
      if (!straighten_one (&self, job, error))
        return FALSE;
    }
  return TRUE;
}

void
pca_loadings_set_signs (double *loadings, gsize k, gsize d)
{
  for (double *vector = loadings; vector < loadings + k * d; vector += d)
    {
      double greatest = 0;
      gsize deciding = 0;

      for (gsize j = 0; j < d; j++)
        greatest = MAX (greatest, fabs (vector[j]));
      while (fabs (vector[deciding]) < greatest - SIGN_TIE)
        deciding++;

      const double sign = vector[deciding] < 0 ? -1 : 1;

      /* Adding 0 leaves no -0. */
      for (gsize j = 0; j < d; j++)
        vector[j] = sign * vector[j] + 0.0;
    }
}
