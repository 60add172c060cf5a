/* Cancelling, closing and quitting, at every stage of the work. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "engine/background.h"
#include "export/delivery.h"
#include "input.h"
#include "model/project/file.h"
#include "project/project.h"
#include "steps.h"
#include "support/files.h"
#include "widgets/fixtures.h"

#define CELLS 4000

/* A raster that is drawn only once it is let go. */
static struct
{
  int is_held, fails, stalled;
} raster;

static gboolean
render (gconstpointer data, const AssayRegion *region, float *values, AssayJob *job, GError **error)
{
  gboolean ok = TRUE;

  g_atomic_int_inc (&raster.stalled);
  while (g_atomic_int_get (&raster.is_held) && (ok = assay_job_check (job, error)))
    g_usleep (1000);
  g_atomic_int_add (&raster.stalled, -1);
  if (ok && g_atomic_int_get (&raster.fails))
    return assay_fail (error, ASSAY_ERROR_DEVICE, "The GPU failed");
  return ok && fixture_render_chequers (NULL, region, values, job, error);
}

static AssayFigure *
make_figure (gboolean is_held)
{
  g_atomic_int_set (&raster.is_held, is_held);
  g_atomic_int_set (&raster.fails, FALSE);
  return fixture_raster_plot (CELLS, CELLS, render, NULL);
}

static gboolean
is_stalled (void)
{
  return g_atomic_int_get (&raster.stalled) > 0;
}

/* The stages. Each of these returns in the middle of one that would not end by itself. */

static int pipe_fd = -1;

static char *
make_silent_pipe (Fixture *fixture)
{
  char *path = gui_make_path (fixture, "pipe.csv");

  g_assert_no_errno (mkfifo (path, 0600));
  g_assert_no_errno (pipe_fd = open (path, O_RDWR | O_CLOEXEC));
  return path;
}

static void
close_pipe (void)
{
  if (pipe_fd >= 0)
    close (pipe_fd);
  pipe_fd = -1;
}

static void
begin_loading (Fixture *fixture)
{
  g_autofree char *path = make_silent_pipe (fixture);

  assay_document_open (fixture->document, path, NULL);
  WAIT_UNTIL (gui_shows (gui_find (fixture->window, "loading"), "Cancel"));
}

static void
begin_previewing (Fixture *fixture)
{
  assay_document_set_shaping (fixture->document, "where", "level > 0");
  g_assert_false (assay_source_is_previewed (assay_document_get_current (fixture->document)));
}

static void
begin_zooming (Fixture *fixture)
{
  AssayFigureView *view = gui_find (fixture->window, "figure_view");
  g_autoptr (AssayFigure) figure = make_figure (FALSE);

  assay_figure_view_set_figure (view, figure);
  gui_wait_for_scene (view, assay_figure_get_name (figure));
  g_atomic_int_set (&raster.is_held, TRUE);
  gui_press (view, "plus");
  WAIT_UNTIL (is_stalled ());
}

static GtkWindow *devices; /* Weak. Its work keeps it alive. */

static void
begin_measuring (Fixture *fixture)
{
  gui_activate (fixture, "devices");
  g_set_weak_pointer (&devices, gui_get_dialog (fixture));
  WAIT_UNTIL (gtk_widget_get_sensitive (gui_find (devices, "measure")));
  gtk_widget_activate_action (GTK_WIDGET (devices), "speed.measure", NULL);
  WAIT_UNTIL (gui_shows (devices, "Cancel"));
}

static void
begin_exporting (Fixture *fixture)
{
  g_autofree char *path = gui_write_file (fixture, "figure.svg", "old");
  g_autoptr (AssayFigure) figure = make_figure (TRUE);
  AssayExportJob *job = assay_export_job_new (NULL);

  assay_export_job_set_figure (job, figure, NULL);
  assay_window_export_to_file (fixture->window, job, "Export", "figure", "svg");
  gui_choose_file (path);
  WAIT_UNTIL (is_stalled ());
}

static gboolean
exported_file_has (Fixture *fixture, const char *start)
{
  g_autofree char *path = gui_make_path (fixture, "figure.svg");
  g_autofree char *text = read_file (path);

  return g_str_has_prefix (text, start);
}

/* Cancelling */

static void
assert_runs_again (Fixture *fixture)
{
  gui_settle (fixture);
  gui_type (fixture->window, "dimension", "3");
  gui_activate (fixture, "run");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "298");
  g_assert_null (assay_document_get_problem (fixture->document));
}

