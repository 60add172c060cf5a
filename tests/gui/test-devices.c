/* The Devices and Speed window, and the preferences. */
#include <adwaita.h>
#include <glib/gstdio.h>

#include "engine/calibration.h"
#include "harness.h"
#include "model/runs.h"
#include "preferences.h"
#include "timing-overlay.h"

static void
store_speeds (void)
{
  g_autoptr (AssayCalibration) calibration = assay_calibration_new ();
  g_autoptr (AssayCurve) curve = assay_curve_new ("beat", "Chip", -1, 2);

  g_array_append_vals (curve->points, (const AssayCurvePoint[]){ { 10, 0.5 }, { 30, 2 } }, 2);
  assay_calibration_add (calibration, curve);
  g_assert_true (assay_calibration_store (calibration, NULL));
}

static gboolean
is_idle (GtkWindow *window)
{
  return gtk_widget_get_sensitive (gui_find (window, "measure"));
}

static GtkWindow *
open_devices (Fixture *fixture)
{
  gui_activate (fixture, "devices");

  GtkWindow *window = gui_get_dialog (fixture);
  WAIT_UNTIL (is_idle (window));
  return window;
}

static void
close_devices (GtkWindow *window)
{
  g_autofree char *path = assay_calibration_dup_path ();

  g_object_add_weak_pointer (G_OBJECT (window), (gpointer *) &window);
  gtk_window_close (window);
  WAIT_UNTIL (window == NULL);
  g_remove (path);
}

static void
choose (GtkWindow *window, const char *analysis)
{
  gtk_list_box_select_row (gui_find (window, "analyses"), gui_find (window, analysis));
}

static void
test_measure (Fixture *fixture)
{
  const AssayGpus *gpus = assay_document_get_gpus (fixture->document);
  GtkWindow *window = open_devices (fixture);

  g_assert_true (gui_shows (window, assay_devices_get_cpu ()->name));
  g_assert_true (gui_shows (window, gpus->n > 0 ? gpus->items[0].name : gpus->why_none));
  g_assert_true (gui_shows (window, "Not Measured Yet"));
  g_assert_true (open_devices (fixture) == window);

  choose (window, "recurrence");
  gtk_widget_activate_action (GTK_WIDGET (window), "speed.measure", NULL);
  g_assert_false (is_idle (window));
  g_assert_false (gui_shows (window, "Not Measured Yet"));
  WAIT_UNTIL (is_idle (window));
  g_assert_false (gui_shows (window, "Not Measured Yet"));
  choose (window, "beat");
  g_assert_true (gui_shows (window, "Not Measured Yet"));

  g_autoptr (AssayCalibration) stored = assay_calibration_load (NULL);
  g_assert_nonnull (assay_calibration_find (stored, "recurrence", NULL));
  close_devices (window);
}

static void
test_cancel_and_close (Fixture *fixture)
{
  store_speeds ();

  GtkWindow *window = open_devices (fixture);

  gtk_widget_activate_action (GTK_WIDGET (window), "speed.measure", NULL);
  gui_press (window, "Escape");
  WAIT_UNTIL (is_idle (window));
  g_assert_false (gui_shows (window, "Not Measured Yet"));

  g_autoptr (AssayCalibration) stored = assay_calibration_load (NULL);
  g_assert_cmpuint (stored->curves->len, ==, 1);

  gtk_widget_activate_action (GTK_WIDGET (window), "speed.measure", NULL);
  close_devices (window);
}

static void
test_export_stored (Fixture *fixture)
{
  g_autofree char *path = g_build_filename (fixture->folder, "times.csv", NULL);
  g_autofree char *text = NULL;

  store_speeds ();

  GtkWindow *window = open_devices (fixture);

  choose (window, "beat");
  gtk_widget_activate_action (GTK_WIDGET (window), "speed.export", "s", "csv");
  gui_choose_file (path);
  WAIT_UNTIL (gui_shows (window, "Exported"));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "size,cpu_s\n10,0.5\n30,2\n");
  close_devices (window);
}

