/* The working rows of clustering and PCA: the chosen columns, less the rows with a gap in any,
 * scaled if asked. They are a view: cells are read from the columns when wanted, so a table that
 * is still in its file is never copied whole. Once made, safe on any thread.
 *
 * If the job has a share of its table, so have the rows (rows-shared.h). Then `n` and the indices
 * here are this rank's, while the statistics are those of all ranks' rows. */
#pragma once

#include "data/column.h"
#include "engine/job.h"

typedef struct
{
  AssayColumn *column;
  const double *cells; /* All the file's, or NULL if they are not in memory. */

  /* Of the kept rows, in the input's units. The same bits for any threads and ranks. */
  double min, max, mean;
  double sd;         /* With divisor n - 1; exactly 0 if constant. */
  double least;      /* The least magnitude above 0, or infinity. */
  gboolean constant; /* min = max */

  /* If the rows are scaled, the working value is (x - shift) / unit, or 0 if the unit is 0. */
  double shift, unit;
} MiningColumn;

typedef struct MiningRows MiningRows;

struct MiningRows
{
  gsize n, d;
  MiningColumn *columns;
  gsize dropped, n_constant;
  gsize *file_rows; /* Of each kept row, from 0; NULL if all are kept. */
  gboolean scaled;
  gboolean in_memory; /* Every column has `cells`. */

  /* Its place among the rows of all ranks. Whole rows are the one part, and have no `starts`. */
  gsize first, total;
  guint part, n_parts;
  gsize *starts; /* Of each part, and then the total. */

  /* Only of a view from mining_rows_deal(). It begins `skipped` rows into its source, and its last
   * rows may be other ranks': these are kept row after row, in the input's units. */
  const MiningRows *source;
  gsize skipped, n_borrowed;
  double *borrowed;
};

/* One threaded pass, which is not counted in the job's progress. Fails if a column is text or no
 * row is left. Warns of nothing. */
MiningRows *mining_rows_new (AssayJob *job, const AssayColumn *const *columns, gsize d,
                             gboolean scale, GError **error);

/* The `n` rows of `whole` with these rising indices, scaled as there, with their own statistics. */
MiningRows *mining_rows_new_subset (AssayJob *job, const MiningRows *whole, const gsize *indices,
                                    gsize n, GError **error);

/* Whole rows from `columns`, which hold some or all of the rows of `original`, scaled as there. */
MiningRows *mining_rows_new_copy (AssayJob *job, const MiningRows *original,
                                  const AssayColumn *const *columns, GError **error);
void mining_rows_free (MiningRows *self);

/* Scales by the means and deviations of an earlier run. */
void mining_rows_set_scaling (MiningRows *self, const double *means, const double *sds);

/* From 0, among the columns' rows. Not for a borrowed row. */
static inline gsize
mining_rows_get_file_row (const MiningRows *self, gsize row)
{
  return self->file_rows != NULL ? self->file_rows[self->skipped + row] : self->skipped + row;
}

static inline double
mining_rows_to_working (const MiningRows *self, gsize column, double x)
{
  const MiningColumn *c = &self->columns[column];

  return !self->scaled ? x : c->unit > 0 ? (x - c->shift) / c->unit : 0;
}

static inline double
mining_rows_to_input (const MiningRows *self, gsize column, double z)
{
  return self->scaled ? z * self->columns[column].unit + self->columns[column].shift : z;
}

/* In working units: a column's mean, its sum of squares about that, and the total of those. */
double mining_rows_get_mean (const MiningRows *self, gsize column);
double mining_rows_get_ss (const MiningRows *self, gsize column);
double mining_rows_get_total_ss (const MiningRows *self);

/* The working values of a column where they lie, or NULL if they have to be read. */
const double *mining_rows_peek (const MiningRows *self, gsize column);

/* Working values of `count` rows from `first`: of one column, and of all with column j at
 * block + j * stride. */
gboolean mining_rows_read_column (const MiningRows *self, gsize column, gsize first, gsize count,
                                  double *values, GError **error);
gboolean mining_rows_read (const MiningRows *self, gsize first, gsize count, double *block,
                           gsize stride, GError **error);

/* Scattered rows: column j of row indices[i] goes to values[i * row_step + j * column_step]. */
gboolean mining_rows_gather (const MiningRows *self, const gsize *indices, gsize count,
                             double *values, gsize row_step, gsize column_step, GError **error);

/* For prefetching: where a cell lies as it was read, or NULL if that is not in memory. */
static inline const double *
mining_rows_locate (const MiningRows *self, gsize column, gsize row)
{
  const double *cells = self->columns[column].cells;

  return cells != NULL && row + self->n_borrowed < self->n
             ? cells + mining_rows_get_file_row (self, row)
             : NULL;
}

/* A hint that the row will soon be gathered. */
static inline __attribute__ ((always_inline)) void
mining_rows_prefetch (const MiningRows *self, gsize row)
{
  for (gsize j = 0; j < self->d && self->in_memory && row + self->n_borrowed < self->n; j++)
    __builtin_prefetch (self->columns[j].cells + mining_rows_get_file_row (self, row), 0, 2);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MiningRows, mining_rows_free)
