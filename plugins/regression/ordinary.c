/* Least squares with its textbook errors and tests. */
#include <math.h>

#include "regression/linear/distributions.h"
#include "study.h"

/* A sum of squares below this share of Σy² is what rounding left of 0. */
#define ROUNDING 1e-28

static void
weigh_unflagged (gconstpointer data, gsize first, gsize count, double *roots)
{
  const guint64 *flags = data;

  for (gsize i = 0; i < count; i++)
    roots[i] = 1 - (int) flags[first + i];
}

static double
get_unexplained (const RegressionQr *qr, guint explaining)
{
  const double squares = regression_qr_get_squares (qr, qr->terms, explaining);

  return squares > ROUNDING * regression_qr_get_squares (qr, qr->terms, 0) ? squares : 0;
}

static void
test_terms (Ordinary *self, const RegressionQr *qr, const Sample *sample, double freedom)
{
  for (guint term = 0; term < qr->terms; term++)
    {
      double v[REGRESSION_MAX_TERMS];

      /* The intercept is the fit where the predictors were 0 before they were centred. */
      for (guint j = 0; j < qr->terms; j++)
        v[j] = term == 0 && j > 0 ? -sample->centres[j - 1] : j == term;

      self->errors[term] = self->sigma * sqrt (regression_qr_get_variance (qr, v));
      if (self->errors[term] > 0)
        self->p_values[term] =
            regression_student_p (self->estimates[term] / self->errors[term], freedom);
    }
}

gboolean
ordinary_fit (Ordinary *self, const RegressionTeam *team, const Sample *sample,
              const guint64 *flags, gsize rows, GError **error)
{
  g_autofree RegressionQr *qr = regression_qr_new (sample->problem.predictors);
  double centred[REGRESSION_MAX_TERMS];

  if (!regression_qr_factor (qr, team, &sample->problem, flags != NULL ? weigh_unflagged : NULL,
                             flags, error))
    return FALSE;
  if (rows < qr->terms || regression_qr_find_dependent (qr) < qr->terms)
    return TRUE;

  const double residual = get_unexplained (qr, qr->terms), total = get_unexplained (qr, 1);
  const double freedom = rows - qr->terms;

  regression_qr_solve (qr, centred);
  sample_uncentre (sample, centred[0], centred + 1, self->estimates);
  if (total > 0)
    self->r2 = 1 - residual / total;
  if (freedom > 0)
    {
      self->sigma = sqrt (residual / freedom);
      test_terms (self, qr, sample, freedom);
    }
  return TRUE;
}
