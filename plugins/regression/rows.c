/* From the table's columns to each group's values, without the rows that have a gap. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"
#include "engine/round.h"
#include "study.h"

#define BLOCKS_IN_A_READ 4

enum
{
  USABLE,
  NOT_POSITIVE, /* Under --log. */
  MISSING,
};

typedef struct
{
  Study *study;
  gsize rows;     /* Of the table. */
  double *cells;  /* Variable after variable. */
  guint8 *states; /* Of each row. */
} Reading;

static void
reading_clear (Reading *self)
{
  g_free (self->cells);
  g_free (self->states);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

static gboolean
read_block (gpointer data, AssayWorker *worker, const AssayPiece *piece, GError **error)
{
  const Reading *self = data;
  const Study *study = self->study;
  const gsize first = piece->first * REGRESSION_BLOCK;
  const gsize n = MIN (piece->count * REGRESSION_BLOCK, self->rows - first);
  guint8 *states = self->states + first;

  for (gsize i = 0; i < n && study->groups != NULL; i++)
    if (study->groups->of_row[first + i] == ASSAY_NO_GROUP)
      states[i] = MISSING;

  for (guint v = 0; v <= study->predictors; v++)
    {
      double *cells = self->cells + v * self->rows + first;

      if (!assay_column_read (study_get_variable (study, v), first, n, cells, error))
        return FALSE;
      for (gsize i = 0; i < n; i++)
        if (!isfinite (cells[i]))
          states[i] = MISSING;
      if (!study_takes_log (study, v))
        continue;
      for (gsize i = 0; i < n; i++)
        if (cells[i] > 0)
          cells[i] = log10 (cells[i]);
        else
          states[i] = MAX (states[i], NOT_POSITIVE);
    }
  return TRUE;
}

static void
count_states (gpointer data, gsize first, gsize end, double *counts)
{
  const Reading *self = data;
  gsize usable = 0, not_positive = 0;

  for (gsize i = first; i < end; i++)
    {
      usable += self->states[i] == USABLE;
      not_positive += self->states[i] == NOT_POSITIVE;
    }
  counts[USABLE] = usable;
  counts[NOT_POSITIVE] = not_positive;
}

static gboolean
read_cells (Reading *self, GError **error)
{
  Study *study = self->study;
  const gsize blocks = regression_count_blocks (self->rows);
  const AssayRound round = {
    .units = blocks, .cpu_piece = BLOCKS_IN_A_READ, .on_cpu = read_block, .data = self
  };
  const RegressionPass pass = { self->rows, count_states, self, 2 };
  double counts[2];

  self->cells = assay_new (double, (self->rows * (study->predictors + 1)), _ ("the rows"), error);
  if (self->cells == NULL)
    return FALSE;
  self->states = assay_new (guint8, self->rows, _ ("the rows"), error);
  if (self->states == NULL || !assay_job_run_round (study->team.job, &round, error)
      || !regression_team_pass (&study->team, &pass, counts, error))
    return FALSE;

  study->n = (gsize) counts[USABLE];
  study->not_positive = (gsize) counts[NOT_POSITIVE];
  study->dropped = self->rows - study->n;
  return TRUE;
}

static void
number_rows (gpointer data, gsize first, gsize end, double *unused)
{
  guint64 *rows = data;

  for (gsize i = first; i < end; i++)
    rows[i] = i + 1;
}

/* A counting sort by group. It leaves only the usable rows in the groups' own list. */
static gboolean
list_grouped_rows (const Reading *self, GError **error)
{
  Study *study = self->study;
  AssayGroups *groups = study->groups;
  g_autofree gsize *next = g_new (gsize, groups->n + 1);
  gboolean in_order = TRUE;

  study->places = assay_new (gsize, study->n, _ ("the rows"), error);
  if (study->places == NULL)
    return FALSE;

  for (gsize row = 0; row < self->rows && study->dropped > 0; row++)
    if (self->states[row] != USABLE && groups->of_row[row] != ASSAY_NO_GROUP)
      groups->sizes[groups->of_row[row]]--;
  next[0] = 0;
  for (guint32 g = 0; g < groups->n; g++)
    next[g + 1] = next[g] + groups->sizes[g];

  for (gsize row = 0, used = 0; row < self->rows; row++)
    if (self->states[row] == USABLE)
      {
        const guint32 group = groups->of_row[row];
        const gsize place = next[group]++;

        study->rows[place] = row + 1;
        study->places[used] = place;
        in_order &= place == used;
        groups->of_row[used++] = group;
      }

  study->row_groups = groups->of_row;
  if (in_order)
    g_clear_pointer (&study->places, g_free);
  return TRUE;
}

static gboolean
list_rows (const Reading *self, GError **error)
{
  Study *study = self->study;

  study->rows = assay_new (guint64, study->n, _ ("the rows"), error);
  if (study->rows == NULL)
    return FALSE;
  study->row_column = assay_column_new_counts ("row", study->rows, study->n);

  if (study->groups != NULL)
    return list_grouped_rows (self, error);
  if (study->dropped == 0)
    return regression_team_pass (
        &study->team, &(RegressionPass){ study->n, number_rows, study->rows }, NULL, error);

  for (gsize row = 0, used = 0; used < study->n; row++)
    {
      study->rows[used] = row + 1;
      used += self->states[row] == USABLE;
    }
  return TRUE;
}

/* The first group that ends after this place in the list of rows. */
static gsize
find_group (const Study *study, gsize place)
{
  gsize low = 0, high = study->samples.n;

  while (high - low > 1)
    {
      const gsize middle = (low + high) / 2;

      *(study->outcomes[middle].first <= place ? &low : &high) = middle;
    }
  return low;
}

static void
gather (gpointer data, gsize first, gsize end, double *unused)
{
  const Reading *self = data;
  const Study *study = self->study;

  for (gsize g = find_group (study, first); first < end; g++)
    {
      const Sample *sample = &study->samples.items[g];
      const gsize start = study->outcomes[g].first, n = sample->problem.n;
      const gsize stop = MIN (end, start + n);

      for (guint v = 0; v <= study->predictors; v++)
        for (gsize i = first; i < stop; i++)
          sample->values[v * n + i - start] = self->cells[v * self->rows + study->rows[i] - 1];
      first = stop;
    }
}

static gboolean
make_samples (Reading *self, GError **error)
{
  Study *study = self->study;
  Samples *samples = &study->samples;
  const gsize variables = study->predictors + 1;
  const gboolean as_read = study->groups == NULL && study->dropped == 0;

  if (!samples_init (samples, study->groups != NULL ? study->groups->n : 1, study->predictors,
                     error))
    return FALSE;
  study->outcomes = assay_new (Outcome, samples->n, _ ("the groups"), error);
  if (study->outcomes == NULL)
    return FALSE;
  samples->values = as_read ? g_steal_pointer (&self->cells)
                            : assay_new (double, (study->n * variables), _ ("the rows"), error);
  if (samples->values == NULL)
    return FALSE;

  for (gsize g = 0, first = 0; g < samples->n; first += samples->items[g++].problem.n)
    {
      /* Every group has the run's seed, so it gets the fit that it would get alone. */
      sample_place (&samples->items[g], samples->values + first * variables,
                    study->groups != NULL ? study->groups->sizes[g] : study->n,
                    assay_job_get_seed (study->team.job));
      study->outcomes[g].first = first;
    }
  return as_read
         || regression_team_pass (&study->team, &(RegressionPass){ study->n, gather, self }, NULL,
                                  error);
}

static gboolean
find_groups (Study *study, GError **error)
{
  const AssayColumn *column = study->params->group.items[0];

  study->groups = assay_groups_new (column, study->team.job, error);
  if (study->groups == NULL)
    return FALSE;
  return study->groups->n > 0
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("Column “%s” is empty. Choose another for --group."),
                        assay_column_get_name (column));
}

/* Up to here they are counted within the cut. */
static void
number_as_in_file (Study *study)
{
  const AssayColumn *column = study->params->y.items[0];

  for (gsize i = 0; assay_column_get_uncut (column) != column && i < study->n; i++)
    study->rows[i] = assay_column_get_row_number (column, study->rows[i] - 1);
}

gboolean
rows_read (Study *study, GError **error)
{
  g_auto (Reading) reading = { study, assay_column_get_rows (study->params->y.items[0]) };

  if ((study->params->group.n > 0 && !find_groups (study, error)) || !read_cells (&reading, error)
      || !list_rows (&reading, error) || !make_samples (&reading, error))
    return FALSE;
  number_as_in_file (study);
  return TRUE;
}
