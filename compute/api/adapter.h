/* Makes an AssayPlugin of what a third party declares through the installed <assay/plugin.h>. The
 * functions of an AssayPlugin are not told whose they are, so an adapted one has none, and the
 * engine calls these instead. */
#pragma once

#include "engine/plugin.h"

/* Of the module at `path`. NULL with the cause, which completes "The plugin is skipped: …". */
const AssayPlugin *api_adapt (GModule *module, const char *path, GError **error);

/* For one that is not used after all. */
void api_adapted_free (const AssayPlugin *plugin);

gboolean api_is_adapted (const AssayPlugin *plugin);

int api_adapted_suggest (const AssayPlugin *plugin, const AssayTable *table,
                         AssaySettings *settings);
AssayTable *api_adapted_make_example (const AssayExample *example);
gboolean api_adapted_run (const AssayPlugin *plugin, const AssayCall *call, AssayJob *job,
                          AssayResult *result, GError **error);
