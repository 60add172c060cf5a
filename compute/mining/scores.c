/* The scores that follow from a fit's sums. */
#include "mining/scores.h"

#include <math.h>

/* Distances that are summed side by side, since each is one chain of additions. */
#define AT_ONCE 8

/* NaN if the scores are undefined: for one cluster, or one for each row. */
static double
count_clusters (const MiningRows *rows, const ClusterFit *fit)
{
  gsize filled = 0;

  for (gsize c = 0; c < fit->k; c++)
    filled += fit->sizes[c] > 0;
  return filled > 1 && filled < rows->total ? (double) filled : NAN;
}

static double
finite_or_nan (double score)
{
  return isfinite (score) ? score : NAN;
}

double
scores_calinski_harabasz (const MiningRows *rows, const ClusterFit *fit)
{
  const double k = count_clusters (rows, fit);
  double within = 0;

  for (gsize c = 0; c < fit->k; c++)
    within += fit->scatters[c];

  /* Both sums are of deviations, so a large offset costs this no digits, as it would the
   * differences of the rounded means. */
  const double between = MAX (mining_rows_get_total_ss (rows) - within, 0);

  return finite_or_nan ((between / (k - 1)) / (within / ((double) rows->total - k)));
}

typedef struct
{
  const ClusterFit *fit;
  gsize d;
  double *worst; /* For each cluster, its greatest likeness to another. */
} Likeness;

static gboolean
find_worst_likeness (gpointer data, gsize own, guint thread, GError **error)
{
  const Likeness *self = data;
  const ClusterFit *fit = self->fit;
  double worst = 0;

  for (gsize first = 0; first < fit->k && fit->sizes[own] > 0; first += AT_ONCE)
    {
      const double *mean = fit->means + own * self->d, *others[AT_ONCE];
      double squares[AT_ONCE] = { 0 };

      for (gsize i = 0; i < AT_ONCE; i++)
        others[i] = fit->means + MIN (first + i, fit->k - 1) * self->d;
      for (gsize j = 0; j < self->d; j++)
#pragma GCC unroll 8
        for (gsize i = 0; i < AT_ONCE; i++)
          squares[i] += (mean[j] - others[i][j]) * (mean[j] - others[i][j]);

      for (gsize i = 0, other = first; i < AT_ONCE && other < fit->k; i++, other++)
        if (other != own && fit->sizes[other] > 0)
          {
            const double radii = fit->spreads[own] / (double) fit->sizes[own]
                                 + fit->spreads[other] / (double) fit->sizes[other];

            worst = squares[i] > 0 ? MAX (worst, radii / sqrt (squares[i])) : INFINITY;
          }
    }
  self->worst[own] = worst;
  return TRUE;
}

gboolean
scores_davies_bouldin (AssayJob *job, const MiningRows *rows, const ClusterFit *fit, double *score,
                       GError **error)
{
  g_autofree double *worst = g_new (double, fit->k);
  double sum = 0;

  if (!assay_job_for_each (job, fit->k, 0, find_worst_likeness, &(Likeness){ fit, rows->d, worst },
                           error))
    return FALSE;
  for (gsize c = 0; c < fit->k; c++)
    sum += worst[c];
  *score = finite_or_nan (sum / count_clusters (rows, fit));
  return TRUE;
}

void
scores_measure_elbows (const ClusterFits *fits, double *depths)
{
  const gsize last = fits->n_fits - 1;
  const double start = fits->fits[0].inertia, end = fits->fits[last].inertia;

  depths[0] = depths[last] = NAN;
  for (gsize f = 1; f < last; f++)
    depths[f] = start + (end - start) * (double) f / (double) last - fits->fits[f].inertia;
}

gssize
scores_find_best (const double *scores, gsize n, gboolean least_wins)
{
  gssize best = -1;

  for (gsize i = 0; i < n; i++)
    if (!isnan (scores[i])
        && (best < 0 || (least_wins ? scores[i] < scores[best] : scores[i] > scores[best])))
      best = (gssize) i;
  return best;
}
