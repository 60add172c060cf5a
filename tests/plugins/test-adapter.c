/* What a third party's plugin is given and can report, and what it cannot get away with. */
#include <math.h>

#include "support/runs.h"

static AssayInput *
make_table (void)
{
  static const double a[] = { 1, 2, 3, 4, 5 }, b[] = { 10, 20, 30, -40, 50 };
  static const double kind[] = { 1, 2, 1, 2, 1 };

  return make_input (G_N_ELEMENTS (a), "a", a, "b", b, "kind", kind, NULL);
}

static void
test_options (void)
{
  g_autoptr (AssayInput) input = make_table ();
  g_autoptr (AssayResult) plain = must_run ("probe", input, "x=a");
  g_autoptr (AssayResult) set =
      must_run ("probe", input, "x=kind,a flag=true whole=-3 real=0.25 side=right seed=9");

  g_assert_cmpfloat (get_value (plain, "flag"), ==, 0);
  g_assert_true (isnan (get_value (plain, "whole")));
  g_assert_cmpfloat (get_value (plain, "real"), ==, 0.5);
  g_assert_cmpstr (assay_result_find_value (plain, "side")->text, ==, "left");
  g_assert_true (has_warning (plain, "100% made up."));

  g_assert_cmpfloat (get_value (set, "total"), ==, 22);
  g_assert_cmpfloat (get_value (set, "flag"), ==, 1);
  g_assert_cmpfloat (get_value (set, "whole"), ==, -3);
  g_assert_cmpfloat (get_value (set, "real"), ==, 0.25);
  g_assert_cmpfloat (get_value (set, "index"), ==, 1);
  g_assert_cmpfloat (get_value (set, "seed"), ==, 9);

  const AssayColumn *words = assay_table_get_column (assay_result_find_table (set, "words"), 0);
  g_assert_cmpstr (assay_column_get_text (words, 0), ==, "kind");
  g_assert_null (assay_column_get_text (words, 1));

  assert_refused ("probe", input, "x=a whole=6", ASSAY_ERROR_USAGE, "from -5 to 5");
  assert_refused ("probe", input, "", ASSAY_ERROR_USAGE, "Choose a column with --x");
}

static void
test_merges_in_order (void)
{
  double ones[3000];

  for (gsize i = 0; i < G_N_ELEMENTS (ones); i++)
    ones[i] = 1;

  g_autoptr (AssayInput) input = make_input (G_N_ELEMENTS (ones), "one", ones, NULL);
  g_autoptr (AssayResult) result = must_run ("probe", input, "threads=4");

  for (gsize i = 0; i < G_N_ELEMENTS (ones); i++)
    g_assert_cmpfloat (get_cell (result, "rows", "running", i), ==, i + 1);

  for (gsize i = 1500; i < G_N_ELEMENTS (ones); i++)
    ones[i] = -1;

  g_autoptr (AssayInput) refused = make_input (G_N_ELEMENTS (ones), "one", ones, NULL);
  assert_refused ("probe", refused, "threads=4", ASSAY_ERROR_INPUT, "Row 1501 is negative.");
}

static void
test_shaping (void)
{
  g_autoptr (AssayInput) input = make_table ();
  g_autoptr (AssayResult) cut = must_run ("probe", input, "x=a where=kind==1");
  g_autoptr (AssayResult) groups = must_run ("probe", input, "x=a group=kind with-input=true");
  guint n;
  const AssayLayer *layers = assay_figure_get_layers (*assay_result_get_figures (cut, &n), 0, &n);

  g_assert_cmpfloat (get_cell (cut, "rows", "row", 2), ==, 5);
  g_assert_cmpuint (n, ==, 2);
  g_assert_cmpfloat (assay_column_get_number (layers[0].rows, 1), ==, 3);
  g_assert_cmpfloat (layers[1].bar_width, ==, 3);

  g_assert_cmpfloat (get_cell (groups, "groups", "total", 0), ==, 9);
  g_assert_cmpfloat (get_cell (groups, "annotated", "running", 3), ==, 6);

  assert_refused ("probe", input, "x=b where=a>2", ASSAY_ERROR_INPUT, "Row 4 is negative.");
}

/* Less their mean, 1 to 5 are -2 to 2. With a gap for 3 the sums stay the same, which they would
 * not if the series closed up. */
