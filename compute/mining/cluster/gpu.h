/* A pass over rows that are on a GPU. */
#pragma once

#include "mining/cluster/task.h"

#ifdef __cplusplus
extern "C"
{
#endif

  /* Every pointer is to device memory. */
  typedef struct
  {
    ClusterFrame frame;
    const char *inputs;
    int64_t *sums;
    uint32_t first_task, n_tasks;
    uint32_t most_k;   /* Of those tasks, */
    size_t most_words; /* and of their results. */

    /* Slabs of whole groups of rows, each column after column, and padded with zeros. */
    const double *cells;
    size_t slab_rows;
    size_t first_row, rows; /* Among the problem's. */

    /* These start at the first row too. */
    char *state;
    size_t slot_bytes;
    uint32_t *labels;
    double *distances;

    uint32_t multiprocessors;
  } ClusterLaunch;

  /* These give a cudaError_t. */
  int cluster_launch_clear (void *device, size_t bytes, void *stream);
  int cluster_launch (const ClusterLaunch *launch, ClusterPassKind kind, void *stream);

  /* Two of its kinds. */
  int cluster_launch_seed (const ClusterLaunch *launch, void *stream);
  int cluster_launch_fuzzy (const ClusterLaunch *launch, void *stream);

#ifdef __cplusplus
}
#endif
