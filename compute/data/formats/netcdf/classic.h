/* The library trusts the header of a classic file: it copies a name of any length into its caller's
 * buffer, allocates by any count, and gives zeros for data that the file lacks. */
#pragma once

#include "data/file.h"

/* Walks the header, and sees that the file holds all that it declares. netCDF-4 passes. */
gboolean assay_check_classic_netcdf (const AssayFile *file, GError **error);
