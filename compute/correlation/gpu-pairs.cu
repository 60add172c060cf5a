/* Pairs. A warp takes one tile of a unit's first group as its frame. Its lanes judge the boxes of
 * the other groups, then of their tiles, and then each takes a point of a tile that is left. A warp
 * meets at most 2¹⁹ pairs, so its 32-bit counts cannot wrap. */
#include "correlation/gpu-masks.h"

/* Past so many edges between two tiles, it is quicker to search for each pair's bin. */
constexpr uint32_t MOST_EDGES = 5, MOST_WEIGHTED_EDGES = 8;

static_assert (TOGETHER == QUARTER, "A search takes one quarter of the frame at a time.");

constexpr uint32_t LEAST_WINDOW = 256, MOST_COPIES = 16;

/* A warp's shared memory. The arrays whose size varies follow it. */
struct alignas (16) Room
{
  Points points;
  float redshifts[TILE]; /* From the frame's centre, in widths of a bin. */
};

__host__ __device__ static inline uint32_t
get_window_size (const CorrelationTask &task)
{
  return task.cells > LEAST_WINDOW ? task.cells : LEAST_WINDOW;
}

/* A warp counts by slots, so that a pair out of range needs no test: it goes to the rim. */
__host__ __device__ static inline uint32_t
get_tally_size (const CorrelationTask &task)
{
  return (task.separation.n + 2) * (task.dz.n + 1);
}

static size_t
get_room_size (const CorrelationTask &task)
{
  const size_t doubles = task.weighted ? CORRELATION_SCALES + get_window_size (task) : 0;

  return sizeof (Room) + doubles * sizeof (double) + get_tally_size (task) * sizeof (uint32_t)
         + (task.separation.n + 1) * sizeof (float);
}

/* The sums of one tile's pairs, kept apart so that no sum has many terms. They are only for the
 * cells in reach, which leaves room for copies that keep the lanes out of each other's way. */
struct Window
{
  uint32_t first_slot, first_dz, width, size, copies;
};

