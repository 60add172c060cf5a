#include "correlation/cost.h"

#include "base/random.h"
#include "correlation/cpu.h"

/* Measured with AVX2, for two or three tiles. */
#define BOXES_SECONDS 15e-9
#define EDGE_SECONDS 100e-9
#define EACH_PAIR_SECONDS 1800e-9
#define MARGIN_SECONDS 8e-9
#define OVERLAP_SECONDS 120e-9
#define EACH_TRIANGLE_SECONDS 12000e-9
#define WEIGHTED_PAIRS 1.7
#define WEIGHTED_TRIANGLES 7.0

#define UNIT_SECONDS 150e-9 /* To list it, start it and add it up. */
#define SORT_SECONDS_PER_ROW 80e-9

#define PAIR_SAMPLES 1024
#define TRIANGLE_SAMPLES 16384 /* Their cost lies in rarer cases. */
#define SAMPLES_PER_UNIT 64
#define STEPS_FOLLOWED 1024
#define PLACES_TRIED 16

/* Where more patches lie over one another, a CPU had better take their points one by one. */
#define MOST_OVERLAP 100

static double
cost_of_pairs (CorrelationReach reach, const CorrelationBox *a, const CorrelationBox *b)
{
  if (!correlation_cpu_prefers_masks (reach, a, b))
    return EACH_PAIR_SECONDS * MIN (a->n, b->n) / CORRELATION_TILE;
  return EDGE_SECONDS
         * (correlation_edges_in (reach.separation) + 1.5 * correlation_edges_in (reach.dz));
}

/* From the layers on each side. A whole link has none. */
static double
cost_of_triangles (const double *layers)
{
  const double overlaps = MAX (layers[1], 1) * MAX (layers[2], 1);

  if (layers[0] == 0 || layers[1] == 0 || layers[2] == 0)
    return MARGIN_SECONDS * overlaps;
  return MIN (OVERLAP_SECONDS * overlaps, EACH_TRIANGLE_SECONDS);
}

/* An outermost bin that the boxes reach is often empty. */
static double
guess_layers (const CorrelationRuler *ruler, CorrelationSlots slots)
{
  const double bins = MIN (slots.high, ruler->n) - MAX (slots.low, 1) + 1;

  return slots.low == slots.high ? 0 : bins - (slots.high > ruler->n ? 0.5 : 0);
}

/* The cost of a unit if all its tiles were like some taken by chance. */
static double
sample_unit (const CorrelationTask *task, const CorrelationUnit *unit, guint64 chance)
{
  const gboolean pairs = task->corners == 2;
  const CorrelationBox *boxes[3] = { NULL };
  double choices = unit->run, layers[3], links = 0;

  for (guint corner = 0; corner < (pairs ? 2 : 3); corner++, chance >>= 16)
    {
      const guint32 along = corner + 1 == task->corners ? (chance >> 8 & 0xFF) % unit->run : 0;
      const CorrelationGroup *group = correlation_get_group (correlation_get_corner (task, corner),
                                                             unit->groups[corner] + along);

      boxes[corner] = &group->tiles[(chance & 0xFF) % correlation_count_tiles (group)];
      choices *= correlation_count_tiles (group);
      if (corner > 0 && unit->same_as_next[corner - 1] && along == 0
          && boxes[corner] < boxes[corner - 1])
        return 0;
    }

  for (guint side = 0; side < 3; side++)
    {
      const CorrelationReach reach = correlation_get_reach (task, correlation_get_full_reach (task),
                                                            boxes[correlation_side_start (side)],
                                                            boxes[correlation_side_end (side)]);
      const gboolean empty = correlation_is_empty (task, reach);

      if (pairs)
        return choices * (BOXES_SECONDS + (empty ? 0 : cost_of_pairs (reach, boxes[0], boxes[1])));
      if (empty)
        return choices * BOXES_SECONDS / CORRELATION_TILE;
      layers[side] = guess_layers (&task->separation, reach.separation);
      links += (BOXES_SECONDS + 2 * EDGE_SECONDS * layers[side]) / CORRELATION_TILE;
    }
  return choices * (links + cost_of_triangles (layers));
}

