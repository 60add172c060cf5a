/* One step (step.h) of many searches at once on the GPU. Each kernel's grid has a row for each
 * problem, whose blocks do what its step asks, or nothing. */
#pragma once

#include "regression/slopes/step.h"

#ifdef __cplusplus
extern "C"
{
#endif

  typedef struct
  {
    SlopesStep step;
    uint32_t n, first_stream;
    uint64_t first_point, first_value;
  } SlopesTask;

  /* Every array is in device memory, with the problems' parts one after another. */
  typedef struct
  {
    uint32_t n_tasks, n_picks;
    uint32_t most_sorted; /* The points of the largest problem whose step sorts. */
    uint64_t most_values;
    const SlopesTask *tasks;
    const SlopesStream *streams;
    const SlopesPick *picks; /* Their ranges are in the values of all the problems. */

    SlopesColumns columns;
    SlopesItem *items[2];
    uint32_t *base, *order;
    uint32_t *passed; /* NULL if not wanted. */
    SlopesValue *values;

    SlopesTally *tallies;
    double *picked;
  } SlopesLaunch;

  /* These give a cudaError_t. The first sorts, tallies and draws pairs; the second makes the values
   * and picks from them. */
  int slopes_launch_sort (const SlopesLaunch *launch, void *stream);
  int slopes_launch_pick (const SlopesLaunch *launch, void *stream);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__

#include "engine/gpu-kernel.h"

__device__ static inline SlopesColumns
get_columns (const SlopesLaunch &launch, const SlopesTask &task)
{
  return { launch.columns.x + task.first_point, launch.columns.y + task.first_point };
}

#endif
