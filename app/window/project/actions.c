/* The project in the window's frame: its name, and what its other files share. */
#include <glib/gi18n-lib.h>
#include <string.h>

#include "model/project/file.h"
#include "parts.h"
#include "project-private.h"

/* The switcher of pages gives way before the name is cut to less. */
#define LEAST_NAME_CHARS 12
#define MOST_NAME_CHARS 24

AssayKeeper *
assay_window_get_keeper (AssayWindow *self)
{
  return self->project->keeper;
}

char *
assay_window_dup_project_name (AssayWindow *self)
{
  const char *path = assay_keeper_get_path (self->project->keeper);
  char *name = path != NULL ? g_filename_display_basename (path) : NULL;

  if (name != NULL && assay_path_names_project (name) && strrchr (name, '.') != name)
    *strrchr (name, '.') = '\0';
  return name;
}

static void
show_title (AssayWindow *self, const char *project, const char *mark)
{
  const AssaySource *source = assay_document_get_current (self->document);
  const AssayPlugin *plugin = source != NULL && source->chosen ? source->chosen->plugin : NULL;
  g_autoptr (GString) title = g_string_new (mark);

  if (project != NULL)
    g_string_append_printf (title, "%s – ", project);
  if (plugin != NULL)
    g_string_append_printf (title, "%s · %s – ", source->title,
                            assay_plugin_translate (plugin, plugin->title));
  g_string_append (title, _ ("Assay"));
  if (g_strcmp0 (title->str, gtk_window_get_title (GTK_WINDOW (self))) != 0)
    gtk_window_set_title (GTK_WINDOW (self), title->str);
}

static void
show_name (AssayWindow *self)
{
  AssayProjectPart *part = self->project;
  const gboolean is_unsaved = assay_keeper_has_unsaved_work (part->keeper);
  const char *mark = is_unsaved ? "• " : "";
  g_autofree char *name = assay_window_dup_project_name (self);
  g_autofree char *text = g_strchomp (g_strconcat (mark, name, NULL));
  g_autofree char *tip =
      name == NULL
          ? g_strdup (_ ("Save Project (Ctrl+S)"))
          : g_strdup_printf (
              is_unsaved ? _ ("Save the Changes to “%s” (Ctrl+S)") : _ ("“%s” Is Saved"), name);

  show_title (self, name, mark);
  assay_label_show (part->name_label, *text != '\0' ? text : NULL);
  gtk_label_set_width_chars (GTK_LABEL (part->name_label),
                             (int) MIN (g_utf8_strlen (text, -1), LEAST_NAME_CHARS));
  gtk_widget_set_tooltip_text (part->save_button, tip);
  assay_widget_set_accessible_name (part->save_button, tip);
}

static void
keeper_changed_cb (AssayWindow *self)
{
  AssayProjectPart *part = self->project;

  show_name (self);
  assay_progress_strip_follow (part->progress, assay_keeper_get_progress (part->keeper),
                               _ ("Opening the project…"));
  assay_window_update_actions (self);
}

static void
cancel_cb (AssayWindow *self)
{
  AssayProgress *progress = assay_keeper_get_progress (self->project->keeper);

  if (progress != NULL)
    assay_progress_cancel (progress);
}

char *
assay_window_take_chosen_path (AssayWindow *self, int response)
{
  g_autoslist (GFile) files = assay_chooser_take_files (&self->chooser, response);
  char *path = files != NULL ? g_file_get_path (files->data) : NULL;

  if (path == NULL && response == GTK_RESPONSE_ACCEPT)
    assay_document_report (self->document, _ ("Choose a place on this computer."));
  return path;
}

static void
add_save_button (AssayWindow *self)
{
  AssayProjectPart *part = self->project;
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  part->name_label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "max-width-chars", MOST_NAME_CHARS, NULL);
  part->save_button = g_object_new (GTK_TYPE_BUTTON, "child", content, "action-name", "win.save",
                                    "name", "save_button", NULL);
  gtk_box_append (GTK_BOX (content), gtk_image_new_from_icon_name ("assay-save-symbolic"));
  gtk_box_append (GTK_BOX (content), part->name_label);
  gtk_widget_add_css_class (part->save_button, "flat");
  g_object_bind_property (self->workbench_buttons, "visible", part->save_button, "visible",
                          G_BINDING_SYNC_CREATE);
  adw_header_bar_pack_start (self->header, part->save_button);
}

void
assay_window_clear_project (AssayWindow *self)
{
  g_autofree AssayProjectPart *part = g_steal_pointer (&self->project);

  if (part == NULL)
    return;
  assay_keeper_close (part->keeper);
  g_signal_handlers_disconnect_by_data (part->keeper, self);
  g_object_unref (part->keeper);
  g_clear_weak_pointer (&part->question);
  g_clear_pointer (&part->draft, assay_draft_free);
  g_clear_pointer (&part->draft_project, assay_project_free);
  g_clear_pointer (&part->wanted_view, assay_settings_free);
}

void
assay_window_init_project (AssayWindow *self)
{
  AssayProjectPart *part = self->project = g_new0 (AssayProjectPart, 1);

  part->keeper = assay_keeper_new (self->document);
  part->progress = g_object_new (ASSAY_TYPE_PROGRESS_STRIP, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (part->progress), "loading");
  gtk_box_append (self->notices, GTK_WIDGET (part->progress));
  add_save_button (self);
  assay_window_init_saving (self);
  assay_window_init_troubles (self);
  assay_window_init_recovery (self);
  assay_window_init_view (self);

  g_signal_connect_swapped (part->progress, "cancel", G_CALLBACK (cancel_cb), self);
  g_signal_connect_swapped (part->keeper, "changed", G_CALLBACK (keeper_changed_cb), self);
  keeper_changed_cb (self);
}
