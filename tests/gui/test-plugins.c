/* Third parties' plugins in the window: those of tests/plugins, of which several are broken. */
#include "harness.h"

static void
test_example (Fixture *fixture)
{
  g_assert_true (gui_shows (fixture->window, "Tides"));
  gui_activate (fixture, "example::autocorrelation");
  gui_settle (fixture);
  gui_assert_value (fixture, "n", "600");
  g_assert_true (gui_shows (fixture->window, "Longest Lag"));

  gui_type (fixture->window, "max-lag", "600");
  gui_activate (fixture, "run");
  gui_settle (fixture);
  g_assert_true (gui_is_marked (fixture->window, "max-lag"));
}

static void
test_skipped (Fixture *fixture)
{
  const char *first = "later-version.so is skipped: it was built for version 2";

  gui_run_short_series (fixture);
  g_assert_true (gui_shows (fixture->window, first));

  gui_activate (fixture, "list-skipped-plugins");
  g_assert_true (
      gui_shows (gui_get_dialog (fixture), "no-entry.so is skipped: it does not define"));
  gtk_window_destroy (gui_get_dialog (fixture));

  gui_activate (fixture, "dismiss-skipped-plugins");
  g_assert_false (gui_shows (fixture->window, first));
}

int
main (int argc, char **argv)
{
  g_autofree char *here = g_path_get_dirname (argv[0]);
  g_autofree char *folder = g_build_filename (here, "..", "plugins", NULL);

  g_setenv ("ASSAY_PLUGIN_PATH", folder, TRUE);
  gui_test_init (&argc, &argv);
  gui_add_test ("/plugins/example", test_example);
  gui_add_test ("/plugins/skipped", test_skipped);
  return g_test_run ();
}
