/* A catalogue: the rows in use of one file, or generated randoms. */
#pragma once

#include "base/shared.h"
#include "columns.h"
#include "correlation/sky.h"

/* Rows that a thread takes at a time. */
#define BLOCK_ROWS 16384

typedef struct
{
  double low, high;
} Range;

/* The greatest within it; negative if it is empty. */
static inline double
range_get_magnitude (Range range)
{
  return MAX (-range.low, range.high);
}

typedef struct
{
  Layout layout; /* Generated randoms have no columns in it. */
  gsize n, dropped;
  guint32 *kept; /* If some were dropped, which row of the columns each of the others was. */

  /* In memory and without gaps. NULL where a role is not in use. */
  AssayColumn *cells[N_ROLES];
  Range ranges[N_ROLES]; /* Of a file's cells. */

  double *vectors[3];
  guint32 *patches;
  CorrelationCatalogue points; /* The same, as the counting takes it. */
} Catalogue;

static inline gsize
count_blocks (gsize rows)
{
  return assay_divide_up (rows, BLOCK_ROWS);
}

static inline gsize
get_block_end (gsize block, gsize rows)
{
  return MIN ((block + 1) * BLOCK_ROWS, rows);
}

/* Reads and checks the columns of its `layout`. Columns that are fit as they are are not copied. */
gboolean catalogue_read (Catalogue *self, AssayJob *job, GError **error);

/* Gives a role a new column of `n` rows, and returns its cells to be filled. */
double *catalogue_add_cells (Catalogue *self, Role role, gsize n, GError **error);

/* NULL if the role is not in use. */
const double *catalogue_peek (const Catalogue *self, Role role);

/* Turns its positions into `vectors`, and fills in `points`. */
gboolean catalogue_make_points (Catalogue *self, AssayJob *job, GError **error);

void catalogue_free (Catalogue *self);

/* randoms.c */

/* More are likelier a slip than a wish, and would take hours to count. A file may hold more. */
#define MOST_GENERATED_RANDOMS 200000000

gboolean randoms_check_box (const Params *params, GError **error);

/* Fills an empty catalogue with randoms for `data`. */
gboolean randoms_generate (Catalogue *self, const Catalogue *data, const Params *params,
                           AssayJob *job, GError **error);

/* footprint.c */

/* Roughly the share of the rows of `self` that lie far from all of `other`. */
gboolean footprint_find_share_outside (const Catalogue *self, const Catalogue *other, AssayJob *job,
                                       double *share, GError **error);
