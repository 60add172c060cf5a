#include "notice.h"

#include <glib/gi18n-lib.h>

#include "parts.h"

struct _AssayNotice
{
  GtkBox parent_instance;

  GtkWidget *text, *dismiss;
};

G_DEFINE_FINAL_TYPE (AssayNotice, assay_notice, GTK_TYPE_BOX)

static void
assay_notice_class_init (AssayNoticeClass *class)
{
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), GTK_ACCESSIBLE_ROLE_ALERT);
}

static void
assay_notice_init (AssayNotice *self)
{
  self->text = assay_paragraph_new (NULL, NULL);
  self->dismiss = g_object_new (GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                "tooltip-text", _ ("Dismiss"), "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_set_hexpand (self->text, TRUE);
  gtk_widget_add_css_class (self->dismiss, "flat");
  gtk_widget_add_css_class (self->dismiss, "circular");
  assay_widget_set_accessible_name (self->dismiss, _ ("Dismiss"));
  gtk_widget_add_css_class (GTK_WIDGET (self), "banner");
  gtk_widget_add_css_class (GTK_WIDGET (self), "notice");
  gtk_box_append (GTK_BOX (self), self->text);
  gtk_box_append (GTK_BOX (self), self->dismiss);
}

AssayNotice *
assay_notice_new (const char *icon, const char *dismiss_action)
{
  AssayNotice *self = g_object_new (ASSAY_TYPE_NOTICE, "spacing", 12, "visible", FALSE, NULL);

  gtk_box_prepend (GTK_BOX (self), gtk_image_new_from_icon_name (icon));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->dismiss), dismiss_action);
  return self;
}

GtkWidget *
assay_notice_add_button (AssayNotice *self, const char *label, const char *action)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (label);

  gtk_actionable_set_detailed_action_name (GTK_ACTIONABLE (button), action);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_box_insert_child_after (GTK_BOX (self), button, gtk_widget_get_prev_sibling (self->dismiss));
  return button;
}

void
assay_notice_show (AssayNotice *self, const char *text)
{
  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);
  if (text != NULL && !g_str_equal (text, gtk_label_get_text (GTK_LABEL (self->text))))
    gtk_label_set_text (GTK_LABEL (self->text), text);
}
