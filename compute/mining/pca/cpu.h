/* A tile of a product on one CPU thread. */
#pragma once

#include "engine/round.h"
#include "mining/pca/operand.h"

/* Tiles are worked in strips this wide. */
#define PCA_STRIP 8

#define PCA_WIDEST_SIDE 512

/* Gives C[i][j] at i * stride + j in the worker's scratch; `stride` is a multiple of PCA_STRIP. Of
 * a tile on the diagonal of a square, only j <= i counts. */
const double *pca_cpu_multiply (AssayWorker *worker, const PcaTile *tile, gsize stride,
                                GError **error);
