#include "recurrence/neighbours.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

#define MOST RECURRENCE_MOST_NEIGHBOUR_DIMENSIONS
#define LEAF_POINTS 48

/* The points of a leaf are measured this many at a time. */
#define LANES 8

/* Splitting at the mean can be lopsided; this bounds the recursion. */
#define MOST_DEPTH 80

typedef struct
{
  double low[MOST], high[MOST];
  guint32 first, end;
  guint32 children; /* The index of the first of two, or 0 in a leaf. */
  gboolean alike;   /* A leaf of one point many times over, by rising start. */
} Node;

struct RecurrenceTree
{
  const double *x;
  guint dimension;
  gsize delay;
  double *points; /* Component by component, `stride` apart, each in the order of the leaves. */
  gsize stride;
  guint32 *starts;
  GArray *nodes;
};

typedef struct
{
  double point[MOST];
  gsize start, apart;
  gssize nearest;
  double distance;
  double most_squares; /* A greater sum of squares has a root above `distance`. */
} Query;

static Node *
get_node (const RecurrenceTree *self, guint index)
{
  return &g_array_index (self->nodes, Node, index);
}

static double *
get_component (const RecurrenceTree *self, guint m)
{
  return self->points + m * self->stride;
}

static void
swap_points (RecurrenceTree *self, gsize a, gsize b)
{
  const guint32 start = self->starts[a];

  self->starts[a] = self->starts[b];
  self->starts[b] = start;
  for (guint m = 0; m < self->dimension; m++)
    {
      double *values = get_component (self, m);
      const double value = values[a];

      values[a] = values[b];
      values[b] = value;
    }
}

/* Gives the component in which the box is widest. */
static guint
fit_box (const RecurrenceTree *self, Node *node)
{
  guint widest = 0;

  for (guint m = 0; m < self->dimension; m++)
    {
      const double *values = get_component (self, m);
      double low = INFINITY, high = -INFINITY;

      for (gsize p = node->first; p < node->end; p++)
        {
          low = MIN (low, values[p]);
          high = MAX (high, values[p]);
        }
      node->low[m] = low;
      node->high[m] = high;
    }
  for (guint m = 1; m < self->dimension; m++)
    if (node->high[m] - node->low[m] > node->high[widest] - node->low[widest])
      widest = m;
  return widest;
}

static int
compare_starts (const void *a, const void *b)
{
  const guint32 x = *(const guint32 *) a, y = *(const guint32 *) b;

  return (x > y) - (x < y);
}

static gboolean
split (RecurrenceTree *self, guint index, guint depth, const AssayJob *job, GError **error)
{
  Node *node = get_node (self, index);
  const guint32 first = node->first, end = node->end;
  const guint widest = fit_box (self, node);
  const double *values = get_component (self, widest);
  double mean = 0;
  guint32 middle = first;

  if (end - first <= LEAF_POINTS || depth == MOST_DEPTH)
    return TRUE;

  node->alike = node->low[widest] == node->high[widest];
  if (node->alike)
    {
      qsort (self->starts + first, end - first, sizeof *self->starts, compare_starts);
      return TRUE;
    }

  for (gsize p = first; p < end; p++)
    mean += values[p];
  mean /= end - first;

  /* Rounding can put the mean of nearly equal values outside them. */
  const double cut = mean > node->low[widest] ? MIN (mean, node->high[widest]) : node->high[widest];

  for (gsize p = first; p < end; p++)
    if (values[p] < cut)
      swap_points (self, p, middle++);

  const Node halves[] = { { .first = first, .end = middle }, { .first = middle, .end = end } };
  const guint children = node->children = self->nodes->len;

  g_array_append_vals (self->nodes, halves, 2);
  return assay_job_check (job, error) && split (self, children, depth + 1, job, error)
         && split (self, children + 1, depth + 1, job, error);
}

