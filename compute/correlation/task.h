/* One count as the CPU and the GPU see it: its bins, its groups, and the units of its work. */
#pragma once

#include "correlation/tile.h"

/* A value's slot is the number of edges at or below it: 0 before the bins, then bin + 1. */
typedef struct
{
  const double *edges; /* n + 1 */
  uint32_t n;
} CorrelationRuler;

typedef struct
{
  uint32_t low, high; /* Both included. */
} CorrelationSlots;

/* The slots that the pairs between two boxes can fall in. */
typedef struct
{
  CorrelationSlots separation, dz;
} CorrelationReach;

typedef struct
{
  uint32_t corners;              /* 2 or 3. */
  CorrelationGroups first, last; /* Those of the last corner, and of the ones before it. */
  bool cross;                    /* Whether the last corner is another catalogue's. */
  bool weighted;

  CorrelationRuler separation;
  CorrelationRuler dz; /* One bin and no edges, if redshifts play no part. */
  uint32_t cells;

} CorrelationTask;

#define CORRELATION_MAX_RUN 16

/* The pairs between a group and a run of groups, or the triangles between three groups. Its partial
 * result is a uint64_t count for each cell, followed, with weights, by a sum for each. */
typedef struct
{
  uint32_t groups[3];
  uint16_t run;         /* Groups at the last corner, from the one named. All in one patch. */
  bool same_as_next[2]; /* Whether a corner's group is also the next corner's (first). */
} CorrelationUnit;

/* Part of a unit of triangles: `side` tiles at each corner, from these. */
typedef struct
{
  uint32_t first[3], side;
} CorrelationCube;

ASSAY_SHARED_BODY const CorrelationGroups *
correlation_get_corner (const CorrelationTask *task, uint32_t corner)
{
  return corner + 1 == task->corners ? &task->last : &task->first;
}

ASSAY_SHARED_BODY size_t
correlation_partial_size (const CorrelationTask *task)
{
  return task->cells * (sizeof (uint64_t) + (task->weighted ? sizeof (CorrelationSum) : 0));
}

ASSAY_SHARED_BODY CorrelationCube
correlation_get_cube (uint32_t side, uint32_t index)
{
  const uint32_t across = CORRELATION_TILE / side;
  const CorrelationCube cube = {
    { index / across / across * side, index / across % across * side, index % across * side }, side
  };

  return cube;
}

ASSAY_SHARED_BODY uint32_t
correlation_count_cubes (uint32_t side)
{
  const uint32_t across = CORRELATION_TILE / side;

  return across * across * across;
}

/* A triangle's sides are numbered 0 for corners 0 and 1, 1 for 0 and 2, and 2 for 1 and 2. */
ASSAY_SHARED_BODY uint32_t
correlation_side_start (uint32_t side)
{
  return side / 2;
}

ASSAY_SHARED_BODY uint32_t
correlation_side_end (uint32_t side)
{
  return side == 0 ? 1 : 2;
}

ASSAY_SHARED_BODY bool
correlation_side_is_within_group (const CorrelationUnit *unit, uint32_t side)
{
  return (side == 2 || unit->same_as_next[0]) && (side == 0 || unit->same_as_next[1]);
}

/* Of a value whose slot is known to be `within` these. */
ASSAY_SHARED_BODY uint32_t
correlation_find_slot (const CorrelationRuler *ruler, CorrelationSlots within, double value)
{
  uint32_t slot = within.low;

  for (uint32_t left = within.high - within.low + 1; left > 1; left -= left / 2)
    slot += ruler->edges[slot + left / 2 - 1] <= value ? left / 2 : 0;
  return slot;
}

ASSAY_SHARED_BODY CorrelationReach
correlation_get_full_reach (const CorrelationTask *task)
{
  const CorrelationReach reach = { { 0, task->separation.n + 1 },
                                   { 1, task->dz.edges != NULL ? task->dz.n + 1 : 1 } };

  return reach;
}

/* Of two boxes inside ones whose reach is `within`. The bounds are formed in the definition's own
 * order of operations, and rounding is monotone, so they need no margin. */
ASSAY_SHARED_BODY CorrelationReach
correlation_get_reach (const CorrelationTask *task, CorrelationReach within,
                       const CorrelationBox *a, const CorrelationBox *b)
{
  double gap[CORRELATION_AXES], span[CORRELATION_AXES];

  for (int axis = 0; axis < CORRELATION_AXES; axis++)
    {
      const double up = a->high[axis] - b->low[axis], down = b->high[axis] - a->low[axis];

      gap[axis] = correlation_greater (correlation_greater (-up, -down), 0);
      span[axis] = correlation_greater (up, down);
    }

  const double nearest = (gap[0] * gap[0] + gap[1] * gap[1]) + gap[2] * gap[2];
  const double farthest = (span[0] * span[0] + span[1] * span[1]) + span[2] * span[2];
  const CorrelationReach reach = {
    { correlation_find_slot (&task->separation, within.separation, nearest),
      correlation_find_slot (&task->separation, within.separation, farthest) },
    { correlation_find_slot (&task->dz, within.dz, gap[CORRELATION_REDSHIFT]),
      correlation_find_slot (&task->dz, within.dz, span[CORRELATION_REDSHIFT]) },
  };

  return reach;
}

ASSAY_SHARED_BODY uint32_t
correlation_edges_in (CorrelationSlots slots)
{
  return slots.high - slots.low;
}

ASSAY_SHARED_BODY bool
correlation_is_bin (const CorrelationRuler *ruler, uint32_t slot)
{
  return slot - 1 < ruler->n;
}

/* Whether no pair is in any bin. */
ASSAY_SHARED_BODY bool
correlation_is_empty (const CorrelationTask *task, CorrelationReach reach)
{
  return reach.separation.high == 0 || reach.separation.low > task->separation.n
         || reach.dz.low > task->dz.n;
}

/* Whether all pairs are in one slot. */
ASSAY_SHARED_BODY bool
correlation_is_uniform (CorrelationReach reach)
{
  return correlation_edges_in (reach.separation) == 0 && correlation_edges_in (reach.dz) == 0;
}

/* Whether a tile's points had better meet a group of `n` one by one, from the squares of the two
 * radii. So it is for the tiles of a patch that is scattered over the sky. */
ASSAY_SHARED_BODY bool
correlation_is_far_wider (float tile_squared, float group_squared, uint32_t n,
                          CorrelationSlots slots)
{
  return tile_squared * (float) n > 2 * CORRELATION_GROUP * group_squared
         && correlation_edges_in (slots) > 3;
}

ASSAY_SHARED_BODY uint32_t
correlation_pair_cell (const CorrelationTask *task, uint32_t separation_slot, uint32_t dz_slot)
{
  return (separation_slot - 1) * task->dz.n + dz_slot - 1;
}

/* Of three sides' bins in any order. It counts back from the last cell. */
ASSAY_SHARED_BODY uint32_t
correlation_sides_cell (uint32_t n_bins, uint32_t a, uint32_t b, uint32_t c)
{
  const uint32_t lesser = a < b ? a : b, greater = a < b ? b : a;
  const uint32_t low = lesser < c ? lesser : c, high = greater < c ? c : greater;
  const uint32_t middle = a + b + c - low - high, k = n_bins - low, m = n_bins - middle;

  return (n_bins * (n_bins + 1) * (n_bins + 2) - k * (k * k - 1) - m * (3 * m + 3)) / 6 + high
         - middle;
}