static void
test_cancel_loading (Fixture *fixture)
{
  gui_run_short_series (fixture);
  begin_loading (fixture);
  g_signal_emit_by_name (gui_find_button (gui_find (fixture->window, "loading"), "Cancel"),
                         "clicked");
  assert_runs_again (fixture);
  close_pipe ();
}

static void
test_cancel_preview (Fixture *fixture)
{
  gui_run_short_series (fixture);
  begin_previewing (fixture);
  gui_activate (fixture, "undo");
  assert_runs_again (fixture);
}

static void
test_cancel_zoom (Fixture *fixture)
{
  gui_run_short_series (fixture);
  begin_zooming (fixture);
  assert_runs_again (fixture);
  WAIT_UNTIL (!is_stalled ());
}

static void
test_cancel_export (Fixture *fixture)
{
  gui_run_short_series (fixture);
  begin_exporting (fixture);

  /* Its button outlasts other news, and another export. */
  gui_activate (fixture, "copy-results");
  g_free (gui_export (fixture, "export-table", "table.csv"));
  g_signal_emit_by_name (gui_find_button (gui_find (fixture->window, "delivery"), "Cancel"),
                         "clicked");
  gui_settle (fixture);
  g_assert_true (exported_file_has (fixture, "old"));

  begin_exporting (fixture);
  gui_press (fixture->window, "Escape");
  assert_runs_again (fixture);
  g_assert_true (exported_file_has (fixture, "old"));
  g_assert_false (gui_shows (fixture->window, "Exporting"));
}

static void
test_cancel_project (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "study.assay");

  gui_run_short_series (fixture);
  gui_save_as (fixture, "study.assay");
  gui_start_again (fixture);

  AssayKeeper *keeper = assay_window_get_keeper (fixture->window);

  assay_keeper_open (keeper, assay_project_load (path, NULL), path);

  g_autoptr (AssayProgress) progress = assay_progress_ref (assay_keeper_get_progress (keeper));

  gui_press (fixture->window, "Escape");
  g_assert_true (g_cancellable_is_cancelled (assay_progress_get_cancellable (progress)));
  gui_settle (fixture);
}

/* Closing */

static void
do_some_work (Fixture *fixture)
{
  gui_run_short_series (fixture);
  assay_document_name_run (fixture->document, assay_document_get_current_run (fixture->document),
                           "Keep me");
}

static gboolean
has_no_window (void)
{
  return g_list_model_get_n_items (gtk_window_get_toplevels ()) == 0;
}

static GtkWindow *
wait_for_message (void)
{
  for (const gint64 began = g_get_monotonic_time ();; gui_iterate (began, "a message"))
    {
      g_autoptr (GList) windows = gtk_window_list_toplevels ();

      for (const GList *window = windows; window != NULL; window = window->next)
        if (ADW_IS_MESSAGE_DIALOG (window->data))
          return window->data;
    }
}

/* Quitting asks about the work, and saves it, without waiting for the stage to end. */
static void
quit_during (Fixture *fixture, GuiTest begin)
{
  g_autofree char *path = gui_make_path (fixture, "study.assay");

  do_some_work (fixture);
  begin (fixture);
  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "quit", NULL);
  g_signal_emit_by_name (gui_find_button (wait_for_message (), "Save…"), "clicked");
  gui_choose_file (path);
  WAIT_UNTIL (fixture->window == NULL && has_no_window ());

  g_autofree char *project = read_file (path);

  g_assert_nonnull (strstr (project, "Keep me"));
  g_assert_false (gui_has_draft_of (""));
}

static void
test_quit_loading (Fixture *fixture)
{
  quit_during (fixture, begin_loading);
  close_pipe ();
}

static void
test_quit_previewing (Fixture *fixture)
{
  quit_during (fixture, begin_previewing);
}

static void
test_quit_running (Fixture *fixture)
{
  quit_during (fixture, gui_start_endless_run);
  assay_background_drain ();
}

static void
test_quit_zooming (Fixture *fixture)
{
  quit_during (fixture, begin_zooming);
  WAIT_UNTIL (!is_stalled ());
}

static void
test_quit_measuring (Fixture *fixture)
{
  quit_during (fixture, begin_measuring);
  WAIT_UNTIL (devices == NULL);
}

