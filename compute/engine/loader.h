/* Loads one plugin's file: Assay's own, or a third party's (api/adapter.h). */
#pragma once

#include "engine/plugin.h"

/* NULL with the cause, which completes "The plugin is skipped: …". */
const AssayPlugin *assay_plugin_load (const char *path, GError **error);
