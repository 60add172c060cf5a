/* Going through settings whose options are not known, as a project file must. */
#pragma once

#include "engine/settings.h"

/* The options that are set, in the order of their names. */
GStrv assay_settings_dup_names (const AssaySettings *self);
