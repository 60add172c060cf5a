/* The real assay-cli, run as a user's script would. Each test has a folder of its own. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/devices.h"
#include "program.h"
#include "support/runs.h"
#include "support/sanitizers.h"

static void
set_up (gpointer fixture, gconstpointer data)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_data_dir (), 0700));
  g_assert_no_errno (g_chdir (g_get_user_data_dir ()));
  g_assert_true (g_file_set_contents ("in.csv", "t;x\n1;0\n2;0\n3;1\n4;0\n5;0\n", -1, NULL));
}

static void
test_report_and_json (gpointer fixture, gconstpointer data)
{
  g_auto (Outcome) json = run ("recurrence in.csv --column=x --threshold 0 --repeat 2 --json");
  g_auto (Outcome) quiet = run ("recurrence --quiet --column 2 -- in.csv");

  g_assert_cmpint (json.status, ==, 0);
  g_assert_true (g_str_has_prefix (json.out, "{\n  \"schema\": 1,"));
  assert_contains (json.out, "\"RR\":0.68,");
  assert_contains (json.out, "\"rows\":5,\"rows_dropped\":0");
  assert_contains (json.out, "]},{\"device\":\"cpu\"");
  g_assert_cmpstr (quiet.out, ==, "");
  g_assert_cmpstr (quiet.err, ==, "");

  assert_run ("recurrence in.csv --column x --threshold 0", 0, "Distance ≤ threshold");
  assert_run ("recurrence in.csv --column x --window 5", 0, "ENTR  TT");
  assert_run ("recurrence in.csv --column x --window 5", 0, "in full: windows.");
  assert_run ("inspect in.csv --json", 0, "\"delimiter\":\";\"");
}

static void
test_help (gpointer fixture, gconstpointer data)
{
  assert_run ("--help", 0, "recurrence");
  assert_run ("--version", 0, ASSAY_VERSION);
  assert_run ("list", 0, "lorenz");
  assert_run ("devices", 0, assay_devices_get_cpu ()->name);
  assert_run ("devices --help", 0, "Usage");
  assert_run ("inspect --help", 0, "--delimiter");
  assert_run ("recurrence --help", 0, "--theiler-scope");
}

static void
test_bad_usage (gpointer fixture, gconstpointer data)
{
  assert_run ("", 2, "--help");
  assert_run ("recurrance in.csv", 2, "recurrence");
  assert_run ("recurrence", 2, "input file");
  assert_run ("recurrence in.csv --treshold 1", 2, "--treshold");
  assert_run ("recurrence in.csv --dim 3", 2, "--dimension?");
  assert_run ("recurrence in.csv --delay --json", 2, "needs a value");
  assert_run ("recurrence in.csv --column t --column x", 2, "twice");
  assert_run ("recurrence absent.csv --dimension 0", 2, "--dimension");
  assert_run ("recurrence in.csv --column x --device tpu", 2, "--device");
  assert_run ("recurrence in.csv in.csv --column x", 2, "--cross");
}

static void
test_bad_input (gpointer fixture, gconstpointer data)
{
  g_auto (Outcome) unknown = run ("recurrence in.csv --column 'y\033[2J'");

  g_assert_cmpint (unknown.status, !=, 0);
  assert_contains (unknown.err, "y [2J");
  assert_run ("recurrence -", 1, "/dev/stdin");
  assert_run ("recurrence absent.csv", 1, "absent.csv");
  g_assert_true (g_file_set_contents ("words.txt", "Dear reader,\nthis is no table.\n", -1, NULL));
  assert_run ("recurrence words.txt", 1, "table");
}

static void
test_gpu_is_never_silently_the_cpu (gpointer fixture, gconstpointer data)
{
  const AssayGpus *gpus = assay_devices_get_gpus ();

  if (gpus->n > 0)
    {
      assert_run ("recurrence in.csv --column x --device gpu --json", 0, "{\"device\":\"gpu\"");
      assert_run ("recurrence in.csv --column x --device compare --json", 0, "\"agree\":true");
      assert_run ("recurrence in.csv --column x --device gpu:99", 1, "GPU 99");
    }
  else
    {
      assert_run ("recurrence in.csv --column x --device gpu", 1, gpus->why_none);
      assert_run ("recurrence in.csv --column x --device compare", 1, gpus->why_none);
    }
}

static void
assert_file_begins (const char *path, const char *start)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_true (g_str_has_prefix (text, start));
}

static void
test_out (gpointer fixture, gconstpointer data)
{
  assert_run ("example lorenz l.csv", 0, "--column x");
  assert_run ("example lorenz l.csv", 1, "exists");
  assert_run ("example grains g.csv", 0, " --scale\n");
  assert_run ("recurrence l.csv --column x --rows 1:300 --delay auto --out a/b", 0, "DET");
  assert_file_begins ("a/b/result.json", "{");
  assert_file_begins ("a/b/delay_scan.csv", "lag,value");
  assert_file_begins ("a/b/plot.png", "\x89PNG");
  assert_run ("recurrence l.csv --column x --window 500 --out c --figure-format pdf", 0,
              "first_row");
  assert_file_begins ("c/windows.pdf", "%PDF");

  assert_run ("recurrence a/b/lags.csv --column rate --out a/b", 1, "never overwritten");
  assert_run ("recurrence l.csv --column x --out l.csv/d", 1, "l.csv/d");

  /* Figures are written on another thread, whose failure must not be lost, first or last. */
  g_assert_no_errno (g_mkdir_with_parents ("first/fit.png", 0700));
  assert_run ("regression l.csv --x x --y y --out first", 1, "first/fit.png");
  g_assert_false (g_file_test ("first/result.json", G_FILE_TEST_EXISTS));
  g_assert_no_errno (g_mkdir_with_parents ("last/spectrogram.png", 0700));
  assert_run ("beat l.csv --i x --q y --out last", 1, "last/spectrogram.png");
}

