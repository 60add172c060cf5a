#include "recurrence/neighbours.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/simd.h"
#include "engine/devices.h"

#define MOST RECURRENCE_MOST_NEIGHBOUR_DIMENSIONS
#define LEAF_POINTS 128

/* Points are measured in blocks of this many. */
#define LANES 8

/* Splitting at the mean can be lopsided; this bounds the recursion. */
#define MOST_DEPTH 80

typedef double Quartet __attribute__ ((vector_size (32)));
typedef gint64 Verdicts __attribute__ ((vector_size (32)));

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
  AssaySimd simd;

  /* In the order of the leaves: point by point while the tree grows, and then as
   * [block][component][LANES]. */
  double *points;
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
get_point (const RecurrenceTree *self, gsize p)
{
  return self->points + p * self->dimension;
}

static void
swap_points (RecurrenceTree *self, gsize a, gsize b)
{
  const guint32 start = self->starts[a];
  double *first = get_point (self, a), *second = get_point (self, b);

  self->starts[a] = self->starts[b];
  self->starts[b] = start;
  for (guint m = 0; m < self->dimension; m++)
    {
      const double value = first[m];

      first[m] = second[m];
      second[m] = value;
    }
}

/* Gives the component in which the box is widest. */
static guint
fit_box (const RecurrenceTree *self, Node *node)
{
  guint widest = 0;

  for (guint m = 0; m < self->dimension; m++)
    node->low[m] = node->high[m] = get_point (self, node->first)[m];
  for (gsize p = node->first; p < node->end; p++)
    for (guint m = 0; m < self->dimension; m++)
      {
        node->low[m] = MIN (node->low[m], get_point (self, p)[m]);
        node->high[m] = MAX (node->high[m], get_point (self, p)[m]);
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
  const guint32 step = (end - first) / 64 + 1;
  double mean = 0, sampled = 0;
  guint32 middle = first;

  if (end - first <= LEAF_POINTS || depth == MOST_DEPTH)
    return TRUE;

  node->alike = node->low[widest] == node->high[widest];
  if (node->alike)
    {
      qsort (self->starts + first, end - first, sizeof *self->starts, compare_starts);
      return TRUE;
    }

  for (gsize p = first; p < end; p += step, sampled++)
    mean += get_point (self, p)[widest];
  mean /= sampled;

  /* Both halves must get a point, whatever the sample and its rounding. */
  const double cut = mean > node->low[widest] ? MIN (mean, node->high[widest]) : node->high[widest];

  for (gsize p = first; p < end; p++)
    {
      /* Sides come at random, and a needless swap is cheaper than a branch. */
      const gboolean is_low = get_point (self, p)[widest] < cut;

      swap_points (self, p, middle);
      middle += is_low;
    }

  const Node halves[] = { { .first = first, .end = middle }, { .first = middle, .end = end } };
  const guint children = node->children = self->nodes->len;

  g_array_append_vals (self->nodes, halves, 2);
  return assay_job_check (job, error) && split (self, children, depth + 1, job, error)
         && split (self, children + 1, depth + 1, job, error);
}

static void
turn_blocks (RecurrenceTree *self, gsize n)
{
  for (gsize first = 0; first < n; first += LANES)
    {
      double *block = get_point (self, first), points[LANES * MOST];

      memcpy (points, block, sizeof (double) * LANES * self->dimension);
      for (gsize m = 0; m < self->dimension; m++)
        for (gsize i = 0; i < LANES; i++)
          block[m * LANES + i] = points[i * self->dimension + m];
    }
}

RecurrenceTree *
recurrence_tree_new (const double *x, const guint32 *starts, gsize n, guint dimension, gsize delay,
                     const AssayJob *job, GError **error)
{
  g_autoptr (RecurrenceTree) self = g_new (RecurrenceTree, 1);
  const Node root = { .end = n };

  *self = (RecurrenceTree){ x, dimension, delay, assay_devices_get_simd (),
                            .nodes = g_array_new (FALSE, FALSE, sizeof root) };
  self->points =
      assay_new (double, (n + LANES) * dimension, _ ("the search for neighbours"), error);
  if (self->points == NULL)
    return NULL;

  self->starts = g_memdup2 (starts, n * sizeof *starts);
  for (gsize p = 0; p < n; p++)
    for (guint m = 0; m < dimension; m++)
      get_point (self, p)[m] = x[starts[p] + m * delay];

  g_array_append_val (self->nodes, root);
  if (!split (self, 0, 0, job, error))
    return NULL;
  turn_blocks (self, n);
  return g_steal_pointer (&self);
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
ASSAY_BODY double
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

/* Whether the distance to every point in the box underflows to 0, so that none is a neighbour. */
static gboolean
is_too_close (const RecurrenceTree *self, const Node *node, const double *point)
{
  for (guint m = 0; m < self->dimension; m++)
    if (MAX (point[m] - node->low[m], node->high[m] - point[m]) >= 0x1p-538)
      return FALSE;
  return TRUE;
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

ASSAY_BODY void
search_leaf (const RecurrenceTree *self, const Node *node, Query *query)
{
  for (gsize p = node->first - node->first % LANES; p < node->end; p += LANES)
    {
      const double *values = get_point (self, p);
      Quartet squares[LANES / 4] = { 0 };
      Verdicts near = { 0 };

      for (gsize m = 0; m < self->dimension; m++)
        for (gsize q = 0; q < LANES / 4; q++, values += 4)
          {
            Quartet e;

            memcpy (&e, values, sizeof e);
            e = query->point[m] - e;
            squares[q] += e * e;
          }
      for (gsize q = 0; q < LANES / 4; q++)
        near |= squares[q] <= query->most_squares;
      if ((near[0] | near[1] | near[2] | near[3]) == 0)
        continue;

      for (gsize i = MAX (p, node->first) - p; i < MIN (LANES, node->end - p); i++)
        if (squares[i / 4][i % 4] <= query->most_squares)
          consider (query, self->starts[p + i], squares[i / 4][i % 4]);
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

/* Depth first, and the nearer child first. */
ASSAY_BODY void
search (const RecurrenceTree *self, Query *query)
{
  const Node *waiting[MOST_DEPTH + 2] = { get_node (self, 0) };
  double least_squares[MOST_DEPTH + 2] = { 0 };

  for (gsize n = 1; n > 0;)
    {
      const Node *node = waiting[--n];

      if (least_squares[n] > query->most_squares
          || (least_squares[n] == 0 && is_too_close (self, node, query->point)))
        continue;
      if (node->alike)
        search_alike (self, node, query);
      else if (node->children == 0)
        search_leaf (self, node, query);
      else
        {
          const Node *children = get_node (self, node->children);
          const double squares[] = { get_box_squares (self, &children[0], query->point),
                                     get_box_squares (self, &children[1], query->point) };
          const int nearer = squares[1] < squares[0];

          waiting[n] = &children[!nearer];
          least_squares[n++] = squares[!nearer];
          waiting[n] = &children[nearer];
          least_squares[n++] = squares[nearer];
        }
    }
}

ASSAY_AVX2 static void
search_avx2 (const RecurrenceTree *self, Query *query)
{
  search (self, query);
}

const guint32 *
recurrence_tree_get_starts (const RecurrenceTree *self)
{
  return self->starts;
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
  if (self->simd == ASSAY_SIMD_AVX2)
    search_avx2 (self, &query);
  else
    search (self, &query);
  *distance = query.distance;
  return query.nearest;
}
