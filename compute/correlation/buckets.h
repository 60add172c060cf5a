/* The top of a tree. Cuts chosen on a sample deal the rows into buckets, each within one patch and
 * grade, and small enough for one thread to finish in its cache. */
#pragma once

#include "correlation/grades.h"
#include "correlation/tree.h"

typedef struct
{
  guint32 n; /* Rows. */
  guint16 patch;
  gint16 exponent;
  guint32 first_group;
} CorrelationBucket;

typedef struct
{
  CorrelationTree *tree;
  const double *columns[CORRELATION_AXES + 1]; /* The catalogue's, in a tile's order. */
  guint n_axes;
  double redshift_scale;
  CorrelationGrades grades;

  GArray *buckets; /* None is empty. */
} CorrelationSort;

/* Allocates the tree's groups, and copies each bucket's rows to the start of its own. */
gboolean correlation_fill_buckets (AssayJob *job, CorrelationSort *sort, GError **error);

/* Where the first column of a bucket's `row` is. */
static inline double *
correlation_get_place (const CorrelationGroups *groups, gsize first_group, gsize row)
{
  CorrelationGroup *group = correlation_get_group (groups, first_group + row / CORRELATION_GROUP);
  const gsize tile = row / CORRELATION_TILE % CORRELATION_TILE;

  return (double *) (group + 1) + tile * CORRELATION_TILE * groups->columns
         + row % CORRELATION_TILE;
}
