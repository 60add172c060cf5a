#include "figure-window.h"

#include <glib/gi18n-lib.h>

#include "delivery.h"
#include "figure/style-parts.h"
#include "model/styles.h"
#include "option-words.h"
#include "parts.h"
#include "sheet-preview.h"
#include "style-form.h"
#include "window-private.h"

#define ASSAY_TYPE_FIGURE_WINDOW (assay_figure_window_get_type ())
G_DECLARE_FINAL_TYPE (AssayFigureWindow, assay_figure_window, ASSAY, FIGURE_WINDOW, AdwWindow)

struct _AssayFigureWindow
{
  AdwWindow parent_instance;

  /* As they were when it opened, whatever run lands meanwhile. */
  AssayFigure *figure;
  AssayExportJob *job;
  GHashTable *styles; /* Where the style is kept, or NULL. */

  gboolean edited;
  gboolean valid; /* Whether each value is good by itself. */

  AdwWindowTitle *title;
  AssaySheetPreview *preview;
  AssayStyleForm *form;
  GtkDropDown *format;
  GtkWidget *export, *problem;
};

G_DEFINE_FINAL_TYPE (AssayFigureWindow, assay_figure_window, ADW_TYPE_WINDOW)

/* In the order of the drop-down. */
static const AssayFigureFormat formats[] = { ASSAY_FIGURE_PDF, ASSAY_FIGURE_SVG, ASSAY_FIGURE_PNG };

static AssayWindow *
get_parent (AssayFigureWindow *self)
{
  return ASSAY_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (self)));
}

static void
update_actions (AssayFigureWindow *self)
{
  const gboolean ready = self->valid && !assay_sheet_preview_has_failed (self->preview);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "sheet.export", ready);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "sheet.copy", ready);
}

static void
follow_form (AssayFigureWindow *self)
{
  const AssaySettings *style = assay_style_form_get_settings (self->form);
  g_autoptr (AssayFigure) restyled = assay_figure_restyle (self->figure, style);
  g_autoptr (GError) error = NULL;

  self->valid = assay_style_check (style, &error);

  g_autofree char *problem = self->valid ? NULL : assay_message_reword (error->message, NULL);

  assay_label_show (self->problem, problem);
  if (self->valid)
    assay_sheet_preview_show (self->preview, restyled, self->job->result);
  update_actions (self);
}

static void
form_changed_cb (AssayFigureWindow *self)
{
  self->edited = TRUE;
  follow_form (self);
}

static void
start_from (AssayFigureWindow *self, const AssaySettings *style)
{
  guint n_timings = 0;

  if (self->job->result != NULL)
    assay_result_get_timings (self->job->result, &n_timings);
  assay_style_form_fill (self->form, self->figure, style, n_timings > 0);
  follow_form (self);
}

static void
reset_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AssayFigureWindow *self = ASSAY_FIGURE_WINDOW (widget);
  g_autoptr (AssaySettings) style = assay_style_new_for_paper ();

  self->edited = TRUE;
  start_from (self, style);
}

static void
deliver_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AssayFigureWindow *self = ASSAY_FIGURE_WINDOW (widget);
  AssayWindow *parent = get_parent (self);
  AssayExportJob *job = g_steal_pointer (&self->job);

  assay_export_job_set_figure (job, self->figure, assay_style_form_get_settings (self->form));
  job->format = formats[gtk_drop_down_get_selected (self->format)];
  self->edited = TRUE;
  gtk_window_close (GTK_WINDOW (self));

  if (g_str_equal (action, "sheet.copy"))
    assay_window_export_to_clipboard (parent, job);
  else
    assay_window_export_to_file (parent, job, _ ("Export Figure"),
                                 assay_figure_get_name (job->figure),
                                 assay_figure_format_get_suffix (job->format));
}

/* However it closes, the work on the figure is kept, as one step for Undo. */
static gboolean
assay_figure_window_close_request (GtkWindow *window)
{
  AssayFigureWindow *self = ASSAY_FIGURE_WINDOW (window);

  if (self->edited && self->styles != NULL)
    {
      g_autoptr (AssaySettings) style =
          assay_style_dup_good (assay_style_form_get_settings (self->form));

      assay_document_set_style (get_parent (self)->document, self->styles,
                                assay_figure_get_name (self->figure), style);
    }
  return GTK_WINDOW_CLASS (assay_figure_window_parent_class)->close_request (window);
}

static void
assay_figure_window_finalize (GObject *object)
{
  AssayFigureWindow *self = ASSAY_FIGURE_WINDOW (object);

  g_clear_pointer (&self->figure, assay_figure_unref);
  g_clear_pointer (&self->job, assay_export_job_free);
  g_clear_pointer (&self->styles, g_hash_table_unref);
  G_OBJECT_CLASS (assay_figure_window_parent_class)->finalize (object);
}

static void
assay_figure_window_class_init (AssayFigureWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = assay_figure_window_finalize;
  GTK_WINDOW_CLASS (class)->close_request = assay_figure_window_close_request;

  g_type_ensure (ASSAY_TYPE_SHEET_PREVIEW);
  g_type_ensure (ASSAY_TYPE_STYLE_FORM);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("figure-window"));
  gtk_widget_class_bind_template_child (widget_class, AssayFigureWindow, title);
  gtk_widget_class_bind_template_child (widget_class, AssayFigureWindow, preview);
  gtk_widget_class_bind_template_child (widget_class, AssayFigureWindow, form);
  gtk_widget_class_bind_template_child (widget_class, AssayFigureWindow, format);
  gtk_widget_class_bind_template_child (widget_class, AssayFigureWindow, export);
  gtk_widget_class_bind_template_child (widget_class, AssayFigureWindow, problem);
  gtk_widget_class_bind_template_callback (widget_class, form_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_actions);

  gtk_widget_class_install_action (widget_class, "sheet.export", NULL, deliver_cb);
  gtk_widget_class_install_action (widget_class, "sheet.copy", NULL, deliver_cb);
  gtk_widget_class_install_action (widget_class, "sheet.reset", NULL, reset_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_e, GDK_CONTROL_MASK, "sheet.export",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK | GDK_ALT_MASK,
                                       "sheet.copy", NULL);
}

static void
assay_figure_window_init (AssayFigureWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
assay_figure_window_present (AssayWindow *parent)
{
  AssayFigureWindow *self = g_object_new (ASSAY_TYPE_FIGURE_WINDOW, "transient-for", parent, NULL);
  GHashTable *styles = assay_figure_view_get_styles (assay_pages_get_figure_view (parent->pages));
  const AssaySettings *stored = assay_window_get_figure_style (parent);
  g_autoptr (AssaySettings) style =
      stored != NULL ? assay_settings_copy (stored) : assay_style_new_for_paper ();
  g_autofree AssayViewport *zoom = assay_pages_dup_viewport (parent->pages);

  self->figure = assay_figure_ref (assay_pages_get_figure (parent->pages));
  self->job = assay_window_make_figure_job (parent);
  self->styles = styles != NULL ? g_hash_table_ref (styles) : NULL;
  adw_window_title_set_subtitle (self->title, assay_figure_get_title (self->figure));
  assay_style_take_zoom (style, self->figure, zoom);
  start_from (self, style);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (self->export);
}
