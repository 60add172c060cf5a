#include "devices-window.h"

#include <glib/gi18n-lib.h>

#include "chooser.h"
#include "device-list.h"
#include "engine/bench.h"
#include "engine/registry.h"
#include "export/delivery.h"
#include "figure-view.h"
#include "model/export-job.h"
#include "parts.h"
#include "progress-strip.h"
#include "remarks.h"
#include "table-view.h"

#define OF_PARENT "assay-devices-window"

struct _AssayDevicesWindow
{
  AdwWindow parent_instance;

  AssayDocument *document; /* NULL once the window has closed. */
  const AssayGpus *listed_gpus;
  AssayResult *result;
  AssayProgress *progress; /* While it measures, or reads what was measured. */
  GtkFileChooserNative *chooser;

  GtkWidget *devices, *measure;
  GtkListBox *analyses; /* The overview, and then each plugin. */
  AssayProgressStrip *strip;
  AdwToastOverlay *toasts;
  AssayRemarks *warnings;
  GtkStack *content;
  AdwStatusPage *empty;
  AssayFigureView *figure_view;
  AssayTableView *table_view;
};

G_DEFINE_FINAL_TYPE (AssayDevicesWindow, assay_devices_window, ADW_TYPE_WINDOW)

/* That of the overview is all of them. */
static const AssayPlugin *const *
get_chosen_plugins (AssayDevicesWindow *self, guint *n)
{
  const AssayPlugin *const *plugins = assay_registry_get_plugins (n);
  const int row = gtk_list_box_row_get_index (gtk_list_box_get_selected_row (self->analyses));

  if (row == 0)
    return plugins;
  *n = 1;
  return plugins + row - 1;
}

static const char *
get_chosen_name (AssayDevicesWindow *self)
{
  return gtk_widget_get_name (GTK_WIDGET (gtk_list_box_get_selected_row (self->analyses)));
}

static const AssayFigure *
find_chosen_figure (AssayDevicesWindow *self)
{
  guint n = 0;
  const AssayFigure *const *figures =
      self->result != NULL ? assay_result_get_figures (self->result, &n) : NULL;

  for (guint i = 0; i < n; i++)
    if (g_str_equal (assay_figure_get_name (figures[i]), get_chosen_name (self)))
      return figures[i];
  return NULL;
}

static void
update (AssayDevicesWindow *self)
{
  if (self->document == NULL || gtk_list_box_get_selected_row (self->analyses) == NULL)
    return;

  const AssayFigure *figure = find_chosen_figure (self);
  const gboolean is_overview = g_str_equal (get_chosen_name (self), "overview");

  assay_figure_view_set_figure (self->figure_view, figure);
  assay_table_view_set_table (
      self->table_view,
      figure != NULL ? assay_result_find_table (self->result, get_chosen_name (self)) : NULL);
  gtk_stack_set_visible_child_name (self->content, figure != NULL ? "measured" : "empty");
  adw_status_page_set_title (self->empty,
                             self->progress != NULL ? _ ("Measuring…") : _ ("Not Measured Yet"));
  gtk_button_set_label (GTK_BUTTON (self->measure),
                        is_overview ? _ ("_Measure All") : _ ("_Measure This Analysis"));
  assay_progress_strip_follow (self->strip, self->progress, _ ("Measuring…"));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "speed.measure", self->progress == NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "speed.export", figure != NULL);
}

/* Measuring */

static void start_bench (AssayDevicesWindow *self, const AssayPlugin *const *plugins, guint n);

static void
show_warning (AssayDevicesWindow *self, const char *message)
{
  assay_remarks_show (self->warnings, ASSAY_REMARK_WARNING, &message, 1, NULL);
}

static void
measured_cb (GObject *object, GAsyncResult *outcome, gpointer data)
{
  g_autoptr (AssayDevicesWindow) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayResult) result = assay_bench_finish (outcome, &error);
  guint n;

  g_clear_pointer (&self->progress, assay_progress_unref);
  g_application_release (g_application_get_default ());
  if (self->document == NULL)
    return;

  if (result != NULL)
    {
      const char *const *warnings = assay_result_get_warnings (result, &n);

      assay_remarks_show (self->warnings, ASSAY_REMARK_WARNING, warnings, n, NULL);
      g_clear_pointer (&self->result, assay_result_unref);
      self->result = g_steal_pointer (&result);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    start_bench (self, NULL, 0); /* The analyses that were done by then are stored. */
  else
    show_warning (self, error->message);
  update (self);
}

