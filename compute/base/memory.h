/* Allocations whose size the user's data or options decide. They fail with an error, where
 * g_malloc() would abort and overcommit would end in the kernel's killer. Free with g_free(). */
#pragma once

#include <glib.h>

/* Call before the first thread starts. */
void assay_memory_init (void);

/* Bytes that can still be had: the least of free memory, the cgroup's and the process's limits. */
guint64 assay_memory_available (void);

/* Fails with ASSAY_ERROR_MEMORY unless `bytes` are available. `what` is translated, and completes
 * "Not enough memory for …". */
gboolean assay_memory_check (double bytes, const char *what, GError **error);

/* Zeroed memory for `count` items, never NULL on success. */
gpointer assay_alloc (gsize count, gsize item_size, const char *what, GError **error);

/* Likewise, but not zeroed: for arrays that threads fill at once, where clearing would take as
 * long. */
gpointer assay_alloc_uncleared (gsize count, gsize item_size, const char *what, GError **error);

#define assay_new(type, count, what, error)                                                        \
  ((type *) assay_alloc (count, sizeof (type), what, error))
