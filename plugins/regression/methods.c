#include "methods.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "regression/linear/distributions.h"
#include "regression/linear/linear.h"
#include "regression/lms/lms.h"
#include "regression/lts/lts.h"
#include "regression/pairs/pairs.h"
#include "regression/slopes/slopes.h"

const AssayChoice method_choices[] = {
  [METHOD_LMS] = { "lms", N_ ("Least Median") },
  [METHOD_LMS_PAIRS] = { "lms-pairs", N_ ("LMS of Pairs") },
  [METHOD_LTS] = { "lts", N_ ("Least Trimmed") },
  [METHOD_THEIL_SEN] = { "theil-sen", N_ ("Theil–Sen") },
  [METHOD_REPEATED_MEDIAN] = { "repeated-median", N_ ("Repeated Median") },
  [METHOD_MM] = { "mm", N_ ("MM Estimate") },
  [METHOD_OLS] = { "ols", N_ ("Least Squares") },
  { NULL },
};

const Method methods[] = {
  [METHOD_LMS] = { regression_lms, regression_lms_estimate, CRITERION_MEDIAN, FALSE,
                   N_ ("Least Median of Squares"),
                   N_ ("The answer is exact: no line has a smaller objective, the h-th smallest "
                       "squared residual.") },
  [METHOD_LMS_PAIRS] = { regression_lms_pairs, regression_lms_pairs_estimate, CRITERION_MEDIAN,
                         FALSE, N_ ("Least Median of Squares, Through Two Points"),
                         N_ ("The answer is exact: no line through two of the points has a smaller "
                             "objective, the h-th smallest squared residual. --method lms tries "
                             "all lines, and nearly always does better.") },
  [METHOD_LTS] = { regression_lts, regression_lts_estimate, CRITERION_TRIMMED, TRUE,
                   N_ ("Least Trimmed Squares"),
                   N_ ("The answer is exact: no line has a smaller objective, the sum of the h "
                       "smallest squared residuals.") },
  [METHOD_THEIL_SEN] = { regression_theil_sen, regression_theil_sen_estimate, CRITERION_NONE, FALSE,
                         N_ ("Theil–Sen"),
                         N_ ("The answer is exact: the slope is the median over all pairs of "
                             "points, not over a sample.") },
  [METHOD_REPEATED_MEDIAN] = { regression_repeated_median, regression_repeated_median_estimate,
                               CRITERION_NONE, FALSE, N_ ("Repeated Median"),
                               N_ ("The answer is exact: the medians are over all pairs of points, "
                                   "not over a sample.") },
  [METHOD_MM] = { regression_mm, regression_mm_estimate, CRITERION_SCALE, TRUE,
                  N_ ("MM Estimate") },
  [METHOD_OLS] = { regression_ols, regression_ols_estimate, CRITERION_SQUARES, TRUE,
                   N_ ("Least Squares"),
                   N_ ("The answer is exact, but not robust: one wild row can move it any "
                       "distance, and so hide itself.") },
};

const char *
method_get_name (const Method *self)
{
  return method_choices[self - methods].name;
}

gsize
method_get_fewest_rows (const Method *self, gsize p)
{
  return (self->criterion == CRITERION_TRIMMED ? 2 * p : p) + 1;
}

gsize
method_get_usual_h (const Method *self, gsize n, gsize p)
{
  if (self->criterion == CRITERION_TRIMMED)
    return (n + p + 1) / 2;
  return self->criterion == CRITERION_MEDIAN ? MAX (3, (n + 1) / 2) : 0;
}

/* The power of n through the shortfalls u at n = 3q² and v at n = 5q². */
static double
extrapolate (double u, double v, double n, double q)
{
  return u * pow (v / u, log (n / (3 * q * q)) / log (5.0 / 3));
}

/* By what share the raw scale of LTS falls short in small samples, as Pison, Van Aelst and Willems
 * (2002) found by simulation at coverages of 0.5 and 0.875. */
static double
get_trimmed_shortfall (const RegressionProblem *problem)
{
  const double n = problem->n, q = problem->predictors;
  const double usual_h = floor ((n + q + 2) / 2);
  const double coverage = MAX (0.5, (problem->h - 2 * usual_h + n) / (2 * (n - usual_h)));
  double at_half = 1.87924 / pow (n, 0.650789), at_most = 1.75956 / pow (n, 1.030442);

  if (q > 1)
    {
      at_half = extrapolate (0.746946 / pow (q, 0.562649), 0.535478 / pow (q, 0.543323), n, q);
      at_most = extrapolate (0.458580 / pow (q, 1.122361), 0.267178 / pow (q, 1.102248), n, q);
    }
  if (coverage <= 0.875)
    return at_half + (at_most - at_half) * (coverage - 0.5) / 0.375;
  return at_most * (1 - coverage) / 0.125;
}

void
method_get_scales (const Method *self, const RegressionProblem *problem, double objective,
                   double *raw_scale, double *scale)
{
  const double n = problem->n, h = problem->h;
  const double z = regression_normal_quantile ((n + h) / (2 * n));

  if (self->criterion == CRITERION_MEDIAN)
    {
      *raw_scale = sqrt (objective) / z;
      *scale = *raw_scale * (1 + 5 / (n - problem->predictors - 1));
      return;
    }

  /* The sum of the squares of a normal sample's h smallest. For small z the closed form cancels, so
   * its series takes over. */
  const double expected = z > 0.01 ? h - 2 * n * z * regression_normal_density (z)
                                   : h * z * z / 3 * (1 - 2 * z * z / 15);

  *raw_scale = sqrt (objective / expected);
  *scale = *raw_scale / MAX (0.1, 1 - get_trimmed_shortfall (problem));
}
