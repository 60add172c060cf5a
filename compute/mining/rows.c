#include "mining/rows.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/memory.h"
#include "mining/rows-shared.h"
#include "mining/rows-survey.h"

/* Rows of the file that are read at once to pick the kept ones from. */
#define STRETCH 1024

static MiningRows *
rows_new (gsize n, gsize d)
{
  MiningRows *self = g_new (MiningRows, 1);

  *self = (MiningRows){
    .n = n, .d = d, .columns = g_new0 (MiningColumn, d), .in_memory = TRUE, .total = n, .n_parts = 1
  };
  return self;
}

static void
set_column (MiningRows *self, gsize j, const AssayColumn *column)
{
  self->columns[j].column = assay_column_ref (column);
  self->columns[j].cells = assay_column_peek (column);
  self->in_memory &= self->columns[j].cells != NULL;
}

MiningRows *
mining_rows_new (AssayJob *job, const AssayColumn *const *columns, gsize d, gboolean scale,
                 GError **error)
{
  g_return_val_if_fail (d > 0, NULL);
  for (gsize j = 0; j < d; j++)
    if (!assay_column_check_numeric (columns[j], error))
      return NULL;

  g_autoptr (MiningRows) self = rows_new (assay_column_get_rows (columns[0]), d);

  for (gsize j = 0; j < d; j++)
    set_column (self, j, columns[j]);
  if ((assay_job_has_share (job) && !mining_rows_share (self, job, error))
      || !mining_rows_survey (self, job, error))
    return NULL;

  self->scaled = scale;
  for (gsize j = 0; j < d; j++)
    {
      self->columns[j].shift = scale ? self->columns[j].mean : 0;
      self->columns[j].unit = scale ? self->columns[j].sd : 1;
    }
  return g_steal_pointer (&self);
}

MiningRows *
mining_rows_new_subset (AssayJob *job, const MiningRows *whole, const gsize *indices, gsize n,
                        GError **error)
{
  g_autoptr (MiningRows) self = rows_new (n, whole->d);

  for (gsize j = 0; j < self->d; j++)
    {
      set_column (self, j, whole->columns[j].column);
      self->columns[j].shift = whole->columns[j].shift;
      self->columns[j].unit = whole->columns[j].unit;
    }
  self->file_rows = assay_new (gsize, n, _ ("the row numbers"), error);
  if (self->file_rows == NULL)
    return NULL;
  for (gsize i = 0; i < n; i++)
    self->file_rows[i] = mining_rows_get_file_row (whole, indices[i]);
  if ((whole->n_parts > 1 && !mining_rows_share (self, job, error))
      || !mining_rows_survey (self, job, error))
    return NULL;
  self->scaled = whole->scaled;
  return g_steal_pointer (&self);
}

MiningRows *
mining_rows_new_copy (AssayJob *job, const MiningRows *original, const AssayColumn *const *columns,
                      GError **error)
{
  g_autoptr (MiningRows) self = rows_new (assay_column_get_rows (columns[0]), original->d);

  for (gsize j = 0; j < self->d; j++)
    {
      self->columns[j] = original->columns[j];
      set_column (self, j, columns[j]);
    }

  /* All the rows keep their very statistics, which depend in the last bit on where gaps were. */
  if (self->n == original->total)
    self->n_constant = original->n_constant;
  else if (!mining_rows_survey (self, job, error))
    return NULL;
  self->scaled = original->scaled;
  return g_steal_pointer (&self);
}

void
mining_rows_free (MiningRows *self)
{
  if (self->source == NULL)
    {
      for (gsize j = 0; j < self->d; j++)
        assay_column_unref (self->columns[j].column);
      g_free (self->columns);
      g_free (self->file_rows);
    }
  g_free (self->starts);
  g_free (self->borrowed);
  g_free (self);
}

void
mining_rows_set_scaling (MiningRows *self, const double *means, const double *sds)
{
  self->scaled = TRUE;
  for (gsize j = 0; j < self->d; j++)
    {
      self->columns[j].shift = means[j];
      self->columns[j].unit = sds[j];
    }
}

double
mining_rows_get_mean (const MiningRows *self, gsize column)
{
  return mining_rows_to_working (self, column, self->columns[column].mean);
}

