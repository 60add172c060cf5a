#include <math.h>

#include "base/error.h"
#include "base/random.h"
#include "data/column-private.h"
#include "mining/rows.h"

#define N 9001

/* Ordinary, offset, with an outlier first, huge, tiny and constant. */
#define D 6

static double
get_cell (gsize row, gsize column)
{
  const double x = assay_random_normal (column, row);
  const double cells[D] = { x, 1.7e9 + x, row == 0 ? 1e12 : x, x * 1e200, x * 1e-200, 0.1 };

  /* Scattered gaps, and a whole block of them. */
  return (column == 1 && row % 7 == 3) || (column == 3 && row >= 4090 && row < 8200)
             ? NAN
             : cells[column];
}

static gboolean
read_cells (gpointer source, guint index, gsize first, gsize rows, double *values, GError **error)
{
  for (gsize i = 0; i < rows; i++)
    values[i] = get_cell (first + i, index);
  return TRUE;
}

static MiningRows *
make_rows (AssayJob *job, gboolean streamed, gboolean scale)
{
  g_autoptr (GPtrArray) columns =
      g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  g_autoptr (GError) error = NULL;

  for (guint j = 0; j < D; j++)
    {
      g_autofree double *cells = g_new (double, N);

      read_cells (NULL, j, 0, N, cells, NULL);
      g_ptr_array_add (
          columns, streamed ? assay_column_new_streamed ("x", NULL, ASSAY_COLUMN_NUMBER, N,
                                                         read_cells, NULL, j, NULL)
                            : assay_column_new_numbers ("x", NULL, g_steal_pointer (&cells), N));
    }

  MiningRows *rows = mining_rows_new (job, (gconstpointer) columns->pdata, D, scale, &error);

  g_assert_no_error (error);
  return rows;
}

static void
check_column (const MiningRows *rows, gsize j)
{
  const MiningColumn *c = &rows->columns[j];
  g_autofree double *values = g_new (double, rows->n);
  long double sum = 0, ss = 0;
  double min = INFINITY, max = -INFINITY, least = INFINITY;

  g_assert_true (mining_rows_read_column (rows, j, 0, rows->n, values, NULL));
  for (gsize i = 0; i < rows->n; i++)
    {
      const double x = get_cell (mining_rows_get_file_row (rows, i), j);

      g_assert_cmpfloat (values[i], ==, mining_rows_to_working (rows, j, x));
      sum += x;
      min = MIN (min, x);
      max = MAX (max, x);
      least = MIN (least, fabs (x));
    }
  for (gsize i = 0; i < rows->n; i++)
    ss += powl (get_cell (mining_rows_get_file_row (rows, i), j) - sum / rows->n, 2);

  const double sd = min == max ? 0 : (double) sqrtl (ss / (rows->n - 1));

  g_assert_true (c->min == min && c->max == max && c->least == least);
  g_assert_cmpfloat (fabs (c->mean - (double) (sum / rows->n)), <=, 1e-15 * MAX (max, -min));
  g_assert_cmpfloat (fabs (c->sd - sd), <=, 1e-13 * sd);
}

static void
test_statistics (void)
{
  for (guint variant = 0; variant < 4; variant++)
    {
      g_autoptr (AssayJob) job = assay_job_new (1 + variant, NULL);
      g_autoptr (MiningRows) rows = make_rows (job, variant % 2 == 1, variant >= 2);
      const gsize indices[] = { 1, 2, 50, 3000, 4000 };
      gsize kept = 0;

      for (gsize row = 0; row < N; row++)
        if (!isnan (get_cell (row, 1) + get_cell (row, 3)))
          g_assert_cmpuint (mining_rows_get_file_row (rows, kept++), ==, row);
      g_assert_cmpuint (rows->n, ==, kept);
      g_assert_cmpuint (rows->dropped, ==, N - kept);
      g_assert_cmpuint (rows->n_constant, ==, 1);

      g_autoptr (MiningRows) some =
          mining_rows_new_subset (job, rows, indices, G_N_ELEMENTS (indices), NULL);
      double gathered[G_N_ELEMENTS (indices) * D], read[G_N_ELEMENTS (indices) * D];

      g_assert_true (mining_rows_gather (rows, indices, some->n, gathered, 1, some->n, NULL));
      g_assert_true (mining_rows_read (some, 0, some->n, read, some->n, NULL));
      g_assert_cmpmem (gathered, sizeof gathered, read, sizeof read);
      for (gsize j = 0; j < D; j++)
        {
          check_column (rows, j);
          check_column (some, j);
        }
    }
}

static void
test_no_row_left (void)
{
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayColumn) column =
      assay_column_new_numbers ("x", NULL, g_memdup2 (&(double){ NAN }, sizeof (double)), 1);
  g_autoptr (GError) error = NULL;

  g_assert_null (mining_rows_new (job, (const AssayColumn *[]){ column }, 1, FALSE, &error));
  g_assert_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mining/rows/statistics", test_statistics);
  g_test_add_func ("/mining/rows/no-row-left", test_no_row_left);
  return g_test_run ();
}
