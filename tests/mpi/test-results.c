/* Ranks give what one process gives. */
#include <netcdf.h>
#include <string.h>

#include "programs.h"
#include "support.h"
#include "support/runs.h"

/* Too many for the result document, so that the ranks write the text as well. */
#define MANY_ROWS 100003

#define ALL_VARIABLES " --variable time,air,name,depth"

static const struct
{
  const char *example, *words;
} analyses[] = {
  { "reflectometer", "beat in --i I --q Q --probe probe_ghz --group band" },
  { "grains", "cluster in --k 5 --scale" },
  { "galaxies", "correlation in --random-box 348,12,-36,-22 --random-factor 1 --max 1 --bins 4" },
  { "balloons", "median-filter in" },
  { "leaves", "pca in --scale" },
  { "lorenz", "recurrence in --column x --dimension 3" },
  { "leverage", "regression in --x x --y y" },
  { "rides", "summary in" },
};

static void
test_analysis (gconstpointer index)
{
  g_autofree char *example =
      g_strdup_printf ("example %s in", analyses[GPOINTER_TO_UINT (index)].example);

  g_free (run_cli (example));

  g_autofree char *document = assert_same (analyses[GPOINTER_TO_UINT (index)].words);
  assert_contains (document, "\"sha256\":\"");
}

static void
test_batch (gconstpointer data)
{
  g_free (run_cli ("example balloons a.png"));
  g_free (run_cli ("example balloons b.tif"));
  g_free (assert_same ("median-filter a.png b.tif"));
}

static void
test_printed_once (gconstpointer data)
{
  g_autofree char *one = run_cli ("list"), *three = run_mpi (3, "list");
  g_autofree char *version = run_mpi (2, "--version");

  g_assert_cmpstr (three, ==, one);
  g_assert_cmpstr (version, ==, "assay-mpi " ASSAY_VERSION "\n");
}

static void
test_project (gconstpointer data)
{
  write_array ("in.npy", 20, FALSE);
  g_free (run_mpi (3, "echo in.npy --exclude-rows 19 --save saved.assay"));

  g_autofree char *document = run_mpi (2, "run saved.assay --check --json");
  assert_contains (document, "\"values\": {\"rows\":19}");
  assert_contains (document, "\"ranks\":2");
}

static void
test_share_sizes (gconstpointer data)
{
  write_array ("in.npy", 10, FALSE);

  g_autofree char *shared = run_mpi (3, "echo in.npy --tell-share --json");
  g_autofree char *alone = run_mpi (1, "echo in.npy --tell-share --json");

  assert_contains (shared, "\"values\": {\"rows\":4}");
  assert_contains (shared, "\"sha256\":null,\"rows\":10,");
  assert_contains (alone, "\"values\": {\"rows\":10}");
}

static char *
dump_file (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayInput) input = read_path (path, "", &error);

  g_assert_no_error (error);
  return dump_table (assay_input_get_table (input));
}

static void
test_array (gconstpointer rows)
{
  const gboolean is_long = GPOINTER_TO_SIZE (rows) == MANY_ROWS;

  write_array ("in.npy", GPOINTER_TO_SIZE (rows), !is_long);

  g_autofree char *document = assert_same ("echo in.npy");
  g_autofree char *text = dump_file ("cli/echo.csv"), *binary = dump_file ("mpi/echo.npy");

  g_assert_true (g_str_equal (binary, text));
  assert_contains (document, "reaches -999");
  g_assert_cmpint (strstr (document, "tables_left_out") != NULL, ==, is_long);
}

static void
test_streamed (gconstpointer data)
{
  write_array ("in.npy", 50, FALSE);
  write_netcdf ("in.nc", 50, 0, TRUE);
  g_setenv ("ASSAY_STREAM", "1", TRUE);
  g_free (assert_same ("echo in.npy"));
  g_free (assert_same ("echo in.nc" ALL_VARIABLES));
  g_unsetenv ("ASSAY_STREAM");
}

