/* Saving, opening, closing and recovering projects in the real window. */
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>

#include "model/project/file.h"
#include "model/runs.h"
#include "pages.h"
#include "project/project.h"
#include "steps.h"
#include "support/tools.h"

static void
run_with_threshold (Fixture *fixture, const char *threshold)
{
  gui_type (fixture->window, "threshold", threshold);
  gui_activate (fixture, "run");
  gui_settle (fixture);
}

/* Two runs of work/short.csv. */
static void
do_some_work (Fixture *fixture)
{
  g_autofree char *folder = gui_make_path (fixture, "work");

  g_assert_no_errno (g_mkdir (folder, 0700));

  g_autofree char *path = gui_write_series (fixture, "work/short.csv", 300);

  gui_launch (fixture, "recurrence --dimension 2 --threshold 90", path);
  gui_settle (fixture);
  g_assert_cmpint (gui_get_title (fixture)[0], ==, 's');
  run_with_threshold (fixture, "70");
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "• short.csv"));
}

static void
answer (Fixture *fixture, const char *response)
{
  GtkWindow *dialog = gui_get_dialog (fixture);

  g_object_ref (dialog);
  adw_message_dialog_response (ADW_MESSAGE_DIALOG (dialog), response);
  gtk_window_destroy (dialog);
  g_object_unref (dialog);
}

static void
open_project (Fixture *fixture, const char *name)
{
  g_autofree char *path = gui_make_path (fixture, name);

  gui_activate (fixture, "open");
  gui_choose_file (path);
}

static void
assert_work_is_there (Fixture *fixture)
{
  GtkWidget *entry = gui_find (gui_find (fixture->window, "threshold"), "GtkEntry");
  guint n = 0;

  assay_document_get_runs (fixture->document, &n);
  g_assert_cmpuint (n, ==, 2);
  g_assert_cmpstr (gtk_editable_get_text (GTK_EDITABLE (entry)), ==, "70");
  g_assert_false (assay_document_is_stale (fixture->document));
  gui_assert_value (fixture, "vectors", "299");
}

static void
test_save_move_reopen_replay (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "moved/study.assay");
  g_autofree char *out = NULL;

  g_assert_false (gui_is_enabled (fixture, "save"));
  do_some_work (fixture);
  gui_activate (fixture, "show-table::vertical");
  gui_save_as (fixture, "work/study");
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "study – short.csv"));
  gui_rename_file (fixture, "work", "moved");

  gui_start_again (fixture);
  gui_drop_file (gui_find (fixture->window, "toasts"), path);
  gui_wait_for_project (fixture);
  assert_work_is_there (fixture);
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "study – short.csv"));
  g_assert_cmpstr (
      adw_view_stack_get_visible_child_name (gui_find (fixture->window, "AdwViewStack")), ==,
      "tables");

  g_assert_cmpstr (assay_pages_get_table (gui_find (fixture->window, "pages"))->name, ==,
                   "vertical");

  out = run_tool ("assay-cli", "run", path, "--check", NULL);
  g_assert_nonnull (strstr (out, "Run 2: recurrence of short.csv"));
}

static void
test_closing_asks (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "study.assay");
  g_autofree char *nowhere = gui_make_path (fixture, "work/short.csv/study.assay");

  do_some_work (fixture);
  gtk_window_close (GTK_WINDOW (fixture->window));
  answer (fixture, "cancel");
  g_assert_nonnull (fixture->window);

  /* A save that fails leaves the window open, with its work. */
  g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "quit", NULL);
  answer (fixture, "save");
  gui_choose_file (nowhere);
  WAIT_UNTIL (gui_shows (fixture->window, "The project was not saved."));
  assert_work_is_there (fixture);

  gtk_window_close (GTK_WINDOW (fixture->window));
  answer (fixture, "save");
  gui_choose_file (path);
  WAIT_UNTIL (fixture->window == NULL);

  gui_start_again (fixture);
  open_project (fixture, "study.assay");
  gui_wait_for_project (fixture);
  run_with_threshold (fixture, "50");
  gtk_window_close (GTK_WINDOW (fixture->window));
  answer (fixture, "discard");
  WAIT_UNTIL (fixture->window == NULL);

  g_autoptr (AssayProject) project = assay_project_load (path, NULL);

  g_assert_cmpuint (project->runs->len, ==, 2);
  g_assert_null (assay_draft_claim ());
}

static void
test_relink (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "found.csv");
  g_autofree char *other = gui_write_series (fixture, "other.csv", 400);

  do_some_work (fixture);
  gui_save_as (fixture, "study.assay");
  gui_rename_file (fixture, "work/short.csv", "found.csv");
  gui_start_again (fixture);
  open_project (fixture, "study.assay");
  gui_wait_for_project (fixture);
  g_assert_true (gui_shows (fixture->window, "“short.csv” is missing."));

  gui_activate (fixture, "review-project");
  g_assert_true (gui_shows (gui_get_dialog (fixture), "work/short.csv"));
  g_signal_emit_by_name (
      gui_find (adw_message_dialog_get_extra_child (ADW_MESSAGE_DIALOG (gui_get_dialog (fixture))),
                "GtkButton"),
      "clicked");
  gui_choose_file (path);
  gui_wait_for_project (fixture);
  g_assert_false (gui_shows (fixture->window, "is missing."));
  assert_work_is_there (fixture);

  gui_save_as (fixture, "study.assay");
  gui_rename_file (fixture, "other.csv", "found.csv");
  gui_start_again (fixture);
  open_project (fixture, "study.assay");
  gui_wait_for_project (fixture);
  g_assert_true (gui_shows (fixture->window, "“found.csv” is not the same"));
  gui_activate (fixture, "accept-file(0)");
  g_assert_false (gui_shows (fixture->window, "is not the same"));
}

