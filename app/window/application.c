#include "application.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "engine/devices.h"

/* Escape is not here but in window.ui, where popovers and the figure get it first. */
static const struct
{
  const char *action;
  const char *keys[3];
} shortcuts[] = {
  { "app.quit", { "<Control>q" } },
  { "win.open", { "<Control>o" } },
  { "win.close-source", { "<Control>w" } },
  { "win.read-again", { "<Control>r" } },
  { "win.reading-options", { "<Control>i" } },
  { "win.run", { "<Control>Return", "<Control>KP_Enter" } },
  { "win.skip-cpu", { "<Control>k" } },
  { "win.device::auto", { "<Control>1" } },
  { "win.device::cpu", { "<Control>2" } },
  { "win.device::gpu", { "<Control>3" } },
  { "win.device::compare", { "<Control>4" } },
  { "win.device::hybrid", { "<Control>5" } },
  { "win.page::figures", { "<Alt>1" } },
  { "win.page::tables", { "<Alt>2" } },
  { "win.page::data", { "<Alt>3" } },
  { "win.focus-options", { "<Control>l" } },
  { "win.shape::where", { "<Control>f" } },
  { "win.shape::define", { "<Control>d" } },
  { "win.step(1)", { "<Control>Page_Down" } },
  { "win.step(-1)", { "<Control>Page_Up" } },
  { "win.show-timings", { "<Control>t" } },
  { "win.show-results", { "F9" } },
  { "win.copy-results", { "<Control><Shift>c" } },
  { "win.prepare-figure", { "<Control>e" } },
  { "win.copy-table::tsv", { "<Control><Alt>t" } },
  { "win.export-image('')", { "<Control>e" } },
  { "win.batch", { "<Control>b" } },
  { "win.export-table", { "<Control><Shift>e" } },
  { "win.export-all", { "<Control><Alt>e" } },
  { "win.help", { "F1" } },
  { "win.page::plot", { "<Alt>4" } },
  { "win.page::compare", { "<Alt>5" } },
  { "win.save", { "<Control>s" } },
  { "win.save-as", { "<Control><Shift>s" } },
  { "win.paste-table", { "<Control><Shift>v" } },
  { "win.use-as-input", { "<Control>u" } },
  { "win.copy-command", { "<Control><Shift>k" } },
  { "win.exclude-selection", { "<Control>Delete" } },
  { "win.keep-selection", { "<Control><Shift>Delete" } },
  { "win.include-selection", { "<Control><Alt>i" } },
  { "win.find-selected(1)", { "F3" } },
  { "win.find-selected(-1)", { "<Shift>F3" } },
  { "win.clear-selection", { "<Control><Shift>a" } },
  { "win.pin", { "<Control>p" } },
  { "win.focus-runs", { "<Control>h" } },
  { "win.copy-figure", { "<Control><Alt>c" } },
  { "win.devices", { "<Control><Shift>d" } },
  { "win.preferences", { "<Control>comma" } },
};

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
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_application_set_accels_for_action (application, shortcuts[i].action, shortcuts[i].keys);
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
