/* The first sweep finds the totals. The second, which needs those, finds the spread and the
 * histogram and begins on the quantiles. Further sweeps visit the columns that still lack some. */
#include "mining/summary/summary.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "mining/summary/histogram.h"
#include "mining/summary/moments.h"
#include "mining/summary/ranks.h"
#include "mining/summary/sweep.h"

/* Values that the quantiles of all columns may gather. */
#define MOST_GATHERED ((gsize) 32 << 20)

#define USUAL_SWEEPS 3
#define SHORT_COLUMNS_AT_A_TIME 256
#define SHORT_COLUMN_ROWS 4096

typedef struct
{
  SummaryTotals totals;
  SummarySpread spread;
  SummaryRanks *ranks; /* NULL with no values, and once the quantiles are found. */
} State;

typedef struct Work Work;
typedef gboolean (*ColumnFunc) (Work *work, gsize column, GError **error);

struct Work
{
  AssayJob *job;
  const AssayColumn *const *columns;
  const SummaryRequest *request;
  Summary *summary;
  State *states;

  gsize *open; /* The columns that need another sweep. */
  gsize n_open;

  ColumnFunc func;
  gsize at_a_time;
};

static void
work_clear (Work *self)
{
  for (gsize j = 0; self->states != NULL && j < self->summary->d; j++)
    g_clear_pointer (&self->states[j].ranks, summary_ranks_free);
  g_free (self->states);
  g_free (self->open);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Work, work_clear)

void
summary_free (Summary *self)
{
  for (gsize j = 0; self->columns != NULL && j < self->d; j++)
    {
      g_free (self->columns[j].quantiles);
      g_free (self->columns[j].edges);
      g_free (self->columns[j].counts);
    }
  g_free (self->columns);
  g_free (self);
}

/* Partial results are copied, since they need not be aligned for long doubles. */
static void
visit_for_totals (gpointer data, const SummaryStretch *stretch)
{
  const SummaryTotals totals = summary_totals_measure (stretch->values, stretch->n);

  memcpy (stretch->partial, &totals, sizeof totals);
}

static void
merge_totals (gpointer data, gsize column, gconstpointer partial)
{
  SummaryTotals totals;

  summary_totals_merge (&((Work *) data)->states[column].totals,
                        memcpy (&totals, partial, sizeof totals));
}

static void
visit_for_ranks (gpointer data, const SummaryStretch *stretch)
{
  summary_ranks_add (((Work *) data)->states[stretch->column].ranks, stretch->values, stretch->n);
}

static void
visit_for_spread (gpointer data, const SummaryStretch *stretch)
{
  SummaryColumn *column = &((Work *) data)->summary->columns[stretch->column];
  const SummarySpread spread = summary_spread_measure (column, stretch->values, stretch->n);

  memcpy (stretch->partial, &spread, sizeof spread);
  summary_histogram_add (column, stretch->values, stretch->n);
  visit_for_ranks (data, stretch);
}

static void
merge_spread (gpointer data, gsize column, gconstpointer partial)
{
  SummarySpread spread;

  summary_spread_merge (&((Work *) data)->states[column].spread,
                        memcpy (&spread, partial, sizeof spread));
}

static gboolean
begin_column (Work *self, gsize j, GError **error)
{
  SummaryColumn *column = &self->summary->columns[j];
  const gsize n = self->request->n_probabilities;

  summary_totals_finish (&self->states[j].totals, column);
  column->variance = column->sd = NAN;
  if ((column->quantiles = assay_new (double, n, _ ("the quantiles"), error)) == NULL)
    return FALSE;
  for (gsize q = 0; q < n; q++)
    column->quantiles[q] = NAN;
  if (column->count == 0)
    return TRUE;

  self->states[j].ranks =
      summary_ranks_new (column, self->request, MOST_GATHERED / self->summary->d, error);
  return self->states[j].ranks != NULL && summary_histogram_begin (column, self->request, error);
}

