#include "shapes.h"

#include "base/memory.h"
#include "base/random.h"
#include "data/column-private.h"

typedef struct
{
  Shape shape;
  gsize n;
  guint d, groups;
  double **cells;
} Recipe;

/* Nearly normal, and quicker. */
static double
get_noise (guint64 seed, gsize row)
{
  const guint64 bits = assay_random (seed, row);

  return ((double) ((bits & 0x1FFFFF) + (bits >> 21 & 0x1FFFFF) + (bits >> 43)) * 0x1p-21 - 1.5)
         * 2.0000001;
}

static double
get_cell (const Recipe *self, gsize row, guint j)
{
  const guint64 dice = assay_random (self->d, row), group = (dice >> 32) * self->groups >> 32;
  const double x =
      get_noise (self->n + j, row) + (assay_random_uniform (j, group) * 12 - 6) / sqrt (self->d);

  switch (self->shape)
    {
    case SHAPE_OFFSET:
      return 1.7e9 + x;
    case SHAPE_OUTLIERS:
      return dice % 101 == 0 ? x * pow (1e6, (double) (row % 11)) : x;
    case SHAPE_TIES:
      return round (x * (self->d > 2 ? 0.4 : 4));
    case SHAPE_FAR_APART:
      return x + (double) (row % 2) * 1e9;
    case SHAPE_TINY:
      return x * (j % 2 == 0 ? 1e-160 : 1e-310) * (self->n % 2 == 0 ? 1 : 1e30);
    case SHAPE_GAPS:
      return dice % 9 == 0 && row % self->d == j ? NAN : j == 1 ? 0.1 : x;
    default:
      return x;
    }
}

static gboolean
read_cells (gpointer source, guint j, gsize first, gsize rows, double *values, GError **error)
{
  for (gsize i = 0; i < rows; i++)
    values[i] = get_cell (source, first + i, j);
  return TRUE;
}

static gboolean
fill_column (gpointer data, gsize j, guint thread, GError **error)
{
  Recipe *self = data;

  self->cells[j] = assay_new (double, self->n, "a column", error);
  return self->cells[j] != NULL && read_cells (self, j, 0, self->n, self->cells[j], error);
}

GPtrArray *
make_shape (AssayJob *job, Shape shape, gsize n, guint d, guint groups, gboolean streamed)
{
  GPtrArray *columns = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  g_autofree double **cells = g_new0 (double *, d);
  Recipe recipe = { shape, n, d, groups, cells };
  g_autoptr (GError) error = NULL;

  assay_job_for_each (job, streamed ? 0 : d, 0, fill_column, &recipe, &error);
  g_assert_no_error (error);
  for (guint j = 0; j < d; j++)
    g_ptr_array_add (columns, streamed ? assay_column_new_streamed (
                                  "x", NULL, ASSAY_COLUMN_NUMBER, n, read_cells,
                                  g_memdup2 (&recipe, sizeof recipe), j, g_free)
                                       : assay_column_new_numbers ("x", NULL, cells[j], n));
  return columns;
}

MiningRows *
make_rows (AssayJob *job, const GPtrArray *columns, gboolean scale)
{
  g_autoptr (GError) error = NULL;
  MiningRows *rows =
      mining_rows_new (job, (gconstpointer) columns->pdata, columns->len, scale, &error);

  g_assert_no_error (error);
  return rows;
}
