/* Selecting rows, and the table behind the figure. */
#include "figure-view-private.h"

#include <glib/gi18n-lib.h>

#include "figure/readout.h"

typedef struct
{
  AssayFigure *figure;
  AssayBrush brush;
  AssayRowsChange change;
} Stroke;

static void
stroke_free (gpointer stroke)
{
  assay_figure_unref (((Stroke *) stroke)->figure);
  g_free (stroke);
}

static void
emit_selected (AssayFigureView *self, const AssayRowSet *rows, AssayRowsChange change)
{
  g_signal_emit_by_name (self, "selected", rows, change);
}

static void
collect_thread (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  const Stroke *stroke = data;

  /* The columns of a figure are in memory, so this fails only if it is cancelled. */
  g_task_return_pointer (task,
                         assay_brush_collect (&stroke->brush, stroke->figure, cancellable, NULL),
                         (GDestroyNotify) assay_row_set_unref);
}

static void
collected_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  AssayFigureView *self = ASSAY_FIGURE_VIEW (object);
  const Stroke *stroke = g_task_get_task_data (G_TASK (result));
  g_autoptr (AssayRowSet) rows = g_task_propagate_pointer (G_TASK (result), NULL);

  self->n_strokes--;
  if (rows != NULL)
    emit_selected (self, rows, stroke->change);
}

void
assay_figure_view_brush (AssayFigureView *self, AssayBrush brush, AssayRowsChange change)
{
  const Stroke stroke = { assay_figure_ref (assay_loader_get_scene (self->loader)->figure), brush,
                          change };

  if (self->brushing == NULL)
    self->brushing = g_cancellable_new ();

  g_autoptr (GTask) task = g_task_new (self, self->brushing, collected_cb, NULL);

  self->n_strokes++;
  g_task_set_task_data (task, g_memdup2 (&stroke, sizeof stroke), stroke_free);
  g_task_run_in_thread (task, collect_thread);
}

void
assay_figure_view_cancel_brushing (AssayFigureView *self)
{
  g_cancellable_cancel (self->brushing);
  g_clear_object (&self->brushing);
}

gboolean
assay_figure_view_can_select (AssayFigureView *self)
{
  const AssayScene *scene = assay_loader_get_scene (self->loader);

  return self->is_linked && scene != NULL && assay_figure_has_rows (scene->figure);
}

gboolean
assay_figure_view_is_selecting (AssayFigureView *self)
{
  return gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (self->select_toggle))
         && assay_figure_view_can_select (self);
}

AssayRowsChange
assay_rows_change_for_keys (GdkModifierType held)
{
  if ((held & GDK_CONTROL_MASK) == 0)
    return ASSAY_ROWS_REPLACE;
  return (held & GDK_SHIFT_MASK) != 0 ? ASSAY_ROWS_SUBTRACT : ASSAY_ROWS_ADD;
}

void
assay_figure_view_click (AssayFigureView *self, AssayPoint place, GdkModifierType held)
{
  const AssayScene *scene = assay_loader_get_scene (self->loader);
  const AssayRowsChange change = assay_rows_change_for_keys (held);
  AssayBrush brush;

  if (!assay_figure_view_can_select (self))
    return;
  if (assay_scene_brush_legend (scene, place, &brush))
    assay_figure_view_brush (self, brush, change);
  else if (change != ASSAY_ROWS_REPLACE || assay_figure_view_is_selecting (self))
    {
      const AssayReadout readout = assay_scene_read_out (scene, place);
      g_autoptr (AssayRowSet) row =
          readout.row > 0 ? assay_row_set_new_range (readout.row, readout.row) : NULL;

      g_free (readout.text);
      if (row != NULL)
        emit_selected (self, row, change == ASSAY_ROWS_ADD ? ASSAY_ROWS_TOGGLE : change);
    }
}

