/* The plugins of this process: Assay's own, those in ASSAY_PLUGIN_PATH, then the user's. They are
 * loaded at the first call and never unloaded. */
#pragma once

#include "data/input.h"
#include "engine/plugin.h"

const AssayPlugin *const *assay_registry_get_plugins (guint *n);

/* Why some modules were skipped. */
const char *const *assay_registry_get_warnings (guint *n);

/* These errors list what there is. */
const AssayPlugin *assay_registry_find (const char *name, GError **error);
const AssayExample *assay_registry_find_example (const char *name, const AssayPlugin **plugin,
                                                 GError **error);

/* Translates text of the plugin's descriptor, options or examples. NULL stays NULL. */
const char *assay_plugin_translate (const AssayPlugin *plugin, const char *text);

/* How well it suits a table or image: an ASSAY_SUITS value. Guesses go into `settings`. */
int assay_plugin_rate (const AssayPlugin *plugin, const AssayInput *input, AssaySettings *settings);

AssayInput *assay_example_make_input (const AssayExample *example);
AssaySettings *assay_example_make_settings (const AssayExample *example);
