/* How a problem is laid out on the GPUs. Each lane, a worker with its stream and its memory, has an
 * equal share of the rows. What fits of that stays on the device, and the rest comes through one
 * tile in every pass: while one lane of a GPU computes, the other copies. */
#pragma once

#include "mining/cluster/pass.h"

typedef enum
{
  CLUSTER_BUFFER_RESIDENT,
  CLUSTER_BUFFER_TILE,
  CLUSTER_BUFFER_ROW_HALVES,
  CLUSTER_BUFFER_CENTRE_HALVES,
  CLUSTER_BUFFER_TABLE,
  CLUSTER_BUFFER_STATE,
  CLUSTER_BUFFER_INPUTS,
  CLUSTER_BUFFER_SUMS,
  CLUSTER_BUFFER_LABELS,
  CLUSTER_BUFFER_DISTANCES,
  CLUSTER_N_BUFFERS
} ClusterBuffer;

typedef struct
{
  gsize lanes, wave;
  gsize share;     /* Rows of each lane but the last, in whole grains. */
  gsize slab_rows; /* Whole groups. */

  /* In whole slabs. If there is no tile, all rows are resident and so is their state. */
  gsize resident_rows, tile_rows, output_rows;

  /* Whether all rows' halves stay. If not, each launch makes them for at most `output_rows`. */
  gboolean keeps_halves;

  gsize table_room; /* What fuzzy's table may take, if it can do with that. */

  gsize sizes[CLUSTER_N_BUFFERS];
} ClusterPlan;

/* `budget` is a lane's. If even the least plan is larger, that is the one given. */
ClusterPlan cluster_plan (const ClusterPass *pass, gsize gpus, gsize lanes, guint64 budget);
