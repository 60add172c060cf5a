/* The option form by itself, on a table of options with one of each kind. */
#include "harness.h"
#include "option-form.h"
#include "option-words.h"

static const AssayChoice methods[] = { { "lms", "Least Median" }, { "lts", "Trimmed" }, { NULL } };
static const AssayChoice keywords[] = { { "auto", "Automatic" }, { NULL } };

static const AssayOption options[] = {
  { "x", "Predictors", "Help on x.", ASSAY_OPTION_COLUMNS, .required = TRUE },
  { "y", "Response", "Help on y.", ASSAY_OPTION_COLUMNS, .required = TRUE, .max_items = 1,
    .choices = keywords },
  { "method", "Method", "Help.", ASSAY_OPTION_CHOICE, .choices = methods, .unset_label = "Best" },
  { "starts", "Starts", "Help.", ASSAY_OPTION_INTEGER, .initial = "20", .min = 1, .max = 100,
    .choices = keywords, .shown_if = "method=lts" },
  { "radius", "Radius", "Help.", ASSAY_OPTION_NUMBER, .one_of = "Size", .unit_of = "y" },
  { "rate", "Rate", "Help.", ASSAY_OPTION_NUMBER, .one_of = "Size", .initial = "0.05", .min = 0,
    .max = 1, .open = TRUE, .slider_min = 0.001, .slider_max = 0.1 },
  { "probe", "Probe", "Help.", ASSAY_OPTION_TEXT, .one_of = "Frequency" },
  { "sweep", "Sweep", "Help.", ASSAY_OPTION_NUMBERS, .one_of = "Frequency" },
  { "z", "Columns", "Help.", ASSAY_OPTION_COLUMNS, .unset_label = "All Numeric",
    .unset_is_all = TRUE },
  { "mask", "Mask", "Help.", ASSAY_OPTION_FILE, .file_kind = ASSAY_FILE_IMAGE },
  { "init", "Start", "Help.", ASSAY_OPTION_FILE, .initial = "lms", .choices = methods },
  { "strict", "Strict", "Help.", ASSAY_OPTION_FLAG, .advanced = TRUE },
  { NULL },
};

typedef struct
{
  GtkWindow *window;
  AssayOptionForm *form;
} Form;

static void
set_up (Form *fixture, gconstpointer data)
{
  static const char *const names[] = { "time", "a,b", "<height>" };
  g_autoptr (AssayTable) table = assay_table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    assay_table_add (table, assay_column_new_numbers (names[i], "cm", g_new0 (double, 2), 2));
  fixture->form = g_object_new (ASSAY_TYPE_OPTION_FORM, NULL);
  fixture->window = g_object_new (GTK_TYPE_WINDOW, "child", fixture->form, NULL);
  assay_option_form_fill (fixture->form,
                          &(AssayFormContent){ options, .tables = (const AssayTable *[]){ table },
                                               .n_tables = 1, .fold_title = "More" });
  gtk_window_present (fixture->window);
}

static void
tear_down (Form *fixture, gconstpointer data)
{
  gtk_window_destroy (fixture->window);
}

static const char *
get (Form *fixture, const char *option)
{
  return assay_settings_get (assay_option_form_get_settings (fixture->form), option);
}

static gpointer
find_control (Form *fixture, const char *option, const char *type)
{
  return gui_find (gui_find (fixture->form, option), type);
}

static GtkListBoxRow *
open_picker (Form *fixture, const char *option, int row)
{
  gtk_menu_button_popup (find_control (fixture, option, "button"));
  return gtk_list_box_get_row_at_index (find_control (fixture, option, "list"), row);
}

static void
test_columns (Form *fixture, gconstpointer data)
{
  gtk_check_button_set_active (gui_find (open_picker (fixture, "x", 2), "GtkCheckButton"), TRUE);
  gtk_check_button_set_active (gui_find (open_picker (fixture, "x", 1), "GtkCheckButton"), TRUE);

  /* A name with a comma goes by its position. */
  g_assert_cmpstr (get (fixture, "x"), ==, "<height>,2");
  gtk_check_button_set_active (gui_find (open_picker (fixture, "x", 2), "GtkCheckButton"), FALSE);
  g_assert_cmpstr (get (fixture, "x"), ==, "2");
  g_signal_emit_by_name (open_picker (fixture, "x", 0), "activate");
  g_assert_cmpstr (get (fixture, "x"), ==, "time");

  gtk_drop_down_set_selected (gui_find (fixture->form, "Size"), 0);
  g_signal_emit_by_name (open_picker (fixture, "y", 0), "activate");
  g_assert_cmpstr (get (fixture, "y"), ==, "auto");
  g_signal_emit_by_name (open_picker (fixture, "y", 3), "activate");
  g_assert_cmpstr (get (fixture, "y"), ==, "<height>");
  g_assert_true (gui_shows (gui_find (fixture->form, "y"), "<height>"));
  g_assert_true (gui_shows (fixture->form, "Radius (cm)"));
}

