/* A concentration step as step.h defines it, with a sort. */
#include <stdlib.h>

#include "regression/lts/fast.h"

typedef struct
{
  double distance;
  gsize row;
} Entry;

static int
compare_entries (const void *a, const void *b)
{
  const Entry *first = a, *second = b;

  if (first->distance != second->distance)
    return first->distance < second->distance ? -1 : 1;
  return first->row < second->row ? -1 : 1;
}

static double
sum_in_lanes (const double *terms, gsize n)
{
  double lanes[LTS_LANES] = { 0 };

  for (gsize i = 0; i < n; i++)
    lanes[i % LTS_LANES] += terms[i];
  for (gsize half = LTS_LANES / 2; half > 0; half /= 2)
    for (gsize i = 0; i < half; i++)
      lanes[i] += lanes[i + half];
  return lanes[0];
}

static double
sum_in_chunks (const double *terms, gsize n)
{
  g_autofree double *sums = g_new0 (double, lts_count_chunks (n));

  for (gsize first = 0; first < n; first += LTS_CHUNK)
    sums[first / LTS_CHUNK] = sum_in_lanes (terms + first, MIN (LTS_CHUNK, n - first));
  return sum_in_lanes (sums, lts_count_chunks (n));
}

static void
sum_nearest (const LtsSet *set, gsize p, const double *coefficients, double *sums)
{
  g_autofree double *residuals = g_new (double, set->n);
  g_autofree double *terms = g_new0 (double, set->n);
  g_autofree Entry *entries = g_new (Entry, set->n);

  for (gsize row = 0; row < set->n; row++)
    {
      residuals[row] = lts_get_residual (set, p, coefficients, row);
      entries[row] = (Entry){ fabs (residuals[row]), row };
    }
  qsort (entries, set->n, sizeof *entries, compare_entries);

  const LtsSet columns = { set->x, residuals, .n = set->n };
  for (gsize a = 0; a <= p; a++)
    for (gsize b = 0; b <= a; b++)
      {
        for (const Entry *kept = entries; kept < entries + set->h; kept++)
          terms[kept->row] =
              lts_get_cell (&columns, p, kept->row, a) * lts_get_cell (&columns, p, kept->row, b);
        sums[lts_entry (a, b)] = sum_in_chunks (terms, set->n);
      }
}

gboolean
lts_concentrate_reference (AssayJob *job, const LtsStage *stage, double work, GError **error)
{
  g_autofree double *algebra = g_new0 (double, lts_algebra_size (stage->p));

  for (gsize c = 0; c < stage->n_candidates; c++)
    {
      LtsCandidate *candidate = &stage->candidates[c];
      const LtsSet *set = &stage->sets[candidate->set];
      double *coefficients = stage->coefficients + c * stage->p;

      if (candidate->start != LTS_STARTED)
        lts_start (set, stage->p, candidate->start, algebra, coefficients);
      while (candidate->steps_left > 0)
        {
          sum_nearest (set, stage->p, coefficients, algebra);
          lts_finish_step (algebra, stage->p, candidate, coefficients);
        }
    }
  assay_job_advance (job, work);
  return assay_job_check (job, error);
}
