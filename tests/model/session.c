#include "session.h"

#include <glib/gstdio.h>
#include <math.h>

#include "engine/registry.h"

static gboolean
is_busy (AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);

  return assay_document_get_gpus (document) == NULL
         || assay_document_get_load_progress (document) != NULL
         || assay_document_get_run_progress (document) != NULL
         || (source != NULL && !assay_source_is_previewed (source));
}

void
session_settle (Session *self)
{
  while (is_busy (self->document))
    g_main_context_iteration (NULL, TRUE);
}

void
session_open_line (Session *self, const char *path, double slope)
{
  g_autoptr (GString) text = g_string_new ("x,y\n");

  for (int row = 1; row <= 40; row++)
    g_string_append_printf (text, "%d,%.3f\n", row,
                            slope * row + 1 + 0.1 * sin (row) + (row % 25 == 5 ? 50 : 0));
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  assay_document_open (self->document, path, NULL);
  session_settle (self);
}

void
session_set (Session *self, const char *option, const char *text)
{
  g_autoptr (AssaySettings) settings =
      assay_settings_copy (assay_document_get_current (self->document)->chosen->settings);

  assay_settings_set (settings, option, text);
  assay_document_set_settings (self->document, settings);
}

const char *
session_get (Session *self, const char *option)
{
  return assay_settings_get (assay_document_get_current (self->document)->chosen->settings, option);
}

const AssayRun *
session_run (Session *self, const char *option, const char *text)
{
  if (option != NULL)
    session_set (self, option, text);
  assay_document_run (self->document);
  session_settle (self);
  g_assert_null (assay_document_get_problem (self->document));
  return assay_document_get_current_run (self->document);
}

guint
session_count_runs (Session *self)
{
  guint n = 0;

  assay_document_get_runs (self->document, &n);
  return n;
}

typedef struct
{
  void (*run) (Session *self);
} Test;

static void
run_test (gconstpointer test)
{
  g_autofree char *folder = g_dir_make_tmp ("assay-test-XXXXXX", NULL);
  g_autofree char *path = g_build_filename (folder, "line.csv", NULL);
  Session self = { assay_document_new (), folder, path };

  assay_document_set_quick_seconds (self.document, 0);
  assay_document_set_gesture_seconds (self.document, INFINITY);
  session_open_line (&self, path, 2);
  assay_document_choose_plugin (self.document, assay_registry_find ("regression", NULL));
  assay_document_forget_undo (self.document);
  ((const Test *) test)->run (&self);
  session_settle (&self);
  g_assert_finalize_object (self.document);

  g_autoptr (GDir) files = g_dir_open (folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (files)) != NULL;)
    {
      g_autofree char *file = g_build_filename (folder, name, NULL);

      g_remove (file);
    }
  g_rmdir (folder);
}

void
session_add_test (const char *path, void (*test) (Session *self))
{
  g_test_add_data_func_full (path, g_memdup2 (&(Test){ test }, sizeof (Test)), run_test, g_free);
}
