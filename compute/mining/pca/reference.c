/* Covariances in long double, and Jacobi's rotations for their eigenvectors. */
#include "mining/pca/reference.h"

#include <tgmath.h>

#include "mining/pca/loadings.h"

#define SWEEPS 30

typedef long double Wide;

static void
rotate (Wide *x, Wide *y, gsize n, gsize step, Wide cosine, Wide sine)
{
  for (gsize i = 0; i < n * step; i += step)
    {
      const Wide old = x[i];

      x[i] = cosine * old - sine * y[i];
      y[i] = sine * old + cosine * y[i];
    }
}

/* Leaves the eigenvalues on the diagonal, and their vectors in the rows of `vectors`. */
static void
diagonalise (Wide *a, Wide *vectors, gsize d)
{
  Wide trace = 0;

  for (gsize i = 0; i < d; i++)
    {
      vectors[i * d + i] = 1;
      trace += a[i * d + i];
    }
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (gsize p = 0; p < d; p++)
      for (gsize q = p + 1; q < d; q++)
        if (fabs (a[p * d + q]) > 1e-20 * trace)
          {
            const Wide angle = atan (2 * a[p * d + q] / (a[q * d + q] - a[p * d + p])) / 2;

            rotate (a + p * d, a + q * d, d, 1, cos (angle), sin (angle));
            rotate (a + p, a + q, d, d, cos (angle), sin (angle));
            rotate (vectors + p * d, vectors + q * d, d, 1, cos (angle), sin (angle));
          }
}

/* Each column is first moved by one of its cells, which is exact for a large offset. */
static Wide *
find_covariances (const double *cells, gsize n, gsize d, double *centre)
{
  g_autofree Wide *centred = g_new0 (Wide, n * d);
  Wide *covariances = g_new0 (Wide, d * d);

  for (gsize j = 0; j < d; j++)
    {
      const double *column = cells + j * n;
      Wide sum = 0;

      for (gsize i = 0; i < n; i++)
        sum += (Wide) column[i] - column[0];
      for (gsize i = 0; i < n; i++)
        centred[j * n + i] = ((Wide) column[i] - column[0]) - sum / n;
      centre[j] = (double) (column[0] + sum / n);
    }
  for (gsize p = 0; p < d; p++)
    for (gsize q = 0; q <= p; q++)
      {
        Wide sum = 0;

        for (gsize i = 0; i < n; i++)
          sum += centred[p * n + i] * centred[q * n + i];
        covariances[p * d + q] = covariances[q * d + p] = sum / (n - 1);
      }
  return covariances;
}

static double *
find_scores (const Pca *self, gsize c, const double *cells, gsize n)
{
  double *scores = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    {
      Wide sum = 0;

      for (gsize j = 0; j < self->d; j++)
        sum += ((Wide) cells[j * n + i] - self->centre[j]) * self->loadings[c * self->d + j];
      scores[i] = (double) sum;
    }
  return scores;
}

Pca *
pca_reference (const double *cells, gsize n, gsize d, gsize k)
{
  Pca *self = g_new (Pca, 1);

  *self = (Pca){ d,
                 k,
                 g_new0 (double, d),
                 g_new0 (double, k *d),
                 g_new (double, k),
                 .scores = g_new (double *, k) };

  g_autofree Wide *a = find_covariances (cells, n, d, self->centre);
  g_autofree Wide *vectors = g_new0 (Wide, d * d);

  for (gsize j = 0; j < d; j++)
    self->total_variance += (double) a[j * d + j];
  diagonalise (a, vectors, d);

  for (gsize c = 0; c < k; c++)
    {
      gsize best = 0;

      for (gsize j = 0; j < d; j++)
        best = a[j * d + j] > a[best * d + best] ? j : best;
      self->variances[c] = MAX ((double) a[best * d + best], 0);
      a[best * d + best] = -INFINITY;
      for (gsize j = 0; j < d; j++)
        self->loadings[c * d + j] = (double) vectors[best * d + j];
      pca_loadings_set_signs (self->loadings + c * d, 1, d);
      self->scores[c] = find_scores (self, c, cells, n);
    }
  return self;
}
