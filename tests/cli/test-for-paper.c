/* What --out writes for a paper. */
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>

#include "support/runs.h"
#include "support/tools.h"

static char *program;

/* Gives the standard error. */
static char *
run (const char *words, int expected_status)
{
  g_autofree char *quoted = g_shell_quote (program);
  g_autofree char *line = g_strjoin (" ", quoted, words, NULL);
  g_autofree char *out = NULL;
  char *err;
  int status;

  g_assert_true (g_spawn_command_line_sync (line, &out, &err, &status, NULL));
  g_test_message ("%s: %s", words, err);
  g_assert_cmpint (status, ==, W_EXITCODE (expected_status, 0));
  return err;
}

static void
enter_folder (void)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_data_dir (), 0700));
  g_assert_no_errno (g_chdir (g_get_user_data_dir ()));
}

/* The example's own command, which `example` suggests. */
static void
test_example_fits_one_column (gconstpointer name)
{
  enter_folder ();

  g_autofree char *advice = run_tool (program, "example", name, "data.csv", NULL);
  g_autofree char *words = g_strconcat (strstr (advice, "assay-cli ") + strlen ("assay-cli "),
                                        " --out out --figure-format pdf --figure-width 85 "
                                        "--figure-dpi 100 --device cpu",
                                        NULL);

  g_free (run (words, 0));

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
  enter_folder ();
  g_assert_true (g_file_set_contents ("line.csv", text->str, -1, NULL));
}

static void
test_formats (void)
{
  g_autofree char *table = NULL;

  write_line (20);
  g_free (run ("regression line.csv --x x --y y --out out --table-format tsv --figure-format pdf "
               "--figure-width 120 --figure-height 90 --figure-font-size 9",
               0));
  assert_pdf_size ("out/fit.pdf", 120, 90);
  g_assert_true (g_file_get_contents ("out/points.tsv", &table, NULL, NULL));
  g_assert_true (g_str_has_prefix (table, "row\t"));

  g_autofree char *usage = run ("regression absent.csv --figure-width 5", 2);

  assert_contains (usage, "--figure-width must be a number from 20 to 1200");
}

static void
test_unsuited_file_costs_no_other (void)
{
  write_line (10001);

  g_autofree char *long_table =
      run ("regression line.csv --x x --y y --out a --table-format latex", 1);
  g_autofree char *small_page =
      run ("regression line.csv --x x --y y --out b --figure-width 20 --figure-font-size 30", 1);

  assert_contains (long_table, "“points” was not written");
  assert_contains (long_table, "at most 10,000 rows");
  g_assert_true (g_file_test ("a/fit.png", G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test ("a/result.json", G_FILE_TEST_EXISTS));

  assert_contains (small_page, "does not fit");
  g_assert_false (g_file_test ("b/fit.png", G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test ("b/result.json", G_FILE_TEST_EXISTS));
}

int
main (int argc, char **argv)
{
  static const char *const examples[] = { "reflectometer", "grains",   "galaxies",    "leaves",
                                          "lorenz",        "logistic", "calibration", "rides" };
  g_autofree char *self = g_canonicalize_filename (argv[0], NULL);
  g_autofree char *folder = g_path_get_dirname (self);
  g_autofree char *cli = program = g_build_filename (folder, "../../app/cli/assay-cli", NULL);

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (examples); i++)
    {
      g_autofree char *path = g_strconcat ("/cli/paper/one-column/", examples[i], NULL);

      g_test_add_data_func (path, examples[i], test_example_fits_one_column);
    }
  g_test_add_func ("/cli/paper/formats", test_formats);
  g_test_add_func ("/cli/paper/unsuited-file-costs-no-other", test_unsuited_file_costs_no_other);
  return g_test_run ();
}
