/* Sorts a batch into waves: problems that one algorithm takes together, in bounded memory. */
#include "regression/lts/lts.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "regression/lts/exact.h"
#include "regression/lts/fast.h"

#define WAVE_BYTES 5e7

/* Rows and starts are numbered in 32 bits. */
#define MOST_NUMBERED (G_MAXUINT32 - 1)

typedef gboolean (*FitWave) (AssayJob *job, const RegressionBatch *wave, GError **error);

static gboolean
is_exact (gsize n, guint predictors)
{
  return predictors == 1 && n <= REGRESSION_LTS_EXACT_ROWS;
}

static double
estimate_bytes (const RegressionProblem *problem, gsize starts)
{
  const gsize p = problem->predictors + 1;

  if (is_exact (problem->n, problem->predictors))
    return 40.0 * (double) problem->n + 200;
  return 8.0 * (double) (p + 3)
         * (double) (lts_count_starts (problem->n, p, starts) + MIN (problem->n, 12000) + 100);
}

static gboolean
check_fit (const RegressionProblem *problem, const RegressionFit *fit, GError **error)
{
  gboolean finite = isfinite (fit->objective) && isfinite (fit->intercept);

  for (guint c = 0; c < problem->predictors; c++)
    finite = finite && isfinite (fit->slopes[c]);
  return finite
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("The squares of these values are too large to compute. "
                           "Mark fill values as missing, or give --x or --y in other units."));
}

/* Fits either the problems that have an exact answer, or the others. */
static gboolean
fit_in_waves (AssayJob *job, const RegressionBatch *batch, gboolean exact, FitWave fit_wave,
              GError **error)
{
  g_autoptr (GArray) problems = g_array_new (FALSE, FALSE, sizeof (RegressionProblem));
  g_autoptr (GArray) fits = g_array_new (FALSE, FALSE, sizeof (RegressionFit));

  for (gsize first = 0, end = 0; first < batch->n; first = end)
    {
      const guint predictors = batch->problems[first].predictors;

      g_array_set_size (problems, 0);
      g_array_set_size (fits, 0);
      for (double bytes = 0;
           end < batch->n && bytes < WAVE_BYTES && batch->problems[end].predictors == predictors;
           end++)
        if (is_exact (batch->problems[end].n, predictors) == exact)
          {
            g_array_append_vals (problems, &batch->problems[end], 1);
            g_array_append_vals (fits, &batch->fits[end], 1);
            bytes += estimate_bytes (&batch->problems[end], batch->starts);
          }

      const RegressionBatch wave = { (RegressionProblem *) problems->data,
                                     (RegressionFit *) fits->data, problems->len, batch->starts };
      if (wave.n > 0 && !fit_wave (job, &wave, error))
        return FALSE;

      for (gsize i = first, taken = 0; taken < wave.n; i++)
        if (is_exact (batch->problems[i].n, predictors) == exact)
          {
            batch->fits[i] = wave.fits[taken++];
            if (!check_fit (&batch->problems[i], &batch->fits[i], error))
              return FALSE;
          }
    }
  return TRUE;
}

static gboolean
fit_fast (AssayJob *job, const RegressionBatch *wave, GError **error)
{
  gsize most = wave->starts;

  for (gsize i = 0; i < wave->n; i++)
    most = MAX (most, wave->problems[i].n);
  if (most > MOST_NUMBERED)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--method lts takes at most %s rows, and as many --starts."),
                       assay_format_count (MOST_NUMBERED).text);

  return lts_fit_fast (job, wave, lts_concentrate, error);
}

gboolean
regression_lts (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  return fit_in_waves (job, batch, TRUE, lts_fit_exactly, error)
         && fit_in_waves (job, batch, FALSE, fit_fast, error);
}

static gboolean
fit_by_reference (AssayJob *job, const RegressionBatch *wave, GError **error)
{
  if (!is_exact (wave->problems[0].n, wave->problems[0].predictors))
    return lts_fit_fast (job, wave, lts_concentrate_reference, error);

  for (gsize i = 0; i < wave->n; i++)
    lts_fit_exactly_reference (&wave->problems[i], &wave->fits[i]);
  assay_job_advance (job, (double) wave->n);
  return TRUE;
}

gboolean
regression_lts_reference (AssayJob *job, const RegressionBatch *batch, GError **error)
{
  return fit_in_waves (job, batch, TRUE, fit_by_reference, error)
         && fit_in_waves (job, batch, FALSE, fit_by_reference, error);
}

AssayCost
regression_lts_estimate (gsize n, guint predictors, gsize problems, gsize starts)
{
  const double rows = (double) n, count = (double) problems;

  if (is_exact (n, predictors))
    return (AssayCost){ count * rows * 2.3e-6, rows * 5e-6 + count * rows * 1e-7 };

  const double products = count * lts_estimate_visits (n, predictors + 1, starts)
                          * (double) (lts_count_entries (predictors + 1) + 20);
  return (AssayCost){ products * 2.4e-10,
                      4e-4 + products * 8e-12 + count * rows * (predictors + 1) * 2e-9 };
}
