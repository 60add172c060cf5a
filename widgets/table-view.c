#include "table-view.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "table-view-private.h"

G_DEFINE_FINAL_TYPE_WITH_CODE (AssayTableView, assay_table_view, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, NULL))

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

static gboolean
has_cells (AssayTableView *self)
{
  return self->grid != NULL && self->grid->rows > 0 && self->grid->columns > 0;
}

static double
get_offset (AssayTableView *self, GtkOrientation orientation)
{
  return gtk_adjustment_get_value (self->adjustments[orientation]);
}

static gboolean
find_cell (AssayTableView *self, double x, double y, AssayCell *cell)
{
  if (!has_cells (self) || x < self->grid->gutter || y < self->grid->row_height)
    return FALSE;
  x += get_offset (self, GTK_ORIENTATION_HORIZONTAL) - self->grid->gutter;
  y += get_offset (self, GTK_ORIENTATION_VERTICAL) - self->grid->row_height;
  *cell = (AssayCell){ (gsize) (y / self->grid->row_height),
                       assay_table_grid_find_column (self->grid, x) };
  return cell->row < self->grid->rows && x < self->grid->edges[self->grid->columns];
}

static char *
format_in_full (AssayTableView *self, AssayCell cell)
{
  return assay_column_format_cell (assay_table_get_column (self->grid->table, cell.column),
                                   cell.row);
}

void
assay_table_view_move_cursor (AssayTableView *self, double rows, double columns)
{
  const AssayTableGrid *grid = self->grid;
  const gsize row = (gsize) CLAMP (self->cursor.row + rows, 0, grid->rows - 1.0);
  const guint column = (guint) CLAMP (self->cursor.column + columns, 0, grid->columns - 1.0);

  self->cursor = (AssayCell){ row, column };
  gtk_adjustment_clamp_page (self->adjustments[GTK_ORIENTATION_HORIZONTAL], grid->edges[column],
                             grid->edges[column + 1]);
  gtk_adjustment_clamp_page (self->adjustments[GTK_ORIENTATION_VERTICAL],
                             (double) row * grid->row_height,
                             (double) (row + 1) * grid->row_height);
  assay_table_view_describe_cursor (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* Takes rows, pages and columns. */
static void
move_cb (GtkWidget *widget, const char *action, GVariant *steps)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (widget);
  double rows = 0, pages = 0, columns = 0;

  if (!has_cells (self))
    return;

  const int page = MAX (gtk_widget_get_height (widget) / self->grid->row_height - 2, 1);

  g_variant_get (steps, "(ddd)", &rows, &pages, &columns);
  g_clear_pointer (&self->base, assay_row_set_unref);
  assay_table_view_move_cursor (self, rows + pages * page, columns);
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (widget);
  g_autofree char *text = has_cells (self) ? format_in_full (self, self->cursor) : NULL;

  if (text != NULL)
    gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
}

static void
pressed_cb (AssayTableView *self, int presses, double x, double y, GtkEventController *click)
{
  AssayCell cell;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (!has_cells (self))
    return;

  /* A row is picked by its number too, or by the room after its last cell. */
  const double end = self->grid->gutter + self->grid->edges[self->grid->columns]
                     - get_offset (self, GTK_ORIENTATION_HORIZONTAL);

  if (find_cell (self, CLAMP (x, self->grid->gutter, end - 1), y, &cell))
    assay_table_view_pick (self, cell, gtk_event_controller_get_current_event_state (click));
}

/* A cell that is rounded or may be cut short shows itself in full. */
static gboolean
assay_table_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard,
                                GtkTooltip *tooltip)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (widget);
  AssayCell cell;

  if (by_keyboard || !find_cell (self, x, y, &cell))
    return FALSE;

  g_autofree char *text = format_in_full (self, cell);

  gtk_tooltip_set_text (tooltip, text);
  return g_utf8_strlen (text, -1) > 6;
}

static void
assay_table_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (widget);

  if (self->grid != NULL)
    assay_table_paint (self->grid, widget, snapshot, get_offset (self, GTK_ORIENTATION_HORIZONTAL),
                       get_offset (self, GTK_ORIENTATION_VERTICAL),
                       gtk_widget_is_focus (widget) ? &self->cursor : NULL, &self->marks);
}

static void
configure (GtkAdjustment *adjustment, double length, double page, double step)
{
  page = MAX (page, 1);
  gtk_adjustment_configure (adjustment, gtk_adjustment_get_value (adjustment), 0,
                            MAX (length, page), step, 0.9 * page, page);
}

static void
assay_table_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (widget);
  const AssayTableGrid *grid = self->grid;

  if (grid == NULL)
    return;
  configure (self->adjustments[GTK_ORIENTATION_HORIZONTAL], grid->edges[grid->columns],
             width - grid->gutter, grid->row_height);
  configure (self->adjustments[GTK_ORIENTATION_VERTICAL], (double) grid->rows * grid->row_height,
             height - grid->row_height, grid->row_height);
  if (self->wants_column)
    gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL],
                              grid->edges[self->cursor.column]);
  self->wants_column = FALSE;
  if (self->wants_reveal)
    assay_table_view_reveal_selection (self);
}

