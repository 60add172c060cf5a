/* Running: by hand and by itself, to the end or not. */
#include <math.h>

#include "engine/background.h"
#include "harness.h"

static void
test_stale (Fixture *fixture)
{
  gui_run_short_series (fixture);
  g_assert_false (gui_shows (fixture->window, "Out of date"));

  gui_type (fixture->window, "dimension", "3");
  g_assert_null (assay_document_get_run_progress (fixture->document));
  g_assert_true (gui_shows (fixture->window, "Out of date"));
  gui_type (fixture->window, "dimension", "2");
  g_assert_false (gui_shows (fixture->window, "Out of date"));

  gui_type (fixture->window, "dimension", "3");
  gui_activate (fixture, "run");
  gui_assert_value (fixture, "vectors", "299");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "298");
  g_assert_false (gui_shows (fixture->window, "Out of date"));
}

static void
test_stale_export (Fixture *fixture)
{
  gui_run_short_series (fixture);
  g_free (gui_export (fixture, "export-figure::svg", "fresh.svg"));
  g_assert_null (assay_document_get_problem (fixture->document));

  gui_type (fixture->window, "dimension", "3");
  g_free (gui_export (fixture, "export-figure::svg", "stale.svg"));
  g_assert_true (gui_shows (fixture->window, "was out of date"));
  gui_activate (fixture, "dismiss");
  g_free (gui_export (fixture, "export-table", "stale.csv"));
  g_assert_true (gui_shows (fixture->window, "was out of date"));
}

static void
test_repeats (Fixture *fixture)
{
  gui_run_short_series (fixture);
  assay_document_set_quick_seconds (fixture->document, INFINITY);

  const AssayResult *first = assay_document_get_result (fixture->document);

  /* The run in hand is not starved; of the changes behind it, only the last is run. */
  gui_type (fixture->window, "delay", "5");
  gui_type (fixture->window, "delay", "6");
  gui_type (fixture->window, "delay", "7");
  WAIT_UNTIL (assay_document_get_result (fixture->document) != first);
  g_assert_true (assay_document_is_stale (fixture->document));
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "293");
  g_assert_false (assay_document_is_stale (fixture->document));
}

static void
test_supersedes (Fixture *fixture)
{
  gui_start_endless_run (fixture);

  /* Just long enough for the last run to count as quick, so that patience soon ends. */
  assay_document_set_quick_seconds (fixture->document,
                                    assay_document_get_current (fixture->document)->seconds + 1);
  gui_type (fixture->window, "rows", "1:250");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "250");
}

static void
test_bad_value (Fixture *fixture)
{
  GtkWidget *form = gui_find (fixture->window, "form");

  gui_run_short_series (fixture);
  assay_document_set_quick_seconds (fixture->document, INFINITY);
  gui_type (form, "dimension", "<2");
  gui_settle (fixture);
  g_assert_true (gui_is_marked (form, "dimension"));
  g_assert_true (gui_shows (form, "<2"));
  g_assert_false (gui_shows (form, "--dimension"));
  g_assert_null (assay_document_get_problem (fixture->document));

  gui_type (form, "dimension", "3");
  g_assert_false (gui_is_marked (form, "dimension"));
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "298");
}

static void
test_failed_run (Fixture *fixture)
{
  gui_run_short_series (fixture);
  gui_type (fixture->window, "rows", "1:5000");
  g_assert_false (gui_is_marked (fixture->window, "rows"));
  gui_activate (fixture, "run");
  gui_settle (fixture);
  g_assert_true (gui_is_marked (fixture->window, "rows"));
  g_assert_true (gui_shows (gui_find (fixture->window, "banner"), "“Rows”"));
  gui_assert_value (fixture, "vectors", "299");

  gui_type (fixture->window, "rows", "1:50");
  g_assert_false (gui_is_marked (fixture->window, "rows"));
  g_assert_null (assay_document_get_problem (fixture->document));
}

static void
test_cancel (Fixture *fixture)
{
  gui_start_endless_run (fixture);
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "run_bar"), " left"));
  gui_press (fixture->window, "Escape");
  g_assert_true (gtk_widget_is_visible (gui_find (fixture->window, "run")));
  assay_background_drain ();
  gui_assert_value (fixture, "vectors", "300");
  g_assert_true (assay_document_is_stale (fixture->document));

  gui_type (fixture->window, "rows", "1:100");
  gui_activate (fixture, "run");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "100");
  g_assert_null (assay_document_get_problem (fixture->document));
}

static void
test_close_while_running (Fixture *fixture)
{
  gui_start_endless_run (fixture);

  g_autoptr (AssayProgress) progress =
      assay_progress_ref (assay_document_get_run_progress (fixture->document));

  gtk_window_close (GTK_WINDOW (fixture->window));
  WAIT_UNTIL (fixture->window == NULL);
  g_assert_true (g_cancellable_is_cancelled (assay_progress_get_cancellable (progress)));
}

static void
test_devices (Fixture *fixture)
{
  const AssayGpus *gpus = assay_document_get_gpus (fixture->document);
  GtkWidget *bar = gui_find (fixture->window, "run_bar");

  gui_run_short_series (fixture);
  gui_activate (fixture, "device::cpu");
  g_assert_true (gtk_toggle_button_get_active (gui_find (bar, "cpu")));
  g_assert_cmpint (gtk_widget_get_sensitive (gui_find (bar, "compare")), ==, gpus->n > 0);
  g_assert_true (gpus->n > 0 || gui_shows (bar, gpus->why_none));

  gui_activate (fixture, "device::gpu");
  g_assert_true (gtk_toggle_button_get_active (gui_find (bar, gpus->n > 0 ? "gpu" : "cpu")));
}

static void
test_compare (Fixture *fixture)
{
  const AssayGpus *gpus = assay_document_get_gpus (fixture->document);
  guint n = 0;

  if (gpus->n == 0)
    {
      g_test_skip (gpus->why_none);
      return;
    }
  gui_run_short_series (fixture);
  gui_activate (fixture, "device::compare");
  gui_activate (fixture, "run");
  gui_settle (fixture);
  g_assert_cmpint (assay_result_get_agreement (assay_document_get_result (fixture->document)), ==,
                   ASSAY_DEVICES_AGREE);

  gui_start_endless_run (fixture);
  gui_activate (fixture, "device::compare");
  gui_activate (fixture, "run");
  WAIT_UNTIL (gui_shows (fixture->window, "Skip CPU"));
  g_signal_emit_by_name (gui_find (gui_find (fixture->window, "run_bar"), "skip_cpu"), "clicked");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "1,000,000");
  g_assert_true (
      assay_result_get_timings (assay_document_get_result (fixture->document), &n)->on_gpu);
  g_assert_cmpuint (n, ==, 1);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/window/stale", test_stale);
  gui_add_test ("/window/repeats", test_repeats);
  gui_add_test ("/window/supersedes", test_supersedes);
  gui_add_test ("/window/bad-value", test_bad_value);
  gui_add_test ("/window/failed-run", test_failed_run);
  gui_add_test ("/window/cancel", test_cancel);
  gui_add_test ("/window/close-while-running", test_close_while_running);
  gui_add_test ("/window/devices", test_devices);
  gui_add_test ("/window/compare", test_compare);
  gui_add_test ("/runs/stale-export", test_stale_export);
  return g_test_run ();
}