static void
fill_wide (Form *fixture, const char *picked)
{
  g_autoptr (AssayTable) table = assay_table_new ();
  g_autoptr (AssaySettings) settings = assay_settings_new ();

  for (guint i = 0; i < 3000; i++)
    {
      g_autofree char *name = g_strdup_printf ("gene%04u", i);

      assay_table_add (table, assay_column_new_numbers (name, NULL, g_new0 (double, 2), 2));
    }
  assay_settings_set (settings, "x", picked);
  assay_option_form_fill (fixture->form,
                          &(AssayFormContent){ options, .settings = settings,
                                               .tables = (const AssayTable *[]){ table },
                                               .n_tables = 1 });
}

static gboolean
is_ticked (Form *fixture, int row)
{
  return gtk_check_button_get_active (gui_find (open_picker (fixture, "x", row), "GtkCheckButton"));
}

static void
test_many_columns (Form *fixture, gconstpointer data)
{
  fill_wide (fixture, "gene0001,3");
  g_assert_false (is_ticked (fixture, 0));
  g_assert_true (is_ticked (fixture, 1) && is_ticked (fixture, 2));

  g_signal_emit_by_name (find_control (fixture, "x", "all"), "clicked");
  g_assert_true (gui_shows (fixture->form, "3,000 of 3,000"));
  g_assert_false (gui_is_marked (fixture->form, "x"));
  g_signal_emit_by_name (open_picker (fixture, "x", 5), "activate");
  g_assert_true (gui_shows (fixture->form, "2,999 of 3,000"));
  g_assert_false (is_ticked (fixture, 5));

  GtkAdjustment *scroll =
      gtk_scrolled_window_get_vadjustment (find_control (fixture, "x", "GtkScrolledWindow"));

  g_assert_null (open_picker (fixture, "x", 100));
  WAIT_UNTIL (gtk_adjustment_get_upper (scroll) > 1000);
  gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll));
  g_assert_nonnull (gtk_list_box_get_row_at_index (find_control (fixture, "x", "list"), 100));

  g_signal_emit_by_name (find_control (fixture, "x", "none"), "clicked");
  g_assert_null (get (fixture, "x"));
  gtk_editable_set_text (find_control (fixture, "x", "search"), "E299");
  g_signal_emit_by_name (find_control (fixture, "x", "all"), "clicked");
  g_assert_true (g_str_has_prefix (get (fixture, "x"), "gene2990,gene2991,"));
  g_assert_true (gui_shows (fixture->form, "10 of 3,000"));
}

static void
test_implied_columns (Form *fixture, gconstpointer data)
{
  GtkCheckButton *first = gui_find (open_picker (fixture, "z", 1), "GtkCheckButton");

  g_assert_true (gtk_check_button_get_active (first));
  g_assert_null (get (fixture, "z"));
  gtk_check_button_set_active (first, FALSE);
  g_assert_cmpstr (get (fixture, "z"), ==, "2,<height>");
  g_signal_emit_by_name (open_picker (fixture, "z", 0), "activate");
  g_assert_null (get (fixture, "z"));
  g_assert_true (
      gtk_check_button_get_active (gui_find (open_picker (fixture, "z", 1), "GtkCheckButton")));
}

static void
test_file (Form *fixture, gconstpointer data)
{
  GtkWidget *picker = find_control (fixture, "mask", "AssayFilePicker");

  g_assert_true (gui_shows (picker, "None"));
  gtk_widget_activate_action (picker, "file.choose", NULL);
  gui_choose_file ("/some/where/a_<b>.png");
  g_assert_cmpstr (get (fixture, "mask"), ==, "/some/where/a_<b>.png");
  g_assert_true (gui_shows (picker, "a_<b>.png"));
  g_assert_false (gui_shows (picker, "where"));

  assay_option_form_set_error (fixture->form, "--mask: It is damaged.");
  g_assert_true (gui_is_marked (fixture->form, "mask"));
  gui_drop_file (picker, "/other.png");
  g_assert_cmpstr (get (fixture, "mask"), ==, "/other.png");
  g_assert_false (gui_is_marked (fixture->form, "mask"));

  g_signal_emit_by_name (gui_find (picker, "clear"), "clicked");
  g_assert_null (get (fixture, "mask"));
  g_assert_true (gui_shows (picker, "None"));
}

static void
test_file_or_keyword (Form *fixture, gconstpointer data)
{
  GtkWidget *picker = find_control (fixture, "init", "AssayFilePicker");

  g_assert_true (gui_shows (picker, "Least Median"));
  gtk_widget_activate_action (picker, "file.set", "s", "lts");
  g_assert_cmpstr (get (fixture, "init"), ==, "lts");
  g_assert_true (gui_shows (picker, "Trimmed"));

  gtk_widget_activate_action (picker, "file.choose", NULL);
  gui_choose_file ("/data/lts");
  g_assert_cmpstr (get (fixture, "init"), ==, "/data/lts");
  g_signal_emit_by_name (gui_find (picker, "clear"), "clicked");
  g_assert_null (get (fixture, "init"));
  g_assert_true (gui_shows (picker, "Least Median"));
}

