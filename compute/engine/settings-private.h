/* For passing settings on, to other settings or another process. */
#pragma once

#include "engine/settings.h"

/* Name, value, name, value, ..., NULL. Free only the array. `self` may be NULL. */
const char **assay_settings_list (const AssaySettings *self);

/* Sets the option as `other` has it, at no cost however long its value is. */
void assay_settings_share (AssaySettings *self, const char *name, const AssaySettings *other);
