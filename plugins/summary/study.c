/* From the options to the tables of the statistics. */
#include "study.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "columns.h"
#include "data/groups.h"
#include "data/names.h"

/* In the histograms or the quantiles of all columns together. */
#define MOST_CELLS 20000000

gboolean
study_suggest (const AssayTable *table, AssaySettings *settings)
{
  return mining_suggest_columns (table, 1, settings)
         || mining_count_columns (table, &(AssayColumns){ 0 }) > 0;
}

static gboolean
check_cells (const char *option, gsize each, gsize d, GError **error)
{
  return each * d <= MOST_CELLS
         || assay_fail (error, ASSAY_ERROR_USAGE,
                        _ ("--%s asks for %s numbers for each of %s columns, but the limit for all "
                           "together is %s."),
                        option, assay_format_count (each).text, assay_format_count (d).text,
                        assay_format_count (MOST_CELLS).text);
}

static gboolean
check_params (const Params *params, const GPtrArray *columns, GError **error)
{
  const AssayNumbers *range = &params->range;

  if (range->n == 1 || (range->n == 2 && range->items[0] > range->items[1]))
    return assay_fail (error, ASSAY_ERROR_USAGE,
                       _ ("--range must be a low and then a high value, such as 0,100."));
  return mining_check_plot (&params->plot, columns, error)
         && check_cells ("bins", MAX (params->bins, 0), columns->len, error)
         && check_cells ("quantiles", params->quantiles.n, columns->len, error);
}

static void
add_numbers (AssayTable *table, const char *name, const Summary *summary, gsize offset)
{
  double *values = g_new (double, summary->d);

  for (gsize j = 0; j < summary->d; j++)
    values[j] = G_STRUCT_MEMBER (double, &summary->columns[j], offset);
  assay_table_add (table, assay_column_new_numbers (name, NULL, values, summary->d));
}

