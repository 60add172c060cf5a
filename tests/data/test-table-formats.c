/* Tables as TSV and for LaTeX. */
#include <math.h>
#include <string.h>

#include "data/output-table.h"
#include "support.h"
#include "support/tools.h"

static AssayTable *
make_table (const char *name, const char *const *texts, const double *numbers, gsize rows)
{
  AssayTable *table = assay_table_new ();

  assay_table_add (table, assay_column_new_texts (name, texts, rows));
  assay_table_add (table, assay_column_new_numbers (
                              "load", "%", g_memdup2 (numbers, rows * sizeof *numbers), rows));
  return table;
}

static char *
format (const AssayTable *table, AssayTableFormat format)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) text = assay_table_make_text (table, format, NULL, &error);

  g_assert_no_error (error);
  return g_strdup (g_bytes_get_data (text, NULL));
}

static void
test_tsv (void)
{
  const char *const texts[] = { "a, b", "tab\there", "=1+1", NULL };
  g_autoptr (AssayTable) table =
      make_table ("site", texts, (double[]){ 0.1 + 0.2, -2, NAN, NAN }, 4);
  g_autofree char *text = format (table, ASSAY_TABLE_TSV);

  g_assert_cmpstr (text, ==,
                   "site\tload\na, b\t0.30000000000000004\n\"tab\there\"\t-2\n\"'=1+1\"\t\nNA\t\n");
}

/* Several waves of blocks, the last of them short. */
static void
test_order_of_long_table (void)
{
  const gsize rows = 1700000;
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GString) expected = g_string_new ("n\n");
  guint64 *counts = g_new (guint64, rows);

  for (gsize row = 0; row < rows; row++)
    {
      char line[24];

      counts[row] = row;
      g_string_append_len (expected, line, g_snprintf (line, sizeof line, "%zu\n", row));
    }
  assay_table_add (table, assay_column_new_counts ("n", counts, rows));

  g_autofree char *text = format (table, ASSAY_TABLE_CSV);
  g_assert_true (g_str_equal (text, expected->str));
}

static void
test_latex (void)
{
  const char *const texts[] = { "\\input{x} & $5 #1", "[a] ~^<>|", "*σ--Δ\nnext", NULL, "é" };
  const double numbers[] = { 1234567, -0.123456789, 1.5e-7, NAN, -INFINITY };
  g_autoptr (AssayTable) table = make_table ("site_name", texts, numbers, 5);
  g_autofree char *text = format (table, ASSAY_TABLE_LATEX);

  g_assert_cmpstr (text, ==,
                   "% \\usepackage{booktabs}\n"
                   "\\begin{tabular}{lr}\n"
                   "\\toprule\n"
                   "site\\_name & load (\\%) \\\\\n"
                   "\\midrule\n"
                   "\\textbackslash{}input\\{x\\} \\& \\$5 \\#1 & 1234567 \\\\\n"
                   "{[}a] \\textasciitilde{}\\textasciicircum{}\\textless{}\\textgreater{}"
                   "\\textbar{} & $-0.123457$ \\\\\n"
                   "{*}$\\sigma$-{}-$\\Delta$ next & $1.5 \\times 10^{-7}$ \\\\\n"
                   " &  \\\\\n"
                   "é & $-\\infty$ \\\\\n"
                   "\\bottomrule\n"
                   "\\end{tabular}\n");
}

static AssayTable *
make_long_table (gsize rows)
{
  AssayTable *table = assay_table_new ();

  assay_table_add (table, assay_column_new_ordinals ("row", NULL, rows));
  return table;
}

static void
test_long_latex (void)
{
  g_autoptr (AssayTable) longest = make_long_table (ASSAY_MOST_LATEX_ROWS);
  g_autoptr (AssayTable) too_long = make_long_table (ASSAY_MOST_LATEX_ROWS + 1);
  g_autofree char *text = format (longest, ASSAY_TABLE_LATEX);
  g_autofree char *path = scratch_path ("long.tex");
  g_autoptr (GError) error = NULL;

  g_assert_nonnull (strstr (text, "\\midrule\n\\endhead\n1 \\\\\n"));
  g_assert_true (g_str_has_suffix (text, "10000 \\\\\n\\bottomrule\n\\end{longtable}\n"));

  g_assert_false (assay_table_write (too_long, path, ASSAY_TABLE_LATEX, NULL, &error));
  g_assert_nonnull (strstr (error->message, "at most 10,000 rows, and this one has 10,001"));
  g_assert_false (g_file_test (path, G_FILE_TEST_EXISTS));
}

static void
test_comma_locale (void)
{
  if (!use_german_locale ())
    return;
  test_tsv ();
  test_latex ();
  use_plain_locale ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/table-formats/tsv", test_tsv);
  g_test_add_func ("/table-formats/order-of-long-table", test_order_of_long_table);
  g_test_add_func ("/table-formats/latex", test_latex);
  g_test_add_func ("/table-formats/long-latex", test_long_latex);
  g_test_add_func ("/table-formats/comma-locale", test_comma_locale);
  return g_test_run ();
}
