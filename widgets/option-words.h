/* Options in the words that the window shows. `plugin` is NULL for Assay's own options. */
#pragma once

#include "engine/plugin.h"

/* NULL stays NULL. */
const char *assay_option_translate (const AssayPlugin *plugin, const char *text);

/* The sentence of help, followed by the allowed values. */
char *assay_option_explain (const AssayOption *option, const AssayPlugin *plugin);

/* The plugin's options that differ from their defaults, in a line: "Radius: 2, Method: Fuzzy". */
char *assay_settings_describe (const AssaySettings *settings, const AssayPlugin *plugin);

/* The label of the option's choice that `text` names, or NULL. */
const char *assay_option_find_choice_label (const AssayOption *option, const AssayPlugin *plugin,
                                            const char *text);

/* The first of `options` whose flag stands in `message`, or NULL. */
const AssayOption *assay_message_find_option (const char *message, const AssayOption *options);

/* `message` with labels in place of the flags of the plugin, the engine, shaping and the reader. */
char *assay_message_reword (const char *message, const AssayPlugin *plugin);
