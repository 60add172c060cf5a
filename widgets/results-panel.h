/* A result's warnings, its values under their sections, and its notes. Values are rounded for
 * reading; activating one copies it in full.
 *
 * Signal: "copied" (const char *text). */
#pragma once

#include <gtk/gtk.h>

#include "engine/plugin.h"

#define ASSAY_TYPE_RESULTS_PANEL (assay_results_panel_get_type ())
G_DECLARE_FINAL_TYPE (AssayResultsPanel, assay_results_panel, ASSAY, RESULTS_PANEL, GtkBox)

/* Both may be NULL. The plugin gives the labels of the options that messages name. */
void assay_results_panel_set_result (AssayResultsPanel *self, const AssayResult *result,
                                     const AssayPlugin *plugin);
void assay_results_panel_set_stale (AssayResultsPanel *self, gboolean stale);

/* Puts all values on the clipboard in full, a line each: name, label and value, parted by tabs. */
void assay_results_panel_copy_all (AssayResultsPanel *self);
