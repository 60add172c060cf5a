/* Working values with no copy where none is needed, also from a view that has borrowed rows. */
#pragma once

#include "mining/rows.h"

/* Where `count` values of a column lie, or NULL if they have to be read. */
static inline const double *
mining_rows_peek_run (const MiningRows *self, gsize column, gsize first, gsize count)
{
  const gboolean borrows = self->n_borrowed > 0;
  const double *cells = mining_rows_peek (borrows ? self->source : self, column);

  if (cells == NULL || first + count > self->n - self->n_borrowed)
    return NULL;
  return cells + (borrows ? self->skipped : 0) + first;
}

/* The same, or else they are read into `room`. */
static inline const double *
mining_rows_fetch (const MiningRows *self, gsize column, gsize first, gsize count, double *room,
                   GError **error)
{
  const double *cells = mining_rows_peek_run (self, column, first, count);

  if (cells != NULL)
    return cells;
  return mining_rows_read_column (self, column, first, count, room, error) ? room : NULL;
}
