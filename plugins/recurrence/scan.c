/* Many plots in one run: sliding windows, or a sweep of thresholds. */
#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "base/memory.h"
#include "figures.h"
#include "report.h"

/* Plots are described to the scheduler this many at a time. */
#define BATCH 4096

typedef struct
{
  const Study *study;
  RecurrenceShape shape;
  gsize step;        /* 0 in a sweep. */
  Outcome *outcomes; /* Of the batch in hand. */
} Scan;

static gboolean
take_measures (gpointer data, gsize plot, RecurrenceCounts *counts, GError **error)
{
  const Scan *self = data;

  self->outcomes[plot].measures =
      recurrence_measures (&self->shape, counts, self->study->params->minima);
  return TRUE;
}

static gboolean
run_batch (Scan *self, gsize first, gsize n, GError **error)
{
  const AssayNumbers *sweep = &self->study->params->sweep;
  g_autofree RecurrencePlot *plots = g_new (RecurrencePlot, n);

  for (gsize p = 0; p < n; p++)
    {
      plots[p] = (RecurrencePlot){ (first + p) * self->step, (first + p) * self->step };
      if (sweep->n > 0)
        self->outcomes[p].thresholds[0] = self->outcomes[p].thresholds[1] = sweep->items[first + p];
    }
  return study_set_thresholds (self->study, &self->shape, plots, self->outcomes, n, error)
         && recurrence_count (self->study->job, &self->shape, &(RecurrenceWanted){ .lines = TRUE },
                              plots, n, take_measures, self, error);
}

static void
warn_of_flat_rate (const Study *study)
{
  g_autoptr (GString) thresholds = g_string_new (NULL);

  for (guint s = 0; s < study->n_spaces; s++)
    {
      RecurrenceShape own = study->shape;

      own.space = study->sources[s].own;
      g_string_append_printf (
          thresholds, s > 0 ? ",%s" : "%s",
          assay_format_rounded (recurrence_estimate_threshold (&own, study->params->rate), 3).text);
    }
  assay_result_warn (study->result,
                     _ ("With --rate every window gets its own threshold, so RR is flat over time. "
                        "To see it change, set --threshold to %s, which gives about this rate over "
                        "the whole record."),
                     thresholds->str);
}

gboolean
study_scan (const Study *study, GError **error)
{
  const Params *params = study->params;
  const gsize vectors = MIN (study->shape.width, study->shape.height);
  Scan self = { study, study->shape };
  gsize n = params->sweep.n;

  if (n == 0)
    {
      if ((gsize) params->window > vectors)
        return assay_fail (error, ASSAY_ERROR_INPUT,
                           _ ("--window is %zu states, but the series has only %zu."),
                           (gsize) params->window, vectors);
      self.shape.width = self.shape.height = params->window;
      self.step = params->step != ASSAY_UNSET ? params->step : params->window;
      n = (vectors - params->window) / self.step + 1;
    }

  g_autofree Outcome *outcomes = assay_new (Outcome, n, _ ("the windows"), error);
  if (outcomes == NULL)
    return FALSE;

  assay_job_set_size (study->job, (double) n * recurrence_count_work (&self.shape), _ ("cells"));
  assay_job_set_stage (study->job, self.step > 0 ? _ ("Measuring windows") : _ ("Sweeping"),
                       (double) n * study_get_work (study, &self.shape));
  for (gsize first = 0; first < n; first += BATCH)
    {
      self.outcomes = outcomes + first;
      if (!run_batch (&self, first, MIN (BATCH, n - first), error))
        return FALSE;
    }

  if (!report_scan (study, outcomes, n, self.step, error))
    return FALSE;
  if (!isnan (params->rate))
    warn_of_flat_rate (study);
  return !assay_job_wants_figures (study->job) || figure_add_measures (study, error);
}
