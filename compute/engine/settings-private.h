/* For sending settings to another process. */
#pragma once

#include "engine/settings.h"

/* Name, value, name, value, ..., NULL. Free only the array. `self` may be NULL. */
const char **assay_settings_list (const AssaySettings *self);