static void
test_close_one_by_one (Fixture *fixture)
{
  begin_measuring (fixture);
  gtk_window_close (devices);
  gtk_window_close (GTK_WINDOW (fixture->window));
  WAIT_UNTIL (fixture->window == NULL && devices == NULL);
}

static void
test_close_over_preview (Fixture *fixture)
{
  GtkWindow *preview = NULL;

  gui_run_short_series (fixture);
  gui_activate (fixture, "reading-options");
  g_set_weak_pointer (&preview, gui_get_dialog (fixture));
  gtk_window_close (GTK_WINDOW (fixture->window));
  WAIT_UNTIL (fixture->window == NULL && preview == NULL);
}

static void
test_close_over_sheet (Fixture *fixture)
{
  GtkWindow *dialog = NULL;

  gui_run_short_series (fixture);
  gui_activate (fixture, "prepare-figure");
  g_set_weak_pointer (&dialog, gui_get_dialog (fixture));
  gui_wait_for_frame (dialog);
  gtk_window_close (GTK_WINDOW (fixture->window));
  WAIT_UNTIL (fixture->window == NULL && dialog == NULL);
}

static void
test_quit_exporting (Fixture *fixture)
{
  quit_during (fixture, begin_exporting);
  g_assert_true (exported_file_has (fixture, "old"));
  g_atomic_int_set (&raster.is_held, FALSE);
  WAIT_UNTIL (exported_file_has (fixture, "<?xml"));
}

static void
test_late_failure (Fixture *fixture)
{
  quit_during (fixture, begin_exporting);
  g_atomic_int_set (&raster.fails, TRUE);
  g_atomic_int_set (&raster.is_held, FALSE);
  WAIT_UNTIL (!has_no_window ());

  GtkWindow *message =
      gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));

  g_assert_true (gui_shows (message, "The GPU failed"));
  g_assert_true (exported_file_has (fixture, "old"));
  gtk_window_close (message);
  WAIT_UNTIL (has_no_window ());
}

/* Signals */

static void
discard_draft (void)
{
  assay_draft_discard (assay_draft_claim ());
}

static void
test_leave (Fixture *fixture)
{
  assay_keeper_set_draft_seconds (assay_window_get_keeper (fixture->window), 3600);
  do_some_work (fixture);
  begin_exporting (fixture);
  assay_window_leave (fixture->window);
  WAIT_UNTIL (fixture->window == NULL && !is_stalled ());
  g_assert_true (gui_has_draft_of ("Keep me"));
  g_assert_true (exported_file_has (fixture, "old"));
  discard_draft ();
}

static void
test_terminate (Fixture *fixture)
{
  g_autofree char *path = gui_write_series (fixture, "short.csv", 300);
  g_autoptr (GSubprocess) child = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "assay",
                                                    "recurrence", path, "--threshold", "77", NULL);

  WAIT_UNTIL (gui_has_draft_of ("\"77\""));
  g_subprocess_send_signal (child, SIGTERM);
  WAIT_UNTIL (g_subprocess_get_identifier (child) == NULL);
  g_assert_true (g_subprocess_wait (child, NULL, NULL));
  g_assert_true (g_subprocess_get_if_signaled (child));
  g_assert_cmpint (g_subprocess_get_term_sig (child), ==, SIGTERM);
  g_assert_true (gui_has_draft_of ("\"77\""));
  discard_draft ();
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/cancel/loading", test_cancel_loading);
  gui_add_test ("/cancel/preview", test_cancel_preview);
  gui_add_test ("/cancel/zoom", test_cancel_zoom);
  gui_add_test ("/cancel/export", test_cancel_export);
  gui_add_test ("/cancel/project", test_cancel_project);
  gui_add_test ("/quit/loading", test_quit_loading);
  gui_add_test ("/quit/previewing", test_quit_previewing);
  gui_add_test ("/quit/running", test_quit_running);
  gui_add_test ("/quit/zooming", test_quit_zooming);
  gui_add_test ("/quit/measuring", test_quit_measuring);
  gui_add_test ("/quit/one-by-one", test_close_one_by_one);
  gui_add_test ("/quit/over-import-preview", test_close_over_preview);
  gui_add_test ("/quit/over-figure-export", test_close_over_sheet);
  gui_add_test ("/quit/exporting", test_quit_exporting);
  gui_add_test ("/quit/late-failure", test_late_failure);
  gui_add_test ("/signal/leave", test_leave);
  gui_add_test ("/signal/terminate", test_terminate);
  return g_test_run ();
}
