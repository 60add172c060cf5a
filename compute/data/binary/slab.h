/* A slab: rows of equal size, one after another. It is a whole FITS table, a netCDF variable, or
 * one column of an array in Fortran order. */
#pragma once

#include "data/share.h"

/* Gives whole rows. Called on any thread, and on several at once. */
typedef gboolean (*AssayFetchFunc) (gpointer source, gsize first, gsize rows, guint8 *bytes,
                                    GError **error);

typedef struct AssaySlab AssaySlab;

/* The rows lie in the file from `offset`. */
AssaySlab *assay_slab_new (AssayFile *file, guint64 offset, gsize rows, gsize row_size);

/* A library reads the rows from the file. Takes over `source`. */
AssaySlab *assay_slab_new_fetched (AssayFile *file, gsize rows, gsize row_size,
                                   AssayFetchFunc fetch, gpointer source,
                                   GDestroyNotify free_source);
void assay_slab_free (AssaySlab *self);

/* Keeps just these rows, which then count from 0. Those that lie in the file are read by `reader`.
 */
void assay_slab_narrow (AssaySlab *self, AssayShareReader *reader, gsize first, gsize rows);

gsize assay_slab_get_row_size (const AssaySlab *self);

/* Rows are read in blocks of this many; the last may be shorter. */
gsize assay_slab_get_block_rows (const AssaySlab *self);
gsize assay_slab_count_blocks (const AssaySlab *self);

/* Keeps up to about `bytes` of recent blocks, so that reading one range of rows column by column
 * fetches it once. */
void assay_slab_set_cache (AssaySlab *self, gsize bytes);

/* Gives rows from `first`, and lowers `rows` if their block ends sooner. */
GBytes *assay_slab_get_rows (AssaySlab *self, gsize first, gsize *rows, GError **error);
