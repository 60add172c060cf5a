#include <math.h>

#include "data/groups.h"

static void
test_texts (void)
{
  static const char *const cells[] = { "V", "V", "Ka", NULL, "V", "ka", "Ka" };
  static const guint32 expected[] = { 0, 0, 1, ASSAY_NO_GROUP, 0, 2, 1 };
  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayColumn) column = assay_column_new_texts ("band", cells, G_N_ELEMENTS (cells));
  g_autoptr (AssayGroups) groups = assay_groups_new (column, job, NULL);

  g_assert_cmpstrv (groups->names, ((const char *[]){ "V", "Ka", "ka", NULL }));
  g_assert_cmpmem (groups->of_row, sizeof expected, expected, sizeof expected);
  g_assert_cmpuint (groups->n, ==, 3);
  g_assert_cmpuint (groups->sizes[0], ==, 3);
}

static void
test_numbers (void)
{
  static const double cycle[] = { 2.5, 0, NAN, -0.0, 7, 7, 2.5 };
  static const guint32 expected[] = { 0, 1, ASSAY_NO_GROUP, 1, 2, 2, 0 };
  const gsize rows = 7000;
  double *cells = g_new (double, rows);

  for (gsize row = 0; row < rows; row++)
    cells[row] = cycle[row % 7];

  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  g_autoptr (AssayColumn) column = assay_column_new_numbers ("run", NULL, cells, rows);
  g_autoptr (AssayGroups) groups = assay_groups_new (column, job, NULL);

  g_assert_cmpstrv (groups->names, ((const char *[]){ "2.5", "0", "7", NULL }));
  for (gsize row = 0; row < rows; row++)
    g_assert_cmpuint (groups->of_row[row], ==, expected[row % 7]);
  g_assert_cmpuint (groups->sizes[2], ==, 2000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/groups/texts", test_texts);
  g_test_add_func ("/groups/numbers", test_numbers);
  return g_test_run ();
}
