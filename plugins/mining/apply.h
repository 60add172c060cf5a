/* What --apply takes from an earlier result. All of it lives as long as the run's inputs. */
#pragma once

#include "data/earlier.h"
#include "engine/plugin.h"

/* The result in a file of the kind ASSAY_FILE_RESULT. Fails if it is of another analysis, or
 * still has groups: shaping gives each group its own part. */
const AssayEarlier *mining_get_earlier (const AssayFileArgument *file, const char *analysis,
                                        GError **error);

/* These fail unless it is there and has no gap. */
const AssayTable *mining_need_table (const AssayEarlier *earlier, const char *table,
                                     GError **error);
const double *mining_need_numbers (const AssayEarlier *earlier, const char *table,
                                   const char *column, gsize rows, GError **error);

/* The cells of a text column, in an array that does not own them. */
GPtrArray *mining_need_names (const AssayEarlier *earlier, const char *table, const char *column,
                              GError **error);

/* The means and sds of its `d` columns, or NULL for both if it was not scaled. */
gboolean mining_get_scaling (const AssayEarlier *earlier, gsize d, const double **means,
                             const double **sds, GError **error);

/* As mining_choose_columns(), the columns of `table` that have the earlier result's `names`, in
 * that order. Columns that are given stand for those names one by one, unless they have them. */
GPtrArray *mining_match_columns (const AssayTable *table, const AssayColumns *given,
                                 const GPtrArray *names, GError **error);
