/* What the methods of regression have in common. Each fits a batch of problems: the one data set,
 * its groups, or its bootstrap resamples. */
#pragma once

#include "engine/job.h"

/* The caller has refused what no method can fit: too few rows, a constant predictor, collinear
 * ones, and for the methods that cover h rows with one predictor, h rows that share an x. */
typedef struct
{
  gsize n;
  guint predictors;
  const double *x; /* Predictor after predictor, n rows each. Finite, and less its lower median. */
  const double *y; /* Likewise. */
  gsize h;         /* For the methods that have one. */
  guint64 seed;    /* Of this problem's random choices. */
} RegressionProblem;

/* The caller provides `slopes`, and sets the other numbers to NaN. */
typedef struct
{
  double intercept; /* For the data as the problem has it. */
  double *slopes;   /* One for each predictor. */
  double objective;
  gboolean exact;
  double slope_low, slope_high; /* Sen's interval. */
  double scale;                 /* Of the S step of mm. */
} RegressionFit;

typedef struct
{
  const RegressionProblem *problems;
  RegressionFit *fits;
  gsize n;
  gsize starts; /* For the methods that start at random. */
} RegressionBatch;

/* Gives the same bits on every device and for any number of threads, and a problem the same fit in
 * any batch. It adds one unit for each problem to the job's progress, and may rename the stage. */
typedef gboolean (*RegressionMethod) (AssayJob *job, const RegressionBatch *batch, GError **error);

/* Fits a batch whose problems have the same number of predictors. Ranks each take a run of the
 * problems; a single one they work on together, as far as its method can share it. */
gboolean regression_fit_batch (AssayJob *job, RegressionMethod method, const RegressionBatch *batch,
                               GError **error);
