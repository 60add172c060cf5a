/* In every window, each control has a name for screen readers, and Tab is trapped nowhere. */
#include "engine/registry.h"
#include "images.h"
#include "input.h"
#include "steps.h"

#define MOST_STOPS 1000

/* GTK builds these of several parts, which go by the name of the whole. */
static gboolean
is_compound (GtkWidget *widget)
{
  return GTK_IS_MENU_BUTTON (widget) || GTK_IS_DROP_DOWN (widget) || GTK_IS_COLOR_BUTTON (widget)
         || GTK_IS_EDITABLE (widget) || ADW_IS_COMBO_ROW (widget);
}

/* The keyboard only passes through a frame, on its way to a control. */
static gboolean
is_control (GtkWidget *widget)
{
  const gboolean is_frame = GTK_IS_ROOT (widget) || GTK_IS_SCROLLED_WINDOW (widget)
                            || GTK_IS_PANED (widget) || GTK_IS_LIST_BOX (widget);

  return is_compound (widget) || (gtk_widget_get_focusable (widget) && !is_frame);
}

/* What is hidden may get its text when it is shown, unless it has an icon instead. */
static gboolean
contains_words (GtkWidget *widget)
{
  const gboolean is_hidden = !gtk_widget_get_mapped (widget);

  if (GTK_IS_LABEL (widget))
    return is_hidden || *gtk_label_get_text (GTK_LABEL (widget)) != '\0';
  if (GTK_IS_BUTTON (widget) && gtk_widget_get_first_child (widget) == NULL)
    return is_hidden;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (!GTK_IS_POPOVER (child) && (is_hidden || gtk_widget_get_visible (child))
        && contains_words (child))
      return TRUE;
  return FALSE;
}

/* What a drop-down or a field shows is its value, and no name. */
static gboolean
is_named_by_content (GtkWidget *widget)
{
  return GTK_IS_BUTTON (widget) || GTK_IS_CHECK_BUTTON (widget) || GTK_IS_MENU_BUTTON (widget)
         || GTK_IS_LABEL (widget) || GTK_IS_EXPANDER (widget) || GTK_IS_LIST_BOX_ROW (widget)
         || gtk_accessible_get_accessible_role (GTK_ACCESSIBLE (widget))
                == GTK_ACCESSIBLE_ROLE_MENU_ITEM;
}

static gboolean
has_name (GtkWidget *widget)
{
  GtkAccessible *accessible = GTK_ACCESSIBLE (widget);
  g_autoptr (GList) labels = gtk_widget_list_mnemonic_labels (widget);
  g_autofree char *unless_empty =
      gtk_test_accessible_has_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL)
          ? gtk_test_accessible_check_property (accessible, GTK_ACCESSIBLE_PROPERTY_LABEL, "")
          : NULL;

  /* GTK labels a button by its child, even if that is an icon. */
  return unless_empty != NULL || labels != NULL
         || (!is_named_by_content (widget)
             && gtk_test_accessible_has_relation (accessible, GTK_ACCESSIBLE_RELATION_LABELLED_BY))
         || (is_named_by_content (widget) && contains_words (widget));
}

static char *
describe_place (GtkWidget *widget)
{
  GString *place = g_string_new (NULL);

  for (; widget != NULL; widget = gtk_widget_get_parent (widget))
    if (!GTK_IS_BOX (widget) || !g_str_equal (gtk_widget_get_name (widget), "GtkBox"))
      g_string_append_printf (place, " < %s", gtk_widget_get_name (widget));
  return g_string_free (place, FALSE);
}

/* What is hidden counts too. */
static void
find_nameless (GtkWidget *widget, GPtrArray *places)
{
  if (is_control (widget) && !has_name (widget))
    g_ptr_array_add (places, describe_place (widget));
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if (!is_compound (widget) || (GTK_IS_MENU_BUTTON (widget) && GTK_IS_POPOVER (child)))
      find_nameless (child, places);
}

static void
assert_tab_goes_round (GtkWindow *window)
{
  gtk_window_set_focus (window, NULL);
  gtk_widget_child_focus (GTK_WIDGET (window), GTK_DIR_TAB_FORWARD);

  const GtkWidget *first = gtk_window_get_focus (window);

  for (int stops = 0; stops == 0 || gtk_window_get_focus (window) != first; stops++)
    {
      g_assert_cmpint (stops, <, MOST_STOPS);
      g_signal_emit_by_name (window, "move-focus", GTK_DIR_TAB_FORWARD);
    }
}

