/* The nearest centre of each of a warp's rows. The filter runs on the tensor cores. If it leaves a
 * row in doubt it runs again, to name the centres that are then measured by the definition. */
#pragma once

#include "mining/cluster/gpu-halves.h"

/* The least two of some scores. */
struct Scores
{
  float best = INFINITY, second = INFINITY;
  uint32_t label = 0;

  __device__ void
  add (float score, uint32_t centre)
  {
    second = fminf (second, fmaxf (best, score));
    label = score < best ? centre : label;
    best = fminf (best, score);
  }

  /* Takes in the scores that the lane at this distance offers. */
  __device__ Scores
  join (const Scores &offered, uint32_t distance) const
  {
    Scores both = *this;

    both.add (__shfl_xor_sync (ALL_LANES, offered.best, distance),
              __shfl_xor_sync (ALL_LANES, offered.label, distance));
    both.second = fminf (both.second, __shfl_xor_sync (ALL_LANES, offered.second, distance));
    return both;
  }
};

/* By the definition. */
struct Nearest
{
  double distance = INFINITY;
  uint32_t label = ALL_LANES;

  __device__ void
  add (const Nearest &other)
  {
    if (other.distance < distance || (other.distance == distance && other.label < label))
      *this = other;
  }
};

class Filter
{
  const Row &row;
  const RowHalves rows;
  const CentreHalves &centres;
  const uint32_t d;
  float units[QUAD]; /* Of the rows of the lane's quad. */

  /* The tensor cores cut off what they add, so they get only one chunk, with the small terms first.
   * The band in filter.c counts on that. */
  template <uint32_t PANELS>
  __device__ void
  add_chunk (const Chunk &x, const uint4 *weights, float (&totals)[PANELS][2 * QUAD]) const
  {
#pragma unroll
    for (uint32_t p = 0; p < PANELS; p++)
      {
        const uint4 w = __ldg (weights + p * CLUSTER_WARP + get_lane ());

        for (uint32_t pair = 0; pair < 2; pair++)
          {
            float sums[4] = {};

            multiply_halves (sums, x.parts[2 + pair], { w.x, w.y });
            multiply_halves (sums, x.parts[pair], { w.z, w.w });
            multiply_halves (sums, x.parts[pair], { w.x, w.y });
            for (uint32_t i = 0, at = 4 * pair; i < 4; i++, at++)
              totals[p][at] = fmaf (sums[i], units[at / 2], totals[p][at]);
          }
      }
  }

  /* Scores the panels from `first` on. It calls `take` with a row of the quad, a centre less the
   * lane's first in these panels, and their score. */
  template <uint32_t PANELS, typename Take>
  __device__ void
  sweep (uint32_t first, Take take) const
  {
    const float4 *terms = reinterpret_cast<const float4 *> (centres.terms) + get_lane () % QUAD;
    float totals[PANELS][2 * QUAD] = {};
    const uint32_t chunks = cluster_count_chunks (d);
#pragma unroll 1
    for (uint32_t index = 0; index < chunks; index++)
      {
        if (first == 0 && index % 2 == 0 && index + 2 < chunks)
          rows.prefetch (index + 2);
        add_chunk (rows.fetch (index), centres.chunk (index, first), totals);
      }
#pragma unroll
    for (uint32_t p = 0; p < PANELS; p++)
      {
        const float4 two = __ldg (terms + (first + p) * QUAD);

        for (uint32_t r = 0; r < QUAD; r++)
          {
            take (r, p * CLUSTER_PANEL, fmaf (totals[p][2 * r], two.x, two.y));
            take (r, p * CLUSTER_PANEL + 1, fmaf (totals[p][2 * r + 1], two.z, two.w));
          }
      }
  }

  /* Of the lane's own row. */
  template <uint32_t PANELS>
  __device__ Scores
  score () const
  {
    const uint32_t lane = get_lane ();
    Scores s[QUAD];

    for (uint32_t first = 0; first < centres.model.panels; first += PANELS)
      {
        const uint32_t base = first * CLUSTER_PANEL + lane % QUAD * 2;

        sweep<PANELS> (first,
                       [&] (uint32_t r, uint32_t c, float score) { s[r].add (score, base + c); });
      }

    /* Each exchange halves the rows that a lane keeps. */
    const bool upper = lane & 2, odd = lane & 1;
    const auto pick = [] (bool second, Scores a, Scores b) { return second ? b : a; };
    const Scores a = pick (upper, s[0], s[2]).join (pick (!upper, s[0], s[2]), 2);
    const Scores b = pick (upper, s[1], s[3]).join (pick (!upper, s[1], s[3]), 2);

    return pick (odd, a, b).join (pick (!odd, a, b), 1);
  }

