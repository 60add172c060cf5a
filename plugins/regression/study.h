/* One run of the regression analysis. Its steps, in order: rows.c reads and groups the rows;
 * samples.c centres and checks each group, and fits them all; judge.c finds the scales and the
 * outliers; bootstrap.c refits resamples; and the rest report. Without --group there is one group.
 */
#pragma once

#include "data/groups.h"
#include "methods.h"
#include "regression/linear/qr.h"

/* The median absolute residual times this estimates a normal deviation. */
#define MAD_TO_SIGMA 1.4826

/* Where the bootstrap's band is worked out, evenly across a panel. */
#define BAND_POINTS 41

typedef enum
{
  LOG_OF_X,
  LOG_OF_Y,
  LOG_OF_BOTH,
} LogChoice;

typedef struct
{
  AssayColumns x, y, group;
  int method, log;
  gint64 h, starts, bootstrap;
  double cutoff;
} Params;

typedef enum
{
  NOT_REFUSED,
  REFUSED_TOO_FEW,
  REFUSED_H,
  REFUSED_CONSTANT,
  REFUSED_RANGE,
  REFUSED_COLLINEAR,
  REFUSED_SHARED_X,
} Refusal;

/* Rows that get one fit: a group, or a resample of one. Its variables are the predictors, then y.
 */
typedef struct
{
  RegressionProblem problem;
  double *values;  /* Variable after variable; what `problem` points into. */
  double *centres; /* What was subtracted from each variable. */
  Refusal refusal;
  guint culprit;     /* The variable that a refusal is about. */
  RegressionFit fit; /* To the centred values. */
} Sample;

typedef struct
{
  gsize n;
  Sample *items;
  double *values, *numbers; /* The memory that they point into. */
} Samples;

/* A least-squares fit. NaN is undefined. */
typedef struct
{
  double *estimates, *errors, *p_values; /* The intercept, then the slopes. */
  double sigma, r2;
} Ordinary;

/* What is reported of a group, in the columns' own origin. NaN is undefined. */
typedef struct
{
  gsize first; /* Its place in the study's lists of rows. */
  double *estimates;
  double objective, raw_scale, scale;
  gboolean exact_fit;
  gsize outliers;
  Ordinary ols, rls;

  double *low, *high; /* From the bootstrap. */
  gsize failed_resamples;
  double *band; /* For a figure: BAND_POINTS each of x, low and high. Or NULL. */
} Outcome;

typedef struct
{
  const Params *params;
  RegressionTeam team;
  const Method *method;
  guint predictors;
  double cutoff;

  AssayGroups *groups; /* NULL without --group. */
  Samples samples;     /* One for each group, as are the outcomes. */
  Outcome *outcomes;
  double *outcome_numbers;

  /* The rows in use, group after group. */
  gsize n, dropped, not_positive;
  AssayColumn *row_column, *fitted_column, *residual_column, *flag_column;
  guint64 *rows, *flags; /* The cells of those columns, as are the next two. */
  double *fitted, *residuals;

  /* For those rows in the file's order: each one's group, or NULL without --group; and its place in
   * the lists above, or NULL if the two orders are the same. */
  const guint32 *row_groups;
  gsize *places;
} Study;

/* study.c */
AssayCost study_estimate (const AssayCall *call);
gboolean study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error);
const AssayColumn *study_get_variable (const Study *self, guint variable);
gboolean study_takes_log (const Study *self, guint variable);

/* rows.c: sets the lists of rows, and gives each group its sample, with its values as read. */
gboolean rows_read (Study *study, GError **error);

/* samples.c. A sample's `fill` sets its values; it is NULL if they are there already. */
typedef gboolean (*FillFunc) (gpointer data, gsize index, const RegressionTeam *team,
                              GError **error);
gboolean samples_init (Samples *self, gsize n, guint predictors, GError **error);
void samples_clear (Samples *self);
void sample_place (Sample *self, double *values, gsize rows, guint64 seed);
gboolean samples_fit (const Study *study, Samples *self, FillFunc fill, gpointer data,
                      GError **error);

/* Puts `intercept` and `slopes` into `estimates`, undoing the centring. */
void sample_uncentre (const Sample *self, double intercept, const double *slopes,
                      double *estimates);

/* The least and the greatest of a variable's centred values. */
void sample_get_range (const Sample *self, guint variable, double *min, double *max);

/* ordinary.c: over the rows whose flag is 0, which are `rows` in number; `flags` may be NULL. */
gboolean ordinary_fit (Ordinary *self, const RegressionTeam *team, const Sample *sample,
                       const guint64 *flags, gsize rows, GError **error);

gboolean judge_fits (Study *study, GError **error);
gboolean bootstrap_run (Study *study, GError **error);

/* values.c: with --group, also the table of groups. */
void values_add (const Study *study, AssayResult *result);
gboolean tables_add (const Study *study, AssayResult *result, GError **error);

/* remarks.c */
char *remarks_explain_refusal (const Study *study, const Sample *sample);
void remarks_add (const Study *study, AssayResult *result);

gboolean columns_suggest (const AssayTable *table, AssaySettings *settings);
extern const AssayExample examples[];

/* benchmark.c */
extern const AssayBenchmark benchmark;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Samples, samples_clear)
