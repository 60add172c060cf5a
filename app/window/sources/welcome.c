#include "welcome.h"

#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "parts.h"
#include "recent.h"

struct _AssayWelcome
{
  AdwBin parent_instance;

  GtkWidget *examples, *devices, *recent;
};

G_DEFINE_FINAL_TYPE (AssayWelcome, assay_welcome, ADW_TYPE_BIN)

/* Its natural width decides how many stand in a row. */
#define CARD_CHARS 20

#define MOST_RECENT 5

static GtkWidget *
card_label_new (const char *text, const char *classes, int lines)
{
  GtkWidget *label = assay_paragraph_new (text, classes);

  g_object_set (label, "width-chars", CARD_CHARS, "max-width-chars", CARD_CHARS, "lines", lines,
                "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  return label;
}

static void
add_card (AssayWelcome *self, const AssayPlugin *plugin, const AssayExample *example)
{
  const char *title = assay_plugin_translate (plugin, example->title);
  const char *summary = assay_plugin_translate (plugin, example->summary);
  GtkBox *words = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 2));
  GtkWidget *card = g_object_new (GTK_TYPE_BUTTON, "child", words, "name", example->name, NULL);

  gtk_box_append (words, card_label_new (assay_plugin_translate (plugin, plugin->title),
                                         "caption-heading accent", 1));
  gtk_box_append (words, card_label_new (title, "heading", 2));
  gtk_box_append (words, card_label_new (summary, "caption dim-label", 3));
  gtk_widget_add_css_class (card, "card");
  gtk_actionable_set_action_target (GTK_ACTIONABLE (card), "s", example->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (card), "win.example");
  gtk_accessible_update_property (GTK_ACCESSIBLE (card), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, summary, -1);
  gtk_flow_box_append (GTK_FLOW_BOX (self->examples), card);

  /* The keyboard stops at the button alone. */
  gtk_widget_set_focusable (gtk_widget_get_parent (card), FALSE);
}

static GtkWidget *
make_recent_button (const char *uri)
{
  g_autofree char *name = NULL;
  g_autofree char *folder = NULL;

  assay_recent_describe (uri, &name, &folder);

  g_autofree char *path = g_build_filename (folder, name, NULL);
  GtkWidget *label = assay_line_new (name, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", label, "name", name, "tooltip-text", path, NULL);

  g_object_set (label, "max-width-chars", CARD_CHARS, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  assay_widget_set_accessible_name (button, name);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", uri);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "win.open-recent");
  return button;
}

static void
recent_changed_cb (AssayWelcome *self)
{
  g_auto (GStrv) uris = assay_recent_dup_uris ();

  assay_container_clear (self->recent);
  for (guint i = 0; i < MOST_RECENT && uris[i] != NULL; i++)
    gtk_box_append (GTK_BOX (self->recent), make_recent_button (uris[i]));
  gtk_widget_set_visible (gtk_widget_get_parent (self->recent), uris[0] != NULL);
}

static void
changed_cb (AssayWelcome *self, AssayDocument *document)
{
  const AssayGpus *gpus = assay_document_get_gpus (document);

  if (gpus == NULL)
    return;

  g_autofree char *note =
      gpus->n > 0
          ? g_strdup_printf (_ ("Analyses can run on the CPU and on %s."), gpus->items[0].name)
          /* Translators: a sentence that says why there is no GPU. */
          : g_strdup_printf (_ ("Analyses run on the CPU. %s"), gpus->why_none);

  assay_label_show (self->devices, note);
}

static void
assay_welcome_class_init (AssayWelcomeClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("welcome"));
  gtk_widget_class_bind_template_child (widget_class, AssayWelcome, examples);
  gtk_widget_class_bind_template_child (widget_class, AssayWelcome, devices);
  gtk_widget_class_bind_template_child (widget_class, AssayWelcome, recent);
}

static void
assay_welcome_init (AssayWelcome *self)
{
  guint n_plugins = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n_plugins);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < n_plugins; i++)
    for (const AssayExample *example = plugins[i]->examples;
         example != NULL && example->name != NULL; example++)
      add_card (self, plugins[i], example);
  assay_recent_watch (self, G_CALLBACK (recent_changed_cb));
}

void
assay_welcome_bind (AssayWelcome *self, AssayDocument *document)
{
  assay_document_watch (document, self, NULL, G_CALLBACK (changed_cb));
}
