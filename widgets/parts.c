#include "parts.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define SCROLL_MARGIN 24

static GtkWidget *
add_classes (GtkWidget *widget, const char *classes)
{
  g_auto (GStrv) names = g_strsplit (classes != NULL ? classes : "", " ", -1);

  for (char **name = names; *name != NULL; name++)
    gtk_widget_add_css_class (widget, *name);
  return widget;
}

GtkWidget *
assay_line_new (const char *text, const char *classes)
{
  return add_classes (g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                    PANGO_ELLIPSIZE_END, "single-line-mode", TRUE, NULL),
                      classes);
}

GtkWidget *
assay_paragraph_new (const char *text, const char *classes)
{
  return add_classes (g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                                    "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL),
                      classes);
}

static void
set_up_item_cb (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *label = assay_line_new ("", NULL);
  GtkExpression *object = gtk_property_expression_new (GTK_TYPE_LIST_ITEM, NULL, "item");

  gtk_list_item_set_child (item, label);
  gtk_expression_bind (gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, object, "string"),
                       label, "label", item);
}

GtkWidget *
assay_drop_down_new (const char *name)
{
  GtkDropDown *drop_down =
      GTK_DROP_DOWN (gtk_drop_down_new_from_strings ((const char *[]){ NULL }));
  g_autoptr (GtkListItemFactory) shortening = gtk_signal_list_item_factory_new ();

  g_signal_connect (shortening, "setup", G_CALLBACK (set_up_item_cb), NULL);
  gtk_drop_down_set_list_factory (drop_down, gtk_drop_down_get_factory (drop_down));
  gtk_drop_down_set_factory (drop_down, shortening);
  assay_widget_set_accessible_name (GTK_WIDGET (drop_down), name);
  return GTK_WIDGET (drop_down);
}

void
assay_drop_down_fill (GtkWidget *drop_down, const char *const *labels, guint selected)
{
  GtkStringList *list = GTK_STRING_LIST (gtk_drop_down_get_model (GTK_DROP_DOWN (drop_down)));
  const guint n = g_list_model_get_n_items (G_LIST_MODEL (list));
  guint same = 0;

  /* Items that stay are left alone, since one of them may be handling a click. */
  while (same < n && g_strcmp0 (labels[same], gtk_string_list_get_string (list, same)) == 0)
    same++;
  gtk_string_list_splice (list, same, n - same, labels + same);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (drop_down), selected);
}

void
assay_label_show (GtkWidget *label, const char *text)
{
  gtk_label_set_text (GTK_LABEL (label), text != NULL ? text : "");
  gtk_widget_set_visible (label, text != NULL);
}

void
assay_editable_put (GtkEditable *entry, const char *text)
{
  gtk_editable_set_enable_undo (entry, FALSE);
  gtk_editable_set_text (entry, text != NULL ? text : "");
  gtk_editable_set_enable_undo (entry, TRUE);
}

gboolean
assay_editable_follow (GtkEditable *entry, const char *text)
{
  const char *old = gtk_editable_get_text (entry);
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);

  if (text != NULL ? g_str_equal (old, valid) : old[strspn (old, " ")] == '\0')
    return FALSE;
  assay_editable_put (entry, valid);
  return TRUE;
}

const char *
assay_column_describe_kind (const AssayColumn *column)
{
  const AssayColumnType type = assay_column_get_type (column);

  if (type == ASSAY_COLUMN_TEXT)
    return _ ("text");
  return type == ASSAY_COLUMN_TIME ? _ ("time") : assay_column_get_unit (column);
}

void
assay_widget_set_invalid (GtkWidget *widget, gboolean invalid)
{
  assay_widget_set_class (widget, "invalid", invalid);
  gtk_accessible_update_state (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_STATE_INVALID,
                               invalid ? GTK_ACCESSIBLE_INVALID_TRUE : GTK_ACCESSIBLE_INVALID_FALSE,
                               -1);
}

void
assay_widget_set_class (GtkWidget *widget, const char *name, gboolean on)
{
  if (on)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

void
assay_widget_set_accessible_name (GtkWidget *widget, const char *name)
{
  gtk_accessible_update_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
assay_preferences_window_name_search (AdwPreferencesWindow *window)
{
  static const char *const names[] = { "search_button", "search_entry" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      GObject *part = gtk_widget_get_template_child (GTK_WIDGET (window),
                                                     ADW_TYPE_PREFERENCES_WINDOW, names[i]);

      if (part != NULL)
        assay_widget_set_accessible_name (GTK_WIDGET (part), _ ("Search"));
    }
}

static gboolean
scroll_cb (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  gboolean *laid_out = data;
  GtkWidget *viewport = gtk_widget_get_ancestor (widget, GTK_TYPE_VIEWPORT);
  graphene_rect_t box;

  /* A frame's ticks come before its layout. */
  if (!*laid_out)
    {
      *laid_out = TRUE;
      return G_SOURCE_CONTINUE;
    }
  if (viewport != NULL
      && gtk_widget_compute_bounds (widget, gtk_widget_get_first_child (viewport), &box))
    gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport)),
                               box.origin.y - SCROLL_MARGIN,
                               box.origin.y + box.size.height + SCROLL_MARGIN);
  return G_SOURCE_REMOVE;
}

void
assay_widget_scroll_into_view (GtkWidget *widget)
{
  gtk_widget_add_tick_callback (widget, scroll_cb, g_new0 (gboolean, 1), g_free);
}

void
assay_container_clear (GtkWidget *container)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (container)) != NULL)
    if (GTK_IS_LIST_BOX (container))
      gtk_list_box_remove (GTK_LIST_BOX (container), child);
    else
      gtk_box_remove (GTK_BOX (container), child);
}
