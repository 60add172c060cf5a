/* The window's commands, and when each is available. */
#include <glib/gi18n-lib.h>

#include "engine/registry.h"
#include "export/delivery.h"
#include "help-window.h"
#include "project/project.h"
#include "shortcuts.h"
#include "window-private.h"

static AssayDocument *
get_document (gpointer window)
{
  return ASSAY_WINDOW (window)->document;
}

static const AssaySource *
get_source (gpointer window)
{
  return assay_document_get_current (get_document (window));
}

static void
example_cb (GSimpleAction *action, GVariant *name, gpointer window)
{
  assay_pages_show (ASSAY_WINDOW (window)->pages, "figures");
  assay_document_open_example (get_document (window), g_variant_get_string (name, NULL));
}

static void
run_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_document_run (get_document (window));
}

static void
analyse_cb (GSimpleAction *action, GVariant *name, gpointer window)
{
  assay_document_choose_plugin (get_document (window),
                                assay_registry_find (g_variant_get_string (name, NULL), NULL));
  assay_document_run (get_document (window));
}

/* The project is not there yet while the window is being built. */
static AssayProgress *
get_project_progress (AssayWindow *self)
{
  return self->project != NULL ? assay_keeper_get_progress (assay_window_get_keeper (self)) : NULL;
}

static void
cancel_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  if (assay_document_get_load_progress (get_document (window)) != NULL)
    assay_document_cancel_loading (get_document (window));
  else if (get_project_progress (window) != NULL)
    assay_progress_cancel (get_project_progress (window));
  else if (assay_document_get_run_progress (get_document (window)) != NULL)
    assay_document_cancel_run (get_document (window));
  else
    assay_window_cancel_deliveries (window);
}

static void
skip_cpu_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayProgress *progress = assay_document_get_run_progress (get_document (window));

  if (assay_progress_get_state (progress).can_skip_cpu)
    assay_progress_skip_cpu (progress);
}

static void
device_cb (GSimpleAction *action, GVariant *device, gpointer window)
{
  const char *name = g_variant_get_string (device, NULL);

  if (assay_document_has_device (get_document (window), name))
    assay_document_set_device (get_document (window), name);
  else
    assay_window_toast (window, assay_document_get_gpus (get_document (window))->why_none);
}

static void
page_cb (GSimpleAction *action, GVariant *name, gpointer window)
{
  assay_pages_show (ASSAY_WINDOW (window)->pages, g_variant_get_string (name, NULL));
}

static void
focus_options_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_sidebar_focus_options (ASSAY_WINDOW (window)->sidebar);
}

static void
show_table_cb (GSimpleAction *action, GVariant *name, gpointer window)
{
  assay_pages_show_table (ASSAY_WINDOW (window)->pages, g_variant_get_string (name, NULL));
}

static void
shape_cb (GSimpleAction *action, GVariant *option, gpointer window)
{
  assay_shaping_bar_begin (assay_pages_get_shaping_bar (ASSAY_WINDOW (window)->pages),
                           g_variant_get_string (option, NULL));
}

static void
step_cb (GSimpleAction *action, GVariant *steps, gpointer window)
{
  assay_pages_step (ASSAY_WINDOW (window)->pages, g_variant_get_int32 (steps));
}

static void
copy_results_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_results_panel_copy_all (ASSAY_WINDOW (window)->results);
  assay_window_toast (window, _ ("Copied all values in full"));
}

static void
dismiss_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_document_report (get_document (window), NULL);
}

static void
help_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_help_window_present (window, get_source (window)->chosen->plugin);
}

static void
shortcuts_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_shortcuts_window_present (window);
}

static void
add_toggle (AssayWindow *self, const char *name, gpointer button)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, button, "active");

  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
}

void
assay_window_init_actions (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "example", example_cb, "s" },
    { "run", run_cb },
    { "analyse", analyse_cb, "s" },
    { "cancel", cancel_cb },
    { "skip-cpu", skip_cpu_cb },
    { "device", device_cb, "s" },
    { "page", page_cb, "s" },
    { "focus-options", focus_options_cb },
    { "show-table", show_table_cb, "s" },
    { "shape", shape_cb, "s" },
    { "step", step_cb, "i" },
    { "copy-results", copy_results_cb },
    { "dismiss", dismiss_cb },
    { "help", help_cb },
    { "show-help-overlay", shortcuts_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  add_toggle (self, "show-results", self->results_toggle);
  add_toggle (self, "show-timings", assay_pages_get_timings_toggle (self->pages));
}

void
assay_window_enable (AssayWindow *self, const char *name, gboolean enabled)
{
  g_simple_action_set_enabled (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), name)), enabled);
}

void
assay_window_update_actions (AssayWindow *self)
{
  AssayDocument *document = self->document;
  const AssaySource *source = assay_document_get_current (document);
  const gboolean is_image = source != NULL && assay_source_is_image (source);
  const gboolean has_result = assay_document_get_result (document) != NULL;
  const gboolean running = assay_document_get_run_progress (document) != NULL;

  assay_window_enable (self, "run", assay_document_can_run (document));
  assay_window_enable (self, "analyse", assay_document_can_run (document));
  assay_window_enable (self, "focus-options", assay_document_can_run (document));
  assay_window_enable (self, "shape", source != NULL && !is_image);
  assay_window_enable (self, "help", assay_document_can_run (document));
  assay_window_enable (self, "cancel",
                       running || assay_document_get_load_progress (document) != NULL
                           || get_project_progress (self) != NULL || self->deliveries != NULL);
  assay_window_enable (self, "skip-cpu", running);
  assay_window_enable (self, "copy-results", has_result);
}
