/* The first sweep finds the totals. The second, which needs those, finds the spread and the
 * histogram and begins on the quantiles. Further sweeps visit the columns that still lack some. */
#include "mining/summary/summary.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/ranks.h"
#include "mining/summary/histogram.h"
#include "mining/summary/moments.h"
#include "mining/summary/ranks.h"
#include "mining/summary/sweep.h"

/* Values that the quantiles of all columns may gather. */
#define MOST_GATHERED ((gsize) 32 << 20)

#define USUAL_SWEEPS 3
#define SHORT_COLUMNS_AT_A_TIME 256
#define SHORT_COLUMN_ROWS 4096

typedef struct Work Work;
typedef gboolean (*ColumnFunc) (Work *work, gsize column, GError **error);

struct Work
{
  AssayJob *job;
  const SummaryRows *rows;
  const SummaryRequest *request;
  Summary *summary;

  /* For each column. */
  SummaryTotals *totals;
  SummarySpread *spreads;
  SummaryRanks **ranks; /* NULL with no values, and once the quantiles are found. */

  gsize *open; /* The columns that need another sweep. */
  gsize n_open;

  ColumnFunc func;
  gsize at_a_time;
};

static void
work_clear (Work *self)
{
  for (gsize j = 0; self->ranks != NULL && j < self->summary->d; j++)
    g_clear_pointer (&self->ranks[j], summary_ranks_free);
  g_free (self->ranks);
  g_free (self->spreads);
  g_free (self->totals);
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

static void
measure_totals (gpointer data, const SummaryStretch *stretch, gsize block, gpointer partials)
{
  summary_totals_measure (stretch->values, stretch->n, block, partials);
}

/* Partial results are copied, since they need not be aligned for long doubles. */
static void
merge_totals (gpointer total, gconstpointer partial)
{
  SummaryTotals totals;

  summary_totals_merge (total, memcpy (&totals, partial, sizeof totals));
}

static void
measure_spread (gpointer data, const SummaryStretch *stretch, gsize block, gpointer partials)
{
  summary_spread_measure (&((Work *) data)->summary->columns[stretch->column], stretch->values,
                          stretch->n, block, partials);
}

static void
merge_spread (gpointer total, gconstpointer partial)
{
  SummarySpread spread;

  summary_spread_merge (total, memcpy (&spread, partial, sizeof spread));
}

static void
count_for_ranks (gpointer data, const SummaryStretch *stretch)
{
  summary_ranks_add (((Work *) data)->ranks[stretch->column], stretch->values, stretch->n);
}

static void
count_for_both (gpointer data, const SummaryStretch *stretch)
{
  summary_histogram_add (&((Work *) data)->summary->columns[stretch->column], stretch->values,
                         stretch->n);
  count_for_ranks (data, stretch);
}

static gboolean
pool_counts (Work *self, gboolean with_histograms, GError **error)
{
  g_autoptr (SummaryPool) pool = summary_pool_new (self->job);

  for (gsize i = 0; i < self->n_open; i++)
    {
      SummaryColumn *column = &self->summary->columns[self->open[i]];

      summary_ranks_add_to_pool (self->ranks[self->open[i]], pool);
      if (with_histograms)
        {
          summary_pool_add_counts (pool, column->counts, column->bins);
          summary_pool_add_counts (pool, &column->below, 1);
          summary_pool_add_counts (pool, &column->above, 1);
        }
    }
  return summary_pool_exchange (pool, error);
}

static gboolean
begin_column (Work *self, gsize j, GError **error)
{
  SummaryColumn *column = &self->summary->columns[j];
  const gsize n = self->request->n_probabilities;

  summary_totals_finish (&self->totals[j], column);
  column->variance = column->sd = NAN;
  if ((column->quantiles = summary_new_items (n, sizeof (double), N_ ("the quantiles"), error))
      == NULL)
    return FALSE;
  for (gsize q = 0; q < n; q++)
    column->quantiles[q] = NAN;
  if (column->count == 0)
    return TRUE;

  const MiningRows *rows = self->rows->counted;

  self->ranks[j] =
      summary_ranks_new (column, self->request, MOST_GATHERED / self->summary->d,
                         rows->n_parts == 1 ? mining_rows_peek (rows, j) : NULL, rows->n, error);
  return self->ranks[j] != NULL && summary_histogram_begin (column, self->request, error);
}

static gboolean
end_sweep (Work *self, gsize j, GError **error)
{
  SummaryColumn *column = &self->summary->columns[j];

  if (!summary_ranks_end_sweep (self->ranks[j], self->job, error))
    return FALSE;
  if (!summary_ranks_are_found (self->ranks[j]))
    return TRUE;

  summary_spread_finish (&self->spreads[j], column);
  for (gsize q = 0; q < self->request->n_probabilities; q++)
    column->quantiles[q] =
        summary_ranks_get_quantile (self->ranks[j], self->request->probabilities[q]);
  g_clear_pointer (&self->ranks[j], summary_ranks_free);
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

  sweep.chosen = self->open;
  sweep.n_chosen = self->n_open;
  sweep.data = self;
  self->func = after;
  if (!summary_sweep (self->job, self->rows, &sweep, error)
      || (sweep.count != NULL && assay_job_count_ranks (self->job) > 1
          && !pool_counts (self, sweep.count == count_for_both, error))
      || !assay_job_for_each (self->job, assay_divide_up (self->n_open, self->at_a_time), 0,
                              do_some_columns, self, error))
    return FALSE;

  for (gsize i = 0; i < self->n_open; i++)
    if (self->ranks[self->open[i]] != NULL)
      self->open[still_open++] = self->open[i];
  self->n_open = still_open;
  return TRUE;
}

static gboolean
run_sweeps (Work *self, GError **error)
{
  const SummarySweep totals = { NULL, measure_totals, merge_totals, sizeof (SummaryTotals),
                                self->totals };
  const SummarySweep spread = { count_for_both, measure_spread, merge_spread,
                                sizeof (SummarySpread), self->spreads };
  const double rows = (double) self->rows->counted->n;

  self->at_a_time = rows <= SHORT_COLUMN_ROWS ? SHORT_COLUMNS_AT_A_TIME : 1;
  assay_job_set_stage (self->job, _ ("Summing the columns"),
                       USUAL_SWEEPS * rows * (double) self->n_open);
  if (!run_sweep (self, totals, begin_column, error) || !run_sweep (self, spread, end_sweep, error))
    return FALSE;

  while (self->n_open > 0)
    {
      assay_job_set_stage (self->job, _ ("Finding the quantiles"), rows * (double) self->n_open);
      if (!run_sweep (self, (SummarySweep){ count_for_ranks }, end_sweep, error))
        return FALSE;
    }
  return TRUE;
}

Summary *
summary_compute (AssayJob *job, const AssayColumn *const *columns, gsize d,
                 const SummaryRequest *request, GError **error)
{
  g_autoptr (SummaryRows) rows = summary_rows_new (job, columns, d, error);
  if (rows == NULL)
    return NULL;

  const char *what = _ ("the statistics");
  g_autoptr (Summary) summary = g_new0 (Summary, 1);
  g_auto (Work) work = { job, rows, request, summary, .open = g_new (gsize, d), .n_open = d };

  /* Each column may take this much in small pieces, which are not checked one by one. */
  const double each = (double) (MIN (rows->counted->n, SHORT_COLUMN_ROWS)
                                + 5 * request->n_probabilities + 2 * request->bins);

  summary->d = d;
  summary->rows = rows->all.total;
  if (!assay_memory_check (each * (double) d * sizeof (double), what, error)
      || (summary->columns = assay_new (SummaryColumn, d, what, error)) == NULL
      || (work.totals = assay_new (SummaryTotals, d, what, error)) == NULL
      || (work.spreads = assay_new (SummarySpread, d, what, error)) == NULL
      || (work.ranks = assay_new (SummaryRanks *, d, what, error)) == NULL)
    return NULL;

  for (gsize j = 0; j < d; j++)
    {
      work.open[j] = j;
      work.totals[j] = SUMMARY_NO_TOTALS;
    }
  return run_sweeps (&work, error) ? g_steal_pointer (&summary) : NULL;
}