static void
test_open_beside_other_work (Fixture *fixture)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());

  g_free (gui_write_file (fixture, "cut.assay", "{\"format\": \"assay-project\", \"version\": 1,"));
  do_some_work (fixture);
  gui_save_as (fixture, "first.assay");
  gui_save_as (fixture, "second.assay");
  open_project (fixture, "cut.assay");
  WAIT_UNTIL (gui_shows (fixture->window, "ends too early"));
  open_project (fixture, "second.assay");
  WAIT_UNTIL (gui_shows (fixture->window, "open already"));

  open_project (fixture, "first.assay");
  WAIT_UNTIL (g_list_length (gtk_application_get_windows (application)) == 2);
  assert_work_is_there (fixture);
  gtk_window_close (GTK_WINDOW (fixture->window));
  gui_follow_window (fixture, gtk_application_get_windows (application)->data);
  gui_wait_for_project (fixture);
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "first – "));
}

static void
test_saved_from_elsewhere (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "study.assay");

  do_some_work (fixture);
  gui_save_as (fixture, "study.assay");
  g_free (gui_write_file (fixture, "study.assay", "other work"));
  gui_activate (fixture, "save");
  answer (fixture, "close");
  g_assert_null (assay_project_load (path, NULL));

  gui_activate (fixture, "save");
  answer (fixture, "replace");
  WAIT_UNTIL (gui_is_enabled (fixture, "save"));

  g_autoptr (AssayProject) project = assay_project_load (path, NULL);

  g_assert_cmpuint (project->runs->len, ==, 2);
}

/* None of these is an input of the run that is exported. */
static void
test_exports_spare_the_project (Fixture *fixture)
{
  static const char *const exports[][2] = { { "export-table", "lags.csv" },
                                            { "export-table", "study.assay" },
                                            { "export-all", "." } };
  g_autofree char *other = gui_make_path (fixture, "lags.csv");
  g_autofree char *content = NULL;

  gui_open (fixture, "lags.csv", "a,b\n1,2\n3,5\n");
  gui_run_short_series (fixture);
  gui_save_as (fixture, "study.assay");
  for (gsize i = 0; i < G_N_ELEMENTS (exports); i++)
    {
      g_free (gui_export (fixture, exports[i][0], exports[i][1]));
      g_assert_true (gui_shows (fixture->window, "is part of this project"));
      gui_activate (fixture, "dismiss");
    }
  g_assert_true (g_file_get_contents (other, &content, NULL, NULL));
  g_assert_cmpstr (content, ==, "a,b\n1,2\n3,5\n");
}

static void
test_recover_after_kill (Fixture *fixture)
{
  g_autofree char *path = gui_write_series (fixture, "short.csv", 300);
  g_autoptr (GSubprocess) child =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "assay", "recurrence", path, "--dimension",
                        "2", "--threshold", "77", NULL);

  WAIT_UNTIL (gui_has_draft_of ("\"threshold\":\"77\""));

  /* The draft of a program that is still running is its own. */
  g_autoptr (AssayDraft) taken = assay_draft_claim ();

  g_subprocess_send_signal (child, SIGKILL);
  g_assert_true (g_subprocess_wait (child, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (child), ==, SIGKILL);
  g_assert_null (taken);

  /* Closing with no answer leaves the offer for the next start. */
  for (int start = 0; start < 2; start++)
    {
      gui_start_again (fixture);
      WAIT_UNTIL (gui_shows (fixture->window, "your work on “short.csv”"));
    }
  gui_activate (fixture, "recover");
  gui_wait_for_project (fixture);
  gui_assert_value (fixture, "vectors", "299");
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "• "));
  g_assert_false (gui_shows (fixture->window, "your work on"));

  gui_save_as (fixture, "study.assay");
  WAIT_UNTIL (!gui_has_draft_of (""));
}

/* After a crash one is likely to start with the project itself. */
static void
test_recover_in_place (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "study.assay");

  do_some_work (fixture);
  gui_save_as (fixture, "study.assay");

  g_autoptr (AssayProject) project = assay_project_load (path, NULL);
  AssayDraft *draft = assay_draft_new (NULL);

  project->draft_of = g_strdup (path);
  ((AssayStoredRun *) project->runs->pdata[0])->name = g_strdup ("Named later");
  g_assert_true (assay_project_save_draft (project, assay_draft_get_path (draft), NULL));
  assay_draft_free (draft);

  gui_start_again (fixture);
  open_project (fixture, "study.assay");
  gui_wait_for_project (fixture);
  WAIT_UNTIL (gui_is_enabled (fixture, "recover"));
  gui_activate (fixture, "recover");
  gui_wait_for_project (fixture);
  assert_work_is_there (fixture);
  g_assert_cmpstr (assay_document_find_run (fixture->document, 1)->name, ==, "Named later");
  g_assert_true (g_str_has_prefix (gui_get_title (fixture), "• study – "));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/project/save-move-reopen-replay", test_save_move_reopen_replay);
  gui_add_test ("/project/closing-asks", test_closing_asks);
  gui_add_test ("/project/relink", test_relink);
  gui_add_test ("/project/open-beside-other-work", test_open_beside_other_work);
  gui_add_test ("/project/recover-after-kill", test_recover_after_kill);
  gui_add_test ("/project/recover-in-place", test_recover_in_place);
  gui_add_test ("/project/saved-from-elsewhere", test_saved_from_elsewhere);
  gui_add_test ("/project/exports-spare-it", test_exports_spare_the_project);
  return g_test_run ();
}
