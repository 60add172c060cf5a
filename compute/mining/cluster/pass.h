/* Passes over a problem's rows, on the job's devices and ranks. Runs go through them together in
 * waves: as many at once as there is room for. */
#pragma once

#include "mining/cluster/farthest.h"
#include "mining/cluster/problem.h"
#include "mining/cluster/task.h"

typedef struct ClusterPass ClusterPass;
typedef struct ClusterDevices ClusterDevices;

/* Where a describing task's rows go. `distances` may be NULL. With `farthest` both are. */
typedef struct
{
  guint32 *labels;
  double *distances;
  ClusterFarthest *farthest;
} ClusterOutput;

struct ClusterPass
{
  const ClusterProblem *problem;
  ClusterFrame frame;
  gsize wave;
  gsize state_size; /* For a row of a run. */

  ClusterDevices *devices; /* NULL if this rank has no rows. */

  /* The pass in hand. */
  ClusterPassKind kind;
  gsize border, border_before; /* GPUs have the rows before it, and had those before the other. */
  ClusterTask *tasks;
  ClusterOutput *outputs;
  gsize n_tasks;
  char *inputs;
  gsize input_bytes;
  gint64 *sums;
  gsize words;
};

ClusterPass *cluster_pass_new (const ClusterProblem *problem, GError **error);
void cluster_pass_free (ClusterPass *self);

void cluster_pass_begin (ClusterPass *self, ClusterPassKind kind);

/* These add inputs, and give their place. */
gsize cluster_pass_put_values (ClusterPass *self, const double *values, gsize count);
gsize cluster_pass_put_model (ClusterPass *self, const double *centres, gsize k);
gsize cluster_pass_put_joint_model (ClusterPass *self, const double *centres, gsize k,
                                    const double *more, gsize n_more);

/* Gives the place of its results, which stay until the next pass is run. */
const gint64 *cluster_pass_add (ClusterPass *self, ClusterTask task);

/* Every rank gets the results for all rows. `work_after` is for the progress. */
gboolean cluster_pass_run (ClusterPass *self, double work_after, GError **error);

/* Calls `func` for ranges of whole panels of `k` centres, on several threads if they are large. */
typedef void (*ClusterRangeFunc) (gconstpointer data, gsize first, gsize end);
void cluster_pass_share (const ClusterPass *self, gsize k, ClusterRangeFunc func,
                         gconstpointer data);

/* For the devices. */

/* The most that a wave of this many runs needs. */
gsize cluster_pass_size_inputs (const ClusterPass *self, gsize wave);
gsize cluster_pass_size_sums (const ClusterPass *self, gsize wave);

/* The multiplications for each cell, one in double counting as several. */
double cluster_pass_get_cost (const ClusterPass *self);

/* Adds the results for other rows to `sums`. */
void cluster_pass_merge (ClusterPass *self, const gint64 *more);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ClusterPass, cluster_pass_free)
