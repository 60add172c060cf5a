#include "selection/plot-page.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "column-picker.h"
#include "model/plot.h"
#include "model/selection.h"
#include "parts.h"

/* What a plot is made of. */
typedef struct
{
  AssayPreview *preview;
  AssaySettings *settings;
  gsize unplaced;
} Request;

/* The controls of one axis. */
typedef struct
{
  AssayOption option;
  const char *log_option;
  AdwBin *place;
  GtkWidget *log;
  char *shown; /* What its picker says. */
} Side;

struct _AssayPlotPage
{
  GtkBox parent_instance;

  AssayPages *pages;
  AdwViewStackPage *page;
  AssayDocument *document;
  gboolean filling; /* The controls are following the document, not the user. */

  Request latest; /* Zeroed if there is none. */
  GCancellable *making;

  AssayFigureView *view;
  Side sides[2];
  GtkWidget *note;
};

G_DEFINE_FINAL_TYPE (AssayPlotPage, assay_plot_page, GTK_TYPE_BOX)

static void
request_clear (Request *request)
{
  g_clear_pointer (&request->preview, assay_preview_unref);
  g_clear_pointer (&request->settings, assay_settings_free);
}

static void
request_free (gpointer request)
{
  request_clear (request);
  g_free (request);
}

static void
cancel (AssayPlotPage *self)
{
  g_cancellable_cancel (self->making);
  g_clear_object (&self->making);
  request_clear (&self->latest);
}

static void
make_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Request *request = data;
  GError *error = NULL;
  AssayFigure *figure =
      assay_plot_new (request->preview, request->settings, &request->unplaced, &error);

  if (figure != NULL)
    g_task_return_pointer (task, figure, (GDestroyNotify) assay_figure_unref);
  else
    g_task_return_error (task, error);
}

static void
made_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  AssayPlotPage *self = data;
  const gsize unplaced = ((Request *) g_task_get_task_data (G_TASK (result)))->unplaced;
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayFigure) figure = g_task_propagate_pointer (G_TASK (result), &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_autofree char *note = g_strdup_printf (
      g_dngettext (NULL, "%s row is not drawn: a value is missing, or not positive on a log axis.",
                   "%s rows are not drawn: a value is missing, or not positive on a log axis.",
                   unplaced),
      assay_format_count (unplaced).text);

  assay_label_show (self->note, error != NULL ? error->message : unplaced > 0 ? note : NULL);
  assay_pages_set_content (self->pages, "plot", figure, NULL);
}

static void
picked_cb (AssayPlotPage *self, const char *text, GtkWidget *picker)
{
  Side *side = &self->sides[gtk_widget_get_parent (picker) == GTK_WIDGET (self->sides[1].place)];

  g_free (side->shown);
  side->shown = *text != '\0' ? g_strdup (text) : NULL;
  assay_document_set_plot_option (self->document, side->option.name, side->shown);
}

/* A toggle is named after its option. */
static void
log_toggled_cb (AssayPlotPage *self, GtkToggleButton *toggle)
{
  if (!self->filling)
    assay_document_set_plot_option (self->document, gtk_widget_get_name (GTK_WIDGET (toggle)),
                                    gtk_toggle_button_get_active (toggle) ? "true" : NULL);
}

static void
show_side (AssayPlotPage *self, Side *side, gboolean has_new_columns)
{
  const AssayTable *table = self->latest.preview->columns[0];
  const char *text = assay_settings_get (self->latest.settings, side->option.name);
  const AssayColumn *column = text != NULL ? assay_table_find (table, text, NULL) : NULL;
  const gboolean takes_log = column == NULL || assay_column_get_type (column) == ASSAY_COLUMN_NUMBER
                             || assay_column_get_type (column) == ASSAY_COLUMN_COUNT;

  if (has_new_columns || g_strcmp0 (text, side->shown) != 0)
    {
      GtkWidget *picker = assay_column_picker_new (
          table, &side->option, NULL, side->option.required ? NULL : _ ("Row Number"), text);

      assay_widget_set_accessible_name (picker, side->option.label);
      g_signal_connect_swapped (picker, "edited", G_CALLBACK (picked_cb), self);
      adw_bin_set_child (side->place, picker);
      g_free (side->shown);
      side->shown = g_strdup (text);
    }
  self->filling = TRUE;
  gtk_widget_set_sensitive (side->log, takes_log);
  gtk_toggle_button_set_active (
      GTK_TOGGLE_BUTTON (side->log),
      takes_log && assay_settings_get (self->latest.settings, side->log_option) != NULL);
  self->filling = FALSE;
}

