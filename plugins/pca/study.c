/* From the options to the components: fitted here, or taken from an earlier result. */
#include "study.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "apply.h"
#include "columns.h"
#include "preparation.h"

static void
study_clear (Study *self)
{
  g_clear_pointer (&self->pca, pca_free);
  g_clear_pointer (&self->rows, mining_rows_free);
  g_clear_pointer (&self->columns, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Study, study_clear)

gboolean
study_suggest (const AssayTable *table, AssaySettings *settings)
{
  return assay_table_get_rows (table) >= 3 && mining_suggest_columns (table, 2, settings);
}

AssayCost
study_estimate (const AssayCall *call)
{
  const Params *params = call->params;
  const gsize n = assay_table_get_rows (call->tables[0]);
  const gsize d = mining_count_columns (call->tables[0], &params->columns);
  const gsize k = params->components > 0 ? MIN ((gsize) params->components, d) : MIN (n, d);

  return pca_estimate (n, d, k, params->apply.path == NULL);
}

static gsize
count_kept (const Study *self, gsize most)
{
  return self->params->components == ASSAY_UNSET ? most : (gsize) self->params->components;
}

static gboolean
check_plot (const AssayNumbers *plot, gsize k, GError **error)
{
  gboolean valid = plot->n == 0 || (plot->n == 2 && plot->items[0] != plot->items[1]);

  for (gsize i = 0; i < plot->n; i++)
    valid &= plot->items[i] == trunc (plot->items[i]) && plot->items[i] <= (double) k;
  return valid
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("--plot must be the numbers of two different components, and %zu are "
                           "kept."),
                        k);
}

static gboolean
fit (Study *self, GError **error)
{
  self->columns = mining_choose_measurements (self->job, self->table, &self->params->columns,
                                              self->result, error);
  if (self->columns == NULL)
    return FALSE;
  self->rows =
      mining_prepare_fit (self->job, self->columns, self->params->scale, self->result, error);
  if (self->rows == NULL)
    return FALSE;

  const gsize n = self->rows->total, d = self->rows->d;
  const gsize most = MIN (n - 1, d), k = count_kept (self, most);

  if (n < 2)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("Principal components need at least 2 rows with a value in every chosen "
                          "column, and there is only 1."));
  if (k > most)
    return assay_fail (
        error, ASSAY_ERROR_INPUT,
        _ ("--components is %zu, but can be at most %zu: the number of columns (%zu), "
           "or one less than that of rows (%zu)."),
        k, most, d, n);
  return check_plot (&self->params->plot, k, error)
         && (self->pca = pca_fit (self->job, self->rows, k, error)) != NULL;
}

/* The model of an earlier run. */
typedef struct
{
  gsize d, k;
  const double *means, *sds; /* NULL if it was not scaled. */
  const double *centre, *variances;
  double total_variance;
} Model;

static gboolean
read_model (Model *self, const AssayEarlier *earlier, GError **error)
{
  const AssayTable *components = mining_need_table (earlier, "components", error);

  if (components == NULL)
    return FALSE;
  self->k = assay_table_get_rows (components);
  self->total_variance = assay_earlier_get_number (earlier, "total_variance");
  if (!(self->total_variance > 0))
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--apply: The result has no total variance. Run its analysis again."));

  self->variances = mining_need_numbers (earlier, "components", "variance", self->k, error);
  return self->variances != NULL
         && mining_get_scaling (earlier, self->d, &self->means, &self->sds, error)
         && (self->means != NULL
             || (self->centre = mining_need_numbers (earlier, "centre", "mean", self->d, error)));
}

static const double **
read_loadings (const AssayEarlier *earlier, gsize d, gsize k, GError **error)
{
  g_autofree const double **loadings = g_new (const double *, k);

  for (gsize c = 0; c < k; c++)
    {
      g_autofree char *name = g_strdup_printf ("pc%zu", c + 1);

      if ((loadings[c] = mining_need_numbers (earlier, "loadings", name, d, error)) == NULL)
        return NULL;
    }
  return g_steal_pointer (&loadings);
}

static gboolean
project (Study *self, const AssayEarlier *earlier, const Model *model, GError **error)
{
  const gsize k = count_kept (self, model->k);

  if (k > model->k)
    return assay_fail (error, ASSAY_ERROR_INPUT,
                       _ ("--components is %zu, but the result in --apply kept only %zu."), k,
                       model->k);

  g_autofree const double **loadings = read_loadings (earlier, model->d, k, error);
  g_autofree double *origin = g_new0 (double, model->d);

  if (loadings == NULL || !check_plot (&self->params->plot, k, error))
    return FALSE;
  self->rows = mining_prepare_apply (self->job, self->columns, model->means, model->sds,
                                     self->params->scale, self->result, error);
  if (self->rows == NULL)
    return FALSE;

  self->pca = pca_apply (self->job, self->rows, model->centre != NULL ? model->centre : origin,
                         loadings, k, error);
  if (self->pca == NULL)
    return FALSE;
  self->pca->variances = g_memdup2 (model->variances, k * sizeof (double));
  self->pca->total_variance = model->total_variance;
  return TRUE;
}

static gboolean
apply (Study *self, GError **error)
{
  const AssayEarlier *earlier = mining_get_earlier (&self->params->apply, "pca", error);
  g_autoptr (GPtrArray) names =
      earlier != NULL ? mining_need_names (earlier, "loadings", "column", error) : NULL;
  if (names == NULL)
    return FALSE;

  Model model = { names->len };

  if (!read_model (&model, earlier, error))
    return FALSE;
  assay_result_note (self->result, _ ("The components and their variances are those of the earlier "
                                      "result. Only the scores are of these rows."));
  self->columns = mining_match_columns (self->table, &self->params->columns, names, error);
  return self->columns != NULL && project (self, earlier, &model, error);
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  g_auto (Study) self = { call->params, call->tables[0], job, result };

  if (!(self.params->apply.path != NULL ? apply : fit) (&self, error))
    return FALSE;

  assay_job_set_size (job, (double) self.rows->total * (double) self.rows->d, _ ("cells"));
  assay_result_set_parameter (result, "components", (double) self.pca->k);
  return report_add (&self, error)
         && (!assay_job_wants_figures (job) || figures_add (&self, error));
}
