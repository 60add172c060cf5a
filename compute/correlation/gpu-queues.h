/* The points that a frame's box does not settle wait in queues, until there is one for every lane.
 * One with few edges in reach is a crossing for each, which masks answer. Otherwise each of its
 * pairs is searched for. For gpu-pairs.cu. */
#pragma once

#include "correlation/gpu-masks.h"
#include "correlation/gpu-tally.h"

static_assert (TOGETHER == QUARTER, "A search takes one quarter of the frame at a time.");

struct Ticket
{
  uint32_t point : 14; /* In the unit's run of groups. */
  uint32_t slot : 11;  /* Of a crossing's edge, or the first of a search. */
  uint32_t detail : 7; /* A crossing's slot of Δz, or the steps of a search. */
};

constexpr uint32_t LAST_CROSSED_DZ = 127;
static_assert (CORRELATION_MAX_RUN * CORRELATION_GROUP <= 1 << 14, "A ticket names every point.");

template <uint32_t SIZE> struct Rows
{
  float4 rows[SIZE];
  float bands[SIZE];
  Ticket tickets[SIZE];
};

/* The ends of a ring. Whole tiles are taken from it, so none wraps. */
template <uint32_t SIZE> struct Ring
{
  uint32_t first, n;

  /* Gives this lane's place, if it is one of the `lanes`. */
  __device__ uint32_t
  push (uint32_t lanes)
  {
    const uint32_t place = first + n + __popc (lanes & ((1U << get_lane ()) - 1));

    n += __popc (lanes);
    return place % SIZE;
  }

  __device__ bool
  is_full () const
  {
    return n > SIZE - TILE;
  }

  /* Calls `take (first, n)` while at least so many are left. */
  template <typename Take>
  __device__ void
  drain (uint32_t least, Take take)
  {
    __syncwarp ();
#pragma unroll 1
    for (; n >= least; n -= min (n, TILE), first = (first + TILE) % SIZE)
      take (first, min (n, TILE));
    __syncwarp ();
  }
};

constexpr uint32_t MOST_CROSSINGS = 4 * TILE, MOST_SEARCHES = 2 * TILE;

/* A warp's shared memory. */
template <bool WEIGHTED, bool WITH_DZ> struct alignas (16) Room
{
  Frame frame;
  Rows<MOST_CROSSINGS> crossings;
  Rows<MOST_SEARCHES> searches;
  float2 searched_redshifts[WITH_DZ ? MOST_SEARCHES : 2]; /* And their margins. */
  float redshifts[TILE];                                  /* The frame's. */
  CorrelationWeight scales[WEIGHTED ? CORRELATION_SCALES : 1];
};

