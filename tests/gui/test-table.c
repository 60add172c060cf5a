/* The table view by itself. */
#include "harness.h"
#include "table-grid.h"
#include "table-view.h"

typedef struct
{
  gsize rows;
  guint columns;
} Size;

/* All cells are 0 but the last, which needs every digit. */
static AssayTable *
make_table (const Size *size)
{
  AssayTable *table = assay_table_new ();

  for (guint i = 0; i < size->columns; i++)
    {
      g_autofree char *name = g_strdup_printf ("<%u>", i);
      double *cells = g_new0 (double, size->rows);

      if (i + 1 == size->columns)
        cells[size->rows - 1] = 0.1 + 0.2;
      assay_table_add (table, assay_column_new_numbers (name, NULL, cells, size->rows));
    }
  return table;
}

static void
assert_at_end (GtkAdjustment *adjustment)
{
  g_assert_cmpfloat (gtk_adjustment_get_value (adjustment)
                         + gtk_adjustment_get_page_size (adjustment),
                     ==, gtk_adjustment_get_upper (adjustment));
}

static void
test_reaches_last_cell (gconstpointer size)
{
  g_autoptr (AssayTable) table = make_table (size);
  GtkWidget *view = g_object_new (ASSAY_TYPE_TABLE_VIEW, NULL);
  GtkWindow *window =
      g_object_new (GTK_TYPE_WINDOW, "default-width", 600, "default-height", 400, "child",
                    g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", view, NULL), NULL);

  assay_table_view_set_table (ASSAY_TABLE_VIEW (view), table);
  gtk_window_present (window);
  WAIT_UNTIL (gtk_widget_get_height (view) > 0);

  gui_press (view, "<Control>End");
  gui_press (view, "End");
  gui_press (view, "<Control>c");
  gtk_test_widget_wait_for_draw (view);

  g_autofree char *copied = gui_read_clipboard ();

  g_assert_cmpstr (copied, ==, "0.30000000000000004");
  assert_at_end (gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (view)));
  assert_at_end (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (view)));
  gtk_window_destroy (window);
}

static void
test_headers_fit (void)
{
  static const char *const names[] = { "method", "maximum", "WEIGHT_MOM", "flipper_length_mm" };
  g_autoptr (GtkWidget) label = g_object_ref_sink (gtk_label_new (NULL));
  g_autoptr (AssayTable) table = assay_table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assay_table_add (table, assay_column_new_numbers (names[i], NULL, NULL, 0));

  AssayTableGrid *grid = assay_table_grid_new (table, gtk_widget_get_pango_context (label));

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *bold = g_strdup_printf ("<b>%s</b>", names[i]);
      int width = 0;

      gtk_label_set_markup (GTK_LABEL (label), bold);
      gtk_widget_measure (label, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &width, NULL, NULL);
      g_assert_cmpfloat (grid->edges[i + 1] - grid->edges[i] - 2 * ASSAY_CELL_PADDING, >=, width);
    }
  assay_table_grid_free (grid);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  g_test_add_data_func ("/table/one-cell", &(Size){ 1, 1 }, test_reaches_last_cell);
  g_test_add_data_func ("/table/long", &(Size){ 10000000, 3 }, test_reaches_last_cell);
  g_test_add_data_func ("/table/wide", &(Size){ 100, 2000 }, test_reaches_last_cell);
  g_test_add_func ("/table/headers-fit", test_headers_fit);
  return g_test_run ();
}
