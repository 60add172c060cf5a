/* Opening a project, in the window that has room for it. */
#include <glib/gi18n-lib.h>

#include "model/project/file.h"
#include "project-private.h"
#include "sources/recent.h"

AssayWindow *
assay_window_make_room (AssayWindow *self, const AssayProject *project)
{
  if (!assay_keeper_has_room (self->project->keeper, project))
    self = assay_window_new (gtk_window_get_application (GTK_WINDOW (self)));
  assay_window_want_view (self, project->view);
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

/* Two windows on one file would overwrite each other's work. */
static gboolean
present_if_open (AssayWindow *self, const char *path)
{
  for (const GList *item =
           gtk_application_get_windows (gtk_window_get_application (GTK_WINDOW (self)));
       item != NULL; item = item->next)
    if (ASSAY_IS_WINDOW (item->data)
        && g_strcmp0 (assay_keeper_get_path (assay_window_get_keeper (item->data)), path) == 0)
      {
        AssayWindow *window = item->data;

        gtk_window_present (GTK_WINDOW (window));
        assay_window_toast (window, _ ("This project is open already"));
        return TRUE;
      }
  return FALSE;
}

typedef struct
{
  gpointer errand;
  char *path;
} Opening;

static void
loaded_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autofree Opening *opening = data;
  g_autofree char *path = opening->path;
  AssayWindow *self = assay_window_end_errand (opening->errand);
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayProject) project = assay_project_load_finish (result, &error);

  if (self == NULL || present_if_open (self, path))
    return;
  if (project == NULL)
    {
      assay_document_report (self->document, error->message);
      return;
    }

  AssayWindow *window = assay_window_make_room (self, project);

  assay_keeper_open (window->project->keeper, g_steal_pointer (&project), path);
  assay_recent_add (path);
}

void
assay_window_open_project (AssayWindow *self, const char *path)
{
  Opening *opening = g_new (Opening, 1);

  *opening = (Opening){ assay_window_begin_errand (self), g_canonicalize_filename (path, NULL) };
  assay_project_load_async (opening->path, loaded_cb, opening);
}
