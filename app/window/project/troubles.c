/* Missing and changed files, and analyses that are not installed: a notice of the first, and a
 * dialog with all. */
#include <glib/gi18n-lib.h>

#include "parts.h"
#include "project-private.h"

/* A longer list scrolls. */
#define MOST_ROWS 4
#define LIST_HEIGHT 320

static const AssayTrouble *
get_trouble (AssayWindow *self, guint index)
{
  guint n = 0;
  const AssayTrouble *const *troubles = assay_keeper_get_troubles (self->project->keeper, &n);

  return index < n ? troubles[index] : NULL;
}

static const char *
explain (const AssayTrouble *trouble)
{
  if (trouble->kind == ASSAY_TROUBLE_CHANGED)
    return _ ("Runs may now give other values.");
  return _ ("The work that needs it is kept in the project.");
}

static void
show_notice (AssayWindow *self)
{
  AssayProjectPart *part = self->project;
  guint n = 0;
  const gboolean is_loading = assay_keeper_get_progress (part->keeper) != NULL;

  assay_keeper_get_troubles (part->keeper, &n);
  assay_window_enable (self, "review-project", n > 0 && !is_loading);

  /* Whatever is found next has not been dismissed. */
  part->troubles_are_dismissed &= !is_loading;
  if (n == 0 || is_loading || part->troubles_are_dismissed)
    {
      assay_notice_show (part->trouble_notice, NULL);
      return;
    }

  const AssayTrouble *first = get_trouble (self, 0);
  g_autofree char *more = g_strdup_printf (
      ngettext ("There is %u more problem.", "There are %u more problems.", n - 1), n - 1);
  g_autofree char *text =
      g_strjoin (" ", first->message, explain (first), n > 1 ? more : NULL, NULL);

  assay_notice_show (part->trouble_notice, text);
  gtk_widget_set_visible (part->locate_button, first->path != NULL);
  gtk_widget_set_visible (part->accept_button, first->kind == ASSAY_TROUBLE_CHANGED);
}

static void
located_cb (AssayWindow *self, int response)
{
  g_autofree char *path = g_object_steal_data (G_OBJECT (self->chooser), "path");
  g_autofree char *new_path = assay_window_take_chosen_path (self, response);

  if (new_path != NULL)
    assay_keeper_relink (self->project->keeper, path, new_path);
}

static void
locate_cb (GSimpleAction *action, GVariant *index, gpointer window)
{
  const AssayTrouble *trouble = get_trouble (window, g_variant_get_int32 (index));

  if (trouble == NULL || trouble->path == NULL)
    return;

  g_autofree char *name = g_filename_display_basename (trouble->path);
  g_autofree char *title = g_strdup_printf (_ ("Locate “%s”"), name);
  GtkFileChooser *chooser = assay_window_make_chooser (window, title, GTK_FILE_CHOOSER_ACTION_OPEN,
                                                       _ ("_Use"), G_CALLBACK (located_cb));

  g_object_set_data_full (G_OBJECT (chooser), "path", g_strdup (trouble->path), g_free);
  assay_chooser_start_near (chooser, trouble->path);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
accept_cb (GSimpleAction *action, GVariant *index, gpointer window)
{
  const AssayTrouble *trouble = get_trouble (window, g_variant_get_int32 (index));

  if (trouble != NULL && trouble->kind == ASSAY_TROUBLE_CHANGED)
    assay_keeper_accept (assay_window_get_keeper (window), trouble->path);
}

static void
dismiss_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ASSAY_WINDOW (window)->project->troubles_are_dismissed = TRUE;
  show_notice (window);
}

/* The list is out of date as soon as anything in it has been acted on. */
static void
add_button (GtkWidget *row, GtkWidget *dialog, const char *label, const char *action, int index)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
                                    "valign", GTK_ALIGN_CENTER, "action-name", action,
                                    "action-target", g_variant_new_int32 (index), NULL);

  g_signal_connect_object (button, "clicked", G_CALLBACK (gtk_window_close), dialog,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_box_append (GTK_BOX (row), button);
}

