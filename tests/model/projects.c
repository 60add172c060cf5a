#include "projects.h"

#include <glib/gstdio.h>

static void
run_test (gconstpointer test)
{
  enter_test_folder ();
  g_assert_no_errno (g_mkdir ("work", 0700));
  ((void (*) (void)) (gsize) test) ();
}

void
projects_add_test (const char *path, void (*test) (void))
{
  g_test_add_data_func (path, (gconstpointer) (gsize) test, run_test);
}

void
copy_sample (void)
{
  static const char *const names[] = { "sample.assay", "line.csv", "starts.csv" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *text =
          read_file (g_test_get_filename (G_TEST_DIST, "model/format-1", names[i], NULL));
      g_autofree char *path = g_build_filename ("work", names[i], NULL);

      write_file (path, text);
    }
}

AssayProject *
must_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  AssayProject *project = assay_project_load (path, &error);

  g_assert_no_error (error);
  return project;
}

void
kept_settle (Kept *self)
{
  while (assay_keeper_get_progress (self->keeper) != NULL)
    g_main_context_iteration (NULL, TRUE);
  session_settle (&self->session);
}

Kept
kept_open (const char *path)
{
  Kept self = { { assay_document_new () } };

  assay_document_set_quick_seconds (self.session.document, 0);
  self.keeper = assay_keeper_new (self.session.document);
  if (path != NULL)
    assay_keeper_open (self.keeper, must_load (path), path);
  kept_settle (&self);
  return self;
}

void
kept_clear (Kept *self)
{
  kept_settle (self);
  assay_keeper_close (self->keeper);
  g_object_unref (self->keeper);
  g_object_unref (self->session.document);
}

static void
keep_result_cb (GObject *object, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

gboolean
kept_save (Kept *self, const char *path, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  assay_keeper_save_async (self->keeper, path, keep_result_cb, &result);
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  return assay_keeper_save_finish (self->keeper, result, error);
}