static void
set_adjustment (AssayTableView *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  g_autoptr (GtkAdjustment) old = self->adjustments[orientation];

  if (old != NULL)
    g_signal_handlers_disconnect_by_data (old, self);
  if (adjustment == NULL)
    adjustment = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  self->adjustments[orientation] = g_object_ref_sink (adjustment);
  g_signal_connect_object (adjustment, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
assay_table_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment (ASSAY_TABLE_VIEW (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
}

static void
assay_table_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object (value, ASSAY_TABLE_VIEW (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
assay_table_view_finalize (GObject *object)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (object);

  g_clear_pointer (&self->grid, assay_table_grid_free);
  g_clear_pointer (&self->marks.numbers, assay_column_unref);
  g_clear_pointer (&self->marks.selection, assay_row_set_unref);
  g_clear_pointer (&self->marks.excluded, assay_row_set_unref);
  g_clear_pointer (&self->base, assay_row_set_unref);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_HORIZONTAL]);
  g_clear_object (&self->adjustments[GTK_ORIENTATION_VERTICAL]);
  G_OBJECT_CLASS (assay_table_view_parent_class)->finalize (object);
}

static void
add_keys (GtkWidgetClass *class)
{
  static const struct
  {
    guint key;
    GdkModifierType modifiers;
    double rows, pages, columns;
  } moves[] = {
    { GDK_KEY_Up, .rows = -1 },
    { GDK_KEY_Down, .rows = 1 },
    { GDK_KEY_Left, .columns = -1 },
    { GDK_KEY_Right, .columns = 1 },
    { GDK_KEY_Page_Up, .pages = -1 },
    { GDK_KEY_Page_Down, .pages = 1 },
    { GDK_KEY_Home, .columns = -INFINITY },
    { GDK_KEY_End, .columns = INFINITY },
    { GDK_KEY_Home, GDK_CONTROL_MASK, .rows = -INFINITY },
    { GDK_KEY_End, GDK_CONTROL_MASK, .rows = INFINITY },
  };

  gtk_widget_class_install_action (class, "table.move", "(ddd)", move_cb);
  gtk_widget_class_install_action (class, "table.copy", NULL, copy_cb);
  for (gsize i = 0; i < G_N_ELEMENTS (moves); i++)
    {
      gtk_widget_class_add_binding_action (class, moves[i].key, moves[i].modifiers, "table.move",
                                           "(ddd)", moves[i].rows, moves[i].pages,
                                           moves[i].columns);
      if (moves[i].columns == 0)
        gtk_widget_class_add_binding_action (class, moves[i].key,
                                             moves[i].modifiers | GDK_SHIFT_MASK, "table.extend",
                                             "(ddd)", moves[i].rows, moves[i].pages, 0.0);
    }
  gtk_widget_class_add_binding_action (class, GDK_KEY_c, GDK_CONTROL_MASK, "table.copy", NULL);
}

static void
assay_table_view_class_init (AssayTableViewClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->set_property = assay_table_view_set_property;
  object_class->get_property = assay_table_view_get_property;
  object_class->finalize = assay_table_view_finalize;
  widget_class->snapshot = assay_table_view_snapshot;
  widget_class->size_allocate = assay_table_view_size_allocate;
  widget_class->query_tooltip = assay_table_view_query_tooltip;

  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  gtk_widget_class_set_css_name (widget_class, "tableview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
  add_keys (widget_class);
  assay_table_view_install_selecting (widget_class);
  assay_selected_signal_new (ASSAY_TYPE_TABLE_VIEW);
}

static void
assay_table_view_init (AssayTableView *self)
{
  GtkGesture *click = gtk_gesture_click_new ();

  g_object_set (self, "focusable", TRUE, "has-tooltip", TRUE, "overflow", GTK_OVERFLOW_HIDDEN,
                NULL);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (pressed_cb), self);
  g_signal_connect (self, "notify::has-focus", G_CALLBACK (gtk_widget_queue_draw), NULL);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
}

void
assay_table_view_set_table (AssayTableView *self, const AssayTable *table)
{
  if (table == (self->grid != NULL ? self->grid->table : NULL))
    return;
  assay_table_view_link (self, NULL, NULL);
  g_clear_pointer (&self->grid, assay_table_grid_free);
  if (table != NULL)
    self->grid = assay_table_grid_new (table, gtk_widget_get_pango_context (GTK_WIDGET (self)));
  self->cursor = (AssayCell){ 0 };
  gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL], 0);
  gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
assay_table_view_start_at_column (AssayTableView *self, guint column)
{
  if (!has_cells (self))
    return;
  self->cursor.column = MIN (column, self->grid->columns - 1);
  self->wants_column = TRUE;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

char *
assay_table_describe_size (const AssayTable *table)
{
  const gsize rows = assay_table_get_rows (table);
  const guint columns = assay_table_get_n_columns (table);
  g_autofree char *down = g_strdup_printf (g_dngettext (NULL, "%s row", "%s rows", rows),
                                           assay_format_count (rows).text);
  g_autofree char *across = g_strdup_printf (g_dngettext (NULL, "%s column", "%s columns", columns),
                                             assay_format_count (columns).text);

  /* Translators: "12 rows, 3 columns". */
  return g_strdup_printf (_ ("%s, %s"), down, across);
}
