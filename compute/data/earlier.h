/* The result document of an earlier run, read back so that it can be applied to new rows. */
#pragma once

#include "data/file.h"
#include "data/table.h"

typedef struct AssayEarlier AssayEarlier;

AssayEarlier *assay_earlier_read (const AssayFile *file, AssayJob *job, GError **error);
void assay_earlier_free (AssayEarlier *self);

/* Of a result made with --group, what the run of one group alone gave.
 * NULL if that group has no result. */
AssayEarlier *assay_earlier_dup_group (const AssayEarlier *self, const char *group);

const char *assay_earlier_get_analysis (const AssayEarlier *self);

/* As it would be typed: "true", "2.5", "fuzzy". NULL if it is absent, null or a list. */
const char *assay_earlier_get_parameter (const AssayEarlier *self, const char *name);

/* An entry of `values`, or NaN. */
double assay_earlier_get_number (const AssayEarlier *self, const char *name);

/* NULL if it is absent. Its columns are in memory, and hold text or the very doubles that were
 * written; counts come as numbers. */
const AssayTable *assay_earlier_find_table (const AssayEarlier *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayEarlier, assay_earlier_free)
