#include "batch-window.h"

#include <glib/gi18n-lib.h>

#include "chooser.h"
#include "common/export.h"
#include "data/output.h"
#include "engine/background.h"
#include "engine/registry.h"
#include "export/delivery.h"
#include "file-picker.h"
#include "model/export-job.h"
#include "option-words.h"
#include "parts.h"
#include "progress-strip.h"
#include "remarks.h"

struct _AssayBatchWindow
{
  AdwWindow parent_instance;

  const AssayPlugin *plugin;
  AssaySettings *settings;
  GPtrArray *spared;
  GStrv paths; /* These five may be NULL. */
  char *folder;
  AssayProgress *progress;
  AssayResult *unrecorded; /* Of a run that has ended, until its record is written. */
  GtkFileChooserNative *chooser;

  GtkWidget *choices, *analysis, *inputs, *output, *outcome, *apply;
  AssayProgressStrip *strip;
  AssayRemarks *warnings;
};

G_DEFINE_FINAL_TYPE (AssayBatchWindow, assay_batch_window, ADW_TYPE_WINDOW)

static char *
describe_inputs (const char *const *paths)
{
  const guint n = paths != NULL ? g_strv_length ((char **) paths) : 0;

  if (n == 0)
    return g_strdup (_ ("Choose them, or drop them here"));

  g_autofree char *name = g_filename_display_basename (paths[0]);

  if (n == 1)
    return g_steal_pointer (&name);
  return g_strdup_printf (g_dngettext (NULL, "%s and %u more", "%s and %u more", n - 1), name,
                          n - 1);
}

static gboolean
is_idle (const AssayBatchWindow *self)
{
  return self->progress == NULL && self->unrecorded == NULL;
}

static void
refresh (AssayBatchWindow *self)
{
  g_autofree char *inputs = describe_inputs ((const char *const *) self->paths);
  g_autofree char *folder = self->folder != NULL ? g_filename_display_name (self->folder) : NULL;

  g_object_set (self->inputs, "subtitle", inputs, NULL);
  g_object_set (self->output, "subtitle", folder != NULL ? folder : _ ("Not chosen yet"), NULL);
  gtk_widget_set_sensitive (self->choices, is_idle (self));
  gtk_widget_set_sensitive (self->apply,
                            self->paths != NULL && self->folder != NULL && is_idle (self));
  assay_progress_strip_follow (self->strip, self->progress, _ ("Running…"));
}

/* `result` has the warnings to list, or is NULL. */
static void
report (AssayBatchWindow *self, const char *text, gboolean failed, const AssayResult *result)
{
  guint n = 0;
  const char *const *warnings = result != NULL ? assay_result_get_warnings (result, &n) : NULL;
  g_autofree char *words = text != NULL ? assay_message_reword (text, self->plugin) : NULL;

  assay_label_show (self->outcome, words);
  assay_widget_set_class (self->outcome, "error", failed);
  assay_remarks_show (self->warnings, ASSAY_REMARK_WARNING, warnings, n, self->plugin);
  refresh (self);
}

/* Running */

static char *
describe_result (const AssayResult *result)
{
  const AssayTable *images = assay_result_find_table (result, "images");
  const gsize all = assay_table_get_rows (images), failed = assay_result_count_failures (result);

  if (failed == 0)
    return g_strdup_printf (g_dngettext (NULL, "Wrote %zu image.", "Wrote %zu images.", all), all);
  return g_strdup_printf (
      g_dngettext (NULL, "Wrote %zu of %zu image.", "Wrote %zu of %zu images.", all), all - failed,
      all);
}

static void
recorded_cb (GObject *object, GAsyncResult *outcome, gpointer window)
{
  g_autoptr (AssayBatchWindow) self = window;
  g_autoptr (AssayResult) result = g_steal_pointer (&self->unrecorded);
  g_autoptr (GError) error = NULL;
  const gboolean failed = !assay_export_job_run_finish (outcome, &error);
  g_autofree char *text = failed ? g_strdup (error->message) : describe_result (result);

  if (gtk_widget_get_visible (window))
    report (self, text, failed, result);
  else if (failed)
    assay_report_late_export (error);
  g_application_release (g_application_get_default ());
}

/* Its table says which file became which. Like any export, it goes on if the window closes. */
static void
record (AssayBatchWindow *self, const AssayResult *result)
{
  AssayExportJob *job = assay_export_job_new (result);

  self->unrecorded = assay_result_ref (result);
  job->spared = g_ptr_array_ref (self->spared);
  g_application_hold (g_application_get_default ());
  assay_export_job_run_async (job, self->folder, NULL, recorded_cb, g_object_ref (self));
}

static void
ran_cb (GObject *object, GAsyncResult *outcome, gpointer window)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayResult) result = assay_run_finish (outcome, &error);

  /* The window may be gone. */
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  AssayBatchWindow *self = window;

  g_clear_pointer (&self->progress, assay_progress_unref);
  if (result != NULL)
    record (self, result);
  report (self, error != NULL ? error->message : NULL, TRUE, NULL);
}

/* The record comes last, but is checked first, so that a long run is not done in vain. */
static gboolean
prepare_folder (const AssayBatchWindow *self, GError **error)
{
  g_autofree char *table = g_build_filename (self->folder, "images.csv", NULL);
  g_autofree char *result = g_build_filename (self->folder, ASSAY_RESULT_FILE, NULL);

  return assay_export_check_spared (self->spared, table, error)
         && assay_export_check_spared (self->spared, result, error)
         && assay_export_make_folder (self->folder, error);
}

