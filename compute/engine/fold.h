/* Sums whose bits depend on the order of the rows, over ranks that each have a run of those. */
#pragma once

#include "engine/ranks.h"

/* Adds this rank's terms to `count` of the items. */
typedef gboolean (*AssayFoldFunc) (gpointer data, gsize first, gsize count, GError **error);

/* Hands `n` items of `size` bytes from rank 0 through all the others, a run at a time, so that the
 * ranks fold different runs at once. Afterwards every rank has the last one's. */
gboolean assay_job_fold (AssayJob *job, gpointer items, gsize n, gsize size, AssayFoldFunc fold,
                         gpointer data, GError **error);