static gboolean
end_sweep (Work *self, gsize j, GError **error)
{
  SummaryColumn *column = &self->summary->columns[j];
  State *state = &self->states[j];

  if (!summary_ranks_end_sweep (state->ranks, self->job, error))
    return FALSE;
  if (!summary_ranks_are_found (state->ranks))
    return TRUE;

  summary_spread_finish (&state->spread, column);
  for (gsize q = 0; q < self->request->n_probabilities; q++)
    column->quantiles[q] =
        summary_ranks_get_quantile (state->ranks, self->request->probabilities[q]);
  g_clear_pointer (&state->ranks, summary_ranks_free);
  return TRUE;
}

static gboolean
do_some_columns (gpointer data, gsize index, guint thread, GError **error)
{
  Work *self = data;

  for (gsize i = index * self->at_a_time; i < MIN ((index + 1) * self->at_a_time, self->n_open);
       i++)
    if (!self->func (self, self->open[i], error))
      return FALSE;
  return TRUE;
}

/* Sweeps the open columns, calls `after` for each, and closes those that are done. */
static gboolean
run_sweep (Work *self, SummarySweep sweep, ColumnFunc after, GError **error)
{
  gsize still_open = 0;

  sweep.columns = self->columns;
  sweep.d = self->summary->d;
  sweep.chosen = self->open;
  sweep.n_chosen = self->n_open;
  sweep.data = self;
  self->func = after;
  if (!summary_sweep (self->job, &sweep, error)
      || !assay_job_for_each (self->job, (self->n_open + self->at_a_time - 1) / self->at_a_time, 0,
                              do_some_columns, self, error))
    return FALSE;

  for (gsize i = 0; i < self->n_open; i++)
    if (self->states[self->open[i]].ranks != NULL)
      self->open[still_open++] = self->open[i];
  self->n_open = still_open;
  return TRUE;
}

static gboolean
run_sweeps (Work *self, GError **error)
{
  const SummarySweep totals = { .visit = visit_for_totals, merge_totals, sizeof (SummaryTotals) };
  const SummarySweep spread = { .visit = visit_for_spread, merge_spread, sizeof (SummarySpread) };
  const double rows = (double) assay_column_get_rows (self->columns[0]);

  self->at_a_time = rows <= SHORT_COLUMN_ROWS ? SHORT_COLUMNS_AT_A_TIME : 1;
  assay_job_set_stage (self->job, _ ("Summing the columns"),
                       USUAL_SWEEPS * rows * (double) self->n_open);
  if (!run_sweep (self, totals, begin_column, error) || !run_sweep (self, spread, end_sweep, error))
    return FALSE;

  while (self->n_open > 0)
    {
      assay_job_set_stage (self->job, _ ("Finding the quantiles"), rows * (double) self->n_open);
      if (!run_sweep (self, (SummarySweep){ .visit = visit_for_ranks }, end_sweep, error))
        return FALSE;
    }
  return TRUE;
}

Summary *
summary_compute (AssayJob *job, const AssayColumn *const *columns, gsize d,
                 const SummaryRequest *request, GError **error)
{
  g_autoptr (Summary) summary = g_new0 (Summary, 1);
  g_auto (Work) work = { job, columns, request, summary, .open = g_new (gsize, d), .n_open = d };

  /* Each column may take this much in small pieces, which are not checked one by one. */
  const gsize rows = assay_column_get_rows (columns[0]);
  const double each =
      (double) (MIN (rows, SHORT_COLUMN_ROWS) + 5 * request->n_probabilities + 2 * request->bins);

  summary->d = d;
  if (!assay_memory_check (each * (double) d * sizeof (double), _ ("the statistics"), error)
      || (summary->columns = assay_new (SummaryColumn, d, _ ("the statistics"), error)) == NULL
      || (work.states = assay_new (State, d, _ ("the statistics"), error)) == NULL)
    return NULL;

  for (gsize j = 0; j < d; j++)
    {
      work.open[j] = j;
      work.states[j].totals = SUMMARY_NO_TOTALS;
    }
  return run_sweeps (&work, error) ? g_steal_pointer (&summary) : NULL;
}