static void
test_example (void)
{
  static const double tenths[] = { 0.1, 0.1, 0.1 };
  g_autoptr (AssayInput) input = make_table ();
  g_autoptr (AssayInput) flat = make_input (G_N_ELEMENTS (tenths), "flat", tenths, NULL);
  g_autoptr (AssayResult) whole = must_run ("autocorrelation", input, "column=a max-lag=2");
  g_autoptr (AssayResult) cut =
      must_run ("autocorrelation", input, "column=a max-lag=2 where=a!=3");

  g_assert_cmpfloat (get_value (whole, "r1"), ==, 0.4);
  g_assert_cmpfloat (get_cell (whole, "lags", "r", 2), ==, -0.1);
  g_assert_cmpfloat (get_value (cut, "r1"), ==, 0.4);
  g_assert_cmpfloat (get_value (cut, "n"), ==, 4);
  assert_refused ("autocorrelation", input, "column=a max-lag=5", ASSAY_ERROR_INPUT, "rows, 5.");
  assert_refused ("autocorrelation", flat, "max-lag=1", ASSAY_ERROR_INPUT, "“flat” does not vary");
}

static void
test_wrong_calls (void)
{
  static const char *const wrongs[][2] = {
    { "memory", "Not enough memory for Probe" },
    { "note-in-work", "assay_study_note ()" },
    { "unknown-option", "assay_study_get_number (absent)" },
    { "other-type", "assay_study_get_text (x)" },
    { "past-end", "assay_study_read (x)" },
    { "no-such-column", "assay_study_read (x)" },
    { "same-value", "assay_study_add_number (total)" },
    { "path", "assay_study_add_table (../up)" },
    { "no-table", "assay_study_add_numbers (early)" },
    { "no-figure", "assay_study_draw (Early)" },
  };
  g_autoptr (AssayInput) input = make_table ();

  for (gsize i = 0; i < G_N_ELEMENTS (wrongs); i++)
    {
      g_autofree char *settings = g_strconcat ("x=a act=", wrongs[i][0], NULL);
      g_autoptr (GError) error = NULL;

      g_assert_null (try_run ("probe", input, settings, &error));
      assert_contains (error->message, wrongs[i][1]);
    }
}

static gpointer
cancel_cb (gpointer progress)
{
  for (AssayProgressState state = { 0 }; !g_str_equal (state.stage, "Waiting"); g_usleep (1000))
    state = assay_progress_get_state (progress);
  assay_progress_cancel (progress);
  return NULL;
}

static void
test_cancel (void)
{
  g_autoptr (AssayInput) input = make_table ();
  g_autoptr (AssaySettings) settings = make_settings ("x=a act=for-ever");
  g_autoptr (AssayProgress) progress = assay_progress_new (NULL);
  g_autoptr (GError) error = NULL;
  const AssayRequest request = { assay_registry_find ("probe", NULL),
                                 (const AssayInput *[]){ input }, 1, settings };
  GThread *thread = g_thread_new ("cancel", cancel_cb, progress);

  g_assert_null (assay_run (&request, progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join (thread);
}

static void
assert_guess (const char *first, const char *second, int suits, const char *columns)
{
  static const double cells[] = { 1 };
  g_autoptr (AssayInput) input = make_input (1, "id", cells, first, cells, second, cells, NULL);
  g_autoptr (AssaySettings) settings = assay_settings_new ();

  g_assert_cmpint (assay_plugin_rate (assay_registry_find ("probe", NULL), input, settings), ==,
                   suits);
  g_assert_cmpstr (assay_settings_get (settings, "x"), ==, columns);
}

static void
test_guess (void)
{
  assert_guess (NULL, NULL, ASSAY_SUITS_NOT, NULL);
  assert_guess ("a", "b", ASSAY_SUITS, "a");
  assert_guess ("a", "probe", ASSAY_SUITS_BEST, "probe");
  assert_guess ("probe1", "probe2", ASSAY_SUITS_BEST, "probe1,probe2");
}

int
main (int argc, char **argv)
{
  g_autofree char *folder = g_path_get_dirname (argv[0]);

  g_setenv ("ASSAY_PLUGIN_PATH", folder, TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/plugins/options", test_options);
  g_test_add_func ("/plugins/merges-in-order", test_merges_in_order);
  g_test_add_func ("/plugins/shaping", test_shaping);
  g_test_add_func ("/plugins/example", test_example);
  g_test_add_func ("/plugins/wrong-calls", test_wrong_calls);
  g_test_add_func ("/plugins/cancel", test_cancel);
  g_test_add_func ("/plugins/guess", test_guess);
  return g_test_run ();
}
