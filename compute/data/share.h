/* A share: the run of a table's rows that one rank holds (engine/ranks.h). */
#pragma once

#include "data/file.h"
#include "data/input.h"
#include "engine/ranks.h"

/* How a front end fetches rows, with libraries that libassay does not link. The functions are
 * called on any thread, also after loading if the share stays in its file. */
typedef struct AssayShareReader AssayShareReader;

struct AssayShareReader
{
  AssayRanks *ranks;

  /* Of an .npy file. */
  gboolean (*read_bytes) (AssayShareReader *self, const AssayFile *file, guint64 offset, gsize size,
                          void *bytes, GError **error);

  /* Whole rows of a variable of a classic netCDF file, as they are stored but in this machine's
   * byte order. They fill `size` bytes. */
  gboolean (*read_variable) (AssayShareReader *self, const AssayFile *file, int id, gsize first,
                             gsize rows, void *items, gsize size, GError **error);
};

/* As assay_input_load(), called by every rank. Its table is this rank's share, but its count of
 * rows and its warnings are the whole file's. Of a file that `reader` can read, only those rows are
 * read, and there is no SHA-256. `reader` must outlive the input. */
AssayInput *assay_input_load_share (const char *path, const AssaySettings *settings,
                                    AssayShareReader *reader, AssayJob *job, GError **error);

/* How many of the file's rows come before those of its table. */
gsize assay_input_get_first_row (const AssayInput *self);

/* For readers. */

/* Whether it is an .npy or classic netCDF file that lies on a disk as such. */
gboolean assay_share_can_read (const AssayFile *file);

/* Gives how many of `rows` are this rank's, and sets the first. */
gsize assay_share_find (const AssayRanks *ranks, gsize rows, gsize *first);

/* A copy of some of the rows of a table that was read. */
AssayTable *assay_share_copy (const AssayTable *table, gsize first, gsize rows, GError **error);
