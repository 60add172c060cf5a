/* An expression either fails at a place inside it, or gives each row a finite or missing value, the
 * same one that a cut goes by. */
#include <math.h>
#include <string.h>

#include "fuzz.h"
#include "shaping/expression.h"

#define ROWS 5

static AssayTable *
make_table (void)
{
  static const double numbers[ROWS] = { 0, -1.5, NAN, 1e308, 1582977600 };
  static const char *const texts[ROWS] = { "a", NULL, "it's", "2020-01-01", "ü" };
  AssayTable *table = assay_table_new ();

  assay_table_add (table,
                   assay_column_new_numbers ("x", NULL, g_memdup2 (numbers, sizeof numbers), ROWS));
  assay_table_add (
      table, assay_column_new_numbers ("a b", NULL, g_memdup2 (numbers, sizeof numbers), ROWS));
  assay_table_add (table, assay_column_new_times ("t", g_memdup2 (numbers, sizeof numbers), ROWS));
  assay_table_add (table, assay_column_new_texts ("name", texts, ROWS));
  return table;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autoptr (AssayTable) table = make_table ();
  g_autoptr (GError) error = NULL;
  AssayFault fault;
  g_autoptr (AssayExpression) expression =
      assay_expression_new (text, 0, table, NULL, &fault, &error);

  if (expression == NULL)
    {
      g_assert_true (g_utf8_validate (error->message, -1, NULL));
      g_assert_cmpuint (fault.place, <=, strlen (text));
      return 0;
    }

  g_autoptr (AssayJob) job = assay_job_new (1, NULL);
  guint8 kept[ROWS] = { 1, 1, 1, 1, 1 };
  double values[ROWS];

  g_assert_true (assay_expression_evaluate (expression, job, values, NULL));
  g_assert_true (assay_expression_test (expression, job, kept, NULL));
  for (gsize row = 0; row < ROWS; row++)
    {
      g_assert_false (isinf (values[row]));
      g_assert_cmpint (kept[row], ==, values[row] != 0 && !isnan (values[row]));
    }
  return 0;
}
