/* What the cluster and pca plugins must do alike with their columns. */
#include <math.h>

#include "data/input.h"
#include "support/runs.h"

#define ROWS 2000

static AssayInput *
make_columns (void)
{
  static double x[ROWS], y[ROWS], tiny[ROWS], filled[ROWS], vast[ROWS], rare[ROWS], late[ROWS];
  static double empty[ROWS];

  for (int i = 0; i < ROWS; i++)
    {
      x[i] = sin (i);
      y[i] = cos (3 * i);
      tiny[i] = 1e-200 * x[i];
      filled[i] = i == 7 ? -999 : x[i];
      vast[i] = i == 7 ? -1e300 : x[i];
      rare[i] = i == 7;
      late[i] = i < ROWS - 5 ? NAN : x[i];
      empty[i] = NAN;
    }
  return make_input (ROWS, "x", x, "y", y, "tiny", tiny, "filled", filled, "vast", vast, "rare",
                     rare, "late", late, "empty", empty, NULL);
}

static void
test_empty_column (gconstpointer plugin)
{
  g_autoptr (AssayInput) input = make_columns ();
  g_autoptr (AssaySettings) settings = assay_settings_new ();
  g_autoptr (AssayResult) late = must_run (plugin, input, "columns=y,late");

  assert_refused (plugin, input, "", ASSAY_ERROR_INPUT, "no values in “empty”");
  g_assert_cmpfloat (get_value (late, "n"), ==, 5);
  g_assert_true (
      assay_registry_find (plugin, NULL)->suggest (assay_input_get_table (input), settings));
  g_assert_cmpstr (assay_settings_get (settings, "columns"), ==, "x,y,tiny,filled,vast,rare,late");
}

static void
test_magnitudes (gconstpointer plugin)
{
  g_autoptr (AssayInput) input = make_columns ();
  g_autoptr (AssayResult) scaled = must_run (plugin, input, "columns=tiny scale");
  g_autoptr (AssayResult) beside = must_run (plugin, input, "columns=tiny,y");

  assert_refused (plugin, input, "columns=tiny", ASSAY_ERROR_INPUT, "differ too little");
  assert_refused (plugin, input, "columns=y,vast", ASSAY_ERROR_INPUT, "“vast” has values such as");
  g_assert_cmpfloat (get_value (scaled, "n"), ==, ROWS);
  g_assert_cmpfloat (get_value (beside, "constant_columns"), ==, 0);
}

static void
test_stray_value (gconstpointer plugin)
{
  static const struct
  {
    const char *settings;
    gboolean warns;
  } cases[] = {
    { "columns=y,filled", TRUE },
    { "columns=y,filled scale", TRUE },
    { "columns=x,y scale", FALSE },
    { "columns=y,rare scale", FALSE },
  };
  g_autoptr (AssayInput) input = make_columns ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (AssayResult) result = must_run (plugin, input, cases[i].settings);

      g_assert_cmpint (has_warning (result, "“filled”, -999,"), ==, cases[i].warns);
      g_assert_cmpint (has_warning (result, "--missing"), ==, cases[i].warns);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/cluster/columns/empty", "cluster", test_empty_column);
  g_test_add_data_func ("/cluster/columns/magnitudes", "cluster", test_magnitudes);
  g_test_add_data_func ("/cluster/columns/stray", "cluster", test_stray_value);
  g_test_add_data_func ("/pca/columns/empty", "pca", test_empty_column);
  g_test_add_data_func ("/pca/columns/magnitudes", "pca", test_magnitudes);
  g_test_add_data_func ("/pca/columns/stray", "pca", test_stray_value);
  return g_test_run ();
}
