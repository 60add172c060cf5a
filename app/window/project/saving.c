/* Saving, and the question on closing. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "model/project/file.h"
#include "project-private.h"
#include "sources/recent.h"

static void
update_actions (AssayWindow *self)
{
  AssayProjectPart *part = self->project;
  const gboolean can_save = !part->is_saving && !assay_keeper_is_blank (part->keeper);

  assay_window_enable (self, "save", can_save);
  assay_window_enable (self, "save-as", can_save);
}

typedef struct
{
  gpointer errand;
  AssayKeeper *keeper;
} Saving;

static void
saved_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autofree Saving *saving = data;
  AssayWindow *self = assay_window_end_errand (saving->errand);
  g_autoptr (AssayKeeper) keeper = saving->keeper;
  g_autoptr (GError) error = NULL;
  const gboolean is_saved = assay_keeper_save_finish (keeper, result, &error);

  g_application_release (g_application_get_default ());
  if (self == NULL)
    return;

  AssayProjectPart *part = self->project;
  const gboolean is_closing = part->is_closing;

  part->is_saving = part->is_closing = FALSE;
  update_actions (self);
  if (!is_saved)
    {
      g_autofree char *message =
          g_strdup_printf (_ ("The project was not saved. %s"), error->message);

      assay_document_report (self->document, message);
      return;
    }

  g_autofree char *name = g_filename_display_basename (assay_keeper_get_path (keeper));
  g_autofree char *news = g_strdup_printf (_ ("Saved “%s”"), name);

  assay_recent_add (assay_keeper_get_path (keeper));
  assay_window_toast (self, news);
  if (is_closing)
    gtk_window_close (GTK_WINDOW (self));
}

static void
save (AssayWindow *self, const char *path)
{
  AssayProjectPart *part = self->project;
  Saving *saving = g_new (Saving, 1);

  assay_window_dismiss_failure (self);
  g_application_hold (g_application_get_default ());
  *saving = (Saving){ assay_window_begin_errand (self), g_object_ref (part->keeper) };
  part->is_saving = TRUE;
  update_actions (self);
  assay_window_note_view (self);
  assay_keeper_save_async (part->keeper, path, saved_cb, saving);
}

static void
chosen_cb (AssayWindow *self, int response)
{
  g_autofree char *chosen = assay_window_take_chosen_path (self, response);

  if (chosen != NULL && assay_path_names_project (chosen))
    {
      save (self, chosen);
      return;
    }

  /* The chooser has asked about replacing only the name that was typed. */
  g_autofree char *path = chosen != NULL ? g_strconcat (chosen, ASSAY_PROJECT_SUFFIX, NULL) : NULL;

  if (path != NULL && !g_file_test (path, G_FILE_TEST_EXISTS))
    {
      save (self, path);
      return;
    }
  self->project->is_closing = FALSE;
  if (path == NULL)
    return;

  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *message = g_strdup_printf (_ ("The project was not saved, since “%s” exists. To "
                                                 "replace it, choose it by its full name."),
                                              name);

  assay_document_report (self->document, message);
}

/* Beside the first file that is open, and named after it. */
static char *
suggest_path (AssayWindow *self)
{
  guint n = 0;
  const AssaySource *const *sources = assay_document_get_sources (self->document, &n);

  if (assay_keeper_get_path (self->project->keeper) != NULL)
    return g_strdup (assay_keeper_get_path (self->project->keeper));
  for (guint i = 0; i < n; i++)
    if (sources[i]->origin->kind == ASSAY_ORIGIN_FILE)
      {
        const char *path = sources[i]->origin->name;
        const char *name = strrchr (path, '/') + 1, *dot = strrchr (name, '.');
        g_autofree char *stem =
            g_strndup (path, dot != NULL && dot != name ? (gsize) (dot - path) : strlen (path));

        return g_strconcat (stem, ASSAY_PROJECT_SUFFIX, NULL);
      }
  return g_strconcat (_ ("Untitled"), ASSAY_PROJECT_SUFFIX, NULL);
}