static void
test_netcdf (gconstpointer mode)
{
  write_netcdf ("in.nc", 11, GPOINTER_TO_INT (mode), GPOINTER_TO_INT (mode) != NC_64BIT_OFFSET);

  g_autofree char *document = assert_same ("echo in.nc --exclude-rows 3:10" ALL_VARIABLES);
  g_autofree char *written = dump_file ("mpi/echo.nc");

  assert_contains (document,
                   GPOINTER_TO_INT (mode) == NC_NETCDF4 ? "\"sha256\":\"" : "\"sha256\":null");
  assert_contains (written, "row=1,2,11 | time:time=2020-01-01T00:00:00Z,2020-01-01T01:00:00Z,"
                            "2020-01-01T10:00:00Z | air_1[K]=0,0.25,2.5 | air_2[K]=0,0.25,0 | ");
}

/* Only the last rank has text that calls for a byte order mark. */
static void
test_long_text (gconstpointer data)
{
  write_netcdf ("in.nc", MANY_ROWS, 0, TRUE);
  g_free (assert_same ("echo in.nc --table-format tsv" ALL_VARIABLES));
}

static void
test_shaping (gconstpointer words)
{
  g_autofree char *command = g_strconcat ("echo in.npy ", words, NULL);

  write_array ("in.npy", 30, FALSE);
  g_free (assert_same (command));
}

static void
test_text_in_shares (gconstpointer data)
{
  g_assert_true (g_file_set_contents ("in.csv", "x,site\n1,a\n2,\n", -1, NULL));
  g_free (assert_same ("echo in.csv --where 'x > 0'"));
}

static void
test_mining (gconstpointer words)
{
  write_array ("in.npy", 500, FALSE);
  g_free (assert_same (words));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (analyses); i++)
    {
      g_autofree char *path = g_strconcat ("/mpi/example/", analyses[i].example, NULL);

      add_test (path, test_analysis, GUINT_TO_POINTER (i));
    }
  add_test ("/mpi/batch", test_batch, NULL);
  add_test ("/mpi/printed-once", test_printed_once, NULL);
  add_test ("/mpi/project", test_project, NULL);
  add_test ("/mpi/shares/sizes", test_share_sizes, NULL);
  add_test ("/mpi/shares/npy/fewer-rows-than-ranks", test_array, GSIZE_TO_POINTER (2));
  add_test ("/mpi/shares/npy/short", test_array, GSIZE_TO_POINTER (40));
  add_test ("/mpi/shares/npy/long", test_array, GSIZE_TO_POINTER (MANY_ROWS));
  add_test ("/mpi/shares/netcdf/cdf-1", test_netcdf, GINT_TO_POINTER (0));
  add_test ("/mpi/shares/netcdf/cdf-2", test_netcdf, GINT_TO_POINTER (NC_64BIT_OFFSET));
  add_test ("/mpi/shares/netcdf/cdf-5", test_netcdf, GINT_TO_POINTER (NC_64BIT_DATA));
  add_test ("/mpi/shares/netcdf/hdf5", test_netcdf, GINT_TO_POINTER (NC_NETCDF4));
  add_test ("/mpi/shares/netcdf/long", test_long_text, NULL);
  add_test ("/mpi/shares/streamed", test_streamed, NULL);
  add_test ("/mpi/shares/text", test_text_in_shares, NULL);
  add_test (
      "/mpi/shaping/cuts", test_shaping,
      "--define 'y=2*col1' --where 'y < 8 or y > 44' --exclude-rows 2,20:25 --missing col1=27");
  add_test ("/mpi/shaping/groups", test_shaping, "--define 'g=col1%2' --group g --with-input");
  add_test ("/mpi/mining/cluster", test_mining, "cluster in.npy --k 3 --where 'col1 > 200'");
  add_test ("/mpi/mining/pca", test_mining, "pca in.npy --exclude-rows 499");
  add_test ("/mpi/mining/summary", test_mining, "summary in.npy");
  return g_test_run ();
}