static void
limit_file_size (gpointer data)
{
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 100, 100 });
}

static void
test_file_size_limit (gpointer fixture, gconstpointer data)
{
  g_auto (GStrv) arguments = make_arguments ("example lorenz l.csv");
  g_autofree char *message = NULL;
  int status;

  g_assert_true (g_spawn_sync (NULL, arguments, NULL, G_SPAWN_DEFAULT, limit_file_size, NULL, NULL,
                               &message, &status, NULL));
  assay_test_assert_no_finding (message);
  g_assert_true (WIFEXITED (status) && WEXITSTATUS (status) == 1);
  assert_contains (message, "Cannot write l.csv");
}

/* The bar shows on a terminal only; once it does, Ctrl-C must end the run and write nothing. */
static void
test_progress_and_interrupt (gpointer fixture, gconstpointer data)
{
  g_auto (GStrv) arguments =
      make_arguments ("recurrence w.csv --column temperature --device cpu --repeat 10000 --out o");
  g_autoptr (GString) shown = g_string_new (NULL);
  const int terminal = posix_openpt (O_RDWR | O_NOCTTY);
  char chunk[256];
  gssize n;
  GPid child;
  int status;

  assert_run ("example weather w.csv", 0, "Written");
  g_assert_no_errno (unlockpt (terminal));
  const int side = open (ptsname (terminal), O_RDWR | O_NOCTTY);
  g_assert_true (g_spawn_async_with_fds (NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                         NULL, &child, -1, -1, side, NULL));
  close (side);

  for (gboolean sent = FALSE; (n = read (terminal, chunk, sizeof chunk)) > 0;)
    {
      g_string_append_len (shown, chunk, n);
      if (!sent && strstr (shown->str, " left") != NULL)
        sent = kill (child, SIGINT) == 0;
    }
  close (terminal);

  assay_test_assert_no_finding (shown->str);
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == SIGINT);
  assert_contains (shown->str, "ancelled");
  g_assert_false (g_file_test ("o/result.json", G_FILE_TEST_EXISTS));
}

static void
test_images (gpointer fixture, gconstpointer data)
{
  assert_run ("example balloons in.png", 0, "median-filter 'in.png' --method switching");
  assert_run ("inspect in.png --json", 0, "\"width\":960");
  assert_run ("median-filter in.png", 0, "No image was written");
  assert_run ("median-filter in.png --noise 0.1 --out a", 0, "PSNR");
  assert_file_begins ("a/filtered.png", "\x89PNG");
  assert_file_begins ("a/noisy.png", "\x89PNG");
  assert_run ("median-filter a/filtered.png --out a", 1, "never overwritten");
  assert_run ("median-filter in.png --reference a/filtered.png --out a", 1, "never overwritten");
  assert_run ("median-filter in.png --reference in.csv", 1, "--reference: in.csv");
  assert_run ("median-filter in.csv", 1, "not an image");
  assert_run ("recurrence in.png --column 1", 1, "is an image");

  assert_run ("median-filter in.png in.csv --out b --quiet", 1, "in.csv: This is not an image");
  assert_file_begins ("b/in-filtered.png", "\x89PNG");
  assert_file_begins ("b/images.csv", "path,");
}

