/* The method of false nearest neighbours (Kennel, Brown and Abarbanel 1992). */
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/shared.h"
#include "recurrence/embedding.h"
#include "recurrence/neighbours.h"

#define MOST_QUERIES 10000
#define QUERIES_PER_PIECE 16

/* A neighbour is false if the next component takes it this many times farther away… */
#define FALSE_GROWTH 10
/* …or farther than this many standard deviations. */
#define FALSE_DEVIATIONS 2

typedef struct
{
  const double *x;
  gsize rows, delay, apart;
  double deviation;

  /* Of the dimension in hand. */
  guint dimension;
  gsize vectors;
  const RecurrenceTree *tree;
  const guint32 *queries;
  gsize n_queries;
  atomic_size_t found, found_false;
} Trial;

/* With its next component. */
static gboolean
is_present (const Trial *self, gsize start)
{
  for (guint m = 0; m <= self->dimension; m++)
    if (isnan (self->x[start + m * self->delay]))
      return FALSE;
  return TRUE;
}

static gboolean
test_neighbours (gpointer data, gsize piece, guint thread, GError **error)
{
  Trial *self = data;
  const double *next = self->x + self->dimension * self->delay;
  const gsize end = MIN ((piece + 1) * QUERIES_PER_PIECE, self->n_queries);

  for (gsize q = piece * QUERIES_PER_PIECE; q < end; q++)
    {
      const gsize i = self->queries[q];
      double d = 0;
      const gssize j = recurrence_tree_find_nearest (self->tree, i, self->apart, &d);

      if (j < 0)
        continue;

      const double e = fabs (next[i] - next[j]);
      self->found++;
      self->found_false +=
          e > FALSE_GROWTH * d || sqrt (d * d + e * e) > FALSE_DEVIATIONS * self->deviation;
    }
  return TRUE;
}

/* `share` is NaN if no vector has a neighbour. */
static gboolean
measure_false_share (AssayJob *job, Trial *self, double *share, GError **error)
{
  self->vectors = self->rows - self->dimension * self->delay;
  self->found = self->found_false = 0;

  g_autofree guint32 *starts = assay_new (guint32, self->vectors, _ ("the series"), error);
  gsize n = 0;

  if (starts == NULL)
    return FALSE;
  for (gsize i = 0; i < self->vectors; i++)
    if (is_present (self, i))
      starts[n++] = i;

  g_autoptr (RecurrenceTree) tree =
      recurrence_tree_new (self->x, starts, n, self->dimension, self->delay, job, error);
  if (tree == NULL)
    return FALSE;

  /* In the tree's order, each query finds in the cache much of what the last one needed. */
  const guint32 step = assay_divide_up (self->vectors, MOST_QUERIES);
  const guint32 *ordered = recurrence_tree_get_starts (tree);

  self->tree = tree;
  self->queries = starts;
  self->n_queries = 0;
  for (gsize p = 0; p < n; p++)
    if (ordered[p] % step == 0)
      starts[self->n_queries++] = ordered[p];

  if (!assay_job_for_each (job, assay_divide_up (self->n_queries, QUERIES_PER_PIECE), 0,
                           test_neighbours, self, error))
    return FALSE;
  *share = self->found > 0 ? (double) self->found_false / (double) self->found : NAN;
  return TRUE;
}

gboolean
recurrence_choose_dimension (AssayJob *job, const RecurrenceSeries *series, gsize delay,
                             gsize theiler, GArray *scan, gsize *dimension, GError **error)
{
  RecurrenceStatistics all;
  g_autofree double *x = recurrence_dup_first_column (series, "dimension", &all, error);
  Trial trial = { x, series->rows, delay, MAX (theiler, 1), all.deviation };
  double least = INFINITY;

  if (x == NULL)
    return FALSE;

  for (trial.dimension = 1;
       trial.dimension <= RECURRENCE_MOST_NEIGHBOUR_DIMENSIONS
       && trial.dimension * delay < series->rows && least > RECURRENCE_ACCEPTABLE_FALSE;
       trial.dimension++)
    {
      double share;

      if (!measure_false_share (job, &trial, &share, error))
        return FALSE;
      if (isnan (share))
        break;

      g_array_append_val (scan, share);
      if (share < least)
        {
          least = share;
          *dimension = trial.dimension;
        }
    }
  return scan->len > 0
         || assay_fail (error, ASSAY_ERROR_INPUT,
                        _ ("--dimension cannot be chosen: with --delay %zu and --theiler %zu no "
                           "state has a neighbour. Lower either, or give a number."),
                        delay, theiler);
}