static void
follow (AssayPlotPage *self, const AssayPreview *preview, const AssaySettings *settings)
{
  const AssayPreview *old = self->latest.preview;
  const gboolean has_new_columns = old == NULL || old->columns[0] != preview->columns[0];

  if (!has_new_columns && old->kept == preview->kept && old->listed == preview->listed
      && assay_settings_equal (settings, self->latest.settings))
    return;

  const Request request = { assay_preview_ref (preview), assay_settings_copy (settings) };

  cancel (self);
  self->latest = (Request){ assay_preview_ref (preview), assay_settings_copy (settings) };
  self->making = g_cancellable_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (self->sides); i++)
    show_side (self, &self->sides[i], has_new_columns);

  g_autoptr (GTask) task = g_task_new (NULL, self->making, made_cb, self);

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), request_free);
  g_task_run_in_thread (task, make_thread);
}

static void
changed_cb (AssayPlotPage *self)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const AssayPreview *preview = source != NULL ? source->preview : NULL;
  AdwViewStack *stack = assay_pages_get_stack (self->pages);

  if (preview == NULL && adw_view_stack_get_visible_child (stack) == GTK_WIDGET (self))
    adw_view_stack_set_visible_child_name (stack, "figures");
  adw_view_stack_page_set_visible (self->page, preview != NULL);

  /* Another file's points must not be brushed for this one's. */
  if (self->latest.preview != NULL
      && (preview == NULL || preview->order->inputs[0] != self->latest.preview->order->inputs[0]))
    {
      cancel (self);
      assay_label_show (self->note, NULL);
      assay_pages_set_content (self->pages, "plot", NULL, NULL);
    }
  if (preview == NULL || adw_view_stack_get_visible_child (stack) != GTK_WIDGET (self))
    return;

  g_autoptr (AssaySettings) settings = assay_source_dup_plot_settings (source);

  assay_figure_view_set_styles (self->view, source->styles);
  assay_figure_view_set_selection (self->view, source->selection);
  follow (self, preview, settings);
}

static void
selected_cb (AssayPlotPage *self, const AssayRowSet *rows, AssayRowsChange change)
{
  assay_document_select_rows (self->document, change, rows);
}

static void
assay_plot_page_dispose (GObject *object)
{
  AssayPlotPage *self = ASSAY_PLOT_PAGE (object);

  cancel (self);
  for (gsize i = 0; i < G_N_ELEMENTS (self->sides); i++)
    g_clear_pointer (&self->sides[i].shown, g_free);
  G_OBJECT_CLASS (assay_plot_page_parent_class)->dispose (object);
}

static void
assay_plot_page_class_init (AssayPlotPageClass *class)
{
  G_OBJECT_CLASS (class)->dispose = assay_plot_page_dispose;
}

static void
add_side (AssayPlotPage *self, GtkBox *bar, Side *side, const char *letter, const char *log_name)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", letter, "margin-start", 6, NULL);

  side->option.type = ASSAY_OPTION_COLUMNS;
  side->option.any_type = TRUE;
  side->option.max_items = 1;
  side->place = g_object_new (ADW_TYPE_BIN, "name", side->option.name, "hexpand", TRUE, NULL);
  /* Translators: short for logarithmic. */
  side->log = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "name", side->log_option, "label", _ ("Log"),
                            "tooltip-text", log_name, NULL);
  assay_widget_set_accessible_name (side->log, log_name);
  g_signal_connect_swapped (side->log, "toggled", G_CALLBACK (log_toggled_cb), self);
  gtk_box_append (bar, label);
  gtk_box_append (bar, GTK_WIDGET (side->place));
  gtk_box_append (bar, side->log);
}

static void
assay_plot_page_init (AssayPlotPage *self)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->sides[0] = (Side){ { "x", _ ("Column for X") }, "log-x" };
  self->sides[1] = (Side){ { "y", _ ("Column for Y"), .required = TRUE }, "log-y" };
  add_side (self, GTK_BOX (bar), &self->sides[0], _ ("X"), _ ("Logarithmic X Axis"));
  add_side (self, GTK_BOX (bar), &self->sides[1], _ ("Y"), _ ("Logarithmic Y Axis"));
  gtk_widget_add_css_class (bar, "page-bar");
  gtk_widget_add_css_class (bar, "plot-bar");

  self->view = g_object_new (ASSAY_TYPE_FIGURE_VIEW, "name", "plot_view", "vexpand", TRUE, NULL);
  self->note = assay_paragraph_new (NULL, "caption dim-label plot-note");
  gtk_widget_hide (self->note);
  g_signal_connect_swapped (self->view, "selected", G_CALLBACK (selected_cb), self);

  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->view));
  gtk_box_append (GTK_BOX (self), self->note);
  gtk_box_append (GTK_BOX (self), bar);
}

void
assay_plot_page_add (AssayPages *pages, AssayDocument *document)
{
  AssayPlotPage *self = g_object_new (ASSAY_TYPE_PLOT_PAGE, NULL);

  self->pages = pages;
  self->document = document;
  self->page = assay_pages_add (pages, "plot", _ ("Plot"), "assay-plot-symbolic", GTK_WIDGET (self),
                                self->view);
  g_signal_connect (self, "map", G_CALLBACK (changed_cb), NULL);
  assay_document_watch (document, self, NULL, G_CALLBACK (changed_cb));
}
