#include "selection/selection-bar.h"

#include <glib/gi18n-lib.h>

#include "base/format.h"
#include "model/selection.h"
#include "parts.h"

static void
changed_cb (GtkWidget *label, AssayDocument *document)
{
  const AssaySource *source = assay_document_get_current (document);
  const gsize count = source != NULL ? assay_row_set_count (source->selection) : 0;
  g_autofree char *text =
      g_strdup_printf (g_dngettext (NULL, "%s row selected", "%s rows selected", count),
                       assay_format_count (count).text);

  gtk_label_set_text (GTK_LABEL (label), text);
  gtk_widget_set_visible (gtk_widget_get_parent (label), count > 0);
}

static GtkWidget *
add_button (GtkWidget *bar, GtkWidget *button, const char *action, const char *tooltip)
{
  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_box_append (GTK_BOX (bar), button);
  return button;
}

static void
add_icon (GtkWidget *bar, const char *icon, const char *action, const char *tooltip)
{
  GtkWidget *button = add_button (bar, gtk_button_new_from_icon_name (icon), action, tooltip);

  gtk_widget_add_css_class (button, "flat");
  assay_widget_set_accessible_name (button, tooltip);
}

/* What would do nothing is left out, which leaves room for the rest. */
static void
add_cut (GtkWidget *bar, const char *label, const char *action, const char *tooltip)
{
  GtkWidget *button = add_button (bar, gtk_button_new_with_label (label), action, tooltip);

  g_object_bind_property (button, "sensitive", button, "visible", G_BINDING_SYNC_CREATE);
}

GtkWidget *
assay_selection_bar_new (AssayDocument *document)
{
  GtkWidget *bar =
      g_object_new (GTK_TYPE_BOX, "name", "selection-bar", "spacing", 6, "visible", FALSE, NULL);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "accessible-role", GTK_ACCESSIBLE_ROLE_STATUS, NULL);

  gtk_widget_add_css_class (bar, "page-bar");
  gtk_widget_add_css_class (bar, "selection-bar");
  gtk_box_append (GTK_BOX (bar), label);
  add_icon (bar, "go-up-symbolic", "win.find-selected(-1)", _ ("Previous Selected Row (Shift+F3)"));
  add_icon (bar, "go-down-symbolic", "win.find-selected(1)", _ ("Next Selected Row (F3)"));
  gtk_box_append (GTK_BOX (bar), g_object_new (GTK_TYPE_BOX, "hexpand", TRUE, NULL));
  add_cut (bar, _ ("Bring Back"), "win.include-selection",
           _ ("Stop Excluding These Rows (Ctrl+Alt+I)"));
  add_cut (bar, _ ("Exclude"), "win.exclude-selection", _ ("Leave These Rows Out (Ctrl+Delete)"));
  add_cut (bar, _ ("Keep Only"), "win.keep-selection",
           _ ("Leave All Other Rows Out (Ctrl+Shift+Delete)"));
  add_icon (bar, "window-close-symbolic", "win.clear-selection",
            _ ("Clear Selection (Ctrl+Shift+A)"));
  assay_document_watch (document, label, NULL, G_CALLBACK (changed_cb));
  return bar;
}
