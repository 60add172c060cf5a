/* The triangles on two tiles P and Q, by the method of cpu-triangles.h. The lanes first stand for
 * the tiles R, and then for points. For gpu-triangles.cu. */
#pragma once

#include <type_traits>

#include "correlation/gpu-amounts.h"
#include "correlation/gpu-links.h"

/* Looking at one pair pq with each r of a tile costs as much as this share of an overlap of two
 * layers, and listing the neighbours as much as so many overlaps. */
constexpr float OVERLAPS_PER_PAIR = 0.1F, OVERLAPS_PER_LISTING = 6;

/* The bins of three links, as [other point][lane]. A warp's counts follow it. When weighing, the
 * weight that closes each pair pq takes turns with it. */
struct Room
{
  uint8_t pq[TILE][TILE], rp[TILE][TILE], rq[TILE][TILE];
};

/* Two tiles P and Q. A pass adds up an amount: 1 for each triangle, or the product of its weights.
 */
template <bool WEIGHING> struct Base
{
  using Amount = std::conditional_t<WEIGHING, CorrelationWeight, uint32_t>;
  using Tally = std::conditional_t<WEIGHING, Weigher, Counter>;
  using Product = decltype (times (Amount (), Amount ()));
  using Sum = decltype (times (Product (), Amount ()));

  const Cube &cube;
  Room *room;
  Tally &tally;
  uint32_t p, q;
  CorrelationLink pq, pr, qr; /* The last two to this lane's R. */
  const CorrelationLayer *pq_layers, *pr_layers, *qr_layers;

  __device__ Amount
  of_mask (uint32_t corner, uint32_t tile, uint32_t mask) const
  {
    if constexpr (WEIGHING)
      return correlation_weigh (cube.get_scales (corner, tile)->choices, mask);
    else
      return __popc (mask);
  }

  __device__ Amount
  of_point (uint32_t corner, uint32_t tile, uint32_t i) const
  {
    if constexpr (WEIGHING)
      return cube.get_scales (corner, tile)->choices[i / 4 * 16 + (1 << i % 4)];
    else
      return 1;
  }

  __device__ Amount
  of_tile (uint32_t corner, uint32_t tile) const
  {
    const CorrelationBox *box = cube.get_tile (corner, tile).box;

    return WEIGHING ? (Amount) box->weight : (Amount) box->n;
  }

  __device__ const CorrelationLayer &
  get_layer (const CorrelationLayer *layers, uint32_t r, uint32_t bin) const
  {
    return layers[r * cube.batch.task.separation.n + bin];
  }

  /* Adds what all the lanes have for one cell. */
  __device__ void
  add (uint32_t a, uint32_t b, uint32_t c, Sum amount) const
  {
    tally.add (correlation_sides_cell (cube.batch.task.separation.n, a, b, c), add_lanes (amount));
  }

  /* The amount of this lane's partners in some tiles R. */
  __device__ Amount
  add_rows (const CorrelationLayer *layers, uint32_t bin, uint32_t thirds) const
  {
    Amount sum = 0;

    while (thirds != 0)
      {
        const uint32_t r = correlation_take_bit (&thirds);

        sum += of_mask (2, r, get_layer (layers, r, bin).rows[get_lane ()]);
      }
    return sum;
  }

  /* Tiles R with a whole link to P or to Q. What closes pq is then for_p + for_q. */
  __device__ void
  add_margins (uint32_t b, uint32_t c, bool is_third, Amount of_r) const
  {
    const uint32_t lane = get_lane ();
    const Amount for_all = is_third && pr.whole && qr.whole ? of_r : 0;
    const Amount for_p = add_rows (pr_layers, b, __ballot_sync (ALL_LANES, is_third && !pr.whole));
    const Amount for_q = add_rows (qr_layers, c, __ballot_sync (ALL_LANES, is_third && !qr.whole));
    const Product at_q = times (of_point (1, q, lane), for_q);
    const Product at_p = times (of_point (0, p, lane), for_p + add_lanes (for_all));

    if (pq.whole)
      {
        const bool has_p = lane < cube.get_tile (0, p).box->n;

        add (__ffs (pq.bins) - 1, b, c,
             times (has_p ? at_p : 0, of_tile (1, q)) + times (at_q, of_tile (0, p)));
        return;
      }
    for (uint32_t bins = pq.bins; bins != 0;)
      {
        const uint32_t a = correlation_take_bit (&bins);

        add (a, b, c,
             times (at_p, of_mask (1, q, pq_layers[a].rows[lane]))
                 + times (at_q, of_mask (0, p, pq_layers[a].columns[lane])));
      }
  }

  /* With a whole link between P and Q, each r closes all pairs of its partners in the two. */
  __device__ void
  add_columns (uint32_t b, uint32_t c, uint32_t thirds) const
  {
    const uint32_t lane = get_lane ();
    Sum sum = {};

    while (thirds != 0)
      {
        const uint32_t r = correlation_take_bit (&thirds);

        sum = sum
              + times (times (of_point (2, r, lane),
                              of_mask (0, p, get_layer (pr_layers, r, b).columns[lane])),
                       of_mask (1, q, get_layer (qr_layers, r, c).columns[lane]));
      }
    add (__ffs (pq.bins) - 1, b, c, sum);
  }

  __device__ void
  count_overlaps (uint32_t b, uint32_t c, uint32_t thirds) const
  {
    uint32_t closing[TILE] = {};

    while (thirds != 0)
      {
        const uint32_t r = correlation_take_bit (&thirds);
        const uint32_t own = get_layer (pr_layers, r, b).rows[get_lane ()];
        const uint4 *others = reinterpret_cast<const uint4 *> (get_layer (qr_layers, r, c).rows);

#pragma unroll
        for (uint32_t i = 0; i < TILE; i += 4)
          {
            const uint4 four = others[i / 4];
            const uint32_t masks[] = { four.x, four.y, four.z, four.w };

#pragma unroll
            for (uint32_t k = 0; k < 4; k++)
              closing[i + k] += __popc (own & masks[k]);
          }
      }

    for (uint32_t bins = pq.bins; bins != 0;)
      {
        const uint32_t a = correlation_take_bit (&bins), partners = pq_layers[a].rows[get_lane ()];
        uint32_t sum = 0;

#pragma unroll
        for (uint32_t i = 0; i < TILE; i++)
          if (partners >> i & 1)
            sum += closing[i];
        add (a, b, c, sum);
      }
  }

  __device__ void
  weigh_overlaps (uint32_t b, uint32_t c, uint32_t thirds) const
  {
    const uint32_t lane = get_lane ();
    CorrelationWeight (*closing)[TILE] = reinterpret_cast<CorrelationWeight (*)[TILE]> (room);
    uint32_t of_p = 0, of_q = 0;

    for (uint32_t rest = thirds; rest != 0;)
      {
        const uint32_t r = correlation_take_bit (&rest);

        of_p |= get_layer (pr_layers, r, b).rows[lane];
        of_q |= get_layer (qr_layers, r, c).rows[lane];
      }

    const uint32_t seconds = __ballot_sync (ALL_LANES, of_q != 0);
#pragma unroll 1
    for (uint32_t first = 0; first < TILE; first += COLUMNS)
      if (seconds >> first & correlation_first_bits (COLUMNS))
        {
          SharedWeights shared = { first };

          for (uint32_t rest = thirds; rest != 0;)
            {
              const uint32_t r = correlation_take_bit (&rest);

              shared.add (get_layer (pr_layers, r, b).rows, get_layer (qr_layers, r, c).rows,
                          *cube.get_scales (2, r));
            }
          shared.store (closing);
        }
    __syncwarp ();

    for (uint32_t bins = pq.bins; bins != 0;)
      {
        const uint32_t a = correlation_take_bit (&bins);
        uint32_t partners = of_p != 0 ? pq_layers[a].rows[lane] & seconds : 0;
        CorrelationProduct sum = 0;

        if (!__any_sync (ALL_LANES, partners != 0))
          continue;
        while (partners != 0)
          {
            const uint32_t i = correlation_take_bit (&partners);

            sum += times (closing[i][lane], of_point (1, q, i));
          }
        add (a, b, c, times (sum, of_point (0, p, lane)));
      }
    __syncwarp ();
  }

  __device__ void
  add_overlaps (uint32_t b, uint32_t c, uint32_t thirds) const
  {
    if constexpr (WEIGHING)
      weigh_overlaps (b, c, thirds);
    else
      count_overlaps (b, c, thirds);
  }

  /* Writes down the bin of each of this lane's partners in a link, and gives them. */
  __device__ uint32_t
  list_neighbours (const CorrelationLayer *layers, uint32_t bins, bool at_end,
                   uint8_t (*list)[TILE]) const
  {
    uint32_t partners = 0;

    while (bins != 0)
      {
        const uint32_t bin = correlation_take_bit (&bins);
        uint32_t mask = (at_end ? layers[bin].columns : layers[bin].rows)[get_lane ()];

        for (partners |= mask; mask != 0;)
          list[correlation_take_bit (&mask)][get_lane ()] = bin;
      }
    return partners;
  }

  /* The triangles with one tile R, a point r to a lane. `seconds` are the partners of a lane's p.
   */
  __device__ void
  add_listed (uint32_t r, uint32_t seconds) const
  {
    const CorrelationTask &task = cube.batch.task;
    const uint32_t lane = get_lane ();
    const uint32_t ps = list_neighbours (&get_layer (pr_layers, r, 0),
                                         __shfl_sync (ALL_LANES, pr.bins, r), true, room->rp);
    const uint32_t qs = list_neighbours (&get_layer (qr_layers, r, 0),
                                         __shfl_sync (ALL_LANES, qr.bins, r), true, room->rq);

    for (uint32_t rows = join_lanes (qs != 0 ? ps : 0); rows != 0;)
      {
        const uint32_t i = correlation_take_bit (&rows);
        const uint32_t own = __shfl_sync (ALL_LANES, seconds, i) & (ps >> i & 1 ? qs : 0);
        const uint32_t b = room->rp[i][lane];
        const Product amount = times (of_point (0, p, i), of_point (2, r, lane));
        const uint32_t wanted = join_lanes (own);

        /* Bins that were never written down give cells that are not used. Weighing is so slow that
         * each lane had better pick out its own points q. */
        for (uint32_t first = 0, rest = own; first < TILE; first += TOGETHER)
          {
            const uint32_t used = WEIGHING ? correlation_first_bits (__popc (rest)) : own >> first;
            uint32_t cells[TOGETHER];
            Sum amounts[TOGETHER];

            if (WEIGHING ? !__any_sync (ALL_LANES, used)
                         : (wanted >> first & ((1 << TOGETHER) - 1)) == 0)
              continue;
#pragma unroll
            for (uint32_t k = 0; k < TOGETHER; k++)
              {
                const uint32_t j = WEIGHING ? correlation_take_bit (&rest) % TILE : first + k;

                cells[k] = correlation_sides_cell (task.separation.n, room->pq[j][i], b,
                                                   room->rq[j][lane]);
                amounts[k] = times (amount, of_point (1, q, j));
              }
            tally.add_each (cells, amounts, used);
          }
        __syncwarp ();
      }
  }

  /* Where pairs are few or bins are narrow, layers are mostly empty. */
  __device__ void
  add_each_triangle (uint32_t thirds) const
  {
    const uint32_t seconds = list_neighbours (pq_layers, pq.bins, false, room->pq);

    __syncwarp ();
    while (thirds != 0)
      add_listed (correlation_take_bit (&thirds), seconds);
  }

  /* Compares the two ways for the lanes' tiles R, in overlaps of two layers. */
  __device__ bool
  prefers_lists (bool is_mixed) const
  {
    const float by_layers =
        __popc (pr.bins) * __popc (qr.bins) * (WEIGHING ? 2 : 1 + __popc (pq.bins) / 8.0F);
    const float by_lists = OVERLAPS_PER_LISTING + OVERLAPS_PER_PAIR * pq.pairs;

    return !pq.whole
           && (int) add_lanes ((uint32_t) (int) (is_mixed ? by_layers - by_lists : 0)) > 0;
  }

  __device__ void
  add_all (Amount of_r) const
  {
    const bool mixed = !pr.whole && !qr.whole;
    bool linked = pr.bins != 0 && qr.bins != 0;

    if (prefers_lists (linked && mixed))
      {
        add_each_triangle (__ballot_sync (ALL_LANES, linked && mixed));
        linked = linked && !mixed;
      }
    for (uint32_t pr_bins = join_lanes (linked ? pr.bins : 0); pr_bins != 0;)
      {
        const uint32_t b = correlation_take_bit (&pr_bins);
        const bool in_b = linked && pr.bins >> b & 1;

        for (uint32_t qr_bins = join_lanes (in_b ? qr.bins : 0); qr_bins != 0;)
          {
            const uint32_t c = correlation_take_bit (&qr_bins);
            const bool is_third = in_b && qr.bins >> c & 1;
            const uint32_t thirds = __ballot_sync (ALL_LANES, is_third && mixed);

            if (__any_sync (ALL_LANES, is_third && !mixed))
              add_margins (b, c, is_third && !mixed, of_r);
            if (thirds != 0 && pq.whole)
              add_columns (b, c, thirds);
            else if (thirds != 0)
              add_overlaps (b, c, thirds);
          }
      }
  }
};
