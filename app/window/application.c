#include "application.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "engine/background.h"
#include "engine/devices.h"
#include "shortcuts.h"

static void
about_cb (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  const AssayCpuInfo *cpu = assay_devices_get_cpu ();
  g_autofree char *details =
      g_strdup_printf ("Assay %s\nGTK %u.%u.%u\nlibadwaita %u.%u.%u\n%s (%u)\n", ASSAY_VERSION,
                       gtk_get_major_version (), gtk_get_minor_version (), gtk_get_micro_version (),
                       adw_get_major_version (), adw_get_minor_version (), adw_get_micro_version (),
                       cpu->name, cpu->threads);

  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         _ ("Assay"), "application-icon", ASSAY_APP_ID, "version", ASSAY_VERSION,
                         "comments", _ ("Exact and fast data analysis, on the CPU and the GPU"),
                         "license-type", GTK_LICENSE_MIT_X11, "debug-info", details, NULL);
}

static void
quit_cb (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  g_autoptr (GList) windows = g_list_copy (gtk_application_get_windows (application));

  for (GList *window = windows; window != NULL; window = window->next)
    gtk_window_close (window->data);
}

static void
startup_cb (GtkApplication *application)
{
  static const GActionEntry actions[] = { { "about", about_cb }, { "quit", quit_cb } };

  g_action_map_add_action_entries (G_ACTION_MAP (application), actions, G_N_ELEMENTS (actions),
                                   application);
  assay_shortcuts_install (application);
  assay_background_favour_main_thread ();
  gtk_window_set_default_icon_name (ASSAY_APP_ID);
}

GtkApplication *
assay_application_new (void)
{
  AdwApplication *self = adw_application_new (ASSAY_APP_ID, G_APPLICATION_NON_UNIQUE);

  g_set_application_name (_ ("Assay"));
  g_signal_connect (self, "startup", G_CALLBACK (startup_cb), NULL);
  return GTK_APPLICATION (self);
}
