/* Passes on the CPU: blocks of rows, and the loops over them that are compiled for each processor.
 */
#pragma once

#include <pthread.h>

#include "engine/round.h"
#include "mining/cluster/pass.h"

#define CLUSTER_UNSURE G_MAXUINT32
#define CLUSTER_PICKED 32

/* Cells are doubles, with columns `stride` apart. A table has a line of CLUSTER_GROUP doubles for
 * each centre. */
typedef struct
{
  /* These round the rows up, at most to a whole group. The screen gives a label or CLUSTER_UNSURE.
   */
  void (*convert) (const ClusterFrame *frame, const double *origin, const double *cells,
                   gsize stride, gsize rows, float *floats);
  void (*screen) (const ClusterFrame *frame, const ClusterModel *model, const float *floats,
                  gsize rows, guint32 *labels);

  /* Lists the rows whose label is not that in `before`, or with none the unsure rows. */
  gsize (*list) (const guint32 *labels, const guint32 *before, gsize rows, guint32 *listed);

  /* Fills the table with D, for the first `rows` of a group and up to 15 more. */
  void (*measure) (const double *cells, gsize stride, gsize rows, gsize d, const double *centres,
                   gsize k, double *table);

  /* The first centre of least D in a table, for the first `rows` and up to 7 more. */
  void (*find_nearest) (const double *table, gsize k, gsize rows, guint32 *labels);

  /* Adds a row's digits to `to` and takes them off `from`, which may be NULL. Uses up the row. */
  void (*move) (const ClusterFrame *frame, double *row, gint64 *from, gint64 *to);

  /* These turn a table of D into fuzzy's memberships, or its weights. The second also gives each
   * row's terms of the objective and the partition coefficient, and rows from `rows` on get 0. */
  void (*share_out) (double *table, gsize k, double fuzziness);
  void (*weigh) (double *table, gsize k, double fuzziness, gsize rows, double *objectives,
                 double *partitions);

  /* The cells have a last column of ones. */
  void (*add_weighted) (const ClusterFrame *frame, const double *cells, gsize stride,
                        const double *table, const double *gains, gsize k, gint64 *sums);
} ClusterLoops;

extern const ClusterLoops cluster_loops_portable, cluster_loops_avx2, cluster_loops_avx512;

/* A thread's working space, and the block of rows in hand. */
typedef struct
{
  const AssayJob *job;
  const MiningRows *rows;
  const ClusterLoops *loops;
  gsize first, count;
  gboolean is_new; /* A GPU had it in the pass before, so its state is out of date. */

  /* Read when first wanted. Padded with zeros to whole groups, and with a column of ones. */
  double *cells;
  gsize stride;
  gboolean has_cells;

  float *floats; /* The block's part of the whole table's, or `own_floats`. */
  gboolean has_floats;

  gpointer memory; /* Of all the arrays. */
  float *own_floats;
  double *table;
  double *picked; /* Room for CLUSTER_PICKED rows. */
  guint32 *labels, *listed;
} ClusterBlock;

/* A block for each thread of the job, with tables for `k` centres. If memory allows only fewer,
 * pieces of `least_piece` blocks of rows leave the other threads out. */
typedef struct
{
  gsize n, size, least_piece;
  ClusterBlock items[];
} ClusterBlocks;

ClusterBlocks *cluster_blocks_new (AssayJob *job, const MiningRows *rows, gsize k, GError **error);
void cluster_blocks_free (ClusterBlocks *self);

/* The thread's, set to block number `index` of the rows. */
ClusterBlock *cluster_blocks_take (ClusterBlocks *self, guint thread, gsize index);

/* The first whole cache line from `memory` on: a vector that straddles two loads slowly. */
#define CLUSTER_LINE 64
static inline gpointer
cluster_to_line (gpointer memory)
{
  return (char *) memory + -(guintptr) memory % CLUSTER_LINE;
}

gboolean cluster_block_read (ClusterBlock *self, GError **error);

/* Fills the block's table, as the loops' measure() does. With many centres that is long, so it
 * fails once the job is cancelled. */
gboolean cluster_block_tabulate (const ClusterBlock *self, const double *cells, gsize stride,
                                 gsize rows, const double *centres, gsize k, GError **error);

/* D of a group of read rows, from `first` in the block, to their own centres. Padding gets 0. */
void cluster_block_measure (const ClusterBlock *self, gsize first, const guint32 *labels,
                            const double *centres, double *distances);

/* How many centres of `d` columns make about so many cells. The loops take them in fours. */
static inline gsize
cluster_count_slice (gsize cells, gsize d)
{
  return (cells / 4 / d + 1) * 4;
}

/* Fuzzy's shared sums have a lock for each slice of centres, since adding is much of its work. */
#define CLUSTER_LOCKS 64

/* Does a task on a block. `state` is the block's part of its slot, and `sums` are the pass's. Those
 * of Lloyd's and fuzzy passes may be shared, under CLUSTER_LOCKS `locks`; else that is NULL. */
gboolean cluster_block_do_task (ClusterBlock *self, const ClusterPass *pass, gsize index,
                                gpointer state, gint64 *sums, pthread_mutex_t *locks,
                                GError **error);

/* Passes over the rows from the pass's `border` on. */
typedef struct ClusterCpu ClusterCpu;

/* Alone it takes all rows, and lowers the pass's wave to what there is room for. Beside GPUs it
 * takes as many of the last rows as there is room for with that wave. */
ClusterCpu *cluster_cpu_new (ClusterPass *pass, gboolean alone, GError **error);
void cluster_cpu_free (ClusterCpu *self);

/* The first border from `row` on that it can take. */
gsize cluster_cpu_fit_border (const ClusterCpu *self, gsize row);

/* Clears the pass's sums, and sets out the round. Once that has run, finishing completes them. */
gboolean cluster_cpu_prepare (ClusterCpu *self, double work, AssayRound *round, GError **error);
void cluster_cpu_finish (ClusterCpu *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClusterCpu, cluster_cpu_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClusterBlocks, cluster_blocks_free)