static double
get_weighted_factor (gboolean weighted, gboolean pairs)
{
  return !weighted ? 1 : pairs ? WEIGHTED_PAIRS : WEIGHTED_TRIANGLES;
}

double
correlation_cost_of_units (const CorrelationWalk *walk, const GArray *units)
{
  const gboolean pairs = walk->task.corners == 2;
  const gsize samples =
      MIN (pairs ? PAIR_SAMPLES : TRIANGLE_SAMPLES, SAMPLES_PER_UNIT * (gsize) units->len);
  double sum = 0;

  for (gsize i = 0; i < samples; i++)
    sum += sample_unit (&walk->task,
                        &g_array_index (units, CorrelationUnit, assay_random (0, i) % units->len),
                        assay_random (1, i))
           / (double) samples;
  return units->len * (UNIT_SECONDS + sum * get_weighted_factor (walk->task.weighted, pairs));
}

/* Keeps one of every few, by chance, and gives how many each then stands for. */
static guint
thin_out (GArray *steps, guint64 seed)
{
  CorrelationStep *items = &g_array_index (steps, CorrelationStep, 0);
  const guint few = steps->len / STEPS_FOLLOWED + 1;
  guint kept = 0;

  for (guint first = 0; first < steps->len; first += few)
    {
      const guint chosen = first + assay_random (seed, first) % few;

      if (chosen < steps->len)
        items[kept++] = items[chosen];
    }
  g_array_set_size (steps, kept);
  return few;
}

double
correlation_cost_of_steps (const CorrelationWalk *walk, double *n_units)
{
  g_autoptr (GArray) steps = g_array_copy (walk->steps);
  g_autoptr (GArray) units = g_array_new (FALSE, FALSE, sizeof (CorrelationUnit));
  double cost = 0, stands_for = 1;

  for (guint level = 0; steps->len > 0; level++)
    {
      const guint n = steps->len;

      for (guint i = 0; i < n; i++)
        correlation_walk_take (walk, g_array_index (steps, CorrelationStep, i), steps, units, NULL,
                               NULL);
      g_array_remove_range (steps, 0, n);

      cost += stands_for * correlation_cost_of_units (walk, units);
      if (n_units != NULL)
        *n_units += stands_for * units->len;
      g_array_set_size (units, 0);
      if (steps->len > 0)
        stands_for *= thin_out (steps, level);
    }
  return cost;
}

/* How many groups lie over a place, as an average over some of their points. */
static double
measure_overlap (const CorrelationTree *tree)
{
  gsize hits = 0;

  for (guint i = 0; i < PLACES_TRIED && tree->n_groups > 0; i++)
    {
      const CorrelationGroup *group =
          correlation_get_group (&tree->groups, assay_random (0, i) % tree->n_groups);
      const CorrelationTile tile =
          correlation_get_tile (&tree->groups, group, correlation_count_tiles (group) / 2);

      for (const CorrelationNode *node = tree->nodes; node < tree->nodes + tree->n_groups; node++)
        {
          gboolean inside = TRUE;

          for (guint axis = 0; inside && axis < 3; axis++)
            inside = node->box.low[axis] <= correlation_get_coordinate (&tile, axis, 0)
                     && correlation_get_coordinate (&tile, axis, 0) <= node->box.high[axis];
          hits += inside;
        }
    }
  return (double) hits / PLACES_TRIED;
}

/* One thread lists all units and adds them up, however many count. */
gboolean
correlation_cost_has_many_patches (const CorrelationWalk *walk, const AssayJob *job)
{
  const double threads = assay_job_count_all_threads (job);
  const gboolean on_cpus = assay_job_get_audience (job) == ASSAY_FOR_CPUS;
  const double speed = on_cpus ? threads : CORRELATION_GPU_THREADS;
  const double rows = (double) (walk->trees[0]->catalogue->n + walk->trees[1]->catalogue->n);
  double units = 0;
  const double work = correlation_cost_of_steps (walk, &units);

  if (on_cpus && walk->task.dz.edges == NULL && measure_overlap (walk->trees[0]) > MOST_OVERLAP)
    return TRUE;
  return units * UNIT_SECONDS
         > (work - units * UNIT_SECONDS) / speed + rows * SORT_SECONDS_PER_ROW / threads;
}
