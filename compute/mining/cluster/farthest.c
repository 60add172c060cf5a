#include "mining/cluster/farthest.h"

#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"

struct ClusterFarthest
{
  gsize k, first_row;
  pthread_mutex_t lock;
  ClusterFar bar; /* A row must come before this to count. */
  gsize count;
  ClusterFar items[]; /* Up to twice k, of which the better half then stays. */
};

static int
compare_far (const void *a, const void *b)
{
  const ClusterFar *x = a, *y = b;

  if (x->distance != y->distance)
    return x->distance > y->distance ? -1 : 1;
  return (x->row > y->row) - (x->row < y->row);
}

void
cluster_far_sort (ClusterFar *items, gsize n)
{
  qsort (items, n, sizeof *items, compare_far);
}

ClusterFarthest *
cluster_farthest_new (gsize k, gsize first_row, GError **error)
{
  ClusterFarthest *self =
      assay_alloc (sizeof *self + 2 * k * sizeof (ClusterFar), 1, _ ("the clusters"), error);

  if (self == NULL)
    return NULL;
  self->k = k;
  self->first_row = first_row;
  self->bar.distance = -1;
  pthread_mutex_init (&self->lock, NULL);
  return self;
}

void
cluster_farthest_free (ClusterFarthest *self)
{
  pthread_mutex_destroy (&self->lock);
  g_free (self);
}

void
cluster_farthest_offer (ClusterFarthest *self, gsize first, gsize count, const guint32 *labels,
                        const double *distances)
{
  pthread_mutex_lock (&self->lock);
  for (gsize i = 0; i < count; i++)
    {
      const ClusterFar far = { distances[i], self->first_row + first + i, labels[i] };

      if (compare_far (&far, &self->bar) >= 0)
        continue;
      self->items[self->count++] = far;
      if (self->count == 2 * self->k)
        {
          cluster_far_sort (self->items, self->count);
          self->count = self->k;
          self->bar = self->items[self->k - 1];
        }
    }
  pthread_mutex_unlock (&self->lock);
}

const ClusterFar *
cluster_farthest_finish (ClusterFarthest *self)
{
  cluster_far_sort (self->items, self->count);
  while (self->count < self->k)
    self->items[self->count++] = (ClusterFar){ -1 };
  return self->items;
}