static void
test_shown_if (Form *fixture, gconstpointer data)
{
  g_assert_false (gui_shows (fixture->form, "Starts"));
  gtk_drop_down_set_selected (find_control (fixture, "method", "GtkDropDown"), 2);
  g_assert_cmpstr (get (fixture, "method"), ==, "lts");
  g_assert_true (gui_shows (fixture->form, "Starts"));
  gtk_drop_down_set_selected (find_control (fixture, "method", "GtkDropDown"), 0);
  g_assert_null (get (fixture, "method"));
}

static void
test_integer (Form *fixture, gconstpointer data)
{
  gtk_drop_down_set_selected (find_control (fixture, "method", "GtkDropDown"), 2);
  gui_type (fixture->form, "starts", "101");
  g_assert_true (gui_is_marked (fixture->form, "starts"));
  gtk_widget_activate_action (find_control (fixture, "starts", "GtkMenuButton"), "keyword.pick",
                              "s", "auto");
  g_assert_cmpstr (get (fixture, "starts"), ==, "auto");
  g_assert_false (gui_is_marked (fixture->form, "starts"));
  gui_type (fixture->form, "starts", "");
  g_assert_null (get (fixture, "starts"));
}

static void
test_slider (Form *fixture, gconstpointer data)
{
  GtkRange *slider = find_control (fixture, "rate", "GtkScale");

  gtk_range_set_value (slider, 0.5);
  g_assert_cmpstr (get (fixture, "rate"), ==, "0.01");

  /* What is typed may lie beyond the slider's end. */
  gui_type (fixture->form, "rate", "0.54321");
  g_assert_cmpfloat (gtk_range_get_value (slider), ==, 1);
  g_assert_cmpstr (get (fixture, "rate"), ==, "0.54321");
}

static void
test_group (Form *fixture, gconstpointer data)
{
  GtkDropDown *size = gui_find (fixture->form, "Size");
  g_autoptr (AssayResult) result = assay_result_new ();

  gui_type (fixture->form, "rate", "0.2");
  gtk_drop_down_set_selected (size, 0);
  g_assert_null (get (fixture, "rate"));
  g_assert_true (gui_is_marked (fixture->form, "radius"));

  assay_result_add_number (result, "radius", "Radius", 1.5);
  assay_option_form_set_result (fixture->form, result);
  gtk_drop_down_set_selected (size, 1);
  g_assert_null (get (fixture, "radius"));
  gtk_drop_down_set_selected (size, 0);
  g_assert_cmpstr (get (fixture, "radius"), ==, "1.5");
}

static void
test_optional_group (Form *fixture, gconstpointer data)
{
  GtkDropDown *frequency = gui_find (fixture->form, "Frequency");

  g_assert_true (gui_shows (frequency, "None"));
  gtk_drop_down_set_selected (frequency, 2);
  gui_type (fixture->form, "sweep", "1,2");
  g_assert_cmpstr (get (fixture, "sweep"), ==, "1,2");
  gtk_drop_down_set_selected (frequency, 0);
  g_assert_null (get (fixture, "sweep"));
}

static void
test_error_unfolds (Form *fixture, gconstpointer data)
{
  g_assert_false (gui_shows (fixture->form, "Strict"));
  assay_option_form_set_error (fixture->form, "Try --other, or else --strict.");
  g_assert_true (gui_shows (fixture->form, "Strict"));
  g_assert_true (gui_is_marked (fixture->form, "strict"));

  gtk_switch_set_active (find_control (fixture, "strict", "GtkSwitch"), TRUE);
  g_assert_cmpstr (get (fixture, "strict"), ==, "true");
  g_assert_true (gui_shows (fixture->form, "1 set"));
  g_assert_false (gui_is_marked (fixture->form, "strict"));
}

static void
test_reword (void)
{
  const AssayPlugin plugin = { .domain = "none", .options = options };
  g_autofree char *words =
      assay_message_reword ("--x or --rate 1, --seed; not a--x, --rates or ---", &plugin);

  g_assert_cmpstr (words, ==, "“Predictors” or “Rate” 1, “Seed”; not a--x, --rates or ---");
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  g_test_add ("/form/columns", Form, NULL, set_up, test_columns, tear_down);
  g_test_add ("/form/many-columns", Form, NULL, set_up, test_many_columns, tear_down);
  g_test_add ("/form/implied-columns", Form, NULL, set_up, test_implied_columns, tear_down);
  g_test_add ("/form/file", Form, NULL, set_up, test_file, tear_down);
  g_test_add ("/form/file-or-keyword", Form, NULL, set_up, test_file_or_keyword, tear_down);
  g_test_add ("/form/shown-if", Form, NULL, set_up, test_shown_if, tear_down);
  g_test_add ("/form/integer", Form, NULL, set_up, test_integer, tear_down);
  g_test_add ("/form/slider", Form, NULL, set_up, test_slider, tear_down);
  g_test_add ("/form/group", Form, NULL, set_up, test_group, tear_down);
  g_test_add ("/form/optional-group", Form, NULL, set_up, test_optional_group, tear_down);
  g_test_add ("/form/error-unfolds", Form, NULL, set_up, test_error_unfolds, tear_down);
  g_test_add_func ("/form/reword", test_reword);
  return g_test_run ();
}
