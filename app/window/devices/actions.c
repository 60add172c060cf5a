/* The two windows of this folder, and the preferences' hold on the main one. */
#include <glib/gi18n-lib.h>

#include "devices-window.h"
#include "model/runs.h"
#include "preferences-window.h"
#include "preferences.h"
#include "window-private.h"

static void
devices_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_devices_window_present (window, ASSAY_WINDOW (window)->document);
}

static void
preferences_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  if (assay_preferences_get () != NULL)
    assay_preferences_window_present (window);
  else
    assay_document_report (ASSAY_WINDOW (window)->document,
                           _ ("Preferences cannot be kept, because their compiled schema is "
                              "missing. Installing Assay again brings it back."));
}

static void
follow_colour_scheme (AssayWindow *self, const char *key, GSettings *preferences)
{
  g_autofree char *scheme = g_settings_get_string (preferences, key);

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_str_equal (scheme, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                      : g_str_equal (scheme, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                      : ADW_COLOR_SCHEME_DEFAULT);
}

static void
follow_device (AssayWindow *self, const char *key, GSettings *preferences)
{
  g_autofree char *device = g_settings_get_string (preferences, key);

  assay_document_set_device (self->document, device);
}

static void
follow_threads (AssayWindow *self, const char *key, GSettings *preferences)
{
  const guint threads = g_settings_get_uint (preferences, key);
  g_autofree char *text = threads > 0 ? g_strdup_printf ("%u", threads) : NULL;
  g_autoptr (AssaySettings) settings =
      assay_settings_copy (assay_document_get_engine_settings (self->document));

  assay_settings_set (settings, "threads", text);
  assay_document_set_engine_settings (self->document, settings);
}

static void
follow_repeating (AssayWindow *self, const char *key, GSettings *preferences)
{
  assay_document_set_quick_seconds (
      self->document, g_settings_get_boolean (preferences, key) ? ASSAY_QUICK_SECONDS : 0);
}

static void
follow_memory_budget (AssayWindow *self, const char *key, GSettings *preferences)
{
  assay_document_set_memory_budget (self->document, (guint64) g_settings_get_uint (preferences, key)
                                                        << 20);
}

static void
save_size_cb (GtkWindow *window, GSettings *preferences)
{
  int width, height;

  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (preferences, "window-size", "(ii)", width, height);
  g_settings_set_boolean (preferences, "maximized", gtk_window_is_maximized (window));
}

static void
keep_size (GtkWindow *window, GSettings *preferences)
{
  int width, height;

  g_settings_get (preferences, "window-size", "(ii)", &width, &height);
  if (width > 0 && height > 0)
    gtk_window_set_default_size (window, width, height);
  if (g_settings_get_boolean (preferences, "maximized"))
    gtk_window_maximize (window);
  g_signal_connect (window, "unmap", G_CALLBACK (save_size_cb), preferences);
}

static void
unbind_toggle_cb (gpointer toggle)
{
  g_settings_unbind (toggle, "active");
}

/* A toggle can outlive the window, whose action it would still report to. */
static void
bind_toggle (AssayWindow *self, const char *key, gpointer toggle)
{
  assay_preferences_bind (key, toggle, "active");
  g_signal_connect_object (self, "destroy", G_CALLBACK (unbind_toggle_cb), toggle,
                           G_CONNECT_SWAPPED);
}

static void
follow_preferences (AssayWindow *self, GSettings *preferences)
{
  static const struct
  {
    const char *key;
    void (*follow) (AssayWindow *self, const char *key, GSettings *preferences);
  } followers[] = {
    { "colour-scheme", follow_colour_scheme },
    { "device", follow_device },
    { "threads", follow_threads },
    { "repeat-automatically", follow_repeating },
    { "memory-budget", follow_memory_budget },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (followers); i++)
    {
      g_autofree char *signal = g_strconcat ("changed::", followers[i].key, NULL);

      g_signal_connect_object (preferences, signal, G_CALLBACK (followers[i].follow), self,
                               G_CONNECT_SWAPPED);
      followers[i].follow (self, followers[i].key, preferences);
    }
  assay_document_forget_undo (self->document);

  bind_toggle (self, "show-results", self->results_toggle);
  bind_toggle (self, "show-timings", assay_pages_get_timings_toggle (self->pages));
  keep_size (GTK_WINDOW (self), preferences);
}

void
assay_window_init_devices (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "devices", devices_cb },
    { "preferences", preferences_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  if (assay_preferences_get () != NULL)
    follow_preferences (self, assay_preferences_get ());
}