static void
test_export_spares_project (Fixture *fixture)
{
  g_autofree char *path = g_build_filename (fixture->folder, "times.csv", NULL);
  g_autofree char *text = NULL;

  store_speeds ();
  gui_open (fixture, "times.csv", "a,b\n1,2\n");

  GtkWindow *window = open_devices (fixture);

  choose (window, "beat");
  gtk_widget_activate_action (GTK_WIDGET (window), "speed.export", "s", "csv");
  gui_choose_file (path);
  WAIT_UNTIL (gui_shows (window, "is part of this project"));
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, "a,b\n1,2\n");
  close_devices (window);
}

static void
test_shares (Fixture *fixture)
{
  AssayTiming timing = {
    TRUE,           "Card",         .total_seconds = 1,
    .n_workers = 2, .hybrid = TRUE, .workers = { { 0, .share = 0.75 }, { -1, .share = 0.25 } }
  };

  gui_run_short_series (fixture);

  AssayTimingOverlay *overlay = gui_find (fixture->window, "AssayTimingOverlay");

  assay_timing_overlay_set_timings (overlay, &timing, 1, ASSAY_NOT_COMPARED);
  g_assert_true (gui_shows (overlay, "Hybrid"));
  g_assert_true (gui_shows (overlay, "GPU 0: 75% · CPU: 25%"));
  timing.hybrid = FALSE;
  assay_timing_overlay_set_timings (overlay, &timing, 1, ASSAY_NOT_COMPARED);
  g_assert_false (gui_shows (overlay, "%"));
}

static const char *
get_engine_setting (AssayWindow *window, const char *name)
{
  return assay_settings_get (
      assay_document_get_engine_settings (assay_window_get_document (window)), name);
}

static gboolean
is_on (AssayWindow *window, const char *action)
{
  g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (window), action);

  return g_variant_get_boolean (state);
}

static void
test_preferences (Fixture *fixture)
{
  gui_activate (fixture, "preferences");

  GtkWindow *dialog = gui_get_dialog (fixture);

  adw_combo_row_set_selected (gui_find (dialog, "colour-scheme"), 2);
  adw_combo_row_set_selected (gui_find (dialog, "device"), 1);
  gtk_spin_button_set_value (gui_find (dialog, "threads"), 3);
  gtk_switch_set_active (gui_find (dialog, "show-timings"), FALSE);
  gtk_window_close (dialog);
  gui_activate (fixture, "show-results");

  g_assert_true (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  g_assert_cmpstr (get_engine_setting (fixture->window, "device"), ==, "cpu");
  g_assert_false (is_on (fixture->window, "show-timings"));

  g_settings_set (assay_preferences_get (), "window-size", "(ii)", 1111, 666);

  AssayWindow *next = assay_window_new (gtk_window_get_application (GTK_WINDOW (fixture->window)));
  int width, height, saved_width;

  g_assert_cmpstr (get_engine_setting (next, "device"), ==, "cpu");
  g_assert_cmpstr (get_engine_setting (next, "threads"), ==, "3");
  g_assert_false (is_on (next, "show-results"));
  g_assert_false (assay_document_can_undo (assay_window_get_document (next)));
  gtk_window_get_default_size (GTK_WINDOW (next), &width, &height);
  g_assert_cmpint (width, ==, 1111);
  gtk_window_destroy (GTK_WINDOW (next));

  gtk_window_get_default_size (GTK_WINDOW (fixture->window), &width, &height);
  gtk_window_close (GTK_WINDOW (fixture->window));
  g_settings_get (assay_preferences_get (), "window-size", "(ii)", &saved_width, NULL);
  g_assert_cmpint (saved_width, ==, width);
}

static void
test_no_repeats (Fixture *fixture)
{
  assay_document_set_quick_seconds (fixture->document, G_MAXDOUBLE);
  gui_run_short_series (fixture);
  g_settings_set_boolean (assay_preferences_get (), "repeat-automatically", FALSE);
  gui_type (fixture->window, "delay", "2");
  gui_settle (fixture);
  g_assert_true (assay_document_is_stale (fixture->document));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/devices/measure", test_measure);
  gui_add_test ("/devices/cancel-and-close", test_cancel_and_close);
  gui_add_test ("/devices/export-stored", test_export_stored);
  gui_add_test ("/devices/export-spares-project", test_export_spares_project);
  gui_add_test ("/devices/shares", test_shares);
  gui_add_test ("/preferences/kept", test_preferences);
  gui_add_test ("/preferences/no-repeats", test_no_repeats);
  return g_test_run ();
}
