/* From the chosen columns to the working rows, and what a result says about them. */
#pragma once

#include "engine/plugin.h"
#include "mining/rows.h"

/* The rows to fit to. Warns of columns that would mislead the fit. */
MiningRows *mining_prepare_fit (AssayJob *job, const GPtrArray *columns, gboolean scale,
                                AssayResult *result, GError **error);

/* The rows for an earlier result, scaled by its `means` and `sds` unless those are NULL. `scale`
 * is the option, which has no say. */
MiningRows *mining_prepare_apply (AssayJob *job, const GPtrArray *columns, const double *means,
                                  const double *sds, gboolean scale, AssayResult *result,
                                  GError **error);

/* Adds the values `n`, `d` and `constant_columns`. */
void mining_add_sizes (AssayResult *result, const MiningRows *rows);

/* Adds the table `scaling`. A constant column has an sd of 0. */
void mining_add_scaling (AssayResult *result, const GPtrArray *columns, const MiningRows *rows);