static void
apply_cb (AssayBatchWindow *self)
{
  const AssayRequest request = { self->plugin, .settings = self->settings,
                                 .batch = (const char *const *) self->paths, .folder = self->folder,
                                 .spared = self->spared };
  g_autoptr (GError) error = NULL;

  if (prepare_folder (self, &error))
    {
      self->progress = assay_progress_new (NULL);
      assay_run_async (&request, self->progress, ran_cb, self);
    }
  report (self, error != NULL ? error->message : NULL, TRUE, NULL);
}

static void
stop (AssayBatchWindow *self)
{
  if (self->progress != NULL)
    assay_progress_cancel (self->progress);
  g_clear_pointer (&self->progress, assay_progress_unref);
}

static void
cancel_cb (AssayBatchWindow *self)
{
  stop (self);
  report (self, _ ("Cancelled. The images that were finished stay in the folder."), FALSE, NULL);
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  if (ASSAY_BATCH_WINDOW (widget)->progress != NULL)
    cancel_cb (ASSAY_BATCH_WINDOW (widget));
  else
    gtk_window_close (GTK_WINDOW (widget));
  return TRUE;
}

/* Choosing */

static void
take_files (AssayBatchWindow *self, const GSList *files, gboolean as_output)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (const GSList *file = files; file != NULL; file = file->next)
    {
      if (g_file_peek_path (file->data) == NULL)
        {
          report (self, _ ("Choose files and folders that are on this computer."), TRUE, NULL);
          return;
        }
      g_strv_builder_add (paths, g_file_peek_path (file->data));
    }
  if (files != NULL && as_output)
    {
      g_free (self->folder);
      self->folder = g_file_get_path (files->data);
    }
  else if (files != NULL)
    {
      g_strfreev (self->paths);
      self->paths = g_strv_builder_end (paths);
    }
  report (self, NULL, FALSE, NULL);
}

static gboolean
drop_cb (AssayBatchWindow *self, const GValue *value)
{
  if (is_idle (self))
    take_files (self, g_value_get_boxed (value), FALSE);
  return is_idle (self);
}

static void
take_answer (AssayBatchWindow *self, int response, gboolean as_output)
{
  g_autoslist (GFile) files = assay_chooser_take_files (&self->chooser, response);

  if (files != NULL)
    take_files (self, files, as_output);
}

static void
inputs_chosen_cb (AssayBatchWindow *self, int response)
{
  take_answer (self, response, FALSE);
}

static void
output_chosen_cb (AssayBatchWindow *self, int response)
{
  take_answer (self, response, TRUE);
}

static void
ask (AssayBatchWindow *self, const char *title, GtkFileChooserAction action, GCallback response)
{
  assay_chooser_new (&self->chooser, self, title, action, _ ("_Choose"), response);
  if (action == GTK_FILE_CHOOSER_ACTION_OPEN)
    {
      gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (self->chooser), TRUE);
      assay_file_chooser_add_filters (GTK_FILE_CHOOSER (self->chooser), ASSAY_FILE_IMAGE);
    }
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

static void
choose_files_cb (AssayBatchWindow *self)
{
  ask (self, _ ("Images"), GTK_FILE_CHOOSER_ACTION_OPEN, G_CALLBACK (inputs_chosen_cb));
}

static void
choose_folder_cb (AssayBatchWindow *self)
{
  ask (self, _ ("Folder of Images"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
       G_CALLBACK (inputs_chosen_cb));
}

static void
choose_output_cb (AssayBatchWindow *self)
{
  ask (self, _ ("Output Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
       G_CALLBACK (output_chosen_cb));
}

/* The window */

static void
assay_batch_window_dispose (GObject *object)
{
  AssayBatchWindow *self = ASSAY_BATCH_WINDOW (object);

  stop (self);
  assay_chooser_close (&self->chooser);
  g_clear_pointer (&self->settings, assay_settings_free);
  g_clear_pointer (&self->spared, g_ptr_array_unref);
  g_clear_pointer (&self->paths, g_strfreev);
  g_clear_pointer (&self->folder, g_free);
  G_OBJECT_CLASS (assay_batch_window_parent_class)->dispose (object);
}

static void
assay_batch_window_class_init (AssayBatchWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_batch_window_dispose;
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);

  g_type_ensure (ASSAY_TYPE_PROGRESS_STRIP);
  g_type_ensure (ASSAY_TYPE_REMARKS);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("batch-window"));
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, choices);
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, analysis);
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, inputs);
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, output);
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, outcome);
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, apply);
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, strip);
  gtk_widget_class_bind_template_child (widget_class, AssayBatchWindow, warnings);
  gtk_widget_class_bind_template_callback (widget_class, apply_cb);
  gtk_widget_class_bind_template_callback (widget_class, cancel_cb);
  gtk_widget_class_bind_template_callback (widget_class, choose_files_cb);
  gtk_widget_class_bind_template_callback (widget_class, choose_folder_cb);
  gtk_widget_class_bind_template_callback (widget_class, choose_output_cb);
}

static void
assay_batch_window_init (AssayBatchWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_swapped (target, "drop", G_CALLBACK (drop_cb), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}

void
assay_batch_window_present (AssayWindow *parent, const AssayPlugin *plugin,
                            const AssaySettings *settings, const char *const *paths)
{
  AssayBatchWindow *self = g_object_new (ASSAY_TYPE_BATCH_WINDOW, "transient-for", parent, NULL);
  g_autofree char *summary = assay_settings_describe (settings, plugin);

  self->plugin = plugin;
  self->settings = assay_settings_copy (settings);
  self->spared = assay_window_list_own_files (parent);
  self->paths = g_strdupv ((char **) paths);
  g_object_set (self->analysis, "title", assay_plugin_translate (plugin, plugin->title), "subtitle",
                summary, NULL);
  report (self, NULL, FALSE, NULL);
  gtk_window_present (GTK_WINDOW (self));
}
