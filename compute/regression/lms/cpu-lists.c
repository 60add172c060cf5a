#include "regression/lms/cpu-lists.h"

#include <glib.h>

#include "base/simd.h"

/* Points are gathered this many at a time, so that the arithmetic on them is vectorised. */
#define BLOCK 256

typedef struct
{
  uint32_t n;
  const uint32_t *indices;
  uint32_t numbers[BLOCK]; /* The indices of a list of all points. */
  LmsSketch sketches[BLOCK];
  LmsPoint points[BLOCK];
} Block;

ASSAY_BODY void
gather (const LmsRun *run, uint32_t first, Block *restrict block)
{
  const uint32_t *listed = run->task->lists[run->edge].indices;
  const LmsArrays arrays = run->task->arrays;
  const uint32_t n = block->n = MIN (BLOCK, run->end - first);
  const uint32_t *indices = block->indices = listed != NULL ? listed + first : block->numbers;

  for (uint32_t p = 0; listed == NULL && p < n; p++)
    block->numbers[p] = first + p;
  if (run->task->rulers[run->edge].sketchy)
    for (uint32_t p = 0; p < n; p++)
      block->sketches[p] = arrays.sketches[indices[p]];
  else
    for (uint32_t p = 0; p < n; p++)
      block->points[p] = arrays.points[indices[p]];
}

ASSAY_BODY void
find_bins (const LmsRuler *ruler, bool sketchy, LmsBox box, const Block *block,
           uint32_t at[LMS_N_VALUES][BLOCK])
{
  for (uint32_t p = 0, n = block->n; p < n; p++)
    {
      uint32_t bins[LMS_N_VALUES];

      if (sketchy)
        lms_find_sketch_bins (ruler, block->sketches[p], bins);
      else
        lms_find_bins (ruler, box.slopes, box.pivot, block->points[p], bins);
      for (int value = 0; value < LMS_N_VALUES; value++)
        at[value][p] = bins[value];
    }
}

ASSAY_BODY void
count_run (const LmsRun *run, uint32_t *restrict counts)
{
  const LmsRuler ruler = run->task->rulers[run->edge];
  const uint32_t *weights = run->task->arrays.weights;
  uint32_t at[LMS_N_VALUES][BLOCK];
  Block block;

  for (uint32_t first = run->first; first < run->end; first += BLOCK)
    {
      gather (run, first, &block);
      if (ruler.sketchy)
        find_bins (&ruler, true, run->task->box, &block, at);
      else
        find_bins (&ruler, false, run->task->box, &block, at);
      for (uint32_t p = 0; p < block.n; p++)
        {
          const uint32_t weight = lms_get_weight (weights, block.indices[p]);

          for (int value = 0; value < LMS_N_VALUES; value++)
            counts[at[value][p]] += weight;
        }
    }
}

ASSAY_BODY void
filter_run (const LmsRun *run, const LmsVerdict *verdict, LmsList *kept)
{
  const LmsRuler ruler = run->task->rulers[run->edge];
  const LmsSieve sieve = lms_get_sieve (run->task, verdict, run->edge);
  const uint32_t *weights = run->task->arrays.weights;
  uint32_t *restrict indices = kept->indices, below = 0;
  size_t size = 0;
  int sides[BLOCK];
  Block block;

  for (uint32_t first = run->first; first < run->end; first += BLOCK)
    {
      gather (run, first, &block);

      const uint32_t n = block.n;
      if (ruler.sketchy)
        for (uint32_t p = 0; p < n; p++)
          sides[p] = lms_sift_sketch (&sieve, &ruler, block.sketches[p]);
      else
        for (uint32_t p = 0; p < n; p++)
          sides[p] = lms_sift_point (&sieve, block.points[p]);
      for (uint32_t p = 0; p < n; p++)
        below += lms_get_weight (weights, block.indices[p]) * (sides[p] < 0);
#pragma GCC unroll 4
      for (uint32_t p = 0; p < n; p++)
        {
          indices[size] = block.indices[p];
          size += sides[p] == 0;
        }
    }
  kept->size = size;
  kept->below = below;
}

ASSAY_AVX2 static void
count_run_avx2 (const LmsRun *run, uint32_t *counts)
{
  count_run (run, counts);
}

ASSAY_AVX2 static void
filter_run_avx2 (const LmsRun *run, const LmsVerdict *verdict, LmsList *kept)
{
  filter_run (run, verdict, kept);
}

void
lms_count_run (const LmsRun *run, bool avx2, uint32_t *counts)
{
  if (avx2)
    count_run_avx2 (run, counts);
  else
    count_run (run, counts);
}

void
lms_filter_run (const LmsRun *run, const LmsVerdict *verdict, bool avx2, LmsList *kept)
{
  if (avx2)
    filter_run_avx2 (run, verdict, kept);
  else
    filter_run (run, verdict, kept);
}
