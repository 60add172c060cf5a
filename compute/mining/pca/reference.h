/* Principal components by their definition, slow and plain. */
#pragma once

#include "mining/pca/pca.h"

/* Of `n` working rows of `d` columns, given column after column. */
Pca *pca_reference (const double *cells, gsize n, gsize d, gsize k);
