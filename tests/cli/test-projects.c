/* --save, and the verb run. */
#include <glib/gstdio.h>
#include <string.h>

#include "program.h"
#include "support/files.h"
#include "support/runs.h"

#define FIT "regression work/line.csv --x x --y y --method ols"

static void
set_up (gpointer fixture, gconstpointer data)
{
  enter_test_folder ();
  g_assert_no_errno (g_mkdir ("work", 0700));
  write_file ("work/line.csv", "x,y\n1,3\n2,5.1\n3,6.9\n4,9\n5,70\n6,13.2\n7,15\n");
}

/* Its values and tables, up to any column of paths. */
static char *
cut_answer (const char *document)
{
  const char *start = strstr (document, "\"values\""), *end = strstr (document, "\"timing\"");

  g_assert_true (start != NULL && end > start);

  const char *paths = g_strstr_len (start, end - start, "\"path\"");

  return g_strndup (start, (paths != NULL ? paths : end) - start);
}

static void
assert_replays_after_move (const char *words)
{
  g_autofree char *line = g_strconcat (words, " --json --save work/saved.assay", NULL);
  g_auto (Outcome) first = run (line);

  g_assert_cmpint (first.status, ==, 0);
  g_assert_no_errno (g_rename ("work", "moved"));

  g_auto (Outcome) again = run ("run moved/saved.assay --json --check");
  g_autofree char *expected = cut_answer (first.out), *answer = cut_answer (again.out);

  g_assert_cmpint (again.status, ==, 0);
  g_assert_cmpstr (answer, ==, expected);
  g_assert_no_errno (g_rename ("moved", "work"));
}

static void
test_replay_after_move (gpointer fixture, gconstpointer data)
{
  write_file ("work/rows.txt", "5\n");
  write_file ("work/starts.csv", "x,y\n1,3\n5,70\n");
  write_file ("work/caf\xe9.csv", "x;y\n1,5;2\n2,5;-9\n3,5;4\n4,5;1\n");
  assert_run ("example lorenz work/lorenz.csv", 0, "Written");
  assert_run ("example balloons work/in.png", 0, "Written");

  assert_replays_after_move (FIT " --exclude-rows @work/rows.txt --define 'z = x * 2'");
  assert_replays_after_move ("cluster work/line.csv --k 2 --init work/starts.csv");
  assert_replays_after_move ("cluster work/lorenz.csv --k 5 --seed 18446744073709551615"
                             " --restarts 1");
  assert_replays_after_move ("median-filter work/in.png --noise 0.1 --reference work/in.png");
  assert_replays_after_move ("summary work/caf\xe9.csv --missing -9");
  assert_replays_after_move (
      "recurrence work/line.csv work/caf\xe9.csv --column y --cross y --threshold 2");
  assert_replays_after_move (
      "recurrence work/line.csv work/line.csv --column y --cross y --threshold 2");
}

static void
test_changed_input (gpointer fixture, gconstpointer data)
{
  assert_run (FIT " --save work/p.assay", 0, "Slope");
  replace_in_file ("work/line.csv", "5,70", "5,11");

  g_auto (Outcome) outcome = run ("run work/p.assay");

  g_assert_cmpint (outcome.status, ==, 0);
  assert_contains (outcome.err, "“line.csv” is not the same");
  assert_contains (outcome.err, "Run 1 gives other values than are stored");
  assert_run ("run work/p.assay --check --quiet", 1, "differs from what is stored");

  g_assert_no_errno (g_remove ("work/line.csv"));
  assert_run ("run work/p.assay", 1, "line.csv: No such file");
}

static void
test_overrides (gpointer fixture, gconstpointer data)
{
  assert_run (FIT " --device cpu --threads 1 --save p.assay", 0, "Slope");
  replace_in_file ("p.assay", "\"device\":\"cpu\",\"method\"", "\"device\":\"gpu:99\",\"method\"");
  assert_run ("run p.assay", 1, "GPU");
  assert_run ("run p.assay --device cpu --json", 0, "\"threads\":1,");
  assert_run ("run p.assay --device nowhere", 2, "--device");
}

static void
test_refusals (gpointer fixture, gconstpointer data)
{
  write_file ("data.assay", "x,y\n1,2\n2,4\n3,7\n");
  assert_run (FIT " --save work/line.csv", 2, "ends in .assay");
  assert_run (FIT " --save nowhere/p.assay", 1, "Cannot write nowhere/p.assay");
  assert_run ("summary data.assay --save data.assay", 1, "never overwritten");
  assert_run ("summary - --save p.assay", 2, "read again");
  assert_run ("median-filter work --save p.assay", 2, "one image");
  assert_run ("summary absent.csv --save p.assay", 1, "absent.csv");
  g_assert_false (g_file_test ("p.assay", G_FILE_TEST_EXISTS));

  assert_run ("run", 2, "one project");
  assert_run ("run --help", 0, "--check");
  assert_run ("run data.assay", 1, "data.assay: ");
  assert_run (FIT " --save p.assay", 0, "Slope");
  assert_run ("run p.assay --run 2", 2, "no run 2");
  replace_in_file ("p.assay", "\"regression\"", "\"forecast\"");
  assert_run ("run p.assay", 1, "“forecast” is not installed");
}

/* It has a chain, pasted data, an example, and a figure with a style. */
static void
test_sample (gpointer fixture, gconstpointer data)
{
  g_autofree char *path =
      g_shell_quote (g_test_get_filename (G_TEST_DIST, "model/format-1/sample.assay", NULL));
  g_autofree char *all = g_strconcat ("run --check --out out --figure-format svg ", path, NULL);
  g_autofree char *last = g_strconcat ("run --json ", path, NULL);
  g_autofree char *one = g_strconcat ("run --json --run 3 ", path, NULL);

  assert_run (all, 0, "Run 1, “All rows”: regression of line.csv");

  g_autofree char *figure = read_file ("out/run-2/fit.svg");
  g_autofree char *document = read_file ("out/run-4/result.json");
  g_auto (Outcome) outcome = run (last);

  assert_contains (figure, "Calibration");
  assert_contains (document, "\"analysis\": \"cluster\"");
  g_assert_true (
      g_str_has_prefix (outcome.out, "{\n  \"schema\": 1,\n  \"analysis\": \"summary\""));
  g_assert_null (strstr (outcome.out + 10, "\"schema\""));
  assert_run (one, 0, "\"analysis\": \"pca\"");
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    GTestFixtureFunc test;
  } tests[] = {
    { "/projects/replay-after-move", test_replay_after_move },
    { "/projects/changed-input", test_changed_input },
    { "/projects/overrides", test_overrides },
    { "/projects/refusals", test_refusals },
    { "/projects/sample", test_sample },
  };

  cli_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add_vtable (tests[i].path, 0, NULL, set_up, tests[i].test, NULL);
  return g_test_run ();
}
