#include <math.h>

#include "base/select.h"
#include "regression/lms/box.h"
#include "regression/lms/lms.h"

static void
offer_windows (const RegressionProblem *problem, double slope, double *u, LmsTie *tie, int pass)
{
  for (gsize i = 0; i < problem->n; i++)
    u[i] = problem->y[i] - slope * problem->x[i];
  assay_sort (u, problem->n);

  for (gsize k = 0, last = problem->h - 1; last < problem->n; k++, last++)
    lms_offer (tie, pass, (LmsLine){ slope, (u[last] + u[k]) / 2, u[last] - u[k] });
}

void
regression_lms_reference (const RegressionProblem *problem, RegressionFit *fit)
{
  const double *x = problem->x, *y = problem->y;
  g_autofree double *u = g_new (double, problem->n);
  LmsTie tie = lms_begin_tie (INFINITY, 0);

  for (int pass = 0; pass < LMS_TIE_PASSES; pass++)
    for (gsize i = 0; i < problem->n; i++)
      for (gsize j = i + 1; j < problem->n; j++)
        if (x[i] != x[j])
          offer_windows (problem, (y[j] - y[i]) / (x[j] - x[i]), u, &tie, pass);

  fit->slopes[0] = tie.best.slope;
  fit->intercept = tie.best.intercept;
  fit->objective = (tie.best.width / 2) * (tie.best.width / 2);
  fit->exact = TRUE;
}
