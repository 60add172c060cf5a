#include "help-window.h"

#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "option-words.h"
#include "parts.h"

static void
add_section (GtkBox *page, const char *heading, const char *text, const AssayPlugin *plugin)
{
  if (text == NULL)
    return;

  g_autofree char *words = assay_message_reword (assay_plugin_translate (plugin, text), plugin);
  GtkWidget *paragraph = assay_paragraph_new (words, "body");

  /* Selectable for quoting; with the focus it would open all selected. */
  gtk_label_set_selectable (GTK_LABEL (paragraph), TRUE);
  gtk_widget_set_can_focus (paragraph, FALSE);
  gtk_box_append (page, assay_line_new (heading, "title-4"));
  gtk_box_append (page, paragraph);
}

static GtkWidget *
option_entry_new (const AssayOption *option, const AssayPlugin *plugin)
{
  g_autofree char *help = assay_option_explain (option, plugin);
  g_autofree char *flag =
      g_strconcat ("--", option->name, option->initial != NULL ? " " : NULL, option->initial, NULL);
  GtkWidget *entry = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);

  gtk_box_append (GTK_BOX (line),
                  assay_paragraph_new (assay_plugin_translate (plugin, option->label), "heading"));
  gtk_box_append (GTK_BOX (line), assay_line_new (flag, "monospace caption dim-label"));
  gtk_box_append (GTK_BOX (entry), line);
  gtk_box_append (GTK_BOX (entry), assay_paragraph_new (help, NULL));
  gtk_widget_add_css_class (entry, "form-slot");
  return entry;
}

void
assay_help_window_present (GtkWindow *parent, const AssayPlugin *plugin)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (ASSAY_UI ("help-window"));
  GtkWindow *window = GTK_WINDOW (gtk_builder_get_object (builder, "window"));
  GtkBox *page = GTK_BOX (gtk_builder_get_object (builder, "sections"));
  GtkBox *options = GTK_BOX (gtk_builder_get_object (builder, "options"));

  add_section (page, _ ("What It Answers"), plugin->purpose, plugin);
  add_section (page, _ ("Definition"), plugin->definition, plugin);
  add_section (page, _ ("Source"), plugin->source, plugin);
  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    gtk_box_append (options, option_entry_new (option, plugin));

  gtk_window_set_title (window, assay_plugin_translate (plugin, plugin->title));
  gtk_window_set_transient_for (window, parent);
  gtk_window_present (window);
}
