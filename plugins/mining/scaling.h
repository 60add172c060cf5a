/* What a result says about --scale. The arrays have an entry for each of `columns`. */
#pragma once

#include "engine/plugin.h"

/* Adds the table `scaling`. A constant column has an sd of 0. */
void mining_add_scaling (AssayResult *result, const GPtrArray *columns, const double *means,
                         const double *sds);

/* Counts the columns whose least value is their greatest and, if `scaled`, warns of them. */
gsize mining_count_constant (AssayResult *result, const GPtrArray *columns, const double *minima,
                             const double *maxima, gboolean scaled);

/* For a run without --scale: suggests it if one column holds nearly all the variance. */
void mining_warn_of_dominance (AssayResult *result, const GPtrArray *columns, const double *sds);