static void
start_bench (AssayDevicesWindow *self, const AssayPlugin *const *plugins, guint n)
{
  g_autoptr (AssaySettings) settings = assay_settings_new ();
  const AssaySettings *engine = assay_document_get_engine_settings (self->document);

  assay_settings_set (settings, "threads", n > 0 ? assay_settings_get (engine, "threads") : NULL);
  self->progress = assay_progress_new (NULL);

  /* The program must not end under the bench's thread. */
  g_application_hold (g_application_get_default ());
  assay_bench_async (&(AssayBenchRequest){ plugins, n, settings, .with_stored = TRUE },
                     self->progress, measured_cb, g_object_ref (self));
  update (self);
}

static void
measure_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint n;
  const AssayPlugin *const *plugins = get_chosen_plugins (ASSAY_DEVICES_WINDOW (widget), &n);

  start_bench (ASSAY_DEVICES_WINDOW (widget), plugins, n);
}

static void
cancel_cb (AssayDevicesWindow *self)
{
  if (self->progress != NULL)
    assay_progress_cancel (self->progress);
}

static gboolean
escape_cb (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  if (ASSAY_DEVICES_WINDOW (widget)->progress != NULL)
    cancel_cb (ASSAY_DEVICES_WINDOW (widget));
  else
    gtk_window_close (GTK_WINDOW (widget));
  return TRUE;
}

/* Exporting */

static void
exported_cb (GObject *object, GAsyncResult *outcome, gpointer data)
{
  g_autoptr (AssayDevicesWindow) self = data;
  g_autoptr (GError) error = NULL;
  const gboolean written = assay_export_job_run_finish (outcome, &error);

  g_application_release (g_application_get_default ());
  if (self->document != NULL && written)
    adw_toast_overlay_add_toast (self->toasts, adw_toast_new (_ ("Exported")));
  else if (self->document != NULL)
    show_warning (self, error->message);
  else if (!written)
    assay_report_late_export (error);
}

static void
export_response_cb (AssayDevicesWindow *self, int response)
{
  g_autoptr (GObject) chooser = g_object_ref (G_OBJECT (self->chooser));
  g_autoslist (GFile) files = assay_chooser_take_files (&self->chooser, response);

  if (response != GTK_RESPONSE_ACCEPT)
    return;
  if (files == NULL || g_file_peek_path (files->data) == NULL)
    {
      show_warning (self, _ ("Choose a folder on this computer to export to."));
      return;
    }
  g_application_hold (g_application_get_default ());
  assay_export_job_run_async (g_object_steal_data (chooser, "job"), g_file_peek_path (files->data),
                              NULL, exported_cb, g_object_ref (self));
}

/* The parameter is the suffix of the figure's or the table's file, or "" for a folder of all. */
static void
export_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AssayDevicesWindow *self = ASSAY_DEVICES_WINDOW (widget);
  const char *suffix = g_variant_get_string (parameter, NULL);
  g_autofree char *name = g_strdup_printf ("%s-speed.%s", get_chosen_name (self), suffix);
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));
  AssayExportJob *job = assay_export_job_new (self->result);

  job->spared = assay_window_list_own_files (ASSAY_WINDOW (parent));
  assay_chooser_new (&self->chooser, self, _ ("Export Speeds"),
                     *suffix != '\0' ? GTK_FILE_CHOOSER_ACTION_SAVE
                                     : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                     _ ("_Export"), G_CALLBACK (export_response_cb));
  if (*suffix != '\0')
    {
      if (g_str_equal (suffix, "csv"))
        job->table = assay_result_find_table (self->result, get_chosen_name (self));
      else
        job->figure = find_chosen_figure (self);
      assay_export_job_set_format (job, suffix);
      gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (self->chooser), name);
    }
  g_object_set_data_full (G_OBJECT (self->chooser), "job", job,
                          (GDestroyNotify) assay_export_job_free);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (self->chooser));
}

