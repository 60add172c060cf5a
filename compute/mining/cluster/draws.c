#include "mining/cluster/draws.h"

#include "base/random.h"

guint64
cluster_draw_key (guint64 seed, gsize k, gsize restart, gsize step)
{
  return assay_random (assay_random (assay_random (seed, k), restart), step);
}

gsize
cluster_draw_first (guint64 key, gsize n)
{
  return assay_random (key, 0) % n;
}

gsize
cluster_count_trials (gsize k)
{
  return 2 + (gsize) log ((double) k);
}

static void
run_on (ClusterRunner *self, guint64 key)
{
  const double uniform = self->arrivals == 0
                             ? assay_random_uniform (key, self->row)
                             : assay_random_uniform (assay_random (key, self->row), self->arrivals);

  self->time += self->distance > 0 ? -log1p (-uniform) / self->distance : INFINITY;
  self->arrivals++;
}

double
cluster_race (guint64 key, ClusterRunner *runners, gsize n, gsize trials, gsize *rows)
{
  double time = INFINITY;

  for (gsize i = 0; i < n; i++)
    {
      runners[i] = (ClusterRunner){ runners[i].row, runners[i].distance };
      run_on (&runners[i], key);
    }
  for (gsize trial = 0; trial < trials && n > 0; trial++)
    {
      ClusterRunner *first = runners;

      for (ClusterRunner *r = runners; r < runners + n; r++)
        if (r->time < first->time || (r->time == first->time && r->row < first->row))
          first = r;
      rows[trial] = first->row;
      time = first->time;
      run_on (first, key);
    }
  return time;
}