static void
save_as_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkFileChooser *chooser =
      assay_window_make_chooser (window, _ ("Save Project"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                 _ ("_Save"), G_CALLBACK (chosen_cb));
  g_autofree char *path = suggest_path (window);
  g_autofree char *name = g_filename_display_basename (path);

  assay_chooser_start_near (chooser, path);
  gtk_file_chooser_set_current_name (chooser, name);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
overtaken_cb (AssayWindow *self, const char *response)
{
  if (g_str_equal (response, "replace"))
    save (self, assay_keeper_get_path (self->project->keeper));
  else if (g_str_equal (response, "save-as"))
    save_as_cb (NULL, NULL, self);
  else
    self->project->is_closing = FALSE;
}

static void
ask_before_replacing (AssayWindow *self)
{
  g_autofree char *name = assay_window_dup_project_name (self);
  g_autofree char *body = g_strdup_printf (
      _ ("“%s” has been saved from somewhere else since you opened it. Replacing it loses those "
         "changes."),
      name);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (GTK_WINDOW (self), _ ("Replace the Project?"), body));

  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "replace", _ ("_Replace"),
                                    "save-as", _ ("Save _As…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "replace", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response (dialog, "save-as");
  g_signal_connect_object (dialog, "response", G_CALLBACK (overtaken_cb), self, G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
}

static void
save_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayKeeper *keeper = assay_window_get_keeper (window);

  if (assay_keeper_get_path (keeper) == NULL)
    save_as_cb (NULL, NULL, window);
  else if (assay_keeper_is_overtaken (keeper))
    ask_before_replacing (window);
  else
    save (window, assay_keeper_get_path (keeper));
}

static void
answered_cb (AssayWindow *self, const char *response, GtkWindow *dialog)
{
  if (self->project == NULL)
    return;
  g_clear_weak_pointer (&self->project->question);
  if (g_str_equal (response, "discard"))
    {
      /* The dialog outlives the window by a moment. */
      gtk_window_set_transient_for (dialog, NULL);
      assay_keeper_close (self->project->keeper);
      gtk_window_destroy (GTK_WINDOW (self));
    }
  else if (g_str_equal (response, "save"))
    {
      self->project->is_closing = TRUE;
      save_cb (NULL, NULL, self);
    }
}

static GtkWindow *
make_question (AssayWindow *self)
{
  g_autofree char *name = assay_window_dup_project_name (self);
  g_autofree char *body =
      name != NULL
          ? g_strdup_printf (_ ("“%s” has changes that will be lost unless you save them."), name)
          : g_strdup (_ ("Your runs and settings will be lost unless you save them as a "
                         "project."));
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self), _ ("Save Your Work?"), body));

  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "discard", _ ("_Discard"),
                                    "save", name != NULL ? _ ("_Save") : _ ("_Save…"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  adw_message_dialog_set_close_response (dialog, "cancel");
  g_signal_connect_object (dialog, "response", G_CALLBACK (answered_cb), self, G_CONNECT_SWAPPED);
  return GTK_WINDOW (dialog);
}

static gboolean
close_request_cb (AssayWindow *self)
{
  AssayProjectPart *part = self->project;

  /* Only its end tells whether the work is safe. */
  if (part->is_saving)
    {
      part->is_closing = TRUE;
      return GDK_EVENT_STOP;
    }
  if (!assay_keeper_has_unsaved_work (part->keeper))
    {
      assay_keeper_close (part->keeper);
      return GDK_EVENT_PROPAGATE;
    }
  if (part->question == NULL)
    g_set_weak_pointer (&part->question, make_question (self));
  gtk_window_present (part->question);
  return GDK_EVENT_STOP;
}

void
assay_window_init_saving (AssayWindow *self)
{
  static const GActionEntry actions[] = { { "save", save_cb }, { "save-as", save_as_cb } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect (self, "close-request", G_CALLBACK (close_request_cb), NULL);
  g_signal_connect_swapped (self->project->keeper, "changed", G_CALLBACK (update_actions), self);
  update_actions (self);
}
