/* The shaping bar: its filter, its added columns, and how runs follow them. */
#include <math.h>

#include "completion.h"
#include "harness.h"
#include "images.h"
#include "table-grid.h"

#define BIRDS                                                                                      \
  "mass,<b>wing</b> (µm),kind\n"                                                                  \
  "10,1,gull\n20,3,tern\n30,2,gull\n40,5,tern\n50,4,gull\n"

static GtkWidget *
get_bar (Fixture *fixture)
{
  return gui_find (fixture->window, "shaping_bar");
}

static const AssayPreview *
get_preview (Fixture *fixture)
{
  return assay_document_get_current (fixture->document)->preview;
}

static void
filter (Fixture *fixture, const char *text)
{
  gui_type (get_bar (fixture), "where", text);
  gui_settle (fixture);
}

static void
set_text (gpointer root, const char *name, const char *text)
{
  gtk_editable_set_text (gui_find (root, name), text);
}

/* The text that is marked in the expression under the widget `name`. */
static void
assert_marks (gpointer root, const char *name, const char *expected)
{
  GtkEntry *entry = gui_find (gui_find (root, name), "GtkEntry");
  GSList *marks = pango_attr_list_get_attributes (gtk_entry_get_attributes (entry));

  g_assert_nonnull (marks);

  const PangoAttribute *mark = marks->data;
  g_autofree char *marked =
      g_strndup (gtk_editable_get_text (GTK_EDITABLE (entry)) + mark->start_index,
                 mark->end_index - mark->start_index);

  g_assert_cmpstr (marked, ==, expected);
  g_slist_free_full (marks, (GDestroyNotify) pango_attribute_destroy);
}

static void
test_filter (Fixture *fixture)
{
  GtkWidget *bar = get_bar (fixture);

  gui_open (fixture, "birds.csv", BIRDS);
  g_assert_true (gui_shows (bar, "5 rows"));

  /* Nothing is computed between keys, and only the last text lands. */
  gui_type (bar, "where", "mass > 40");
  gui_type (bar, "where", "kind == 'tern'");
  g_assert_cmpuint (assay_table_get_rows (get_preview (fixture)->kept), ==, 5);
  WAIT_UNTIL (assay_table_get_rows (get_preview (fixture)->kept) != 5);
  g_assert_true (gui_shows (bar, "2 of 5 rows"));

  AssayTableGrid *grid =
      assay_table_grid_new (get_preview (fixture)->kept, gtk_widget_get_pango_context (bar));

  g_assert_cmpuint (assay_table_grid_get_row_number (grid, 1), ==, 4);
  assay_table_grid_free (grid);

  filter (fixture, "`<b>wing</b> (µm)` > 1 and size < 3");
  assert_marks (bar, "where", "size");
  g_assert_true (gui_shows (bar, "“<b>wing</b> (µm)”"));
  g_assert_false (gui_shows (bar, "At character"));
  gui_activate (fixture, "page::data");
  g_assert_true (gui_shows (fixture->window, "2 rows, 3 columns"));

  filter (fixture, "mass > 1 and kind = 'gull'");
  assert_marks (bar, "where", "=");
  g_assert_true (gui_shows (bar, "Write == to compare."));

  filter (fixture, "mass > 99");
  g_assert_false (gui_is_marked (bar, "where"));
  g_assert_true (gui_shows (bar, "No rows are left"));
  filter (fixture, " ");
  g_assert_true (gui_shows (fixture->window, "5 rows, 3 columns"));
}

static void
assert_completes (const char *text, gboolean asked, const char *expected)
{
  static const char *const names[] = { "z_min", "Z", "Mass (g)", "or" };
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (GString) found = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assay_table_add (table, assay_column_new_numbers (names[i], NULL, NULL, 0));

  g_autoptr (AssayCompletion) completion =
      assay_completion_new (text, (int) g_utf8_strlen (text, -1), table, asked);

  for (guint i = 0; i < MIN (completion->candidates->len, 4); i++)
    g_string_append_printf (found, "%s;",
                            g_array_index (completion->candidates, AssayCandidate, i).text);
  g_assert_cmpstr (found->str, ==, expected);
}