template <bool WEIGHTED> struct Warp
{
  const CorrelationTask &task;
  Frame frame;
  Room *room;
  double *scales, *window_sums, *sums; /* With weights. The last is in device memory. */
  uint32_t *counts;
  float *edges;
  double dz_centre, dz_scale;
  float dz_radius;

  __device__
  Warp (const CorrelationTask &task, const CorrelationTile &tile, Room *room, double *sums)
      : task (task), frame (make_frame (tile, &room->points)), room (room), sums (sums)
  {
    scales = reinterpret_cast<double *> (room + 1);
    window_sums = scales + (WEIGHTED ? CORRELATION_SCALES : 0);
    counts = reinterpret_cast<uint32_t *> (window_sums + (WEIGHTED ? get_window_size (task) : 0));
    edges = reinterpret_cast<float *> (counts + get_tally_size (task));

    for (uint32_t i = get_lane (); i <= task.separation.n; i += TILE)
      edges[i] = task.separation.edges[i];
    if (task.dz.edges != nullptr)
      {
        dz_centre = correlation_centre (tile.box, CORRELATION_REDSHIFT);
        dz_scale = correlation_dz_scale (&task);
        dz_radius = correlation_half_width (tile.box, CORRELATION_REDSHIFT) * dz_scale;
        room->redshifts[get_lane ()] = get_rough_redshift (tile);
      }
    if (WEIGHTED)
      {
        for (uint32_t i = get_lane (); i < CORRELATION_SCALES; i += TILE)
          scales[i] = correlation_make_scale (&tile, i);
        clear (window_sums, get_window_size (task));
      }
    clear (counts, get_tally_size (task));
  }

  __device__ float
  get_rough_redshift (const CorrelationTile &tile) const
  {
    return (correlation_get_coordinate (&tile, CORRELATION_REDSHIFT, get_lane ()) - dz_centre)
           * dz_scale;
  }

  __device__ uint32_t *
  get_count (uint32_t slot, uint32_t dz_slot) const
  {
    return &counts[(dz_slot - 1) * (task.separation.n + 2) + slot];
  }

  /* Adds what all the lanes have for one cell. */
  __device__ void
  add (uint32_t slot, uint32_t dz_slot, uint32_t n, double sum) const
  {
    n = add_lanes (n);
    if (WEIGHTED && n > 0)
      sum = add_lanes (sum);
    if (get_lane () != 0 || n == 0)
      return;
    atomicAdd (get_count (slot, dz_slot), n);
    if (WEIGHTED)
      atomicAdd (&sums[correlation_pair_cell (&task, slot, dz_slot)], sum);
  }

  /* Each lane may have a box. Adds those in one bin, and gives the lanes whose box is mixed. */
  __device__ uint32_t
  settle (const CorrelationBox *box, bool own, CorrelationReach *reach) const
  {
    if (box != nullptr)
      *reach = correlation_get_reach (&task, *reach, frame.tile.box, box);

    const bool in_range = box != nullptr && !correlation_is_empty (&task, *reach);
    const bool whole = in_range && !own && correlation_is_uniform (*reach);
    const uint32_t cell = reach->separation.low << 16 | reach->dz.low;
    const uint32_t n = whole ? frame.tile.box->n * box->n : 0;
    const double sum = WEIGHTED && whole ? frame.tile.box->weight * box->weight : 0;

    for (uint32_t rest = __ballot_sync (ALL, whole); rest != 0;)
      {
        const uint32_t chosen = __shfl_sync (ALL, cell, __ffs (rest) - 1);

        add (chosen >> 16, chosen & 0xFFFF, cell == chosen ? n : 0, cell == chosen ? sum : 0);
        rest &= __ballot_sync (ALL, cell != chosen);
      }
    return __ballot_sync (ALL, in_range && !whole);
  }

  __device__ void
  add_by_masks (const Sorter &sorter, const CorrelationTile &tile, CorrelationReach reach,
                bool same) const
  {
    const double weight = WEIGHTED ? correlation_get_weight (&tile, get_lane ()) : 0;

    sorter.sort (task.separation, reach.separation, tile, same, [&] (uint32_t slot, uint32_t mask) {
      add (slot, reach.dz.low, __popc (mask),
           WEIGHTED ? weight * correlation_weigh (scales, mask) : 0);
    });
  }

  __device__ Window
  open_window (CorrelationReach reach) const
  {
    Window window = { max (reach.separation.low, 1U), reach.dz.low };

    window.width = min (reach.dz.high, task.dz.n) - window.first_dz + 1;
    window.size =
        window.width * (min (reach.separation.high, task.separation.n) - window.first_slot + 1);
    for (window.copies = MOST_COPIES; window.copies * window.size > get_window_size (task);)
      window.copies /= 2;
    return window;
  }

  __device__ void
  close_window (const Window &window) const
  {
    __syncwarp ();
    for (uint32_t i = get_lane (); i < window.size; i += TILE)
      {
        double sum = 0;

        for (uint32_t at = i; at < window.copies * window.size; at += window.size)
          {
            sum += window_sums[at];
            window_sums[at] = 0;
          }
        if (sum != 0)
          atomicAdd (&sums[correlation_pair_cell (&task, window.first_slot + i / window.width,
                                                  window.first_dz + i % window.width)],
                     sum);
      }
    __syncwarp ();
  }

  /* The pair of this lane's point, of this weight, with point `i` of the frame. */
  __device__ void
  add_one (const Window &window, uint32_t slot, uint32_t dz_slot, uint32_t i, double weight) const
  {
    atomicAdd (get_count (slot, min (dz_slot, task.dz.n + 1)), 1);
    if (WEIGHTED && correlation_is_bin (&task.separation, slot) && dz_slot <= task.dz.n)
      atomicAdd (
          &window_sums[(get_lane () & (window.copies - 1)) * window.size
                       + (slot - window.first_slot) * window.width + dz_slot - window.first_dz],
          weight * scales[i / 4 * 16 + (1 << i % 4)]);
  }

  /* Searches for the slots of some points from `first`, and gives how near each came to an edge. */
  __device__ void
  search (float4 row, CorrelationSlots within, uint32_t first, uint32_t *slots, float *least) const
  {
    const uint32_t half = (within.high - within.low + 1) / 2;
    const float middle = half > 0 ? edges[within.low + half - 1] : INFINITY;
    float separations[TOGETHER];

#pragma unroll
    for (uint32_t k = 0; k < TOGETHER; k++)
      {
        separations[k] = get_rough (room->points.frame[first / QUARTER][k], row, row.w);
        least[k] = fabsf (separations[k] - middle);
        slots[k] = separations[k] >= middle ? within.low + half : within.low;
      }
    for (uint32_t left = within.high - within.low + 1 - half; left > 1; left -= left / 2)
      {
        const float *ahead = edges + (left / 2 - 1);

#pragma unroll
        for (uint32_t k = 0; k < TOGETHER; k++)
          {
            const float beyond = separations[k] - ahead[slots[k]];

            least[k] = fminf (least[k], fabsf (beyond));
            slots[k] += beyond >= 0 ? left / 2 : 0;
          }
      }
  }

  template <bool WITH_DZ>
  __device__ void
  add_by_search (const CorrelationTile &tile, CorrelationReach reach, bool same) const
  {
    const float4 row = get_row (frame, tile);
    const float band = correlation_band (frame.radius_squared, row.w);
    const Window window = WEIGHTED ? open_window (reach) : Window ();
    const double weight = WEIGHTED ? correlation_get_weight (&tile, get_lane ()) : 0;
    const float redshift = WITH_DZ ? get_rough_redshift (tile) : 0;
    const float margin = WITH_DZ ? correlation_dz_margin (dz_radius + fabsf (redshift)) : 1;
    uint32_t unsure = correlation_get_partners (tile.box, get_lane (), frame.tile.box, same);

#pragma unroll 1
    for (uint32_t first = 0; first < TILE; first += TOGETHER)
      {
        const uint32_t all = ((1 << TOGETHER) - 1) << first;
        uint32_t slots[TOGETHER], dz_slots[TOGETHER];
        float least[TOGETHER], off_centre[TOGETHER];
        bool all_sure = (unsure & all) == all;

        search (row, reach.separation, first, slots, least);
#pragma unroll
        for (uint32_t k = 0; k < TOGETHER; k++)
          {
            dz_slots[k] = reach.dz.low;
            off_centre[k] = WITH_DZ ? correlation_guess_dz_slot (
                                room->redshifts[first + k] - redshift, &dz_slots[k])
                                    : 0;
            all_sure = all_sure && least[k] > band && off_centre[k] < margin;
          }

        /* The usual case is spared a test for each pair. */
        if (__all_sync (ALL, all_sure))
          {
#pragma unroll
            for (uint32_t k = 0; k < TOGETHER; k++)
              add_one (window, slots[k], dz_slots[k], first + k, weight);
            unsure ^= all;
            continue;
          }
#pragma unroll
        for (uint32_t k = 0; k < TOGETHER; k++)
          if (unsure >> (first + k) & 1 && least[k] > band && off_centre[k] < margin)
            {
              add_one (window, slots[k], dz_slots[k], first + k, weight);
              unsure ^= 1U << (first + k);
            }
      }

    while (unsure != 0)
      {
        const uint32_t i = correlation_take_bit (&unsure);
        const uint32_t slot =
            correlation_find_slot (&task.separation, reach.separation,
                                   correlation_separation (&frame.tile, i, &tile, get_lane ()));
        const uint32_t dz_slot = correlation_find_slot (
            &task.dz, reach.dz,
            WITH_DZ ? correlation_redshift_gap (&frame.tile, i, &tile, get_lane ()) : 0);

        add_one (window, slot, dz_slot, i, weight);
      }
    if (WEIGHTED)
      close_window (window);
  }

  /* `own` is the frame's place in the group, or -1. */
  __device__ void
  meet_group (const CorrelationGroup *group, CorrelationReach own_reach, int own) const
  {
    const int lane = get_lane ();
    const bool has_tile = lane >= own && lane < correlation_count_tiles (group);

    uint32_t mixed = settle (has_tile ? &group->tiles[lane] : nullptr, lane == own, &own_reach);
    uint32_t searched =
        mixed
        & __ballot_sync (ALL, correlation_edges_in (own_reach.dz) > 0
                                  || correlation_edges_in (own_reach.separation)
                                         > (WEIGHTED ? MOST_WEIGHTED_EDGES : MOST_EDGES));

    mixed ^= searched;
    if (mixed != 0)
      for (const Sorter sorter (frame); mixed != 0;)
        {
          const uint32_t index = correlation_take_bit (&mixed);

          add_by_masks (sorter, correlation_get_tile (&task.last, group, index),
                        get_reach_of (own_reach, index), index == own);
        }
    while (searched != 0)
      {
        const uint32_t index = correlation_take_bit (&searched);
        const CorrelationTile tile = correlation_get_tile (&task.last, group, index);
        const CorrelationReach reach = get_reach_of (own_reach, index);

        if (correlation_edges_in (reach.dz) > 0)
          add_by_search<true> (tile, reach, index == own);
        else
          add_by_search<false> (tile, reach, index == own);
      }
  }

  __device__ void
  hand_in (unsigned long long *totals) const
  {
    __syncwarp ();
    for (uint32_t cell = get_lane (); cell < task.cells; cell += TILE)
      if (const uint32_t n = *get_count (cell / task.dz.n + 1, cell % task.dz.n + 1))
        atomicAdd (&totals[cell], n);
  }

  __device__ CorrelationReach
  get_reach_of (CorrelationReach reach, uint32_t lane) const
  {
    return { get_from_lane (reach.separation, lane),
             task.dz.edges != nullptr ? get_from_lane (reach.dz, lane) : reach.dz };
  }
};