/* The window */

static void
document_changed_cb (AssayDevicesWindow *self)
{
  if (self->document == NULL || assay_document_get_gpus (self->document) == self->listed_gpus)
    return;
  self->listed_gpus = assay_document_get_gpus (self->document);
  assay_device_list_fill (self->devices, self->listed_gpus);
}

/* Work under way keeps the window from being disposed of, so this is where it ends. */
static void
assay_devices_window_unrealize (GtkWidget *widget)
{
  AssayDevicesWindow *self = ASSAY_DEVICES_WINDOW (widget);
  GtkWindow *parent = gtk_window_get_transient_for (GTK_WINDOW (self));

  if (parent != NULL)
    g_object_set_data (G_OBJECT (parent), OF_PARENT, NULL);
  gtk_window_set_transient_for (GTK_WINDOW (self), NULL);
  assay_chooser_close (&self->chooser);
  g_clear_object (&self->document);
  cancel_cb (self);
  GTK_WIDGET_CLASS (assay_devices_window_parent_class)->unrealize (widget);
}

static void
assay_devices_window_finalize (GObject *object)
{
  g_clear_pointer (&ASSAY_DEVICES_WINDOW (object)->result, assay_result_unref);
  G_OBJECT_CLASS (assay_devices_window_parent_class)->finalize (object);
}

static void
assay_devices_window_class_init (AssayDevicesWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_devices_window_finalize;
  widget_class->unrealize = assay_devices_window_unrealize;

  gtk_widget_class_install_action (widget_class, "speed.measure", NULL, measure_cb);
  gtk_widget_class_install_action (widget_class, "speed.export", "s", export_cb);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, escape_cb, NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Return, GDK_CONTROL_MASK,
                                       "speed.measure", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_e, GDK_CONTROL_MASK, "speed.export",
                                       "s", "pdf");

  g_type_ensure (ASSAY_TYPE_FIGURE_VIEW);
  g_type_ensure (ASSAY_TYPE_PROGRESS_STRIP);
  g_type_ensure (ASSAY_TYPE_REMARKS);
  g_type_ensure (ASSAY_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("devices-window"));
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, devices);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, measure);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, analyses);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, strip);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, warnings);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, content);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, empty);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, figure_view);
  gtk_widget_class_bind_template_child (widget_class, AssayDevicesWindow, table_view);
  gtk_widget_class_bind_template_callback (widget_class, update);
  gtk_widget_class_bind_template_callback (widget_class, cancel_cb);
}

static void
add_analysis (AssayDevicesWindow *self, const char *name, const char *title)
{
  gtk_list_box_append (self->analyses, g_object_new (GTK_TYPE_LIST_BOX_ROW, "name", name, "child",
                                                     assay_line_new (title, NULL), NULL));
}

static void
assay_devices_window_init (AssayDevicesWindow *self)
{
  guint n;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  gtk_widget_init_template (GTK_WIDGET (self));
  assay_device_list_fill (self->devices, NULL);
  add_analysis (self, "overview", _ ("Overview"));
  for (guint i = 0; i < n; i++)
    add_analysis (self, plugins[i]->name, assay_plugin_translate (plugins[i], plugins[i]->title));

  GtkListBoxRow *first = gtk_list_box_get_row_at_index (self->analyses, 0);

  gtk_list_box_select_row (self->analyses, first);
  gtk_window_set_focus (GTK_WINDOW (self), GTK_WIDGET (first));
}

void
assay_devices_window_present (GtkWindow *parent, AssayDocument *document)
{
  AssayDevicesWindow *self = g_object_get_data (G_OBJECT (parent), OF_PARENT);

  if (self == NULL)
    {
      self = g_object_new (ASSAY_TYPE_DEVICES_WINDOW, "transient-for", parent, NULL);
      self->document = g_object_ref (document);
      g_object_set_data (G_OBJECT (parent), OF_PARENT, self);
      assay_document_watch (document, self, NULL, G_CALLBACK (document_changed_cb));
      document_changed_cb (self);
      start_bench (self, NULL, 0);
    }
  gtk_window_present (GTK_WINDOW (self));
}