static GtkWidget *
make_row (const AssayTrouble *trouble, int index, GtkWidget *dialog)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *words = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                   TRUE, "valign", GTK_ALIGN_CENTER, NULL);

  gtk_widget_add_css_class (row, "form-slot");
  gtk_box_append (GTK_BOX (words), assay_paragraph_new (trouble->message, NULL));
  gtk_box_append (GTK_BOX (row), words);
  if (trouble->path == NULL)
    return row;

  g_autofree char *place = g_filename_display_name (trouble->path);

  gtk_box_append (GTK_BOX (words), assay_paragraph_new (place, "caption dim-label"));
  if (trouble->kind == ASSAY_TROUBLE_CHANGED)
    add_button (row, dialog, _ ("_Accept"), "win.accept-file", index);
  add_button (row, dialog, _ ("_Locate…"), "win.locate-file", index);
  return row;
}

static void
reviewed_cb (AssayWindow *self, const char *response)
{
  if (self->project != NULL && g_str_equal (response, "retry"))
    assay_keeper_wake (self->project->keeper);
  else if (self->project != NULL && g_str_equal (response, "remove"))
    assay_keeper_drop_sleepers (self->project->keeper);
}

static void
review_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  const gboolean has_sleepers = assay_keeper_has_sleepers (assay_window_get_keeper (window));
  GtkWidget *dialog = adw_message_dialog_new (
      window, _ ("Problems with the Project"),
      has_sleepers ? _ ("Data and runs that cannot be opened stay in the project when you save it, "
                        "unless you remove them.")
                   : NULL);
  AdwMessageDialog *message = ADW_MESSAGE_DIALOG (dialog);
  GtkWidget *list = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  for (int i = 0; get_trouble (window, i) != NULL; i++)
    gtk_box_append (GTK_BOX (list), make_row (get_trouble (window, i), i, dialog));
  gtk_widget_add_css_class (list, "card");
  gtk_widget_add_css_class (list, "troubles");
  if (get_trouble (window, MOST_ROWS) != NULL)
    list = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "hscrollbar-policy",
                         GTK_POLICY_NEVER, "min-content-height", LIST_HEIGHT, NULL);
  adw_message_dialog_set_extra_child (message, list);
  adw_message_dialog_add_responses (message, "close", _ ("_Close"), "retry", _ ("_Try Again"),
                                    NULL);
  if (has_sleepers)
    {
      adw_message_dialog_add_response (message, "remove", _ ("_Remove Them"));
      adw_message_dialog_set_response_appearance (message, "remove", ADW_RESPONSE_DESTRUCTIVE);
    }
  adw_message_dialog_set_default_response (message, "close");
  gtk_widget_insert_action_group (dialog, "win", window);
  g_signal_connect_object (dialog, "response", G_CALLBACK (reviewed_cb), window, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

void
assay_window_init_troubles (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "locate-file", locate_cb, "i" },
    { "accept-file", accept_cb, "i" },
    { "review-project", review_cb },
    { "dismiss-troubles", dismiss_cb },
  };
  AssayProjectPart *part = self->project;
  AssayNotice *notice = assay_notice_new ("dialog-warning-symbolic", "win.dismiss-troubles");

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  part->trouble_notice = notice;
  part->accept_button = assay_notice_add_button (notice, _ ("_Accept"), "win.accept-file(0)");
  part->locate_button = assay_notice_add_button (notice, _ ("_Locate…"), "win.locate-file(0)");
  assay_notice_add_button (notice, _ ("De_tails"), "win.review-project");
  gtk_widget_add_css_class (GTK_WIDGET (notice), "trouble");
  gtk_box_append (self->notices, GTK_WIDGET (notice));
  g_signal_connect_swapped (part->keeper, "changed", G_CALLBACK (show_notice), self);
  show_notice (self);
}
