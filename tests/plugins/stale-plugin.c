/* A plugin built against another version of the interface. */
#include "engine/plugin.h"

const AssayPlugin assay_plugin = { .abi = ASSAY_PLUGIN_ABI + 1, .name = "stale" };