#define ADD_NUMBERS(table, summary, field)                                                         \
  add_numbers (table, #field, summary, offsetof (SummaryColumn, field))

static void
add_columns (const Study *self)
{
  const Summary *summary = self->summary;
  const gsize d = summary->d, rows = summary->rows;
  g_autoptr (AssayTable) table = assay_table_new ();
  guint64 *counts = g_new (guint64, d), *missing = g_new (guint64, d);
  guint64 *below = g_new (guint64, d), *above = g_new (guint64, d);
  double *medians = g_new (double, d);

  for (gsize j = 0; j < d; j++)
    {
      const SummaryColumn *column = &summary->columns[j];

      counts[j] = column->count;
      missing[j] = rows - column->count;
      below[j] = column->below;
      above[j] = column->above;
      medians[j] = column->quantiles[MEDIAN];
    }

  assay_table_add (table, mining_make_names_column ("name", self->columns));
  assay_table_add (table, assay_column_new_counts ("count", counts, d));
  assay_table_add (table, assay_column_new_counts ("missing", missing, d));
  ADD_NUMBERS (table, summary, sum);
  ADD_NUMBERS (table, summary, min);
  ADD_NUMBERS (table, summary, max);
  ADD_NUMBERS (table, summary, mean);
  ADD_NUMBERS (table, summary, variance);
  ADD_NUMBERS (table, summary, sd);
  assay_table_add (table, assay_column_new_numbers ("median", NULL, medians, d));
  assay_table_add (table, assay_column_new_counts ("below", below, d));
  assay_table_add (table, assay_column_new_counts ("above", above, d));
  assay_result_add_table (self->result, "columns", _ ("Columns"), table);
}

static void
add_quantiles (const Study *self)
{
  const gsize n = self->params->quantiles.n, bytes = n * sizeof (double);
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  gboolean clash = FALSE;

  g_ptr_array_add (names, g_strdup ("probability"));
  for (guint j = 0; j < self->columns->len; j++)
    {
      g_ptr_array_add (names, g_strdup (assay_column_get_name (self->columns->pdata[j])));
      clash |= g_ascii_strcasecmp (names->pdata[j + 1], names->pdata[0]) == 0;
    }
  if (clash)
    assay_names_make_unique (names);

  assay_table_add (table,
                   assay_column_new_numbers (names->pdata[0], NULL,
                                             g_memdup2 (self->params->quantiles.items, bytes), n));
  for (guint j = 0; j < self->columns->len; j++)
    assay_table_add (table,
                     assay_column_new_numbers (
                         names->pdata[j + 1], assay_column_get_unit (self->columns->pdata[j]),
                         g_memdup2 (self->summary->columns[j].quantiles + N_QUARTILES, bytes), n));
  assay_result_add_table (self->result, "quantiles", _ ("Quantiles"), table);
}

static gboolean
add_histograms (const Study *self, GError **error)
{
  const Summary *summary = self->summary;
  gsize rows = 0, at = 0;

  for (gsize j = 0; j < summary->d; j++)
    rows += summary->columns[j].bins;
  if (!assay_memory_check (5.0 * (double) rows * sizeof (double), _ ("the histograms"), error))
    return FALSE;

  g_autofree char **names = g_new0 (char *, summary->d + 1);
  g_autofree guint32 *owners = g_new (guint32, rows);
  g_autofree double *lower = g_new (double, rows);
  g_autofree double *upper = g_new (double, rows);
  g_autofree guint64 *counts = g_new (guint64, rows);

  for (guint32 j = 0; j < summary->d; j++)
    {
      const SummaryColumn *column = &summary->columns[j];

      names[j] = (char *) assay_column_get_name (self->columns->pdata[j]);
      for (gsize bin = 0; bin < column->bins; bin++, at++)
        {
          owners[at] = j;
          lower[at] = column->edges[bin];
          upper[at] = column->edges[bin + 1];
          counts[at] = column->counts[bin];
        }
    }

  g_autoptr (AssayTable) table = assay_table_new ();
  AssayColumn *named =
      assay_groups_make_column (&(AssayGroups){ summary->d, names }, "column", owners, rows, error);

  if (named == NULL)
    return FALSE;
  assay_table_add (table, named);
  assay_table_add (table, assay_column_new_numbers ("lower", NULL, g_steal_pointer (&lower), rows));
  assay_table_add (table, assay_column_new_numbers ("upper", NULL, g_steal_pointer (&upper), rows));
  assay_table_add (table, assay_column_new_counts ("count", g_steal_pointer (&counts), rows));
  assay_result_add_table (self->result, "histogram", _ ("Histograms"), table);
  return TRUE;
}

static void
warn_of_undefined (const Study *self)
{
  g_autoptr (GPtrArray) empty = g_ptr_array_new ();
  g_autoptr (GPtrArray) huge = g_ptr_array_new ();

  for (gsize j = 0; j < self->summary->d; j++)
    {
      const SummaryColumn *column = &self->summary->columns[j];

      if (column->count == 0 || isinf (column->sum) || isinf (column->variance))
        g_ptr_array_add (column->count == 0 ? empty : huge, self->columns->pdata[j]);
    }

  g_autofree char *empty_names = mining_join_names (empty);
  g_autofree char *huge_names = mining_join_names (huge);

  if (empty->len > 0)
    assay_result_warn (self->result, _ ("There are no values in %s."), empty_names);
  if (huge->len > 0)
    assay_result_warn (self->result,
                       _ ("The sum or the variance of %s is beyond the largest double. If huge "
                          "values stand for gaps, list them in --missing."),
                       huge_names);
}

static Summary *
compute (const Params *params, const GPtrArray *columns, AssayJob *job, GError **error)
{
  const gsize n = N_QUARTILES + params->quantiles.n;
  g_autofree double *probabilities = g_new (double, n);
  const SummaryRequest request = {
    probabilities,
    n,
    MAX (params->bins, 0),
    params->range.n > 0 ? params->range.items[0] : NAN,
    params->range.n > 0 ? params->range.items[1] : NAN,
  };

  for (gsize q = 0; q < n; q++)
    probabilities[q] =
        q < N_QUARTILES ? 0.25 * (double) (q + 1) : params->quantiles.items[q - N_QUARTILES];
  return summary_compute (job, (const AssayColumn *const *) columns->pdata, columns->len, &request,
                          error);
}

gboolean
study_run (const AssayCall *call, AssayJob *job, AssayResult *result, GError **error)
{
  const Params *params = call->params;
  g_autoptr (GPtrArray) columns =
      mining_choose_columns (call->tables[0], &params->columns, result, error);
  if (columns == NULL || !check_params (params, columns, error))
    return FALSE;

  g_autoptr (Summary) summary = compute (params, columns, job, error);
  if (summary == NULL)
    return FALSE;

  const Study self = { params, job, result, columns, summary };

  assay_job_set_size (job, (double) summary->rows * columns->len, _ ("cells"));
  assay_result_add_count (result, "n", _ ("Rows"), summary->rows);
  assay_result_add_count (result, "d", _ ("Columns"), columns->len);
  warn_of_undefined (&self);
  add_columns (&self);
  add_quantiles (&self);
  if (!add_histograms (&self, error))
    return FALSE;
  if (assay_job_wants_figures (job))
    figures_add (&self);
  return TRUE;
}
