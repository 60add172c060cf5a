#include "source-list.h"

#include <glib/gi18n-lib.h>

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
  assay_document_close (self->document, g_object_get_data (button, "source"));
}

static GtkWidget *
make_row (AssaySourceList *self, const AssaySource *source)
{
  g_autofree char *path = g_filename_display_name (assay_input_get_path (source->input));
  GtkWidget *line = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  GtkWidget *title = assay_line_new (source->title, NULL);
  GtkWidget *close = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                   "tooltip-text", _ ("Close"), "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", line, "tooltip-text",
                                 source->origin->kind == ASSAY_ORIGIN_FILE ? path : NULL, "name",
                                 source->title, NULL);

  g_object_set (title, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  gtk_widget_add_css_class (close, "flat");
  gtk_widget_add_css_class (close, "circular");
  gtk_box_append (GTK_BOX (line), gtk_image_new_from_icon_name (assay_source_is_image (source)
                                                                    ? "assay-image-symbolic"
                                                                    : "assay-data-symbolic"));
  gtk_box_append (GTK_BOX (line), title);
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
        gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, (int) i));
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
