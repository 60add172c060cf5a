/* Starts and concentration steps. A team takes one candidate at a time through whole steps. It is a
 * block, or for very many rows the whole GPU; the sums are those of step.h either way. */
#include <cooperative_groups.h>
#include <cuda_runtime.h>

#include <algorithm>

#include "regression/lts/gpu-kernels.h"

#include "engine/gpu-kernel.h"

namespace
{

constexpr uint32_t THREADS = 256; /* One for each value of a byte. */
constexpr uint32_t WARPS = THREADS / LTS_LANES;
constexpr int MOST_BLOCKS_PER_MULTIPROCESSOR = 4;

/* From this many coefficients on, sums are taken in squares, which share their loads. */
constexpr uint32_t LEAST_FOR_SQUARES = 8;

template <bool SHARED> struct Team
{
  __device__ static uint32_t
  get_block ()
  {
    return SHARED ? blockIdx.x : 0;
  }

  __device__ static uint32_t
  count_blocks ()
  {
    return SHARED ? gridDim.x : 1;
  }

  __device__ static size_t
  get_thread ()
  {
    return get_block () * THREADS + threadIdx.x;
  }

  __device__ static size_t
  count_threads ()
  {
    return count_blocks () * THREADS;
  }

  __device__ static void
  meet ()
  {
    if constexpr (SHARED)
      cooperative_groups::this_grid ().sync ();
    else
      __syncthreads ();
  }
};

/* Rows are in the order of these twelve bytes: the bits of |residual|, then the row. */
struct Key
{
  uint64_t distance;
  uint32_t row;
};

__device__ Key
get_key (double residual, size_t row)
{
  return { (uint64_t) __double_as_longlong (residual) << 1, (uint32_t) row };
}

__device__ uint32_t
get_byte (Key key, uint32_t byte)
{
  return (byte < 8 ? key.distance >> (56 - 8 * byte) : key.row >> (88 - 8 * byte)) & 0xFF;
}

__device__ void
set_byte (Key &key, uint32_t byte, uint32_t value)
{
  if (byte < 8)
    key.distance |= (uint64_t) value << (56 - 8 * byte);
  else
    key.row |= value << (88 - 8 * byte);
}

struct Bucket
{
  uint32_t value, count, wanted;
};

/* The bucket that holds the last of the `wanted` rows, given each thread's count. */
__device__ Bucket
find_bucket (uint32_t count, uint32_t wanted)
{
  __shared__ uint32_t warp_totals[WARPS];
  __shared__ Bucket found;
  const uint32_t lane = threadIdx.x % LTS_LANES, warp = threadIdx.x / LTS_LANES;
  uint32_t through = scan_warp (count);

  if (lane == LTS_LANES - 1)
    warp_totals[warp] = through;
  __syncthreads ();

  for (uint32_t w = 0; w < warp; w++)
    through += warp_totals[w];
  if (through - count < wanted && wanted <= through)
    found = { threadIdx.x, count, wanted - (through - count) };
  __syncthreads ();
  return found;
}

/* The greatest key that is kept, found a byte at a time until a bucket is wanted whole. */
template <bool SHARED>
__device__ Key
find_threshold (const LtsSet &set, const double *residuals, uint32_t *counters)
{
  __shared__ uint32_t counts[THREADS];
  Key prefix = { 0, 0 }, mask = { 0, 0 };
  Bucket bucket = { 0, 0, set.h };

  for (uint32_t byte = 0; bucket.count != bucket.wanted; byte++)
    {
      counts[threadIdx.x] = 0;
      __syncthreads ();
      for (size_t i = Team<SHARED>::get_thread (); i < set.n; i += Team<SHARED>::count_threads ())
        {
          const Key key = get_key (residuals[i], i);

          if ((key.distance & mask.distance) == prefix.distance
              && (key.row & mask.row) == prefix.row)
            atomicAdd (&counts[get_byte (key, byte)], 1);
        }
      __syncthreads ();

      uint32_t count = counts[threadIdx.x];
      if constexpr (SHARED)
        {
          uint32_t *total = counters + byte * THREADS + threadIdx.x;

          if (count > 0)
            atomicAdd (total, count);
          Team<SHARED>::meet ();
          count = __ldcg (total);
        }
      bucket = find_bucket (count, bucket.wanted);
      set_byte (prefix, byte, bucket.value);
      set_byte (mask, byte, 0xFF);
    }
  return { prefix.distance | ~mask.distance, prefix.row | ~mask.row };
}

__device__ double
fold (double sum)
{
  for (int half = LTS_LANES / 2; half > 0; half /= 2)
    sum += __shfl_down_sync (ALL_LANES, sum, half);
  return sum;
}

/* A warp takes a square of SIDE × SIDE entries of one chunk. The intercept's column is read as the
 * residuals and then replaced, and so are those past the last. */
template <bool SHARED, uint32_t SIDE>
__device__ void
sum_chunks (const LtsSet &set, uint32_t p, const double *residuals, Key threshold, double *sums)
{
  const size_t entries = lts_count_entries (p), squares = lts_count_entries (p / SIDE);
  const uint32_t lane = threadIdx.x % LTS_LANES;
  const auto get_column = [&] (uint32_t c) {
    return c == 0 || c >= p ? residuals : set.x + (size_t) (c - 1) * set.n;
  };

  for (size_t task = Team<SHARED>::get_thread () / LTS_LANES;
       task < lts_count_chunks (set.n) * squares; task += Team<SHARED>::count_blocks () * WARPS)
    {
      const size_t chunk = task / squares, end = min ((chunk + 1) * LTS_CHUNK, (size_t) set.n);
      uint32_t top = 0, left = task % squares;
      double square[SIDE][SIDE] = {};

      while (left > top)
        left -= ++top;
      top *= SIDE;
      left *= SIDE;

#pragma unroll(SIDE == 1 ? 4 : 1)
      for (size_t i = chunk * LTS_CHUNK + lane; i < end; i += LTS_LANES)
        {
          const Key key = get_key (residuals[i], i);
          const bool kept = key.distance < threshold.distance
                            || (key.distance == threshold.distance && key.row <= threshold.row);
          double u[SIDE], v[SIDE];

          for (uint32_t k = 0; k < SIDE; k++)
            {
              const double down = get_column (top + k)[i], across = get_column (left + k)[i];

              u[k] = !kept ? 0 : top + k == 0 ? 1 : down;
              v[k] = !kept ? 0 : left + k == 0 ? 1 : across;
            }
          for (uint32_t a = 0; a < SIDE; a++)
            for (uint32_t b = 0; b < SIDE; b++)
              square[a][b] += u[a] * v[b];
        }

#pragma unroll
      for (uint32_t k = 0; k < SIDE * SIDE; k++)
        {
          const uint32_t a = top + k / SIDE, b = left + k % SIDE;
          const double sum = fold (square[k / SIDE][k % SIDE]);

          if (lane == 0 && a <= p && b <= a)
            sums[chunk * entries + lts_entry (a, b)] = sum;
        }
    }
}

/* A warp takes an entry. */
template <bool SHARED>
__device__ void
add_chunks (const double *chunk_sums, size_t chunks, size_t entries, double *sums)
{
  const size_t lane = threadIdx.x % LTS_LANES;

  for (size_t entry = Team<SHARED>::get_thread () / LTS_LANES; entry < entries;
       entry += Team<SHARED>::count_blocks () * WARPS)
    {
      double sum = 0;

#pragma unroll 8
      for (size_t chunk = lane; chunk < chunks; chunk += LTS_LANES)
        sum += chunk_sums[chunk * entries + entry];
      sum = fold (sum);
      if (lane == 0)
        sums[entry] = sum;
    }
  Team<SHARED>::meet ();
}

template <bool SHARED, uint32_t SIDE>
__device__ void
take_step (const LtsStepParcel &parcel, const LtsSet &set, LtsCandidate *candidate,
           double *coefficients, double *algebra)
{
  extern __shared__ double solving[];
  const uint32_t p = parcel.stage.p;
  const size_t chunks = lts_count_chunks (set.n);
  double *residuals = algebra + lts_algebra_size (p), *chunk_sums = residuals + set.n;

  for (size_t i = Team<SHARED>::get_thread (); i < set.n; i += Team<SHARED>::count_threads ())
    residuals[i] = lts_get_residual (&set, p, coefficients, i);

  const Key threshold = find_threshold<SHARED> (set, residuals, parcel.counters);
  sum_chunks<SHARED, SIDE> (set, p, residuals, threshold, chunks > 1 ? chunk_sums : algebra);
  Team<SHARED>::meet ();
  if (chunks > 1)
    add_chunks<SHARED> (chunk_sums, chunks, lts_count_entries (p), algebra);

  if (Team<SHARED>::get_block () == 0)
    {
      for (size_t i = threadIdx.x; SHARED && i < LTS_GPU_COUNTERS; i += THREADS)
        parcel.counters[i] = 0;
      for (size_t i = threadIdx.x; i < lts_count_entries (p); i += THREADS)
        solving[i] = algebra[i];
      __syncthreads ();
      lts_finish_step (solving, p, candidate, coefficients);
    }
  Team<SHARED>::meet ();
}

template <bool SHARED, uint32_t SIDE>
__global__ void
__launch_bounds__ (THREADS, SIDE == 1 ? MOST_BLOCKS_PER_MULTIPROCESSOR : 2)
    concentrate (LtsStepParcel parcel)
{
  const LtsStage &stage = parcel.stage;
  const uint32_t team = SHARED ? 0 : blockIdx.x;
  double *space = parcel.spaces + team * parcel.space;

  for (size_t c = team; c < stage.n_candidates; c += parcel.teams)
    {
      LtsCandidate *candidate = &stage.candidates[c];
      const LtsSet set = stage.sets[candidate->set];
      double *coefficients = stage.coefficients + c * stage.p;

      if (candidate->steps_left == 0)
        continue;
      if (Team<SHARED>::get_thread () < LTS_LANES && candidate->start != LTS_STARTED)
        {
          lts_start (&set, stage.p, candidate->start, space, coefficients);
          if (threadIdx.x == 0)
            candidate->start = LTS_STARTED;
        }
      Team<SHARED>::meet ();

      for (uint32_t step = 0; step < parcel.steps && candidate->steps_left > 0; step++)
        take_step<SHARED, SIDE> (parcel, set, candidate, coefficients, space);
    }
}

/* In shared memory: 44 KB at the most predictors. */
size_t
get_solving_bytes (const LtsStepParcel &parcel)
{
  return lts_solving_size (parcel.stage.p) * sizeof (double);
}

/* Blocks that wait for each other must all be running at once. */
template <uint32_t SIDE>
cudaError_t
launch_shared (LtsStepParcel parcel, cudaStream_t stream)
{
  int device = 0, multiprocessors = 0, blocks = 0;
  void *arguments[] = { &parcel };
  cudaError_t status = cudaGetDevice (&device);

  if (status == cudaSuccess)
    status = cudaDeviceGetAttribute (&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  if (status == cudaSuccess)
    status = cudaOccupancyMaxActiveBlocksPerMultiprocessor (&blocks, concentrate<true, SIDE>,
                                                            THREADS, get_solving_bytes (parcel));
  if (status == cudaSuccess)
    status = cudaMemsetAsync (parcel.counters, 0, LTS_GPU_COUNTERS * sizeof (uint32_t), stream);
  if (status != cudaSuccess)
    return status;

  blocks = std::min (blocks, MOST_BLOCKS_PER_MULTIPROCESSOR) * multiprocessors;
  blocks = (int) std::min ((size_t) blocks, parcel.space / THREADS + 1);
  return cudaLaunchCooperativeKernel (concentrate<true, SIDE>, blocks, THREADS, arguments,
                                      get_solving_bytes (parcel), stream);
}

template <uint32_t SIDE>
cudaError_t
launch (const LtsStepParcel &parcel, cudaStream_t stream)
{
  if (parcel.counters != nullptr)
    return launch_shared<SIDE> (parcel, stream);
  concentrate<false, SIDE><<<parcel.teams, THREADS, get_solving_bytes (parcel), stream>>> (parcel);
  return cudaGetLastError ();
}

}

int
lts_launch_steps (const LtsStepParcel *parcel, void *opaque_stream)
{
  const cudaStream_t stream = static_cast<cudaStream_t> (opaque_stream);

  return parcel->stage.p < LEAST_FOR_SQUARES ? launch<1> (*parcel, stream)
                                             : launch<4> (*parcel, stream);
}
