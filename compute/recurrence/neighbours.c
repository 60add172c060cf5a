#include "recurrence/neighbours.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/memory.h"

#define MOST RECURRENCE_MOST_NEIGHBOUR_DIMENSIONS
#define LEAF_POINTS 48

/* Splitting at the mean can be lopsided; this bounds the recursion. */
#define MOST_DEPTH 80

typedef struct
{
  double low[MOST], high[MOST];
  guint32 first, end;
  guint32 children; /* The index of the first of two, or 0 in a leaf. */
} Node;

struct RecurrenceTree
{
  const double *x;
  guint dimension;
  gsize delay;
  double *points; /* In the order of the leaves, so that a leaf is read in one sweep. */
  guint32 *starts;
  GArray *nodes;
};

typedef struct
{
  double point[MOST];
  gsize start, apart;
  gssize nearest;
  double distance;
} Query;

static Node *
get_node (const RecurrenceTree *self, guint index)
{
  return &g_array_index (self->nodes, Node, index);
}

static void
swap_points (RecurrenceTree *self, gsize a, gsize b)
{
  const guint32 start = self->starts[a];

  self->starts[a] = self->starts[b];
  self->starts[b] = start;
  for (guint m = 0; m < self->dimension; m++)
    {
      const double value = self->points[a * self->dimension + m];

      self->points[a * self->dimension + m] = self->points[b * self->dimension + m];
      self->points[b * self->dimension + m] = value;
    }
}

/* Gives the component in which the box is widest. */
static guint
fit_box (const RecurrenceTree *self, Node *node)
{
  guint widest = 0;

  for (guint m = 0; m < self->dimension; m++)
    {
      node->low[m] = INFINITY;
      node->high[m] = -INFINITY;
    }
  for (gsize p = node->first; p < node->end; p++)
    for (guint m = 0; m < self->dimension; m++)
      {
        node->low[m] = MIN (node->low[m], self->points[p * self->dimension + m]);
        node->high[m] = MAX (node->high[m], self->points[p * self->dimension + m]);
      }
  for (guint m = 1; m < self->dimension; m++)
    if (node->high[m] - node->low[m] > node->high[widest] - node->low[widest])
      widest = m;
  return widest;
}

static gboolean
split (RecurrenceTree *self, guint index, guint depth, const AssayJob *job, GError **error)
{
  Node *node = get_node (self, index);
  const guint32 first = node->first, end = node->end;
  const double *values = self->points + fit_box (self, node);
  double mean = 0;
  guint32 middle = first;

  if (end - first <= LEAF_POINTS || depth == MOST_DEPTH)
    return TRUE;

  for (gsize p = first; p < end; p++)
    mean += values[p * self->dimension];
  mean /= end - first;
  for (gsize p = first; p < end; p++)
    if (values[p * self->dimension] < mean)
      swap_points (self, p, middle++);
  if (middle == first || middle == end)
    return TRUE;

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
  self->points = assay_new (double, n *dimension, _ ("the search for neighbours"), error);
  if (self->points == NULL)
    return NULL;

  self->starts = g_memdup2 (starts, n * sizeof *starts);
  for (gsize p = 0; p < n; p++)
    for (guint m = 0; m < dimension; m++)
      self->points[p * dimension + m] = x[starts[p] + m * delay];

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

/* Rounding is monotonic, so this is never above the computed distance of a point in the box. */
static double
get_box_distance (const RecurrenceTree *self, const Node *node, const double *point)
{
  double squares = 0;

  for (guint m = 0; m < self->dimension; m++)
    {
      const double e = point[m] - CLAMP (point[m], node->low[m], node->high[m]);

      squares += e * e;
    }
  return sqrt (squares);
}

static void
search_leaf (const RecurrenceTree *self, const Node *node, Query *query)
{
  for (gsize p = node->first; p < node->end; p++)
    {
      const gsize start = self->starts[p];
      double squares = 0;

      for (guint m = 0; m < self->dimension; m++)
        {
          const double e = query->point[m] - self->points[p * self->dimension + m];

          squares += e * e;
        }

      const double distance = sqrt (squares);
      if (distance > query->distance || distance == 0
          || MAX (start, query->start) - MIN (start, query->start) < query->apart)
        continue;
      if (distance < query->distance || (gssize) start < query->nearest)
        {
          query->distance = distance;
          query->nearest = (gssize) start;
        }
    }
}

static void
search (const RecurrenceTree *self, const Node *node, Query *query)
{
  if (node->children == 0)
    {
      search_leaf (self, node, query);
      return;
    }

  const Node *children = get_node (self, node->children);
  const double distances[] = { get_box_distance (self, &children[0], query->point),
                               get_box_distance (self, &children[1], query->point) };
  const int nearer = distances[1] < distances[0];

  if (distances[nearer] <= query->distance)
    search (self, &children[nearer], query);
  if (distances[!nearer] <= query->distance)
    search (self, &children[!nearer], query);
}

gssize
recurrence_tree_find_nearest (const RecurrenceTree *self, gsize start, gsize apart,
                              double *distance)
{
  Query query = { .start = start, .apart = apart, .nearest = -1, .distance = INFINITY };

  for (guint m = 0; m < self->dimension; m++)
    query.point[m] = self->x[start + m * self->delay];
  search (self, get_node (self, 0), &query);
  *distance = query.distance;
  return query.nearest;
}
