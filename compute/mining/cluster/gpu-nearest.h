/* The nearest centre of each row of a group: the filter in two shapes, and the recheck. Rows are
 * made floats as they are read, so the device holds them only once. */
#pragma once

#include "mining/cluster/gpu-block.h"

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
};

/* A step of a row's columns. Those past the last are 0. */
struct Cells
{
  double z[CLUSTER_STEP];

  Cells () = default;

  __device__
  Cells (const Row &row, uint32_t first, uint32_t count)
  {
    const uint32_t stride = row.stride;
    const double *cell = row.cells + size_t (first) * stride;

#pragma unroll
    for (uint32_t j = 0; j < CLUSTER_STEP; j++, cell += stride)
      z[j] = j < count ? __ldg (cell) : 0;
  }

  __device__ void
  convert (const ClusterLaunch &launch, uint32_t first, float (&x)[CLUSTER_STEP]) const
  {
    const double2 *origin = get_input<double2> (launch, first * sizeof (double));

#pragma unroll
    for (uint32_t j = 0; j < CLUSTER_STEP; j += 2)
      {
        const double2 pair = __ldg (origin + j / 2);

        x[j] = float ((z[j] - pair.x) * launch.frame.scale);
        x[j + 1] = float ((z[j + 1] - pair.y) * launch.frame.scale);
      }
  }
};

__device__ inline float
get_band (const ClusterModel &model, uint32_t label, float norm)
{
  return norm < CLUSTER_GREATEST_NORM ? model.slacks[label] + *model.row_slack * norm : INFINITY;
}

/* By the definition, among every `step`-th centre from `first`. */
__device__ inline uint32_t
search (const double *cells, size_t stride, const ClusterModel &model, size_t d, uint32_t first,
        uint32_t step, double &least)
{
  uint32_t label = first;

  least = INFINITY;
  for (uint32_t c = first; c < model.k; c += step)
    {
      const double distance = cluster_distance (cells, stride, model.centres + c * d, d);

      label = distance < least ? c : label;
      least = fmin (least, distance);
    }
  return label;
}

/* For a whole warp. Its lanes share the centres of each unsure row, unless those are so many that
 * it is quicker for each to do its own. */
__device__ inline uint32_t
recheck (const Row &row, const ClusterModel &model, size_t d, bool unsure, uint32_t label)
{
  const uint32_t lane = threadIdx.x % CLUSTER_WARP;
  uint32_t rows = __ballot_sync (ALL, unsure);
  double least;

  if (__popc (rows) * ((model.k + CLUSTER_WARP - 1) / CLUSTER_WARP) >= model.k)
    return unsure ? search (row.cells, row.stride, model, d, 0, 1, least) : label;

  for (; rows != 0; rows &= rows - 1)
    {
      const uint32_t owner = __ffs (rows) - 1;
      uint32_t found =
          search (row.cells - lane + owner, row.stride, model, d, lane, CLUSTER_WARP, least);

      for (uint32_t half = CLUSTER_WARP / 2; half > 0; half /= 2)
        {
          const double other_least = __shfl_xor_sync (ALL, least, half);
          const uint32_t other = __shfl_xor_sync (ALL, found, half);

          found = other_least < least || (other_least == least && other < found) ? other : found;
          least = fmin (least, other_least);
        }
      label = lane == owner ? found : label;
    }
  return label;
}

/* For few centres, where reading the rows is the limit: a thread scores its own row. */
struct Narrow
{
  static constexpr uint32_t BLOCKS = 5, MOST_PANELS = 4;

  /* `weights` are the step's, in the first of the panels. Gives the sum of the squares. */
  template <uint32_t PANELS>
  __device__ static float
  add_step (const ClusterLaunch &launch, const Row &row, const float4 *weights, uint32_t first,
            uint32_t count, float4 (&sums)[2 * PANELS])
  {
    float x[CLUSTER_STEP], norm = 0;

    Cells (row, first, count).convert (launch, first, x);
#pragma unroll
    for (uint32_t j = 0; j < CLUSTER_STEP && j < count; j++)
      {
        norm = fmaf (x[j], x[j], norm);
        for (uint32_t i = 0; i < 2 * PANELS; i++)
          {
            const float4 w = (weights + i / 2 * 2 * launch.frame.d)[j * 2 + i % 2];

            sums[i] = { fmaf (x[j], w.x, sums[i].x), fmaf (x[j], w.y, sums[i].y),
                        fmaf (x[j], w.z, sums[i].z), fmaf (x[j], w.w, sums[i].w) };
          }
      }
    return norm;
  }

