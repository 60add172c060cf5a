/* The two products that PCA needs of a matrix M, which is the centred rows or their transpose: its
 * square MᵀM, and its projection MV on some vectors. A GPU keeps what fits of M from the first for
 * the second. */
#pragma once

#include "engine/round.h"
#include "mining/pca/operand.h"
#include "mining/pca/triangle.h"

/* Rows of M in a unit of the projection, at most. */
#define PCA_BLOCK 512

typedef struct PcaGpu PcaGpu;

typedef enum
{
  PCA_OF_ROWS,
  PCA_OF_COLUMNS,
  PCA_OF_ROWS_UNSQUARED, /* Only to be projected. */
} PcaForm;

/* A unit of the square is a slab of M's rows times a pair of tiles, and its partial result is
 * tile × tile sums. A unit of the projection is a block of M's rows times a tile of the vectors.
 * Either way the units of the same rows come together. The scheduler gets them in bundles, since
 * a GPU takes a batch of rows whole or not at all. */
typedef struct
{
  AssayJob *job;
  PcaOperand down, sideways; /* M, to be summed over its rows, and over its columns. */
  PcaOperand vectors;
  gboolean squared;
  gsize tile, block;
  PcaGpu *gpu;

  /* Of the round in hand. */
  gsize units, bundle;
  PcaTriangle *triangle;
  double *const *projections;
} PcaProducts;

/* For projecting on `k` vectors. */
PcaProducts *pca_products_new (AssayJob *job, const MiningRows *rows, const double *centre,
                               PcaForm form, gsize k);
void pca_products_free (PcaProducts *self);

/* A new square matrix, row after row, of which only the lower triangle is filled. Progress is
 * counted in multiply-adds, here and below. On ranks, each has a run of M's slabs, and all get the
 * square of the whole. */
double *pca_products_square (PcaProducts *self, GError **error);

/* Fills an array for each vector, with a number for each row of M. */
gboolean pca_products_project (PcaProducts *self, const double *vectors, double *const *projections,
                               GError **error);

/* For the devices. */
PcaRange pca_products_unbundle (const PcaProducts *self, gsize first, gsize count);
gsize pca_products_count_pairs (const PcaProducts *self);
gsize pca_products_count_vector_tiles (const PcaProducts *self);
PcaTile pca_products_get_square_unit (const PcaProducts *self, gsize unit);
PcaTile pca_products_get_projection_unit (const PcaProducts *self, gsize unit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PcaProducts, pca_products_free)
