/* Files through MPI-IO and PnetCDF. Each rank opens a file for itself, and reads or writes one run
 * of it. So no call waits for a rank that has failed, and a collective one would gain little. */
#pragma once

#include "calls.h"
#include "data/share.h"

/* Errors are the library's own words, for the caller to explain. A `path` must not be one that the
 * libraries could misread, such as one with a colon. */
gboolean file_open (const char *path, int mode, MPI_File *file, GError **error);
gboolean file_write (MPI_File file, guint64 offset, gconstpointer bytes, gsize size,
                     GError **error);

/* Takes the status of a call of PnetCDF, or of MPI-IO. */
gboolean file_check_netcdf (int status, GError **error);
gboolean file_check (int status, GError **error);

/* For one input. */
AssayShareReader *file_reader_new (AssayRanks *ranks);
void file_reader_free (AssayShareReader *reader);
