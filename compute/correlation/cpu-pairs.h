/* A unit of pairs. Included once for each instruction set. */
#pragma once

#include "base/simd.h"
#include "correlation/cpu-masks.h"
#include "correlation/cpu-redshifts.h"

/* A tile of the first group, while it meets the others. */
typedef struct
{
  Frame frame;
  double scales[CORRELATION_SCALES]; /* Only with weights. */
} Host;

TARGET static inline void
add_whole (const Work *work, CorrelationReach reach, const CorrelationBox *a,
           const CorrelationBox *b)
{
  const guint32 cell = correlation_pair_cell (work->task, reach.separation.low, reach.dz.low);

  work->counts[cell] += (guint64) a->n * b->n;
  if (work->task->weighted)
    add_sum (work, cell, a->weight * b->weight);
}

TARGET static double
weigh_masks (const Host *host, const CorrelationTile *tile, const Masks masks)
{
  double sum = 0;

  for (guint32 rest = find_filled (masks); rest != 0;)
    {
      const guint32 i = correlation_take_bit (&rest);

      sum += correlation_get_weight (tile, i) * correlation_weigh (host->scales, masks[i]);
    }
  return sum;
}

TARGET static inline void
add_masks (const Work *work, const Host *host, const CorrelationTile *tile, guint32 cell,
           const Masks masks)
{
  work->counts[cell] += count_masks (masks);
  if (work->task->weighted)
    add_sum (work, cell, weigh_masks (host, tile, masks));
}

TARGET static void
add_by_masks (const Work *work, const Host *host, const CorrelationTile *tile,
              CorrelationReach reach, gboolean same)
{
  const CorrelationTask *task = work->task;
  const gboolean one_dz = correlation_edges_in (reach.dz) == 0;
  _Alignas(32) Masks masks, both, by_dz[CORRELATION_CPU_MOST_EDGES + 1];
  const guint32 n_dz = one_dz ? 0 : sort_by_dz (task, &host->frame.tile, tile, reach.dz, by_dz);
  Sorter sorter;

  sorter_init (&sorter, &host->frame, tile, same);
  for (guint32 slot = reach.separation.low; slot <= MIN (reach.separation.high, task->separation.n);
       slot++)
    {
      sorter_take (&sorter, &task->separation, reach.separation, slot, masks);
      if (slot == 0)
        continue;

      const guint32 cell = correlation_pair_cell (task, slot, reach.dz.low);
      if (one_dz)
        add_masks (work, host, tile, cell, masks);
      for (guint32 k = 0; k < n_dz; k++)
        {
          for (gsize i = 0; i < TILE; i++)
            both[i] = masks[i] & by_dz[k][i];
          add_masks (work, host, tile, cell + k, both);
        }
    }
}

/* Finds the ranges of a row's values, and gives a mask of those in the bins. */
TARGET static inline guint32
find_ranges (const Lookup *lookup, const CorrelationRuler *ruler, const double *values,
             guint32 *restrict ranges)
{
  const double least = ruler->edges[0], beyond = ruler->edges[ruler->n];
  guint64 in_bins = 0;

  for (gsize i = 0; i < TILE; i++)
    ranges[i] = get_range (lookup, values[i]);
  for (gsize i = 0; i < TILE; i++)
    in_bins |= single_bits[i] & -(guint64) ((values[i] >= least) & (values[i] < beyond));
  return in_bins;
}

/* In double throughout: beside the lookups, the arithmetic costs little. */
TARGET ASSAY_BODY void
add_each_pair (const Work *work, const CorrelationTile *a, const CorrelationTile *b,
               CorrelationReach reach, gboolean same, gboolean with_dz, gboolean weighted)
{
  const CorrelationTask task = *work->task;
  const Lookup by_separation = work->cpu->separation, by_gap = work->cpu->dz;
  guint64 *counts = work->counts;

  for (guint32 row = 0; row < b->box->n; row++)
    {
      double separations[TILE], gaps[TILE];
      guint32 ranges[TILE], gap_ranges[TILE];
      guint32 rest = correlation_get_partners (b->box, row, a->box, same);

      for (gsize i = 0; with_dz && i < TILE; i++)
        gaps[i] = correlation_redshift_gap (a, i, b, row);
      if (with_dz)
        rest &= find_ranges (&by_gap, &task.dz, gaps, gap_ranges);
      if (rest == 0)
        continue;
      for (gsize i = 0; i < TILE; i++)
        separations[i] = correlation_separation (a, i, b, row);
      rest &= find_ranges (&by_separation, &task.separation, separations, ranges);

      while (rest != 0)
        {
          const guint32 i = correlation_take_bit (&rest);
          const guint32 cell = correlation_pair_cell (
              &task, look_up (&by_separation, ranges[i], &separations[i]),
              with_dz ? look_up (&by_gap, gap_ranges[i], &gaps[i]) : reach.dz.low);

          counts[cell]++;
          if (weighted)
            add_sum (work, cell, correlation_get_weight (a, i) * correlation_get_weight (b, row));
        }
    }
}

TARGET __attribute__ ((noinline)) static void
add_by_lookup (const Work *work, const CorrelationTile *a, const CorrelationTile *b,
               CorrelationReach reach, gboolean same)
{
  if (correlation_edges_in (reach.dz) > 0)
    add_each_pair (work, a, b, reach, same, TRUE, work->task->weighted);
  else
    add_each_pair (work, a, b, reach, same, FALSE, work->task->weighted);
}

/* `own` is the host's place in the group, or -1. */
TARGET static void
meet_group (const Work *work, const Host *host, const CorrelationGroup *group, int own)
{
  const CorrelationTask *task = work->task;
  const CorrelationBox *box = host->frame.tile.box;
  const CorrelationReach within =
      correlation_get_reach (task, correlation_get_full_reach (task), box, &group->box);

  if (correlation_is_empty (task, within))
    return;
  if (own < 0 && correlation_is_uniform (within))
    {
      add_whole (work, within, box, &group->box);
      return;
    }

  for (guint32 index = MAX (own, 0); index < correlation_count_tiles (group); index++)
    {
      const CorrelationTile tile = correlation_get_tile (&task->last, group, index);
      const CorrelationReach reach = correlation_get_reach (task, within, box, tile.box);
      const gboolean same = (int) index == own;

      if (correlation_is_empty (task, reach))
        continue;
      if (!same && correlation_is_uniform (reach))
        add_whole (work, reach, box, tile.box);
      else if (correlation_cpu_prefers_masks (reach, box, tile.box))
        add_by_masks (work, host, &tile, reach, same);
      else if (tile.box->n <= box->n)
        add_by_lookup (work, &host->frame.tile, &tile, reach, same);
      else
        add_by_lookup (work, &tile, &host->frame.tile, reach, same);
    }
}

TARGET static gboolean
do_pairs (const Work *work, GError **error)
{
  const CorrelationTask *task = work->task;
  const CorrelationUnit *unit = work->unit;
  const CorrelationGroup *group = correlation_get_group (&task->first, unit->groups[0]);
  Host host;

  for (guint32 index = 0; index < correlation_count_tiles (group); index++)
    {
      const CorrelationTile tile = correlation_get_tile (&task->first, group, index);

      if (!assay_worker_check (work->worker, error))
        return FALSE;
      frame_init (&host.frame, &tile);
      if (task->weighted)
        make_scales (&tile, host.scales);
      for (guint32 along = 0; along < unit->run; along++)
        meet_group (work, &host, correlation_get_group (&task->last, unit->groups[1] + along),
                    along == 0 && unit->same_as_next[0] ? (int) index : -1);
    }
  return TRUE;
}
