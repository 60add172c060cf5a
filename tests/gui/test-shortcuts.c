/* The shortcuts window lists every key that is bound. */
#include "harness.h"

static void
collect_listed (GtkWidget *widget, GHashTable *listed)
{
  g_autofree char *text = NULL;

  if (GTK_IS_SHORTCUT_LABEL (widget))
    g_object_get (widget, "accelerator", &text, NULL);

  g_auto (GStrv) keys = g_strsplit (text != NULL ? text : "", " ", -1);
  for (char **key = keys; *key != NULL; key++)
    {
      g_autoptr (GtkShortcutTrigger) trigger = gtk_shortcut_trigger_parse_string (*key);

      g_assert_nonnull (trigger);
      g_hash_table_add (listed, gtk_shortcut_trigger_to_string (trigger));
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect_listed (child, listed);
}

static GHashTable *
read_window (Fixture *fixture)
{
  GHashTable *listed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  gui_activate (fixture, "show-help-overlay");
  collect_listed (GTK_WIDGET (gui_get_dialog (fixture)), listed);
  gtk_window_destroy (gui_get_dialog (fixture));
  return listed;
}

static void
test_application_keys (Fixture *fixture)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (fixture->window));
  g_autoptr (GHashTable) listed = read_window (fixture);
  g_auto (GStrv) actions = gtk_application_list_action_descriptions (application);

  g_assert_cmpuint (g_strv_length (actions), >, 40);
  for (char **action = actions; *action != NULL; action++)
    {
      g_auto (GStrv) keys = gtk_application_get_accels_for_action (application, *action);
      g_autoptr (GVariant) target = NULL;
      g_autofree char *name = NULL;
      gpointer owner =
          g_str_has_prefix (*action, "app.") ? (gpointer) application : fixture->window;

      g_test_message ("%s", *action);
      g_assert_true (g_hash_table_contains (listed, keys[0]));
      g_assert_true (g_action_parse_detailed_name (*action, &name, &target, NULL));
      g_assert_true (g_action_group_has_action (owner, name + strlen ("win.")));
    }
}

/* `covered` tells for each deed, an action with its arguments, whether a key of it is listed. */
static void
note_shortcut (GtkShortcut *shortcut, GHashTable *listed, GHashTable *covered)
{
  GVariant *arguments = gtk_shortcut_get_arguments (shortcut);
  g_autofree char *key = gtk_shortcut_trigger_to_string (gtk_shortcut_get_trigger (shortcut));
  g_autofree char *action = gtk_shortcut_action_to_string (gtk_shortcut_get_action (shortcut));
  g_autofree char *words = arguments != NULL ? g_variant_print (arguments, FALSE) : NULL;
  char *deed = g_strjoin (" ", action, words, NULL);
  const gboolean is_listed =
      g_hash_table_contains (listed, key) || g_hash_table_lookup (covered, deed) != NULL;

  g_hash_table_insert (covered, deed, GINT_TO_POINTER (is_listed));
}

/* GTK names its own controllers, among them the one with the keys of a widget's class. */
static gboolean
is_assays (GtkWidget *widget, GtkEventController *controller)
{
  const char *name = gtk_event_controller_get_name (controller);

  return GTK_IS_SHORTCUT_CONTROLLER (controller)
         && g_str_has_prefix (G_OBJECT_TYPE_NAME (widget), "Assay")
         && (name == NULL
             || (g_str_equal (name, "gtk-widget-class-shortcuts") && !GTK_IS_WINDOW (widget)));
}

static void
note_widget (GtkWidget *widget, GHashTable *listed, GHashTable *covered)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GtkEventController) controller = g_list_model_get_item (controllers, i);
      GListModel *shortcuts = is_assays (widget, controller) ? G_LIST_MODEL (controller) : NULL;

      for (guint j = 0; shortcuts != NULL && j < g_list_model_get_n_items (shortcuts); j++)
        {
          g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, j);

          note_shortcut (shortcut, listed, covered);
        }
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    note_widget (child, listed, covered);
}

static void
test_widget_keys (Fixture *fixture)
{
  static const char *const samples[] = { "action(win.cancel)", "action(figure.reset)",
                                         "action(table.copy)", "action(image.turn) 1" };
  g_autoptr (GHashTable) listed = read_window (fixture);
  g_autoptr (GHashTable) covered = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iter;
  gpointer deed, is_listed;

  gui_run_short_series (fixture);
  note_widget (GTK_WIDGET (fixture->window), listed, covered);
  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    g_assert_true (g_hash_table_contains (covered, samples[i]));

  g_hash_table_iter_init (&iter, covered);
  while (g_hash_table_iter_next (&iter, &deed, &is_listed))
    if (is_listed == NULL)
      g_test_fail_printf ("No key of %s is listed", (const char *) deed);
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/shortcuts/application", test_application_keys);
  gui_add_test ("/shortcuts/widgets", test_widget_keys);
  return g_test_run ();
}
