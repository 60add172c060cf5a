/* A unit of pairs. Included once for each instruction set. */
#pragma once

#include "base/simd.h"
#include "correlation/cpu-masks.h"

/* A tile of the first group, while it meets the others. */
typedef struct
{
  Frame frame;
  CorrelationWeight scales[CORRELATION_SCALES]; /* Only with weights. */
} Host;

/* Gives whether the two boxes' pairs are all out of range, or all in one bin, and then adds them.
 */
TARGET static inline gboolean
settle (const Work *work, CorrelationReach reach, const CorrelationBox *a, const CorrelationBox *b)
{
  if (correlation_is_empty (work->task, reach))
    return TRUE;
  if (!correlation_is_uniform (reach))
    return FALSE;

  const guint32 cell = correlation_pair_cell (work->task, reach.separation.low, reach.dz.low);
  work->counts[cell] += (guint64) a->n * b->n;
  if (work->task->weighted)
    add_product (work, cell, a->weight, b->weight);
  return TRUE;
}

TARGET static CorrelationSum
weigh_masks (const Host *host, const CorrelationTile *tile, const Masks masks)
{
  CorrelationProduct sum = 0;

  for (guint32 rest = find_filled (masks); rest != 0;)
    {
      const guint32 i = correlation_take_bit (&rest);

      sum += correlation_multiply (correlation_get_weight (tile, i),
                                   correlation_weigh (host->scales, masks[i]));
    }
  return correlation_widen (sum);
}

TARGET static inline void
add_masks (const Work *work, const Host *host, const CorrelationTile *tile, guint32 cell,
           const Masks masks)
{
  work->counts[cell] += count_masks (masks);
  if (work->task->weighted)
    add_sum (work, cell, weigh_masks (host, tile, masks));
}

/* Fills in the masks of each bin of Δz among the slots, and gives how many those are. A gap is one
 * subtraction, so floats would gain nothing. */
TARGET static guint32
sort_by_dz (const CorrelationRuler *ruler, const CorrelationTile *frame,
            const CorrelationTile *tile, CorrelationSlots within, Masks *masks)
{
  const guint32 n_edges = correlation_edges_in (within);

  for (gsize row = 0; row < TILE; row++)
    {
      double gaps[TILE];
      guint32 before = 0;

      for (gsize i = 0; i < TILE; i++)
        gaps[i] = correlation_redshift_gap (frame, i, tile, row);
      for (guint32 k = 0; k < n_edges; k++)
        {
          const guint32 up_to_here = find_doubles_below (gaps, ruler->edges[within.low + k]);

          masks[k][row] = up_to_here ^ before;
          before = up_to_here;
        }
      masks[n_edges][row] = ~before;
    }
  return n_edges + (within.high <= ruler->n);
}

TARGET static void
add_by_masks (const Work *work, const Host *host, const CorrelationTile *tile,
              CorrelationReach reach, gboolean same)
{
  const CorrelationTask *task = work->task;
  const gboolean one_dz = correlation_edges_in (reach.dz) == 0;
  _Alignas(32) Masks masks, both, by_dz[CORRELATION_CPU_MOST_EDGES + 1];
  const guint32 n_dz =
      one_dz ? 0 : sort_by_dz (&task->dz, &host->frame.tile, tile, reach.dz, by_dz);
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
  for (gsize i = 0; i < TILE; i++)
    ranges[i] = get_range (lookup, values[i]);
  return find_doubles_below (values, ruler->edges[ruler->n])
         & ~find_doubles_below (values, ruler->edges[0]);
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
            add_product (work, cell, correlation_get_weight (a, i),
                         correlation_get_weight (b, row));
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

/* The pairs of the host's point `row` with a tile. */
TARGET static inline void
add_row (const Work *work, const CorrelationTile *host, guint32 row, const CorrelationTile *tile,
         CorrelationSlots slots)
{
  const CorrelationRuler *ruler = &work->task->separation;
  guint32 left = correlation_first_bits (tile->box->n);
  double separations[TILE];

  for (gsize i = 0; i < TILE; i++)
    separations[i] = correlation_separation (tile, i, host, row);
  for (guint32 slot = slots.low; slot <= MIN (slots.high, ruler->n); slot++)
    {
      guint32 mask =
          slot < slots.high ? left & find_doubles_below (separations, ruler->edges[slot]) : left;
      CorrelationWeight partners = 0;

      left ^= mask;
      if (slot == 0)
        continue;
      work->counts[slot - 1] += count_bits (mask);
      if (!work->task->weighted)
        continue;
      while (mask != 0)
        partners += correlation_get_weight (tile, correlation_take_bit (&mask));
      add_product (work, slot - 1, correlation_get_weight (host, row), partners);
    }
}

/* For a host that is much wider than the group's tiles, and without redshifts. */
TARGET __attribute__ ((noinline)) static void
meet_one_by_one (const Work *work, const CorrelationTile *host, const CorrelationGroup *group,
                 CorrelationReach outer)
{
  const CorrelationTask *task = work->task;

  for (guint32 row = 0; row < host->box->n; row++)
    {
      CorrelationBox point = { .weight = correlation_get_weight (host, row), .n = 1 };

      for (guint axis = 0; axis < 3; axis++)
        point.low[axis] = point.high[axis] = correlation_get_coordinate (host, axis, row);

      const CorrelationReach within = correlation_get_reach (task, outer, &point, &group->box);
      if (settle (work, within, &point, &group->box))
        continue;
      for (guint32 index = 0; index < correlation_count_tiles (group); index++)
        {
          const CorrelationTile tile = correlation_get_tile (&task->last, group, index);
          const CorrelationReach reach = correlation_get_reach (task, within, &point, tile.box);

          if (!settle (work, reach, &point, tile.box))
            add_row (work, host, row, &tile, reach.separation);
        }
    }
}

/* `own` is the host's place in the group, or -1. */
TARGET static void
meet_group (const Work *work, const Host *host, const CorrelationGroup *group, int own)
{
  const CorrelationTask *task = work->task;
  const CorrelationBox *box = host->frame.tile.box;
  const CorrelationReach within =
      correlation_get_reach (task, correlation_get_full_reach (task), box, &group->box);

  if (own < 0 ? settle (work, within, box, &group->box) : correlation_is_empty (task, within))
    return;
  if (own < 0 && correlation_cpu_prefers_points (task, within, box, &group->box))
    {
      meet_one_by_one (work, &host->frame.tile, group, within);
      return;
    }

  for (guint32 index = MAX (own, 0); index < correlation_count_tiles (group); index++)
    {
      const CorrelationTile tile = correlation_get_tile (&task->last, group, index);
      const CorrelationReach reach = correlation_get_reach (task, within, box, tile.box);
      const gboolean same = (int) index == own;

      if (same ? correlation_is_empty (task, reach) : settle (work, reach, box, tile.box))
        continue;
      if (correlation_cpu_prefers_masks (reach, box, tile.box))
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
