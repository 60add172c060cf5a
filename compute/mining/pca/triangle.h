/* The lower triangle of a square, as the slabs' terms are added to it in the order of sums.h. On
 * ranks, each has a run of the slabs. */
#pragma once

#include "engine/job.h"

typedef struct PcaTriangle PcaTriangle;

/* `slabs` are this rank's. */
PcaTriangle *pca_triangle_new (AssayJob *job, gsize order, gsize slabs, GError **error);
void pca_triangle_free (PcaTriangle *self);

/* Terms for `n` cells of a row, from the column `first`. A cell's slabs come in order. */
void pca_triangle_add (PcaTriangle *self, gsize slab, gsize row, gsize first, const double *terms,
                       gsize n);

/* Gives every rank the sums of all: a square matrix, row after row, with only that part filled. */
double *pca_triangle_finish (PcaTriangle *self, GError **error);

static inline gsize
pca_triangle_count_cells (gsize order)
{
  return order * (order + 1) / 2;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PcaTriangle, pca_triangle_free)
