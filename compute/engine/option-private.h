#pragma once

#include "engine/option.h"

/* An option that is given and excludes this one, or NULL. */
const AssayOption *assay_option_find_rival (const AssayOption *option, const AssayOption *options,
                                            const AssaySettings *settings);

gboolean assay_option_in_bounds (const AssayOption *option, double value);

const AssayOption *assay_arguments_get_options (const AssayArguments *self);
gpointer assay_arguments_get_field (AssayArguments *self, const AssayOption *option);
