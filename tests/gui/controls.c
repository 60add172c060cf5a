/* Finding widgets, and working them without the X server. */
#include <string.h>

#include "harness.h"
#include "parts.h"

typedef gboolean (*Match) (GtkWidget *widget, const char *text);

static GtkWidget *
search (GtkWidget *root, Match match, const char *text)
{
  GtkWidget *found = NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (root); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = match (child, text) ? child : search (child, match, text);
  return found;
}

static gboolean
is_named (GtkWidget *widget, const char *name)
{
  return g_str_equal (gtk_widget_get_name (widget), name)
         || g_strcmp0 (gtk_buildable_get_buildable_id (GTK_BUILDABLE (widget)), name) == 0
         || (GTK_IS_ACTIONABLE (widget)
             && g_strcmp0 (gtk_actionable_get_action_name (GTK_ACTIONABLE (widget)), name) == 0);
}

gpointer
gui_find (gpointer root, const char *name)
{
  GtkWidget *found = search (root, is_named, name);

  if (found == NULL)
    g_error ("There is no widget “%s”", name);
  return found;
}

static gboolean
is_label_with (GtkWidget *widget, const char *text)
{
  if (!GTK_IS_LABEL (widget) || strstr (gtk_label_get_text (GTK_LABEL (widget)), text) == NULL)
    return FALSE;
  for (; !GTK_IS_ROOT (widget); widget = gtk_widget_get_parent (widget))
    if (!gtk_widget_get_visible (widget) || !gtk_widget_get_child_visible (widget))
      return FALSE;
  return TRUE;
}

gboolean
gui_shows (gpointer root, const char *text)
{
  return search (root, is_label_with, text) != NULL;
}

GtkLabel *
gui_find_label (gpointer root, const char *text)
{
  GtkWidget *found = search (root, is_label_with, text);

  if (found == NULL)
    g_error ("No label reads “%s”", text);
  return GTK_LABEL (found);
}

void
gui_type (gpointer root, const char *option, const char *text)
{
  gtk_editable_set_text (gui_find (gui_find (root, option), "GtkEntry"), text);
}

static gboolean
has_label (GtkWidget *widget, const char *text)
{
  return GTK_IS_LABEL (widget) && g_str_equal (gtk_label_get_text (GTK_LABEL (widget)), text);
}

static gboolean
is_button_with (GtkWidget *widget, const char *text)
{
  return GTK_IS_BUTTON (widget) && gtk_widget_get_mapped (widget)
         && search (widget, has_label, text) != NULL;
}

GtkWidget *
gui_find_button (gpointer root, const char *text)
{
  WAIT_UNTIL (search (root, is_button_with, text) != NULL);
  return search (root, is_button_with, text);
}

static GtkWidget *
find_picker (gpointer root, const char *name)
{
  return gui_find (gui_find (root, name), "AssayColumnPicker");
}

/* GDK cannot place a popover that points off the screen. */
static gboolean
bring_into_window (GtkWidget *widget)
{
  GtkWidget *window = GTK_WIDGET (gtk_widget_get_root (widget));
  graphene_rect_t bounds;

  if (!gtk_widget_get_mapped (widget) || !gtk_widget_compute_bounds (widget, window, &bounds)
      || bounds.origin.y + bounds.size.height <= (float) gtk_widget_get_height (window))
    return TRUE;
  assay_widget_scroll_into_view (widget);
  return FALSE;
}

void
gui_pick (gpointer root, const char *name, const char *column)
{
  WAIT_UNTIL (bring_into_window (find_picker (root, name)));

  GtkWidget *picker = find_picker (root, name);

  gtk_menu_button_popup (gui_find (picker, "button"));

  GtkWidget *label = search (gui_find (picker, "list"), has_label, column);

  g_assert_nonnull (label);
  g_signal_emit_by_name (gtk_widget_get_ancestor (label, GTK_TYPE_LIST_BOX_ROW), "activate");
}

gboolean
gui_is_marked (gpointer root, const char *option)
{
  return search (gui_find (root, option), (Match) gtk_widget_has_css_class, "invalid") != NULL;
}

static void
keep_result_cb (GObject *object, GAsyncResult *result, gpointer place)
{
  *(GAsyncResult **) place = g_object_ref (result);
}

char *
gui_read_clipboard (void)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard (gdk_display_get_default ());
  g_autoptr (GAsyncResult) result = NULL;

  gdk_clipboard_read_text_async (clipboard, NULL, keep_result_cb, &result);
  WAIT_UNTIL (result != NULL);
  return gdk_clipboard_read_text_finish (clipboard, result, NULL);
}

static gboolean
try_shortcuts (GListModel *shortcuts, GtkWidget *widget, const char *accelerator)
{
  for (guint i = 0; i < g_list_model_get_n_items (shortcuts); i++)
    {
      g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, i);
      g_autofree char *keys = gtk_shortcut_trigger_to_string (gtk_shortcut_get_trigger (shortcut));

      if (g_str_equal (keys, accelerator)
          && gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut),
                                           GTK_SHORTCUT_ACTION_EXCLUSIVE, widget,
                                           gtk_shortcut_get_arguments (shortcut)))
        return TRUE;
    }
  return FALSE;
}

void
gui_press (gpointer widget, const char *accelerator)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_SHORTCUT_CONTROLLER (controller)
          && try_shortcuts (G_LIST_MODEL (controller), widget, accelerator))
        return;
    }
  g_error ("Nothing took the key %s", accelerator);
}

gpointer
gui_find_controller (gpointer widget, GType type)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      /* The widget keeps it alive. */
      if (G_OBJECT_TYPE (controller) == type)
        return controller;
    }
  g_error ("There is no %s", g_type_name (type));
}