static void
test_no_fonts (gpointer fixture, gconstpointer data)
{
  g_autofree char *configuration = g_canonicalize_filename ("fonts.conf", NULL);
  g_autofree char *usual = g_strdup (g_getenv ("FONTCONFIG_FILE"));

  g_assert_true (g_file_set_contents ("few.csv", "x\n1\n2\n9\n", -1, NULL));
  g_assert_true (g_file_set_contents (configuration, "<fontconfig/>", -1, NULL));
  g_setenv ("FONTCONFIG_FILE", configuration, TRUE);
  assert_run ("summary few.csv --out bare", 1, "No font is installed");
  if (usual != NULL)
    g_setenv ("FONTCONFIG_FILE", usual, TRUE);
  else
    g_unsetenv ("FONTCONFIG_FILE");
  assert_file_begins ("bare/columns.csv", "name,");
}

static void
test_idle_option (gpointer fixture, gconstpointer data)
{
  g_assert_true (g_file_set_contents ("few.csv", "x\n1\n2\n9\n", -1, NULL));

  g_auto (Outcome) idle = run ("cluster few.csv --k 2 --fuzziness 3");
  g_auto (Outcome) used = run ("cluster few.csv --k 2 --fuzziness 3 --method fuzzy");

  assert_contains (idle.err, "--fuzziness has no effect without --method fuzzy.");
  g_assert_cmpstr (used.err, ==, "");

  g_auto (Outcome) unwritten = run ("summary few.csv --figure-format pdf");

  assert_contains (unwritten.err, "--figure-format has no effect without --out.");
  assert_run ("summary few.csv --columns 1 2 3", 2, "“2” is one too many");
}

static void
test_narrow_tables (gpointer fixture, gconstpointer data)
{
  g_assert_true (g_file_set_contents ("few.csv", "x\n1\n2\n9\n", -1, NULL));
  assert_run ("summary few.csv --quantiles 0.75", 0, "0.75         5.5");
  assert_run ("cluster few.csv --k 2", 0, "Centres\n  x\n  1.5\n  9\n");
  assert_run ("cluster few.csv --k 2", 0, "cluster  size  inertia\n  1        2     0.5\n");
}

static void
test_bench (gpointer fixture, gconstpointer data)
{
  g_assert_true (g_setenv ("XDG_STATE_HOME", g_get_user_state_dir (), TRUE));
  assert_run ("bench --stored", 1, "Nothing has been measured");
  assert_run ("bench beat beat --max-size 3000 --seconds 60 --out o", 0, "cpu_s");
  assert_file_begins ("o/beat.png", "\x89PNG");
  assert_file_begins ("o/overview.csv", "analysis,device,largest_size,");
  assert_run ("bench --stored --json", 0, "\"size\": [1000,3000]");

  assert_run ("bench nothing", 2, "nothing");
  assert_run ("bench --device compare", 2, "all, cpu, gpu or gpu:N");
  assert_run ("bench --seconds 0", 2, "--seconds");
  assert_run ("bench --help", 0, "--max-size");
}

static void
add_test (const char *path, GTestFixtureFunc test)
{
  g_test_add_vtable (path, 0, NULL, set_up, test, NULL);
}

int
main (int argc, char **argv)
{
  cli_test_init (&argc, &argv);
  add_test ("/cli/report-and-json", test_report_and_json);
  add_test ("/cli/narrow-tables", test_narrow_tables);
  add_test ("/cli/help", test_help);
  add_test ("/cli/bad-usage", test_bad_usage);
  add_test ("/cli/idle-option", test_idle_option);
  add_test ("/cli/bad-input", test_bad_input);
  add_test ("/cli/gpu", test_gpu_is_never_silently_the_cpu);
  add_test ("/cli/out", test_out);
  add_test ("/cli/no-fonts", test_no_fonts);
  add_test ("/cli/bench", test_bench);
  add_test ("/cli/images", test_images);
  add_test ("/cli/file-size-limit", test_file_size_limit);
  add_test ("/cli/interrupt", test_progress_and_interrupt);
  return g_test_run ();
}
