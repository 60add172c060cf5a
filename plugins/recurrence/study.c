#include "study.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/memory.h"
#include "figures.h"
#include "recurrence/embedding.h"
#include "recurrence/picture.h"
#include "report.h"

static void
study_clear (Study *self)
{
  for (int s = 0; s < 2; s++)
    {
      g_clear_pointer (&self->sources[s].series, recurrence_series_unref);
      g_clear_pointer (&self->sources[s].own, recurrence_space_unref);
      g_clear_pointer (&self->sources[s].shared, recurrence_space_unref);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Study, study_clear)

static gboolean
check_options (const AssayCall *call, GError **error)
{
  const Params *params = call->params;

  if (call->n_tables > 1 && params->cross.n == 0 && params->joint.n == 0)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("A second file needs --cross or --joint to name its series."));
  if (params->cross.n > 0 && params->cross.n != params->column.n)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--cross must name as many columns as --column: %zu, not %zu."),
                       params->column.n, params->cross.n);
  if (params->threshold.n > 1 && params->joint.n == 0)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--threshold takes two numbers only with --joint. Write decimals with a "
                          "point, and use --sweep for several thresholds."));
  if (params->step != ASSAY_UNSET && params->window == ASSAY_UNSET)
    return assay_fail (error, ASSAY_ERROR_USAGE, _ ("--step needs --window."));
  if (params->sweep.n > 0 && params->window != ASSAY_UNSET)
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--sweep and --window exclude each other. Give only one of them."));
  return TRUE;
}

/* The kernels read both series of a joint plot with one number of columns. Further columns of zeros
 * change no distance. */
static gboolean
widen (RecurrenceSeries *series, guint columns, GError **error)
{
  if (series->columns >= columns)
    return TRUE;

  double *values = assay_new (double, (series->rows * columns), _ ("the series"), error);
  if (values == NULL)
    return FALSE;

  for (gsize row = 0; row < series->rows; row++)
    memcpy (values + row * columns, series->values + row * series->columns,
            series->columns * sizeof (double));
  g_free (series->values);
  series->values = values;
  series->columns = columns;
  return TRUE;
}

static gboolean
prepare_series (Study *self, const AssayCall *call, GError **error)
{
  const Params *params = self->params;
  RecurrencePreparation preparation = { MAX (params->deseason, 0), params->rows,
                                        params->normalize };

  self->sources[0] = (Source){ &params->column, call->tables[0] };
  self->sources[1] = (Source){ params->cross.n > 0 ? &params->cross : &params->joint,
                               call->tables[call->n_tables - 1] };
  self->n_spaces = params->joint.n > 0 ? 2 : 1;

  for (guint s = 0; s < 2; s++)
    {
      Source *source = &self->sources[s];

      if (s == 1 && source->columns->n == 0)
        return TRUE;
      if (params->deseason == BY_CALENDAR
          && (preparation.calendar = columns_find_dates (source->table)) == NULL)
        return assay_fail (
            error, ASSAY_ERROR_INPUT,
            _ ("--deseason calendar needs a column of dates. Make one with --time."));
      source->series = recurrence_series_prepare (source->columns, &preparation, error);
      if (source->series == NULL
          || !widen (source->series, MAX (params->column.n, params->joint.n), error))
        return FALSE;
      if (s < call->n_tables)
        columns_warn_of_uneven_times (source, self->result);
    }

  return self->n_spaces == 1 || self->sources[0].series->rows == self->sources[1].series->rows
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("--joint needs series of equal length, and these have %zu and %zu rows. "
                           "Choose a common part with --rows."),
                        self->sources[0].series->rows, self->sources[1].series->rows);
}

static gboolean
choose_embedding (Study *self, GArray *delay_scan, GArray *dimension_scan, GError **error)
{
  const Params *params = self->params;
  const RecurrenceSeries *series = self->sources[0].series;

  self->delay = MAX (params->delay, 0);
  self->dimension = MAX (params->dimension, 0);
  if (self->delay == 0)
    {
      assay_job_set_stage (self->job, _ ("Choosing the delay"), 0);
      if (!recurrence_choose_delay (self->job, series,
                                    params->delay == AUTOMATIC
                                        ? RECURRENCE_DELAY_BY_INFORMATION
                                        : RECURRENCE_DELAY_BY_AUTOCORRELATION,
                                    delay_scan, &self->delay, error))
        return FALSE;
    }
  if (self->dimension > 0)
    return TRUE;

  assay_job_set_stage (self->job, _ ("Choosing the dimension"), 0);
  return recurrence_choose_dimension (self->job, series, self->delay, self->shape.theiler,
                                      dimension_scan, &self->dimension, error);
}

static gboolean
embed (Study *self, GError **error)
{
  const gboolean cross = self->params->cross.n > 0;
  Source *sources = self->sources;

  for (guint s = 0; s < self->n_spaces; s++)
    {
      sources[s].own =
          recurrence_space_new (sources[s].series, sources[cross ? 1 : s].series, self->dimension,
                                self->delay, self->params->norm, error);
      if (sources[s].own == NULL)
        return FALSE;
    }
  for (guint s = 0; self->n_spaces == 2 && s < 2; s++)
    {
      sources[s].shared = recurrence_space_with_gaps_of (sources[s].own, sources[!s].own, error);
      if (sources[s].shared == NULL)
        return FALSE;
    }

  const RecurrenceSpace *space = self->n_spaces == 2 ? sources[0].shared : sources[0].own;
  self->shape.space = space;
  self->shape.joint = sources[1].shared;
  self->shape.width = space->x.vectors;
  self->shape.height = space->y.vectors;
  return (space->x.missing < space->x.vectors && space->y.missing < space->y.vectors)
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("With --dimension %zu and --delay %zu every state has a missing value. "
                           "Lower the dimension, or choose rows with fewer gaps."),
                        self->dimension, self->delay);
}

