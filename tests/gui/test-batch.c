/* Applying the current settings to many images. */
#include <sys/stat.h>

#include "engine/background.h"
#include "images.h"
#include "steps.h"
#include "support/files.h"
#include "support/runs.h"

static GtkWindow *
open_batch_after (Fixture *fixture, const char *words, const char *image)
{
  gui_launch (fixture, words, image);
  gui_settle (fixture);
  gui_activate (fixture, "batch");
  return gui_get_dialog (fixture);
}

static void
choose (GtkWindow *dialog, const char *button, const char *path)
{
  g_signal_emit_by_name (gui_find (dialog, button), "clicked");
  gui_choose_file (path);
}

static void
apply (GtkWindow *dialog)
{
  g_assert_true (gtk_widget_is_sensitive (gui_find (dialog, "apply")));
  g_signal_emit_by_name (gui_find (dialog, "apply"), "clicked");
}

static char *
read_listing (Fixture *fixture)
{
  g_autofree char *table = gui_make_path (fixture, "images.csv");

  return read_file (table);
}

static void
test_folder (Fixture *fixture)
{
  g_autofree char *first = gui_write_image (fixture, "a.png", 8, 1);
  g_autofree char *words = g_strconcat ("median-filter --radius 2 --reference ", first, NULL);

  g_free (gui_write_file (fixture, "b<i>.png", "\x89PNG\r\n\x1a\nand no more"));
  g_free (gui_write_image (fixture, "c.png", 16, 1));
  g_assert_false (gui_is_enabled (fixture, "batch"));

  GtkWindow *dialog = open_batch_after (fixture, words, first);

  g_assert_true (gui_shows (dialog, "Radius: 2"));
  g_assert_false (gui_shows (dialog, "Reference"));
  choose (dialog, "choose_folder", fixture->folder);
  g_assert_false (gtk_widget_is_sensitive (gui_find (dialog, "apply")));
  choose (dialog, "choose_output", fixture->folder);
  apply (dialog);
  WAIT_UNTIL (gui_shows (dialog, "Wrote 2 of 3 images."));
  g_assert_true (gui_shows (gui_find (dialog, "warnings"), "b<i>.png"));
  gui_assert_image (fixture, "a-filtered.png", FALSE);
  gui_assert_image (fixture, "c-filtered.png", FALSE);
  gui_assert_image (fixture, "a.png", TRUE);

  g_autofree char *rows = read_listing (fixture);
  g_autofree char *record = gui_make_path (fixture, "result.json");

  assert_contains (rows, "c-filtered.png");
  g_assert_true (g_file_test (record, G_FILE_TEST_EXISTS));

  gui_drop_file (dialog, first);
  apply (dialog);
  WAIT_UNTIL (gui_shows (dialog, "Wrote 1 image."));
  g_assert_false (gui_shows (dialog, "b<i>.png"));
}

/* Neither of the project's files is an input of the batch. */
static void
test_spares_project (Fixture *fixture)
{
  g_autofree char *image = gui_write_image (fixture, "a.png", 8, 1);
  g_autofree char *kept = gui_write_image (fixture, "a-filtered.png", 8, 1);
  GtkWindow *dialog = open_batch_after (fixture, "median-filter", kept);

  gui_drop_file (dialog, image);
  choose (dialog, "choose_output", fixture->folder);
  apply (dialog);
  WAIT_UNTIL (gui_shows (dialog, "Wrote 1 image."));
  gui_assert_image (fixture, "a-filtered.png", TRUE);
  gui_assert_image (fixture, "a-2-filtered.png", FALSE);
  gtk_window_close (dialog);

  gui_open (fixture, "images.csv", "a,b\n1,2\n");
  gui_launch (fixture, "median-filter", fixture->folder);
  dialog = gui_get_dialog (fixture);
  choose (dialog, "choose_output", fixture->folder);
  apply (dialog);
  g_assert_true (gui_shows (dialog, "images.csv is part of this project"));

  g_autofree char *rows = read_listing (fixture);

  g_assert_cmpstr (rows, ==, "a,b\n1,2\n");
}

/* The table is a pipe, which holds the record up until it is read, and a folder is in the way of
 * the rest. */
static void
test_close_while_recording (Fixture *fixture)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  g_autofree char *table = gui_make_path (fixture, "images.csv");
  g_autofree char *record = gui_make_path (fixture, "result.json");
  g_autofree char *image = gui_write_image (fixture, "a.png", 8, 1);
  GtkWindow *dialog = open_batch_after (fixture, "median-filter", image);

  gui_drop_file (dialog, image);
  choose (dialog, "choose_output", fixture->folder);
  g_assert_no_errno (mkfifo (table, 0600));
  g_assert_no_errno (mkdir (record, 0700));
  apply (dialog);
  assay_background_drain ();
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  g_assert_false (gui_shows (dialog, "Wrote"));
  gtk_window_close (dialog);

  g_autofree char *rows = read_listing (fixture);

  assert_contains (rows, "a-filtered.png");
  WAIT_UNTIL (g_list_length (gtk_application_get_windows (application)) == 2);

  const GList *windows = gtk_application_get_windows (application);
  GtkWindow *message = windows->data != fixture->window ? windows->data : windows->next->data;

  g_assert_true (gui_shows (message, "result.json"));
  gtk_window_close (message);
}

static void
test_cancel (Fixture *fixture)
{
  g_autofree char *first = gui_write_image (fixture, "a.png", 16, 1);

  gui_launch (fixture, "median-filter --radius 15 --passes 1000 --repeat 10000", fixture->folder);

  GtkWindow *dialog = gui_get_dialog (fixture);

  choose (dialog, "choose_output", first);
  apply (dialog);
  g_assert_true (gui_shows (dialog, "Cannot write to the folder"));

  choose (dialog, "choose_output", fixture->folder);
  apply (dialog);
  WAIT_UNTIL (gui_shows (gui_find (dialog, "strip"), "Cancel"));
  gui_press (dialog, "Escape");
  g_assert_true (gui_shows (dialog, "Cancelled"));
  assay_background_drain ();

  /* Closing the window must end the run too, or the fixture would wait for ever. */
  apply (dialog);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/batch/folder", test_folder);
  gui_add_test ("/batch/spares-project", test_spares_project);
  gui_add_test ("/batch/close-while-recording", test_close_while_recording);
  gui_add_test ("/batch/cancel", test_cancel);
  return g_test_run ();
}
