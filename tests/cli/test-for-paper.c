/* What --out writes for a paper. */
#include <string.h>

#include "program.h"
#include "support/files.h"
#include "support/tools.h"

/* The example's own command, which `example` suggests. */
static void
test_example_fits_one_column (gconstpointer name)
{
  enter_test_folder ();

  g_autofree char *making = g_strconcat ("example ", name, " data.csv", NULL);
  g_auto (Outcome) advice = run (making);
  const char *command = strstr (advice.out, "assay-cli ");

  g_assert_nonnull (command);

  g_autofree char *words = g_strconcat (
      command + strlen ("assay-cli "),
      " --device cpu --out out --figure-format pdf --figure-width 85 --figure-dpi 100", NULL);

  assert_run (words, 0, "");

  g_autoptr (GDir) folder = g_dir_open ("out", 0, NULL);
  guint n_figures = 0;

  for (const char *file; (file = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename ("out", file, NULL);

      if (!g_str_has_suffix (file, ".pdf"))
        continue;
      assert_pdf_size (path, 85, 0);
      assert_pdf_is_legible (path);
      n_figures++;
    }
  g_assert_cmpuint (n_figures, >, 0);
}

static void
write_line (guint rows)
{
  g_autoptr (GString) text = g_string_new ("x,y\n");

  for (guint i = 0; i < rows; i++)
    g_string_append_printf (text, "%u,%u\n", i, 2 * i + i % 3);
  enter_test_folder ();
  write_file ("line.csv", text->str);
}

static void
test_formats (void)
{
  write_line (20);
  assert_run ("regression line.csv --x x --y y --out out --table-format tsv --figure-format pdf "
              "--figure-width 120 --figure-height 90 --figure-font-size 9",
              0, "");
  assert_pdf_size ("out/fit.pdf", 120, 90);

  g_autofree char *table = read_file ("out/points.tsv");

  g_assert_true (g_str_has_prefix (table, "row\t"));
  assert_run ("regression absent.csv --figure-width 5", 2,
              "--figure-width must be a number from 20 to 1200");
}

static void
test_unsuited_file_costs_no_other (void)
{
  write_line (10001);
  assert_run ("regression line.csv --x x --y y --out a --table-format latex", 1,
              "“points” was not written. A table for LaTeX may have at most 10,000 rows");
  g_assert_true (g_file_test ("a/fit.png", G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test ("a/result.json", G_FILE_TEST_EXISTS));

  assert_run ("regression line.csv --x x --y y --out b --figure-width 20 --figure-font-size 30", 1,
              "does not fit");
  g_assert_false (g_file_test ("b/fit.png", G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test ("b/result.json", G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  static const char *const examples[] = { "reflectometer", "grains",   "galaxies",    "leaves",
                                          "lorenz",        "logistic", "calibration", "rides" };

  cli_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autofree char *path = g_strconcat ("/cli/paper/one-column/", examples[i], NULL);

      g_test_add_data_func (path, examples[i], test_example_fits_one_column);
    }
  g_test_add_func ("/cli/paper/formats", test_formats);
  g_test_add_func ("/cli/paper/unsuited-file-costs-no-other", test_unsuited_file_costs_no_other);
  return g_test_run ();
}