RecurrenceTree *
recurrence_tree_new (const double *x, const guint32 *starts, gsize n, guint dimension, gsize delay,
                     const AssayJob *job, GError **error)
{
  g_autoptr (RecurrenceTree) self = g_new (RecurrenceTree, 1);
  const Node root = { .end = n };

  *self = (RecurrenceTree){ x, dimension, delay, .nodes = g_array_new (FALSE, FALSE, sizeof root) };
  self->stride = n + LANES;
  self->points =
      assay_new (double, self->stride *dimension, _ ("the search for neighbours"), error);
  if (self->points == NULL)
    return NULL;

  self->starts = g_memdup2 (starts, n * sizeof *starts);
  for (gsize p = 0; p < n; p++)
    for (guint m = 0; m < dimension; m++)
      get_component (self, m)[p] = x[starts[p] + m * delay];

  g_array_append_val (self->nodes, root);
  return split (self, 0, 0, job, error) ? g_steal_pointer (&self) : NULL;
}

void
recurrence_tree_free (RecurrenceTree *self)
{
  g_array_unref (self->nodes);
  g_free (self->starts);
  g_free (self->points);
  g_free (self);
}

/* Rounding is monotonic, so this is never above the computed sum of a point in the box. */
static double
get_box_squares (const RecurrenceTree *self, const Node *node, const double *point)
{
  double squares = 0;

  for (guint m = 0; m < self->dimension; m++)
    {
      const double above_low = MAX (point[m], node->low[m]);
      const double e = point[m] - MIN (above_low, node->high[m]);

      squares += e * e;
    }
  return squares;
}

static gboolean
is_apart (const Query *query, gsize start)
{
  return MAX (start, query->start) - MIN (start, query->start) >= query->apart;
}

static void
consider (Query *query, gsize start, double squares)
{
  const double distance = sqrt (squares);

  if (distance == 0 || !is_apart (query, start))
    return;
  if (distance < query->distance
      || (distance == query->distance && (gssize) start < query->nearest))
    {
      query->distance = distance;
      query->most_squares = squares * (1 + 8 * DBL_EPSILON);
      query->nearest = (gssize) start;
    }
}

static void
search_leaf (const RecurrenceTree *self, const Node *node, Query *query)
{
  for (gsize p = node->first; p < node->end; p += LANES)
    {
      double squares[LANES] = { 0 };

      for (guint m = 0; m < self->dimension; m++)
        {
          const double *values = get_component (self, m) + p;

#pragma GCC unroll 8
          for (gsize i = 0; i < LANES; i++)
            squares[i] += (query->point[m] - values[i]) * (query->point[m] - values[i]);
        }
      for (gsize i = 0; i < MIN (LANES, node->end - p); i++)
        if (squares[i] <= query->most_squares)
          consider (query, self->starts[p + i], squares[i]);
    }
}

/* Of equal points only the first that is far enough in time can win. */
static void
search_alike (const RecurrenceTree *self, const Node *node, Query *query)
{
  const double squares = get_box_squares (self, node, query->point);

  for (gsize p = node->first; squares > 0 && p < node->end; p++)
    if (is_apart (query, self->starts[p]))
      {
        consider (query, self->starts[p], squares);
        return;
      }
}

static void
search (const RecurrenceTree *self, const Node *node, Query *query)
{
  if (node->children == 0)
    {
      (node->alike ? search_alike : search_leaf) (self, node, query);
      return;
    }

  const Node *children = get_node (self, node->children);
  const double squares[] = { get_box_squares (self, &children[0], query->point),
                             get_box_squares (self, &children[1], query->point) };
  const int nearer = squares[1] < squares[0];

  if (squares[nearer] <= query->most_squares)
    search (self, &children[nearer], query);
  if (squares[!nearer] <= query->most_squares)
    search (self, &children[!nearer], query);
}

gssize
recurrence_tree_find_nearest (const RecurrenceTree *self, gsize start, gsize apart,
                              double *distance)
{
  Query query = {
    .start = start, .apart = apart, .nearest = -1, .distance = INFINITY, .most_squares = INFINITY
  };

  for (guint m = 0; m < self->dimension; m++)
    query.point[m] = self->x[start + m * self->delay];
  search (self, get_node (self, 0), &query);
  *distance = query.distance;
  return query.nearest;
}
