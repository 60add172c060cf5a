#include "figure-table.h"

#include <glib/gi18n-lib.h>

#include "figure/tabulate.h"
#include "parts.h"
#include "switcher.h"
#include "table-view.h"

/* A layer of the figure. */
typedef struct
{
  AssayFigure *figure;
  guint panel;
  const AssayLayer *layer;
  AssayDetail *detail; /* Of a raster, or NULL. */
} Sheet;

struct _AssayFigureTable
{
  GtkBox parent_instance;

  GArray *sheets;
  GCancellable *making;
  gboolean is_linked;

  AssayTableView *view;
  AssaySwitcher *switcher;
  GtkWidget *size;
};

G_DEFINE_FINAL_TYPE (AssayFigureTable, assay_figure_table, GTK_TYPE_BOX)

static guint selected_signal;

static Sheet
sheet_copy (const Sheet *sheet)
{
  return (Sheet){ assay_figure_ref (sheet->figure), sheet->panel, sheet->layer,
                  sheet->detail != NULL ? assay_detail_ref (sheet->detail) : NULL };
}

static void
sheet_clear (gpointer data)
{
  Sheet *sheet = data;

  assay_figure_unref (sheet->figure);
  g_clear_pointer (&sheet->detail, assay_detail_unref);
}

static void
sheet_free (gpointer sheet)
{
  sheet_clear (sheet);
  g_free (sheet);
}

static void
make_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Sheet *sheet = data;
  GError *error = NULL;
  AssayTable *table =
      assay_layer_tabulate (sheet->figure, sheet->panel, sheet->layer, sheet->detail, &error);

  if (table != NULL)
    g_task_return_pointer (task, table, (GDestroyNotify) assay_table_unref);
  else
    g_task_return_error (task, error);
}

static void
made_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  AssayFigureTable *self = data;
  const Sheet *sheet = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (AssayTable) table = g_task_propagate_pointer (G_TASK (result), &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_autofree char *size = table != NULL ? assay_table_describe_size (table) : NULL;

  assay_table_view_set_table (self->view, table);
  if (table != NULL && self->is_linked && assay_layer_has_rows (sheet->layer))
    assay_table_view_link (self->view, assay_table_get_column (table, 0), NULL);
  assay_label_show (self->size, table != NULL ? size : error->message);
}

static void
cancel (AssayFigureTable *self)
{
  g_cancellable_cancel (self->making);
  g_clear_object (&self->making);
}

static void
make_chosen (AssayFigureTable *self)
{
  const guint chosen = assay_switcher_get_selected (self->switcher);

  cancel (self);
  assay_table_view_set_table (self->view, NULL);
  assay_label_show (self->size, NULL);
  if (chosen >= self->sheets->len)
    return;

  const Sheet sheet = sheet_copy (&g_array_index (self->sheets, Sheet, chosen));

  self->making = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (NULL, self->making, made_cb, self);

  g_task_set_task_data (task, g_memdup2 (&sheet, sizeof sheet), sheet_free);
  g_task_run_in_thread (task, make_thread);
}

static void
selected_cb (AssayFigureTable *self, gpointer rows, int change)
{
  g_signal_emit (self, selected_signal, 0, rows, change);
}

static gboolean
assay_figure_table_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (ASSAY_FIGURE_TABLE (widget)->view));
}

static void
assay_figure_table_dispose (GObject *object)
{
  cancel (ASSAY_FIGURE_TABLE (object));
  g_clear_pointer (&ASSAY_FIGURE_TABLE (object)->sheets, g_array_unref);
  G_OBJECT_CLASS (assay_figure_table_parent_class)->dispose (object);
}

static void
assay_figure_table_class_init (AssayFigureTableClass *class)
{
  G_OBJECT_CLASS (class)->dispose = assay_figure_table_dispose;
  GTK_WIDGET_CLASS (class)->grab_focus = assay_figure_table_grab_focus;
  selected_signal = assay_selected_signal_new (ASSAY_TYPE_FIGURE_TABLE);
}

static void
assay_figure_table_init (AssayFigureTable *self)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->sheets = g_array_new (FALSE, FALSE, sizeof (Sheet));
  self->view = g_object_new (ASSAY_TYPE_TABLE_VIEW, NULL);
  self->switcher = g_object_new (ASSAY_TYPE_SWITCHER, "hexpand", TRUE, NULL);
  self->size = assay_line_new (NULL, "caption dim-label numeric");
  assay_widget_set_accessible_name (GTK_WIDGET (self->view), _ ("What the figure plots"));
  g_signal_connect_swapped (self->view, "selected", G_CALLBACK (selected_cb), self);
  g_signal_connect_swapped (self->switcher, "changed", G_CALLBACK (make_chosen), self);

  gtk_widget_add_css_class (bar, "page-bar");
  gtk_widget_add_css_class (GTK_WIDGET (self), "view");
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->switcher));
  gtk_box_append (GTK_BOX (bar), self->size);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                                "vexpand", TRUE, NULL));
  gtk_box_append (GTK_BOX (self), bar);
}

static gboolean
are_same (const GArray *a, const GArray *b)
{
  for (guint i = 0; a->len == b->len && i < a->len; i++)
    if (g_array_index (a, Sheet, i).layer != g_array_index (b, Sheet, i).layer
        || g_array_index (a, Sheet, i).detail != g_array_index (b, Sheet, i).detail)
      return FALSE;
  return a->len == b->len;
}

/* Of the layers that hold the data, or of those that are drawn around them. */
static void
add_sheets (AssayFigureTable *self, const AssayScene *scene, gboolean of_data, GPtrArray *titles)
{
  for (const AssaySceneLayer *item = scene->layers; item < scene->layers + scene->n_layers; item++)
    {
      const gboolean is_raster = item->layer->raster != NULL;

      if (!assay_layer_has_table (item->layer)
          || of_data != (is_raster || item->layer->rows != NULL))
        continue;

      const Sheet sheet = sheet_copy (
          &(Sheet){ scene->figure, item->panel, item->layer, is_raster ? item->detail : NULL });

      g_array_append_val (self->sheets, sheet);
      g_ptr_array_add (titles, assay_layer_describe (scene->figure, item->panel, item->layer));
    }
}

void
assay_figure_table_follow (AssayFigureTable *self, const AssayScene *scene)
{
  g_autoptr (GArray) old = self->sheets;
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);

  self->sheets = g_array_new (FALSE, FALSE, sizeof (Sheet));
  g_array_set_clear_func (self->sheets, sheet_clear);
  if (scene != NULL)
    {
      add_sheets (self, scene, TRUE, titles);
      add_sheets (self, scene, FALSE, titles);
    }
  if (are_same (old, self->sheets))
    return;
  g_ptr_array_add (titles, NULL);
  assay_switcher_set_titles (self->switcher, (const char *const *) titles->pdata);
  make_chosen (self);
}

void
assay_figure_table_set_selection (AssayFigureTable *self, const AssayRowSet *selection)
{
  self->is_linked = TRUE;
  assay_table_view_set_selection (self->view, selection);
}
