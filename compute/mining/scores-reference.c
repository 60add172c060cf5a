/* The scores as they are defined. */
#include "mining/scores.h"

#include <math.h>

typedef struct
{
  const double *rows;
  gsize n, d, k;
  const guint32 *labels;
  double *sizes, *means;
  double filled;
} Clusters;

static double
distance (const Clusters *self, const double *a, const double *b)
{
  double square = 0;

  for (gsize j = 0; j < self->d; j++)
    square += (a[j] - b[j]) * (a[j] - b[j]);
  return sqrt (square);
}

/* The sum of the distances from `point` to the rows of a cluster. */
static double
sum_distances (const Clusters *self, const double *point, gsize cluster)
{
  double sum = 0;

  for (gsize i = 0; i < self->n; i++)
    if (self->labels[i] == cluster)
      sum += distance (self, point, self->rows + i * self->d);
  return sum;
}

static double
silhouette (const Clusters *self)
{
  double sum = 0;

  for (gsize i = 0; i < self->n; i++)
    {
      const double *row = self->rows + i * self->d;
      const gsize own = self->labels[i];
      const double a = sum_distances (self, row, own) / (self->sizes[own] - 1);
      double b = INFINITY;

      for (gsize c = 0; c < self->k; c++)
        if (c != own && self->sizes[c] > 0)
          b = fmin (b, sum_distances (self, row, c) / self->sizes[c]);
      sum += self->sizes[own] > 1 ? (b - a) / fmax (a, b) : 0;
    }
  return sum / (double) self->n;
}

static double
calinski_harabasz (const Clusters *self)
{
  g_autofree double *middle = g_new0 (double, self->d);
  double between = 0, within = 0;

  for (gsize i = 0; i < self->n * self->d; i++)
    middle[i % self->d] += self->rows[i] / (double) self->n;
  for (gsize i = 0; i < self->n; i++)
    {
      const double *mean = self->means + self->labels[i] * self->d;

      between += pow (distance (self, mean, middle), 2);
      within += pow (distance (self, mean, self->rows + i * self->d), 2);
    }
  return within > 0 ? (between / (self->filled - 1)) / (within / ((double) self->n - self->filled))
                    : NAN;
}

static double
davies_bouldin (const Clusters *self)
{
  double sum = 0;

  for (gsize a = 0; a < self->k; a++)
    {
      double worst = 0;

      for (gsize b = 0; b < self->k; b++)
        {
          const double *first = self->means + a * self->d, *second = self->means + b * self->d;

          if (a == b || self->sizes[a] == 0 || self->sizes[b] == 0)
            continue;
          if (distance (self, first, second) == 0)
            return NAN;
          worst = fmax (worst, (sum_distances (self, first, a) / self->sizes[a]
                                + sum_distances (self, second, b) / self->sizes[b])
                                   / distance (self, first, second));
        }
      sum += worst;
    }
  return sum / self->filled;
}

ScoresReference
scores_reference (const double *rows, gsize n, gsize d, const guint32 *labels, gsize k)
{
  g_autofree double *sizes = g_new0 (double, k);
  g_autofree double *means = g_new0 (double, k *d);
  Clusters clusters = { rows, n, d, k, labels, sizes, means };

  for (gsize i = 0; i < n; i++)
    clusters.filled += ++sizes[labels[i]] == 1;
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0; j < d; j++)
      means[labels[i] * d + j] += rows[i * d + j] / sizes[labels[i]];

  if (clusters.filled < 2 || clusters.filled == (double) n)
    return (ScoresReference){ NAN, NAN, NAN };
  return (ScoresReference){ silhouette (&clusters), calinski_harabasz (&clusters),
                            davies_bouldin (&clusters) };
}
