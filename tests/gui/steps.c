#include "steps.h"

#include <glib/gstdio.h>
#include <string.h>

#include "figure-view-private.h"
#include "project/project.h"
#include "sources/import-window.h"

char *
gui_make_path (Fixture *fixture, const char *name)
{
  return g_build_filename (fixture->folder, name, NULL);
}

void
gui_follow_window (Fixture *fixture, AssayWindow *window)
{
  g_set_weak_pointer (&fixture->window, window);
  fixture->document = assay_window_get_document (window);
  assay_document_set_quick_seconds (fixture->document, 0);
}

void
gui_start_again (Fixture *fixture)
{
  if (fixture->window != NULL)
    gtk_window_close (GTK_WINDOW (fixture->window));
  WAIT_UNTIL (fixture->window == NULL);
  gui_follow_window (fixture, assay_window_new (GTK_APPLICATION (g_application_get_default ())));
  gtk_window_present (GTK_WINDOW (fixture->window));
}

void
gui_wait_for_project (Fixture *fixture)
{
  AssayKeeper *keeper = assay_window_get_keeper (fixture->window);

  WAIT_UNTIL (!assay_keeper_is_blank (keeper) && assay_keeper_get_progress (keeper) == NULL);
  gui_settle (fixture);
}

void
gui_save_as (Fixture *fixture, const char *name)
{
  g_autofree char *path = gui_make_path (fixture, name);

  gui_activate (fixture, "save-as");
  gui_choose_file (path);
  WAIT_UNTIL (gui_is_enabled (fixture, "save"));
}

void
gui_rename_file (Fixture *fixture, const char *name, const char *new_name)
{
  g_autofree char *from = gui_make_path (fixture, name), *to = gui_make_path (fixture, new_name);

  g_assert_no_errno (g_rename (from, to));
}

gboolean
gui_has_draft_of (const char *text)
{
  g_autofree char *drafts = g_build_filename (g_get_user_state_dir (), "assay", "drafts", NULL);
  g_autoptr (GDir) listing = g_dir_open (drafts, 0, NULL);
  const char *name = listing != NULL ? g_dir_read_name (listing) : NULL;
  g_autofree char *path = g_build_filename (drafts, name, "draft.assay", NULL);
  g_autofree char *content = NULL;

  return g_file_get_contents (path, &content, NULL, NULL) && strstr (content, text) != NULL;
}

const char *
gui_get_title (Fixture *fixture)
{
  return gtk_window_get_title (GTK_WINDOW (fixture->window));
}

const AssayScene *
gui_wait_for_scene (AssayFigureView *view, const char *name)
{
  WAIT_UNTIL (
      assay_loader_get_scene (view->loader) != NULL && !assay_figure_view_is_busy (view)
      && g_str_equal (assay_figure_get_name (assay_loader_get_figure (view->loader)), name));
  return assay_loader_get_scene (view->loader);
}

void
gui_assert_rows (const AssayRowSet *rows, const char *expected)
{
  g_autofree char *list = assay_row_set_format (rows);

  g_assert_cmpstr (list, ==, expected);
}

GtkWindow *
gui_wait_for_preview (Fixture *fixture)
{
  GtkWindow *preview = gui_get_dialog (fixture);

  WAIT_UNTIL (!assay_import_window_is_reading (ASSAY_IMPORT_WINDOW (preview)));
  return preview;
}

const AssayRun *
gui_wait_for_run (Fixture *fixture, guint number)
{
  WAIT_UNTIL (assay_document_find_run (fixture->document, number) != NULL
              || assay_document_get_problem (fixture->document) != NULL);
  gui_settle (fixture);
  if (assay_document_get_problem (fixture->document) != NULL)
    g_error ("%s", assay_document_get_problem (fixture->document)->message);
  g_assert_false (assay_document_is_stale (fixture->document));
  g_assert_cmpuint (assay_document_get_current_run (fixture->document)->number, ==, number);
  return assay_document_get_current_run (fixture->document);
}

double
gui_get_cell (const AssayTable *table, const char *column, gsize row)
{
  g_assert_nonnull (assay_table_find (table, column, NULL));
  g_assert_cmpuint (row, <, assay_table_get_rows (table));
  return assay_column_get_number (assay_table_find (table, column, NULL), row);
}