double
study_get_work (const Study *self, const RecurrenceShape *shape)
{
  return recurrence_count_work (shape)
         + (isnan (self->params->rate) ? 0 : self->n_spaces * recurrence_select_work (shape));
}

gboolean
study_set_thresholds (const Study *self, const RecurrenceShape *shape, RecurrencePlot *plots,
                      Outcome *outcomes, gsize n, GError **error)
{
  const Params *params = self->params;
  const gboolean by_rate = !isnan (params->rate);
  g_autofree double *found = g_new0 (double, n);

  for (guint s = 0; s < self->n_spaces; s++)
    {
      RecurrenceShape own = *shape;

      own.space = self->sources[s].own;
      own.joint = NULL;
      if (by_rate && !recurrence_select (self->job, &own, plots, n, params->rate, found, error))
        return FALSE;

      for (gsize p = 0; p < n; p++)
        {
          double *threshold = &outcomes[p].thresholds[s];

          if (by_rate)
            *threshold = found[p];
          else if (params->threshold.n > 0)
            *threshold = params->threshold.items[MIN (s, params->threshold.n - 1)];
          /* Only a plot without counted cells has no threshold. */
          plots[p].limits[s] =
              isnan (*threshold)
                  ? -1
                  : recurrence_space_get_limit (own.space, *threshold, params->strict && !by_rate);
        }
    }
  return TRUE;
}

static gboolean
take_counts (gpointer data, gsize plot, RecurrenceCounts *counts, GError **error)
{
  *(RecurrenceCounts *) data = *counts;
  *counts = (RecurrenceCounts){ 0 };
  return TRUE;
}

static gboolean
study_one_plot (const Study *self, GError **error)
{
  const RecurrenceShape *shape = &self->shape;
  const gboolean figures = assay_job_wants_figures (self->job);
  const RecurrenceWanted wanted =
      figures ? recurrence_want_overview (shape) : (RecurrenceWanted){ .lines = TRUE };
  g_auto (RecurrenceCounts) counts = { 0 };
  RecurrencePlot plot = { 0 };
  Outcome outcome = { 0 };

  assay_job_set_size (self->job, recurrence_count_work (shape), _ ("cells"));
  assay_job_set_stage (self->job, _ ("Finding the threshold"), study_get_work (self, shape));
  if (!study_set_thresholds (self, shape, &plot, &outcome, 1, error))
    return FALSE;

  assay_job_set_stage (self->job, _ ("Counting lines"), recurrence_count_work (shape));
  if (!recurrence_count (self->job, shape, &wanted, &plot, 1, take_counts, &counts, error))
    return FALSE;

  outcome.measures = recurrence_measures (shape, &counts, self->params->minima);
  report_measures (self, &outcome);
  if (!report_distributions (self, &counts, error))
    return FALSE;
  return !figures || figure_add_plot (self, &plot, &counts, error);
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;
  const gboolean symmetric = params->cross.n == 0;
  g_autoptr (GArray) delay_scan = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GArray) dimension_scan = g_array_new (FALSE, FALSE, sizeof (double));
  g_auto (Study) self = {
    params,
    job,
    result,
    .shape = { .symmetric = symmetric,
               .theiler =
                   params->theiler != ASSAY_UNSET ? (gsize) params->theiler : (gsize) symmetric,
               .band_everywhere = params->band_everywhere,
               .inner_white = params->inner_white },
  };

  assay_result_set_parameter (result, "theiler", (gint64) self.shape.theiler);
  if (params->window != ASSAY_UNSET && params->step == ASSAY_UNSET)
    assay_result_set_parameter (result, "step", params->window);

  if (!check_options (call, error) || !prepare_series (&self, call, error)
      || !choose_embedding (&self, delay_scan, dimension_scan, error) || !embed (&self, error))
    return FALSE;

  const gboolean many = params->window != ASSAY_UNSET || params->sweep.n > 0;
  if (!(many ? study_scan (&self, error) : study_one_plot (&self, error)))
    return FALSE;

  report_embedding (&self, delay_scan, dimension_scan);
  if (assay_job_wants_figures (job))
    figure_add_scans (&self);
  return TRUE;
}

AssayCost
study_estimate (const AssayCall *call)
{
  const Params *params = call->params;
  const gsize asked =
      params->rows.first > 0 ? params->rows.last - params->rows.first + 1 : G_MAXSIZE;
  const double rows = (double) MIN (asked, assay_table_get_rows (call->tables[0]));
  const double components = (double) (params->column.n + params->joint.n)
                            * (params->dimension > 0 ? (double) params->dimension : 4);
  const double side = params->window != ASSAY_UNSET ? MIN ((double) params->window, rows) : rows;
  const double step = params->step != ASSAY_UNSET ? (double) params->step : side;
  const double plots = MAX ((double) params->sweep.n, (rows - side) / step + 1);
  const RecurrenceEmbedding embedding = { 1, (uint32_t) components, 1, params->norm };

  return recurrence_estimate (&embedding, side, plots, params->cross.n > 0, !isnan (params->rate));
}
