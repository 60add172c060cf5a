#include "offers.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "engine/registry.h"
#include "parts.h"
#include "remarks.h"
#include "table-view.h"

#define MAX_NAMED 5

struct _AssayOffers
{
  AdwBin parent_instance;

  GtkWidget *title, *size, *advice, *list;
  GtkWidget *chosen; /* The row of the analysis that the sidebar shows. */
  AssayRemarks *warnings;
};

G_DEFINE_FINAL_TYPE (AssayOffers, assay_offers, ADW_TYPE_BIN)

/* A guess may list thousands. */
static char *
shorten_columns (const char *columns)
{
  g_auto (GStrv) names = g_strsplit (columns, ",", -1);
  const guint n = g_strv_length (names);

  if (n <= MAX_NAMED)
    return g_strjoinv (", ", names);
  /* Translators: the names of the first two columns, and how many follow. */
  return g_strdup_printf (_ ("%s, %s and %s more"), names[0], names[1],
                          assay_format_count (n - 2).text);
}

static int
compare_rows (GtkListBoxRow *a, GtkListBoxRow *b, gpointer data)
{
  return GPOINTER_TO_INT (g_object_get_data (G_OBJECT (a), "place"))
         - GPOINTER_TO_INT (g_object_get_data (G_OBJECT (b), "place"));
}

/* Not an AdwActionRow: its boxes search for the width of wrapped text, which lays each label out
 * some two hundred times and stalls the window as a file opens. */
static GtkWidget *
make_row (const AssayPlugin *plugin)
{
  const char *title = assay_plugin_translate (plugin, plugin->title);
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 3, "column-spacing", 12, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "name", plugin->name, "child", grid, NULL);

  gtk_grid_attach (grid, assay_line_new (title, NULL), 0, 0, 1, 1);
  gtk_grid_attach (grid, assay_paragraph_new ("", "subtitle"), 0, 1, 1, 1);
  gtk_grid_attach (grid, gtk_image_new_from_icon_name ("go-next-symbolic"), 1, 0, 1, 2);
  gtk_widget_add_css_class (row, "offer");
  assay_widget_set_accessible_name (row, title);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", plugin->name);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.analyse");
  return row;
}

static void
show_offer (AssayOffers *self, const AssaySource *source, guint place)
{
  const AssayOffer *offer = &source->offers[place];
  const AssayPlugin *plugin = offer->plugin;
  g_autoptr (GString) subtitle = g_string_new (assay_plugin_translate (plugin, plugin->summary));

  for (const AssayOption *option = plugin->options; option->name != NULL; option++)
    {
      const char *columns = assay_settings_get (offer->settings, option->name);

      if (option->type != ASSAY_OPTION_COLUMNS || columns == NULL)
        continue;

      g_autofree char *names = shorten_columns (columns);

      /* Translators: the label of an option and its value, on a line of their own. */
      g_string_append_printf (subtitle, _ ("\n%s: %s"),
                              assay_plugin_translate (plugin, option->label), names);
    }
  for (GtkWidget *row = gtk_widget_get_first_child (self->list); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (g_str_equal (gtk_widget_get_name (row), plugin->name))
      {
        GtkGrid *grid = GTK_GRID (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row)));

        assay_label_show (gtk_grid_get_child_at (grid, 0, 1), subtitle->str);
        gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                        subtitle->str, -1);
        gtk_widget_set_visible (row, offer->suits != ASSAY_SUITS_NOT);
        g_object_set_data (G_OBJECT (row), "place", GINT_TO_POINTER (place));
        if (offer == source->chosen)
          self->chosen = row;
      }
}

static const char *
get_advice (gboolean running, gboolean any_suits)
{
  if (running)
    return _ ("The result will appear here.");
  if (any_suits)
    return _ ("Pick an analysis to run it, or set its options first.");
  return _ ("No analysis suits this table as it was read. See the Data page, and its reading "
            "options.");
}

static void
setup_changed_cb (AssayOffers *self, AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);

  if (source != NULL)
    assay_remarks_show_input_warnings (self->warnings, source->input);
}

static void
changed_cb (AssayOffers *self, AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);

  if (source == NULL || source->result != NULL || assay_source_is_image (source))
    return;

  g_autofree char *size = assay_table_describe_size (assay_input_get_table (source->input));
  const gboolean running = assay_document_is_running (document, source);
  const gboolean any_suits = source->n_offers > 0 && source->offers[0].suits;

  assay_label_show (self->title, source->title);
  assay_label_show (self->size, size);
  assay_label_show (self->advice, get_advice (running, any_suits));

  for (guint i = 0; i < source->n_offers; i++)
    show_offer (self, source, i);
  gtk_list_box_set_sort_func (GTK_LIST_BOX (self->list), compare_rows, NULL, NULL);
  gtk_widget_set_visible (self->list, any_suits);
}

static void
assay_offers_class_init (AssayOffersClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (ASSAY_TYPE_REMARKS);
  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("offers"));
  gtk_widget_class_bind_template_child (widget_class, AssayOffers, title);
  gtk_widget_class_bind_template_child (widget_class, AssayOffers, size);
  gtk_widget_class_bind_template_child (widget_class, AssayOffers, advice);
  gtk_widget_class_bind_template_child (widget_class, AssayOffers, list);
  gtk_widget_class_bind_template_child (widget_class, AssayOffers, warnings);
}

static void
assay_offers_init (AssayOffers *self)
{
  guint n = 0;
  const AssayPlugin *const *plugins = assay_registry_get_plugins (&n);

  gtk_widget_init_template (GTK_WIDGET (self));
  for (guint i = 0; i < n; i++)
    if (!plugins[i]->takes_images)
      gtk_list_box_append (GTK_LIST_BOX (self->list), make_row (plugins[i]));
}

void
assay_offers_bind (AssayOffers *self, AssayDocument *document)
{
  assay_document_watch (document, self, G_CALLBACK (setup_changed_cb), G_CALLBACK (changed_cb));
}

gboolean
assay_offers_focus (AssayOffers *self)
{
  return self->chosen != NULL && gtk_widget_get_mapped (self->chosen)
         && gtk_widget_grab_focus (self->chosen);
}
