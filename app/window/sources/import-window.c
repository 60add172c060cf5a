#include "import-window.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "import-advice.h"
#include "import-form.h"
#include "line-view.h"
#include "model/sources.h"
#include "parts.h"
#include "switcher.h"
#include "table-view.h"

struct _AssayImportWindow
{
  AdwWindow parent_instance;

  AssayDocument *document;
  AssayOrigin *origin; /* With the options that the window opened with. */
  AssayInput *input;   /* Of the source, if it is open. */
  char *problem;       /* That the whole file has under those options, or NULL. */

  AssayProgress *progress; /* Of the glance on its way. */
  AssayGlance *glance;     /* The latest to land. */

  AdwWindowTitle *title;
  AssayImportForm *form;
  AssayLineView *line_view;
  AssayImportAdvice *advice;
  AssaySwitcher *switcher;
  AssayTableView *table_view;
  GtkWidget *panes, *size, *spinner, *read;
};

G_DEFINE_FINAL_TYPE (AssayImportWindow, assay_import_window, ADW_TYPE_WINDOW)

typedef struct
{
  AssayOrigin *origin;
  AssayInput *earlier;
  AssayProgress *progress;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  assay_origin_unref (request->origin);
  g_clear_pointer (&request->earlier, assay_input_unref);
  assay_progress_unref (request->progress);
  g_free (request);
}

static char *
describe_size (const AssayGlance *glance)
{
  const AssayTable *table = assay_input_get_table (glance->input);
  const gsize rows = assay_table_get_rows (table);

  if (!glance->is_partial)
    return assay_table_describe_size (table);
  return g_strdup_printf (g_dngettext (NULL, "The first %s row", "The first %s rows", rows),
                          assay_format_count (rows).text);
}

static void
show_table (AssayImportWindow *self)
{
  const AssayGlance *glance = self->glance;
  const gboolean is_read = glance != NULL && glance->input != NULL;
  g_autofree char *size = is_read ? describe_size (glance) : NULL;
  const AssayTable *table = NULL;

  if (is_read)
    table = assay_switcher_get_selected (self->switcher) == 0
                ? assay_input_get_table (glance->input)
                : assay_result_find_table (glance->inspection, "columns");
  assay_table_view_set_table (self->table_view, table);
  assay_label_show (self->size, size);
}

static gboolean
is_unchanged (AssayImportWindow *self)
{
  return assay_settings_equal (assay_import_form_get_settings (self->form), self->origin->reading);
}

static void
show_glance (AssayImportWindow *self)
{
  const AssayGlance *glance = self->glance;
  const char *failure = glance->failure;

  /* The fault may lie beyond the beginning. */
  if (failure == NULL && is_unchanged (self))
    failure = self->problem;

  /* A half typed option says nothing of the format, so the lines stay. */
  if (glance->options != NULL)
    assay_line_view_show (self->line_view, glance);
  assay_import_form_show (self->form, glance, failure);
  assay_import_advice_show (self->advice, glance->input, failure,
                            assay_import_form_get_settings (self->form));
  gtk_widget_set_sensitive (self->read, glance->failure == NULL || glance->is_partial);
  show_table (self);
}

static void
glance_thread (GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  g_autoptr (GError) error = NULL;
  AssayGlance *glance =
      assay_origin_glance (request->origin, request->earlier, request->progress, &error);

  if (glance == NULL)
    {
      glance = g_new0 (AssayGlance, 1);
      glance->failure = g_strdup (error->message);
    }
  g_task_return_pointer (task, glance, (GDestroyNotify) assay_glance_free);
}

static void
set_progress (AssayImportWindow *self, AssayProgress *progress)
{
  if (self->progress != NULL)
    assay_progress_cancel (self->progress);
  g_clear_pointer (&self->progress, assay_progress_unref);
  self->progress = progress;
}

static void
show_waiting (AssayImportWindow *self)
{
  gtk_spinner_set_spinning (GTK_SPINNER (self->spinner), self->progress != NULL);
  assay_widget_set_class (self->panes, "stale", self->progress != NULL);
}

/* What was cancelled gives no glance, and its window may be gone. */
static void
glanced_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  AssayImportWindow *self = data;
  AssayGlance *glance = g_task_propagate_pointer (G_TASK (result), NULL);

  if (glance == NULL)
    return;
  g_clear_pointer (&self->glance, assay_glance_free);
  self->glance = glance;
  set_progress (self, NULL);
  show_waiting (self);
  show_glance (self);
}

