/* What a result says in words. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "study.h"

#define MOST_GROUP_WARNINGS 20
#define MOST_ROWS_NAMED 20

char *
remarks_explain_refusal (const Study *study, const Sample *sample)
{
  const RegressionProblem *problem = &sample->problem;
  const char *name =
      assay_column_get_name (study_get_variable (study, MIN (sample->culprit, study->predictors)));
  const gsize p = study->predictors + 1;

  switch (sample->refusal)
    {
    case REFUSED_TOO_FEW:
      return g_strdup_printf (
          _ ("Too few usable rows (%zu): --method %s needs at least %zu for %zu coefficients."),
          problem->n, method_get_name (study->method), method_get_fewest_rows (study->method, p),
          p);
    case REFUSED_H:
      return g_strdup_printf (
          _ ("--h must be from %zu to the number of usable rows, %zu, not %zu."), p + 1, problem->n,
          problem->h);
    case REFUSED_CONSTANT:
      return g_strdup_printf (
          _ ("Column “%s” is constant, so it has no slope. Choose another for --x."), name);
    case REFUSED_RANGE:
      return g_strdup_printf (_ ("The spread of column “%s” is not between 1e-100 and 1e100, so "
                                 "its squares cannot be computed. Change its unit or, if a huge "
                                 "number stands for a gap, list it in --missing."),
                              name);
    case REFUSED_COLLINEAR:
      return g_strdup_printf (_ ("The predictors are collinear: “%s” is a linear function of those "
                                 "before it. Leave it out of --x or, if a huge number stands for a "
                                 "gap in both, list that in --missing."),
                              name);
    case REFUSED_SHARED_X:
      return g_strdup_printf (
          _ ("At least h = %zu rows share one value of “%s”, and any slope would fit those "
             "equally. Choose a larger --h, or another --method."),
          problem->h, name);
    case NOT_REFUSED:
      break;
    }
  return NULL;
}

static char *
explain_exact_fit (const Study *study, gsize group)
{
  const gsize n = study->samples.items[group].problem.n;
  const Outcome *outcome = &study->outcomes[group];

  if (!outcome->exact_fit)
    return NULL;
  if (outcome->outliers == 0)
    return g_strdup (_ ("An exact fit: all the rows lie on it, so the scale is 0."));
  return g_strdup_printf (_ ("An exact fit: %s of %s rows lie on it, so the scale is 0 and every "
                             "other row is an outlier, however close."),
                          assay_format_count (n - outcome->outliers).text,
                          assay_format_count (n).text);
}

static char *
explain_missing_rls (const Study *study, gsize group)
{
  if (study->samples.items[group].refusal != NOT_REFUSED
      || !isnan (study->outcomes[group].rls.estimates[0]))
    return NULL;
  return g_strdup (_ ("The rows that are not outliers do not determine a least-squares fit: they "
                      "are too few, or a predictor is constant or collinear among them."));
}

static char *
explain_failed_resamples (const Study *study, gsize group)
{
  const gsize failed = study->outcomes[group].failed_resamples;

  if (failed == 0)
    return NULL;
  return g_strdup_printf (
      _ ("%s of %s resamples could not be fitted, as they repeat too few distinct values of the "
         "predictors. The intervals rest on the others, and may be too narrow."),
      assay_format_count (failed).text, assay_format_count (study->params->bootstrap).text);
}

static char *
explain_refused_group (const Study *study, gsize group)
{
  const Sample *sample = &study->samples.items[group];
  g_autofree char *why =
      sample->refusal != NOT_REFUSED ? remarks_explain_refusal (study, sample) : NULL;

  return why != NULL ? g_strdup_printf (_ ("Not fitted. %s"), why) : NULL;
}

/* `explain` gives NULL for a group that has nothing of its kind to warn of. */
static void
warn_of_groups (const Study *study, char *(*explain) (const Study *, gsize), AssayResult *result)
{
  gsize count = 0;

  for (gsize g = 0; g < study->samples.n; g++)
    {
      g_autofree char *text = explain (study, g);

      if (text == NULL || ++count > MOST_GROUP_WARNINGS)
        continue;
      if (study->groups != NULL)
        assay_result_warn (result, _ ("Group “%s”: %s"), study->groups->names[g], text);
      else
        assay_result_warn (result, "%s", text);
    }
  if (count > MOST_GROUP_WARNINGS)
    assay_result_warn (result, _ ("Further groups with a warning of that kind: %s."),
                       assay_format_count (count - MOST_GROUP_WARNINGS).text);
}