template <bool WEIGHTED, bool WITH_DZ> struct Queues
{
  const CorrelationTask &task;
  Tally<WEIGHTED> tally;
  Room<WEIGHTED, WITH_DZ> *room;
  const float *edges; /* Infinite ones follow, for a search that goes past the last. */
  CorrelationTile frame;
  uint32_t frame_n, first_group;
  int own; /* The frame's place in the first of the run of groups, or -1. */
  Ring<MOST_CROSSINGS> crossings;
  Ring<MOST_SEARCHES> searches;

  __device__ CorrelationTile
  get_tile (uint32_t point) const
  {
    return correlation_get_tile (
        &task.last, correlation_get_group (&task.last, first_group + point / CORRELATION_GROUP),
        point / TILE % TILE);
  }

  __device__ CorrelationWeight
  get_weight (uint32_t point) const
  {
    const CorrelationTile tile = get_tile (point);

    return WEIGHTED ? correlation_get_weight (&tile, point % TILE) : 0;
  }

  __device__ CorrelationWeight
  get_frame_weight (uint32_t i) const
  {
    return WEIGHTED ? room->scales[i / 4 * 16 + (1 << i % 4)] : 0;
  }

  /* The pair of a point with point `i` of the frame, by the definition. */
  __device__ void
  add_exactly (uint32_t i, uint32_t point, CorrelationSlots within) const
  {
    const CorrelationTile tile = get_tile (point);
    const double separation = correlation_separation (&frame, i, &tile, point % TILE);

    tally.add_one (
        correlation_find_slot (&task.separation, within, separation),
        WITH_DZ ? correlation_find_slot (&task.dz, { 1, task.dz.n + 1 },
                                         correlation_redshift_gap (&frame, i, &tile, point % TILE))
                : 1,
        get_frame_weight (i), get_weight (point));
  }

  /* A point's pairs were all put in its last slot. Each crossing moves the closer ones down by one.
   */
  __device__ void
  cross (const Sorter &sorter, uint32_t first, uint32_t n) const
  {
    const Rows<MOST_CROSSINGS> &all = room->crossings;
    const auto is_closer = [&] (uint32_t row) {
      const Ticket ticket = all.tickets[first + row];
      const CorrelationTile tile = get_tile (ticket.point);

      return correlation_separation (&frame, get_lane (), &tile, ticket.point % TILE)
             < task.separation.edges[ticket.slot];
    };
    const uint32_t closer = sorter.find_closer (all.rows + first, all.bands + first, n, is_closer)
                            & correlation_first_bits (frame_n);

    if (get_lane () >= n)
      return;

    const Ticket ticket = all.tickets[first + get_lane ()];
    const uint32_t dz_slot = WITH_DZ ? ticket.detail : 1;
    const CorrelationWeight a = WEIGHTED ? correlation_weigh (room->scales, closer) : 0,
                            b = get_weight (ticket.point);

    tally.add (ticket.slot, dz_slot, __popc (closer), a, b);
    tally.add (ticket.slot + 1, dz_slot, -__popc (closer), -a, b);
  }

  __device__ void
  drain_crossings (uint32_t least)
  {
    const Sorter sorter (room->frame);

    crossings.drain (least, [&] (uint32_t first, uint32_t n) { cross (sorter, first, n); });
  }

  __device__ void
  push_crossings (bool wanted, const Sight &sight, uint32_t point)
  {
    const uint32_t end = wanted ? sight.reach.separation.high : 0;

#pragma unroll 1
    for (uint32_t slot = sight.reach.separation.low, lanes;
         (lanes = __ballot_sync (ALL_LANES, slot < end)) != 0; slot++)
      {
        const uint32_t place = crossings.push (lanes);

        if (slot < end)
          {
            room->crossings.rows[place] = make_row (sight, edges[slot]);
            room->crossings.bands[place] = 2 * sight.band;
            room->crossings.tickets[place] = { point, slot, sight.reach.dz.low };
          }
        if (crossings.is_full ())
          drain_crossings (TILE);
      }
  }

  /* Finds the slots of some points from `first`, and gives how near each came to an edge. */
  __device__ void
  find_slots (float4 row, uint32_t low, uint32_t half, uint32_t first, uint32_t *slots,
              float *least) const
  {
    const float middle = half > 0 ? edges[low + half - 1] : INFINITY;
    float separations[TOGETHER];

#pragma unroll
    for (uint32_t k = 0; k < TOGETHER; k++)
      {
        separations[k] = get_rough (room->frame.quarters[first / QUARTER][k], row, row.w);
        least[k] = fabsf (separations[k] - middle);
        slots[k] = separations[k] >= middle ? low + half : low;
      }
#pragma unroll 1
    for (uint32_t step = half / 2; step > 0; step /= 2)
#pragma unroll
      for (uint32_t k = 0; k < TOGETHER; k++)
        {
          const float beyond = separations[k] - edges[slots[k] + step - 1];

          least[k] = fminf (least[k], fabsf (beyond));
          slots[k] += beyond >= 0 ? step : 0;
        }
  }

  /* Likewise for Δz. `redshift` is the point's and its margin. Gives whether they are sure. */
  __device__ bool
  find_dz_slots (float2 redshift, uint32_t point, uint32_t first, uint32_t *slots) const
  {
    float off_centre = 0;

#pragma unroll
    for (uint32_t k = 0; k < TOGETHER; k++)
      off_centre =
          fmaxf (off_centre, guess_dz_slot (room->redshifts[first + k] - redshift.x, &slots[k]));
    if (off_centre < redshift.y || !(redshift.y > 0))
      return off_centre < redshift.y;

    const CorrelationTile tile = get_tile (point);
#pragma unroll
    for (uint32_t k = 0; k < TOGETHER; k++)
      slots[k] = settle_dz_slot (&task.dz, room->redshifts[first + k] - redshift.x,
                                 correlation_redshift_gap (&frame, first + k, &tile, point % TILE));
    return true;
  }

  /* Spare lanes repeat the first row, and have no partners. */
  __device__ void
  search (uint32_t first_row, uint32_t n) const
  {
    const uint32_t place = first_row + (get_lane () < n ? get_lane () : 0);
    const float4 row = room->searches.rows[place];
    const float band = room->searches.bands[place];
    const Ticket ticket = room->searches.tickets[place];
    const uint32_t half = (1U << (31 - __clz (join_lanes (1U << ticket.detail)))) / 2;
    const CorrelationWeight weight = get_weight (ticket.point);
    uint32_t unsure = get_lane () < n ? correlation_first_bits (frame_n) : 0;

    if ((int) ticket.point / (int) TILE == own)
      unsure &= (1U << ticket.point % TILE) - 1;

#pragma unroll 1
    for (uint32_t first = 0; first < frame_n; first += TOGETHER)
      {
        const uint32_t all = ((1 << TOGETHER) - 1) << first;
        uint32_t slots[TOGETHER], dz_slots[TOGETHER] = { 1, 1, 1, 1, 1, 1, 1, 1 };
        float least[TOGETHER];

        const bool dz_sure =
            !WITH_DZ
            || find_dz_slots (room->searched_redshifts[place], ticket.point, first, dz_slots);
        bool all_sure = dz_sure && (unsure & all) == all;

        find_slots (row, ticket.slot, half, first, slots, least);
#pragma unroll
        for (uint32_t k = 0; k < TOGETHER; k++)
          all_sure = all_sure && least[k] > band;

        /* The usual case is spared a test for each pair. */
        if (!WEIGHTED && __all_sync (ALL_LANES, all_sure))
          {
#pragma unroll
            for (uint32_t k = 0; k < TOGETHER; k++)
              tally.add_one (slots[k], dz_slots[k], 0, 0);
            unsure ^= all;
            continue;
          }
#pragma unroll
        for (uint32_t k = 0; k < TOGETHER; k++)
          if (unsure >> (first + k) & 1 && dz_sure && least[k] > band)
            {
              tally.add_one (slots[k], dz_slots[k], get_frame_weight (first + k), weight);
              unsure ^= 1U << (first + k);
            }
      }

    while (unsure != 0)
      add_exactly (
          correlation_take_bit (&unsure), ticket.point,
          { ticket.slot, min (ticket.slot + (1U << ticket.detail) - 1, task.separation.n + 1) });
  }

  __device__ void
  drain_searches (uint32_t least)
  {
    searches.drain (least, [&] (uint32_t first, uint32_t n) { search (first, n); });
  }

  __device__ void
  push_search (bool wanted, const Sight &sight, uint32_t point)
  {
    const uint32_t lanes = __ballot_sync (ALL_LANES, wanted);

    if (lanes == 0)
      return;

    const uint32_t place = searches.push (lanes);
    if (wanted)
      {
        const CorrelationSlots slots = sight.reach.separation;

        room->searches.rows[place] =
            make_float4 (sight.place.x, sight.place.y, sight.place.z, sight.squared);
        room->searches.bands[place] = sight.band;
        room->searches.tickets[place] = { point, slots.low,
                                          32U - __clz (correlation_edges_in (slots)) };
        if (WITH_DZ)
          room->searched_redshifts[place] = { sight.place.w, get_dz_margin (sight.dz_reach) };
      }
    if (searches.is_full ())
      drain_searches (TILE);
  }
};