  /* A bit for each centre of the panels whose score is within the band of the lane's own row. */
  template <uint32_t PANELS>
  __device__ uint32_t
  find_rivals (uint32_t first, float best, float band) const
  {
    const uint32_t place = get_lane () % QUAD, left = centres.model.k - first * CLUSTER_PANEL;
    uint32_t masks[QUAD] = {}, own = 0;
    float bests[QUAD], bands[QUAD];

    for (uint32_t r = 0; r < QUAD; r++)
      {
        bests[r] = __shfl_sync (ALL_LANES, best, r, QUAD);
        bands[r] = __shfl_sync (ALL_LANES, band, r, QUAD);
      }
    sweep<PANELS> (first, [&] (uint32_t r, uint32_t c, float score) {
      masks[r] |= score - bests[r] > bands[r] ? 0 : 1U << c;
    });
    for (uint32_t r = 0; r < QUAD; r++)
      {
        uint32_t mask = masks[r] << 2 * place;

        mask |= __shfl_xor_sync (ALL_LANES, mask, 1);
        mask |= __shfl_xor_sync (ALL_LANES, mask, 2);
        own = r == place ? mask : own;
      }
    return left < CLUSTER_WARP ? own & ((1U << left) - 1) : own;
  }

  /* The lanes share a row's rivals, if that takes fewer turns than each doing its own. */
  __device__ void
  measure_rivals (uint32_t first, uint32_t rivals, Nearest &nearest) const
  {
    const uint32_t lane = get_lane ();
    uint32_t owners = __ballot_sync (ALL_LANES, rivals != 0);

    if (!__any_sync (ALL_LANES, __popc (rivals) > __popc (owners)))
      {
        for (; rivals != 0; rivals &= rivals - 1)
          nearest.add (measure (row.cells, first + __ffs (rivals) - 1));
        return;
      }
    for (; owners != 0; owners &= owners - 1)
      {
        const uint32_t owner = __ffs (owners) - 1;
        Nearest found;

        if (__shfl_sync (ALL_LANES, rivals, owner) >> lane & 1)
          found = measure (row.cells - lane + owner, first + lane);
        for (uint32_t half = CLUSTER_WARP / 2; half > 0; half /= 2)
          found.add ({ __shfl_xor_sync (ALL_LANES, found.distance, half),
                       __shfl_xor_sync (ALL_LANES, found.label, half) });
        if (lane == owner)
          nearest.add (found);
      }
  }

  template <uint32_t PANELS>
  __device__ uint32_t
  settle (bool unsure, float best, float band) const
  {
    Nearest nearest;

    for (uint32_t first = 0; first < centres.model.panels; first += PANELS)
      {
        const uint32_t rivals = find_rivals<PANELS> (first, best, band);

        measure_rivals (first * CLUSTER_PANEL, unsure ? rivals : 0, nearest);
        __syncwarp ();
      }
    return nearest.label;
  }

public:
  __device__
  Filter (const ClusterLaunch &launch, const Row &row, const CentreHalves &centres)
      : row (row), rows (launch, row), centres (centres), d (launch.frame.d)
  {
    const float4 norms = __ldg (reinterpret_cast<float4 *> (rows.norms ()) + get_lane () / QUAD);

    units[0] = get_unit (norms.x);
    units[1] = get_unit (norms.y);
    units[2] = get_unit (norms.z);
    units[3] = get_unit (norms.w);
  }

  __device__ Nearest
  measure (const double *cells, uint32_t c) const
  {
    return { cluster_distance (cells, row.stride, centres.model.centres + size_t (c) * d, d), c };
  }

  /* For a whole warp. A bit for each centre of a panel whose scaled D may be below `limit`. The
   * band also covers the rounding of the norm. */
  __device__ uint32_t
  find_nearer (uint32_t first, double limit) const
  {
    const float norm = __ldg (rows.norms () + get_lane ());
    const float band =
        norm < CLUSTER_GREATEST_NORM
            ? (__ldg (centres.model.row_slack) + 0x1p-22f) * norm + CLUSTER_LEAST_SLACK
            : INFINITY;
    const uint32_t rivals =
        find_rivals<1> (first / CLUSTER_PANEL, __fsub_ru (__double2float_ru (limit), norm), band);

    return row.real ? rivals : 0;
  }

  /* For a whole warp, which takes so many panels at a time. */
  template <uint32_t PANELS>
  __device__ uint32_t
  find () const
  {
    const ClusterModel &model = centres.model;
    const Scores scores = score<PANELS> ();
    const float norm = __ldg (rows.norms () + get_lane ());
    const float band = norm < CLUSTER_GREATEST_NORM
                           ? __ldg (model.slacks + scores.label) + __ldg (model.row_slack) * norm
                           : INFINITY;
    const bool unsure = row.real && !(scores.second - scores.best > band);

    if (!__any_sync (ALL_LANES, unsure))
      return scores.label;

    const uint32_t label = settle<PANELS> (unsure, scores.best, band);

    return unsure ? label : scores.label;
  }
};