static void
check (gpointer window)
{
  g_autoptr (GPtrArray) places = g_ptr_array_new_with_free_func (g_free);

  gui_wait_for_frame (window);
  find_nameless (window, places);
  for (guint i = 0; i < places->len; i++)
    {
      g_test_message ("No name%s", (const char *) places->pdata[i]);
      g_test_fail ();
    }
  assert_tab_goes_round (window);
}

static void
check_dialog (Fixture *fixture, const char *action)
{
  if (action != NULL)
    gui_activate (fixture, action);
  check (gui_get_dialog (fixture));
  gtk_window_destroy (gui_get_dialog (fixture));
}

static void
test_finds_nameless (Fixture *fixture)
{
  g_autoptr (GtkWidget) box = g_object_ref_sink (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  g_autoptr (GPtrArray) places = g_ptr_array_new_with_free_func (g_free);

  gtk_box_append (GTK_BOX (box), gtk_button_new_with_label ("Named"));
  gtk_box_append (GTK_BOX (box), gtk_button_new_from_icon_name ("go-next-symbolic"));
  gtk_box_append (GTK_BOX (box), gtk_menu_button_new ());
  gtk_box_append (GTK_BOX (box), gtk_entry_new ());
  gtk_box_append (GTK_BOX (box), gtk_switch_new ());
  find_nameless (box, places);
  g_assert_cmpuint (places->len, ==, 4);
}

static void
test_analyses (Fixture *fixture)
{
  g_autofree char *image = gui_write_image (fixture, "stack.tif", 8, 2);
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  check (fixture->window);
  gui_open (fixture, "two.csv", "a,b\n1,2\n2,3\n3,5\n");
  for (guint i = 0; i < n; i++)
    if (!plugins[i]->takes_images)
      {
        assay_document_choose_plugin (fixture->document, plugins[i]);
        check (fixture->window);
      }
  gui_launch (fixture, "median-filter", image);
  gui_wait_for_run (fixture, 1);
  check (fixture->window);
  check_dialog (fixture, "batch");
}

static void
test_pages (Fixture *fixture)
{
  static const char *const actions[] = { "page::figures", "page::tables",  "shape::define",
                                         "page::plot",    "page::compare", "rename-run(uint32 1)" };

  gui_run_short_series (fixture);
  gui_activate (fixture, "pin");
  gui_type (fixture->window, "threshold", "70");
  gui_activate (fixture, "run");
  gui_wait_for_run (fixture, 2);
  gui_activate (fixture, "pin");
  gui_press (gui_find (fixture->window, "figure_view"), "t");
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gui_activate (fixture, actions[i]);
      check (fixture->window);
    }
}

static void
test_dialogs (Fixture *fixture)
{
  static const char *const actions[] = { "prepare-figure", "help", "devices", "preferences",
                                         "show-help-overlay" };

  gui_open (fixture, "title.csv", "Title\n\na;b\n1;-999\n2;3\n");
  gui_wait_for_preview (fixture);
  check_dialog (fixture, NULL);

  gui_activate (fixture, "example::calibration");
  gui_wait_for_run (fixture, 1);
  gui_wait_for_scene (gui_find (fixture->window, "figure_view"), "fit");
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    check_dialog (fixture, actions[i]);
}

static void
test_project_dialogs (Fixture *fixture)
{
  g_autofree char *path = gui_make_path (fixture, "study.assay");

  gui_run_short_series (fixture);
  gui_activate (fixture, "pin");
  gtk_window_close (GTK_WINDOW (fixture->window));
  check_dialog (fixture, NULL);

  gui_save_as (fixture, "study.assay");
  gui_rename_file (fixture, "short.csv", "gone.csv");
  gui_start_again (fixture);
  gui_drop_file (gui_find (fixture->window, "toasts"), path);
  gui_wait_for_project (fixture);
  check (fixture->window);
  check_dialog (fixture, "review-project");
}

int
main (int argc, char **argv)
{
  /* With "none", GTK keeps no names. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  gui_test_init (&argc, &argv);
  gui_add_test ("/access/finds-nameless", test_finds_nameless);
  gui_add_test ("/access/analyses", test_analyses);
  gui_add_test ("/access/pages", test_pages);
  gui_add_test ("/access/dialogs", test_dialogs);
  gui_add_test ("/access/project-dialogs", test_project_dialogs);
  return g_test_run ();
}