/* Of the first panel that has rows. */
static void
select_shown_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AssayFigureView *self = ASSAY_FIGURE_VIEW (widget);
  const AssayScene *scene = assay_loader_get_scene (self->loader);

  for (guint p = 0; assay_figure_view_can_select (self) && p < scene->layout->n_panels; p++)
    {
      const AssayGrip grip = assay_scene_find_brush_grip (
          scene, assay_rect_centre (scene->layout->panels[p].projection.area));

      if (grip.x || grip.y)
        {
          const AssayRect area = scene->layout->panels[grip.panel].projection.area;

          assay_figure_view_brush (self, assay_scene_brush_box (scene, grip, area),
                                   ASSAY_ROWS_REPLACE);
          return;
        }
    }
}

static void
toggle_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AssayFigureView *self = ASSAY_FIGURE_VIEW (widget);
  GtkWidget *toggle = g_str_equal (name, "figure.table") ? self->table_toggle : self->select_toggle;

  if (gtk_widget_is_visible (toggle))
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (toggle),
                                  !gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (toggle)));
}

void
assay_figure_view_install_selecting (GtkWidgetClass *widget_class)
{
  gtk_widget_class_install_action (widget_class, "figure.select", NULL, toggle_action);
  gtk_widget_class_install_action (widget_class, "figure.table", NULL, toggle_action);
  gtk_widget_class_install_action (widget_class, "figure.select-shown", NULL, select_shown_action);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_s, 0, "figure.select", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_t, 0, "figure.table", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_a, GDK_CONTROL_MASK,
                                       "figure.select-shown", NULL);
}

void
assay_figure_view_update_selecting (AssayFigureView *self)
{
  gtk_widget_set_visible (self->select_toggle, assay_figure_view_can_select (self));
  if (self->table == NULL)
    return;
  if (self->is_linked)
    assay_figure_table_set_selection (self->table, assay_loader_get_selection (self->loader));
  assay_figure_table_follow (self->table, assay_loader_get_scene (self->loader));
}

static void
table_toggled_cb (AssayFigureView *self)
{
  if (self->table != NULL)
    {
      gtk_widget_grab_focus (GTK_WIDGET (self));
      gtk_overlay_remove_overlay (GTK_OVERLAY (self->overlay),
                                  GTK_WIDGET (g_steal_pointer (&self->table)));
      return;
    }

  self->table = g_object_new (ASSAY_TYPE_FIGURE_TABLE, NULL);
  g_signal_connect_swapped (self->table, "selected", G_CALLBACK (emit_selected), self);
  gtk_overlay_add_overlay (GTK_OVERLAY (self->overlay), GTK_WIDGET (self->table));
  gtk_widget_grab_focus (GTK_WIDGET (self->table));
  assay_figure_view_update_selecting (self);
}

void
assay_figure_view_add_selecting (AssayFigureView *self)
{
  self->select_toggle = assay_figure_view_add_tool (
      self, GTK_TYPE_TOGGLE_BUTTON, "assay-select-symbolic", _ ("Select Rows (S)"),
      _ ("Drag a box, or click a point or an entry of the legend. Hold Ctrl to add rows, and Ctrl "
         "and Shift to take them away"));
  self->table_toggle =
      assay_figure_view_add_tool (self, GTK_TYPE_TOGGLE_BUTTON, "assay-tables-symbolic",
                                  _ ("Show as Table (T)"), _ ("Lists what the figure plots"));
  gtk_widget_set_margin_top (self->select_toggle, 8);
  g_signal_connect_swapped (self->select_toggle, "toggled",
                            G_CALLBACK (assay_figure_view_update_readout), self);
  g_signal_connect_swapped (self->table_toggle, "toggled", G_CALLBACK (table_toggled_cb), self);
}

void
assay_figure_view_set_selection (AssayFigureView *self, const AssayRowSet *selection)
{
  g_return_if_fail (ASSAY_IS_FIGURE_VIEW (self));

  if (self->is_linked && selection == assay_loader_get_selection (self->loader))
    return;
  self->is_linked = TRUE;
  assay_loader_set_selection (self->loader, selection);
  assay_figure_view_refresh (self);
}
