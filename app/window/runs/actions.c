/* The commands of runs, and Undo. */
#include <glib/gi18n-lib.h>

#include "compare-page.h"
#include "run-list.h"
#include "sources/opening.h"
#include "window-private.h"

static AssayDocument *
get_document (gpointer window)
{
  return ASSAY_WINDOW (window)->document;
}

static AssayRunList *
get_list (gpointer window)
{
  return ASSAY_RUN_LIST (
      gtk_widget_get_first_child (GTK_WIDGET (ASSAY_WINDOW (window)->results_column)));
}

/* NULL if it has gone while its menu was open. */
static const AssayRun *
find_run (gpointer window, GVariant *number)
{
  return assay_document_find_run (get_document (window), g_variant_get_uint32 (number));
}

static void
undo_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_document_undo (get_document (window));
}

static void
redo_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_document_redo (get_document (window));
}

static void
toggle_pin (gpointer window, const AssayRun *run)
{
  if (run != NULL)
    assay_document_pin_run (get_document (window), run, !run->pinned);
}

static void
pin_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  toggle_pin (window, assay_run_list_get_target (get_list (window)));
}

static void
pin_run_cb (GSimpleAction *action, GVariant *number, gpointer window)
{
  toggle_pin (window, find_run (window, number));
}

static void
show_list (AssayWindow *self)
{
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self->results_toggle), TRUE);
}

static void
focus_runs_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  show_list (window);
  assay_run_list_focus (get_list (window));
}

static void
rename_run_cb (GSimpleAction *action, GVariant *number, gpointer window)
{
  if (find_run (window, number) == NULL)
    return;
  show_list (window);
  assay_run_list_rename (get_list (window), g_variant_get_uint32 (number));
}

static void
remove_run_cb (GSimpleAction *action, GVariant *number, gpointer window)
{
  const AssayRun *run = find_run (window, number);

  if (run == NULL)
    return;

  g_autofree char *message =
      g_strdup_printf (_ ("Removed run %u. Ctrl+Z brings it back."), run->number);

  assay_document_remove_run (get_document (window), run);
  assay_window_toast (window, message);
}

static void
copy_run_command_cb (GSimpleAction *action, GVariant *number, gpointer window)
{
  const AssayRun *run = find_run (window, number);

  if (run != NULL)
    assay_window_copy_command (window, run);
}

static void
changed_cb (AssayWindow *self)
{
  guint n = 0;

  assay_document_get_runs (self->document, &n);
  assay_window_enable (self, "undo", assay_document_can_undo (self->document));
  assay_window_enable (self, "redo", assay_document_can_redo (self->document));
  assay_window_enable (self, "pin", n > 0);
  assay_window_enable (self, "focus-runs", n > 0);
}

/* A text field goes first, but it would swallow the key even with nothing of its own to take back.
 * `verb` is "undo" or "redo". */
static gboolean
undo_key_cb (GtkWidget *window, GVariant *arguments, gpointer verb)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (window));

  if (focus != NULL && GTK_WIDGET (gtk_widget_get_native (focus)) != window)
    return FALSE;
  if (GTK_IS_TEXT (focus))
    {
      g_autoptr (GtkEditable) field = g_object_ref (GTK_EDITABLE (focus));
      g_autofree char *action = g_strconcat ("text.", verb, NULL);
      g_autofree char *before = g_strdup (gtk_editable_get_text (field));

      assay_document_resume_gesture (get_document (window));
      gtk_widget_activate_action (focus, action, NULL);
      if (!g_str_equal (before, gtk_editable_get_text (field)))
        return TRUE;
    }
  g_action_group_activate_action (G_ACTION_GROUP (window), verb, NULL);
  return TRUE;
}

static void
add_undo_keys (AssayWindow *self)
{
  static const char *const keys[][2] = { { "<Control>z", "undo" },
                                         { "<Control><Shift>z", "redo" },
                                         { "<Control>y", "redo" } };
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    gtk_shortcut_controller_add_shortcut (
        GTK_SHORTCUT_CONTROLLER (controller),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys[i][0]),
                          gtk_callback_action_new (undo_key_cb, (gpointer) keys[i][1], NULL)));
  gtk_widget_add_controller (GTK_WIDGET (self), controller);
}

void
assay_window_init_runs (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "undo", undo_cb },
    { "redo", redo_cb },
    { "pin", pin_cb },
    { "focus-runs", focus_runs_cb },
    { "pin-run", pin_run_cb, "u" },
    { "rename-run", rename_run_cb, "u" },
    { "remove-run", remove_run_cb, "u" },
    { "copy-run-command", copy_run_command_cb, "u" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  add_undo_keys (self);
  gtk_box_prepend (self->results_column, GTK_WIDGET (assay_run_list_new (self->document)));
  assay_compare_page_add (self->pages, self->document);
  assay_document_watch (self->document, self, NULL, G_CALLBACK (changed_cb));
  changed_cb (self);
}
