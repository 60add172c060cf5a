#include "study.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "figures.h"

#define USUAL_CUTOFF 2.5

/* The root of χ² at 97.5% with one degree of freedom, as robustbase has it. */
#define TRIMMED_CUTOFF 2.2414027276

static void
study_clear (Study *self)
{
  for (gsize i = 0; self->outcomes != NULL && i < self->samples.n; i++)
    g_free (self->outcomes[i].band);
  g_free (self->outcomes);
  g_free (self->outcome_numbers);
  g_free (self->places);
  samples_clear (&self->samples);
  g_clear_pointer (&self->groups, assay_groups_free);
  g_clear_pointer (&self->row_column, assay_column_unref);
  g_clear_pointer (&self->fitted_column, assay_column_unref);
  g_clear_pointer (&self->residual_column, assay_column_unref);
  g_clear_pointer (&self->flag_column, assay_column_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Study, study_clear)

const AssayColumn *
study_get_variable (const Study *self, guint variable)
{
  return variable < self->predictors ? self->params->x.items[variable] : self->params->y.items[0];
}

gboolean
study_takes_log (const Study *self, guint variable)
{
  return self->params->log == LOG_OF_BOTH
         || self->params->log == (variable < self->predictors ? LOG_OF_X : LOG_OF_Y);
}

static const Method *
choose_method (const Params *params)
{
  if (params->method >= 0)
    return &methods[params->method];
  return &methods[params->x.n > 1 ? METHOD_LTS : METHOD_LMS];
}

AssayCost
study_estimate (const AssayCall *call)
{
  const Params *params = call->params;
  const gsize rows = assay_table_get_rows (call->tables[0]);
  g_autoptr (AssayJob) job = params->group.n > 0 ? assay_job_new (1, NULL) : NULL;
  g_autoptr (AssayGroups) groups =
      job != NULL ? assay_groups_new (params->group.items[0], job, NULL) : NULL;
  const gsize fits = 1 + MAX (params->bootstrap, 0),
              n_groups = groups != NULL ? MAX (groups->n, 1) : 1;
  const Method *method = choose_method (params);
  gsize largest = groups != NULL ? 0 : rows;

  for (gsize g = 0; groups != NULL && g < groups->n; g++)
    largest = MAX (largest, groups->sizes[g]);

  /* Only the fits count, since the rest takes the same time beside either device. They cost at
   * least as much as equal groups would, and as the largest does alone. */
  const AssayCost even =
      method->cost (MAX (rows / n_groups, 3), params->x.n, n_groups * fits, params->starts);
  const AssayCost alone = method->cost (MAX (largest, 3), params->x.n, fits, params->starts);

  return alone.cpu_seconds > even.cpu_seconds ? alone : even;
}

static gboolean
check_options (const Study *self, GError **error)
{
  if (self->predictors > 1 && !self->method->takes_several)
    return assay_fail (
        error, ASSAY_ERROR_USAGE,
        _ ("--method %s takes one predictor, but --x names %u. Choose lts, mm or ols."),
        method_get_name (self->method), self->predictors);
  return TRUE;
}

/* A refused group is only warned of, but without groups there is nothing left to report. */
static gboolean
check_refusal (const Study *self, GError **error)
{
  if (self->groups != NULL || self->samples.items[0].refusal == NOT_REFUSED)
    return TRUE;

  const Sample *sample = &self->samples.items[0];
  g_autofree char *why = remarks_explain_refusal (self, sample);

  return assay_fail (error, sample->refusal == REFUSED_H ? ASSAY_ERROR_USAGE : ASSAY_ERROR_INPUT,
                     "%s", why);
}

static void
record_defaults (const Study *self, AssayResult *result)
{
  assay_result_set_parameter (result, "method", self->method - methods);
  assay_result_set_parameter (result, "cutoff", self->cutoff);
  if (self->groups == NULL && method_has_h (self->method))
    assay_result_set_parameter (result, "h", self->samples.items[0].problem.h);
  assay_result_set_rows_dropped (result, 0, self->dropped);
}

static gboolean
add_figures (const Study *self, AssayResult *result, GError **error)
{
  assay_job_set_stage (self->team.job, _ ("Preparing the figures"), 0);
  return figure_add_fit (self, result, error) && figure_add_residuals (self, result, error)
         && figure_add_objective (self, result, error);
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;
  g_auto (Study) study = {
    params, { job, TRUE }, choose_method (params), params->x.n, params->cutoff
  };

  if (isnan (study.cutoff))
    study.cutoff = study.method->criterion == CRITERION_TRIMMED ? TRIMMED_CUTOFF : USUAL_CUTOFF;
  if (!check_options (&study, error) || !rows_read (&study, error))
    return FALSE;

  assay_job_set_size (job, study.n, _ ("points"));
  assay_job_set_stage (job, _ ("Fitting"), study.samples.n * (1.0 + MAX (params->bootstrap, 0)));
  if (!samples_fit (&study, &study.samples, NULL, NULL, error) || !check_refusal (&study, error)
      || !judge_fits (&study, error) || (params->bootstrap > 0 && !bootstrap_run (&study, error)))
    return FALSE;

  record_defaults (&study, result);
  values_add (&study, result);
  if (!tables_add (&study, result, error))
    return FALSE;
  remarks_add (&study, result);
  return !assay_job_wants_figures (job) || add_figures (&study, result, error);
}