static void
note_exactness (const Study *study, AssayResult *result)
{
  gsize fitted = 0, exact = 0;

  for (gsize g = 0; g < study->samples.n; g++)
    {
      fitted += study->samples.items[g].refusal == NOT_REFUSED;
      exact += study->samples.items[g].fit.exact != FALSE;
    }

  if (exact == fitted)
    assay_result_note (result, "%s", _ (study->method->if_exact));
  else if (exact > 0)
    assay_result_note (
        result,
        _ ("The answer is exact in %s of %s groups. In the others it is the best found from many "
           "starts, and another --seed or more --starts may find a better one."),
        assay_format_count (exact).text, assay_format_count (fitted).text);
  else
    assay_result_note (result, _ ("The answer is not exact: it is the best found from many starts, "
                                  "and another --seed or more --starts may find a better one."));
}

static void
note_outliers (const Study *study, AssayResult *result)
{
  const AssayTable *table = assay_result_find_table (result, "outliers");
  const gsize n = assay_table_get_rows (table);
  g_autoptr (GString) rows = g_string_new (NULL);
  const AssayText cutoff = assay_format_rounded (study->cutoff, 3);

  if (n == 0 || n > MOST_ROWS_NAMED || study->groups != NULL)
    {
      assay_result_note (result, _ ("An outlier is more than %s scales from the fit."),
                         cutoff.text);
      return;
    }
  for (gsize i = 0; i < n; i++)
    g_string_append_printf (rows, "%s%" G_GUINT64_FORMAT, i > 0 ? ", " : "",
                            assay_column_get_count (assay_table_get_column (table, 0), i));
  assay_result_note (
      result,
      g_dngettext (GETTEXT_PACKAGE, "The outlier, more than %s scales from the fit, is row %s.",
                   "The outliers, more than %s scales from the fit, are rows %s.", n),
      cutoff.text, rows->str);
}

static void
remark_on_rows (const Study *study, AssayResult *result)
{
  static const char *const logarithms[] = {
    [LOG_OF_X] = N_ ("The fit is to log₁₀ x."),
    [LOG_OF_Y] = N_ ("The fit is to log₁₀ y, and so are the residuals and the scale."),
    [LOG_OF_BOTH] =
        N_ ("The fit is to log₁₀ x and log₁₀ y, and so are the residuals and the scale."),
  };
  const gsize missing = study->dropped - study->not_positive;

  if (study->params->log >= 0)
    assay_result_note (result, "%s", _ (logarithms[study->params->log]));
  if (missing > 0)
    assay_result_note (result, _ ("Rows left out for a missing cell: %s."),
                       assay_format_count (missing).text);
  if (study->not_positive > 0)
    assay_result_warn (result, _ ("Rows left out because --log needs values above 0: %s."),
                       assay_format_count (study->not_positive).text);
}

static void
remark_on_bootstrap (const Study *study, AssayResult *result)
{
  assay_result_note (result,
                     _ ("“low” and “high” enclose the middle 95%% of the estimates from %s "
                        "resamples of the rows."),
                     assay_format_count (study->params->bootstrap).text);
  if (study->method->criterion == CRITERION_MEDIAN)
    assay_result_note (result,
                       _ ("For least median of squares that is only a rough guide: the bootstrap "
                          "does not reproduce its distribution, even in large samples."));
  warn_of_groups (study, explain_failed_resamples, result);
}

static void
note_how_to_read (const Study *study, AssayResult *result)
{
  note_exactness (study, result);
  note_outliers (study, result);
  if (study->groups != NULL || study->predictors > 1)
    assay_result_note (result,
                       study->groups != NULL
                           ? _ ("Each group’s fit is in the tables of groups and coefficients.")
                           : _ ("The slopes are in the table of coefficients."));
  assay_result_note (result, _ ("The errors and p-values of least squares without outliers (rls) "
                                "ignore that the rows were selected, and so run small."));
}

void
remarks_add (const Study *study, AssayResult *result)
{
  gboolean any_fitted = FALSE;

  for (gsize g = 0; g < study->samples.n; g++)
    any_fitted |= study->samples.items[g].refusal == NOT_REFUSED;
  if (any_fitted)
    note_how_to_read (study, result);
  remark_on_rows (study, result);

  if (study->params->h != ASSAY_UNSET && !method_has_h (study->method))
    assay_result_warn (result, _ ("--h has no effect on --method %s."),
                       method_get_name (study->method));
  warn_of_groups (study, explain_refused_group, result);
  warn_of_groups (study, explain_exact_fit, result);
  warn_of_groups (study, explain_missing_rls, result);
  if (any_fitted && study->params->bootstrap > 0)
    remark_on_bootstrap (study, result);
}