static void
test_candidates (void)
{
  assert_completes ("1 < z", FALSE, "Z;z_min;");
  assert_completes ("µ+mi", FALSE, "min(;missing(;z_min;");
  assert_completes ("MA", FALSE, "`Mass (g)`;max(;");
  assert_completes ("z = `mass (", FALSE, "`Mass (g)`;");
  assert_completes ("z or", FALSE, "");
  assert_completes ("z == 'ma", TRUE, "");
  assert_completes ("1e", TRUE, "");
  assert_completes ("z < ", FALSE, "");
  assert_completes ("z <", TRUE, "z_min;Z;`Mass (g)`;`or`;");
}

static gboolean
press (GtkWidget *widget, guint key)
{
  gboolean taken = FALSE;

  g_signal_emit_by_name (gui_find_controller (widget, GTK_TYPE_EVENT_CONTROLLER_KEY), "key-pressed",
                         key, 0, 0, &taken);
  return taken;
}

static void
test_completion (Fixture *fixture)
{
  GtkWidget *where = gui_find (get_bar (fixture), "where");
  GtkEditable *entry = gui_find (where, "GtkEntry");

  gui_open (fixture, "birds.csv", BIRDS);
  gui_activate (fixture, "shape::where");
  gtk_editable_set_text (entry, "3 < in");
  gtk_editable_set_position (entry, -1);
  gui_settle (fixture);
  g_assert_true (gui_shows (where, "kind"));
  g_assert_false (gui_is_marked (get_bar (fixture), "where"));

  g_assert_true (press (where, GDK_KEY_Escape));
  assert_marks (get_bar (fixture), "where", "in");
  g_assert_false (press (where, GDK_KEY_Tab));

  for (const guint *key = (const guint[]){ GDK_KEY_Down, GDK_KEY_Down, GDK_KEY_Up, GDK_KEY_Tab, 0 };
       *key != 0; key++)
    g_assert_true (press (where, *key));
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "3 < `<b>wing</b> (µm)`");
  gui_settle (fixture);
  g_assert_true (gui_shows (get_bar (fixture), "2 of 5 rows"));
}

static double
get_cell (Fixture *fixture, const char *column, gsize row)
{
  return assay_column_get_number (assay_table_find (get_preview (fixture)->kept, column, NULL),
                                  row);
}

static void
test_columns (Fixture *fixture)
{
  GtkWidget *bar = get_bar (fixture);

  gui_open (fixture, "birds.csv", BIRDS);
  for (int i = 0; i < 3; i++)
    gui_activate (fixture, "shape::define");
  g_assert_true (assay_source_is_previewed (assay_document_get_current (fixture->document)));

  /* The first stays empty, so lines and definitions are numbered differently. */
  GtkWidget *second = gui_find (bar, "definition-2"), *third = gui_find (bar, "definition-3");

  set_text (second, "name", "a=[b]");
  gui_type (second, "expression", "mass / 10");
  gui_type (third, "expression", "`a=[b]` + 1");
  gui_settle (fixture);
  g_assert_cmpfloat (get_cell (fixture, "new3", 4), ==, 6);

  /* A filter leaves the columns, and so the form, as they are. */
  const AssayTable *columns = get_preview (fixture)->columns[0];

  filter (fixture, "new3 > 4");
  g_assert_true (get_preview (fixture)->columns[0] == columns);

  set_text (third, "unit", "µg");
  gui_type (third, "expression", "mass + size * 2");
  gui_settle (fixture);
  assert_marks (third, "expression", "size");
  g_assert_false (gui_is_marked (bar, "definition-2"));
  g_assert_cmpfloat (get_cell (fixture, "new3", 0), ==, 5);

  gui_type (third, "expression", "mass");
  set_text (second, "name", "");
  gui_settle (fixture);
  g_assert_true (gui_shows (second, "needs a name"));

  g_signal_emit_by_name (gui_find (second, "remove"), "clicked");
  gui_settle (fixture);
  g_assert_cmpuint (assay_table_get_n_columns (get_preview (fixture)->kept), ==, 4);
  g_assert_cmpfloat (get_cell (fixture, "new3", 0), ==, 10);
}

