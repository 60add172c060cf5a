/* Checks the samples, and brings the rows of each sweep together. */
#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/shared.h"
#include "engine/round.h"
#include "study.h"

enum
{
  IN_PHASE,
  QUADRATURE,
  PROBE,
  N_COLUMNS
};

/* What a block of rows holds. */
typedef struct
{
  gsize bad_row; /* The first, from 1, or 0. */
  const AssayColumn *bad_column;
  gboolean i_varies, q_varies, differ;
} Findings;

typedef struct
{
  const AssayColumn *columns[N_COLUMNS];
  gsize rows;
  double first_i, first_q;
  Findings found;
} Survey;

/* Gives `n` if every value is good. */
static gsize
find_bad_value (const double *values, gsize n)
{
  gsize k = 0;

  while (k < n && fabs (values[k]) <= BEAT_LARGEST_SAMPLE)
    k++;
  return k;
}

static gboolean
survey_block (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Survey *self = data;
  const gsize first = piece->first * BLOCK_ROWS, n = MIN (BLOCK_ROWS, self->rows - first);
  const BeatBlock block = { &first, 1, n, n };
  double *buffers = assay_worker_get_scratch (worker, N_COLUMNS * n * sizeof (double), error);
  const double *values[N_COLUMNS];
  Findings found = { 0 };
  gsize good = n;

  if (buffers == NULL)
    return FALSE;
  for (gsize c = 0; c < N_COLUMNS; c++)
    {
      if (c == PROBE && self->columns[c] == NULL)
        break;
      values[c] = beat_block_read (&block, self->columns[c], buffers + c * n, error);
      if (values[c] == NULL)
        return FALSE;

      const gsize bad = find_bad_value (values[c], good);
      if (bad < good)
        found = (Findings){ first + bad + 1, self->columns[c] };
      good = bad;
    }

  for (gsize k = 0; k < n && !(found.i_varies && found.q_varies && found.differ); k++)
    {
      found.i_varies |= values[IN_PHASE][k] != self->first_i;
      found.q_varies |= values[QUADRATURE][k] != self->first_q;
      found.differ |= values[IN_PHASE][k] != values[QUADRATURE][k];
    }
  *(Findings *) piece->partials = found;
  return TRUE;
}

static gboolean
refuse_gap (const AssayColumn *column, gsize row, GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("Column “%s” has no value in row %zu. Dropping the row would shift time: "
                        "fill it in, or cut the sweep there."),
                     assay_column_get_name (column), assay_column_get_row_number (column, row - 1));
}

static gboolean
merge_findings (gpointer data, gsize unit, gconstpointer partial, GError **error)
{
  Survey *self = data;
  const Findings *found = partial;

  self->found.i_varies |= found->i_varies;
  self->found.q_varies |= found->q_varies;
  self->found.differ |= found->differ;
  if (found->bad_row == 0)
    return TRUE;
  if (isnan (assay_column_get_number (found->bad_column, found->bad_row - 1)))
    return refuse_gap (found->bad_column, found->bad_row, error);
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("Column “%s” is beyond ±%g in row %zu, too large to compute with. Give it "
                        "in a larger unit."),
                     assay_column_get_name (found->bad_column), BEAT_LARGEST_SAMPLE,
                     assay_column_get_row_number (found->bad_column, found->bad_row - 1));
}

static gboolean
survey_samples (Samples *self, AssayJob *job, GError **error)
{
  Survey survey = { { self->i, self->q, self->probe }, assay_column_get_rows (self->i) };
  const AssayRound round = {
    .units = assay_divide_up (survey.rows, BLOCK_ROWS),
    .work = survey.rows,
    .on_cpu = survey_block,
    .merge = merge_findings,
    .partial_size = sizeof (Findings),
    .data = &survey,
  };

  if (survey.rows > 0)
    {
      survey.first_i = assay_column_get_number (self->i, 0);
      survey.first_q = assay_column_get_number (self->q, 0);
    }
  assay_job_set_stage (job, _ ("Checking the samples"), round.work);
  if (!assay_job_run_round (job, &round, error))
    return FALSE;
  self->is_real = !survey.found.i_varies || !survey.found.q_varies || !survey.found.differ;
  return TRUE;
}

/* Replaces a column by a copy in memory that is sorted by group. */
static gboolean
sort_by_group (AssayColumn **column, const AssayGroups *groups, const AssayJob *job, GError **error)
{
  const gsize rows = assay_column_get_rows (*column);
  g_autofree gsize *next = g_new0 (gsize, groups->n);
  g_autofree double *block = g_new (double, BLOCK_ROWS);
  g_autofree double *sorted = assay_new (double, rows, _ ("the interleaved sweeps"), error);

  if (sorted == NULL)
    return FALSE;
  for (guint32 g = 1; g < groups->n; g++)
    next[g] = next[g - 1] + groups->sizes[g - 1];

  for (gsize first = 0; first < rows; first += BLOCK_ROWS)
    {
      const gsize n = MIN (BLOCK_ROWS, rows - first);

      if (!assay_job_check (job, error) || !assay_column_read (*column, first, n, block, error))
        return FALSE;
      for (gsize k = 0; k < n; k++)
        sorted[next[groups->of_row[first + k]]++] = block[k];
    }

  g_autoptr (AssayColumn) unsorted = *column;
  *column =
      assay_column_new_numbers (assay_column_get_name (unsorted), assay_column_get_unit (unsorted),
                                g_steal_pointer (&sorted), rows);
  return TRUE;
}

static gboolean
gather_sweeps (Samples *self, const AssayColumn *column, AssayJob *job, GError **error)
{
  const gsize rows = assay_column_get_rows (column);
  gboolean interleaved = FALSE;

  self->groups = assay_groups_new (column, job, error);
  if (self->groups == NULL)
    return FALSE;

  const guint32 *of_row = self->groups->of_row;
  for (gsize row = 0; row < rows; row++)
    {
      if (of_row[row] == ASSAY_NO_GROUP)
        return refuse_gap (column, row + 1, error);
      interleaved |= row > 0 && of_row[row] < of_row[row - 1];
    }

  return !interleaved
         || (sort_by_group (&self->i, self->groups, job, error)
             && sort_by_group (&self->q, self->groups, job, error)
             && (self->probe == NULL || sort_by_group (&self->probe, self->groups, job, error)));
}

gboolean
samples_init (Samples *self, const Params *params, AssayJob *job, GError **error)
{
  self->i = assay_column_ref (params->i.items[0]);
  self->q = assay_column_ref (params->q.items[0]);
  if (params->probe.n > 0)
    self->probe = assay_column_ref (params->probe.items[0]);

  return survey_samples (self, job, error)
         && (params->group.n == 0 || gather_sweeps (self, params->group.items[0], job, error));
}

void
samples_clear (Samples *self)
{
  g_clear_pointer (&self->i, assay_column_unref);
  g_clear_pointer (&self->q, assay_column_unref);
  g_clear_pointer (&self->probe, assay_column_unref);
  g_clear_pointer (&self->groups, assay_groups_free);
}
