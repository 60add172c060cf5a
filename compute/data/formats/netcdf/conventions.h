/* What a variable's attributes say about its values, by the CF conventions. */
#pragma once

#include "data/binary/element.h"
#include "data/formats/netcdf/dataset.h"

/* Gives the unit, or NULL if there is none or the variable is a time. Needs the library's lock. */
char *assay_variable_describe (const AssayVariable *variable, AssayElement *element,
                               AssayReading *reading);
