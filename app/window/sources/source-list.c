#include "source-list.h"

#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "opening.h"
#include "parts.h"

struct _AssaySourceList
{
  AdwBin parent_instance;

  AssayDocument *document;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (AssaySourceList, assay_source_list, ADW_TYPE_BIN)

static void
row_activated_cb (AssaySourceList *self, GObject *row)
{
  assay_document_select (self->document, g_object_get_data (row, "source"));
}

static void
close_clicked_cb (AssaySourceList *self, GObject *button)
{
  assay_window_close_source (ASSAY_WINDOW (gtk_widget_get_root (GTK_WIDGET (self))),
                             g_object_get_data (button, "source"));
}

/* "Principal Components of leaves.csv" */
static char *
describe_recipe (const AssayRecipe *recipe)
{
  const char *analysis = assay_plugin_translate (recipe->plugin, recipe->plugin->title);

  /* Translators: an analysis, and the titles of its data. */
  return recipe->n_inputs > 1
             ? g_strdup_printf (_ ("%s of %s and %s"), analysis, recipe->inputs[0]->title,
                                recipe->inputs[1]->title)
             : g_strdup_printf (_ ("%s of %s"), analysis, recipe->inputs[0]->title);
}

/* A line for each link of the chain, down to the file. */
static char *
describe_origin (const AssayOrigin *origin)
{
  GString *lines = g_string_new (origin->title);

  for (; origin->kind == ASSAY_ORIGIN_RESULT; origin = origin->recipe->inputs[0])
    {
      g_autofree char *link = describe_recipe (origin->recipe);

      g_string_append_printf (lines, "\n%s", link);
    }

  g_autofree char *path =
      origin->kind == ASSAY_ORIGIN_FILE ? g_filename_display_name (origin->name) : NULL;

  if (path != NULL)
    g_string_append_printf (lines, "\n%s", path);
  return g_string_free (lines, FALSE);
}

static const char *
get_icon (const AssaySource *source)
{
  if (source->origin->kind == ASSAY_ORIGIN_RESULT)
    return "assay-chain-symbolic";
  if (source->origin->kind == ASSAY_ORIGIN_PASTE)
    return "edit-paste-symbolic";
  return assay_source_is_image (source) ? "assay-image-symbolic" : "assay-data-symbolic";
}

static GtkWidget *
make_words (const AssaySource *source)
{
  GtkWidget *words = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign",
                                   GTK_ALIGN_CENTER, "hexpand", TRUE, NULL);
  GtkWidget *title = assay_line_new (source->title, NULL);
  g_autofree char *recipe =
      source->origin->recipe != NULL ? describe_recipe (source->origin->recipe) : NULL;

  gtk_label_set_ellipsize (GTK_LABEL (title), PANGO_ELLIPSIZE_MIDDLE);
  gtk_box_append (GTK_BOX (words), title);
  if (recipe != NULL)
    gtk_box_append (GTK_BOX (words), assay_line_new (recipe, "caption dim-label"));
  return words;
}

static GtkWidget *
make_row (AssaySourceList *self, const AssaySource *source)
{
  g_autofree char *story = describe_origin (source->origin);
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  GtkWidget *close = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                   "tooltip-text", _ ("Close"), "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", line, "tooltip-text", story,
                                 "name", source->title, NULL);
  /* Translators: the title of some data. */
  g_autofree char *closes = g_strdup_printf (_ ("Close %s"), source->title);

  assay_widget_set_accessible_name (close, closes);
  gtk_widget_add_css_class (close, "flat");
  gtk_widget_add_css_class (close, "circular");
  gtk_box_append (GTK_BOX (line), gtk_image_new_from_icon_name (get_icon (source)));
  gtk_box_append (GTK_BOX (line), make_words (source));
  gtk_box_append (GTK_BOX (line), close);
  g_object_set_data (G_OBJECT (row), "source", (gpointer) source);
  g_object_set_data (G_OBJECT (close), "source", (gpointer) source);
  g_signal_connect_swapped (close, "clicked", G_CALLBACK (close_clicked_cb), self);
  return row;
}

/* Rows that are still right stay, and so does the keyboard's place among them. */
static void
setup_changed_cb (AssaySourceList *self)
{
  guint n = 0;
  const AssaySource *const *sources = assay_document_get_sources (self->document, &n);

  for (guint i = 0; i <= n; i++)
    {
      GtkListBoxRow *row;

      while ((row = gtk_list_box_get_row_at_index (self->list, (int) i)) != NULL
             && (i == n || g_object_get_data (G_OBJECT (row), "source") != sources[i]))
        gtk_list_box_remove (self->list, GTK_WIDGET (row));
      if (i == n)
        break;
      if (row == NULL)
        gtk_list_box_append (self->list, make_row (self, sources[i]));
      if (sources[i] == assay_document_get_current (self->document))
        {
          row = gtk_list_box_get_row_at_index (self->list, (int) i);
          gtk_list_box_select_row (self->list, row);
          assay_widget_scroll_into_view (GTK_WIDGET (row));
        }
    }
}

static void
assay_source_list_class_init (AssaySourceListClass *class)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "sourcelist");
}

static void
assay_source_list_init (AssaySourceList *self)
{
  self->list = GTK_LIST_BOX (gtk_list_box_new ());
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "navigation-sidebar");
  assay_widget_set_accessible_name (GTK_WIDGET (self->list), _ ("Open data"));
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (row_activated_cb), self);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->list));
}

void
assay_source_list_bind (AssaySourceList *self, AssayDocument *document)
{
  self->document = document;
  assay_document_watch (document, self, G_CALLBACK (setup_changed_cb), NULL);
}