static void
glance_again (AssayImportWindow *self)
{
  set_progress (self, assay_progress_new (NULL));

  g_autoptr (GTask) task =
      g_task_new (NULL, assay_progress_get_cancellable (self->progress), glanced_cb, self);
  const Request request = {
    assay_origin_new_reading (self->origin, assay_import_form_get_settings (self->form)),
    self->input != NULL ? assay_input_ref (self->input) : NULL,
    assay_progress_ref (self->progress),
  };

  g_task_set_task_data (task, g_memdup2 (&request, sizeof request), request_free);
  g_task_run_in_thread (task, glance_thread);

  /* Return may follow a correction sooner than its glance does. */
  gtk_widget_set_sensitive (self->read, TRUE);
  show_waiting (self);
}

static void
header_picked_cb (AssayImportWindow *self, guint line)
{
  g_autofree char *skip = line > 1 ? g_strdup_printf ("%u", line - 1) : NULL;

  assay_import_form_set (self->form, "skip", skip);
  assay_import_form_set (self->form, "header", "yes");
}

static void
advice_taken_cb (AssayImportWindow *self, const char *option, const char *value)
{
  if (value != NULL)
    assay_import_form_set (self->form, option, value);
  assay_import_form_focus (self->form, option);
}

static void
read_clicked_cb (AssayImportWindow *self)
{
  g_autoptr (AssayOrigin) origin =
      assay_origin_new_reading (self->origin, assay_import_form_get_settings (self->form));
  const AssaySource *open = assay_document_find_content (self->document, origin);

  if (open != NULL && assay_origin_equal (open->origin, origin)
      && assay_input_can_read_again (open->input))
    assay_document_select (self->document, open);
  else
    assay_document_open_origin (self->document, origin);
  gtk_window_destroy (GTK_WINDOW (self));
}

static void
assay_import_window_dispose (GObject *object)
{
  AssayImportWindow *self = ASSAY_IMPORT_WINDOW (object);

  set_progress (self, NULL);
  G_OBJECT_CLASS (assay_import_window_parent_class)->dispose (object);
  g_clear_pointer (&self->glance, assay_glance_free);
  g_clear_pointer (&self->origin, assay_origin_unref);
  g_clear_pointer (&self->input, assay_input_unref);
  g_clear_pointer (&self->problem, g_free);
  g_clear_object (&self->document);
}

static void
assay_import_window_class_init (AssayImportWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_import_window_dispose;

  g_type_ensure (ASSAY_TYPE_IMPORT_ADVICE);
  g_type_ensure (ASSAY_TYPE_IMPORT_FORM);
  g_type_ensure (ASSAY_TYPE_LINE_VIEW);
  g_type_ensure (ASSAY_TYPE_SWITCHER);
  g_type_ensure (ASSAY_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("import-window"));
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, title);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, form);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, line_view);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, advice);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, table_view);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, panes);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, size);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, spinner);
  gtk_widget_class_bind_template_child (widget_class, AssayImportWindow, read);
  gtk_widget_class_bind_template_callback (widget_class, glance_again);
  gtk_widget_class_bind_template_callback (widget_class, show_table);
  gtk_widget_class_bind_template_callback (widget_class, header_picked_cb);
  gtk_widget_class_bind_template_callback (widget_class, advice_taken_cb);
  gtk_widget_class_bind_template_callback (widget_class, read_clicked_cb);
}

static void
assay_import_window_init (AssayImportWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  assay_switcher_set_titles (self->switcher, (const char *[]){ _ ("Rows"), _ ("Columns"), NULL });
  gtk_window_set_focus (GTK_WINDOW (self), self->read);
}

GtkWindow *
assay_import_window_new (GtkWindow *parent, AssayDocument *document, const AssayOrigin *origin)
{
  AssayImportWindow *self = g_object_new (ASSAY_TYPE_IMPORT_WINDOW, "transient-for", parent, NULL);
  const AssaySource *open = assay_document_find_content (document, origin);
  const AssayProblem *problem = assay_document_get_problem (document);

  self->document = g_object_ref (document);
  self->origin = assay_origin_ref (origin);
  self->input = open != NULL ? assay_input_ref (open->input) : NULL;
  if (problem != NULL && problem->origin == origin)
    self->problem = g_strdup (problem->message);
  adw_window_title_set_subtitle (self->title, origin->title);
  assay_import_form_fill (self->form, origin->reading);
  glance_again (self);
  return GTK_WINDOW (self);
}

gboolean
assay_import_window_is_reading (AssayImportWindow *self)
{
  return self->progress != NULL;
}
