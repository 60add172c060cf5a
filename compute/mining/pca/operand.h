/* One side of a matrix product, C[i][j] = sum over t of A(t, i) B(t, j), where t runs over the
 * depth and i and j over the widths. It is stored as lines: the centred columns of the working
 * rows, or plain vectors. */
#pragma once

#include "base/shared.h"
#include "mining/rows-fetch.h"

typedef struct
{
  gsize first, count;
} PcaRange;

typedef struct
{
  const MiningRows *rows;
  const double *centre;
  const double *vectors; /* [width][depth], in place of those two. */
  gsize depth, width;
  gboolean across; /* The depth runs from line to line, rather than along each. */
} PcaOperand;

/* A part of a product. */
typedef struct
{
  const PcaOperand *a, *b;
  PcaRange depth, of_a, of_b;
} PcaTile;

/* The centred rows, to be summed over their rows or `across` their columns. */
static inline PcaOperand
pca_operand_of_rows (const MiningRows *rows, const double *centre, gboolean across)
{
  return (PcaOperand){ rows,  centre, NULL, across ? rows->d : rows->n, across ? rows->n : rows->d,
                       across };
}

static inline double
pca_operand_get_centre (const PcaOperand *self, gsize line)
{
  return self->centre != NULL ? self->centre[line] : 0;
}

/* Cells of a line that are yet to be centred: where they lie, or else read into `room`. */
static inline const double *
pca_operand_fetch (const PcaOperand *self, gsize line, PcaRange cells, double *room, GError **error)
{
  if (self->vectors != NULL)
    return self->vectors + line * self->depth + cells.first;
  return mining_rows_fetch (self->rows, line, cells.first, cells.count, room, error);
}

/* The index-th of the ranges of `size` that `total` is cut into, and how many there are. */
static inline PcaRange
pca_cut (gsize total, gsize size, gsize index)
{
  return (PcaRange){ index * size, MIN (size, total - index * size) };
}