  template <uint32_t PANELS>
  __device__ static float
  sweep (const ClusterLaunch &launch, const Row &row, const ClusterModel &model, uint32_t panel,
         Scores &scores)
  {
    const uint32_t d = launch.frame.d;
    const float4 *weights =
        reinterpret_cast<const float4 *> (model.weights) + size_t (panel) * d * 2;
    float4 sums[2 * PANELS];
    float norm = 0;
    uint32_t first = 0;

    for (uint32_t i = 0; i < 2 * PANELS; i++)
      sums[i] = __ldg (reinterpret_cast<const float4 *> (model.biases) + 2 * panel + i);
#pragma unroll 1
    for (; first + CLUSTER_STEP <= d; first += CLUSTER_STEP, weights += 2 * CLUSTER_STEP)
      {
        if (first % Row::PREFETCHED == 0)
          row.prefetch (first + Row::PREFETCHED, d);
        norm += add_step<PANELS> (launch, row, weights, first, CLUSTER_STEP, sums);
      }
    if (first < d)
      norm += add_step<PANELS> (launch, row, weights, first, d - first, sums);

    for (uint32_t i = 0, c = panel * CLUSTER_PANEL; i < 2 * PANELS; i++, c += 4)
      {
        scores.add (sums[i].x, c);
        scores.add (sums[i].y, c + 1);
        scores.add (sums[i].z, c + 2);
        scores.add (sums[i].w, c + 3);
      }
    return norm;
  }

  __device__ static uint32_t
  find (const ClusterLaunch &launch, const Row &row, const ClusterModel &model)
  {
    Scores scores;
    float norm = 0;

    for (uint32_t panel = 0; panel < model.panels; panel += MOST_PANELS)
      {
        const uint32_t left = model.panels - panel;

        norm = left == 1   ? sweep<1> (launch, row, model, panel, scores)
               : left == 2 ? sweep<2> (launch, row, model, panel, scores)
               : left == 3 ? sweep<3> (launch, row, model, panel, scores)
                           : sweep<MOST_PANELS> (launch, row, model, panel, scores);
      }

    const bool sure = scores.second - scores.best > get_band (model, scores.label, norm);

    return recheck (row, model, launch.frame.d, row.real && !sure, scores.label);
  }
};

/* For many centres: a matrix product. A sweep takes 128 centres, of which a thread has 16 for 8
 * rows. It goes through the columns in steps, each fetched while the one before is multiplied. */
struct Wide
{
  static constexpr uint32_t BLOCKS = 2, COLUMNS = CLUSTER_STEP, PANELS = 16, ROWS = 8, CENTRES = 16;
  static constexpr uint32_t PARTS = PANELS * CLUSTER_PANEL / CENTRES;

  struct Step
  {
    float4 x[COLUMNS][CLUSTER_GROUP / 4];
    float4 weights[PANELS][2 * COLUMNS + 1]; /* The odd length spreads panels over the banks. */
  };

  struct Fetched
  {
    Cells cells;
    float4 weights[2];
  };

  /* The best two that are known by name, and a bound on all others. A row in doubt is nearly
   * always between just those two. */
  struct Ranking
  {
    float best = INFINITY, second = INFINITY, rest = INFINITY;
    uint32_t label = 0, runner_up = 0;

    __device__ void
    add (const Scores &part)
    {
      rest = fminf (fminf (rest, part.second), fmaxf (second, part.best));
      runner_up = part.best < best ? label : part.best < second ? part.label : runner_up;
      second = fminf (second, fmaxf (best, part.best));
      label = part.best < best ? part.label : label;
      best = fminf (best, part.best);
    }
  };

  __device__ static uint32_t
  get_part ()
  {
    return threadIdx.x / CLUSTER_WARP * 2 + threadIdx.x % 2;
  }

  /* A thread has this quad of rows, and the one half a group on. */
  __device__ static uint32_t
  get_quad ()
  {
    return threadIdx.x % CLUSTER_WARP / 2;
  }

  __device__ static Fetched
  fetch (const Row &row, const ClusterModel &model, uint32_t d, uint32_t panel, uint32_t first)
  {
    const uint32_t within = threadIdx.x % (2 * COLUMNS);
    Fetched fetched = { Cells (row, first, d - first) };

    for (uint32_t i = 0; i < 2; i++)
      {
        const size_t p =
            min (panel + threadIdx.x / (2 * COLUMNS) + i * PANELS / 2, model.panels - 1);

        fetched.weights[i] = __ldg (reinterpret_cast<const float4 *> (model.weights) + p * d * 2
                                    + min (first * 2 + within, d * 2 - 1));
      }
    return fetched;
  }