template <bool WEIGHTED>
__global__ static void
__launch_bounds__ (TILE *MOST_WARPS, WEIGHTED ? 4 : 5)
    count_pairs (const __grid_constant__ CorrelationBatch batch, uint32_t room_size)
{
  const CorrelationTask &task = batch.task;
  const uint32_t unit_index = get_warp () / TILE, index = get_warp () % TILE, lane = get_lane ();
  const CorrelationUnit unit = batch.units[unit_index];
  const CorrelationGroup *group = correlation_get_group (&task.first, unit.groups[0]);

  if (index >= correlation_count_tiles (group))
    return;

  const Warp<WEIGHTED> warp (task, correlation_get_tile (&task.first, group, index),
                             get_room<Room> (room_size), get_warp_sums (batch, unit_index, index));
  const CorrelationBox *box =
      lane < unit.run ? &correlation_get_group (&task.last, unit.groups[1] + lane)->box : nullptr;
  CorrelationReach reach = correlation_get_full_reach (&task);

  for (uint32_t mixed = warp.settle (box, lane == 0 && unit.same_as_next[0], &reach); mixed != 0;)
    {
      const uint32_t along = correlation_take_bit (&mixed);

      warp.meet_group (correlation_get_group (&task.last, unit.groups[1] + along),
                       warp.get_reach_of (reach, along),
                       along == 0 && unit.same_as_next[0] ? (int) index : -1);
    }
  warp.hand_in (get_counts (batch, unit_index));
}

int
correlation_launch_pairs (const CorrelationBatch *batch, void *stream)
{
  return launch_warps (batch->task.weighted ? count_pairs<true> : count_pairs<false>,
                       batch->n_units * TILE, get_room_size (batch->task), stream, *batch);
}
