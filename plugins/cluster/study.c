/* The steps of a run. */
#include "study.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "columns.h"
#include "engine/devices.h"
#include "figures.h"

static void
study_clear (Study *self)
{
  g_clear_pointer (&self->silhouettes, scores_silhouettes_free);
  g_clear_pointer (&self->fits, cluster_fits_free);
  g_clear_pointer (&self->rows, mining_rows_free);
  g_clear_pointer (&self->columns, g_ptr_array_unref);
  g_free (self->given);
  g_free (self->starts);
  for (Score score = 0; score < N_SCORES; score++)
    g_free (self->scores[score]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Study, study_clear)

double
study_get_centre (const Study *self, gsize cluster, gsize column)
{
  const gsize index = cluster * self->rows->d + column;

  return self->applies ? self->given[index]
                       : mining_rows_to_input (self->rows, column, self->fit->centres[index]);
}

gboolean
study_suggest (const AssayTable *table, AssaySettings *settings)
{
  static const char *const components[] = { "pc2", NULL };

  if (assay_table_get_rows (table) <= 2 || !mining_suggest_columns (table, 2, settings))
    return ASSAY_SUITS_NOT;
  return assay_table_find_usual (table, components) != NULL ? ASSAY_SUITS_VERY_WELL : ASSAY_SUITS;
}

AssayCost
study_estimate (const AssayCall *call)
{
  const Params *params = call->params;
  const gsize n = assay_table_get_rows (call->tables[0]);
  const gsize d = mining_count_columns (call->tables[0], &params->columns);
  ClusterRequest request;
  gboolean is_range;

  /* One pass does not repay an upload, and nor does a run that will be refused. */
  if (params->apply.path != NULL || !request_read_options (params, &request, &is_range, NULL)
      || request.k_first > n)
    return (AssayCost){ 0, INFINITY };

  request.k_last = MIN (request.k_last, n);

  const AssayCost fit = cluster_estimate (n, d, &request);
  const double scoring = scores_estimate_seconds (MIN (n, (gsize) params->silhouette_rows), d);

  /* The silhouette is the CPU's work on any device. */
  return (AssayCost){ fit.cpu_seconds + scoring,
                      fit.gpu_seconds + scoring / assay_devices_get_cpu ()->threads };
}

static gboolean
fit (Study *self, GError **error)
{
  const ClusterRequest *request = &self->request;

  self->fits = self->applies ? cluster_assign (self->job, self->rows, request->centres,
                                               request->k_last, request->fuzziness, error)
                             : cluster_fit (self->job, self->rows, request, error);
  return self->fits != NULL;
}

static gboolean
draw (const Study *self, GError **error)
{
  if (!figure_add_scatter (self, error))
    return FALSE;
  figure_add_choice (self);
  figure_add_silhouettes (self);
  figure_add_profiles (self);
  return figure_add_tree (self, error);
}

static gboolean
add_figures (const Study *self, GError **error)
{
  assay_job_pause_clock (self->job);

  const gboolean drawn = draw (self, error);

  assay_job_resume_clock (self->job);
  return drawn;
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;
  g_auto (Study) study = { params, call->tables[0], job, result,
                           .applies = params->apply.path != NULL };

  if (!(study.applies ? request_prepare_apply (&study, error)
                      : request_prepare_fit (&study, error)))
    return FALSE;

  assay_job_set_size (job, (double) study.rows->total, _ ("rows"));
  if (!fit (&study, error) || !choice_make (&study, error))
    return FALSE;

  remarks_on_fits (&study);
  report_values (&study);
  return report_tables (&study, error)
         && (!assay_job_wants_figures (job) || add_figures (&study, error));
}
