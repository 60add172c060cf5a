/* Picking rows, and finding those that were picked elsewhere. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "data/row-numbers.h"
#include "table-view-private.h"

/* Rows that stay in view above one that is scrolled to. */
#define ROWS_OF_CONTEXT 3

static gboolean
can_select (AssayTableView *self)
{
  return self->marks.numbers != NULL && self->grid->rows > 0;
}

static void
emit_selected (AssayTableView *self, const AssayRowSet *rows, AssayRowsChange change)
{
  self->is_picking = TRUE;
  g_signal_emit_by_name (self, "selected", rows, change);
  self->is_picking = FALSE;
  assay_table_view_describe_cursor (self);
}

static void
pick_between (AssayTableView *self, gsize a, gsize b, const AssayRowSet *beside,
              AssayRowsChange change)
{
  g_autoptr (AssayRowSet) between =
      assay_row_numbers_collect (self->marks.numbers, MIN (a, b), MAX (a, b));
  g_autoptr (AssayRowSet) rows = assay_row_set_change (between, ASSAY_ROWS_ADD, beside);

  emit_selected (self, rows, change);
}

static void
extend_from (AssayTableView *self, gsize start)
{
  if (self->base == NULL)
    {
      self->anchor = start;
      self->base = assay_row_set_change (self->marks.selection, ASSAY_ROWS_ADD, NULL);
    }
  pick_between (self, self->anchor, self->cursor.row, self->base, ASSAY_ROWS_REPLACE);
}

static void
pick_cursor (AssayTableView *self, AssayRowsChange change)
{
  g_clear_pointer (&self->base, assay_row_set_unref);
  pick_between (self, self->cursor.row, self->cursor.row, NULL, change);
}

void
assay_table_view_pick (AssayTableView *self, AssayCell cell, GdkModifierType held)
{
  const gsize start = self->cursor.row;

  self->cursor = cell;
  assay_table_view_move_cursor (self, 0, 0);
  if (can_select (self) && (held & GDK_SHIFT_MASK) != 0)
    extend_from (self, start);
  else if (can_select (self))
    pick_cursor (self, (held & GDK_CONTROL_MASK) != 0 ? ASSAY_ROWS_TOGGLE : ASSAY_ROWS_REPLACE);
}

/* Takes what "table.move" does. */
static void
extend_cb (GtkWidget *widget, const char *action, GVariant *steps)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (widget);
  const gsize start = self->cursor.row;
  AssayRowSet *base = g_steal_pointer (&self->base);

  gtk_widget_activate_action_variant (widget, "table.move", steps);
  self->base = base;
  if (can_select (self))
    extend_from (self, start);
}

static void
toggle_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (can_select (ASSAY_TABLE_VIEW (widget)))
    pick_cursor (ASSAY_TABLE_VIEW (widget), ASSAY_ROWS_TOGGLE);
}

static void
select_all_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AssayTableView *self = ASSAY_TABLE_VIEW (widget);

  g_clear_pointer (&self->base, assay_row_set_unref);
  if (can_select (self))
    pick_between (self, 0, self->grid->rows - 1, NULL, ASSAY_ROWS_REPLACE);
}

void
assay_table_view_install_selecting (GtkWidgetClass *class)
{
  gtk_widget_class_install_action (class, "table.extend", "(ddd)", extend_cb);
  gtk_widget_class_install_action (class, "table.toggle", NULL, toggle_cb);
  gtk_widget_class_install_action (class, "table.select-all", NULL, select_all_cb);
  gtk_widget_class_add_binding_action (class, GDK_KEY_space, 0, "table.toggle", NULL);
  gtk_widget_class_add_binding_action (class, GDK_KEY_a, GDK_CONTROL_MASK, "table.select-all",
                                       NULL);
}

/* The cells are only paint, so this is what a screen reader gets of them. */
void
assay_table_view_describe_cursor (AssayTableView *self)
{
  const AssayCell at = self->cursor;
  const gsize row = assay_table_marks_get_row (&self->marks, at.row);
  g_autofree char *header = assay_table_grid_format_header (self->grid, at.column);
  g_autofree char *cell = assay_table_grid_format_cell (self->grid, at.row, at.column);

  /* Translators: the number of a row, the heading of a column, and the cell there. */
  g_autofree char *words = g_strdup_printf (
      assay_row_set_contains (self->marks.selection, row)  ? _ ("Selected row %s, %s: %s")
      : assay_row_set_contains (self->marks.excluded, row) ? _ ("Excluded row %s, %s: %s")
                                                           : _ ("Row %s, %s: %s"),
      assay_format_count (assay_table_grid_get_row_number (self->grid, at.row)).text, header, cell);

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, words,
                                  -1);
}

static void
go_to_row (AssayTableView *self, gsize row)
{
  GtkAdjustment *down = self->adjustments[GTK_ORIENTATION_VERTICAL];
  const double height = self->grid->row_height, top = (double) row * height;
  const double offset = gtk_adjustment_get_value (down);

  if (top < offset || top + height > offset + gtk_adjustment_get_page_size (down))
    gtk_adjustment_set_value (down, top - ROWS_OF_CONTEXT * height);
  self->cursor.row = row;
  g_clear_pointer (&self->base, assay_row_set_unref);
  assay_table_view_move_cursor (self, 0, 0);
}

/* The first selected row from the top of the view on, which may well be in view. */
void
assay_table_view_reveal_selection (AssayTableView *self)
{
  const double offset = gtk_adjustment_get_value (self->adjustments[GTK_ORIENTATION_VERTICAL]);
  const gsize top = (gsize) ceil (offset / self->grid->row_height);
  gsize row = top > 0 ? top - 1 : self->grid->rows;

  self->wants_reveal = FALSE;
  if (can_select (self)
      && assay_row_numbers_find (self->marks.numbers, self->marks.selection, TRUE, &row))
    go_to_row (self, row);
}

gboolean
assay_table_view_find_selected (AssayTableView *self, gboolean forwards)
{
  gsize row = self->cursor.row;

  if (!can_select (self))
    return FALSE;
  if (!self->wants_reveal
      && assay_row_numbers_find (self->marks.numbers, self->marks.selection, forwards, &row))
    go_to_row (self, row);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  return TRUE;
}

static void
replace_rows (AssayRowSet **place, const AssayRowSet *rows)
{
  g_autoptr (AssayRowSet) old = *place;

  *place = rows != NULL ? assay_row_set_ref (rows) : NULL;
}

void
assay_table_view_link (AssayTableView *self, const AssayColumn *numbers,
                       const AssayRowSet *excluded)
{
  g_return_if_fail (numbers == NULL
                    || (self->grid != NULL && assay_column_get_rows (numbers) == self->grid->rows));

  g_autoptr (AssayColumn) old = self->marks.numbers;

  self->marks.numbers = numbers != NULL ? assay_column_ref (numbers) : NULL;
  self->wants_reveal |= old == NULL && self->marks.selection != NULL;
  replace_rows (&self->marks.excluded, excluded);
  g_clear_pointer (&self->base, assay_row_set_unref);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
assay_table_view_set_selection (AssayTableView *self, const AssayRowSet *selection)
{
  if (selection == self->marks.selection)
    return;
  replace_rows (&self->marks.selection, selection);
  if (!self->is_picking)
    {
      g_clear_pointer (&self->base, assay_row_set_unref);
      self->wants_reveal = selection != NULL;
      gtk_widget_queue_allocate (GTK_WIDGET (self));
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

guint
assay_selected_signal_new (GType type)
{
  return g_signal_new ("selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                       G_TYPE_POINTER, G_TYPE_INT);
}