double
mining_rows_get_ss (const MiningRows *self, gsize column)
{
  const MiningColumn *c = &self->columns[column];
  const double sd = c->unit > 0 ? c->sd / c->unit : 0;

  return sd * sd * (double) (self->total - 1);
}

double
mining_rows_get_total_ss (const MiningRows *self)
{
  double total = 0;

  for (gsize j = 0; j < self->d; j++)
    total += mining_rows_get_ss (self, j);
  return total;
}

const double *
mining_rows_peek (const MiningRows *self, gsize column)
{
  const double *cells = self->columns[column].cells;

  return cells == NULL || self->scaled || self->file_rows != NULL || self->n_borrowed > 0
             ? NULL
             : cells + self->skipped;
}

static gboolean
pick_cells (const MiningColumn *c, const gsize *file_rows, gsize count, double *values,
            GError **error)
{
  double stretch[STRETCH];

  if (c->cells != NULL)
    {
      for (gsize i = 0; i < count; i++)
        values[i] = c->cells[file_rows[i]];
      return TRUE;
    }

  for (gsize i = 0, end = 0; i < count;)
    {
      const gsize first = file_rows[i];

      while (end < count && file_rows[end] - first < STRETCH)
        end++;
      if (!assay_column_read (c->column, first, file_rows[end - 1] - first + 1, stretch, error))
        return FALSE;
      for (; i < end; i++)
        values[i] = stretch[file_rows[i] - first];
    }
  return TRUE;
}

gboolean
mining_rows_read_column (const MiningRows *self, gsize column, gsize first, gsize count,
                         double *values, GError **error)
{
  const MiningColumn *c = &self->columns[column];
  const double shift = c->shift, unit = c->unit;
  const gsize n_own = self->n - self->n_borrowed, from = self->skipped + first;
  const gsize own = first < n_own ? MIN (count, n_own - first) : 0;

  if (own > 0
      && (self->file_rows != NULL ? !pick_cells (c, self->file_rows + from, own, values, error)
                                  : !assay_column_read (c->column, from, own, values, error)))
    return FALSE;
  for (gsize i = own; i < count; i++)
    values[i] = self->borrowed[(first + i - n_own) * self->d + column];
  if (self->scaled)
    for (gsize i = 0; i < count; i++)
      values[i] = unit > 0 ? (values[i] - shift) / unit : 0;
  return TRUE;
}

gboolean
mining_rows_read (const MiningRows *self, gsize first, gsize count, double *block, gsize stride,
                  GError **error)
{
  for (gsize j = 0; j < self->d; j++)
    if (!mining_rows_read_column (self, j, first, count, block + j * stride, error))
      return FALSE;
  return TRUE;
}

/* A tight loop, so that many cache misses overlap. */
static gboolean
gather_column (const MiningRows *self, const MiningColumn *c, const gsize *indices, gsize count,
               double *values, gsize step, GError **error)
{
  const double *cells = c->cells;
  const gsize n_own = self->n - self->n_borrowed;

  for (gsize i = 0; i < count; i++)
    {
      if (G_UNLIKELY (indices[i] >= n_own))
        {
          values[i * step] = self->borrowed[(indices[i] - n_own) * self->d + (c - self->columns)];
          continue;
        }

      const gsize row = mining_rows_get_file_row (self, indices[i]);

      if (cells != NULL)
        values[i * step] = cells[row];
      else if (!assay_column_read (c->column, row, 1, &values[i * step], error))
        return FALSE;
    }
  return TRUE;
}

gboolean
mining_rows_gather (const MiningRows *self, const gsize *indices, gsize count, double *values,
                    gsize row_step, gsize column_step, GError **error)
{
  for (gsize j = 0; j < self->d; j++)
    if (!gather_column (self, &self->columns[j], indices, count, values + j * column_step, row_step,
                        error))
      return FALSE;
  for (gsize j = 0; j < self->d && self->scaled; j++)
    for (gsize i = 0; i < count; i++)
      {
        double *value = &values[i * row_step + j * column_step];

        *value = mining_rows_to_working (self, j, *value);
      }
  return TRUE;
}