  /* Gives the sum of the squares. */
  __device__ static float
  store (const ClusterLaunch &launch, const Fetched &fetched, uint32_t first, Step &step)
  {
    float x[COLUMNS], norm = 0;

    fetched.cells.convert (launch, first, x);
#pragma unroll
    for (uint32_t j = 0; j < COLUMNS; j++)
      {
        reinterpret_cast<float *> (step.x[j])[threadIdx.x] = x[j];
        norm = fmaf (x[j], x[j], norm);
      }
    for (uint32_t i = 0; i < 2; i++)
      step.weights[threadIdx.x / (2 * COLUMNS) + i * PANELS / 2][threadIdx.x % (2 * COLUMNS)] =
          fetched.weights[i];
    return norm;
  }

  __device__ static void
  multiply (const Step &step, float (&sums)[ROWS][CENTRES])
  {
#pragma unroll
    for (uint32_t j = 0; j < COLUMNS; j++)
      {
        alignas (16) float x[ROWS], w[CENTRES];

        for (uint32_t i = 0; i < ROWS / 4; i++)
          reinterpret_cast<float4 *> (x)[i] = step.x[j][get_quad () + i * CLUSTER_GROUP / 8];
        for (uint32_t i = 0; i < CENTRES / 4; i++)
          reinterpret_cast<float4 *> (w)[i] = step.weights[2 * get_part () + i / 2][2 * j + i % 2];
#pragma unroll
        for (uint32_t r = 0; r < ROWS; r++)
#pragma unroll
          for (uint32_t c = 0; c < CENTRES; c++)
            sums[r][c] = fmaf (x[r], w[c], sums[r][c]);
      }
  }

  /* Hands each row's scores to the row's own thread. */
  __device__ static void
  rank (const float (&sums)[ROWS][CENTRES], uint32_t first, Ranking &ranking)
  {
    __shared__ float bests[PARTS][CLUSTER_GROUP + 1], seconds[PARTS][CLUSTER_GROUP + 1];
    __shared__ uint32_t labels[PARTS][CLUSTER_GROUP + 1];

#pragma unroll
    for (uint32_t r = 0; r < ROWS; r++)
      {
        const uint32_t at = get_quad () * 4 + r % 4 + r / 4 * CLUSTER_GROUP / 2;
        Scores scores;

#pragma unroll
        for (uint32_t c = 0; c < CENTRES; c++)
          scores.add (sums[r][c], c);
        bests[get_part ()][at] = scores.best;
        seconds[get_part ()][at] = scores.second;
        labels[get_part ()][at] = first + scores.label;
      }
    __syncthreads ();
    for (uint32_t part = 0; part < PARTS; part++)
      ranking.add (
          { bests[part][threadIdx.x], seconds[part][threadIdx.x], labels[part][threadIdx.x] });
  }

  __device__ static uint32_t
  settle (const ClusterLaunch &launch, const Row &row, const ClusterModel &model,
          const Ranking &ranking, float norm)
  {
    const size_t d = launch.frame.d;
    const float band = get_band (model, ranking.label, norm);
    const bool unsure = row.real && !(ranking.rest - ranking.best > band);
    uint32_t label = ranking.label;

    if (row.real && !unsure && !(ranking.second - ranking.best > band))
      {
        const uint32_t low = min (label, ranking.runner_up), high = max (label, ranking.runner_up);

        label = cluster_distance (row.cells, row.stride, model.centres + high * d, d)
                        < cluster_distance (row.cells, row.stride, model.centres + low * d, d)
                    ? high
                    : low;
      }
    return recheck (row, model, d, unsure, label);
  }

  __device__ static uint32_t
  find (const ClusterLaunch &launch, const Row &row, const ClusterModel &model)
  {
    __shared__ Step steps[2];
    const uint32_t d = launch.frame.d;
    Fetched fetched = fetch (row, model, d, 0, 0);
    Ranking ranking;
    float norm = 0;

    for (uint32_t panel = 0, turn = 0; panel < model.panels; panel += PANELS)
      {
        const uint32_t centre = panel * CLUSTER_PANEL + get_part () * CENTRES;
        float sums[ROWS][CENTRES];

#pragma unroll
        for (uint32_t c = 0; c < CENTRES; c++)
          {
            const float bias = centre + c < model.k ? __ldg (model.biases + centre + c) : INFINITY;

            for (uint32_t r = 0; r < ROWS; r++)
              sums[r][c] = bias;
          }

        norm = 0;
        for (uint32_t first = 0; first < d; first += COLUMNS, turn ^= 1)
          {
            const bool ends = first + COLUMNS >= d;

            norm += store (launch, fetched, first, steps[turn]);
            __syncthreads ();
            fetched =
                fetch (row, model, d, ends ? panel + PANELS : panel, ends ? 0 : first + COLUMNS);
            multiply (steps[turn], sums);
          }
        rank (sums, centre, ranking);
      }
    return settle (launch, row, model, ranking, norm);
  }
};
