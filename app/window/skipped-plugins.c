/* A bar that tells of plugins that could not be loaded. */
#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "notice.h"
#include "remarks.h"
#include "window-private.h"

#define LIST_WIDTH 520

static void
dismiss_cb (GSimpleAction *action, GVariant *parameter, gpointer notice)
{
  assay_notice_show (notice, NULL);
}

static void
list_cb (GSimpleAction *action, GVariant *parameter, gpointer notice)
{
  guint n;
  const char *const *warnings = assay_registry_get_warnings (&n);
  AssayRemarks *list = g_object_new (ASSAY_TYPE_REMARKS, "width-request", LIST_WIDTH, NULL);
  GtkWidget *dialog = adw_message_dialog_new (GTK_WINDOW (gtk_widget_get_root (notice)),
                                              _ ("Skipped Plugins"), NULL);

  assay_remarks_show (list, ASSAY_REMARK_WARNING, warnings, n, NULL);
  adw_message_dialog_set_extra_child (ADW_MESSAGE_DIALOG (dialog), GTK_WIDGET (list));
  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", _ ("_Close"));
  gtk_window_present (GTK_WINDOW (dialog));
}

void
assay_window_show_skipped_plugins (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "dismiss-skipped-plugins", dismiss_cb },
    { "list-skipped-plugins", list_cb },
  };
  guint n;
  const char *const *warnings = assay_registry_get_warnings (&n);

  if (n == 0)
    return;

  AssayNotice *notice = assay_notice_new ("dialog-warning-symbolic", "win.dismiss-skipped-plugins");

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), notice);
  if (n > 1)
    {
      g_autofree char *label = g_strdup_printf (_ ("Show All %u"), n);

      assay_notice_add_button (notice, label, "win.list-skipped-plugins");
    }
  gtk_widget_add_css_class (GTK_WIDGET (notice), "trouble");
  assay_notice_show (notice, warnings[0]);
  gtk_box_append (self->notices, GTK_WIDGET (notice));
}