static void
test_runs_follow (Fixture *fixture)
{
  gui_run_short_series (fixture);
  gui_activate (fixture, "shape::exclude-rows");
  set_text (get_bar (fixture), "exclude-rows", "1:100");
  gui_settle (fixture);
  g_assert_true (gui_shows (fixture->window, "Out of date"));
  gui_assert_value (fixture, "vectors", "299");

  assay_document_set_quick_seconds (fixture->document, INFINITY);
  set_text (get_bar (fixture), "exclude-rows", "1:50");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "249");

  set_text (get_bar (fixture), "exclude-rows", "1:5000");
  gui_settle (fixture);
  g_assert_true (gui_is_marked (get_bar (fixture), "exclude_line"));
  g_assert_null (assay_document_get_problem (fixture->document));
  g_signal_emit_by_name (gui_find (get_bar (fixture), "remove_excluded"), "clicked");
  gui_settle (fixture);
  gui_assert_value (fixture, "vectors", "299");

  filter (fixture, "level > 9999");
  g_assert_null (assay_document_get_problem (fixture->document));
  g_assert_false (gui_is_marked (get_bar (fixture), "where"));
  gui_activate (fixture, "run");
  gui_settle (fixture);
  g_assert_true (gui_is_marked (get_bar (fixture), "where"));
  g_assert_true (gui_shows (gui_find (fixture->window, "banner"), "“Filter” leaves no rows"));
}

static void
test_belongs_to_source (Fixture *fixture)
{
  g_autofree char *path = gui_write_file (fixture, "birds.csv", BIRDS);
  GtkWidget *bar = get_bar (fixture);

  gui_launch (fixture, "summary --define kg[kg]=mass/1000 --where kg>0.015 --group kind", path);
  gui_settle (fixture);
  gui_assert_value (fixture, "groups", "2");
  g_assert_false (gui_shows (fixture->window, "Out of date"));
  g_assert_true (gui_shows (bar, "Group By: kind"));
  g_assert_true (gui_shows (bar, "kg[kg] = mass/1000"));

  const AssaySource *birds = assay_document_get_current (fixture->document);

  gui_open (fixture, "other.csv", "a\n1\n2\n");
  g_assert_true (gui_shows (bar, "2 rows"));
  g_assert_false (gui_shows (bar, "kg"));

  assay_document_select (fixture->document, birds);
  gui_activate (fixture, "analyse::regression");
  gui_settle (fixture);
  gui_assert_value (fixture, "n", "4");

  g_free (gui_write_file (fixture, "birds.csv", BIRDS "60,6,tern\n"));
  gui_activate (fixture, "read-again");
  gui_settle (fixture);
  g_assert_true (gui_shows (bar, "5 of 6 rows"));

  /* Closing leaves no preview to land. */
  gui_type (bar, "where", "kg > 0");
  gui_activate (fixture, "close-source");
  gui_settle (fixture);
  g_assert_true (gui_shows (bar, "2 rows"));
}

static void
test_not_for_images (Fixture *fixture)
{
  g_autofree char *path = gui_write_image (fixture, "speck.png", 8, 1);

  gui_open (fixture, "birds.csv", BIRDS);
  gui_type (get_bar (fixture), "where", "mass > 10");
  gui_launch (fixture, "median-filter", path);
  gui_settle (fixture);
  g_assert_nonnull (assay_document_get_result (fixture->document));
  g_assert_false (gtk_widget_is_visible (get_bar (fixture)));
  g_assert_false (gui_shows (fixture->window, "With Input"));
  g_assert_false (gui_is_enabled (fixture, "shape"));
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  g_test_add_func ("/shaping/candidates", test_candidates);
  gui_add_test ("/shaping/filter", test_filter);
  gui_add_test ("/shaping/completion", test_completion);
  gui_add_test ("/shaping/columns", test_columns);
  gui_add_test ("/shaping/runs-follow", test_runs_follow);
  gui_add_test ("/shaping/belongs-to-source", test_belongs_to_source);
  gui_add_test ("/shaping/not-for-images", test_not_for_images);
  return g_test_run ();
}
