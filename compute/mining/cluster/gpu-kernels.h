/* A pass over rows that are on a GPU. */
#pragma once

#include "mining/cluster/task.h"

/* The sizes of the filter's halves, which gpu-halves.h lays out. */
#define CLUSTER_STEP (CLUSTER_CHUNK / 2)

ASSAY_SHARED_BODY size_t
cluster_count_chunks (size_t d)
{
  return (d + CLUSTER_CHUNK - 1) / CLUSTER_CHUNK;
}

ASSAY_SHARED_BODY size_t
cluster_row_halves_size (size_t d)
{
  return (1 + (d + CLUSTER_STEP - 1) / CLUSTER_STEP * CLUSTER_STEP) * sizeof (float);
}

/* A warp takes this many panels at a time, unless there is only one. */
#define CLUSTER_SWEEP 4

ASSAY_SHARED_BODY uint32_t
cluster_pad_panels (uint32_t k)
{
  const uint32_t panels = (k + CLUSTER_PANEL - 1) / CLUSTER_PANEL;

  return panels <= 1 ? 1 : (panels + CLUSTER_SWEEP - 1) / CLUSTER_SWEEP * CLUSTER_SWEEP;
}

ASSAY_SHARED_BODY size_t
cluster_centre_halves_size (uint32_t k, size_t d)
{
  return (2 + cluster_count_chunks (d) * CLUSTER_CHUNK) * sizeof (float) * CLUSTER_PANEL
         * cluster_pad_panels (k);
}

/* With more centres than this, fuzzy needs a table for each task and group of rows in hand. */
#define CLUSTER_FUZZY_BATCH 28

/* The padding puts neighbouring lines of a table in other banks. */
#define CLUSTER_TABLE_LINE (CLUSTER_GROUP + CLUSTER_CHAINS)

ASSAY_SHARED_BODY size_t
cluster_fuzzy_table_size (size_t k)
{
  return k > CLUSTER_FUZZY_BATCH ? (k + 1) * CLUSTER_TABLE_LINE * sizeof (double) : 0;
}

#ifdef __cplusplus
extern "C"
{
#endif

  /* Every pointer is to device memory. */
  typedef struct
  {
    ClusterFrame frame;
    const char *inputs;
    char *centre_halves; /* Room for two sets of centres for each task. */
    char *table;
    size_t table_bytes;
    int64_t *sums;
    uint32_t first_task, n_tasks;
    uint32_t most_k;   /* Of those tasks, with candidates, */
    size_t most_words; /* and of their results. */

    /* Slabs of whole groups of rows, each column after column, and padded with zeros. */
    const double *cells;
    size_t slab_rows;
    size_t first_row, rows; /* Among the problem's. */

    /* These start at the first row too. */
    char *row_halves, *state;
    size_t slot_bytes;
    uint32_t *labels;
    double *distances;

    uint32_t multiprocessors;
  } ClusterLaunch;

  /* These give a cudaError_t. */
  int cluster_launch_clear (void *device, size_t bytes, void *stream);
  int cluster_launch (const ClusterLaunch *launch, ClusterPassKind kind, void *stream);

  /* Makes the rows' halves, which passes that assign rows need. */
  int cluster_launch_split_rows (const ClusterLaunch *launch, void *stream);

  /* Parts of cluster_launch(). */
  int cluster_launch_split_centres (const ClusterLaunch *launch, int recalls, void *stream);
  int cluster_launch_seed (const ClusterLaunch *launch, void *stream);
  int cluster_launch_fuzzy (const ClusterLaunch *launch, void *stream);

#ifdef __cplusplus
}
#endif
