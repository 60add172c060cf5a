/* An earlier result that is put together in memory. */
#pragma once

#include "data/earlier.h"
#include "engine/settings.h"

AssayEarlier *assay_earlier_new (const char *analysis, const AssaySettings *parameters,
                                 const AssaySettings *values);
void assay_earlier_add_table (AssayEarlier *self, const char *name, const AssayTable *table);
