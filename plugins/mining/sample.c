#include "sample.h"

#include <glib/gi18n-lib.h>

#include "base/memory.h"
#include "base/random.h"
#include "mining/rows-shared.h"

#define MOST_ROWS 100000
#define FEWEST_ROWS 1000
#define MOST_CELLS ((gsize) 1 << 21)

static GPtrArray *
new_columns (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
}

/* A column like `model`, of `n` values that lie `step` apart. */
static AssayColumn *
copy_column (const AssayColumn *model, const double *values, gsize step, gsize n)
{
  const char *name = assay_column_get_name (model);
  double *cells = g_new (double, n);

  for (gsize i = 0; i < n; i++)
    cells[i] = values[i * step];
  return assay_column_get_type (model) == ASSAY_COLUMN_TIME
             ? assay_column_new_times (name, cells, n)
             : assay_column_new_numbers (name, assay_column_get_unit (model), cells, n);
}

static gboolean
copy_rows (MiningSample *self, GError **error)
{
  MiningRows unscaled = *self->source;
  const gsize d = unscaled.d;
  g_autoptr (GPtrArray) columns = new_columns ();
  g_autofree double *values = assay_new (double, self->n *d, _ ("the figures"), error);

  unscaled.scaled = FALSE;
  if (values == NULL
      || !mining_rows_collect (&unscaled, self->job, self->indices, self->n, values, error))
    return FALSE;
  for (gsize j = 0; j < d; j++)
    g_ptr_array_add (columns, copy_column (unscaled.columns[j].column, values + j, d, self->n));
  self->copy = mining_rows_new_copy (self->job, self->source,
                                     (const AssayColumn *const *) columns->pdata, error);
  self->rows = self->copy;
  return self->copy != NULL;
}

/* `width` is the number of columns that will be copied. */
static MiningSample *
choose_rows (AssayJob *job, const MiningRows *source, gsize width)
{
  MiningSample *self = g_new (MiningSample, 1);

  *self = (MiningSample){ NULL, source, job, source->total };
  if (source->n_parts == 1)
    return self;

  self->n = MIN (source->total, CLAMP (MOST_CELLS / width, FEWEST_ROWS, MOST_ROWS));
  self->indices = g_new (gsize, self->n);

  /* One from each of equal runs, at random, lest a table's rhythm hide some of its rows. */
  for (gsize i = 0; i < self->n; i++)
    {
      const gsize first = i * source->total / self->n, end = (i + 1) * source->total / self->n;

      self->indices[i] = first + assay_random (0, i) % (end - first);
    }
  return self;
}

MiningSample *
mining_sample_new (AssayJob *job, const MiningRows *source, GError **error)
{
  g_autoptr (MiningSample) self = choose_rows (job, source, source->d);

  self->rows = source;
  return self->indices == NULL || copy_rows (self, error) ? g_steal_pointer (&self) : NULL;
}

MiningSample *
mining_sample_choose (AssayJob *job, const MiningRows *source)
{
  return choose_rows (job, source, 1);
}

void
mining_sample_free (MiningSample *self)
{
  g_clear_pointer (&self->copy, mining_rows_free);
  g_free (self->indices);
  g_free (self);
}

AssayColumn *
mining_sample_take (const MiningSample *self, const AssayColumn *column, GError **error)
{
  if (self->indices == NULL)
    return assay_column_ref (column);

  g_autofree double *values = g_new0 (double, self->n);

  for (gsize i = 0; i < self->n; i++)
    if (mining_rows_hold (self->source, self->indices[i]))
      values[i] = assay_column_get_number (column, self->indices[i] - self->source->first);
  if (!mining_rows_add_up (self->source, self->job, values, self->n, error))
    return NULL;
  if (assay_column_get_type (column) != ASSAY_COLUMN_COUNT)
    return copy_column (column, values, 1, self->n);

  guint64 *counts = g_new (guint64, self->n);

  for (gsize i = 0; i < self->n; i++)
    counts[i] = values[i] >= 0 ? (guint64) values[i] : ASSAY_COUNT_MISSING;
  return assay_column_new_counts (assay_column_get_name (column), counts, self->n);
}

GPtrArray *
mining_sample_heads (AssayJob *job, const GPtrArray *columns, gsize n, GError **error)
{
  g_autoptr (GPtrArray) heads = new_columns ();

  if (!assay_job_has_share (job))
    {
      for (guint c = 0; c < columns->len; c++)
        g_ptr_array_add (heads, assay_column_ref (columns->pdata[c]));
      return g_steal_pointer (&heads);
    }

  const guint rank = assay_job_get_rank (job);
  g_autofree gsize *starts =
      mining_find_starts (job, assay_column_get_rows (columns->pdata[0]), error);

  if (starts == NULL)
    return NULL;
  n = MIN (n, starts[assay_job_count_ranks (job)]);

  const gsize first = MIN (starts[rank], n), own = MIN (starts[rank + 1], n) - first;
  g_autofree double *values = assay_new (double, n * columns->len, _ ("working space"), error);

  for (guint c = 0; values != NULL && own > 0 && c < columns->len; c++)
    if (!assay_column_read (columns->pdata[c], 0, own, values + c * n + first, error))
      return NULL;
  if (values == NULL || !assay_job_add_up (job, (gpointer) values, n * columns->len, error))
    return NULL;
  for (guint c = 0; c < columns->len; c++)
    g_ptr_array_add (heads, copy_column (columns->pdata[c], values + c * n, 1, n));
  return g_steal_pointer (&heads);
}
