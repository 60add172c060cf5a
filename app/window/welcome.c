#include "welcome.h"

#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "parts.h"
#include "remarks.h"

struct _AssayWelcome
{
  AdwBin parent_instance;

  GtkWidget *examples, *devices;
  AssayRemarks *warnings;
};

G_DEFINE_FINAL_TYPE (AssayWelcome, assay_welcome, ADW_TYPE_BIN)

static void
add_examples (AssayWelcome *self, const AssayPlugin *plugin)
{
  if (plugin->examples == NULL || plugin->examples->name == NULL)
    return;

  /* Translators: the title of an analysis. */
  g_autofree char *heading =
      g_strdup_printf (_ ("Examples of %s"), assay_plugin_translate (plugin, plugin->title));
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  for (const AssayExample *example = plugin->examples; example->name != NULL; example++)
    gtk_list_box_append (GTK_LIST_BOX (list),
                         assay_link_row_new (assay_plugin_translate (plugin, example->title),
                                             assay_plugin_translate (plugin, example->summary),
                                             "win.example", example->name));
  gtk_box_append (GTK_BOX (self->examples), assay_line_new (heading, "heading"));
  gtk_box_append (GTK_BOX (self->examples), list);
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

  g_type_ensure (ASSAY_TYPE_REMARKS);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("welcome"));
  gtk_widget_class_bind_template_child (widget_class, AssayWelcome, examples);
  gtk_widget_class_bind_template_child (widget_class, AssayWelcome, devices);
  gtk_widget_class_bind_template_child (widget_class, AssayWelcome, warnings);
}

static void
assay_welcome_init (AssayWelcome *self)
{
  guint n_plugins = 0, n_warnings = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n_plugins);
  const char *const *warnings = assay_registry_get_warnings (&n_warnings);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < n_plugins; i++)
    add_examples (self, plugins[i]);
  assay_remarks_show (self->warnings, ASSAY_REMARK_WARNING, warnings, n_warnings, NULL);
}

void
assay_welcome_bind (AssayWelcome *self, AssayDocument *document)
{
  assay_document_watch (document, self, NULL, G_CALLBACK (changed_cb));
}
